//! The layered grid: chunks of columns, each column holding a cell for every floor in it.

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::chunk::{
    self, CHUNK, CHUNK_BITS, CLEARANCE_STEP, COST_STEP, Cell, Chunk, NO_CELL, SIDES,
};
use super::link::LinkEnd;
use crate::util::insert_reusing;
use crate::util::math2d::{Bounds, rectangle};

/// A [`CellId`] has 16 bits for the chunk.
pub(super) const MAX_CHUNKS: usize = 1 << 16;

/// Names a cell until its chunk is baked again or removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CellId(u32);

/// Names a cell in any copy of the grid: its column, and how many cells lie under it.
pub(crate) type CellName = (IVec2, u8);

pub(super) type Layout = (Vec<Option<IVec2>>, Vec<u32>);

impl CellId {
    pub(super) fn new(slot: u32, index: usize) -> Self {
        debug_assert!((slot as usize) < MAX_CHUNKS && index < usize::from(NO_CELL));
        Self(slot << 16 | index as u32)
    }

    pub(super) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    pub(super) fn bits(self) -> u32 {
        self.0
    }

    pub(super) fn slot(self) -> usize {
        (self.0 >> 16) as usize
    }

    pub(super) fn index(self) -> usize {
        (self.0 & 0xFFFF) as usize
    }
}

/// Rounds down. `Vec2::floor` is a function call on x86 without SSE4.1, the default target.
#[inline]
pub(super) fn floor(point: Vec2) -> IVec2 {
    let cut = point.as_ivec2();
    cut.saturating_sub(IVec2::from(cut.as_vec2().cmpgt(point)))
}

/// The same for a number that is to be kept within `most` either way, and quicker: a cast would
/// check its range again.
#[inline]
fn floor_within(value: f32, most: f64) -> i32 {
    // Added to this, a number is rounded to a whole one, which then stands in the low bits.
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    let value = f64::from(value);
    let value = if value > -most { value } else { -most };
    let value = if value < most { value } else { most };
    let nearest = value + ROUNDER;
    nearest.to_bits() as i32 - i32::from(nearest - ROUNDER > value)
}

/// `f32::min` spends most of its time on NaN. This gives `b` if either is one.
#[inline]
pub(super) fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The same for `f32::max`.
#[inline]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// One cell of a [`Grid`], for drawing and inspection.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GridCell {
    /// The middle of the cell at the height of its floor, in meters.
    pub center: Vec3,
    /// Meters from the cell's corner of least x and z to the nearest wall or ledge, up to
    /// [`Grid::MAX_CLEARANCE`].
    pub clearance: f32,
    /// How many cells lie under this one.
    pub floor: usize,
    /// How many meters of plain floor one meter here is worth: 1 or more.
    pub cost: f32,
}

/// Square cells of walkable floor. A column holds one cell for each floor in it.
///
/// Routes run between the cells' *anchors*, their corners of least x and z, and clearance is
/// measured there. Walls of tile maps lie on cell edges, so it is a corner, not a center, that lies
/// on the midline of a passage two cells wide.
#[derive(Clone, Debug)]
pub struct Grid {
    /// A column near the world's origin. Counting from it keeps positions exact after far shifts.
    home: IVec2,
    /// The anchor of `home`, at the height that cells' heights count from.
    origin: Vec3,
    cell_size: f32,
    /// The greatest difference in height between cells that are joined, in meters.
    pub(super) climb: f32,
    /// Indexed by slot. A free slot holds a chunk with no cells.
    pub(super) chunks: Vec<Chunk>,
    slots: FxHashMap<IVec2, u32>,
    free: Vec<u32>,
    /// The links that leave each cell that has any.
    pub(super) ways: FxHashMap<CellId, Vec<LinkEnd>>,
}

impl Grid {
    /// Clearance is known up to this many meters, which is also the largest agent radius.
    pub const MAX_CLEARANCE: f32 = 3.0;

    pub(super) fn new(cell_size: f32, climb: f32) -> Self {
        Self {
            home: IVec2::ZERO,
            origin: Vec3::ZERO,
            cell_size,
            climb,
            chunks: Vec::new(),
            slots: FxHashMap::default(),
            free: Vec::new(),
            ways: FxHashMap::default(),
        }
    }

    /// The width of a cell, in meters.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// How many cells there are, on all floors.
    pub fn cell_count(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.cells.len()).sum()
    }

    /// Every cell, in no promised order.
    pub fn cells(&self) -> impl Iterator<Item = GridCell> + '_ {
        self.used_slots().flat_map(|slot| self.cells_of(slot)).map(|id| self.describe(id))
    }

    pub(super) fn describe(&self, id: CellId) -> GridCell {
        GridCell {
            center: self.center(id),
            clearance: self.clearance(id),
            floor: id.index() - self.chunks[id.slot()].column(self.cell(id).column()).start,
            cost: self.cost(id),
        }
    }

    /// The slots that hold a chunk, in order.
    pub(super) fn used_slots(&self) -> impl Iterator<Item = u32> {
        (0..self.chunks.len() as u32).filter(|&slot| !self.chunks[slot as usize].cells.is_empty())
    }

    /// The cells of the chunk in a slot.
    pub(super) fn cells_of(&self, slot: u32) -> impl Iterator<Item = CellId> + Clone + use<> {
        (0..self.chunks[slot as usize].cells.len()).map(move |index| CellId::new(slot, index))
    }

    /// The column that a point (x, z) lies in.
    #[inline]
    pub(crate) fn column_at(&self, point: Vec2) -> IVec2 {
        // Far beyond any chunk, yet small enough that sums of columns cannot overflow.
        const FARTHEST: f64 = (1 << 29) as f64;
        let columns = (point - self.origin.xz()) / self.cell_size;
        self.home + IVec2::new(floor_within(columns.x, FARTHEST), floor_within(columns.y, FARTHEST))
    }

    /// The columns that some ground touches.
    pub(crate) fn columns_over(&self, ground: Bounds) -> impl Iterator<Item = IVec2> + use<> {
        rectangle(self.column_at(ground.min), self.column_at(ground.max))
    }

    /// The (x, z) of a column's anchor.
    #[inline]
    pub(crate) fn corner(&self, column: IVec2) -> Vec2 {
        self.origin.xz() + (column - self.home).as_vec2() * self.cell_size
    }

    /// The cells of a column, lowest first.
    #[inline(always)]
    pub(crate) fn cells_in(
        &self,
        column: IVec2,
    ) -> impl DoubleEndedIterator<Item = CellId> + use<> {
        let (slot, indices) = self.slot(column >> CHUNK_BITS).map_or((0, 0..0), |slot| {
            (slot, self.chunks[slot as usize].column(chunk::number(column)))
        });
        indices.map(move |index| CellId::new(slot, index))
    }

    pub(crate) fn name_of(&self, id: CellId) -> CellName {
        let column = self.column(id);
        (column, self.cells_in(column).take_while(|&other| other != id).count() as u8)
    }

    pub(crate) fn cell_named(&self, (column, under): CellName) -> Option<CellId> {
        self.cells_in(column).nth(under.into())
    }

    #[inline]
    pub(super) fn slot(&self, at: IVec2) -> Option<u32> {
        self.slots.get(&at).copied()
    }

    #[inline]
    pub(super) fn cell(&self, id: CellId) -> &Cell {
        &self.chunks[id.slot()].cells[id.index()]
    }

    #[inline]
    pub(crate) fn column(&self, id: CellId) -> IVec2 {
        self.chunks[id.slot()].at * CHUNK + self.cell(id).local()
    }

    #[inline]
    pub(crate) fn height(&self, id: CellId) -> f32 {
        self.above_origin(self.cell(id).height)
    }

    #[inline]
    pub(super) fn above_origin(&self, height: f32) -> f32 {
        self.origin.y + height
    }

    #[inline]
    pub(crate) fn anchor(&self, id: CellId) -> Vec3 {
        let corner = self.corner(self.column(id));
        Vec3::new(corner.x, self.height(id), corner.y)
    }

    pub(super) fn center(&self, id: CellId) -> Vec3 {
        self.anchor(id) + Vec3::new(0.5, 0.0, 0.5) * self.cell_size
    }

    /// Meters from the cell's anchor to the nearest wall or ledge.
    #[inline]
    pub(crate) fn clearance(&self, id: CellId) -> f32 {
        f32::from(self.cell(id).clearance) * CLEARANCE_STEP
    }

    /// How many meters of plain floor one meter in this cell is worth: 1 or more.
    #[inline]
    pub(crate) fn cost(&self, id: CellId) -> f32 {
        1.0 + f32::from(self.cell(id).cost) * COST_STEP
    }

    /// The cell one can step to across one of [`SIDES`].
    #[inline]
    pub(super) fn beside(&self, id: CellId, side: usize) -> Option<CellId> {
        let cell = self.cell(id);
        let index = Some(cell.sides[side]).filter(|&index| index != NO_CELL)?;
        let inside = cell.local()[side % 2] != if side < 2 { CHUNK - 1 } else { 0 };
        let slot = if inside { id.slot() as u32 } else { self.chunks[id.slot()].beside[side]? };
        Some(CellId::new(slot, index.into()))
    }

    /// The slots of the chunks from `low` to `high` inclusive, however many are missing there.
    pub(super) fn slots_in(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = u32> {
        let size = (high.as_i64vec2() - low.as_i64vec2() + 1).abs().element_product();
        let few = size <= self.chunk_count() as i64;
        let looked_up = few.then(|| rectangle(low, high).filter_map(|at| self.slot(at)));
        let is_within = move |&slot: &u32| {
            let at = self.chunks[slot as usize].at;
            at.cmpge(low).all() && at.cmple(high).all()
        };
        let picked = (!few).then(|| self.used_slots().filter(is_within));
        looked_up.into_iter().flatten().chain(picked.into_iter().flatten())
    }

    pub(super) fn chunk_count(&self) -> usize {
        self.slots.len()
    }

    /// Puts a chunk in place of the one at the same spot, and joins it to its neighbors. One with
    /// no cells only removes. The caller keeps the count within [`MAX_CHUNKS`].
    pub(super) fn replace(&mut self, chunk: Chunk) {
        let at = chunk.at;
        if let Some(slot) = self.slots.remove(&at) {
            self.chunks[slot as usize] = Chunk::default();
            self.free.push(slot);
        }
        if !chunk.cells.is_empty() {
            let slot = insert_reusing(&mut self.chunks, &mut self.free, chunk);
            self.slots.insert(at, slot);
        }
        for (side, &step) in SIDES.iter().enumerate() {
            self.join(at, side);
            self.join(at + step, (side + 2) % 4);
        }
        for near in rectangle(at - 1, at + 1) {
            if let Some(slot) = self.slot(near) {
                self.chunks[slot as usize].portals.take();
            }
        }
    }

    fn join(&mut self, at: IVec2, side: usize) {
        let Some(slot) = self.slot(at) else { return };
        let beside = self.slot(at + SIDES[side]);
        let chunk = &self.chunks[slot as usize];
        let partner =
            |index| chunk.partner(index, side, &self.chunks[beside? as usize], self.climb);
        let pairs: Vec<_> = chunk.edge(side).map(|index| (index, partner(index))).collect();
        let chunk = &mut self.chunks[slot as usize];
        chunk.beside[side] = beside;
        let cells = chunk.cells_mut();
        for (index, partner) in pairs {
            cells[index].sides[side] = partner.map_or(NO_CELL, |other| other as u16);
        }
    }

    /// Which chunk is in each slot, and the free slots in the order of their reuse.
    pub(super) fn layout(&self) -> Layout {
        let place = |chunk: &Chunk| (!chunk.cells.is_empty()).then_some(chunk.at);
        (self.chunks.iter().map(place).collect(), self.free.clone())
    }

    /// Moves the chunks to other slots, if those are for the same chunks, and returns whether it
    /// did. Every [`CellId`] is then void, and the links must be tied again.
    pub(super) fn rearrange(&mut self, (places, free): &Layout) -> bool {
        let slots: FxHashMap<_, _> =
            places.iter().zip(0..).filter_map(|(at, slot)| Some(((*at)?, slot))).collect();
        let mut all: Vec<u32> = slots.values().chain(free).copied().collect();
        all.sort_unstable();
        let same =
            slots.len() == self.slots.len() && slots.keys().all(|&at| self.slot(at).is_some());
        if !same || places.len() > MAX_CHUNKS || !all.into_iter().eq(0..places.len() as u32) {
            return false;
        }
        let old = std::mem::replace(&mut self.chunks, vec![Chunk::default(); places.len()]);
        for mut chunk in old.into_iter().filter(|chunk| !chunk.cells.is_empty()) {
            chunk.beside = SIDES.map(|step| slots.get(&(chunk.at + step)).copied());
            chunk.portals.take();
            let slot = slots[&chunk.at];
            self.slots.insert(chunk.at, slot);
            self.chunks[slot as usize] = chunk;
        }
        self.free.clone_from(free);
        self.ways.clear();
        true
    }

    /// Says where the world's origin now lies in the frame that the grid was baked in.
    pub(super) fn set_shift(&mut self, shift: DVec3) {
        let size = f64::from(self.cell_size);
        self.home = (shift.xz() / size).round().as_ivec2();
        let home = self.home.as_dvec2() * size;
        self.origin = (DVec3::new(home.x, 0.0, home.y) - shift).as_vec3();
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.chunks.capacity() * size_of::<Chunk>()
            + self.chunks.iter().map(Chunk::heap_bytes).sum::<usize>()
            + self.slots.capacity() * size_of::<(IVec2, u32)>()
    }
}
