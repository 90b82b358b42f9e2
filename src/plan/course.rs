//! One way that a player may go.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::{Error, Result, check};

/// Most corners in a course.
const MAX_POINTS: usize = 1 << 16;

/// Straight legs that a player may run, from where the player is now. It stays at the end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Course {
    /// The corners, in meters.
    pub points: Vec<Vec3>,
    /// In m/s.
    pub speed: f32,
    /// How likely it is, against the other courses.
    pub weight: f32,
}

impl Course {
    /// A course through `points` at `speed` m/s, of weight 1.
    pub fn new(points: impl Into<Vec<Vec3>>, speed: f32) -> Self {
        Self { points: points.into(), speed, weight: 1.0 }
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.points.is_empty() {
            return Err(Error::invalid("course.points", "is empty: it starts where the player is"));
        }
        check::count("points in a course", self.points.len(), MAX_POINTS)?;
        self.points.iter().try_for_each(|&point| check::position("course.points", point))?;
        check::range("course.speed", self.speed, 0.0..=check::MAX_SPEED, "m/s")?;
        check::range("course.weight", self.weight, 0.0..=1e9, "")
    }

    pub(super) fn length(&self) -> f32 {
        self.points.windows(2).map(|pair| pair[0].xz().distance(pair[1].xz())).sum()
    }

    /// Seconds until the player is at the end.
    pub(super) fn duration(&self) -> f32 {
        if self.speed > 0.0 { self.length() / self.speed } else { 0.0 }
    }

    /// Where the player is after `time` seconds.
    pub(crate) fn position_at(&self, time: f32) -> Vec3 {
        let mut left = time * self.speed;
        for pair in self.points.windows(2) {
            let length = pair[0].xz().distance(pair[1].xz());
            if left < length {
                return pair[0].lerp(pair[1], left / length);
            }
            left -= length;
        }
        self.points.last().copied().unwrap_or_default()
    }
}
