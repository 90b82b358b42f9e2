//! Jolt 5: speculative contacts with restitution. A fast body is cast to where it hits, takes one
//! impulse there, and loses the rest of the step.

use arrayvec::ArrayVec;

use super::super::body::{Body, MAX_PLANES};
use super::super::flight::Motion;
use super::super::laws::Laws;
use super::super::shape::MAX_POINTS;
use super::contact::{Friction, Manifold, Manifolds, Row, gather_within_reach};
use crate::util::portable;

const PASSES: usize = 10;
/// A body is cast if it moves this share of its inner radius in a step, and may sink by the second.
const FAST: f32 = 0.75;
const CAST_DEPTH: f32 = 0.25;
/// It is left to lie this many meters deep. Of what is deeper, a step undoes this share.
const SLOP: f32 = 0.02;
const CORRECTION: f32 = 0.36;

pub(super) fn step(body: &mut Body, laws: &Laws) {
    body.motion.apply_forces(laws);
    let inverse_inertia = &laws.inverse_inertia_at(body.motion.rotation);
    let mut manifolds = Manifolds::new();
    gather_within_reach(body, laws, inverse_inertia, &mut manifolds);
    let motion = &mut body.motion;
    let mut frictions = ArrayVec::<ArrayVec<Friction, MAX_POINTS>, MAX_PLANES>::new();
    for manifold in &mut manifolds {
        aim(laws, manifold);
        let plane = &manifold.plane;
        let friction = |arm| Friction::new(plane, arm, glam::Vec3A::ZERO, inverse_inertia);
        frictions.push(manifold.points.iter().map(|point| friction(point.arm)).collect());
        for point in &mut manifold.points {
            point.normal.set(motion, plane.last.impulses[point.slot]);
        }
    }
    for _ in 0..if laws.hull.is_ball() && manifolds.len() == 1 { 2 } else { PASSES } {
        for (manifold, frictions) in manifolds.iter_mut().zip(&mut frictions) {
            let coefficient = manifold.plane.material.friction;
            for (point, friction) in manifold.points.iter().zip(frictions) {
                friction.brake(motion, coefficient * point.normal.impulse);
            }
            manifold.push(motion);
        }
    }
    manifolds.iter().for_each(|manifold| manifold.remember(&mut body.planes));

    motion.spin = laws.limited(motion.spin);
    motion.turn(laws, laws.tick);
    let start = *motion;
    motion.moved += motion.velocity * laws.tick;
    if motion.velocity.length() * laws.tick > FAST * laws.hull.inner {
        cast(body, laws, &start);
    }
    for plane in &body.planes {
        let height = plane.height_after(body.motion.moved - start.moved, laws.tick);
        let deep = laws.hull.extent(body.motion.rotation, plane.normal) - height - SLOP;
        body.motion.moved += plane.normal * (deep.max(0.0) * CORRECTION);
    }
}

/// A point bounces if it would hit within the step. Otherwise it may close its gap.
fn aim(laws: &Laws, manifold: &mut Manifold) {
    let plane = &manifold.plane;
    let restitution = plane.material.restitution;
    let pull = (-laws.gravity.dot(plane.normal) * laws.tick).max(0.0);
    for point in &mut manifold.points {
        let closing = point.gap.max(0.0) / laws.tick;
        let bounces = restitution > 0.0 && point.approach > closing.max(laws.bounce_threshold);
        point.target = if bounces { restitution * (point.approach - pull) } else { -closing };
    }
}

/// The body has already turned, and moves in a straight line from `start`.
fn cast(body: &mut Body, laws: &Laws, start: &Motion) {
    let depth = SLOP.min(CAST_DEPTH * laws.hull.inner);
    let by = body.motion.moved - start.moved;
    let hits = body.planes.iter().enumerate().filter_map(|(index, plane)| {
        let closing = plane.height - plane.height_after(by, laws.tick);
        let share = (plane.gap(laws, start).max(0.0) + depth) / closing;
        (closing > 0.0 && share < 1.0).then_some((index, share))
    });
    let Some((index, share)) = hits.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    let plane = &mut body.planes[index];
    let motion = &mut body.motion;
    motion.moved = start.moved + by * share;

    let points = laws.hull.lowest_points(motion.rotation, plane.normal);
    let height = |slot: &usize| points[*slot].dot(plane.normal);
    let slot = (0..points.len()).min_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0);
    let inverse_inertia = &laws.inverse_inertia_at(motion.rotation);
    let mut normal = Row::new(plane.normal, points[slot], plane.velocity, inverse_inertia);
    let approach = -normal.speed(motion);
    let slip = motion.velocity - plane.velocity + portable::cross(motion.spin, points[slot]);
    let bounces = approach > laws.bounce_threshold;
    normal.push(motion, if bounces { plane.material.restitution * approach } else { 0.0 });
    let Friction([mut along, _]) = Friction::new(plane, points[slot], slip, inverse_inertia);
    along.brake(motion, plane.material.friction * normal.impulse);
    motion.spin = laws.limited(motion.spin);
    plane.last.pushed[slot] = true;
}
