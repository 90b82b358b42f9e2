//! Carries a vehicle's present speed, turn and slide forward in time.

use glam::Vec3;

use super::ground::Ground;
use super::{Vehicle, VehicleBox, VehiclePose};
use crate::level::Collision;
use crate::predict::fade::Fade;
use crate::predict::{facing, sideways};

/// How far a line between poses may be from the path of any corner, in meters.
pub(super) const TOLERANCE: f32 = 0.02;
/// Slower than this, in m/s, nothing moves.
pub(super) const PARKED_SPEED: f32 = 0.01;
/// Longest step in meters and in seconds, so that ground and spread are sampled often enough.
const MAX_STEP_LENGTH: f32 = 2.0;
const MAX_STEP_SECONDS: f32 = 0.25;
/// Most steps in a forecast. Only one that is kilometers long gets coarser steps for it.
const MAX_STEPS: f32 = 4096.0;
/// The tightest turn that a driver could make, in meters. It narrows a slow vehicle's spread.
const TURNING_RADIUS: f32 = 5.0;

/// The share of a driver's present acceleration that is added to the unforeseen one.
const UNREST: f32 = 0.35;

/// Speed, slide and heading as closed forms of time.
struct Kinematics<'a> {
    vehicle: &'a Vehicle,
    heading: f32,
    speed: f32,
    slide: f32,
    /// When braking brings the speed to zero; infinite if it never does.
    braked: f32,
}

impl<'a> Kinematics<'a> {
    fn new(vehicle: &'a Vehicle) -> Self {
        let heading = vehicle.heading();
        let forward = facing(heading);
        let speed = vehicle.velocity.dot(forward);
        let slide = vehicle.velocity.dot(sideways(forward));
        let braked = if speed * vehicle.acceleration < 0.0 {
            Fade(vehicle.handling.acceleration_fade).time_of(-speed / vehicle.acceleration)
        } else {
            f32::INFINITY
        };
        Self { vehicle, heading, speed, slide, braked }
    }

    fn heading(&self, time: f32) -> f32 {
        let fade = Fade(self.vehicle.handling.turn_fade);
        self.heading + self.vehicle.turn_rate * fade.total(time.min(self.braked))
    }

    fn velocity(&self, time: f32) -> Vec3 {
        let Vehicle { acceleration, handling, .. } = self.vehicle;
        let gained = acceleration * Fade(handling.acceleration_fade).total(time.min(self.braked));
        let forward = facing(self.heading(time));
        forward * (self.speed + gained)
            + sideways(forward) * (self.slide * Fade(handling.slide_fade).left(time))
    }

    /// The accelerations across and along the heading that the spread allows for. A driver who is
    /// turning or braking now is the likelier to do something else soon, unless that is held.
    fn unforeseen(&self) -> (f32, f32) {
        let Vehicle { acceleration, turn_rate, handling, .. } = self.vehicle;
        let unrest = |fade: Option<f32>, now: f32| fade.map_or(0.0, |_| UNREST * now.abs());
        (
            handling.swerve + unrest(handling.turn_fade, turn_rate * self.speed),
            handling.surge + unrest(handling.acceleration_fade, *acceleration),
        )
    }

    /// The turn rate and the size of the acceleration along and across the heading.
    fn rates(&self, time: f32) -> (f32, f32) {
        let Vehicle { acceleration, turn_rate, handling, .. } = self.vehicle;
        let slide = self.slide.abs() * Fade(handling.slide_fade).left(time);
        let grip = handling.slide_fade.map_or(0.0, |fade| slide / fade);
        if time >= self.braked {
            return (0.0, grip);
        }
        let push = acceleration.abs() * Fade(handling.acceleration_fade).left(time);
        (turn_rate.abs() * Fade(handling.turn_fade).left(time), push + grip)
    }
}

pub(super) fn run(
    vehicle: &Vehicle,
    level: &dyn Collision,
    seconds: f32,
    poses: &mut Vec<VehiclePose>,
) {
    let motion = Kinematics::new(vehicle);
    let reach = VehicleBox::reach(&vehicle.boxes);
    let mut pose = VehiclePose::new(0.0, vehicle.position, motion.heading);
    let mut ground = Ground::new(vehicle, level, &mut pose);
    poses.push(pose);
    let (swerve, surge) = motion.unforeseen();
    let mut velocity = motion.velocity(0.0);
    let mut traveled = 0.0;
    while pose.time < seconds {
        let speed = velocity.length();
        let (turn, push) = motion.rates(pose.time);
        if speed.max(turn * reach).max(push) < PARKED_SPEED {
            break;
        }
        // The most that any corner accelerates; a chord strays from its path by a·t²/8.
        let bend = push + turn * (speed + push * MAX_STEP_SECONDS + turn * reach);
        let step = (8.0 * TOLERANCE / bend).sqrt().min(MAX_STEP_LENGTH / speed);
        let mut time = seconds.min(pose.time + step.min(MAX_STEP_SECONDS).max(seconds / MAX_STEPS));
        if pose.time < motion.braked {
            time = time.min(motion.braked);
        }
        if time <= pose.time {
            break;
        }
        // Simpson's rule, which over so short a step is exact to well under a millimeter.
        let middle = motion.velocity(pose.time.midpoint(time));
        let after = motion.velocity(time);
        let moved = (velocity + 4.0 * middle + after) * ((time - pose.time) / 6.0);
        velocity = after;
        traveled += moved.length();

        let scale = vehicle.handling.spread_scale;
        let drift = time * time / 2.0;
        let blur = vehicle.handling.blur * vehicle.jitter * time;
        let steerable = traveled * traveled / (2.0 * TURNING_RADIUS);
        let mut next = VehiclePose {
            time,
            position: pose.position + moved,
            heading: motion.heading(time),
            slope: pose.slope,
            spread_across: scale * ((swerve * drift).min(steerable) + blur),
            spread_along: scale * (surge * drift + blur),
        };
        ground.drive(&pose, &mut next);
        poses.push(next);
        pose = next;
    }
}
