//! One dangerous scene, played by the oracle and by each policy.

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim::{self, AgentOutcome, tick_at};

use super::future::Future;
use super::{dither, oracle};
use crate::trials::{Dice, Failure, Flags};

/// The reaction time of the profile `reference`, in seconds.
const REACTION: f32 = 0.25;

/// Who came through unhurt.
pub struct Trial {
    pub oracle: bool,
    pub sidestep: bool,
    pub steer: bool,
    pub timeless: bool,
    /// Whether `sidestep` turned back for no reason, if it moved at all.
    pub dithered: Option<bool>,
}

/// How the first agent fares under a policy, and where it is on each tick.
pub fn play(scene: &Scene, policy: PolicyName, seed: usize) -> Result<(AgentOutcome, Vec<Vec3>)> {
    let mut path = Vec::new();
    let mut policy = policy.start(scene, seed as u64)?;
    let mut outcome = sim::run_watched(scene, policy.as_mut(), |state, _| {
        path.push(state.agents[0].position);
        Ok(())
    })?;
    Ok((outcome.agents.swap_remove(0), path))
}

/// The oracle's path through a scene whose threats all start at once, if it has one.
pub fn way_out(scene: &Scene, future: &Future) -> Result<Option<Vec<Vec3>>> {
    let tick = tick_at(REACTION) as usize;
    match oracle::escape(&scene.stage().solids, future, scene.agents()[0].body, tick) {
        Some(moves) => oracle::prove(scene, &moves, tick),
        None => Ok(None),
    }
}

impl Trial {
    pub fn run(
        (scene, future): &(Scene, Future),
        [sidestep, steer, timeless]: [PolicyName; 3],
        row: &str,
        flags: &Flags,
        dice: &Dice<'_>,
    ) -> Result<Self> {
        let (script, way_out) = (scene.script(), way_out(scene, future)?);
        let (ours, path) = play(scene, sidestep, dice.number)?;
        if let Some((hurt, path)) = ours.hurts.first().zip(way_out.as_ref()) {
            let by = hurt.by.map_or("a fall", |threat| script.name(threat));
            let why = hurt.why.as_deref().unwrap_or_default();
            let what = format!("{:.1} damage from {by} at {:.2} s: {why}", hurt.damage, hurt.time);
            Failure { row, script, what, path }.write(flags, dice)?;
        }
        let turn = dither::first_needless_turn(scene.stage(), future, &path)?;
        if let Some(time) = turn {
            let (row, what) = (&format!("turn_{row}"), format!("It turns back at {time:.2} s."));
            Failure { row, script, what, path: &[] }.write(flags, dice)?;
        }
        let unhurt = |policy| play(scene, policy, dice.number).map(|it| it.0.hurts.is_empty());
        Ok(Self {
            oracle: way_out.is_some(),
            sidestep: ours.hurts.is_empty(),
            steer: unhurt(steer)?,
            timeless: unhurt(timeless)?,
            dithered: (ours.strayed > super::MOVED).then_some(turn.is_some()),
        })
    }
}
