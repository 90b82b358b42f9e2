//! Casts against a box, in closed form.

use glam::{Quat, Vec3A};
use parry3d::math::Pose;

use super::{BOUNDS_SLACK, Cast, Touch, reach_origin};
use crate::util::portable;

#[inline]
pub(super) fn cast(cast: &Cast, pose: &Pose, half: Vec3A) -> Option<Touch> {
    let from = cast.from - Vec3A::from(pose.translation);
    if pose.rotation == Quat::IDENTITY {
        return centered(&Cast { from, ..*cast }, half);
    }
    let back = pose.rotation.conjugate();
    let touch = centered(
        &Cast {
            from: portable::rotate(back, from),
            step: portable::rotate(back, cast.step),
            ..*cast
        },
        half,
    )?;
    Some(Touch { normal: portable::rotate(pose.rotation, touch.normal), ..touch })
}

pub(super) fn centered(cast: &Cast, half: Vec3A) -> Option<Touch> {
    let Cast { from, step, radius } = *cast;
    let outside = from.abs() - half;
    if radius == 0.0 && outside.max_element() < 0.0 {
        return Some(Touch { when: 0.0, normal: -step });
    }
    let away = from - from.clamp(-half, half);
    if away == Vec3A::ZERO {
        let normal = largest_axis(outside) * from.signum();
        let when = outside.max_element() - radius;
        return (step.dot(normal) < 0.0).then_some(Touch { when, normal });
    }
    if away.length_squared() <= radius * radius {
        return cast.sunk(away);
    }

    let inverse = cast.inverse_step();
    let crossings = |half: Vec3A| {
        let a = (-half - from) * inverse;
        let b = (half - from) * inverse;
        // A ray in the very plane of a face counts as within it, or it would pass through seams.
        let level = step.cmpeq(Vec3A::ZERO) & from.abs().cmple(half);
        (Vec3A::select(level, Vec3A::MIN, a.min(b)), Vec3A::select(level, Vec3A::MAX, a.max(b)))
    };
    let (near, far) = crossings(half + radius);
    let enter = near.max_element();
    let exit = far.min_element().min(1.0);
    if radius == 0.0 {
        // Without slack, rounding lets a ray pass between two boxes that share only an edge.
        let slack = (from.abs() + half) * BOUNDS_SLACK * inverse.abs();
        let hits = enter >= 0.0 && enter <= (far + slack).min_element();
        return hits.then(|| Touch { when: enter, normal: -largest_axis(near) * step.signum() });
    }
    if enter > exit {
        return None;
    }

    // Between crossings of the faces' planes, one face, edge or corner stays the nearest.
    let (near, far) = crossings(half);
    let mut time = enter.max(0.0);
    while time < exit {
        let later =
            |times: Vec3A| Vec3A::select(times.cmpgt(Vec3A::splat(time)), times, Vec3A::MAX);
        let until = later(near).min(later(far)).min_element().min(exit);
        let middle = from + step * time.midpoint(until);
        let beyond = |value| Vec3A::select(middle.abs().cmpgt(half), value, Vec3A::ZERO);
        let away = beyond(from - half.copysign(middle) + step * time);
        let step = beyond(step);
        if let Some(more) = reach_origin(away, step, radius)
            && time + more <= until
        {
            return Some(Touch { when: time + more, normal: away + step * more });
        }
        time = until;
    }
    None
}

fn largest_axis(values: Vec3A) -> Vec3A {
    Vec3A::AXES[values.max_position()]
}
