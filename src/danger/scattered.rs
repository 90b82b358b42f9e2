//! A blast whose place is less sure along one direction than across it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::blast::{BlastShape, same_ground_as_its_blast};
use super::geometry::Geometry;
use super::harm::{Approach, Leg};
use super::listing::Strip;
use super::outline::{Keepout, Outline};
use super::spot::Spot;
use super::subject::Subject;
use crate::Result;
use crate::util::check;
use crate::util::math2d::{self, Bounds};

/// Part of the stored format of a [`Hazard`](super::Hazard). It is listed as a circle, and measured
/// as the ellipse that it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ScatteredBlast {
    /// With the spread along `direction`.
    pub blast: BlastShape,
    pub direction: Vec2,
    /// No more than that.
    pub across: f32,
}

impl Geometry for ScatteredBlast {
    fn check(&self) -> Result<()> {
        self.blast.check()?;
        check::range("direction", self.direction.length(), 0.99..=1.01, "long")?;
        check::range("spread_across", self.across, 0.0..=self.blast.spread, "m")
    }

    fn span(&self) -> (f32, f32) {
        self.blast.span()
    }

    same_ground_as_its_blast!();

    fn approach(&self, leg: &Leg, subject: &Subject) -> Option<Approach> {
        let approach = self.blast.approach(leg, subject)?;
        let outward = (approach.position - self.blast.center).xz().normalize_or(self.direction);
        // How far the ellipse reaches that way.
        let axes = Vec2::new(self.across, self.blast.spread);
        let spread = (math2d::seen_along(outward, self.direction) * axes).length();
        Some(Approach { room: subject.margin + subject.widening(spread), ..approach })
    }
}
