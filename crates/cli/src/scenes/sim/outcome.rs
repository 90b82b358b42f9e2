//! What happened in a run, and whether it was what the scenario expects.

use sidestep::glam::Vec3;

use crate::scenes::policy::Policy;
use crate::scenes::scenario::{Expect, Grenade, Order, Scene, Thing};
use crate::scenes::state::State;

/// An agent this near its start has stayed put, and this near its goal has arrived, in meters.
const NEAR: f32 = 0.5;
/// A hunter this near its player has caught them, center to center, in meters.
const CAUGHT: f32 = 1.0;

/// One hit to an agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Hurt {
    /// In seconds.
    pub time: f32,
    /// The threat; `None` for a fall.
    pub by: Option<Thing>,
    /// All that this cause dealt.
    pub damage: f32,
    /// The policy's account of what the agent made of that threat.
    pub why: Option<String>,
    /// See [`Policy::feels_safe`].
    pub unwarned: bool,
}

/// What happened to one agent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AgentOutcome {
    /// Each hit, in order.
    pub hurts: Vec<Hurt>,
    /// The farthest that it was from its start, in meters.
    pub strayed: f32,
    /// When it first reached its goal or caught its player, or last took its cover, in seconds.
    pub done_at: Option<f32>,
    /// How often it touched another agent or a standing vehicle as it moved.
    pub contacts: u32,
}

impl AgentOutcome {
    /// The sum of all hits.
    pub fn damage(&self) -> f32 {
        // `sum` of nothing is -0, which would be printed with its sign.
        self.hurts.iter().fold(0.0, |sum, hurt| sum + hurt.damage)
    }
}

/// What happened in a run. Each list is in the script's order.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// One for each agent.
    pub agents: Vec<AgentOutcome>,
    /// The blasts that hurt each player.
    pub players: Vec<Vec<Hurt>>,
    /// The grenades, with the throws that agents made. One that was never thrown has an endless start.
    pub grenades: Vec<Grenade>,
    /// Where each grenade exploded, if it did.
    pub explosions: Vec<Option<Vec3>>,
    /// The expectations that did not hold, each with what happened instead.
    pub failed: Vec<String>,
}

impl Outcome {
    pub(super) fn new(scene: &Scene) -> Self {
        Self {
            agents: vec![AgentOutcome::default(); scene.agents().len()],
            players: vec![Vec::new(); scene.script().players.len()],
            grenades: scene.script().grenades.clone(),
            explosions: vec![None; scene.script().grenades.len()],
            failed: Vec::new(),
        }
    }

    /// The damage of all agents together.
    pub fn damage(&self) -> f32 {
        self.agents.iter().fold(0.0, |sum, agent| sum + agent.damage())
    }

    /// The damage that a player took.
    pub fn damage_to_player(&self, player: usize) -> f32 {
        self.players[player].iter().fold(0.0, |sum, hurt| sum + hurt.damage)
    }

    /// Records a hit, unless the same cause has hurt this agent before.
    pub(super) fn hurt(
        &mut self,
        agent: usize,
        by: Option<Thing>,
        damage: f32,
        time: f32,
        policy: &dyn Policy,
    ) {
        let hurts = &mut self.agents[agent].hurts;
        if hurts.iter().all(|hurt| hurt.by != by) {
            let why = by.and_then(|threat| policy.explain(agent, threat));
            let unwarned = by.is_some_and(|threat| policy.feels_safe(agent, threat));
            hurts.push(Hurt { time, by, damage, why, unwarned });
        }
    }

    /// Records a hit, or adds its damage to the earlier one of the same threat.
    pub(super) fn add(
        &mut self,
        agent: usize,
        by: Thing,
        damage: f32,
        time: f32,
        policy: &dyn Policy,
    ) {
        match self.agents[agent].hurts.iter_mut().find(|hurt| hurt.by == Some(by)) {
            Some(hurt) => hurt.damage += damage,
            None => self.hurt(agent, Some(by), damage, time, policy),
        }
    }

    pub(super) fn measure(&mut self, scene: &Scene, state: &State, policy: &dyn Policy) {
        for (index, ((outcome, agent), body)) in
            self.agents.iter_mut().zip(scene.agents()).zip(&state.agents).enumerate()
        {
            let gap = |to: Vec3| body.position.distance(to);
            outcome.strayed = outcome.strayed.max(gap(agent.body.position));
            let done = match agent.order {
                Order::Stand | Order::Throw(_) => false,
                Order::GoTo(goal) => gap(goal) <= NEAR,
                Order::Chase(player) => gap(state.players[player].position) <= CAUGHT,
                Order::TakeCover => agent.cover.as_ref().is_some_and(|(cover, _)| {
                    let solids = &scene.stage().solids;
                    cover.is_met(
                        agent.body.position,
                        body,
                        policy.stance(index),
                        solids,
                        &state.vehicles,
                    )
                }),
            };
            if done {
                outcome.done_at.get_or_insert(state.time());
            } else if agent.order == Order::TakeCover {
                outcome.done_at = None;
            }
        }
    }

    pub(super) fn check_expectations(&mut self, scene: &Scene) {
        let failure = |(expect, index): (&Expect, usize)| {
            let agent = &self.agents[index];
            let damage = |most| {
                (agent.damage() > most).then(|| format!("took {:.1} damage", agent.damage()))
            };
            let late = |by, did: &str| match agent.done_at {
                Some(time) if time <= by => None,
                Some(time) => Some(format!("{did} at {time:.2} s")),
                None => Some(format!("never {did}")),
            };
            let instead = match *expect {
                Expect::Unhurt(_) => damage(0.0),
                Expect::HurtAtMost(_, most) => damage(most),
                Expect::StaysPut(_) => {
                    (agent.strayed > NEAR).then(|| format!("moved {:.2} m", agent.strayed))
                }
                Expect::Arrives(_, by) => late(by, "arrived"),
                Expect::Catches(_, by) => late(by, "caught its player"),
                Expect::Deals(_, least) => {
                    let Order::Throw(player) = scene.agents()[index].order else { return None };
                    let own = scene.script().grenade_of(index).map(Thing::Grenade);
                    let dealt = self.players[player]
                        .iter()
                        .find(|it| it.by == own)
                        .map_or(0.0, |it| it.damage);
                    (dealt < least).then(|| format!("dealt {dealt:.1} damage"))
                }
                Expect::TakesCover(_, by) => late(by, "was in cover for good"),
            };
            instead.map(|instead| format!("{expect:?}: {instead}"))
        };
        self.failed = scene.expectations().filter_map(failure).collect();
    }
}
