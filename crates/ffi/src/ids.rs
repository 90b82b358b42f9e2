//! The library's ids as numbers, each marked with what it names.

use sidestep::nav::{CostId, LinkId, PartId};
use sidestep::{AgentId, PlayerId, ProfileId, Thing, ThreatId};

use crate::status::{Fault, Result, SidestepStatus};
use crate::unmapped::unmapped;

/// Names something in the world that gave it. An id is never 0, and is refused once it is removed.
pub type SidestepId = u64;

/// The mark takes the top byte, which the library's ids leave free.
const MARK_SHIFT: u32 = 56;

pub(crate) trait Id: Sized {
    fn pack(self) -> SidestepId;

    fn unpack(id: SidestepId) -> Result<Self>;
}

/// Ids that are places in one of the session's lists.
macro_rules! places {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy)]
        pub(crate) struct $name(pub usize);

        impl $name {
            fn to_bits(self) -> u64 {
                self.0 as u64
            }

            fn from_bits(bits: u64) -> Self {
                Self(bits.try_into().unwrap_or(usize::MAX))
            }
        }
    )*};
}

places!(KindId, QueryId, CustomId, BakedId);

pub(crate) fn not_a(what: &str, id: SidestepId) -> Fault {
    Fault::new(SidestepStatus::Unknown, format!("{id:#x} is not the id of {what}"))
}

macro_rules! marks {
    ($($name:ident = $mark:literal, $what:literal;)*) => {$(
        impl Id for $name {
            fn pack(self) -> SidestepId {
                $mark << MARK_SHIFT | self.to_bits()
            }

            fn unpack(id: SidestepId) -> Result<Self> {
                let bits = id ^ $mark << MARK_SHIFT;
                if bits >> MARK_SHIFT == 0 { Ok(Self::from_bits(bits)) } else { Err(not_a($what, id)) }
            }
        }
    )*};
}

marks! {
    AgentId = 1, "an agent";
    PlayerId = 2, "a player";
    ThreatId = 3, "a threat";
    ProfileId = 4, "a profile";
    KindId = 5, "a threat kind";
    PartId = 6, "an obstacle or a part";
    CostId = 8, "a cost";
    QueryId = 9, "a position query";
    CustomId = 10, "a custom behavior";
    BakedId = 11, "a baked part that is yet to be added";
}

/// The ledges that the library finds use every bit of their ids, and set the top one.
impl Id for LinkId {
    fn pack(self) -> SidestepId {
        self.to_bits() | if self.is_ledge() { 0 } else { 7 << MARK_SHIFT }
    }

    fn unpack(id: SidestepId) -> Result<Self> {
        match id >> MARK_SHIFT {
            7 => Ok(Self::from_bits(id ^ 7 << MARK_SHIFT)),
            128.. => Ok(Self::from_bits(id)),
            _ => Err(not_a("a link", id)),
        }
    }
}

impl Id for Thing {
    fn pack(self) -> SidestepId {
        match self {
            Self::Agent(id) => id.pack(),
            Self::Player(id) => id.pack(),
            Self::Threat(id) => id.pack(),
            _ => unmapped(self),
        }
    }

    fn unpack(id: SidestepId) -> Result<Self> {
        match id >> MARK_SHIFT {
            1 => AgentId::unpack(id).map(Self::Agent),
            2 => PlayerId::unpack(id).map(Self::Player),
            3 => ThreatId::unpack(id).map(Self::Threat),
            _ => Err(not_a("an agent, a player or a threat", id)),
        }
    }
}
