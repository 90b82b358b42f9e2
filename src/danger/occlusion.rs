//! Casts many rays from one point. The pieces around it are sorted into sectors once, so that a ray
//! over open ground costs one comparison, and any other is tried against a few pieces.

use std::cell::Cell;

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;

use crate::level::{Collision, Piece};
use crate::nav::Terrain;
use crate::util::math2d::Bounds;
use crate::util::work::{self, Meter};

/// Sectors in a quarter turn, and in a whole one.
const QUARTER: usize = 16;
const SECTORS: usize = 4 * QUARTER;
/// Among more pieces than this, the level's own tree is as quick.
const MAX_PIECES: usize = u128::BITS as usize;
/// Widens each piece by more than any rounding, as a share of the coordinates and in meters.
const SLACK: (f32, f32) = (8.0 * f32::EPSILON, 1e-3);

#[derive(Clone, Copy)]
struct Occluder<'a> {
    piece: &'a Piece,
    /// The origin of the piece's level.
    origin: Vec3,
    /// Its box, as seen from the source.
    low: Vec3A,
    high: Vec3A,
}

/// Where a ray is stopped, and by which convex piece if that is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RayHit {
    pub fraction: f32,
    pub piece: Option<u32>,
}

pub(super) struct OcclusionIndex<'a> {
    source: Vec3,
    /// Whether the height of a ray's end makes no difference: all around are whole walls.
    pub only_walls: bool,
    level: &'a dyn Collision,
    meter: &'a Meter,
    occluders: ArrayVec<Occluder<'a>, MAX_PIECES>,
    /// False if the pieces did not fit, or are the game's own. Rays then ask the level.
    complete: bool,
    /// A bit for each occluder in a sector.
    sectors: [u128; SECTORS],
    /// How far each sector is empty, in meters along x plus meters along z.
    open: [f32; SECTORS],
    /// The occluder that stopped the last ray, which is likely to stop the next.
    last: Cell<u128>,
}

impl<'a> OcclusionIndex<'a> {
    /// For rays that end over `ground`, between two `heights`.
    pub fn new(
        terrain: &'a Terrain,
        source: Vec3,
        ground: Bounds,
        heights: (f32, f32),
        meter: &'a Meter,
    ) -> Self {
        let mut occlusion = Self {
            source,
            only_walls: true,
            level: terrain.collision(),
            meter,
            occluders: ArrayVec::new(),
            complete: true,
            sectors: [0; SECTORS],
            open: [f32::INFINITY; SECTORS],
            last: Cell::new(0),
        };
        let slack = source.abs().max_element() * SLACK.0 + SLACK.1;
        let space = Aabb::new(
            Vec3::new(ground.min.x, heights.0, ground.min.y).min(source) - slack,
            Vec3::new(ground.max.x, heights.1, ground.max.y).max(source) + slack,
        );
        let known = terrain.visit_pieces(&space, |piece, origin| {
            let bounds = piece.bounds().translated(origin);
            occlusion.only_walls &= piece.is_upright()
                && bounds.mins.y <= space.mins.y
                && bounds.maxs.y >= space.maxs.y;
            let low = bounds.mins - source - slack;
            let high = bounds.maxs - source + slack;
            occlusion.add(Occluder { piece, origin, low: low.into(), high: high.into() });
        });
        if !known {
            occlusion.only_walls = false;
            occlusion.complete = false;
            occlusion.open = [0.0; SECTORS];
        }
        occlusion
    }

    fn add(&mut self, occluder: Occluder<'a>) {
        self.meter.add(work::OCCLUDER);
        let bit = 1u128.unbounded_shl(self.occluders.len() as u32);
        self.complete &= self.occluders.try_push(occluder).is_ok();
        let low = occluder.low.xz();
        let high = occluder.high.xz();
        let gap = low.max(-high).max(Vec2::ZERO);
        for sector in sectors_over(low, high) {
            // The greatest shares of x and of z in a way that leads into this sector.
            let step = sector % QUARTER;
            let step = if (sector / QUARTER).is_multiple_of(2) { step } else { QUARTER - 1 - step };
            let shares = Vec2::new((QUARTER - step) as f32, (step + 1) as f32) / QUARTER as f32;
            let nearest = (gap / shares).max_element().max(gap.element_sum());
            self.open[sector] = self.open[sector].min(nearest);
            self.sectors[sector] |= bit;
        }
    }

    /// Whether every ray to some ground is surely free.
    pub fn is_clear(&self, ground: Bounds) -> bool {
        let low = ground.min - self.source.xz();
        let high = ground.max - self.source.xz();
        let farthest = low.abs().max(high.abs()).element_sum();
        self.complete && self.occluders.is_empty()
            || sectors_over(low, high).all(|it| farthest < self.open[it])
    }

    /// Whether the ray to a point is surely free.
    #[inline]
    pub fn is_clear_to(&self, point: Vec2) -> bool {
        let way = point - self.source.xz();
        way.abs().element_sum() < self.open[bearing(way) as usize % SECTORS]
    }

    /// Something that stops the ray to a point; not always the first.
    pub fn cast(&self, to: Vec3) -> Option<RayHit> {
        let sector = bearing((to - self.source).xz()) as usize % SECTORS;
        self.try_occluders(self.source, to, self.sectors[sector])
    }

    /// Whether the piece that stopped one ray surely stops the ray to another point too.
    pub fn also_stops(&self, stop: RayHit, to: Vec3) -> bool {
        let piece = stop.piece.filter(|_| self.complete);
        piece.is_some_and(|index| self.try_occluders(self.source, to, 1 << index).is_some())
    }

    /// Whether nothing lies between two points that are within the index's ground and heights.
    pub fn sight(&self, from: Vec3, to: Vec3) -> bool {
        if !self.complete {
            self.meter.add(work::RAY);
            return self.level.sight(from, to);
        }
        let all = u128::MAX.unbounded_shr(self.occluders.remaining_capacity() as u32);
        self.try_occluders(from, to, all).is_none()
    }

    fn try_occluders(&self, from: Vec3, to: Vec3, among: u128) -> Option<RayHit> {
        if !self.complete {
            self.meter.add(work::RAY);
            let hit = self.level.sweep(from, to, 0.0)?;
            return Some(RayHit { fraction: hit.fraction, piece: hit.piece });
        }
        self.meter.add(work::INDEXED_RAY);
        let start = Vec3A::from(from - self.source);
        let per_way = Vec3A::from(to - from).recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30));
        for mut left in [among & self.last.get(), among & !self.last.get()] {
            while left != 0 {
                let index = left.trailing_zeros();
                left &= left - 1;
                let Occluder { piece, origin, low, high } = &self.occluders[index as usize];
                let a = (low - start) * per_way;
                let b = (high - start) * per_way;
                let enter = a.min(b).max(Vec3A::ZERO);
                let leave = a.max(b).min(Vec3A::ONE);
                if enter.max_element() <= leave.min_element()
                    && let Some(fraction) = piece.stops(from - origin, to - origin)
                {
                    self.last.set(1 << index);
                    return Some(RayHit { fraction, piece: Some(index) });
                }
            }
        }
        None
    }
}

/// Rises with a way's angle from 0 to [`SECTORS`], and needs no arc tangent.
#[inline]
fn bearing(way: Vec2) -> f32 {
    let share = way.y / (way.abs().element_sum() + f32::MIN_POSITIVE);
    let quarters = match (way.x >= 0.0, way.y >= 0.0) {
        (true, true) => share,
        (true, false) => 4.0 + share,
        (false, _) => 2.0 - share,
    };
    quarters * QUARTER as f32
}

/// The sectors that a rectangle touches.
fn sectors_over(low: Vec2, high: Vec2) -> impl Iterator<Item = usize> {
    let whole = SECTORS as f32;
    let (first, count) = if low.cmple(Vec2::ZERO).all() && high.cmpge(Vec2::ZERO).all() {
        (0, SECTORS)
    } else {
        // One that lies across the start of the turn is counted on past its end.
        let across = low.x > 0.0 && low.y < 0.0 && high.y >= 0.0;
        let corners = [low, high, low.with_y(high.y), high.with_y(low.y)].map(bearing);
        let corners = corners.map(|it| if across && it < whole / 2.0 { it + whole } else { it });
        let corners = glam::Vec4::from_array(corners);
        let first = corners.min_element() as usize;
        (first, corners.max_element() as usize + 1 - first)
    };
    (first..first + count).map(|sector| sector % SECTORS)
}
