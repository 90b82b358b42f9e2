//! Bends a plain route round the obstacles that the grid does not hold.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{ROOM, Route, Via, Waypoint};
use crate::nav::{CellId, Floor, LinkStep, Network};
use crate::util::math2d;
use crate::util::work::{self, Meter};

/// A route is left this far before an obstacle, and rejoined this far after it, in meters.
const LEAD: f32 = 8.0;
/// The place to rejoin it at is looked for this often, in meters.
const SPACING: f32 = 0.5;
/// The most cells that one way round is looked for in.
const MAX_CELLS: usize = 28_000;
/// The most obstacles that one route is bent round. A body that runs into a later one plans again.
const MAX_OBSTACLES: usize = 32;
/// Makes the search greedy, which spares most cells. Straightening takes back what that loses.
const GREED: f32 = 1.1;
/// A goal this deep in an obstacle is still got to, and is moved this far clear of it, in meters.
const WITHIN_REACH: f32 = 0.15;
const CLEAR: f32 = 0.02;

/// What came of bending a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bent {
    Unchanged,
    /// A way round was put in.
    Round {
        /// The middle of one that is far longer than what it replaces.
        far_point: Option<Vec3>,
    },
    /// There is none, and the route now ends before the obstacle.
    Blocked,
}

/// A place on a route, and the index of the waypoint that it lies before.
#[derive(Clone, Copy)]
struct Spot {
    place: Vec3,
    next: usize,
}

#[derive(Clone, Copy, Debug)]
struct Reached {
    cost: f32,
    parent: CellId,
    is_done: bool,
}

/// The body that a route is bent for.
#[derive(Clone, Copy)]
pub(super) struct Rounding<'a> {
    pub floor: Floor<'a>,
    pub network: &'a Network,
    pub radius: f32,
    pub speed: f32,
    pub meter: &'a Meter,
}

/// Scratch memory for the search.
#[derive(Clone, Debug, Default)]
pub(super) struct Rounder {
    reached: FxHashMap<CellId, Reached>,
    open: BinaryHeap<Reverse<(u32, CellId)>>,
    steps: Vec<Waypoint>,
}

impl Rounder {
    pub fn reserve(&mut self) {
        self.reached.reserve(MAX_CELLS + ROOM);
        self.open.reserve(MAX_CELLS);
        self.steps.reserve(2 * ROOM);
    }

    pub fn bend(&mut self, body: &Rounding, route: &mut Route) -> Bent {
        let is_buried = free_end(body, route).is_some_and(|depth| depth > WITHIN_REACH);
        let mut bent = Bent::Unchanged;
        for _ in 0..MAX_OBSTACLES {
            let points = &mut route.points;
            let Some(stop) = first_stop(body.floor, points, body.radius) else { break };
            let pace = points[stop.next].speed;
            let leave = back_from(body, points, stop);
            let (rejoin, skipped) = on_from(body, points, stop);
            let is_free = body.floor.obstacles.nearest(rejoin.place, body.radius).is_none();
            if !is_free || !self.search(body, leave.place, rejoin.place) {
                points.truncate(stop.next);
                points.push(Waypoint { speed: pace, ..Waypoint::at(stop.place) });
                return Bent::Blocked;
            }
            let length = Route::time_through(&self.steps, leave.place, 0.0, 1.0);
            let is_far = length > 1.5 * (skipped + leave.place.distance(stop.place));
            bent = Bent::Round {
                far_point: is_far.then(|| self.steps[self.steps.len() / 2].position),
            };

            self.steps.insert(0, points[leave.next - 1]);
            self.steps.iter_mut().for_each(|it| it.speed = pace);
            self.steps.push(points[rejoin.next]);
            straighten(body, &mut self.steps);
            points.drain(leave.next - 1..=rejoin.next);
            points.extend(&self.steps);
            points[leave.next - 1..].rotate_right(self.steps.len());
        }
        if is_buried { Bent::Blocked } else { bent }
    }

    /// Writes the grid steps from one place to another, and returns whether there are any.
    fn search(&mut self, body: &Rounding, from: Vec3, to: Vec3) -> bool {
        let Rounding { floor: Floor { grid, obstacles }, radius, meter, .. } = *body;
        let foothold = |place: Vec3| {
            let is_free = |&cell: &CellId| !obstacles.block(place, grid.anchor(cell), radius);
            let is_joined =
                |cell| is_free(&cell) && body.floor.can_walk(place, grid.anchor(cell), 0.0);
            grid.foothold(place, radius)
                .filter(is_free)
                .or_else(|| grid.nearest(place, radius, is_joined))
        };
        let (Some(start), Some(goal)) = (foothold(from), foothold(to)) else { return false };
        self.reached.clear();
        self.open.clear();
        self.reached.insert(start, Reached { cost: 0.0, parent: start, is_done: false });
        self.open.push(Reverse((0, start)));
        while let Some(Reverse((_, cell))) = self.open.pop() {
            if cell == goal {
                self.write_steps(body, [from, to], [start, goal]);
                return true;
            }
            let is_spent = self.reached.len() > MAX_CELLS;
            let Some(here) = self.reached.get_mut(&cell).filter(|_| !is_spent) else { break };
            if std::mem::replace(&mut here.is_done, true) {
                continue;
            }
            meter.add(work::EXPANSION);
            let so_far = here.cost;
            let at = grid.anchor(cell);
            let is_near = obstacles.nearest(at, radius + 2.0 * grid.cell_size()).is_some();
            let walks = grid.steps(cell, radius).into_iter().flatten().filter_map(|next| {
                let there = grid.anchor(next);
                let is_free = !is_near || !obstacles.block(at, there, radius);
                is_free.then(|| (next, at.xz().distance(there.xz()) * grid.cost(next)))
            });
            let links = body.links(cell).map(|it| (it.to, it.duration * body.speed));
            for (next, cost) in walks.chain(links) {
                let new = Reached { cost: so_far + cost, parent: cell, is_done: false };
                if self.reached.get(&next).is_none_or(|old| !old.is_done && new.cost < old.cost) {
                    self.reached.insert(next, new);
                    let estimate = new.cost + GREED * grid.anchor(next).distance(to);
                    // The bits of floats that are not negative sort as the floats do.
                    self.open.push(Reverse((estimate.to_bits(), next)));
                }
            }
        }
        false
    }

    fn write_steps(&mut self, body: &Rounding, [from, to]: [Vec3; 2], [start, goal]: [CellId; 2]) {
        let grid = body.floor.grid;
        self.steps.clear();
        self.steps.push(Waypoint::at(to));
        let mut cell = goal;
        while cell != start {
            let parent = self.reached[&cell].parent;
            self.steps.push(Waypoint::at(grid.anchor(cell)));
            if !grid.steps(parent, body.radius).contains(&Some(cell))
                && let Some(link) = body.links(parent).find(|it| it.to == cell)
            {
                let via = Via::Link { link: link.id, duration: link.duration };
                self.steps
                    .extend([Waypoint::at(link.end), Waypoint { via, ..Waypoint::at(link.start) }]);
            }
            cell = parent;
        }
        self.steps.extend([grid.anchor(start), from].map(Waypoint::at));
        self.steps.reverse();
    }
}

impl Rounding<'_> {
    fn links(&self, cell: CellId) -> impl Iterator<Item = LinkStep> {
        let is_free = |end| self.floor.obstacles.nearest(end, self.radius).is_none();
        self.network.links_from(self.floor.grid, cell).filter(move |it| is_free(it.end))
    }
}

/// Leads a route that ends in or at an obstacle on to the nearest place that has room for the body.
/// Returns how deep inside the end was, in meters.
fn free_end(body: &Rounding, route: &mut Route) -> Option<f32> {
    let end = *route.points.last()?;
    let (away, distance) = body.floor.obstacles.nearest(end.position, body.radius)?;
    let position = end.position + math2d::lift(away * (body.radius - distance + CLEAR), 0.0);
    let grid = body.floor.grid;
    grid.can_walk(grid.cell_at(end.position)?, end.position, position, body.radius).then(|| {
        route.points.push(Waypoint { position, ..end });
        -distance
    })
}

/// Whether an obstacle stands on a route.
pub(crate) fn is_obstructed(floor: Floor, points: &[Waypoint], radius: f32) -> bool {
    first_stop(floor, points, radius).is_some()
}

/// Where a body on a route first comes up against an obstacle.
fn first_stop(floor: Floor, points: &[Waypoint], radius: f32) -> Option<Spot> {
    if floor.obstacles.is_empty() {
        return None;
    }
    points.array_windows().zip(1..).filter(|it| it.0[0].via == Via::Walk).find_map(
        |([a, b], next)| {
            let share = floor.obstacles.free_share(a.position, b.position, radius);
            (share < 1.0).then(|| Spot { place: floor.on_leg(a.position, b.position, share), next })
        },
    )
}

/// The place up to [`LEAD`] meters before a stop, with no link between.
fn back_from(body: &Rounding, points: &[Waypoint], mut spot: Spot) -> Spot {
    let mut left = LEAD;
    loop {
        let corner = points[spot.next - 1].position;
        let length = corner.xz().distance(spot.place.xz());
        if length > left {
            return Spot {
                place: body.floor.on_leg(corner, spot.place, 1.0 - left / length),
                ..spot
            };
        } else if spot.next == 1 || points[spot.next - 2].via != Via::Walk {
            return Spot { place: corner, ..spot };
        }
        left -= length;
        spot = Spot { place: corner, next: spot.next - 1 };
    }
}

/// The place after a stop that ends [`LEAD`] free meters, or else the last before a link or the
/// end. Also returns the meters from the stop.
fn on_from(body: &Rounding, points: &[Waypoint], mut spot: Spot) -> (Spot, f32) {
    let mut free = 0.0;
    let mut all = 0.0;
    while free < LEAD {
        let corner = points[spot.next];
        let place = if spot.place.xz().distance(corner.position.xz()) > SPACING {
            body.floor.along(spot.place, corner.position, SPACING, spot.place)
        } else {
            corner.position
        };
        body.meter.add(work::HOP);
        let is_taken = body.floor.obstacles.nearest(place, body.radius + SPACING / 2.0).is_some();
        free = if is_taken { 0.0 } else { free + place.distance(spot.place) };
        all += place.distance(spot.place);
        spot.place = place;
        if place == corner.position {
            if corner.via != Via::Walk || spot.next + 1 == points.len() {
                break;
            }
            spot.next += 1;
        }
    }
    (spot, all)
}

/// Drops each point that a straight leg can pass by, from one end and then from the other.
fn straighten(body: &Rounding, steps: &mut Vec<Waypoint>) {
    for _ in 0..2 {
        let mut kept = 0;
        for index in 1..steps.len() {
            let [from, corner] = [steps[kept], steps[index]];
            let passes = |to: &Waypoint| {
                body.meter.add(2 * work::RAY);
                [from, corner, *to].iter().all(|it| it.via == Via::Walk)
                    && body.floor.is_shortcut(from.position, to.position, body.radius)
            };
            if !steps.get(index + 1).is_some_and(passes) {
                kept += 1;
                steps[kept] = corner;
            }
        }
        steps.truncate(kept + 1);
        steps.reverse();
    }
}
