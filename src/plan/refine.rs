//! Turns a chain of grid steps into a few straight legs, and wins the last centimeters of a narrow
//! escape. Every change is evaluated by a rollout of the whole route.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Candidate, ROOM, RouteEvaluator, Via, Waypoint};
use crate::util::{math2d, portable, random, work};

/// How far straight legs may stray from the steps, in meters: boldest first.
const TOLERANCES: [f32; 4] = [f32::INFINITY, 0.9, 0.4, 0.1];
/// A route with fewer corners is worth this many seconds more.
const TIDINESS: f32 = 0.02;
/// A route that keeps less than this share of its margin is polished.
const NARROW: f32 = 0.4;
/// Nudges are drawn between these lengths, evenly by their logarithm, in meters.
const NUDGES: (f32, f32) = (0.03, 0.9);
/// A nudge that gains is made again, this many times as long.
const BOLDER: f32 = 1.5;
/// This share of the nudges at a wait change its time, not its place.
const TIME_SHARE: f32 = 0.2;
/// Only this many waypoints at a route's start are nudged.
const POLISHED: usize = 8;
/// A nudge must gain this many seconds.
const GAIN: f32 = 0.003;
/// A first leg longer than this gets a corner to bend at, in meters.
const FIRST_BEND: f32 = 1.2;
/// Polishing ends after this many nudges, or this many in a row that gain nothing.
const MAX_NUDGES: u64 = 200;
const MAX_FAILURES: u32 = 120;

/// Scratch memory for refining.
#[derive(Clone, Debug, Default)]
pub(super) struct Refiner {
    steps: Vec<Waypoint>,
    other: Candidate,
}

impl Refiner {
    pub fn reserve(&mut self) {
        self.steps.reserve(ROOM);
        self.other.reserve();
    }

    /// Improves all but the last `tail` waypoints of a route, and evaluates it.
    pub fn refine(&mut self, evaluator: &RouteEvaluator, best: &mut Candidate, tail: usize) {
        self.straighten(evaluator, best, tail, &TOLERANCES, TIDINESS);
        self.drop_corners(evaluator, best, tail);
        self.polish(evaluator, best, tail);
    }

    /// Only straightens a route whose timing is close. Whatever the meter says, it tries the route as
    /// it is.
    pub fn tidy(&mut self, evaluator: &RouteEvaluator, best: &mut Candidate, tail: usize) {
        self.straighten(evaluator, best, tail, &[0.05, 0.5, f32::INFINITY], 0.0);
    }

    /// Tries each tolerance, until the risk cost is below what is `good_enough`.
    fn straighten(
        &mut self,
        evaluator: &RouteEvaluator,
        best: &mut Candidate,
        tail: usize,
        tolerances: &[f32],
        good_enough: f32,
    ) {
        self.steps.clone_from(&best.route.points);
        best.rollout.score = f32::INFINITY;
        for &tolerance in tolerances {
            straighten(evaluator, &self.steps, tail, tolerance, &mut self.other.route.points);
            if best.rollout.score.is_infinite() || self.other.route != best.route {
                self.adopt(evaluator, best, -TIDINESS);
            }
            if best.rollout.risk_cost < good_enough || evaluator.meter.is_at_limit() {
                break;
            }
        }
    }

    /// Takes `self.other` if it scores at most `allowance` worse.
    fn adopt(&mut self, evaluator: &RouteEvaluator, best: &mut Candidate, allowance: f32) -> bool {
        let better = self.other.evaluate(evaluator) <= best.rollout.score + allowance;
        if better {
            std::mem::swap(best, &mut self.other);
        }
        better
    }

    fn drop_corners(&mut self, evaluator: &RouteEvaluator, best: &mut Candidate, tail: usize) {
        let mut index = 1;
        while index + tail.max(1) < best.route.points.len() && !evaluator.meter.is_at_limit() {
            let [before, corner, after] =
                [index - 1, index, index + 1].map(|at| best.route.points[at]);
            let free = before.via == Via::Walk
                && corner.via == Via::Walk
                && !is_reaction(evaluator, index, &corner);
            if free && evaluator.is_shortcut(before.position, after.position) {
                self.other.route.clone_from(&best.route);
                self.other.route.points.remove(index);
                if self.adopt(evaluator, best, TIDINESS) {
                    continue;
                }
            }
            index += 1;
        }
    }

    /// Nudges the waypoints of a route that has been evaluated, if it is narrow.
    pub fn polish(&mut self, evaluator: &RouteEvaluator, best: &mut Candidate, tail: usize) {
        let is_narrow =
            |it: &Candidate| it.rollout.harm.encounters.iter().any(|met| met.closeness < NARROW);
        if evaluator.meter.is_out() || !is_narrow(best) {
            return;
        }
        // Nudges find every gain, even a swing out over a ledge, where no danger reaches.
        let evaluator = &RouteEvaluator { minds_falls: true, ..*evaluator };
        best.evaluate(evaluator);
        if let [first, second, ..] = best.route.points[..]
            && first.via == Via::Walk
            && first.position.distance(second.position) > 2.0 * FIRST_BEND
            && !is_reaction(evaluator, 1, &second)
        {
            let bend = first.position.move_towards(second.position, FIRST_BEND);
            self.other.route.clone_from(&best.route);
            self.other.route.points.insert(1, Waypoint::at(bend));
            self.adopt(evaluator, best, TIDINESS);
        }
        let movable = (best.route.points.len() - tail).min(POLISHED).saturating_sub(1);
        let mut failures = 0;
        let mut again = None;
        // Each try draws other nudges.
        let seed = random::mix(evaluator.view.now().to_bits(), best.rollout.score.to_bits().into());
        for number in 0..MAX_NUDGES {
            if movable == 0
                || failures > MAX_FAILURES
                || evaluator.meter.is_out()
                || !is_narrow(best)
            {
                return;
            }
            let nudge = again.take().unwrap_or_else(|| Nudge::draw(seed, number, movable));
            evaluator.meter.add(2 * work::RAY);
            let Some(point) = nudge.apply(evaluator, &best.route.points) else { continue };
            self.other.route.clone_from(&best.route);
            self.other.route.points[nudge.index] = point;
            failures += 1;
            if self.adopt(evaluator, best, -GAIN) {
                failures = 0;
                again = Some(Nudge { by: nudge.by * BOLDER, ..nudge });
            }
        }
    }
}

/// Whether this is the point where the body stands until it has reacted.
fn is_reaction(evaluator: &RouteEvaluator, index: usize, point: &Waypoint) -> bool {
    index == 1 && evaluator.body.reaction > 0.0 && point.leave > 0.0
}

/// A small change to one waypoint.
#[derive(Clone, Copy)]
struct Nudge {
    index: usize,
    /// In meters.
    by: Vec2,
    changes_time: bool,
}

impl Nudge {
    /// For one of the first `movable` waypoints after the start.
    fn draw(seed: u64, number: u64, movable: usize) -> Self {
        let [place, heading, length, kind] =
            [0, 1, 2, 3].map(|part| random::unit(seed, 4 * number + part));
        Self {
            index: 1 + (place * movable as f32) as usize,
            by: math2d::direction(heading * TAU)
                * NUDGES.0
                * portable::pow(NUDGES.1 / NUDGES.0, length),
            changes_time: kind < TIME_SHARE,
        }
    }

    /// The waypoint moved, or left sooner or later, if that is possible.
    fn apply(self, evaluator: &RouteEvaluator, points: &[Waypoint]) -> Option<Waypoint> {
        let before = points[self.index - 1];
        let point = *points.get(self.index)?;
        let after = points.get(self.index + 1);
        if before.via != Via::Walk
            || point.via != Via::Walk
            || is_reaction(evaluator, self.index, &point)
        {
            return None;
        }
        if self.changes_time && point.leave > 0.0 {
            let leave = point.leave + self.by.x / evaluator.body.speed.max(1.0);
            return Some(Waypoint { leave: leave.max(0.0), ..point });
        }
        let grid = evaluator.grid();
        let radius = evaluator.view.radius();
        let position = point.position + math2d::lift(self.by, 0.0);
        let cell = grid
            .cell_at(position)
            .filter(|&cell| grid.clearance_in(cell, position.xz()) >= radius)?;
        let position = position.with_y(grid.height(cell));
        let floor = evaluator.view.floor();
        let walkable = floor.can_walk(before.position, position, radius)
            && after.is_none_or(|after| floor.can_walk(position, after.position, radius));
        walkable.then_some(Waypoint { position, ..point })
    }
}

/// Keeps waits, crossings and the tail, and as few of the other points as `tolerance` allows.
fn straighten(
    evaluator: &RouteEvaluator,
    points: &[Waypoint],
    tail: usize,
    tolerance: f32,
    out: &mut Vec<Waypoint>,
) {
    out.clear();
    out.extend(points.first());
    let mut first = 0;
    for (last, point) in points.iter().enumerate().skip(1) {
        let pinned =
            point.leave > 0.0 || point.via != Via::Walk || points[last - 1].via != Via::Walk;
        if pinned || last + tail.max(1) >= points.len() {
            split(evaluator, &points[first..=last], tolerance, out);
            first = last;
        }
    }
}

/// Adds the end of a run of steps, after whatever corners it needs (Douglas and Peucker's method).
fn split(evaluator: &RouteEvaluator, run: &[Waypoint], tolerance: f32, out: &mut Vec<Waypoint>) {
    let from = run[0];
    let to = run[run.len() - 1];
    let stray = |point: Vec3| {
        let share = math2d::closest_share(from.position.xz(), to.position.xz(), point.xz());
        from.position.lerp(to.position, share).distance(point)
    };
    // Ties go to the middle, which keeps the recursion shallow on a straight run.
    let rank =
        |index: usize| stray(run[index].position) - 1e-5 * index.abs_diff(run.len() / 2) as f32;
    let farthest = (1..run.len() - 1).max_by(|&a, &b| rank(a).total_cmp(&rank(b)));
    let is_blocked = || !evaluator.is_shortcut(from.position, to.position);
    let Some(corner) = farthest.filter(|&it| rank(it) > tolerance || is_blocked()) else {
        return out.push(to);
    };
    split(evaluator, &run[..=corner], tolerance, out);
    split(evaluator, &run[corner..], tolerance, out);
}
