//! Storage whose keys are never reused.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// Things that a game adds and removes, visited in the order in which they came.
#[derive(Clone, Debug, Serialize, Deserialize)]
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

    /// Other things under the same keys.
    pub fn filter_map<U>(&self, map: impl Fn(&T) -> Option<U>) -> Slots<U> {
        let items = self.iter().filter_map(|(key, item)| Some((key, map(item)?))).collect();
        Slots { items, next: self.next }
    }

    /// Converts things that were read from a file, and checks their keys.
    pub fn try_map<U>(self, mut map: impl FnMut(T) -> Result<U>) -> Result<Slots<U>> {
        if self.next > u64::MAX / 2 || self.items.keys().any(|&key| key >= self.next) {
            return Err(Error::read("an id in this baked file is out of range; bake it again"));
        }
        let items = self.items.into_iter().map(|(key, item)| Ok((key, map(item)?)));
        Ok(Slots { items: items.collect::<Result<_>>()?, next: self.next })
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.values_mut()
    }
}
