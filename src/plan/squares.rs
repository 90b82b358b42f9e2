//! A set of the squares of ground around a body, a bit for each.

use std::array::from_fn;

use glam::{IVec2, Vec2};

use crate::danger::Outline;

/// Squares along each side.
pub(super) const SIDE: usize = u32::BITS as usize;

/// A row for each z, and in it a bit for each x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Squares([u32; SIDE]);

impl Squares {
    pub const NONE: Self = Self([0; SIDE]);

    #[inline]
    pub fn has(&self, at: IVec2) -> bool {
        at.as_uvec2().max_element() < SIDE as u32 && self.0[at.y as usize % SIDE] >> at.x & 1 == 1
    }

    pub fn iter(&self) -> impl Iterator<Item = IVec2> {
        (0..).zip(&self.0).filter(|row| *row.1 != 0).flat_map(|(z, &row)| {
            let rests =
                std::iter::successors(Some(row), |it| Some(it & (it - 1)).filter(|&it| it != 0));
            rests.map(move |rest| IVec2::new(rest.trailing_zeros() as i32, z))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, row| all | row) == 0
    }

    pub fn with(&self, other: &Self) -> Self {
        Self(from_fn(|z| self.0[z] | other.0[z]))
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(from_fn(|z| self.0[z] & !other.0[z]))
    }

    /// With the squares beside these, and maybe those `aslant` from them.
    pub fn grown(&self, aslant: bool) -> Self {
        let wide = self.0.map(|row| row | row << 1 | row >> 1);
        let across = if aslant { &wide } else { &self.0 };
        let mut grown = wide;
        grown[1..].iter_mut().zip(across).for_each(|(row, before)| *row |= before);
        grown.iter_mut().zip(&across[1..]).for_each(|(row, after)| *row |= after);
        Self(grown)
    }

    /// Adds those up to `reach` squares from one along each axis.
    pub fn add_around(&mut self, at: IVec2, reach: i32) {
        let (at, reach) = (at.as_vec2(), reach as f32 + 0.5);
        self.add_rows(at.y, reach, |_| (at.x - reach, at.x + reach));
    }

    /// Adds those whose middles lie in an outline. The middle of the first is at `origin`, and each is
    /// `size` meters wide.
    #[inline]
    pub fn add_outline(&mut self, outline: Outline, origin: Vec2, size: f32) {
        match outline {
            Outline::Disc { center, radius } => {
                let (center, radius) = ((center - origin) / size, radius / size);
                self.add_rows(center.y, radius, |z| {
                    let half_chord = (radius * radius - z * z).max(0.0).sqrt();
                    (center.x - half_chord, center.x + half_chord)
                });
            }
            Outline::Box { center, forward, half_size } => {
                let (center, half_size) = ((center - origin) / size, half_size / size);
                // Each pair of sides holds a row to a span of x, whose middle slides from row to row.
                let per_x =
                    Vec2::new(forward.y, forward.x).map(|it| it.abs().max(1e-4).copysign(it));
                let slide = Vec2::new(forward.x, -forward.y) / per_x;
                let half_span = half_size / per_x.abs();
                let reach = half_size.dot(forward.abs());
                self.add_rows(center.y, reach, |z| {
                    let middles = slide * z + center.x;
                    ((middles - half_span).max_element(), (middles + half_span).min_element())
                });
            }
        }
    }

    /// For each row within `reach` of `middle`, adds the `span` of x that its distance gives.
    #[inline]
    fn add_rows(&mut self, middle: f32, reach: f32, span: impl Fn(f32) -> (f32, f32)) {
        let above = |at: f32| ((at + 1.0) as usize).min(SIDE);
        for z in above(middle - reach)..above(middle + reach) {
            let (low, high) = span(z as f32 - middle);
            self.0[z] |= (1u64 << above(high)).saturating_sub(1 << above(low)) as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::util::math2d;

    #[test]
    fn an_outline_holds_the_squares_whose_middles_are_in_it() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut inside = 0;
        for round in 0..400 {
            let mut pair = |low, high| Vec2::from([(); 2].map(|()| random.random_range(low..high)));
            let (center, half_size, origin) = (pair(-5.0, 30.0), pair(0.1, 8.0), pair(-1.0, 1.0));
            let forward = if round % 8 == 1 { Vec2::X } else { pair(-1.0, 1.0).normalize() };
            let disc = Outline::Disc { center, radius: half_size.x };
            let mut squares = Squares::NONE;
            let outline =
                if round % 2 == 0 { disc } else { Outline::Box { center, forward, half_size } };
            squares.add_outline(outline, origin, 0.75);
            for at in math2d::rectangle(IVec2::ZERO, IVec2::splat(SIDE as i32 - 1)) {
                let offset = origin + at.as_vec2() * 0.75 - center;
                let distance = match round % 2 {
                    0 => offset.length() - half_size.x,
                    _ => math2d::rectangle_distance(math2d::seen_along(offset, forward), half_size),
                };
                assert!(
                    distance.abs() < 0.01 || squares.has(at) == (distance < 0.0),
                    "{outline:?} {at}"
                );
            }
            inside += squares.iter().count();
        }
        assert!(inside > 10_000, "{inside}");
    }
}
