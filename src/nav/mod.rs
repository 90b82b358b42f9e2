//! Where agents can walk: a layered grid in chunks, and plain routes over it.

mod advice;
mod backlog;
mod bake;
mod chunk;
mod edit;
mod file;
mod fingerprint;
mod floor;
mod grid;
mod keyed;
mod ledge;
mod line;
mod link;
mod obstacle;
mod part;
mod places;
mod portals;
mod report;
mod route;
mod saved_edits;
mod scenery;
mod settings;
mod terrain;
mod threads;
mod tile_layer;
mod walk;
mod walker;

pub use bake::Omission;
pub use edit::CostId;
pub(crate) use floor::Floor;
pub(crate) use grid::{CellId, CellName};
pub use grid::{Grid, GridCell};
pub(crate) use ledge::{GRAVITY, is_open_drop};
pub(crate) use link::LinkStep;
pub use link::{Link, LinkId};
pub(crate) use obstacle::{Obstacle, ObstacleSet, Obstacles};
pub use part::{Baker, Part, PartId};
pub use portals::Portal;
pub use report::{BakeReport, Fate, Island};
pub(crate) use route::Network;
pub use route::{RoutePoint, RouteStatus, Router};
pub(crate) use saved_edits::{EditHistory, PartPatches, TerrainEdits};
pub(crate) use scenery::Blocker;
pub use settings::GridSettings;
pub use terrain::Terrain;
pub(crate) use tile_layer::TileLayer;
pub use walker::Walker;

#[cfg(doctest)]
#[doc = include_str!("../../docs/levels.md")]
struct Manual;
pub(crate) use places::{Places, Walk};
