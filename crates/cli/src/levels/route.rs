//! `sidestep route`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use sidestep::Profile;
use sidestep::glam::Vec3;
use sidestep::level::TileMap;
use sidestep::nav::{RoutePoint, RouteStatus, Router};

use super::shortest::Shortest;
use super::source::{self, rounded};
use super::{pairs, picture};
use crate::level_options::{self, LevelOptions};
use crate::output;
use crate::unmapped::unmapped;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .map, .obj, .gltf, .glb or .terrain file.
    level: PathBuf,
    /// Where the feet start, in meters with Y up.
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = place, requires = "to", required_unless_present = "pairs")]
    from: Option<Vec3>,
    /// Where they end.
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = place, requires = "from")]
    to: Option<Vec3>,
    /// The shipped profile or the file whose body walks the route.
    #[arg(long, value_name = "NAME|FILE", default_value = "reference")]
    profile: String,
    /// Draws the route from above, over each floor.
    #[arg(long, value_name = "F.png", value_parser = output::destination)]
    picture: Option<PathBuf>,
    /// Starts and goals on a .map file. Their routes are for a point, and measured in tiles.
    #[arg(long, value_name = "F.scen", conflicts_with_all = ["from", "to", "profile", "picture"])]
    pairs: Option<PathBuf>,
    /// Prints the result as one JSON object.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: LevelOptions,
}

fn place(text: &str) -> Result<Vec3> {
    level_options::numbers(text).map(Vec3::from).context("give three numbers, such as 4,0,-12.5")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    match (&arguments.pairs, arguments.from.zip(arguments.to)) {
        (Some(pairs), _) => between_pairs(arguments, pairs),
        (None, ends) => between_places(arguments, ends.context("give `--from` and `--to`")?),
    }
}

fn between_places(arguments: &Arguments, (from, to): (Vec3, Vec3)) -> Result<()> {
    source::check_picture(arguments.picture.as_deref())?;
    let name = &arguments.profile;
    let profile = if Path::new(name).extension().is_some() {
        Profile::load(name)
    } else {
        Profile::shipped(name)
    }?;
    let (terrain, _) = source::open(&arguments.level, &arguments.options)?;
    let mut route = Vec::new();
    let status = Router::default().find(&terrain, from, to, profile.body().walker(), &mut route)?;
    if let Some(path) = &arguments.picture {
        output::write_file(path, &picture::of_route(terrain.grid(), [from, to], &route)?)?;
    }
    let length: f32 = route.windows(2).map(|leg| leg[0].position.distance(leg[1].position)).sum();
    let link = |point: &RoutePoint| Some(terrain.link(point.link?)?.tag.as_str());
    let (status, sentence) = match status {
        RouteStatus::Found => ("found", format!("{length:.2} m")),
        RouteStatus::Unreachable => (
            "unreachable",
            "no route: no way is wide enough; `sidestep bake` lists the islands".to_owned(),
        ),
        RouteStatus::StartOffGrid => {
            ("start_off_grid", "no route: there is no floor with room near `--from`".to_owned())
        }
        RouteStatus::GoalOffGrid => {
            ("goal_off_grid", "no route: there is no floor with room near `--to`".to_owned())
        }
        _ => unmapped(status),
    };
    if arguments.json {
        let points = route
            .iter()
            .map(|it| json!({ "at": it.position.to_array().map(rounded), "link": link(it) }));
        let length = (!route.is_empty()).then(|| rounded(length));
        return output::print(
            &json!({ "status": status, "length_m": length, "points": points.collect::<Value>() })
                .to_string(),
        );
    }
    output::print(&sentence)?;
    route.iter().try_for_each(|point| {
        let [x, y, z] = point.position.to_array();
        let onward = link(point).map(|tag| format!("  then a link: {tag}")).unwrap_or_default();
        output::print(&format!("{x:>9.2} {y:>8.2} {z:>9.2}{onward}"))
    })
}

fn between_pairs(arguments: &Arguments, pairs: &Path) -> Result<()> {
    ensure!(
        arguments.options == LevelOptions::default(),
        "`--pairs` bakes nothing, so it takes no options for that"
    );
    let map = TileMap::load_moving_ai(&arguments.level, 1.0)?;
    let pairs = pairs::load(pairs, &map)?;
    let shortest = Shortest::new(&map);
    let lengths: Vec<_> = pairs.iter().map(|pair| shortest.length(pair.start, pair.goal)).collect();
    if arguments.json {
        return output::print(&json!({ "lengths": lengths }).to_string());
    }
    pairs.iter().zip(lengths).try_for_each(|(pairs::Pair { start, goal, .. }, length)| {
        let length = length.map_or("no route".into(), |length| format!("{length:.3} tiles"));
        output::print(&format!("({}, {}) to ({}, {}): {length}", start.x, start.y, goal.x, goal.y))
    })
}
