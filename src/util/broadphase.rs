//! Finds the rectangles near a place among many that change on every frame.

use std::array::from_fn;

use educe::Educe;
use glam::{UVec2, Vec2};

use crate::util::math2d::Bounds;

/// Bands along each axis. They repeat, so the ground may be of any size.
const BANDS: u32 = 64;
/// Items are kept in groups of this many words of bits, which one pass of vector instructions joins.
const WORDS: usize = 8;
const GROUP: usize = 64 * WORDS;
/// Coordinates count up to this many meters either way.
const LIMIT: f32 = 1e6;
/// Added to this, a number is rounded to a whole one, which then stands in the low bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

type Bits = [u64; WORDS];

/// For each band of x and of z, a bit for each item that lies in it. A band is `WIDTH` meters wide,
/// which should be about the size of the ground that is asked about.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Broadphase<const WIDTH: u8 = 16> {
    /// For each group, the bands of x and those of z.
    groups: Vec<[[Bits; BANDS as usize]; 2]>,
    /// How many words are in use.
    words: usize,
    /// For each axis, a bit for each band that has an item, so that clearing skips the rest.
    used: [u64; 2],
}

impl<const WIDTH: u8> Broadphase<WIDTH> {
    pub fn reserve(&mut self, items: usize) {
        self.groups.reserve(items.div_ceil(GROUP).saturating_sub(self.groups.len()));
    }

    pub fn clear(&mut self) {
        self.groups.truncate(1);
        for (bands, mut used) in self.groups.iter_mut().flatten().zip(self.used) {
            while used != 0 {
                bands[used.trailing_zeros() as usize] = [0; _];
                used &= used - 1;
            }
        }
        (self.words, self.used) = (0, [0; 2]);
    }

    pub fn insert(&mut self, item: usize, ground: Bounds) {
        while self.groups.len() <= item / GROUP {
            self.groups.push([[[0; _]; _]; _]);
        }
        self.words = self.words.max(item / 64 + 1);
        let (first, more) = self.bands(ground);
        for (axis, bands) in self.groups[item / GROUP].iter_mut().enumerate() {
            self.used[axis] |= (u64::MAX >> (BANDS - 1 - more[axis])).rotate_left(first[axis]);
            for band in first[axis]..first[axis] + more[axis] + 1 {
                bands[(band % BANDS) as usize][item / 64 % WORDS] |= 1 << (item % 64);
            }
        }
    }

    /// Visits, in rising order, every item that overlaps some ground, and maybe a few others.
    #[inline]
    pub fn visit(&self, ground: Bounds, mut each: impl FnMut(usize)) {
        if self.words == 0 {
            return;
        }
        let (first, more) = self.bands(ground);
        for (index, group) in self.groups.iter().enumerate() {
            let along = |axis: usize| {
                let bits = |band: u32| &group[axis][(band % BANDS) as usize];
                let rest = first[axis] + 1..first[axis] + more[axis] + 1;
                rest.map(bits)
                    .fold(*bits(first[axis]), |all, more| from_fn(|at| all[at] | more[at]))
            };
            self.visit_both(index, &along(0), &along(1), &mut each);
        }
    }

    /// The same for a point, and quicker.
    #[inline]
    pub fn visit_point(&self, point: Vec2, mut each: impl FnMut(usize)) {
        let band = number(point, WIDTH) % BANDS;
        for (index, [x, z]) in self.groups.iter().enumerate() {
            self.visit_both(index, &x[band.x as usize], &z[band.y as usize], &mut each);
        }
    }

    #[inline(always)]
    fn visit_both(&self, group: usize, x: &Bits, z: &Bits, each: &mut impl FnMut(usize)) {
        for (word, (x, z)) in (group * WORDS..self.words).zip(x.iter().zip(z)) {
            let mut found = x & z;
            while found != 0 {
                each(word * 64 + found.trailing_zeros() as usize);
                found &= found - 1;
            }
        }
    }

    /// The first band on each axis, and how many more follow.
    #[inline]
    fn bands(&self, ground: Bounds) -> (UVec2, UVec2) {
        let first = number(ground.min, WIDTH);
        let last = number(ground.max, WIDTH);
        (first % BANDS, last.saturating_sub(first).min(UVec2::splat(BANDS - 1)))
    }
}

/// Numbers the band that a point is in on each axis. It never falls as the point rises.
#[inline]
fn number(point: Vec2, width: u8) -> UVec2 {
    let band = |value: f32| {
        let value = if value > -LIMIT { value } else { -LIMIT };
        ((if value < LIMIT { value } else { LIMIT }) / f32::from(width) + ROUNDER).to_bits()
    };
    UVec2::new(band(point.x), band(point.y))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn no_overlap_is_missed_and_few_others_are_visited() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut draw = |index: usize| {
            let center = (Vec2::new(random.random(), random.random()) - 0.5) * 900.0;
            Bounds::around(center, if index == 7 { 1e6 } else { random.random::<f32>() * 20.0 })
        };
        let items: Vec<_> = (0..700).map(&mut draw).collect();
        let mut bands = Broadphase::<16>::default();
        items.iter().enumerate().for_each(|(index, &ground)| bands.insert(index, ground));
        let mut visits = 0;
        for place in (0..1000).map(draw) {
            let mut found = Vec::new();
            bands.visit(place, |index| found.push(index));
            let mut at_corner = Vec::new();
            bands.visit_point(place.min, |index| at_corner.push(index));
            let holds = |&index: &usize| items[index].overlaps(Bounds::around(place.min, 0.0));
            assert!((0..700).filter(holds).all(|index| at_corner.contains(&index)));
            visits += found.len();
            found.retain(|&index| items[index].overlaps(place));
            assert!(found.into_iter().eq((0..700).filter(|&index| items[index].overlaps(place))));
        }
        assert!(visits < 1000 * 700 / 30, "{visits}");

        // Nothing is left over from before it was cleared.
        for pair in items.windows(2) {
            bands.clear();
            bands.insert(1, pair[0]);
            bands.clear();
            bands.insert(0, pair[1]);
            bands.visit(pair[0], |index| assert_eq!(index, 0));
        }
    }
}
