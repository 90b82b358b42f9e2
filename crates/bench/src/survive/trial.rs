//! One dangerous scene, played by the oracle and by each policy.

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep::predict::Projectile;
use sidestep_cli::scenes::physics::tick_at;
use sidestep_cli::scenes::policy::{Policy, PolicyName};
use sidestep_cli::scenes::scenario::{Kinds, Scene, Script};
use sidestep_cli::scenes::sim::{self, AgentOutcome, Hurt};

use super::dither;
use super::future::Future;
use super::oracle::{self, Moves, Playback};
use crate::trials::{Dice, Failure, Flags};

/// Who came through unhurt.
pub struct Trial {
    pub oracle: bool,
    pub sidestep: bool,
    pub steer: bool,
    /// The policy `static`.
    pub timeless: bool,
    /// `sidestep` when it is told the physics, in a scene where it otherwise is not.
    pub told: Option<bool>,
    /// Whether `sidestep` turned back for no reason, if it moved at all.
    pub dithered: Option<bool>,
    /// See [`unwarned`].
    pub unwarned: usize,
}

/// A driver who changed course this many seconds before a hit did not keep to the forecast.
const SWERVED: f32 = 0.5;

/// Counts the hits on an agent that felt safe, by threats that kept to their forecasts.
pub fn unwarned(script: &Script, agent: &AgentOutcome) -> usize {
    let swerved = |hurt: &Hurt| {
        let name = hurt.by.map(|threat| script.name(threat));
        let is_late = |time| (hurt.time - SWERVED..=hurt.time).contains(&time);
        script.events.iter().any(|event| Some(event.who.as_str()) == name && is_late(event.time))
    };
    agent.hurts.iter().filter(|hurt| hurt.unwarned && !swerved(hurt)).count()
}

/// The same, and writes the scene among the failures if there are any.
fn note_unwarned(
    row: &str,
    script: &Script,
    agent: &AgentOutcome,
    flags: &Flags,
    dice: &Dice<'_>,
) -> Result<usize> {
    let count = unwarned(script, agent);
    if let Some(hurt) = agent.hurts.iter().find(|hurt| hurt.unwarned && count > 0) {
        let row = &format!("unwarned_{row}");
        Failure { row, script, what: describe(script, hurt), path: &[] }.write(flags, dice)?;
    }
    Ok(count)
}

/// How the first agent fares under a policy, and where it is on each tick.
pub fn follow(scene: &Scene, policy: &mut dyn Policy) -> Result<(AgentOutcome, Vec<Vec3>)> {
    let mut path = Vec::new();
    let mut outcome = sim::run_watched(scene, policy, |state, _| {
        path.push(state.agents[0].position);
        Ok(())
    })?;
    Ok((outcome.agents.swap_remove(0), path))
}

/// Whether the first agent is never hurt under a policy.
pub fn unhurt(scene: &Scene, policy: PolicyName, seed: usize) -> Result<bool> {
    let mut policy = policy.start(scene, seed as u64)?;
    let outcome = sim::run_until(scene, policy.as_mut(), |_, _, so_far| Ok(so_far.damage() > 0.0))?;
    Ok(outcome.damage() == 0.0)
}

/// The oracle's path through a scene whose threats all start at once, if the simulator bears it out.
pub fn way_out(scene: &Scene, future: &Future) -> Result<Option<Vec<Vec3>>> {
    let agent = &scene.agents()[0];
    let tick = tick_at(agent.reaction()) as usize;
    let Some(moves) = oracle::escape(&scene.stage().solids, future, agent.body, tick) else {
        return Ok(None);
    };
    bear_out(scene, tick, moves)
}

/// The path of moves that begin at `tick`, if they leave the agent unhurt in the simulator.
pub fn bear_out(scene: &Scene, tick: usize, moves: Moves) -> Result<Option<Vec<Vec3>>> {
    let (outcome, path) =
        follow(scene, &mut Playback(vec![[vec![Vec3::ZERO; tick], moves].concat()]))?;
    Ok(outcome.hurts.is_empty().then_some(path))
}

/// The same scene of capsules, with a kind that states their physics.
fn with_kinds(scene: &Scene) -> Result<Scene> {
    let mut script = scene.script().clone();
    let mut sample = Projectile::grenade(Vec3::ZERO, Vec3::ZERO, 1.0, 1.0);
    sample.physics = script.physics.into();
    let grenades = (0..script.grenades.len()).map(|index| (index, sample.clone())).collect();
    script.kinds = Kinds { grenades, ..Kinds::default() }.into();
    Scene::new(scene.stage(), script)
}

pub fn describe(script: &Script, hurt: &Hurt) -> String {
    let by = hurt.by.map_or("a fall", |threat| script.name(threat));
    let why = hurt.why.as_deref().unwrap_or_default();
    format!("{:.1} damage from {by} at {:.2} s: {why}", hurt.damage, hurt.time)
}

impl Trial {
    pub fn run(
        (scene, future): &(Scene, Future),
        row: &str,
        flags: &Flags,
        dice: &Dice<'_>,
    ) -> Result<Self> {
        let script = scene.script();
        let way_out = way_out(scene, future)?;
        let (ours, path) =
            follow(scene, PolicyName::Sidestep.start(scene, dice.number as u64)?.as_mut())?;
        if let Some((hurt, path)) = ours.hurts.first().zip(way_out.as_ref()) {
            let what = describe(script, hurt);
            Failure { row, script, what, path }.write(flags, dice)?;
        }
        let turn = dither::first_needless_turn(scene.stage(), future, &path)?;
        if let Some(time) = turn {
            let row = &format!("turn_{row}");
            let what = format!("It turns back at {time:.2} s.");
            Failure { row, script, what, path: &[] }.write(flags, dice)?;
        }
        let trial = Self {
            oracle: way_out.is_some(),
            sidestep: ours.hurts.is_empty(),
            steer: unhurt(scene, PolicyName::Steer, dice.number)?,
            timeless: unhurt(scene, PolicyName::Static, dice.number)?,
            told: script
                .physics
                .capsules
                .then(|| unhurt(&with_kinds(scene)?, PolicyName::Sidestep, dice.number))
                .transpose()?,
            dithered: (ours.strayed > super::MOVED).then_some(turn.is_some()),
            unwarned: note_unwarned(row, script, &ours, flags, dice)?,
        };
        if trial.any_policy() && !trial.oracle {
            let row = &format!("oracle_{row}");
            let what = "A policy beats the oracle.".to_owned();
            Failure { row, script, what, path: &[] }.write(flags, dice)?;
        }
        Ok(trial)
    }

    pub fn any_policy(&self) -> bool {
        self.sidestep || self.steer || self.timeless
    }
}
