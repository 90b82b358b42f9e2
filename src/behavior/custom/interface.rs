//! What a game implements to write a behavior of its own.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::AgentId;
use crate::agent::Overrides;
use crate::agent::schema::Number;
use crate::behavior::task::Proposal;
use crate::danger::DangerView;

/// A world's custom behaviors and their names, in the order in which they were added.
pub(crate) type CustomBehaviors = [(String, Box<dyn CustomBehavior>)];

/// A behavior of the game's own. It says where to go; the library finds the way, around danger.
///
/// Add it with [`World::add_behavior`](crate::World::add_behavior). It runs for the agents whose
/// profile lists its name under `custom`, and competes with their other behaviors as that says.
pub trait CustomBehavior: Send + Sync {
    /// Where the agent should go, or `None` if this behavior has nothing for it to do. It is asked
    /// every `planning.reconsider` seconds.
    ///
    /// It may be asked about several agents at once, from several threads. So that results do not
    /// depend on their order, keep what it remembers apart for each agent.
    fn propose(&self, context: &Context) -> Option<Proposal>;

    /// What it remembers, for [`World::save`](crate::World::save).
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Takes back what [`Self::save`] gave. If it cannot, it changes nothing and says why.
    fn restore(&mut self, _data: &[u8]) -> Result<(), String> {
        Ok(())
    }
}

impl<F: Fn(&Context) -> Option<Proposal> + Send + Sync> CustomBehavior for F {
    fn propose(&self, context: &Context) -> Option<Proposal> {
        self(context)
    }
}

/// What a [`CustomBehavior`] knows about the agent that it is asked about.
#[non_exhaustive]
pub struct Context<'a> {
    /// The agent.
    pub agent: AgentId,
    /// Its feet, in meters.
    pub position: Vec3,
    /// The world's time, in seconds.
    pub time: f64,
    /// The danger that it knows of.
    pub danger: DangerView<'a>,
    pub(super) settings: &'a BTreeMap<String, Number>,
    pub(super) game: &'a Overrides,
}

impl Context<'_> {
    /// One of this behavior's `settings` in the agent's profile.
    pub fn setting(&self, name: &str) -> Option<f32> {
        self.settings.get(name).map(|number| number.0)
    }

    /// A number that the game set with [`World::set_fact`](crate::World::set_fact), or 0.
    pub fn fact(&self, name: &str) -> f32 {
        self.game.fact(name)
    }
}
