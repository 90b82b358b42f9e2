//! Packs one threat's windows into tiles of 8 × 8 columns.

use glam::{IVec2, Vec2};

use crate::flat::Bounds;
use crate::nav::Grid;

const TILE_BITS: i32 = 3;
pub(super) const TILE: i32 = 1 << TILE_BITS;

/// How well the level shields a cell from a hazard. A cell that is fully shielded has no window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cover {
    Open,
    /// Behind low cover: open to a standing body, shielded for a crouching one.
    Low,
    /// A shadow's edge crosses the cell, so a ray must decide.
    Edge,
    /// Shielded, unless the hazard ends up elsewhere within its spread.
    Doubtful,
    /// Shielded, but next to a cell that is not.
    Fringe,
}

/// A window as stored. Times count from the stamp's start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mark {
    pub floor: f32,
    pub from: f32,
    pub until: f32,
    pub cover: Cover,
}

/// Marks in one tile, at most one to a column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub tile: IVec2,
    /// A bit for each column that has a mark.
    pub columns: u64,
    /// Where its marks begin; they follow in the order of the bits.
    pub first: u32,
}

impl Patch {
    pub fn index_of(&self, bit: u64) -> Option<usize> {
        let before = (self.columns & (bit - 1)).count_ones();
        (self.columns & bit != 0).then_some((self.first + before) as usize)
    }
}

/// The tile of a column, and the column's bit in it.
pub(super) fn locate(column: IVec2) -> (IVec2, u64) {
    let within = column & (TILE - 1);
    (column >> TILE_BITS, 1 << (within.y * TILE + within.x))
}

/// A rectangle of columns, ends included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub low: IVec2,
    pub high: IVec2,
}

impl Block {
    pub fn over(grid: &Grid, bounds: Bounds) -> Self {
        Self { low: grid.column_at(bounds.min), high: grid.column_at(bounds.max) }
    }

    pub fn columns(self) -> impl Iterator<Item = IVec2> {
        let row = move |z| (self.low.x..=self.high.x).map(move |x| IVec2::new(x, z));
        (self.low.y..=self.high.y).flat_map(row)
    }

    pub fn tile(tile: IVec2) -> Self {
        Self { low: tile * TILE, high: tile * TILE + (TILE - 1) }
    }

    /// The tiles that the block touches.
    pub fn tile_numbers(self) -> impl Iterator<Item = IVec2> {
        Self { low: self.low >> TILE_BITS, high: self.high >> TILE_BITS }.columns()
    }

    /// The block cut along the tiles' edges.
    pub fn tiles(self) -> impl Iterator<Item = Self> {
        let cut =
            move |tile: Self| Self { low: tile.low.max(self.low), high: tile.high.min(self.high) };
        self.tile_numbers().map(Self::tile).map(cut)
    }
}

pub(super) fn center_of(grid: &Grid, column: IVec2) -> Vec2 {
    grid.corner(column) + grid.cell_size() / 2.0
}

/// From a cell's center to its corners.
pub(super) fn half_diagonal(grid: &Grid) -> f32 {
    grid.cell_size() * std::f32::consts::FRAC_1_SQRT_2
}

/// One threat's windows.
#[derive(Clone, Debug, Default)]
pub(super) struct Raster {
    pub patches: Vec<Patch>,
    pub marks: Vec<Mark>,
}

impl Raster {
    pub fn clear(&mut self) {
        self.patches.clear();
        self.marks.clear();
    }

    /// Any order is right; the order of [`Block::tiles`] and [`Block::columns`] is compact.
    pub fn push(&mut self, column: IVec2, mark: Mark) {
        let (tile, bit) = locate(column);
        match self.patches.last_mut() {
            Some(patch) if patch.tile == tile && patch.columns < bit => patch.columns |= bit,
            _ => self.patches.push(Patch { tile, columns: bit, first: self.marks.len() as u32 }),
        }
        self.marks.push(mark);
    }

    pub fn iter(&self) -> impl Iterator<Item = (IVec2, &Mark)> {
        let columns = self.patches.iter().flat_map(|&Patch { tile, columns, .. }| {
            let set = (0..TILE * TILE).filter(move |bit| columns >> bit & 1 == 1);
            set.map(move |bit| tile * TILE + IVec2::new(bit % TILE, bit / TILE))
        });
        columns.zip(&self.marks)
    }

    pub fn bounds(&self, grid: &Grid) -> Bounds {
        let tile = |patch: &Patch| Bounds {
            min: grid.corner(patch.tile * TILE),
            max: grid.corner((patch.tile + 1) * TILE),
        };
        self.patches.iter().map(tile).fold(Bounds::default(), Bounds::union)
    }
}
