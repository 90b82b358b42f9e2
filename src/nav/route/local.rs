//! A* from anchor to anchor. It can be aimed at one goal after another, and keeps what it found.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::SQRT_2;

use glam::IVec2;

use super::cell_map::CellMap;
use super::ground::Ground;
use super::taut::{Corner, StringPuller};
use crate::nav::chunk::{CHUNK, CHUNK_COLUMNS};
use crate::nav::walk::CORNER_ROOM;
use crate::nav::{CellId, Grid};

/// Where each of [`Grid::steps`] leads.
pub(super) const STEPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::ONE,
    IVec2::new(-1, 1),
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
];
/// An anchor where the body would brush a wall counts this much more, so that routes turn beside it.
const BRUSHING: f32 = 0.5;
/// Breaks the many ties between equal ways in favor of the one that has come farthest.
const EAGERNESS: f32 = 1.0005;

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    /// In cells. Negative once the anchor is settled.
    cost: f32,
    parent: CellId,
}

#[derive(Clone, Debug, Default)]
pub(super) struct CellSearch {
    visits: CellMap<Visit>,
    /// The estimate's bits, then the cell's.
    open: BinaryHeap<Reverse<u64>>,
    source: CellId,
    /// The chunk whose patch the search stays in.
    patch: Option<IVec2>,
    taut: StringPuller,
}

/// Whether a column is in a chunk's patch: the chunk, and the first anchors beyond its far edges.
pub(super) fn in_patch(chunk: IVec2, column: IVec2) -> bool {
    (column - chunk * CHUNK).as_uvec2().max_element() <= CHUNK as u32
}

fn entry(cost: f32, gap: IVec2, cell: CellId) -> Reverse<u64> {
    let gap = gap.abs();
    let rest = gap.max_element() as f32 + (SQRT_2 - 1.0) * gap.min_element() as f32;
    Reverse(u64::from((cost + rest * EAGERNESS).to_bits()) << 32 | u64::from(cell.bits()))
}

impl CellSearch {
    /// Takes the memory for a search over this many chunks, unless it has some.
    pub fn make_room(&mut self, grid: &Grid, chunks: usize) {
        if self.open.capacity() == 0 {
            self.visits.make_room(grid, chunks);
            self.open.reserve(chunks * CHUNK_COLUMNS / 4);
            self.taut.make_room();
        }
    }

    pub fn begin(&mut self, grid: &Grid, source: CellId, patch: Option<IVec2>) {
        self.source = source;
        self.patch = patch;
        self.visits.clear(grid);
        self.visits.set(grid, source, Visit { cost: 0.0, parent: source });
        self.open.clear();
        self.open.push(entry(0.0, IVec2::ZERO, source));
    }

    /// Searches on until `goal` is settled, or is known to cost more than `limit` meters.
    pub fn reach(&mut self, ground: &Ground, goal: CellId, limit: f32) -> bool {
        let Ground { grid, radius, .. } = *ground;
        if self.visits.get(goal).is_some_and(|visit| visit.cost.is_sign_negative()) {
            return true;
        }
        let target = grid.column(goal);
        let limit = limit / grid.cell_size();
        self.aim(grid, target);
        let ample = radius + CORNER_ROOM;
        let brushing = |cell| if grid.fits(cell, ample) { 0.0 } else { BRUSHING / 2.0 };
        while let Some(&Reverse(key)) = self.open.peek()
            && f32::from_bits((key >> 32) as u32) <= limit
        {
            self.open.pop();
            let cell = CellId::from_bits(key as u32);
            let Some(visit) = self.unsettled(cell) else { continue };
            self.visits.set(grid, cell, Visit { cost: -visit.cost, ..visit });
            ground.add_work(2);
            let column = grid.column(cell);
            let own = brushing(cell);
            for (index, next) in grid.steps(cell, radius).into_iter().enumerate() {
                let Some(next) = next else { continue };
                // A step costs what the cell at its least x and z does, as a line there would.
                let under = match index {
                    0 | 1 | 4 => cell,
                    5 => grid.beside(cell, 2).unwrap_or(cell),
                    7 => grid.beside(cell, 3).unwrap_or(cell),
                    _ => next,
                };
                let length = if index < 4 { 1.0 } else { SQRT_2 };
                let cost = visit.cost + length * (grid.cost(under) + own + brushing(next));
                let at = column + STEPS[index];
                let beats = |known: Visit| cost < known.cost * (1.0 - f32::EPSILON * 8.0);
                if self.visits.get(next).is_none_or(beats)
                    && self.patch.is_none_or(|chunk| in_patch(chunk, at))
                {
                    self.visits.set(grid, next, Visit { cost, parent: cell });
                    self.open.push(entry(cost, at - target, next));
                }
            }
            if cell == goal {
                return true;
            }
        }
        false
    }

    fn unsettled(&self, cell: CellId) -> Option<Visit> {
        self.visits.get(cell).filter(|visit| visit.cost.is_sign_positive())
    }

    fn aim(&mut self, grid: &Grid, target: IVec2) {
        let mut open = std::mem::take(&mut self.open).into_vec();
        open.retain_mut(|old| {
            let cell = CellId::from_bits(old.0 as u32);
            let Some(visit) = self.unsettled(cell) else { return false };
            *old = entry(visit.cost, grid.column(cell) - target, cell);
            true
        });
        self.open = open.into();
    }

    /// Appends every anchor from the source to a settled `goal`.
    pub fn append(&self, grid: &Grid, goal: CellId, out: &mut Vec<Corner>) {
        let first = out.len();
        let parent = |&cell: &CellId| Some(self.visits.get(cell)?.parent).filter(|&it| it != cell);
        out.extend(std::iter::successors(Some(goal), parent).map(|cell| Corner::on(grid, cell)));
        out[first..].reverse();
        for index in first.max(1)..out.len() {
            out[index].cost = out[index - 1].cost_of_step(grid, &out[index]);
        }
    }

    /// Appends the corners of a taut way from the source to `goal`, with both ends. Returns its
    /// cost in meters.
    pub fn connect(&mut self, ground: &Ground, goal: CellId, out: &mut Vec<Corner>) -> Option<f32> {
        let first = out.len();
        if !self.reach(ground, goal, f32::INFINITY) {
            return None;
        }
        self.append(ground.grid, goal, out);
        self.taut.pull(ground, out, first);
        Some(out.last()?.cost - out[first].cost)
    }
}
