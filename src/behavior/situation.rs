//! What agents read of the world while they think, and what they share.

use std::sync::Arc;

use glam::Vec3;

use super::custom::CustomBehavior;
use super::{Behavior, Event, Quarry};
use crate::danger::DangerMap;
use crate::flat::Bounds;
use crate::ids::Slots;
use crate::nav::Terrain;
use crate::plan::{Course, Interceptor, Planner, Route, Trial};
use crate::predict::CharacterForecast;
use crate::{AgentId, PlayerId, ThreatId};

/// What can be known about a threat that is on the map.
#[derive(Clone, Debug)]
pub(crate) struct Menace {
    pub id: ThreatId,
    /// `Dodge` or `FleeVehicle`.
    pub behavior: Behavior,
    /// Where it is seen and heard.
    pub position: Vec3,
    /// The ground that its windows lie on.
    pub bounds: Bounds,
    pub born: f64,
    /// When it was last stamped.
    pub changed: f64,
    pub top_speed: f32,
    pub has_fuse: bool,
    pub team: Option<u32>,
    pub tags: Arc<[String]>,
}

/// The world as it stands during one update.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub terrain: &'a Terrain,
    pub map: &'a DangerMap,
    /// In order of id.
    pub menaces: &'a [Menace],
    pub behaviors: &'a [(String, Box<dyn CustomBehavior>)],
    pub now: f64,
    pub dt: f32,
}

impl Situation<'_> {
    pub fn menace(&self, threat: ThreatId) -> Option<&Menace> {
        self.menaces
            .binary_search_by_key(&threat, |menace| menace.id)
            .ok()
            .map(|at| &self.menaces[at])
    }
}

/// An agent that is avoiding something.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub agent: AgentId,
    pub position: Vec3,
    pub refuge: Option<Vec3>,
}

/// A warning on its way to a team.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shout {
    pub threat: ThreatId,
    pub position: Vec3,
    pub team: u32,
    pub range: f32,
    pub heard_at: f64,
}

/// What agents change in common. They take turns, in order of id.
#[derive(Default)]
pub(crate) struct Commons {
    pub players: Slots<PlayerId, Quarry>,
    pub claims: Vec<Claim>,
    pub shouts: Vec<Shout>,
    pub events: Vec<Event>,
    pub scratch: Scratch,
}

/// Memory that holds nothing from one agent's turn to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    pub planner: Planner,
    pub interceptor: Interceptor,
    pub course: Course,
    pub forecast: CharacterForecast,
    /// Carrying on as if there were no danger.
    pub intent: Attempt,
    /// The rest of the plan in force.
    pub current: Trial,
    pub best: Attempt,
    pub other: Attempt,
}

/// A route and what came of it.
#[derive(Default)]
pub(crate) struct Attempt {
    pub route: Route,
    pub trial: Trial,
}
