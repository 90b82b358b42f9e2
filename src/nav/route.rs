//! Plain routes: the shortest way for a round body, with no regard for danger or time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{CellId, Grid, LinkId, Terrain};
use crate::{Result, check};

/// The body that a plain route is found for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// In meters, up to [`Grid::MAX_CLEARANCE`].
    pub radius: f32,
    /// In m/s. It weighs walking against anything that takes a fixed time.
    pub speed: f32,
}

impl Walker {
    /// A body of `radius` meters that moves at `speed` m/s.
    pub fn new(radius: f32, speed: f32) -> Self {
        Self { radius, speed }
    }
}

/// One corner of a plain route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoutePoint {
    /// Where the feet are, in meters.
    pub position: Vec3,
    /// The link by which to leave this point. The next point is its far end.
    pub link: Option<LinkId>,
}

impl From<Vec3> for RoutePoint {
    fn from(position: Vec3) -> Self {
        Self { position, link: None }
    }
}

/// How a search for a plain route ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RouteStatus {
    /// The route was found.
    Found,
    /// No way between the two places is wide enough.
    Unreachable,
    /// The start is not on the grid or near it.
    StartOffGrid,
    /// The goal is not on the grid or near it.
    GoalOffGrid,
}

/// Finds plain routes. It holds only scratch memory: keep one for each thread.
#[derive(Clone, Debug, Default)]
pub struct Router {
    open: BinaryHeap<Reverse<(u32, CellId)>>,
    best: FxHashMap<CellId, (f32, CellId)>,
    chain: Vec<CellId>,
}

impl Router {
    /// Fills `route` with straight legs from `from` to `to`. Where
    /// the body does not fit at `to`, the route ends at the nearest place where it does. `route`
    /// is left empty unless one is found.
    pub fn find(
        &mut self,
        terrain: &Terrain,
        from: Vec3,
        to: Vec3,
        Walker { radius, speed }: Walker,
        route: &mut Vec<RoutePoint>,
    ) -> Result<RouteStatus> {
        check::position("from", from)?;
        check::position("to", to)?;
        check::range("radius", radius, 0.0..=Grid::MAX_CLEARANCE, "m")?;
        check::range("speed", speed, 0.0..=check::MAX_SPEED, "m/s")?;
        route.clear();
        let grid = terrain.grid();
        let Some(start) = grid.foothold(from, radius) else { return Ok(RouteStatus::StartOffGrid) };
        let Some(goal) = grid.foothold(to, radius) else { return Ok(RouteStatus::GoalOffGrid) };
        if !self.search(grid, start, goal, radius) {
            return Ok(RouteStatus::Unreachable);
        }
        let fits = grid.clearance_at(to).is_some_and(|room| room >= radius);
        let corners = self.chain.iter().rev().map(|&cell| grid.anchor(cell));
        let (mut fixed, mut last) = (from, None::<Vec3>);
        route.push(from.into());
        for next in corners.chain(fits.then_some(to)) {
            if let Some(last) = last.filter(|_| !grid.is_shortcut(fixed, next, radius)) {
                route.push(last.into());
                fixed = last;
            }
            last = Some(next);
        }
        route.extend(last.map(RoutePoint::from));
        Ok(RouteStatus::Found)
    }

    /// How many nodes the last search touched.
    pub(crate) fn work(&self) -> u32 {
        self.best.len() as u32
    }

    /// Leaves the cells from `goal` back to `start` in `self.chain`.
    fn search(&mut self, grid: &Grid, start: CellId, goal: CellId, radius: f32) -> bool {
        self.open.clear();
        self.best.clear();
        self.chain.clear();
        let target = grid.anchor(goal).xz();
        let estimate = |cost: f32, cell| {
            let gap = (grid.anchor(cell).xz() - target).abs();
            let diagonal = (std::f32::consts::SQRT_2 - 1.0) * gap.min_element();
            (cost + gap.max_element() + diagonal).to_bits()
        };
        self.best.insert(start, (0.0, start));
        self.open.push(Reverse((estimate(0.0, start), start)));
        while let Some(Reverse((key, cell))) = self.open.pop() {
            let cost = self.best[&cell].0;
            if cell == goal {
                let back = |&cell: &CellId| (cell != start).then(|| self.best[&cell].1);
                self.chain.extend(std::iter::successors(Some(goal), back));
                return true;
            }
            if key > estimate(cost, cell) {
                continue;
            }
            for next in grid.steps(cell, radius).into_iter().flatten() {
                let cost = cost + grid.anchor(cell).xz().distance(grid.anchor(next).xz());
                if self.best.get(&next).is_none_or(|known| cost < known.0 - 1e-4) {
                    self.best.insert(next, (cost, cell));
                    self.open.push(Reverse((estimate(cost, next), next)));
                }
            }
        }
        false
    }
}
