//! Math that gives the same bits on every platform.
//!
//! The standard library takes `sin` and its kin from the system. glam rounds its vector code
//! differently on each processor: cross products are fused on ARM, and sums of four are
//! grouped in three ways. The library uses these in their place, which `.ci/platforms` checks.

use glam::{Quat, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};
pub use libm::{
    asinf as asin, atan2f as atan2, cosf as cos, expf as exp, expm1f as exp_m1, hypotf as hypot,
    log1pf as ln_1p, powf as pow, sincosf as sin_cos, sinf as sin, tanf as tan,
};
use parry3d::math::Pose;

/// The unit vector at an angle from +X toward +Y.
#[inline]
pub fn from_angle(angle: f32) -> Vec2 {
    let (sin, cos) = sin_cos(angle);
    Vec2::new(cos, sin)
}

/// The cross product.
#[inline]
pub fn cross(a: Vec3A, b: Vec3A) -> Vec3A {
    (a.zxy() * b - a * b.zxy()).zxy()
}

/// The sum of four numbers.
#[inline]
pub fn sum(four: Vec4) -> f32 {
    (four.x + four.z) + (four.y + four.w)
}

/// A turn about +Y.
#[inline]
pub fn about_y(angle: f32) -> Quat {
    let (sin, cos) = sin_cos(angle / 2.0);
    Quat::from_xyzw(0.0, sin, 0.0, cos)
}

/// A turn about a vector, by its length in radians.
#[inline]
pub fn from_scaled_axis(turn: Vec3) -> Quat {
    let angle = turn.length();
    if angle == 0.0 {
        return Quat::IDENTITY;
    }
    let (sin, cos) = sin_cos(angle / 2.0);
    Quat::from_vec4((turn / angle * sin).extend(cos))
}

/// Undoes [`from_scaled_axis`].
pub fn to_scaled_axis(rotation: Quat) -> Vec3 {
    let (axis, sin) = rotation.xyz().normalize_and_length();
    axis * (2.0 * atan2(sin, rotation.w))
}

/// A vector, turned.
#[inline]
pub fn rotate<V: Into<Vec3A> + From<Vec3A>>(rotation: Quat, vector: V) -> V {
    let (axis, w, vector) = (Vec3A::from_vec4(rotation.into()), rotation.w, vector.into());
    let along = vector * (w * w - axis.dot(axis)) + axis * (vector.dot(axis) * 2.0);
    (along + cross(axis, vector) * (w * 2.0)).into()
}

/// The rotation that turns by `first` and then by `second`.
#[inline]
pub fn product(second: Quat, first: Quat) -> Quat {
    let (a, b) = (Vec4::from(second), Vec4::from(first));
    let x = a.xxxx() * b.wzyx() * Vec4::new(1.0, -1.0, 1.0, -1.0);
    let y = a.yyyy() * b.zwxy() * Vec4::new(1.0, 1.0, -1.0, -1.0);
    let z = a.zzzz() * b.yxwz() * Vec4::new(-1.0, 1.0, 1.0, -1.0);
    Quat::from_vec4((x + a.wwww() * b) + (z + y))
}

/// A quaternion's dot product with itself.
#[inline]
pub fn rotation_length_squared(rotation: Quat) -> f32 {
    sum(Vec4::from(rotation) * Vec4::from(rotation))
}

/// A quaternion, scaled to a length of 1.
#[inline]
pub fn unit_rotation(rotation: Quat) -> Quat {
    Quat::from_vec4(Vec4::from(rotation) / rotation_length_squared(rotation).sqrt())
}

/// The rotation that is about a `share` of the shorter way from one to another.
#[inline]
pub fn blend(from: Quat, to: Quat, share: f32) -> Quat {
    let (from, to) = (Vec4::from(from), Vec4::from(to));
    let to = if sum(from * to) < 0.0 { -to } else { to };
    unit_rotation(Quat::from_vec4(from.lerp(to, share)))
}

/// A point of a body's frame, in the world's.
#[inline]
pub fn to_world(pose: &Pose, point: Vec3) -> Vec3 {
    rotate(pose.rotation, point) + pose.translation
}

/// Undoes [`to_world`].
#[inline]
pub fn to_local(pose: &Pose, point: Vec3) -> Vec3 {
    rotate(pose.rotation.conjugate(), point - pose.translation)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::random;

    #[test]
    fn rotations_are_glams_but_for_rounding() {
        for seed in 0..200 {
            let [a, b, v] = [0, 3, 6].map(|first| {
                Vec3::from_array([0, 1, 2].map(|axis| random::signed(seed, first + axis) * 1.5))
            });
            let (p, q) = (Quat::from_scaled_axis(a), Quat::from_scaled_axis(b));
            let same = |ours: Quat, glams| assert!(ours.abs_diff_eq(glams, 1e-5), "seed {seed}");
            let near = |ours: Vec3, glams| assert!(ours.abs_diff_eq(glams, 1e-5), "seed {seed}");
            same(from_scaled_axis(a), p);
            same(about_y(a.x), Quat::from_rotation_y(a.x));
            same(product(p, q), p * q);
            same(blend(p, q, 0.3), p.lerp(q, 0.3));
            same(unit_rotation(p * 3.0), p);
            near(to_scaled_axis(p), a);
            near(cross(a.into(), b.into()).into(), a.cross(b));
            let pose = Pose::from_parts(b, p);
            near(to_world(&pose, v), pose.transform_point(v));
            near(to_local(&pose, v), pose.inverse_transform_point(v));
        }
    }
}
