//! Lets game characters see danger coming.
#![warn(missing_docs)]

pub mod behavior;
mod check;
pub mod debug;
mod error;
pub mod level;
pub mod nav;
pub mod predict;
pub mod text;

pub use behavior::Profile;
pub use error::{Error, Place, Result};
pub use {glam, parry3d};
