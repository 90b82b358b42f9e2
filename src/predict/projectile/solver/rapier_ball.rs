//! A shortcut: rapier's step for a ball at one plane. It gives what the general step gives.
//!
//! A push along the normal does not turn a ball, and its friction is the same in every direction, so
//! plain numbers stand in for rows and matrices.

use glam::{Quat, Vec3A};

use super::super::body::{LastTick, Plane};
use super::super::flight::{Motion, turning};
use super::super::laws::{Laws, SUBSTEPS};
use super::spring::Spring;
use crate::util::portable;

/// Solves the contact, which rapier sees, and moves the ball.
#[inline]
pub(super) fn step(motion: &mut Motion, plane: &mut Plane, laws: &Laws) {
    let seconds = laws.tick / SUBSTEPS as f32;
    let spring = Spring::new(seconds);
    let Plane { normal, material, last, .. } = *plane;
    let first_gap = plane.height - laws.hull.inner;
    let lever = laws.hull.inner + first_gap / 2.0;
    let twirl = laws.inverse_inertia.x * lever;
    let mass = (1.0 + twirl * lever).recip();
    let approach = -plane.parting(motion);

    // Speeds count from the plane's, and are split into the parts off it and along it.
    let mut rise = -approach;
    let mut slide = motion.velocity - plane.velocity - normal * rise;
    let fall = laws.gravity.dot(normal) * seconds;
    let drift = laws.gravity * seconds - normal * fall;
    let (mut risen, mut slid) = (0.0, Vec3A::ZERO);
    let mut spin = motion.spin;
    let mut turned = Quat::IDENTITY;
    let mut gap = first_gap;
    let mut load = 0.0;
    let mut grip = last.grip.reject_from_normalized(normal);
    let mut pushed = false;
    for _ in 0..SUBSTEPS {
        // Friction starts from that of the substep before.
        slide += drift + grip;
        spin = laws.limited(spin + portable::cross(grip, normal) * twirl);
        let unpushed = rise + fall;
        risen += (unpushed + spring.impulse(gap, |speed| speed - unpushed)) * seconds;
        slid += slide * seconds;
        turned = portable::product(turning(laws, spin * seconds), turned);

        // The contact point is fixed to the ball, and turns away with it.
        let tilt = 2.0 * turned.xyz().cross(normal.into()).length_squared()
            / portable::rotation_length_squared(turned);
        gap = first_gap + risen + lever * tilt;
        load = (-gap.max(0.0) * spring.rate - unpushed).max(0.0);
        rise = unpushed + load;
        pushed |= load > 0.0;
        let slip = slide + portable::cross(normal, spin) * lever;
        let change = (grip - slip * mass).clamp_length_max(material.friction * load) - grip;
        grip += change;
        slide += change;
        spin += portable::cross(change, normal) * twirl;
    }
    if pushed && !last.pushed[0] && material.restitution > 0.0 && approach > laws.bounce_threshold {
        let more = (material.restitution * approach - rise).max(-load);
        (rise, load) = (rise + more, load + more);
    }

    motion.moved += slid + normal * risen + plane.velocity * laws.tick;
    motion.velocity = laws.dragged(slide + normal * rise + plane.velocity);
    motion.spin = spin * laws.spin_kept;
    plane.last = LastTick { grip, ..LastTick::default() };
    (plane.last.pushed[0], plane.last.impulses[0]) = (pushed || load > 0.0, load);
}
