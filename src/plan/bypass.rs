//! Tries the simple maneuvers past a danger on a route: hurrying, waiting, and stepping round it.
//! One of them mostly serves, at a small part of the cost of a search.

use glam::Vec3Swizzles;

use super::{COMFORTABLE, Candidate, Route, RouteEvaluator, Via, Waypoint, fan};
use crate::danger::{Encounter, Leg};
use crate::util::{math2d, work};

/// The route is rejoined this far past the danger, in meters.
const PAST: f32 = 7.0;
/// Places to wait are tried this far apart, in meters.
const WAIT_SPACING: f32 = 1.0;
/// How far to either side of the danger a way round is tried, in meters.
const OFFSETS: [f32; 5] = [1.5, 3.0, 5.0, 7.5, 10.0];
/// An encounter that costs fewer seconds than this is no reason to do anything.
const NEGLIGIBLE: f32 = 0.05;
/// A maneuver is taken without a search only if it loses less than this, in seconds.
const BEARABLE_DELAY: f32 = 4.0;

/// The danger that stands in a base path's way, and the best way past it so far.
struct Bypass<'a> {
    evaluator: &'a RouteEvaluator<'a>,
    base_path: &'a [Waypoint],
    /// The speed at which the base path is walked, in m/s.
    pace: f32,
    /// The first encounter that matters.
    first: Encounter,
    /// Where the base path is rejoined, and the index of the waypoint after that.
    rejoin: (Waypoint, usize),
    best: &'a mut Candidate,
    other: &'a mut Candidate,
}

/// Leaves the best maneuver in `best`. Returns how many waypoints at its end are the base path's,
/// and whether it is good enough, or `None` if nothing is in the way, or a link is.
pub(super) fn find(
    evaluator: &RouteEvaluator,
    base_path: &[Waypoint],
    best: &mut Candidate,
    other: &mut Candidate,
    escape: &mut Candidate,
) -> Option<(usize, bool)> {
    other.route.set(base_path.iter().copied());
    other.evaluate(evaluator);
    let too_late = other.rollout.arrival + BEARABLE_DELAY;
    let met = other.rollout.harm.encounters.iter().filter(|met| matters(evaluator, met));
    let first = *met.clone().min_by(|a, b| a.time.total_cmp(&b.time))?;
    let last = met.clone().map(|met| met.time).fold(0.0, f32::max);
    let all_passed = met.map(|met| met.passed).fold(0.0, f32::max);
    let pace = base_path.last()?.speed.min(evaluator.body.speed);
    let rejoin = point_at(evaluator, base_path, last * pace + PAST)?;
    let lead = &base_path[..rejoin.1.min(base_path.len() - 1)];

    best.rollout.score = f32::INFINITY;
    let mut bypass = Bypass { evaluator, base_path, pace, first, rejoin, best, other };
    bypass.through(at_top_speed(lead));
    if bypass.best.rollout.risk_cost >= NEGLIGIBLE {
        bypass.waits(lead, all_passed);
        bypass.ways_round(1.0);
        bypass.ways_round(-1.0);
    }
    if bypass.best.rollout.risk_cost >= COMFORTABLE
        && !evaluator.meter.is_at_limit()
        && fan::escape(evaluator, escape, bypass.other)
    {
        bypass.shelter(lead, &escape.route);
    }
    let bearable = best.rollout.risk_cost < COMFORTABLE && best.rollout.arrival < too_late;
    Some((base_path.len() - rejoin.1 + 1, bearable))
}

impl Bypass<'_> {
    /// Tries `head` and then the base path. Returns when the threats that it still meets are past.
    /// Once the work is at its limit it tries nothing.
    fn through(&mut self, head: impl IntoIterator<Item = Waypoint>) -> Option<f32> {
        if self.best.rollout.score.is_finite() && self.evaluator.meter.is_at_limit() {
            return None;
        }
        let (rejoin, onward) = self.rejoin;
        let other = &mut *self.other;
        other.route.set(head.into_iter().chain([Waypoint { speed: f32::MAX, ..rejoin }]));
        other.route.points.extend(&self.base_path[onward..]);
        let score = other.evaluate(self.evaluator);
        let met = other.rollout.harm.encounters.iter().filter(|met| matters(self.evaluator, met));
        let passed = met.map(|met| met.passed).reduce(f32::max);
        if score < self.best.rollout.score {
            std::mem::swap(self.best, other);
        }
        passed
    }

    /// Tries a way with a wait, which is drawn out until the way is free.
    fn waiting<I: Iterator<Item = Waypoint>>(&mut self, mut leave: f32, head: impl Fn(f32) -> I) {
        for _ in 0..3 {
            match self.through(head(leave)) {
                Some(passed) if passed > leave + NEGLIGIBLE => leave = passed,
                _ => break,
            }
        }
    }

    /// Tries waiting at the last safe place before the danger.
    fn waits(&mut self, lead: &[Waypoint], all_passed: f32) {
        let RouteEvaluator { view, body, meter, near_miss, .. } = self.evaluator;
        let Self { first, pace, .. } = *self;
        let braking = body.velocity.xz().length() * body.braking_time() / 2.0;
        let farthest = (first.time * pace).max(braking);
        for back in 0..((farthest - braking) / WAIT_SPACING) as u32 + 2 {
            let along = (farthest - back as f32 * WAIT_SPACING).max(braking);
            let Some((place, onward)) = point_at(self.evaluator, self.base_path, along) else {
                return;
            };
            let place = place.position;
            let mut risk_cost = 0.0;
            meter.add(2 * work::MEETING);
            let stay = Leg::still(place, along / body.speed, all_passed);
            view.meet_near(place, &stay, |met| risk_cost += met.cost(*near_miss).0);
            if risk_cost < NEGLIGIBLE {
                let (before, after) = lead.split_at(onward.min(lead.len()));
                let before =
                    before.iter().map(|it| Waypoint { speed: pace, ..Waypoint::at(it.position) });
                // A window outlasts the danger, and the body has some way to go before it is there.
                let early = first.passed - (farthest - along) / body.speed;
                return self.waiting(early.max(0.0), |leave| {
                    let wait = Waypoint { speed: pace, ..Waypoint::waiting(place, leave) };
                    before.clone().chain([wait]).chain(at_top_speed(after))
                });
            }
        }
    }

    /// Tries ever wider ways round one side, until one is free or a wall is in the way.
    fn ways_round(&mut self, side: f32) {
        let Self { evaluator, base_path, first, rejoin: (rejoin, onward), .. } = *self;
        let from = base_path[0].position;
        let to = rejoin.position;
        let across = math2d::lift((to - from).xz().normalize_or_zero().perp() * side, 0.0);
        let rest = Route::time_through(&base_path[onward..], to, 0.0, evaluator.body.speed);
        for offset in OFFSETS {
            let grid = evaluator.grid();
            let corner = first.position + across * offset;
            let Some(floor) = grid.floor_at(corner) else { return };
            let corner = corner.with_y(floor);
            let soonest =
                (from.distance(corner) + corner.distance(to)) / evaluator.body.speed + rest;
            if soonest >= self.best.rollout.score
                || !evaluator.is_shortcut(from, corner)
                || !evaluator.is_shortcut(corner, to)
                || self.through([from, corner].map(Waypoint::at)).is_none()
            {
                return;
            }
        }
    }

    /// Tries sitting the danger out at the end of `escape`.
    fn shelter(&mut self, lead: &[Waypoint], escape: &Route) {
        let Some((refuge, before)) = escape.points.split_last() else { return };
        let in_sight = |to: &Waypoint| self.evaluator.is_shortcut(refuge.position, to.position);
        let skipped = match in_sight(&self.rejoin.0) {
            true => lead.len(),
            false => lead.iter().rposition(in_sight).unwrap_or(0),
        };
        self.waiting(self.first.passed, |leave| {
            let wait = Waypoint::waiting(refuge.position, leave);
            before.iter().copied().chain([wait]).chain(at_top_speed(&lead[skipped..]))
        });
    }
}

fn at_top_speed(points: &[Waypoint]) -> impl Iterator<Item = Waypoint> {
    points.iter().map(|point| Waypoint::at(point.position))
}

fn matters(evaluator: &RouteEvaluator, met: &Encounter) -> bool {
    met.total_cost(evaluator.near_miss) >= NEGLIGIBLE
}

/// The point `along` meters down a base path, or its end, and the index of the waypoint after it.
/// Returns `None` if a link comes first.
fn point_at(
    evaluator: &RouteEvaluator,
    base_path: &[Waypoint],
    mut along: f32,
) -> Option<(Waypoint, usize)> {
    for (index, pair) in base_path.windows(2).enumerate() {
        let from = pair[0].position;
        let to = pair[1].position;
        let length = from.xz().distance(to.xz());
        if pair[0].via != Via::Walk {
            return None;
        }
        if along < length {
            let grid = evaluator.grid();
            let point = from.lerp(to, along / length);
            return Some((Waypoint::at(point.with_y(grid.floor_at(point)?)), index + 1));
        }
        along -= length;
    }
    Some((*base_path.last()?, base_path.len()))
}
