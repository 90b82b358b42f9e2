//! Collects the tasks' offers, and keeps the best.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::agent::{AgentSettings, AgentState, Behavior, Choice, Inputs};

/// Where a behavior wants an agent to go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proposal {
    /// Where to go and stay, in meters. One that is not finite counts as no proposal.
    pub destination: Vec3,
    /// The share of its top speed to go at, from 0.05 to 1.
    pub pace: f32,
}

impl Proposal {
    /// Go to `destination` at top speed.
    pub fn go_to(destination: Vec3) -> Self {
        Self { destination, pace: 1.0 }
    }
}

/// The task that won.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ChosenTask {
    pub behavior: Behavior,
    pub goal: Proposal,
    pub score: f32,
    /// Until then it is not dropped for another behavior. `None` once its order has changed.
    pub committed_until: Option<f64>,
    pub cooldown: f32,
}

impl ChosenTask {
    pub fn is_committed(&self, now: f64) -> bool {
        self.committed_until.is_some_and(|until| now < until)
    }
}

/// One round of choosing among an agent's tasks.
pub(crate) struct Offers<'a> {
    settings: &'a AgentSettings,
    now: f64,
    current: Option<ChosenTask>,
    pub(super) best: Option<ChosenTask>,
    pub(super) wants_next_round: bool,
    /// The latest time for the next round.
    pub(super) next_round_at: f64,
    /// The task that lacks a plan, if any does, and for how many seconds planning may be kept waiting.
    pub(super) plan_request: Option<(Option<Behavior>, f32)>,
}

impl<'a> Offers<'a> {
    pub(super) fn new(settings: &'a AgentSettings, now: f64, current: Option<ChosenTask>) -> Self {
        Self {
            settings,
            now,
            current,
            best: None,
            wants_next_round: false,
            next_round_at: f64::INFINITY,
            plan_request: None,
        }
    }

    /// Enters a behavior, which competes as its `choice` says. `time_left` is what conditions and
    /// curves read as `TimeLeft`; without it, that is the time that a straight walk would take.
    pub fn offer(
        &mut self,
        agent: &mut AgentState,
        behavior: Behavior,
        choice: &Choice,
        goal: Proposal,
        time_left: Option<f32>,
    ) {
        let distance = agent.body.position.distance(goal.destination);
        let walk = distance / (self.settings.body.speed * goal.pace).max(1e-3);
        let inputs = Inputs { time_left: time_left.unwrap_or(walk), damage: 0.0, distance };
        let score = agent.selector.weigh(behavior, choice, inputs, &agent.overrides, self.now);
        self.wants_next_round |=
            score.is_none() || !choice.when.is_empty() || !choice.curves.is_empty();

        let committed = self.current.filter(|it| it.is_committed(self.now)).map(|it| it.behavior);
        let holds_on =
            committed == Some(behavior) && !agent.overrides.switched_off.contains(&behavior);
        let other_holds_on = self.best.is_some_and(|best| committed == Some(best.behavior));
        if holds_on || !other_holds_on && score > self.best.map(|best| best.score) {
            let committed_until = match self.current.filter(|it| it.behavior == behavior) {
                Some(current) => current.committed_until,
                None => Some(self.now + f64::from(choice.commitment)),
            };
            let score = score.unwrap_or(0.0);
            let cooldown = choice.cooldown;
            self.best = Some(ChosenTask { behavior, goal, score, committed_until, cooldown });
        }
    }

    /// Has the tasks asked again after `planning.reconsider` seconds, for an offer that may change
    /// by itself.
    pub fn ask_again(&mut self) {
        self.wants_next_round = true;
    }

    /// Has the tasks asked again no later than `time`.
    pub fn ask_again_at(&mut self, time: f64) {
        self.next_round_at = self.next_round_at.min(time);
    }

    /// Has [`Task::plan`](super::Task::plan) called, within about `patience` seconds.
    pub fn request_plan(&mut self, behavior: Behavior, patience: f32) {
        self.plan_request = Some((Some(behavior), patience));
    }

    /// The same for work that the agent can do without meanwhile.
    pub fn request_work(&mut self, patience: f32) {
        self.plan_request.get_or_insert((None, patience));
    }
}
