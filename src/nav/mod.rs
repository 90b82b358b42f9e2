//! Where agents can walk: a layered grid in chunks, and plain routes over it.

mod additions;
mod bake;
mod chunk;
mod directory;
mod edit;
mod file;
mod grid;
mod line;
mod link;
mod part;
mod portals;
mod route;
mod scenery;
mod settings;
mod sheet;
mod slots;
mod terrain;
mod walk;

pub(crate) use additions::Additions;
pub use edit::CostId;
pub(crate) use grid::{CellId, CellName};
pub use grid::{Grid, GridCell};
pub(crate) use link::LinkStep;
pub use link::{Link, LinkId};
pub use part::{Baker, Part, PartId};
pub use portals::Portal;
pub use route::{RoutePoint, RouteStatus, Router, Walker};
pub use settings::GridSettings;
pub(crate) use sheet::Sheet;
pub use terrain::Terrain;

#[cfg(doctest)]
#[doc = include_str!("../../docs/levels.md")]
struct Manual;
