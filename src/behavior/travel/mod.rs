//! The behavior `Travel`: carries out `go_to` and `follow` orders.

use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use super::context::ThinkContext;
use super::task::{Offers, Proposal, Task, TaskState};
use crate::agent::{AgentState, Behavior, Choice, EventKind, Order, section};

section! {
    pub(crate) struct TravelSettings, TravelPatch as "Travel" {
        /// How the order competes with other behaviors.
        choice: Choice;
        /// The share of its top speed that it uses for `go_to` when nothing threatens it.
        pace: f32 => 0.05..=1.0, "";
        /// It has arrived when it is this close.
        arrival: f32 => 0.05..=10.0, "m";
    }
}

/// It has no state beyond the order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Travel;

impl Task for Travel {
    type Settings = TravelSettings;

    fn choice(settings: &TravelSettings) -> Option<&Choice> {
        Some(&settings.choice)
    }

    fn propose(
        &mut self,
        settings: &TravelSettings,
        agent: &mut AgentState,
        _: &ThinkContext,
        offers: &mut Offers,
    ) {
        let goal = if let Order::GoTo(destination) = agent.order {
            Proposal { destination, pace: settings.pace }
        } else if let Order::Follow(path) = &agent.order {
            Proposal::go_to(path.destination())
        } else {
            return;
        };
        offers.offer(agent, Behavior::Travel, &settings.choice, goal, None);
    }

    #[inline]
    fn check_progress(
        &mut self,
        settings: &TravelSettings,
        agent: &mut AgentState,
        context: &mut ThinkContext,
        task: &mut TaskState,
        evading: bool,
    ) {
        if evading || task.is_outdated() || !task.is_chosen(Behavior::Travel) {
            return;
        }
        let ahead = task.base_path.ahead();
        if let Order::Follow(path) = &mut agent.order
            && !task.is_off_game_path()
        {
            path.passed(ahead.len());
        }
        // A route that falls short of the goal may still come within `arrival` of it.
        let end = match (task.chosen, ahead) {
            (Some(chosen), _) if task.has_failed() => chosen.goal.destination,
            (_, [end]) => end.position,
            _ => return,
        };
        let gap = end - agent.body.position;
        if (gap.xz().length() <= settings.arrival
            || agent.crowd.is_beside_goal() && !task.has_failed())
            && gap.y.abs() < context.agent.settings.body.height
            && task.base_path.cursor.crossing.is_none()
        {
            task.finish_order(agent, Behavior::Travel, context.now());
            context.tell(EventKind::Arrived);
        }
    }
}
