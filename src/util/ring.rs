//! The latest few of something, in memory that is set aside once.

use educe::Educe;
use serde::{Deserialize, Serialize};

/// Keeps the last `N` items, in no order. It reads as a slice.
#[derive(Educe, Debug, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Ring<T, const N: usize> {
    items: Vec<T>,
    oldest: usize,
}

impl<T, const N: usize> Default for Ring<T, N> {
    fn default() -> Self {
        Self { items: Vec::with_capacity(N), oldest: 0 }
    }
}

impl<T, const N: usize> Ring<T, N> {
    /// For one that was cloned or read from a save.
    pub fn reserve(&mut self) {
        self.items.truncate(N);
        self.items.reserve(N - self.items.len());
    }

    pub fn is_full(&self) -> bool {
        self.items.len() >= N
    }

    pub fn push(&mut self, item: T) {
        if self.is_full() {
            self.items[self.oldest % N] = item;
            self.oldest = self.oldest % N + 1;
        } else {
            self.items.push(item);
        }
    }
}

impl<T, const N: usize> std::ops::Deref for Ring<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T, const N: usize> std::ops::DerefMut for Ring<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// The value that a `share` of at most `N` values are below, or `None` if there are none.
pub(crate) fn quantile<const N: usize>(
    values: impl Iterator<Item = f32>,
    share: f32,
) -> Option<f32> {
    let mut values: arrayvec::ArrayVec<f32, N> =
        values.filter(|it| it.is_finite()).take(N).collect();
    let rank = ((share * values.len() as f32) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
