//! Finds the slot of the chunk at a place.

use glam::{IVec2, UVec2};
use rustc_hash::FxHashMap;

const NONE: u32 = u32::MAX;
/// The table has at most this many entries for each chunk, and this many more.
const MOST_ENTRIES: (i64, i64) = (16, 1024);

#[derive(Clone, Debug, Default)]
pub(super) struct Directory {
    slots: FxHashMap<IVec2, u32>,
    /// The same for a rectangle, row after row, which is quicker to ask. A level that is spread too
    /// thinly has chunks outside it.
    table: Vec<u32>,
    low: IVec2,
    size: UVec2,
    /// After a try that failed, the next waits until there are this many chunks.
    next_try: usize,
}

impl Directory {
    #[inline]
    fn index(&self, at: IVec2) -> Option<usize> {
        let within = at.wrapping_sub(self.low).as_uvec2();
        within.cmplt(self.size).all().then(|| (within.y * self.size.x + within.x) as usize)
    }

    #[inline]
    pub fn get(&self, at: IVec2) -> Option<u32> {
        match self.index(at) {
            Some(index) => Some(self.table[index]).filter(|&slot| slot != NONE),
            None => self.get_outside(at),
        }
    }

    #[cold]
    fn get_outside(&self, at: IVec2) -> Option<u32> {
        self.slots.get(&at).copied()
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn remove(&mut self, at: IVec2) -> Option<u32> {
        if let Some(index) = self.index(at) {
            self.table[index] = NONE;
        }
        self.slots.remove(&at)
    }

    pub fn insert(&mut self, at: IVec2, slot: u32) {
        self.slots.insert(at, slot);
        match self.index(at) {
            Some(index) => self.table[index] = slot,
            None if self.len() >= self.next_try => self.spread(),
            None => {}
        }
    }

    /// Lays the table over all chunks, with room to grow, unless that would be wasteful.
    fn spread(&mut self) {
        let places = self.slots.keys();
        let (low, high) =
            places.fold((IVec2::MAX, IVec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let margin = (high - low) / 8 + 1;
        let size = high - low + 1 + 2 * margin;
        let entries = size.as_i64vec2().element_product();
        if entries <= MOST_ENTRIES.0 * self.len() as i64 + MOST_ENTRIES.1 {
            (self.low, self.size) = (low - margin, size.as_uvec2());
            let mut table = vec![NONE; entries as usize];
            for (&at, &slot) in &self.slots {
                self.index(at).into_iter().for_each(|index| table[index] = slot);
            }
            self.table = table;
        } else {
            self.next_try = self.len() + self.len() / 8;
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.slots.capacity() * size_of::<(IVec2, u32)>() + size_of_val(&self.table[..])
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn it_agrees_with_a_hash_map_near_and_far() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let (mut directory, mut plain) = (Directory::default(), FxHashMap::default());
        for slot in 0..5000 {
            let far = if slot > 2500 && slot % 3 == 0 { 100_000 } else { 1 };
            let reach = 1 + slot as i32 / 200;
            let mut place =
                || IVec2::from([(); 2].map(|()| random.random_range(-reach..=reach))) * far;
            let (new, gone, asked) = (place(), place(), place());
            directory.insert(new, slot);
            plain.insert(new, slot);
            assert_eq!(directory.remove(gone), plain.remove(&gone));
            assert_eq!(directory.get(asked), plain.get(&asked).copied());
        }
        assert!(plain.iter().all(|(&at, &slot)| directory.get(at) == Some(slot)));
        assert!((100..5000).contains(&directory.table.len()));
    }
}
