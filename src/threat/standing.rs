//! Tells when a vehicle or a prop stands still, and so is an obstacle.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::nav::Obstacle;
use crate::predict::{VehicleBox, VehiclePose};
use crate::util::math2d;

/// A thing comes to stand below the first speed and moves off above the second, in m/s.
const STOPS: f32 = 0.2;
const MOVES_OFF: f32 = 0.4;
/// One that stands is moved only when it has crept this far or turned this much: meters, radians.
const CREPT: f32 = 0.05;
const TURNED: f32 = 0.02;

/// Where a thing stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub position: Vec3,
    heading: f32,
    slope: Vec2,
}

impl Standing {
    /// What follows on `before` for a thing whose fastest part moves at `speed` m/s. `pose` says
    /// where it is.
    pub fn after(
        before: Option<Self>,
        speed: f32,
        pose: impl FnOnce() -> VehiclePose,
    ) -> Option<Self> {
        let stands = speed < if before.is_some() { MOVES_OFF } else { STOPS };
        let VehiclePose { position, heading, slope, .. } = stands.then(pose)?;
        let holds = |it: &Self| {
            it.position.distance(position) < CREPT
                && math2d::turn(it.heading, heading).abs() < TURNED
                && it.slope.distance(slope) < TURNED
        };
        before.filter(holds).or(Some(Self { position, heading, slope }))
    }

    pub fn pose(&self) -> VehiclePose {
        VehiclePose { slope: self.slope, ..VehiclePose::new(0.0, self.position, self.heading) }
    }

    /// One box of its body. A tilted one stands upright, from its lowest corner to its highest.
    pub fn obstacle(&self, part: &VehicleBox) -> Obstacle {
        let forward = math2d::direction(self.heading);
        let offset = math2d::placed_along(part.center.xz(), forward);
        let tilted = self.slope.abs().dot(part.half_size.xz());
        let bottom = part.center.y - part.half_size.y + self.slope.dot(part.center.xz()) - tilted;
        Obstacle {
            base: self.position + math2d::lift(offset, bottom),
            half_size: part.half_size.xz(),
            height: 2.0 * (part.half_size.y + tilted),
            forward,
        }
    }
}
