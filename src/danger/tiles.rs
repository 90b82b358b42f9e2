//! Lists the patches on each tile.

use educe::Educe;
use glam::IVec2;

use super::raster::RasterTile;
use crate::ThreatId;
use crate::util::ids::Id;
use crate::util::insert_reusing;

/// Ends a list.
const END: u32 = u32::MAX;
/// Tiles that are a whole table apart are put this many rows or columns aside, so that a long
/// straight trail does not fill one row.
const SKEW: i32 = 23;

#[derive(Clone, Copy, Debug)]
pub(super) struct TileEntry {
    pub patch: RasterTile,
    pub threat: ThreatId,
    next: u32,
}

/// A square table of lists that repeats over the ground, so that neighbors lie together in memory.
/// Each list is sorted by threat, so that history leaves no trace.
#[derive(Educe, Debug)]
#[educe(Clone)]
pub(super) struct TileIndex {
    /// The table's side is two to this power.
    bits: u32,
    heads: Vec<u32>,
    entries: Vec<TileEntry>,
    free: Vec<u32>,
}

impl TileIndex {
    pub fn new() -> Self {
        Self { bits: 0, heads: vec![END], entries: Vec::new(), free: Vec::new() }
    }

    #[inline(always)]
    fn list(&self, tile: IVec2) -> usize {
        let laps = tile >> self.bits;
        let skewed = tile.wrapping_add(IVec2::new(laps.y, laps.x).wrapping_mul(IVec2::splat(SKEW)));
        let within = skewed & ((1 << self.bits) - 1);
        (within.y << self.bits | within.x) as usize
    }

    /// The entries of a tile, in order of threat.
    #[inline(always)]
    pub fn on(&self, tile: IVec2) -> impl Iterator<Item = &TileEntry> {
        let mut next = self.heads[self.list(tile)];
        let list = std::iter::from_fn(move || {
            self.entries.get(next as usize).inspect(|it| next = it.next)
        });
        list.filter(move |entry| entry.patch.tile == tile)
    }

    /// Makes room for so many patches in all.
    pub fn reserve(&mut self, patches: usize) {
        self.entries.reserve(patches.saturating_sub(self.entries.len()));
        self.free.reserve(self.entries.capacity() - self.free.len());
        if self.heads.len() < patches {
            self.bits = (2 * patches).next_power_of_two().ilog2().div_ceil(2);
            for mut next in std::mem::replace(&mut self.heads, vec![END; 1 << (2 * self.bits)]) {
                while let Some(&entry) = self.entries.get(next as usize) {
                    self.link(next);
                    next = entry.next;
                }
            }
        }
    }

    pub fn add(&mut self, threat: ThreatId, patch: RasterTile) {
        if self.free.is_empty() {
            self.reserve(self.entries.len() + 1);
        }
        let entry = TileEntry { patch, threat, next: END };
        let index = insert_reusing(&mut self.entries, &mut self.free, entry);
        self.link(index);
    }

    fn link(&mut self, index: u32) {
        let TileEntry { patch, threat, .. } = self.entries[index as usize];
        let link = self.link_to(patch.tile, |entry| entry.threat > threat);
        let next = std::mem::replace(link, index);
        self.entries[index as usize].next = next;
    }

    /// Takes off one of a threat's patches on a tile.
    pub fn remove(&mut self, threat: ThreatId, tile: IVec2) {
        let is_it =
            |entry: &TileEntry| entry.threat.index() == threat.index() && entry.patch.tile == tile;
        let index = *self.link_to(tile, is_it);
        debug_assert_ne!(index, END, "only what was added is removed");
        if let Some(&TileEntry { next, .. }) = self.entries.get(index as usize) {
            *self.link_to(tile, is_it) = next;
            self.free.push(index);
        }
    }

    /// The link to the first entry in a tile's list that is `wanted`, or else the list's end.
    fn link_to(&mut self, tile: IVec2, wanted: impl Fn(&TileEntry) -> bool) -> &mut u32 {
        let list = self.list(tile);
        let mut before = END;
        let mut next = self.heads[list];
        while let Some(entry) = self.entries.get(next as usize).filter(|entry| !wanted(entry)) {
            before = next;
            next = entry.next;
        }
        self.entries.get_mut(before as usize).map_or(&mut self.heads[list], |it| &mut it.next)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn it_agrees_with_one_long_list_while_it_grows_and_wraps() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut tiles = TileIndex::new();
        let mut plain = Vec::new();
        let mut shared = 0;
        for round in 0..6000 {
            let far = [1, 64, 20_011][round % 3];
            let tile = IVec2::from([(); 2].map(|()| random.random_range(-6..=6))) * far;
            let threat = ThreatId::from_bits(random.random_range(0..40));
            tiles.add(threat, RasterTile { tile, columns: 1, first: 0 });
            plain.push((threat, tile));
            if random.random_bool(0.7) {
                let (threat, tile) = plain.swap_remove(random.random_range(0..plain.len()));
                tiles.remove(threat, tile);
            }
            let mut listed: Vec<_> =
                plain.iter().filter(|it| it.1 == tile).map(|it| it.0).collect();
            listed.sort();
            assert_eq!(tiles.on(tile).map(|it| it.threat).collect::<Vec<_>>(), listed);
            shared += usize::from(listed.len() > 1);
        }
        assert!(shared > 1000 && tiles.entries.len() < plain.len() + 50, "{shared}");
    }
}
