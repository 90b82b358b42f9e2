//! What a scenario may ask for, so that every run ends and every number stays finite.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use sidestep::glam::Vec3;

pub(super) const MAX_BLOCKS: usize = 100_000;
pub(super) const MAX_SECONDS: f32 = 3600.0;
pub(super) const MAX_THINGS: usize = 20_000;
/// Things × ticks. This many take minutes to run and gigabytes to trace.
pub(super) const MAX_STEPS: usize = 50_000_000;
pub(super) const MAX_PATH_POINTS: usize = 10_000;
pub(super) const MAX_COVER_POINTS: usize = 16;
pub(super) const MAX_NAME_LETTERS: usize = 100;
/// In meters. An `f32` resolves only 8 mm out here.
const MAX_COORDINATE: f32 = 100_000.0;
/// In m/s. rapier holds bodies to this speed.
pub(super) const MAX_THROW: f32 = 400.0;
/// In m/s.
pub(super) const MAX_SPEED: f32 = 200.0;
/// In degrees a second.
pub(super) const MAX_TURN: f32 = 720.0;
pub(super) const MAX_GOALS: usize = 256;
pub(super) const MAX_EVENTS: usize = 100_000;
pub(super) const HEADINGS: RangeInclusive<f32> = -3600.0..=3600.0;

pub(super) fn range(field: &str, value: f32, range: RangeInclusive<f32>, unit: &str) -> Result<()> {
    let low = range.start();
    let high = range.end();
    ensure!(range.contains(&value), "`{field}` must be from {low} to {high} {unit}, not {value}");
    Ok(())
}

pub(super) fn position(field: &str, value: Vec3) -> Result<()> {
    let axis = |value| range(field, value, -MAX_COORDINATE..=MAX_COORDINATE, "m on each axis");
    value.to_array().into_iter().try_for_each(axis)
}

pub(super) fn count(what: &str, found: usize, limit: usize) -> Result<()> {
    ensure!(found <= limit, "too many {what}: {found} is past the limit of {limit}");
    Ok(())
}
