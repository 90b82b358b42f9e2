//! Bullet 3: contacts begin only where the body touches. A fast one is first slowed, at its center
//! and with no restitution, so that a small ball in it stops at the surface.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::super::body::{Body, MAX_PLANES};
use super::super::flight::Motion;
use super::super::laws::Laws;
use super::super::shape::MAX_POINTS;
use super::contact::{Friction, Manifold, Manifolds, Point, Row, gather_within_reach};
use crate::util::portable;

const PASSES: usize = 10;
/// The ball that is swept, as a share of the inner radius. Bullet leaves it to the game.
const SWEPT: f32 = 0.5;
/// The share of a depth that a step undoes.
const CORRECTION: f32 = 0.08;

pub(super) fn step(body: &mut Body, laws: &Laws) {
    let start = body.motion;
    let inverse_inertia = &laws.inverse_inertia_at(start.rotation);
    let mut manifolds = Manifolds::new();
    gather_within_reach(body, laws, inverse_inertia, &mut manifolds);
    for manifold in &mut manifolds {
        let restitution = manifold.plane.material.restitution;
        for point in &mut manifold.points {
            let bounces = point.approach > laws.bounce_threshold;
            let closing = point.gap.max(point.gap * CORRECTION) / laws.tick;
            point.target = if bounces { restitution * point.approach } else { 0.0 } - closing;
        }
    }
    let mut predicted = predict(body, laws, &start);
    body.motion.apply_forces(laws);
    let motion = &mut body.motion;
    let mut frictions = ArrayVec::<ArrayVec<Friction, MAX_POINTS>, { MAX_PLANES + 1 }>::new();
    for Manifold { plane, points, .. } in manifolds.iter().chain(&predicted) {
        let friction = |point: &Point| {
            let slip = motion.velocity - plane.velocity + portable::cross(motion.spin, point.arm);
            Friction::new(plane, point.arm, slip, inverse_inertia)
        };
        frictions.push(points.iter().map(friction).collect());
    }
    for _ in 0..PASSES {
        manifolds.iter_mut().chain(&mut predicted).for_each(|manifold| manifold.push(motion));
        for (manifold, frictions) in manifolds.iter().chain(&predicted).zip(&mut frictions) {
            for (point, friction) in manifold.points.iter().zip(frictions) {
                let limit = manifold.plane.material.friction * point.normal.impulse;
                friction.brake(motion, limit);
            }
        }
    }
    manifolds.iter().chain(&predicted).for_each(|manifold| manifold.remember(&mut body.planes));
    motion.moved += motion.velocity * laws.tick;
    motion.turn(laws, laws.tick);
}

/// A contact at the body's center with the first plane that the swept ball would hit.
fn predict(body: &Body, laws: &Laws, start: &Motion) -> Option<Manifold> {
    let hits = body.planes.iter().enumerate().filter_map(|(index, plane)| {
        let gap = (plane.height - SWEPT * laws.hull.inner).max(0.0);
        let approach = -plane.parting(start);
        (approach * laws.tick > gap).then_some((index, gap, approach))
    });
    let (index, gap, approach) = hits.min_by(|a, b| (a.1 / a.2).total_cmp(&(b.1 / b.2)))?;
    let plane = body.planes[index];
    let arm = Vec3A::ZERO;
    let normal = Row::new(plane.normal, arm, plane.velocity, &glam::Mat3A::ZERO);
    let point = Point { slot: 0, arm, gap, normal, approach, target: -gap / laws.tick };
    Some(Manifold { index, plane, points: [point].into_iter().collect() })
}
