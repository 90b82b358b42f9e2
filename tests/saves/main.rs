//! Saves: what they hold, and what they open on.

mod fit;
mod fixtures;
mod scene;
mod tactics;
