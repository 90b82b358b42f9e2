//! Vehicles whose way the game already knows.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::drive::{PARKED_SPEED, TOLERANCE};
use super::{Vehicle, VehicleBox, VehiclePose};
use crate::predict::facing;
use crate::util::{check, math2d};
use crate::{Error, Result};

/// Most points in a known path.
const MAX_POINTS: usize = 4096;
/// Most poses that one leg's turn is cut into.
const MAX_CUTS: f32 = 64.0;
/// A leg that rises more than this for each meter, which is 50°, is a lift and tilts it no further.
const MAX_GRADE: f32 = 1.2;

/// A place that a vehicle will be at, such as a sample of its spline. Legs between are straight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PathPoint {
    /// Seconds from now, later than the point before.
    pub time: f32,
    /// The center of the footprint, on the ground, in meters.
    pub position: Vec3,
    /// In radians. With `None` the vehicle lines up with the leg that leads here.
    pub heading: Option<f32>,
}

impl PathPoint {
    /// A point `time` seconds from now, with no heading of its own.
    pub fn new(time: f32, position: Vec3) -> Self {
        Self { time, position, heading: None }
    }
}

pub(super) fn check(path: &[PathPoint]) -> Result<()> {
    check::count("points in a vehicle's path", path.len(), MAX_POINTS)?;
    let mut before = 0.0;
    for (index, point) in path.iter().enumerate() {
        check::position("path.position", point.position)?;
        check::range("path.heading", point.heading.unwrap_or(0.0), -1e4..=1e4, "rad")?;
        let in_order = point.time > before || (index == 0 && point.time == 0.0);
        if !(in_order && point.time.is_finite()) {
            let problem = format!("must be finite and later than {before} s, not {}", point.time);
            return Err(Error::invalid(format!("path[{index}].time"), problem));
        }
        before = point.time;
    }
    Ok(())
}

pub(super) fn run(vehicle: &Vehicle, seconds: f32, poses: &mut Vec<VehiclePose>) {
    let mut from = VehiclePose::new(0.0, vehicle.position, vehicle.heading());
    poses.push(from);
    let reach = VehicleBox::reach(&vehicle.boxes);
    for point in vehicle.path.iter().filter(|point| point.time > 0.0) {
        if from.time >= seconds {
            break;
        }
        let leg = (point.position - from.position).with_y(0.0);
        let turn = match point.heading {
            Some(heading) => math2d::turn(from.heading, heading),
            None if leg.length() <= PARKED_SPEED * (point.time - from.time) => 0.0,
            None => {
                let reversing = leg.dot(facing(from.heading)) < 0.0;
                math2d::turn(from.heading, math2d::heading(if reversing { -leg } else { leg }.xz()))
            }
        };
        let mut to = VehiclePose::new(point.time, point.position, from.heading + turn);
        // It tilts with the leg, as far as that runs along its heading.
        let rise = point.position.y - from.position.y;
        let grade = rise * leg.dot(facing(to.heading)) / leg.length_squared();
        to.slope.y =
            if grade.is_finite() { grade.clamp(-MAX_GRADE, MAX_GRADE) } else { from.slope.y };
        if let [first] = &mut poses[..] {
            first.slope = to.slope;
            from.slope = to.slope;
        }
        if to.time > seconds {
            let share = (seconds - from.time) / (to.time - from.time);
            to = VehiclePose { time: seconds, ..from.lerp(&to, share) };
        }
        // A corner at `reach` that turns by an angle strays reach·angle²/8 from its chord.
        let cuts = (turn.abs() * (reach / (8.0 * TOLERANCE)).sqrt()).ceil().min(MAX_CUTS);
        poses.extend((1..cuts as usize).map(|cut| from.lerp(&to, cut as f32 / cuts)));
        poses.push(to);
        from = to;
    }
}
