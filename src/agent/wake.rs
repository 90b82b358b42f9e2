//! When an agent next perceives and decides. Until then it is only steered.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::body::BodyState;
use crate::util::math2d::Bounds;

/// How often an agent wakes when a threat concerns it, and when one is only in view, in seconds.
pub(crate) const ALERT_PERIOD: f64 = 0.1;
pub(super) const CALM_PERIOD: f64 = 0.5;
/// Clocks are sums of rounded frame times, so a deadline counts as met this much early, in seconds.
const CLOCK_SLACK: f64 = 1e-4;
/// An agent watches for threats at least this far, in meters: about as far as it flees.
const LEAST_RANGE: f32 = 10.0;
/// Of the things in flight, it watches those that may pass within this many meters.
pub(super) const LANE_VIEW: f32 = 4.5;
/// It wakes when it has moved this far, in meters.
const MOVED: f32 = 2.0;
/// Or when the game has changed its velocity by this much, in m/s.
const SWERVED: f32 = 1.0;
/// One that stood still wakes seldom, so this much is enough for it, in m/s.
const STARTED: f32 = 0.1;

/// Whether a deadline is met.
#[inline]
pub(crate) fn has_come(time: f64, now: f64) -> bool {
    now + CLOCK_SLACK >= time
}

/// The conditions that an agent set for waking, when it was last awake. A new agent wakes at once.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Wake {
    time: f64,
    /// The ground on which changes concern it.
    pub ground: Bounds,
    /// How fast it may go before it wakes, in m/s.
    pub(super) pace: f32,
    position: Vec3,
    velocity: Vec3,
    pub(super) threats_in_view: bool,
}

impl Wake {
    /// With no time set, and watching at least as far as `pace` m/s take the body in `seconds`.
    pub(super) fn new(body: &BodyState, pace: f32, seconds: f32) -> Self {
        Self {
            pace,
            time: f64::INFINITY,
            ground: Bounds::around(body.position.xz(), (pace * seconds).max(LEAST_RANGE)),
            position: body.position,
            velocity: body.velocity,
            threats_in_view: false,
        }
    }

    /// Wakes it no later than `time`.
    pub fn by(&mut self, time: f64) {
        self.time = self.time.min(time);
    }

    /// Wakes it in the next update.
    pub fn soon(&mut self) {
        self.time = 0.0;
    }

    #[inline]
    pub fn is_time(&self, now: f64) -> bool {
        has_come(self.time, now)
    }

    /// `advised` is whether the agent has advice, which then accounts for its velocity.
    #[inline(always)]
    pub fn is_due(&self, body: &BodyState, advised: bool, now: f64) -> bool {
        let swerve = || if self.velocity == Vec3::ZERO { STARTED } else { SWERVED };
        self.is_time(now)
            || body.position.distance_squared(self.position) > MOVED * MOVED
            // The game has set it going, maybe toward a threat.
            || self.threats_in_view
                && !advised
                && body.velocity.distance_squared(self.velocity) > swerve().powi(2)
    }

    /// All the ground that it watches lies within so many meters of the body, on each axis.
    #[inline]
    pub fn range(&self) -> f32 {
        self.ground.max.x - self.position.x + MOVED
    }
}
