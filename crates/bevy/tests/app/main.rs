//! The plugin in a headless `App`.

mod assets;
mod behaviors;
mod bodies;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "mesh")]
mod level;
mod lifecycle;
mod obstacles;
mod sampling;
mod saves;
mod tactics;
