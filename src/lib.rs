//! Lets game characters see danger coming.
#![warn(missing_docs)]

mod check;
pub mod debug;
mod error;
pub mod level;
pub mod nav;
pub mod predict;
pub mod text;

pub use error::{Error, Place, Result};
pub use {glam, parry3d};
