//! Ways between one end of a route and the gates of its region.

use super::ground::Ground;
use super::local::CellSearch;
use super::network::Region;
use super::taut::{self, Corner};
use super::turns;
use crate::nav::{CellId, Grid};

/// It tries a straight line, then the region's turns, and only then goes cell by cell.
#[derive(Clone, Debug, Default)]
pub(super) struct EndSearch {
    anchor: Corner,
    /// The turns that were looked at from the anchor, and those that are in sight.
    tried: u64,
    seen: u64,
    cells: CellSearch,
    has_begun: bool,
    /// The corners of every way that was found, each from the anchor on.
    corners: Vec<Corner>,
    /// The far end of each, and where its corners are.
    ways: Vec<(CellId, std::ops::Range<usize>)>,
}

impl EndSearch {
    pub fn make_room(&mut self, grid: &Grid) {
        // A patch has cells of four chunks.
        self.cells.make_room(grid, 4);
        self.corners.reserve(super::USUAL_STEPS);
        self.ways.reserve(super::USUAL_CORNERS);
    }

    pub fn begin(&mut self, grid: &Grid, cell: CellId) {
        self.anchor = Corner::on(grid, cell);
        self.tried = 0;
        self.seen = 0;
        self.has_begun = false;
        self.corners.clear();
        self.ways.clear();
    }

    /// Meters to an anchor of the region, which may be its gate at `index`.
    pub fn connect(
        &mut self,
        ground: &Ground,
        region: &Region,
        far: Corner,
        index: Option<u32>,
    ) -> f32 {
        let grid = ground.grid;
        let first = self.corners.len();
        let cell = far.cell;
        self.corners.push(self.anchor);
        if let Some(cost) = ground.plain_line(&self.anchor, &far) {
            self.corners.push(Corner { cost, ..far });
        } else if let Some((way, _)) = self.by_turns(ground, region, &far, index) {
            let turns =
                way.into_iter().map(|at| region.turns.all[usize::from(at)].anchor.corner(grid));
            turns.chain([far]).for_each(|next| taut::extend_plainly(&mut self.corners, next));
        } else {
            if !std::mem::replace(&mut self.has_begun, true) {
                let patch = grid.chunks[self.anchor.cell.slot()].at;
                self.cells.begin(grid, self.anchor.cell, Some(patch));
            }
            self.corners.pop();
            if self.cells.connect(ground, cell, &mut self.corners).is_none() {
                return f32::INFINITY;
            }
        }
        self.ways.push((cell, first..self.corners.len()));
        self.corners[self.corners.len() - 1].cost - self.corners[first].cost
    }

    /// Searches from the far end, whose sight is known if it is a gate.
    fn by_turns(
        &mut self,
        ground: &Ground,
        region: &Region,
        far: &Corner,
        index: Option<u32>,
    ) -> Option<turns::Way> {
        let grid = ground.grid;
        let all = &region.turns.all;
        if all.is_empty() {
            return None;
        }
        ground.add_work(1);
        let is_in_sight = |from: &Corner, turn: usize| {
            ground.line(from, &all[turn].anchor.corner(grid)).is_some()
        };
        let every = u64::MAX >> (turns::MAX_TURNS - all.len());
        let first = index.map_or(every, |index| region.turns.seen_from_gate(index as usize));
        let may_see =
            |from: Option<usize>| from.map_or(first, |it| region.turns.seen_from_turn(it));
        let sees =
            |from: Option<usize>, turn| from.is_some() || index.is_some() || is_in_sight(far, turn);
        let ends = [far.cell, self.anchor.cell].map(|cell| grid.column(cell));
        turns::search(all, ends, f32::INFINITY, may_see, sees, |turn| {
            if self.tried >> turn & 1 == 0 {
                self.tried |= 1 << turn;
                self.seen |= u64::from(is_in_sight(&self.anchor, turn)) << turn;
            }
            self.seen >> turn & 1 == 1
        })
    }

    /// The corners from the anchor to a cell that was connected, with both ends.
    pub fn way_to(&self, cell: CellId) -> Option<&[Corner]> {
        self.ways.iter().find(|it| it.0 == cell).map(|it| &self.corners[it.1.clone()])
    }
}
