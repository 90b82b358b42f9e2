//! Finds by rays which cells of a tile the level shields from a point.

use std::cell::OnceCell;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::occlusion::{OcclusionIndex, RayHit};
use super::raster::{Cover, Stamping, TILE, ground_of};
use super::shelter::NEGLIGIBLE_SPREAD;
use super::subject::Subject;
use crate::nav::TileLayer;
use crate::util::math2d::{self, Bounds};
use crate::util::work;

/// Rays stop this short of a corner, which may lie on a wall's face, in meters.
const SHORT_OF_CORNER: f32 = 0.01;
/// Gaps narrower than this let no blast through, in meters.
const NARROWEST_GAP: f32 = 0.03;
/// Heads and legs are looked for at corners about this far apart, and at heights this far apart,
/// in meters.
const COARSE_SPACING: f32 = 0.5;
const COARSE_RISE: f32 = 0.7;
/// Cells share a corner's ray if their floors are this close, in meters: for chests, and for those.
const SAME_HEIGHT: f32 = 0.02;
const SAME_COARSE_HEIGHT: f32 = 0.08;
const EIGHTH_TURN: f32 = std::f32::consts::FRAC_PI_4;
/// The columns of a tile's first quarter.
const QUARTER: u64 = 0x0F0F_0F0F;
/// Corners along a tile's side.
const ROW: usize = TILE as usize + 1;

/// The columns of a tile that rays may reach, and those with each kind of [`Cover`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CoveredColumns {
    pub exposed: u64,
    pub partial: u64,
    pub edge: u64,
    pub doubtful: u64,
}

/// A point, and what stops the ray to it.
type Ray = (Vec3, Option<RayHit>);

/// The rays to a tile's corners at one height over the floor, each cast when it is first needed.
struct CornerRays<'a> {
    caster: &'a ShadowCaster<'a>,
    tile: IVec2,
    height: f32,
    /// How many cells apart the corners are.
    stride: i32,
    same_height: f32,
    rays: [Option<Ray>; ROW * ROW],
}

impl CornerRays<'_> {
    /// Those around a cell, in turning order.
    #[inline]
    fn around(&mut self, bit: usize, floor: f32) -> [Ray; 4] {
        let first = TileLayer::offset(bit) & !(self.stride - 1);
        let y = floor + self.height;
        let mut corner = |offset: IVec2| {
            let at = first + offset * self.stride;
            let known = &mut self.rays[at.y as usize * ROW + at.x as usize];
            match *known {
                Some(ray) if (ray.0.y - y).abs() <= self.same_height => ray,
                _ => {
                    let point = self.caster.job.terrain.grid().corner(self.tile * TILE + at);
                    *known.insert(self.caster.ray(math2d::lift(point, y)))
                }
            }
        };
        [corner(IVec2::ZERO), corner(IVec2::X), corner(IVec2::ONE), corner(IVec2::Y)]
    }
}

pub(super) struct ShadowCaster<'a> {
    job: &'a Stamping<'a>,
    source: Vec3,
    /// How far off the source may be, in meters.
    spread: f32,
    occlusion: OcclusionIndex<'a>,
    /// Other places the source may be, in eight directions.
    displaced: OnceCell<[Vec3; 8]>,
}

impl<'a> ShadowCaster<'a> {
    /// For bodies on some ground, whose floors lie between two heights.
    pub fn new(
        job: &'a Stamping<'a>,
        source: Vec3,
        spread: f32,
        ground: Bounds,
        (low, high): (f32, f32),
    ) -> Self {
        let knees = low + job.coverage.shortest * Subject::KNEES;
        let head = high + job.coverage.largest.height * Subject::HEAD;
        let occlusion = OcclusionIndex::new(job.terrain, source, ground, (knees, head), job.meter);
        Self { job, source, spread, occlusion, displaced: OnceCell::new() }
    }

    pub fn classify(&self, tile: IVec2, layer: &TileLayer) -> CoveredColumns {
        let mut found = CoveredColumns { exposed: self.clear(tile, layer), ..Default::default() };
        let shaded = layer.columns & !found.exposed;
        if shaded == 0 {
            return found;
        }
        let mut chests = self.corner_rays(tile, self.job.coverage.shortest * Subject::CHEST);
        for bit in TileLayer::bits(shaded) {
            self.job.meter.add(work::SHADED_CELL);
            let Some(cover) = self.cover(&chests.around(bit, layer.floors[bit])) else { continue };
            let with = |kind: bool| u64::from(kind) << bit;
            found.exposed |= with(cover <= Cover::Edge);
            found.edge |= with(cover == Cover::Edge);
            found.doubtful |= with(cover == Cover::Doubtful);
        }
        if !self.occlusion.only_walls {
            let edge = std::mem::take(&mut found.edge);
            found.partial = edge
                | self.seen_in_part(tile, layer, shaded & !found.exposed)
                | self.low_cover(tile, layer, shaded & found.exposed & !edge);
            found.exposed |= found.partial;
            found.doubtful &= !found.partial;
        }
        found
    }

    /// The columns to which every ray is surely free.
    fn clear(&self, tile: IVec2, layer: &TileLayer) -> u64 {
        let grid = self.job.terrain.grid();
        let low = tile * TILE;
        if layer.columns == 0 || self.occlusion.is_clear(ground_of(grid, low, TILE)) {
            return layer.columns;
        }
        let quarter = |bit: usize| {
            let columns = layer.columns & QUARTER << bit;
            let ground = || ground_of(grid, low + TileLayer::offset(bit), TILE / 2);
            if columns != 0 && self.occlusion.is_clear(ground()) { columns } else { 0 }
        };
        quarter(0) | quarter(4) | quarter(32) | quarter(36)
    }

    /// Of the columns in which the shortest body's chest is hidden, those where another part may
    /// not be.
    fn seen_in_part(&self, tile: IVec2, layer: &TileLayer, mut dark: u64) -> u64 {
        let all = dark;
        let shortest = self.job.coverage.shortest;
        let tallest = self.job.coverage.largest.height;
        if tallest != shortest {
            let mut chests = self.corner_rays(tile, tallest * Subject::CHEST);
            dark =
                TileLayer::select(dark, |bit| !self.is_lit(&chests.around(bit, layer.floors[bit])));
        }
        let lower = |height: &f32| Some(height - COARSE_RISE);
        let heads = std::iter::successors(Some(tallest * Subject::HEAD), lower)
            .take_while(|&height| height > shortest * Subject::CHEST);
        for height in heads.chain([shortest * Subject::KNEES]) {
            let mut rays = self.coarse_rays(tile, height);
            let is_dark = |bit| rays.around(bit, layer.floors[bit]).iter().all(|it| it.1.is_some());
            dark = TileLayer::select(dark, is_dark);
        }
        all & !dark
    }

    /// Of the columns in which chests are in sight, those where a body might hide by crouching.
    fn low_cover(&self, tile: IVec2, layer: &TileLayer, lit: u64) -> u64 {
        if !self.job.coverage.largest.can_crouch {
            return 0;
        }
        let head = self.job.coverage.shortest * Subject::CROUCHED * Subject::HEAD;
        let mut rays = self.coarse_rays(tile, head);
        TileLayer::select(lit, |bit| {
            rays.around(bit, layer.floors[bit]).iter().any(|it| it.1.is_some())
        })
    }

    fn corner_rays(&self, tile: IVec2, height: f32) -> CornerRays<'_> {
        CornerRays {
            caster: self,
            tile,
            height,
            stride: 1,
            same_height: SAME_HEIGHT,
            rays: [None; _],
        }
    }

    fn coarse_rays(&self, tile: IVec2, height: f32) -> CornerRays<'_> {
        let stride =
            if self.job.terrain.grid().cell_size() <= COARSE_SPACING / 2.0 { 2 } else { 1 };
        CornerRays { stride, same_height: SAME_COARSE_HEIGHT, ..self.corner_rays(tile, height) }
    }

    fn ray(&self, to: Vec3) -> Ray {
        if self.occlusion.is_clear_to(to.xz()) {
            return (to, None);
        }
        (to, self.occlusion.cast(self.short_of(to)))
    }

    fn short_of(&self, corner: Vec3) -> Vec3 {
        corner.move_towards(self.source, SHORT_OF_CORNER)
    }

    /// Whether any ray gets to a cell, given those to its corners.
    #[inline]
    fn is_lit(&self, corners: &[Ray; 4]) -> bool {
        corners.iter().any(|corner| corner.1.is_none())
            || (0..4).any(|side| self.leaks(&corners[side], &corners[(side + 1) % 4]))
    }

    /// The cover of a cell at the height of these rays to its corners.
    #[inline]
    fn cover(&self, corners: &[Ray; 4]) -> Option<Cover> {
        if corners.iter().all(|corner| corner.1.is_none()) {
            return Some(Cover::Open);
        }
        if self.is_lit(corners) {
            return Some(Cover::Edge);
        }
        if self.spread <= NEGLIGIBLE_SPREAD {
            return None;
        }
        // A shadow moves most when its source moves across the line of sight.
        let center = corners[0].0.midpoint(corners[2].0);
        let sources = self.displaced.get_or_init(|| std::array::from_fn(|at| self.displace(at)));
        let ahead = (math2d::heading((center - self.source).xz()) / EIGHTH_TURN + 8.5) as usize;
        let sees = |turn: usize| self.occlusion.sight(sources[(ahead + turn) % 8], center);
        (sees(2) || sees(6)).then_some(Cover::Doubtful)
    }

    fn displace(&self, index: usize) -> Vec3 {
        let Self { source, spread, .. } = *self;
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
        let way_a = a.0 - self.source;
        let way_b = b.0 - self.source;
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
