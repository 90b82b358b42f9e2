//! Casts against any convex shape, through parry's rays and nearest points.

use glam::Vec3A;
use parry3d::math::Pose;
use parry3d::query::Ray;
use parry3d::shape::Shape;

use super::{Cast, Touch};
use crate::util::portable;

/// A ball this near has touched, in meters: about what parry's nearest points resolve.
const TOUCHING: f32 = 2e-5;
/// A ray that is outside after this many meters has left the surface that it began on.
const LEAVING: f32 = 1e-3;
/// Even a grazing ball halves its distance each round, so these reach an `f32`'s last digit.
const MAX_ROUNDS: usize = 24;

pub(super) fn cast(cast: &Cast, pose: &Pose, shape: &dyn Shape) -> Option<Touch> {
    let step = portable::rotate(pose.rotation.conjugate(), cast.step.into());
    let ray = Ray::new(portable::to_local(pose, cast.from.into()), step);
    let touch = if cast.radius == 0.0 {
        let hit = shape.cast_local_ray_and_get_normal(&ray, 1.0, true)?;
        // parry reports a hit for a ray that only leaves the surface.
        let ahead = ray.origin + ray.dir.clamp_length_max(LEAVING);
        if hit.time_of_impact == 0.0 && !shape.contains_local_point(ahead) {
            return None;
        }
        Touch { when: hit.time_of_impact, normal: hit.normal.into() }
    } else {
        ball(&Cast { from: ray.origin.into(), step: ray.dir.into(), ..*cast }, shape)?
    };
    Some(Touch { normal: portable::rotate(pose.rotation, touch.normal), ..touch })
}

/// Newton's method on the distance, which is convex along the cast and so is never overshot.
/// parry's own ball cast gives normals that are many degrees off.
fn ball(cast: &Cast, shape: &dyn Shape) -> Option<Touch> {
    let mut touch = Touch { when: 0.0, normal: -cast.step };
    for round in 0..MAX_ROUNDS {
        let center = cast.from + cast.step * touch.when;
        let nearest = shape.project_local_point(center.into(), true);
        let (normal, distance) = (center - Vec3A::from(nearest.point)).normalize_and_length();
        if nearest.is_inside || distance == 0.0 {
            break;
        }
        let gap = distance - cast.radius;
        let closing = -normal.dot(cast.step);
        if closing <= 0.0 || touch.when + gap / closing >= 1.0 {
            return None;
        }
        touch.normal = normal;
        if gap <= TOUCHING {
            touch.when = if round == 0 { gap.min(0.0) } else { touch.when };
            break;
        }
        touch.when += gap / closing;
    }
    Some(touch)
}
