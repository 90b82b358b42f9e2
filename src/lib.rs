//! Lets game characters see danger coming.
#![warn(missing_docs)]

pub mod behavior;
mod check;
pub mod danger;
pub mod debug;
mod error;
mod flat;
mod ids;
pub mod level;
pub mod nav;
pub mod plan;
pub mod predict;
mod random;
pub mod record;
#[cfg(feature = "watch")]
pub mod reload;
pub mod text;
mod world;

pub use behavior::{Action, Advice, Behavior, Event, EventKind, PathAnswer, Profile, Reason};
pub use error::{Error, Place, Result};
pub use ids::{AgentId, PlayerId, ProfileId, ThreatId};
pub use plan::Outcome;
pub use world::{Motion, Settings, Thing, Threat, World};
pub use {glam, parry3d};
