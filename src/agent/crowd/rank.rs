//! Who gives way to whom. Ranks are in one order, so someone always has the right of way.

use serde::{Deserialize, Serialize};

/// A rank is passed on through at most this many bodies.
const MAX_HOPS: u8 = 12;
/// Times are kept in these parts of a second.
const TICKS_A_SECOND: f64 = 16.0;

/// Why an agent needs to get on. The earlier goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Need {
    Endangered,
    /// It is in a place where only one fits, and it is its turn.
    Passing,
    Traveling,
    /// It waits, or keeps to a place. It makes nobody give way.
    #[default]
    Holding,
}

/// The lesser goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Rank {
    pub need: Need,
    /// Who set off sooner goes first, so nobody waits for ever.
    since: u32,
    agent: u32,
    hops: u8,
}

impl Rank {
    pub fn new(need: Need, since: f64, agent: u32) -> Self {
        Self { need, since: (since * TICKS_A_SECOND) as u32, agent, hops: 0 }
    }

    /// For a body in the way of one that has this rank. Those behind it then give way too.
    pub fn passed_on(self) -> Option<Self> {
        (self.need != Need::Holding && self.hops < MAX_HOPS)
            .then_some(Self { hops: self.hops + 1, ..self })
    }

    pub fn is_passed_on(self) -> bool {
        self.hops > 0
    }
}
