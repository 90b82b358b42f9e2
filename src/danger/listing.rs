//! Lists the ground of a hazard that has no window for each cell, by coarse squares. Its shape, its
//! times and its shadows are found when a body on that ground asks.

use glam::{IVec2, Vec2};

use super::raster::{Raster, RasterTile, Stamping, TILE};
use crate::nav::{Grid, TileLayer};
use crate::util::math2d::{Bounds, rectangle};
use crate::util::work;

/// A square is two to this power columns on a side.
const SQUARE_BITS: i32 = 2;
/// A strip is listed in pieces of about this many meters, so that few tiles are tried in vain.
const PIECE: f32 = 24.0;

/// The ground within `reach` meters of a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    pub from: Vec2,
    pub to: Vec2,
    pub reach: f32,
}

impl Strip {
    pub fn disc(center: Vec2, reach: f32) -> Self {
        Self { from: center, to: center, reach }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::between(self.from, self.to).widened(self.reach)
    }

    /// Adds its squares, and returns their ground. [`merge`] must follow the last strip.
    pub fn list(self, job: &Stamping, out: &mut Raster) -> Bounds {
        let grid = job.terrain.grid();
        // Windows are asked for up to a cell from where a body is.
        let wide = Self { reach: self.reach + grid.cell_size(), ..self };
        let count = (wide.from.distance(wide.to) / PIECE.max(wide.reach)).ceil().max(1.0);
        let at = |piece: u32| wide.from.lerp(wide.to, piece as f32 / count);
        let tile_at = |point| square_of(grid.column_at(point)) >> TileLayer::BITS;
        for piece in (0..count as u32).map(|it| Self { from: at(it), to: at(it + 1), ..wide }) {
            let Bounds { min, max } = piece.bounds();
            for tile in rectangle(tile_at(min), tile_at(max)) {
                job.meter.add(work::TILE);
                let columns = piece.squares_in(grid, tile);
                out.patches.extend((columns != 0).then_some(RasterTile {
                    tile,
                    columns,
                    first: 0,
                }));
            }
        }
        wide.bounds()
    }

    /// A bit for each square of a tile that it touches, and maybe for a few beside those.
    fn squares_in(&self, grid: &Grid, tile: IVec2) -> u64 {
        let side = grid.cell_size() * (1 << SQUARE_BITS) as f32;
        let corner = grid.corner((tile * TILE) << SQUARE_BITS);
        let [from, to] = [self.from, self.to].map(|it| (it - corner) / side);
        let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
        let reach = self.reach / side;
        let row = |z: usize| {
            let (top, bottom) = (z as f32, z as f32 + 1.0);
            let beside = (low.y - bottom).max(top - high.y);
            if beside > reach {
                return 0;
            }
            let half_chord = (reach * reach - beside.max(0.0).powi(2)).sqrt();
            let x_at = |z: f32| low.x + (high.x - low.x) * (z - low.y) / (high.y - low.y);
            let a = if top - reach > low.y { x_at((top - reach).min(high.y)) } else { low.x };
            let b =
                if bottom + reach < high.y { x_at((bottom + reach).max(low.y)) } else { high.x };
            let [first, end] = [a.min(b) - half_chord, a.max(b) + half_chord + 1.0]
                .map(|x| (x as u32).min(TILE as u32));
            ((1u32 << end) - (1 << first)) as u8
        };
        u64::from_le_bytes(std::array::from_fn(row))
    }
}

/// The square of a column.
#[inline]
pub(super) fn square_of(column: IVec2) -> IVec2 {
    column >> SQUARE_BITS
}

/// Leaves one patch for each tile.
pub(super) fn merge(out: &mut Raster) {
    out.patches.sort_unstable_by_key(|patch| (patch.tile.y, patch.tile.x));
    out.patches.dedup_by(|next, kept| {
        let is_same = next.tile == kept.tile;
        kept.columns |= if is_same { next.columns } else { 0 };
        is_same
    });
}

/// Every column of the squares that are listed.
pub(super) fn columns(listed: &Raster) -> impl Iterator<Item = IVec2> {
    let squares = listed.patches.iter().flat_map(|&RasterTile { tile, columns, .. }| {
        TileLayer::bits(columns).map(move |bit| tile * TILE + TileLayer::offset(bit))
    });
    squares.flat_map(|it| rectangle(it << SQUARE_BITS, ((it + 1) << SQUARE_BITS) - 1))
}
