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
mod budget;
mod create;
mod files;
mod ids;
mod learning;
mod memory;
mod orders;
mod queries;
mod record;
mod save;
mod session;
mod shapes;
mod status;
mod things;
mod unmapped;
mod values;
#[cfg(target_family = "wasm")]
mod wasm;

pub use advice::*;
pub use budget::*;
pub use create::*;
pub use files::*;
pub use ids::SidestepId;
pub use learning::*;
pub use orders::*;
pub use queries::*;
pub use record::*;
pub use save::*;
pub use session::*;
pub use shapes::*;
pub use status::*;
pub use things::*;
pub use values::*;
