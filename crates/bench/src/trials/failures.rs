//! Writes lost scenes as scenarios that `sidestep run` replays.

use std::fmt::Write;

use anyhow::{Context, Result};
use sidestep::glam::Vec3;
use sidestep_cli::output;
use sidestep_cli::scenes::scenario::Script;
use sidestep_cli::scenes::sim::DT;

use super::{Dice, Flags, Map};

/// Ticks between two points of a winning path in a file's comment.
const PATH_TICKS: usize = 12;

/// A scene that should have gone better.
pub struct Failure<'a> {
    pub row: &'a str,
    pub script: &'a Script,
    /// What went wrong.
    pub what: String,
    /// Where the oracle was on each tick, if it played.
    pub path: &'a [Vec3],
}

impl Failure<'_> {
    /// Writes the scenario, if a folder for failures was given.
    pub fn write(&self, flags: &Flags, dice: &Dice<'_>) -> Result<()> {
        let Some(folder) = &flags.failures else { return Ok(()) };
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let mut text = String::new();
        for line in self.what.lines() {
            writeln!(text, "// {line}")?;
        }
        writeln!(text, "// Replay it with `--seed {}`.", dice.number)?;
        let mut before = None;
        for (tick, &at) in self.path.iter().enumerate().step_by(PATH_TICKS) {
            if before.replace(at) != Some(at) {
                writeln!(text, "// At {:.1} s the oracle is at {at:.2}.", tick as f32 * DT)?;
            }
        }
        text += &scenario(dice.map, self.script)?;
        let name = format!("{}_{}.ron", self.row, dice.label());
        output::write_file(&folder.join(name), text.as_bytes())
    }
}

/// The text of a scenario whose agents have shipped profiles.
pub fn scenario(map: &Map, script: &Script) -> Result<String> {
    let point = |at: Vec3| format!("{:?}", <(f32, f32, f32)>::from(at));
    let mut text = format!("Scenario(\n    seconds: {:?},\n    agents: [\n", script.seconds);
    for it in &script.agents {
        let (name, at, heading) = (&it.name, point(it.at), it.heading_deg);
        let order = it.chase.as_ref().map_or(String::new(), |it| format!(", chase: {it:?}"));
        writeln!(text, "        (name: {name:?}, at: {at}, heading_deg: {heading:?}{order}),")?;
    }
    text += "    ],\n    grenades: [\n";
    for it in &script.grenades {
        let (name, at, velocity) = (&it.name, point(it.at), point(it.velocity));
        let blast = format!("fuse: {:?}, blast_radius: {:?}", it.fuse, it.blast_radius);
        writeln!(text, "        (name: {name:?}, at: {at}, velocity: {velocity}, {blast}),")?;
    }
    text += "    ],\n    vehicles: [\n";
    for it in &script.vehicles {
        let (name, at, heading) = (&it.name, point(it.at), it.heading_deg);
        let drive = format!("speed: {:?}, turn_deg_per_s: {:?}", it.speed, it.turn_deg_per_s);
        writeln!(text, "        (name: {name:?}, at: {at}, heading_deg: {heading:?}, {drive}),")?;
    }
    text += "    ],\n    players: [\n";
    for it in &script.players {
        let path = it.path.iter().map(|&at| point(at)).collect::<Vec<_>>().join(", ");
        writeln!(text, "        (name: {:?}, speed: {:?}, path: [{path}]),", it.name, it.speed)?;
    }
    writeln!(text, "    ],\n    expect: {:?},\n    level: {},\n)", script.expect, map.source)?;
    Ok(text)
}
