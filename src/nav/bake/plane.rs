//! The height of a triangle over a point.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

/// Where a square is probed, in cells from its anchor. Levels are often drawn on round numbers, and
/// a probe on the edge between two triangles would meet both or neither.
pub(super) const PROBE: Vec2 = Vec2::new(0.001_37, 0.000_61);

/// The weights of a triangle's corners, which are linear in x and z.
pub(super) struct Plane {
    at_origin: DVec3,
    per_x: DVec3,
    per_z: DVec3,
    heights: DVec3,
}

impl Plane {
    /// `None` for an upright triangle, which is over no point.
    #[inline]
    pub fn new(corners: [Vec3; 3]) -> Option<Self> {
        let [a, b, c] = corners.map(|corner| corner.xz().as_dvec2());
        let area = (b - a).perp_dot(c - a);
        (area != 0.0).then(|| Self {
            at_origin: DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) * area.signum(),
            per_x: DVec3::new(b.y - c.y, c.y - a.y, a.y - b.y) * area.signum(),
            per_z: DVec3::new(c.x - b.x, a.x - c.x, b.x - a.x) * area.signum(),
            heights: Vec3::from(corners.map(|corner| corner.y)).as_dvec3(),
        })
    }

    /// Its height at the probe beside a point, or NaN where it is not over that.
    #[inline]
    pub fn height_at(&self, point: Vec2) -> f32 {
        let point = (point + PROBE).as_dvec2();
        let weights = self.at_origin + self.per_z * point.y + self.per_x * point.x;
        if !weights.cmpgt(DVec3::ZERO).all() {
            return f32::NAN;
        }
        (weights.dot(self.heights) / weights.element_sum()) as f32
    }
}
