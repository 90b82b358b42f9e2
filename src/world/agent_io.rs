//! What a game writes and reads of every agent on every frame. It is packed apart from the agents,
//! since those calls are made on one thread and do little but wait for memory.

use educe::Educe;

use crate::agent::Observation;
use crate::util::ids::{Id, Owners};
use crate::{Advice, AgentId, Error, Result};

/// Each list is in the order of the agents' slots.
#[derive(Educe)]
#[educe(Clone)]
pub(super) struct AgentIo {
    owners: Owners,
    ids: Vec<Option<AgentId>>,
    /// What the next update has yet to take in.
    pub observations: Vec<Option<Observation>>,
    /// A copy of each agent's.
    pub advice: Vec<Option<Advice>>,
}

impl AgentIo {
    pub fn new(owners: Owners) -> Self {
        Self { owners, ids: Vec::new(), observations: Vec::new(), advice: Vec::new() }
    }

    /// Gives an agent a place among so many `slots`.
    pub fn insert(&mut self, id: AgentId, advice: Option<Advice>, slots: usize) {
        self.ids.resize(slots, None);
        self.observations.resize(slots, None);
        self.advice.resize(slots, None);
        self.ids[id.index()] = Some(id);
        self.advice[id.index()] = advice;
    }

    pub fn remove(&mut self, id: AgentId) {
        self.ids[id.index()] = None;
        self.observations[id.index()] = None;
    }

    pub fn id_of(&self, slot: usize) -> Option<AgentId> {
        *self.ids.get(slot)?
    }

    #[inline]
    fn index(&self, id: AgentId) -> Option<usize> {
        (*self.ids.get(id.index())? == Some(id) && self.owners.accept(id.key()))
            .then_some(id.index())
    }

    #[inline]
    pub fn observation(&mut self, id: AgentId) -> Result<&mut Option<Observation>> {
        match self.index(id).and_then(|index| self.observations.get_mut(index)) {
            Some(place) => Ok(place),
            None => Err(Error::UnknownId { what: AgentId::WHAT }),
        }
    }

    #[inline]
    pub fn advice(&self, id: AgentId) -> Option<&Advice> {
        self.advice.get(self.index(id)?)?.as_ref()
    }
}
