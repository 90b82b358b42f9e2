//! A shortcut for the commonest tick: a ball lies on one plane and stays on it. Engines agree on
//! that, so it is worked out in one go.

use glam::Vec3A;

use super::super::body::Body;
use super::super::laws::{Laws, Solver};
use super::{rapier, remembered_share};
use crate::util::portable;

/// A ball lies on a plane if it is no further above it than this, in meters, and leaves it no
/// faster than this, in m/s.
const LYING: f32 = 1e-3;
const STILL: f32 = 1e-3;

/// Returns whether the tick was of that kind.
#[inline]
pub(super) fn step(body: &mut Body, laws: &Laws) -> bool {
    let Body { motion, planes } = body;
    let [plane] = &mut planes[..] else { return false };
    let normal = plane.normal;
    let radius = laws.hull.inner;
    let gain = laws.gravity * laws.tick;
    let weight = -gain.dot(normal);
    // A ball that rolls in rapier is forever falling onto its next point of contact.
    let still = if laws.solver == Solver::Rapier { weight } else { STILL };
    let lies = plane.last.pushed[0]
        && plane.last.rebounds[0] == 0.0
        && plane.height < radius + LYING
        && plane.parting(motion).abs() < still;
    if !(lies && weight > 0.0 && laws.hull.is_ball()) {
        return false;
    }
    let lever = match laws.solver {
        Solver::Rapier => radius - rapier::sinking(laws, motion.spin) / 2.0,
        Solver::Exact | Solver::PhysX | Solver::Jolt | Solver::Havok | Solver::Bullet => radius,
    };
    let before = (motion.velocity - plane.velocity).reject_from_normalized(normal);
    let mut velocity = before + gain + normal * weight;
    let mut spin = laws.limited(motion.spin);
    if laws.rolling_resistance > 0.0 {
        spin -= resistance(laws, normal, velocity, spin, weight);
    }
    let turning = laws.inverse_inertia.x * lever;
    let slip = velocity + portable::cross(normal, spin) * lever;
    let grip = (slip / -(1.0 + turning * lever)).clamp_length_max(plane.material.friction * weight);
    velocity += grip;
    spin += portable::cross(grip, normal) * turning;

    motion.moved += (before.midpoint(velocity) + plane.velocity) * laws.tick
        + (velocity - before) * laws.head_start;
    if laws.has_drag {
        let dragged = laws.dragged(velocity + plane.velocity) - plane.velocity;
        velocity = dragged.reject_from_normalized(normal);
    }
    motion.velocity = velocity + plane.velocity;
    motion.spin = spin * laws.spin_kept;
    let share = remembered_share(laws);
    plane.last.grip = grip * share;
    plane.last.impulses[0] = weight * share;
    true
}

/// The spin that rolling resistance takes away, under an impulse of `weight` from the plane.
pub(super) fn resistance(
    laws: &Laws,
    normal: Vec3A,
    velocity: Vec3A,
    spin: Vec3A,
    weight: f32,
) -> Vec3A {
    let radius = laws.hull.inner;
    let turning = laws.inverse_inertia.max_element() * radius;
    let rolling = spin + portable::cross(normal, velocity) * turning;
    rolling.clamp_length_max(laws.rolling_resistance * weight * (radius.recip() + turning))
}
