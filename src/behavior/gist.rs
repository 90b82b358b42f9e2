//! The little of an agent's brain that every frame needs. It spares most agents, on most frames,
//! a trip to memory that no cache holds.

use glam::Vec3;

use super::routine::Routine;
use super::{Agent, Claim};
use crate::AgentId;
use crate::plan::Lane;

/// It is made anew whenever the agent has thought or been advised afresh. Whatever else changes
/// these facts must wake the agent.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gist {
    /// Whether it had any threat in view.
    pub has_threats: bool,
    /// Whether it waits to plan.
    pub waits: bool,
    evades: bool,
    pursues: bool,
    /// The leg of its route that it should be on.
    pub lane: Option<Lane>,
    refuge: Option<Vec3>,
    pub routine: Option<Routine>,
}

impl Agent {
    pub(super) fn sum_up(&mut self) {
        let (brain, evading) = (&*self.brain, self.brain.evading.as_ref());
        self.gist = Gist {
            has_threats: !brain.mind.regards.is_empty(),
            waits: brain.request.is_some(),
            evades: evading.is_some(),
            pursues: brain.task.pursuit.is_some(),
            lane: self.trip().lane(),
            refuge: evading.filter(|it| it.tail == 0).and_then(|_| brain.plan.route.destination()),
            routine: None,
        };
    }

    /// Whether it neither has advice nor needs any.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.advice.is_none() && !self.gist.pursues && !self.has_claim()
    }

    /// Whether it is avoiding something, or waits to plan.
    #[inline]
    pub fn has_claim(&self) -> bool {
        self.gist.evades || self.gist.waits
    }

    #[inline]
    pub fn waits_to_plan(&self) -> bool {
        self.gist.waits
    }

    pub fn claim(&self, id: AgentId) -> Claim {
        let Gist { evades, refuge, .. } = self.gist;
        Claim { agent: id, position: evades.then_some(self.position), refuge }
    }
}
