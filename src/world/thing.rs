//! One type for the ids of all that moves.

use serde::{Deserialize, Serialize};

use crate::{AgentId, PlayerId, ThreatId};

/// Anything in a world that moves. Each kind of id converts into this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Thing {
    /// An agent.
    Agent(AgentId),
    /// A player.
    Player(PlayerId),
    /// A threat.
    Threat(ThreatId),
}

impl From<AgentId> for Thing {
    #[inline]
    fn from(id: AgentId) -> Self {
        Self::Agent(id)
    }
}

impl From<PlayerId> for Thing {
    #[inline]
    fn from(id: PlayerId) -> Self {
        Self::Player(id)
    }
}

impl From<ThreatId> for Thing {
    #[inline]
    fn from(id: ThreatId) -> Self {
        Self::Threat(id)
    }
}
