//! The physics that engines have when nobody changes a setting.

use std::f32::consts::{FRAC_PI_4, PI};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{BodyShape, BounceLaw, Integrator, Physics};

/// The step rate of an engine that leaves it to the game.
const HZ: f32 = 60.0;

/// A physics engine, or a game engine with the physics that it ships.
///
/// The first five were checked against recordings. The others put a game engine's published
/// defaults on the nearest of those, and were not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Engine {
    /// rapier 0.36.
    Rapier,
    /// PhysX 5.3.
    PhysX,
    /// Jolt 5.
    Jolt,
    /// Havok, as Babylon.js ships it.
    Havok,
    /// Bullet 3.2.
    Bullet,
    /// Unity's built-in physics, which is PhysX.
    Unity,
    /// Unreal's physics settings on PhysX's solver. Chaos has a solver of its own.
    Unreal,
    /// Godot 4 with Jolt.
    Godot,
}

impl Engine {
    /// Those whose solvers are modeled.
    pub const RECORDED: [Self; 5] =
        [Self::Rapier, Self::PhysX, Self::Jolt, Self::Havok, Self::Bullet];
}

impl Default for Physics {
    fn default() -> Self {
        Self { uncertainty: 1.0, ..Self::preset(Engine::Rapier) }
    }
}

impl Physics {
    /// A ball of radius 5 cm with restitution 0.4 and friction 0.5, on an engine's defaults: its
    /// solver, step rate, gravity, damping, spin limit and bounce threshold. Set the shape, the
    /// restitution and the friction to the game's own.
    pub fn preset(engine: Engine) -> Self {
        use Integrator::{Bullet, Havok, Jolt, PhysX, Rapier};
        let (integrator, gravity, damping, spin_limit, bounce_threshold) = match engine {
            Engine::Rapier => (Rapier { hz: HZ }, 9.81, [0.0, 0.0], Some(FRAC_PI_4 * HZ), 0.0),
            Engine::PhysX => (PhysX { hz: HZ }, 9.81, [0.0, 0.05], Some(100.0), 2.0),
            Engine::Jolt => (Jolt { hz: HZ }, 9.81, [0.05, 0.05], Some(15.0 * PI), 1.0),
            Engine::Havok => (Havok { hz: HZ }, 9.81, [0.0, 0.1], Some(100.0), 0.0),
            Engine::Bullet => (Bullet { hz: HZ }, 9.81, [0.0, 0.0], None, 0.2),
            Engine::Unity => (PhysX { hz: 50.0 }, 9.81, [0.0, 0.05], Some(50.0), 2.0),
            Engine::Unreal => (PhysX { hz: HZ }, 9.8, [0.01, 0.0], Some(20.0 * PI), 2.0),
            Engine::Godot => (Jolt { hz: HZ }, 9.8, [0.1, 0.1], Some(15.0 * PI), 1.0),
        };
        Self {
            integrator,
            gravity: Vec3::NEG_Y * gravity,
            linear_damping: damping[0],
            angular_damping: damping[1],
            spin_limit,
            bounce_threshold,
            ..Self::exact()
        }
    }

    /// A ball of radius 5 cm with restitution 0.4, friction 0.5 and angular damping 1, under
    /// Earth's gravity, moved as the textbook has it.
    pub fn exact() -> Self {
        Self {
            shape: BodyShape::Ball,
            radius: 0.05,
            gravity: Vec3::new(0.0, -9.81, 0.0),
            restitution: 0.4,
            bounce_threshold: 0.0,
            friction: 0.5,
            rolling_resistance: 0.0,
            linear_damping: 0.0,
            quadratic_drag: 0.0,
            angular_damping: 1.0,
            spin_limit: None,
            wind: Vec3::ZERO,
            bounce: BounceLaw::Rigid,
            integrator: Integrator::Exact,
            materials: Vec::new(),
            uncertainty: 0.0,
            spread_scale: 1.0,
            frozen: false,
        }
    }

    /// The same ball as rapier moves it at `hz` steps a second. `spin_cap` holds its spin to 45° a
    /// step, as rapier does unless `allow_fast_rotation` is on.
    pub fn rapier(hz: f32, spin_cap: bool) -> Self {
        let spin_limit = spin_cap.then_some(FRAC_PI_4 * hz);
        Self { integrator: Integrator::Rapier { hz }, spin_limit, ..Self::exact() }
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
}
