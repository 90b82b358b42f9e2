//! A threat's shape in space and time.

use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::area::Area;
use super::blast::{BlastShape, OverdueBlast};
use super::fire::LineOfFire;
use super::flight::Flight;
use super::geometry::Geometry;
use super::harm::Leg;
use super::moving::MovingArea;
use super::scattered::ScatteredBlast;
use super::subject::Subject;
use super::sweep::{Sweep, with_slopes};
use crate::Result;
use crate::nav::Grid;
use crate::predict::{
    Blast, Explosion, Fuse, Projectile, ProjectileForecast, VehicleBox, VehicleForecast,
    VehiclePose,
};
use crate::util::check;
use crate::util::math2d::Bounds;

/// A square kilometer of half-meter cells.
const MAX_COLUMNS: usize = 1 << 22;

/// Where and when a threat can hurt. Its times are seconds from when it is stamped.
// A stored format: saves, recordings and games' own files hold it. The names and the order of its
// variants and fields must stay, down to those of each shape. `tests/danger/stored.rs` pins them.
#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
pub struct Hazard(pub(super) HazardShape);

/// Stored by number and by name, so a new variant goes last.
#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
pub(super) enum HazardShape {
    #[default]
    Harmless,
    Blast(BlastShape),
    Sweep(Sweep),
    Area(Area),
    Overdue(OverdueBlast),
    Scattered(ScatteredBlast),
    /// A sweep with slopes.
    Tilted(#[serde(with = "with_slopes")] Sweep),
    Flight(Flight),
    Fire(LineOfFire),
    Moving(MovingArea),
}

impl Hazard {
    /// A blast at `center`, `time` seconds from now, whose place may be `spread` meters off.
    pub fn blast(center: Vec3, time: f32, blast: Blast, spread: f32) -> Self {
        Self(HazardShape::Blast(BlastShape { center, time, blast, spread }))
    }

    /// A projectile's forecast blast, with its spread along its path and across it.
    pub fn explosion(explosion: &Explosion, blast: Blast) -> Self {
        let Explosion {
            position: center,
            time,
            direction,
            spread_along: spread,
            spread_across,
            ..
        } = *explosion;
        if spread_across >= spread {
            return Self::blast(center, time, blast, spread_across);
        }
        let blast = BlastShape { center, time, blast, spread };
        let direction = direction.xz();
        Self(HazardShape::Scattered(ScatteredBlast { blast, direction, across: spread_across }))
    }

    /// All the harm of a forecast projectile: its blast, and its flight if that hurts.
    pub fn projectile(projectile: &Projectile, forecast: &ProjectileForecast) -> Self {
        let mut hazard = Self::default();
        hazard.set_projectile(projectile, forecast, None);
        hazard
    }

    /// Becomes [`Self::projectile`], reusing its memory. `on_body` is where and when it would go
    /// off on somebody.
    pub(crate) fn set_projectile(
        &mut self,
        projectile: &Projectile,
        forecast: &ProjectileForecast,
        on_body: Option<(Vec3, f32)>,
    ) {
        let (blast, damage) = (projectile.blast, projectile.damage_in_flight());
        if damage == 0.0 {
            *self = forecast.explosion().map(|it| Self::explosion(&it, blast)).unwrap_or_default();
            return;
        }
        let mut flight = Flight::default();
        if let HazardShape::Flight(old) = &mut self.0 {
            std::mem::swap(&mut flight, old);
        }
        let blast_at = |center, time, spread| {
            (blast.damage > 0.0).then_some(BlastShape { center, time, blast, spread })
        };
        flight.set_path(forecast, projectile.fuse != Fuse::Impact);
        flight.radius = projectile.physics.outer_radius();
        flight.damage = damage;
        flight.end = forecast.explosion().and_then(|it| blast_at(it.position, it.time, it.spread));
        flight.on_body = on_body.and_then(|(center, time)| blast_at(center, time, 0.0));
        self.0 = HazardShape::Flight(flight);
    }

    /// Becomes an empty flight if it was harmless, and makes room in a flight.
    pub(crate) fn reserve_flight(&mut self, points: usize) {
        if self.0 == HazardShape::Harmless {
            self.0 = HazardShape::Flight(Flight::default());
        }
        if let HazardShape::Flight(flight) = &mut self.0 {
            flight.points.reserve(points.saturating_sub(flight.points.len()));
        }
    }

    #[inline]
    pub(super) fn flight(&self) -> Option<&Flight> {
        if let HazardShape::Flight(flight) = &self.0 { Some(flight) } else { None }
    }

    /// When and where a flying body first touches one that goes along a leg.
    pub(crate) fn touch(&self, leg: &Leg, body: &Subject) -> Option<(f32, Vec3)> {
        let flight = self.flight()?;
        let time = flight.approach(leg, body).filter(|it| it.gap < 0.0)?.time;
        Some((time, flight.source(time)?))
    }

    #[inline]
    pub(crate) fn line_of_fire(&self) -> Option<&LineOfFire> {
        if let HazardShape::Fire(line) = &self.0 { Some(line) } else { None }
    }

    /// Whether it is listed, and yet its windows differ from place to place.
    #[inline]
    pub(super) fn is_timed(&self) -> bool {
        matches!(self.0, HazardShape::Flight(_) | HazardShape::Fire(_) | HazardShape::Moving(_))
    }

    /// For a line of fire or an area that moves: the seconds that one second in it costs.
    pub(super) fn cost_per_second(&self) -> f32 {
        let moving = if let HazardShape::Moving(it) = &self.0 { it.area.damage } else { 0.0 };
        self.line_of_fire().map_or(moving, |it| it.damage_per_second + it.cost_per_second)
    }

    /// Whether it holds a blast, which hurts its owner too.
    pub(crate) fn has_blast(&self) -> bool {
        self.blast_radius().is_some()
    }

    pub(crate) fn blast_radius(&self) -> Option<f32> {
        let shape = match &self.0 {
            HazardShape::Blast(blast)
            | HazardShape::Overdue(OverdueBlast { blast, .. })
            | HazardShape::Scattered(ScatteredBlast { blast, .. }) => blast,
            HazardShape::Flight(flight) => flight.blasts().next()?,
            HazardShape::Harmless
            | HazardShape::Sweep(_)
            | HazardShape::Tilted(_)
            | HazardShape::Area(_)
            | HazardShape::Fire(_)
            | HazardShape::Moving(_) => return None,
        };
        Some(shape.blast.radius)
    }

    /// A blast that may come at any moment in the next `seconds`.
    pub(crate) fn overdue(center: Vec3, seconds: f32, blast: Blast, spread: f32) -> Self {
        let blast = BlastShape { center, time: 0.0, blast, spread };
        Self(HazardShape::Overdue(OverdueBlast { blast, until: seconds }))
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
        let mut sweep = Sweep::default();
        if let HazardShape::Sweep(old) | HazardShape::Tilted(old) = &mut self.0 {
            std::mem::swap(&mut sweep, old);
        }
        sweep.set(poses, boxes, damage);
        let is_level = poses.iter().all(|pose| pose.slope == Vec2::ZERO);
        self.0 = if is_level { HazardShape::Sweep(sweep) } else { HazardShape::Tilted(sweep) };
    }

    /// Becomes an empty sweep if it was harmless, and makes room in a sweep.
    pub(crate) fn reserve_sweep(&mut self, frames: usize, boxes: usize) {
        if self.0 == HazardShape::Harmless {
            self.0 = HazardShape::Sweep(Sweep::default());
        }
        if let HazardShape::Sweep(sweep) | HazardShape::Tilted(sweep) = &mut self.0 {
            sweep.frames.reserve(frames.saturating_sub(sweep.frames.len()));
            sweep.boxes.reserve(boxes.saturating_sub(sweep.boxes.len()));
        }
    }

    #[inline]
    pub(crate) fn is_sweep(&self) -> bool {
        matches!(self.0, HazardShape::Sweep(_) | HazardShape::Tilted(_))
    }

    pub(crate) fn is_blast(&self) -> bool {
        matches!(self.0, HazardShape::Blast(_) | HazardShape::Scattered(_))
    }

    /// `None` if it is harmless.
    #[inline]
    pub(super) fn geometry(&self) -> Option<&dyn Geometry> {
        match &self.0 {
            HazardShape::Harmless => None,
            HazardShape::Blast(blast) => Some(blast),
            HazardShape::Sweep(sweep) | HazardShape::Tilted(sweep) => Some(sweep),
            HazardShape::Scattered(scattered) => Some(scattered),
            HazardShape::Area(area) => Some(area),
            HazardShape::Overdue(overdue) => Some(overdue),
            HazardShape::Flight(flight) => Some(flight),
            HazardShape::Fire(line) => Some(line),
            HazardShape::Moving(area) => Some(area),
        }
    }

    pub(crate) fn check(&self, grid: &Grid) -> Result<()> {
        let Some(shape) = self.geometry() else { return Ok(()) };
        shape.check()?;
        let columns = shape.ground_area() / grid.cell_size().powi(2);
        check::count("grid columns under one threat", columns as usize, MAX_COLUMNS)
    }

    /// The ground that it may reach, walls aside, with room for any margin.
    pub(crate) fn reach(&self) -> Bounds {
        self.geometry().map_or_else(Bounds::default, Geometry::reach)
    }

    /// The position of a hazard that stays in one place.
    pub(crate) fn ground_position(&self) -> Option<Vec3> {
        self.geometry()?.fixed_position()
    }

    /// In m/s; 0 unless it moves.
    pub(crate) fn top_speed(&self) -> f32 {
        self.geometry().map_or(0.0, Geometry::top_speed)
    }

    /// The point that the danger comes from at `time`.
    pub(crate) fn source(&self, time: f32) -> Option<Vec3> {
        self.geometry()?.source(time)
    }

    /// Meters over the ground from a point to all that the hazard ever reaches, walls aside.
    pub(crate) fn gap(&self, point: Vec3) -> f32 {
        self.geometry().map_or(f32::INFINITY, |shape| shape.gap(point))
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        match &mut self.0 {
            HazardShape::Harmless => {}
            HazardShape::Blast(blast)
            | HazardShape::Overdue(OverdueBlast { blast, .. })
            | HazardShape::Scattered(ScatteredBlast { blast, .. }) => blast.center += by,
            HazardShape::Sweep(sweep) | HazardShape::Tilted(sweep) => {
                sweep.frames.iter_mut().for_each(|it| it.position += by)
            }
            HazardShape::Area(area) | HazardShape::Moving(MovingArea { area, .. }) => {
                area.position += by
            }
            HazardShape::Flight(Flight { points, end, on_body, .. }) => {
                points.iter_mut().for_each(|it| it.position += by);
                end.iter_mut().chain(on_body).for_each(|it| it.center += by);
            }
            HazardShape::Fire(line) => line.muzzle += by,
        }
    }
}

impl From<Area> for Hazard {
    fn from(area: Area) -> Self {
        Self(HazardShape::Area(area))
    }
}

impl From<MovingArea> for Hazard {
    fn from(area: MovingArea) -> Self {
        Self(HazardShape::Moving(area))
    }
}

impl From<LineOfFire> for Hazard {
    fn from(line: LineOfFire) -> Self {
        Self(HazardShape::Fire(line))
    }
}
