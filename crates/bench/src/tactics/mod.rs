//! The benchmark `tactics`: shots, lines of fire, cover, throws and searches, against brute force.

mod barrage;
mod cover;
mod crossing;
mod lattice;
mod search;
mod sweeper;
mod throws;
mod volley;

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep_cli::scenes::physics::Stage;

use crate::trials::{Dice, Map, name_of};
use crate::{Options, Report};

const SCENES: usize = 500;
/// The height of a chest and of a head, in meters.
const CHEST: f32 = 1.0;
const HEAD: f32 = 1.65;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Row {
    Volley,
    Ragged,
    Crossing,
    Cover,
    Query,
    Barrage,
    Throw,
    Moving,
    Planning,
    Search,
    Heels,
}

/// What is counted under callgrind.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Counted {
    Queries,
    Scans,
    Throws,
    Barrage,
}

/// The flags of `tactics`.
#[derive(clap::Args)]
#[group(id = "tactics")]
#[command(next_help_heading = "tactics")]
pub struct Flags {
    /// Runs only this on the first map, for a profiler, in place of the rows.
    #[arg(long, value_name = "WORK")]
    only: Option<Counted>,
}

/// What every row is given.
struct Bench<'a> {
    options: &'a Options,
    maps: Vec<Map>,
    scenes: usize,
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let rows = options.trials.rows::<Row>()?;
    let maps = Map::with_meshes(options, report)?;
    let bench = Bench { options, maps, scenes: options.trials.scenes(SCENES) };
    match options.tactics.only {
        Some(Counted::Barrage) => return barrage::play(&bench, &bench.maps[0], report),
        Some(Counted::Throws) => return throws::plan_all(&bench),
        Some(counted) => return cover::ask_all(&bench, counted == Counted::Scans),
        None => {}
    }
    for row in rows {
        type Measure = fn(&Bench, &mut Report) -> Result<()>;
        let (title, measure): (_, Measure) = match row {
            Row::Volley => ("10 to 50 shots from several sides", volley::at_once),
            Row::Ragged => ("the same, fired over half a second", volley::ragged),
            Row::Crossing => ("ground that two guns sweep, with pauses", crossing::measure),
            Row::Cover => {
                ("hidden from two points with sight of a third, within 15 m", cover::measure)
            }
            Row::Query => ("that query on zdm2.glb, under callgrind", cover::count),
            Row::Barrage => ("200 agents and 500 shots in flight, under callgrind", barrage::count),
            Row::Throw => ("a throw at a still target behind cover", throws::at_hidden),
            Row::Moving => ("a throw at a target who runs or dodges", throws::at_moving),
            Row::Planning => ("planning such a throw, under callgrind", throws::count),
            Row::Search => {
                ("two hunters, and a player who has broken sight and hides", search::held_up)
            }
            Row::Heels => ("the same, with the hunters at their heels", search::at_heels),
        };
        report.section(&format!("{}: {title}", name_of(&row)));
        measure(&bench, report)?;
    }
    Ok(())
}

impl Bench<'_> {
    /// The arguments with which this program does one thing, so many times, on a map.
    fn arguments(&self, counted: Counted, map: &str, scenes: usize) -> Vec<String> {
        let (counted, seed) = (name_of(&counted), self.options.seed.to_string());
        let scenes = scenes.to_string();
        ["tactics", "--only", &counted, "--map", map, "--seed", &seed, "--scenes", &scenes]
            .map(str::to_owned)
            .into()
    }
}

/// A point at some height over the floor, at some distance from a place, that sees a chest there.
fn vantage(
    dice: &mut Dice<'_>,
    place: Vec3,
    distance: std::ops::Range<f32>,
    height: f32,
) -> Option<Vec3> {
    let stage: &Stage = &dice.map.stage;
    dice.attempt(30, |dice| {
        let point = dice.around(place, distance.clone())? + Vec3::Y * height;
        stage.solids.is_clear(point, place + Vec3::Y * CHEST).then_some(point)
    })
}
