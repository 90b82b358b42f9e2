//! Records what a running game's agents knew and did, for `sidestep view`.
//!
//! ```no_run
//! # fn game(mut world: sidestep::World, guard: sidestep::AgentId) -> sidestep::Result<()> {
//! let mut recorder = sidestep::record::Recorder::create("fight.sidestep", 16 << 20)?;
//! recorder.name(guard, "gate guard");
//! // Every frame:
//! world.update(1.0 / 60.0)?;
//! recorder.record(&world)?;
//! # Ok(()) }
//! ```

mod format;
mod frame;
mod reader;
mod recorder;
mod sight;
mod terrain;
mod writer;

pub use frame::{Frame, Look, Note, Sighting, Source};
pub use reader::Recording;
pub use recorder::Recorder;
