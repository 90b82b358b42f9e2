//! A blast: an instant of harm around a point, weaker with distance.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::harm::{Approach, Leg};
use super::hazard::{MAX_REACH, MAX_TIME};
use super::raster::{Raster, half_diagonal};
use super::shadow::{Glare, Shadows};
use super::subject::{Coverage, Subject};
use crate::flat::{self, Bounds};
use crate::nav::Terrain;
use crate::predict::Blast;
use crate::{Result, check};

/// A blast counts for this long either side of its time, so that no frame steps over it, in seconds.
const TIMING: f32 = 0.01;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Burst {
    pub center: Vec3,
    pub time: f32,
    pub blast: Blast,
    pub spread: f32,
}

impl Burst {
    pub(super) fn check(&self) -> Result<()> {
        self.blast.check()?;
        check::range("blast.radius", self.blast.radius, 0.0..=MAX_REACH, "m")?;
        check::position("center", self.center)?;
        check::range("time", self.time, 0.0..=MAX_TIME, "s")?;
        check::range("spread", self.spread, 0.0..=check::MAX_COORDINATE, "m")
    }

    pub(super) fn span(&self) -> (f32, f32) {
        (self.time - TIMING, self.time + TIMING)
    }

    /// From the center to the surface of an upright capsule that stands at `feet`.
    fn distance(&self, feet: Vec3, radius: f32, height: f32) -> f32 {
        let half_axis = (height / 2.0 - radius).max(0.0);
        let mut offset = self.center - feet - Vec3::Y * (height / 2.0);
        offset.y = (offset.y.abs() - half_axis).max(0.0);
        offset.length() - radius
    }

    pub(super) fn stamp(
        &self,
        terrain: &Terrain,
        coverage: &Coverage,
        shadows: &mut Shadows,
        out: &mut Raster,
    ) {
        let Subject { radius, .. } = coverage.largest;
        let reach = self.blast.radius + coverage.largest.room(self.spread) + radius;
        let half_cell = terrain.grid().cell_size() / 2.0;
        // A cylinder holds every capsule up to its radius, so it bounds them all.
        let reaches = |center: Vec2, floor: f32| {
            let across = ((center - self.center.xz()).abs() - half_cell).max(Vec2::ZERO).length();
            let above =
                (self.center.y - floor - coverage.height / 2.0).abs() - coverage.height / 2.0;
            Vec2::new(across - radius, above).max(Vec2::ZERO).length() <= reach - radius
        };
        let glare = Glare {
            source: self.center,
            doubt: coverage.largest.widening(self.spread),
            bounds: Bounds::around(self.center.xz(), reach + half_diagonal(terrain.grid())),
            span: self.span(),
            reaches: &reaches,
        };
        shadows.stamp(terrain, coverage, &glare, out);
    }

    pub(super) fn approach(&self, leg: &Leg, subject: &Subject, height: f32) -> Approach {
        let share = flat::closest_share(leg.from.xz(), leg.to.xz(), self.center.xz());
        let position = leg.from.lerp(leg.to, share);
        let distance = self.distance(position, subject.radius, height).max(0.0);
        let gap = distance - self.blast.radius;
        Approach {
            position,
            time: self.time.clamp(leg.start, leg.end),
            gap,
            room: subject.room(self.spread),
            damage: if gap < 0.0 { self.blast.damage_at(distance) } else { 0.0 },
            adds_up: false,
        }
    }
}
