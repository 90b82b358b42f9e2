//! A hazard with its windows. Stamps are made apart from the map, so many can be made at once.

use educe::Educe;
use glam::{Vec2, Vec3};

use super::geometry::{Geometry, Stamper};
use super::hazard::Hazard;
use super::listing::{self, Strip};
use super::raster::{Raster, Stamping, TILE};
use super::spot::Spot;
use super::subject::Subject;
use crate::ThreatId;
use crate::nav::Grid;
use crate::util::math2d::Bounds;
use crate::util::work;

/// The most windows that memory is set aside for before they are needed.
const MAX_RESERVED: usize = 1 << 14;
/// The tiles of a blast that reaches about 30 m, and of a shot across a street.
const SPOT_TILES: usize = 80;
const FLIGHT_TILES: usize = 16;

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Stamp {
    pub hazard: Hazard,
    /// The clock's time when the hazard's own time is zero.
    pub start: f64,
    pub(super) raster: Raster,
    /// If the level gives cover from it.
    pub(super) spot: Option<Spot>,
    /// Whose it is, while it is on a map.
    pub(super) threat: Option<ThreatId>,
    /// The ground that its windows lie on. If it has none, the ground that the hazard may reach.
    pub(super) bounds: Bounds,
    /// From its first window to its last, in the hazard's own time.
    pub(super) span: (f32, f32),
    /// In m/s.
    pub top_speed: f32,
    /// For a flight with no blast: the ends of a line, and how far from that it strays, in meters.
    pub lane: Option<(Vec2, Vec2, f32)>,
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
        } else if self.hazard.flight().is_some() && area == 0.0 {
            FLIGHT_TILES
        } else {
            SPOT_TILES
        };
        patches.reserve(tiles.saturating_sub(patches.len()));
    }

    /// Whether the map only lists its ground, and has no window of it for each cell.
    #[inline]
    pub(super) fn is_listed(&self) -> bool {
        !self.hazard.is_sweep()
    }

    /// Whether its harm comes from elsewhere than its spot too.
    pub(super) fn has_moving_source(&self) -> bool {
        self.top_speed > 0.0 || self.hazard.flight().is_some()
    }

    /// For one that is listed: whether a body within a cell of `feet` may be too near, walls aside.
    #[inline]
    pub(super) fn reaches(&self, grid: &Grid, feet: Vec3, subject: &Subject) -> bool {
        self.hazard.geometry().is_some_and(|shape| shape.reaches(feet, grid.cell_size(), subject))
    }

    /// How many windows it has. One that is listed has one for all its ground.
    pub fn windows(&self) -> usize {
        self.raster.intervals.len() + usize::from(self.is_listed() && !self.bounds.is_empty())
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
            self.spot.iter_mut().for_each(|spot| spot.keep_within_walls(job));
            if self.hazard.is_sweep() {
                shape.stamp(job, scratch, out);
                // One that touches no floor may still hurt a body on a moving platform.
                self.bounds = if out.patches.is_empty() { shape.reach() } else { out.bounds(grid) };
            } else {
                let mut list = |strip: Strip| self.bounds = self.bounds.union(strip.list(job, out));
                shape.strips(&job.coverage.largest, &mut list);
                listing::merge(out);
            }
        }
        let lane =
            self.hazard.flight().filter(|_| !self.hazard.has_blast()).and_then(|it| it.lane());
        self.lane = lane.map(|it| (it.from, it.to, it.reach));
        job.meter.add(work::INTERVAL * out.intervals.len() as u64);
        self.top_speed = self.hazard.top_speed();
        self.span = self.hazard.geometry().map_or((0.0, 0.0), Geometry::span);
    }
}
