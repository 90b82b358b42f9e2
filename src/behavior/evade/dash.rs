//! What an agent does about a hit when the budget has nothing left for a plan: it runs at once,
//! the best way that a glance around shows.

use super::evasion::{Plan, PlanKind, PlanStatus};
use super::replan::ANY_BETTER;
use super::{Evade, WORSE};
use crate::agent::{AgentState, Peril};
use crate::behavior::context::{Scratch, ThinkContext};
use crate::plan::outcome_of;

/// A plan that is hit meets a new danger when its risk cost has risen by this many seconds.
const NEW_DANGER: f32 = 2.0;

impl Evade {
    /// What the plan in force would come to, as it was last rolled out.
    pub(super) fn peril(&self) -> Peril {
        let in_force = &self.rollouts.in_force;
        match self.evasion.as_ref().filter(|_| in_force.harm.damage() > 0.0) {
            None => Peril::Unhurt,
            Some(it) if in_force.risk_cost > it.plan.answered_risk + NEW_DANGER => {
                Peril::Unanswered
            }
            Some(_) => Peril::Hit,
        }
    }

    /// Whether the plan in force has got worse since a way out was last looked for.
    pub fn has_worsened(&self) -> bool {
        self.evasion.as_ref().is_some_and(|it| it.plan.risk > it.plan.answered_risk + WORSE)
    }

    /// Takes note that a way out has been looked for, and returns what is left of the peril.
    pub(super) fn note_answered(&mut self) -> Peril {
        let Some(evasion) = &mut self.evasion else { return Peril::Hit };
        evasion.plan.risk = self.rollouts.in_force.risk_cost;
        evasion.plan.answered_risk = evasion.plan.risk;
        self.peril()
    }

    /// Sets it running, and leaves its request for a plan in the queue.
    pub fn dash(&mut self, agent: &mut AgentState, context: &mut ThinkContext) {
        let now = context.now();
        let alarmed = self.replan.map(|it| it.alarm.cause(now));
        let cause = alarmed.or(self.evasion.as_ref().map(|it| it.cause));
        let evaluator = context.evaluator(agent);
        let Scratch { planner, best, .. } = &mut *context.scratch;
        let old = if self.is_active() { &self.rollouts.in_force } else { &self.rollouts.intent };
        if let Some(cause) = cause
            && planner.dash(&evaluator, &mut best.route, &mut best.rollout)
            && best.rollout.risk_cost + ANY_BETTER < old.risk_cost
        {
            let plan = Plan::new(PlanKind::Refuge, outcome_of(&best.rollout), now);
            self.path.route.clone_from(&best.route);
            self.rollouts.set_in_force(&best.rollout);
            self.adopt(cause, Plan { status: PlanStatus::Provisional, ..plan }, context);
            self.accept(agent, context, true);
        }
        let peril = self.note_answered();
        agent.request.iter_mut().for_each(|request| request.peril = peril);
    }
}
