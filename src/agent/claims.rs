//! Which doors evading agents mean to pass and where they mean to stay, so that they spread out.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};

use crate::AgentId;
use crate::plan::{Arrival, Doors};
use crate::util::broadphase::Broadphase;
use crate::util::math2d::Bounds;

/// An agent that is avoiding something, may be about to, or takes a position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub agent: AgentId,
    pub team: u32,
    /// Or else the position that it takes.
    pub refuge: Option<Vec3>,
    pub arrival: Option<Arrival>,
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Claims {
    /// In order of id.
    all: Vec<Claim>,
    /// Holds every place that each has claimed in this update.
    broadphase: Broadphase<4>,
    pub doors: Doors,
}

impl Claims {
    pub fn reserve(&mut self, agents: usize) {
        self.all.reserve(agents.saturating_sub(self.all.len()));
        self.broadphase.reserve(agents);
        self.doors.reserve(agents);
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.broadphase.clear();
        self.doors.clear();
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
        self.doors.set(index, self.all[index].arrival);
        if let Some(place) = self.all[index].refuge {
            self.broadphase.insert(index, Bounds::around(place.xz(), 0.0));
        }
    }

    /// Visits the places that others of a team claim within about `range` meters of a place.
    pub fn visit_team(
        &self,
        (agent, team): (AgentId, u32),
        place: Vec3,
        range: f32,
        mut each: impl FnMut(Vec3),
    ) {
        self.broadphase.visit(Bounds::around(place.xz(), range), |index| {
            let other = &self.all[index];
            other.refuge.filter(|_| other.agent != agent && other.team == team).map(&mut each);
        });
    }

    /// Sums `each` over the other agents' refuges within `range` meters of `place`.
    pub fn sum_near(
        &self,
        agent: AgentId,
        place: Vec3,
        range: f32,
        each: impl Fn(Vec3) -> f32,
    ) -> f32 {
        let mut sum = 0.0;
        self.broadphase.visit(Bounds::around(place.xz(), range), |index| {
            let other = &self.all[index];
            let near = other.refuge.filter(|it| it.distance_squared(place) < range * range);
            sum += near.filter(|_| other.agent != agent).map_or(0.0, &each);
        });
        sum
    }
}
