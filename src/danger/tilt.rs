//! What a slope does to a sweep's boxes.

use glam::{Vec2, Vec3Swizzles};

use crate::predict::VehicleBox;
use crate::util::math2d;

/// The steepest slope, in meters for each meter.
pub(super) const MAX_SLOPE: f32 = 10.0;

/// A tilted box as an upright body of this `height` on the same slope meets it: the ground on which
/// that body touches it, and its heights above the slope.
#[inline]
pub(super) fn upright(part: &VehicleBox, slope: Vec2, height: f32) -> VehicleBox {
    if slope == Vec2::ZERO {
        return *part;
    }
    let stretch = (1.0 + slope.length_squared()).sqrt();
    let (middle, half) = (part.center.y * stretch, part.half_size.y * stretch);
    // Its sides lean downhill, so they reach further for the body's head than for its feet.
    let [low, high] = [middle - half, middle + half].map(|it| it.clamp(0.0, height));
    let squares = 1.0 + slope * slope;
    let (cos, lean) = (squares.map(f32::sqrt).recip(), slope / squares);
    let center = part.center.xz() * cos - lean * low.midpoint(high);
    let half_size = part.half_size.xz() * cos + lean.abs() * (high - low) / 2.0;
    VehicleBox::new(math2d::lift(center, middle), math2d::lift(half_size, half))
}

/// The most by which [`upright`] moves a side of a box outward, in meters.
pub(super) fn overhang(part: &VehicleBox, slope: Vec2, height: f32) -> Vec2 {
    let tilted = upright(part, slope, height);
    ((tilted.center - part.center).abs() + tilted.half_size - part.half_size).xz().max(Vec2::ZERO)
}
