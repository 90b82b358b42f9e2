//! A body's motion, and how each engine steps it while it touches nothing.

use std::f32::consts::FRAC_PI_4;

use glam::{Mat3, Mat3A, Quat, Vec3A, Vec4};

use super::ProjectileState;
use super::laws::{Laws, SUBSTEPS, Solver};
use crate::util::portable;

/// Bullet turns a body by at most this many radians in a step, roughly.
const BULLET_MAX_TURN: f32 = FRAC_PI_4;
/// The tangent of half of that.
const BULLET_MAX_TURN_TAN: f32 = 0.414_213_57;
/// The exact integrator turns a tumbling body by at most this many radians at a time, in at most so
/// many substeps.
const EXACT_MAX_TURN: f32 = 0.1;
const EXACT_MAX_SUBSTEPS: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Motion {
    /// The way gone since the position was last settled. Small numbers keep their digits.
    pub moved: Vec3A,
    pub velocity: Vec3A,
    pub spin: Vec3A,
    /// A ball's is left as it began.
    pub rotation: Quat,
}

impl Motion {
    pub fn new(state: &ProjectileState) -> Self {
        let ProjectileState { velocity, spin, rotation, .. } = *state;
        let rotation = portable::unit_rotation(rotation);
        Self { moved: Vec3A::ZERO, velocity: velocity.into(), spin: spin.into(), rotation }
    }

    /// As a state, for a way that began at `origin`.
    pub fn state(&self, origin: Vec3A) -> ProjectileState {
        ProjectileState {
            position: (origin + self.moved).into(),
            velocity: self.velocity.into(),
            spin: self.spin.into(),
            rotation: self.rotation,
        }
    }

    /// A tick with no contacts.
    #[inline]
    pub fn fly(&mut self, laws: &Laws) {
        let tick = laws.tick;
        let gain = laws.gravity * tick;
        match laws.solver {
            Solver::Exact => {
                let after = laws.dragged(self.velocity + gain / 2.0) + gain / 2.0;
                self.moved += (self.velocity + after) * (tick / 2.0);
                self.velocity = after;
            }
            Solver::Rapier | Solver::Havok => {
                self.moved += (self.velocity + gain / 2.0 + laws.gravity * laws.head_start) * tick;
                self.velocity = laws.dragged(self.velocity + gain);
            }
            Solver::PhysX | Solver::Jolt | Solver::Bullet => {
                self.velocity = laws.dragged(self.velocity + gain);
                self.moved += self.velocity * tick;
            }
        }
        if laws.hull.is_ball() {
            self.spin = laws.limited(self.spin) * laws.spin_kept;
        } else {
            self.tumble(laws);
        }
    }

    /// What PhysX, Jolt and Bullet do before they look at contacts.
    pub fn apply_forces(&mut self, laws: &Laws) {
        self.velocity = laws.dragged(self.velocity + laws.gravity * laws.tick);
        self.spin = laws.limited(self.spin * laws.spin_kept);
        if laws.solver == Solver::Bullet && !laws.hull.is_ball() {
            self.spin = portable::rotate(self.rotation, implicit_gyroscopic(laws, self.own_spin()));
        }
    }

    /// Turns it by its spin for some seconds.
    #[inline]
    pub fn turn(&mut self, laws: &Laws, seconds: f32) {
        if !laws.hull.is_ball() {
            self.rotation = portable::unit_rotation(portable::product(
                turning(laws, self.spin * seconds),
                self.rotation,
            ));
        }
    }

    /// Lets its spin wobble for some seconds, as that of an uneven body does.
    #[inline]
    pub fn wobble(&mut self, laws: &Laws, seconds: f32) {
        if !laws.hull.is_ball() {
            self.spin = portable::rotate(self.rotation, gyroscopic(laws, self.own_spin(), seconds));
        }
    }

    /// Takes its place and rotation back to a `share` of the way from `start`.
    pub fn go_back(&mut self, start: &Self, share: f32) {
        self.moved = start.moved.lerp(self.moved, share);
        self.rotation = portable::blend(start.rotation, self.rotation, share);
    }

    /// The spin in the body's own frame.
    fn own_spin(&self) -> Vec3A {
        portable::rotate(self.rotation.conjugate(), self.spin)
    }

    fn tumble(&mut self, laws: &Laws) {
        let substeps = match laws.solver {
            Solver::Rapier => SUBSTEPS,
            Solver::Exact => {
                let turn = self.spin.length() * laws.tick;
                ((turn / EXACT_MAX_TURN) as u32).min(EXACT_MAX_SUBSTEPS - 1) + 1
            }
            Solver::PhysX | Solver::Jolt | Solver::Havok | Solver::Bullet => {
                let velocity = self.velocity;
                self.apply_forces(laws);
                self.velocity = velocity;
                return self.turn(laws, laws.tick);
            }
        };
        // In the body's own frame the spin does not depend on the rotation.
        let seconds = laws.tick / substeps as f32;
        let mut spin = self.own_spin();
        for _ in 0..substeps {
            spin = laws.limited(gyroscopic(laws, spin, seconds));
            let turn = portable::unit_rotation(turning(laws, spin * seconds));
            self.rotation = portable::product(self.rotation, turn);
        }
        self.rotation = portable::unit_rotation(self.rotation);
        self.spin = portable::rotate(self.rotation, spin) * laws.spin_kept;
    }
}

/// The rotation, not yet of unit length, that an engine makes of an axis times an angle.
#[inline]
pub(super) fn turning(laws: &Laws, angle: Vec3A) -> Quat {
    let square = angle.length_squared() / 4.0;
    let (factor, w) = match laws.solver {
        Solver::Rapier => (0.5, 1.0),
        Solver::Bullet if 4.0 * square > BULLET_MAX_TURN * BULLET_MAX_TURN => {
            (BULLET_MAX_TURN_TAN / BULLET_MAX_TURN, 1.0)
        }
        // Padé's ratio for the tangent of the half angle. It needs no sine, so it is quick.
        Solver::Exact | Solver::PhysX | Solver::Jolt | Solver::Havok | Solver::Bullet => {
            (0.5 - square / 30.0, 1.0 - 0.4 * square)
        }
    };
    Quat::from_vec4(Vec4::from((angle * factor, w)))
}

/// An explicit step of Euler's equations, in the body's frame, that keeps the momentum's size.
#[inline]
fn gyroscopic(laws: &Laws, spin: Vec3A, seconds: f32) -> Vec3A {
    let momentum = laws.hull.inertia * spin;
    let stepped = momentum - portable::cross(spin, momentum) * seconds;
    let kept = momentum.length_squared() / stepped.length_squared();
    if kept.is_finite() { stepped * laws.inverse_inertia * kept.sqrt() } else { spin }
}

/// One step of Newton's method on the implicit form of those equations. It loses energy.
fn implicit_gyroscopic(laws: &Laws, spin: Vec3A) -> Vec3A {
    let inertia = laws.hull.inertia / laws.hull.inertia.max_element();
    let momentum = inertia * spin;
    let [x, y, z] = Vec3A::AXES.map(|axis| {
        inertia * axis
            + (portable::cross(spin, inertia * axis) - portable::cross(momentum, axis)) * laws.tick
    });
    let stepped =
        |inverse: Mat3| spin - Mat3A::from(inverse) * portable::cross(spin, momentum) * laws.tick;
    let stepped = Mat3::from_cols(x.into(), y.into(), z.into()).try_inverse().map_or(spin, stepped);
    // One step of Newton's method may overshoot at spins that no game has.
    stepped.clamp_length_max(2.0 * spin.length())
}
