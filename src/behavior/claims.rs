//! Where evading agents are and where they mean to stay, so that they spread out.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::AgentId;
use crate::bands::Bands;
use crate::flat::Bounds;

/// An agent that is avoiding something, or may be about to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub agent: AgentId,
    /// Where it is, if it is avoiding something.
    pub position: Option<Vec3>,
    pub refuge: Option<Vec3>,
}

#[derive(Clone, Debug)]
pub(crate) struct Claims {
    /// In order of id.
    all: Vec<Claim>,
    positions: Bands,
    refuges: Bands,
}

impl Default for Claims {
    fn default() -> Self {
        Self { all: Vec::new(), positions: Bands::new(4.0), refuges: Bands::new(4.0) }
    }
}

impl Claims {
    pub fn reserve(&mut self, agents: usize) {
        self.all.reserve(agents.saturating_sub(self.all.len()));
        self.positions.reserve(agents);
        self.refuges.reserve(agents);
    }

    pub fn all(&self) -> &[Claim] {
        &self.all
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.positions.clear();
        self.refuges.clear();
    }

    pub fn push(&mut self, claim: Claim) {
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
        let (Claim { position, refuge, .. }, spot) =
            (self.all[index], |at: &Vec3| Bounds::around(at.xz(), 0.0));
        position.inspect(|at| self.positions.insert(index, spot(at)));
        refuge.inspect(|at| self.refuges.insert(index, spot(at)));
    }

    /// Where an agent was when the others' places were taken.
    pub fn position_of(&self, agent: AgentId) -> Option<Vec3> {
        self.all[self.all.binary_search_by_key(&agent, |it| it.agent).ok()?].position
    }

    /// Sums what `each` makes of the other agents within `range` meters of a place.
    pub fn sum_runners(
        &self,
        agent: AgentId,
        place: Vec3,
        range: f32,
        each: impl Fn(AgentId, Vec3) -> f32,
    ) -> f32 {
        self.sum(
            &self.positions,
            |it| it.position.filter(|_| it.agent != agent),
            place,
            range,
            each,
        )
    }

    /// The same for their refuges.
    pub fn sum_refuges(
        &self,
        agent: AgentId,
        place: Vec3,
        range: f32,
        each: impl Fn(AgentId, Vec3) -> f32,
    ) -> f32 {
        self.sum(&self.refuges, |it| it.refuge.filter(|_| it.agent != agent), place, range, each)
    }

    fn sum(
        &self,
        bands: &Bands,
        point: impl Fn(&Claim) -> Option<Vec3>,
        place: Vec3,
        range: f32,
        each: impl Fn(AgentId, Vec3) -> f32,
    ) -> f32 {
        let mut sum = 0.0;
        bands.visit(Bounds::around(place.xz(), range), |index| {
            let near =
                point(&self.all[index]).filter(|at| at.distance_squared(place) < range * range);
            sum += near.map_or(0.0, |at| each(self.all[index].agent, at));
        });
        sum
    }
}
