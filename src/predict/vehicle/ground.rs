//! Keeps a vehicle on the ground, and finds the wall that stops it.

use glam::Vec3;

use super::{Vehicle, VehicleBox, VehiclePose};
use crate::level::{Collision, Hit};
use crate::predict::{GROUND_NORMAL_Y, facing, sideways};

/// Wheels climb or drop this many meters, besides what the slope gives.
const STEP_HEIGHT: f32 = 0.4;
/// Corners are drawn in by this many meters, so that brushing a wall stops nothing.
const INSET: f32 = 0.03;
/// A corner that meets a wall at under 10°, whose sine this is, scrapes along it.
const GLANCING: f32 = 0.17;

pub(super) struct Ground<'a> {
    vehicle: &'a Vehicle,
    level: &'a dyn Collision,
    /// The normal under the last pose.
    normal: Vec3,
}

impl<'a> Ground<'a> {
    pub fn new(vehicle: &'a Vehicle, level: &'a dyn Collision) -> Self {
        let mut ground = Self { vehicle, level, normal: Vec3::Y };
        ground.settle(vehicle.position, STEP_HEIGHT);
        ground
    }

    /// Puts `to` on the ground. If a wall is in the way, returns the share of the step before it.
    pub fn drive(&mut self, from: &VehiclePose, to: &mut VehiclePose) -> Option<f32> {
        let moved = to.position - from.position;
        let before = self.normal;
        let expected = to.position + Vec3::Y * rise(before, moved);
        // Over a pit or in empty space the vehicle holds its height.
        let height = self.settle(expected, STEP_HEIGHT + moved.length() / 2.0);
        to.position.y = height.unwrap_or(from.position.y);
        if !self.vehicle.handling.stops_at_walls {
            return None;
        }
        let forward = facing(from.heading);
        let next_forward = facing(to.heading);
        let way = moved.dot(forward).signum();
        let probes = self.vehicle.boxes.iter().flat_map(|part| leading_points(part, way));
        let shares = probes.filter_map(|(point, is_corner)| {
            let start = from.position + place(point, forward, before);
            let end = to.position + place(point, next_forward, self.normal);
            let hit = self.cast(start, end).filter(|hit| hit.normal.y.abs() < GROUND_NORMAL_Y)?;
            let squareness = -hit.normal.dot((end - start).normalize_or_zero());
            (!is_corner || squareness > GLANCING).then_some(hit.fraction)
        });
        shares.min_by(f32::total_cmp)
    }

    /// Finds the ground within `range` meters above or below `point`, and returns its height.
    fn settle(&mut self, point: Vec3, range: f32) -> Option<f32> {
        let top = point + Vec3::Y * range;
        let bottom = point - Vec3::Y * range;
        let hit = self.cast(top, bottom).filter(|hit| hit.normal.y >= GROUND_NORMAL_Y);
        self.normal = hit.map_or(Vec3::Y, |hit| hit.normal);
        hit.map(|hit| top.y - 2.0 * range * hit.fraction)
    }

    /// A ray that starts inside something proves nothing: the vehicle is there, and moving.
    fn cast(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.level.sweep(from, to, 0.0).filter(|hit| hit.fraction > 0.0)
    }
}

/// How much ground with this normal rises over a level `offset`.
fn rise(normal: Vec3, offset: Vec3) -> f32 {
    -(normal.x * offset.x + normal.z * offset.z) / normal.y
}

/// The corners and the middle of the face that leads, halfway up and above any curb.
fn leading_points(part: &VehicleBox, way: f32) -> [(Vec3, bool); 3] {
    let half = (part.half_size - INSET).max(Vec3::ZERO);
    let middle = (part.center + Vec3::Z * (half.z * way)).with_y(part.center.y.max(STEP_HEIGHT));
    [(middle - Vec3::X * half.x, true), (middle, false), (middle + Vec3::X * half.x, true)]
}

/// Turns a point of the body into an offset in the world.
fn place(point: Vec3, forward: Vec3, normal: Vec3) -> Vec3 {
    let offset = forward * point.z + sideways(forward) * point.x;
    offset + Vec3::Y * (point.y + rise(normal, offset))
}
