//! Those whom agents chase.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sidestep::PlayerId;
use sidestep::glam::Vec3;

use crate::Sidestep;
use crate::body::Bodies;
use crate::sampling::Sampler;

/// Someone whom agents can be [ordered](crate::Order::Chase) to cut off.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Player {
    /// Places that they are likely to head for, such as objectives and exits. There may be none.
    pub goals: Vec<Vec3>,
}

impl Player {
    /// A player who is likely to head for one of `goals`.
    pub fn heading_for(goals: impl Into<Vec<Vec3>>) -> Self {
        Self { goals: goals.into() }
    }
}

pub(crate) struct Record {
    pub id: PlayerId,
    goals: Vec<Vec3>,
}

pub(crate) fn observe(
    mut sidestep: ResMut<Sidestep>,
    all: Query<(Entity, &Player)>,
    bodies: Bodies,
    mut sampler: ResMut<Sampler>,
) {
    let Sidestep { world, names, refusals, players, .. } = &mut *sidestep;
    for (_, record) in players.extract_if(|&entity, _| !all.contains(entity)) {
        names.remove(world, record.id);
    }
    for (entity, player) in &all {
        let sample = sampler.read(&bodies, entity);
        if !players.contains_key(&entity) {
            let added = world.add_player(sample.motion.position).map(|id| {
                names.add(id, entity);
                players.insert(entity, Record { id, goals: Vec::new() });
            });
            refusals.note(entity, added);
        }
        let Some(Record { id, goals }) = players.get_mut(&entity) else { continue };
        refusals.note(entity, sample.report(world, *id));
        if *goals != player.goals {
            let set = world.set_player_goals(*id, &player.goals);
            refusals.note(entity, set.map(|()| goals.clone_from(&player.goals)));
        }
    }
}
