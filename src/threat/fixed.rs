//! A threat whose hazard the game supplies: an area, a line of fire, or a forecast of its own.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::drift::DriftEstimator;
use super::model::{ThreatDefinition, ThreatModel, TrackContext};
use super::motion::Motion;
use crate::Result;
use crate::danger::{Drift, Hazard, Placement};
use crate::debug::{Meaning, Shape};
use crate::nav::Grid;
use crate::util::work::Meter;
use crate::util::{math2d, portable};

/// An observation that moves no edge by this many meters, now or within a second, changes nothing.
const TOLERANCE: f32 = 0.1;
/// A motion that was observed is taken to go on for this many seconds, and is renewed in half of that.
const GOES_ON: f32 = 5.0;
/// The times of a line of fire count from a moment at most this many seconds ago, to stay precise.
const OLDEST: f32 = 300.0;

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct FixedModel {
    hazard: Hazard,
    /// The moment that the hazard's times count from: at first, its first update.
    since: Option<f64>,
    estimator: DriftEstimator,
    /// Whether its motion was observed rather than stated, and whether only from where it was.
    is_observed: bool,
    is_estimated: bool,
}

impl ThreatDefinition for Hazard {
    type Model = FixedModel;

    fn check(&self, grid: &Grid) -> Result<()> {
        Hazard::check(self, grid)
    }

    fn into_model(self) -> FixedModel {
        let (since, estimator, is_observed, is_estimated) = Default::default();
        FixedModel { hazard: self, since, estimator, is_observed, is_estimated }
    }

    fn of_model(model: &FixedModel) -> (Self, Option<f64>) {
        (model.hazard.clone(), model.since)
    }
}

impl FixedModel {
    /// A game may move an area by replacing it in every frame.
    pub fn succeed(&mut self, old: &Self) {
        self.estimator = old.estimator;
    }

    /// Has an area or a line of fire follow what is seen of it. Returns whether that changed it, or
    /// `None` for any other hazard.
    fn follow(&mut self, now: f64, seen: Option<Motion>, is_new: bool) -> Option<bool> {
        let age = (now - self.since?) as f32;
        let (expected, old, reach) = self.hazard.placement(age)?;
        let is_line = self.hazard.line_of_fire().is_some();
        let (at, drift) = if seen.is_some() || is_new && old == Drift::default() {
            let at = seen.map_or(expected, |seen| placed(expected, seen.brought_up_to_date()));
            let estimate = self.estimator.see(now, at, reach).unwrap_or(old);
            let velocity = seen.and_then(|it| it.velocity);
            let turn_rate = seen.and_then(|it| it.spin).map(|it| it.y);
            let drift = Drift {
                velocity: if is_line { Vec3::ZERO } else { velocity.unwrap_or(estimate.velocity) },
                turn_rate: turn_rate.unwrap_or(estimate.turn_rate),
                growth: if is_new { estimate.growth } else { old.growth },
            };
            self.is_estimated = velocity.is_none() && turn_rate.is_none();
            (at, drift)
        } else if let Some(last) = self.estimator.last_if_silent(now)
            && self.is_observed
            && self.is_estimated
        {
            // Some games report a thing only while it moves.
            (last, Drift::default())
        } else {
            return Some(is_line && age > OLDEST && self.place(now, expected, None));
        };
        let turned =
            math2d::turn(expected.heading, at.heading).abs() + (expected.pitch - at.pitch).abs();
        let is_elsewhere = expected.position.distance(at.position)
            + turned * reach
            + (expected.size - at.size).abs()
            > TOLERANCE;
        let drifts = drift.velocity.distance(old.velocity)
            + (drift.turn_rate - old.turn_rate).abs() * reach
            + (drift.growth - old.growth).abs()
            > TOLERANCE;
        // While it is where it was forecast, an estimate tells less than that forecast does.
        let drifts = drifts && (is_elsewhere || is_new || !self.is_estimated || seen.is_none());
        let runs_out = self.is_observed && age > GOES_ON / 2.0 && drift != Drift::default();
        let new_drift = (drifts || runs_out).then_some((drift, GOES_ON));
        self.is_observed |= drifts;
        Some(
            (is_elsewhere || new_drift.is_some() || age > OLDEST) && self.place(now, at, new_drift),
        )
    }

    fn place(&mut self, now: f64, at: Placement, drift: Option<(Drift, f32)>) -> bool {
        let age = self.since.map_or(0.0, |since| (now - since) as f32);
        let is_placed = self.hazard.place(age, at, drift);
        self.since = if is_placed { Some(now) } else { self.since };
        is_placed
    }
}

/// It points along its +Z.
fn placed(expected: Placement, seen: Motion) -> Placement {
    let aim = seen.rotation.map(|rotation| portable::rotate(rotation, Vec3::Z));
    Placement {
        position: seen.position,
        heading: aim.map_or(expected.heading, |aim| math2d::heading(aim.xz())),
        pitch: aim.map_or(expected.pitch, |aim| portable::atan2(aim.y, aim.xz().length())),
        size: expected.size,
    }
}

impl ThreatModel for FixedModel {
    fn observe(&mut self, now: f64, seen: Option<Motion>, stale: bool) -> Option<f32> {
        let is_new = self.since.is_none();
        self.since.get_or_insert(now);
        let has_changed = self.follow(now, seen, is_new).unwrap_or_else(|| {
            let places = seen.zip(self.hazard.ground_position());
            let moved = places.map_or(Vec3::ZERO, |(seen, old)| seen.position - old);
            self.hazard.shift(moved);
            moved != Vec3::ZERO
        });
        (stale || has_changed).then_some(0.0)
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
        self.estimator.shift(by);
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

    fn draw(&self, now: f64, draw: &mut dyn FnMut(Shape)) {
        let age = self.since.map_or(0.0, |since| (now - since) as f32);
        if let Some(line) = self.hazard.line_of_fire() {
            let (points, fires) = line.outline(age);
            let meaning = if fires { Meaning::Fire } else { Meaning::Aim };
            draw(Shape::Line { meaning, points: &points });
        }
    }
}
