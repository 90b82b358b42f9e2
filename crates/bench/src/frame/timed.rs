//! The rows that compare times.

use anyhow::Result;
use sidestep_cli::scenes::physics::RATE;

use super::baseline::{Baseline, Detours};
use super::battle::{Ai, Battle, Idle, Population, Score};
use super::city::City;
use super::figures::{describe, harm, mean};
use super::library::Library;
use super::{Bench, LARGE, set_up};
use crate::Report;

/// Battles that are compared take turns of this many of their seconds, so that a machine whose
/// speed drifts slows both alike. A turn is long enough for the caches to be its own.
const TURN: u32 = 5;

impl Bench {
    /// The library's scores in one battle, and in `districts` of the large city. Also its worlds.
    fn small_and_large(&self, districts: usize) -> Result<([Score; 2], [Library; 2])> {
        let (small, mut few) = set_up(&self.city, Population::BATTLE, 1, self.seed)?;
        let (large, mut many) = set_up(self.large()?, Population::BATTLE, districts, self.seed)?;
        Ok((in_turns(self.seconds, [(small, &mut few), (large, &mut many)])?, [few, many]))
    }

    pub(super) fn baseline(&self, report: &mut Report) -> Result<()> {
        let battle = || Battle::new(&self.city, Population::BATTLE, 1, self.seed);
        let (first, mut library) = set_up(&self.city, Population::BATTLE, 1, self.seed)?;
        let mut plain = Baseline::new(&first, Detours::AtTheGoal)?;
        let mut short = Baseline::new(&first, Detours::OnTheOldWay)?;
        let [ours, theirs, tuned] = in_turns(
            self.seconds,
            [(first, &mut library), (battle()?, &mut plain), (battle()?, &mut short)],
        )?;
        describe("`sidestep`", &ours, report);
        describe("the baseline", &theirs, report);
        let speedup = |theirs: &Score| mean(&theirs.times()) / mean(&ours.times());
        let faster = speedup(&theirs);
        report.target(
            "faster than the baseline",
            &format!("{faster:.1} ×"),
            "≥ 20",
            faster >= 20.0,
        );
        let damage = format!("{:.0} against {:.0}", ours.damage(), theirs.damage());
        report.target("damage taken", &damage, "less", ours.damage() < theirs.damage());
        describe("with short detours", &tuned, report);
        report.figure("faster than that", &format!("{:.1} ×", speedup(&tuned)));
        let standing = battle()?.play(&mut Idle, self.seconds * RATE)?;
        report.figure("damage if nobody moves", &harm(&standing));
        Ok(())
    }

    pub(super) fn threads(&self, report: &mut Report) -> Result<()> {
        let side = || set_up(self.large()?, Population::BATTLE, LARGE, self.seed);
        let (first, mut alone) = side()?;
        let (second, mut pair) = side()?;
        pair.parallel = true;
        // The game's own thread is one of the two, as in a job system.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
        let seconds = self.seconds;
        let [one, two] =
            pool.install(|| in_turns(seconds, [(first, &mut alone), (second, &mut pair)]))?;
        anyhow::ensure!(one.damage() == two.damage(), "two threads played another battle than one");
        let [one, two] = [one, two].map(|it| mean(&it.times()));
        let value = format!("{:.2} ×: {two:.3} against {one:.3} ms", one / two);
        report.target("faster than one thread", &value, "≥ 1.5", one >= 1.5 * two);
        Ok(())
    }

    pub(super) fn scale(&self, report: &mut Report) -> Result<()> {
        let (scores, libraries) = self.small_and_large(LARGE)?;
        grows("the mean frame", scores.map(|it| mean(&it.times())), "ms", 12.0, report);
        let held = |it: Library| {
            -allocation_counter::measure(|| drop(it.world)).bytes_current as f64 / 1e6
        };
        grows("the world's memory", libraries.map(held), "MB", 12.0, report);
        let bytes = |city: &City| city.stage.terrain.navigation_bytes() as f64 / 1e6;
        grows("the terrain's memory", [&self.city, self.large()?].map(bytes), "MB", 12.0, report);
        Ok(())
    }

    pub(super) fn area(&self, report: &mut Report) -> Result<()> {
        let (scores, _) = self.small_and_large(1)?;
        grows("the mean frame", scores.map(|it| mean(&it.times())), "ms", 1.2, report);
        Ok(())
    }
}

fn in_turns<const N: usize>(
    seconds: u32,
    mut sides: [(Battle<'_>, &mut dyn Ai); N],
) -> Result<[Score; N]> {
    for played in (0..seconds).step_by(TURN as usize) {
        for (battle, ai) in &mut sides {
            battle.play_on(*ai, TURN.min(seconds - played) * RATE)?;
        }
    }
    Ok(sides.map(|(battle, _)| battle.score))
}

fn grows(what: &str, [small, large]: [f64; 2], unit: &str, limit: f64, report: &mut Report) {
    let value = format!("{:.2} ×: {large:.3} against {small:.3} {unit}", large / small);
    report.target(what, &value, &format!("≤ {limit}"), large <= limit * small);
}
