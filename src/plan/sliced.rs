//! The searches behind one plan. When its allowance runs out, they resume in a later update.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::crossing::{Aim, Crossing, Tried, Trip};
use super::flood::Flood;
use super::search::{SearchGoal, TimedSearch};
use super::{Mover, ROOM, Route, RouteEvaluator, Waypoint};
use crate::nav::{CellName, Grid};
use crate::util::check;
use crate::util::math2d::Bounds;

/// Steps in eight directions, which also keep wide of corners, are up to about this much longer than
/// straight legs.
const GRID_EXCESS: f32 = 1.13;

/// A crossing goes on while its goal moves by less than this, in meters.
const SAME_GOAL: f32 = 3.0;

/// The searches that a plan may need, in the order in which it makes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stage {
    Detour,
    Refuge,
    FasterRefuge,
}

impl Stage {
    /// The body that it searches for. Grid steps are longer than straight legs, so a way out may show
    /// only to a faster one.
    pub fn searcher(self, body: Mover) -> Mover {
        let excess = if self == Self::FasterRefuge { GRID_EXCESS } else { 1.0 };
        Mover { speed: (body.speed * excess).min(check::MAX_SPEED), ..body }
    }
}

/// What a search set out from.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct SearchStart {
    stage: Stage,
    time: f64,
    body: Mover,
    goal: SearchGoal,
}

/// A search that has ended. Its route is empty if it found none.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
struct Ended {
    start: Option<SearchStart>,
    route: Route,
}

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct SlicedSearch {
    search: TimedSearch,
    pub(super) flood: Flood,
    crossing: Crossing,
    /// Of the search that is unfinished.
    paused: Option<SearchStart>,
    /// For each [`Stage`].
    ended: [Ended; 3],
    /// Whether a search was wanted in this update and could not be finished.
    #[serde(skip)]
    short: bool,
}

impl SlicedSearch {
    /// With room for usual searches.
    pub fn preallocated() -> Self {
        let mut sliced = Self::default();
        sliced.search.reserve();
        sliced.flood.reserve();
        sliced.crossing.reserve();
        sliced.ended.iter_mut().for_each(|it| it.route.points.reserve(ROOM));
        sliced
    }

    /// Whether this update's plan would have been searched for further.
    pub fn fell_short(&self) -> bool {
        self.short
    }

    /// Keeps what is unfinished for the next update.
    pub(super) fn pause(&mut self) {
        self.short = true;
    }

    pub(super) fn is_paused(&self) -> bool {
        self.paused.is_some()
    }

    /// Whether the search of this stage is the unfinished one.
    pub(super) fn is_at(&self, stage: Stage) -> bool {
        self.paused.is_some_and(|it| it.stage == stage)
    }

    /// Ends an agent's planning for this update, and returns whether a search is left to resume.
    pub fn end_request(&mut self) -> bool {
        let is_paused =
            self.paused.is_some() || self.flood.has_begun() || self.crossing.has_begun();
        let unfinished = std::mem::take(&mut self.short) && is_paused;
        if !unfinished {
            self.flood.clear();
            self.crossing.clear();
            self.paused = None;
            self.ended.iter_mut().for_each(|it| it.start = None);
        }
        unfinished
    }

    pub fn cell_names(&self, grid: &Grid) -> Vec<CellName> {
        self.search.cell_names(grid)
    }

    /// Whether a change of the level on some ground may spoil what it has found.
    pub fn has_reached(&self, ground: Bounds) -> bool {
        let mut ended = self.ended.iter().filter(|it| it.start.is_some());
        let is_on = |it: &Waypoint| ground.overlaps(Bounds::around(it.position.xz(), 0.0));
        self.search.has_reached(ground)
            || self.flood.has_reached(ground)
            || self.crossing.has_reached(ground)
            || ended.any(|it| it.route.points.iter().any(is_on))
    }

    /// Ties it to the grid after a restore or an edit, and returns whether it is valid.
    pub fn relink(&mut self, grid: &Grid, cells: &[CellName]) -> bool {
        let starts = self.ended.iter().map(|it| it.start).chain([self.paused]);
        starts.flatten().all(|it| it.body.check().is_ok())
            && self.ended.iter().all(|it| it.route.is_valid())
            && self.flood.is_valid()
            && self.crossing.is_valid()
            && self.search.relink(grid, cells)
    }

    /// Floods while the allowance lasts, and returns whether that has ended. Every call of one flood
    /// must be for the same moment.
    pub(super) fn flood_on(&mut self, evaluator: &RouteEvaluator, stride: f32) -> bool {
        let meter = evaluator.meter;
        self.short |=
            !self.flood.run(evaluator, stride, meter.spent().saturating_add(meter.left()));
        !self.short
    }

    /// Searches on for a way to `goal`, whose shortest is `length` meters, over ground that is swept.
    /// Writes each way that it finds, and goes on until `roll_out` says that one will do. Returns whether it
    /// has ended.
    pub(super) fn cross(
        &mut self,
        evaluator: &RouteEvaluator,
        (goal, length): (Vec3, f32),
        route: &mut Route,
        mut roll_out: impl FnMut(&mut Route) -> Tried,
    ) -> bool {
        let (crossing, now) = (&mut self.crossing, evaluator.view.now());
        self.short |= evaluator.meter.allows_nothing();
        if self.short {
            return false;
        }
        if !crossing.has_begun() || crossing.trip.goal.distance(goal) > SAME_GOAL {
            crossing.clear();
            crossing.trip = Trip { time: now, start: evaluator.body.position, goal, length };
            crossing.begin(evaluator, Aim::Unhurt);
        }
        let then = &RouteEvaluator { view: evaluator.view.at(crossing.trip.time), ..*evaluator };
        let age = (now - crossing.trip.time) as f32;
        while let Some(found) = crossing.run(then, route) {
            if found {
                route.points.iter_mut().for_each(|it| it.leave = (it.leave - age).max(0.0));
                route.points[0].position = evaluator.body.position;
            }
            let next = match found.then(|| roll_out(route)) {
                Some(Tried::WillDo) => None,
                Some(Tried::HitAt(place)) => crossing.next_after_hit(place),
                Some(Tried::Dear) => Some(Aim::LeastHarm).filter(|&it| it != crossing.aim),
                None => crossing.next_aim(),
            };
            let Some(next) = next else {
                crossing.clear();
                return true;
            };
            crossing.begin(then, next);
        }
        self.short = true;
        false
    }

    /// Writes the best route over anchors so far, and returns the goal that it leads to.
    pub(super) fn find(
        &mut self,
        evaluator: &RouteEvaluator,
        stage: Stage,
        goal: SearchGoal,
        route: &mut Route,
    ) -> Option<SearchGoal> {
        if evaluator.body.reaction > 0.0 {
            return self.find_at_once(evaluator, goal, route);
        }
        let ended = &mut self.ended[stage as usize];
        if ended.start.is_none() {
            if self.short || evaluator.meter.allows_nothing() {
                self.short = true;
                return None;
            }
            let fresh =
                SearchStart { stage, time: evaluator.view.now(), body: evaluator.body, goal };
            let resumed = self.paused.take().filter(|paused| paused.stage == stage);
            let start = resumed.unwrap_or(fresh);
            let view = evaluator.view.at(start.time);
            let then = RouteEvaluator { view, body: start.body, ..*evaluator };
            ended.route.points.clear();
            if (resumed.is_some() || self.search.begin(&then, goal))
                && !self.search.resume(&then, start.goal, &mut ended.route)
            {
                self.paused = Some(start);
                self.short = true;
            } else {
                ended.start = Some(start);
            }
        }
        let start = ended.start.or(self.paused).filter(|_| !ended.route.points.is_empty())?;
        let age = (evaluator.view.now() - start.time) as f32;
        // The body has moved on since, and a route begins where it is.
        let here = evaluator.body.position;
        route.set((start.body.position != here).then(|| Waypoint::at(here)));
        let aged = |it: &Waypoint| Waypoint { leave: (it.leave - age).max(0.0), ..*it };
        route.points.extend(ended.route.points.iter().map(aged));
        Some(start.goal)
    }

    /// For a body that cannot act yet, whose start will not be the same in a later update.
    fn find_at_once(
        &mut self,
        evaluator: &RouteEvaluator,
        goal: SearchGoal,
        route: &mut Route,
    ) -> Option<SearchGoal> {
        self.short |= evaluator.meter.allows_nothing();
        if self.short {
            return None;
        }
        self.paused = None;
        route.points.clear();
        if self.search.begin(evaluator, goal) {
            self.search.resume(evaluator, goal, route);
        }
        let stop = route.points.get_mut(1)?;
        stop.leave = stop.leave.max(evaluator.body.reaction);
        Some(goal)
    }
}
