//! Where a projectile will be.

use glam::{FloatExt, Vec3};
use serde::{Deserialize, Serialize};

use crate::predict::timeline;

/// A projectile's motion at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProjectileState {
    /// Its center, in meters.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// In rad/s, in world space.
    pub spin: Vec3,
}

/// Where and when a projectile goes off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explosion {
    /// In meters.
    pub position: Vec3,
    /// Seconds from the forecast's start.
    pub time: f32,
    /// The meters around `position` that hold the truth 90 % of the time.
    pub spread: f32,
}

/// One impact on the level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bounce {
    /// Seconds from the forecast's start.
    pub time: f32,
    /// The ball's center, in meters.
    pub position: Vec3,
    /// The surface's unit normal.
    pub normal: Vec3,
    /// The speed into the surface, in m/s.
    pub speed: f32,
    /// The surface's number; see [`Hit`](crate::level::Hit).
    pub surface: u16,
}

/// What the ball was on since the key before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Footing {
    Air,
    Ground,
    /// It went from one piece of the level to another, or off an edge.
    Seam,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Key {
    pub time: f32,
    pub state: ProjectileState,
    /// Whether the velocity changed evenly since the key before, rather than in an impact.
    pub smooth: bool,
    pub footing: Footing,
    pub spread: f32,
}

/// A projectile's arc, bounces and explosion. The default one is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProjectileForecast {
    pub(super) keys: Vec<Key>,
    pub(super) bounces: Vec<Bounce>,
    pub(super) explosion: Option<Explosion>,
}

impl ProjectileForecast {
    /// Makes room for a usual throw.
    pub(crate) fn reserve(&mut self) {
        self.keys.reserve(256usize.saturating_sub(self.keys.len()));
        self.bounces.reserve(32usize.saturating_sub(self.bounces.len()));
    }

    /// Where and when it goes off, or `None` if it touches nothing within its lifetime.
    pub fn explosion(&self) -> Option<Explosion> {
        self.explosion
    }

    /// Each impact, in order. Touches too soft to lift the ball again are left out.
    pub fn bounces(&self) -> &[Bounce] {
        &self.bounces
    }

    /// Points from the start to the end, in meters, that are close enough to draw as lines.
    pub fn arc(&self) -> impl ExactSizeIterator<Item = Vec3> + DoubleEndedIterator + Clone {
        self.keys.iter().map(|key| key.state.position)
    }

    /// The motion `time` seconds from the start. Times outside the forecast give its nearest end.
    pub fn state_at(&self, time: f32) -> ProjectileState {
        let Some((before, after, share)) = timeline::around(&self.keys, time, |key| key.time)
        else {
            return ProjectileState::default();
        };
        let a = before.state;
        let b = after.state;
        let curve = if after.smooth { (after.time - before.time) / 2.0 } else { 0.0 };
        let bulge = (a.velocity - b.velocity) * (curve * share * (1.0 - share));
        ProjectileState {
            position: a.position + (b.position - a.position) * share + bulge,
            velocity: a.velocity.lerp(b.velocity, share),
            spin: a.spin.lerp(b.spin, share),
        }
    }

    pub(crate) fn is_grounded_at(&self, time: f32) -> bool {
        timeline::around(&self.keys, time, |key| key.time)
            .is_some_and(|(_, after, _)| after.footing != Footing::Air)
    }

    /// The meters around the position at `time` that hold the truth 90 % of the time.
    pub fn spread_at(&self, time: f32) -> f32 {
        timeline::around(&self.keys, time, |key| key.time)
            .map_or(0.0, |(before, after, share)| before.spread.lerp(after.spread, share))
    }

    /// Moves the whole forecast by `by` meters, as when the world's origin shifts. A shift that
    /// is not finite does nothing.
    pub fn shift(&mut self, by: Vec3) {
        if !by.is_finite() {
            return;
        }
        self.keys.iter_mut().for_each(|key| key.state.position += by);
        self.bounces.iter_mut().for_each(|bounce| bounce.position += by);
        self.explosion.iter_mut().for_each(|explosion| explosion.position += by);
    }
}
