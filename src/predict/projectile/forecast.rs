//! Where a projectile will be.

use educe::Educe;
use glam::{FloatExt, Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::spread::SpreadParts;
use crate::predict::timeline;
use crate::util::math2d::Bounds;
use crate::util::portable;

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
    /// Turns the body's frame into the world's. A ball's stays as it began.
    pub rotation: Quat,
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
    /// The level unit vector along which it is likeliest to go astray: that of its path.
    pub direction: Vec3,
    /// The half axes of a level ellipse that holds the truth as often: meters along `direction`.
    pub spread_along: f32,
    /// And meters across it.
    pub spread_across: f32,
}

/// One impact on the level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bounce {
    /// Seconds from the forecast's start.
    pub time: f32,
    /// The body's center, in meters.
    pub position: Vec3,
    /// The surface's unit normal.
    pub normal: Vec3,
    /// The speed into the surface, in m/s.
    pub speed: f32,
    /// The surface's number; see [`Hit`](crate::level::Hit).
    pub surface: u16,
}

/// What the body was on since the key before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Footing {
    Air,
    Ground,
    /// It went from one piece of the level to another, or off an edge.
    Seam,
    /// It was fixed to a vehicle or a player.
    Carried,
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
#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
pub struct ProjectileForecast {
    pub(super) keys: Vec<Key>,
    pub(super) bounces: Vec<Bounce>,
    pub(super) explosion: Option<Explosion>,
    /// What the spread at the end is made of.
    pub(super) parts: SpreadParts,
    /// Whether it runs into a vehicle or a prop, or rides on something.
    pub(crate) meets_mover: bool,
}

impl ProjectileForecast {
    /// Makes room for a usual throw.
    pub(crate) fn reserve(&mut self) {
        self.reserve_keys(256);
    }

    /// Makes room for so many keys, and for bounces to match.
    pub(crate) fn reserve_keys(&mut self, keys: usize) {
        self.keys.reserve(keys.saturating_sub(self.keys.len()));
        self.bounces.reserve((keys / 8).saturating_sub(self.bounces.len()));
    }

    pub(super) fn clear(&mut self) {
        self.keys.clear();
        self.bounces.clear();
        self.meets_mover = false;
    }

    /// Cuts off what lies past `time`, or holds the last state until then.
    pub(super) fn end_at(&mut self, time: f32) {
        let state = self.state_at(time);
        let kept = self.keys.partition_point(|key| key.time < time);
        let Some(&cut) = self.keys.get(kept).or(self.keys.last()) else { return };
        self.keys.truncate(kept);
        self.keys.push(Key { time, state, ..cut });
        self.bounces.retain(|bounce| bounce.time <= time);
    }

    /// Where and when it goes off, or `None` if it touches nothing within its lifetime.
    pub fn explosion(&self) -> Option<Explosion> {
        self.explosion
    }

    /// Each impact, in order. Touches too soft to lift the body again are left out.
    pub fn bounces(&self) -> &[Bounce] {
        &self.bounces
    }

    /// Points from the start to the end, in meters, that are close enough to draw as lines.
    pub fn arc(&self) -> impl ExactSizeIterator<Item = Vec3> + DoubleEndedIterator + Clone {
        self.keys.iter().map(|key| key.state.position)
    }

    /// The same points, each with its time before it and its spread after it.
    pub(crate) fn timed_arc(&self) -> impl Iterator<Item = (f32, Vec3, f32)> {
        self.keys.iter().map(|key| (key.time, key.state.position, key.spread))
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
            rotation: turned(before, after, share),
        }
    }

    /// All the ground that its center passes over.
    pub(crate) fn ground(&self) -> Bounds {
        self.arc().map(|it| Bounds::around(it.xz(), 0.0)).fold(Bounds::default(), Bounds::union)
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

/// A body may turn many times between two keys, so each key's spin says which way round.
fn turned(before: &Key, after: &Key, share: f32) -> Quat {
    let (a, b) = (before.state, after.state);
    if a.rotation == b.rotation {
        return a.rotation;
    }
    let seconds = after.time - before.time;
    let forward =
        portable::product(portable::from_scaled_axis(a.spin * (share * seconds)), a.rotation);
    portable::blend(
        forward,
        portable::product(
            portable::from_scaled_axis(b.spin * ((share - 1.0) * seconds)),
            b.rotation,
        ),
        share,
    )
}
