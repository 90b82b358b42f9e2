//! The benchmark `frame`: what a battle of a thousand agents costs in each frame.

mod baseline;
mod battle;
mod city;
mod counted;
mod figures;
mod library;
mod stages;
mod stamping;
#[cfg(test)]
mod tests;
mod threats;
mod timed;

use std::cell::OnceCell;

use anyhow::Result;
use sidestep::level::TileMap;
use sidestep::{Budget, Settings};
use sidestep_cli::scenes::physics::RATE;

use crate::trials::name_of;
use crate::{Options, Report};
use battle::{Battle, Population};
use city::City;
use figures::{describe, describe_work};
use library::Library;

const MAP: &str = "grids/Paris_1_512.map";
/// In meters.
const TILE: f32 = 0.5;
/// The districts of the large city.
const LARGE: usize = 10;
/// Damage comes from a few hits in each battle, so budgets are compared over this many.
const BUDGET_BATTLES: u64 = 6;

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
    let map = TileMap::load_moving_ai(path, TILE)?;
    let districts = scale.map_or(1, usize::from);
    let city = City::new(&map, districts)?;
    let bench = Bench { map, city, large: OnceCell::new(), seed: options.seed, seconds };
    if let Some(scene) = alone.or(scale.map(|_| Scene::Battle)) {
        let population = match scene {
            Scene::Battle => Population::BATTLE,
            Scene::Volley => Population::VOLLEY,
            Scene::Idle => Population::IDLE,
        };
        let (battle, mut library) = set_up(&bench.city, population, districts, bench.seed)?;
        let score = battle.play(&mut library, seconds * RATE)?;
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

    fn budget(&self, report: &mut Report) -> Result<()> {
        let mut damage = [0.0; 2];
        for seed in (0..BUDGET_BATTLES).map(|more| self.seed.wrapping_add(more)) {
            let mut each = Vec::new();
            for (budget, sum) in [Budget::default(), Budget::UNLIMITED].into_iter().zip(&mut damage)
            {
                let (battle, mut library) = set_up(&self.city, Population::BATTLE, 1, seed)?;
                library.world.set_budget(budget);
                let score = battle.play(&mut library, self.seconds * RATE)?;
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

    fn stamping(&self, report: &mut Report) -> Result<()> {
        stamping::run(&Battle::new(&self.city, Population::BATTLE, 1, self.seed)?, report)
    }
}

/// A battle, and the library ready for it. The budget grows with the battle, as a game would have it.
fn set_up(
    city: &City,
    population: Population,
    districts: usize,
    seed: u64,
) -> Result<(Battle<'_>, Library)> {
    let battle = Battle::new(city, population, districts, seed)?;
    let mut settings = Settings::default();
    settings.seed = seed;
    settings.budget = Budget::new(settings.budget.units() * districts as u32);
    let library = Library::new(&battle, settings)?;
    Ok((battle, library))
}
