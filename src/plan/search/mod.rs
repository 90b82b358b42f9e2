//! Searches the grid in space and time, over the gaps between windows.
//!
//! It is safe-interval path planning with soft walls: a near miss or a hit is a cost, not a ban.
//! So one search keeps the margin where it can, gives it up where it must, and otherwise finds the
//! least harm.

mod run;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::label::Label;
use super::{Route, RouteEvaluator, Via, Waypoint};
use crate::danger::Leg;
use crate::nav::{CellId, CellName, Grid};
use crate::util::check;
use run::SearchPass;

/// A second of walking costs this much more than a second of waiting, so that a body with time to
/// spare stands still.
pub(super) const EFFORT: f32 = 0.15;
/// The most ground that one search covers, in square meters.
const MAX_AREA: f32 = 1500.0;
const MAX_EXPANSIONS: f32 = 30_000.0;
/// A goal that is dangerous for longer than this is not waited for, in seconds.
const LONGEST_WAIT: f32 = 60.0;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum SearchGoal {
    /// Anywhere that the body can stay.
    Refuge,
    /// A place on the way.
    Pass(Vec3),
    /// A place to stay at.
    Stay(Vec3),
}

/// A search, which may be left and taken up again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct TimedSearch {
    labels: Vec<Label>,
    /// The latest label in the contest for each cell.
    #[serde(skip)]
    cells: FxHashMap<CellId, u32>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// The best end so far, and its score.
    best: Option<(f32, u32)>,
    expansions_left: u32,
    /// The target cannot be stayed at before this.
    target_free: f32,
}

impl TimedSearch {
    pub fn reserve(&mut self) {
        self.labels.reserve(1 << 14);
        self.cells.reserve(1 << 12);
        self.open.reserve(1 << 13);
    }

    /// Returns whether the body and the goal are on the grid.
    pub fn begin(&mut self, evaluator: &RouteEvaluator, goal: SearchGoal) -> bool {
        self.labels.clear();
        self.cells.clear();
        self.open.clear();
        let (view, grid) = (&evaluator.view, evaluator.grid());
        self.best = None;
        self.target_free = 0.0;
        self.expansions_left = (MAX_AREA / grid.cell_size().powi(2)).min(MAX_EXPANSIONS) as u32;
        if let SearchGoal::Stay(place) = goal {
            view.meet_near(place, &Leg::still(place, 0.0, f32::INFINITY), |met| {
                if met.damage > 0.0 && met.passed < LONGEST_WAIT {
                    self.target_free = self.target_free.max(met.passed);
                }
            });
        }
        let start = grid.foothold(evaluator.body.position, view.radius());
        self.run(evaluator, goal).zip(start).map(|(mut run, start)| run.seed(start)).is_some()
    }

    fn run<'a>(
        &'a mut self,
        evaluator: &'a RouteEvaluator,
        goal: SearchGoal,
    ) -> Option<SearchPass<'a>> {
        let (grid, mut target) = (evaluator.grid(), None);
        if let SearchGoal::Pass(place) | SearchGoal::Stay(place) = goal {
            let cell = grid.foothold(place, evaluator.view.radius())?;
            target = Some((cell, grid.anchor(cell)));
        }
        Some(SearchPass::new(self, evaluator, target))
    }

    /// The labels' cells, for a save.
    pub fn cell_names(&self, grid: &Grid) -> Vec<CellName> {
        self.labels.iter().map(|label| grid.name_of(label.cell)).collect()
    }

    /// Finds the cells of labels that were read from a save, and returns whether all are valid.
    pub fn relink(&mut self, grid: &Grid, cells: &[CellName]) -> bool {
        let count = self.labels.len();
        for (index, label) in (0..).zip(&mut self.labels) {
            let name = cells.get(index as usize);
            let Some(cell) = name.and_then(|&name| grid.cell_named(name)) else { return false };
            let earlier = |other: u32| other == NONE || other < index;
            if !earlier(label.next_in_cell)
                || !earlier(label.parent)
                || (label.parent == NONE) != (index == 0)
                || !label.cost().is_finite()
                || check::position("", label.position).is_err()
            {
                return false;
            }
            label.cell = cell;
            if label.competes {
                self.cells.insert(cell, index);
            }
        }
        let ends = self.open.iter().map(|it| it.0.1).chain(self.best.map(|it| it.1));
        self.expansions_left as f32 <= MAX_EXPANSIONS
            && ends.into_iter().all(|index| (1..count).contains(&(index as usize)))
    }

    /// Searches while the allowance lasts, and returns whether it has ended. It writes the best
    /// route over anchors that it has found so far.
    pub fn go_on(
        &mut self,
        evaluator: &RouteEvaluator,
        goal: SearchGoal,
        route: &mut Route,
    ) -> bool {
        let ended = self.run(evaluator, goal).is_none_or(|mut run| run.explore(goal));
        debug_assert!(self.best.is_none_or(|it| (it.1 as usize) < self.labels.len()));
        let Some((_, end)) = self.best else { return ended };
        route.points.clear();
        let (mut at, mut leave, mut via) = (end, 0.0_f32, Via::Walk);
        while let Some(label) = self.labels.get(at as usize) {
            at = label.parent;
            if label.waited {
                leave = label.time.max(leave);
            } else {
                route.points.push(Waypoint { via, ..Waypoint::waiting(label.position, leave) });
                leave = 0.0;
                via = label.via;
            }
        }
        route.points.reverse();
        ended
    }
}
