//! What the simulator asks of a policy.

use anyhow::Result;
use sidestep::debug::Shape;
use sidestep::glam::Vec3;
use sidestep::throw::Throw;

use crate::scenes::physics::Stance;
use crate::scenes::scenario::Thing;
use crate::scenes::state::State;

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

/// Controls all agents in one run.
///
/// Build it from a scene's stage and agents, never its script, so that it cannot know the future.
/// Only `decide` is needed; the rest serves reports and replays.
pub trait Policy {
    /// Sets the velocity that each agent wants, in m/s. `wanted` arrives as all zeros.
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()>;

    /// From now on it may decide on the threads of the rayon pool that it is called in.
    fn use_threads(&mut self) {}

    /// How an agent holds itself.
    fn stance(&self, _agent: usize) -> Stance {
        Stance::Upright
    }

    /// Where an agent looks, in radians, unless that is the way that it last ran.
    fn heading(&self, _agent: usize) -> Option<f32> {
        None
    }

    /// The throw of an agent that let go of its grenade in the last `decide`.
    fn throw(&self, _agent: usize) -> Option<Throw> {
        None
    }

    /// Why an agent did or did not react to a live threat.
    fn explain(&self, _agent: usize, _threat: Thing) -> Option<String> {
        None
    }

    /// Whether an agent heeds a threat, and yet has been told nothing but that it is safe for the
    /// last half second.
    fn feels_safe(&self, _agent: usize, _threat: Thing) -> bool {
        false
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
