//! The behaviors `Dodge` and `FleeVehicle`: when to break off, when to plan again, when to resume.

mod replan;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Turn;
use super::agent::{ALERT_PERIOD, CLOCK_SLACK};
use super::profile::ProfileSettings;
use super::{Agent, Behavior, EventKind, Reason, Request, Situation, Standing};
use crate::ThreatId;
use crate::danger::Leg;
use crate::plan::{Effort, Outcome, RouteEvaluator, Waypoint, outcome_of};
use crate::util::work::Meter;

/// A plan has become unsafe when it is this many seconds more fearsome than when it was accepted.
const WORSE: f32 = 0.4;
/// An unsafe plan gives way to one that is better by even this many seconds.
const ANY_BETTER: f32 = 0.1;

/// A plan in force.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Evading {
    pub behavior: Behavior,
    pub threat: ThreatId,
    /// The threat that `DodgeBegun` named.
    first: ThreatId,
    pub outcome: Outcome,
    /// Where and when the threat would have struck.
    pub spot: Vec3,
    pub strikes_at: f64,
    /// How many waypoints at the plan's end are the guide's; 0 for an escape.
    pub tail: usize,
    /// Whether it only waits on the game's path.
    pub on_path: bool,
    pub crouch: bool,
    pub frozen_until: f64,
    /// The end of a move's recovery.
    pub locked_until: f64,
    pub stale: bool,
    /// Whether it is only the best until a search has ended.
    provisional: bool,
    /// Whether it has said that it is trapped.
    trapped: bool,
    /// The risk_cost that the plan was accepted with, in seconds.
    accepted: f32,
    planned_at: f64,
    began: f64,
    /// When the spot was last still to be struck.
    threatened_at: f64,
}

impl Evading {
    /// Whether it is time to look for a better plan. A fearsome one is doubted sooner.
    fn is_due(&self, tuning: &ProfileSettings, now: f64) -> bool {
        let period = f64::from(tuning.planning.reconsider);
        let fearsome = self.accepted > tuning.planning.near_miss_cost;
        now + CLOCK_SLACK
            >= self.planned_at + if fearsome { period.min(ALERT_PERIOD) } else { period }
    }
}

impl Agent {
    /// Checks its plan, or what it means to do, against the threats it knows.
    pub(super) fn keep_safe(&mut self, turn: &mut Turn) {
        let now = turn.world.now;
        let heeds = self.brain.mind.regards.iter().any(|regard| regard.weight > 0.0);
        if self.brain.evading.is_none() && !heeds {
            self.brain.chooser.strike(Behavior::Dodge);
            return self.brain.chooser.strike(Behavior::FleeVehicle);
        }
        let mut broken = false;
        if self.brain.evading.is_some() {
            self.wake_by(now + ALERT_PERIOD);
            let Some(unsafe_now) = self.review(turn) else { return };
            broken = unsafe_now;
            if !self.resume_guide(turn) {
                if broken {
                    let about =
                        self.brain.evading.as_ref().map(|it| (it.behavior, Some(it.threat)));
                    self.ask(Request::new(now, 0.0, about));
                }
                return;
            }
        }
        self.try_intent(turn);
        if !turn.scratch.intent.rollout.harm.encounters.is_empty() {
            self.wake_by(now + ALERT_PERIOD);
        }
        let Some(cause) = self.find_cause(turn) else { return self.relax(turn, broken) };
        if self.freezes(turn, &cause) {
            return;
        }
        self.replan(turn, &cause, broken);
    }

    pub(super) fn evaluator<'a>(
        &'a self,
        tuning: &ProfileSettings,
        world: &Situation<'a>,
        meter: &'a Meter,
    ) -> RouteEvaluator<'a> {
        let view = self.brain.mind.view(tuning, world);
        let horizon = view.heeded().map(|(_, left)| left).fold(0.0, f32::max);
        RouteEvaluator {
            view,
            body: self.mover(tuning),
            near_miss: tuning.planning.near_miss_cost,
            horizon,
            refuge_cost: None,
            effort: Effort::IfNeeded,
            meter,
            against_hit: false,
        }
    }

    /// Tries the rest of the plan. Returns `None` if it stands, and else whether it is unsafe.
    fn review(&mut self, turn: &mut Turn) -> Option<bool> {
        let (tuning, world, now) = (turn.tuning, turn.world, turn.world.now);
        let (evaluator, evading) =
            (self.evaluator(tuning, world, turn.meter), self.brain.evading.as_ref()?);
        if now + CLOCK_SLACK < evading.frozen_until {
            self.wake = self.wake.min(evading.frozen_until);
            return None;
        }
        let current = &mut turn.scratch.current;
        evaluator.evaluate_from(
            &self.brain.plan.route,
            self.brain.plan.cursor,
            self.brain.plan.age(now),
            current,
        );
        let (mut threatened, rules) = (false, tuning.evasion(evading.behavior));
        evaluator.view.meet_near(
            evading.spot,
            &Leg::still(evading.spot, 0.0, f32::INFINITY),
            |met| {
                threatened |=
                    met.threat == evading.threat && met.closeness < rules.alarm.max(0.0) + 0.05;
            },
        );
        let stale = evading.stale || self.has_strayed(tuning) || evading.frozen_until > f64::MIN;
        let newly_hit =
            outcome_of(current) == Outcome::LeastHarm && evading.outcome != Outcome::LeastHarm;
        let broken = stale
            || evading.provisional
            || newly_hit
            || current.risk_cost > evading.accepted + WORSE;
        let unsettled = self.brain.mind.changed > evading.planned_at
            || self.brain.task.unrouted
            || self.brain.task.has_route() && evading.tail == 0;
        let due = unsettled && evading.is_due(tuning, now);
        let rejoined = self.has_rejoined(tuning, evading.tail);
        let evading = self.brain.evading.as_mut()?;
        evading.stale = stale;
        evading.crouch = current.harm.encounters.iter().any(|met| met.crouched);
        evading.accepted = evading.accepted.min(current.risk_cost);
        if threatened {
            evading.threatened_at = now;
        }
        (broken || due || rejoined || !threatened).then_some(broken)
    }

    /// Whether a plan that ends with `tail` waypoints of the guide has come back to the guide.
    fn has_rejoined(&self, tuning: &ProfileSettings, tail: usize) -> bool {
        let there = |end: &Waypoint| end.position.distance(self.position) <= tuning.travel.arrival;
        self.brain.plan.ahead().len() < tail
            || tail > 0 && matches!(self.brain.plan.ahead(), [end] if there(end))
    }

    /// Nothing alarms it now: ends the plan once it has served.
    fn relax(&mut self, turn: &mut Turn, broken: bool) {
        let rejoined =
            self.brain.evading.as_ref().is_some_and(|it| self.has_rejoined(turn.tuning, it.tail));
        let Some(evading) = &mut self.brain.evading else { return };
        let (rules, now, scratch) =
            (turn.tuning.evasion(evading.behavior), turn.world.now, &turn.scratch);
        let committed = now < evading.began + f64::from(rules.choice.commitment);
        let staying_down = now <= evading.threatened_at + f64::from(rules.stay_down) + CLOCK_SLACK;
        let keeps = match (self.brain.task.has_route(), evading.tail) {
            (true, 1..) => {
                scratch.intent.rollout.risk_cost > scratch.current.risk_cost + ANY_BETTER
                    && !rejoined
            }
            _ => staying_down || evading.crouch,
        };
        evading.planned_at = now;
        if !(keeps || committed) || broken && self.brain.task.has_route() {
            self.stop_evading(turn);
        } else if broken {
            // Standing here is safe, and the rest of the route no longer is.
            self.brain.plan.route.clone_from(&turn.scratch.intent.route);
            self.brain.plan.restart(now);
            (evading.accepted, evading.stale, evading.frozen_until) =
                (turn.scratch.intent.rollout.risk_cost, false, f64::MIN);
            (evading.outcome, evading.tail, evading.provisional) = (Outcome::Safe, 0, false);
        }
    }

    pub(super) fn stop_evading(&mut self, turn: &mut Turn) {
        let Some(evading) = self.brain.evading.take() else { return };
        self.brain.chooser.ended(
            evading.behavior,
            &turn.tuning.evasion(evading.behavior).choice,
            turn.world.now,
        );
        self.brain.chooser.strike(evading.behavior);
        if let Some(pursuit) = self.brain.task.pursuit {
            self.brain.chooser.mark(pursuit.behavior, Standing::Chosen);
        }
        turn.tell(EventKind::DodgeEnded(evading.first));
    }

    /// Waits until the game no longer has it busy.
    pub(super) fn sit_out(&mut self, turn: &mut Turn) {
        self.stop_evading(turn);
        self.brain.task.guide.route.points.clear();
        self.brain.task.guide.restart(turn.world.now);
        self.brain.task.stale = true;
        self.wake_by(self.brain.overrides.busy_until);
        for index in 0..self.brain.mind.regards.len() {
            let regard = self.brain.mind.regards[index];
            if regard.weight > 0.0 {
                self.brain.mind.entry(regard.threat, turn.world.now).reason = Reason::Busy;
            }
        }
    }

    /// The game will not follow the advice: leaves that threat be, or drops the order.
    pub fn decline(&mut self, now: f64) {
        match self.advice.take().map(|advice| advice.threat) {
            Some(Some(threat)) => self.brain.mind.entry(threat, now).declined = true,
            Some(None) => self.set_order(super::Order::None),
            None => return,
        }
        if let Some(evading) = &mut self.brain.evading {
            (evading.threatened_at, evading.began, evading.locked_until) =
                (f64::MIN, f64::MIN, f64::MIN);
            evading.frozen_until = f64::MIN;
        }
        self.brain.plan.cursor.crossing = None;
        self.brain.task.guide.cursor.crossing = None;
        self.unsettle();
    }
}
