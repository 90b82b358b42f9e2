//! Finds the lowest and highest point of a triangle over each square that it touches.

use std::ops::Range;

use glam::{IVec2, Vec3, Vec3A};

use crate::nav::grid::{larger, smaller};

/// The lowest and the highest point, in meters.
pub(super) type Span = (f32, f32);

/// The first and the last square that a point touches along one axis, which differ on the line
/// between two. All that lies before or after `count` squares is in one more at each end.
#[inline]
fn touched(at: f32, count: i32) -> [i32; 2] {
    // Added to this, a number is rounded to a whole one, which then stands in the low bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let at = smaller(larger(at, -1.0), count as f32);
    let rounded = at + ROUNDER;
    let square = rounded.to_bits() as i32 - ROUNDER.to_bits() as i32;
    let rest = at - (rounded - ROUNDER);
    [square - i32::from(rest == -0.5), square + i32::from(rest == 0.5)]
}

#[inline]
fn squares(low: f32, high: f32, count: i32) -> Range<i32> {
    touched(low, count)[0].max(0)..(touched(high, count)[1] + 1).min(count)
}

#[derive(Default)]
pub(super) struct Scanner {
    /// For the squares of a row, and one more at each end. Empty between rows.
    spans: Vec<Span>,
}

const EMPTY: Span = (f32::INFINITY, f32::NEG_INFINITY);

impl Scanner {
    /// Hands over each of the squares in a window of `size` that a triangle touches, row by row.
    #[inline]
    pub fn scan(&mut self, corners: [Vec3; 3], size: IVec2, mut each: impl FnMut(IVec2, Span)) {
        self.spans.resize(size.x as usize + 2, EMPTY);
        let order = |a: Vec3A, b: Vec3A| if b.z < a.z { (b, a) } else { (a, b) };
        let [a, b, c] = corners.map(Vec3A::from);
        let (a, b) = order(a, b);
        let (b, c) = order(b, c);
        let (a, b) = order(a, b);
        let slope = |from: Vec3A, to: Vec3A| {
            if to.z - from.z > f32::MIN_POSITIVE.sqrt() {
                (to - from) / (to.z - from.z)
            } else {
                Vec3A::ZERO
            }
        };
        let [long, upper, lower] = [slope(a, c), slope(a, b), slope(b, c)];
        // Where a line between two rows meets the long side, and one of the other two.
        let section = |z: f32| {
            let short = if z < b.z { a + upper * (z - a.z) } else { b + lower * (z - b.z) };
            [a + long * (z - a.z), short]
        };
        for z in squares(a.z, c.z, size.y) {
            let [near, far] = [z as f32 - 0.5, z as f32 + 0.5];
            let [one, two] = if near > a.z { section(near) } else { [a, a] };
            let [five, four] = if far < c.z { section(far) } else { [c, c] };
            let three = if near <= b.z && b.z <= far { b } else { two };
            let least = one.min(two).min(three).min(four).min(five);
            let most = one.max(two).max(three).max(four).max(five);
            let [first, last] = [touched(least.x, size.x)[0], touched(most.x, size.x)[1]];
            let columns = first.max(0)..(last + 1).min(size.x);
            if least.y == most.y || first == last {
                columns.for_each(|x| each(IVec2::new(x, z), (least.y, most.y)));
                continue;
            }
            self.measure([one, two, three, four, five], size.x);
            for x in columns {
                each(IVec2::new(x, z), std::mem::replace(&mut self.spans[x as usize + 1], EMPTY));
            }
        }
    }

    /// Follows the outline of the part that lies in one row.
    #[inline]
    fn measure(&mut self, outline: [Vec3A; 5], count: i32) {
        let mut include = |column: i32, height: f32| {
            let span = &mut self.spans[(column + 1) as usize];
            *span = (smaller(height, span.0), larger(height, span.1));
        };
        let mut from = outline[4];
        let mut there = touched(from.x, count);
        for to in outline {
            let here = touched(to.x, count);
            include(here[0], to.y);
            include(here[1], to.y);
            let slope = (to.y - from.y) / (to.x - from.x);
            for column in here[1].min(there[1])..here[0].max(there[0]) {
                let height = from.y + slope * (column as f32 + 0.5 - from.x);
                include(column, height);
                include(column + 1, height);
            }
            (from, there) = (to, here);
        }
    }
}
