//! The settings by which a behavior competes with others.

use serde::{Deserialize, Serialize};

use super::schema::{Entry, section};
use crate::Error;
use crate::util::curve;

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

pub(crate) type Condition = curve::Condition<Input>;
type Curve = curve::Curve<Input>;

impl Entry for Condition {
    fn check(&self, path: &str, faults: &mut Vec<Error>) {
        faults.extend(Self::check(self, path).err());
    }
}

impl Entry for Curve {
    fn check(&self, path: &str, faults: &mut Vec<Error>) {
        faults.extend(Self::check(self, path).err().into_iter().flat_map(Error::into_faults));
    }
}
