//! Stamps a hazard that spreads from a point, leaving out the cells that the level shields.

use glam::{IVec2, Vec2, Vec3};

use super::caster::{CoveredColumns, ShadowCaster};
use super::raster::{Cover, Interval, Raster, Stamping, TILE, center_of, tiles_over};
use crate::nav::{Grid, TileLayer};
use crate::util::math2d::{self, Bounds};
use crate::util::work;

/// Cells whose floors differ by more than this are not neighbors, in meters.
const SAME_FLOOR: f32 = 1.0;

/// A hazard that travels in straight lines from `source`.
pub(super) struct PointSource<'a> {
    pub source: Vec3,
    /// How far off the source may be, in meters.
    pub spread: f32,
    pub bounds: Bounds,
    pub span: (f32, f32),
    /// The columns of a layer that it reaches, walls aside, given the center of the first.
    pub reaches: &'a dyn Fn(Vec2, &TileLayer) -> u64,
}

/// The cells of one tile and layer that are within reach.
#[derive(Clone, Debug)]
struct TileCover {
    tile: IVec2,
    layer: TileLayer,
    columns: CoveredColumns,
}

/// Scratch memory for casting shadows.
#[derive(Clone, Debug, Default)]
pub(super) struct Shadows {
    /// Every tile of the hazard's bounds, row after row.
    tiles: Vec<TileCover>,
}

impl Shadows {
    pub fn reserve(&mut self, tiles: usize) {
        self.tiles.reserve(tiles);
    }

    pub fn stamp(&mut self, job: &Stamping, hazard: &PointSource, out: &mut Raster) {
        let grid = job.terrain.grid();
        let [first, last] = [hazard.bounds.min, hazard.bounds.max].map(|at| grid.column_at(at));
        let ground = Bounds { min: grid.corner(first), max: grid.corner(last + 1) };
        for depth in 0.. {
            let mut more = false;
            self.tiles.clear();
            for tile in tiles_over(grid, hazard.bounds) {
                let mut layer = TileLayer::EMPTY;
                more |= read_in_reach(grid, hazard, tile, depth, &mut layer);
                self.tiles.push(TileCover { tile, layer, columns: CoveredColumns::default() });
            }
            job.meter.add(work::TILE * self.tiles.len() as u64);
            let reached = self.tiles.iter().filter(|covers| covers.layer.columns != 0);
            let floors =
                reached.map(|it| it.layer.heights).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
            if let Some(floors) = floors {
                let caster = ShadowCaster::new(job, hazard.source, hazard.spread, ground, floors);
                for covers in &mut self.tiles {
                    covers.columns = caster.classify(covers.tile, &covers.layer);
                }
                self.tiles.iter().for_each(|covers| self.write(covers, hazard.span, out));
            }
            if !more {
                break;
            }
        }
    }

    fn write(&self, covers: &TileCover, (from, until): (f32, f32), out: &mut Raster) {
        let &TileCover { tile, ref layer, columns } = covers;
        let CoveredColumns { exposed, partial, edge, doubtful } = columns;
        let interval =
            |bit: usize, cover| Interval { floor: layer.floors[bit], from, until, cover };
        if exposed & !(partial | edge) == layer.columns {
            return out.push(tile, exposed, |bit| interval(bit, Cover::Open));
        }
        let dark = layer.columns & !exposed & !doubtful;
        let fringe = TileLayer::select(dark, |bit| self.borders_exposed(covers, bit));
        let kinds = [
            (partial, Cover::Partial),
            (edge, Cover::Edge),
            (exposed, Cover::Open),
            (doubtful, Cover::Doubtful),
        ];
        out.push(tile, exposed | doubtful | fringe, |bit| {
            let kind = kinds.iter().find(|kind| kind.0 >> bit & 1 == 1);
            interval(bit, kind.map_or(Cover::Fringe, |kind| kind.1))
        });
    }

    /// Whether a cell is next to one that is exposed.
    fn borders_exposed(&self, covers: &TileCover, bit: usize) -> bool {
        let (Some(first), Some(last)) = (self.tiles.first(), self.tiles.last()) else {
            return false;
        };
        let at = TileLayer::offset(bit);
        let size = last.tile - first.tile + 1;
        // Its nine neighbors lie in at most four tiles.
        math2d::rectangle((at - 1) >> TileLayer::BITS, (at + 1) >> TileLayer::BITS).any(|step| {
            let place = covers.tile + step - first.tile;
            if place.min_element() < 0 || place.cmpge(size).any() {
                return false;
            }
            let other = &self.tiles[(place.y * size.x + place.x) as usize];
            let within = at - step * TILE;
            let row = u64::from((0b111u32 << (within.x + 1) >> 2) as u8);
            let near =
                (u128::from(row * 0x01_0101) << ((within.y + 1) * TILE) >> (2 * TILE)) as u64;
            TileLayer::bits(other.columns.exposed & near)
                .any(|lit| (other.layer.floors[lit] - covers.layer.floors[bit]).abs() < SAME_FLOOR)
        })
    }
}

/// Reads the floors in reach that have `depth` others in reach under them, and returns whether
/// there are more above.
fn read_in_reach(
    grid: &Grid,
    hazard: &PointSource,
    tile: IVec2,
    depth: u8,
    out: &mut TileLayer,
) -> bool {
    let center = center_of(grid, tile * TILE);
    if !grid.read_layer(tile, 0, out) {
        out.columns =
            if depth == 0 && out.columns != 0 { (hazard.reaches)(center, out) } else { 0 };
        return false;
    }
    let mut under = [0; TileLayer::AREA];
    *out = TileLayer::EMPTY;
    grid.visit_layers(tile, |layer| {
        for bit in TileLayer::bits((hazard.reaches)(center, layer)) {
            if under[bit] == depth {
                out.put(bit, layer.floors[bit]);
            }
            under[bit] += 1;
        }
    });
    under.iter().any(|&count| count > depth + 1)
}

/// Stamps a hazard that walls do not stop.
pub(super) fn stamp_unshielded(grid: &Grid, hazard: &PointSource, out: &mut Raster) {
    let (from, until) = hazard.span;
    for tile in tiles_over(grid, hazard.bounds) {
        grid.visit_layers(tile, |layer| {
            let interval =
                |bit| Interval { floor: layer.floors[bit], from, until, cover: Cover::Open };
            out.push(tile, (hazard.reaches)(center_of(grid, tile * TILE), layer), interval);
        });
    }
}
