//! Scenarios: a level, who is in it, what is thrown and driven at them, and what must hold.

mod event;
mod file;
mod level;
mod limits;
mod profiles;
mod scene;
mod warnings;
mod write;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use sidestep::text;

pub use event::{Action, Cue, Event};
pub use file::{Agent, Expect, Grenade, Player, Vehicle};
pub use scene::{Actor, Order, Scene, Script};

impl Scene {
    /// Reads and checks a scenario file, with the level and profiles that it names.
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&text::read(path)?, path)
    }

    /// Reads a scenario's text as if it were the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        ensure!(!text.trim().is_empty(), "{}: the file is empty", path.display());
        let file: file::Scenario = text::parse_ron(text).map_err(|error| error.in_file(path))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let build = || {
            let file::Scenario { seconds, agents, grenades, vehicles, players, expect, .. } = file;
            let profiles = profiles::gather(&file.profiles, &agents, folder)?;
            let (physics, events) = (file.physics, file.events);
            let script = Script {
                seconds,
                physics,
                profiles,
                agents,
                grenades,
                vehicles,
                players,
                events,
                expect,
            };
            Self::new(&file.level.prepare(folder).context("`level`")?, script)
        };
        build().with_context(|| path.display().to_string())
    }
}
