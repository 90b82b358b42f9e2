//! Where an agent's body is and how it moves, by what the game has reported.

use glam::{Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::plan::STANDING;
use crate::threat::Motion;
use crate::util::math2d;

/// An agent whose position implies more than this has been teleported, in m/s.
const TELEPORT: f32 = 100.0;
/// An agent or a player that has not been observed for this many seconds has stopped.
pub(super) const AT_REST: f64 = 0.75;

/// Between reports a body is taken to follow its advice for at most this many seconds.
const LONGEST_RECKONING: f64 = 0.5;

/// As much of a [`Motion`] as concerns an agent.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Observation {
    pub position: Vec3,
    velocity: Option<Vec3>,
    /// Not a `Quat`, whose alignment would pad every agent.
    rotation: Option<[f32; 4]>,
}

impl From<Motion> for Observation {
    #[inline]
    fn from(Motion { position, velocity, rotation, .. }: Motion) -> Self {
        Self { position, velocity, rotation: rotation.map(Into::into) }
    }
}

impl From<Observation> for Motion {
    #[inline]
    fn from(Observation { position, velocity, rotation }: Observation) -> Self {
        Self { velocity, rotation: rotation.map(Quat::from_array), ..Self::at(position) }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BodyState {
    pub position: Vec3,
    pub velocity: Vec3,
    pub heading: f32,
    pub observed_at: Option<f64>,
    /// The rotation that the game last reported. Without one, the body faces as advised.
    pub(super) rotation: Option<[f32; 4]>,
}

impl BodyState {
    /// Whether it stands, and an observation says nothing new.
    #[inline]
    pub fn is_still_at(&self, seen: &Observation) -> bool {
        let velocity = seen.velocity.unwrap_or_default();
        // One comparison of all the bits is quicker than nine of floats.
        let moves = |a: Vec3, b: Vec3| {
            (0..3).fold(0, |all, axis| all | (a[axis].to_bits() ^ b[axis].to_bits()))
        };
        moves(seen.position, self.position)
            | moves(velocity, Vec3::ZERO)
            | moves(self.velocity, Vec3::ZERO)
            == 0
            && seen.rotation == self.rotation
    }

    /// `advised` tells whether the agent has advice, which then decides its heading.
    #[inline]
    pub fn observe(&mut self, seen: &Observation, advised: impl FnOnce() -> bool, now: f64) {
        self.velocity = seen.velocity.unwrap_or_else(|| self.velocity_to(seen.position, now));
        self.position = seen.position;
        self.observed_at = Some(now);
        if seen.rotation.is_none() {
            if self.velocity.xz().length_squared() >= STANDING * STANDING && !advised() {
                self.heading = math2d::heading(self.velocity.xz());
            }
        } else if seen.rotation != self.rotation {
            self.heading = Motion::from(*seen).heading(Vec3::Z).unwrap_or(self.heading);
        }
        self.rotation = seen.rotation;
    }

    /// Whether it has probably moved on since it was last reported.
    #[inline]
    pub(super) fn is_reported_late(&self, now: f64) -> bool {
        let is_late = |then| then < now && now - then < LONGEST_RECKONING;
        self.observed_at.is_some_and(is_late) && self.velocity != Vec3::ZERO
    }

    /// Stops a moving body that the game no longer reports, and returns whether it did.
    #[inline]
    pub fn stop_if_unobserved(&mut self, now: f64) -> bool {
        let stops = self.velocity != Vec3::ZERO
            && self.observed_at.is_some_and(|then| now - then > AT_REST);
        if stops {
            self.velocity = Vec3::ZERO;
        }
        stops
    }

    #[inline]
    fn velocity_to(&self, position: Vec3, now: f64) -> Vec3 {
        let elapsed = self.observed_at.map_or(0.0, |then| (now - then) as f32);
        if elapsed <= 0.0 {
            return self.velocity;
        }
        let velocity = (position - self.position) / elapsed;
        if velocity.length() > TELEPORT { Vec3::ZERO } else { velocity }
    }
}
