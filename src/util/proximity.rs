//! Finds the points near a place among many that change on every frame.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

/// The width of a square, in meters.
const WIDTH: f32 = 4.0;
/// Ends a list.
const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct ListedPoint {
    point: Vec3,
    next: u32,
}

/// A square table of lists that repeats over the ground, so that neighbors lie together in memory.
/// Each item has at most one point.
#[derive(Clone, Debug, Default)]
pub(crate) struct ProximityGrid {
    /// The table's side is two to this power.
    bits: u32,
    heads: Vec<u32>,
    spots: Vec<Option<ListedPoint>>,
}

impl ProximityGrid {
    /// Makes room for so many items in all.
    pub fn reserve(&mut self, items: usize) {
        self.spots.reserve(items.saturating_sub(self.spots.len()));
        if self.heads.len() < items {
            self.bits = items.next_power_of_two().ilog2().div_ceil(2);
            self.heads = vec![END; 1 << (2 * self.bits)];
            for item in 0..self.spots.len() {
                let point = self.spots[item].take().map(|it| it.point);
                self.set(item, point);
            }
        }
    }

    pub fn clear(&mut self) {
        for item in 0..self.spots.len() {
            if let Some(ListedPoint { point, .. }) = self.spots[item] {
                let list = self.list(square(point.xz()));
                self.heads[list] = END;
            }
        }
        self.spots.clear();
    }

    /// Adds, moves or takes away an item's point.
    pub fn set(&mut self, item: usize, point: Option<Vec3>) {
        if self.spots.len() <= item {
            self.reserve(item + 1);
            self.spots.resize(item + 1, None);
        }
        self.unlink(item);
        self.spots[item] = point.map(|point| {
            let list = self.list(square(point.xz()));
            ListedPoint { point, next: std::mem::replace(&mut self.heads[list], item as u32) }
        });
    }

    fn unlink(&mut self, item: usize) {
        let Some(gone) = self.spots[item] else { return };
        let list = self.list(square(gone.point.xz()));
        let before = self.on(list).find(|it| it.1.next as usize == item).map(|it| it.0);
        match before.and_then(|before| self.spots[before].as_mut()) {
            Some(before) => before.next = gone.next,
            None => self.heads[list] = gone.next,
        }
    }

    /// Visits, in no set order, each item within `range` meters of a place.
    #[inline]
    pub fn visit(&self, place: Vec3, range: f32, mut each: impl FnMut(usize, Vec3)) {
        if self.spots.is_empty() {
            return;
        }
        let first = square(place.xz() - range);
        let more = square(place.xz() + range).saturating_sub(first);
        let more = more.min(UVec2::splat((1 << self.bits) - 1));
        for z in 0..more.y + 1 {
            for x in 0..more.x + 1 {
                for (item, spot) in self.on(self.list(first + UVec2::new(x, z))) {
                    if spot.point.distance_squared(place) < range * range {
                        each(item, spot.point);
                    }
                }
            }
        }
    }

    #[inline]
    fn list(&self, square: UVec2) -> usize {
        let within = square & ((1 << self.bits) - 1);
        (within.y << self.bits | within.x) as usize
    }

    #[inline]
    fn on(&self, list: usize) -> impl Iterator<Item = (usize, ListedPoint)> {
        let mut next = self.heads[list] as usize;
        std::iter::from_fn(move || {
            let spot = (*self.spots.get(next)?)?;
            Some((std::mem::replace(&mut next, spot.next as usize), spot))
        })
    }
}

#[inline]
fn square(point: Vec2) -> UVec2 {
    crate::util::broadphase::number(point, WIDTH.recip())
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn it_agrees_with_trying_every_point_while_they_come_move_and_go() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let (mut spots, mut plain, mut found) = (ProximityGrid::default(), vec![None; 300], 0);
        for round in 0..9000 {
            if round % 2000 == 1999 {
                spots.clear();
                plain.fill(None);
            }
            let [point, place] = [(); 2].map(|()| {
                (random.random::<f32>() - 0.5) * Vec3::X * 600.0
                    + Vec3::from_array(random.random()) * 20.0
            });
            let item = random.random_range(0..plain.len().min(1 + round / 10));
            plain[item] = random.random_bool(0.8).then_some(point);
            spots.set(item, plain[item]);
            let (range, mut near) = ([1.0, 9.0, 700.0][round % 3], Vec::new());
            spots.visit(place, range, |item, _| near.push(item));
            near.sort_unstable();
            let is_near = |at: Vec3| at.distance_squared(place) < range * range;
            assert!((0..plain.len()).filter(|&it| plain[it].is_some_and(is_near)).eq(near.clone()));
            found += usize::from(range < 10.0 && !near.is_empty());
        }
        assert!(found > 1000, "{found}");
    }
}
