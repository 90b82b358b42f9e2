//! Checks on callers' numbers, so that the code behind them can trust its input.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use crate::util::portable;
use crate::{Error, Result};

/// Farthest coordinate, in meters. An `f32` resolves only 8 mm out here.
pub(crate) const MAX_COORDINATE: f32 = 100_000.0;
/// Fastest speed, in m/s: several times a rifle bullet's.
pub(crate) const MAX_SPEED: f32 = 10_000.0;

/// Refuses NaN and anything outside `range`. `unit` may be empty.
#[inline]
pub(crate) fn range(name: &str, value: f32, range: RangeInclusive<f32>, unit: &str) -> Result<()> {
    if range.contains(&value) { Ok(()) } else { Err(out_of_range(name, value, range, unit)) }
}

#[cold]
fn out_of_range(name: &str, value: f32, range: RangeInclusive<f32>, unit: &str) -> Error {
    let (low, high) = range.into_inner();
    let gap = if unit.is_empty() { "" } else { " " };
    Error::invalid(name, format!("must be from {low} to {high}{gap}{unit}, not {value}"))
}

/// Refuses a vector with a component that is NaN or beyond `most` either way.
#[inline]
pub(crate) fn vector(name: &str, value: Vec3, most: f32, unit: &str) -> Result<()> {
    // Sizes sort as their bits do, with NaN last. Packing a vector register here would stall.
    let size = |part: f32| part.to_bits() << 1;
    if size(value.x).max(size(value.y)).max(size(value.z)) <= size(most) {
        Ok(())
    } else {
        Err(too_long(name, value, most, unit))
    }
}

/// Refuses with every fault, so that a file can be mended in one go.
pub(crate) fn all(checks: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    Error::all(checks.into_iter().filter_map(Result::err)).map_or(Ok(()), Err)
}

#[cold]
fn too_long(name: &str, value: Vec3, most: f32, unit: &str) -> Error {
    let problem = format!("must be finite and within ±{most} {unit} on each axis, not {value}");
    Error::invalid(name, problem)
}

#[inline]
pub(crate) fn position(name: &str, value: Vec3) -> Result<()> {
    vector(name, value, MAX_COORDINATE, "m")
}

/// Returns the rotation normalized, since engines let theirs drift.
pub(crate) fn rotation(name: &str, value: Quat) -> Result<Quat> {
    if (0.5..=2.0).contains(&portable::rotation_length_squared(value)) {
        return Ok(portable::unit_rotation(value));
    }
    Err(Error::invalid(name, format!("must be a unit quaternion, not {value}")))
}

pub(crate) fn count(what: &'static str, found: usize, limit: usize) -> Result<()> {
    if found <= limit {
        return Ok(());
    }
    Err(Error::Limit { what, found: found as u64, limit: limit as u64 })
}
