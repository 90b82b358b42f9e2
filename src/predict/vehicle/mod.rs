//! Things that drive.

mod drive;
mod forecast;
mod ground;
mod handling;
mod path;
mod walls;

use educe::Educe;
use glam::{Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub use forecast::{VehicleForecast, VehiclePose};
pub use handling::Handling;
pub use path::PathPoint;

use super::{Estimate, MAX_ACCELERATION, MAX_DAMAGE, check_motion, check_seconds, facing};
use crate::level::Collision;
use crate::util::work::{self, Meter};
use crate::util::{check, portable};
use crate::{Error, Result};

/// Most boxes in one vehicle.
const MAX_BOXES: usize = 32;
/// Largest offset or half size of a box, in meters: a long train.
const MAX_EXTENT: f32 = 500.0;
/// Fastest turn, in rad/s.
const MAX_TURN_RATE: f32 = 100.0;

/// Part of a vehicle's body, in the frame of its pose: x to the side that a positive turn leads
/// to, y up from the ground and z along the heading.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct VehicleBox {
    /// In meters.
    pub center: Vec3,
    /// Half the width, height and length, in meters.
    pub half_size: Vec3,
}

impl VehicleBox {
    /// A box around `center`; units are meters.
    pub fn new(center: Vec3, half_size: Vec3) -> Self {
        Self { center, half_size }
    }

    /// A box of this width, height and length that stands on the middle of the footprint.
    pub fn standing(size: Vec3) -> Self {
        Self::new(Vec3::Y * (size.y / 2.0), size / 2.0)
    }

    /// From the footprint's center to the farthest corner of any of `boxes`, in meters.
    pub(crate) fn reach(boxes: &[Self]) -> f32 {
        let corners = boxes.iter().map(|part| part.center.abs() + part.half_size);
        corners.map(|corner| corner.xz().length()).fold(0.0, f32::max)
    }
}

/// A vehicle as it moves now.
#[derive(Educe, Debug, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
#[non_exhaustive]
pub struct Vehicle {
    /// The center of its footprint, on the ground, in meters.
    pub position: Vec3,
    /// Turns the body's frame into the world's.
    pub rotation: Quat,
    /// The axis of the body's frame that its nose points along; +Z at first.
    pub forward: Vec3,
    /// In m/s. It may point backward or, in a slide, sideways.
    pub velocity: Vec3,
    /// In rad/s; positive raises the heading.
    pub turn_rate: f32,
    /// Along the heading, in m/s². Against the motion it brakes to a stop, and does not reverse.
    pub acceleration: f32,
    /// How far its measured positions scatter, in meters; see [`Estimate`]. It widens the spread.
    pub jitter: f32,
    /// What a touch deals, in the game's own points; 100 at first.
    pub damage: f32,
    /// The game's own words for it, by which a profile may weigh it.
    pub tags: Vec<String>,
    /// Its body: from 1 to 32 boxes.
    pub boxes: Vec<VehicleBox>,
    /// How it is driven.
    pub handling: Handling,
    /// The way it will go, if the game knows. It then leaves `position` for each point in turn and
    /// stops at the last, whatever its velocity and whatever stands in the way.
    pub path: Vec<PathPoint>,
}

impl Vehicle {
    /// A vehicle of one box, whose `size` is its width, height and length in meters.
    /// `heading` is in radians, and a negative `speed`, in m/s, reverses.
    pub fn new(position: Vec3, heading: f32, speed: f32, size: Vec3) -> Self {
        Self {
            position,
            rotation: portable::about_y(heading),
            forward: Vec3::Z,
            velocity: facing(heading) * speed,
            turn_rate: 0.0,
            acceleration: 0.0,
            jitter: 0.0,
            damage: 100.0,
            tags: Vec::new(),
            boxes: vec![VehicleBox::standing(size)],
            handling: Handling::default(),
            path: Vec::new(),
        }
    }

    /// Where its nose points, in radians: zero is +Z and a quarter turn is +X.
    pub fn heading(&self) -> f32 {
        let nose = portable::rotate(self.rotation, self.forward);
        portable::atan2(nose.x, nose.z)
    }

    /// Turns it about the vertical until its nose points along `heading`, in radians.
    pub fn face(&mut self, heading: f32) {
        let turn = portable::about_y(heading - self.heading());
        self.rotation = portable::unit_rotation(portable::product(turn, self.rotation));
    }

    /// Takes its position and motion from an [`Estimator`](super::Estimator).
    pub fn set_motion(&mut self, estimate: &Estimate) {
        if let Some(heading) = estimate.heading {
            self.face(heading);
        }
        self.position = estimate.position;
        self.velocity = estimate.velocity;
        self.jitter = estimate.jitter;
        self.turn_rate = estimate.turn_rate.clamp(-MAX_TURN_RATE, MAX_TURN_RATE);
        self.acceleration = estimate.acceleration.dot(facing(self.heading()));
    }

    /// Follows the vehicle for `seconds`, or until it stops for good.
    pub fn forecast(&self, level: &dyn Collision, seconds: f32) -> Result<VehicleForecast> {
        let mut forecast = VehicleForecast::default();
        self.forecast_into(level, seconds, &mut forecast)?;
        Ok(forecast)
    }

    /// Like [`Self::forecast`], reusing the buffers of `out`. An error leaves `out` as it was.
    pub fn forecast_into(
        &self,
        level: &dyn Collision,
        seconds: f32,
        out: &mut VehicleForecast,
    ) -> Result<()> {
        self.forecast_metered(level, seconds, &Meter::unlimited(), out)
    }

    pub(crate) fn forecast_metered(
        &self,
        level: &dyn Collision,
        seconds: f32,
        meter: &Meter,
        out: &mut VehicleForecast,
    ) -> Result<()> {
        self.check()?;
        check_seconds("seconds", seconds)?;
        out.boxes.clone_from(&self.boxes);
        out.poses.clear();
        if self.path.is_empty() {
            drive::run(self, level, seconds, &mut out.poses);
            meter.add(work::POSE * out.poses.len() as u64);
            if self.handling.stops_at_walls {
                walls::stop(&mut out.poses, &self.boxes, level, meter);
            }
        } else {
            path::run(self, seconds, &mut out.poses);
            meter.add(work::POSE * out.poses.len() as u64);
        }
        Ok(())
    }

    /// Drops the part of a known path that `seconds` have used up.
    pub(crate) fn age(&mut self, seconds: f32) {
        self.path.retain_mut(|point| {
            point.time -= seconds;
            point.time > 0.0
        });
    }

    pub(crate) fn check(&self) -> Result<()> {
        let most = MAX_ACCELERATION * 2.0;
        check::all([
            check::rotation("rotation", self.rotation).map(drop),
            check_motion(self.position, self.velocity),
            check::range("forward", self.forward.length(), 0.5..=2.0, "long"),
            check::range("turn_rate", self.turn_rate, -MAX_TURN_RATE..=MAX_TURN_RATE, "rad/s"),
            check::range("acceleration", self.acceleration, -most..=most, "m/s²"),
            check::range("jitter", self.jitter, 0.0..=10.0 * check::MAX_COORDINATE, "m"),
            check::range("damage", self.damage, 0.0..=MAX_DAMAGE, ""),
            self.check_boxes(),
            path::check(&self.path),
            self.handling.check(),
        ])
    }

    fn check_boxes(&self) -> Result<()> {
        if self.boxes.is_empty() {
            return Err(Error::invalid("boxes", "is empty: a vehicle needs at least one box"));
        }
        check::count("boxes in a vehicle", self.boxes.len(), MAX_BOXES)?;
        let side =
            |half: f32| check::range("size", 2.0 * half, 0.01..=2.0 * MAX_EXTENT, "m on each axis");
        check::all(self.boxes.iter().flat_map(|part| {
            let sides = part.half_size.to_array().into_iter().try_for_each(side);
            [check::vector("boxes.center", part.center, MAX_EXTENT, "m"), sides]
        }))
    }
}
