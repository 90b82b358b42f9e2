//! Lets game characters see danger coming.
//!
//! Start with a [`World`]: give it a [`Level`](level::Level), add agents with a [`Profile`], and
//! add [`Threat`]s. Each frame, report what moved, update, and read each agent's [`Advice`].
//!
//! The layers under it work alone too: [`predict`] forecasts, [`danger`] says where and when a place
//! is unsafe, and [`plan`] finds timed routes and interceptions.
//!
//! Units are meters, seconds and radians, right-handed with Y up. [`Coordinates`] converts a
//! game's own.
#![warn(missing_docs)]

mod bands;
pub mod behavior;
mod cache;
mod check;
mod coordinates;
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
mod spots;
// Shared with the command and the plugin, which name this exact version. It is not promised.
#[doc(hidden)]
pub mod text;
mod work;
mod world;

pub use behavior::{Action, Advice, Behavior, Event, EventKind, PathAnswer, Profile, Reason};
pub use coordinates::Coordinates;
pub use error::{Error, Place, Result};
pub use ids::{AgentId, PlayerId, ProfileId, ThreatId};
pub use plan::Outcome;
pub use world::{Budget, Motion, Settings, Stats, Thing, Threat, World};
pub use {glam, parry3d};

/// Compiles and runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/guide.md"))]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../docs/engines/rapier.md")]
struct Rapier;
