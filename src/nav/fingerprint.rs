//! Tells whether a terrain is the one that a save was made on, a patch of it, or another.

use glam::Vec3;

use super::{CellId, Grid, Terrain};

/// About so many places are sampled, in at most half as many chunks.
const SAMPLES: usize = 128;
/// Rounding moves a floor or an edge by less than this, in meters.
const SAME: f32 = 0.1;

impl Terrain {
    /// A checksum of the grid's settings and of the level as it was loaded, without later edits.
    pub(crate) fn fingerprint(&self) -> u32 {
        *self.fingerprint.get_or_init(|| {
            let all = (self.stored_settings(), self.stored_levels());
            crc32fast::hash(&postcard::to_allocvec(&all).unwrap_or_default())
        })
    }
}

impl Grid {
    /// Places near walls and ledges all over the grid, each with its clearance.
    pub(crate) fn landmarks(&self) -> Vec<(Vec3, f32)> {
        let slots: Vec<u32> = self.used_slots().collect();
        let slots = slots.iter().step_by(slots.len().div_ceil(SAMPLES / 2).max(1));
        let each = SAMPLES / slots.len().max(1);
        let is_near_edge = |&cell: &CellId| self.clearance(cell) < Self::MAX_CLEARANCE - SAME;
        let sample = |&slot: &u32| {
            let near: Vec<_> = self.cells_of(slot).filter(is_near_edge).collect();
            // An odd step does not stay in one column of the chunk.
            let step = near.len().div_ceil(each) | 1;
            near.into_iter().step_by(step).map(|it| (self.center(it), self.clearance(it)))
        };
        slots.flat_map(sample).collect()
    }

    /// Whether one of the [`Self::landmarks`] of a grid with cells of `cell_size` meters is here too.
    pub(crate) fn has_landmark(&self, (place, clearance): (Vec3, f32), cell_size: f32) -> bool {
        let slack =
            if cell_size == self.cell_size() { SAME } else { cell_size.max(self.cell_size()) };
        self.cell_at(place).is_some_and(|cell| {
            (self.height(cell) - place.y).abs() <= slack
                && (self.clearance(cell) - clearance).abs() <= slack
        })
    }
}
