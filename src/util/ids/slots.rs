//! Keeps values under generational ids.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use super::{Id, Key, MAX_SLOTS, Owner};
use crate::util::check;
use crate::{Error, Result};

#[derive(Clone, Serialize, Deserialize)]
struct Slot<T> {
    generation: u32,
    value: Option<T>,
}

/// Values named by ids. Iteration is in the order of the ids' indices.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Slots<I, T> {
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
    #[serde(skip)]
    owner: Owner,
    #[serde(skip)]
    id: PhantomData<fn() -> I>,
}

impl<I, T> Default for Slots<I, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), owner: Owner::unique(), id: Default::default() }
    }
}

impl<I: Id, T> Slots<I, T> {
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub fn insert(&mut self, value: T) -> Result<I> {
        check::count("things of one kind", self.len() + 1, MAX_SLOTS)?;
        Ok(self.insert_unchecked(value))
    }

    pub fn insert_unchecked(&mut self, value: T) -> I {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, value: None });
            // So that nothing allocates to remove a value.
            self.free.reserve(self.slots.len());
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[index as usize];
        slot.value = Some(value);
        I::from_key(Key { index, generation: slot.generation, owner: self.owner })
    }

    pub fn remove(&mut self, id: I) -> Result<T> {
        self.get(id)?;
        let slot = &mut self.slots[id.index()];
        slot.generation = slot.generation.wrapping_add(1);
        self.free.push(id.key().index);
        slot.value.take().ok_or_else(Self::unknown)
    }

    #[inline]
    pub fn find(&self, id: I) -> Option<&T> {
        self.slots.get(id.index()).filter(|slot| slot.is(id.key(), self.owner))?.value.as_ref()
    }

    #[inline]
    pub fn get(&self, id: I) -> Result<&T> {
        self.find(id).ok_or_else(Self::unknown)
    }

    #[inline]
    pub fn get_mut(&mut self, id: I) -> Result<&mut T> {
        let slot = self.slots.get_mut(id.index()).filter(|slot| slot.is(id.key(), self.owner));
        slot.and_then(|slot| slot.value.as_mut()).ok_or_else(Self::unknown)
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        let owner = self.owner;
        (0..).zip(&self.slots).filter_map(move |(index, Slot { generation, value })| {
            Some((I::from_key(Key { index, generation: *generation, owner }), value.as_ref()?))
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        self.whole().all()
    }

    /// From now on it takes other collections' ids too.
    pub fn disown(&mut self) {
        self.owner = Owner::default();
    }

    /// How many slots there are, free ones too.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// The values of so many slots at a time.
    pub fn batches(
        &mut self,
        size: usize,
    ) -> impl ExactSizeIterator<Item = Batch<'_, I, T>> + DoubleEndedIterator {
        let (owner, id) = (self.owner, self.id);
        let batches = self.slots.chunks_mut(size).enumerate();
        batches.map(move |(batch, slots)| Batch { first: batch * size, slots, owner, id })
    }

    /// The values of `ids`, which must rise.
    pub fn pick(
        &mut self,
        ids: impl ExactSizeIterator<Item = I>,
    ) -> impl ExactSizeIterator<Item = Option<&mut T>> {
        self.whole().pick(ids)
    }

    fn whole(&mut self) -> Batch<'_, I, T> {
        Batch { first: 0, slots: &mut self.slots, owner: self.owner, id: self.id }
    }

    /// Whether slots that were read from a save list exactly their empty ones as free.
    pub fn is_valid(&self) -> bool {
        let mut free = self.free.clone();
        free.sort_unstable();
        let empty = (0..).zip(&self.slots).filter(|it| it.1.value.is_none()).map(|it| it.0);
        self.slots.len() <= MAX_SLOTS && empty.eq(free)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(I, &mut T) -> bool) {
        for (index, slot) in (0..).zip(&mut self.slots) {
            let id = I::from_key(Key { index, generation: slot.generation, owner: self.owner });
            if slot.value.take_if(|value| !keep(id, value)).is_some() {
                slot.generation = slot.generation.wrapping_add(1);
                self.free.push(index);
            }
        }
    }

    fn unknown() -> Error {
        Error::UnknownId { what: I::WHAT }
    }
}

/// Neighboring slots.
pub(crate) struct Batch<'a, I, T> {
    first: usize,
    slots: &'a mut [Slot<T>],
    owner: Owner,
    id: PhantomData<fn() -> I>,
}

impl<'a, I: Id, T> Batch<'a, I, T> {
    #[inline]
    pub fn all(self) -> impl Iterator<Item = (I, &'a mut T)> {
        (self.first as u32..).zip(self.slots).filter_map(move |(index, slot)| {
            let key = Key { index, generation: slot.generation, owner: self.owner };
            Some((I::from_key(key), slot.value.as_mut()?))
        })
    }

    /// The values of `ids`, which must rise.
    pub fn pick(
        self,
        ids: impl ExactSizeIterator<Item = I>,
    ) -> impl ExactSizeIterator<Item = Option<&'a mut T>> {
        let (mut slots, mut next) = (self.slots.iter_mut(), self.first);
        ids.map(move |id| {
            let skipped = id.index().checked_sub(std::mem::replace(&mut next, id.index() + 1))?;
            slots.nth(skipped)?.value.as_mut()
        })
    }
}

impl<T> Slot<T> {
    #[inline]
    fn is(&self, key: Key, owner: Owner) -> bool {
        self.generation == key.generation && owner.accepts(key.owner)
    }
}
