//! A planned throw, or why there is none.

use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::predict::Projectile;

/// How a grenade gets to its target, for choosing an animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Style {
    /// On a low arc.
    Direct,
    /// Steeper than 40°.
    Lobbed,
    /// Off a wall.
    Banked,
    /// Downward, and along the ground.
    Rolled,
}

/// A throw, and what is expected of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Throw {
    /// Where the grenade leaves the hand, in meters.
    pub from: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// Seconds for which it is held first, with its fuse burning.
    pub cook: f32,
    /// How it gets there.
    pub style: Style,
    /// Where it is forecast to go off.
    pub blast_at: Vec3,
    /// The damage that is expected, if the target does not dodge.
    pub damage: f32,
}

impl Throw {
    /// The `grenade` that was planned for, as it leaves the hand.
    pub fn launch(&self, grenade: &Projectile) -> Projectile {
        let mut launched =
            Projectile { position: self.from, velocity: self.velocity, ..grenade.clone() };
        launched.age(self.cook, 0);
        launched
    }
}

/// Why there is no throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NoThrow {
    /// The arm does not throw that far.
    OutOfRange,
    /// No throw that was tried gets the blast near enough.
    Blocked,
    /// Those that do would endanger the thrower or a friend.
    Friends,
}

impl fmt::Display for NoThrow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfRange => "the target is out of range",
            Self::Blocked => "no throw gets near the target",
            Self::Friends => "a blast there would endanger it or a friend",
        })
    }
}
