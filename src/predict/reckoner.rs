//! Dead reckoning between network updates, without jumps.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{check_motion, check_time};
use crate::Result;
use crate::util::check;

/// Updates are carried forward for at most this many seconds; after that the thing waits.
const MAX_SILENCE: f32 = 1.0;

/// Carries the latest update forward, and blends away the error that each new one reveals.
///
/// Neither the position nor the velocity jumps at an update, unless it is a teleport.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reckoner {
    blend: f32,
    snap: f32,
    latest: Option<Update>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Update {
    time: f64,
    position: Vec3,
    velocity: Vec3,
    /// What was being shown at `time`, less the above.
    position_error: Vec3,
    velocity_error: Vec3,
}

impl Reckoner {
    /// Errors are gone after `blend` seconds, from 0.001 to 1. One over `snap` meters is a
    /// teleport, and is not blended.
    pub fn new(blend: f32, snap: f32) -> Result<Self> {
        check::range("blend", blend, 0.001..=MAX_SILENCE, "s")?;
        check::range("snap", snap, 0.0..=check::MAX_COORDINATE, "m")?;
        Ok(Self { blend, snap, latest: None })
    }

    /// Takes the true motion at `time` seconds, in meters and m/s. An old update is ignored.
    pub fn update(&mut self, time: f64, position: Vec3, velocity: Vec3) -> Result<()> {
        check_time(time)?;
        check_motion(position, velocity)?;
        if self.latest.is_some_and(|latest| time < latest.time) {
            return Ok(());
        }
        let shown = self.motion_at(time).filter(|(shown, _)| shown.distance(position) <= self.snap);
        let shown = shown.unwrap_or((position, velocity));
        let position_error = shown.0 - position;
        let velocity_error = shown.1 - velocity;
        self.latest = Some(Update { time, position, velocity, position_error, velocity_error });
        Ok(())
    }

    /// The position and velocity to show at `time`, or `None` before the first update.
    /// After a second with no update the thing stands still.
    pub fn motion_at(&self, time: f64) -> Option<(Vec3, Vec3)> {
        let Update { position, velocity, position_error, velocity_error, .. } = self.latest?;
        let age = (time - self.latest?.time).max(0.0) as f32;
        if age > MAX_SILENCE {
            return Some((position + velocity * MAX_SILENCE, Vec3::ZERO));
        }
        // The cubic that starts with both errors and ends with neither.
        let share = (age / self.blend).min(1.0);
        let left = 1.0 - share;
        let error = (position_error * (1.0 + 2.0 * share) + velocity_error * age) * (left * left);
        let rate =
            velocity_error * (1.0 - 3.0 * share) - position_error * (6.0 * share / self.blend);
        Some((position + velocity * age + error, velocity + rate * left))
    }
}
