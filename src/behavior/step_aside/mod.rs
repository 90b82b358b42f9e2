//! The behavior `StepAside`: an idle agent lets another pass, and goes back to its place.
//!
//! It only keeps to its place with the lowest rank. Local avoidance then takes it out of the way.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::context::ThinkContext;
use super::task::{Offers, Proposal, Task, TaskState};
use crate::agent::{AgentState, Behavior, Choice, Order, section};

/// It is done when nobody has needed it to move for this many seconds, and it is this many meters
/// from its place.
const LINGER: f64 = 0.5;
const BACK: f32 = 0.1;
/// It gives up going back after this many seconds.
const PATIENCE: f64 = 15.0;

section! {
    pub(crate) struct StepAsideSettings, StepAsidePatch as "StepAside" {
        /// Whether it makes way when it is idle and another agent cannot get past.
        enabled: bool;
        /// How the behavior competes with others.
        choice: Choice;
        /// The share of its top speed at which it goes back to its place.
        pace: f32 => 0.05..=1.0, "";
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StepAside {
    /// Where it stood when it was asked.
    place: Option<Vec3>,
}

impl Task for StepAside {
    type Settings = StepAsideSettings;

    fn choice(settings: &StepAsideSettings) -> Option<&Choice> {
        settings.enabled.then_some(&settings.choice)
    }

    fn propose(
        &mut self,
        settings: &StepAsideSettings,
        agent: &mut AgentState,
        context: &ThinkContext,
        offers: &mut Offers,
    ) {
        let is_needed = agent.crowd.needed_at.is_some_and(|then| context.now() < then + PATIENCE);
        if !(settings.enabled && is_needed && agent.order == Order::None) {
            self.place = None;
            return;
        }
        let destination = *self.place.get_or_insert(agent.body.position);
        let goal = Proposal { destination, pace: settings.pace };
        offers.offer(agent, Behavior::StepAside, &settings.choice, goal, None);
        offers.ask_again();
    }

    #[inline]
    fn check_progress(
        &mut self,
        _: &StepAsideSettings,
        agent: &mut AgentState,
        context: &mut ThinkContext,
        task: &mut TaskState,
        evading: bool,
    ) {
        let Some(place) = self.place else { return };
        let is_back = place.distance(agent.body.position) < BACK || agent.crowd.is_beside_goal();
        let is_free = agent.crowd.needed_at.is_none_or(|then| context.now() > then + LINGER);
        if evading || is_back && is_free {
            agent.crowd.needed_at = None;
            self.place = None;
            task.choose_within(agent, 0.0, context.now());
        }
    }

    fn shift(&mut self, by: Vec3) {
        self.place.iter_mut().for_each(|place| *place += by);
    }
}
