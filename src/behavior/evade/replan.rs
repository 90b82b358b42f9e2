//! Makes a new plan against a threat, and decides whether it replaces the one in force.

use educe::Educe;

use super::alarm::Alarm;
use super::evasion::{Plan, PlanKind, PlanStatus};
use super::settings::{EvadeSettings, Move};
use super::{escape, refuge};
use crate::agent::{AgentState, Lack, PathFollower, Peril, PlanRequest, Planning, Quirk};
use crate::behavior::context::{Candidate, ThinkContext};
use crate::behavior::task::TaskState;
use crate::plan::{COMFORTABLE, Effort, Outcome, Rollout, RouteEvaluator, Via, outcome_of};
use crate::position::Judge;

/// An unsafe plan gives way to one that is better by even this many seconds.
pub(super) const ANY_BETTER: f32 = 0.1;
/// A detour whose goal has moved this far is planned again, in meters.
const GOAL_MOVED: f32 = 2.0;
/// A plan against a hit may wait for more urgent work for this share of the time until the hit.
const HIT_PATIENCE: f32 = 0.05;
/// No plan that an agent lacks waits longer than this, in seconds.
const LACK_PATIENCE: f32 = 0.2;
/// A second look at a plan that still serves may wait this long, in seconds.
const REVIEW_PATIENCE: f32 = 1.0;

/// How the plan in force stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Health {
    Safe,
    /// It has got worse, or is provisional or outdated.
    Unsafe,
}

/// What the agent has found of its two choices so far.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(super) struct Rollouts {
    /// Carrying on as if there were no danger.
    pub intent: Rollout,
    /// The rest of the plan in force.
    pub in_force: Rollout,
}

impl Rollouts {
    pub fn set_in_force(&mut self, new: &Rollout) {
        self.in_force.harm.encounters.clone_from(&new.harm.encounters);
        self.in_force.risk_cost = new.risk_cost;
    }
}

/// A call for a new plan.
#[derive(Clone, Copy, Debug)]
pub(super) struct Replan {
    pub alarm: Alarm,
    pub request: PlanRequest,
    /// `None` if there is no plan in force.
    health: Option<Health>,
}

pub(super) struct Made {
    /// The new plan, if it replaces the old. Its route is the scratch's `best`.
    pub better: Option<Plan>,
    /// Whether a search has yet to end.
    pub unfinished: bool,
}

impl Replan {
    pub fn new(alarm: Alarm, health: Option<Health>, peril: Peril, now: f64) -> Self {
        let lack = Lack { behavior: alarm.behavior, threat: Some(alarm.met.threat) };
        let request = if health == Some(Health::Safe) {
            PlanRequest::new(now, REVIEW_PATIENCE, None)
        } else if alarm.met.damage > 0.0 {
            PlanRequest::new(now, (alarm.met.time * HIT_PATIENCE).min(LACK_PATIENCE), Some(lack))
        } else {
            PlanRequest::new(now, LACK_PATIENCE, Some(lack))
        };
        Self { alarm, request: PlanRequest { peril, ..request }, health }
    }

    /// `old` is the plan in force with its route, `mendable` an escape that may still serve, and
    /// `moves` are those that are ready.
    #[expect(clippy::too_many_arguments, reason = "it reads all of an agent but owns none of it")]
    pub fn make<'m>(
        &self,
        settings: EvadeSettings,
        agent: &AgentState,
        task: &TaskState,
        context: &mut ThinkContext,
        (old, mendable): (Option<(&Plan, &PathFollower)>, Option<&PathFollower>),
        moves: impl Iterator<Item = (usize, &'m Move)>,
        Rollouts { intent, in_force }: &mut Rollouts,
    ) -> Made {
        let rules = settings.of(self.alarm.behavior);
        let refuge_cost = refuge::cost_of(rules, agent, self.alarm.met.threat, context);
        let plain = context.evaluator(agent);
        let judge = agent.order.question().map(|question| Judge::new(&plain, question, &[]));
        let in_the_open =
            |place| judge.as_ref().map_or(0.0, |it| settings.keep_cover * it.exposure(place));
        let refuge_cost = |place| refuge_cost(place) + in_the_open(place);
        // A plan that serves is given up only for one that is better without a search.
        let serves = self.health == Some(Health::Safe)
            && in_force.risk_cost < COMFORTABLE
            && old.is_some_and(|(plan, _)| plan.kind.rejoins() == task.has_path());
        let effort = if serves { Effort::Never } else { Effort::IfNeeded };
        let mut evaluator = RouteEvaluator { effort, ..plain };
        let scratch = &mut *context.scratch;

        let (mut kind, mut outcome) = if task.has_path() {
            if judge.is_some() {
                evaluator.refuge_cost = Some(&in_the_open);
                in_force.score +=
                    old.and_then(|it| it.1.route.destination()).map_or(0.0, in_the_open);
            }
            escape::detour(&evaluator, &task.base_path, scratch)
        } else {
            evaluator.refuge_cost = Some(&refuge_cost);
            let old_refuge = old.and_then(|(_, path)| path.route.destination());
            in_force.score =
                in_force.arrival + in_force.risk_cost + old_refuge.map_or(0.0, &refuge_cost);
            (PlanKind::Refuge, escape::to_refuge(&evaluator, mendable, scratch))
        };
        if task.has_path() && task.follows_game_path(agent) {
            let detour = scratch.best.rollout.score.max(intent.arrival);
            let rival = if kind.rejoins() { detour } else { f32::INFINITY };
            if let Some(wait) =
                escape::wait_on_path(&evaluator, &self.alarm, rules.alarm, rival, scratch)
            {
                kind = wait;
                outcome = Outcome::Safe;
            }
        }
        // A move cannot be taken back, so it waits for every search.
        let may_move = agent.overrides.speed_limit.is_none()
            && !scratch.planner.sliced.fell_short()
            && (!task.has_path() || outcome == Outcome::LeastHarm);
        if may_move && escape::with_move(&evaluator, moves, scratch) {
            kind = PlanKind::Refuge;
            outcome = outcome_of(&scratch.best.rollout);
        }

        let unfinished = scratch.planner.sliced.fell_short();
        let commits =
            || scratch.best.route.points.iter().any(|it| matches!(it.via, Via::Move { .. }));
        let premature = unfinished && (outcome == Outcome::Deferred || commits());
        let planning = &context.agent.settings.planning;
        let beats = |old| self.beats(kind, &scratch.best, old, in_force, planning);
        if premature || !old.is_none_or(beats) {
            return Made { better: None, unfinished };
        }
        if kind == PlanKind::Refuge {
            let spare = rules.spare_time * agent.quirk(context.agent.settings, Quirk::SpareTime);
            escape::put_off(&plain, &self.alarm, spare, scratch);
        }
        let status = if unfinished { PlanStatus::Provisional } else { PlanStatus::Final };
        Made {
            better: Some(Plan { status, ..Plan::new(kind, outcome, plain.view.now()) }),
            unfinished,
        }
    }

    /// Whether a new plan replaces the one in force.
    fn beats(
        &self,
        kind: PlanKind,
        new: &Candidate,
        (old, old_path): (&Plan, &PathFollower),
        in_force: &Rollout,
        planning: &Planning,
    ) -> bool {
        let lead = match (old.status, self.health) {
            (PlanStatus::Outdated, _) => return true,
            (PlanStatus::Provisional, _) => 0.0,
            (PlanStatus::Final, Some(Health::Unsafe)) => ANY_BETTER,
            (PlanStatus::Final, Some(Health::Safe) | None) => planning.stickiness,
        };
        let crosses = |it: &Rollout| it.harm.is_crossing(planning.crossing_damage);
        let goals = old_path.route.destination().zip(new.route.destination());
        match (old.kind.rejoins(), kind.rejoins()) {
            (false, true) => {
                crosses(&new.rollout) || new.rollout.harm.damage() <= in_force.harm.damage()
            }
            (true, false) => {
                !crosses(in_force) && new.rollout.harm.damage() < in_force.harm.damage()
            }
            (true, true) if goals.is_none_or(|(a, b)| a.distance(b) > GOAL_MOVED) => true,
            (true, true) | (false, false) => new.rollout.score + lead < in_force.score,
        }
    }
}
