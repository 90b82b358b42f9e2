//! Reads the grid by tiles of 8 × 8 columns, for work that treats many cells alike.

use glam::IVec2;

use super::Grid;
use super::chunk::{self, CHUNK, CHUNK_BITS, LevelFloor};

/// At most one floor for each column of a tile, row after row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileLayer {
    /// A bit for each column that has a floor.
    pub columns: u64,
    pub floors: [f32; Self::AREA],
    /// No floor is lower than the first or higher than the second.
    pub heights: (f32, f32),
}

impl TileLayer {
    pub const BITS: i32 = 3;
    pub const SIDE: i32 = 1 << Self::BITS;
    pub const AREA: usize = 1 << (2 * Self::BITS);
    pub const EMPTY: Self =
        Self { columns: 0, floors: [0.0; Self::AREA], heights: (f32::MAX, f32::MIN) };

    /// Where a bit's column lies within the tile.
    pub fn offset(bit: usize) -> IVec2 {
        IVec2::new(bit as i32 & (Self::SIDE - 1), bit as i32 >> Self::BITS)
    }

    /// The numbers of the bits that are set, lowest first.
    pub fn bits(mut columns: u64) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let bit = (columns != 0).then(|| columns.trailing_zeros() as usize % Self::AREA)?;
            columns &= columns - 1;
            Some(bit)
        })
    }

    /// Those of some `columns` that are `wanted`, given the number of their bit.
    pub fn select(columns: u64, mut wanted: impl FnMut(usize) -> bool) -> u64 {
        Self::bits(columns).filter(|&bit| wanted(bit)).fold(0, |all, bit| all | 1 << bit)
    }

    pub fn put(&mut self, bit: usize, floor: f32) {
        self.columns |= 1 << bit;
        self.floors[bit] = floor;
        self.heights = (self.heights.0.min(floor), self.heights.1.max(floor));
    }
}

impl Grid {
    /// Visits the layers of a tile, lowest first.
    #[inline]
    pub(crate) fn visit_layers(&self, tile: IVec2, mut each: impl FnMut(&TileLayer)) {
        let mut layer = TileLayer::EMPTY;
        let mut depth = 0;
        while self.read_layer(tile, depth, &mut layer) {
            each(&layer);
            depth += 1;
        }
        each(&layer);
    }

    /// Reads the floors of a tile that have `depth` others under them, and returns whether any
    /// floor lies higher still.
    fn read_layer(&self, tile: IVec2, depth: usize, out: &mut TileLayer) -> bool {
        out.columns = 0;
        out.heights = TileLayer::EMPTY.heights;
        let low = tile << TileLayer::BITS;
        let Some(slot) = self.slot(low >> CHUNK_BITS) else { return false };
        let chunk = &self.chunks[slot as usize];
        if let Some(LevelFloor { rows, height }) = chunk.level.as_ref().filter(|_| depth == 0) {
            let within = low & (CHUNK - 1);
            let floor = self.above_origin(*height);
            let rows = &rows[within.y as usize..][..TileLayer::SIDE as usize];
            out.columns = u64::from_le_bytes(std::array::from_fn(|z| (rows[z] >> within.x) as u8));
            out.floors = [floor; TileLayer::AREA];
            out.heights = (floor, floor);
            return false;
        }
        let mut more = false;
        for bit in 0..TileLayer::AREA {
            let mut cells = chunk.column(chunk::number(low + TileLayer::offset(bit)));
            if let Some(index) = cells.nth(depth) {
                out.put(bit, self.height(super::CellId::new(slot, index)));
                more |= !cells.is_empty();
            }
        }
        more
    }
}
