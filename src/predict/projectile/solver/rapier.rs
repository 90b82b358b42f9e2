//! rapier 0.36: four substeps of soft contacts, then restitution. A fast body is stopped where it
//! touches, keeps its velocity, and bounces in the next step.

use arrayvec::ArrayVec;
use glam::{Quat, Vec3A};

use super::super::body::{Body, MAX_PLANES, Plane};
use super::super::flight::{Motion, turning};
use super::super::laws::{Laws, SUBSTEPS};
use super::contact::{Anchor, Manifold, Manifolds, PatchFriction, Point, gather};
use super::rapier_ball;
use super::spring::Spring;
use crate::util::portable;

/// Its sweeps stop a body this many meters inside what it hits.
const SLOP: f32 = 0.005;
/// A rolling ball sinks this many meters for each radian that it turns in a step, up to twice the
/// slop. Its contact point turns with it, and so seems to lift off.
const SINKING: f32 = 0.0055;

/// How many meters a ball is sunk while it rolls with this spin.
pub(super) fn sinking(laws: &Laws, spin: Vec3A) -> f32 {
    (spin.length() * laws.tick * SINKING).min(2.0 * slop(laws))
}

fn slop(laws: &Laws) -> f32 {
    SLOP.min(laws.hull.inner / 4.0)
}

pub(super) fn step(body: &mut Body, laws: &Laws) {
    let start = body.motion;
    match &mut body.planes[..] {
        [plane] if laws.hull.is_ball() && plane.gap(laws, &start) < laws.reach => {
            rapier_ball::step(&mut body.motion, plane, laws);
        }
        _ => solve(body, laws),
    }
    // A sweep does not stop a body that is in the surface already.
    let was_clear = |&(index, _): &(usize, f32)| body.planes[index].gap(laws, &start) > 0.0;
    if let Some((_, share)) = body.first_touch(laws, &start, slop(laws)).filter(was_clear) {
        body.motion.go_back(&start, share);
    }
}

fn solve(body: &mut Body, laws: &Laws) {
    let start = body.motion;
    let inverse_inertia = &laws.inverse_inertia_at(start.rotation);
    let mut manifolds = Manifolds::new();
    // Once one point is within reach, so is any that will be after the step.
    let sees = |plane: &Plane, point: &Point| {
        point.gap < laws.reach
            || point.gap - point.approach * laws.tick < laws.reach
                && plane.gap(laws, &start) < laws.reach
    };
    gather(body, laws, sees, Anchor::Midway, inverse_inertia, &mut manifolds);
    if manifolds.is_empty() {
        body.motion.fly(laws);
    } else {
        let friction = |manifold| PatchFriction::new(manifold, inverse_inertia);
        let mut frictions: ArrayVec<_, MAX_PLANES> = manifolds.iter().map(friction).collect();
        substeps(body, laws, &mut manifolds, &mut frictions);
        for (manifold, friction) in manifolds.iter_mut().zip(&frictions) {
            bounce(body, laws, manifold);
            manifold.remember(&mut body.planes);
            let last = &mut body.planes[manifold.index].last;
            last.grip = friction.sliding.impulse();
            last.twist = friction.twist.impulse;
        }
        body.motion.velocity = laws.dragged(body.motion.velocity);
        body.motion.spin *= laws.spin_kept;
    }
}

fn substeps(
    body: &mut Body,
    laws: &Laws,
    manifolds: &mut [Manifold],
    frictions: &mut [PatchFriction],
) {
    let seconds = laws.tick / SUBSTEPS as f32;
    let spring = Spring::new(seconds);
    let Body { motion, planes } = body;
    let start = *motion;
    let mut turned = Quat::IDENTITY;
    for manifold in manifolds.iter_mut() {
        let last = manifold.plane.last;
        // The target holds the present gap during the substeps.
        for point in &mut manifold.points {
            point.normal.impulse = last.impulses[point.slot];
            point.target = point.gap;
        }
    }
    for substep in 1..=SUBSTEPS {
        motion.velocity += laws.gravity * seconds;
        motion.wobble(laws, seconds);
        for (manifold, friction) in manifolds.iter().zip(frictions.iter_mut()) {
            warm_start(motion, manifold, friction, substep == 1);
        }
        for point in manifolds.iter_mut().flat_map(|it| &mut it.points) {
            let impulse = spring.impulse(point.target, |speed| point.normal.needed(motion, speed));
            point.normal.set(motion, impulse);
        }

        motion.spin = laws.limited(motion.spin);
        motion.moved += motion.velocity * seconds;
        turned = portable::unit_rotation(portable::product(
            turning(laws, motion.spin * seconds),
            turned,
        ));
        if !laws.hull.is_ball() {
            motion.rotation = portable::product(turned, start.rotation);
        }

        for (manifold, friction) in manifolds.iter_mut().zip(frictions.iter_mut()) {
            let plane = &manifold.plane;
            let elapsed = substep as f32 * seconds;
            let risen = plane.height_after(motion.moved - start.moved, elapsed) - plane.height;
            // A contact point is fixed to the body, even to a ball, and turns with it.
            let tilt = portable::rotate(turned.conjugate(), plane.normal) - plane.normal;
            for point in &mut manifold.points {
                point.target = point.gap + risen + tilt.dot(point.arm);
                point.normal.push(motion, -point.target.max(0.0) * spring.rate);
                planes[manifold.index].last.pushed[point.slot] |= point.normal.impulse > 0.0;
            }
            friction.brake(motion, manifold);
        }
    }
    motion.rotation = portable::unit_rotation(motion.rotation);
}

/// Each substep begins with the impulses of the one before.
#[inline]
fn warm_start(motion: &mut Motion, manifold: &Manifold, friction: &mut PatchFriction, first: bool) {
    manifold.points.iter().for_each(|point| point.normal.apply(motion, point.normal.impulse));
    if first {
        let last = &manifold.plane.last;
        friction.sliding.set(motion, last.grip);
        friction.twist.set(motion, if manifold.points.len() > 1 { last.twist } else { 0.0 });
    } else {
        let [a, b] = &friction.sliding.0;
        [a, b, &friction.twist].into_iter().for_each(|row| row.apply(motion, row.impulse));
    }
}

/// Only a point that the last step did not push bounces.
fn bounce(body: &mut Body, laws: &Laws, manifold: &mut Manifold) {
    let restitution = manifold.plane.material.restitution;
    let pushed = body.planes[manifold.index].last.pushed;
    for point in manifold.points.iter_mut().filter(|point| pushed[point.slot]) {
        let is_new = !manifold.plane.last.pushed[point.slot];
        if is_new && restitution > 0.0 && point.approach > laws.bounce_threshold {
            point.normal.push(&mut body.motion, restitution * point.approach);
        }
    }
}
