//! Motion from bare positions.

use glam::{DMat3, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{MAX_ACCELERATION, wrapped};
use crate::{Error, Result, check};

/// Samples kept. They are thinned so that this many always span the window.
const CAPACITY: usize = 16;
/// Slower than this, in m/s, the direction of travel is mostly noise.
const MIN_COURSE_SPEED: f32 = 0.5;
/// Samples closer than this, in seconds, are one sample.
const SAME_TIME: f64 = 1e-4;
/// A window is stretched by this factor, so that a sample on its very edge always counts.
const WINDOW_SLACK: f32 = 1.02;

/// How an [`Estimator`] weighs and doubts its samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tracking {
    /// The seconds of history behind the velocity and acceleration, from 0.01 to 10.
    /// Longer is steadier, and slower to notice a change.
    pub window: f32,
    /// The same for the turn rate.
    pub turn_window: f32,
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
        Self { window: 0.25, turn_window: 0.25, stale: 0.11, max_speed: 30.0 }
    }

    /// For road vehicles.
    pub fn vehicle() -> Self {
        Self { window: 0.5, turn_window: 0.2, stale: 0.25, max_speed: 150.0 }
    }

    /// For things that are thrown or fired.
    pub fn projectile() -> Self {
        Self { window: 0.25, turn_window: 0.25, stale: 0.11, max_speed: 1000.0 }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::range("tracking.window", self.window, 0.01..=10.0, "s")?;
        check::range("tracking.turn_window", self.turn_window, 0.01..=10.0, "s")?;
        check::range("tracking.stale", self.stale, 0.0..=10.0, "s")?;
        check::range("tracking.max_speed", self.max_speed, 0.1..=check::MAX_SPEED, "m/s")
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
        Self { tracking, samples: [Sample::default(); CAPACITY], newest: 0, count: 0, now: 0.0 }
    }

    /// Adds a position in meters and a heading in radians, seen at `time` seconds on any clock.
    ///
    /// A sample older than the latest is ignored, as a packet out of order should be.
    pub fn push(&mut self, time: f64, position: Vec3, heading: Option<f32>) -> Result<()> {
        check::position("position", position)?;
        check::range("heading", heading.unwrap_or(0.0), -1e6..=1e6, "rad")?;
        if !time.is_finite() {
            return Err(Error::invalid("time", format!("must be finite, not {time}")));
        }
        if self.count == 0 || time >= self.now {
            self.now = time;
            self.add(Sample { time, position, heading });
        }
        Ok(())
    }

    fn add(&mut self, sample: Sample) {
        let Tracking { window, turn_window, stale, max_speed } = self.tracking;
        if self.count > 0 {
            let last = *self.sample(0);
            let elapsed = (sample.time - last.time) as f32;
            let repeats = sample.position == last.position && sample.heading == last.heading;
            if repeats && elapsed < stale {
                return;
            }
            let farthest = max_speed * elapsed.max(stale);
            if repeats || sample.position.distance_squared(last.position) > farthest * farthest {
                self.count = 0;
            } else {
                let spacing = f64::from(window.max(turn_window)) / (CAPACITY - 2) as f64;
                let crowded = self.count > 1 && last.time - self.sample(1).time < spacing;
                if crowded || sample.time - last.time < SAME_TIME {
                    self.samples[self.newest % CAPACITY] = sample;
                    return;
                }
            }
        }
        self.newest = (self.newest + 1) % CAPACITY;
        self.samples[self.newest] = sample;
        self.count = (self.count + 1).min(CAPACITY);
    }

    /// Forgets every sample.
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Fits the recent samples.
    pub fn estimate(&self) -> Estimate {
        if self.count == 0 {
            return Estimate::default();
        }
        let last = self.sample(0);
        let [_, velocity, acceleration] =
            self.fit(self.tracking.window, true, |sample| sample.position - last.position);
        let velocity = velocity.clamp_length_max(self.tracking.max_speed);
        let acceleration = acceleration.clamp_length_max(MAX_ACCELERATION);
        let level = velocity.with_y(0.0);
        let moving = level.length() > MIN_COURSE_SPEED;
        let turn_rate = match last.heading {
            Some(heading) => {
                let turned = |sample: &Sample| wrapped(sample.heading.unwrap_or(heading) - heading);
                self.fit(self.tracking.turn_window, false, |sample| Vec3::X * turned(sample))[1].x
            }
            None if moving => level.cross(acceleration).y / level.length_squared(),
            None => 0.0,
        };
        let late = (self.now - last.time) as f32;
        let heading = last.heading.or_else(|| moving.then(|| level.x.atan2(level.z)));
        Estimate {
            position: last.position + velocity * late,
            velocity,
            acceleration,
            heading: heading.map(|heading| heading + turn_rate * late),
            turn_rate,
        }
    }

    /// Moves every sample by `by` meters, as when the world's origin shifts.
    pub(crate) fn shift(&mut self, by: Vec3) {
        self.samples.iter_mut().for_each(|sample| sample.position += by);
    }

    /// The sample that is `age` samples older than the newest.
    fn sample(&self, age: usize) -> &Sample {
        &self.samples[self.newest.wrapping_sub(age) % CAPACITY]
    }

    /// The value, slope and curvature now of the line or parabola nearest to the samples.
    fn fit(&self, window: f32, curved: bool, value: impl Fn(&Sample) -> Vec3) -> [Vec3; 3] {
        let (mut normal, mut sums, mut used) = (DMat3::ZERO, DMat3::ZERO, 0);
        for sample in (0..self.count.min(CAPACITY)).map(|age| self.sample(age)) {
            let time = sample.time - self.sample(0).time;
            if used >= 2 && -time > f64::from(window * WINDOW_SLACK) {
                break;
            }
            let basis = DVec3::new(1.0, time, time * time / 2.0);
            let outer = |v: DVec3| DMat3::from_cols(basis * v.x, basis * v.y, basis * v.z);
            normal += outer(basis);
            sums += outer(value(sample).as_dvec3());
            used += 1;
        }
        if !curved || used < 3 {
            (normal.x_axis.z, normal.y_axis.z, normal.z_axis) = (0.0, 0.0, DVec3::Z);
            (sums.x_axis.z, sums.y_axis.z, sums.z_axis.z) = (0.0, 0.0, 0.0);
        }
        let solved = normal.try_inverse().filter(|_| used >= 2).map(|inverse| inverse * sums);
        let rows = solved.map(|solved| [0, 1, 2].map(|row| solved.row(row).as_vec3()));
        rows.filter(|rows| rows.iter().all(|row| row.is_finite())).unwrap_or_default()
    }
}
