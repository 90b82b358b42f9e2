//! The result of a run, for scripts and for people.

use std::fmt;

use serde::Serialize;
use sidestep::glam::Vec3;

use super::physics::tick_at;
use super::policy::{self, PolicyName};
use super::scenario::{Grenade, Order, Scene};
use super::sim::Outcome;
use super::state::LiveGrenade;

/// With more agents than this, the summary lists only those that were hurt.
const MAX_LISTED: usize = 12;

#[derive(Serialize)]
pub(super) struct Report<'a> {
    policy: &'static str,
    seed: u64,
    seconds: f32,
    damage: f32,
    agents: Vec<AgentReport<'a>>,
    players: Vec<PlayerReport<'a>>,
    grenades: Vec<GrenadeReport<'a>>,
    expectations: usize,
    failed: &'a [String],
}

#[derive(Serialize)]
struct AgentReport<'a> {
    name: &'a str,
    damage: f32,
    arrived_at: Option<f32>,
    caught_at: Option<f32>,
    hurts: Vec<HurtReport<'a>>,
}

#[derive(Serialize)]
struct PlayerReport<'a> {
    name: &'a str,
    damage: f32,
}

#[derive(Serialize)]
struct HurtReport<'a> {
    time: f32,
    /// `None` for a fall.
    by: Option<&'a str>,
    damage: f32,
    why: Option<&'a str>,
}

#[derive(Serialize)]
struct GrenadeReport<'a> {
    name: &'a str,
    first_prediction: Option<Vec3>,
    exploded_at: Option<Vec3>,
}

impl<'a> Report<'a> {
    pub fn new(scene: &'a Scene, outcome: &'a Outcome, policy: PolicyName, seed: u64) -> Self {
        let script = scene.script();
        let agents = outcome.agents.iter().enumerate().map(|(index, agent)| {
            let chases = matches!(scene.agents()[index].order, Order::Chase(_));
            let hurts = agent.hurts.iter().map(|hurt| HurtReport {
                time: hurt.time,
                by: hurt.by.map(|threat| script.name(threat)),
                damage: hurt.damage,
                why: hurt.why.as_deref(),
            });
            AgentReport {
                name: &script.agents[index].name,
                damage: agent.damage(),
                arrived_at: agent.done_at.filter(|_| !chases),
                caught_at: agent.done_at.filter(|_| chases),
                hurts: hurts.collect(),
            }
        });
        let grenades = outcome.grenades.iter().zip(&outcome.explosions).zip(0..).map(
            |((it, &exploded_at), index)| GrenadeReport {
                name: &it.name,
                first_prediction: first_prediction(scene, index, it),
                exploded_at,
            },
        );
        Self {
            policy: policy.as_str(),
            seed,
            seconds: script.seconds,
            damage: outcome.damage(),
            agents: agents.collect(),
            players: script
                .players
                .iter()
                .enumerate()
                .map(|(index, it)| PlayerReport {
                    name: &it.name,
                    damage: outcome.damage_to_player(index),
                })
                .collect(),
            grenades: grenades.collect(),
            expectations: script.expect.len(),
            failed: &outcome.failed,
        }
    }
}

/// Where the library expects a grenade to explode, from what it is told as the grenade is thrown.
fn first_prediction(scene: &Scene, index: usize, it: &Grenade) -> Option<Vec3> {
    let script = scene.script();
    (tick_at(it.start) <= tick_at(script.seconds)).then_some(())?;
    let kind = script.kinds.grenades.get(&index);
    let projectile = policy::projectile_of(&LiveGrenade::new(it, kind, script.physics), kind);
    let forecast = projectile.forecast(scene.stage().terrain.collision()).ok()?;
    Some(forecast.explosion()?.position)
}

impl fmt::Display for AgentReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.hurts.is_empty() {
            write!(f, "  {}: unhurt", self.name)?;
        } else {
            write!(f, "  {}: {:.1} damage", self.name, self.damage)?;
        }
        for (did, time) in [("arrived", self.arrived_at), ("caught its player", self.caught_at)] {
            time.map_or(Ok(()), |time| write!(f, ", {did} at {time:.2} s"))?;
        }
        for HurtReport { time, by, damage, why } in &self.hurts {
            write!(f, "\n    {damage:.1} from {} at {time:.2} s", by.unwrap_or("a fall"))?;
            why.map_or(Ok(()), |why| write!(f, ": {why}"))?;
        }
        Ok(())
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { policy, seconds, damage, agents, expectations, failed, .. } = self;
        let unhurt = agents.iter().filter(|agent| agent.hurts.is_empty()).count();
        let all = agents.len();
        write!(f, "{seconds} s, policy {policy}: {unhurt} of {all} unhurt, {damage:.1} damage")?;
        for agent in agents.iter().filter(|agent| all <= MAX_LISTED || !agent.hurts.is_empty()) {
            write!(f, "\n{agent}")?;
        }
        for PlayerReport { name, damage } in self.players.iter().filter(|it| it.damage > 0.0) {
            write!(f, "\n  {name}: {damage:.1} damage")?;
        }
        for grenade in self.grenades.iter().filter(|_| self.grenades.len() <= MAX_LISTED) {
            if let Some((guess, truth)) = grenade.first_prediction.zip(grenade.exploded_at) {
                let miss = guess.distance(truth);
                write!(f, "\n  {}: exploded {miss:.2} m from its first forecast", grenade.name)?;
            }
        }
        if *expectations > 0 {
            write!(f, "\n{} of {expectations} expectations held", expectations - failed.len())?;
        }
        failed.iter().try_for_each(|failure| write!(f, "\n  failed: {failure}"))
    }
}
