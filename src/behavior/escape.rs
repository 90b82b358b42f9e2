//! Makes the best plan against a threat: a refuge to the profile's taste, a move, a wait or a detour.

use glam::{Vec3, Vec3Swizzles};

use super::Turn;
use super::agent::Quirk;
use super::profile::{Evasion, Move};
use super::situation::{Attempt, Scratch};
use super::{Agent, Behavior};
use crate::danger::{Encounter, Hazard};
use crate::nav::Terrain;
use crate::plan::{Effort, Mover, Outcome, RouteEvaluator, STANDING, Via, Waypoint, outcome_of};
use crate::util::{math2d, work};

/// What a refuge at the brink of a drop, or on top of another's, costs, in seconds.
const LEDGE_COST: f32 = 1.5;
const CROWDING_COST: f32 = 1.5;
/// Each meter short of the wanted distance costs as much as running this many.
const SHORTFALL: f32 = 2.0;
/// A game would rather keep its own path than save this many seconds by a detour.
const PATH_LOYALTY: f32 = 2.0;
/// Places to wait on a path are tried this far apart, in meters, and times to leave this far apart,
/// in seconds.
const WAIT_SPACING: f32 = 0.75;
const WAIT_STEP: f32 = 0.25;
/// A delay may add this many seconds of risk_cost to an escape.
const DELAY_FEAR: f32 = 0.05;

/// The danger that an agent would run into by carrying on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threatened {
    pub behavior: Behavior,
    pub met: Encounter,
    /// From the agent to the threat itself.
    pub distance: f32,
}

/// What kind of plan was made.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fresh {
    pub outcome: Outcome,
    /// How many waypoints at its end are the guide's; 0 for an escape.
    pub tail: usize,
    pub on_path: bool,
}

impl Agent {
    /// Leaves the plan in the scratch's `best`, and scores the plan in force alike.
    pub(super) fn plan_against(
        &self,
        turn: &mut Turn,
        cause: &Threatened,
        effort: Effort,
    ) -> Fresh {
        let (tuning, world, id) = (turn.tuning, turn.world, turn.id);
        let (rules, meter) = (tuning.evasion(cause.behavior), turn.meter);
        let mut evaluator = RouteEvaluator { effort, ..self.evaluator(tuning, world, meter) };
        let hazard = world
            .map
            .hazard(cause.met.threat)
            .map(|(hazard, start)| (hazard, (world.now - start) as f32));
        let distance = rules.distance * self.quirk(tuning, Quirk::Distance);
        let spacing = tuning.character.spacing;
        let refuge_cost = |place: Vec3| {
            meter.add(2 * work::RAY);
            let crowding = world.claims.sum_refuges(id, place, spacing, |_, other| {
                CROWDING_COST * (1.0 - 0.5 * other.distance(place) / spacing)
            });
            let exposure = hazard.map_or(0.0, |(hazard, age)| {
                let shortfall =
                    if distance > 0.0 { (distance - hazard.gap(place)).max(0.0) } else { 0.0 };
                let chest = place + Vec3::Y * world.map.coverage().chest;
                shortfall * SHORTFALL / tuning.body.speed.max(0.1)
                    + taste(rules, world.terrain, hazard, age, chest)
            });
            crowding + exposure + ledge_cost(world.terrain, place, rules.ledge_distance)
        };
        let Scratch { planner, best, other, current, intent, .. } = &mut *turn.scratch;
        let mut fresh = Fresh { outcome: Outcome::Safe, tail: 0, on_path: false };
        if self.brain.task.has_route() {
            let guide = &mut intent.route;
            guide.set(
                [Waypoint::at(self.position)]
                    .into_iter()
                    .chain(self.brain.task.guide.ahead().iter().copied()),
            );
            (fresh.outcome, fresh.tail) =
                planner.detour(&evaluator, &guide.points, &mut best.route, &mut best.rollout);
            if self.brain.task.follows_path()
                && let Some(tail) =
                    wait_on_path(&evaluator, &guide.points, &cause.met, rules.alarm, other)
                && (fresh.tail == 0
                    || other.rollout.score
                        < best.rollout.score.max(intent.rollout.arrival) + PATH_LOYALTY)
            {
                std::mem::swap(best, other);
                return Fresh { outcome: Outcome::Safe, tail, on_path: true };
            }
            if fresh.outcome != Outcome::LeastHarm {
                return fresh;
            }
        } else {
            evaluator.refuge_cost = Some(&refuge_cost);
            current.score = current.arrival
                + current.risk_cost
                + self.brain.plan.route.destination().map_or(0.0, refuge_cost);
            fresh.outcome = planner.escape(&evaluator, &mut best.route, &mut best.rollout);
            if self.brain.evading.as_ref().is_some_and(|it| !it.stale)
                && self.brain.plan.ahead().iter().all(|it| it.via == Via::Walk)
            {
                let age = self.brain.plan.age(world.now);
                let rest = self
                    .brain
                    .plan
                    .ahead()
                    .iter()
                    .map(|it| Waypoint { leave: (it.leave - age).max(0.0), ..*it });
                other.route.set([Waypoint::at(self.position)].into_iter().chain(rest));
                planner.mend(&evaluator, &mut other.route, &mut other.rollout);
                if other.rollout.score < best.rollout.score {
                    std::mem::swap(best, other);
                    fresh.outcome = outcome_of(&best.rollout);
                }
            }
        }
        let mut preference = 0.0;
        for (index, step) in tuning.moves.iter().enumerate() {
            let ready = self.brain.moves_ready.get(index).is_none_or(|&ready| world.now >= ready);
            let Some(landing) = land(&evaluator, step)
                .filter(|_| ready && self.brain.overrides.speed_limit.is_none())
            else {
                continue;
            };
            let busy = step.wind_up + step.duration + step.recovery;
            let landed =
                Mover { position: landing, velocity: Vec3::ZERO, reaction: busy, ..evaluator.body };
            planner.escape(
                &RouteEvaluator { body: landed, ..evaluator },
                &mut other.route,
                &mut other.rollout,
            );
            let start = Waypoint {
                via: Via::Move { index, duration: step.duration },
                ..Waypoint::waiting(self.position, step.wind_up)
            };
            other.route.points.insert(0, start);
            let score = evaluator.evaluate(&other.route, &mut other.rollout) - step.preference;
            if other.route.points.len() > 1 && score < best.rollout.score - preference {
                std::mem::swap(best, other);
                (preference, fresh) = (
                    step.preference,
                    Fresh { outcome: outcome_of(&best.rollout), tail: 0, on_path: false },
                );
            }
        }
        fresh
    }

    /// Delays the escape in the scratch's `best` until only the profile's spare time is left.
    pub(super) fn put_off(&self, turn: &mut Turn, cause: &Threatened) {
        let rules = turn.tuning.evasion(cause.behavior);
        let spare = rules.spare_time * self.quirk(turn.tuning, Quirk::SpareTime);
        let Scratch { best, other, .. } = &mut *turn.scratch;
        if spare >= cause.met.time
            || self.velocity.xz().length() >= STANDING
            || best.route.points.len() < 2
        {
            return;
        }
        let evaluator = self.evaluator(turn.tuning, turn.world, turn.meter);
        let mut delayed = |seconds: f32| {
            other.route.clone_from(&best.route);
            // A move's wind-up belongs to the move, so the wait gets a waypoint of its own.
            other
                .route
                .points
                .iter_mut()
                .filter(|point| point.leave > 0.0)
                .for_each(|point| point.leave += seconds);
            other.route.points.insert(0, Waypoint::waiting(self.position, seconds));
            evaluator.evaluate(&other.route, &mut other.rollout);
            other.rollout.risk_cost <= best.rollout.risk_cost + DELAY_FEAR
        };
        let (mut safe, mut late) = (0.0, cause.met.time);
        for _ in 0..8 {
            let middle = f32::midpoint(safe, late);
            *(if delayed(middle) { &mut safe } else { &mut late }) = middle;
        }
        if safe > spare && delayed(safe - spare) {
            std::mem::swap(best, other);
        }
    }

    /// Commits to a move once its wind-up has begun. Returns the move while it lasts.
    pub(super) fn begin_move(&mut self, turn: &Turn) -> Option<usize> {
        let (now, evading) = (turn.world.now, self.brain.evading.as_mut()?);
        let points = &self.brain.plan.route.points;
        let at = points.iter().position(|point| matches!(point.via, Via::Move { .. }))?;
        let Via::Move { index, .. } = points[at].via else { return None };
        let step = turn.tuning.moves.get(index)?;
        let begins = self.brain.plan.start
            + f64::from(at.checked_sub(1).map_or(0.0, |before| points[before].leave));
        let ends = begins + f64::from(step.wind_up + step.duration + step.recovery);
        if !(begins..ends).contains(&now) {
            return None;
        }
        evading.locked_until = ends;
        self.brain.moves_ready.resize(turn.tuning.moves.len(), f64::MIN);
        self.brain.moves_ready[index] = ends + f64::from(step.cooldown);
        Some(index)
    }
}

/// What a place costs for being in a threat's sight, or within its reach.
fn taste(rules: &Evasion, terrain: &Terrain, hazard: &Hazard, age: f32, chest: Vec3) -> f32 {
    let seen = || hazard.source(age).is_some_and(|source| terrain.collision().sight(source, chest));
    let in_sight = rules.prefer_cover > 0.0 && seen();
    let in_reach = rules.prefer_distance > 0.0 && hazard.gap(chest) < rules.margin;
    rules.prefer_cover * f32::from(in_sight) + rules.prefer_distance * f32::from(in_reach)
}

/// The grid knows only how far its edge is; an edge with no wall at it is a drop.
fn ledge_cost(terrain: &Terrain, place: Vec3, distance: f32) -> f32 {
    let grid = terrain.grid();
    let Some(room) = grid.clearance_at(place).filter(|&room| room < distance) else { return 0.0 };
    let knee = place + Vec3::Y * 0.6;
    let drop = (0..8).any(|eighth| {
        let way = math2d::lift(math2d::direction(eighth as f32 * std::f32::consts::FRAC_PI_4), 0.0)
            * (distance + 0.1);
        grid.floor_at(place + way).is_none() && terrain.collision().sight(knee, knee + way * 1.2)
    });
    if drop { LEDGE_COST * (1.0 - 0.5 * room / distance) } else { 0.0 }
}

/// Where a move would land, if the way is clear.
fn land(evaluator: &RouteEvaluator, step: &Move) -> Option<Vec3> {
    let (grid, from) = (evaluator.view.terrain().grid(), evaluator.body.position);
    let to = from.xz()
        + math2d::direction(evaluator.body.heading + step.direction_deg.to_radians())
            * step.distance;
    let (cell, share) = grid.walk(grid.cell_at(from)?, from.xz(), to, evaluator.view.radius());
    (share == 1.0).then(|| math2d::lift(to, grid.height(cell)))
}

/// Finds the last place on `path` before a danger at which to wait for it, and the soonest time to
/// go on. Returns how many waypoints lie beyond the danger.
fn wait_on_path(
    evaluator: &RouteEvaluator,
    path: &[Waypoint],
    met: &Encounter,
    alarm: f32,
    out: &mut Attempt,
) -> Option<usize> {
    let calm = |out: &Attempt| {
        out.rollout
            .harm
            .encounters
            .iter()
            .all(|met| met.damage == 0.0 && met.closeness > alarm.midpoint(1.0))
    };
    let length = |leg: &[Waypoint]| leg[0].position.xz().distance(leg[1].position.xz());
    let pace = path.last()?.speed.min(evaluator.body.speed);
    let (farthest, braking) = (
        met.time * pace,
        evaluator.body.velocity.xz().length_squared() / (2.0 * evaluator.body.acceleration),
    );
    for back in 0..=((farthest - braking) / WAIT_SPACING).max(0.0) as u32 {
        let mut along = (farthest - back as f32 * WAIT_SPACING).max(braking);
        let Some(leg) =
            path.windows(2).position(|leg| along <= length(leg) || (along -= length(leg), false).1)
        else {
            continue;
        };
        let place =
            path[leg].position.lerp(path[leg + 1].position, along / length(&path[leg..]).max(1e-6));
        if evaluator.view.danger_during(place, 0.0, met.passed.max(0.0)) != Ok(None) {
            continue;
        }
        for step in -8..=8 {
            let wait = Waypoint {
                speed: pace,
                ..Waypoint::waiting(place, (met.passed + step as f32 * WAIT_STEP).max(0.0))
            };
            out.route.set(
                path[..=leg].iter().copied().chain([wait]).chain(path[leg + 1..].iter().copied()),
            );
            evaluator.evaluate(&out.route, &mut out.rollout);
            if calm(out) {
                return Some(path.len() - leg);
            }
        }
    }
    None
}
