//! The inner loops in AVX, a row at a time.

use std::arch::x86_64::*;

use super::{Ball, Pass, SIDE, STILL, Slope, Spans};
use crate::nav::Sheet;

/// For each byte, all ones in the lanes whose bits are set.
static LANES: [[f32; SIDE]; 256] = {
    let (mut table, mut at) = ([[0.0; SIDE]; 256], 0);
    while at < 256 * SIDE {
        let set = (at / SIDE) >> (at % SIDE) & 1 == 1;
        table[at / SIDE][at % SIDE] = f32::from_bits(if set { u32::MAX } else { 0 });
        at += 1;
    }
    table
};

#[inline]
#[allow(unsafe_code)]
fn load(row: [f32; SIDE]) -> __m256 {
    // SAFETY: both types are eight floats, and any bits are valid in either.
    unsafe { std::mem::transmute(row) }
}

#[inline]
#[allow(unsafe_code)]
fn store(row: __m256) -> [f32; SIDE] {
    // SAFETY: as in `load`.
    unsafe { std::mem::transmute(row) }
}

#[target_feature(enable = "avx")]
pub(super) fn sweep(pass: &Pass, columns: u64, spans: &mut Spans) -> u64 {
    let all = |value| _mm256_set1_ps(value);
    let (sign, x) = (all(-0.0), load([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]));
    let first_row = |slope: Slope| {
        (_mm256_add_ps(all(slope[0]), _mm256_mul_ps(all(slope[1]), x)), all(slope[2]))
    };
    let axis = |(from, way, half)| (first_row(from), first_row(way), all(half));
    let axes = [axis(pass.axes[0]), axis(pass.axes[1])];
    let time = |share| _mm256_add_ps(all(pass.start), _mm256_mul_ps(share, all(pass.duration)));
    let (from, until) = (spans.from.as_chunks_mut().0, spans.until.as_chunks_mut().0);
    let mut covered = [0; SIDE];
    for (z, wanted) in columns.to_le_bytes().into_iter().enumerate() {
        if wanted == 0 {
            continue;
        }
        let at = |(first, per_row)| _mm256_add_ps(first, _mm256_mul_ps(per_row, all(z as f32)));
        let (mut enter, mut leave) = (all(0.0), all(1.0));
        for &(from, way, half) in &axes {
            let (from, way) = (at(from), at(way));
            let ahead = _mm256_xor_ps(from, _mm256_andnot_ps(way, sign));
            let rate =
                _mm256_div_ps(all(1.0), _mm256_max_ps(_mm256_andnot_ps(sign, way), all(STILL)));
            enter = _mm256_max_ps(_mm256_mul_ps(_mm256_sub_ps(ahead, half), rate), enter);
            leave = _mm256_min_ps(_mm256_mul_ps(_mm256_add_ps(ahead, half), rate), leave);
        }
        let within = _mm256_cmp_ps::<_CMP_LE_OQ>(enter, leave);
        let within = _mm256_and_ps(within, load(LANES[usize::from(wanted)]));
        covered[z] = _mm256_movemask_ps(within) as u8;
        if covered[z] != 0 {
            let (first, last) = (load(from[z]), load(until[z]));
            from[z] = store(_mm256_blendv_ps(first, _mm256_min_ps(time(enter), first), within));
            until[z] = store(_mm256_blendv_ps(last, _mm256_max_ps(time(leave), last), within));
        }
    }
    u64::from_le_bytes(covered)
}

#[target_feature(enable = "avx")]
pub(super) fn ball(ball: &Ball, sheet: &Sheet) -> u64 {
    let all = |value| _mm256_set1_ps(value);
    let x = load(std::array::from_fn(|index| ball.beside(0, index)));
    let beyond_squared = |distance, size| {
        let gap = _mm256_max_ps(_mm256_sub_ps(distance, all(size)), all(0.0));
        _mm256_mul_ps(gap, gap)
    };
    let mut reached = [0; SIDE];
    for (z, &floors) in sheet.floors.as_chunks().0.iter().enumerate() {
        let across = _mm256_sqrt_ps(_mm256_add_ps(x, all(ball.beside(2, z))));
        let above = _mm256_andnot_ps(all(-0.0), _mm256_add_ps(load(floors), all(ball.offset.y)));
        let squared = _mm256_add_ps(
            beyond_squared(across, ball.cylinder.x),
            beyond_squared(above, ball.cylinder.y),
        );
        let within = _mm256_cmp_ps::<_CMP_LE_OQ>(squared, all(ball.radius * ball.radius));
        reached[z] = _mm256_movemask_ps(within) as u8;
    }
    u64::from_le_bytes(reached) & sheet.columns
}
