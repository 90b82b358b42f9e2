//! Keeps a vehicle on the ground, and tilts it with that.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Vehicle, VehiclePose};
use crate::level::Collision;
use crate::predict::{GROUND_NORMAL_Y, facing};
use crate::util::math2d;

/// Wheels climb or drop this many meters, besides what the slope gives.
pub(super) const STEP_HEIGHT: f32 = 0.4;
/// The ground under its ends is looked for up to this much off its middle's, for each meter.
const BEND: f32 = 0.7;
/// Normals whose dot product is above this, the cosine of 3°, are of one slope.
const SAME_SLOPE: f32 = 0.9986;
/// Ground that rises less than this for each meter is level.
const LEVEL: f32 = 0.002;

pub(super) struct Ground<'a> {
    level: &'a dyn Collision,
    /// How far ahead of the middle its nose and its tail are, in meters.
    ends: [f32; 2],
    /// The point and the normal of the ground under the last pose.
    floor: Vec3,
    normal: Vec3,
}

impl<'a> Ground<'a> {
    /// Also tilts the vehicle's `first` pose.
    pub fn new(vehicle: &Vehicle, level: &'a dyn Collision, first: &mut VehiclePose) -> Self {
        let end = |way: f32| {
            let reaches = vehicle.boxes.iter().map(|it| it.center.z * way + it.half_size.z);
            way * reaches.fold(0.0, f32::max)
        };
        let ends = [end(1.0), end(-1.0)];
        let mut ground = Self { level, ends, floor: first.position, normal: Vec3::Y };
        // In a hollow its middle is above the ground.
        let drop = STEP_HEIGHT + BEND * (ends[0] - ends[1]) / 4.0;
        if let Some(found) = ground.find(first.position, STEP_HEIGHT, drop) {
            let resting = Self { floor: found.0, normal: found.1, ..ground };
            let (height, slope) = resting.bearing(first.heading, &[0, 1]);
            if first.position.y <= height + STEP_HEIGHT {
                (ground, first.slope) = (resting, slope);
            }
        }
        ground
    }

    /// Puts `to`, which follows on `from`, on the ground.
    pub fn drive(&mut self, from: &VehiclePose, to: &mut VehiclePose) {
        let moved = (to.position - from.position).with_y(0.0);
        let expected = self.floor + moved + Vec3::Y * gradient(self.normal).dot(moved.xz());
        let range = STEP_HEIGHT + moved.length() / 2.0;
        let Some(found) = self.find(expected, range, range) else {
            // Over a pit or in empty space the vehicle holds its height.
            (self.floor, self.normal) = (to.position, Vec3::Y);
            to.slope = Vec2::ZERO;
            return;
        };
        (self.floor, self.normal) = found;
        // On level ground the end that trails has nothing new to find.
        let leads = usize::from(moved.dot(facing(to.heading)) < 0.0);
        let ends = if from.slope == Vec2::ZERO { &[leads][..] } else { &[0, 1] };
        (to.position.y, to.slope) = self.bearing(to.heading, ends);
    }

    /// The height and the slope of a body that rests on its middle or on its ends. The ground is
    /// looked at under these of the ends.
    fn bearing(&self, heading: f32, looked_at: &[usize]) -> (f32, Vec2) {
        let forward = facing(heading);
        let mut slope = math2d::seen_along(gradient(self.normal), forward.xz());
        let mut rises = self.ends.map(|ahead| slope.y * ahead);
        for &end in looked_at {
            let way = forward * self.ends[end] + Vec3::Y * rises[end];
            rises[end] = self.bend(way).unwrap_or(rises[end]);
        }
        slope.y = (rises[0] - rises[1]) / (self.ends[0] - self.ends[1]);
        let lift = (rises[0] - slope.y * self.ends[0]).max(0.0);
        (self.floor.y + lift, if slope.length() < LEVEL { Vec2::ZERO } else { slope })
    }

    /// If the ground bends up or down within `way` of the floor, its rise over that way.
    fn bend(&self, way: Vec3) -> Option<f32> {
        // A ray from far above would find the roof of a tunnel.
        let axle = self.floor + Vec3::Y * STEP_HEIGHT;
        let (point, normal) = match self.level.sweep(axle, axle + way, 0.0) {
            Some(hit) => (axle + way * hit.fraction, hit.normal),
            None => self.find(self.floor + way, STEP_HEIGHT, STEP_HEIGHT + BEND * way.length())?,
        };
        let rise = |to: Vec3| point.y + gradient(normal).dot((to - point).xz()) - self.floor.y;
        // Ground beyond a wall or a ledge never meets the floor's plane on the way.
        let joins = rise(self.floor) * (rise(self.floor + way) - way.y) <= 0.0;
        let bends = normal.y >= GROUND_NORMAL_Y && normal.dot(self.normal) < SAME_SLOPE;
        (bends && joins).then(|| rise(self.floor + way))
    }

    /// The ground from `up` meters above a point to `down` meters below, and its normal.
    fn find(&self, point: Vec3, up: f32, down: f32) -> Option<(Vec3, Vec3)> {
        let (top, bottom) = (point + Vec3::Y * up, point - Vec3::Y * down);
        let hit = self.level.sweep(top, bottom, 0.0)?;
        // A ray that starts inside something proves nothing: the vehicle is there, and moving.
        let is_ground = hit.fraction > 0.0 && hit.normal.y >= GROUND_NORMAL_Y;
        is_ground.then(|| (point.with_y(top.y - (up + down) * hit.fraction), hit.normal))
    }
}

/// How much ground with this normal rises for each meter along x and z.
fn gradient(normal: Vec3) -> Vec2 {
    normal.xz() / -normal.y
}
