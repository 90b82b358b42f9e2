//! What a throw is planned for.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::plan::Course;
use crate::predict::{Fuse, Projectile};
use crate::util::check;
use crate::{Error, Result};

const MAX_COURSES: usize = 512;
/// The thrower's feet are taken to be this many meters under the hand.
const HAND: f32 = 1.6;

/// What the best throw does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Purpose {
    /// The most damage, even if the target dodges.
    #[default]
    Hurt,
    /// It drives the target out into the thrower's sight.
    Flush,
}

/// How a target runs from a grenade that has come within its blast's radius.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dodge {
    /// Seconds until it sets off.
    pub reaction: f32,
    /// In m/s.
    pub speed: f32,
}

impl Dodge {
    /// After `reaction` seconds, at `speed` m/s.
    pub fn new(reaction: f32, speed: f32) -> Self {
        Self { reaction, speed }
    }
}

/// A grenade, an arm and a target. Bodies are taken to be 1.8 m tall.
#[derive(Educe, Debug, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
#[non_exhaustive]
pub struct ThrowRequest {
    /// As it lies in the hand, with its whole fuse. Its velocity is not looked at.
    pub grenade: Projectile,
    /// The fastest throw, from 0.1 to 500 m/s.
    pub max_speed: f32,
    /// The longest that a timed fuse may burn in the hand, in seconds; 0 at first.
    pub cook: f32,
    /// By how many radians the arm may be off, up to 1; 0 at first.
    pub aim_error: f32,
    /// By what share its speed may be off, up to 0.9; 0 at first.
    pub speed_error: f32,
    /// The ways that the target may go, from now on.
    pub courses: Vec<Course>,
    /// With this, a throw is preferred that leaves the target little time and room.
    pub dodge: Option<Dodge>,
    /// What the best throw does.
    pub purpose: Purpose,
    /// The least share of the blast's damage that is worth a throw; 0.2 at first.
    pub min_damage: f32,
    /// The feet of those whom the blast must spare. At first that is the thrower, under the hand.
    pub friends: Vec<Vec3>,
}

impl ThrowRequest {
    pub(crate) const MAX_FRIENDS: usize = 1024;

    /// At a target whose feet are at `target`, and stay there.
    pub fn new(grenade: Projectile, max_speed: f32, target: Vec3) -> Self {
        Self {
            friends: vec![grenade.position - Vec3::Y * HAND],
            grenade,
            max_speed,
            cook: 0.0,
            aim_error: 0.0,
            speed_error: 0.0,
            courses: vec![Course::new([target], 0.0)],
            dodge: None,
            purpose: Purpose::Hurt,
            min_damage: 0.2,
        }
    }

    pub(crate) fn check_arm(grenade: &Projectile, max_speed: f32) -> Result<()> {
        grenade.check()?;
        check::range("max_speed", max_speed, 0.1..=500.0, "m/s")?;
        if grenade.blast.damage <= 0.0 {
            return Err(Error::invalid(
                "grenade.blast",
                "deals no damage, so no throw is any good",
            ));
        }
        Ok(())
    }

    pub(crate) fn check(&self) -> Result<()> {
        Self::check_arm(&self.grenade, self.max_speed)?;
        check::count("courses", self.courses.len(), MAX_COURSES)?;
        check::count("friends", self.friends.len(), Self::MAX_FRIENDS)?;
        self.courses.iter().try_for_each(Course::check)?;
        self.friends.iter().try_for_each(|&it| check::position("friends", it))?;
        if !self.courses.iter().any(|it| it.weight > 0.0) {
            return Err(Error::invalid(
                "courses",
                "has none with any weight, so there is no target",
            ));
        }
        let Dodge { reaction, speed } = self.dodge.unwrap_or(Dodge::new(0.0, 0.0));
        check::all([
            check::range("cook", self.cook, 0.0..=1e6, "s"),
            check::range("aim_error", self.aim_error, 0.0..=1.0, "rad"),
            check::range("speed_error", self.speed_error, 0.0..=0.9, ""),
            check::range("min_damage", self.min_damage, 0.0..=1.0, ""),
            check::range("dodge.reaction", reaction, 0.0..=1e6, "s"),
            check::range("dodge.speed", speed, 0.0..=check::MAX_SPEED, "m/s"),
        ])
    }

    /// The longest that the grenade may be cooked and still leave the hand in time.
    pub(super) fn longest_cook(&self) -> f32 {
        const LEAST_FLIGHT: f32 = 0.5;
        let Fuse::Timed(fuse) = self.grenade.fuse else { return 0.0 };
        self.cook.min(fuse - LEAST_FLIGHT).max(0.0)
    }

    /// Seconds from now to the latest blast.
    pub(super) fn fuse(&self) -> f32 {
        self.grenade.fuse.seconds().unwrap_or(self.grenade.lifetime)
    }
}
