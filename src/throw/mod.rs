//! Plans a throw by where the grenade will go off: direct, lobbed, banked, rolled or cooked.
//!
//! A [`World`](crate::World) plans throws under its budget, for the order
//! [`throw_at`](crate::World::throw_at). A [`ThrowPlanner`] plans one at once, and needs no world.

mod answer;
mod flight;
mod judge;
mod request;
mod search;

pub use answer::{NoThrow, Style, Throw};
pub use request::{Dodge, Purpose, ThrowRequest};
pub use search::ThrowPlanner;
pub(crate) use search::ThrowSearch;
