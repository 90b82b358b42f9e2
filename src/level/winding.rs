//! Tells which side of a level's faces is the front.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::shells::Shells;
use super::{Collision, Level, Piece, leaves_in};
use crate::util::{math2d, portable};

/// So many upright lines through the level vote.
const LINES: usize = 512;
/// A level is turned over only if that wins by so many votes to one.
const MAJORITY: usize = 3;
/// Closed meshes turn a level over only with so many votes.
const QUORUM: usize = 64;
/// A face votes if the sine of its normal's angle to the ground is more than this.
const LEVEL: f32 = 0.5;
/// A line counts at most this many faces.
const MAX_CROSSINGS: usize = 256;
/// Two faces are one sheet if they are closer than the first, and have room for a body between them
/// if they are farther apart than the second, in meters.
const SHEET: f32 = 0.01;
const ROOMY: f32 = 1.5;
/// So many level rays, of this length in meters, look for the backs of faces.
const RAYS: u8 = 8;
/// A long block that lacks one long side shows its back to so many at the least.
const BACKS: usize = 3;
const RAY_LENGTH: f32 = 100.0;

fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// Where an upright line passes through a face, and whether that points up.
type Crossing = (f32, bool);

/// Whether the level is wound the wrong way as a whole. A closed mesh that is wound the wrong way
/// may be a room, so the open ones are asked first, and the closed ones only if there are many.
pub(super) fn is_upside_down(pieces: &[Piece], shells: &Shells) -> bool {
    let [wrong, right] = poll(pieces, |index| shells.is_open(index));
    if wrong + right > 0 {
        return wrong > MAJORITY * right;
    }
    let [wrong, right] = poll(pieces, |_| true);
    wrong >= QUORUM && wrong > MAJORITY * right
}

/// How many upright lines through the chosen pieces find them wound the wrong way, and the right way.
fn poll(pieces: &[Piece], chosen: impl Fn(usize) -> bool) -> [usize; 2] {
    let faces = || {
        let pieces = pieces.iter().enumerate().filter(|it| chosen(it.0));
        pieces.filter_map(|it| it.1.as_triangle()).filter(|&face| normal(face).y.abs() > LEVEL)
    };
    let stride = faces().count().div_ceil(LINES).max(1);
    // Off the middle, which may lie on an edge of the faces above and below.
    let places: Vec<Vec2> =
        faces().step_by(stride).map(|[a, b, c]| (a * 0.29 + b * 0.34 + c * 0.37).xz()).collect();
    let flat = |low: Vec2, high: Vec2| Aabb::new(math2d::lift(low, -1.0), math2d::lift(high, 1.0));
    let tree = Bvh::from_leaves(
        BvhBuildStrategy::Binned,
        &places.iter().map(|&it| flat(it, it)).collect::<Vec<_>>(),
    );
    let mut lines = vec![Vec::new(); places.len()];
    for face in faces() {
        let [a, b, c] = face.map(Vec3::xz);
        for index in leaves_in(&tree, flat(a.min(b).min(c), a.max(b).max(c))) {
            let [a, b, c] = [a, b, c].map(|corner| corner - places[index as usize]);
            let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            if weights.min_element() > 0.0 || weights.max_element() < 0.0 {
                let height = weights.dot(Vec3::from(face.map(|it| it.y))) / weights.element_sum();
                let line = &mut lines[index as usize];
                line.extend((line.len() < MAX_CROSSINGS).then_some((height, normal(face).y > 0.0)));
            }
        }
    }
    let votes: Vec<i32> = lines.iter_mut().map(|line| vote(line)).collect();
    [-1, 1].map(|side| votes.iter().filter(|vote| vote.signum() == side).count())
}

/// Positive if the winding looks right, and negative if it looks wrong.
fn vote(line: &mut [Crossing]) -> i32 {
    line.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let sign = |is_right: bool| if is_right { 1 } else { -1 };
    // Ground with nothing to enclose it faces up.
    if let [(_, first), ..] = *line
        && line.iter().all(|crossing| crossing.1 == first)
    {
        return sign(first);
    }
    // A thin layer between two roomy ones is a slab, and its top faces up.
    let gap = |at: usize| {
        line.get(at).zip(line.get(at.wrapping_sub(1))).map_or(f32::INFINITY, |(a, b)| a.0 - b.0)
    };
    let is_slab = |&top: &usize| {
        line[top].1 != line[top - 1].1
            && (SHEET..ROOMY).contains(&gap(top))
            && gap(top - 1).min(gap(top + 1)) >= ROOMY
    };
    (1..line.len()).filter(is_slab).map(|top| sign(line[top].1)).sum()
}

impl Level {
    /// Whether a point sees the backs of one-sided faces in over a third of the level directions, as
    /// it does inside a solid whose mesh has holes.
    pub(crate) fn is_behind_faces(&self, point: Vec3) -> bool {
        let sees_back = |ray: &u8| {
            // Off the axes, along which levels are drawn.
            let way = math2d::lift(
                portable::from_angle((f32::from(*ray) + 0.3) * TAU / f32::from(RAYS)),
                0.0,
            );
            let hit = self.sweep(point, point + way * RAY_LENGTH, 0.0).and_then(|hit| hit.piece);
            let piece = hit.map(|index| &self.pieces[index as usize]);
            let sheet = piece.filter(|it| it.base.is_none() && !it.two_sided);
            sheet.and_then(Piece::as_triangle).is_some_and(|face| normal(face).dot(way) > 0.0)
        };
        let mut backs = 0;
        for ray in 0..RAYS {
            backs += usize::from(sees_back(&ray));
            if backs == BACKS || backs + usize::from(RAYS - 1 - ray) < BACKS {
                break;
            }
        }
        backs == BACKS
    }
}
