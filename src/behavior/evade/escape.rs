//! Makes candidate plans against a threat: a refuge, a detour, a wait or a move. Each function
//! leaves the best so far in the scratch's `best`.

use glam::{Vec3, Vec3Swizzles};

use super::alarm::Alarm;
use super::evasion::PlanKind;
use super::settings::Move;
use crate::agent::PathFollower;
use crate::behavior::context::{Candidate, Scratch};
use crate::plan::{Mover, Outcome, RouteEvaluator, STANDING, Via, Waypoint, outcome_of};
use crate::util::math2d;

/// A game would rather keep its own path than save this many seconds by a detour.
const PATH_LOYALTY: f32 = 2.0;
/// Places to wait on a path are tried this far apart, in meters, and times to leave this far apart,
/// in seconds.
const WAIT_SPACING: f32 = 0.75;
const WAIT_STEP: f32 = 0.25;
/// A delay may add this many seconds to an escape's risk cost.
const DELAY_RISK: f32 = 0.05;

/// To a refuge. `old` is a route that was made earlier, if improving that may serve too.
pub(super) fn to_refuge(
    evaluator: &RouteEvaluator,
    old: Option<&PathFollower>,
    scratch: &mut Scratch,
) -> Outcome {
    let Scratch { planner, best, other, .. } = scratch;
    let old = old.filter(|old| old.ahead().iter().all(|it| it.via == Via::Walk));
    if let Some(old) = old {
        let start = Waypoint::at(evaluator.body.position);
        let ahead = old.ahead_from(evaluator.view.now());
        // One that has not been begun starts where the body is.
        let unbegun = usize::from(
            old.cursor.next == 0 && old.ahead().first().is_some_and(|it| it.leave == 0.0),
        );
        other.route.set([start].into_iter().chain(ahead.skip(unbegun)));
    }
    let earlier = old.map(|_| &other.route);
    let outcome = planner.escape(evaluator, earlier, &mut best.route, &mut best.rollout);
    if old.is_none() {
        return outcome;
    }
    planner.mend(evaluator, &mut other.route, &mut other.rollout);
    if other.rollout.score >= best.rollout.score {
        return outcome;
    }
    std::mem::swap(best, other);
    outcome_of(&best.rollout)
}

/// Past the danger on a base path, or else to a refuge.
pub(super) fn detour(
    evaluator: &RouteEvaluator,
    base_path: &PathFollower,
    scratch: &mut Scratch,
) -> (PlanKind, Outcome) {
    let Scratch { planner, best, onward, .. } = scratch;
    let start = Waypoint::at(evaluator.body.position);
    onward.set([start].into_iter().chain(base_path.ahead().iter().copied()));
    let (outcome, tail) =
        planner.detour(evaluator, &onward.points, &mut best.route, &mut best.rollout);
    (if tail == 0 { PlanKind::Refuge } else { PlanKind::Detour { tail } }, outcome)
}

/// Waits on the game's own path, unless the [`detour`] that was just made is far better. `rival` is
/// the score to beat, and `alarm_at` the profile's `alarm`.
pub(super) fn wait_on_path(
    evaluator: &RouteEvaluator,
    alarm: &Alarm,
    alarm_at: f32,
    rival: f32,
    scratch: &mut Scratch,
) -> Option<PlanKind> {
    let Scratch { best, other, onward, .. } = scratch;
    let tail = find_wait(evaluator, &onward.points, alarm, alarm_at, other)?;
    (other.rollout.score < rival + PATH_LOYALTY).then(|| {
        std::mem::swap(best, other);
        PlanKind::WaitOnPath { tail }
    })
}

/// Finds the last place on `path` before a danger at which to wait for it, and the soonest time to
/// go on. Returns how many waypoints lie beyond that place.
fn find_wait(
    evaluator: &RouteEvaluator,
    path: &[Waypoint],
    Alarm { met, .. }: &Alarm,
    alarm_at: f32,
    out: &mut Candidate,
) -> Option<usize> {
    let body = &evaluator.body;
    let pace = path.last()?.speed.min(body.speed);
    let farthest = met.time * pace;
    let braking = body.velocity.xz().length_squared() / (2.0 * body.acceleration);
    for back in 0..=((farthest - braking) / WAIT_SPACING).max(0.0) as u32 {
        let along = (farthest - back as f32 * WAIT_SPACING).max(braking);
        let Some((leg, place)) = point_along(path, along) else { continue };
        if evaluator.view.danger_during(place, 0.0, met.passed.max(0.0)) != Ok(None) {
            continue;
        }
        let (before, after) = path.split_at(leg + 1);
        for step in -8..=8 {
            let leave = (met.passed + step as f32 * WAIT_STEP).max(0.0);
            let wait = Waypoint { speed: pace, ..Waypoint::waiting(place, leave) };
            out.route.set(before.iter().chain([&wait]).chain(after).copied());
            evaluator.evaluate(&out.route, &mut out.rollout);
            let mut encounters = out.rollout.harm.encounters.iter();
            if encounters.all(|met| met.damage == 0.0 && met.closeness > alarm_at.midpoint(1.0)) {
                return Some(path.len() - leg);
            }
        }
    }
    None
}

/// The leg and the place that lie so many meters along a path.
fn point_along(path: &[Waypoint], mut meters: f32) -> Option<(usize, Vec3)> {
    for (leg, [from, to]) in path.array_windows().enumerate() {
        let length = from.position.xz().distance(to.position.xz());
        if meters <= length {
            return Some((leg, from.position.lerp(to.position, meters / length.max(1e-6))));
        }
        meters -= length;
    }
    None
}

/// Begins with one of the `moves`, each given with its index, if that is better. Returns whether
/// one is.
pub(super) fn with_move<'a>(
    evaluator: &RouteEvaluator,
    moves: impl Iterator<Item = (usize, &'a Move)>,
    scratch: &mut Scratch,
) -> bool {
    let Scratch { planner, best, other, .. } = scratch;
    let mut taken: Option<&Move> = None;
    for (index, step) in moves {
        let Some(position) = landing(evaluator, step) else { continue };
        let body =
            Mover { position, velocity: Vec3::ZERO, reaction: step.seconds(), ..evaluator.body };
        planner.escape(
            &RouteEvaluator { body, ..*evaluator },
            None,
            &mut other.route,
            &mut other.rollout,
        );
        let via = Via::Move { index, duration: step.duration };
        let start = Waypoint { via, ..Waypoint::waiting(evaluator.body.position, step.wind_up) };
        other.route.points.insert(0, start);
        let score = evaluator.evaluate(&other.route, &mut other.rollout) - step.preference;
        let to_beat = best.rollout.score - taken.map_or(0.0, |it| it.preference);
        if other.route.points.len() > 1 && score < to_beat {
            std::mem::swap(best, other);
            taken = Some(step);
        }
    }
    taken.is_some()
}

/// Where a move would land, if the way is clear.
fn landing(evaluator: &RouteEvaluator, step: &Move) -> Option<Vec3> {
    let grid = evaluator.view.terrain().grid();
    let from = evaluator.body.position;
    let heading = evaluator.body.heading + step.direction_deg.to_radians();
    let to = from.xz() + math2d::direction(heading) * step.distance;
    let (cell, share) =
        evaluator.view.floor().walk(grid.cell_at(from)?, from.xz(), to, evaluator.view.radius());
    (share == 1.0).then(|| math2d::lift(to, grid.height(cell)))
}

/// Delays the escape of a standing body until only `spare` seconds are left.
pub(super) fn put_off(
    evaluator: &RouteEvaluator,
    alarm: &Alarm,
    spare: f32,
    scratch: &mut Scratch,
) {
    let Scratch { best, other, .. } = scratch;
    let standing = evaluator.body.velocity.xz().length() < STANDING;
    if spare >= alarm.met.time || !standing || best.route.points.len() < 2 {
        return;
    }
    let mut is_safe_after = |seconds: f32| {
        other.route.clone_from(&best.route);
        let waits = other.route.points.iter_mut().filter(|point| point.leave > 0.0);
        waits.for_each(|point| point.leave += seconds);
        // A move's wind-up belongs to the move, so the wait gets a waypoint of its own.
        other.route.points.insert(0, Waypoint::waiting(evaluator.body.position, seconds));
        evaluator.evaluate(&other.route, &mut other.rollout);
        other.rollout.risk_cost <= best.rollout.risk_cost + DELAY_RISK
    };
    let mut safe = 0.0;
    let mut late = alarm.met.time;
    for _ in 0..8 {
        let middle = f32::midpoint(safe, late);
        if is_safe_after(middle) {
            safe = middle;
        } else {
            late = middle;
        }
    }
    if safe > spare && is_safe_after(safe - spare) {
        std::mem::swap(best, other);
    }
}
