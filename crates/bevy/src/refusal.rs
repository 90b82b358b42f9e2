//! Tells the game of values that the library refused.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;

use crate::Sidestep;

/// A message that an entity has a value that cannot be used, such as a position that is not a
/// number. It is sent and logged once, when the trouble begins. The last good value stays in force.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// The entity.
    pub entity: Entity,
    /// What is wrong with it.
    pub error: sidestep::Error,
}

#[derive(Default)]
pub(crate) struct Refusals {
    this_step: Vec<Refused>,
    last_step: EntityHashSet,
}

impl Refusals {
    pub fn note(&mut self, entity: Entity, result: sidestep::Result<()>) {
        self.this_step.extend(result.err().map(|error| Refused { entity, error }));
    }
}

/// An error of the plugin's own.
pub(crate) fn error(problem: impl Into<String>) -> sidestep::Error {
    sidestep::Place::default().error(problem)
}

pub(crate) fn report(mut sidestep: ResMut<Sidestep>, mut messages: MessageWriter<Refused>) {
    let Refusals { this_step, last_step } = &mut sidestep.refusals;
    for refused in this_step.iter().filter(|it| !last_step.contains(&it.entity)) {
        log::warn!("Sidestep cannot use entity {}: {}", refused.entity, refused.error);
        messages.write(refused.clone());
    }
    last_step.clear();
    last_step.extend(this_step.drain(..).map(|refused| refused.entity));
}
