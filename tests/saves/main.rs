//! Saves: what they hold, and what they open on.

mod fit;
mod fixtures;
mod hunts;
mod scene;
mod tactics;
