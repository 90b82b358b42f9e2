//! Limits a velocity on every frame, so that a body can always stop short of those around it.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3Swizzles};

use super::neighbors::{MAX_NEAR, Neighbor};

/// The share of its acceleration that a body counts on for braking. It may be turning too.
const BRAKING: f32 = 0.6;
/// Bodies stay this far apart, in meters.
const SKIN: f32 = 0.06;
/// The share of a gap that a body may use up.
const SHARE: f32 = 0.85;
/// The shares of another's stopping distance that are added to the gap if it goes away, and that are
/// taken from it if it comes on.
const TRUST: f32 = 0.95;
const ONCOMING: f32 = 0.85;
/// A limit is lowered by this multiple of what the body is over it.
const CORRECTION: f32 = 2.0;
/// In m/s.
const BROKEN: f32 = 0.5;
/// Rounds of sliding along limits, before the speed is cut to fit them all.
const SLIDES: usize = 3;

/// The fastest that a body may move in one direction.
#[derive(Clone, Copy, Debug)]
struct Limit {
    toward: Vec2,
    /// In m/s, and never negative, so that standing still meets every limit.
    speed: f32,
}

#[derive(Default)]
pub(super) struct Limits {
    all: ArrayVec<Limit, { MAX_NEAR + 1 }>,
    /// The most that the body is over one already, in m/s.
    excess: f32,
}

/// How a body can stop.
#[derive(Clone, Copy)]
pub(crate) struct Brakes {
    /// In m/s².
    deceleration: f32,
    /// The speed that is lost before it takes effect, in m/s.
    lag: f32,
}

impl Brakes {
    pub fn new(acceleration: f32, dt: f32) -> Self {
        let deceleration = acceleration * BRAKING;
        Self { deceleration, lag: deceleration * dt }
    }

    /// The speed from which it stops within so many meters.
    pub fn speed_for(self, meters: f32) -> f32 {
        (self.lag * self.lag + 2.0 * self.deceleration * meters.max(0.0)).sqrt() - self.lag
    }

    pub fn distance_for(self, speed: f32) -> f32 {
        speed * speed / (2.0 * self.deceleration)
    }
}

impl Limits {
    /// Keeps a body that moves no faster than `top_speed` off another.
    #[inline]
    pub fn keep_off(&mut self, own: &Neighbor, other: &Neighbor, brakes: Brakes, top_speed: f32) {
        let (toward, distance) = (other.position - own.position).xz().normalize_and_length();
        let gap = distance - own.radius - other.radius - SKIN;
        let receding = other.velocity.dot(toward);
        let room = if receding >= 0.0 {
            gap * SHARE + brakes.distance_for(receding) * TRUST
        } else {
            (gap - brakes.distance_for(receding) * ONCOMING) * SHARE
        };
        let speed = brakes.speed_for(room);
        // One that is too fast already, as when a wall has turned it, must brake the harder.
        let excess = (own.velocity.dot(toward) - speed).max(0.0);
        self.excess = self.excess.max(excess);
        let speed = (speed - excess * CORRECTION).max(0.0);
        // Two bodies at the very same place have no direction, and may part either way.
        if speed < top_speed && distance > 0.0 {
            self.all.push(Limit { toward, speed });
        }
    }

    /// Keeps it off an edge that is `room` meters from its skin.
    pub fn keep_from_edge(&mut self, away: Vec2, room: f32, brakes: Brakes) {
        self.all.push(Limit { toward: -away, speed: brakes.speed_for(room) });
    }

    /// Whether the body is far over a limit already.
    pub fn are_broken(&self) -> bool {
        self.excess > BROKEN
    }

    pub fn allow(&self, velocity: Vec2) -> bool {
        self.all.iter().all(|it| velocity.dot(it.toward) <= it.speed)
    }

    /// A velocity near the given one that meets every limit.
    pub fn apply(&self, mut velocity: Vec2) -> Vec2 {
        for limit in (0..SLIDES).flat_map(|_| &self.all) {
            velocity -= limit.toward * (velocity.dot(limit.toward) - limit.speed).max(0.0);
        }
        self.slow(velocity)
    }

    /// The same in an unchanged direction.
    pub fn slow(&self, velocity: Vec2) -> Vec2 {
        // A velocity that slides along a limit meets it only to within rounding.
        let share = |it: &Limit| (it.speed + 1e-3) / velocity.dot(it.toward).max(f32::MIN_POSITIVE);
        velocity * self.all.iter().map(share).fold(1.0, f32::min)
    }
}
