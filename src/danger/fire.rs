//! Lines of fire and of sight, as a game states them.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::geometry::MAX_TIME;
use crate::predict::MAX_DAMAGE;
use crate::util::{check, math2d, portable};
use crate::{Error, Result};

/// The longest line of fire, in meters.
const MAX_RANGE: f32 = 500.0;
/// No body gets through a pause that is shorter than this, in seconds.
const SHORTEST_PAUSE: f32 = 0.15;
/// A spell turns by at most this many radians, so that its headings never wrap around.
const WIDEST_SPELL: f32 = 2.0;
/// A sweep over less than this many radians stands still.
const NARROWEST_SWEEP: f32 = 1e-3;

/// A cone from a muzzle that hurts by the second wherever the level gives no cover.
// Part of the stored format of a `Hazard`: its fields keep their names and order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LineOfFire {
    /// Where it comes from, in meters.
    pub muzzle: Vec3,
    /// Where it points now, in radians: 0 is +Z and a quarter turn is +X.
    pub heading: f32,
    /// How far it points up, in radians. It matters only with a `vertical_cone`.
    pub pitch: f32,
    /// Its whole width seen from above, in radians.
    pub cone: f32,
    /// Its whole width seen from the side. With `None` it is aimed up or down at whoever is there.
    pub vertical_cone: Option<f32>,
    /// How far it reaches over the ground, in meters.
    pub range: f32,
    /// What it deals while it fires.
    pub damage_per_second: f32,
    /// The seconds of detour that a second in it is worth, damage aside.
    pub cost_per_second: f32,
    /// Seconds until it opens fire.
    pub from: f32,
    /// Seconds until it ends.
    pub until: f32,
    /// When it fires between those times. With `None`, all the time.
    pub bursts: Option<Bursts>,
    /// In rad/s; positive raises the heading.
    pub turn_rate: f32,
    /// Seconds until it stops turning.
    pub turns_for: f32,
    /// The middle heading and the whole width of the arc at whose ends it turns back, in radians.
    pub sweep: Option<(f32, f32)>,
}

/// The rhythm of a [`LineOfFire`]. Times are in seconds.
// Stored as that is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bursts {
    /// How long each burst lasts.
    pub seconds: f32,
    /// From one burst's end to the next one's start.
    pub pause: f32,
    /// How many bursts a magazine holds.
    pub count: u32,
    /// The pause after the last of those.
    pub reload: f32,
    /// How long before the line's `from` the first burst of its magazine began.
    pub elapsed: f32,
}

impl Bursts {
    /// Bursts of `seconds` with a `pause` after each, and no reloading.
    pub fn new(seconds: f32, pause: f32) -> Self {
        Self { seconds, pause, count: 1, reload: pause, elapsed: 0.0 }
    }

    /// The same, with a pause of `reload` seconds after every `count` bursts.
    #[must_use]
    pub fn reloading(self, count: u32, reload: f32) -> Self {
        Self { count, reload, ..self }
    }

    /// From the start of one magazine's first burst to that of the next.
    fn period(&self) -> f32 {
        (self.seconds + self.pause) * self.count as f32 - self.pause + self.reload
    }

    /// The first burst that ends later than `time`. Bursts with hardly a pause are one.
    fn burst_after(&self, time: f32) -> (f32, f32) {
        let period = self.period();
        if self.reload < SHORTEST_PAUSE && (self.count == 1 || self.pause < SHORTEST_PAUSE) {
            return (time, f32::INFINITY);
        }
        let (length, count) = match self.pause < SHORTEST_PAUSE {
            true => (period - self.reload, 1.0),
            false => (self.seconds, self.count as f32),
        };
        // A burst that has only rounding left is over.
        let time = time + self.elapsed + 1e-4;
        let magazine = time.div_euclid(period) * period;
        let number = ((time - magazine - length) / (length + self.pause)).floor() + 1.0;
        let start = magazine + if number < count { number * (length + self.pause) } else { period };
        (start - self.elapsed, start + length - self.elapsed)
    }

    fn check(&self) -> Result<()> {
        check::all([
            check::range("bursts.seconds", self.seconds, 0.001..=3600.0, "s"),
            check::range("bursts.pause", self.pause, 0.0..=3600.0, "s"),
            check::range("bursts.count", self.count as f32, 1.0..=10_000.0, ""),
            check::range("bursts.reload", self.reload, 0.0..=3600.0, "s"),
            check::range("bursts.elapsed", self.elapsed, 0.0..=1e8, "s"),
        ])
    }
}

/// A span of time in which a line fires and turns evenly.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spell {
    pub start: f32,
    pub end: f32,
    /// At the start.
    pub heading: f32,
    pub turn_rate: f32,
}

impl LineOfFire {
    /// A gun at `muzzle` that points along `aim` and fires from now on, until it is removed.
    /// `cone` is its whole width in radians, and `range` is in meters.
    pub fn new(muzzle: Vec3, aim: Vec3, cone: f32, range: f32, damage_per_second: f32) -> Self {
        // No direction is refused when the line is added.
        let aim = aim.normalize_or(Vec3::NAN);
        Self {
            muzzle,
            heading: math2d::heading(aim.xz()),
            pitch: portable::atan2(aim.y, aim.xz().length()),
            cone,
            vertical_cone: None,
            range,
            damage_per_second,
            cost_per_second: 0.0,
            from: 0.0,
            until: MAX_TIME,
            bursts: None,
            turn_rate: 0.0,
            turns_for: MAX_TIME,
            sweep: None,
        }
    }

    /// Eyes, or a gun that holds its fire: it deals nothing, and a second in its sight is worth a
    /// detour of `cost_per_second` seconds.
    pub fn sight(eye: Vec3, aim: Vec3, cone: f32, range: f32, cost_per_second: f32) -> Self {
        Self { cost_per_second, ..Self::new(eye, aim, cone, range, 0.0) }
    }

    /// The same line, firing between two times in seconds from now.
    #[must_use]
    pub fn during(self, from: f32, until: f32) -> Self {
        Self { from, until, ..self }
    }

    /// The same line, firing in bursts.
    #[must_use]
    pub fn in_bursts(self, bursts: Bursts) -> Self {
        Self { bursts: Some(bursts), ..self }
    }

    /// The same line, turning on and on at `turn_rate` rad/s.
    #[must_use]
    pub fn turning(self, turn_rate: f32) -> Self {
        Self { turn_rate, ..self }
    }

    /// The same line, turning back and forth at `turn_rate` rad/s over `arc` radians around its aim.
    #[must_use]
    pub fn sweeping(self, turn_rate: f32, arc: f32) -> Self {
        Self { turn_rate, sweep: Some((self.heading, arc)), ..self }
    }

    /// Its heading and its turn rate at some time, and until when that rate holds.
    pub(super) fn aim_at(&self, time: f32) -> (f32, f32, f32) {
        let turned = self.turn_rate * time.clamp(0.0, self.turns_for);
        let (heading, rate, seconds) = match self.sweep {
            Some((_, arc)) if arc < NARROWEST_SWEEP => (self.heading, 0.0, f32::INFINITY),
            Some((middle, arc)) => {
                // Unfolded, a sweep there and back is one steady turn over twice the arc.
                let within = math2d::turn(middle, self.heading).clamp(-arc / 2.0, arc / 2.0);
                let sign = self.turn_rate.signum();
                let along = (sign * (within + turned) + arc / 2.0).rem_euclid(2.0 * arc);
                let (sign, along) = if along < arc { (sign, along) } else { (-sign, along - arc) };
                let speed = self.turn_rate.abs();
                (middle + sign * (along - arc / 2.0), sign * speed, (arc - along) / speed)
            }
            None => (self.heading + turned, self.turn_rate, f32::INFINITY),
        };
        if time >= self.turns_for || rate == 0.0 {
            return (heading, 0.0, f32::INFINITY);
        }
        (heading, rate, (time + seconds.min(WIDEST_SPELL / rate.abs())).min(self.turns_for))
    }

    /// Its spells between two times, in order. One that lasts no time is there if it fires then.
    pub(super) fn spells(&self, from: f32, until: f32) -> impl Iterator<Item = Spell> {
        let until = until.min(self.until);
        let mut next = Some(from.max(self.from));
        std::iter::from_fn(move || {
            let time = next?;
            let burst = self.bursts.map(|it| it.burst_after(time - self.from));
            let (start, end) =
                burst.map_or((time, until), |it| (it.0 + self.from, it.1 + self.from));
            let start = start.max(time);
            let (heading, turn_rate, steady_until) = self.aim_at(start);
            // Rounding must not keep it from getting on.
            let end = end.min(steady_until).max(start + 1e-3 + start * 1e-6).min(until);
            next = (end < until).then_some(end);
            (start <= until).then_some(Spell { start, end, heading, turn_rate })
        })
    }

    /// The outline of its cone at some time, level with the muzzle, and whether it deals damage then.
    pub(crate) fn outline(&self, time: f32) -> (Vec<Vec3>, bool) {
        let steps = (self.cone / 0.15).ceil().max(1.0);
        let first = self.aim_at(time).0 - self.cone / 2.0;
        let way = |step: u32| math2d::direction(first + self.cone * step as f32 / steps);
        let rim =
            (0..=steps as u32).map(|step| self.muzzle + math2d::lift(way(step), 0.0) * self.range);
        let points = [self.muzzle].into_iter().chain(rim).chain([self.muzzle]).collect();
        (points, self.damage_per_second > 0.0 && self.spells(time, time).next().is_some())
    }

    /// The share of a spell in which it really fires.
    pub(super) fn duty(&self) -> f32 {
        self.bursts.map_or(1.0, |it| {
            let count = it.count as f32;
            let short = |pause: f32| if pause < SHORTEST_PAUSE { pause } else { 0.0 };
            let is_steady = it.count == 1 || it.pause < SHORTEST_PAUSE;
            let idle = short(it.pause) * (count - 1.0) + short(it.reload) * f32::from(is_steady);
            it.seconds * count / (it.seconds * count + idle)
        })
    }

    /// The same line as it is so many seconds later, with its times counted from then.
    pub(super) fn after(&self, seconds: f32) -> Self {
        let (heading, turn_rate, _) = self.aim_at(seconds);
        let fired = (seconds - self.from).max(0.0);
        let later = |it: Bursts| Bursts { elapsed: (it.elapsed + fired) % it.period(), ..it };
        let left = |time: f32| if time < MAX_TIME { (time - seconds).max(0.0) } else { time };
        Self {
            heading: math2d::turn(0.0, heading),
            turn_rate,
            from: left(self.from),
            until: left(self.until),
            turns_for: left(self.turns_for),
            bursts: self.bursts.map(later),
            ..*self
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.heading.is_nan() {
            return Err(Error::invalid("aim", "must be a direction, of any finite length but 0"));
        }
        let (middle, arc) = self.sweep.unwrap_or_default();
        check::all([
            check::position("muzzle", self.muzzle),
            check::range("heading", self.heading, -1e6..=1e6, "rad"),
            check::range("pitch", self.pitch, -PI..=PI, "rad"),
            check::range("cone", self.cone, 0.0..=TAU, "rad"),
            check::range("vertical_cone", self.vertical_cone.unwrap_or(0.0), 0.0..=TAU, "rad"),
            check::range("range", self.range, 0.0..=MAX_RANGE, "m"),
            check::range("damage_per_second", self.damage_per_second, 0.0..=MAX_DAMAGE, ""),
            check::range("cost_per_second", self.cost_per_second, 0.0..=1000.0, "s"),
            check::range("from", self.from, 0.0..=MAX_TIME, "s"),
            check::range("until", self.until, self.from..=MAX_TIME, "s"),
            self.bursts.map_or(Ok(()), |it| it.check()),
            check::range("turn_rate", self.turn_rate, -100.0..=100.0, "rad/s"),
            check::range("turns_for", self.turns_for, 0.0..=MAX_TIME, "s"),
            check::range("sweep", middle, -1e6..=1e6, "rad"),
            check::range("sweep", arc, 0.0..=TAU, "rad"),
        ])
    }
}
