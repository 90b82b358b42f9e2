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
        let mut from = self.0.last().copied().unwrap_or_default();
        self.0.iter().map(move |&to| (std::mem::replace(&mut from, to), to))
    }

    /// Keeps the part from `low` to `high` along an axis, both included.
    #[inline(always)]
    pub fn keep_between(&mut self, axis: usize, low: f32, high: f32) {
        self.cut(axis, low, 1.0);
        self.cut(axis, high, -1.0);
    }

    /// Keeps the part on one side of a plane.
    #[inline(always)]
    fn cut(&mut self, axis: usize, at: f32, side: f32) {
        let inside = |point: Vec3| (point[axis] - at) * side;
        if self.0.iter().all(|&point| inside(point) >= 0.0) {
            return;
        }
        let whole = std::mem::replace(self, Self(ArrayVec::new()));
        for (from, to) in whole.edges() {
            let [a, b] = [inside(from), inside(to)];
            if a * b < 0.0 {
                let mut crossing = from + (to - from) * (a / (a - b));
                crossing[axis] = at;
                self.0.try_push(crossing).ok();
            }
            if b >= 0.0 {
                self.0.try_push(to).ok();
            }
        }
    }
}
