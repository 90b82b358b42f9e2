//! A kinematic vehicle that holds its speed and turn until it meets a wall.

use rapier3d::parry::math::Pose;
use rapier3d::parry::query::{PointQuery, Ray, RayCast};
use rapier3d::parry::shape::Cuboid;
use serde::{Deserialize, Serialize};
use sidestep::glam::{DVec2, Quat, Vec2, Vec3, Vec3Swizzles};

use super::body::Body;
use super::solids::Solids;

/// The farthest that any corner moves between two looks for walls and bodies, in meters.
const STRIDE: f32 = 0.05;
/// Curbs and steps up to this high are driven over, in meters.
const CURB: f32 = 0.3;
/// A side that is flush with a wall slides past it, in meters.
const FLUSH: f32 = 0.002;

/// What a game tells the library of a vehicle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub enum Reported {
    /// All of it.
    #[default]
    AsVehicle,
    /// Only that it is a solid box.
    AsProp,
    /// Nothing.
    Never,
}

/// A box on wheels.
#[derive(Clone, Copy, Debug)]
pub struct Car {
    /// The footprint's center, on the ground, in meters.
    pub position: Vec3,
    /// In radians: 0 faces +Z and a quarter turn faces +X.
    pub heading: f32,
    /// Along the heading, in m/s; negative reverses.
    pub speed: f32,
    /// In rad/s; positive raises the heading.
    pub turn_rate: f32,
    /// Width, height and length, in meters.
    pub size: Vec3,
    /// The driver's team, if any.
    pub team: Option<u32>,
    /// What the library is told of it.
    pub reported: Reported,
    /// Place and heading in full precision, since thousands of strides are summed.
    exact: (DVec2, f64),
}

impl Car {
    /// Puts a vehicle on the road.
    pub fn new(position: Vec3, heading: f32, speed: f32, turn_rate: f32, size: Vec3) -> Self {
        let exact = (position.xz().as_dvec2(), heading.into());
        let reported = Reported::AsVehicle;
        Self { position, heading, speed, turn_rate, size, team: None, reported, exact }
    }

    /// In m/s.
    pub fn velocity(&self) -> Vec3 {
        Quat::from_rotation_y(self.heading) * Vec3::Z * self.speed
    }

    /// Only a moving vehicle hurts.
    pub fn is_moving(&self) -> bool {
        self.speed != 0.0 || self.turn_rate != 0.0
    }

    /// Whether its box overlaps a wall.
    pub fn is_in_wall(&self, solids: &Solids) -> bool {
        let lift = CURB.min(self.size.y / 2.0);
        let half = (self.size - Vec3::Y * lift) / 2.0;
        let center = self.position + Vec3::Y * (lift + half.y);
        let pose = Pose::from_parts(center, Quat::from_rotation_y(self.heading));
        solids.walls_off(&pose, &Cuboid::new(half - FLUSH))
    }

    /// Whether its box touches a body's capsule.
    pub fn touches(&self, body: &Body) -> bool {
        let local = Quat::from_rotation_y(-self.heading) * (body.position - self.position);
        let (low, high) = body.axis();
        let upright = (low - self.position.y - self.size.y).max(self.position.y - high);
        let gap = (local.abs() - self.size / 2.0).with_y(upright);
        gap.max(Vec3::ZERO).length() <= body.build.radius
    }

    /// The level direction from its footprint to a point, and the distance: less than 0 inside.
    pub(super) fn way_out(&self, point: Vec3) -> (Vec2, f32) {
        let turn = Quat::from_rotation_y(self.heading);
        let local = (turn.inverse() * (point - self.position)).xz();
        let beyond = local.abs() - self.size.xz() / 2.0;
        let nearest_side = if beyond.x > beyond.y { Vec2::X } else { Vec2::Y };
        let outside = beyond.max(Vec2::ZERO);
        let way = outside.normalize_or(nearest_side) * local.signum();
        let distance = outside.length() + beyond.max_element().min(0.0);
        ((turn * Vec3::new(way.x, 0.0, way.y)).xz(), distance)
    }

    /// Whether it stands between a blast and a point. It is no cover from a blast inside it.
    pub fn shields(&self, blast: Vec3, point: Vec3) -> bool {
        let center = self.position + Vec3::Y * self.size.y / 2.0;
        let pose = Pose::from_parts(center, Quat::from_rotation_y(self.heading));
        let shape = Cuboid::new(self.size / 2.0);
        !self.is_moving()
            && !shape.contains_point(&pose, blast)
            && shape.intersects_ray(&pose, &Ray::new(blast, point - blast), 1.0)
    }

    /// Meters from the center to a corner of the footprint.
    pub fn reach(&self) -> f32 {
        self.size.xz().length() / 2.0
    }

    /// How many poses it passes through in `dt` seconds.
    pub fn strides(&self, dt: f32) -> f32 {
        let fastest = self.speed.abs() + self.turn_rate.abs() * self.reach();
        (fastest * dt / STRIDE).ceil()
    }

    /// Drives on for `dt` seconds. `passing` sees each pose on the way, with the share of `dt` gone.
    pub fn step(&mut self, solids: &Solids, dt: f32, mut passing: impl FnMut(&Self, f32)) {
        let strides = self.strides(dt);
        for stride in 1..=strides as u32 {
            let next = self.after(solids, f64::from(dt) / f64::from(strides));
            if next.is_in_wall(solids) {
                self.speed = 0.0;
                self.turn_rate = 0.0;
                return;
            }
            *self = next;
            passing(self, stride as f32 / strides);
        }
    }

    fn after(&self, solids: &Solids, seconds: f64) -> Self {
        let (place, heading) = self.exact;
        let half_turn = f64::from(self.turn_rate) * seconds / 2.0;
        // The chord of an arc points along the heading at its middle.
        let shortening = if half_turn == 0.0 { 1.0 } else { half_turn.sin() / half_turn };
        let chord = DVec2::from((heading + half_turn).sin_cos()) * shortening;
        let exact = (place + chord * f64::from(self.speed) * seconds, heading + 2.0 * half_turn);
        let mut position = Vec3::new(exact.0.x as f32, self.position.y, exact.0.y as f32);
        if let Some(ground) = solids.ground(position + Vec3::Y * CURB, 2.0 * CURB) {
            position.y = ground.height;
        }
        Self { position, heading: exact.1 as f32, exact, ..*self }
    }
}
