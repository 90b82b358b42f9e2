//! The rows that count instructions.

use anyhow::{Result, ensure};
use sidestep::Budget;
use sidestep_cli::scenes::physics::RATE;

use super::figures::{mean, percentile};
use super::grounds::Ground;
use super::population::Scene;
use super::{Bench, LARGE, set_up, stages};
use crate::Report;
use crate::callgrind::{self, BEGINS_LATER, Call};
use crate::trials::name_of;

/// How long the scenes last that need not be as long as the battle, in seconds.
const BRIEF: u32 = 5;
const SHORT: u32 = 10;
pub(super) const NO_VALGRIND: &str = "valgrind is not installed";
/// The functions that do all the work that the budget limits, and the game's call for a door.
const BUDGETED: [&str; 5] =
    ["ForecastQueue::track", "Scheduler::plan", "World>::learn", "World>::rebake", "swing_door"];
/// The function that runs a step's jobs, if there are several for threads to share.
const SHARED: [&str; 1] = ["WorkerPool::spread"];

/// One scene, played alone.
#[derive(Clone, Copy)]
pub(super) struct Run {
    scene: Scene,
    on: Ground,
    seconds: u32,
    districts: usize,
}

impl Bench<'_> {
    pub(super) fn run(&self, scene: Scene, on: Ground, at_most: u32) -> Run {
        Run { scene, on, seconds: self.seconds.min(at_most), districts: 1 }
    }

    pub(super) fn arguments(&self, Run { scene, on, seconds, districts }: Run) -> Vec<String> {
        let (scene, on, seed) = (name_of(&scene), name_of(&on), self.seed);
        let line = format!(
            "frame --counted --alone {scene} --on {on} --seconds {seconds} --scale {districts} --seed {seed}"
        );
        line.split(' ').map(str::to_owned).collect()
    }

    /// Counts each frame's instructions, and those of some functions. Or says why it cannot.
    fn count(&self, run: Run, parts: &[&str], report: &mut Report) -> Result<Option<Vec<Call>>> {
        if !self.has(run.on, report) {
            return Ok(None);
        }
        let arguments = self.arguments(run);
        let frames = callgrind::calls_and_parts(stages::FRAME, parts, &[BEGINS_LATER], &arguments)?;
        match frames.as_ref().map(Vec::len) {
            Some(count) => ensure!(
                count == (run.seconds * RATE) as usize,
                "callgrind counted {count} frames in {} s",
                run.seconds
            ),
            None => report.skip(NO_VALGRIND),
        }
        Ok(frames)
    }

    pub(super) fn instructions(&self, report: &mut Report) -> Result<()> {
        let run = self.run(Scene::Battle, Ground::Paris, u32::MAX);
        if let Some(frames) = self.count(run, &BUDGETED, report)? {
            let counts = wholes(&frames);
            at_most("the mean frame", mean(&counts), 3.0, report);
            at_most("the 99th percentile", percentile(&counts, 99), 12.0, report);
            report_worst("the worst update", &frames, report);
        }
        Ok(())
    }

    pub(super) fn idle(&self, report: &mut Report) -> Result<()> {
        if let Some(frames) =
            self.count(self.run(Scene::Idle, Ground::Paris, BRIEF), &[], report)?
        {
            at_most("the mean frame", mean(&wholes(&frames)), 0.3, report);
        }
        Ok(())
    }

    pub(super) fn dodge(&self, report: &mut Report) -> Result<()> {
        for on in [Ground::Dungeon, Ground::Zdm2] {
            // Few frames cost anything, so there is time for more throws.
            let run = Run { seconds: 2 * self.seconds, ..self.run(Scene::Dodge, on, 0) };
            let Some(frames) = self.count(run, &["World>::learn"], report)? else { continue };
            let city = on.city(1)?;
            let (battle, mut library) = set_up(&city, Scene::Dodge.population(on), 1, self.seed)?;
            let throws = battle.play(&mut library, run.seconds * RATE)?.throws;
            ensure!(!throws.is_empty(), "no grenade came near in {} s", run.seconds);
            let sums = |count: fn(&Call) -> f64| -> Vec<f64> {
                let during = |&(first, end): &(u32, u32)| &frames[first as usize..end as usize];
                throws.iter().map(|throw| during(throw).iter().map(count).sum()).collect()
            };
            let what = format!("{}: the mean of {} throws", name_of(&on), throws.len());
            at_most(&what, mean(&sums(|it| it.whole)), 3.0, report);
            let own = sums(|it| it.whole - it.part);
            let figures = [mean(&own), percentile(&own, 50), percentile(&own, 100)].map(millions);
            report.figure("without learning: mean; median; worst", &figures.join("; "));
        }
        Ok(())
    }

    pub(super) fn worst(&self, report: &mut Report) -> Result<()> {
        let scenes = [Scene::Volley, Scene::Bomb, Scene::Doors];
        let on_paris = scenes.map(|scene| self.run(scene, Ground::Paris, BRIEF));
        let on_meshes = Ground::MESHES.into_iter().flat_map(|on| {
            let briefly = scenes.map(|scene| self.run(scene, on, BRIEF));
            [self.run(Scene::Battle, on, SHORT)].into_iter().chain(briefly)
        });
        let dense = self.run(Scene::Dense, Ground::Field, SHORT);
        for run in on_paris.into_iter().chain([dense]).chain(on_meshes) {
            if let Some(frames) = self.count(run, &BUDGETED, report)? {
                report_worst(
                    &format!("{} on {}", name_of(&run.scene), name_of(&run.on)),
                    &frames,
                    report,
                );
            }
        }
        Ok(())
    }

    pub(super) fn scale(&self, report: &mut Report) -> Result<()> {
        let small = self.run(Scene::Battle, Ground::Paris, SHORT);
        let Some(few) = self.count(small, &[], report)? else { return Ok(()) };
        let large = Run { districts: LARGE, ..small };
        let Some(many) = self.count(large, &SHARED, report)? else { return Ok(()) };
        let [one, ten] = [&few, &many].map(|frames| mean(&wholes(frames)));
        let value = format!("{:.2} ×: {} against {}", ten / one, millions(ten), millions(one));
        report.target("the mean frame", &value, "≤ 11", ten <= 11.0 * one);
        let shared: Vec<f64> = many.iter().map(|frame| frame.part).collect();
        let alone = 100.0 * (1.0 - mean(&shared) / ten);
        report.target("on one thread alone", &format!("{alone:.1} %"), "≤ 10 %", alone <= 10.0);
        Ok(())
    }

    pub(super) fn stages(&self, report: &mut Report) -> Result<()> {
        let run = self.run(Scene::Battle, self.options.frame.on, SHORT);
        let Some(stages) = stages::count(&self.arguments(run))? else {
            report.skip(NO_VALGRIND);
            return Ok(());
        };
        if let Some((name, _)) = stages.iter().find(|stage| stage.1 == 0.0 && run.seconds > 1) {
            anyhow::bail!("no function of the stage {name:?} was found; it may have been inlined");
        }
        let total: f64 = stages.iter().map(|stage| stage.1).sum();
        for (name, count) in stages {
            let each = millions(count / f64::from(run.seconds * RATE));
            report.figure(name, &format!("{:4.1} %, {each} a frame", 100.0 * count / total));
        }
        Ok(())
    }
}

/// The most budgeted work in one frame, beside the mean frame and the worst.
fn report_worst(what: &str, frames: &[Call], report: &mut Report) {
    let budget = f64::from(Budget::default().units()) * 1e3;
    let most = |frames: &[Call]| frames.iter().map(|it| it.part).fold(0.0, f64::max) / budget;
    let (worst, later) = (most(frames), most(&frames[1..]));
    let counts = wholes(frames);
    let [usual, most] = [mean(&counts), percentile(&counts, 100)].map(millions);
    let value = format!(
        "{worst:.2} budgets, {later:.2} after the first; whole frames: mean {usual}, worst {most}"
    );
    report.target(what, &value, "≤ 1.5 budgets", worst <= 1.5);
}

fn wholes(frames: &[Call]) -> Vec<f64> {
    frames.iter().map(|frame| frame.whole).collect()
}

pub(super) fn at_most(what: &str, instructions: f64, limit: f64, report: &mut Report) {
    let target = format!("≤ {limit} million");
    report.target(what, &millions(instructions), &target, instructions <= limit * 1e6);
}

pub(super) fn millions(instructions: f64) -> String {
    format!("{:.3} million", instructions / 1e6)
}
