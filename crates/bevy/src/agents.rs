//! NPCs.

use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sidestep::position::PositionQuery;
use sidestep::{AgentId, ProfileId};

use crate::body::Bodies;
use crate::sampling::{Sample, Sampler};
use crate::{Advice, Order, PositionQueryAsset, ProfileAsset, Sidestep, orders};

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

pub(crate) struct Record {
    pub id: AgentId,
    /// The order that the library has.
    pub order: Option<Order>,
    query: Option<PositionQuery>,
    profile: ProfileId,
}

pub(crate) fn observe(
    mut sidestep: ResMut<Sidestep>,
    all: Query<(Entity, &Agent, Option<Ref<Order>>)>,
    assets: Res<Assets<ProfileAsset>>,
    queries: Res<Assets<PositionQueryAsset>>,
    bodies: Bodies,
    mut sampler: ResMut<Sampler>,
) {
    let Sidestep { world, names, refusals, agents, players, profiles, .. } = &mut *sidestep;
    for (_, record) in agents.extract_if(|&entity, _| !all.contains(entity)) {
        names.remove(world, record.id);
    }
    profiles.refresh(world, &assets, |id| agents.values().any(|record| record.profile == id));
    for (entity, agent, order) in &all {
        // The library carries an agent's old place forward only along a velocity that it is told.
        let Sample { mut motion, frame_velocity, .. } = sampler.read(&bodies, entity);
        motion.velocity = motion.velocity.or(frame_velocity);
        let profile = profiles.id(world, &assets, agent.profile.id());
        if let Some(profile) = profile.filter(|_| !agents.contains_key(&entity)) {
            let added = world.add_agent(profile, motion.position).map(|id| {
                names.add(id, entity);
                agents.insert(entity, Record { id, order: None, query: None, profile });
            });
            refusals.note(entity, added);
        }
        let Some(record) = agents.get_mut(&entity) else { continue };
        record.profile = profile.unwrap_or(record.profile);
        let told = (world.set_profile(record.id, record.profile))
            .and_then(|()| world.set_team(record.id, agent.team))
            .and_then(|()| world.observe(record.id, motion));
        refusals.note(entity, told);
        // An agent may have declined its order, so it hears a repeat.
        let repeated = order.as_ref().is_some_and(|order| order.is_changed() && !order.restarts());
        let order = order.as_deref();
        let query = order.and_then(Order::query).and_then(|it| queries.get(it)).map(|it| &it.0);
        if repeated || record.order.as_ref() != order || record.query.as_ref() != query {
            let given = orders::give(world, record.id, order, query, players);
            let keep = |()| (record.order, record.query) = (order.cloned(), query.cloned());
            refusals.note(entity, given.map(keep));
        }
    }
}
