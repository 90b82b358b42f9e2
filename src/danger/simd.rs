//! The rasterizer's inner loop, for one tile, a row of eight columns at a time.
//!
//! `fast_min` and `fast_max` differ between processors only for NaN and for the sign of zero.
//! Hazards are checked to be finite, and no result depends on that sign.

use wide::{f32x8, u32x8};

use crate::nav::TileLayer;

/// The x of each column in a row, and its bit.
const X: f32x8 = f32x8::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
const BITS: u32x8 = u32x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]);
/// Stands in for no motion along an axis, in meters, so that nothing is divided by zero.
const STILL: f32 = 1e-12;

/// A number that changes evenly over a tile: at its first column, and per column along x and z.
pub(super) type Slope = [f32; 3];

/// A box that moves in a straight line, as the cells of a tile see it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass {
    /// On each of the box's two axes: where a cell starts, how far it moves, and half the box.
    pub axes: [(Slope, Slope, f32); 2],
    pub start: f32,
    pub duration: f32,
}

/// When each column of a tile is first entered and last left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spans {
    pub from: [f32; TileLayer::AREA],
    pub until: [f32; TileLayer::AREA],
}

impl Spans {
    pub const NEVER: Self =
        Self { from: [f32::MAX; TileLayer::AREA], until: [0.0; TileLayer::AREA] };
}

impl Pass {
    /// Widens the spans of those `columns` that the box covers, and returns which they are.
    pub fn cover(&self, columns: u64, spans: &mut Spans) -> u64 {
        let first_row = |slope: Slope| (slope[0] + slope[1] * X, f32x8::splat(slope[2]));
        let axes = self.axes.map(|(from, way, half)| (first_row(from), first_row(way), half));
        let mut covered = [0; 8];
        for (z, wanted) in columns.to_le_bytes().into_iter().enumerate().filter(|row| row.1 != 0) {
            let at = |(first, per_row): (f32x8, f32x8)| first + per_row * z as f32;
            let mut enter = f32x8::ZERO;
            let mut leave = f32x8::ONE;
            for &(from, way, half) in &axes {
                let ahead = (-at(from)).flipsign(at(way));
                let rate = 1.0 / at(way).abs().fast_max(f32x8::splat(STILL));
                enter = ((ahead - half) * rate).fast_max(enter);
                leave = ((ahead + half) * rate).fast_min(leave);
            }
            let wanted = f32x8::from_bits((u32x8::splat(wanted.into()) & BITS).simd_eq(BITS));
            let within = enter.simd_le(leave) & wanted;
            covered[z] = within.to_bitmask() as u8;
            if covered[z] != 0 {
                let time = |share: f32x8| self.start + share * self.duration;
                let from = &mut spans.from.as_chunks_mut().0[z];
                let until = &mut spans.until.as_chunks_mut().0[z];
                let first = f32x8::from_array(*from);
                let last = f32x8::from_array(*until);
                *from = within.select(time(enter).fast_min(first), first).to_array();
                *until = within.select(time(leave).fast_max(last), last).to_array();
            }
        }
        u64::from_le_bytes(covered)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_times_only_the_wanted_columns_that_it_covers() {
        // Seen from the box, column (x, z) moves from (x, z - 1) to (x - 4, z - 1).
        let along = ([0.0, 1.0, 0.0], [-4.0, 0.0, 0.0], 1.0);
        let across = ([-1.0, 0.0, 1.0], [0.0; 3], 0.5);
        let pass = Pass { axes: [along, across], start: 10.0, duration: 4.0 };
        let mut spans = Spans::NEVER;
        assert_eq!(pass.cover(!(1 << 10), &mut spans), 0b0011_1011 << 8);
        assert_eq!(spans.from[8..15], [10.0, 10.0, f32::MAX, 12.0, 13.0, 14.0, f32::MAX]);
        assert_eq!(spans.until[8..15], [11.0, 12.0, 0.0, 14.0, 14.0, 14.0, 0.0]);
    }
}
