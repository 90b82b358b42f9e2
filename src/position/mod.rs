//! Chooses where to stand: in cover, on a flank, or far from an enemy.
//!
//! A [`PositionQuery`] scores the places that a body can reach, by what is in sight from there and by
//! when each place and the way to it will be dangerous. A [`World`](crate::World) runs queries under
//! its budget. A [`PositionFinder`] runs one at once, and needs no world.
//!
//! ```
//! use sidestep::danger::{Coverage, DangerMap, Subject};
//! use sidestep::level::{Level, TileMap};
//! use sidestep::nav::{GridSettings, Terrain};
//! use sidestep::position::{Points, PositionFinder, PositionQuery};
//! use sidestep::{glam::vec3, plan::Mover};
//!
//! let level = Level::from_tiles(TileMap::from_rows(2.0, &[".....", "..#..", "....."])?)?;
//! let terrain = Terrain::new(level, &GridSettings::default())?;
//! let map = DangerMap::new(Coverage::default())?;
//! let view = map.view(&terrain, 0.0, Subject::new(0.3))?;
//!
//! let enemy = vec3(1.0, 1.65, 3.0);
//! let body = Mover::new(vec3(5.0, 0.0, 5.0), 4.5, 30.0);
//! let (cover, points) = (PositionQuery::shipped("cover")?, Points::new(&[enemy], &[]));
//! let mut finder = PositionFinder::default();
//! let best = &finder.find(&view, &body, &cover, &points)?[0];
//! assert!(!terrain.collision().sight(enemy, best.place + vec3(0.0, 1.65, 0.0)));
//! # Ok::<(), sidestep::Error>(())
//! ```

mod answer;
mod finder;
mod heat;
mod judge;
mod lattice;
mod points;
mod query;
mod search;
mod term;

pub use answer::Position;
pub use finder::PositionFinder;
pub(crate) use judge::{Judge, Question};
pub use points::Points;
pub use query::PositionQuery;
pub(crate) use search::PositionSearch;
pub use term::Term;
