//! A square of columns: the unit in which the grid is baked, stored and replaced.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::IVec2;

/// Columns along one side of a chunk.
pub(super) const CHUNK: i32 = 1 << CHUNK_BITS;
pub(super) const CHUNK_BITS: i32 = 5;
pub(super) const CHUNK_COLUMNS: usize = (CHUNK * CHUNK) as usize;
/// Columns along one side of a plot, a small square that straight walks cross in one stride.
pub(super) const PLOT_BITS: i32 = 2;
/// Plots along one side of a chunk.
pub(super) const PLOTS: i32 = CHUNK >> PLOT_BITS;
/// Most floors in a column, so that 16 bits number the cells of a chunk.
pub(super) const MAX_FLOORS: usize = 63;
/// Marks a side of a cell that leads nowhere.
pub(super) const NO_CELL: u16 = u16::MAX;
/// The four sides of a cell, in turning order: +X, +Z, -X, -Z.
pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Clearance is stored in whole steps of this many meters, rounded down.
pub(super) const CLEARANCE_STEP: f32 = 0.0125;
/// Cost is stored as 1 plus whole steps of this much.
pub(super) const COST_STEP: f32 = 0.125;

const COLUMN_MASK: u16 = CHUNK_COLUMNS as u16 - 1;
const OPEN_SHIFT: i32 = 2 * CHUNK_BITS;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// Floor height above the grid's origin.
    pub height: f32,
    /// For each of [`SIDES`], the index of the cell one can step to, within that cell's chunk.
    pub sides: [u16; 4],
    /// The column within the chunk, and above it a bit for each open side.
    bits: u16,
    pub clearance: u8,
    pub cost: u8,
}

impl Cell {
    /// `open` has a bit for each of [`SIDES`] on which the floor goes on.
    pub fn new(column: usize, height: f32, open: u8, clearance: u8) -> Self {
        let bits = column as u16 | u16::from(open & 15) << OPEN_SHIFT;
        Self { height, sides: [NO_CELL; 4], bits, clearance, cost: 0 }
    }

    pub fn pack_clearance(meters: f32) -> u8 {
        // The nudge keeps an exact multiple from rounding down a whole step.
        (meters / CLEARANCE_STEP + 0.02) as u8
    }

    pub fn column(&self) -> usize {
        usize::from(self.bits & COLUMN_MASK)
    }

    pub fn local(&self) -> IVec2 {
        local(self.column())
    }

    pub fn open(&self) -> u8 {
        (self.bits >> OPEN_SHIFT) as u8
    }
}

/// Where a chunk's column number lies within the chunk.
pub(super) fn local(column: usize) -> IVec2 {
    IVec2::new(column as i32 & (CHUNK - 1), column as i32 >> CHUNK_BITS)
}

/// The number that a grid column has within its chunk.
pub(super) fn number(column: IVec2) -> usize {
    ((column.y & (CHUNK - 1)) << CHUNK_BITS | column.x & (CHUNK - 1)) as usize
}

/// The cells of a chunk that is one floor of one height.
#[derive(Clone, Debug)]
pub(super) struct LevelFloor {
    pub height: f32,
    /// For each row, a bit for each column that has a cell.
    pub rows: [u32; CHUNK as usize],
}

impl LevelFloor {
    #[inline]
    pub fn has(&self, column: IVec2) -> bool {
        self.rows[(column.y & (CHUNK - 1)) as usize] >> (column.x & (CHUNK - 1)) & 1 != 0
    }
}

/// A portal as its chunk keeps it.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChunkPortal {
    pub index: usize,
    pub through: IVec2,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Chunk {
    /// In chunks from the grid's origin.
    pub at: IVec2,
    /// The cells of column `c` are `cells[starts[c]..starts[c + 1]]`, lowest first.
    starts: Arc<[u16]>,
    /// Copies of a grid share them.
    pub cells: Arc<[Cell]>,
    /// The least clearance in each plot, or 0 unless each of its columns has exactly one cell.
    plots: [[u8; PLOTS as usize]; PLOTS as usize],
    pub level: Option<LevelFloor>,
    /// The slots of the chunks on each of [`SIDES`].
    pub beside: [Option<u32>; 4],
    /// Whether a cost area lies in this chunk or within the greatest clearance of it.
    pub near_costs: bool,
    /// Found when they are first asked for.
    pub portals: OnceLock<Box<[ChunkPortal]>>,
}

impl Chunk {
    /// Takes cells in order of column and then height, and joins those within `climb` meters.
    pub fn new(at: IVec2, cells: Vec<Cell>, climb: f32) -> Self {
        debug_assert!(cells.is_sorted_by_key(Cell::column));
        if cells.is_empty() {
            return Self { at, ..Self::default() };
        }
        let mut starts = vec![0u16; CHUNK_COLUMNS + 1];
        for cell in &cells {
            starts[cell.column() + 1] += 1;
        }
        for column in 0..CHUNK_COLUMNS {
            starts[column + 1] += starts[column];
        }
        let mut chunk = Self { at, starts: starts.into(), cells: cells.into(), ..Self::default() };
        chunk.plots = [[u8::MAX; _]; _];
        let even = |a: &Cell, b: &Cell| a.height == b.height && a.column() < b.column();
        chunk.level = chunk.cells.is_sorted_by(even).then(|| {
            let mut rows = [0; _];
            chunk.cells.iter().map(Cell::local).for_each(|at| rows[at.y as usize] |= 1 << at.x);
            LevelFloor { height: chunk.cells.first().map_or(0.0, |cell| cell.height), rows }
        });
        for column in 0..CHUNK_COLUMNS {
            let room =
                if let [only] = &chunk.cells[chunk.column(column)] { only.clearance } else { 0 };
            let plot = local(column) >> PLOT_BITS;
            let least = &mut chunk.plots[plot.y as usize][plot.x as usize];
            *least = room.min(*least);
        }
        let mut cells = chunk.cells.to_vec();
        for index in 0..cells.len() {
            for side in 0..2 {
                if chunk.cells[index].local()[side] < CHUNK - 1
                    && let Some(other) = chunk.partner(index, side, &chunk, climb)
                {
                    cells[index].sides[side] = other as u16;
                    cells[other].sides[side + 2] = index as u16;
                }
            }
        }
        chunk.cells_mut().copy_from_slice(&cells);
        chunk
    }

    pub fn cells_mut(&mut self) -> &mut [Cell] {
        Arc::make_mut(&mut self.cells)
    }

    /// The indices of the cells in a column.
    pub fn column(&self, number: usize) -> Range<usize> {
        self.starts[number].into()..self.starts[number + 1].into()
    }

    /// The least clearance in a plot, which is counted from the grid's origin.
    pub fn plot(&self, plot: IVec2) -> u8 {
        self.plots[(plot.y & (PLOTS - 1)) as usize][(plot.x & (PLOTS - 1)) as usize]
    }

    /// The cell of `other` that continues a cell's floor across `side`. Each must be the other's
    /// nearest in height, so that every step can be taken back.
    #[inline(always)]
    pub fn partner(&self, index: usize, side: usize, other: &Self, climb: f32) -> Option<usize> {
        let back = (side + 2) % 4;
        let found = other.facing(&self.cells[index], side, climb)?;
        let is_alone = self.column(self.cells[index].column()).len() == 1;
        (is_alone || self.facing(&other.cells[found], back, climb) == Some(index)).then_some(found)
    }

    #[inline(always)]
    fn facing(&self, from: &Cell, side: usize, climb: f32) -> Option<usize> {
        if from.open() >> side & 1 == 0 {
            return None;
        }
        let mut best = (climb, None);
        for index in self.column(number(from.local() + SIDES[side])) {
            let gap = (self.cells[index].height - from.height).abs();
            if gap <= best.0 && self.cells[index].open() >> ((side + 2) % 4) & 1 != 0 {
                best = (gap, Some(index));
            }
        }
        best.1
    }

    /// The indices of the cells along one edge.
    pub fn edge(&self, side: usize) -> impl Iterator<Item = usize> {
        let across = if side < 2 { CHUNK - 1 } else { 0 };
        let column = move |along| [IVec2::new(across, along), IVec2::new(along, across)][side % 2];
        (0..CHUNK).flat_map(move |along| self.column(number(column(along))))
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.cells)
    }
}
