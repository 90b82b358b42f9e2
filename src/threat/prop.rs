//! A harmless box that agents walk round and shelter behind.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::model::{ThreatDefinition, ThreatModel, TrackContext};
use super::motion::Motion;
use super::standing::Standing;
use crate::Result;
use crate::danger::Hazard;
use crate::nav::Grid;
use crate::predict::{Mover, VehicleBox, VehiclePose};
use crate::util::check;
use crate::util::work::Meter;

/// The longest side of a prop, in meters.
const MAX_SIZE: f32 = 200.0;
/// One that is no longer observed has stopped after this many seconds.
const AT_REST: f64 = 0.5;

/// A crate, a barrier or a wreck: an upright box that is an obstacle and cover while it stands still.
///
/// It needs no bake. Add it with [`World::add_threat`](crate::World::add_threat), observe it when it
/// moves, and remove it when it is gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prop {
    /// The middle of its bottom, in meters.
    pub position: Vec3,
    /// Where its length points, in radians: 0 is +Z and a quarter turn is +X.
    pub heading: f32,
    /// Its width, height and length, in meters.
    pub size: Vec3,
}

impl Prop {
    /// See the fields.
    pub fn new(position: Vec3, heading: f32, size: Vec3) -> Self {
        Self { position, heading, size }
    }
}

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct PropModel {
    prop: Prop,
    standing: Option<Standing>,
    seen_at: Option<f64>,
}

impl ThreatDefinition for Prop {
    type Model = PropModel;

    fn check(&self, _: &Grid) -> Result<()> {
        check::position("position", self.position)?;
        check::range("heading", self.heading, -1e6..=1e6, "rad")?;
        check::all(
            self.size.to_array().map(|side| check::range("size", side, 0.01..=MAX_SIZE, "m")),
        )
    }

    fn into_model(self) -> PropModel {
        PropModel { prop: self, standing: None, seen_at: None }
    }

    fn of_model(model: &PropModel) -> (Self, Option<f64>) {
        (model.prop.clone(), model.seen_at)
    }
}

impl ThreatModel for PropModel {
    fn observe(&mut self, now: f64, seen: Option<Motion>, stale: bool) -> Option<f32> {
        let prop = &mut self.prop;
        let elapsed = self.seen_at.map(|then| now - then);
        let mut speed = 0.0;
        let wait = stale.then_some(f32::INFINITY);
        if let Some(seen) = seen.map(Motion::brought_up_to_date) {
            let implied = |seconds: f64| seen.position.distance(prop.position) / seconds as f32;
            let implied = elapsed.filter(|&it| it > 0.0).map_or(0.0, implied);
            speed = seen.velocity.map_or(implied, Vec3::length);
            prop.position = seen.position;
            prop.heading = seen.heading(Vec3::Z).unwrap_or(prop.heading);
        } else if elapsed.is_some_and(|it| self.standing.is_some() || it < AT_REST) {
            return wait;
        }
        self.seen_at = Some(now);
        self.standing = Standing::after(self.standing, speed, || {
            VehiclePose::new(0.0, prop.position, prop.heading)
        });
        wait
    }

    fn forecast(
        &mut self,
        _: &TrackContext,
        _: bool,
        _: &Meter,
        hazard: &mut Hazard,
    ) -> Option<f64> {
        *hazard = Hazard::default();
        self.seen_at
    }

    fn shift(&mut self, by: Vec3) {
        self.prop.position += by;
        self.standing.iter_mut().for_each(|it| it.position += by);
    }

    fn reserve(&mut self, _: f32, _: &mut Hazard, _: &mut Hazard) -> f32 {
        0.0
    }

    fn is_valid(&self, grid: &Grid) -> bool {
        let at_origin = Prop { position: Vec3::ZERO, ..self.prop };
        self.prop.position.is_finite() && at_origin.check(grid).is_ok()
    }

    fn is_lasting(&self) -> bool {
        true
    }

    fn standing(&self) -> Option<Standing> {
        self.standing
    }

    fn parts(&self, each: &mut dyn FnMut(&VehicleBox)) {
        each(&VehicleBox::standing(self.prop.size));
    }

    fn reserve_mover(&self, mover: &mut Mover) -> bool {
        mover.reserve(1, 1);
        true
    }

    fn set_mover(&self, mover: &mut Mover) {
        let pose = self.standing.map(|it| it.pose());
        mover.set(pose.as_slice(), &[VehicleBox::standing(self.prop.size)], 0.0);
    }
}
