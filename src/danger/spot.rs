//! A hazard that stays in one place, such as a blast. It has no window for each cell: the map only
//! lists the ground around it, and its shape and its shadows are found when a body asks.

use std::f32::consts::FRAC_PI_4;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::raster::{Raster, RasterTile, Stamping, TILE};
use crate::nav::{Grid, TileLayer};
use crate::util::math2d::{self, Bounds, rectangle};
use crate::util::work;

/// Its ground is listed by squares of two to this power columns on a side.
const SQUARE_BITS: i32 = 2;
/// A spread below this moves no shadow enough to matter, in meters.
pub(super) const NEGLIGIBLE_SPREAD: f32 = 0.15;
/// A source that rolls up to a wall stays this far from it, in meters.
const SHORT_OF_WALL: f32 = 0.03;

#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    /// The point that the harm comes from.
    pub source: Vec3,
    /// Feet that are further from it over the ground are clear, in meters.
    range: f32,
    pub stopped_by_walls: bool,
    /// How far off the source may be in each of eight headings, in meters.
    leeway: [f32; 8],
}

impl Spot {
    /// `spread` is how far off the source may be on open ground.
    pub fn new(source: Vec3, range: f32, spread: f32, stopped_by_walls: bool) -> Self {
        Self { source, range, stopped_by_walls, leeway: [spread; 8] }
    }

    /// The square of a column.
    #[inline]
    pub fn square_of(column: IVec2) -> IVec2 {
        column >> SQUARE_BITS
    }

    /// Lists its squares, and returns their ground.
    pub fn stamp(&mut self, job: &Stamping, out: &mut Raster) -> Bounds {
        self.keep_within_walls(job);
        let grid = job.terrain.grid();
        // Windows are asked for up to a cell from where a body is.
        let range = self.range + grid.cell_size();
        let ground = Bounds::around(self.source.xz(), range);
        let tile_at = |point| Self::square_of(grid.column_at(point)) >> TileLayer::BITS;
        for tile in rectangle(tile_at(ground.min), tile_at(ground.max)) {
            job.meter.add(work::TILE);
            let columns = squares_within(grid, tile, self.source.xz(), range);
            out.patches.extend((columns != 0).then_some(RasterTile { tile, columns, first: 0 }));
        }
        ground
    }

    fn keep_within_walls(&mut self, job: &Stamping) {
        let ways = self.leeway.iter_mut().enumerate();
        for (heading, meters) in ways.filter(|it| *it.1 > NEGLIGIBLE_SPREAD) {
            job.meter.add(2 * work::RAY);
            let end = self.source + way(heading) * *meters;
            if let Some(hit) = job.terrain.collision().sweep(self.source, end, 0.0) {
                *meters = (hit.fraction * *meters - SHORT_OF_WALL).max(0.0);
            }
        }
    }

    /// Where the source would be if it were up to `spread` meters off to either side, as seen from
    /// `feet`. That moves a shadow most.
    pub fn displaced(&self, feet: Vec3, spread: f32) -> [Vec3; 2] {
        let ahead = (math2d::quick_heading((feet - self.source).xz()) / FRAC_PI_4 + 8.5) as usize;
        [(ahead + 2) % 8, (ahead + 6) % 8]
            .map(|heading| self.source + way(heading) * self.leeway[heading].min(spread))
    }
}

fn way(heading: usize) -> Vec3 {
    const HALF: f32 = std::f32::consts::FRAC_1_SQRT_2;
    const SINES: [f32; 8] = [0.0, HALF, 1.0, HALF, 0.0, -HALF, -1.0, -HALF];
    Vec3::new(SINES[heading], 0.0, SINES[(heading + 2) % 8])
}

/// A bit for each square of a tile that a circle touches.
fn squares_within(grid: &Grid, tile: IVec2, center: Vec2, radius: f32) -> u64 {
    let side = grid.cell_size() * (1 << SQUARE_BITS) as f32;
    let center = (center - grid.corner((tile * TILE) << SQUARE_BITS)) / side;
    let row = |z: usize| {
        let beside = ((z as f32 + 0.5 - center.y).abs() - 0.5).max(0.0);
        let half_chord = ((radius / side).powi(2) - beside * beside).sqrt();
        // A row that the circle misses has no chord, and casts to no squares.
        let [first, end] = [center.x - half_chord, center.x + half_chord + 1.0]
            .map(|x| (x as u32).min(TILE as u32));
        ((1u32 << end) - (1 << first)) as u8
    };
    u64::from_le_bytes(std::array::from_fn(row))
}
