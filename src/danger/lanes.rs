//! The rasterizers' inner loops, each for one tile. They go by rows of eight columns where the
//! processor has AVX. The scalar twins make the same roundings in the same order, so both give the
//! same bits.

use glam::{Vec2, Vec3};

use crate::nav::Sheet;

const SIDE: usize = Sheet::SIDE as usize;
/// Stands in for no motion along an axis, in meters, so that nothing is divided by zero.
const STILL: f32 = 1e-12;

/// Which of the twins to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lanes {
    /// Set only where the processor has AVX.
    avx: bool,
}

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
    pub from: [f32; Sheet::AREA],
    pub until: [f32; Sheet::AREA],
}

impl Spans {
    pub const NEVER: Self = Self { from: [f32::MAX; Sheet::AREA], until: [0.0; Sheet::AREA] };
}

/// A ball that may reach the upright cylinders that stand anywhere in a tile's cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ball {
    /// From the ball's center to the first column's center, and to half a cylinder's height
    /// above y = 0.
    pub offset: Vec3,
    pub cell_size: f32,
    /// A cylinder's radius, and half its height.
    pub cylinder: Vec2,
    pub radius: f32,
}

impl Lanes {
    pub fn new(vectors: bool) -> Self {
        #[cfg(target_arch = "x86_64")]
        let available = std::arch::is_x86_feature_detected!("avx");
        #[cfg(not(target_arch = "x86_64"))]
        let available = false;
        Self { avx: vectors && available }
    }

    /// Widens the spans of those `columns` that the box covers, and returns which they are.
    pub(super) fn sweep(self, pass: &Pass, columns: u64, spans: &mut Spans) -> u64 {
        if self.avx {
            // SAFETY: `avx` is set only where the processor has AVX.
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            return unsafe { avx::sweep(pass, columns, spans) };
        }
        let mut covered = 0;
        for bit in Sheet::bits(columns) {
            let (x, z) = ((bit % SIDE) as f32, (bit / SIDE) as f32);
            let at = |slope: Slope| (slope[0] + slope[1] * x) + slope[2] * z;
            let (mut enter, mut leave) = (0.0, 1.0);
            for (from, way, half) in pass.axes {
                let (from, way) = (at(from), at(way));
                let ahead = if way.is_sign_negative() { from } else { -from };
                let rate = 1.0 / most(way.abs(), STILL);
                enter = most((ahead - half) * rate, enter);
                leave = least((ahead + half) * rate, leave);
            }
            if enter <= leave {
                covered |= 1 << bit;
                spans.from[bit] = least(pass.start + enter * pass.duration, spans.from[bit]);
                spans.until[bit] = most(pass.start + leave * pass.duration, spans.until[bit]);
            }
        }
        covered
    }

    /// The columns of a sheet that the ball reaches.
    pub(super) fn ball(self, ball: &Ball, sheet: &Sheet) -> u64 {
        if self.avx {
            // SAFETY: `avx` is set only where the processor has AVX.
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            return unsafe { avx::ball(ball, sheet) };
        }
        let reached = |&bit: &usize| {
            let (x, z) = (ball.beside(0, bit % SIDE), ball.beside(2, bit / SIDE));
            let across = most((x + z).sqrt() - ball.cylinder.x, 0.0);
            let above = most((sheet.floors[bit] + ball.offset.y).abs() - ball.cylinder.y, 0.0);
            across * across + above * above <= ball.radius * ball.radius
        };
        Sheet::bits(sheet.columns).filter(reached).fold(0, |columns, bit| columns | 1 << bit)
    }
}

impl Ball {
    /// The square of the distance along one axis to the nearest edge of a column or a row.
    #[inline]
    fn beside(&self, axis: usize, index: usize) -> f32 {
        let center = self.offset[axis] + index as f32 * self.cell_size;
        let gap = most(center.abs() - self.cell_size / 2.0, 0.0);
        gap * gap
    }
}

// Unlike `f32::max` and `f32::min`, these treat zeros and NaN as the vector instructions do.
#[inline]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[cfg(target_arch = "x86_64")]
mod avx;

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_twins_give_the_same_bits() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let (vector, scalar, mut partly) = (Lanes::new(true), Lanes::new(false), 0);
        for round in 0..20_000 {
            let columns = random.random::<u64>() | random.random::<u64>();
            // Whole numbers put cells right on edges, and bring zeros of both signs.
            let mut number = |size: f32| {
                let value = random.random_range(-size..size);
                if round % 2 == 0 { value.round() } else { value }
            };
            let mut axis = || {
                let [from, way] = [1.0, 0.6].map(|size| [number(4.0), number(size), number(size)]);
                (from, way, number(4.0).abs())
            };
            let pass = Pass { axes: [axis(), axis()], start: number(3.0).abs(), duration: 0.3 };
            let (mut a, mut b) = (Spans::NEVER, Spans::NEVER);
            let covered = vector.sweep(&pass, columns, &mut a);
            assert_eq!(covered, scalar.sweep(&pass, columns, &mut b));
            let bits = |spans: Spans| [spans.from, spans.until].map(|all| all.map(f32::to_bits));
            assert_eq!(bits(a), bits(b));

            let floors = std::array::from_fn(|_| number(3.0));
            let sheet = Sheet { columns, floors, ..Sheet::EMPTY };
            let offset = Vec3::new(number(6.0), number(2.0), number(6.0));
            let ball = Ball { offset, cell_size: 0.5, cylinder: Vec2::ONE, radius: number(5.0) };
            let reached = vector.ball(&ball, &sheet);
            assert_eq!(reached, scalar.ball(&ball, &sheet));
            partly += usize::from([covered, reached].iter().all(|&it| it != 0 && it != columns));
        }
        assert!(partly > 2000, "{partly}");
    }
}
