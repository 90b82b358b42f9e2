//! A triangle, and what is left of it after cuts along the axes.

use arrayvec::ArrayVec;
use glam::Vec3;

/// Three corners, one more for each of a box's six sides, and spares against rounding.
const MOST: usize = 12;

pub(super) struct Polygon(ArrayVec<Vec3, MOST>);

impl Polygon {
    pub fn new(triangle: [Vec3; 3]) -> Self {
        Self(ArrayVec::from_iter(triangle))
    }

    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let corners = self.0.as_slice();
        corners.last().into_iter().chain(corners).copied().zip(corners.iter().copied())
    }

    /// The least and greatest corner of its box, which are crossed if nothing is left.
    pub fn extent(&self) -> (Vec3, Vec3) {
        let grow = |(low, high): (Vec3, Vec3), &at: &Vec3| (low.min(at), high.max(at));
        self.0.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow)
    }

    /// The part from `low` to `high` along an axis, both included.
    #[inline]
    pub fn between(&self, axis: usize, low: f32, high: f32) -> Self {
        let mut kept = ArrayVec::new();
        for (from, to) in self.edges() {
            let a = from[axis];
            let b = to[axis];
            for cut in if a < b { [low, high] } else { [high, low] } {
                if a.min(b) < cut && cut < a.max(b) {
                    let mut crossing = from + (to - from) * ((cut - a) / (b - a));
                    crossing[axis] = cut;
                    kept.try_push(crossing).ok();
                }
            }
            if (low..=high).contains(&b) {
                kept.try_push(to).ok();
            }
        }
        Self(kept)
    }
}
