//! What a game writes and reads of every agent on every frame. It is packed apart from the agents,
//! since those calls are made on one thread and do little but wait for memory.

use super::member::Report;
use crate::util::ids::Id;
use crate::util::prefetch;
use crate::{Advice, AgentId, Error, Result};

/// Each list is in the order of the agents' slots.
#[derive(Default)]
pub(super) struct Desk {
    ids: Vec<Option<AgentId>>,
    /// What the next update has yet to take in.
    pub reports: Vec<Option<Report>>,
    /// A copy of each agent's.
    advice: Vec<Option<Advice>>,
}

/// The places of one batch of agents.
pub(super) struct Row<'a> {
    reports: &'a mut [Option<Report>],
    advice: &'a mut [Option<Advice>],
    first: usize,
}

impl Desk {
    /// Gives an agent a place, or puts new advice in the one that it has.
    pub fn post(&mut self, id: AgentId, advice: Option<Advice>) {
        let count = self.ids.len().max(id.index() + 1);
        self.ids.resize(count, None);
        self.reports.resize(count, None);
        self.advice.resize(count, None);
        (self.ids[id.index()], self.advice[id.index()]) = (Some(id), advice);
    }

    pub fn remove(&mut self, id: AgentId) {
        (self.ids[id.index()], self.reports[id.index()]) = (None, None);
    }

    #[inline]
    fn index(&self, id: AgentId) -> Option<usize> {
        self.ids.get(id.index())?.as_ref()?.key().accepts(id.key()).then_some(id.index())
    }

    #[inline]
    pub fn report(&mut self, id: AgentId) -> Result<&mut Option<Report>> {
        match self.index(id).and_then(|index| self.reports.get_mut(index)) {
            Some(place) => Ok(place),
            None => Err(Error::UnknownId { what: AgentId::WHAT }),
        }
    }

    #[inline]
    pub fn advice(&self, id: AgentId) -> Option<&Advice> {
        self.advice.get(self.index(id)?)?.as_ref()
    }

    pub fn rows(
        &mut self,
        size: usize,
    ) -> impl ExactSizeIterator<Item = Row<'_>> + DoubleEndedIterator {
        let rows = self.reports.chunks_mut(size).zip(self.advice.chunks_mut(size)).enumerate();
        rows.map(move |(row, (reports, advice))| Row { reports, advice, first: row * size })
    }
}

impl Row<'_> {
    #[inline]
    pub fn report(&mut self, id: AgentId) -> &mut Option<Report> {
        &mut self.reports[id.index() - self.first]
    }

    #[inline]
    pub fn post(&mut self, id: AgentId, advice: &Option<Advice>) {
        let place = &mut self.advice[id.index() - self.first];
        prefetch::fetch_beyond(place);
        *place = *advice;
    }
}
