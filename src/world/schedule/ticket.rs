//! An agent's place in a queue for planning.

use glam::{Vec2, Vec3Swizzles};

use crate::behavior::{Agent, Order, Request};
use crate::{AgentId, PlayerId};

/// Agents nearer than this plan one after the other, to see each other's refuges, in meters.
const APART: f32 = 14.0;

#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Ticket {
    pub(super) agent: AgentId,
    pub(super) request: Request,
    position: Vec2,
    pub(super) player: Option<PlayerId>,
    pub(super) suspended: bool,
}

impl Ticket {
    pub fn of(id: AgentId, agent: &Agent) -> Option<Self> {
        Some(Self {
            agent: id,
            request: agent.brain.request?,
            position: agent.position.xz(),
            player: if let Order::Chase(player) = *agent.order() { Some(player) } else { None },
            suspended: agent.brain.errand.is_some(),
        })
    }

    /// Whether it is for an aim or a route, and no threat is pressing.
    pub(super) fn is_about_an_order(&self) -> bool {
        self.request.lacks.map_or(self.player.is_some(), |(_, threat)| threat.is_none())
    }

    /// More for a turn that is likely to take longer: a search, a route across the level, an aim.
    pub(super) fn weight(&self) -> [bool; 3] {
        [self.request.deep, matches!(self.request.lacks, Some((_, None))), self.player.is_some()]
    }

    /// Whether one must know what the other has chosen.
    pub(super) fn clashes(&self, other: &Self) -> bool {
        self.position.distance_squared(other.position) < APART * APART
            || self.player.is_some() && self.player == other.player
    }
}
