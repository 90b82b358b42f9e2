//! The plain models, after Bartlomiej Waszak's article on movement prediction for games.
//!
//! They are the baselines that the other predictors must beat. Units are meters, seconds and
//! radians. The closed forms do no checks: a NaN that goes in comes out.

use glam::{Quat, Vec3};

use super::{MAX_ACCELERATION, check_motion, check_seconds};
use crate::Result;
use crate::level::Collision;
use crate::util::{check, portable};

/// Most rounds in one stepped forecast.
const MAX_ROUNDS: usize = 1 << 16;
/// A point is lifted this many meters off what it hit, or its next cast would start inside.
const LIFT: f32 = 0.001;

/// Dead reckoning: x + v·t + ½·a·t². Pass a zero acceleration for constant velocity.
pub fn character(position: Vec3, velocity: Vec3, acceleration: Vec3, seconds: f32) -> Vec3 {
    position + (velocity + acceleration * (seconds / 2.0)) * seconds
}

/// Turns `rotation` by the angle |ω|·t about ω, the `spin` in world space.
pub fn rotation(rotation: Quat, spin: Vec3, seconds: f32) -> Quat {
    portable::product(portable::from_scaled_axis(spin * seconds), rotation)
}

/// A point that falls and bounces, without size, friction or spin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Point {
    /// Where it starts, in meters.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// In m/s²; 9.81 downward at first.
    pub gravity: Vec3,
    /// The share of the speed into a surface that comes back, from 0 to 1.
    pub restitution: f32,
    /// The seconds between casts, from 0.002 to 1; a sixtieth at first.
    pub step: f32,
}

impl Point {
    /// A point under Earth's gravity.
    pub fn new(position: Vec3, velocity: Vec3, restitution: f32) -> Self {
        Self { position, velocity, gravity: Vec3::NEG_Y * 9.81, restitution, step: 1.0 / 60.0 }
    }
}

/// Steps a point for `seconds` with one ray a step, and returns where it ends.
///
/// `arc` is cleared and gets the start and the end of every step. A hit ends its step.
pub fn projectile(
    level: &dyn Collision,
    point: &Point,
    seconds: f32,
    arc: &mut Vec<Vec3>,
) -> Result<Vec3> {
    let Point { mut position, mut velocity, gravity, restitution, step } = *point;
    check_motion(position, velocity)?;
    check::vector("gravity", gravity, MAX_ACCELERATION, "m/s²")?;
    check::range("restitution", restitution, 0.0..=1.0, "")?;
    check::range("step", step, 0.002..=1.0, "s")?;
    check_seconds("seconds", seconds)?;
    arc.clear();
    arc.push(position);
    // Equal steps end exactly at the fuse, where a summed clock would overshoot it.
    let rounds = (seconds / step).ceil();
    let step = seconds / rounds;
    for _ in 0..rounds as usize {
        let next = character(position, velocity, gravity, step);
        if let Some(hit) = level.sweep(position, next, 0.0) {
            velocity += gravity * (step * hit.fraction);
            velocity -= hit.normal * ((1.0 + restitution) * velocity.dot(hit.normal).min(0.0));
            // Backing off along the ray as well keeps a point in a corner clear of both walls.
            let back = (position - next).clamp_length_max(LIFT) * hit.fraction.ceil();
            position = position.lerp(next, hit.fraction) + back + hit.normal * LIFT;
        } else {
            position = next;
            velocity += gravity * step;
        }
        arc.push(position);
    }
    Ok(position)
}

/// Takes `rounds` steps of: move, turn by `spin`, point the velocity along the body's +Z axis.
///
/// Returns the position and rotation after `seconds`. A vehicle that reverses keeps reversing.
pub fn vehicle(
    mut position: Vec3,
    rotation: Quat,
    mut velocity: Vec3,
    spin: Vec3,
    seconds: f32,
    rounds: usize,
) -> Result<(Vec3, Quat)> {
    check_motion(position, velocity)?;
    check::vector("spin", spin, check::MAX_SPEED, "rad/s")?;
    check_seconds("seconds", seconds)?;
    check::range("rounds", rounds as f32, 1.0..=MAX_ROUNDS as f32, "")?;
    let mut facing = check::rotation("rotation", rotation)?;
    let speed = velocity.length().copysign(velocity.dot(portable::rotate(facing, Vec3::Z)));
    let step = seconds / rounds as f32;
    for _ in 0..rounds {
        position += velocity * step;
        facing = portable::unit_rotation(self::rotation(facing, spin, step));
        velocity = portable::rotate(facing, Vec3::Z) * speed;
    }
    Ok((position, facing))
}
