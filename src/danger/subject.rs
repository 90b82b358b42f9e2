//! Whom a map is stamped for, and whom a query is about.

use serde::{Deserialize, Serialize};

use crate::nav::Grid;
use crate::util::check;
use crate::{Error, Result};

/// The most that spread widens a vehicle's lane, in meters. Its spread grows without end, but it is
/// forecast again long before it gets there.
const MAX_LANE_WIDENING: f32 = 3.0;
/// The most that spread widens a blast, in meters, which bounds its stamp.
const MAX_BLAST_WIDENING: f32 = 50.0;

/// The body that a query is about, and the room that it wants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Subject {
    /// The radius of its capsule, in meters.
    pub radius: f32,
    /// Danger that comes closer to the body than this many meters counts too (0 to 5).
    pub margin: f32,
    /// The share of a forecast's spread that is added to the margin (0 to 5).
    pub caution: f32,
    /// Whether low cover protects it while it stands still.
    pub can_crouch: bool,
    /// How tall it stands, in meters (0.1 to 50): 1.8 by default. It crouches to half of that.
    #[serde(default = "usual_height")]
    pub height: f32,
}

fn usual_height() -> f32 {
    Subject::USUAL_HEIGHT
}

impl Subject {
    pub(crate) const USUAL_HEIGHT: f32 = 1.8;
    /// The parts that cover must hide, as shares of a body's height.
    pub(crate) const KNEES: f32 = 0.25;
    pub(crate) const CHEST: f32 = 1.0 / Self::USUAL_HEIGHT;
    pub(crate) const HEAD: f32 = 1.65 / Self::USUAL_HEIGHT;
    /// The share of its height that a crouching body has.
    pub(crate) const CROUCHED: f32 = 0.5;

    /// A body of `radius` meters that minds only what is forecast to hit it.
    pub fn new(radius: f32) -> Self {
        Self { radius, margin: 0.0, caution: 0.0, can_crouch: false, height: Self::USUAL_HEIGHT }
    }

    /// The same body, keeping `margin` meters plus `caution` times each forecast's spread clear.
    #[must_use]
    pub fn wary(self, margin: f32, caution: f32) -> Self {
        Self { margin, caution, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::range("radius", self.radius, 0.0..=Grid::MAX_CLEARANCE, "m")?;
        check::range("height", self.height, 0.1..=50.0, "m")?;
        check::range("margin", self.margin, 0.0..=5.0, "m")?;
        check::range("caution", self.caution, 0.0..=5.0, "")
    }

    /// What it adds to its margin around a blast with this spread.
    #[inline]
    pub(super) fn widening(&self, spread: f32) -> f32 {
        (self.caution * spread).min(MAX_BLAST_WIDENING)
    }

    /// The gap it wants between its body and a vehicle with this spread.
    #[inline]
    pub(super) fn room(&self, spread: f32) -> f32 {
        self.margin + (self.caution * spread).min(MAX_LANE_WIDENING)
    }

    /// The least subject that covers both.
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            radius: self.radius.max(other.radius),
            margin: self.margin.max(other.margin),
            caution: self.caution.max(other.caution),
            can_crouch: self.can_crouch || other.can_crouch,
            height: self.height.max(other.height),
        }
    }
}

/// The bodies that a map is stamped for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The largest and wariest subject that will be asked about. Stamps grow with it.
    pub largest: Subject,
    /// The height of the shortest one, in meters.
    pub shortest: f32,
}

impl Default for Coverage {
    /// A person of radius 0.5 m with a margin of 0.6 m and a caution of 1.
    fn default() -> Self {
        Self::new(Subject::new(0.5).wary(0.6, 1.0))
    }
}

impl Coverage {
    /// For bodies as tall as `largest`, and no wider or warier.
    pub fn new(largest: Subject) -> Self {
        Self { largest, shortest: largest.height }
    }

    /// The least coverage that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            largest: self.largest.max(other.largest),
            shortest: self.shortest.min(other.shortest),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.largest.check()?;
        check::range("shortest", self.shortest, 0.1..=self.largest.height, "m")
    }

    pub(super) fn admit(&self, subject: Subject) -> Result<()> {
        subject.check()?;
        if self.union(Self::new(subject)) == *self {
            return Ok(());
        }
        Err(Error::invalid("subject", format!("exceeds the map's coverage, which is {self:?}")))
    }
}
