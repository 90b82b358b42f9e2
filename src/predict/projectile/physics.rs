//! The numbers and laws by which a game moves a projectile.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::shape::Hull;
use super::{BodyShape, MAX_SPIN};
use crate::predict::MAX_ACCELERATION;
use crate::util::check;
use crate::{Error, Result};

/// Most materials that one projectile tells apart.
const MAX_MATERIALS: usize = 256;
/// The largest uncertainty, and the largest factor on the spread.
pub(crate) const MAX_DOUBT: f32 = 10.0;

/// How a projectile moves.
///
/// The default is for a game that says nothing: a ball on rapier's defaults, with a spread as wide as
/// engines and shapes differ. A [`World`](crate::World) refines it from the throws that it observes.
#[derive(Educe, Debug, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Physics {
    /// The shape of its collider.
    pub shape: BodyShape,
    /// That shape's radius, from 0 to 10 meters. Anything under 2 mm is taken as 2 mm.
    pub radius: f32,
    /// In m/s², in any direction.
    pub gravity: Vec3,
    /// The share of speed that a bounce gives back, from 0 to 1, for body and level together.
    pub restitution: f32,
    /// An impact slower than this, from 0 to 100 m/s, does not bounce.
    pub bounce_threshold: f32,
    /// The coefficient of friction, from 0 to 10, for body and level together.
    pub friction: f32,
    /// The coefficient of rolling resistance, from 0 to 1: the slope on which a ball stays put.
    pub rolling_resistance: f32,
    /// Drag in proportion to the speed through the air, from 0 to 100 per second.
    pub linear_damping: f32,
    /// Drag in proportion to the square of that speed, from 0 to 10 per meter.
    pub quadratic_drag: f32,
    /// The rate at which spin dies away, from 0 to 100 per second.
    pub angular_damping: f32,
    /// The fastest spin that the game allows, from 0 to 100,000 rad/s.
    pub spin_limit: Option<f32>,
    /// The air's velocity, in m/s. It acts only through the two kinds of drag.
    pub wind: Vec3,
    /// What a bounce does to the velocity.
    pub bounce: BounceLaw,
    /// How the game steps time.
    pub integrator: Integrator,
    /// Surfaces on which restitution and friction differ from those above.
    pub materials: Vec<Material>,
    /// How far the game's physics may be from this, from 0 to 10. It widens the spread: 0.25 allows
    /// for restitution and friction that are a quarter off, and 1 for any engine and shape.
    pub uncertainty: f32,
    /// A factor on the whole spread, from 0 to 10.
    pub spread_scale: f32,
    /// Whether a world leaves all this as it is, whatever it observes.
    pub frozen: bool,
}

/// What a bounce does to the velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BounceLaw {
    /// A rigid body: restitution scales the speed into the surface, and friction trades the
    /// speed along it for spin.
    Rigid,
    /// As in many shooters: the velocity is mirrored and restitution scales all of it. The
    /// projectile has no spin, and stops on the ground once it no longer bounces.
    Scaled,
}

/// How a game steps time and solves contacts. `hz` is its steps a second, from 10 to 1,000.
///
/// Each engine has its default solver settings, and continuous collision on. Start forecasts from
/// the state after a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`hz` is explained once, above")]
pub enum Integrator {
    /// The textbook's motion, in which a bounce takes no time.
    Exact,
    /// rapier 0.36.
    Rapier { hz: f32 },
    /// PhysX 5.
    PhysX { hz: f32 },
    /// Jolt 5.
    Jolt { hz: f32 },
    /// Havok, as Babylon.js ships it.
    Havok { hz: f32 },
    /// Bullet 3.
    Bullet { hz: f32 },
}

impl Integrator {
    /// Its steps a second, if it takes steps.
    pub fn hz(mut self) -> Option<f32> {
        self.hz_mut().copied()
    }

    /// The same engine at `hz` steps a second.
    #[must_use]
    pub fn with_hz(mut self, hz: f32) -> Self {
        self.hz_mut().into_iter().for_each(|own| *own = hz);
        self
    }

    fn hz_mut(&mut self) -> Option<&mut f32> {
        match self {
            Self::Exact => None,
            Self::Rapier { hz }
            | Self::PhysX { hz }
            | Self::Jolt { hz }
            | Self::Havok { hz }
            | Self::Bullet { hz } => Some(hz),
        }
    }
}

/// How a projectile meets one kind of surface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Material {
    /// The number that the level gives this surface; see [`Hit`](crate::level::Hit).
    pub surface: u16,
    /// From 0 to 1, for body and surface together.
    pub restitution: f32,
    /// From 0 to 10, for body and surface together.
    pub friction: f32,
}

impl Material {
    /// The material of the surfaces numbered `surface`.
    pub fn new(surface: u16, restitution: f32, friction: f32) -> Self {
        Self { surface, restitution, friction }
    }

    fn check(&self, names: [&str; 2]) -> Result<()> {
        check::all([
            check::range(names[0], self.restitution, 0.0..=1.0, ""),
            check::range(names[1], self.friction, 0.0..=10.0, ""),
        ])
    }
}

impl Physics {
    /// The radius of the least ball around the body, in meters.
    pub(crate) fn outer_radius(&self) -> f32 {
        Hull::new(self.shape, self.radius, 0.0).outer
    }

    /// The spin of a ball that rolls with a velocity: the best guess at one that is not observed, once
    /// the body has touched the ground.
    pub(crate) fn rolling(&self, velocity: Vec3) -> Vec3 {
        let spin = velocity.cross(self.gravity.normalize_or_zero()) / self.radius.max(1e-3);
        spin.clamp_length_max(self.spin_limit.unwrap_or(MAX_SPIN))
    }

    pub(super) fn material(&self, surface: u16) -> Material {
        let listed = self.materials.iter().find(|material| material.surface == surface);
        listed.copied().unwrap_or(Material::new(surface, self.restitution, self.friction))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let damping = |name, rate| check::range(name, rate, 0.0..=100.0, "per second");
        let spin_limit = self.spin_limit.unwrap_or(0.0);
        check::all([
            self.shape.check(),
            check::range("physics.radius", self.radius, 0.0..=10.0, "m"),
            check::vector("physics.gravity", self.gravity, MAX_ACCELERATION, "m/s²"),
            Material::new(0, self.restitution, self.friction)
                .check(["physics.restitution", "physics.friction"]),
            check::range("physics.rolling_resistance", self.rolling_resistance, 0.0..=1.0, ""),
            damping("physics.linear_damping", self.linear_damping),
            check::range("physics.quadratic_drag", self.quadratic_drag, 0.0..=10.0, "per meter"),
            damping("physics.angular_damping", self.angular_damping),
            check::vector("physics.wind", self.wind, check::MAX_SPEED, "m/s"),
            check::range("physics.bounce_threshold", self.bounce_threshold, 0.0..=100.0, "m/s"),
            check::range("physics.spin_limit", spin_limit, 0.0..=MAX_SPIN, "rad/s"),
            check::range("physics.uncertainty", self.uncertainty, 0.0..=MAX_DOUBT, ""),
            check::range("physics.spread_scale", self.spread_scale, 0.0..=MAX_DOUBT, ""),
            self.integrator.hz().map_or(Ok(()), |hz| {
                check::range("physics.integrator.hz", hz, 10.0..=1000.0, "steps a second")
            }),
            self.check_materials(),
        ])
    }

    fn check_materials(&self) -> Result<()> {
        check::count("materials", self.materials.len(), MAX_MATERIALS)?;
        check::all(self.materials.iter().enumerate().map(|(index, material)| {
            if self.materials[..index].iter().any(|other| other.surface == material.surface) {
                let problem = format!("lists surface {} twice", material.surface);
                return Err(Error::invalid("physics.materials", problem));
            }
            material.check(["physics.materials.restitution", "physics.materials.friction"])
        }))
    }
}
