//! The body that plain routes are found for.

use serde::{Deserialize, Serialize};

use super::Grid;
use crate::Result;
use crate::util::check;

/// The highest drop or climb, in meters.
const HIGHEST_LEDGE: f32 = 10.0;

/// The body that a plain route is found for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Walker {
    /// In meters, up to [`Grid::MAX_CLEARANCE`].
    pub radius: f32,
    /// In m/s. It weighs walking against anything that takes a fixed time.
    pub speed: f32,
    /// The highest ledge that it drops from, in meters (0 to 10): 1.2 by default.
    pub drop: f32,
    /// The highest ledge that it climbs, in meters (0 to 10): 0 by default.
    pub climb: f32,
}

impl Walker {
    /// Radii are rounded up to whole steps, this many to the meter. Ledges' heights are rounded to
    /// the nearest.
    pub(super) const RADII_PER_METER: f32 = 20.0;
    /// A ledge may be higher than a body's limit by half a step, in meters.
    pub(super) const LEDGE_TOLERANCE: f32 = 0.5 / Self::RADII_PER_METER;

    /// A body of `radius` meters that moves at `speed` m/s.
    pub fn new(radius: f32, speed: f32) -> Self {
        Self { radius, speed, drop: 1.2, climb: 0.0 }
    }

    /// The same body, dropping from and climbing ledges of up to so many meters.
    #[must_use]
    pub fn with_ledges(self, drop: f32, climb: f32) -> Self {
        Self { drop, climb, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::range("radius", self.radius, 0.0..=Grid::MAX_CLEARANCE, "m")?;
        check::range("speed", self.speed, 0.0..=check::MAX_SPEED, "m/s")?;
        check::range("drop", self.drop, 0.0..=HIGHEST_LEDGE, "m")?;
        check::range("climb", self.climb, 0.0..=HIGHEST_LEDGE, "m")
    }

    /// What bodies that share their routes have in common.
    pub(super) fn class(self) -> Self {
        let round = |meters: f32| (meters * Self::RADII_PER_METER).round() / Self::RADII_PER_METER;
        // The nudge keeps an exact multiple from rounding up a whole step.
        let steps = (self.radius * Self::RADII_PER_METER - 1e-3).ceil().max(1.0);
        let radius = steps / Self::RADII_PER_METER;
        Self { radius, speed: 0.0, drop: round(self.drop), climb: round(self.climb) }
    }
}
