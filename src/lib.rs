//! Lets game characters see danger coming.
//!
//! Start with a [`World`]: give it a [`Level`](level::Level), add agents with a [`Profile`], and
//! add [`Threat`]s. Each frame, report what moved, update, and read each agent's [`Advice`].
//!
//! The layers under it work alone too: [`predict`] forecasts, [`danger`] says where and when a place
//! is unsafe, [`plan`] finds timed routes and interceptions, [`position`] chooses where to stand, and
//! [`throw`] plans throws.
//!
//! Units are meters, seconds and radians, right-handed with Y up. [`Coordinates`] converts a
//! game's own.
#![warn(missing_docs)]
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod agent;
pub mod behavior;
pub mod danger;
mod hunt;
pub mod level;
pub mod nav;
pub mod plan;
pub mod position;
pub mod predict;
mod threat;
pub mod throw;
mod tools;
mod util;
mod world;

pub use behavior::{
    Action, Advice, Behavior, Delay, Event, EventKind, PathAnswer, Profile, Reason,
};
pub use plan::Outcome;
pub use threat::{Learned, Motion, Prop, Threat};
pub use tools::record;
#[cfg(feature = "watch")]
pub use tools::reload;
pub use util::coordinates::Coordinates;
pub use util::debug;
pub use util::error::{Error, Place, Result};
pub use util::ids::{AgentId, PlayerId, ProfileId, ThreatId};
pub use world::{Budget, RestoreReport, Settings, Snapshot, Stats, Thing, World};
pub use {glam, parry3d};

/// For the command, the C interface and the Bevy plugin, which name this exact version. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::behavior::profile::{Lineage, Origin, ProfileFile, SettingInfo};
    pub use crate::util::{portable, text};
}

/// Compiles and runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/guide.md"))]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../docs/engines/rapier.md")]
struct Rapier;

#[cfg(doctest)]
#[doc = include_str!("../docs/crowds.md")]
struct Crowds;

#[cfg(doctest)]
#[doc = concat!(include_str!("../docs/fire.md"), include_str!("../docs/positions.md"))]
#[doc = concat!(include_str!("../docs/throws.md"), include_str!("../docs/hunting.md"))]
struct Tactics;
