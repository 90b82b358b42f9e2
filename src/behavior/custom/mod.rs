//! Runs the behaviors that a game writes itself.

pub mod interface;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use interface::CustomBehaviors;
pub use interface::{Context, CustomBehavior};

use super::context::ThinkContext;
use super::task::{Offers, Proposal, Task};
use crate::agent::schema::Number;
use crate::agent::{AgentContext, AgentState, Behavior, Choice, section};
use crate::util::check;

section! {
    pub(crate) struct CustomSettings, CustomPatch as "Custom" {
        /// How the behavior competes with others.
        choice: Choice;
        /// Numbers that the behavior reads, by name.
        settings: BTreeMap<String, Number>;
    }
}

/// The game keeps their state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Custom;

impl Task for Custom {
    type Settings = BTreeMap<String, CustomSettings>;

    /// Each has its own.
    fn choice(_: &Self::Settings) -> Option<&Choice> {
        None
    }

    fn propose(
        &mut self,
        by_name: &Self::Settings,
        agent: &mut AgentState,
        context: &ThinkContext,
        offers: &mut Offers,
    ) {
        let AgentContext { id, settings, world } = context.agent;
        for (index, (name, behavior)) in (0..).zip(context.customs) {
            let Some(custom) = by_name.get(name) else { continue };
            offers.ask_again();
            let proposal = behavior.propose(&Context {
                agent: id,
                position: agent.body.position,
                time: world.now,
                danger: agent.known_danger(settings, world),
                settings: &custom.settings,
                game: &agent.overrides,
            });
            if let Some(Proposal { destination, pace }) = proposal
                && check::position("", destination).is_ok()
                && pace.is_finite()
            {
                let goal = Proposal { destination, pace: pace.clamp(0.05, 1.0) };
                offers.offer(agent, Behavior::Custom(index), &custom.choice, goal, None);
            }
        }
    }
}
