//! Splits a chunk into regions for one radius, and finds the ways across each.
//!
//! A chunk's *patch* is its anchors and the first ones beyond its far edges, so neighboring
//! patches share a line of anchors, and every step lies within one patch. *Gates* stand on those
//! lines. Both patches pick the same ones, since they pick by the line alone.

use glam::IVec2;

use super::cell_map::CellMap;
use super::ground::Ground;
use super::local::{CellSearch, STEPS, in_patch};
use super::sheet::Sheets;
use super::taut::Corner;
use super::turns::{self, Turns};
use crate::nav::chunk::{CHUNK, SIDES};
use crate::nav::walk::CORNER_ROOM;
use crate::nav::{CellId, Grid};

/// The most cells between two gates of one opening, and the most anchors of an opening that gets
/// only one gate. Fine cells need fewer gates for routes that are as near to the best in meters.
const COARSE: (usize, usize) = (11, 3);
const FINE: (usize, usize) = (16, 5);
/// Cells under this many meters are fine.
const FINE_CELL: f32 = 0.35;
/// The most cells between gates among costs, where a step aside is dearer.
const COSTLY_SPACING: usize = 4;
/// A way by turns that is this many times the straight line may have missed a narrow gap.
const DETOUR: f32 = 1.2;

/// Connected floor within one patch.
#[derive(Clone, Debug, Default)]
pub(super) struct Crossings {
    pub gates: Vec<CellId>,
    /// Meters from each gate to each, row after row.
    pub costs: Box<[f32]>,
    /// The corners between gates `a < b`, in order from `a`, filed under `a * gates + b`.
    pub bends: Box<[(u32, CellId)]>,
    pub turns: Turns,
}

/// All that a network keeps of one patch.
#[derive(Debug)]
pub(super) struct Survey {
    pub regions: Vec<Crossings>,
    /// The number of each cell's region, if there are several.
    pub labels: Box<[u16]>,
    pub sheets: Sheets,
    /// Of the ways between its gates, in the units of [`Ground::work`].
    pub work: u32,
}

#[derive(Debug, Default)]
pub(super) struct RegionFinder {
    labels: CellMap<u16>,
    sheet_labels: CellMap<u8>,
    stack: Vec<CellId>,
    local: CellSearch,
    corners: Vec<Corner>,
}

impl RegionFinder {
    /// Looks at the patch of the chunk in `slot`. `gates` are the cells where links begin or end.
    pub fn survey(
        &mut self,
        grid: &Grid,
        slot: u32,
        radius: f32,
        mut gates: Vec<CellId>,
    ) -> Survey {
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
        let mut turns = Vec::new();
        for cell in own.clone().chain(gates.iter().copied()) {
            if grid.fits(cell, radius) && self.labels.get(cell).is_none() {
                turns.push(self.flood(grid, cell, radius, at, regions.len() as u16));
                regions.push(Crossings::default());
            }
        }
        for gate in gates {
            if let Some(label) = self.labels.get(gate) {
                regions[usize::from(label)].gates.push(gate);
            }
        }
        // Lines follow the cells here, since the sheets next door may not be renewed yet.
        let ground = Ground::new(grid, radius, &[]);
        for (region, turns) in regions.iter_mut().zip(turns) {
            region.turns = Turns::new(&ground, &turns, &region.gates);
            self.cross(&ground, region, at);
        }
        let labels = own.filter(|_| regions.len() > 1).map(|it| self.labels.get(it).unwrap_or(0));
        let labels = labels.collect();
        let sheets = Sheets::new(grid, slot, radius, &mut self.sheet_labels);
        Survey { regions, labels, sheets, work: ground.work() }
    }

    /// Labels a region, and returns its turns. Among costs, routes turn anywhere, so it has none.
    fn flood(
        &mut self,
        grid: &Grid,
        seed: CellId,
        radius: f32,
        at: IVec2,
        label: u16,
    ) -> Vec<CellId> {
        let mut bulges = Vec::new();
        let mut is_plain = true;
        self.labels.set(grid, seed, label);
        self.stack.push(seed);
        while let Some(cell) = self.stack.pop() {
            is_plain &= grid.cell(cell).cost == 0;
            bulges.extend(turns::bulge_at(grid, cell, radius).map(|kind| (cell, kind)));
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
        if is_plain { turns::choose(grid, &bulges) } else { Vec::new() }
    }

    fn cross(&mut self, ground: &Ground, region: &mut Crossings, at: IVec2) {
        let count = region.gates.len();
        let mut costs = vec![0.0; count * count];
        let mut bends = Vec::new();
        for (a, &from) in region.gates.iter().enumerate() {
            self.local.begin(ground.grid, from, Some(at));
            for b in a + 1..count {
                let key = a * count + b;
                let cost =
                    self.connect(ground, region, [a, b], |cell| bends.push((key as u32, cell)));
                costs[key] = cost.unwrap_or(f32::INFINITY);
                costs[b * count + a] = costs[key];
            }
        }
        region.costs = costs.into();
        region.bends = bends.into();
    }

    /// Meters between two gates. `bend` is given the corners on the way.
    fn connect(
        &mut self,
        ground: &Ground,
        Crossings { gates, turns, .. }: &Crossings,
        [a, b]: [usize; 2],
        bend: impl FnMut(CellId),
    ) -> Option<f32> {
        let grid = ground.grid;
        let [from, to] = [a, b].map(|at| Corner::on(grid, gates[at]));
        if let Some(length) = ground.plain_line(&from, &to) {
            return Some(length);
        }
        let ends = [to, from].map(|it| grid.column(it.cell));
        let may_see =
            |at: Option<usize>| at.map_or(turns.seen_from_gate(b), |at| turns.seen_from_turn(at));
        let arrives = |at| turns.seen_from_gate(a) >> at & 1 == 1;
        let limit = DETOUR * turns::distance(ends[0], ends[1]);
        if let Some((way, cells)) =
            turns::search(&turns.all, ends, limit, may_see, |_, _| true, arrives)
        {
            way.into_iter().map(|at| turns.all[usize::from(at)].anchor.cell).for_each(bend);
            return Some(cells * grid.cell_size());
        }
        self.corners.clear();
        let cost = self.local.connect(ground, to.cell, &mut self.corners)?;
        if let [_, inner @ .., _] = &self.corners[..] {
            inner.iter().map(|corner| corner.cell).for_each(bend);
        }
        Some(cost)
    }
}

/// Adds gates to each opening on a patch's edge: a run of joined anchors of one cost.
fn gates_on_line(grid: &Grid, start: IVec2, side: usize, radius: f32, out: &mut Vec<CellId>) {
    let next = |cell, side| {
        grid.beside(cell, side)
            .filter(|&it| grid.fits(it, radius) && grid.cost(it) == grid.cost(cell))
    };
    let (spacing, narrow) = if grid.cell_size() < FINE_CELL { FINE } else { COARSE };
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
            if run.len() <= narrow {
                out.push(run[run.len() / 2]);
                continue;
            }
            let spacing = if grid.cell(first).cost > 0 { COSTLY_SPACING } else { spacing };
            let gaps = (run.len() - 1).div_ceil(spacing);
            out.extend((0..=gaps).map(|gap| run[gap * (run.len() - 1) / gaps]));
        }
    }
}
