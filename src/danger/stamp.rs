//! A hazard with its windows. Stamps are made apart from the map, so many can be made at once.

use super::geometry::{Geometry, Stamper};
use super::hazard::Hazard;
use super::raster::{Raster, Stamping, TILE};
use crate::ThreatId;
use crate::nav::Grid;
use crate::util::math2d::Bounds;
use crate::util::work;

/// The most windows that memory is set aside for before they are needed.
const MAX_RESERVED: usize = 1 << 14;

#[derive(Clone, Debug, Default)]
pub(crate) struct Stamp {
    pub hazard: Hazard,
    /// The clock's time when the hazard's own time is zero.
    pub start: f64,
    pub(super) raster: Raster,
    /// Whose it is, while it is on a map.
    pub(super) threat: Option<ThreatId>,
    /// The ground that its windows lie on. If it has none, the ground that the hazard may reach.
    pub(super) bounds: Bounds,
    /// From its first window to its last, in the hazard's own time.
    pub(super) span: (f32, f32),
}

impl Stamp {
    /// Sets aside memory for the windows on so many square meters.
    pub fn reserve(&mut self, grid: &Grid, area: f32) {
        let intervals = ((area / grid.cell_size().powi(2)) as usize).min(MAX_RESERVED);
        let Raster { patches, intervals: all } = &mut self.raster;
        all.reserve(intervals.saturating_sub(all.len()));
        // Tiles at the rim are far from full.
        patches.reserve((intervals / (3 * TILE as usize)).saturating_sub(patches.len()));
    }

    /// How many windows it has.
    pub fn windows(&self) -> usize {
        self.raster.intervals.len()
    }

    /// Makes the windows fit the hazard. One that has left the limits of the world gets none.
    pub fn draw(&mut self, job: &Stamping, scratch: &mut Stamper) {
        let grid = job.terrain.grid();
        let out = &mut self.raster;
        out.clear();
        self.bounds = Bounds::default();
        if let Some(shape) = self.hazard.geometry()
            && self.hazard.check(grid).is_ok()
        {
            shape.stamp(job, scratch, out);
            // One that touches no floor may still hurt a body on a moving platform.
            self.bounds = if out.patches.is_empty() { shape.reach() } else { out.bounds(grid) };
        }
        job.meter.add(work::INTERVAL * out.intervals.len() as u64);
        self.span = self.hazard.geometry().map_or((0.0, 0.0), Geometry::span);
    }
}
