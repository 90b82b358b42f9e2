//! Keeps the memory of searches, which is large, for the few agents that are in the midst of one.

use super::agents::Agents;
use crate::behavior::Agent;
use crate::plan::SlicedSearch;

/// That of this many is kept for later ones.
const MAX_SPARE: usize = 64;
/// That of one is set aside in advance for every so many agents, up to a limit.
const AGENTS_PER_SEARCH: usize = 16;
const MAX_READY: usize = 8;

#[derive(Default)]
#[expect(clippy::vec_box, reason = "they go back and forth whole")]
pub(super) struct SpareSearches(Vec<Box<SlicedSearch>>);

impl SpareSearches {
    pub fn reserve(&mut self, agents: usize) {
        self.0.reserve(MAX_SPARE - self.0.len());
        let ready = agents.div_ceil(AGENTS_PER_SEARCH).min(MAX_READY).max(self.0.len());
        self.0.resize_with(ready, || Box::new(SlicedSearch::preallocated()));
    }

    /// Gives an agent one, unless it has one.
    pub fn lend(&mut self, agent: &mut Agent) {
        let make = || Box::new(SlicedSearch::preallocated());
        agent.search.get_or_insert_with(|| self.0.pop().unwrap_or_else(make));
    }

    pub fn take_back(&mut self, agent: &mut Agent) {
        if let Some(mut search) = agent.search.take().filter(|_| self.0.len() < MAX_SPARE) {
            search.end_request();
            self.0.push(search);
        }
    }

    /// Gives one to those `agents` that have one among the `others`, and to no more.
    pub fn lend_as(&mut self, agents: &mut Agents, others: &Agents) {
        let has_one = |id| others.slots.find(id).is_some_and(|it| it.agent.search.is_some());
        let done =
            agents.slots.iter_mut().filter(|it| it.1.agent.search.is_some() && !has_one(it.0));
        done.for_each(|(_, slot)| self.take_back(&mut slot.agent));
        let busy = agents.slots.iter_mut().filter(|it| has_one(it.0));
        busy.for_each(|(_, slot)| self.lend(&mut slot.agent));
    }
}
