//! A body among the planes that it touches or is about to. Nothing here asks the level anything.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::flight::Motion;
use super::laws::Laws;
use super::shape::MAX_POINTS;
use super::{Material, ProjectileState};
use crate::util::portable;

/// Three planes fix a ball.
pub(super) const MAX_PLANES: usize = 3;
/// Normals whose dot product is above this, the cosine of a quarter degree, are one plane.
const SAME_PLANE: f32 = 0.99999;
/// Rounds of closing in on the moment at which a turning body touches.
const TOUCH_ROUNDS: usize = 4;

/// A surface near the body, taken to be flat and endless.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: Vec3A,
    /// From the plane to the body's center at the start of the tick, in meters.
    pub height: f32,
    /// That of a vehicle's side. The level's is zero.
    pub velocity: Vec3A,
    pub material: Material,
    /// The level's piece, or the mover, that it lies on.
    pub piece: Option<u32>,
    pub mover: Option<u8>,
    pub last: LastTick,
}

/// What a solver remembers of a plane. Impulses are for a mass of 1, so in m/s.
#[derive(Clone, Copy, Default)]
pub(super) struct LastTick {
    /// Whether each of the body's lowest points was pushed, and the impulse to start from.
    pub pushed: [bool; MAX_POINTS],
    pub impulses: [f32; MAX_POINTS],
    /// The speed at which each is yet to bounce off.
    pub rebounds: [f32; MAX_POINTS],
    /// The friction's impulse along the plane, and about its normal.
    pub grip: Vec3A,
    pub twist: f32,
}

impl Plane {
    pub fn new(normal: Vec3A, height: f32, material: Material) -> Self {
        let last = LastTick::default();
        Self { normal, height, velocity: Vec3A::ZERO, material, piece: None, mover: None, last }
    }

    pub fn is_pressed(&self) -> bool {
        self.last.pushed != [false; MAX_POINTS]
    }

    pub fn is_parallel_to(&self, other: &Self) -> bool {
        self.normal.dot(other.normal) > SAME_PLANE
    }

    /// The speed at which a body's center leaves it, in m/s.
    #[inline]
    pub fn parting(&self, motion: &Motion) -> f32 {
        (motion.velocity - self.velocity).dot(self.normal)
    }

    /// The center's height once the body has gone `by` meters in so many seconds.
    #[inline]
    pub fn height_after(&self, by: Vec3A, seconds: f32) -> f32 {
        self.height + (by - self.velocity * seconds).dot(self.normal)
    }

    /// The meters between it and the body; negative while that is sunk.
    #[inline]
    pub fn gap(&self, laws: &Laws, motion: &Motion) -> f32 {
        self.height - laws.hull.extent(motion.rotation, self.normal)
    }

    /// The share of a tick from `start` to `end` after which the body is `depth` meters into it.
    /// `None` if it does not end deeper than that, or began so.
    pub fn touch_share(
        &self,
        laws: &Laws,
        start: &Motion,
        end: &Motion,
        depth: f32,
    ) -> Option<f32> {
        let gap = |share: f32| {
            let mut then = *end;
            then.go_back(start, share);
            self.height_after(then.moved - start.moved, share * laws.tick) + depth
                - laws.hull.extent(then.rotation, self.normal)
        };
        let last = self.height_after(end.moved - start.moved, laws.tick) + depth
            - laws.hull.extent(end.rotation, self.normal);
        let mut deep = (last < 0.0).then_some((1.0, last))?;
        let mut clear = Some((0.0, self.gap(laws, start) + depth)).filter(|it| it.1 > 0.0)?;
        let between = |a: (f32, f32), b: (f32, f32)| a.0 + (b.0 - a.0) * a.1 / (a.1 - b.1);
        for _ in 0..if laws.hull.is_ball() { 0 } else { TOUCH_ROUNDS } {
            let share = between(clear, deep);
            let found = (share, gap(share));
            *(if found.1 > 0.0 { &mut clear } else { &mut deep }) = found;
        }
        Some(between(clear, deep))
    }
}

pub(super) struct Body {
    pub motion: Motion,
    pub planes: ArrayVec<Plane, MAX_PLANES>,
}

impl Body {
    pub fn new(state: &ProjectileState) -> Self {
        Self { motion: Motion::new(state), planes: ArrayVec::new() }
    }

    /// Becomes a copy of another. Only the planes that it has are copied.
    #[inline]
    pub fn copy(&mut self, other: &Self) {
        self.motion = other.motion;
        self.planes.clear();
        other.planes.iter().for_each(|plane| self.planes.push(*plane));
    }

    /// Adds a plane. If there is no room, it replaces the one most like it.
    pub fn meet(&mut self, plane: Plane) {
        let likeness = |other: &Plane| other.normal.dot(plane.normal);
        if self.planes.try_push(plane).is_err()
            && let Some(alike) =
                self.planes.iter_mut().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        {
            *alike = plane;
        }
    }

    /// Adds a plane that was there before the forecast began. If the body lies on it, the solver is
    /// given a last tick in which it did so too, lest it begin by dropping onto it.
    pub fn start_near(&mut self, laws: &Laws, mut plane: Plane, leeway: f32) {
        let weight = -laws.gravity.dot(plane.normal) * laws.tick;
        let points = laws.hull.lowest_points(self.motion.rotation, plane.normal);
        for (slot, &arm) in points.iter().enumerate() {
            let speed = plane.parting(&self.motion)
                + portable::cross(self.motion.spin, arm).dot(plane.normal);
            plane.last.pushed[slot] =
                plane.height + arm.dot(plane.normal) <= leeway && speed.abs() <= weight;
        }
        let count = plane.last.pushed.iter().filter(|&&pushed| pushed).count();
        let each = weight * super::solver::remembered_share(laws) / count as f32;
        plane.last.impulses = plane.last.pushed.map(|pushed| if pushed { each } else { 0.0 });
        self.meet(plane);
    }

    /// Whether a plane will be out of reach after another tick.
    #[inline]
    pub fn is_leaving(motion: &Motion, laws: &Laws, plane: &Plane) -> bool {
        let height = plane.height + (plane.parting(motion) * laws.tick).max(0.0);
        !plane.is_pressed() && height > laws.hull.outer + laws.reach
    }

    /// Forgets those planes.
    pub fn let_go(&mut self, laws: &Laws) {
        for index in (0..self.planes.len()).rev() {
            if Self::is_leaving(&self.motion, laws, &self.planes[index]) {
                self.planes.swap_remove(index);
            }
        }
    }

    /// The first plane that the body has run `depth` meters into since `start`, and when.
    pub fn first_touch(&self, laws: &Laws, start: &Motion, depth: f32) -> Option<(usize, f32)> {
        let share = |plane: &Plane| plane.touch_share(laws, start, &self.motion, depth);
        let touches = self.planes.iter().enumerate().filter_map(|it| Some((it.0, share(it.1)?)));
        touches.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
