//! The numbers and laws by which a game moves a projectile.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::predict::MAX_ACCELERATION;
use crate::util::check;
use crate::{Error, Result};

/// Most materials that one projectile tells apart.
const MAX_MATERIALS: usize = 256;

/// How a projectile moves. The default is [`Physics::rapier`] without the spin cap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Physics {
    /// The ball's radius, from 0 to 10 meters. Anything under 2 mm is taken as 2 mm.
    pub radius: f32,
    /// In m/s², in any direction.
    pub gravity: Vec3,
    /// The share of speed that a bounce gives back, from 0 to 1, for ball and level together.
    pub restitution: f32,
    /// The coefficient of friction, from 0 to 10, for ball and level together.
    pub friction: f32,
    /// The coefficient of rolling resistance, from 0 to 1: the slope on which a ball stays put.
    pub rolling_resistance: f32,
    /// Drag in proportion to the speed through the air, from 0 to 100 per second.
    pub linear_damping: f32,
    /// Drag in proportion to the square of that speed, from 0 to 10 per meter.
    pub quadratic_drag: f32,
    /// The rate at which spin dies away, from 0 to 100 per second.
    pub angular_damping: f32,
    /// The air's velocity, in m/s. It acts only through the two kinds of drag.
    pub wind: Vec3,
    /// What a bounce does to the velocity.
    pub bounce: BounceLaw,
    /// How the game steps time.
    pub integrator: Integrator,
    /// Surfaces on which restitution and friction differ from those above.
    pub materials: Vec<Material>,
    /// How far the game's restitution and friction may be from these, as a share from 0 to 1.
    /// It widens the spread.
    pub uncertainty: f32,
}

/// What a bounce does to the velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BounceLaw {
    /// A solid ball: restitution scales the speed into the surface, and friction trades the
    /// speed along it for spin.
    Rigid,
    /// As in many shooters: the velocity is mirrored and restitution scales all of it. The
    /// projectile has no spin, and stops on the ground once it no longer bounces.
    Scaled,
}

/// How a game steps time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Integrator {
    /// The textbook's motion, in which a bounce takes no time.
    Exact,
    /// rapier 0.36 with its default solver settings. Start forecasts from the state after a step.
    Rapier {
        /// Steps a second, from 10 to 1,000.
        hz: f32,
        /// Whether spin is held to 45° a step, as it is unless `allow_fast_rotation` is on.
        spin_cap: bool,
    },
}

/// How a projectile meets one kind of surface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Material {
    /// The number that the level gives this surface; see [`Hit`](crate::level::Hit).
    pub surface: u16,
    /// From 0 to 1, for ball and surface together.
    pub restitution: f32,
    /// From 0 to 10, for ball and surface together.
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

impl Default for Physics {
    fn default() -> Self {
        Self::rapier(60.0, false)
    }
}

impl Physics {
    /// A ball of radius 5 cm with restitution 0.4, friction 0.5 and angular damping 1, under
    /// Earth's gravity, moved as the textbook has it.
    pub fn exact() -> Self {
        Self {
            radius: 0.05,
            gravity: Vec3::new(0.0, -9.81, 0.0),
            restitution: 0.4,
            friction: 0.5,
            rolling_resistance: 0.0,
            linear_damping: 0.0,
            quadratic_drag: 0.0,
            angular_damping: 1.0,
            wind: Vec3::ZERO,
            bounce: BounceLaw::Rigid,
            integrator: Integrator::Exact,
            materials: Vec::new(),
            uncertainty: 0.0,
        }
    }

    /// The same ball as rapier moves it at `hz` steps a second; see [`Integrator::Rapier`].
    pub fn rapier(hz: f32, spin_cap: bool) -> Self {
        Self { integrator: Integrator::Rapier { hz, spin_cap }, ..Self::exact() }
    }

    /// [`BounceLaw::Scaled`] with the numbers measured on Counter-Strike 2 recordings: gravity
    /// 8.1 m/s², and a bounce that keeps 0.45 of the velocity.
    pub fn shooter() -> Self {
        Self {
            gravity: Vec3::new(0.0, -8.1, 0.0),
            restitution: 0.45,
            bounce: BounceLaw::Scaled,
            ..Self::exact()
        }
    }

    pub(super) fn material(&self, surface: u16) -> Material {
        let listed = self.materials.iter().find(|material| material.surface == surface);
        listed.copied().unwrap_or(Material::new(surface, self.restitution, self.friction))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let damping = |name, rate| check::range(name, rate, 0.0..=100.0, "per second");
        check::all([
            check::range("physics.radius", self.radius, 0.0..=10.0, "m"),
            check::vector("physics.gravity", self.gravity, MAX_ACCELERATION, "m/s²"),
            Material::new(0, self.restitution, self.friction)
                .check(["physics.restitution", "physics.friction"]),
            check::range("physics.rolling_resistance", self.rolling_resistance, 0.0..=1.0, ""),
            damping("physics.linear_damping", self.linear_damping),
            check::range("physics.quadratic_drag", self.quadratic_drag, 0.0..=10.0, "per meter"),
            damping("physics.angular_damping", self.angular_damping),
            check::vector("physics.wind", self.wind, check::MAX_SPEED, "m/s"),
            check::range("physics.uncertainty", self.uncertainty, 0.0..=1.0, ""),
            match self.integrator {
                Integrator::Rapier { hz, .. } => {
                    check::range("physics.integrator.hz", hz, 10.0..=1000.0, "steps a second")
                }
                Integrator::Exact => Ok(()),
            },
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
