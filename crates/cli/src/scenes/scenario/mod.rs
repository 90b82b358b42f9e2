//! Scenarios: a level, who is in it, what is thrown and driven at them, and what must hold.

mod cover;
mod entries;
mod event;
pub(super) mod faults;
mod file;
mod fire;
mod kinds;
mod level;
mod limits;
mod profiles;
mod read;
mod scene;
mod script;
mod thing;
mod throw;
mod validate;
mod warnings;

pub use cover::TakeCover;
pub use entries::{Agent, Expect, Eyes, Grenade, Player, Vehicle};
pub use event::{Action, Event, ScheduledEvent};
pub(crate) use file::Baked;
pub use fire::{Gun, Shot};
pub use kinds::Kinds;
pub(crate) use read::Read;
pub use scene::{Actor, Order, Scene};
pub use script::Script;
pub(crate) use script::line;
pub use thing::Thing;
pub use throw::ThrowAt;
