//! Tells one world's ids from another's.
//!
//! An id's owner is left out of comparing, printing and saving, so that two worlds given the same
//! calls give the same bits. A restored world still has to know whose save it was given, so the
//! process remembers who wrote its recent saves.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::Key;

/// So many saves are remembered.
const REMEMBERED: usize = 4096;

/// Each recent save's checksum, and the owners of its ids. The newest is last.
static WRITERS: Mutex<VecDeque<(u32, Owners)>> = Mutex::new(VecDeque::new());

/// The default is that of an id that was read from bytes, which any collection accepts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Owner(u32);

/// The owners whose ids a collection accepts.
#[derive(Clone)]
pub(crate) struct Owners {
    pub(super) own: Owner,
    /// Those of the save that it was restored from.
    inherited: Arc<[Owner]>,
}

impl Default for Owners {
    /// A new owner, unlike any other.
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        Self { own: Owner(NEXT.fetch_add(1, Ordering::Relaxed)), inherited: Arc::default() }
    }
}

impl Owners {
    #[inline]
    pub fn accept(&self, Key { owner, .. }: Key) -> bool {
        branches::likely(owner == self.own) || owner.0 == 0 || self.inherited.contains(&owner)
    }

    /// A number that no other world in this process has.
    pub fn serial(&self) -> u32 {
        self.own.0
    }

    pub fn note_save(&self, checksum: u32) {
        let mut writers = WRITERS.lock().unwrap_or_else(PoisonError::into_inner);
        if writers.len() == REMEMBERED {
            writers.pop_front();
        }
        writers.push_back((checksum, self.clone()));
    }

    /// These, with the owners of a save in place of those inherited before, if it is remembered.
    pub fn after_restore(&self, checksum: u32) -> Self {
        let writers = WRITERS.lock().unwrap_or_else(PoisonError::into_inner);
        let wrote = writers.iter().filter(|it| it.0 == checksum).map(|it| &it.1);
        let mut all: Vec<Owner> =
            wrote.flat_map(|it| it.inherited.iter().chain([&it.own])).copied().collect();
        all.sort_unstable();
        all.dedup();
        Self {
            own: self.own,
            inherited: if all.is_empty() { self.inherited.clone() } else { all.into() },
        }
    }
}
