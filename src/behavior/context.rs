//! What a behavior is given in each step.

use glam::Vec3;

use super::custom::interface::CustomBehaviors;
use crate::agent::{
    AgentContext, AgentState, Change, Claims, Crowd, EventKind, Outbox, USUAL_IN_VIEW,
};
use crate::danger::PerceivedThreat;
use crate::hunt::LeadFinder;
use crate::plan::{Course, Effort, Interceptor, Planner, ROOM, Rollout, Route, RouteEvaluator};
use crate::util::work::Meter;

pub(crate) struct ThinkContext<'a> {
    pub agent: AgentContext<'a>,
    pub claims: &'a Claims,
    pub crowd: &'a Crowd,
    pub customs: &'a CustomBehaviors,
    /// Counts the work of the plan step, and says how much a search may do.
    pub meter: &'a Meter,
    pub scratch: &'a mut Scratch,
    pub out: &'a mut Outbox,
}

impl<'a> ThinkContext<'a> {
    pub fn now(&self) -> f64 {
        self.agent.world.now
    }

    pub fn tell(&mut self, kind: EventKind) {
        self.out.tell(self.agent.id, kind);
    }

    /// An agent has found no way past what is in its way. It tries again if it had only guessed how
    /// wide that is.
    pub fn found_no_way(&mut self, agent: &mut AgentState) {
        if agent.progress.narrow_guesses() {
            agent.note_change(Change::Level);
        } else if agent.progress.found_no_way(self.now()) {
            self.tell(EventKind::Blocked);
        }
    }

    /// Rates routes by the threats that an agent acts on.
    pub fn evaluator<'b>(&self, agent: &'b AgentState) -> RouteEvaluator<'b>
    where
        'a: 'b,
    {
        let AgentContext { id, settings, world } = self.agent;
        let doors = &self.claims.doors;
        let queues = settings.character.keep_apart && doors.are_near(id, agent.body.position);
        let view = agent.heeded_danger(settings, world).metered(self.meter);
        let view = view.standing_at(agent.body.position);
        RouteEvaluator {
            view,
            body: agent.mover(settings),
            near_miss: settings.planning.near_miss_cost,
            crossing_damage: settings.planning.crossing_damage,
            horizon: view.horizon(),
            refuge_cost: None,
            doors: queues.then_some((doors, id)),
            bystanders: settings.character.keep_apart.then_some(&self.crowd.neighbors),
            max_drop: settings.body.drop.max(settings.body.escape_drop),
            minds_falls: false,
            effort: Effort::IfNeeded,
            meter: self.meter,
        }
    }
}

/// A thread's working memory. It holds nothing from one agent to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    pub planner: Planner,
    pub interceptor: Interceptor,
    pub leads: LeadFinder,
    pub course: Course,
    /// The rest of a base path, from where the agent is.
    pub onward: Route,
    /// The threats that an agent has noticed, whether or not it has reacted.
    pub noticed: Vec<PerceivedThreat>,
    /// The places of an agent's friends, and those that they claim.
    pub friends: Vec<Vec3>,
    /// The best plan so far, and the one that is compared with it.
    pub best: Candidate,
    pub other: Candidate,
}

impl Scratch {
    /// With room for usual plans.
    pub fn preallocated() -> Self {
        let mut scratch = Self { planner: Planner::preallocated(), ..Self::default() };
        scratch.onward.points.reserve(ROOM);
        scratch.friends.reserve(64);
        scratch.noticed.reserve(4 * USUAL_IN_VIEW);
        for candidate in [&mut scratch.best, &mut scratch.other] {
            candidate.route.points.reserve(ROOM);
            candidate.rollout.reserve();
        }
        scratch
    }
}

/// A route and what came of it.
#[derive(Default)]
pub(crate) struct Candidate {
    pub route: Route,
    pub rollout: Rollout,
}
