//! Tries the simple maneuvers past a danger on a route: hurrying, waiting, and stepping round it.
//! One of them mostly serves, at a small part of the cost of a search.

use glam::Vec3Swizzles;

use super::{Rollout, Route, RouteEvaluator, Via, Waypoint};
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

/// Scratch memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Bypass {
    /// The base path as far as it is left, to be walked at top speed.
    lead: Vec<Waypoint>,
    other: (Route, Rollout),
}

/// What stands in a base path's way.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    /// The first encounter that matters.
    first: Encounter,
    /// When all that matter have passed.
    passed: f32,
    /// When the base path's end would be reached if there were no danger.
    pub arrival: f32,
    /// Where the base path is rejoined, and the index of the waypoint after that.
    rejoin: (Waypoint, usize),
}

impl Bypass {
    pub fn reserve(&mut self, points: usize) {
        self.lead.reserve(points);
        self.other.0.points.reserve(points);
        self.other.1.reserve();
    }

    /// Tries the base path as it is. Returns `None` if nothing is in its way, or a link is.
    pub fn survey(
        &mut self,
        evaluator: &RouteEvaluator,
        base_path: &[Waypoint],
    ) -> Option<Obstacle> {
        let (route, rollout) = &mut self.other;
        route.set(base_path.iter().copied());
        evaluator.evaluate(route, rollout);
        let matters = rollout.harm.encounters.iter().filter(|met| matters(evaluator, met));
        let first = *matters.clone().min_by(|a, b| a.time.total_cmp(&b.time))?;
        let (last, passed) =
            matters.fold((0.0f32, 0.0f32), |all, met| (all.0.max(met.time), all.1.max(met.passed)));
        let pace = base_path.last()?.speed.min(evaluator.body.speed);
        let rejoin = point_at(evaluator, base_path, last * pace + PAST)?;
        self.lead.clear();
        let before = &base_path[..rejoin.1.min(base_path.len() - 1)];
        self.lead.extend(before.iter().map(|it| Waypoint::at(it.position)));
        Some(Obstacle { first, passed, arrival: rollout.arrival, rejoin })
    }

    /// Leaves the best way in `best`, and returns how many waypoints it shares with `base_path`.
    pub fn find(
        &mut self,
        evaluator: &RouteEvaluator,
        base_path: &[Waypoint],
        obstacle: &Obstacle,
        best: (&mut Route, &mut Rollout),
    ) -> usize {
        let Self { lead, other } = self;
        let mut maneuvers = Maneuvers { evaluator, base_path, obstacle, other, best };
        maneuvers.best.1.score = f32::INFINITY;
        maneuvers.through(lead.iter().copied());
        if maneuvers.best.1.risk_cost >= NEGLIGIBLE {
            maneuvers.waits(lead);
            [1.0, -1.0].into_iter().for_each(|side| maneuvers.ways_round(lead[0], side));
        }
        base_path.len() - obstacle.rejoin.1 + 1
    }

    /// Tries sitting the danger out at the end of `escape`, and takes that if it beats `best`.
    pub fn shelter(
        &mut self,
        evaluator: &RouteEvaluator,
        base_path: &[Waypoint],
        obstacle: &Obstacle,
        escape: &Route,
        best: (&mut Route, &mut Rollout),
    ) {
        let Self { lead, other } = self;
        let Some((refuge, before)) = escape.points.split_last() else { return };
        let rejoin = obstacle.rejoin.0;
        let in_sight = |to: &Waypoint| evaluator.is_shortcut(refuge.position, to.position);
        let skipped = match in_sight(&rejoin) {
            true => lead.len(),
            false => lead.iter().rposition(in_sight).unwrap_or(0),
        };
        let mut maneuvers = Maneuvers { evaluator, base_path, obstacle, other, best };
        maneuvers.waiting(obstacle.first.passed, |leave| {
            let wait = Waypoint::waiting(refuge.position, leave);
            before.iter().copied().chain([wait]).chain(lead[skipped..].iter().copied())
        });
    }
}

struct Maneuvers<'a> {
    evaluator: &'a RouteEvaluator<'a>,
    base_path: &'a [Waypoint],
    obstacle: &'a Obstacle,
    other: &'a mut (Route, Rollout),
    best: (&'a mut Route, &'a mut Rollout),
}

impl Maneuvers<'_> {
    /// Tries `head` and then the base path. Returns when the threats that it still meets are past.
    fn through(&mut self, head: impl IntoIterator<Item = Waypoint>) -> Option<f32> {
        let ((rejoin, onward), (route, rollout)) = (self.obstacle.rejoin, &mut *self.other);
        route.set(head.into_iter().chain([Waypoint { speed: f32::MAX, ..rejoin }]));
        route.points.extend(&self.base_path[onward..]);
        self.evaluator.evaluate(route, rollout);
        let met = rollout.harm.encounters.iter().filter(|met| matters(self.evaluator, met));
        let passed = met.map(|met| met.passed).reduce(f32::max);
        if rollout.score < self.best.1.score {
            std::mem::swap(route, self.best.0);
            std::mem::swap(rollout, self.best.1);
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
    fn waits(&mut self, lead: &[Waypoint]) {
        let RouteEvaluator { view, body, meter, near_miss, .. } = self.evaluator;
        let first = self.obstacle.first;
        let braking = body.velocity.xz().length() * body.braking_time() / 2.0;
        let pace = self.base_path.last().map_or(body.speed, |last| last.speed.min(body.speed));
        let farthest = (first.time * pace).max(braking);
        for back in 0..((farthest - braking) / WAIT_SPACING) as u32 + 2 {
            let along = (farthest - back as f32 * WAIT_SPACING).max(braking);
            let Some((place, onward)) = point_at(self.evaluator, self.base_path, along) else {
                return;
            };
            let (place, mut risk_cost) = (place.position, 0.0);
            meter.add(4 * work::MEETING);
            let stay = Leg::still(place, along / body.speed, self.obstacle.passed);
            view.meet_near(place, &stay, |met| risk_cost += met.cost(*near_miss).0);
            if risk_cost < NEGLIGIBLE {
                let (before, after) = lead.split_at(onward.min(lead.len()));
                let before = before.iter().map(|&it| Waypoint { speed: pace, ..it });
                // A window outlasts the danger, and the body has some way to go before it is there.
                let early = first.passed - (farthest - along) / body.speed;
                return self.waiting(early.max(0.0), |leave| {
                    let wait = Waypoint { speed: pace, ..Waypoint::waiting(place, leave) };
                    before.clone().chain([wait]).chain(after.iter().copied())
                });
            }
        }
    }

    /// Tries ever wider ways round one side, until one is free or a wall is in the way.
    fn ways_round(&mut self, start: Waypoint, side: f32) {
        let evaluator = self.evaluator;
        let Obstacle { first, rejoin: (rejoin, onward), .. } = self.obstacle;
        let (from, to) = (start.position, rejoin.position);
        let across = math2d::lift((to - from).xz().normalize_or_zero().perp() * side, 0.0);
        let rest = Route::time_through(&self.base_path[*onward..], to, 0.0, evaluator.body.speed);
        for offset in OFFSETS {
            let (grid, corner) = (evaluator.grid(), first.position + across * offset);
            let Some(floor) = grid.floor_at(corner) else { return };
            let corner = corner.with_y(floor);
            let soonest =
                (from.distance(corner) + corner.distance(to)) / evaluator.body.speed + rest;
            if soonest >= self.best.1.score
                || !evaluator.is_shortcut(from, corner)
                || !evaluator.is_shortcut(corner, to)
                || self.through([start, Waypoint::at(corner)]).is_none()
            {
                return;
            }
        }
    }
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
        let (from, to) = (pair[0].position, pair[1].position);
        let length = from.xz().distance(to.xz());
        if pair[0].via != Via::Walk {
            return None;
        }
        if along < length {
            let (grid, point) = (evaluator.grid(), from.lerp(to, along / length));
            return Some((Waypoint::at(point.with_y(grid.floor_at(point)?)), index + 1));
        }
        along -= length;
    }
    Some((*base_path.last()?, base_path.len()))
}
