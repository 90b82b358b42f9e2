//! A value for each cell that a search visits, with no hashing and no clearing.

use crate::nav::{CellId, Grid};

#[derive(Clone, Debug, Default)]
pub(super) struct CellMap<T> {
    /// Entries from other rounds count as absent.
    round: u32,
    /// For each chunk slot: the round in which it got a page, and where that starts.
    pages: Vec<(u32, usize)>,
    values: Vec<(u32, T)>,
    used: usize,
}

impl<T: Copy + Default> CellMap<T> {
    /// Takes the memory for values in this many chunks.
    pub fn make_room(&mut self, grid: &Grid, chunks: usize) {
        let largest = grid.chunks.iter().map(|chunk| chunk.cells.len()).max().unwrap_or(0);
        self.values.reserve(largest * chunks.min(grid.chunks.len()));
        self.pages.reserve(grid.chunks.len());
    }

    pub fn clear(&mut self, grid: &Grid) {
        if self.round == u32::MAX {
            *self = Self::default();
        }
        self.round += 1;
        self.used = 0;
        if self.pages.len() < grid.chunks.len() {
            self.pages.resize(grid.chunks.len(), (0, 0));
        }
    }

    #[inline]
    pub fn get(&self, cell: CellId) -> Option<T> {
        let (round, page) = self.pages[cell.slot()];
        let &(stamp, value) = (round == self.round).then(|| &self.values[page + cell.index()])?;
        (stamp == self.round).then_some(value)
    }

    #[inline]
    pub fn set(&mut self, grid: &Grid, cell: CellId, value: T) {
        let page = &mut self.pages[cell.slot()];
        if page.0 != self.round {
            *page = (self.round, self.used);
            self.used += grid.chunks[cell.slot()].cells.len();
            if self.values.len() < self.used {
                self.values.resize(self.used, Default::default());
            }
        }
        self.values[page.1 + cell.index()] = (self.round, value);
    }
}
