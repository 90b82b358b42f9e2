//! How well the level hides one body from a point.

use glam::{Vec3, Vec3Swizzles};

use super::raster::Cover;
use super::subject::Subject;
use crate::level::Collision;
use crate::nav::Obstacles;
use crate::util::math2d;

/// A spread below this moves no shadow by more than the fringe covers, in meters.
pub(super) const NEGLIGIBLE_SPREAD: f32 = 0.15;
/// Good cover reaches this far above the head and beyond the shoulders, in meters.
const TO_SPARE: f32 = 0.05;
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
}

impl Shelter {
    /// That of a body in a cell. `cast` is asked if rays must decide.
    #[inline]
    pub fn in_cell(cover: Cover, cast: impl FnOnce() -> Option<Self>) -> Self {
        match cover {
            Cover::Open => Self::None,
            Cover::Partial | Cover::Edge => cast().unwrap_or(Self::None),
            Cover::Doubtful => Self::Doubtful,
            // The light may begin right at the cell's side.
            Cover::Fringe => cast().unwrap_or(Self::Good),
        }
    }

    /// How close a miss it counts as, unless it is a hit. 1 would be no danger at all.
    #[inline]
    pub fn closeness(self) -> Option<f32> {
        match self {
            Self::None | Self::Chest => None,
            Self::Marginal => Some(0.1),
            Self::Narrow => Some(0.3),
            Self::Doubtful => Some(0.5),
            Self::Good => Some(0.75),
            Self::Crouched => Some(0.9),
        }
    }

    /// About the share of the body that is in sight.
    #[inline]
    pub fn exposure(self) -> f32 {
        match self {
            Self::None => 1.0,
            Self::Chest => 0.1,
            Self::Marginal | Self::Narrow | Self::Doubtful | Self::Good | Self::Crouched => 0.0,
        }
    }
}

/// The rays from a hazard to a body.
pub(super) struct Sightlines<'a> {
    pub level: &'a dyn Collision,
    pub obstacles: Obstacles<'a>,
    pub source: Vec3,
    pub feet: Vec3,
}

impl Sightlines<'_> {
    pub fn sees(&self, from: Vec3, to: Vec3) -> bool {
        !self.obstacles.hide(from, to) && self.level.sight(from, to)
    }

    /// Whether an obstacle hides the chest of a body that crouches.
    pub fn meet_obstacle(&self, height: f32) -> bool {
        self.obstacles
            .hide(self.source, self.feet + Vec3::Y * height * Subject::CROUCHED * Subject::CHEST)
    }

    /// `still` is whether the body could crouch, and `is_sure` whether the source's place is.
    pub fn shelter(&self, cover: Cover, body: &Subject, still: bool, is_sure: bool) -> Shelter {
        if cover == Cover::Fringe {
            return if self.is_marginal(body.height) { Shelter::Marginal } else { Shelter::Good };
        }
        let hides_chest = self.hides(body.height * Subject::CHEST);
        if cover == Cover::Edge {
            return if hides_chest { self.near_edge(body.height) } else { Shelter::None };
        }
        let standing = if !hides_chest {
            Shelter::None
        } else if !self.hides_head_and_legs(body.height) {
            Shelter::Chest
        } else if self.hides_shoulders(body.height, body.radius) {
            return if is_sure { Shelter::Good } else { Shelter::Doubtful };
        } else {
            self.near_edge(body.height)
        };
        let low = body.height * Subject::CROUCHED;
        let crouches = body.can_crouch
            && still
            && self.hides_head_and_legs(low)
            && self.hides(low * Subject::CHEST)
            && self.hides_shoulders(low, body.radius);
        if crouches { Shelter::Crouched } else { standing }
    }

    /// For a body that is hidden, but near the shadow's edge.
    fn near_edge(&self, height: f32) -> Shelter {
        if self.is_marginal(height) { Shelter::Marginal } else { Shelter::Narrow }
    }

    fn is_marginal(&self, height: f32) -> bool {
        let across = math2d::lift((self.feet - self.source).xz().perp().normalize_or_zero(), 0.0);
        let chest = self.feet + Vec3::Y * height * Subject::CHEST;
        let is_seen =
            |side: Vec3| self.sees(self.source + side * SOURCE_ERROR, chest + side * BODY_ERROR);
        is_seen(across) || is_seen(-across)
    }

    fn hides(&self, height: f32) -> bool {
        !self.sees(self.source, self.feet + Vec3::Y * height)
    }

    fn hides_head_and_legs(&self, height: f32) -> bool {
        self.hides(height * Subject::HEAD) && self.hides(height * Subject::KNEES)
    }

    fn hides_shoulders(&self, height: f32, radius: f32) -> bool {
        let across =
            (self.feet - self.source).xz().perp().normalize_or_zero() * (radius + TO_SPARE);
        let top = height * Subject::HEAD + TO_SPARE;
        let is_seen = |side| self.sees(self.source, self.feet + math2d::lift(side, top));
        !is_seen(across) && !is_seen(-across)
    }
}
