//! Policies decide how agents want to move. The simulator then moves them.

mod advised;
mod baseline;
mod follower;
mod heedless;
mod threats;

use anyhow::Result;
use sidestep::debug::Shape;
use sidestep::glam::Vec3;

pub use advised::Advised;
pub use follower::Follower;
pub use heedless::Heedless;
pub use threats::{projectile, projectile_of, vehicle, vehicle_of};

use super::scenario::Scene;
use super::sim::{Stance, State, Thing};
use baseline::{Baseline, Dijkstra, Steer};

/// What a policy says an agent is doing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Doing {
    /// A word or two, such as "dodging".
    pub action: String,
    /// The threat or player that it is about.
    pub about: Option<Thing>,
    /// Anything more, as a short sentence.
    pub detail: String,
}

/// Something that a policy saw happen to an agent on this tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// The agent's index.
    pub agent: usize,
    /// What it did, such as "noticed". The name of `about` follows it.
    pub text: String,
    /// The threat or player.
    pub about: Option<Thing>,
}

/// The mind of all agents in one run.
///
/// Build it from a scene's stage and agents, never its script, so that it cannot know the future.
/// Only `decide` is needed; the rest serves reports and replays.
pub trait Policy {
    /// Sets the velocity that each agent wants, in m/s. `wanted` arrives as all zeros.
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()>;

    /// How an agent holds itself.
    fn stance(&self, _agent: usize) -> Stance {
        Stance::Upright
    }

    /// Why an agent did or did not react to a live grenade or vehicle.
    fn explain(&self, _agent: usize, _threat: Thing) -> Option<String> {
        None
    }

    /// What an agent is doing.
    fn doing(&self, _agent: usize) -> Doing {
        Doing::default()
    }

    /// What happened in the last `decide`.
    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }

    /// Shows what it believes and intends, each shape with the thing that it belongs to.
    fn shapes(&self, _draw: &mut dyn FnMut(Thing, Shape<'_>)) {}
}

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
