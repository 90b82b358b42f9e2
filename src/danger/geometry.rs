//! What every shape of hazard must answer, so that the map and its queries need know none of them.

use glam::Vec3;

use super::harm::{Approach, Leg};
use super::listing::Strip;
use super::outline::{Keepout, Outline};
use super::raster::{Raster, Stamping};
use super::spot::Spot;
use super::subject::Subject;
use super::trail::Stretches;
use crate::Result;
use crate::util::math2d::Bounds;

/// Latest time in a hazard, in seconds: more than eleven days.
pub(super) const MAX_TIME: f32 = 1e6;
/// Largest reach of a blast or an area, in meters.
pub(super) const MAX_REACH: f32 = 250.0;
/// Usual stamps reach no further than this beyond a hazard, in meters.
pub(super) const FRINGE: f32 = 5.0;

/// A shape in space and time. Times are the hazard's own, in seconds.
pub(super) trait Geometry {
    /// Refuses numbers that are out of range. Only a shape that passes is stamped.
    fn check(&self) -> Result<()>;

    /// The ground that it may reach, walls aside, widened by [`FRINGE`].
    fn reach(&self) -> Bounds;

    /// About the ground that its stamp covers, in square meters.
    fn ground_area(&self) -> f32 {
        self.reach().area()
    }

    /// It cannot hurt before the first of these times, or after the second.
    fn span(&self) -> (f32, f32);

    /// Its position if it stays the same throughout its span, and `None` if it moves or grows.
    fn fixed_position(&self) -> Option<Vec3>;

    /// In m/s.
    fn top_speed(&self) -> f32 {
        0.0
    }

    /// The point that the danger comes from at `time`.
    fn source(&self, time: f32) -> Option<Vec3>;

    /// Meters over the ground from a point to all that it ever reaches, walls aside.
    fn gap(&self, point: Vec3) -> f32;

    /// Passes on rough shapes that together hold it, for a moment within its span.
    fn outlines(&self, keepout: &Keepout, each: &mut dyn FnMut(Outline));

    /// The point that it comes from, if the level gives cover from it.
    fn spot(&self, _largest: &Subject) -> Option<Spot> {
        None
    }

    /// For a shape that is listed: the ground on which the `largest` body could be too near.
    fn strips(&self, _largest: &Subject, _each: &mut dyn FnMut(Strip)) {}

    /// For such a shape: whether a body within `slack` meters of `feet` may be too near, walls aside.
    fn reaches(&self, _feet: Vec3, _slack: f32, _subject: &Subject) -> bool {
        true
    }

    /// The first span of time in which it may be so, of those that end later than `after`.
    fn window(&self, feet: Vec3, slack: f32, subject: &Subject, after: f32) -> Option<(f32, f32)> {
        Some(self.span()).filter(|span| span.1 > after && self.reaches(feet, slack, subject))
    }

    /// For a sweep: gives a window to every cell in which the largest subject could come too near.
    fn stamp(&self, _job: &Stamping, _scratch: &mut Stamper, _out: &mut Raster) {}

    /// The nearest that a body comes on a leg. The leg is still, no longer than a cell, or from
    /// [`Self::near_parts`].
    fn approach(&self, leg: &Leg, subject: &Subject) -> Option<Approach>;

    /// For a sweep: meters by which a body at `feet` is surely clear of it at `time`.
    fn distance_at(&self, _time: f32, _feet: Vec3, _subject: &Subject) -> f32 {
        0.0
    }

    /// For a sweep: passes on the parts of a long leg on which a body may be too near.
    fn near_parts(&self, _leg: &Leg, _subject: &Subject, _each: &mut dyn FnMut(&Leg)) {}
}

/// Scratch memory for stamping.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stamper {
    pub(super) stretches: Stretches,
}

impl Stamper {
    /// With room for usual threats.
    pub fn preallocated() -> Self {
        let mut stamper = Self::default();
        stamper.stretches.reserve(256);
        stamper
    }
}
