//! A hazard with its windows. Stamps are made apart from the map, so many can be made at once.

use educe::Educe;
use glam::Vec3;

use super::geometry::{Geometry, Stamper};
use super::hazard::Hazard;
use super::raster::{Raster, Stamping, TILE};
use super::spot::Spot;
use super::subject::Subject;
use crate::ThreatId;
use crate::nav::Grid;
use crate::util::math2d::Bounds;
use crate::util::work;

/// The most windows that memory is set aside for before they are needed.
const MAX_RESERVED: usize = 1 << 14;
/// The tiles of a spot that reaches about 30 m.
const SPOT_TILES: usize = 80;

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Stamp {
    pub hazard: Hazard,
    /// The clock's time when the hazard's own time is zero.
    pub start: f64,
    pub(super) raster: Raster,
    /// If it stays in one place.
    pub(super) spot: Option<Spot>,
    /// Whose it is, while it is on a map.
    pub(super) threat: Option<ThreatId>,
    /// The ground that its windows lie on. If it has none, the ground that the hazard may reach.
    pub(super) bounds: Bounds,
    /// From its first window to its last, in the hazard's own time.
    pub(super) span: (f32, f32),
    /// In m/s.
    pub top_speed: f32,
}

impl Stamp {
    /// Sets aside memory for the windows on so many square meters.
    pub fn reserve(&mut self, grid: &Grid, area: f32) {
        let intervals = ((area / grid.cell_size().powi(2)) as usize).min(MAX_RESERVED);
        let Raster { patches, intervals: all } = &mut self.raster;
        let tiles = if self.hazard.is_sweep() {
            all.reserve(intervals.saturating_sub(all.len()));
            // Tiles at the rim are far from full.
            intervals / (3 * TILE as usize)
        } else {
            SPOT_TILES
        };
        patches.reserve(tiles.saturating_sub(patches.len()));
    }

    /// For a spot: whether a body within a cell of `feet` may be too near, walls aside.
    #[inline]
    pub(super) fn reaches(&self, grid: &Grid, feet: Vec3, subject: &Subject) -> bool {
        self.hazard.geometry().is_some_and(|shape| shape.reaches(feet, grid.cell_size(), subject))
    }

    /// How many windows it has. A spot has one for all its ground.
    pub fn windows(&self) -> usize {
        self.raster.intervals.len() + usize::from(self.spot.is_some())
    }

    /// Makes the windows fit the hazard. One that has left the limits of the world gets none.
    pub fn draw(&mut self, job: &Stamping, scratch: &mut Stamper) {
        let grid = job.terrain.grid();
        let out = &mut self.raster;
        out.clear();
        self.bounds = Bounds::default();
        self.spot = None;
        if let Some(shape) = self.hazard.geometry()
            && self.hazard.check(grid).is_ok()
        {
            self.spot = shape.spot(&job.coverage.largest);
            self.bounds = if let Some(spot) = &mut self.spot {
                spot.stamp(job, out)
            } else {
                shape.stamp(job, scratch, out);
                // One that touches no floor may still hurt a body on a moving platform.
                if out.patches.is_empty() { shape.reach() } else { out.bounds(grid) }
            };
        }
        job.meter.add(work::INTERVAL * out.intervals.len() as u64);
        self.top_speed = self.hazard.top_speed();
        self.span = self.hazard.geometry().map_or((0.0, 0.0), Geometry::span);
    }
}
