//! Turns a chain of grid steps into a few straight legs, and wins the last centimeters of a narrow
//! escape. Every change is judged by a trial of the whole route.

use glam::{Vec3, Vec3Swizzles};

use super::{Judge, Route, Trial, Via, Waypoint};
use crate::{flat, work};

/// How far straight legs may stray from the steps, in meters: boldest first.
const TOLERANCES: [f32; 4] = [f32::INFINITY, 0.9, 0.4, 0.1];
/// A route with fewer corners is worth this many seconds more.
const TIDINESS: f32 = 0.02;
/// A route that keeps less than this share of its margin is polished.
const NARROW: f32 = 0.4;
/// The nudges of polishing, in meters.
const NUDGES: [f32; 4] = [0.7, 0.3, 0.12, 0.04];
/// Only this many waypoints at a route's start are nudged.
const POLISHED: usize = 8;
/// A nudge must gain this many seconds.
const GAIN: f32 = 0.003;
/// A first leg longer than this gets a corner to bend at, in meters.
const FIRST_BEND: f32 = 1.2;
/// No new round of nudges of one size is begun after this many trials.
const TRIALS_PER_NUDGE: u32 = 50;

/// Scratch memory for refining.
#[derive(Clone, Debug, Default)]
pub(super) struct Refiner {
    steps: Route,
    other: Route,
    trial: Trial,
}

impl Refiner {
    pub fn reserve(&mut self, points: usize) {
        self.steps.points.reserve(points);
        self.other.points.reserve(points);
        self.trial.reserve();
    }

    /// Improves all but the last `tail` waypoints of `route`, and leaves its trial in `best`.
    pub fn refine(&mut self, judge: &Judge, route: &mut Route, tail: usize, best: &mut Trial) {
        self.steps.clone_from(route);
        best.score = f32::INFINITY;
        for tolerance in TOLERANCES {
            straighten(judge, &self.steps.points, tail, tolerance, &mut self.other.points);
            if best.score.is_infinite() || self.other != *route {
                self.adopt(judge, route, best, -TIDINESS);
            }
            if best.fear < TIDINESS {
                break;
            }
        }
        self.drop_corners(judge, route, tail, best);
        self.polish(judge, route, tail, best);
    }

    /// Takes `self.other` if it scores at most `allowance` worse.
    fn adopt(
        &mut self,
        judge: &Judge,
        route: &mut Route,
        best: &mut Trial,
        allowance: f32,
    ) -> bool {
        let better = judge.try_new(&self.other, &mut self.trial) <= best.score + allowance;
        if better {
            std::mem::swap(route, &mut self.other);
            std::mem::swap(best, &mut self.trial);
        }
        better
    }

    fn drop_corners(&mut self, judge: &Judge, route: &mut Route, tail: usize, best: &mut Trial) {
        let mut index = 1;
        while index + tail.max(1) < route.points.len() {
            let [before, corner, after] = [index - 1, index, index + 1].map(|at| route.points[at]);
            let free = before.via == Via::Walk
                && corner.via == Via::Walk
                && !is_reaction(judge, index, &corner);
            if free && is_shortcut(judge, &before, &after) {
                self.other.clone_from(route);
                self.other.points.remove(index);
                if self.adopt(judge, route, best, TIDINESS) {
                    continue;
                }
            }
            index += 1;
        }
    }

    /// Nudges the waypoints of a narrow route, whose trial is in `best`.
    pub fn polish(&mut self, judge: &Judge, route: &mut Route, tail: usize, best: &mut Trial) {
        if best.harm.encounters.iter().all(|met| met.closeness >= NARROW) {
            return;
        }
        if let [first, second, ..] = route.points[..]
            && first.via == Via::Walk
            && first.position.distance(second.position) > 2.0 * FIRST_BEND
            && !is_reaction(judge, 1, &second)
        {
            self.other.clone_from(route);
            self.other
                .points
                .insert(1, Waypoint::at(first.position.move_towards(second.position, FIRST_BEND)));
            self.adopt(judge, route, best, TIDINESS);
        }
        let mut trials = 0;
        for nudge in NUDGES {
            let (mut improved, share) = (true, trials + TRIALS_PER_NUDGE);
            while std::mem::take(&mut improved) && trials < share {
                for index in (1..(route.points.len() - tail).min(POLISHED)).rev() {
                    for change in 0..10 {
                        if judge.meter.is_out() {
                            return;
                        }
                        let Some(point) = nudged(judge, &route.points, index, change, nudge) else {
                            continue;
                        };
                        self.other.clone_from(route);
                        self.other.points[index] = point;
                        trials += 1;
                        judge.meter.add(2 * work::RAY);
                        improved |= self.adopt(judge, route, best, -GAIN);
                    }
                }
            }
        }
    }
}

/// Whether this is the point where the body stands until it has reacted.
fn is_reaction(judge: &Judge, index: usize, point: &Waypoint) -> bool {
    index == 1 && judge.body.reaction > 0.0 && point.leave > 0.0
}

fn is_shortcut(judge: &Judge, from: &Waypoint, to: &Waypoint) -> bool {
    judge.is_shortcut(from.position, to.position)
}

/// A waypoint moved in one of eight directions, or left sooner or later, if that is possible.
fn nudged(
    judge: &Judge,
    points: &[Waypoint],
    index: usize,
    change: u8,
    meters: f32,
) -> Option<Waypoint> {
    let (before, point, after) = (points[index - 1], points[index], points.get(index + 1));
    if before.via != Via::Walk || point.via != Via::Walk || is_reaction(judge, index, &point) {
        return None;
    }
    if change >= 8 {
        let seconds = meters / judge.body.speed.max(1.0) * if change == 8 { -1.0 } else { 1.0 };
        return (point.leave > 0.0)
            .then_some(Waypoint { leave: (point.leave + seconds).max(0.0), ..point });
    }
    let (grid, radius) = (judge.view.terrain().grid(), judge.view.radius());
    let way = flat::direction(f32::from(change) * std::f32::consts::FRAC_PI_4) * meters;
    let position = point.position + flat::lift(way, 0.0);
    let cell =
        grid.cell_at(position).filter(|&cell| grid.clearance_in(cell, position.xz()) >= radius)?;
    let position = position.with_y(grid.height(cell));
    let walkable = grid.can_walk(grid.cell_at(before.position)?, before.position, position, radius)
        && after.is_none_or(|after| grid.can_walk(cell, position, after.position, radius));
    walkable.then_some(Waypoint { position, ..point })
}

/// Keeps waits, crossings and the tail, and as few of the other points as `tolerance` allows.
fn straighten(
    judge: &Judge,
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
            split(judge, &points[first..=last], tolerance, out);
            first = last;
        }
    }
}

/// Adds the end of a run of steps, after whatever corners it needs (Douglas and Peucker's method).
fn split(judge: &Judge, run: &[Waypoint], tolerance: f32, out: &mut Vec<Waypoint>) {
    let (from, to) = (run[0], run[run.len() - 1]);
    let stray = |point: Vec3| {
        let share = flat::closest_share(from.position.xz(), to.position.xz(), point.xz());
        from.position.lerp(to.position, share).distance(point)
    };
    // Ties go to the middle, which keeps the recursion shallow on a straight run.
    let rank =
        |index: usize| stray(run[index].position) - 1e-5 * index.abs_diff(run.len() / 2) as f32;
    match (1..run.len() - 1).max_by(|&a, &b| rank(a).total_cmp(&rank(b))) {
        Some(corner) if rank(corner) > tolerance || !is_shortcut(judge, &from, &to) => {
            split(judge, &run[..=corner], tolerance, out);
            split(judge, &run[corner..], tolerance, out);
        }
        _ => out.push(to),
    }
}
