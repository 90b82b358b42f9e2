//! The settings by which a behavior competes with others.

use serde::{Deserialize, Serialize};

use super::schema::{ANY, Entry, section};
use crate::Error;
use crate::util::check;

section! {
    pub(crate) struct Choice, ChoicePatch as "Choice" {
        /// The behavior's score before curves. The highest score wins.
        priority: f32 => 0.0..=1000.0, "";
        /// Conditions that must all hold, as in `[Below(Distance, 20)]`.
        when: Vec<Condition>;
        /// Curves that multiply the score, as in `[(input: TimeLeft, points: [(0, 1), (3, 0)])]`.
        curves: Vec<Curve>;
        /// Once begun, it is not dropped for another behavior for this long.
        commitment: f32 => 0.0..=60.0, "s";
        /// Once ended, it is not begun again for this long.
        cooldown: f32 => 0.0..=3600.0, "s";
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
