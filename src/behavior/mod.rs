//! What an agent chooses to do, as its [`Profile`] tunes it.
// Each behavior has a folder. `evade` avoids threats, and interrupts the others, which are tasks:
// they say where an agent would go if there were no danger.

mod agent;
mod context;
mod custom;
mod evade;
mod intercept;
mod position;
pub(crate) mod profile;
mod registry;
mod step_aside;
mod task;
mod throw;
mod travel;

pub use crate::agent::{
    Action, Advice, Behavior, Body, Considered, Delay, Event, EventKind, Explanation, PathAnswer,
    Reason, Standing,
};
pub use crate::hunt::Role;
pub(crate) use agent::Agent;
pub(crate) use context::{Scratch, ThinkContext};
pub(crate) use custom::CustomBehaviors;
pub use custom::{Context, CustomBehavior};
pub(crate) use position::Inquiry;
pub use profile::Profile;
pub use task::Proposal;

// Defines `Tasks` and `ProfileSettings`. The name of each line is its section in a profile, and of
// two tasks with equal scores the earlier wins.
registry::tasks! {
    /// How it carries out `go_to` and `follow` orders.
    travel: travel::Travel,
    /// How it cuts off a player it is ordered to chase.
    intercept_player: intercept::Intercept,
    /// How it takes and holds the position that it is ordered to.
    take_position: position::TakePosition,
    /// How it throws the grenade that it is ordered to.
    throw: throw::Throwing,
    /// How it makes way for others while it is idle.
    step_aside: step_aside::StepAside,
    /// The game's own behaviors, by name.
    custom: custom::Custom,
}
