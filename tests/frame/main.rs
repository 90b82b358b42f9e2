//! The frame: its budget, its memory, and the same result every time.

mod budget;
mod clock;
mod doors;
mod fight;
mod forecasts;
mod memory;
mod sameness;
mod saves;
mod snapshots;
