//! What agents read of the world in an update, and what they hand back.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::advice::{Event, EventKind};
use super::player::Player;
use super::settings::AgentSettings;
use crate::danger::{DangerMap, DangerView, Subject};
use crate::nav::{ObstacleSet, Obstacles, Terrain};
use crate::threat::{Lessons, ThreatIndex};
use crate::util::ids::Slots;
use crate::{AgentId, PlayerId, ThreatId};

/// The world as the track step has left it. It stays so for the rest of the update.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub terrain: &'a Terrain,
    pub obstacles: &'a ObstacleSet,
    pub map: &'a DangerMap,
    pub threats: &'a ThreatIndex,
    pub lessons: &'a Lessons,
    pub players: &'a Slots<PlayerId, Player>,
    pub now: f64,
    /// The length of the frame to steer for, in seconds.
    pub dt: f32,
}

impl<'a> Situation<'a> {
    /// The danger of every threat, among the obstacles that all know.
    pub fn danger(&self, subject: Subject) -> DangerView<'a> {
        DangerView::new(self.map, self.terrain, self.now, subject)
            .among(Obstacles::new(self.obstacles, &[]))
    }
}

/// Whom a step is run for, and in what world.
#[derive(Clone, Copy)]
pub(crate) struct AgentContext<'a> {
    pub id: AgentId,
    pub settings: &'a AgentSettings,
    pub world: &'a Situation<'a>,
}

/// A warning on its way to a team.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Shout {
    pub threat: ThreatId,
    pub position: Vec3,
    pub team: u32,
    pub range: f32,
    pub heard_at: f64,
}

/// What agents have to tell. The world collects it after each step, so that the order in which
/// they were run makes no difference.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Outbox {
    pub events: Vec<Event>,
    pub shouts: Vec<Shout>,
    /// The slots of the idle agents that are to step aside.
    pub asked: Vec<u32>,
}

impl Outbox {
    /// Makes room for what so many agents are likely to tell at once.
    pub fn reserve(&mut self, agents: usize) {
        self.events.reserve(4 * agents);
        self.shouts.reserve(2 * agents);
        self.asked.reserve(2 * agents);
    }

    pub fn tell(&mut self, agent: AgentId, kind: EventKind) {
        self.events.push(Event { agent, kind });
    }

    pub fn take_from(&mut self, other: &mut Self) {
        self.events.append(&mut other.events);
        self.shouts.append(&mut other.shouts);
        self.asked.append(&mut other.asked);
    }
}
