//! A threat's shape in space and time.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::area::Area;
use super::blast::Burst;
use super::sweep::Sweep;
use crate::Result;
use crate::nav::Grid;
use crate::predict::{Blast, VehicleBox, VehicleForecast, VehiclePose};
use crate::util::check;
use crate::util::math2d::Bounds;

/// Latest time in a hazard, in seconds: more than eleven days.
pub(super) const MAX_TIME: f32 = 1e6;
/// Largest reach of a blast or an area, in meters.
pub(super) const MAX_REACH: f32 = 250.0;
pub(super) const MAX_DAMAGE: f32 = 1e9;
/// A square kilometer of half-meter cells.
const MAX_COLUMNS: usize = 1 << 22;
/// Usual stamps reach no further than this beyond a hazard, in meters.
const FRINGE: f32 = 5.0;

/// Where and when a threat can hurt. Its times are seconds from when it is stamped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hazard(pub(crate) Form);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Form {
    #[default]
    Harmless,
    Blast(Burst),
    Sweep(Sweep),
    Area(Area),
}

impl Hazard {
    /// A blast at `center`, `time` seconds from now, whose place may be `spread` meters off.
    pub fn blast(center: Vec3, time: f32, blast: Blast, spread: f32) -> Self {
        Self(Form::Blast(Burst { center, time, blast, spread }))
    }

    /// A forecast vehicle that deals `damage` on touch.
    pub fn vehicle(forecast: &VehicleForecast, damage: f32) -> Self {
        Self::sweep(forecast.poses(), forecast.boxes(), damage)
    }

    /// Boxes that move through `poses`, in rising time, and deal `damage` on touch. They are
    /// harmless before the first pose and after the last.
    pub fn sweep(poses: &[VehiclePose], boxes: &[VehicleBox], damage: f32) -> Self {
        let mut hazard = Self::default();
        hazard.set_sweep(poses, boxes, damage);
        hazard
    }

    /// Becomes [`Self::sweep`], reusing its memory if it was one.
    pub(crate) fn set_sweep(&mut self, poses: &[VehiclePose], boxes: &[VehicleBox], damage: f32) {
        let mut sweep = match std::mem::take(&mut self.0) {
            Form::Sweep(sweep) => sweep,
            _ => Sweep::default(),
        };
        sweep.set(poses, boxes, damage);
        self.0 = Form::Sweep(sweep);
    }

    /// Becomes an empty sweep if it was harmless, and makes room in a sweep.
    pub(crate) fn reserve_sweep(&mut self, frames: usize, boxes: usize) {
        if self.0 == Form::Harmless {
            self.0 = Form::Sweep(Sweep::default());
        }
        if let Form::Sweep(sweep) = &mut self.0 {
            sweep.frames.reserve(frames.saturating_sub(sweep.frames.len()));
            sweep.boxes.reserve(boxes.saturating_sub(sweep.boxes.len()));
        }
    }

    pub(crate) fn check(&self, grid: &Grid) -> Result<()> {
        let area = match &self.0 {
            Form::Harmless => 0.0,
            Form::Blast(burst) => burst.check().map(|()| self.reach().area())?,
            Form::Sweep(sweep) => sweep.check().map(|()| sweep.area())?,
            Form::Area(area) => area.check().map(|()| self.reach().area())?,
        };
        check::count(
            "grid columns under one threat",
            (area / grid.cell_size().powi(2)) as usize,
            MAX_COLUMNS,
        )
    }

    /// The ground that it may reach, walls aside, with room for any margin.
    pub(crate) fn reach(&self) -> Bounds {
        match &self.0 {
            Form::Harmless => Bounds::default(),
            Form::Blast(burst) => Bounds::around(burst.center.xz(), burst.blast.radius + FRINGE),
            Form::Sweep(sweep) => sweep.reach(FRINGE),
            Form::Area(area) => Bounds::around(area.position.xz(), area.reach() + FRINGE),
        }
    }

    /// The position of a hazard that stays in one place.
    pub(crate) fn ground_position(&self) -> Option<Vec3> {
        match &self.0 {
            Form::Blast(burst) => Some(burst.center),
            Form::Area(area) => Some(area.position),
            Form::Harmless | Form::Sweep(_) => None,
        }
    }

    /// When it can first hurt.
    pub(super) fn begin(&self) -> f32 {
        match &self.0 {
            Form::Harmless | Form::Sweep(_) => 0.0,
            Form::Blast(burst) => burst.span().0,
            Form::Area(area) => area.from,
        }
    }

    /// When it can hurt no more.
    pub(crate) fn end(&self) -> f32 {
        match &self.0 {
            Form::Harmless => 0.0,
            Form::Blast(burst) => burst.span().1,
            Form::Sweep(sweep) => sweep.end(),
            Form::Area(area) => area.until,
        }
    }

    /// The point that the danger comes from at `time`.
    pub(crate) fn source(&self, time: f32) -> Option<Vec3> {
        match &self.0 {
            Form::Harmless => None,
            Form::Blast(burst) => Some(burst.center),
            Form::Sweep(sweep) => sweep.center_at(time),
            Form::Area(area) => Some(area.source()),
        }
    }

    /// Meters over the ground from a point to all that the hazard ever reaches, walls aside.
    pub(crate) fn gap(&self, point: Vec3) -> f32 {
        match &self.0 {
            Form::Harmless => f32::INFINITY,
            Form::Blast(burst) => burst.center.xz().distance(point.xz()) - burst.blast.radius,
            Form::Sweep(sweep) => sweep.gap(point.xz()),
            Form::Area(area) => area.distance(point.xz()),
        }
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        match &mut self.0 {
            Form::Harmless => {}
            Form::Blast(burst) => burst.center += by,
            Form::Sweep(sweep) => sweep.shift(by),
            Form::Area(area) => area.position += by,
        }
    }
}

impl From<Area> for Hazard {
    fn from(area: Area) -> Self {
        Self(Form::Area(area))
    }
}
