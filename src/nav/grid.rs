//! The layered grid: chunks of columns, each column holding a cell for every floor in it.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

/// Columns along one side of a chunk.
pub(super) const CHUNK: i32 = 32;
pub(super) const CHUNK_COLUMNS: usize = (CHUNK * CHUNK) as usize;
/// A [`CellId`] has 16 bits for the chunk.
pub(super) const MAX_CHUNKS: usize = 1 << 16;
/// Marks a side of a cell that leads nowhere.
pub(super) const NO_CELL: u16 = u16::MAX;
/// The four sides of a cell, in turning order: +X, +Z, -X, -Z.
pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Clearance is stored in whole steps of this many meters, rounded down.
const CLEARANCE_STEP: f32 = 0.0125;

/// Names a cell until its chunk is baked again or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId(u32);

impl CellId {
    fn new(chunk: u32, index: u16) -> Self {
        Self(chunk << 16 | u32::from(index))
    }

    fn chunk(self) -> usize {
        (self.0 >> 16) as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// Floor height above the grid's origin.
    pub height: f32,
    /// For each of [`SIDES`], the index of the cell one can step to, within that cell's chunk.
    pub sides: [u16; 4],
    /// `z * CHUNK + x` within the chunk.
    pub column: u16,
    pub clearance: u8,
}

impl Cell {
    pub fn pack_clearance(meters: f32) -> u8 {
        // The nudge keeps an exact multiple from rounding down a whole step.
        (meters / CLEARANCE_STEP + 1e-3) as u8
    }

    fn local(&self) -> IVec2 {
        IVec2::new(i32::from(self.column) % CHUNK, i32::from(self.column) / CHUNK)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Chunk {
    /// In chunks from the grid's origin.
    pub at: IVec2,
    /// The cells of column `c` are `cells[starts[c]..starts[c + 1]]`, lowest first.
    pub starts: Vec<u16>,
    pub cells: Vec<Cell>,
    /// The slots of the chunks on each of [`SIDES`].
    pub beside: [Option<u32>; 4],
}

/// Square cells of walkable floor. A column holds one cell for each floor in it.
///
/// Routes run between the cells' *anchors*, their corners of least x and z, and clearance is
/// measured there. Walls of tile maps lie on cell edges, so it is a corner, not a center, that lies
/// on the midline of a passage two cells wide.
#[derive(Clone, Debug)]
pub struct Grid {
    origin: Vec3,
    cell_size: f32,
    chunks: Vec<Chunk>,
    slots: FxHashMap<IVec2, u32>,
}

impl Grid {
    /// Clearance is known up to this many meters, which is also the largest agent radius.
    pub const MAX_CLEARANCE: f32 = 3.0;

    pub(super) fn new(origin: Vec3, cell_size: f32, mut chunks: Vec<Chunk>) -> Self {
        let slots: FxHashMap<_, _> = chunks.iter().map(|chunk| chunk.at).zip(0..).collect();
        for chunk in &mut chunks {
            chunk.beside = SIDES.map(|side| slots.get(&(chunk.at + side)).copied());
        }
        Self { origin, cell_size, chunks, slots }
    }

    /// The width of a cell, in meters.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// How many cells there are, on all floors.
    pub fn cell_count(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.cells.len()).sum()
    }

    /// The column that a point (x, z) lies in.
    pub(crate) fn column_at(&self, point: Vec2) -> IVec2 {
        ((point - self.origin.xz()) / self.cell_size).floor().as_ivec2()
    }

    /// The (x, z) of a column's anchor.
    pub(crate) fn corner(&self, column: IVec2) -> Vec2 {
        self.origin.xz() + column.as_vec2() * self.cell_size
    }

    /// The cells of a column, lowest first.
    pub(crate) fn cells_in(&self, column: IVec2) -> impl Iterator<Item = CellId> + use<> {
        let size = IVec2::splat(CHUNK);
        let (slot, indices) = self.slots.get(&column.div_euclid(size)).map_or((0, 0..0), |&slot| {
            let local = column.rem_euclid(size);
            let at = (local.y * CHUNK + local.x) as usize;
            let starts = &self.chunks[slot as usize].starts;
            (slot, starts[at]..starts[at + 1])
        });
        indices.map(move |index| CellId::new(slot, index))
    }

    fn cell(&self, id: CellId) -> &Cell {
        &self.chunks[id.chunk()].cells[(id.0 & 0xFFFF) as usize]
    }

    pub(crate) fn column(&self, id: CellId) -> IVec2 {
        self.chunks[id.chunk()].at * CHUNK + self.cell(id).local()
    }

    pub(crate) fn height(&self, id: CellId) -> f32 {
        self.origin.y + self.cell(id).height
    }

    pub(crate) fn anchor(&self, id: CellId) -> Vec3 {
        let corner = self.corner(self.column(id));
        Vec3::new(corner.x, self.height(id), corner.y)
    }

    /// Meters from the cell's anchor to the nearest wall or ledge.
    pub(crate) fn clearance(&self, id: CellId) -> f32 {
        f32::from(self.cell(id).clearance) * CLEARANCE_STEP
    }

    /// The cell one can step to across one of [`SIDES`].
    pub(super) fn beside(&self, id: CellId, side: usize) -> Option<CellId> {
        let cell = self.cell(id);
        let index = Some(cell.sides[side]).filter(|&index| index != NO_CELL)?;
        let inside = ((cell.local() + SIDES[side]).as_uvec2().max_element() as i64) < CHUNK.into();
        let slot = if inside { id.chunk() as u32 } else { self.chunks[id.chunk()].beside[side]? };
        Some(CellId::new(slot, index))
    }
}
