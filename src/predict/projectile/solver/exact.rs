//! The textbook's motion: the body flies to the moment of an impact, which takes no time.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::super::body::{Body, MAX_PLANES, Plane};
use super::super::flight::Motion;
use super::super::laws::Laws;
use super::contact::{Anchor, Manifolds, PatchFriction, gather};
use super::{Impact, Tick, lifts};
use crate::util::portable;

/// Passes over the contacts, each of which can undo another.
const PASSES: usize = 8;
/// A plane is touched within this share of the inner radius.
const TOUCHING: f32 = 2e-3;
/// The slowest approach that is an impact, in m/s.
const LEAST_IMPACT: f32 = 1e-4;

/// Runs a tick, or its part before an impact, or that impact.
pub(super) fn step(body: &mut Body, laws: &Laws, bounces: bool) -> Tick {
    let start = body.motion;
    let touching = TOUCHING * laws.hull.inner;
    let is_struck = |plane: &Plane| {
        !plane.is_pressed()
            && plane.gap(laws, &start) <= touching
            && approach(laws, &start, plane) > LEAST_IMPACT
    };
    if let Some(index) = body.planes.iter().position(is_struck) {
        let speed = (-body.planes[index].parting(&start)).max(0.0);
        if bounces {
            strike(body, laws, index);
        }
        return Tick { seconds: 0.0, impact: Some(Impact { plane: index, speed }), abrupt: true };
    }

    slide(body, laws, touching);
    let free = body.planes.iter().filter(|plane| !plane.is_pressed());
    let touches =
        free.filter_map(|it| Some((it, it.touch_share(laws, &start, &body.motion, 0.0)?)));
    let Some((plane, share)) = touches.min_by(|a, b| a.1.total_cmp(&b.1)) else {
        return Tick::smooth(laws.tick);
    };
    // The body speeds up or slows down along the chord, so time is not in step with the way.
    let end = body.motion;
    let first = -plane.parting(&start) * laws.tick;
    let whole = plane.height - plane.height_after(end.moved - start.moved, laws.tick);
    let root = (first * first + 4.0 * (whole - first) * share * whole).sqrt();
    let elapsed = 2.0 * share * whole / (first + root);
    let elapsed = if laws.hull.is_ball() && elapsed > 0.0 { elapsed.min(1.0) } else { share };
    body.motion.go_back(&start, share);
    body.motion.velocity = start.velocity.lerp(end.velocity, elapsed);
    body.motion.spin = start.spin.lerp(end.spin, elapsed);
    Tick::smooth(elapsed * laws.tick)
}

/// The speed at which the point that is nearest to a plane moves into it.
fn approach(laws: &Laws, motion: &Motion, plane: &Plane) -> f32 {
    let points = laws.hull.lowest_points(motion.rotation, plane.normal);
    let height = |point: &Vec3A| point.dot(plane.normal);
    let nearest = points.into_iter().min_by(|a, b| height(a).total_cmp(&height(b)));
    -plane.parting(motion)
        - portable::cross(motion.spin, nearest.unwrap_or_default()).dot(plane.normal)
}

/// Bounces off a plane, or settles onto it if the impact is too soft for that.
fn strike(body: &mut Body, laws: &Laws, index: usize) {
    let plane = body.planes[index];
    let bounces = lifts(laws, &plane, approach(laws, &body.motion, &plane));
    let restitution = if bounces { plane.material.restitution } else { 0.0 };
    if laws.scaled && bounces {
        let arriving = body.motion.velocity - plane.velocity;
        body.motion.velocity = plane.velocity + arriving.reflect(plane.normal) * restitution;
        return;
    }
    let mut alone = Body { motion: body.motion, planes: [plane].into_iter().collect() };
    let reach = plane.gap(laws, &body.motion).max(0.0) + TOUCHING * laws.hull.inner;
    solve(&mut alone, laws, |_| reach, |_, approach| restitution * approach.max(0.0));
    body.motion = Motion { spin: laws.limited(alone.motion.spin), ..alone.motion };
    body.planes[index].last.pushed[0] = !bounces;
}

/// A whole tick, along the planes that the body lies on or touches.
fn slide(body: &mut Body, laws: &Laws, touching: f32) {
    let start = body.motion;
    let holds = |plane: &Plane| {
        let leaves = plane.parting(&start) > -laws.gravity.dot(plane.normal).min(0.0) * laws.tick;
        plane.is_pressed() || plane.gap(laws, &start) <= touching && !leaves
    };
    if !body.planes.iter().any(holds) {
        return body.motion.fly(laws);
    }
    body.motion.apply_forces(laws);
    body.motion.wobble(laws, laws.tick);
    let reach = |plane: &Plane| if holds(plane) { laws.hull.outer } else { f32::NEG_INFINITY };
    solve(body, laws, reach, |gap, _| -gap.max(0.0) / laws.tick);

    // The mean velocity is exact for even forces, but only the last one keeps out of the planes.
    let motion = &mut body.motion;
    let mut pressed = body.planes.iter().filter(|plane| plane.is_pressed());
    let lag = match (pressed.next(), pressed.next()) {
        (None, _) => start.velocity - motion.velocity,
        (Some(only), None) => {
            (start.velocity - motion.velocity).reject_from_normalized(only.normal)
        }
        (Some(_), Some(_)) => Vec3A::ZERO,
    };
    motion.moved += (motion.velocity + lag / 2.0) * laws.tick;
    motion.turn(laws, laws.tick);
    for plane in body.planes.iter().filter(|plane| plane.is_pressed()) {
        let height = plane.height_after(motion.moved - start.moved, laws.tick);
        let sunk = laws.hull.extent(motion.rotation, plane.normal) - height;
        motion.moved += plane.normal * sunk.max(0.0);
    }
}

/// Solves the contacts, with Coulomb's friction. `target` makes a point's least speed from its gap
/// and its approach.
fn solve(
    body: &mut Body,
    laws: &Laws,
    reach: impl Fn(&Plane) -> f32,
    target: impl Fn(f32, f32) -> f32,
) {
    let inverse_inertia = &laws.inverse_inertia_at(body.motion.rotation);
    let mut manifolds = Manifolds::new();
    gather(
        body,
        laws,
        |plane, it| it.gap <= reach(plane),
        Anchor::OnBody,
        inverse_inertia,
        &mut manifolds,
    );
    let motion = &mut body.motion;
    for manifold in &mut manifolds {
        manifold.points.iter_mut().for_each(|it| it.target = target(it.gap, it.approach));
        // A point that is well clear of the plane must not draw the friction's middle aside.
        manifold
            .points
            .retain(|it| it.gap <= TOUCHING * laws.hull.inner || -it.approach < it.target);
    }
    manifolds.retain(|manifold| !manifold.points.is_empty());
    let friction = |manifold| PatchFriction::new(manifold, inverse_inertia);
    let mut frictions: ArrayVec<_, MAX_PLANES> = manifolds.iter().map(friction).collect();
    let is_simple = laws.hull.is_ball() && manifolds.len() == 1;
    for _ in 0..if is_simple { 1 } else { PASSES } {
        for (manifold, friction) in manifolds.iter_mut().zip(&mut frictions) {
            manifold.push(motion);
            friction.brake(motion, manifold);
        }
    }
    for manifold in &mut manifolds {
        manifold.push(motion);
        manifold.remember(&mut body.planes);
    }
}
