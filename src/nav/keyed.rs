//! Storage whose keys are never reused.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How many hashes a key may end in.
const HASHES: u64 = 1 << 16;

/// How many things were added before the one with this key.
pub(super) fn ordinal(key: u64) -> u64 {
    key / HASHES
}

/// Things that a game adds and removes, visited in the order in which they came.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KeyedList<T> {
    items: BTreeMap<u64, T>,
    next: u64,
    /// The key that the next item had before it was saved.
    #[serde(skip)]
    pinned: Option<u64>,
}

impl<T> Default for KeyedList<T> {
    fn default() -> Self {
        Self { items: BTreeMap::new(), next: 0, pinned: None }
    }
}

impl<T> From<(BTreeMap<u64, T>, u64)> for KeyedList<T> {
    fn from((items, next): (BTreeMap<u64, T>, u64)) -> Self {
        Self { items, next, pinned: None }
    }
}

impl<T> From<KeyedList<T>> for (BTreeMap<u64, T>, u64) {
    fn from(list: KeyedList<T>) -> Self {
        (list.items, list.next)
    }
}

impl<T> KeyedList<T> {
    /// The key counts up, and ends in a hash of where the thing is, so that a key from other
    /// storage is very unlikely to name anything here. It depends on the calls alone.
    pub fn insert(&mut self, item: T, place: [Vec3; 2]) -> u64 {
        let mut hasher = crc32fast::Hasher::new();
        place.iter().flat_map(Vec3::to_array).for_each(|it| hasher.update(&it.to_le_bytes()));
        let new = self.next.next_multiple_of(HASHES) + u64::from(hasher.finalize()) % HASHES;
        let key = self.pinned.take().unwrap_or(new);
        self.items.insert(key, item);
        self.next = key + 1;
        key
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
    pub fn filter_map<U>(&self, map: impl Fn(&T) -> Option<U>) -> KeyedList<U> {
        let items = self.iter().filter_map(|(key, item)| Some((key, map(item)?))).collect();
        KeyedList { items, next: self.next, pinned: None }
    }

    /// New keys are no less than this.
    pub fn next(&self) -> u64 {
        self.next
    }

    /// Gives the next item this key, as when it is restored.
    pub fn pin(&mut self, key: u64) {
        self.pinned = Some(key);
    }

    pub fn set_next(&mut self, key: u64) {
        self.next = key;
    }

    /// Whether the keys of items that were read from a file are in range.
    pub fn is_valid(&self) -> bool {
        self.next <= u64::MAX / 2 && self.items.keys().all(|&key| key < self.next)
    }

    /// Converts things that were read from a file, and checks their keys.
    pub fn try_map<U>(self, mut map: impl FnMut(T) -> Result<U>) -> Result<KeyedList<U>> {
        if !self.is_valid() {
            return Err(Error::read("an id in this baked file is out of range; bake it again"));
        }
        let items = self.items.into_iter().map(|(key, item)| Ok((key, map(item)?)));
        Ok(KeyedList { items: items.collect::<Result<_>>()?, next: self.next, pinned: None })
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.values_mut()
    }
}
