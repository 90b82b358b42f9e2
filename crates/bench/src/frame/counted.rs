//! The rows that count instructions.

use anyhow::Result;
use sidestep_cli::scenes::physics::RATE;

use super::battle::Population;
use super::figures::{mean, percentile};
use super::{Bench, Scene, stages};
use crate::trials::name_of;
use crate::{Report, callgrind};

/// How long the scenes last that need not be as long as the battle, in seconds.
const VOLLEY_SECONDS: u32 = 3;
const IDLE_SECONDS: u32 = 5;
const STAGES_SECONDS: u32 = 10;
const NO_VALGRIND: &str = "valgrind is not installed";

impl Bench {
    /// The command line that plays a scene alone.
    fn arguments(&self, scene: Scene, seconds: u32) -> Vec<String> {
        let scene = name_of(&scene);
        let seed = self.seed;
        let line = format!("frame --alone {scene} --seconds {seconds} --seed {seed}");
        line.split(' ').map(str::to_owned).collect()
    }

    /// Counts the instructions of each frame of a scene, or says why it cannot.
    fn count(&self, scene: Scene, seconds: u32, report: &mut Report) -> Result<Option<Vec<f64>>> {
        let counts = callgrind::calls(stages::FRAME, &self.arguments(scene, seconds))?;
        match &counts {
            Some(counts) => anyhow::ensure!(
                counts.len() == (seconds * RATE) as usize,
                "callgrind counted {} frames in {seconds} s",
                counts.len()
            ),
            None => report.skip(NO_VALGRIND),
        }
        Ok(counts)
    }

    pub(super) fn instructions(&self, report: &mut Report) -> Result<()> {
        if let Some(counts) = self.count(Scene::Battle, self.seconds, report)? {
            at_most("the mean frame", mean(&counts), 4.0, report);
            at_most("the 99th percentile", percentile(&counts, 99), 12.0, report);
            report.figure("the worst frame", &millions(percentile(&counts, 100)));
        }
        Ok(())
    }

    pub(super) fn volley(&self, report: &mut Report) -> Result<()> {
        if let Some(counts) = self.count(Scene::Volley, VOLLEY_SECONDS, report)? {
            let after = &counts[Population::VOLLEY.first_throw as usize..];
            at_most("the frame in which they appear", after[0], 24.0, report);
            report.figure("the worst frame of that second", &millions(percentile(after, 100)));
        }
        Ok(())
    }

    pub(super) fn idle(&self, report: &mut Report) -> Result<()> {
        if let Some(counts) = self.count(Scene::Idle, IDLE_SECONDS, report)? {
            at_most("the mean frame", mean(&counts), 0.3, report);
        }
        Ok(())
    }

    pub(super) fn stages(&self, report: &mut Report) -> Result<()> {
        let seconds = self.seconds.min(STAGES_SECONDS);
        let Some(stages) = stages::count(&self.arguments(Scene::Battle, seconds))? else {
            report.skip(NO_VALGRIND);
            return Ok(());
        };
        if let Some((name, _)) = stages.iter().find(|stage| stage.1 == 0.0 && seconds > 1) {
            anyhow::bail!("no function of the stage {name:?} was found; it may have been inlined");
        }
        let total: f64 = stages.iter().map(|stage| stage.1).sum();
        for (name, count) in stages {
            let each = millions(count / f64::from(seconds * RATE));
            report.figure(name, &format!("{:4.1} %, {each} a frame", 100.0 * count / total));
        }
        Ok(())
    }
}

fn at_most(what: &str, instructions: f64, limit: f64, report: &mut Report) {
    let target = format!("≤ {limit} million");
    report.target(what, &millions(instructions), &target, instructions <= limit * 1e6);
}

fn millions(instructions: f64) -> String {
    format!("{:.3} million", instructions / 1e6)
}
