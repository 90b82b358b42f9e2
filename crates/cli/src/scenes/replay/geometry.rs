//! Units and outlines.

use sidestep::glam::{IVec3, Quat, Vec2, Vec3};

/// Lengths are kept in whole centimeters, which are short to write and can be compared.
pub(crate) fn centimeters(meters: Vec3) -> IVec3 {
    (meters * 100.0).round().as_ivec3()
}

/// The inverse of `centimeters`.
pub(crate) fn meters(centimeters: IVec3) -> Vec3 {
    centimeters.as_vec3() / 100.0
}

/// The corners of a level rectangle, with the first one again at the end.
pub(crate) fn outline(center: Vec3, half_size: Vec2, heading: f32) -> [Vec3; 5] {
    [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, z)| {
        center + Quat::from_rotation_y(heading) * Vec3::new(x * half_size.x, 0.0, z * half_size.y)
    })
}
