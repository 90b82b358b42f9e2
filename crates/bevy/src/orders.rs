//! What agents are to do.

use bevy_asset::Handle;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use sidestep::AgentId;
use sidestep::glam::Vec3;
use sidestep::position::{Points, PositionQuery};

use crate::{PositionQueryAsset, players, refusal};

/// What an [`Agent`](crate::Agent) is to do. Remove it to take the order back. The plugin removes it when the
/// agent arrives, throws or gives up. Inserting the same order again changes nothing.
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
    /// Take the best position of a query and hold it. Change the points as they move.
    TakePosition {
        /// The order waits until this has loaded.
        query: Handle<PositionQueryAsset>,
        /// Those to hide from, and those to keep in sight.
        points: Points,
    },
    /// Throw one grenade. On `EventKind::Threw`, spawn it as [`sidestep::World::throw_of`] says.
    ThrowAt {
        /// An entity that has a [`Player`](crate::Player).
        #[entities]
        player: Entity,
        /// Its position and velocity are not looked at.
        grenade: Box<sidestep::predict::Projectile>,
        /// In m/s.
        max_speed: f32,
    },
}

impl Order {
    /// Whether it would start over if the library heard it again.
    pub(crate) fn restarts(&self) -> bool {
        matches!(self, Self::Follow { .. } | Self::ThrowAt { .. })
    }

    pub(crate) fn query(&self) -> Option<&Handle<PositionQueryAsset>> {
        if let Self::TakePosition { query, .. } = self { Some(query) } else { None }
    }
}

pub(crate) fn give(
    world: &mut sidestep::World,
    agent: AgentId,
    order: Option<&Order>,
    query: Option<&PositionQuery>,
    players: &EntityHashMap<players::Record>,
) -> sidestep::Result<()> {
    let player = |entity: &Entity| {
        let problem =
            || refusal::error(format!("its order is about {entity}, which is not a `Player`"));
        players.get(entity).map(|record| record.id).ok_or_else(problem)
    };
    match order {
        None => world.cancel_order(agent),
        Some(Order::GoTo(place)) => world.go_to(agent, *place),
        Some(Order::Follow { path, speed }) => world.follow(agent, path, *speed),
        Some(Order::Chase(entity)) => world.chase(agent, player(entity)?),
        Some(Order::TakePosition { points, .. }) => match query {
            Some(query) => world.take_position(agent, query, points),
            None => world.cancel_order(agent),
        },
        Some(Order::ThrowAt { player: entity, grenade, max_speed }) => {
            world.throw_at(agent, player(entity)?, grenade, *max_speed)
        }
    }
}
