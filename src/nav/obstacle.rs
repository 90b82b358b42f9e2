//! Boxes that stand on the floor and are not baked into the grid: standing vehicles, props, and
//! what an agent has run into.

use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::util::broadphase::Broadphase;
use crate::util::math2d::{self, Bounds};

/// A box is stepped over if its top is at most this far above the feet, and passed under if its
/// bottom is at least this far above them, in meters.
const STEP: f32 = 0.4;
const HEADROOM: f32 = 1.8;
/// Bodies keep this much further from a box, since one that grazes it may stick, in meters.
const SKIN: f32 = 0.05;
/// Forgives rounding, so that a body can walk along a side, in meters.
const TOLERANCE: f32 = 0.002;

/// An upright box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Obstacle {
    /// The middle of its bottom.
    pub base: Vec3,
    /// Half its width and half its length.
    pub half_size: Vec2,
    pub height: f32,
    /// A unit vector along its length.
    pub forward: Vec2,
}

impl Obstacle {
    pub fn ground(&self) -> Bounds {
        let Self { half_size, forward, .. } = *self;
        let reach = forward.abs() * half_size.y + forward.perp().abs() * half_size.x;
        Bounds { min: self.base.xz() - reach, max: self.base.xz() + reach }
    }

    fn local(&self, point: Vec2) -> Vec2 {
        math2d::seen_along(point - self.base.xz(), self.forward)
    }

    /// Whether it is in the way of feet anywhere between two heights.
    fn is_level_with(&self, a: f32, b: f32) -> bool {
        a.min(b) + STEP < self.base.y + self.height && self.base.y < a.max(b) + HEADROOM
    }

    /// Meters from a point to its footprint; negative inside it.
    pub fn distance(&self, point: Vec2) -> f32 {
        math2d::rectangle_distance(self.local(point), self.half_size)
    }

    /// The direction in which that distance grows.
    fn outward(&self, point: Vec2) -> Vec2 {
        let local = self.local(point);
        let beyond = local.abs() - self.half_size;
        let nearest_side = if beyond.x > beyond.y { Vec2::X } else { Vec2::Y };
        let way = beyond.max(Vec2::ZERO).normalize_or(nearest_side) * local.signum();
        math2d::placed_along(way, self.forward)
    }

    /// The share of a straight walk that keeps `room` meters from it: exactly 1 if all does. A body
    /// that starts with less room may keep what it has.
    fn free_share(&self, from: Vec2, to: Vec2, room: f32) -> f32 {
        if self.distance(from) < room {
            let gains_room = self.outward(from).dot(to - from) >= -TOLERANCE;
            return f32::from(gains_room);
        }
        let half = self.half_size;
        let [from, to] = [from, to].map(|it| self.local(it));
        let room = room - TOLERANCE;
        let entry = |half: Vec2| {
            let (enter, leave) = math2d::rectangle_span(from, to - from, half);
            (enter.max(0.0) <= leave.min(1.0)).then_some(enter.clamp(0.0, 1.0 - f32::EPSILON))
        };
        let Some(share) = entry(half + room) else { return 1.0 };
        // The corners of the widened box are round.
        let brushes = |corner: Vec2| {
            from.lerp(to, math2d::closest_share(from, to, corner)).distance(corner) < room
        };
        let mirrored = half * Vec2::new(1.0, -1.0);
        let meets = entry(half).is_some()
            || math2d::rectangle_distance(to, half) < room
            || [half, -half, mirrored, -mirrored].into_iter().any(brushes);
        if meets { share } else { 1.0 }
    }

    /// Whether it lies between two points. It hides nothing from a source inside it.
    fn hides(&self, source: Vec3, target: Vec3) -> bool {
        let from = self.local(source.xz());
        let level = math2d::rectangle_span(from, self.local(target.xz()) - from, self.half_size);
        let half_height = self.height / 2.0;
        let upright = math2d::rectangle_span(
            Vec2::splat(source.y - self.base.y - half_height),
            Vec2::splat(target.y - source.y),
            Vec2::splat(half_height),
        );
        let enter = level.0.max(upright.0);
        enter > 0.0 && enter <= level.1.min(upright.1).min(1.0)
    }
}

/// A world's obstacles, found by place.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct ObstacleSet {
    all: Vec<Obstacle>,
    broadphase: Broadphase<8>,
}

impl ObstacleSet {
    pub fn reserve(&mut self, count: usize) {
        self.all.reserve(count.saturating_sub(self.all.len()));
        self.broadphase.reserve(count);
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.broadphase.clear();
    }

    pub fn push(&mut self, obstacle: Obstacle) {
        self.broadphase.insert(self.all.len(), obstacle.ground());
        self.all.push(obstacle);
    }
}

/// The obstacles that one body knows of.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Obstacles<'a> {
    shared: Option<&'a ObstacleSet>,
    /// What it has run into. The true shape is not known, so these give no cover.
    guessed: &'a [Obstacle],
}

impl<'a> Obstacles<'a> {
    #[inline]
    pub fn new(shared: &'a ObstacleSet, guessed: &'a [Obstacle]) -> Self {
        Self { shared: Some(shared).filter(|it| !it.all.is_empty()), guessed }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.shared.is_none() && self.guessed.is_empty()
    }

    /// Visits those that may come within `room` meters of a straight walk, each with its skin. A guess
    /// has none, since the body already touches it.
    fn beside(&self, from: Vec3, to: Vec3, room: f32, mut each: impl FnMut(&Obstacle, f32)) {
        let ground = Bounds::between(from.xz(), to.xz()).widened(room + SKIN);
        let mut visit = |it: &Obstacle, skin: f32| {
            if it.is_level_with(from.y, to.y) && it.ground().overlaps(ground) {
                each(it, skin);
            }
        };
        if let Some(set) = self.shared {
            set.broadphase.visit(ground, |index| visit(&set.all[index], SKIN));
        }
        self.guessed.iter().for_each(|it| visit(it, 0.0));
    }

    /// See [`Obstacle::free_share`].
    #[inline]
    pub fn free_share(&self, from: Vec3, to: Vec3, room: f32) -> f32 {
        let mut share = 1.0_f32;
        if !self.is_empty() {
            self.beside(from, to, room, |it, skin| {
                share = share.min(it.free_share(from.xz(), to.xz(), room + skin));
            });
        }
        share
    }

    #[inline]
    pub fn block(&self, from: Vec3, to: Vec3, room: f32) -> bool {
        self.free_share(from, to, room) < 1.0
    }

    /// The direction away from the nearest within `range` meters, and its distance.
    #[inline]
    pub fn nearest(&self, feet: Vec3, range: f32) -> Option<(Vec2, f32)> {
        let mut nearest = None;
        if !self.is_empty() {
            self.beside(feet, feet, range, |it, skin| {
                let distance = it.distance(feet.xz()) - skin;
                if distance < nearest.map_or(range, |(_, least)| least) {
                    nearest = Some((it.outward(feet.xz()), distance));
                }
            });
        }
        nearest
    }

    /// Whether one lies between two points.
    #[inline]
    pub fn hide(&self, source: Vec3, target: Vec3) -> bool {
        let Some(set) = self.shared else { return false };
        let mut hidden = false;
        let ground = Bounds::between(source.xz(), target.xz());
        set.broadphase.visit(ground, |index| hidden |= set.all[index].hides(source, target));
        hidden
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use parry3d::math::Pose;
    use parry3d::query::{PointQuery, Ray, RayCast};
    use parry3d::shape::Cuboid;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn walks_and_sight_lines_agree_with_parry() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut outcomes = [0; 4];
        for _ in 0..3000 {
            let heading = random.random_range(-3.0..3.0);
            let mut point = || vec3(random.random(), random.random(), random.random());
            let half = point() * 2.0 + 0.1;
            let base = point();
            let [from, to] = [point(), point()].map(|it| (it - 0.4) * vec3(12.0, 5.0, 12.0));
            let forward = math2d::direction(heading);
            let it = Obstacle { base, half_size: half.xz(), height: 2.0 * half.y, forward };
            let center = base + Vec3::Y * half.y;
            let pose = Pose::from_parts(center, glam::Quat::from_rotation_y(heading));
            let shape = Cuboid::new(half);
            let hidden = !shape.contains_point(&pose, from)
                && shape.intersects_ray(&pose, &Ray::new(from, to - from), 1.0);
            assert_eq!(it.hides(from, to), hidden, "{it:?} {from} {to}");
            outcomes[usize::from(hidden)] += 1;

            let room = |share: f32| {
                shape.distance_to_point(&pose, from.lerp(to, share).with_y(center.y), true)
            };
            if room(0.0) > 0.3 {
                let share = it.free_share(from.xz(), to.xz(), 0.3);
                let least = |end: f32| {
                    (0..=500).map(|step| room(end * step as f32 / 500.0)).fold(9.0, f32::min)
                };
                assert!(least(share) > 0.29 && (share == 1.0 || least(1.0) < 0.31));
                outcomes[2 + usize::from(share < 1.0)] += 1;
            }
        }
        assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
    }
}
