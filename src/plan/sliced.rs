//! The searches behind one plan. When its allowance runs out, they go on in a later update.

use serde::{Deserialize, Serialize};

use super::search::{Goal, Search};
use super::{Mover, Route, RouteEvaluator, Waypoint};
use crate::nav::{CellName, Grid};

/// The searches that a plan may need, in the order in which it makes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stage {
    Detour,
    Refuge,
    Hopeful,
}

/// What a search set out from.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Outset {
    stage: Stage,
    time: f64,
    body: Mover,
    goal: Goal,
}

/// A search that has ended. Its route is empty if it found none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Ended {
    outset: Option<Outset>,
    route: Route,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SlicedSearch {
    search: Search,
    /// Of the search that is unfinished.
    paused: Option<Outset>,
    /// For each [`Stage`].
    ended: [Ended; 3],
    /// Whether a search was wanted in this turn and could not be finished.
    #[serde(skip)]
    short: bool,
}

impl SlicedSearch {
    /// With room for usual searches.
    pub fn preallocated() -> Self {
        let mut sliced = Self::default();
        sliced.search.reserve();
        sliced.ended.iter_mut().for_each(|it| it.route.points.reserve(super::planner::ROOM));
        sliced
    }

    /// Whether this turn's plan would have been searched for further.
    pub fn fell_short(&self) -> bool {
        self.short
    }

    /// Whether the search of this stage is the unfinished one.
    pub(super) fn is_at(&self, stage: Stage) -> bool {
        self.paused.is_some_and(|it| it.stage == stage)
    }

    /// Ends an agent's turn, and returns whether there is a search to go on with.
    pub fn end_turn(&mut self) -> bool {
        let unfinished = std::mem::take(&mut self.short) && self.paused.is_some();
        if !unfinished {
            self.paused = None;
            self.ended.iter_mut().for_each(|it| it.outset = None);
        }
        unfinished
    }

    pub fn cell_names(&self, grid: &Grid) -> Vec<CellName> {
        self.search.cell_names(grid)
    }

    /// Ties a search that was read from a save to the grid, and returns whether it is sound.
    pub fn relink(&mut self, grid: &Grid, cells: &[CellName]) -> bool {
        let outsets = self.ended.iter().map(|it| it.outset).chain([self.paused]);
        outsets.flatten().all(|it| it.body.check().is_ok())
            && self.ended.iter().all(|it| it.route.is_valid())
            && self.search.relink(grid, cells)
    }

    /// Writes the best route over anchors so far, and returns the goal that it leads to.
    pub(super) fn find(
        &mut self,
        evaluator: &RouteEvaluator,
        stage: Stage,
        goal: Goal,
        route: &mut Route,
    ) -> Option<Goal> {
        if evaluator.body.reaction > 0.0 {
            return self.find_at_once(evaluator, goal, route);
        }
        let ended = &mut self.ended[stage as usize];
        if ended.outset.is_none() {
            if self.short || evaluator.meter.allows_nothing() {
                self.short = true;
                return None;
            }
            let fresh = Outset { stage, time: evaluator.view.now(), body: evaluator.body, goal };
            let resumed = self.paused.take().filter(|paused| paused.stage == stage);
            let outset = resumed.unwrap_or(fresh);
            let view = evaluator.view.at(outset.time);
            let then = RouteEvaluator { view, body: outset.body, ..*evaluator };
            ended.route.points.clear();
            if (resumed.is_some() || self.search.begin(&then, goal))
                && !self.search.go_on(&then, outset.goal, &mut ended.route)
            {
                self.paused = Some(outset);
                self.short = true;
            } else {
                ended.outset = Some(outset);
            }
        }
        let outset = ended.outset.or(self.paused).filter(|_| !ended.route.points.is_empty())?;
        let age = (evaluator.view.now() - outset.time) as f32;
        // The body has moved on since, and a route begins where it is.
        let here = evaluator.body.position;
        route.set((outset.body.position != here).then(|| Waypoint::at(here)));
        let aged = |it: &Waypoint| Waypoint { leave: (it.leave - age).max(0.0), ..*it };
        route.points.extend(ended.route.points.iter().map(aged));
        Some(outset.goal)
    }

    /// For a body that cannot act yet, whose outset will not be the same in a later update.
    fn find_at_once(
        &mut self,
        evaluator: &RouteEvaluator,
        goal: Goal,
        route: &mut Route,
    ) -> Option<Goal> {
        self.short |= evaluator.meter.allows_nothing();
        if self.short {
            return None;
        }
        self.paused = None;
        route.points.clear();
        if self.search.begin(evaluator, goal) {
            self.search.go_on(evaluator, goal, route);
        }
        let stop = route.points.get_mut(1)?;
        stop.leave = stop.leave.max(evaluator.body.reaction);
        Some(goal)
    }
}
