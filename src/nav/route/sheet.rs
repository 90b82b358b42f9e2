//! A patch's clearances as plain tables, one for each floor, so that a line needs no cells.

use glam::IVec2;

use super::cell_map::CellMap;
use super::local::in_patch;
use crate::nav::chunk::{CHUNK, CLEARANCE_STEP, NO_CELL, SIDES};
use crate::nav::walk::{CORNER_ROOM, FIT_TOLERANCE};
use crate::nav::{CellId, Grid};
use crate::util::math2d::rectangle;

/// Anchors along one side of a patch, and in all of it.
const WIDTH: usize = CHUNK as usize + 1;
const ANCHORS: usize = WIDTH * WIDTH;
/// Floor where a body fits on fewer anchors than this is not worth a table.
const FEWEST: usize = 12;
/// Lines on further floors follow the cells.
const MOST_SHEETS: usize = 8;
const NO_SHEET: u8 = u8::MAX;

/// Floor that does not lie over itself.
#[derive(Clone, Debug)]
pub(super) struct Sheet {
    /// As cells store them, row after row. Zero off the sheet.
    pub clearances: [u8; ANCHORS],
    /// A bit for each cell with a corner where the body has no room to spare. For each of
    /// [`SIDES`], there are the rows that lead to it, with their bits in that order.
    pub tight: [[u32; CHUNK as usize]; 4],
    /// The index of each anchor's cell along each of [`SIDES`].
    pub edges: [[u16; WIDTH]; 4],
    /// Whether floor goes on where the sheet ends, as a ramp does over its own foot. Clearances
    /// count such a cut as a wall, so only the cells can tell that a line is blocked.
    pub is_cut: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sheets {
    pub all: Box<[Sheet]>,
    /// The sheet of each cell of the chunk. Empty if all are on the first.
    labels: Box<[u8]>,
}

/// The cell at each anchor of a sheet in the making.
type Layer = Vec<Option<CellId>>;

fn number(local: IVec2) -> usize {
    local.y as usize * WIDTH + local.x as usize
}

fn place(number: usize) -> IVec2 {
    IVec2::new((number % WIDTH) as i32, (number / WIDTH) as i32)
}

impl Sheets {
    /// There are none over costs, which a line has to add up cell by cell.
    pub fn new(grid: &Grid, slot: u32, radius: f32, labels: &mut CellMap<u8>) -> Self {
        if grid.chunks[slot as usize].cells.iter().any(|cell| cell.cost > 0) {
            return Self::default();
        }
        labels.clear(grid);
        let mut layers: Vec<Layer> = Vec::new();
        let mut piece = Vec::new();
        for seed in grid.cells_of(slot) {
            if labels.get(seed).is_some() || !grid.fits(seed, radius) {
                continue;
            }
            flood(grid, seed, labels, &mut piece);
            if piece.iter().filter(|it| grid.fits(it.0, radius)).take(FEWEST).count() < FEWEST {
                continue;
            }
            let has_room = |layer: &Layer| piece.iter().all(|it| layer[number(it.1)].is_none());
            let label = layers.iter().position(has_room).unwrap_or(layers.len());
            if label < MOST_SHEETS {
                layers.resize_with(layers.len().max(label + 1), || vec![None; ANCHORS]);
                for &(cell, local) in &piece {
                    layers[label][number(local)] = Some(cell);
                    labels.set(grid, cell, label as u8);
                }
            }
        }
        let own = grid.cells_of(slot).map(|cell| labels.get(cell).unwrap_or(NO_SHEET));
        let is_mixed = own.clone().any(|label| label != 0);
        Self {
            all: layers.iter().map(|layer| Sheet::new(grid, layer, radius)).collect(),
            labels: if is_mixed { own.collect() } else { Box::default() },
        }
    }

    /// The sheet of one of the chunk's cells.
    #[inline]
    pub fn of(&self, cell: CellId) -> Option<&Sheet> {
        self.all.get(self.labels.get(cell.index()).map_or(0, |&label| label.into()))
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.all) + size_of_val(&*self.labels)
    }
}

/// Lists the floor around `seed` that has no label yet, at most one cell in a column.
fn flood(grid: &Grid, seed: CellId, labels: &mut CellMap<u8>, piece: &mut Vec<(CellId, IVec2)>) {
    let mut taken = [false; ANCHORS];
    piece.clear();
    piece.push((seed, grid.cell(seed).local()));
    taken[number(piece[0].1)] = true;
    labels.set(grid, seed, NO_SHEET);
    let mut done = 0;
    while let Some(&(cell, local)) = piece.get(done) {
        done += 1;
        for (side, at) in SIDES.map(|step| local + step).into_iter().enumerate() {
            if in_patch(IVec2::ZERO, at)
                && !taken[number(at)]
                && let Some(next) = grid.beside(cell, side).filter(|&it| labels.get(it).is_none())
            {
                taken[number(at)] = true;
                labels.set(grid, next, NO_SHEET);
                piece.push((next, at));
            }
        }
    }
}

impl Sheet {
    fn new(grid: &Grid, layer: &Layer, radius: f32) -> Self {
        let stored: [u8; ANCHORS] =
            std::array::from_fn(|at| layer[at].map_or(0, |cell| grid.cell(cell).clearance));
        let edge = |side: usize, along: usize| {
            let across = if side < 2 { WIDTH - 1 } else { 0 };
            let at = [along * WIDTH + across, across * WIDTH + along][side % 2];
            layer[at].map_or(NO_CELL, |cell| cell.index() as u16)
        };
        let edges = std::array::from_fn(|side| std::array::from_fn(|along| edge(side, along)));
        let mut sheet = Self { clearances: stored, tight: [[0; _]; 4], edges, is_cut: false };
        for (at, cell) in layer.iter().enumerate().filter(|it| stored[it.0] > 0) {
            let Some(cell) = *cell else { continue };
            let local = place(at);
            let has_room =
                |step| in_patch(IVec2::ZERO, local + step) && stored[number(local + step)] > 0;
            let is_false = |side: usize| {
                let [step, turned] = [SIDES[side], SIDES[(side + 1) % 4]];
                if !in_patch(IVec2::ZERO, local + step) {
                    return false;
                }
                let joined = grid.beside(cell, side);
                if has_room(step) {
                    return joined != layer[number(local + step)];
                }
                // A thin wall may pass through two opposite corners of a cell.
                joined.is_some_and(|it| grid.clearance(it) > 0.0)
                    || !has_room(turned) && has_room(step + turned)
            };
            if (0..4).any(is_false) {
                sheet.clearances[at] = 0;
                sheet.is_cut |= grid.fits(cell, radius.min(grid.cell_size()));
            }
        }
        let is_tight = |at: usize| {
            f32::from(sheet.clearances[at]) * CLEARANCE_STEP + FIT_TOLERANCE < radius + CORNER_ROOM
        };
        for at in rectangle(IVec2::ZERO, IVec2::splat(CHUNK - 1)) {
            if [0, 1, WIDTH, WIDTH + 1].iter().any(|by| is_tight(number(at) + by)) {
                sheet.tight[0][at.y as usize] |= 1 << at.x;
                sheet.tight[1][at.x as usize] |= 1 << at.y;
            }
        }
        for side in 0..2 {
            sheet.tight[side + 2] = sheet.tight[side].map(u32::reverse_bits);
        }
        sheet
    }
}
