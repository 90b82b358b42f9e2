//! Follows a vehicle, and gives the volume that it is forecast to sweep.

use std::f32::consts::{FRAC_PI_2, PI};

use educe::Educe;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::horizon;
use super::lessons::KindId;
use super::model::{ThreatDefinition, ThreatModel, TrackContext};
use super::motion::Motion;
use super::standing::Standing;
use crate::Result;
use crate::danger::Hazard;
use crate::debug::{Meaning, Shape};
use crate::nav::Grid;
use crate::predict::{
    Checks, Estimator, Mover, ThreatKind, Vehicle, VehicleBox, VehicleForecast, VehiclePose,
    is_flip,
};
use crate::util::work::Meter;
use crate::util::{math2d, portable};

/// An observation that would move the vehicle by less than this within [`LOOK`] seconds changes
/// nothing, in meters.
const TOLERANCE: f32 = 0.2;
const LOOK: f32 = 1.5;
/// A moving vehicle is forecast again this often, to keep its horizon ahead, in seconds.
const REFRESH: f32 = 0.5;
/// Acceleration is averaged over about this long, in seconds.
const SMOOTHING: f32 = 0.1;
/// A vehicle slower than this is parked, and a change of speed sharper than this is a crash, not a
/// trend: m/s and m/s².
const PARKED: f32 = 0.05;
const CRASH: f32 = 40.0;
/// The spread is learned only from vehicles that are faster than this, in m/s.
const UNDER_WAY: f32 = 1.0;

/// About how far a vehicle's corners are from its middle, in meters.
const USUAL_REACH: f32 = 3.0;

/// The poses that a forecast has room for at first.
const POSES: usize = 128;
/// Room is set aside for the stamps of a vehicle this fast, in m/s, that reach this far beyond it,
/// in meters.
const USUAL_SPEED: f32 = 15.0;
const USUAL_MARGIN: f32 = 5.0;
/// Its forecast is drawn as a footprint this often, in seconds.
const FOOTPRINT_PERIOD: f32 = 1.0;

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct VehicleModel {
    /// As it was last seen or reckoned, but its path counts from `since`.
    pub vehicle: Vehicle,
    pub kind: Option<KindId>,
    /// The factor on its forecast's spread.
    spread_scale: f32,
    checks: Checks,
    /// The error of the last check, until its kind has learned from it.
    pub error: Option<f32>,
    pub forecast: VehicleForecast,
    pub since: Option<f64>,
    /// When `vehicle` was last seen or reckoned.
    known_at: Option<f64>,
    /// Whether it waits for a forecast, so that the last one no longer tells where it is.
    waiting: bool,
    estimator: Box<Estimator>,
    /// The last observed speed along the heading, and its time.
    last_speed: Option<(f32, f64)>,
    standing: Option<Standing>,
}

impl ThreatDefinition for Vehicle {
    type Model = VehicleModel;

    fn check(&self, grid: &Grid) -> Result<()> {
        Vehicle::check(self)?;
        Hazard::sweep(&[], &self.boxes, self.damage).check(grid)
    }

    fn take_tags(&mut self) -> Vec<String> {
        std::mem::take(&mut self.tags)
    }

    fn into_model(self) -> VehicleModel {
        VehicleModel {
            spread_scale: self.handling.spread_scale,
            vehicle: self,
            kind: None,
            checks: Checks::default(),
            error: None,
            forecast: VehicleForecast::default(),
            since: None,
            known_at: None,
            waiting: false,
            estimator: Box::new(Estimator::vehicle()),
            last_speed: None,
            standing: None,
        }
    }

    fn of_model(model: &VehicleModel) -> (Self, Option<f64>) {
        let mut vehicle = model.vehicle.clone();
        vehicle.age(model.known_at.map_or(0.0, |time| model.age(time)));
        (vehicle, model.known_at)
    }
}

impl ThreatModel for VehicleModel {
    fn observe(&mut self, now: f64, seen: Option<Motion>, stale: bool) -> Option<f32> {
        let age = self.age(now);
        let moving = self.forecast.poses().last().is_some_and(|last| last.time > age);
        let due = stale || moving && age >= REFRESH;
        let mut drift = 0.0;
        // One that is older than the last is a packet out of order.
        if let Some(seen) =
            seen.filter(|it| self.last_speed.is_none_or(|last| it.time(now) >= last.1))
        {
            let then = seen.time(now);
            self.take_in(seen, then);
            self.known_at = Some(then);
            drift = self.since.map_or(0.0, |_| self.drift(self.age(then)));
            self.check_spread(then, drift);
        } else if due && !self.waiting {
            self.reckon(age, moving);
            self.known_at = Some(now);
        }
        self.note_standing(seen.is_some() || self.known_at == Some(now), age);
        self.waiting |= due || drift > TOLERANCE;
        // A swerve must not queue behind traffic whose forecasts are only getting short.
        self.waiting.then(|| match (drift > TOLERANCE, stale) {
            (true, _) => LOOK * TOLERANCE / drift,
            (false, true) => LOOK,
            (false, false) => f32::INFINITY,
        })
    }

    fn forecast(
        &mut self,
        context: &TrackContext,
        _: bool,
        meter: &Meter,
        hazard: &mut Hazard,
    ) -> Option<f64> {
        self.vehicle.age(self.known_at.map_or(0.0, |time| self.age(time)));
        self.since = self.known_at;
        self.waiting = false;
        let level = context.terrain.collision();
        let seconds = horizon::of(&self.vehicle, context.terrain.grid(), context.horizon, meter);
        let told = self.vehicle.handling.spread_scale;
        self.spread_scale = context.lessons.spread_scale(self.kind).unwrap_or(told);
        self.vehicle.handling.spread_scale = self.spread_scale;
        let made = self.vehicle.forecast_metered(level, seconds, meter, &mut self.forecast);
        self.vehicle.handling.spread_scale = told;
        if made.is_err() {
            // It has driven out of the world.
            self.forecast = VehicleForecast::default();
        }
        hazard.set_sweep(self.forecast.poses(), self.forecast.boxes(), self.vehicle.damage);
        self.since
    }

    fn shift(&mut self, by: Vec3) {
        self.vehicle.position += by;
        self.vehicle.path.iter_mut().for_each(|point| point.position += by);
        self.standing.iter_mut().for_each(|it| it.position += by);
        self.forecast.shift(by);
        self.estimator.shift(by);
        self.checks.shift(by);
    }

    fn reserve(&mut self, horizon: f32, next: &mut Hazard, on_map: &mut Hazard) -> f32 {
        let Vehicle { boxes, velocity, .. } = &self.vehicle;
        self.forecast.reserve(POSES, boxes.len());
        next.reserve_sweep(POSES, boxes.len());
        on_map.reserve_sweep(POSES, boxes.len());
        let length = velocity.length().max(USUAL_SPEED) * horizon;
        let widened = boxes.iter().map(|part| 2.0 * (part.half_size.xz() + USUAL_MARGIN));
        widened.map(|size| size.x * (size.y + length)).sum()
    }

    fn is_valid(&self, grid: &Grid) -> bool {
        Hazard::sweep(&[], &self.vehicle.boxes, self.vehicle.damage).check(grid).is_ok()
    }

    fn is_lasting(&self) -> bool {
        true
    }

    fn standing(&self) -> Option<Standing> {
        self.standing
    }

    fn parts(&self, each: &mut dyn FnMut(&VehicleBox)) {
        self.vehicle.boxes.iter().for_each(each);
    }

    fn reserve_mover(&self, mover: &mut Mover) -> bool {
        mover.reserve(POSES, self.vehicle.boxes.len());
        true
    }

    fn set_mover(&self, mover: &mut Mover) {
        let boxes = &self.vehicle.boxes;
        match self.since.filter(|_| self.vehicle.handling.solid_while_moving) {
            Some(since) => mover.set(self.forecast.poses(), boxes, since),
            None => mover.set(self.standing.map(|it| it.pose()).as_slice(), boxes, 0.0),
        }
    }

    fn draw(&self, now: f64, draw: &mut dyn FnMut(Shape)) {
        let forecast = &self.forecast;
        let age = self.age(now);
        let meaning = Meaning::Sweep;
        let mut points = vec![forecast.pose_at(age).position];
        points.extend(forecast.poses().iter().filter(|it| it.time > age).map(|it| it.position));
        draw(Shape::Line { meaning, points: &points });
        let end = forecast.poses().last().map_or(0.0, |pose| pose.time);
        let times = (1..).map(|step| age + step as f32 * FOOTPRINT_PERIOD);
        for pose in times.take_while(|&time| time <= end).map(|time| forecast.pose_at(time)) {
            let forward = math2d::direction(pose.heading);
            for part in forecast.boxes() {
                let offset = math2d::placed_along(part.center.xz(), forward);
                let center = pose.position + math2d::lift(offset, 0.0);
                draw(Shape::Footprint {
                    meaning,
                    center,
                    half_size: part.half_size.xz(),
                    heading: pose.heading,
                });
            }
        }
    }

    fn retune(&mut self, kind: &ThreatKind) -> Result<()> {
        let Vehicle { damage, boxes, handling, .. } = kind.vehicle(Vec3::ZERO, 0.0, 0.0)?;
        self.vehicle.damage = damage;
        self.vehicle.boxes = boxes;
        self.vehicle.handling = handling;
        self.kind = None;
        Ok(())
    }
}

impl VehicleModel {
    fn age(&self, now: f64) -> f32 {
        self.since.map_or(0.0, |since| (now - since) as f32)
    }

    /// Goes by what is known of this moment, or else by its forecast.
    fn note_standing(&mut self, is_fresh: bool, age: f32) {
        let vehicle = &self.vehicle;
        let is_known = is_fresh || self.since.is_none() || self.waiting;
        let (velocity, turn_rate) = if is_known {
            (vehicle.velocity, vehicle.turn_rate)
        } else {
            self.forecast.rates_at(age)
        };
        let speed = velocity.length() + turn_rate.abs() * USUAL_REACH;
        self.standing = Standing::after(self.standing, speed, || {
            let pose = self.forecast.pose_at(age);
            let (position, heading) = (vehicle.position, vehicle.heading());
            if is_known { VehiclePose { position, heading, ..pose } } else { pose }
        });
    }

    /// Holds an old forecast against what was just observed, and notes the present one if it is
    /// within its tolerance.
    fn check_spread(&mut self, now: f64, drift: f32) {
        let Vehicle { position, velocity, ref path, .. } = self.vehicle;
        self.error = self.checks.settle(now, position, velocity);
        let age = self.age(now);
        // A forecast that was made in the last update is as good as any, however it drifts.
        let is_current = self.since.is_some() && (drift <= TOLERANCE || age <= SMOOTHING);
        if is_current && path.is_empty() && velocity.length() > UNDER_WAY {
            self.checks.note(now, |ahead| {
                let pose = self.forecast.pose_at(age + ahead);
                let [spread_across, spread_along] =
                    [pose.spread_across, pose.spread_along].map(|it| it / self.spread_scale);
                VehiclePose { spread_across, spread_along, ..pose }
            });
        }
    }

    /// How far it will be from its forecast within [`LOOK`] seconds, in meters.
    fn drift(&self, age: f32) -> f32 {
        let vehicle = &self.vehicle;
        let pose = self.forecast.pose_at(age);
        // Where the slope changes, games differ in how high they take its middle to be.
        let off = vehicle.position - pose.position;
        let off = if pose.slope == Vec2::ZERO { off.length() } else { off.xz().length() };
        if !vehicle.path.is_empty() {
            return off;
        }
        let (velocity, turn_rate) = self.forecast.rates_at(age);
        let speed = vehicle.velocity.length();
        let turn = math2d::turn(pose.heading, vehicle.heading()).abs()
            + (vehicle.turn_rate - turn_rate).abs() * LOOK / 2.0;
        off + (speed - velocity.length()).abs() * LOOK + turn * speed * LOOK
    }

    /// Takes it to be where its forecast has it, if it has one.
    fn reckon(&mut self, age: f32, moving: bool) {
        if self.since.is_none() {
            return;
        }
        let pose = self.forecast.pose_at(age);
        let (velocity, turn_rate) = self.forecast.rates_at(age);
        let vehicle = &mut self.vehicle;
        vehicle.rotation = turned_to(vehicle, pose.heading);
        vehicle.position = pose.position;
        vehicle.velocity = velocity;
        vehicle.turn_rate = turn_rate;
        if !moving {
            vehicle.acceleration = 0.0;
        }
    }

    fn take_in(&mut self, seen: Motion, now: f64) {
        let vehicle = &mut self.vehicle;
        if seen.heading(vehicle.forward).is_some_and(|it| is_flip(vehicle.heading(), it)) {
            // It goes on as it did, and what was forward is now called backward.
            vehicle.acceleration = -vehicle.acceleration;
            self.last_speed.iter_mut().for_each(|last| last.0 = -last.0);
        }
        let Vehicle { velocity, turn_rate, acceleration, .. } = *vehicle;
        let along_velocity = seen.velocity.filter(|it| it.xz().length() > PARKED).map(|velocity| {
            let travel = math2d::heading(velocity.xz());
            let reverses = math2d::turn(vehicle.heading(), travel).abs() > FRAC_PI_2;
            travel + if reverses { PI } else { 0.0 }
        });
        let heading = seen.heading(vehicle.forward).or(along_velocity);
        if seen.velocity.is_none() || seen.spin.is_none() || heading.is_none() {
            // A refused sample only leaves the estimate as it was.
            self.estimator.push(now, seen.position, heading).ok();
            vehicle.set_motion(&self.estimator.estimate());
        }
        if self.last_speed.is_none() {
            // One position tells nothing of motion, so the definition's stands.
            vehicle.velocity = velocity;
            vehicle.turn_rate = turn_rate;
            vehicle.acceleration = acceleration;
        }
        if let Some(heading) = heading {
            vehicle.rotation = seen.rotation.unwrap_or(turned_to(vehicle, heading));
        }
        vehicle.position = seen.position;
        vehicle.velocity = seen.velocity.unwrap_or(vehicle.velocity);
        vehicle.turn_rate = seen.spin.map_or(vehicle.turn_rate, |spin| spin.y.clamp(-100.0, 100.0));

        let speed = vehicle.velocity.xz().dot(math2d::direction(vehicle.heading()));
        let last = self.last_speed.replace((speed, now));
        if let Some((before, then)) = last.filter(|it| now > it.1 && seen.velocity.is_some()) {
            let elapsed = (now - then) as f32;
            let change = (speed - before) / elapsed;
            let smoothed = acceleration + (change - acceleration) * elapsed / (elapsed + SMOOTHING);
            let steady = change.abs() < CRASH && speed.abs() >= PARKED;
            vehicle.acceleration = if steady { smoothed } else { 0.0 };
        }
    }
}

/// A vehicle's rotation, turned about the vertical to a heading.
fn turned_to(vehicle: &Vehicle, heading: f32) -> Quat {
    portable::product(portable::about_y(math2d::turn(vehicle.heading(), heading)), vehicle.rotation)
}
