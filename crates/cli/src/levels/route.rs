//! `sidestep route`.

use std::path::PathBuf;

use anyhow::Result;
use sidestep::level::TileMap;

use super::pairs;
use super::shortest::Shortest;
use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Moving AI .map file.
    map: PathBuf,
    /// The starts and goals.
    #[arg(long, value_name = "F.scen")]
    pairs: PathBuf,
    /// Prints the result as one JSON object.
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let map = TileMap::load_moving_ai(&arguments.map, 1.0)?;
    let pairs = pairs::load(&arguments.pairs, &map)?;
    let shortest = Shortest::new(&map);
    let lengths: Vec<_> = pairs.iter().map(|pair| shortest.length(pair.start, pair.goal)).collect();
    if arguments.json {
        return output::print(&serde_json::json!({ "lengths": lengths }).to_string());
    }
    pairs.iter().zip(lengths).try_for_each(|(pairs::Pair { start, goal, .. }, length)| {
        let length = length.map_or("no route".into(), |length| format!("{length:.3} tiles"));
        output::print(&format!("({}, {}) to ({}, {}): {length}", start.x, start.y, goal.x, goal.y))
    })
}
