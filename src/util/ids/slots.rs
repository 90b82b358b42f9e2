//! Keeps values under generational ids.

use std::marker::PhantomData;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::{Id, Key, MAX_SLOTS, Owner, Owners};
use crate::util::check;
use crate::{Error, Result};

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
struct Slot<T> {
    generation: u32,
    value: Option<T>,
}

/// Values named by ids. Iteration is in the order of the ids' indices.
#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Slots<I, T> {
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
    #[serde(skip)]
    owners: Owners,
    #[serde(skip)]
    id: PhantomData<fn() -> I>,
}

impl<I, T> Default for Slots<I, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), owners: Owners::default(), id: PhantomData }
    }
}

impl<I: Id, T> Slots<I, T> {
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// The same values, for the ids of other owners.
    pub fn owned_by(mut self, owners: &Owners) -> Self {
        // So that nothing allocates to remove a value.
        self.free.reserve(self.slots.len());
        Self { owners: owners.clone(), ..self }
    }

    pub fn owners(&self) -> &Owners {
        &self.owners
    }

    pub fn insert(&mut self, value: T) -> Result<I> {
        check::count("things of one kind", self.len() + 1, MAX_SLOTS)?;
        Ok(self.insert_with(|_| value))
    }

    /// `make` is given the new id. The caller limits the count.
    pub fn insert_with(&mut self, make: impl FnOnce(I) -> T) -> I {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, value: None });
            // So that nothing allocates to remove a value.
            self.free.reserve(self.slots.len());
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[index as usize];
        let id = I::from_key(Key { index, generation: slot.generation, owner: self.owners.own });
        debug_assert!(slot.value.is_none(), "a free slot is empty");
        slot.value = Some(make(id));
        id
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
        self.slots.get(id.index()).filter(|slot| slot.is(id.key(), &self.owners))?.value.as_ref()
    }

    #[inline]
    pub fn get(&self, id: I) -> Result<&T> {
        self.find(id).ok_or_else(Self::unknown)
    }

    #[inline]
    pub fn get_mut(&mut self, id: I) -> Result<&mut T> {
        let slot = self.slots.get_mut(id.index()).filter(|slot| slot.is(id.key(), &self.owners));
        slot.and_then(|slot| slot.value.as_mut()).ok_or_else(Self::unknown)
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        let owner = self.owners.own;
        (0..).zip(&self.slots).filter_map(move |(index, Slot { generation, value })| {
            Some((I::from_key(Key { index, generation: *generation, owner }), value.as_ref()?))
        })
    }

    /// Whether the same ids name values in both.
    pub fn has_ids_of(&self, other: &Self) -> bool {
        self.iter().map(|it| it.0.key().bits()).eq(other.iter().map(|it| it.0.key().bits()))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        self.whole().all()
    }

    /// The bytes from one value to the next.
    pub const STRIDE: usize = size_of::<Slot<T>>();

    /// How many slots there are, free ones too.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// The values of so many slots at a time.
    pub fn batches(
        &mut self,
        size: usize,
    ) -> impl ExactSizeIterator<Item = Batch<'_, I, T>> + DoubleEndedIterator {
        let owner = self.owners.own;
        let id = self.id;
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
        Batch { first: 0, slots: &mut self.slots, owner: self.owners.own, id: self.id }
    }

    /// Whether slots that were read from a save are within a limit, hold valid values, and list
    /// exactly their empty ones as free.
    pub fn is_valid(&self, limit: usize, is_valid: impl Fn(&T) -> bool) -> bool {
        let mut free = self.free.clone();
        free.sort_unstable();
        let empty = (0..).zip(&self.slots).filter(|it| it.1.value.is_none()).map(|it| it.0);
        self.slots.len() <= limit && empty.eq(free) && self.iter().all(|it| is_valid(it.1))
    }

    /// Each slot's generation and what `each` makes of its index and value, and the free slots.
    pub fn to_table<U>(&self, each: impl Fn(usize, &T) -> U) -> (Vec<(u32, Option<U>)>, Vec<u32>) {
        let slots = self.slots.iter().enumerate();
        let slots =
            slots.map(|(index, it)| (it.generation, it.value.as_ref().map(|it| each(index, it))));
        (slots.collect(), self.free.clone())
    }

    /// Undoes [`Self::to_table`]. The result has yet to be checked.
    pub fn from_table<U>(
        (slots, free): &(Vec<(u32, Option<U>)>, Vec<u32>),
        each: impl Fn(I, &U) -> Result<T>,
    ) -> Result<Self> {
        let slot = |(index, &(generation, ref value)): (u32, &(u32, Option<U>))| {
            let id = I::from_key(Key { index, generation, owner: Owner::default() });
            Ok(Slot { generation, value: value.as_ref().map(|it| each(id, it)).transpose()? })
        };
        let slots = (0..).zip(slots).map(slot).collect::<Result<_>>()?;
        Ok(Self { slots, free: free.clone(), ..Self::default() })
    }

    pub fn retain(&mut self, mut keep: impl FnMut(I, &mut T) -> bool) {
        for (index, slot) in (0..).zip(&mut self.slots) {
            let id =
                I::from_key(Key { index, generation: slot.generation, owner: self.owners.own });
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
    pub fn reborrow(&mut self) -> Batch<'_, I, T> {
        Batch { slots: self.slots, ..*self }
    }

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
        let mut slots = self.slots.iter_mut();
        let mut next = self.first;
        ids.map(move |id| {
            debug_assert!(id.index() >= next, "the ids rise");
            let skipped = id.index().checked_sub(std::mem::replace(&mut next, id.index() + 1))?;
            slots.nth(skipped)?.value.as_mut()
        })
    }
}

impl<T> Slot<T> {
    #[inline]
    fn is(&self, key: Key, owners: &Owners) -> bool {
        self.generation == key.generation && owners.accept(key)
    }
}
