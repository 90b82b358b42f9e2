//! Threats: each kind has a file, in which it follows the game's observations, forecasts, and
//! gives a hazard for the danger map.

mod drift;
mod fixed;
mod horizon;
mod impact;
mod info;
mod lessons;
mod model;
mod motion;
mod projectile;
mod prop;
mod set;
mod sighting;
mod solids;
mod standing;
mod tracker;
mod vehicle;
mod watches;

use serde::{Deserialize, Serialize};

pub(crate) use impact::BodyInTheWay;
pub(crate) use info::{ThreatIndex, ThreatInfo};
pub use lessons::Learned;
pub(crate) use lessons::Lessons;
pub(crate) use model::TrackContext;
pub use motion::Motion;
pub use prop::Prop;
pub(crate) use set::{EXPLAINED_FOR, Threats};
pub(crate) use solids::Solids;
pub(crate) use tracker::{Tracker, Wait};
pub(crate) use watches::Watches;

use crate::danger::{Area, Hazard, LineOfFire, MovingArea};
use crate::nav::Grid;
use crate::{AgentId, Result};
use model::{ThreatDefinition, ThreatModel};

// Saves hold the names on the left, so those never change.
model::kinds! {
    Projectile(crate::predict::Projectile),
    Vehicle(crate::predict::Vehicle),
    Fixed(Hazard),
    Prop(Prop),
}

/// Anything that can hurt: a [`Projectile`](crate::predict::Projectile), a
/// [`Vehicle`](crate::predict::Vehicle), an [`Area`], a [`LineOfFire`], or the game's own forecast as a [`Hazard`].
/// Each converts into this, and so does a harmless [`Prop`].
#[derive(Clone, Debug, PartialEq)]
pub struct Threat {
    pub(crate) definition: Definition,
    pub(crate) team: Option<u32>,
    pub(crate) owner: Option<AgentId>,
    pub(crate) tags: Vec<String>,
}

impl Threat {
    /// A threat of no team.
    pub fn new(source: impl Into<Self>) -> Self {
        source.into()
    }

    /// The same threat, caused by a team. Profiles say how they take their own team's.
    #[must_use]
    pub fn with_team(self, team: u32) -> Self {
        Self { team: Some(team), ..self }
    }

    /// The same threat, caused by an agent, and of that agent's team unless it is given another. Its
    /// owner avoids only its blast, and not its vehicle, its flight, its area or its line of fire.
    #[must_use]
    pub fn with_owner(self, owner: AgentId) -> Self {
        Self { owner: Some(owner), ..self }
    }

    /// The same threat with one more tag, by which profiles may weigh it.
    #[must_use]
    pub fn with_tag(mut self, tag: impl Into<String>) -> Self {
        self.tags.push(tag.into());
        self
    }
}

impl From<Area> for Threat {
    fn from(area: Area) -> Self {
        Hazard::from(area).into()
    }
}

impl From<MovingArea> for Threat {
    fn from(area: MovingArea) -> Self {
        Hazard::from(area).into()
    }
}

impl From<LineOfFire> for Threat {
    fn from(line: LineOfFire) -> Self {
        Hazard::from(line).into()
    }
}
