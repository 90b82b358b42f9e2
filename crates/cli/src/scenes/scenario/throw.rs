//! The order `throw_at`.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::limits::{MAX_THROW, range};

/// The longest fuse, in seconds.
const MAX_FUSE: f32 = sidestep::predict::MAX_SECONDS;

/// Throw one grenade at a player, as soon as there is a good throw.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ThrowAt {
    /// The player's name.
    pub target: String,
    /// The fastest throw, in m/s.
    pub max_speed: f32,
    /// In seconds.
    pub fuse: f32,
    /// In meters.
    pub blast_radius: f32,
}

impl ThrowAt {
    pub(super) fn checks(&self) -> [Result<()>; 3] {
        [
            range("max_speed", self.max_speed, 0.1..=MAX_THROW.min(500.0), "m/s"),
            range("fuse", self.fuse, 0.0..=MAX_FUSE, "s"),
            range("blast_radius", self.blast_radius, 0.01..=100.0, "m"),
        ]
    }
}
