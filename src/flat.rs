//! Geometry on the ground plane, where a `Vec2` is (x, z).

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// The unit vector of a heading: 0 is +Z and a quarter turn is +X.
pub(crate) fn direction(heading: f32) -> Vec2 {
    heading.sin_cos().into()
}

pub(crate) fn heading(direction: Vec2) -> f32 {
    direction.x.atan2(direction.y)
}

/// The shortest turn from one heading to another.
pub(crate) fn turn(from: f32, to: f32) -> f32 {
    let turn = to - from;
    // The remainder is slow, and most turns need none.
    if (-PI..PI).contains(&turn) { turn } else { (turn + PI).rem_euclid(TAU) - PI }
}

/// An offset as seen by something that faces `forward`: x is sideways and y is ahead.
pub(crate) fn seen_along(offset: Vec2, forward: Vec2) -> Vec2 {
    Vec2::new(offset.perp_dot(forward), offset.dot(forward))
}

pub(crate) fn lift(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}

/// How far along the segment from `a` to `b` it comes closest to `point`, from 0 to 1.
pub(crate) fn closest_share(a: Vec2, b: Vec2, point: Vec2) -> f32 {
    let length_squared = a.distance_squared(b);
    if length_squared > 0.0 {
        ((point - a).dot(b - a) / length_squared).clamp(0.0, 1.0)
    } else {
        0.0
    }
}

/// The distance to a rectangle around the origin; negative inside it.
pub(crate) fn rectangle_distance(point: Vec2, half_size: Vec2) -> f32 {
    let beyond = point.abs() - half_size;
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
}

/// The shares between which the line through `from` along `way` is inside a rectangle around the
/// origin. The first is the greater if it misses.
pub(crate) fn rectangle_span(from: Vec2, way: Vec2, half_size: Vec2) -> (f32, f32) {
    // A tiny stand-in for zero keeps a line along a side from giving NaN.
    let way = Vec2::select(way.abs().cmplt(Vec2::splat(1e-12)), Vec2::splat(1e-12), way);
    let (a, b) = ((-half_size - from) / way, (half_size - from) / way);
    (a.min(b).max_element(), a.max(b).min_element())
}

/// A rectangle along the axes, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: Vec2::MAX, max: Vec2::MIN }
    }
}

impl Bounds {
    pub fn around(point: Vec2, reach: f32) -> Self {
        Self { min: point - reach, max: point + reach }
    }

    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn widened(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        Vec4::from((self.min, other.min)).cmple(Vec4::from((other.max, self.max))).all()
    }

    pub fn area(self) -> f32 {
        (self.max - self.min).element_product()
    }
}
