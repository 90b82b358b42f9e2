//! What a game reports about a moving thing.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::predict::MAX_SECONDS;
use crate::util::{check, portable};
use crate::{Coordinates, Result};

/// Where a thing is and how it moves. What is left out is estimated from earlier observations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Motion {
    /// In meters: the feet of an agent or player, the center of a projectile, or the middle of a
    /// vehicle's footprint.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Option<Vec3>,
    /// Turns the body's frame into the world's. An agent faces along its +Z.
    pub rotation: Option<Quat>,
    /// Angular velocity in world space, in rad/s. A vehicle's turn rate is its y.
    pub spin: Option<Vec3>,
    /// Seconds left on a projectile's fuse.
    pub fuse: Option<f32>,
    /// How many seconds before the next update's moment all this was so.
    #[serde(default)]
    pub age: f32,
}

impl Motion {
    /// A bare position.
    #[inline]
    pub fn at(position: Vec3) -> Self {
        Self { position, velocity: None, rotation: None, spin: None, fuse: None, age: 0.0 }
    }

    /// A position and a velocity.
    #[inline]
    pub fn new(position: Vec3, velocity: Vec3) -> Self {
        Self { velocity: Some(velocity), ..Self::at(position) }
    }

    /// With a rotation.
    #[must_use]
    #[inline]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation: Some(rotation), ..self }
    }

    /// With the rotation that turns +Z to `heading` radians: a quarter turn is +X.
    #[must_use]
    pub fn with_heading(self, heading: f32) -> Self {
        self.with_rotation(portable::about_y(heading))
    }

    /// With an angular velocity in world space, in rad/s.
    #[must_use]
    #[inline]
    pub fn with_spin(self, spin: Vec3) -> Self {
        Self { spin: Some(spin), ..self }
    }

    /// With a turn rate in rad/s; positive raises the heading.
    #[must_use]
    #[inline]
    pub fn with_turn_rate(self, turn_rate: f32) -> Self {
        self.with_spin(Vec3::new(0.0, turn_rate, 0.0))
    }

    /// With the seconds left on the fuse. Less than 0 counts as 0.
    #[must_use]
    #[inline]
    pub fn with_fuse(self, seconds: f32) -> Self {
        Self { fuse: Some(seconds), ..self }
    }

    /// As it was `seconds` before the next update's moment, up to 10: for a game whose physics or
    /// network runs on another clock than its updates. Down to -1 is for a clock that runs ahead.
    #[must_use]
    #[inline]
    pub fn with_age(self, seconds: f32) -> Self {
        Self { age: seconds, ..self }
    }

    /// The moment that it describes, if the update's is `now`.
    pub(crate) fn time(&self, now: f64) -> f64 {
        now - f64::from(self.age)
    }

    /// Carried along its velocity to the update's moment.
    #[inline]
    pub(crate) fn brought_up_to_date(mut self) -> Self {
        if self.age != 0.0 {
            self.position += self.velocity.unwrap_or_default() * self.age;
            self.fuse = self.fuse.map(|fuse| (fuse - self.age).max(0.0));
        }
        Self { age: 0.0, ..self }
    }

    /// Converts a motion that was filled with the game's own position, velocity, rotation and spin.
    #[must_use]
    pub fn converted_from(self, game: Coordinates) -> Self {
        Self {
            position: game.vector_in(self.position),
            velocity: self.velocity.map(|velocity| game.vector_in(velocity)),
            rotation: self.rotation.map(|rotation| game.rotation_in(rotation)),
            spin: self.spin.map(|spin| game.spin_in(spin)),
            ..self
        }
    }

    /// Checks it as [`World::observe`](crate::World::observe) does, for a game that wants to know
    /// before it adds the thing.
    #[inline(always)]
    pub fn checked(mut self) -> Result<Self> {
        check::position("position", self.position)?;
        if let Some(velocity) = self.velocity {
            check::vector("velocity", velocity, check::MAX_SPEED, "m/s")?;
        }
        if let Some(spin) = self.spin {
            check::vector("spin", spin, 100_000.0, "rad/s")?;
        }
        if let Some(fuse) = &mut self.fuse {
            check::range("fuse", *fuse, -MAX_SECONDS..=MAX_SECONDS, "s")?;
            *fuse = fuse.max(0.0);
        }
        self.rotation =
            self.rotation.map(|rotation| check::rotation("rotation", rotation)).transpose()?;
        check::range("age", self.age, -1.0..=10.0, "s")?;
        Ok(if self.age < 0.0 { self.brought_up_to_date() } else { self })
    }

    /// The heading of a body whose nose is along `forward`.
    pub(crate) fn heading(&self, forward: Vec3) -> Option<f32> {
        self.rotation
            .map(|rotation| portable::rotate(rotation, forward))
            .map(|nose| portable::atan2(nose.x, nose.z))
    }
}
