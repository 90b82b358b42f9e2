//! What an agent notices and what it chooses to do, as its [`Profile`] tunes it.

mod advice;
mod advise;
mod agent;
mod alarm;
mod choose;
mod custom;
mod escape;
mod evade;
mod explain;
mod hunt;
mod path;
mod profile;
mod senses;
mod situation;
mod task;

pub use advice::{Action, Advice, Behavior, Event, EventKind, PathAnswer};
pub(crate) use agent::Agent;
pub use choose::{Considered, Standing};
pub use custom::{Context, CustomBehavior, Proposal};
pub use explain::{Explanation, Reason};
pub(crate) use hunt::Quarry;
pub(crate) use path::GamePath;
pub use profile::{Body, Lineage, Origin, Profile, ProfileFile, SettingInfo};
pub(crate) use senses::EXPLAINED_FOR;
pub(crate) use situation::{Commons, Menace, Situation};
pub(crate) use task::Order;
