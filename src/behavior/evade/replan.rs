//! Makes a new plan against a threat, and decides whether it replaces the one in force.

use super::{ANY_BETTER, Evading};
use crate::behavior::escape::{Fresh, Threatened};
use crate::behavior::senses::Draw;
use crate::behavior::{Agent, EventKind, Reason, Request, Turn};
use crate::plan::{COMFORTABLE, Effort, Outcome, Via, Waypoint, outcome_of};

/// A detour whose goal has moved this far is planned again, in meters.
const GOAL_MOVED: f32 = 2.0;
/// How long a plan may wait for more urgent work: as a share of the time until a hit, in seconds
/// for a near miss, and in seconds when the plan in force still serves.
const PATIENCE: (f32, f32, f32) = (0.05, 0.2, 1.0);

impl Agent {
    pub(super) fn freezes(&mut self, turn: &mut Turn, cause: &Threatened) -> bool {
        let (threat, now, character) = (cause.met.threat, turn.world.now, &turn.tuning.character);
        let first_time = !std::mem::replace(&mut self.brain.mind.entry(threat, now).startled, true);
        if !first_time
            || self.brain.evading.is_some()
            || self.draw(threat, Draw::Freeze) >= character.freeze_chance
        {
            return false;
        }
        self.brain.plan.route.set([Waypoint::at(
            self.mover(turn.tuning)
                .stopping_place(turn.world.terrain.grid(), turn.tuning.body.radius),
        )]);
        let frozen_until = now + f64::from(character.freeze_time);
        self.adopt(turn, cause, Fresh { outcome: Outcome::NoRoute, tail: 0, on_path: false })
            .frozen_until = frozen_until;
        self.brain.mind.entry(threat, now).reason = Reason::Frozen;
        self.wake_by(frozen_until);
        true
    }

    /// Plans afresh, and takes the new plan unless the old one is about as good.
    pub(super) fn replan(&mut self, turn: &mut Turn, cause: &Threatened, broken: bool) {
        let now = turn.world.now;
        if let Some(evading) =
            self.brain.evading.as_mut().filter(|it| !broken && !it.is_due(turn.tuning, now))
        {
            (evading.behavior, evading.threat, evading.spot) =
                (cause.behavior, cause.met.threat, cause.met.position);
            evading.threatened_at = now;
            return;
        }
        let lacks = (broken || self.brain.evading.is_none())
            .then_some((cause.behavior, Some(cause.met.threat)));
        let patience = match lacks {
            Some(_) if cause.met.damage > 0.0 => (cause.met.time * PATIENCE.0).min(PATIENCE.1),
            Some(_) => PATIENCE.1,
            None => PATIENCE.2,
        };
        let request = Request::new(now, patience, lacks);
        // A plan that serves is given up only for one that is plainly better.
        let serves = self.brain.evading.as_ref().is_some_and(|it| {
            !broken
                && turn.scratch.current.risk_cost < COMFORTABLE
                && (it.tail > 0) == self.brain.task.has_route()
        });
        if !self.may_plan(turn, request) {
            return;
        }
        let fresh =
            self.plan_against(turn, cause, if serves { Effort::Never } else { Effort::IfNeeded });
        let provisional = turn.scratch.planner.sliced.fell_short();
        if provisional {
            self.ask(Request { deep: true, ..request });
            let commits =
                turn.scratch.best.route.points.iter().any(|it| matches!(it.via, Via::Move { .. }));
            if commits || fresh.outcome == Outcome::Deferred {
                return;
            }
        }
        let scratch = &mut turn.scratch;
        let (new, old) = (&scratch.best.rollout, &scratch.current);
        let goal_moved = self
            .brain
            .plan
            .route
            .destination()
            .zip(scratch.best.route.destination())
            .is_none_or(|(a, b)| a.distance(b) > GOAL_MOVED);
        let better =
            self.brain.evading.as_ref().is_none_or(|it| match (it.tail > 0, fresh.tail > 0) {
                _ if it.stale => true,
                (false, true) => new.harm.damage() <= old.harm.damage(),
                (true, false) => new.harm.damage() < old.harm.damage(),
                (true, true) if goal_moved => true,
                _ if it.provisional => new.score < old.score,
                _ => {
                    new.score + if broken { ANY_BETTER } else { turn.tuning.planning.stickiness }
                        < old.score
                }
            });
        if better {
            if fresh.tail == 0 {
                self.put_off(turn, cause);
            }
            self.brain.plan.route.clone_from(&turn.scratch.best.route);
            let scratch = &mut turn.scratch;
            std::mem::swap(&mut scratch.current, &mut scratch.best.rollout);
            self.adopt(turn, cause, fresh);
            self.begin_move(turn);
        }
        let current = &turn.scratch.current;
        let Some(evading) = &mut self.brain.evading else { return };
        if provisional && !better {
            return;
        }
        (evading.accepted, evading.planned_at, evading.provisional) =
            (current.risk_cost, now, provisional);
        evading.crouch = current.harm.encounters.iter().any(|met| met.crouched);
        if !better && matches!(evading.outcome, Outcome::Safe | Outcome::LeastHarm) {
            evading.outcome = outcome_of(current);
        }
        let outcome = evading.outcome;
        let hit = current.harm.encounters.iter().find(|met| met.damage > 0.0).map(|met| met.threat);
        let news =
            !provisional && !std::mem::replace(&mut evading.trapped, outcome == Outcome::LeastHarm);
        self.note_reasons(&turn.scratch.intent.rollout, current, outcome, now);
        if let Some(threat) = hit.filter(|_| news && outcome == Outcome::LeastHarm) {
            turn.tell(EventKind::Trapped(threat));
        }
    }

    fn adopt(&mut self, turn: &mut Turn, cause: &Threatened, fresh: Fresh) -> &mut Evading {
        let (now, old) = (turn.world.now, self.brain.evading.take());
        if old.is_none() {
            turn.tell(EventKind::DodgeBegun(cause.met.threat));
        }
        self.brain.plan.restart(now);
        self.brain.evading.insert(Evading {
            behavior: cause.behavior,
            threat: cause.met.threat,
            first: old.as_ref().map_or(cause.met.threat, |old| old.first),
            outcome: fresh.outcome,
            spot: cause.met.position,
            strikes_at: now + f64::from(cause.met.time),
            tail: fresh.tail,
            on_path: fresh.on_path,
            crouch: false,
            frozen_until: f64::MIN,
            locked_until: f64::MIN,
            stale: false,
            provisional: false,
            trapped: old.as_ref().is_some_and(|old| old.trapped),
            accepted: 0.0,
            planned_at: now,
            began: old.map_or(now, |old| old.began),
            threatened_at: now,
        })
    }
}
