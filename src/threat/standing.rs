//! Tells when a vehicle or a prop stands still, and so is an obstacle.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::nav::Obstacle;
use crate::predict::VehicleBox;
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
}

impl Standing {
    /// What follows on `before` for a thing whose fastest part moves at `speed` m/s. `pose` gives its
    /// position and heading.
    pub fn after(
        before: Option<Self>,
        speed: f32,
        pose: impl FnOnce() -> (Vec3, f32),
    ) -> Option<Self> {
        let stands = speed < if before.is_some() { MOVES_OFF } else { STOPS };
        let (position, heading) = stands.then(pose)?;
        let holds = |it: &Self| {
            it.position.distance(position) < CREPT
                && math2d::turn(it.heading, heading).abs() < TURNED
        };
        before.filter(holds).or(Some(Self { position, heading }))
    }

    /// One box of its body.
    pub fn obstacle(&self, part: &VehicleBox) -> Obstacle {
        let forward = math2d::direction(self.heading);
        let offset = math2d::placed_along(part.center.xz(), forward);
        Obstacle {
            base: self.position + math2d::lift(offset, part.center.y - part.half_size.y),
            half_size: part.half_size.xz(),
            height: 2.0 * part.half_size.y,
            forward,
        }
    }
}
