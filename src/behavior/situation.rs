//! What agents read of the world while they think, and what they hand back.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::custom::CustomBehavior;
use super::{Behavior, Claims, Event, Quarry};
use crate::danger::DangerMap;
use crate::nav::Terrain;
use crate::plan::{Course, Interceptor, Planner, ROOM, Rollout, Route};
use crate::util::broadphase::Broadphase;
use crate::util::ids::{Id, Slots};
use crate::util::math2d::Bounds;
use crate::{PlayerId, ThreatId};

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
    /// `None` if it has none, which spares counting references to nothing.
    pub tags: Option<Arc<[String]>>,
}

/// The threats that are on the map, by id and by place.
#[derive(Clone, Debug)]
pub(crate) struct Menaces {
    /// In order of id.
    all: Vec<Menace>,
    /// The bounds of each, packed for searching.
    bounds: Vec<Bounds>,
    /// Where in `all` each id's index last was.
    places: Vec<u32>,
    bands: Broadphase,
}

impl Default for Menaces {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            bounds: Vec::new(),
            places: Vec::new(),
            bands: Broadphase::new(16.0),
        }
    }
}

impl Menaces {
    /// Makes room for a threat.
    pub fn reserve(&mut self, threat: ThreatId) {
        let count = self.places.len().max(threat.index() + 1);
        self.places.resize(count, 0);
        self.all.reserve(count - self.all.len());
        self.bounds.reserve(count - self.all.len());
        self.bands.reserve(count);
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.bounds.clear();
        self.bands.clear();
    }

    pub fn push(&mut self, menace: Menace) {
        self.places[menace.id.index()] = self.all.len() as u32;
        self.bands.insert(self.all.len(), menace.bounds);
        self.bounds.push(menace.bounds);
        self.all.push(menace);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Menace> {
        self.all.iter()
    }

    pub fn get(&self, threat: ThreatId) -> Option<&Menace> {
        self.all.get(*self.places.get(threat.index())? as usize).filter(|it| it.id == threat)
    }

    /// Visits those whose windows may lie on some ground, in order of id.
    pub fn visit(&self, ground: Bounds, mut each: impl FnMut(&Menace)) {
        self.bands.visit(ground, |index| {
            if self.bounds[index].overlaps(ground) {
                each(&self.all[index]);
            }
        });
    }
}

/// The world as it stands during one phase of an update.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub terrain: &'a Terrain,
    pub map: &'a DangerMap,
    pub menaces: &'a Menaces,
    pub players: &'a Slots<PlayerId, Quarry>,
    pub claims: &'a Claims,
    pub behaviors: &'a [(String, Box<dyn CustomBehavior>)],
    pub now: f64,
    pub dt: f32,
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

/// What agents have to tell. The world takes it in once they have all had their turn, so that the
/// order of their turns makes no difference.
#[derive(Debug, Default)]
pub(crate) struct Outbox {
    pub events: Vec<Event>,
    pub shouts: Vec<Shout>,
}

impl Outbox {
    pub fn reserve(&mut self, more: usize) {
        self.events.reserve(2 * more);
        self.shouts.reserve(more);
    }

    pub fn take_from(&mut self, other: &mut Self) {
        self.events.append(&mut other.events);
        self.shouts.append(&mut other.shouts);
    }
}

/// Memory that holds nothing from one agent's turn to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    pub planner: Planner,
    pub interceptor: Interceptor,
    pub course: Course,
    /// Carrying on as if there were no danger.
    pub intent: Attempt,
    /// The rest of the plan in force.
    pub current: Rollout,
    pub best: Attempt,
    pub other: Attempt,
}

impl Scratch {
    /// With room for usual plans.
    pub fn preallocated() -> Self {
        let mut scratch = Self { planner: Planner::preallocated(), ..Self::default() };
        scratch.current.reserve();
        for attempt in [&mut scratch.intent, &mut scratch.best, &mut scratch.other] {
            attempt.route.points.reserve(ROOM);
            attempt.rollout.reserve();
        }
        scratch
    }
}

/// A route and what came of it.
#[derive(Default)]
pub(crate) struct Attempt {
    pub route: Route,
    pub rollout: Rollout,
}
