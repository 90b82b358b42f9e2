//! Runs a scene many times, with other seeds and placements.

use std::num::NonZero;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::Result;
use indicatif::ProgressBar;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde::Serialize;
use sidestep::glam::Vec3;

use crate::scenes::physics::Body;
use crate::scenes::policy::PolicyName;
use crate::scenes::scenario::{Order, Scene};
use crate::scenes::sim;

/// An agent for which this many draws find no open ground stays where it was put.
const DRAWS: usize = 20;
/// Standard deviations that hold 95 % of a normal distribution.
const Z: f64 = 1.96;

/// A share of agents and its 95 % interval, in percent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Rate {
    pub percent: f64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    /// Wilson's interval. It counts runs and not agents, since those of one run share their luck.
    fn new(successes: u64, agents: usize, runs: u32) -> Option<Self> {
        let runs = f64::from(runs);
        let share = successes as f64 / (NonZero::new(agents)?.get() as f64 * runs);
        let pull = Z * Z / runs;
        let middle = (share + pull / 2.0) / (1.0 + pull);
        let reach = Z * ((share * (1.0 - share) + pull / 4.0) / runs).sqrt() / (1.0 + pull);
        let [percent, low, high] =
            [share, middle - reach, middle + reach].map(|it| 100.0 * it.clamp(0.0, 1.0));
        Some(Self { percent, low, high })
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Rates {
    /// Agents that took no damage.
    pub survive: Option<Rate>,
    /// Chasers that reached their player.
    pub catch: Option<Rate>,
}

pub(super) struct Trials {
    pub runs: u32,
    pub seed: u64,
    /// How far each agent may start from its place, in meters.
    pub scatter: f32,
    pub threads: usize,
    /// The indices of the agents that count.
    pub subjects: Vec<usize>,
    pub progress: ProgressBar,
}

impl Trials {
    /// Run `n` has the same seed and placements in every call, so that differences between calls
    /// come from the profiles.
    pub fn measure(&self, scene: &Scene) -> Result<Rates> {
        let chases = |agent: &&usize| matches!(scene.agents()[**agent].order, Order::Chase(_));
        let chasers: Vec<usize> = self.subjects.iter().filter(chases).copied().collect();
        let next = AtomicU32::new(0);
        let work = || {
            let mut unhurt = 0;
            let mut caught = 0;
            let runs = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for run in runs.take_while(|&run| run < self.runs) {
                let seed = self.seed.wrapping_add(run.into());
                let scene = self.scattered(scene, seed)?;
                let ends =
                    sim::run(&scene, PolicyName::Sidestep.start(&scene, seed)?.as_mut())?.agents;
                unhurt +=
                    self.subjects.iter().filter(|&&it| ends[it].damage() == 0.0).count() as u64;
                caught += chasers.iter().filter(|&&it| ends[it].done_at.is_some()).count() as u64;
                self.progress.inc(1);
            }
            anyhow::Ok((unhurt, caught))
        };
        let counts = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..self.threads).map(|_| scope.spawn(work)).collect();
            let results = workers.into_iter().map(|worker| worker.join());
            let results = results.map(|it| it.unwrap_or_else(|it| std::panic::resume_unwind(it)));
            results.collect::<Result<Vec<_>>>()
        })?;
        Ok(Rates {
            survive: Rate::new(counts.iter().map(|it| it.0).sum(), self.subjects.len(), self.runs),
            catch: Rate::new(counts.iter().map(|it| it.1).sum(), chasers.len(), self.runs),
        })
    }

    /// Moves each agent to level ground nearby that it can see from its place.
    fn scattered(&self, scene: &Scene, seed: u64) -> Result<Scene> {
        let mut script = scene.script().clone();
        let solids = &scene.stage().solids;
        let mut dice = Pcg64::seed_from_u64(seed);
        for (agent, actor) in script.agents.iter_mut().zip(scene.agents()) {
            let feet = actor.body.position;
            let build = actor.body.build;
            let draws: [Vec3; DRAWS] = std::array::from_fn(|_| {
                let (sin, cos) = (dice.random::<f32>() * std::f32::consts::TAU).sin_cos();
                feet + Vec3::new(sin, 0.0, cos) * self.scatter * dice.random::<f32>().sqrt()
            });
            let open = |&at: &Vec3| {
                solids.is_clear(feet + Vec3::Y, at + Vec3::Y)
                    && solids.ground(at + Vec3::Y * build.step, 2.0 * build.step).is_some()
                    && Body::place(solids, build, at).is_some()
            };
            agent.at = draws.into_iter().find(open).unwrap_or(agent.at);
        }
        Scene::new(scene.stage(), script)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons_over_runs() {
        // 70 of 100 is a textbook case: 60.4 % to 78.1 %.
        let rate = Rate::new(210, 3, 100).unwrap();
        assert_eq!(
            format!("{:.1} {:.1} {:.1}", rate.percent, rate.low, rate.high),
            "70.0 60.4 78.1"
        );
        assert_eq!(Rate::new(0, 0, 100), None);
    }
}
