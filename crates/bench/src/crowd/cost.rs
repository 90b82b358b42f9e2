//! Counts the instructions that each steerer takes for 300 walkers.

use anyhow::Result;
use clap::ValueEnum;
use sidestep::glam::Vec3;
use sidestep_cli::scenes::physics::{Bodies, Stance};
use sidestep_cli::scenes::policy::Policy;
use sidestep_cli::scenes::sim;
use sidestep_cli::scenes::state::State;

use super::Dungeon;
use super::draw::Sketch;
use super::play::Steerer;
use crate::trials::name_of;
use crate::{Report, callgrind};

const WALKERS: usize = 300;
const SECONDS: f32 = 10.0;
const FRAME: &str = "sidestep_bench::crowd::cost::steer_frame";

pub fn compare(seed: u64, report: &mut Report) -> Result<()> {
    let mut means = Vec::new();
    for steerer in Steerer::value_variants() {
        let name = name_of(steerer);
        let arguments = ["crowd", "--walkers-alone", &name, "--seed", &seed.to_string()];
        let Some(counts) = callgrind::calls(FRAME, &arguments.map(str::to_owned))? else {
            report.skip("valgrind is not installed");
            return Ok(());
        };
        let mean = counts.iter().sum::<f64>() / counts.len() as f64;
        report.figure(&format!("`{name}`: the mean frame"), &format!("{:.2} million", mean / 1e6));
        means.push(mean);
    }
    let share = means[0] / means[1..].iter().copied().fold(f64::INFINITY, f64::min);
    report.target("against the cheapest peer", &format!("{share:.3}"), "≤ 0.2", share <= 0.2);
    Ok(())
}

/// Plays the walkers with one steerer, for callgrind or a profiler.
pub fn play_alone(steerer: Steerer, dungeon: &Dungeon, seed: u64) -> Result<()> {
    let mut drawn = Sketch::new(seed, 0).across(&dungeon.stage, WALKERS)?;
    drawn.script.seconds = SECONDS;
    let scene = drawn.scene(Bodies::Sliding)?;
    sim::run(&scene, &mut Counted(steerer.start(&scene, &dungeon.navmesh, seed)?)).map(drop)
}

struct Counted(Box<dyn Policy>);

impl Policy for Counted {
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        std::hint::black_box(steer_frame(self.0.as_mut(), state, wanted))
    }

    fn stance(&self, agent: usize) -> Stance {
        self.0.stance(agent)
    }
}

/// All that is counted: observing, the update, and reading the velocities.
#[inline(never)]
fn steer_frame(policy: &mut dyn Policy, state: &State, wanted: &mut [Vec3]) -> Result<()> {
    std::hint::black_box(policy.decide(state, wanted))
}
