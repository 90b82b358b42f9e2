//! What an agent notices and what it chooses to do, as its [`Profile`] tunes it.

mod advice;
mod advise;
mod agent;
mod alarm;
mod brain;
mod choose;
mod claims;
mod custom;
mod escape;
mod evade;
mod explain;
mod gist;
mod hunt;
mod path;
pub(crate) mod profile;
mod routine;
mod senses;
mod situation;
mod task;
mod turn;
mod wake;

pub use advice::{Action, Advice, Behavior, Event, EventKind, PathAnswer};
pub(crate) use agent::Agent;
pub use choose::{Considered, Standing};
pub(crate) use claims::{Claim, Claims};
pub use custom::{Context, CustomBehavior, Proposal};
pub use explain::{Explanation, Reason};
pub(crate) use hunt::Quarry;
pub(crate) use path::GamePath;
pub(crate) use profile::ProfileSettings;
pub use profile::{Body, Profile};
pub(crate) use senses::EXPLAINED_FOR;
pub(crate) use situation::{Menace, Menaces, Outbox, Scratch, Shout, Situation};
pub(crate) use task::Order;
pub(crate) use turn::{Request, Turn};
