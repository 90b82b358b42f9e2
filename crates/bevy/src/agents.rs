//! NPCs and their orders.

use bevy_asset::{Assets, Handle};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sidestep::glam::Vec3;
use sidestep::{AgentId, ProfileId};

use crate::body::Bodies;
use crate::{Advice, ProfileAsset, Sidestep, players, refusal};

/// An NPC that gets [`Advice`], once its profile has loaded. The default has the shipped profile
/// `reference`.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform, Advice)]
#[non_exhaustive]
pub struct Agent {
    /// Its settings. After a change, the old profile stays in force until the new one has loaded.
    pub profile: Handle<ProfileAsset>,
    /// The team that hears its warnings, and whose threats count as friendly.
    pub team: u32,
}

impl Agent {
    /// An agent of team 0.
    pub fn new(profile: Handle<ProfileAsset>) -> Self {
        Self { profile, team: 0 }
    }

    /// The same agent on another team.
    #[must_use]
    pub fn with_team(self, team: u32) -> Self {
        Self { team, ..self }
    }
}

/// What an [`Agent`] is to do. Remove it to take the order back. The plugin removes it when the
/// agent arrives or gives up. Inserting the same order again changes nothing.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Walk to a place, by a route of the library's.
    GoTo(Vec3),
    /// Cut off an entity that has a [`Player`](crate::Player).
    Chase(#[entities] Entity),
    /// The game walks the agent, and the advice's `path` answers go, wait or detour.
    Follow {
        /// The corners of the game's own path.
        path: Vec<Vec3>,
        /// In m/s.
        speed: f32,
    },
}

pub(crate) struct Record {
    pub id: AgentId,
    /// The order that the library has.
    pub order: Option<Order>,
    profile: ProfileId,
}

pub(crate) fn observe(
    mut sidestep: ResMut<Sidestep>,
    all: Query<(Entity, &Agent, Option<Ref<Order>>)>,
    assets: Res<Assets<ProfileAsset>>,
    bodies: Bodies,
) {
    let Sidestep { world, names, refusals, agents, players, profiles, .. } = &mut *sidestep;
    for (_, record) in agents.extract_if(|&entity, _| !all.contains(entity)) {
        names.remove(world, record.id);
    }
    profiles.refresh(world, &assets, |id| agents.values().any(|record| record.profile == id));
    for (entity, agent, order) in &all {
        let motion = bodies.motion(entity);
        let profile = profiles.id(world, &assets, agent.profile.id());
        if let Some(profile) = profile.filter(|_| !agents.contains_key(&entity)) {
            let added = world.add_agent(profile, motion.position).map(|id| {
                names.add(id, entity);
                agents.insert(entity, Record { id, order: None, profile });
            });
            refusals.note(entity, added);
        }
        let Some(record) = agents.get_mut(&entity) else { continue };
        record.profile = profile.unwrap_or(record.profile);
        let told = (world.set_profile(record.id, record.profile))
            .and_then(|()| world.set_team(record.id, agent.team))
            .and_then(|()| world.observe(record.id, motion));
        refusals.note(entity, told);
        // An agent may have declined its order, so it hears a repeat. A path would start over.
        let repeated = order
            .as_ref()
            .is_some_and(|order| order.is_changed() && !matches!(**order, Order::Follow { .. }));
        let order = order.as_deref();
        if repeated || record.order.as_ref() != order {
            let given = give(world, record.id, order, players);
            refusals.note(entity, given.map(|()| record.order = order.cloned()));
        }
    }
}

fn give(
    world: &mut sidestep::World,
    agent: AgentId,
    order: Option<&Order>,
    players: &EntityHashMap<players::Record>,
) -> sidestep::Result<()> {
    match order {
        None => world.cancel_order(agent),
        Some(Order::GoTo(place)) => world.go_to(agent, *place),
        Some(Order::Follow { path, speed }) => world.follow(agent, path, *speed),
        Some(Order::Chase(entity)) => match players.get(entity) {
            Some(player) => world.chase(agent, player.id),
            None => {
                Err(refusal::error(format!("it is to chase {entity}, which is not a `Player`")))
            }
        },
    }
}
