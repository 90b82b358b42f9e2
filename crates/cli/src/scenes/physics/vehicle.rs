//! A kinematic vehicle that holds its speed and turn until it meets a wall.

use rapier3d::parry::math::Pose;
use rapier3d::parry::query::{self, PointQuery, Ray, RayCast};
use rapier3d::parry::shape::{Cuboid, Segment};
use serde::{Deserialize, Serialize};
use sidestep::glam::{DVec2, Quat, Vec2, Vec3, Vec3Swizzles};

use super::MIN_FLATNESS;
use super::body::Body;
use super::solids::{Solids, cast_ball};

/// The farthest that any corner moves between two looks for walls and bodies, in meters.
const STRIDE: f32 = 0.05;
/// Curbs and steps up to this high are driven over, in meters.
const CURB: f32 = 0.3;
/// A side that is flush with a wall slides past it, in meters.
const FLUSH: f32 = 0.002;
/// Ground is level if its slope has at least this cosine.
const LEVEL: f32 = 0.99999;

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
    /// Whether grenades meet it while it moves too.
    pub solid: bool,
    /// The normal of the ground that it tilts with.
    up: Vec3,
    /// Place and heading in full precision, since thousands of strides are summed.
    exact: (DVec2, f64),
}

impl Car {
    /// Puts a vehicle on the road.
    pub fn new(position: Vec3, heading: f32, speed: f32, turn_rate: f32, size: Vec3) -> Self {
        let exact = (position.xz().as_dvec2(), heading.into());
        let reported = Reported::AsVehicle;
        Self {
            position,
            heading,
            speed,
            turn_rate,
            size,
            team: None,
            reported,
            solid: false,
            up: Vec3::Y,
            exact,
        }
    }

    /// In m/s.
    pub fn velocity(&self) -> Vec3 {
        let level = Quat::from_rotation_y(self.heading) * Vec3::Z * self.speed;
        level - Vec3::Y * (level.dot(self.up) / self.up.y)
    }

    /// Tilts it with the ground under its middle, and returns the height of that.
    pub fn tilt(&mut self, solids: &Solids) -> Option<f32> {
        let ground = solids.ground(self.position + Vec3::Y * CURB, 2.0 * CURB)?;
        self.up =
            if (MIN_FLATNESS..LEVEL).contains(&ground.flatness) { ground.normal } else { Vec3::Y };
        Some(ground.height)
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_arc(Vec3::Y, self.up) * Quat::from_rotation_y(self.heading)
    }

    /// That of its box.
    pub(super) fn pose(&self) -> Pose {
        Pose::from_parts(self.position + self.up * (self.size.y / 2.0), self.rotation())
    }

    /// Meters from its box to a point; 0 inside.
    pub(super) fn distance_to(&self, point: Vec3) -> f32 {
        Cuboid::new(self.size / 2.0).distance_to_point(&self.pose(), point, true)
    }

    /// Only a moving vehicle hurts.
    pub fn is_moving(&self) -> bool {
        self.speed != 0.0 || self.turn_rate != 0.0
    }

    /// Whether its box overlaps a wall.
    pub fn is_in_wall(&self, solids: &Solids) -> bool {
        let lift = CURB.min(self.size.y / 2.0);
        let half = (self.size - Vec3::Y * lift) / 2.0;
        let center = self.position + self.up * (lift + half.y);
        let pose = Pose::from_parts(center, self.rotation());
        solids.walls_off(&pose, &Cuboid::new(half - FLUSH))
    }

    /// Whether its box touches a body's capsule.
    pub fn touches(&self, body: &Body) -> bool {
        let (low, high) = body.axis();
        if self.up != Vec3::Y {
            let axis = Segment::new(body.position.with_y(low), body.position.with_y(high));
            let gap = query::distance(
                &self.pose(),
                &Cuboid::new(self.size / 2.0),
                &Pose::IDENTITY,
                &axis,
            );
            return gap.is_ok_and(|gap| gap.distance <= body.build.radius);
        }
        let local = Quat::from_rotation_y(-self.heading) * (body.position - self.position);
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
        let pose = self.pose();
        let shape = Cuboid::new(self.size / 2.0);
        !self.is_moving()
            && !shape.contains_point(&pose, blast)
            && shape.intersects_ray(&pose, &Ray::new(blast, point - blast), 1.0)
    }

    /// The share of its `step` after which a ball meets it, if it stands and did not fire that.
    pub fn stops(&self, from: Vec3, step: Vec3, radius: f32) -> Option<f32> {
        let (pose, shape) = (self.pose(), Cuboid::new(self.size / 2.0));
        let is_solid = (!self.is_moving() || self.solid) && !shape.contains_point(&pose, from);
        is_solid.then(|| cast_ball(from, step, radius, &pose, &shape))?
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
        let position = Vec3::new(exact.0.x as f32, self.position.y, exact.0.y as f32);
        let mut next = Self { position, heading: exact.1 as f32, exact, ..*self };
        next.position.y = next.tilt(solids).unwrap_or(position.y);
        next
    }
}
