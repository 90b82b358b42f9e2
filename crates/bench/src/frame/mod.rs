//! The benchmark `frame`: what a battle of a thousand agents costs in each frame.

mod battle;
mod city;
mod library;
mod threats;

use anyhow::Result;
use sidestep::Settings;
use sidestep::level::TileMap;
use sidestep_cli::scenes::sim::RATE;

use crate::{Options, Report};
use battle::{Battle, Cast};
use city::City;
use library::Library;

const MAP: &str = "grids/Paris_1_512.map";
/// In meters.
const TILE: f32 = 0.5;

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
    /// With `--alone`: this many times the agents, the threats and the area.
    #[arg(long, default_value_t = 1, requires = "alone")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=20))]
    scale: u8,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let Some(path) = options.data(MAP, report) else { return Ok(()) };
    let Flags { seconds, alone, scale } = options.frame;
    let cast = match alone.unwrap_or(Scene::Battle) {
        Scene::Battle => Cast::BATTLE,
        Scene::Volley => Cast::VOLLEY,
        Scene::Idle => Cast::IDLE,
    };
    let city = City::new(&TileMap::load_moving_ai(path, TILE)?, scale.into())?;
    let battle = Battle::new(&city, cast, scale.into(), options.seed)?;
    let mut settings = Settings::default();
    settings.seed = options.seed;
    let mut library = Library::new(&battle, settings)?;
    let score = battle.play(&mut library, seconds * RATE)?;
    let mut times = score.times();
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / times.len() as f64;
    report.figure("mean frame", &format!("{mean:.3} ms"));
    report.figure("99th percentile", &format!("{:.3} ms", times[times.len() * 99 / 100]));
    report.figure(
        "damage",
        &format!("{:.0}, {:.0} by vehicles", score.damage(), score.vehicle_damage),
    );
    report.figure("arrivals", &score.arrivals.to_string());
    Ok(())
}
