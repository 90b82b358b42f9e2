//! A threat whose hazard the game supplies: an area, or a forecast of its own.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::model::{ThreatDefinition, ThreatModel, TrackContext};
use super::motion::Motion;
use crate::Result;
use crate::danger::Hazard;
use crate::nav::Grid;
use crate::util::work::Meter;

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct FixedModel {
    hazard: Hazard,
    /// Its first update, which the hazard's times count from.
    since: Option<f64>,
}

impl ThreatDefinition for Hazard {
    type Model = FixedModel;

    fn check(&self, grid: &Grid) -> Result<()> {
        Hazard::check(self, grid)
    }

    fn into_model(self) -> FixedModel {
        FixedModel { hazard: self, since: None }
    }

    fn of_model(model: &FixedModel) -> (Self, Option<f64>) {
        (model.hazard.clone(), model.since)
    }
}

impl ThreatModel for FixedModel {
    fn observe(&mut self, now: f64, seen: Option<Motion>, stale: bool) -> Option<f32> {
        self.since.get_or_insert(now);
        let places = seen.zip(self.hazard.ground_position());
        let moved = places.map_or(Vec3::ZERO, |(seen, old)| seen.position - old);
        self.hazard.shift(moved);
        (stale || moved != Vec3::ZERO).then_some(0.0)
    }

    fn forecast(
        &mut self,
        _: &TrackContext,
        _: bool,
        _: &Meter,
        hazard: &mut Hazard,
    ) -> Option<f64> {
        // Copying a sweep allocates, so that was done in `reserve`.
        if *hazard != self.hazard {
            hazard.clone_from(&self.hazard);
        }
        self.since
    }

    fn shift(&mut self, by: Vec3) {
        self.hazard.shift(by);
    }

    fn reserve(&mut self, _: f32, next: &mut Hazard, _: &mut Hazard) -> f32 {
        next.clone_from(&self.hazard);
        let reach = self.hazard.reach();
        if reach.is_empty() { 0.0 } else { reach.area() }
    }

    fn is_valid(&self, grid: &Grid) -> bool {
        // A shift of the origin may have taken it past the largest coordinate.
        let mut at_origin = self.hazard.clone();
        at_origin.shift(-self.hazard.source(0.0).unwrap_or_default());
        at_origin.check(grid).is_ok()
    }
}
