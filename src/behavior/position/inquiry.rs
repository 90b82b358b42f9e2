//! A position query that runs for an agent under the budget.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::agent::AgentState;
use crate::behavior::context::{Scratch, ThinkContext};
use crate::plan::{Effort, Planner, RouteEvaluator};
use crate::position::{Judge, Position, PositionSearch, Question};
use crate::util::ids::Id;

#[derive(Educe, Debug, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Inquiry {
    /// As it was when the search began.
    pub question: Question,
    search: PositionSearch,
    is_answered: bool,
}

impl Inquiry {
    pub fn new(question: Question) -> Self {
        Self { question, search: PositionSearch::preallocated(), is_answered: false }
    }

    /// Starts over, in the memory that it has.
    pub fn ask(&mut self, question: &Question) {
        self.question.clone_from(question);
        self.search.cancel();
        self.is_answered = false;
    }

    /// `None` until the search has ended.
    pub fn answer(&self) -> Option<&[Position]> {
        self.is_answered.then(|| self.search.found())
    }

    /// Searches on as far as the context's meter allows, and returns whether that has ended it.
    pub(super) fn go_on(
        &mut self,
        agent: &AgentState,
        context: &mut ThinkContext,
        only_best: bool,
    ) -> bool {
        let Self { question, search, is_answered } = self;
        if *is_answered {
            return false;
        }
        *is_answered = with_judge(question, agent, context, |judge, planner| {
            search.run(judge, planner, only_best)
        });
        *is_answered
    }

    pub fn is_valid(&self) -> bool {
        self.question.check().is_ok() && self.search.is_valid()
    }

    pub(super) fn shift(&mut self, by: Vec3) {
        self.question.shift(by);
        self.search.shift(by);
    }
}

/// Judges places as an agent does: by the danger that it acts on, and among its friends.
pub(super) fn with_judge<T>(
    question: &Question,
    agent: &AgentState,
    context: &mut ThinkContext,
    work: impl FnOnce(&Judge, &mut Planner) -> T,
) -> T {
    let evaluator = RouteEvaluator { effort: Effort::Never, ..context.evaluator(agent) };
    let Scratch { planner, friends, .. } = &mut *context.scratch;
    let (id, range) = (context.agent.id, question.friend_range());
    friends.clear();
    context.claims.visit_team((id, agent.team), question.start, range, |it| friends.push(it));
    let slot = (id.index() as u32, agent.team);
    context.crowd.neighbors.visit_team(slot, question.start, range, |it| {
        friends.extend(it.is_standing().then_some(it.position));
    });
    work(&Judge::new(&evaluator, question, friends), planner)
}
