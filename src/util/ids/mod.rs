//! Generational ids.

mod owner;
mod slots;

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use owner::Owner;
pub(crate) use owner::Owners;
pub(crate) use slots::{Batch, Slots};

/// Most things of one kind that can exist at once.
pub(crate) const MAX_SLOTS: usize = 1 << 20;
/// How many low bits of an id's number hold its index.
const INDEX_BITS: u32 = 24;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Key {
    index: u32,
    generation: u32,
    #[serde(skip)]
    owner: Owner,
}

impl Key {
    #[inline]
    fn parts(self) -> u64 {
        u64::from(self.index) << 32 | u64::from(self.generation)
    }

    /// The same for one thing in every run, for seeding.
    pub fn bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }
}

pub(crate) trait Id: Copy {
    const WHAT: &'static str;

    fn from_key(key: Key) -> Self;

    fn key(self) -> Key;

    fn index(self) -> usize {
        self.key().index as usize
    }
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $what:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(Key);

        impl $name {
            /// The id as a number, for a script or another language. Its top byte is 0.
            pub fn to_bits(self) -> u64 {
                u64::from(self.0.generation) << INDEX_BITS | u64::from(self.0.index)
            }

            /// Undoes [`Self::to_bits`]. A stale id is still refused, but not one of another world.
            pub fn from_bits(bits: u64) -> Self {
                let generation = u32::try_from(bits >> INDEX_BITS);
                let index = generation.map_or(u32::MAX, |_| bits as u32 % (1 << INDEX_BITS));
                Self(Key { index, generation: generation.unwrap_or(0), owner: Owner::default() })
            }
        }

        impl Id for $name {
            const WHAT: &'static str = $what;

            #[inline]
            fn from_key(key: Key) -> Self {
                Self(key)
            }

            #[inline]
            fn key(self) -> Key {
                self.0
            }
        }

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.0.parts() == other.0.parts()
            }
        }

        impl Eq for $name {}

        impl Ord for $name {
            #[inline]
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.0.parts().cmp(&other.0.parts())
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl Hash for $name {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.0.parts().hash(state);
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}v{}", $what, self.0.index, self.0.generation)
            }
        }
    };
}

id!(
    /// Names an agent until it is removed.
    AgentId,
    "agent"
);
id!(
    /// Names a player until it is removed.
    PlayerId,
    "player"
);
id!(
    /// Names a profile that was added to a world.
    ProfileId,
    "profile"
);
id!(
    /// Names a threat until it is removed.
    ThreatId,
    "threat"
);
