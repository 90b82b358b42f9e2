//! The benchmark `frame`: what battles cost in each frame, and whom the budget lets come to harm.

mod baseline;
mod battle;
mod city;
mod counted;
mod figures;
mod grounds;
mod harm;
mod library;
mod population;
mod rollback;
mod stages;
#[cfg(test)]
mod tests;
mod threats;
mod timed;

use anyhow::Result;
use sidestep::Settings;
use sidestep_cli::scenes::physics::RATE;

use crate::trials::name_of;
use crate::{Options, Report, callgrind};
use battle::Battle;
use city::City;
use figures::{describe, describe_work};
use grounds::Ground;
use library::Library;
use population::{Population, Scene};

/// The districts of the large city.
const LARGE: usize = 10;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Row {
    Baseline,
    Instructions,
    Idle,
    Dodge,
    Worst,
    Rollback,
    Dense,
    Budget,
    Scale,
    Threads,
    Area,
    Stages,
}

/// The flags of `frame`.
#[derive(clap::Args)]
#[group(id = "frame")]
#[command(next_help_heading = "frame")]
pub struct Flags {
    /// How long the battle lasts. The dense fight lasts ten times as long.
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// Plays one scene with the library alone, for a profiler, in place of the rows.
    #[arg(long, value_name = "SCENE")]
    alone: Option<Scene>,
    /// The level of that scene.
    #[arg(long, value_name = "LEVEL", default_value = "paris")]
    on: Ground,
    /// Plays it with this many times the agents, the threats and the area.
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=20))]
    scale: Option<u8>,
    /// Tells callgrind when the level is loaded.
    #[arg(long, hide = true)]
    counted: bool,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let rows = options.trials.rows::<Row>()?;
    let Flags { seconds, alone, on, scale, counted } = options.frame;
    let bench = Bench { options, seed: options.seed, seconds };
    if let Some(scene) = alone.or(scale.map(|_| Scene::Battle)) {
        let districts = scale.map_or(1, usize::from);
        let city = on.city(districts)?;
        let (battle, mut library) = set_up(&city, scene.population(on), districts, bench.seed)?;
        if counted {
            callgrind::begin()?;
        }
        if scene == Scene::Rollback {
            return battle.play(&mut rollback::Rewinder::new(library), seconds * RATE).map(drop);
        }
        let score = battle.play(&mut library, seconds * RATE)?;
        describe("`sidestep`", &score, report);
        describe_work(&library.stats, report);
        return Ok(());
    }
    if !bench.has(Ground::Paris, report) {
        return Ok(());
    }
    for row in rows {
        type Measure<'a> = fn(&Bench<'a>, &mut Report) -> Result<()>;
        let (title, timed, measure): (_, _, Measure) = match row {
            Row::Baseline => ("the battle, on one thread", true, Bench::baseline),
            Row::Instructions => ("the battle, under callgrind", false, Bench::instructions),
            Row::Idle => ("1,000 agents, and nothing happening", false, Bench::idle),
            Row::Dodge => ("one grenade, from throw to blast", false, Bench::dodge),
            Row::Worst => ("the budgeted work of the worst update", false, Bench::worst),
            Row::Rollback => ("64 agents and 8 threats, on a mesh", false, Bench::rollback),
            Row::Dense => {
                ("1,000 agents, 100 grenades and 16 trucks on a hectare", false, Bench::dense)
            }
            Row::Budget => ("10,000 agents, on default settings", false, Bench::budget),
            Row::Scale => ("ten times the agents, threats and area", false, Bench::scale),
            Row::Threads => ("ten times the battle, on two", true, Bench::threads),
            Row::Area => ("the same action on ten times the area", true, Bench::area),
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

struct Bench<'a> {
    options: &'a Options,
    seed: u64,
    seconds: u32,
}

impl Bench<'_> {
    /// Whether a level is at hand. The report says so if it is not.
    fn has(&self, ground: Ground, report: &mut Report) -> bool {
        ground.file().is_none_or(|file| self.options.data(file, report).is_some())
    }
}

/// A battle, and the library ready for it on default settings.
fn set_up(
    city: &City,
    population: Population,
    districts: usize,
    seed: u64,
) -> Result<(Battle<'_>, Library)> {
    let battle = Battle::new(city, population, districts, seed)?;
    let mut settings = Settings::default();
    settings.seed = seed;
    let library = Library::new(&battle, settings)?;
    Ok((battle, library))
}
