//! The plugin in a headless `App`.

mod assets;
mod behaviors;
mod bodies;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
mod lifecycle;
mod obstacles;
