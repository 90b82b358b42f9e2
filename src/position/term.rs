//! What a position query can ask about a place.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// A number about a place, for conditions and curves to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Term {
    /// The share of the points in `from` that see neither chest nor head.
    Cover,
    /// The same for the muzzles, blasts and areas that the body knows of.
    CoverFromThreats,
    /// The share of the points in `sees` that the head has in sight.
    Sight,
    /// How far the body may stand off the place and lose no cover and no sight: 0, 0.1 or 0.3 m.
    Leeway,
    /// Meters to the nearest point in `from`, or else in `sees`.
    EnemyRange,
    /// Meters to the nearest point in `sees`, or else in `from`.
    TargetRange,
    /// Meters by which the head is above the first point in `sees`, or else in `from`.
    Height,
    /// Degrees between the start and the place, as seen from that point.
    FlankAngle,
    /// Meters to the nearest friend, or place that a friend has claimed, up to 10.
    FriendDistance,
    /// Seconds from its arrival until the body would be hurt there, up to 30.
    SafeFor,
    /// Meters of walking.
    Distance,
    /// Seconds until it is there, waits included.
    TravelTime,
    /// The damage that is forecast on the way.
    DamageOnWay,
}

impl Term {
    pub(super) const COUNT: usize = Self::DamageOnWay as usize + 1;
    pub(super) const LEEWAYS: [f32; 2] = [0.3, 0.1];
    pub(super) const FARTHEST_FRIEND: f32 = 10.0;
    pub(super) const LONGEST_SAFE: f32 = 30.0;

    /// The least and the most that it can be.
    pub(super) fn limits(self) -> (f32, f32) {
        match self {
            Self::Cover | Self::CoverFromThreats | Self::Sight => (0.0, 1.0),
            Self::Leeway => (0.0, Self::LEEWAYS[0]),
            Self::Height => (f32::MIN, f32::MAX),
            Self::FlankAngle => (0.0, 180.0),
            Self::FriendDistance => (0.0, Self::FARTHEST_FRIEND),
            Self::SafeFor => (0.0, Self::LONGEST_SAFE),
            Self::EnemyRange | Self::TargetRange => (0.0, f32::MAX),
            Self::Distance | Self::TravelTime | Self::DamageOnWay => (0.0, f32::MAX),
        }
    }
}

/// What is known of each term so far: the least and the most that it can be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ranges([(f32, f32); Term::COUNT]);

impl Ranges {
    #[inline]
    pub fn set(&mut self, term: Term, value: f32) {
        self[term] = (value, value);
    }
}

impl Index<Term> for Ranges {
    type Output = (f32, f32);

    #[inline]
    fn index(&self, term: Term) -> &(f32, f32) {
        &self.0[term as usize]
    }
}

impl IndexMut<Term> for Ranges {
    #[inline]
    fn index_mut(&mut self, term: Term) -> &mut (f32, f32) {
        &mut self.0[term as usize]
    }
}
