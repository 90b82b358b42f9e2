//! Writes lost scenes as scenarios that `sidestep run` replays.

use std::fmt::Write;

use anyhow::{Context, Result};
use sidestep::glam::Vec3;
use sidestep_cli::output;
use sidestep_cli::scenes::physics::DT;
use sidestep_cli::scenes::scenario::Script;

use super::{Dice, Flags};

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
        if flags.failures.is_none() {
            return Ok(());
        }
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
        text += &self.script.to_ron(&dice.map.source)?;
        flags.write_with_failures(&format!("{}_{}.ron", self.row, dice.label()), &text)
    }
}

impl Flags {
    /// Writes a file into the folder for failures, if one was given.
    pub fn write_with_failures(&self, name: &str, text: &str) -> Result<()> {
        let Some(folder) = &self.failures else { return Ok(()) };
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        output::write_file(&folder.join(name), text.as_bytes())
    }
}
