//! How a world is set up.

use super::budget::Budget;
use crate::danger::{Coverage, Subject};
use crate::nav::GridSettings;

/// How a [`World`](crate::World) is set up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How the level is baked, for [`World::new`](crate::World::new).
    pub grid: GridSettings,
    /// The bodies that [`World::danger`](crate::World::danger) can be asked about. It grows to hold every profile.
    pub coverage: Coverage,
    /// Decides every random draw.
    pub seed: u64,
    /// The work that one update may do.
    pub budget: Budget,
    /// Whether it learns physics and spreads from what it observes; on at first.
    pub learning: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let coverage = Coverage::new(Subject::new(0.5));
        Self {
            grid: GridSettings::default(),
            coverage,
            seed: 0,
            budget: Budget::default(),
            learning: true,
        }
    }
}
