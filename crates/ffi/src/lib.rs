//! The C interface of Sidestep. Its manual is the header, `include/sidestep.h`.
//!
//! # Safety
//!
//! Every function relies on the header's rule for pointers, which is that each is null or valid for
//! its count until the call returns. Handles and ids are looked up, never followed.
#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "one rule, stated above, covers every function")]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]
// The library's enums are non-exhaustive, so only these lints notice a new variant.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod advice;
mod areas;
mod budget;
mod create;
mod custom;
mod events;
mod files;
mod fire;
mod hunting;
mod ids;
mod learning;
mod links;
mod memory;
mod orders;
mod parts;
mod physics;
mod positions;
mod queries;
mod reasons;
mod record;
mod routes;
mod save;
mod session;
mod shapes;
mod status;
mod things;
mod throws;
mod unmapped;
mod values;
#[cfg(target_family = "wasm")]
mod wasm;

pub use advice::*;
pub use areas::*;
pub use budget::*;
pub use create::*;
pub use custom::*;
pub use events::*;
pub use files::*;
pub use fire::*;
pub use hunting::*;
pub use ids::SidestepId;
pub use learning::*;
pub use links::*;
pub use orders::*;
pub use parts::*;
pub use physics::*;
pub use positions::*;
pub use queries::*;
pub use reasons::*;
pub use record::*;
pub use routes::*;
pub use save::*;
pub use session::*;
pub use shapes::*;
pub use status::*;
pub use things::*;
pub use throws::*;
pub use values::*;
