//! Packs one threat's windows into tiles of 8 × 8 columns.

use educe::Educe;
use glam::{IVec2, Vec2};

use super::subject::Coverage;
use crate::nav::{Grid, Terrain, TileLayer};
use crate::util::math2d::{Bounds, rectangle};
use crate::util::work::Meter;

const TILE_BITS: i32 = TileLayer::BITS;
pub(super) const TILE: i32 = TileLayer::SIDE;

/// What a stamp is made for.
pub(crate) struct Stamping<'a> {
    pub terrain: &'a Terrain,
    pub coverage: &'a Coverage,
    pub meter: &'a Meter,
}

/// A window as stored. Times count from the stamp's start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub floor: f32,
    pub from: f32,
    pub until: f32,
}

/// Intervals in one tile, at most one to a column. That of a listed hazard has squares for
/// columns, and no intervals.
#[derive(Clone, Copy, Debug)]
pub(super) struct RasterTile {
    pub tile: IVec2,
    /// A bit for each column that has an interval.
    pub columns: u64,
    /// Where its intervals begin; they follow in the order of the bits.
    pub first: u32,
}

impl RasterTile {
    /// The interval of one of its columns.
    #[inline]
    pub fn interval<'a>(&self, bit: u64, raster: &'a Raster) -> &'a Interval {
        debug_assert!(bit.is_power_of_two() && self.columns & bit != 0);
        &raster.intervals[(self.first + (self.columns & (bit - 1)).count_ones()) as usize]
    }
}

/// The tile of a column, and the column's bit in it.
pub(super) fn locate(column: IVec2) -> (IVec2, u64) {
    let within = column & (TILE - 1);
    (column >> TILE_BITS, 1 << (within.y * TILE + within.x))
}

/// The tiles that some ground touches.
pub(super) fn tiles_over(grid: &Grid, ground: Bounds) -> impl Iterator<Item = IVec2> + use<> {
    rectangle(grid.column_at(ground.min) >> TILE_BITS, grid.column_at(ground.max) >> TILE_BITS)
}

/// The ground under a square of columns that begins at `low`.
fn ground_of(grid: &Grid, low: IVec2, side: i32) -> Bounds {
    Bounds { min: grid.corner(low), max: grid.corner(low + side) }
}

pub(super) fn center_of(grid: &Grid, column: IVec2) -> Vec2 {
    grid.corner(column) + grid.cell_size() / 2.0
}

/// From a cell's center to its corners.
pub(super) fn half_diagonal(grid: &Grid) -> f32 {
    grid.cell_size() * std::f32::consts::FRAC_1_SQRT_2
}

/// One threat's windows.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(super) struct Raster {
    pub patches: Vec<RasterTile>,
    pub intervals: Vec<Interval>,
}

impl Raster {
    pub fn clear(&mut self) {
        self.patches.clear();
        self.intervals.clear();
    }

    /// Adds an interval for each of a tile's `columns`, given the number of its bit.
    #[inline]
    pub fn push(&mut self, tile: IVec2, columns: u64, interval: impl Fn(usize) -> Interval) {
        if columns == 0 {
            return;
        }
        let first = self.intervals.len();
        let mut bits = TileLayer::bits(columns);
        // A range has a known length, which spares each interval a check for room.
        self.intervals
            .extend((0..columns.count_ones()).map(|_| interval(bits.next().unwrap_or(0))));
        self.patches.push(RasterTile { tile, columns, first: first as u32 });
    }

    pub fn iter(&self) -> impl Iterator<Item = (IVec2, &Interval)> {
        let columns = self.patches.iter().flat_map(|&RasterTile { tile, columns, .. }| {
            TileLayer::bits(columns).map(move |bit| tile * TILE + TileLayer::offset(bit))
        });
        columns.zip(&self.intervals)
    }

    pub fn bounds(&self, grid: &Grid) -> Bounds {
        let tiles = self.patches.iter().map(|patch| ground_of(grid, patch.tile * TILE, TILE));
        tiles.fold(Bounds::default(), Bounds::union)
    }
}
