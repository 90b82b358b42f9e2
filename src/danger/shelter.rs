//! How well the level hides one body from a point.

use std::cell::Cell;

use glam::{Vec3, Vec3Swizzles};

use super::spot::{NEGLIGIBLE_SPREAD, Spot};
use super::subject::Subject;
use crate::nav::{Blocker, Obstacles, Terrain};
use crate::util::math2d;
use crate::util::work::Meter;

/// Good cover reaches this far above the head and beyond the shoulders, in meters.
const TO_SPARE: f32 = 0.05;
/// A body this much further inside a shadow has nothing to fear, in meters.
const DEEP: f32 = 0.4;
/// How far a hazard may be from its forecast before that is renewed, and a body from where it means
/// to stand, in meters.
const SOURCE_ERROR: f32 = 0.12;
const BODY_ERROR: f32 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shelter {
    None,
    /// The chest is hidden, but the head or the legs are not.
    Chest,
    /// Hidden by a few centimeters, which no forecast is good for.
    Marginal,
    /// Hidden from the knees to the head, but near the shadow's edge.
    Narrow,
    /// Hidden, unless the hazard ends up elsewhere within its spread.
    Doubtful,
    Good,
    /// Hidden, if it crouches.
    Crouched,
    /// Hidden with all the room that it wants.
    Full,
}

impl Shelter {
    /// How close a miss it counts as, unless it is a hit. 1 is no danger at all.
    #[inline]
    pub fn closeness(self) -> Option<f32> {
        match self {
            Self::None | Self::Chest => None,
            Self::Marginal => Some(0.1),
            Self::Narrow => Some(0.3),
            Self::Doubtful => Some(0.5),
            Self::Good => Some(0.75),
            Self::Crouched => Some(0.9),
            Self::Full => Some(1.0),
        }
    }

    /// About the share of the body that is in sight.
    #[inline]
    pub fn exposure(self) -> f32 {
        if self == Self::Chest { 0.1 } else { f32::from(self == Self::None) }
    }
}

/// Casts rays to one body.
pub(crate) struct Sightlines<'a> {
    terrain: &'a Terrain,
    obstacles: Obstacles<'a>,
    meter: Option<&'a Meter>,
    /// What stopped the last ray is likely to stop the next.
    last: Cell<Option<Blocker<'a>>>,
}

impl<'a> Sightlines<'a> {
    pub fn new(terrain: &'a Terrain, obstacles: Obstacles<'a>, meter: Option<&'a Meter>) -> Self {
        Self { terrain, obstacles, meter, last: Cell::new(None) }
    }

    pub fn sees(&self, from: Vec3, to: Vec3) -> bool {
        if self.last.get().is_some_and(|it| it.stops(from, to)) || self.obstacles.hide(from, to) {
            return false;
        }
        let mut work = 0;
        let blocker = self.terrain.blocker(from, to, &mut work);
        self.meter.inspect(|meter| meter.add(work));
        blocker.inspect(|&it| self.last.set(Some(it))).is_none()
    }

    /// Whether any of a standing body is in sight of a point.
    pub fn sees_body(&self, source: Vec3, feet: Vec3, height: f32) -> bool {
        [Subject::CHEST, Subject::HEAD, Subject::KNEES]
            .into_iter()
            .any(|part| self.sees(source, feet + Vec3::Y * (height * part)))
    }
}

/// A body near a hazard that walls stop.
pub(super) struct Exposure<'a, 'b> {
    pub rays: &'b Sightlines<'a>,
    pub spot: &'b Spot,
    pub body: &'b Subject,
    pub feet: Vec3,
    /// How far off it takes the source to be, in meters.
    pub spread: f32,
}

impl Exposure<'_, '_> {
    /// `still` is whether the body could crouch.
    pub fn shelter(&self, still: bool) -> Shelter {
        let Subject { radius, height, margin, can_crouch, .. } = *self.body;
        let low = height * Subject::CROUCHED;
        let may_crouch = can_crouch && still;
        // One ray settles it on open ground.
        if may_crouch && !self.hides(low * Subject::HEAD) {
            return Shelter::None;
        }
        let standing = if !self.hides(height * Subject::CHEST) {
            Shelter::None
        } else if !self.hides_head_and_legs(height) {
            Shelter::Chest
        } else if margin + self.spread <= 0.0 {
            return Shelter::Full;
        } else if self.hides_sides(height, radius) {
            // The wider rays alone would pass over a gap between two walls.
            return if self.is_doubtful() {
                Shelter::Doubtful
            } else if self.hides_sides(height, radius + DEEP) {
                Shelter::Full
            } else {
                Shelter::Good
            };
        } else if self.is_marginal() {
            Shelter::Marginal
        } else {
            Shelter::Narrow
        };
        let crouches = may_crouch
            && self.hides(low * Subject::KNEES)
            && self.hides(low * Subject::CHEST)
            && self.hides_sides(low, radius)
            // Beside a wall's end, crouching hides no more than standing does.
            && (standing.closeness().is_none() || !self.hides(height * Subject::HEAD + TO_SPARE));
        if crouches { Shelter::Crouched } else { standing }
    }

    /// The same from someone who aims, and so hits whatever shows.
    pub fn shelter_from_aim(&self, still: bool) -> Shelter {
        let shelter = self.shelter(still);
        let shows_head = shelter == Shelter::Chest && !self.hides(self.body.height * Subject::HEAD);
        if shows_head { Shelter::None } else { shelter }
    }

    fn chest(&self) -> Vec3 {
        self.feet + Vec3::Y * self.body.height * Subject::CHEST
    }

    fn across(&self) -> Vec3 {
        math2d::lift((self.feet - self.spot.source).xz().perp().normalize_or_zero(), 0.0)
    }

    fn is_doubtful(&self) -> bool {
        let sees = |source| self.rays.sees(source, self.chest());
        self.spread > NEGLIGIBLE_SPREAD
            && self.spot.displaced(self.feet, self.spread).into_iter().any(sees)
    }

    fn is_marginal(&self) -> bool {
        let is_seen = |side: Vec3| {
            self.rays.sees(self.spot.source + side * SOURCE_ERROR, self.chest() + side * BODY_ERROR)
        };
        is_seen(self.across()) || is_seen(-self.across())
    }

    fn hides(&self, height: f32) -> bool {
        !self.rays.sees(self.spot.source, self.feet + Vec3::Y * height)
    }

    fn hides_head_and_legs(&self, height: f32) -> bool {
        self.hides(height * Subject::HEAD) && self.hides(height * Subject::KNEES)
    }

    fn hides_sides(&self, height: f32, half_width: f32) -> bool {
        let across = self.across() * (half_width + TO_SPARE);
        let top = self.feet + Vec3::Y * (height * Subject::HEAD + TO_SPARE);
        !self.rays.sees(self.spot.source, top + across)
            && !self.rays.sees(self.spot.source, top - across)
    }
}
