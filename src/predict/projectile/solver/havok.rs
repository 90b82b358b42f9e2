//! Havok, as measured, since its source is closed. One step stops a body at the surface, with no
//! friction. The next bounces it, with as much friction as the first one's impulse allows.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3A};

use super::super::body::{Body, MAX_PLANES, Plane};
use super::super::flight::{Motion, turning};
use super::super::laws::{Laws, SUBSTEPS};
use super::contact::{Anchor, Manifold, Manifolds, PatchFriction, gather};
use crate::util::portable;

/// The share of a depth that a step undoes.
const CORRECTION: f32 = 0.05;
/// The share of the step's error so far, in sliding or in a bounce, that a substep tries to undo.
const CATCHING_UP: f32 = 0.6;
/// Friction about the normal acts at this share of the points' distance from their middle, and a
/// substep takes off at most the second share of that spin.
const TWIST_RADIUS: f32 = 0.5;
const TWIST_RATE: f32 = 0.4;

/// A manifold's friction, and the sum of its slip over the substeps so far.
struct Grip {
    friction: PatchFriction,
    slid: Vec2,
}

pub(super) fn step(body: &mut Body, laws: &Laws) {
    let start = body.motion;
    let inverse_inertia = &laws.inverse_inertia_at(start.rotation);
    let mut manifolds = Manifolds::new();
    // It looks as far as the body can get in the step, and sees all the points if it sees one.
    let sees = |plane: &Plane, _: &_| {
        plane.gap(laws, &start) < laws.reach + (-plane.parting(&start)).max(0.0) * laws.tick
    };
    gather(body, laws, sees, Anchor::OnBody, inverse_inertia, &mut manifolds);
    if manifolds.is_empty() {
        return body.motion.fly(laws);
    }
    let mut grips = ArrayVec::<_, MAX_PLANES>::new();
    for manifold in &mut manifolds {
        manifold.points.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap));
        // The target holds the present gap during the substeps.
        manifold.points.iter_mut().for_each(|it| it.target = it.gap.max(it.gap * CORRECTION));
        grips.push(Grip {
            friction: PatchFriction::new(manifold, inverse_inertia),
            slid: Vec2::ZERO,
        });
    }
    let seconds = laws.tick / SUBSTEPS as f32;
    let motion = &mut body.motion;
    let mut mean_spin = Vec3A::ZERO;
    for _ in 0..SUBSTEPS {
        motion.velocity += laws.gravity * seconds;
        for (manifold, grip) in manifolds.iter_mut().zip(&mut grips) {
            push(motion, manifold, seconds);
            rub(motion, manifold, grip);
        }
        motion.spin = laws.limited(motion.spin);
        motion.moved += motion.velocity * seconds;
        mean_spin += motion.spin / SUBSTEPS as f32;
        for (Manifold { plane, points, .. }, grip) in manifolds.iter_mut().zip(&mut grips) {
            grip.slid += grip.friction.sliding.slip(motion);
            for point in points {
                let rebound = plane.last.rebounds[point.slot];
                point.target += (point.normal.speed(motion) - rebound) * seconds;
            }
        }
    }

    // The spin is solved in the body's frame, so it turns with the body. After a bounce the mean
    // of the substeps' is kept instead, if that is less.
    let last_spin = std::mem::replace(&mut motion.spin, mean_spin);
    motion.turn(laws, laws.tick);
    let bounced = manifolds.iter().any(|it| it.plane.last.rebounds.iter().any(|&it| it > 0.0));
    if !bounced || last_spin.length_squared() <= mean_spin.length_squared() {
        motion.spin = portable::rotate(
            portable::unit_rotation(turning(laws, mean_spin * laws.tick)),
            last_spin,
        );
    }
    motion.velocity = laws.dragged(motion.velocity);
    motion.spin *= laws.spin_kept;
    for manifold in &manifolds {
        manifold.remember(&mut body.planes);
        note_rebounds(laws, manifold, &mut body.planes[manifold.index]);
    }
}

fn push(motion: &mut Motion, manifold: &mut Manifold, seconds: f32) {
    for point in &mut manifold.points {
        let rebound = manifold.plane.last.rebounds[point.slot];
        let closing = point.target / seconds;
        point
            .normal
            .push(motion, rebound - closing * if rebound > 0.0 { CATCHING_UP } else { 1.0 });
    }
}

/// Each substep has its share of the last step's impulses, for sliding and twisting together.
fn rub(motion: &mut Motion, manifold: &Manifold, Grip { friction, slid }: &mut Grip) {
    let Plane { material, last, .. } = &manifold.plane;
    let limit = material.friction * last.impulses.iter().sum::<f32>() / SUBSTEPS as f32;
    if limit <= 0.0 {
        return;
    }
    let sliding = friction.sliding.cancelling(friction.sliding.slip(motion) + *slid * CATCHING_UP);
    let radius = TWIST_RADIUS * friction.radii.iter().sum::<f32>() / manifold.points.len() as f32;
    let twist =
        if radius > 0.0 { TWIST_RATE * friction.twist.needed(motion, 0.0) / radius } else { 0.0 };
    let share = (limit / sliding.extend(twist).length()).min(1.0);
    friction.sliding.0[0].apply(motion, sliding.x * share);
    friction.sliding.0[1].apply(motion, sliding.y * share);
    friction.twist.apply(motion, twist * radius * share);
}

/// A point that was stopped, or would have been, bounces in the next step.
fn note_rebounds(laws: &Laws, manifold: &Manifold, plane: &mut Plane) {
    let pull = -laws.gravity.dot(plane.normal) * laws.tick;
    for point in &manifold.points {
        let hits = point.normal.impulse > 0.0 || point.approach * laws.tick > point.gap;
        let bounced = manifold.plane.last.rebounds[point.slot] > 0.0;
        if hits && !bounced && point.approach > laws.bounce_threshold {
            let speed = (point.approach - pull).max(0.0);
            plane.last.rebounds[point.slot] = plane.material.restitution * speed;
        }
    }
}
