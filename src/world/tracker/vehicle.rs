//! Follows a vehicle.

use glam::{Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Tick;
use crate::Motion;
use crate::danger::Hazard;
use crate::predict::{Estimator, Vehicle, VehicleForecast};
use crate::util::math2d;
use crate::util::work;

/// An observation that would move the vehicle by less than this within [`LOOK`] seconds changes
/// nothing, in meters.
const TRIFLE: f32 = 0.2;
const LOOK: f32 = 1.5;
/// A moving vehicle is forecast again this often, to keep its horizon ahead, in seconds.
const REFRESH: f32 = 0.5;
/// Acceleration is averaged over about this long, in seconds.
const SMOOTHING: f32 = 0.1;
/// A vehicle slower than this is parked, and a change of speed sharper than this is a crash, not a
/// trend: m/s and m/s².
const PARKED: f32 = 0.05;
const CRASH: f32 = 40.0;

/// The poses that a forecast has room for at first.
pub(super) const POSES: usize = 128;
/// Room is set aside for the stamps of a vehicle this fast, in m/s, that reach this far beyond it,
/// in meters.
const USUAL_SPEED: f32 = 15.0;
const USUAL_MARGIN: f32 = 5.0;

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::world) struct Drive {
    /// As it was last seen or reckoned.
    pub vehicle: Vehicle,
    pub forecast: VehicleForecast,
    pub since: Option<f64>,
    /// When `vehicle` was last seen or reckoned.
    known_at: Option<f64>,
    /// Whether it waits for a forecast, so that the last one no longer tells where it is.
    waiting: bool,
    estimator: Box<Estimator>,
    /// The last observed speed along the heading, and its time.
    last_speed: Option<(f32, f64)>,
}

impl Drive {
    pub fn new(vehicle: Vehicle) -> Self {
        Self {
            vehicle,
            forecast: VehicleForecast::default(),
            since: None,
            known_at: None,
            waiting: false,
            estimator: Box::new(Estimator::vehicle()),
            last_speed: None,
        }
    }

    /// Makes room for its forecasts, and returns about how many square meters its stamps cover.
    pub fn reserve(&mut self, horizon: f32) -> f32 {
        self.forecast.reserve(POSES, self.vehicle.boxes.len());
        let length = self.vehicle.velocity.length().max(USUAL_SPEED) * horizon;
        let widened =
            self.vehicle.boxes.iter().map(|part| 2.0 * (part.half_size.xz() + USUAL_MARGIN));
        widened.map(|size| size.x * (size.y + length)).sum()
    }

    pub fn work(&self) -> u64 {
        work::POSE * self.forecast.poses().len().max(1) as u64
    }

    /// If it must be forecast again, returns about how many seconds the old forecast has left in it.
    pub fn observe(&mut self, time: f64, seen: Option<Motion>, stale: bool) -> Option<f32> {
        let age = self.since.map_or(0.0, |since| (time - since) as f32);
        let (pose, (velocity, turn_rate)) =
            (self.forecast.pose_at(age), self.forecast.rates_at(age));
        let moving = self.forecast.poses().last().is_some_and(|last| last.time > age);
        let mut renew = stale || self.waiting || moving && age >= REFRESH;
        // A swerve must not queue behind traffic whose forecasts are only getting short.
        let mut left = if stale { LOOK } else { f32::INFINITY };
        if let Some(seen) = seen {
            self.take_in(seen, time);
            let now = &self.vehicle;
            let speed = now.velocity.length();
            let drift = now.position.distance(pose.position)
                + (speed - velocity.length()).abs() * LOOK
                + (math2d::turn(pose.heading, now.heading()).abs()
                    + (now.turn_rate - turn_rate).abs() * LOOK / 2.0)
                    * speed
                    * LOOK;
            let drift =
                if now.path.is_empty() { drift } else { now.position.distance(pose.position) };
            if drift > TRIFLE && self.since.is_some() {
                (renew, left) = (true, left.min(LOOK * TRIFLE / drift));
            }
        } else if renew && !self.waiting && self.since.is_some() {
            let vehicle = &mut self.vehicle;
            vehicle.rotation = Quat::from_rotation_y(math2d::turn(vehicle.heading(), pose.heading))
                * vehicle.rotation;
            (vehicle.position, vehicle.velocity, vehicle.turn_rate) =
                (pose.position, velocity, turn_rate);
            vehicle.acceleration = if moving { vehicle.acceleration } else { 0.0 };
        }
        if seen.is_some() || renew && !self.waiting {
            self.known_at = Some(time);
        }
        self.waiting = renew;
        renew.then_some(left)
    }

    /// Makes the forecast that [`Self::observe`] asked for.
    pub fn forecast(&mut self, tick: &Tick) {
        self.vehicle
            .age(self.since.zip(self.known_at).map_or(0.0, |(old, new)| (new - old) as f32));
        (self.since, self.waiting) = (self.known_at, false);
        if self
            .vehicle
            .forecast_into(tick.terrain.collision(), tick.horizon, &mut self.forecast)
            .is_err()
        {
            // It has driven out of the world.
            self.forecast = VehicleForecast::default();
        }
    }

    fn take_in(&mut self, seen: Motion, now: f64) {
        let vehicle = &mut self.vehicle;
        let (told, old) = (vehicle.acceleration, (vehicle.velocity, vehicle.turn_rate));
        let along_velocity =
            seen.velocity.filter(|velocity| velocity.xz().length() > PARKED).map(|velocity| {
                let travel = math2d::heading(velocity.xz());
                let reverses =
                    math2d::turn(vehicle.heading(), travel).abs() > std::f32::consts::FRAC_PI_2;
                travel + if reverses { std::f32::consts::PI } else { 0.0 }
            });
        let heading = seen.heading(vehicle.forward).or(along_velocity);
        if seen.velocity.is_none() || seen.spin.is_none() || heading.is_none() {
            // A refused sample only leaves the estimate as it was.
            self.estimator.push(now, seen.position, heading).ok();
            vehicle.set_motion(&self.estimator.estimate());
        }
        if self.last_speed.is_none() {
            // One position tells nothing of motion, so the definition's stands.
            (vehicle.velocity, vehicle.turn_rate, vehicle.acceleration) = (old.0, old.1, told);
        }
        if let Some(heading) = heading {
            vehicle.rotation = seen.rotation.unwrap_or(
                Quat::from_rotation_y(math2d::turn(vehicle.heading(), heading)) * vehicle.rotation,
            );
        }
        vehicle.position = seen.position;
        vehicle.velocity = seen.velocity.unwrap_or(vehicle.velocity);
        vehicle.turn_rate = seen.spin.map_or(vehicle.turn_rate, |spin| spin.y.clamp(-100.0, 100.0));
        let speed = vehicle.velocity.xz().dot(math2d::direction(vehicle.heading()));
        if let Some((before, then)) = self
            .last_speed
            .replace((speed, now))
            .filter(|&(_, then)| now > then && seen.velocity.is_some())
        {
            let elapsed = (now - then) as f32;
            let change = (speed - before) / elapsed;
            let steady = change.abs() < CRASH && speed.abs() >= PARKED;
            vehicle.acceleration =
                if steady { told + (change - told) * elapsed / (elapsed + SMOOTHING) } else { 0.0 };
        }
    }

    pub fn write(&self, hazard: &mut Hazard) {
        hazard.set_sweep(self.forecast.poses(), self.forecast.boxes(), self.vehicle.damage);
    }

    pub fn shift(&mut self, by: Vec3) {
        self.vehicle.position += by;
        self.vehicle.path.iter_mut().for_each(|point| point.position += by);
        self.forecast.shift(by);
        self.estimator.shift(by);
    }
}
