//! Policies decide how agents want to move. The simulator then moves them.

mod advised;
mod baseline;
mod follower;
mod heedless;
mod interface;
mod threats;

use anyhow::Result;

pub use advised::Advised;
pub use follower::Follower;
pub use heedless::Heedless;
pub use interface::{Doing, Note, Policy};
pub use threats::{line_of, projectile, projectile_of, shot_of, vehicle, vehicle_of};

use super::scenario::Scene;
use baseline::{Baseline, Dijkstra, Steer};

/// The policies that the command offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum PolicyName {
    /// Follows the library's advice.
    Sidestep,
    /// Ignores threats and takes the shortest way to the goal, or to where the player is now.
    None,
    /// Pushes away from blasts and sideways out of lanes.
    Steer,
    /// Walks a danger-weighted Dijkstra over the forecasts, without their times.
    Static,
}

impl PolicyName {
    /// The name on the command line.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Sidestep => "sidestep",
            Self::None => "none",
            Self::Steer => "steer",
            Self::Static => "static",
        }
    }

    /// Makes a fresh policy for one run of a scene.
    pub fn start(self, scene: &Scene, seed: u64) -> Result<Box<dyn Policy>> {
        Ok(match self {
            Self::Sidestep => Box::new(Advised::new(scene.stage(), scene.agents(), seed)?),
            Self::None => Box::new(Heedless::new(scene.stage(), scene.agents())),
            Self::Steer => Box::new(Baseline::<Steer>::new(scene.stage(), scene.agents())),
            Self::Static => Box::new(Baseline::<Dijkstra>::new(scene.stage(), scene.agents())),
        })
    }
}
