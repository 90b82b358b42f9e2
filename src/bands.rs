//! Finds the rectangles near a place among many that change on every frame.

use glam::{UVec2, Vec2};

use crate::flat::Bounds;

/// Bands along each axis. They repeat, so the ground may be of any size.
const BANDS: u32 = 64;
/// Coordinates count up to this many meters either way.
const LIMIT: f32 = 1e6;
/// Added to this, a number is rounded to a whole one, which then stands in the low bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

/// For each band of x and of z, a bit for each item that lies in it.
#[derive(Clone, Debug)]
pub(crate) struct Bands {
    per_meter: f32,
    /// For each 64 items, the bands of x and those of z.
    words: Vec<[[u64; BANDS as usize]; 2]>,
}

impl Bands {
    /// Bands are best about as many meters wide as the places that are asked about, and at least 1.
    pub fn new(width: f32) -> Self {
        Self { per_meter: width.recip(), words: Vec::new() }
    }

    pub fn reserve(&mut self, items: usize) {
        self.words.reserve(items.div_ceil(64).saturating_sub(self.words.len()));
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    pub fn insert(&mut self, item: usize, ground: Bounds) {
        if self.words.len() <= item / 64 {
            self.words.resize(item / 64 + 1, [[0; _]; _]);
        }
        let (first, more) = self.bands(ground);
        for (axis, words) in self.words[item / 64].iter_mut().enumerate() {
            for band in first[axis]..first[axis] + more[axis] + 1 {
                words[(band % BANDS) as usize] |= 1 << (item % 64);
            }
        }
    }

    /// Visits, in rising order, every item that overlaps some ground, and maybe a few others.
    #[inline]
    pub fn visit(&self, ground: Bounds, mut each: impl FnMut(usize)) {
        if self.words.is_empty() {
            return;
        }
        let (first, more) = self.bands(ground);
        for (index, words) in self.words.iter().enumerate() {
            let along = |axis: usize| {
                let (mut band, mut all) = (first[axis], 0);
                loop {
                    all |= words[axis][(band % BANDS) as usize];
                    if band == first[axis] + more[axis] {
                        return all;
                    }
                    band += 1;
                }
            };
            let mut found = along(0) & along(1);
            while found != 0 {
                each(index * 64 + found.trailing_zeros() as usize);
                found &= found - 1;
            }
        }
    }

    /// The same for a point, and quicker.
    #[inline]
    pub fn visit_point(&self, point: Vec2, mut each: impl FnMut(usize)) {
        for (index, [x, z]) in self.words.iter().enumerate() {
            let band = self.band(point) % BANDS;
            let mut found = x[band.x as usize] & z[band.y as usize];
            while found != 0 {
                each(index * 64 + found.trailing_zeros() as usize);
                found &= found - 1;
            }
        }
    }

    /// Never falls as the point rises.
    #[inline]
    fn band(&self, point: Vec2) -> UVec2 {
        let band = |value: f32| {
            let value = if value > -LIMIT { value } else { -LIMIT };
            ((if value < LIMIT { value } else { LIMIT }) * self.per_meter + ROUNDER).to_bits()
        };
        UVec2::new(band(point.x), band(point.y))
    }

    /// The first band on each axis, and how many more follow.
    #[inline]
    fn bands(&self, ground: Bounds) -> (UVec2, UVec2) {
        let (first, last) = (self.band(ground.min), self.band(ground.max));
        (first % BANDS, last.saturating_sub(first).min(UVec2::splat(BANDS - 1)))
    }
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
        let (items, mut bands): (Vec<_>, _) = ((0..300).map(&mut draw).collect(), Bands::new(8.0));
        items.iter().enumerate().for_each(|(index, &ground)| bands.insert(index, ground));
        let mut visits = 0;
        for place in (0..1000).map(draw) {
            let mut found = Vec::new();
            bands.visit(place, |index| found.push(index));
            let mut at_corner = Vec::new();
            bands.visit_point(place.min, |index| at_corner.push(index));
            let holds = |&index: &usize| items[index].overlaps(Bounds::around(place.min, 0.0));
            assert!((0..300).filter(holds).all(|index| at_corner.contains(&index)));
            visits += found.len();
            found.retain(|&index| items[index].overlaps(place));
            assert!(found.into_iter().eq((0..300).filter(|&index| items[index].overlaps(place))));
        }
        assert!(visits < 1000 * 300 / 30, "{visits}");
    }
}
