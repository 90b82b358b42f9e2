//! The benchmark `frame`: what a battle of a thousand agents costs in each frame.

mod baseline;
mod battle;
mod callgrind;
mod city;
mod library;
mod stamping;
#[cfg(test)]
mod tests;
mod threats;

use std::cell::OnceCell;

use anyhow::Result;
use sidestep::level::TileMap;
use sidestep::{Budget, Settings, Stats};
use sidestep_cli::scenes::sim::RATE;

use crate::trials::name_of;
use crate::{Options, Report};
use baseline::{Baseline, Detours};
use battle::{Battle, Cast, Score, Statues};
use city::City;
use library::Library;

const MAP: &str = "grids/Paris_1_512.map";
/// In meters.
const TILE: f32 = 0.5;
/// The districts of the large city.
const LARGE: usize = 10;
/// How long the scenes last that need not be as long as the battle, in seconds.
const VOLLEY_SECONDS: u32 = 3;
const IDLE_SECONDS: u32 = 5;
const STAGES_SECONDS: u32 = 10;
/// Damage comes from a few hits in each battle, so budgets are compared over this many.
const BUDGET_BATTLES: u64 = 6;
const NO_VALGRIND: &str = "valgrind is not installed";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Row {
    Baseline,
    Instructions,
    Volley,
    Idle,
    Budget,
    Threads,
    Scale,
    Area,
    Stamping,
    Stages,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scene {
    Battle,
    Volley,
    Idle,
}

/// The flags of `frame`.
#[derive(clap::Args)]
#[group(id = "frame")]
#[command(next_help_heading = "frame")]
pub struct Flags {
    /// How long the battle lasts.
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// Plays one scene with the library alone, for a profiler, in place of the rows.
    #[arg(long, value_name = "SCENE")]
    alone: Option<Scene>,
    /// Plays the battle alone, with this many times the agents, the threats and the area.
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=20))]
    scale: Option<u8>,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let rows = options.trials.rows::<Row>()?;
    let Some(path) = options.data(MAP, report) else { return Ok(()) };
    let Flags { seconds, alone, scale } = options.frame;
    let (map, districts) = (TileMap::load_moving_ai(path, TILE)?, scale.map_or(1, usize::from));
    let city = City::new(&map, districts)?;
    let bench = Bench { map, city, large: OnceCell::new(), seed: options.seed, seconds };
    if let Some(scene) = alone.or(scale.map(|_| Scene::Battle)) {
        let cast = match scene {
            Scene::Battle => Cast::BATTLE,
            Scene::Volley => Cast::VOLLEY,
            Scene::Idle => Cast::IDLE,
        };
        let (score, library) = bench.play_with(&bench.city, cast, districts, |_| {})?;
        describe("`sidestep`", &score, report);
        describe_work(&library.stats, report);
        return Ok(());
    }
    for row in rows {
        let (title, timed, measure): (_, _, fn(&Bench, &mut Report) -> Result<()>) = match row {
            Row::Baseline => ("the battle, on one thread", true, Bench::baseline),
            Row::Instructions => ("the battle, under callgrind", false, Bench::instructions),
            Row::Volley => ("48 grenades at once", false, Bench::volley),
            Row::Idle => ("1,000 agents, and nothing happening", false, Bench::idle),
            Row::Budget => ("the default beside an unlimited one", false, Bench::budget),
            Row::Threads => ("ten times the battle, on two", true, Bench::threads),
            Row::Scale => ("ten times the agents, threats and area", true, Bench::scale),
            Row::Area => ("the same action on ten times the area", true, Bench::area),
            Row::Stamping => ("beside a memory fill of the same bytes", true, Bench::stamping),
            Row::Stages => ("each one's share of the instructions", false, Bench::stages),
        };
        report.section(&format!("{}: {title}", name_of(&row)));
        if timed && options.untimed {
            report.skip("it compares times");
        } else {
            measure(&bench, report)?;
        }
    }
    Ok(())
}

struct Bench {
    map: TileMap,
    city: City,
    large: OnceCell<City>,
    seed: u64,
    seconds: u32,
}

impl Bench {
    fn large(&self) -> Result<&City> {
        if let Some(city) = self.large.get() {
            return Ok(city);
        }
        City::new(&self.map, LARGE).map(|city| self.large.get_or_init(|| city))
    }

    /// Returns the score, and the bytes that the world holds at the end, beside its terrain.
    fn play(&self, city: &City, cast: Cast, districts: usize) -> Result<(Score, f64)> {
        let (score, library) = self.play_with(city, cast, districts, |_| {})?;
        let freed = allocation_counter::measure(|| drop(library.world));
        Ok((score, -freed.bytes_current as f64))
    }

    fn play_with(
        &self,
        city: &City,
        cast: Cast,
        districts: usize,
        set_up: impl FnOnce(&mut Library),
    ) -> Result<(Score, Library)> {
        play(Battle::new(city, cast, districts, self.seed)?, self.seed, self.seconds, set_up)
    }

    /// The command line that plays a scene alone.
    fn arguments(&self, scene: Scene, seconds: u32) -> Vec<String> {
        let (scene, seed) = (name_of(&scene), self.seed);
        let line = format!("frame --alone {scene} --seconds {seconds} --seed {seed}");
        line.split(' ').map(str::to_owned).collect()
    }

    fn baseline(&self, report: &mut Report) -> Result<()> {
        let (ours, _) = self.play(&self.city, Cast::BATTLE, 1)?;
        describe("`sidestep`", &ours, report);
        let play = |detours| {
            let battle = Battle::new(&self.city, Cast::BATTLE, 1, self.seed)?;
            let mut baseline = Baseline::new(&battle, detours)?;
            battle.play(&mut baseline, self.seconds * RATE)
        };
        let speedup = |theirs: &Score| mean(&theirs.times()) / mean(&ours.times());
        let theirs = play(Detours::AtTheGoal)?;
        describe("the baseline", &theirs, report);
        let faster = speedup(&theirs);
        report.target(
            "faster than the baseline",
            &format!("{faster:.1} ×"),
            "≥ 20",
            faster >= 20.0,
        );
        let damage = format!("{:.0} against {:.0}", ours.damage(), theirs.damage());
        report.target("damage taken", &damage, "less", ours.damage() < theirs.damage());
        let tuned = play(Detours::OnTheOldWay)?;
        describe("with short detours", &tuned, report);
        report.figure("faster than that", &format!("{:.1} ×", speedup(&tuned)));
        let battle = Battle::new(&self.city, Cast::BATTLE, 1, self.seed)?;
        let standing = battle.play(&mut Statues, self.seconds * RATE)?;
        report.figure("damage if nobody moves", &harm(&standing));
        Ok(())
    }

    /// Counts the instructions of each frame of a scene, or says why it cannot.
    fn count(&self, scene: Scene, seconds: u32, report: &mut Report) -> Result<Option<Vec<f64>>> {
        let counts = callgrind::frames(&self.arguments(scene, seconds))?;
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

    fn instructions(&self, report: &mut Report) -> Result<()> {
        if let Some(counts) = self.count(Scene::Battle, self.seconds, report)? {
            at_most("the mean frame", mean(&counts), 4.0, report);
            at_most("the 99th percentile", percentile(&counts, 99), 12.0, report);
            report.figure("the worst frame", &millions(percentile(&counts, 100)));
        }
        Ok(())
    }

    fn volley(&self, report: &mut Report) -> Result<()> {
        if let Some(counts) = self.count(Scene::Volley, VOLLEY_SECONDS, report)? {
            let after = &counts[Cast::VOLLEY.first_throw as usize..];
            at_most("the frame in which they appear", after[0], 24.0, report);
            report.figure("the worst frame of that second", &millions(percentile(after, 100)));
        }
        Ok(())
    }

    fn idle(&self, report: &mut Report) -> Result<()> {
        if let Some(counts) = self.count(Scene::Idle, IDLE_SECONDS, report)? {
            at_most("the mean frame", mean(&counts), 0.3, report);
        }
        Ok(())
    }

    fn budget(&self, report: &mut Report) -> Result<()> {
        let mut damage = [0.0; 2];
        for seed in (0..BUDGET_BATTLES).map(|more| self.seed.wrapping_add(more)) {
            let mut each = Vec::new();
            for (budget, sum) in [Budget::default(), Budget::UNLIMITED].into_iter().zip(&mut damage)
            {
                let battle = Battle::new(&self.city, Cast::BATTLE, 1, seed)?;
                let (score, _) =
                    play(battle, seed, self.seconds, |it| it.world.set_budget(budget))?;
                *sum += score.damage();
                each.push(format!("{:.0}", score.damage()));
            }
            report.figure(&format!("seed {seed}"), &each.join(" against "));
        }
        let [limited, unlimited] = damage;
        let more = 100.0 * (limited / unlimited - 1.0);
        let value = format!("{more:+.1} %: {limited:.0} against {unlimited:.0}");
        report.target("damage", &value, "within 5 %", more.abs() <= 5.0);
        Ok(())
    }

    fn threads(&self, report: &mut Report) -> Result<()> {
        let (one, _) = self.play(self.large()?, Cast::BATTLE, LARGE)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
        let (two, _) =
            self.play_with(self.large()?, Cast::BATTLE, LARGE, |it| it.pool = Some(pool))?;
        anyhow::ensure!(one.damage() == two.damage(), "two threads played another battle than one");
        let [one, two] = [one, two].map(|it| mean(&it.times()));
        let value = format!("{:.2} ×: {two:.3} against {one:.3} ms", one / two);
        report.target("faster than one thread", &value, "≥ 1.5", one >= 1.5 * two);
        Ok(())
    }

    fn scale(&self, report: &mut Report) -> Result<()> {
        let (small, few) = self.play(&self.city, Cast::BATTLE, 1)?;
        let (large, many) = self.play(self.large()?, Cast::BATTLE, LARGE)?;
        grows("the mean frame", [&small, &large].map(|it| mean(&it.times())), "ms", 12.0, report);
        grows("the world's memory", [few / 1e6, many / 1e6], "MB", 12.0, report);
        let bytes = |city: &City| city.stage.terrain.navigation_bytes() as f64 / 1e6;
        grows("the terrain's memory", [&self.city, self.large()?].map(bytes), "MB", 12.0, report);
        Ok(())
    }

    fn area(&self, report: &mut Report) -> Result<()> {
        let (small, _) = self.play(&self.city, Cast::BATTLE, 1)?;
        let (large, _) = self.play(self.large()?, Cast::BATTLE, 1)?;
        grows("the mean frame", [&small, &large].map(|it| mean(&it.times())), "ms", 1.2, report);
        Ok(())
    }

    fn stamping(&self, report: &mut Report) -> Result<()> {
        stamping::run(&Battle::new(&self.city, Cast::BATTLE, 1, self.seed)?, report)
    }

    fn stages(&self, report: &mut Report) -> Result<()> {
        let seconds = self.seconds.min(STAGES_SECONDS);
        let Some(stages) = callgrind::stages(&self.arguments(Scene::Battle, seconds))? else {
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

/// The budget grows with the battle, as a game would have it.
fn play(
    battle: Battle<'_>,
    seed: u64,
    seconds: u32,
    set_up: impl FnOnce(&mut Library),
) -> Result<(Score, Library)> {
    let mut settings = Settings::default();
    let scale = (battle.agents.len() / Cast::BATTLE.agents) as u32;
    (settings.seed, settings.budget) = (seed, Budget::new(settings.budget.units() * scale));
    let mut library = Library::new(&battle, settings)?;
    set_up(&mut library);
    Ok((battle.play(&mut library, seconds * RATE)?, library))
}

fn describe_work(frames: &[Stats], report: &mut Report) {
    let each = |count: fn(&Stats) -> u32| {
        frames.iter().map(|it| f64::from(count(it))).sum::<f64>() / frames.len() as f64
    };
    let mut row = |what, count, work| {
        report.figure(what, &format!("{:.2} a frame, {:.0} units", each(count), each(work)));
    };
    row("forecasts", |it| it.forecasts, |it| it.forecast_work);
    row("stamps", |it| it.stamps, |it| it.stamp_work);
    row("plans", |it| it.plans, |it| it.plan_work);
    report.figure(
        "looks; searches",
        &format!("{:.1}; {:.2} a frame", each(|it| it.looks), each(|it| it.searches)),
    );
    let short = 100.0 * each(|it| u32::from(it.deferred_agents + it.deferred_threats > 0));
    let longest = frames.iter().map(|it| it.longest_wait).fold(0.0, f32::max);
    report.figure("frames that defer; longest wait", &format!("{short:.1} %; {longest:.2} s"));
}

fn describe(who: &str, score: &Score, report: &mut Report) {
    let times = score.times();
    let value = format!("{:.3} ms, {:.3} ms", mean(&times), percentile(&times, 99));
    report.figure(&format!("{who}: mean frame, 99th percentile"), &value);
    let value = format!("{}; {}", harm(score), score.arrivals);
    report.figure(&format!("{who}: damage; arrivals"), &value);
}

fn harm(score: &Score) -> String {
    format!("{:.0} by blasts, {:.0} by vehicles", score.blast_damage, score.vehicle_damage)
}

fn at_most(what: &str, instructions: f64, limit: f64, report: &mut Report) {
    let target = format!("≤ {limit} million");
    report.target(what, &millions(instructions), &target, instructions <= limit * 1e6);
}

fn grows(what: &str, [small, large]: [f64; 2], unit: &str, limit: f64, report: &mut Report) {
    let value = format!("{:.2} ×: {large:.3} against {small:.3} {unit}", large / small);
    report.target(what, &value, &format!("≤ {limit}"), large <= limit * small);
}

fn millions(instructions: f64) -> String {
    format!("{:.3} million", instructions / 1e6)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The least of the values that `percent` % of them do not exceed.
fn percentile(values: &[f64], percent: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}
