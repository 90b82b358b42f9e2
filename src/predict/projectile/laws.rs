//! A [`Physics`], worked into the numbers that each tick needs.

use glam::{Mat3A, Quat, Vec3A};

use super::shape::Hull;
use super::{BodyShape, BounceLaw, Integrator, Physics};
use crate::util::portable;

/// rapier and Havok cut a step into this many.
pub(super) const SUBSTEPS: u32 = 4;
/// The tick of the exact integrator, in seconds. Its chord strays 0.3 mm from a falling arc.
const EXACT_TICK: f32 = 1.0 / 60.0;
/// The smallest body, in skins: a sweep needs some thickness to keep off seams.
const MIN_RADIUS_IN_SKINS: f32 = 10.0;
/// The smallest of all, in meters, so that it has some inertia.
const MIN_RADIUS: f32 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Solver {
    Exact,
    Rapier,
    PhysX,
    Jolt,
    Havok,
    Bullet,
}

pub(super) struct Laws {
    pub solver: Solver,
    /// Seconds.
    pub tick: f32,
    /// See [`head_start`].
    pub head_start: f32,
    pub hull: Hull,
    /// About the body's axes. Zero for a body that does not turn.
    pub inverse_inertia: Vec3A,
    /// A plane within this many meters is a contact.
    pub reach: f32,
    pub gravity: Vec3A,
    pub scaled: bool,
    pub wind: Vec3A,
    pub has_drag: bool,
    quadratic_drag: f32,
    pub rolling_resistance: f32,
    pub bounce_threshold: f32,
    /// The shares of spin, and of speed through the air, that last through a tick.
    pub spin_kept: f32,
    speed_kept: f32,
    /// In rad/s. Infinite if there is none.
    pub spin_limit: f32,
}

/// The seconds by which gravity's effect on position runs ahead of the textbook's: half of the time
/// for which the solver holds the velocity steady.
pub(super) fn head_start(integrator: Integrator) -> f32 {
    match integrator {
        Integrator::Exact => 0.0,
        Integrator::Rapier { hz } | Integrator::Havok { hz } => 0.5 / (hz * SUBSTEPS as f32),
        Integrator::PhysX { hz } | Integrator::Jolt { hz } | Integrator::Bullet { hz } => 0.5 / hz,
    }
}

impl Laws {
    /// `skin` is the meters by which sweeps keep clear of what the body touches.
    pub fn new(physics: &Physics, skin: f32) -> Self {
        let tick = physics.integrator.hz().map_or(EXACT_TICK, f32::recip);
        let (solver, reach) = match physics.integrator {
            Integrator::Exact => (Solver::Exact, 0.0),
            Integrator::Rapier { .. } => (Solver::Rapier, 0.02),
            Integrator::PhysX { .. } => (Solver::PhysX, 0.04),
            Integrator::Jolt { .. } => (Solver::Jolt, 0.02),
            Integrator::Havok { .. } => (Solver::Havok, 0.08),
            Integrator::Bullet { .. } => (Solver::Bullet, 0.001),
        };
        let kept = |rate: f32| match solver {
            Solver::Rapier => 1.0 / (1.0 + rate * tick),
            Solver::PhysX | Solver::Jolt => (1.0 - rate * tick).max(0.0),
            Solver::Exact | Solver::Havok | Solver::Bullet => portable::exp(-rate * tick),
        };
        let scaled = physics.bounce == BounceLaw::Scaled;
        let shape = if scaled { BodyShape::Ball } else { physics.shape };
        let hull = Hull::new(shape, physics.radius, MIN_RADIUS.max(MIN_RADIUS_IN_SKINS * skin));
        let hull = if solver == Solver::Bullet { hull.with_boxed_capsule() } else { hull };
        Self {
            solver,
            tick,
            head_start: head_start(physics.integrator),
            hull,
            inverse_inertia: if scaled { Vec3A::ZERO } else { hull.inertia.recip() },
            reach: f32::max(reach, 4.0 * skin),
            gravity: physics.gravity.into(),
            scaled,
            wind: physics.wind.into(),
            has_drag: physics.linear_damping > 0.0 || physics.quadratic_drag > 0.0,
            quadratic_drag: physics.quadratic_drag,
            rolling_resistance: physics.rolling_resistance,
            bounce_threshold: physics.bounce_threshold,
            spin_kept: kept(physics.angular_damping),
            speed_kept: kept(physics.linear_damping),
            spin_limit: physics.spin_limit.unwrap_or(f32::INFINITY),
        }
    }

    /// A velocity after a tick's drag.
    #[inline]
    pub fn dragged(&self, velocity: Vec3A) -> Vec3A {
        if !self.has_drag {
            return velocity;
        }
        let air = velocity - self.wind;
        self.wind + air * (self.speed_kept / (1.0 + self.quadratic_drag * air.length() * self.tick))
    }

    /// A spin, held to the limit.
    #[inline]
    pub fn limited(&self, spin: Vec3A) -> Vec3A {
        if self.spin_limit.is_finite() { spin.clamp_length_max(self.spin_limit) } else { spin }
    }

    /// The inverse inertia in world space.
    #[inline]
    pub fn inverse_inertia_at(&self, rotation: Quat) -> Mat3A {
        if self.hull.is_ball() {
            return Mat3A::from_diagonal(self.inverse_inertia.into());
        }
        let axes = Mat3A::from_quat(rotation);
        axes.mul_diagonal_scale(self.inverse_inertia.into()) * axes.transpose()
    }
}
