//! PhysX 5 with its PGS solver: speculative contacts with restitution. A fast body is swept to where
//! it hits, bounces there with no friction and no change of spin, and loses the rest of the step.

use arrayvec::ArrayVec;

use super::super::body::{Body, MAX_PLANES};
use super::super::flight::Motion;
use super::super::laws::Laws;
use super::contact::{Friction, Manifold, Manifolds, gather_within_reach};

/// Passes that decide where the body moves. One more decides the velocity that it keeps.
const PASSES: usize = 4;
/// Friction is left out of the first of them.
const FRICTION_PASSES: usize = 3;
/// The share of a gap, or of a depth, that a step may close.
const CORRECTION: f32 = 0.8;

pub(super) fn step(body: &mut Body, laws: &Laws) {
    body.motion.apply_forces(laws);
    let start = body.motion;
    let inverse_inertia = &laws.inverse_inertia_at(start.rotation);
    let mut manifolds = Manifolds::new();
    gather_within_reach(body, laws, inverse_inertia, &mut manifolds);
    let motion = &mut body.motion;
    let mut frictions = ArrayVec::<ArrayVec<Friction, 2>, MAX_PLANES>::new();
    for manifold in &mut manifolds {
        aim(laws, manifold, true);
        let plane = &manifold.plane;
        let friction = |arm| Friction::new(plane, arm, start.velocity, inverse_inertia);
        frictions.push(manifold.points.iter().take(2).map(|it| friction(it.arm)).collect());
    }
    let mut pass = |motion: &mut Motion, manifolds: &mut Manifolds, rubs: bool| {
        for (manifold, anchors) in manifolds.iter_mut().zip(&mut frictions) {
            manifold.push(motion);
            let share = if rubs { (anchors.len() as f32).recip() } else { 0.0 };
            let limit = manifold.plane.material.friction * manifold.load() * share;
            // Each direction has the whole limit: a pyramid, not a cone.
            anchors.iter_mut().flat_map(|it| &mut it.0).for_each(|row| row.brake(motion, limit));
        }
    };
    for left in (0..PASSES).rev() {
        pass(motion, &mut manifolds, left < FRICTION_PASSES);
    }
    motion.moved += motion.velocity * laws.tick;
    motion.turn(laws, laws.tick);
    manifolds.iter_mut().for_each(|manifold| aim(laws, manifold, false));
    pass(motion, &mut manifolds, true);
    manifolds.iter().for_each(|manifold| manifold.remember(&mut body.planes));
    sweep(body, laws, &start);
}

/// A point bounces if it would hit within the step. Otherwise it may close most of its gap.
fn aim(laws: &Laws, manifold: &mut Manifold, undoes_depth: bool) {
    let restitution = manifold.plane.material.restitution;
    for point in &mut manifold.points {
        let closing = point.gap / laws.tick;
        point.target = if restitution > 0.0 && point.approach > closing.max(laws.bounce_threshold) {
            restitution * point.approach
        } else if closing > 0.0 || undoes_depth {
            -closing * CORRECTION
        } else {
            0.0
        };
    }
}

fn sweep(body: &mut Body, laws: &Laws, start: &Motion) {
    let by = body.motion.moved - start.moved;
    let turned = Motion { rotation: body.motion.rotation, ..*start };
    let hits = body.planes.iter().enumerate().filter_map(|(index, plane)| {
        let closing = plane.height - plane.height_after(by, laws.tick);
        let share = plane.gap(laws, &turned).max(0.0) / closing;
        // Only a body that moves its own inner radius into the plane is swept.
        (closing > laws.hull.inner && share < 1.0).then_some((index, share))
    });
    let Some((index, share)) = hits.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    let plane = &mut body.planes[index];
    let motion = &mut body.motion;
    motion.go_back(start, share);
    motion.velocity -= plane.normal * (plane.parting(motion) * (1.0 + plane.material.restitution));
    plane.last.pushed[0] = true;
}
