//! The behaviors `Dodge` and `FleeVehicle`: when to break off, when to plan again, when to resume.

mod alarm;
mod dash;
mod escape;
mod evasion;
mod lead;
mod moves;
mod reaction;
mod reasons;
mod refuge;
mod replan;
mod settings;

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use settings::{EvadeSettings, EvasionSettings, Move};

use super::context::ThinkContext;
use super::task::TaskState;
use crate::ThreatId;
use crate::agent::{
    ALERT_PERIOD, Activity, AgentState, Behavior, Draw, EventKind, Lack, PathFollower, PathUse,
    Peril, PlanRequest, Posture, Purpose, Reason, Standing, USUAL_IN_VIEW, has_come,
};
use crate::danger::Leg;
use crate::plan::{Door, Outcome, Waypoint, outcome_of};
use alarm::Alarm;
use evasion::{Cause, Evasion, Linger, Phase, Plan, PlanKind, PlanStatus, Reaction};
use moves::MoveCooldowns;
use replan::{ANY_BETTER, Health, Replan, Rollouts};

/// A plan has become unsafe when its risk cost has risen by this many seconds.
const WORSE: f32 = 0.4;
/// How long finding out when to set off may wait for more urgent work, in seconds.
const LEAD_PATIENCE: f32 = 0.2;
/// A harmless plan waits this long for its search to go on, in seconds.
const SEARCH_PATIENCE: f64 = 0.15;
/// Few escapes take longer than this, in seconds.
const TIME_TO_RUN: f32 = 2.0;

/// A body this near the middle of a door is through it, in meters.
const THROUGH_DOOR: f32 = 0.5;

/// The step of the update. Only planning may do costly work.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Decide,
    Plan,
}

/// One agent's avoidance of threats.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Evade {
    evasion: Option<Evasion>,
    /// The evasion's route. It is kept apart so that its memory outlasts the evasion.
    pub path: PathFollower,
    /// The door ahead on it, if others are near, and the speed at which it runs there.
    pub door: Option<(Door, f32)>,
    pub moves: MoveCooldowns,
    reaction: Option<Reaction>,
    /// Whether it waits for the plan step.
    wants_plan: bool,
    /// What the decide step hands to the plan step of the same update.
    #[serde(skip)]
    replan: Option<Replan>,
    #[serde(skip)]
    rollouts: Rollouts,
}

impl Evade {
    /// Takes up an evasion that was saved without its plan, so that it still ends with `DodgeEnded`.
    pub fn carry_on(&mut self, behavior: Behavior, threat: ThreatId, place: Vec3, now: f64) {
        let plan = Plan {
            status: PlanStatus::Outdated,
            ..Plan::new(PlanKind::Refuge, Outcome::Safe, now)
        };
        self.evasion = Some(Evasion::new(Cause { behavior, threat, place, time: now }, plan, now));
    }

    pub fn reserve(&mut self) {
        self.path.reserve();
        self.moves.reserve();
        self.rollouts.intent.harm.encounters.reserve(USUAL_IN_VIEW);
        self.rollouts.in_force.harm.encounters.reserve(USUAL_IN_VIEW);
    }

    pub fn is_active(&self) -> bool {
        self.evasion.is_some()
    }

    /// Its behavior, and the threat that `DodgeBegun` named.
    pub fn episode(&self) -> Option<(Behavior, ThreatId)> {
        self.evasion.as_ref().map(|it| (it.cause.behavior, it.first_threat))
    }

    /// Where it means to stay, unless it only passes the danger.
    pub fn refuge(&self) -> Option<Vec3> {
        self.evasion.as_ref().filter(|it| !it.plan.kind.rejoins())?;
        self.path.route.destination()
    }

    pub fn is_in_move(&self, now: f64) -> bool {
        let phase = self.evasion.as_ref().map(|it| it.phase);
        matches!(phase, Some(Phase::InMove { until }) if now < until)
    }

    /// What its route is for, unless it is frozen or in a move.
    #[inline]
    pub fn purpose(&self, now: f64) -> Option<Purpose> {
        let Evasion { plan, phase, .. } = self.evasion.as_ref()?;
        let is_free = match *phase {
            Phase::Following => true,
            Phase::Frozen { until } | Phase::InMove { until } => now >= until,
        };
        is_free.then_some(if plan.kind.rejoins() { Purpose::Detour } else { Purpose::Refuge })
    }

    /// Whether a base path that is outdated must be found now.
    pub fn needs_base_path(&self) -> bool {
        !self.is_active() || self.wants_plan
    }

    /// Has its plan replaced.
    pub fn reconsider(&mut self) {
        self.reaction = None;
        self.evasion.iter_mut().for_each(|it| it.plan.status = PlanStatus::Outdated);
    }

    /// The game will not follow the plan, so nothing holds the agent to it.
    pub fn decline(&mut self) {
        if let Some(evasion) = &mut self.evasion {
            evasion.linger = None;
            evasion.phase = Phase::Following;
        }
    }

    /// Checks its plan, or what it means to do, against the threats that it knows. If that calls
    /// for a new plan, it requests one.
    pub fn decide(
        &mut self,
        settings: EvadeSettings,
        agent: &mut AgentState,
        task: &mut TaskState,
        context: &mut ThinkContext,
    ) {
        self.wants_plan = false;
        if let Some(health) = self.review(settings, agent, task, context) {
            if self.is_active() && !task.resume(agent, context.agent) {
                self.wants_plan = true;
                if let (Health::Unsafe, Some(Evasion { cause, .. })) = (health, &self.evasion) {
                    let lack = Lack { behavior: cause.behavior, threat: Some(cause.threat) };
                    let request = PlanRequest::new(context.now(), 0.0, Some(lack));
                    agent.request_plan(PlanRequest { peril: self.peril(), ..request });
                }
            } else if let Some(replan) =
                self.assess(settings, agent, task, context, health, Step::Decide)
            {
                agent.request_plan(replan.request);
                self.replan = Some(replan);
                self.wants_plan = true;
            } else if lead::is_wanted(agent, &self.rollouts.intent, context.now()) {
                agent.request_plan(PlanRequest::new(context.now(), LEAD_PATIENCE, None));
                self.wants_plan = true;
            }
        }
        self.note_reaction(agent, !self.is_active() && task.chosen.is_none(), context.agent);
        let path = if self.is_active() { &self.path } else { &task.base_path };
        reasons::note_progress(agent, path.route.destination(), context.now());
    }

    /// Makes the plan that was requested. `rerouted` is whether the base path is new since then.
    pub fn plan(
        &mut self,
        settings: EvadeSettings,
        agent: &mut AgentState,
        task: &TaskState,
        context: &mut ThinkContext,
        rerouted: bool,
    ) {
        let wanted = std::mem::take(&mut self.wants_plan);
        let mut replan = self.replan.take();
        // What was found before a new base path, or before a wait for the budget, no longer holds.
        if rerouted || wanted && replan.is_none() {
            let health = self.review(settings, agent, task, context);
            let health = health.or((rerouted && self.is_active()).then_some(Health::Safe));
            replan = health
                .and_then(|health| self.assess(settings, agent, task, context, health, Step::Plan));
        }
        let Some(replan) = replan else { return };
        let old = self.evasion.as_ref().map(|it| (&it.plan, &self.path));
        let mendable = match old {
            Some((plan, path)) => (plan.status != PlanStatus::Outdated).then_some(path),
            None => Self::take_preplanned(&mut self.reaction, &self.path, agent),
        };
        let ready = self.moves.ready(settings.moves, context.now());
        let made =
            replan.make(settings, agent, task, context, (old, mendable), ready, &mut self.rollouts);
        if let Some(plan) = made.better {
            self.path.route.clone_from(&context.scratch.best.route);
            self.adopt(replan.alarm.cause(context.now()), plan, context);
            self.door = refuge::door_on(&self.path.route, agent, context);
            self.play_move(settings, context.now());
            self.rollouts.set_in_force(&context.scratch.best.rollout);
        }
        if made.better.is_some() || !made.unfinished {
            self.accept(agent, context, made.better.is_some());
        }
        let peril = self.note_answered();
        if made.unfinished {
            self.evasion.iter_mut().for_each(|it| it.plan.searched_at = Some(context.now()));
            agent.request_plan(PlanRequest { needs_search: true, peril, ..replan.request });
            self.wants_plan = true;
        }
    }

    /// Rolls out the rest of the plan. Returns `None` if there is no cause to look further.
    fn review(
        &mut self,
        settings: EvadeSettings,
        agent: &mut AgentState,
        task: &TaskState,
        context: &ThinkContext,
    ) -> Option<Health> {
        let planning = &context.agent.settings.planning;
        let now = context.now();
        let Some(evasion) = &mut self.evasion else {
            if agent.perception.heeded_count() > 0 {
                return Some(Health::Safe);
            }
            agent.selector.withdraw(Behavior::Dodge);
            agent.selector.withdraw(Behavior::FleeVehicle);
            return None;
        };
        agent.wake.by(now + ALERT_PERIOD);
        self.door.take_if(|it| it.0.position.distance(agent.body.position) < THROUGH_DOOR);
        let Evasion { cause, plan, phase, .. } = evasion;
        if let Phase::Frozen { until } = *phase {
            if !has_come(until, now) {
                agent.wake.by(until);
                return None;
            }
            plan.status = PlanStatus::Outdated;
        }
        let grid = context.agent.world.terrain.grid();
        if self.path.is_off(grid, agent.body.position, planning.stray_distance) {
            plan.status = PlanStatus::Outdated;
        }
        let evaluator = context.evaluator(agent);
        let rollout = &mut self.rollouts.in_force;
        evaluator.evaluate_from(&self.path.route, self.path.cursor, self.path.age(now), rollout);
        let newly_hit =
            outcome_of(rollout) == Outcome::LeastHarm && plan.outcome != Outcome::LeastHarm;
        // A harmless plan does without a search that the budget has no room for.
        if plan.status == PlanStatus::Provisional
            && outcome_of(rollout) == Outcome::Safe
            && plan.outcome == Outcome::Safe
            && plan.searched_at.is_some_and(|then| now > then + SEARCH_PATIENCE)
        {
            plan.status = PlanStatus::Final;
        }
        let is_unsafe = plan.status != PlanStatus::Final
            || newly_hit
            || rollout.risk_cost > plan.accepted_risk + WORSE;
        let may_improve = agent.perception.changed_at > plan.weighed_at
            || task.is_outdated()
            || task.has_path() && !plan.kind.rejoins();
        let is_due = may_improve && plan.is_due(planning, now);
        plan.note(&rollout.harm);
        plan.accepted_risk = plan.accepted_risk.min(rollout.risk_cost);
        plan.risk = rollout.risk_cost;
        plan.answered_risk = plan.answered_risk.min(rollout.risk_cost);

        let mut threatened = false;
        let too_close = settings.of(cause.behavior).alarm + 0.05;
        evaluator.view.meet_near(
            cause.place,
            &Leg::still(cause.place, 0.0, f32::INFINITY),
            |met| {
                threatened |= met.threat == cause.threat && met.closeness < too_close;
            },
        );
        if threatened {
            evasion.note_threatened(now);
        }
        if is_unsafe {
            return Some(Health::Unsafe);
        }
        (is_due || !threatened || self.has_rejoined(settings, agent)).then_some(Health::Safe)
    }

    /// Looks at what carrying on would run into, and returns whether to plan against that.
    fn assess(
        &mut self,
        settings: EvadeSettings,
        agent: &mut AgentState,
        task: &TaskState,
        context: &mut ThinkContext,
        health: Health,
        step: Step,
    ) -> Option<Replan> {
        let world = context.agent.world;
        let evading = self.episode().map(|it| it.0);
        let intent = &mut self.rollouts.intent;
        alarm::roll_out_intent(agent, task, evading.is_some(), context, intent);
        if !intent.harm.encounters.is_empty() {
            agent.wake.by(world.now + ALERT_PERIOD);
        }
        if step == Step::Plan {
            lead::renew(settings, agent, task, evading.is_some(), intent, context);
        }
        let Some(alarm) = alarm::find(settings, agent, task, evading, intent, context.agent) else {
            self.calm_down(settings, agent, task, context, health);
            return None;
        };
        if self.freezes(&alarm, agent, context) {
            return None;
        }
        if let Some(evasion) = &mut self.evasion
            && health == Health::Safe
            && !evasion.plan.is_due(&context.agent.settings.planning, world.now)
        {
            evasion.cause = Cause { time: evasion.cause.time, ..alarm.cause(world.now) };
            evasion.note_threatened(world.now);
            return None;
        }
        // One that leaves at the last moment is in no hurry before then.
        let is_near = alarm.met.time < settings.of(alarm.behavior).spare_time + TIME_TO_RUN;
        let peril = match evading {
            Some(_) => self.peril(),
            None if alarm.met.damage > 0.0 && is_near => Peril::Unanswered,
            None => Peril::Unhurt,
        };
        Some(Replan::new(alarm, evading.map(|_| health), peril, world.now))
    }

    /// Whether a plan that leads back to the base path has got there.
    fn has_rejoined(&self, settings: EvadeSettings, agent: &AgentState) -> bool {
        let is_there =
            |end: &Waypoint| end.position.distance(agent.body.position) <= settings.arrival;
        let ahead = self.path.ahead();
        let tail = self.evasion.as_ref().and_then(|it| it.plan.kind.tail());
        tail.is_some_and(|tail| ahead.len() < tail || matches!(ahead, [end] if is_there(end)))
    }

    /// Nothing alarms it now: ends the plan once it has served.
    fn calm_down(
        &mut self,
        settings: EvadeSettings,
        agent: &mut AgentState,
        task: &TaskState,
        context: &mut ThinkContext,
        health: Health,
    ) {
        let rejoined = self.has_rejoined(settings, agent);
        let now = context.now();
        let Some(Evasion { cause, plan, phase, linger, .. }) = &mut self.evasion else { return };
        let rules = settings.of(cause.behavior);
        let Rollouts { intent, in_force } = &self.rollouts;
        let committed =
            linger.is_some_and(|it| now < it.began_at + f64::from(rules.choice.commitment));
        let stays_down = |it: Linger| has_come(now, it.threatened_at + f64::from(rules.stay_down));
        let serves = if task.has_path() && plan.kind.rejoins() {
            intent.risk_cost > in_force.risk_cost + ANY_BETTER && !rejoined
        } else {
            linger.is_some_and(stays_down) || plan.crouches
        };
        plan.weighed_at = now;
        if !(serves || committed) || health == Health::Unsafe && task.has_path() {
            self.stop(settings, agent, task, context);
        } else if health == Health::Unsafe {
            // Standing here is safe, and the rest of the route no longer is.
            self.path.route.set(alarm::straight_to(agent, stopping_place(agent, context)));
            self.path.restart(now);
            let standing = Plan::new(PlanKind::Refuge, Outcome::Safe, now);
            *plan = Plan { accepted_risk: intent.risk_cost, crouches: plan.crouches, ..standing };
            *phase = Phase::Following;
        }
    }

    pub fn stop(
        &mut self,
        settings: EvadeSettings,
        agent: &mut AgentState,
        task: &TaskState,
        context: &mut ThinkContext,
    ) {
        let Some(Evasion { cause, first_threat, .. }) = self.evasion.take() else { return };
        let cooldown = settings.of(cause.behavior).choice.cooldown;
        agent.selector.ended(cause.behavior, cooldown, context.now());
        agent.selector.withdraw(cause.behavior);
        task.chosen.inspect(|task| agent.selector.mark(task.behavior, Standing::Chosen));
        context.tell(EventKind::DodgeEnded(first_threat));
    }

    /// An agent has one chance to freeze for each threat.
    fn freezes(
        &mut self,
        alarm: &Alarm,
        agent: &mut AgentState,
        context: &mut ThinkContext,
    ) -> bool {
        let threat = alarm.met.threat;
        let now = context.now();
        let character = &context.agent.settings.character;
        let would = !self.is_active() && agent.draw(threat, Draw::Freeze) < character.freeze_chance;
        let known = agent.perception.entry(threat, now);
        if std::mem::replace(&mut known.startled, true) || !would {
            return false;
        }
        known.reason = Reason::Frozen;
        let until = now + f64::from(character.freeze_time);
        agent.wake.by(until);
        self.path.route.set([Waypoint::at(stopping_place(agent, context))]);
        let plan = Plan::new(PlanKind::Refuge, Outcome::NoRoute, now);
        self.adopt(alarm.cause(now), plan, context).phase = Phase::Frozen { until };
        true
    }

    /// Begins a plan, whose route is in `path`.
    fn adopt(&mut self, cause: Cause, plan: Plan, context: &mut ThinkContext) -> &mut Evasion {
        let now = context.now();
        let mut new = Evasion::new(cause, plan, now);
        match self.evasion.take() {
            Some(old) => new.continue_from(&old),
            None => context.tell(EventKind::DodgeBegun(cause.threat)),
        }
        self.path.restart(now);
        self.reaction = None;
        self.door = None;
        self.evasion.insert(new)
    }

    /// Takes the risks of the plan in force as known, and reports them.
    fn accept(&mut self, agent: &mut AgentState, context: &mut ThinkContext, is_new: bool) {
        let Some(Evasion { cause, plan, trapped, .. }) = &mut self.evasion else { return };
        let Rollouts { intent, in_force } = &self.rollouts;
        plan.accepted_risk = in_force.risk_cost;
        plan.weighed_at = context.now();
        plan.note(&in_force.harm);
        if !is_new {
            plan.status = PlanStatus::Final;
            if matches!(plan.outcome, Outcome::Safe | Outcome::LeastHarm) {
                plan.outcome = outcome_of(in_force);
            }
        }
        let most = context.agent.settings.planning.crossing_damage;
        let crosses = plan.kind.rejoins() && in_force.harm.is_crossing(most);
        reasons::note_plan(
            agent,
            cause.threat,
            intent,
            in_force,
            (plan.outcome, crosses),
            context.now(),
        );
        if plan.status == PlanStatus::Final {
            if plan.outcome == Outcome::LeastHarm && agent.progress.is_stuck() {
                context.found_no_way(agent);
            }
            let was_trapped =
                std::mem::replace(trapped, plan.outcome == Outcome::LeastHarm && !crosses);
            let hit = in_force.harm.encounters.iter().find(|met| met.damage > 0.0);
            if let Some(met) = hit.filter(|_| *trapped && !was_trapped) {
                context.tell(EventKind::Trapped(met.threat));
            }
        }
    }

    /// Commits to the route's move once its wind-up has begun. Returns the move while it lasts.
    fn play_move(&mut self, settings: EvadeSettings, now: f64) -> Option<usize> {
        let (index, until) = self.moves.play(settings.moves, &self.path, now)?;
        self.evasion.as_mut()?.phase = Phase::InMove { until };
        Some(index)
    }

    /// What the agent is doing in this update's steer step, if it is evading.
    #[inline]
    pub fn activity(
        &mut self,
        settings: EvadeSettings,
        follows_game_path: bool,
        now: f64,
    ) -> Option<Activity> {
        self.replan = None;
        let Evasion { cause, plan, phase, .. } = *self.evasion.as_ref()?;
        let posture = match (self.play_move(settings, now), phase) {
            (Some(index), _) => Posture::Move(index),
            (None, Phase::Frozen { until }) if now < until => Posture::Frozen,
            (None, _) if plan.crouches => Posture::Low,
            (None, _) => Posture::Upright,
        };
        let path_use = match plan.kind {
            PlanKind::WaitOnPath { .. } => PathUse::WaitsOnIt,
            PlanKind::Refuge | PlanKind::Detour { .. } => PathUse::Leaves,
        };
        let time_left = (cause.time - now) as f32 / settings.of(cause.behavior).look_ahead;
        Some(Activity {
            behavior: cause.behavior,
            outcome: plan.outcome.reported(plan.uncertain),
            threat: Some(cause.threat),
            urgency: 1.0 - time_left.clamp(0.0, 1.0),
            posture,
            faces: None,
            strafes: false,
            game_path: follows_game_path.then_some(path_use),
        })
    }

    pub fn shift(&mut self, by: Vec3) {
        self.reaction = None;
        self.path.shift(by);
        self.door.iter_mut().for_each(|it| it.0.position += by);
        self.evasion.iter_mut().for_each(|evasion| evasion.cause.place += by);
    }
}

fn stopping_place(agent: &AgentState, context: &ThinkContext) -> Vec3 {
    let settings = context.agent.settings;
    agent.mover(settings).stopping_place(context.agent.world.terrain.grid(), settings.body.radius)
}
