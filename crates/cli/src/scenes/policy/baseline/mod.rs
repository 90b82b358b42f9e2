//! The policies `steer` and `static`: two usual ways to avoid danger, for comparison.
//!
//! Both have the library's forecasts and the profile's reaction time. They know of every threat,
//! whatever the profile's senses, and follow orders as `none` does while nothing threatens.

mod avoid;
mod dijkstra;
mod steer;
mod tracker;
mod zone;

use anyhow::Result;
use sidestep::debug::Shape;
use sidestep::glam::Vec3;

use super::{Doing, Heedless, Policy};
use crate::scenes::physics::{Stage, tick_at};
use crate::scenes::scenario::{Actor, Order, Thing};
use crate::scenes::state::State;
use avoid::{Avoid, Situation};
pub use dijkstra::Dijkstra;
pub use steer::Steer;
use tracker::ThreatTracker;

struct AgentState<A> {
    avoid: A,
    order: Order,
    /// In ticks.
    reaction: u32,
    avoiding: bool,
}

/// Follows orders, and lets `A` overrule them.
pub struct Baseline<A> {
    stage: Stage,
    heedless: Heedless,
    tracker: ThreatTracker,
    agents: Vec<AgentState<A>>,
}

impl<A: Avoid> Baseline<A> {
    /// A policy for these agents on this stage.
    pub fn new(stage: &Stage, agents: &[Actor]) -> Self {
        let agent_state = |agent: &Actor| AgentState {
            avoid: A::default(),
            order: agent.plain_order(stage),
            reaction: tick_at(agent.reaction()),
            avoiding: false,
        };
        Self {
            stage: stage.clone(),
            heedless: Heedless::new(stage, agents),
            tracker: ThreatTracker::default(),
            agents: agents.iter().map(agent_state).collect(),
        }
    }
}

impl<A: Avoid> Policy for Baseline<A> {
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        self.tracker.watch(state, self.stage.terrain.collision())?;
        self.heedless.decide(state, wanted)?;
        let stage = &self.stage;
        let tick = state.tick;
        let mut zones = Vec::new();
        for (agent, (agent_state, body)) in self.agents.iter_mut().zip(&state.agents).enumerate() {
            zones.clear();
            zones.extend(self.tracker.known(tick, agent_state.reaction));
            let goal = match agent_state.order {
                Order::Stand | Order::TakeCover | Order::Throw(_) => None,
                Order::GoTo(goal) => Some(goal),
                Order::Chase(player) => Some(state.players[player].position),
            };
            let heedless = wanted[agent];
            let other = agent_state.avoid.avoid(&Situation {
                stage,
                tick,
                body,
                zones: &zones,
                goal,
                heedless,
            });
            if agent_state.avoiding && other.is_none() {
                self.heedless.start_over(agent);
            }
            agent_state.avoiding = other.is_some();
            wanted[agent] = other.unwrap_or(heedless);
        }
        Ok(())
    }

    fn explain(&self, agent: usize, _: Thing) -> Option<String> {
        let did =
            if self.agents[agent].avoiding { "was avoiding danger" } else { "had not reacted" };
        Some(format!("the baseline {did}"))
    }

    fn doing(&self, agent: usize) -> Doing {
        if self.agents[agent].avoiding {
            Doing { action: "avoiding danger".to_owned(), ..Doing::default() }
        } else {
            self.heedless.doing(agent)
        }
    }

    fn shapes(&self, draw: &mut dyn FnMut(Thing, Shape<'_>)) {
        self.tracker.zones().for_each(|(threat, zone)| zone.draw(&mut |it| draw(threat, it)));
    }
}
