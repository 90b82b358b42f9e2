//! Contact points and sequential impulses: the parts that every solver is built from.
//!
//! The body has a mass of 1, so an impulse is a change of its velocity.

use arrayvec::ArrayVec;
use glam::{Mat3A, Vec2, Vec3A};

use super::super::body::{Body, LastTick, MAX_PLANES, Plane};
use super::super::flight::Motion;
use super::super::laws::Laws;
use super::super::shape::MAX_POINTS;
use crate::util::portable;

/// One direction in which an impulse acts on one point of the body.
#[derive(Clone, Copy)]
pub(super) struct Row {
    axis: Vec3A,
    lever: Vec3A,
    /// The spin that a unit of impulse adds.
    turn: Vec3A,
    /// The impulse that changes the point's speed by 1 m/s.
    mass: f32,
    /// The surface's own speed along the axis.
    surface: f32,
    /// The sum so far.
    pub impulse: f32,
}

impl Row {
    #[inline]
    pub fn new(axis: Vec3A, arm: Vec3A, surface: Vec3A, inverse_inertia: &Mat3A) -> Self {
        let lever = portable::cross(arm, axis);
        let turn = *inverse_inertia * lever;
        let mass = (1.0 + turn.dot(lever)).recip();
        Self { axis, lever, turn, mass, surface: surface.dot(axis), impulse: 0.0 }
    }

    /// A torque about `axis`, with no force.
    #[inline]
    fn about(axis: Vec3A, inverse_inertia: &Mat3A) -> Self {
        let turn = *inverse_inertia * axis;
        let mass = turn.dot(axis).max(f32::EPSILON).recip();
        Self { axis: Vec3A::ZERO, lever: axis, turn, mass, surface: 0.0, impulse: 0.0 }
    }

    /// The point's speed over the surface's.
    #[inline]
    pub fn speed(&self, motion: &Motion) -> f32 {
        (self.axis * motion.velocity + self.lever * motion.spin).element_sum() - self.surface
    }

    /// The sum that would bring that to `speed`.
    #[inline]
    pub fn needed(&self, motion: &Motion, speed: f32) -> f32 {
        self.impulse + (speed - self.speed(motion)) * self.mass
    }

    /// Applies an impulse, and leaves the sum alone.
    #[inline]
    pub fn apply(&self, motion: &mut Motion, impulse: f32) {
        motion.velocity += self.axis * impulse;
        motion.spin += self.turn * impulse;
    }

    /// Applies what it takes to make the sum `impulse`.
    #[inline]
    pub fn set(&mut self, motion: &mut Motion, impulse: f32) {
        self.apply(motion, impulse - self.impulse);
        self.impulse = impulse;
    }

    /// Pushes, and never pulls, until the point's speed is at least `speed`.
    #[inline]
    pub fn push(&mut self, motion: &mut Motion, speed: f32) {
        self.set(motion, self.needed(motion, speed).max(0.0));
    }

    /// Stops the point, if an impulse of at most `limit` can.
    #[inline]
    pub fn brake(&mut self, motion: &mut Motion, limit: f32) {
        self.set(motion, self.needed(motion, 0.0).min(limit).max(-limit));
    }
}

/// Friction at one point, along two directions of a plane.
#[derive(Clone, Copy)]
pub(super) struct Friction(pub [Row; 2]);

impl Friction {
    /// The first direction is that of `along` within the plane.
    #[inline]
    pub fn new(plane: &Plane, arm: Vec3A, along: Vec3A, inverse_inertia: &Mat3A) -> Self {
        let along = along.reject_from_normalized(plane.normal);
        let first = if along.length_squared() > 1e-6 {
            along / along.length()
        } else {
            plane.normal.any_orthonormal_vector()
        };
        let axes = [first, portable::cross(plane.normal, first)];
        Self(axes.map(|axis| Row::new(axis, arm, plane.velocity, inverse_inertia)))
    }

    /// The sum so far, in world space.
    #[inline]
    pub fn impulse(&self) -> Vec3A {
        let [a, b] = &self.0;
        a.axis * a.impulse + b.axis * b.impulse
    }

    /// Makes the sum the part of `impulse` that lies in the plane.
    #[inline]
    pub fn set(&mut self, motion: &mut Motion, impulse: Vec3A) {
        self.0.iter_mut().for_each(|row| row.set(motion, impulse.dot(row.axis)));
    }

    /// Stops the sliding, if an impulse of at most `limit` in all can.
    #[inline]
    pub fn brake(&mut self, motion: &mut Motion, limit: f32) {
        let sum = Vec2::new(self.0[0].impulse, self.0[1].impulse);
        let sum = (sum + self.cancelling(self.slip(motion))).clamp_length_max(limit);
        self.0[0].set(motion, sum.x);
        self.0[1].set(motion, sum.y);
    }

    /// The point's speed along each direction.
    #[inline]
    pub fn slip(&self, motion: &Motion) -> Vec2 {
        Vec2::new(self.0[0].speed(motion), self.0[1].speed(motion))
    }

    /// The impulses that would take `slip` off those speeds.
    #[inline]
    pub fn cancelling(&self, slip: Vec2) -> Vec2 {
        let [a, b] = &self.0;
        // An impulse along one direction turns the body, which moves the point along the other.
        let coupling = a.turn.dot(b.lever);
        let scale = (1.0 - coupling * coupling * a.mass * b.mass).max(f32::EPSILON).recip();
        let alone = slip * Vec2::new(a.mass, b.mass);
        (Vec2::new(alone.y * a.mass, alone.x * b.mass) * coupling - alone) * scale
    }
}

/// A point of the body that is near a plane.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// Its place among the body's lowest points.
    pub slot: usize,
    /// From the body's center to where impulses act.
    pub arm: Vec3A,
    pub gap: f32,
    pub normal: Row,
    /// Its speed into the plane when it was found.
    pub approach: f32,
    /// The least speed at which the solver lets it leave.
    pub target: f32,
}

/// The points at which the body meets one plane.
pub(super) struct Manifold {
    /// Its place among the body's planes.
    pub index: usize,
    pub plane: Plane,
    pub points: ArrayVec<Point, MAX_POINTS>,
}

/// Where between the body's surface and the plane an engine lets impulses act.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    OnBody,
    Midway,
}

pub(super) type Manifolds = ArrayVec<Manifold, MAX_PLANES>;

/// Finds the points that an engine `sees` at each plane. The planes forget their last tick, which
/// the manifolds' copies keep.
#[inline]
pub(super) fn gather(
    body: &mut Body,
    laws: &Laws,
    sees: impl Fn(&Plane, &Point) -> bool,
    anchor: Anchor,
    inverse_inertia: &Mat3A,
    manifolds: &mut Manifolds,
) {
    let motion = &body.motion;
    for (index, plane) in body.planes.iter_mut().enumerate() {
        manifolds.push(Manifold { index, plane: *plane, points: ArrayVec::new() });
        let Some(Manifold { points, .. }) = manifolds.last_mut() else { return };
        let lowest = laws.hull.lowest_points(motion.rotation, plane.normal);
        for (slot, &point) in lowest.iter().enumerate() {
            let gap = plane.height + point.dot(plane.normal);
            let arm = match anchor {
                Anchor::OnBody => point,
                Anchor::Midway => point - plane.normal * (gap / 2.0),
            };
            let normal = Row::new(plane.normal, arm, plane.velocity, inverse_inertia);
            let point =
                Point { slot, arm, gap, normal, approach: -normal.speed(motion), target: 0.0 };
            points.extend(sees(plane, &point).then_some(point));
        }
        if points.is_empty() {
            manifolds.pop();
        }
        plane.last = LastTick::default();
    }
}

/// Like [`gather`], for an engine that sees all points within its reach and acts on the body's surface.
#[inline]
pub(super) fn gather_within_reach(
    body: &mut Body,
    laws: &Laws,
    inverse_inertia: &Mat3A,
    manifolds: &mut Manifolds,
) {
    gather(body, laws, |_, it| it.gap <= laws.reach, Anchor::OnBody, inverse_inertia, manifolds);
}

impl Manifold {
    /// The sum of the impulses along the normal.
    #[inline]
    pub fn load(&self) -> f32 {
        self.points.iter().map(|point| point.normal.impulse).sum()
    }

    /// Pushes each point up to its target.
    #[inline]
    pub fn push(&mut self, motion: &mut Motion) {
        self.points.iter_mut().for_each(|point| point.normal.push(motion, point.target));
    }

    /// Notes on the body's plane which points were pushed, and how hard.
    #[inline]
    pub fn remember(&self, planes: &mut [Plane]) {
        let last = &mut planes[self.index].last;
        for point in &self.points {
            last.impulses[point.slot] = point.normal.impulse;
            last.pushed[point.slot] |= point.normal.impulse > 0.0;
        }
    }
}

/// Friction for a whole manifold: along the plane at the middle of its points, and about the normal.
pub(super) struct PatchFriction {
    pub sliding: Friction,
    pub twist: Row,
    /// From the middle to each point in turn, in meters.
    pub radii: [f32; MAX_POINTS],
}

impl PatchFriction {
    #[inline]
    pub fn new(manifold: &Manifold, inverse_inertia: &Mat3A) -> Self {
        let Manifold { plane, points, .. } = manifold;
        let middle = points.iter().map(|point| point.arm).sum::<Vec3A>() / points.len() as f32;
        let mut radii = [0.0; MAX_POINTS];
        radii.iter_mut().zip(points).for_each(|(radius, it)| *radius = it.arm.distance(middle));
        let sliding = Friction::new(plane, middle, Vec3A::ZERO, inverse_inertia);
        Self { sliding, twist: Row::about(plane.normal, inverse_inertia), radii }
    }

    /// Brakes as much as the manifold's impulses allow.
    #[inline]
    pub fn brake(&mut self, motion: &mut Motion, manifold: &Manifold) {
        let friction = manifold.plane.material.friction;
        if manifold.points.len() > 1 {
            let torques =
                manifold.points.iter().zip(self.radii).map(|it| it.0.normal.impulse * it.1);
            self.twist.brake(motion, friction * torques.sum::<f32>());
        }
        self.sliding.brake(motion, friction * manifold.load());
    }
}
