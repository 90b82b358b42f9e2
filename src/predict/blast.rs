//! How an explosion's damage falls with distance.

use serde::{Deserialize, Serialize};

use super::MAX_DAMAGE;
use crate::Result;
use crate::util::check;

/// An explosion's reach and strength.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Blast {
    /// The distance at which damage ends, from 0.01 to 500 meters.
    pub radius: f32,
    /// The damage at the center, in the game's own points.
    pub damage: f32,
    /// How the damage falls between the center and the radius.
    #[serde(default)]
    pub falloff: Falloff,
}

/// The share of a blast's damage at `d`, the distance as a share of the radius.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Falloff {
    /// 1 − d.
    #[default]
    Linear,
    /// (1 − d)²: deadly only near the center.
    Quadratic,
    /// Full damage up to the radius.
    Constant,
}

impl Blast {
    /// For a projectile that has none.
    pub const NONE: Self = Self { radius: 0.01, damage: 0.0, falloff: Falloff::Linear };

    /// A blast with linear falloff; `radius` is in meters.
    pub fn new(radius: f32, damage: f32) -> Self {
        Self { radius, damage, falloff: Falloff::Linear }
    }

    /// The damage `distance` meters from the center, with nothing in between.
    pub fn damage_at(&self, distance: f32) -> f32 {
        let near = (1.0 - distance.max(0.0) / self.radius).max(0.0);
        self.damage
            * match self.falloff {
                Falloff::Linear => near,
                Falloff::Quadratic => near * near,
                Falloff::Constant => near.ceil(),
            }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::all([
            check::range("blast.radius", self.radius, 0.01..=500.0, "m"),
            check::range("blast.damage", self.damage, 0.0..=MAX_DAMAGE, ""),
        ])
    }
}
