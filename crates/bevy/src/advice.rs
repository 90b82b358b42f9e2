//! What the plugin tells the game.

use bevy_ecs::prelude::*;
use sidestep::glam::{Quat, Vec3};
use sidestep::{Action, Coordinates, EventKind, Thing};

use crate::unmapped::unmapped;
use crate::{Order, Sidestep};

/// How an [`Agent`](crate::Agent) should move on this step. It is empty while the agent has no
/// order and no threat to avoid, so that the game's own AI carries on.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Advice {
    advice: Option<sidestep::Advice>,
    threat: Option<Entity>,
    link: Option<Entity>,
}

impl Advice {
    /// All of it: the action to animate, the urgency, the answer to a path and more.
    pub fn get(&self) -> Option<&sidestep::Advice> {
        self.advice.as_ref()
    }

    /// The velocity to accelerate toward, in world space, in m/s.
    pub fn velocity(&self) -> Option<Vec3> {
        self.get().map(|advice| advice.velocity)
    }

    /// The rotation in world space that turns the agent's forward, −Z, the advised way.
    pub fn rotation(&self) -> Option<Quat> {
        self.get()
            .map(|advice| Quat::from_rotation_y(Coordinates::BEVY.heading_out(advice.heading)))
    }

    /// The threat that it avoids.
    pub fn threat(&self) -> Option<Entity> {
        self.threat
    }

    /// The [`NavLink`](crate::NavLink) that it takes.
    pub fn link(&self) -> Option<Entity> {
        self.link
    }
}

/// Something that happened to an agent, for animation and voice lines. Read it with a
/// `MessageReader`, or observe it.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentEvent {
    /// The agent.
    pub entity: Entity,
    /// What happened.
    pub kind: EventKind,
    /// The threat or player that it is about, which may have been despawned since.
    pub about: Option<Entity>,
}

pub(crate) fn write(sidestep: Option<Res<Sidestep>>, mut all: Query<(Entity, &mut Advice)>) {
    for (entity, mut component) in &mut all {
        let fresh = sidestep.as_ref().and_then(|sidestep| {
            let advice = *sidestep.advice(sidestep.agent(entity)?)?;
            let threat = advice.threat.and_then(|threat| sidestep.entity(threat));
            let link = if let Action::Link(id) = advice.action {
                sidestep.links.iter().find(|(_, record)| record.id == id).map(|(link, _)| *link)
            } else {
                None
            };
            Some(Advice { advice: Some(advice), threat, link })
        });
        component.set_if_neq(fresh.unwrap_or_default());
    }
}

pub(crate) fn announce(
    mut sidestep: ResMut<Sidestep>,
    orders: Query<&Order>,
    mut messages: MessageWriter<AgentEvent>,
    mut commands: Commands,
) {
    for index in 0..sidestep.events().len() {
        let sidestep::Event { agent, kind, .. } = sidestep.events()[index];
        let Some(entity) = sidestep.entity(agent) else { continue };
        if matches!(kind, EventKind::Arrived | EventKind::Threw(_) | EventKind::GaveUp(_)) {
            let done = sidestep.agents.get_mut(&entity).and_then(|record| record.order.take());
            // The game may have given the next order already.
            if orders.get(entity).ok() == done.as_ref() {
                commands.entity(entity).try_remove::<Order>();
            }
        }
        let about = subject(kind).and_then(|thing| sidestep.entity(thing));
        let event = AgentEvent { entity, kind, about };
        messages.write(event);
        commands.trigger(event);
    }
}

fn subject(kind: EventKind) -> Option<Thing> {
    match kind {
        EventKind::ThreatNoticed(threat)
        | EventKind::Shouted(threat)
        | EventKind::DodgeBegun(threat)
        | EventKind::DodgeEnded(threat)
        | EventKind::Trapped(threat) => Some(threat.into()),
        EventKind::PlayerReached(player)
        | EventKind::GaveUp(player)
        | EventKind::ThrowBegun(player)
        | EventKind::Threw(player)
        | EventKind::NoThrow(player)
        | EventKind::PlayerLost(player)
        | EventKind::PlayerFound(player)
        | EventKind::GuardsExit(player)
        | EventKind::AmbushSet(player)
        | EventKind::AmbushSprung(player)
        | EventKind::AmbushDropped(player) => Some(player.into()),
        EventKind::Arrived
        | EventKind::Blocked
        | EventKind::PositionTaken
        | EventKind::PositionLost
        | EventKind::NoPosition
        | EventKind::PositionsFound => None,
        _ => unmapped(kind),
    }
}
