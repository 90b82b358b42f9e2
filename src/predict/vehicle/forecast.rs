//! Where a vehicle will be.

use educe::Educe;
use glam::{FloatExt, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::VehicleBox;
use crate::predict::timeline;
use crate::util::portable;

/// A vehicle's place at one moment.
///
/// The two spreads are the half axes of an ellipse that holds the true position 90 % of the time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VehiclePose {
    /// Seconds from the forecast's start.
    pub time: f32,
    /// The center of the footprint, on the ground, in meters.
    pub position: Vec3,
    /// In radians. It runs on past a half turn, so that poses can be interpolated.
    pub heading: f32,
    /// The meters that the ground under it rises for each meter along its x, and along its heading.
    #[serde(default)]
    pub slope: Vec2,
    /// Meters to either side.
    pub spread_across: f32,
    /// Meters ahead or behind.
    pub spread_along: f32,
}

impl VehiclePose {
    /// A pose with no spread, for a forecast of the game's own. Units are seconds, meters and radians.
    pub fn new(time: f32, position: Vec3, heading: f32) -> Self {
        Self { time, position, heading, ..Self::default() }
    }

    /// Turns the frame of its boxes into the world's: by its heading, and tilted to its slope.
    pub fn rotation(&self) -> Quat {
        let level = portable::about_y(self.heading);
        if self.slope == Vec2::ZERO {
            return level;
        }
        let up = Vec3::new(-self.slope.x, 1.0, -self.slope.y).normalize_or(Vec3::Y);
        let tilt = Quat::from_xyzw(up.z, 0.0, -up.x, 1.0 + up.y);
        portable::product(level, portable::unit_rotation(tilt))
    }

    pub(super) fn lerp(&self, other: &Self, share: f32) -> Self {
        Self {
            time: self.time.lerp(other.time, share),
            position: self.position + (other.position - self.position) * share,
            heading: self.heading.lerp(other.heading, share),
            slope: self.slope.lerp(other.slope, share),
            spread_across: self.spread_across.lerp(other.spread_across, share),
            spread_along: self.spread_along.lerp(other.spread_along, share),
        }
    }
}

/// A vehicle's poses over time, and the boxes that they carry. The default one is empty.
#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
pub struct VehicleForecast {
    pub(super) poses: Vec<VehiclePose>,
    pub(super) boxes: Vec<VehicleBox>,
}

impl VehicleForecast {
    pub(crate) fn reserve(&mut self, poses: usize, boxes: usize) {
        self.poses.reserve(poses.saturating_sub(self.poses.len()));
        self.boxes.reserve(boxes.saturating_sub(self.boxes.len()));
    }

    pub(crate) fn set(&mut self, poses: &[VehiclePose], boxes: &[VehicleBox]) {
        poses.clone_into(&mut self.poses);
        boxes.clone_into(&mut self.boxes);
    }

    /// Poses from time 0, so close that lines between them are within 2 cm of the path.
    /// They end early if the vehicle stops for good, and a parked one has a single pose.
    pub fn poses(&self) -> &[VehiclePose] {
        &self.poses
    }

    /// The pose `time` seconds from the start. Times outside the forecast give its nearest end.
    pub fn pose_at(&self, time: f32) -> VehiclePose {
        timeline::around(&self.poses, time, |pose| pose.time)
            .map_or_else(VehiclePose::default, |(before, after, share)| before.lerp(after, share))
    }

    /// The velocity and the turn rate at a time. A line between two poses has those of its middle, so
    /// they are read off the nearest two lines.
    pub(crate) fn rates_at(&self, time: f32) -> (Vec3, f32) {
        let line = |end: usize| {
            let [from, to] = self.poses.get(end.checked_sub(1)?..)?.first_chunk()?;
            let change = (to.position - from.position).extend(to.heading - from.heading);
            (to.time > from.time)
                .then(|| (from.time.midpoint(to.time), change / (to.time - from.time)))
        };
        let end = self.poses.iter().take_while(|pose| pose.time <= time).count();
        let Some((middle, rates)) = line(end) else { return (Vec3::ZERO, 0.0) };
        let earlier = line(end - 1);
        let later = line(end + 1);
        let other = if time < middle { earlier.or(later) } else { later.or(earlier) };
        let rates = other.map_or(rates, |(then, other)| {
            rates.lerp(other, ((time - middle) / (then - middle)).max(-1.0))
        });
        (rates.truncate(), rates.w)
    }

    /// The vehicle's body, in the frame of each pose.
    pub fn boxes(&self) -> &[VehicleBox] {
        &self.boxes
    }

    /// Moves the whole forecast by `by` meters, as when the world's origin shifts. A shift that
    /// is not finite does nothing.
    pub fn shift(&mut self, by: Vec3) {
        if !by.is_finite() {
            return;
        }
        self.poses.iter_mut().for_each(|pose| pose.position += by);
    }
}
