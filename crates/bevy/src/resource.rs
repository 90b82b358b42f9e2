//! The library's world as a resource, and which entity is what in it.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Deref, DerefMut};

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use sidestep::behavior::Explanation;
use sidestep::level::Level;
use sidestep::nav::PartId;
use sidestep::{AgentId, PlayerId, Settings, Thing, ThreatId};

use crate::profiles::Profiles;
use crate::refusal::Refusals;
use crate::unmapped::unmapped;
use crate::{agents, links, obstacles, players, threats};

/// A removed thing keeps its entity for as long as the library can explain it, in seconds.
const REMEMBERED: f64 = 10.0;

/// The [`sidestep::World`] that the entities live in, which it dereferences to. The plugin waits
/// until this is inserted. To change levels, insert a new one: every entity joins it afresh.
///
/// Use the world for queries and for answering back. Leave updating it to the plugin, and give
/// orders by [`Order`](crate::Order). Its headings are the library's: 0 faces +Z.
#[derive(Resource)]
pub struct Sidestep {
    pub(crate) world: sidestep::World,
    pub(crate) names: Names,
    pub(crate) profiles: Profiles,
    pub(crate) refusals: Refusals,
    pub(crate) agents: EntityHashMap<agents::Record>,
    pub(crate) players: EntityHashMap<players::Record>,
    pub(crate) threats: threats::Records,
    pub(crate) obstacles: EntityHashMap<obstacles::Record>,
    pub(crate) links: EntityHashMap<links::Record>,
    #[cfg(feature = "mesh")]
    pub(crate) levels: crate::level::Records,
    pub(crate) level_parts: EntityHashMap<PartId>,
}

impl Sidestep {
    /// Bakes a level with the default settings. For other settings or a baked file, make a
    /// [`sidestep::World`], on any thread, and use [`From`].
    pub fn new(level: Level) -> sidestep::Result<Self> {
        sidestep::World::new(level, Settings::default()).map(Self::from)
    }

    /// The id of an [`Agent`](crate::Agent), from the first step after its profile has loaded.
    pub fn agent(&self, entity: Entity) -> Option<AgentId> {
        self.agents.get(&entity).map(|record| record.id)
    }

    /// The id of a [`Player`](crate::Player), from its first step.
    pub fn player(&self, entity: Entity) -> Option<PlayerId> {
        self.players.get(&entity).map(|record| record.id)
    }

    /// The id of a threat or a prop, from the first step after its kind has loaded.
    pub fn threat(&self, entity: Entity) -> Option<ThreatId> {
        self.threats.id(entity)
    }

    /// The entity behind an id. It is known for ten seconds after it is despawned.
    pub fn entity(&self, thing: impl Into<Thing>) -> Option<Entity> {
        self.names.entities.get(&thing.into()).copied()
    }

    /// Why an agent did or did not react to a threat, which may have been despawned within the
    /// last ten seconds. It prints as a sentence.
    pub fn why(&self, agent: Entity, threat: Entity) -> Option<Explanation> {
        let despawned = || {
            self.names.removed.iter().rev().find_map(|&(_, thing)| match thing {
                Thing::Threat(id) if self.entity(id) == Some(threat) => Some(id),
                Thing::Threat(_) | Thing::Agent(_) | Thing::Player(_) => None,
                _ => unmapped(thing),
            })
        };
        Some(self.world.explain(self.agent(agent)?, self.threat(threat).or_else(despawned)?))
    }
}

impl From<sidestep::World> for Sidestep {
    fn from(world: sidestep::World) -> Self {
        let (names, profiles, refusals, agents, players, threats, obstacles) = Default::default();
        let (links, level_parts) = Default::default();
        Self {
            world,
            names,
            profiles,
            refusals,
            agents,
            players,
            threats,
            obstacles,
            links,
            #[cfg(feature = "mesh")]
            levels: Default::default(),
            level_parts,
        }
    }
}

impl Deref for Sidestep {
    type Target = sidestep::World;

    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

impl DerefMut for Sidestep {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.world
    }
}

/// The entity of each id. Events about a thing still come after it is removed.
#[derive(Default)]
pub(crate) struct Names {
    entities: BTreeMap<Thing, Entity>,
    /// Oldest first, each with the world's time.
    removed: VecDeque<(f64, Thing)>,
}

impl Names {
    pub fn add(&mut self, thing: impl Into<Thing>, entity: Entity) {
        self.entities.insert(thing.into(), entity);
    }

    /// Takes a thing out of the world.
    pub fn remove(&mut self, world: &mut sidestep::World, thing: impl Into<Thing>) {
        let thing = thing.into();
        // The game may have removed it by its id.
        world.remove(thing).ok();
        self.removed.push_back((world.time(), thing));
    }

    pub fn forget_old(&mut self, now: f64) {
        while let Some((_, thing)) = self.removed.pop_front_if(|(at, _)| now - *at > REMEMBERED) {
            self.entities.remove(&thing);
        }
    }
}
