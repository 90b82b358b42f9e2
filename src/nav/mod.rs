//! Where agents can walk: a layered grid in chunks, and plain routes over it.

mod grid;
mod route;
mod settings;
mod terrain;
mod tile_bake;
mod walk;

pub use grid::{CellId, Grid};
pub use route::{RoutePoint, RouteStatus, Router, Walker};
pub use settings::GridSettings;
pub use terrain::Terrain;
