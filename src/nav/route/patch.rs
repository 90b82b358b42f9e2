//! Splits a chunk into regions for one radius, and finds the ways across each.
//!
//! A chunk's *patch* is its anchors and the first ones beyond its far edges, so neighboring
//! patches share a line of anchors, and every step lies within one patch. *Gates* stand on those
//! lines. Both patches pick the same ones, since they pick by the line alone.

use glam::IVec2;

use super::cell_map::CellMap;
use super::local::{CellSearch, STEPS, in_patch};
use super::taut::Corner;
use crate::nav::chunk::{CHUNK, SIDES};
use crate::nav::walk::CORNER_ROOM;
use crate::nav::{CellId, Grid};

/// Most cells between two gates of one opening.
const GATE_SPACING: usize = 11;
/// An opening of up to this many anchors gets one gate.
const NARROW: usize = 3;

/// Connected floor within one patch.
#[derive(Clone, Debug, Default)]
pub(super) struct Crossings {
    pub gates: Vec<CellId>,
    /// Meters from each gate to each, row after row.
    pub costs: Box<[f32]>,
    /// The corners between gates `a < b`, in order from `a`, filed under `a * gates + b`.
    pub bends: Box<[(u32, CellId)]>,
}

#[derive(Debug, Default)]
pub(super) struct RegionFinder {
    labels: CellMap<u16>,
    stack: Vec<CellId>,
    local: CellSearch,
    corners: Vec<Corner>,
}

impl RegionFinder {
    /// The regions of a chunk's patch, and the number of each cell's, if there are several.
    /// `gates` are the cells where links begin or end.
    pub fn survey(
        &mut self,
        grid: &Grid,
        slot: u32,
        radius: f32,
        mut gates: Vec<CellId>,
    ) -> (Vec<Crossings>, Box<[u16]>) {
        let at = grid.chunks[slot as usize].at;
        let own = grid.cells_of(slot);
        for (start, side) in [(IVec2::ZERO, 0), (IVec2::Y, 0), (IVec2::ZERO, 1), (IVec2::X, 1)] {
            gates_on_line(grid, (at + start) * CHUNK, side, radius, &mut gates);
        }
        // Slots depend on the order of loading, and routes should not.
        gates.sort_by_key(|&cell| (grid.column(cell).to_array(), cell.index()));
        gates.dedup();
        self.labels.clear(grid);
        let mut regions = Vec::<Crossings>::new();
        for cell in own.clone().chain(gates.iter().copied()) {
            if grid.fits(cell, radius) && self.labels.get(cell).is_none() {
                self.flood(grid, cell, radius, at, regions.len() as u16);
                regions.push(Crossings::default());
            }
        }
        for gate in gates {
            if let Some(label) = self.labels.get(gate) {
                regions[usize::from(label)].gates.push(gate);
            }
        }
        regions.iter_mut().for_each(|region| self.cross(grid, region, radius, at));
        let labels = own.filter(|_| regions.len() > 1).map(|it| self.labels.get(it).unwrap_or(0));
        let labels = labels.collect();
        (regions, labels)
    }

    fn flood(&mut self, grid: &Grid, seed: CellId, radius: f32, at: IVec2, label: u16) {
        self.labels.set(grid, seed, label);
        self.stack.push(seed);
        while let Some(cell) = self.stack.pop() {
            let column = grid.column(cell);
            for (next, step) in grid.steps(cell, radius).into_iter().zip(STEPS) {
                if let Some(next) = next
                    && self.labels.get(next).is_none()
                    && in_patch(at, column + step)
                {
                    self.labels.set(grid, next, label);
                    self.stack.push(next);
                }
            }
        }
    }

    fn cross(&mut self, grid: &Grid, region: &mut Crossings, radius: f32, at: IVec2) {
        let count = region.gates.len();
        let mut costs = vec![0.0; count * count];
        let mut bends = Vec::new();
        for (a, &from) in region.gates.iter().enumerate() {
            self.local.begin(grid, from, radius, Some(at));
            for (b, &to) in region.gates.iter().enumerate().skip(a + 1) {
                self.corners.clear();
                let cost = self.local.connect(grid, to, false, &mut self.corners);
                costs[a * count + b] = cost.unwrap_or(f32::INFINITY);
                costs[b * count + a] = costs[a * count + b];
                if let [_, inner @ .., _] = &self.corners[..] {
                    bends.extend(inner.iter().map(|corner| ((a * count + b) as u32, corner.cell)));
                }
            }
        }
        region.costs = costs.into();
        region.bends = bends.into();
    }
}

/// Adds gates to each opening on a patch's edge: a run of joined anchors of one cost.
fn gates_on_line(grid: &Grid, start: IVec2, side: usize, radius: f32, out: &mut Vec<CellId>) {
    let next = |cell, side| {
        grid.beside(cell, side)
            .filter(|&it| grid.fits(it, radius) && grid.cost(it) == grid.cost(cell))
    };
    let mut run = Vec::new();
    for along in 0..=CHUNK {
        for first in grid.cells_in(start + SIDES[side] * along) {
            if !grid.fits(first, radius) || (along > 0 && next(first, side + 2).is_some()) {
                continue;
            }
            run.clear();
            let onwards = std::iter::successors(Some(first), |&cell| next(cell, side));
            run.extend(onwards.take((CHUNK - along) as usize + 1));
            // Routes keep off walls where they can, so gates do too.
            let has_room = |cell: &CellId| grid.fits(*cell, radius + CORNER_ROOM);
            let low = run.iter().position(has_room);
            let high = run.iter().rposition(has_room);
            let run = low.zip(high).map_or(&run[..], |(low, high)| &run[low..=high]);
            if run.len() <= NARROW {
                out.push(run[run.len() / 2]);
                continue;
            }
            let gaps = (run.len() - 1).div_ceil(GATE_SPACING);
            out.extend((0..=gaps).map(|gap| run[gap * (run.len() - 1) / gaps]));
        }
    }
}
