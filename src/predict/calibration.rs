//! Learns the size of a vehicle's or a player's spread, by holding old forecasts against what
//! happened.

use arrayvec::ArrayVec;
use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{HELD, VehiclePose};
use crate::util::math2d;
use crate::util::ring::{Ring, quantile};

/// A forecast is checked this many seconds ahead, and one is noted this often.
const AHEAD: f32 = 1.0;
const PERIOD: f64 = 0.25;
/// A check lapses if the thing is not observed within this many seconds of its time.
const LATE: f64 = 0.25;
/// The checks that are kept, and the fewest that tell anything.
const KEPT: usize = 256;
const FEWEST: usize = 8;
/// A steady past does not rule out a swerve, so the spread shrinks slowly: to a half after this
/// many checks. It grows at once.
const TRUST: f32 = 64.0;
/// The most that it grows by.
const MAX_SCALE: f32 = 100.0;

/// The factor that makes a spread hold the truth nine times in ten.
#[derive(Educe, Debug, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Calibration {
    /// In units of the spread before the factor.
    errors: Ring<f32, KEPT>,
    pub scale: f32,
    /// The factor that it began with.
    first: f32,
}

impl Calibration {
    pub fn new(scale: f32) -> Self {
        let scale = if scale > 0.0 { scale.min(MAX_SCALE) } else { 1.0 };
        Self { errors: Ring::default(), scale, first: scale }
    }

    pub fn reserve(&mut self) {
        self.errors.reserve();
    }

    /// Takes in a result of [`Checks::settle`].
    pub fn add(&mut self, error: f32) {
        self.errors.push(error);
        let count = self.errors.len();
        let needed =
            quantile::<KEPT>(self.errors.iter().copied(), HELD).filter(|_| count >= FEWEST);
        let trusted = |count: usize| TRUST / (TRUST + count as f32);
        let least = (self.first * trusted(count)).max(trusted(KEPT));
        self.scale = needed.map_or(self.scale, |it| it.max(least).min(MAX_SCALE));
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Check {
    due: f64,
    /// With the spread before any learned factor.
    pose: VehiclePose,
}

/// One thing's forecasts that wait to be checked, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Checks(ArrayVec<Check, 6>);

impl Checks {
    /// If it is time to, notes the pose that `forecast` gives for some seconds from `now`.
    pub fn note(&mut self, now: f64, forecast: impl FnOnce(f32) -> VehiclePose) {
        let due = now + f64::from(AHEAD);
        if self.0.last().is_none_or(|last| due - last.due >= PERIOD) && !self.0.is_full() {
            self.0.push(Check { due, pose: forecast(AHEAD) });
        }
    }

    /// If a check is due for a thing that is observed `now`, returns its error in units of its spread.
    pub fn settle(&mut self, now: f64, position: Vec3, velocity: Vec3) -> Option<f32> {
        self.0.retain(|check| now - check.due <= LATE);
        self.0.first().filter(|check| check.due <= now)?;
        let Check { due, pose } = self.0.remove(0);
        let off = position - velocity * (now - due) as f32 - pose.position;
        let off = math2d::seen_along(off.xz(), math2d::direction(pose.heading));
        Some((off / Vec2::new(pose.spread_across, pose.spread_along)).length())
            .filter(|it| it.is_finite())
    }

    pub fn shift(&mut self, by: Vec3) {
        self.0.iter_mut().for_each(|check| check.pose.position += by);
    }
}
