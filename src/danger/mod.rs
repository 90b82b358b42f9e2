//! The danger map: where and when each place is dangerous.
//!
//! A [`Hazard`] is a threat's shape in space and time. On the map it gives each place that it may
//! reach a [`Window`]. Windows say which threats matter at a place and when to wait; a
//! [`DangerView`] then measures a body against those threats' exact shapes, so that the size of a
//! cell costs no precision.
//!
//! ```
//! use sidestep::danger::{Coverage, DangerMap, Hazard, Subject};
//! use sidestep::level::{Level, TileMap};
//! use sidestep::nav::{GridSettings, Terrain};
//! use sidestep::{glam::vec3, predict::Blast};
//!
//! let level = Level::from_tiles(TileMap::from_rows(2.0, &["......"; 6])?)?;
//! let terrain = Terrain::new(level, &GridSettings::default())?;
//! let mut map = DangerMap::new(Coverage::default())?;
//! let now = 0.0;
//! map.add(&terrain, now, Hazard::blast(vec3(3.0, 0.1, 3.0), 2.0, Blast::new(4.0, 100.0), 0.0))?;
//!
//! let view = map.view(&terrain, now, Subject::new(0.3))?;
//! assert!(view.danger_at(vec3(4.0, 0.0, 3.0), 1.0)?.is_none());
//! assert!(view.danger_at(vec3(4.0, 0.0, 3.0), 2.0)?.is_some());
//! # Ok::<(), sidestep::Error>(())
//! ```

mod area;
mod berth;
mod blast;
mod cone;
mod fire;
mod flight;
mod geometry;
mod harm;
mod hazard;
mod listing;
mod lookout;
mod map;
mod measure;
mod moving;
mod outline;
mod placement;
mod query;
mod raster;
mod scattered;
mod schedule;
mod shelter;
mod simd;
mod spot;
mod stamp;
mod subject;
mod sweep;
mod tiles;
mod tilt;
mod trail;
mod view;

pub use area::{Area, AreaShape};
pub(crate) use berth::{Berth, Moments};
pub use fire::{Bursts, LineOfFire};
pub(crate) use geometry::Stamper;
pub(crate) use harm::{Encounter, Harm, Leg};
pub use hazard::Hazard;
pub(crate) use lookout::Lookout;
pub use map::{DangerMap, Window};
pub use moving::MovingArea;
pub(crate) use outline::Outline;
pub(crate) use placement::{Drift, Placement};
pub use query::Danger;
pub(crate) use raster::Stamping;
pub(crate) use schedule::Pass;
pub(crate) use shelter::Sightlines;
pub(crate) use stamp::Stamp;
pub use subject::{Coverage, Subject};
pub use view::DangerView;
pub(crate) use view::{PerceivedThreat, Role};
