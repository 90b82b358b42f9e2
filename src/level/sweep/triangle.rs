//! Casts against a two-sided triangle, in closed form.

use glam::Vec3A;
use parry3d::shape::Triangle;

use super::{Cast, Touch, reach_origin};
use crate::util::portable;

/// The corners as seen from the cast's start, which keeps digits far from the origin.
fn corners(cast: &Cast, triangle: &Triangle) -> [Vec3A; 3] {
    [triangle.a, triangle.b, triangle.c].map(|corner| Vec3A::from(corner) - cast.from)
}

#[inline]
pub(super) fn ray(cast: &Cast, triangle: &Triangle) -> Option<Touch> {
    let [a, b, c] = corners(cast, triangle);
    // Two triangles get exactly opposite numbers for the edge they share, so no ray slips between.
    let sides = Vec3A::from(
        [portable::cross(b, c), portable::cross(c, a), portable::cross(a, b)]
            .map(|side| side.dot(cast.step)),
    );
    if sides.cmplt(Vec3A::ZERO).any() && sides.cmpgt(Vec3A::ZERO).any() {
        return None;
    }
    let normal = portable::cross(b - a, c - a);
    let closing = normal.dot(cast.step);
    let when = normal.dot(a) / closing;
    (when > 0.0).then(|| Touch { when, normal: normal * -closing.signum() })
}

pub(super) fn ball(cast: &Cast, triangle: &Triangle) -> Option<Touch> {
    let Cast { step, radius, .. } = *cast;
    let [a, b, c] = corners(cast, triangle);
    let edges = [(a, b - a), (b, c - b), (c, a - c)];
    let face = portable::cross(b - a, c - a);
    if stays_beyond(cast, a, face) || stays_beyond(cast, a, -face) {
        return None;
    }
    if edges.iter().any(|&(start, edge)| stays_beyond(cast, start, portable::cross(edge, face))) {
        return None;
    }
    // A triangle with no area has only edges.
    if let Some(face) = face.try_normalize() {
        let normal = if face.dot(a) > 0.0 { -face } else { face };
        let height = -normal.dot(a);
        let closing = -normal.dot(step);
        if height - closing.max(0.0) > radius {
            return None;
        }
        let when = if height > radius { (height - radius) / closing } else { 0.0 };
        let center = step * when;
        if edges.iter().all(|&(start, edge)| portable::cross(edge, center - start).dot(face) >= 0.0)
        {
            let when = if height > radius { when } else { height - radius };
            return (closing > 0.0).then_some(Touch { when, normal });
        }
        if height > radius {
            return first_edge(cast, &edges);
        }
    }
    let nearest = edges.map(|(start, edge)| {
        // `max` also turns the NaN of an edge with no length into zero.
        let along = (-start.dot(edge)).max(0.0).min(edge.length_squared());
        -start - edge * (along / edge.length_squared()).max(0.0)
    });
    let away =
        nearest.into_iter().min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    if away.length_squared() <= radius * radius {
        return cast.sunk(away);
    }
    first_edge(cast, &edges)
}

/// A shortcut: whether the ball stays clear of the plane through `point`, on the side of `outward`.
#[inline]
fn stays_beyond(cast: &Cast, point: Vec3A, outward: Vec3A) -> bool {
    let least = cast.step.dot(outward).min(0.0) - point.dot(outward);
    least * least.abs() > 1.01 * cast.radius * cast.radius * outward.length_squared()
}

/// The first contact with the cylinders around the edges and the balls around the corners.
fn first_edge(cast: &Cast, edges: &[(Vec3A, Vec3A); 3]) -> Option<Touch> {
    let Cast { step, radius, .. } = *cast;
    let mut first: Option<Touch> = None;
    let mut offer = |when: f32, normal: Vec3A| {
        if first.is_none_or(|first| when < first.when) {
            first = Some(Touch { when, normal });
        }
    };
    for &(start, edge) in edges {
        if let Some(when) = reach_origin(-start, step, radius) {
            offer(when, step * when - start);
        }
        let scale = edge.length_squared().recip();
        let along = -start.dot(edge) * scale;
        let advance = step.dot(edge) * scale;
        let away = -start - edge * along;
        let across = step - edge * advance;
        if let Some(when) = reach_origin(away, across, radius)
            && (0.0..=1.0).contains(&(along + advance * when))
        {
            offer(when, away + across * when);
        }
    }
    first
}
