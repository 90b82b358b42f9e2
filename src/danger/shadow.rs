//! Stamps a hazard that spreads from a point, leaving out the cells that the level shields.

use std::cell::OnceCell;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::occlusion::{OcclusionIndex, RayHit};
use super::raster::{Cover, Interval, Raster, Stamping, TILE, center_of, ground_of, tiles_over};
use crate::nav::{Grid, TileLayer};
use crate::util::math2d::{self, Bounds};
use crate::util::work;

/// Rays stop this short of a corner, which may lie on a wall's face, in meters.
const SHORT_OF_CORNER: f32 = 0.01;
/// Gaps narrower than this let no blast through, in meters.
const NARROWEST_GAP: f32 = 0.03;
/// A spread below this moves no shadow by more than the fringe covers, in meters.
const NEGLIGIBLE_SPREAD: f32 = 0.15;
/// Cells whose floors differ by more than this are not neighbors, in meters.
const SAME_FLOOR: f32 = 1.0;
/// A corner's ray serves every cell whose floor is this close to its own, in meters.
const SAME_HEIGHT: f32 = 0.02;
const EIGHTH_TURN: f32 = std::f32::consts::FRAC_PI_4;
/// The columns of a tile's first quarter.
const QUARTER: u64 = 0x0F0F_0F0F;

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
    /// The columns that rays may reach, and of those the ones with each kind of cover.
    exposed: u64,
    low: u64,
    edge: u64,
    doubtful: u64,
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
                let covers = TileCover { tile, layer, exposed: 0, low: 0, edge: 0, doubtful: 0 };
                self.tiles.push(covers);
            }
            job.meter.add(work::TILE * self.tiles.len() as u64);
            let reached = self.tiles.iter().filter(|covers| covers.layer.columns != 0);
            let floors =
                reached.map(|it| it.layer.heights).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
            if let Some((low, high)) = floors {
                let heights = (low + job.coverage.crouched_chest, high + job.coverage.chest);
                let occlusion =
                    OcclusionIndex::new(job.terrain, hazard.source, ground, heights, job.meter);
                let caster = ShadowCaster { job, hazard, occlusion, displaced: OnceCell::new() };
                self.tiles.iter_mut().for_each(|covers| caster.classify(covers));
                self.tiles.iter().for_each(|covers| self.write(covers, hazard.span, out));
            }
            if !more {
                break;
            }
        }
    }

    fn write(&self, covers: &TileCover, (from, until): (f32, f32), out: &mut Raster) {
        let &TileCover { tile, ref layer, exposed, low, edge, doubtful } = covers;
        let interval =
            |bit: usize, cover| Interval { floor: layer.floors[bit], from, until, cover };
        if exposed & !(low | edge) == layer.columns {
            return out.push(tile, exposed, |bit| interval(bit, Cover::Open));
        }
        let dark = layer.columns & !exposed & !doubtful;
        let fringe = TileLayer::select(dark, |bit| self.borders_exposed(covers, bit));
        let kinds = [
            (low, Cover::Low),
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
            TileLayer::bits(other.exposed & near)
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

/// A point, and what stops the ray to it.
type Ray = (Vec3, Option<RayHit>);

struct ShadowCaster<'a> {
    job: &'a Stamping<'a>,
    hazard: &'a PointSource<'a>,
    occlusion: OcclusionIndex<'a>,
    /// Other places the source may be, in eight directions.
    displaced: OnceCell<[Vec3; 8]>,
}

impl ShadowCaster<'_> {
    fn classify(&self, covers: &mut TileCover) {
        let grid = self.job.terrain.grid();
        let low = covers.tile * TILE;
        let columns = covers.layer.columns;
        if columns == 0 || self.occlusion.is_clear(ground_of(grid, low, TILE)) {
            covers.exposed = columns;
            return;
        }
        for bit in [0, 4, 32, 36] {
            let quarter = columns & QUARTER << bit;
            let ground = || ground_of(grid, low + TileLayer::offset(bit), TILE / 2);
            if quarter != 0 && self.occlusion.is_clear(ground()) {
                covers.exposed |= quarter;
            }
        }
        const ROW: usize = TILE as usize + 1;
        let mut rays: [Option<Ray>; ROW * ROW] = [None; _];
        for bit in TileLayer::bits(columns & !covers.exposed) {
            self.job.meter.add(work::SHADED_CELL);
            let at = TileLayer::offset(bit);
            let chest = covers.layer.floors[bit] + self.job.coverage.chest;
            let mut corner = |offset: IVec2| {
                let at = at + offset;
                let known = &mut rays[at.y as usize * ROW + at.x as usize];
                match *known {
                    Some(ray) if (ray.0.y - chest).abs() <= SAME_HEIGHT => ray,
                    _ => *known.insert(self.ray(math2d::lift(grid.corner(low + at), chest))),
                }
            };
            let corners =
                [corner(IVec2::ZERO), corner(IVec2::X), corner(IVec2::ONE), corner(IVec2::Y)];
            let Some(cover) = self.cover(&corners) else { continue };
            let with = |kind: bool| u64::from(kind) << bit;
            covers.exposed |= with(cover <= Cover::Edge);
            covers.low |= with(cover == Cover::Low);
            covers.edge |= with(cover == Cover::Edge);
            covers.doubtful |= with(cover == Cover::Doubtful);
        }
    }

    fn ray(&self, to: Vec3) -> Ray {
        if self.occlusion.is_clear_to(to.xz()) {
            return (to, None);
        }
        (to, self.occlusion.cast(self.short_of(to)))
    }

    fn short_of(&self, corner: Vec3) -> Vec3 {
        corner.move_towards(self.hazard.source, SHORT_OF_CORNER)
    }

    /// The cover of a cell, given the rays to its corners in turning order.
    #[inline]
    fn cover(&self, corners: &[Ray; 4]) -> Option<Cover> {
        let center = corners[0].0.midpoint(corners[2].0);
        let coverage = self.job.coverage;
        let lit = corners.iter().filter(|corner| corner.1.is_none()).count();
        if lit == corners.len() {
            let drop = Vec3::Y * (coverage.chest - coverage.crouched_chest);
            let hidden = |point: Vec3| self.ray(point - drop).1.is_some();
            let hides = coverage.largest.can_crouch
                && !self.occlusion.only_walls
                && hidden(center)
                && corners.iter().all(|corner| hidden(corner.0));
            return Some(if hides { Cover::Low } else { Cover::Open });
        }
        if lit > 0 || (0..4).any(|side| self.leaks(&corners[side], &corners[(side + 1) % 4])) {
            return Some(Cover::Edge);
        }
        if self.hazard.spread <= NEGLIGIBLE_SPREAD {
            return None;
        }
        // A shadow moves most when its source moves across the line of sight.
        let sources = self.displaced.get_or_init(|| std::array::from_fn(|at| self.displace(at)));
        let ahead =
            (math2d::heading((center - self.hazard.source).xz()) / EIGHTH_TURN + 8.5) as usize;
        let sees = |turn: usize| self.occlusion.sight(sources[(ahead + turn) % 8], center);
        (sees(2) || sees(6)).then_some(Cover::Doubtful)
    }

    fn displace(&self, index: usize) -> Vec3 {
        let PointSource { source, spread, .. } = *self.hazard;
        let way = math2d::lift(math2d::direction(index as f32 * EIGHTH_TURN), 0.0);
        self.job.meter.add(work::RAY);
        let hit = self.job.terrain.collision().sweep(source, source + way * spread, 0.0);
        source + way * hit.map_or(spread, |hit| hit.fraction * spread - NARROWEST_GAP).max(0.0)
    }

    /// Whether a ray passes between two shadowed points, through a gap between their occluders.
    #[inline]
    fn leaks(&self, a: &Ray, b: &Ray) -> bool {
        let (Some(first), Some(second)) = (a.1, b.1) else { return true };
        // The shadow of one convex piece is convex.
        (first.piece.is_none() || first.piece != second.piece) && self.seek_gap(a, first, b, second)
    }

    fn seek_gap(&self, a: &Ray, first: RayHit, b: &Ray, second: RayHit) -> bool {
        let way_a = a.0 - self.hazard.source;
        let way_b = b.0 - self.hazard.source;
        let sine = way_a.normalize_or_zero().cross(way_b.normalize_or_zero()).length();
        let gap = sine * (way_a.length() * first.fraction).max(way_b.length() * second.fraction);
        if gap < NARROWEST_GAP
            || a.0.distance(b.0) < NARROWEST_GAP
            || self.occlusion.also_stops(first, self.short_of(b.0))
            || self.occlusion.also_stops(second, self.short_of(a.0))
        {
            return false;
        }
        let middle = self.ray(a.0.midpoint(b.0));
        self.leaks(a, &middle) || self.leaks(&middle, b)
    }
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
