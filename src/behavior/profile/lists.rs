//! The entries of a profile's lists and maps.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::schema::{Entry, Setting, SettingInfo};
use crate::Error;
use crate::util::check;

/// Bounds numbers whose unit the library does not know.
const ANY: std::ops::RangeInclusive<f32> = -1e9..=1e9;

/// A number with a range of its own, for use in maps.
macro_rules! bounded {
    ($name:ident, $range:expr) => {
        #[derive(Clone, Copy, Default, PartialEq)]
        pub(crate) struct $name(pub f32);

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl Setting for $name {
            type Patch = f32;

            fn apply(&mut self, patch: &f32) {
                self.0 = *patch;
            }

            fn check(patch: &f32, path: &str, faults: &mut Vec<Error>) {
                faults.extend(check::range(path, *patch, $range, "").err());
            }

            fn describe(&self, info: SettingInfo, all: &mut Vec<SettingInfo>) {
                all.push(SettingInfo { value: format!("{self:?}"), range: Some($range), ..info });
            }
        }
    };
}

bounded!(Weight, 0.0..=100.0);
bounded!(Number, ANY);

/// An animated move that covers a fixed distance in a fixed time.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Move {
    pub tag: String,
    /// From the facing: 0 is forward, 90 is to the agent's left.
    pub direction_deg: f32,
    pub distance: f32,
    pub duration: f32,
    #[serde(default)]
    pub wind_up: f32,
    #[serde(default)]
    pub recovery: f32,
    #[serde(default)]
    pub cooldown: f32,
    /// Seconds by which a run must be better before it is chosen over the move.
    #[serde(default)]
    pub preference: f32,
}

impl Entry for Move {
    fn check(&self, path: &str, faults: &mut Vec<Error>) {
        for (field, value, range, unit) in [
            ("direction_deg", self.direction_deg, -360.0..=360.0, "°"),
            ("distance", self.distance, 0.1..=20.0, "m"),
            ("duration", self.duration, 0.05..=10.0, "s"),
            ("wind_up", self.wind_up, 0.0..=10.0, "s"),
            ("recovery", self.recovery, 0.0..=10.0, "s"),
            ("cooldown", self.cooldown, 0.0..=3600.0, "s"),
            ("preference", self.preference, 0.0..=10.0, "s"),
        ] {
            faults.extend(check::range(&format!("{path}.{field}"), value, range, unit).err());
        }
    }
}

/// A number that conditions and curves can read.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Input {
    /// Seconds until the threat strikes, or until the meeting.
    TimeLeft,
    /// The damage expected if the agent carries on.
    Damage,
    /// Meters to the threat, the player or the destination.
    Distance,
    /// A number that the game sets on the agent; 0 until it does.
    Fact(String),
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Condition {
    Above(Input, f32),
    Below(Input, f32),
}

impl Entry for Condition {
    fn check(&self, path: &str, faults: &mut Vec<Error>) {
        let (Self::Above(_, bound) | Self::Below(_, bound)) = self;
        faults.extend(check::range(path, *bound, ANY, "").err());
    }
}

/// Straight lines between points, and level beyond the first and the last.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Curve {
    pub input: Input,
    pub points: Vec<(f32, f32)>,
}

impl Curve {
    pub fn at(&self, input: f32) -> f32 {
        let after = self.points.partition_point(|&(x, _)| x <= input);
        match (after.checked_sub(1).map(|before| self.points[before]), self.points.get(after)) {
            (Some((x0, y0)), Some(&(x1, y1))) => y0 + (y1 - y0) * (input - x0) / (x1 - x0),
            (Some((_, y)), None) | (None, Some(&(_, y))) => y,
            (None, None) => 1.0,
        }
    }
}

impl Entry for Curve {
    fn check(&self, path: &str, faults: &mut Vec<Error>) {
        let path = format!("{path}.points");
        let point = |&(x, y): &(f32, f32)| {
            check::range(&path, x, ANY, "").and(check::range(&path, y, 0.0..=100.0, "")).err()
        };
        faults.extend(self.points.iter().find_map(point));
        if self.points.is_empty() || !self.points.is_sorted_by(|a, b| a.0 < b.0) {
            faults.push(Error::invalid(path, "must have at least one point, in rising order"));
        }
    }
}
