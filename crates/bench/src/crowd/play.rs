//! Plays one scene with one way of steering, and sums up what happened.

use std::sync::Arc;

use anyhow::Result;
use sidestep::Profile;
use sidestep::glam::{Vec2, Vec3, Vec3Swizzles};
use sidestep_cli::scenes::physics::{Bodies, RATE};
use sidestep_cli::scenes::policy::{Policy, PolicyName};
use sidestep_cli::scenes::scenario::{Scene, Script};
use sidestep_cli::scenes::sim;
use sidestep_cli::scenes::state::State;

use super::draw::{Drawn, PROFILE};
use crate::recast::Navmesh;

/// A body runs if it is faster than this, in m/s.
const RUNNING: f32 = 1.0;
/// It has reversed if it runs, within so many ticks, in directions with a cosine below this.
const REVERSAL_TICKS: usize = RATE as usize / 2;
const REVERSED: f32 = -0.7;
/// Another body this near is a cause, center to center, in meters.
const CAUSE: f32 = 1.5;

/// Who steers.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Steerer {
    Sidestep,
    Landmass,
    #[cfg(feature = "detour")]
    Detour,
}

impl Steerer {
    /// A peer needs the navmesh.
    pub fn start(self, scene: &Scene, navmesh: &Navmesh, seed: u64) -> Result<Box<dyn Policy>> {
        Ok(match self {
            Self::Sidestep => PolicyName::Sidestep.start(scene, seed)?,
            Self::Landmass => Box::new(super::landmass::Landmass::new(scene, navmesh)?),
            #[cfg(feature = "detour")]
            Self::Detour => Box::new(super::detour::Detour::new(scene, navmesh)?),
        })
    }
}

/// The sums of one scene, or of many.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub scenes: usize,
    pub agents: usize,
    pub hurt: usize,
    pub arrived: usize,
    /// Scenes in which everyone arrived.
    pub completed: usize,
    /// Of each scene's last arrival, and of all. One that never comes counts as the scene's end.
    pub last_arrivals: f32,
    pub arrivals: f32,
    pub contacts: usize,
    /// Agents that reversed on their way, and those that did with nobody near.
    pub reversed: usize,
    pub reversed_alone: usize,
}

impl Tally {
    pub fn of(scenes: impl IntoIterator<Item = Self>) -> Self {
        scenes.into_iter().fold(Self::default(), |sum, it| Self {
            scenes: sum.scenes + it.scenes,
            agents: sum.agents + it.agents,
            hurt: sum.hurt + it.hurt,
            arrived: sum.arrived + it.arrived,
            completed: sum.completed + it.completed,
            last_arrivals: sum.last_arrivals + it.last_arrivals,
            arrivals: sum.arrivals + it.arrivals,
            contacts: sum.contacts + it.contacts,
            reversed: sum.reversed + it.reversed,
            reversed_alone: sum.reversed_alone + it.reversed_alone,
        })
    }

    pub fn seconds(&self) -> f32 {
        self.last_arrivals / self.scenes as f32
    }

    pub fn contacts_each(&self) -> f32 {
        self.contacts as f32 / self.agents as f32
    }
}

impl Drawn {
    /// Ghosts take no notice of each other.
    pub fn scene(&self, bodies: Bodies) -> Result<Scene> {
        let mut script = Script { bodies, ..self.script.clone() };
        if bodies == Bodies::Ghosts {
            let text = format!(
                "Profile(version: 1, extends: {PROFILE:?}, character: (keep_apart: false))"
            );
            script.profiles.insert(PROFILE.to_owned(), Arc::new(Profile::parse(&text)?));
        }
        Scene::new(&self.stage, script)
    }
}

/// Plays until all have arrived, or the scene ends.
pub fn play(scene: &Scene, policy: &mut dyn Policy) -> Result<Tally> {
    let mut walks = vec![Walk::default(); scene.agents().len()];
    let outcome = sim::run_until(scene, policy, |state, _, so_far| {
        let mut all_arrived = true;
        for (agent, walk) in walks.iter_mut().enumerate() {
            if so_far.agents[agent].done_at.is_none() {
                walk.watch(state, agent);
                all_arrived = false;
            }
        }
        Ok(all_arrived)
    })?;
    let agents = || outcome.agents.iter();
    let times = || agents().map(|it| it.done_at.unwrap_or(scene.script().seconds));
    Ok(Tally {
        scenes: 1,
        agents: walks.len(),
        hurt: agents().filter(|it| it.damage() > 0.0).count(),
        arrived: agents().filter(|it| it.done_at.is_some()).count(),
        completed: usize::from(agents().all(|it| it.done_at.is_some())),
        last_arrivals: times().fold(0.0, f32::max),
        arrivals: times().sum(),
        contacts: agents().map(|it| it.contacts as usize).sum(),
        reversed: walks.iter().filter(|it| it.reversed).count(),
        reversed_alone: walks.iter().filter(|it| it.reversed_alone).count(),
    })
}

/// One agent's last half second.
#[derive(Clone, Default)]
struct Walk {
    /// Its place, and its direction if it ran, by tick.
    recent: [(Vec3, Vec2); REVERSAL_TICKS],
    reversed: bool,
    reversed_alone: bool,
}

impl Walk {
    fn watch(&mut self, state: &State, agent: usize) {
        let body = &state.agents[agent];
        let (way, speed) = body.velocity.xz().normalize_and_length();
        let way = if speed > RUNNING { way } else { Vec2::ZERO };
        if self.recent.iter().any(|it| it.1.dot(way) < REVERSED) {
            let others = state.agents.iter().enumerate().filter(|it| it.0 != agent);
            let mut places = others.map(|it| it.1.position);
            let was_near = |at: Vec3| self.recent.iter().any(|it| it.0.distance(at) < CAUSE);
            self.reversed = true;
            self.reversed_alone |= !places.any(was_near);
            self.recent.iter_mut().for_each(|it| it.1 = Vec2::ZERO);
        }
        self.recent[state.tick as usize % REVERSAL_TICKS] = (body.position, way);
    }
}
