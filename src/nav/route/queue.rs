//! A priority queue that leaves unsorted what it will most likely never be asked for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An entry waits if its estimate is this many times the last one that was taken.
const UNLIKELY: f32 = 1.02;

/// Entries come out by least estimate, and then by least number.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    /// The estimate's bits, then the entry's.
    sorted: BinaryHeap<Reverse<u64>>,
    waiting: Vec<u64>,
    least_waiting: u64,
    limit: f32,
}

impl Queue {
    pub fn reserve(&mut self, entries: usize) {
        self.sorted.reserve(entries);
        self.waiting.reserve(entries);
    }

    pub fn clear(&mut self) {
        self.sorted.clear();
        self.waiting.clear();
        self.least_waiting = u64::MAX;
        self.limit = 0.0;
    }

    #[inline]
    pub fn push(&mut self, estimate: f32, entry: u32) {
        let key = u64::from(estimate.to_bits()) << 32 | u64::from(entry);
        if estimate < self.limit {
            self.sorted.push(Reverse(key));
        } else {
            self.waiting.push(key);
            self.least_waiting = self.least_waiting.min(key);
        }
    }

    /// Takes the first entry, if its estimate is under `best`.
    #[inline]
    pub fn pop_under(&mut self, best: f32) -> Option<u32> {
        let estimate = |key: u64| f32::from_bits((key >> 32) as u32);
        let first = self.sorted.peek().map_or(u64::MAX, |it| it.0).min(self.least_waiting);
        (estimate(first) < best).then_some(())?;
        self.limit = estimate(first) * UNLIKELY;
        if first == self.least_waiting {
            self.least_waiting = u64::MAX;
            self.waiting.retain(|&key| {
                let waits = estimate(key) > self.limit;
                if waits {
                    self.least_waiting = self.least_waiting.min(key);
                } else {
                    self.sorted.push(Reverse(key));
                }
                waits
            });
        }
        self.sorted.pop().map(|it| it.0 as u32)
    }
}
