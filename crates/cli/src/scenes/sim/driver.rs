//! What a vehicle's driver does between events.

use sidestep::glam::{Vec3, Vec3Swizzles};

use crate::scenes::physics::{Body, Car, DT};

/// A driver who steers at someone means to face them this many seconds from now.
const AIMING: f32 = 0.25;
/// No wheel turns a vehicle faster than this, in rad/s.
const SHARPEST: f32 = std::f32::consts::TAU;

/// By default the driver holds the speed and the turn.
#[derive(Clone, Copy, Default)]
pub(super) struct Driver {
    /// The speed to reach, and the acceleration.
    pub throttle: Option<(f32, f32)>,
    /// The agent to steer at, and the sharpest turn in rad/s.
    pub target: Option<(usize, f32)>,
    /// The turn that the wheel is held at, in radians a meter.
    pub wheel: Option<f32>,
    /// The vehicle's speed when this driver last had it.
    speed: f32,
}

impl Driver {
    /// Of the event `Drive`, in m/s².
    pub const ACCELERATION: f32 = 9.0;

    /// Sets the speed and turn for the coming tick.
    pub fn drive(&mut self, car: &mut Car, agents: &[Body]) {
        if car.speed == 0.0 && self.speed != 0.0 && self.wheel.is_none() {
            // Only a wall stops it behind the driver's back.
            *self = Self::default();
        }
        if let Some((to, acceleration)) = self.throttle {
            let gap = to - car.speed;
            let most = acceleration * DT;
            let speed = if gap.abs() <= most { to } else { car.speed + most.copysign(gap) };
            // The wheels stay as they are, so the turn slows with the vehicle. It never quickens,
            // since a turn taken at a crawl would grow without bound.
            if speed.abs() < car.speed.abs() {
                car.turn_rate *= speed / car.speed;
            }
            car.speed = speed;
        }
        if let Some(wheel) = self.wheel {
            car.turn_rate = (car.speed * wheel).clamp(-SHARPEST, SHARPEST);
        }
        if let Some((agent, sharpest)) = self.target {
            let to: Vec3 = agents[agent].position - car.position;
            let off = to.xz().angle_to(car.velocity().xz());
            // A vehicle that stands has no bearing, and does not turn.
            let turn_rate = if off.is_finite() && car.speed != 0.0 { off / AIMING } else { 0.0 };
            car.turn_rate = turn_rate.clamp(-sharpest, sharpest);
        }
        self.speed = car.speed;
    }
}
