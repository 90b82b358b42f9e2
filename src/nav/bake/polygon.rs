//! A triangle, and what is left of it after cuts along the axes.

use glam::Vec3;

/// Three corners, one more for each of a box's six sides, and spares against rounding.
const MOST: usize = 12;

#[derive(Clone, Copy, Default)]
pub(super) struct Polygon {
    corners: [Vec3; MOST],
    count: usize,
}

impl Polygon {
    pub fn new(triangle: [Vec3; 3]) -> Self {
        let mut polygon = Self { count: 3, ..Self::default() };
        polygon.corners[..3].copy_from_slice(&triangle);
        polygon
    }

    pub fn corners(&self) -> &[Vec3] {
        &self.corners[..self.count]
    }

    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let corners = self.corners();
        corners.last().into_iter().chain(corners).copied().zip(corners.iter().copied())
    }

    /// The least and greatest corner of its box, which are crossed if nothing is left.
    pub fn extent(&self) -> (Vec3, Vec3) {
        let grow = |(low, high): (Vec3, Vec3), &at: &Vec3| (low.min(at), high.max(at));
        self.corners().iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow)
    }

    /// The part from `low` to `high` along an axis, both included.
    #[inline]
    pub fn between(&self, axis: usize, low: f32, high: f32) -> Self {
        let mut kept = Self::default();
        for (from, to) in self.edges() {
            let (a, b) = (from[axis], to[axis]);
            for cut in if a < b { [low, high] } else { [high, low] } {
                if a.min(b) < cut && cut < a.max(b) {
                    let mut crossing = from + (to - from) * ((cut - a) / (b - a));
                    crossing[axis] = cut;
                    kept.push(crossing);
                }
            }
            if (low..=high).contains(&b) {
                kept.push(to);
            }
        }
        kept
    }

    fn push(&mut self, corner: Vec3) {
        if self.count < MOST {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }
}
