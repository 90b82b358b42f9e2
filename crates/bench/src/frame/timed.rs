//! The rows that compare times.

use anyhow::Result;
use sidestep_cli::scenes::physics::RATE;

use super::baseline::{Baseline, Detours};
use super::battle::{Ai, Battle, Idle, Score};
use super::city::City;
use super::figures::{describe, harm, mean};
use super::grounds::Ground;
use super::library::Library;
use super::population::Population;
use super::{Bench, LARGE, set_up};
use crate::Report;

/// Battles that are compared take turns of this many of their seconds, so that a machine whose
/// speed drifts slows both alike. A turn is long enough for the caches to be its own.
const TURN: u32 = 5;

impl Bench<'_> {
    pub(super) fn baseline(&self, report: &mut Report) -> Result<()> {
        let city = &Ground::Paris.city(1)?;
        let battle = || Battle::new(city, Population::BATTLE, 1, self.seed);
        let (first, mut library) = set_up(city, Population::BATTLE, 1, self.seed)?;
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
        let faster = speedup(&tuned);
        report.target("faster than that", &format!("{faster:.1} ×"), "≥ 6", faster >= 6.0);
        let standing = battle()?.play(&mut Idle, self.seconds * RATE)?;
        report.figure("damage if nobody moves", &harm(&standing));
        Ok(())
    }

    pub(super) fn threads(&self, report: &mut Report) -> Result<()> {
        let city = &Ground::Paris.city(LARGE)?;
        let side = || set_up(city, Population::BATTLE, LARGE, self.seed);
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

    pub(super) fn area(&self, report: &mut Report) -> Result<()> {
        let cities = [Ground::Paris.city(1)?, Ground::Paris.city(LARGE)?];
        let side = |city, districts| set_up(city, Population::BATTLE, districts, self.seed);
        let (small, mut here) = side(&cities[0], 1)?;
        let (large, mut there) = side(&cities[1], 1)?;
        let scores = in_turns(self.seconds, [(small, &mut here), (large, &mut there)])?;
        grows("the mean frame", scores.map(|it| mean(&it.times())), "ms", 1.2, report);
        let bytes = |city: &City| city.stage.terrain.navigation_bytes() as f64 / 1e6;
        grows("the terrain's memory", cities.each_ref().map(bytes), "MB", 12.0, report);
        let (crowded, mut everywhere) = side(&cities[1], LARGE)?;
        crowded.play(&mut everywhere, self.seconds * RATE)?;
        let held = |it: Library| {
            -allocation_counter::measure(|| drop(it.world)).bytes_current as f64 / 1e6
        };
        grows("the world's, with ten battles", [here, everywhere].map(held), "MB", 12.0, report);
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
