//! Motion from bare positions.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::moments::Moments;
use super::{MAX_ACCELERATION, check_time};
use crate::Result;
use crate::util::{check, math2d};

/// Samples kept. They are thinned so that this many always span the window.
const CAPACITY: usize = 16;
/// Slower than this, in m/s, the direction of travel is mostly noise.
const MIN_COURSE_SPEED: f32 = 0.5;
/// Samples closer than this, in seconds, are one sample.
const SAME_TIME: f64 = 1e-4;
/// Updates may arrive in a bunch, so a move is given this many seconds before it is a teleport.
const MIN_TELEPORT_SECONDS: f32 = 0.1;
/// A window is stretched by this factor, so that a sample on its very edge always counts.
const WINDOW_SLACK: f32 = 1.02;

/// Whether a heading has jumped end for end. That is a glitch, or a change of which end is called the
/// front, and no turn.
pub(crate) fn is_flip(from: f32, to: f32) -> bool {
    math2d::turn(from, to).abs() > 0.75 * PI
}

/// How an [`Estimator`] weighs and doubts its samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tracking {
    /// The seconds of history behind the velocity, from 0.01 to 10. Longer is steadier, and
    /// slower to notice a change. The last two samples always count.
    pub window: f32,
    /// The same for the acceleration, which is zero with fewer than three samples in it.
    pub acceleration_window: f32,
    /// The same for the turn rate, where headings are given.
    pub turn_window: f32,
    /// The seconds, from 0.01 to 10, in which the straightness forgets a zigzag.
    pub memory: f32,
    /// An acceleration beyond this, from 0 to 10,000 m/s², is a bounce or noise and is cut to it.
    pub max_acceleration: f32,
    /// A position that repeats for less than this many seconds, from 0 to 10, is a late update.
    /// After that the thing has stopped.
    pub stale: f32,
    /// A move faster than this, from 0.1 to 10,000 m/s, is a teleport: history starts anew.
    pub max_speed: f32,
}

impl Default for Tracking {
    fn default() -> Self {
        Self::character()
    }
}

impl Tracking {
    /// For people on foot.
    pub fn character() -> Self {
        Self {
            window: 0.15,
            acceleration_window: 0.25,
            turn_window: 0.25,
            memory: 0.5,
            max_acceleration: 30.0,
            stale: 0.11,
            max_speed: 30.0,
        }
    }

    /// For road vehicles.
    pub fn vehicle() -> Self {
        Self {
            acceleration_window: 0.6,
            turn_window: 0.15,
            stale: 0.25,
            max_speed: 120.0,
            ..Self::character()
        }
    }

    /// For things that are thrown or fired.
    pub fn projectile() -> Self {
        Self {
            acceleration_window: 0.4,
            max_acceleration: 12.0,
            max_speed: 1000.0,
            ..Self::character()
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let most = MAX_ACCELERATION;
        let span = |name, seconds| check::range(name, seconds, 0.01..=10.0, "s");
        check::all([
            span("tracking.window", self.window),
            span("tracking.acceleration_window", self.acceleration_window),
            span("tracking.memory", self.memory),
            check::range("tracking.max_acceleration", self.max_acceleration, 0.0..=most, "m/s²"),
            span("tracking.turn_window", self.turn_window),
            check::range("tracking.stale", self.stale, 0.0..=10.0, "s"),
            check::range("tracking.max_speed", self.max_speed, 0.1..=check::MAX_SPEED, "m/s"),
        ])
    }
}

/// Motion at the time of the latest sample. What is not known yet is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// In meters: the latest position, carried forward if its update is late.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// In m/s².
    pub acceleration: Vec3,
    /// In radians: the heading that was given, or else the direction of travel if it moves.
    pub heading: Option<f32>,
    /// In rad/s; positive raises the heading.
    pub turn_rate: f32,
    /// How far the level positions scatter around a smooth curve, in meters.
    pub jitter: f32,
    /// How straight it has gone lately: 1 on a line, and near 0 if it goes back and forth.
    pub straightness: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Sample {
    time: f64,
    position: Vec3,
    heading: Option<f32>,
}

/// Estimates motion from positions that come irregularly, repeat, jitter or teleport.
///
/// It has a fixed size. A push costs a few comparisons, and the fitting waits for
/// [`Self::estimate`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimator {
    tracking: Tracking,
    /// A ring, in which `newest` is the latest of `count` samples.
    samples: [Sample; CAPACITY],
    newest: usize,
    count: usize,
    /// The time of the latest push, which a repeat may have made later than the newest sample.
    now: f64,
    /// Fading sums of the level steps and of their lengths.
    net: Vec2,
    traveled: f32,
}

impl Estimator {
    /// An estimator with its own settings.
    pub fn new(tracking: Tracking) -> Result<Self> {
        tracking.check().map(|()| Self::checked(tracking))
    }

    /// For people on foot.
    pub fn character() -> Self {
        Self::checked(Tracking::character())
    }

    /// For road vehicles.
    pub fn vehicle() -> Self {
        Self::checked(Tracking::vehicle())
    }

    /// For things that are thrown or fired.
    pub fn projectile() -> Self {
        Self::checked(Tracking::projectile())
    }

    fn checked(tracking: Tracking) -> Self {
        let samples = [Sample::default(); CAPACITY];
        Self { tracking, samples, newest: 0, count: 0, now: 0.0, net: Vec2::ZERO, traveled: 0.0 }
    }

    /// Adds a position in meters and a heading in radians, seen at `time` seconds on any clock.
    ///
    /// A sample older than the latest is ignored, as a packet out of order should be.
    pub fn push(&mut self, time: f64, position: Vec3, heading: Option<f32>) -> Result<()> {
        check::position("position", position)?;
        check::range("heading", heading.unwrap_or(0.0), -1e6..=1e6, "rad")?;
        check_time(time)?;
        if self.count == 0 || time >= self.now {
            self.now = time;
            self.add(Sample { time, position, heading });
        }
        Ok(())
    }

    fn add(&mut self, sample: Sample) {
        let Tracking { window, acceleration_window, turn_window, memory, stale, max_speed, .. } =
            self.tracking;
        if self.count > 0 {
            if self
                .sample(0)
                .heading
                .zip(sample.heading)
                .is_some_and(|(old, new)| is_flip(old, new))
            {
                let headings = self.samples.iter_mut().filter_map(|it| it.heading.as_mut());
                headings.for_each(|heading| *heading -= PI.copysign(*heading));
            }
            let last = *self.sample(0);
            let elapsed = (sample.time - last.time) as f32;
            let repeats = sample.position == last.position && sample.heading == last.heading;
            if repeats && elapsed < stale {
                return;
            }
            let way = sample.position - last.position;
            let teleported = way.length() > max_speed * elapsed.max(MIN_TELEPORT_SECONDS);
            let kept = memory / (memory + elapsed);
            self.net = self.net * kept + way.xz();
            self.traveled = self.traveled * kept + way.xz().length();
            if teleported {
                self.clear();
            } else if repeats {
                self.count = 0;
            } else {
                let longest = window.max(acceleration_window).max(turn_window);
                let spacing = f64::from(longest) / (CAPACITY - 2) as f64;
                let crowded = self.count > 1 && last.time - self.sample(1).time < spacing;
                if crowded || sample.time - last.time < SAME_TIME {
                    self.samples[self.newest % CAPACITY] = sample;
                    return;
                }
            }
        }
        self.newest = self.newest.wrapping_add(1) % CAPACITY;
        self.samples[self.newest] = sample;
        self.count = (self.count + 1).min(CAPACITY);
    }

    /// Forgets every sample.
    pub fn clear(&mut self) {
        self.count = 0;
        self.net = Vec2::ZERO;
        self.traveled = 0.0;
    }

    /// Fits the recent samples.
    pub fn estimate(&self) -> Estimate {
        if self.count == 0 {
            return Estimate::default();
        }
        let last = self.sample(0);
        let Tracking { window, acceleration_window, turn_window, .. } = self.tracking;
        let offset = |sample: &Sample| sample.position - last.position;
        let (acceleration, jitter) = self.moments(acceleration_window, offset).parabola();
        let acceleration = acceleration.clamp_length_max(self.tracking.max_acceleration);
        let velocity = self.moments(window, offset).slope(acceleration);
        let velocity = velocity.clamp_length_max(self.tracking.max_speed);
        let level = velocity.with_y(0.0);
        let moving = level.length() > MIN_COURSE_SPEED;
        let turn_rate = match last.heading {
            Some(heading) => {
                let turned = |it: &Sample| math2d::turn(heading, it.heading.unwrap_or(heading));
                let moments = self.moments(turn_window, |sample| Vec3::X * turned(sample));
                moments.slope(Vec3::ZERO).x
            }
            None if moving => level.cross(acceleration).y / level.length_squared(),
            None => 0.0,
        };
        let late = (self.now - last.time) as f32;
        let heading = last.heading.or_else(|| moving.then(|| math2d::heading(level.xz())));
        Estimate {
            position: last.position + velocity * late,
            velocity,
            acceleration,
            heading: heading.map(|heading| heading + turn_rate * late),
            turn_rate,
            jitter: jitter.xz().length(),
            straightness: self.straightness(),
        }
    }

    pub(crate) fn straightness(&self) -> Option<f32> {
        (self.traveled > 0.0).then(|| (self.net.length() / self.traveled).min(1.0))
    }

    /// Moves every sample by `by` meters, as when the world's origin shifts.
    pub(crate) fn shift(&mut self, by: Vec3) {
        self.samples.iter_mut().for_each(|sample| sample.position += by);
    }

    /// The sample that is `age` samples older than the newest.
    fn sample(&self, age: usize) -> &Sample {
        &self.samples[self.newest.wrapping_sub(age) % CAPACITY]
    }

    /// Sums up the samples within `window` seconds of the newest, and never fewer than two.
    fn moments(&self, window: f32, value: impl Fn(&Sample) -> Vec3) -> Moments {
        let mut moments = Moments::default();
        for age in 0..self.count.min(CAPACITY) {
            let time = self.sample(age).time - self.sample(0).time;
            if age >= 2 && -time > f64::from(window * WINDOW_SLACK) {
                break;
            }
            moments.add(time, value(self.sample(age)));
        }
        moments
    }
}
