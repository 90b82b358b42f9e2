//! A blast: an instant of harm around a point, weaker with distance.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::geometry::{FRINGE, Geometry, MAX_REACH, MAX_TIME};
use super::harm::{Approach, Leg};
use super::listing::Strip;
use super::outline::{Keepout, Outline};
use super::spot::Spot;
use super::subject::Subject;
use crate::Result;
use crate::predict::Blast;
use crate::util::check;
use crate::util::math2d::{self, Bounds};

/// A blast counts for this long either side of its time, so that no frame steps over it, in seconds.
const TIMING: f32 = 0.01;

/// Part of the stored format of a [`Hazard`](super::Hazard), which fixes its name there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Burst")]
pub(super) struct BlastShape {
    pub center: Vec3,
    pub time: f32,
    pub blast: Blast,
    pub spread: f32,
}

impl BlastShape {
    /// From the center to the surface of an upright capsule that stands at `feet`.
    fn distance(&self, feet: Vec3, radius: f32, height: f32) -> f32 {
        let half_axis = (height / 2.0 - radius).max(0.0);
        let mut offset = self.center - feet - Vec3::Y * (height / 2.0);
        offset.y = (offset.y.abs() - half_axis).max(0.0);
        offset.length() - radius
    }

    /// How far from the center a body's axis may be and still be too near, in meters.
    fn range(&self, subject: &Subject) -> f32 {
        self.blast.radius + subject.margin + subject.widening(self.spread) + subject.radius
    }
}

impl Geometry for BlastShape {
    fn check(&self) -> Result<()> {
        self.blast.check()?;
        check::range("blast.radius", self.blast.radius, 0.0..=MAX_REACH, "m")?;
        check::position("center", self.center)?;
        check::range("time", self.time, 0.0..=MAX_TIME, "s")?;
        check::range("spread", self.spread, 0.0..=check::MAX_COORDINATE, "m")
    }

    fn span(&self) -> (f32, f32) {
        (self.time - TIMING, self.time + TIMING)
    }

    fn reach(&self) -> Bounds {
        Bounds::around(self.center.xz(), self.blast.radius + FRINGE)
    }

    fn fixed_position(&self) -> Option<Vec3> {
        Some(self.center)
    }

    fn source(&self, _: f32) -> Option<Vec3> {
        Some(self.center)
    }

    fn gap(&self, point: Vec3) -> f32 {
        self.center.xz().distance(point.xz()) - self.blast.radius
    }

    fn outlines(&self, Keepout { subject, share, .. }: &Keepout, each: &mut dyn FnMut(Outline)) {
        let room = subject.margin + subject.widening(self.spread);
        let radius = self.blast.radius + subject.radius + share * room;
        each(Outline::Disc { center: self.center.xz(), radius });
    }

    fn spot(&self, largest: &Subject) -> Option<Spot> {
        Some(Spot::new(self.center, largest.widening(self.spread)))
    }

    fn strips(&self, largest: &Subject, each: &mut dyn FnMut(Strip)) {
        each(Strip::disc(self.center.xz(), self.range(largest)));
    }

    fn reaches(&self, feet: Vec3, slack: f32, subject: &Subject) -> bool {
        self.distance(feet, subject.radius, subject.height) + subject.radius
            <= self.range(subject) + slack
    }

    fn approach(&self, leg: &Leg, subject: &Subject) -> Option<Approach> {
        let share = math2d::closest_share(leg.from.xz(), leg.to.xz(), self.center.xz());
        let position = leg.from.lerp(leg.to, share);
        let distance = self.distance(position, subject.radius, subject.height).max(0.0);
        let gap = distance - self.blast.radius;
        Some(Approach {
            position,
            time: self.time.clamp(leg.start, leg.end),
            gap,
            room: subject.margin + subject.widening(self.spread),
            damage: if gap < 0.0 { self.blast.damage_at(distance) } else { 0.0 },
            ..Approach::default()
        })
    }
}

/// The methods of [`Geometry`] that a shape takes from its field `blast`.
macro_rules! same_ground_as_its_blast {
    () => {
        fn reach(&self) -> Bounds {
            self.blast.reach()
        }

        fn fixed_position(&self) -> Option<Vec3> {
            self.blast.fixed_position()
        }

        fn source(&self, time: f32) -> Option<Vec3> {
            self.blast.source(time)
        }

        fn gap(&self, point: Vec3) -> f32 {
            self.blast.gap(point)
        }

        fn outlines(&self, keepout: &Keepout, each: &mut dyn FnMut(Outline)) {
            self.blast.outlines(keepout, each);
        }

        fn spot(&self, largest: &Subject) -> Option<Spot> {
            self.blast.spot(largest)
        }

        fn strips(&self, largest: &Subject, each: &mut dyn FnMut(Strip)) {
            self.blast.strips(largest, each);
        }

        fn reaches(&self, feet: Vec3, slack: f32, subject: &Subject) -> bool {
            self.blast.reaches(feet, slack, subject)
        }
    };
}
pub(super) use same_ground_as_its_blast;

/// A blast that may come at any moment from its time on. Part of the stored format too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct OverdueBlast {
    pub blast: BlastShape,
    pub until: f32,
}

impl Geometry for OverdueBlast {
    fn check(&self) -> Result<()> {
        self.blast.check()?;
        check::range("until", self.until, self.blast.time..=MAX_TIME, "s")
    }

    fn span(&self) -> (f32, f32) {
        (self.blast.span().0, self.until)
    }

    same_ground_as_its_blast!();

    fn approach(&self, leg: &Leg, subject: &Subject) -> Option<Approach> {
        self.blast.approach(leg, subject)
    }
}
