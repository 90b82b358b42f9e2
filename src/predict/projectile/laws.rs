//! The numbers that move a ball. Those named `RAPIER_` are read from, or measured on, rapier 0.36.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3A;

use super::{BounceLaw, Integrator, Physics};

/// rapier solves contacts this many times in a step.
pub(super) const RAPIER_SUBSTEPS: u32 = 4;
/// rapier sees a contact this many meters before it happens.
const RAPIER_REACH: f32 = 0.02;
/// rapier's sweeps stop a ball this many meters inside what it hits.
const RAPIER_SLOP: f32 = 0.005;
/// A ball that rolls in rapier sinks this many meters for each radian it turns in a step, up to
/// twice the slop. Its contact point turns with it, and so seems to lift off.
const RAPIER_SINKING: f32 = 0.0055;
/// The tick of the exact integrator, in seconds. Its chord strays 0.3 mm from a falling arc.
const EXACT_TICK: f32 = 1.0 / 60.0;
/// A solid ball's m·r² over its moment of inertia.
const SOLID_BALL: f32 = 2.5;
/// The smallest ball, in skins: a sweep needs some thickness to keep off seams.
const MIN_RADIUS_IN_SKINS: f32 = 10.0;

/// A [`Physics`], worked into the numbers that each tick needs.
pub(super) struct Laws {
    /// Seconds.
    pub tick: f32,
    /// Whether impacts wait for the end of a tick, as in rapier, or take no time.
    pub stepped: bool,
    pub radius: f32,
    /// How many meters the ball may sink. Gaps are measured from a core that is so much smaller.
    pub slop: f32,
    /// A plane within this many meters is a contact.
    pub reach: f32,
    pub gravity: Vec3A,
    pub scaled: bool,
    pub wind: Vec3A,
    pub has_drag: bool,
    pub quadratic_drag: f32,
    pub rolling_resistance: f32,
    /// The shares of spin, and of speed through the air, that last through a tick.
    pub spin_kept: f32,
    pub speed_kept: f32,
    /// The fastest that spin may move the ball's surface, in m/s.
    pub max_rim_speed: f32,
    /// How much an impulse on the surface changes the rim speed, for each m/s it gives the center.
    pub turning: f32,
}

impl Laws {
    pub fn new(physics: &Physics, skin: f32) -> Self {
        let radius = physics.radius.max(MIN_RADIUS_IN_SKINS * skin);
        let (tick, stepped, capped) = match physics.integrator {
            Integrator::Exact => (EXACT_TICK, false, false),
            Integrator::Rapier { hz, spin_cap } => (hz.recip(), true, spin_cap),
        };
        let kept =
            |rate: f32| if stepped { 1.0 / (1.0 + rate * tick) } else { (-rate * tick).exp() };
        let scaled = physics.bounce == BounceLaw::Scaled;
        let slop = if stepped { RAPIER_SLOP.min(radius / 4.0) } else { 0.0 };
        Self {
            slop,
            tick,
            stepped,
            radius,
            reach: if stepped { RAPIER_REACH.max(4.0 * skin) + slop } else { 4.0 * skin },
            gravity: physics.gravity.into(),
            scaled,
            wind: physics.wind.into(),
            has_drag: physics.linear_damping > 0.0 || physics.quadratic_drag > 0.0,
            quadratic_drag: physics.quadratic_drag,
            rolling_resistance: physics.rolling_resistance,
            spin_kept: kept(physics.angular_damping),
            speed_kept: kept(physics.linear_damping),
            max_rim_speed: if capped { FRAC_PI_4 / tick * radius } else { f32::INFINITY },
            turning: if scaled { 0.0 } else { SOLID_BALL },
        }
    }

    /// How many meters a ball is sunk while it rolls with this rim speed.
    pub fn sinking(&self, rim: Vec3A) -> f32 {
        (rim.length() * (RAPIER_SINKING * self.tick / self.radius)).min(2.0 * self.slop)
    }

    /// The seconds by which gravity's effect on position runs ahead of the textbook's.
    pub fn head_start(&self) -> f32 {
        if self.stepped { self.tick / (2 * RAPIER_SUBSTEPS) as f32 } else { 0.0 }
    }

    /// A velocity after a tick's drag.
    pub fn dragged(&self, velocity: Vec3A) -> Vec3A {
        if !self.has_drag {
            return velocity;
        }
        let air = velocity - self.wind;
        self.wind + air * (self.speed_kept / (1.0 + self.quadratic_drag * air.length() * self.tick))
    }
}
