//! Finds the wall that stops a vehicle.
//!
//! Rays run from all over the leading face of each box. What they meet stops the vehicle only if it
//! is broad, and tall or deep: a post or a barrier arm may well give way, so the danger goes on past those.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ground::STEP_HEIGHT;
use super::{VehicleBox, VehiclePose};
use crate::level::{Collision, Hit};
use crate::predict::{GROUND_NORMAL_Y, facing};
use crate::util::portable;
use crate::util::work::{self, Meter};

/// The rays are at most this many meters apart, across and up, unless that takes over so many gaps.
const SPACING: Vec2 = Vec2::new(0.7, 0.6);
const MAX_GAPS: Vec2 = Vec2::new(15.0, 5.0);
/// What a ray meets must also be there this many meters to one side, and above, below or behind,
/// and no more than this many meters further on.
const BROAD: f32 = 0.4;
const DEEP: f32 = 2.5;
/// The face is drawn in by this many meters, so that brushing a wall stops nothing.
const INSET: f32 = 0.03;
/// A corner that meets a wall at under 10°, whose sine this is, scrapes along it.
const GLANCING: f32 = 0.17;
/// Several steps are tested in one go while no corner strays this many meters from a straight line,
/// up to so many.
const STRAIGHT: f32 = 0.1;
const MAX_RUN: usize = 8;

/// Ends `poses` at the first wall.
pub(super) fn stop(
    poses: &mut Vec<VehiclePose>,
    boxes: &[VehicleBox],
    level: &dyn Collision,
    meter: &Meter,
) {
    let walls = Walls { boxes, level, meter };
    let reach = VehicleBox::reach(boxes);
    let mut first = 0;
    while first + 1 < poses.len() {
        let ends = first + 2..poses.len().min(first + MAX_RUN + 1);
        let last = ends.take_while(|&end| is_straight(&poses[first..=end], reach)).last();
        let last = last.unwrap_or(first + 1);
        if last == first + 1 || walls.hits(&poses[first], &poses[last]).next().is_some() {
            for step in first..last {
                let (from, to) = (poses[step], poses[step + 1]);
                let stops = walls.hits(&from, &to).filter(|it| walls.is_broad(it));
                if let Some(share) = stops.map(|it| it.hit.fraction).min_by(f32::total_cmp) {
                    poses.truncate(step + 1);
                    poses.extend(Some(from.lerp(&to, share)).filter(|it| it.time > from.time));
                    return;
                }
            }
        }
        first = last;
    }
}

fn is_straight(run: &[VehiclePose], reach: f32) -> bool {
    let [first, .., last] = run else { return true };
    let middle = &run[run.len() / 2];
    let way = last.position - first.position;
    let share = (middle.position - first.position).dot(way) / way.length_squared();
    let even = first.lerp(last, share);
    let turned = (middle.heading - even.heading).abs()
        + middle.slope.distance(even.slope)
        + (last.heading - first.heading).powi(2) / 8.0;
    middle.position.distance(even.position) + turned * reach < STRAIGHT
}

struct Walls<'a> {
    boxes: &'a [VehicleBox],
    level: &'a dyn Collision,
    meter: &'a Meter,
}

struct Probe {
    start: Vec3,
    way: Vec3,
    hit: Hit,
}

impl Walls<'_> {
    /// The rays that meet a wall between two poses.
    fn hits(&self, from: &VehiclePose, to: &VehiclePose) -> impl Iterator<Item = Probe> {
        let way = (to.position - from.position).dot(facing(from.heading)).signum();
        let frames = [from, to].map(|pose| (pose.position, pose.rotation()));
        let points = self.boxes.iter().flat_map(move |part| leading_points(part, way));
        points.filter_map(move |(point, is_corner)| {
            let [start, end] =
                frames.map(|(position, rotation)| position + portable::rotate(rotation, point));
            let way = end - start;
            let hit = self.cast(start, way).filter(|hit| hit.fraction > 0.0)?;
            let squareness = -hit.normal.dot(way.normalize_or_zero());
            (!is_corner || squareness > GLANCING).then_some(Probe { start, way, hit })
        })
    }

    fn is_broad(&self, Probe { start, way, hit }: &Probe) -> bool {
        let ahead = way.normalize_or_zero();
        let before = start + way * hit.fraction - ahead * BROAD;
        let is_there = |by: Vec3| self.cast(before + by * BROAD, ahead * DEEP).is_some();
        let aside = Vec3::Y.cross(ahead).normalize_or_zero();
        let behind = before + ahead * (2.0 * BROAD);
        let is_deep = || !self.level.sight(behind + Vec3::Y * BROAD, behind - Vec3::Y * BROAD);
        (is_there(aside) || is_there(-aside))
            && (is_there(Vec3::Y) || is_there(Vec3::NEG_Y) || is_deep())
    }

    fn cast(&self, from: Vec3, way: Vec3) -> Option<Hit> {
        self.meter.add(work::RAY);
        self.level.sweep(from, from + way, 0.0).filter(|hit| hit.normal.y.abs() < GROUND_NORMAL_Y)
    }
}

/// Points all over the face that leads, above any curb, and whether each is on a side edge.
fn leading_points(part: &VehicleBox, way: f32) -> impl Iterator<Item = (Vec3, bool)> {
    let half = (part.half_size - INSET).max(Vec3::ZERO);
    let low = (part.center - half).xy().max(Vec2::new(f32::MIN, STEP_HEIGHT + INSET));
    let size = ((part.center + half).xy() - low).max(Vec2::ZERO);
    let gaps = (size / SPACING).ceil().clamp(Vec2::ONE, MAX_GAPS);
    let z = part.center.z + half.z * way;
    let [columns, rows] = gaps.as_uvec2().to_array();
    (0..=rows).flat_map(move |row| {
        (0..=columns).map(move |column| {
            let point = low + size * Vec2::new(column as f32, row as f32) / gaps;
            (point.extend(z), column == 0 || column == columns)
        })
    })
}
