//! Storage whose keys are never reused.

use std::collections::BTreeMap;

use crate::{Error, Result};

/// Things that a game adds and removes, visited in the order in which they came.
#[derive(Clone, Debug)]
pub(super) struct Slots<T> {
    items: BTreeMap<u64, T>,
    next: u64,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { items: BTreeMap::new(), next: 0 }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, item: T) -> u64 {
        self.items.insert(self.next, item);
        self.next += 1;
        self.next - 1
    }

    pub fn remove(&mut self, key: u64, what: &'static str) -> Result<T> {
        self.items.remove(&key).ok_or(Error::UnknownId { what })
    }

    pub fn get(&self, key: u64) -> Option<&T> {
        self.items.get(&key)
    }

    pub fn get_mut(&mut self, key: u64) -> Option<&mut T> {
        self.items.get_mut(&key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        self.items.iter().map(|(&key, item)| (key, item))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.values_mut()
    }
}
