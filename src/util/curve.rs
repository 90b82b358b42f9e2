//! Conditions and curves, by which designers score behaviors and positions. `I` names what they read.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::util::check;
use crate::{Error, Result};

/// Bounds numbers whose unit the library does not know.
pub(crate) const ANY: RangeInclusive<f32> = -1e9..=1e9;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Condition<I> {
    Above(I, f32),
    Below(I, f32),
}

impl<I> Condition<I> {
    pub fn input(&self) -> &I {
        let (Self::Above(input, _) | Self::Below(input, _)) = self;
        input
    }

    /// Whether it holds for some input from `low` to `high`.
    #[inline]
    pub fn may_hold(&self, low: f32, high: f32) -> bool {
        match *self {
            Self::Above(_, bound) => high > bound,
            Self::Below(_, bound) => low < bound,
        }
    }

    pub fn check(&self, path: &str) -> Result<()> {
        let (Self::Above(_, bound) | Self::Below(_, bound)) = self;
        check::range(path, *bound, ANY, "")
    }
}

/// Straight lines between points, and level beyond the first and the last.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Curve<I> {
    pub input: I,
    pub points: Vec<(f32, f32)>,
}

impl<I> Curve<I> {
    pub fn at(&self, input: f32) -> f32 {
        let after = self.points.partition_point(|&(x, _)| x <= input);
        match (after.checked_sub(1).map(|before| self.points[before]), self.points.get(after)) {
            (Some((x0, y0)), Some(&(x1, y1))) => y0 + (y1 - y0) * (input - x0) / (x1 - x0),
            (Some((_, y)), None) | (None, Some(&(_, y))) => y,
            (None, None) => 1.0,
        }
    }

    /// Its highest for any input from `low` to `high`.
    pub fn highest(&self, low: f32, high: f32) -> f32 {
        if low == high {
            return self.at(low);
        }
        let between = self.points.iter().filter(|it| low < it.0 && it.0 < high).map(|it| it.1);
        between.fold(self.at(low).max(self.at(high)), f32::max)
    }

    pub fn check(&self, path: &str) -> Result<()> {
        let path = format!("{path}.points");
        let point = |&(x, y): &(f32, f32)| {
            check::range(&path, x, ANY, "").and(check::range(&path, y, 0.0..=100.0, ""))
        };
        let is_ordered = !self.points.is_empty() && self.points.is_sorted_by(|a, b| a.0 < b.0);
        let unordered = || Error::invalid(&path, "must have at least one point, in rising order");
        check::all([
            self.points.iter().try_for_each(point),
            is_ordered.then_some(()).ok_or_else(unordered),
        ])
    }
}
