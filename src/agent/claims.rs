//! Where evading agents are and where they mean to stay, so that they spread out.

use glam::Vec3;

use crate::AgentId;
use crate::util::proximity::ProximityGrid;

/// Sums are kept in whole steps of this size, so that their order makes no difference.
const STEP: f32 = 1.0 / (1 << 20) as f32;

/// An agent that is avoiding something, or may be about to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub agent: AgentId,
    /// Where it is, if it is avoiding something.
    pub position: Option<Vec3>,
    pub refuge: Option<Vec3>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Claims {
    /// In order of id.
    all: Vec<Claim>,
    positions: ProximityGrid,
    refuges: ProximityGrid,
}

impl Claims {
    pub fn reserve(&mut self, agents: usize) {
        self.all.reserve(agents.saturating_sub(self.all.len()));
        self.positions.reserve(agents);
        self.refuges.reserve(agents);
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.positions.clear();
        self.refuges.clear();
    }

    pub fn push(&mut self, claim: Claim) {
        debug_assert!(self.all.last().is_none_or(|last| last.agent < claim.agent));
        self.all.push(claim);
        self.enter(self.all.len() - 1);
    }

    /// Replaces a claim that was pushed.
    pub fn change(&mut self, claim: Claim) {
        if let Ok(index) = self.all.binary_search_by_key(&claim.agent, |it| it.agent) {
            self.all[index] = claim;
            self.enter(index);
        }
    }

    fn enter(&mut self, index: usize) {
        self.positions.set(index, self.all[index].position);
        self.refuges.set(index, self.all[index].refuge);
    }

    /// Sums what `each` makes of the other agents within `range` meters of a place.
    pub fn sum_runners(
        &self,
        agent: AgentId,
        place: Vec3,
        range: f32,
        each: impl Fn(AgentId, Vec3) -> f32,
    ) -> f32 {
        self.sum(&self.positions, agent, place, range, each)
    }

    /// The same for their refuges.
    pub fn sum_refuges(
        &self,
        agent: AgentId,
        place: Vec3,
        range: f32,
        each: impl Fn(AgentId, Vec3) -> f32,
    ) -> f32 {
        self.sum(&self.refuges, agent, place, range, each)
    }

    fn sum(
        &self,
        grid: &ProximityGrid,
        agent: AgentId,
        place: Vec3,
        range: f32,
        each: impl Fn(AgentId, Vec3) -> f32,
    ) -> f32 {
        let mut steps = 0i64;
        grid.visit(place, range, |index, point| {
            let other = self.all[index].agent;
            if other != agent {
                steps = steps.wrapping_add((each(other, point) / STEP) as i64);
            }
        });
        steps as f32 * STEP
    }
}
