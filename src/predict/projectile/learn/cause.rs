//! Tells what moved a body over a span: the air, the level, or something that is not known.

use glam::Vec3;

use super::span::{Face, Sort, Span};
use crate::level::Collision;
use crate::predict::Physics;
use crate::util::work::{self, Meter};

/// An acceleration that differs from gravity by less than this share of it is flight for sure. One
/// that differs by less than so many m/s² may be flight under forces that are yet to be learned.
const SURELY_FLIGHT: f32 = 0.1;
const MAYBE_FLIGHT: f32 = 30.0;
/// A body in the air that is slower than this, in m/s, and falls by less than this, in m/s², is held.
const HAND_SPEED: f32 = 10.0;
const LEAST_FALL: f32 = 1.0;
/// A surface pushes within 70° of its normal, whose cosine this is.
const CONE: f32 = 0.34;
/// Surfaces are looked for this many meters beyond the body and its way, since its size may be wrong.
const REACH: f32 = 0.3;
/// An edge is looked for with a ball this many meters larger than the body.
const EDGE_REACH: f32 = 0.1;
/// Gaining more speed than this, in m/s, is a kick, and getting so many meters further is a teleport.
const KICK: f32 = 1.0;
const TELEPORT: f32 = 0.25;
/// A push of over this many times the weight is an impact.
const IMPACT: f32 = 2.0;
/// Below this speed in m/s a body shows nothing but its size.
const AT_REST: f32 = 0.02;

pub(super) enum Cause {
    Physics(Sort),
    Rest,
    /// An edge or a corner, which flat faces cannot stand for.
    Unclear,
    /// A kick, a catch, a teleport, or a bounce off what is not in the level.
    Meddling,
}

/// Also gives the span, which began at `origin`, the faces that it met.
pub(super) fn find(
    span: &mut Span,
    origin: Vec3,
    physics: &Physics,
    level: &dyn Collision,
    meter: &Meter,
) -> Cause {
    let Span { start, end, seconds, .. } = *span;
    let (down, gravity) = physics.gravity.normalize_and_length();
    let outer = physics.outer_radius();
    let weight = gravity * seconds;
    let speed = start.velocity.length().max(end.velocity.length());
    let air = start.velocity.midpoint(end.velocity) - span.wind;
    let drag = air * (physics.linear_damping + physics.quadratic_drag * air.length());
    let push = end.velocity - start.velocity - (physics.gravity - drag) * seconds;
    if end.position.length() > (speed + weight) * seconds * 1.5 + TELEPORT {
        return Cause::Meddling;
    }
    if push.length() <= SURELY_FLIGHT * weight {
        return Cause::Physics(Sort::Flight);
    }

    let against = -push.normalize_or_zero();
    let flown = (start.velocity + physics.gravity * (seconds / 2.0)) * seconds;
    let reach = outer + REACH + flown.length();
    let look = |from: Vec3, way: Vec3, radius: f32| {
        meter.add(work::RAY);
        let hit = level.sweep(origin + from, origin + from + way * reach, radius)?;
        let height = -(from + way * (reach * hit.fraction)).dot(hit.normal);
        Some(Face { normal: hit.normal, height, surface: hit.surface })
    };
    let rays = [
        (Vec3::ZERO, against),
        (end.position, against),
        (Vec3::ZERO, flown.normalize_or_zero()),
        (end.position, down),
    ];
    for face in rays.into_iter().filter_map(|(from, way)| look(from, way, 0.0)) {
        let is_outside = face.height.min(face.height + end.position.dot(face.normal)) > 0.0;
        let is_near = face.height + flown.dot(face.normal).min(0.0) < outer + REACH;
        let is_new = span.faces.0.iter().all(|it| !it.normal.abs_diff_eq(face.normal, 0.01));
        if is_outside && is_near && is_new {
            span.faces.0.try_push(face).ok();
        }
    }
    let pushes = |face: &Face| -face.normal.dot(against) > CONE;
    let from_spin = start.spin.length() * outer / 2.0;
    let is_kicked = end.velocity.length() > start.velocity.length() + weight + from_spin + KICK;
    if span.faces.0.iter().any(pushes) {
        if is_kicked {
            return Cause::Meddling;
        }
        let sort = if push.length() > IMPACT * weight { Sort::Impact } else { Sort::Ground };
        return if speed < AT_REST { Cause::Rest } else { Cause::Physics(sort) };
    }
    span.faces.0.clear();
    let mut edges = [Vec3::ZERO, end.position]
        .into_iter()
        .filter_map(|it| look(it, against, outer + EDGE_REACH));
    if !is_kicked && edges.any(|face| pushes(&face)) {
        return Cause::Unclear;
    }
    let fall = (end.velocity - start.velocity).dot(down) / seconds;
    let is_held = gravity > LEAST_FALL && fall < LEAST_FALL && speed < HAND_SPEED;
    if is_held || push.length() > MAYBE_FLIGHT * seconds {
        return Cause::Meddling;
    }
    Cause::Physics(Sort::Flight)
}
