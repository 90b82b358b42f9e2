//! A hazard with its windows. Stamps are made apart from the map, so many can be made at once.

use super::hazard::{Form, Hazard};
use super::lanes::Lanes;
use super::raster::{Raster, TILE};
use super::shadow::Shadows;
use super::subject::Coverage;
use super::trail::Stretches;
use crate::nav::{Grid, Terrain};
use crate::util::math2d::Bounds;
use crate::util::work::{self, Meter};

/// The most windows that memory is set aside for before they are needed.
const MAX_RESERVED: usize = 1 << 14;

/// What a stamp is made for.
pub(crate) struct Stamping<'a> {
    pub terrain: &'a Terrain,
    pub coverage: &'a Coverage,
    pub lanes: Lanes,
    pub meter: &'a Meter,
}

/// Scratch memory for stamping.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stamper {
    pub(super) shadows: Shadows,
    pub(super) stretches: Stretches,
}

impl Stamper {
    /// With room for usual threats.
    pub fn preallocated() -> Self {
        let mut stamper = Self::default();
        stamper.shadows.reserve(256);
        stamper.stretches.reserve(256);
        stamper
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Stamp {
    pub hazard: Hazard,
    /// The clock's time when the hazard's own time is zero.
    pub start: f64,
    pub(super) raster: Raster,
    /// The ground that its windows lie on.
    pub(super) bounds: Bounds,
    /// From its first window to its last, in the hazard's own time.
    pub(super) span: (f32, f32),
    /// Of a sweep's boxes around each pose, in meters.
    pub(super) radius: f32,
}

impl Stamp {
    /// Sets aside memory for the windows on so many square meters.
    pub fn reserve(&mut self, grid: &Grid, area: f32) {
        let marks = ((area / grid.cell_size().powi(2)) as usize).min(MAX_RESERVED);
        let Raster { patches, marks: all } = &mut self.raster;
        all.reserve(marks.saturating_sub(all.len()));
        // Tiles at the rim are far from full.
        patches.reserve((marks / (3 * TILE as usize)).saturating_sub(patches.len()));
    }

    /// How many windows it has.
    pub fn windows(&self) -> usize {
        self.raster.marks.len()
    }

    /// Makes the windows fit the hazard. One that has left the limits of the world gets none.
    pub fn draw(&mut self, job: &Stamping, scratch: &mut Stamper) {
        let (grid, out) = (job.terrain.grid(), &mut self.raster);
        out.clear();
        match &self.hazard.0 {
            _ if self.hazard.check(grid).is_err() => {}
            Form::Harmless => {}
            Form::Blast(burst) => burst.stamp(job, &mut scratch.shadows, out),
            Form::Sweep(sweep) => {
                self.radius = sweep.radius();
                scratch.stretches.stamp(sweep, job, out);
            }
            Form::Area(area) => area.stamp(job, &mut scratch.shadows, out),
        }
        job.meter.add(work::MARK * out.marks.len() as u64);
        (self.bounds, self.span) = (out.bounds(grid), (self.hazard.begin(), self.hazard.end()));
    }
}
