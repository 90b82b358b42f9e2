//! A recording of one run: what happened, and what the policy believed. The page and the pictures
//! are both drawn from it.

mod game;
mod geometry;
mod marks;
mod page;
mod palette;
mod plan;
mod recording;
mod sampling;
mod scene;
mod scenery;
mod stories;
mod track;

pub(crate) use game::{fits_one_page, interruptions};
pub(crate) use geometry::{meters, outline};
pub(crate) use marks::{Figure, Heat, Mark, Patch};
pub(crate) use palette::{PALETTE, Palette};
pub(crate) use plan::Plan;
pub(crate) use recording::EventKind;
pub use recording::Recording;
pub(crate) use track::{Kind, Track};
