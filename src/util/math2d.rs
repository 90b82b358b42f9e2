//! Geometry on the ground plane, where a `Vec2` is (x, z).

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{IVec2, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::portable;

/// The unit vector of a heading: 0 is +Z and a quarter turn is +X.
pub(crate) fn direction(heading: f32) -> Vec2 {
    portable::sin_cos(heading).into()
}

pub(crate) fn heading(direction: Vec2) -> f32 {
    portable::atan2(direction.x, direction.y)
}

/// The same to a millionth of a radian, in a quarter of the time.
#[inline]
pub(crate) fn quick_heading(direction: Vec2) -> f32 {
    // Abramowitz and Stegun, Handbook of Mathematical Functions, 4.4.49.
    const TERMS: [f32; 8] = [
        0.002_866_225_7,
        -0.016_165_737,
        0.042_909_615,
        -0.075_289_64,
        0.106_562_64,
        -0.142_089,
        0.199_935_51,
        -0.333_331_45,
    ];
    let size = direction.abs();
    let slope = size.min_element() / size.max_element().max(f32::MIN_POSITIVE);
    let square = slope * slope;
    let angle = slope + slope * TERMS.iter().fold(0.0, |sum, term| (sum + term) * square);
    let angle = if size.x > size.y { FRAC_PI_2 - angle } else { angle };
    (if direction.y < 0.0 { PI - angle } else { angle }).copysign(direction.x)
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

/// The reverse of [`seen_along`].
pub(crate) fn placed_along(local: Vec2, forward: Vec2) -> Vec2 {
    forward * local.y - forward.perp() * local.x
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

/// The distance from `point` to the segment from `a` to `b`.
#[inline]
pub(crate) fn segment_distance(a: Vec2, b: Vec2, point: Vec2) -> f32 {
    a.lerp(b, closest_share(a, b, point)).distance(point)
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
    let a = (-half_size - from) / way;
    let b = (half_size - from) / way;
    (a.min(b).max_element(), a.max(b).min_element())
}

/// Every point from `low` to `high` inclusive, row after row.
pub(crate) fn rectangle(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| IVec2::new(x, z)))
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
    pub const EVERYWHERE: Self = Self { min: Vec2::MIN, max: Vec2::MAX };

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_heading_is_within_a_millionth_of_the_arc_tangent() {
        for step in -3141..=3141 {
            for length in [1e-6, 1.0, 1e5] {
                let way = direction(step as f32 / 1000.0) * length;
                let exact = f64::from(way.x).atan2(way.y.into());
                assert!((f64::from(quick_heading(way)) - exact).abs() < 1e-6, "{way}");
            }
        }
        assert_eq!([Vec2::ZERO, Vec2::Y, Vec2::X].map(quick_heading), [0.0, 0.0, FRAC_PI_2]);
    }
}
