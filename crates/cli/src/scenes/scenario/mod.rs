//! Scenarios: a level, who is in it, what is thrown and driven at them, and what must hold.

mod event;
pub(crate) mod faults;
mod file;
mod kinds;
mod level;
mod limits;
mod profiles;
mod scene;
mod warnings;
mod write;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use sidestep::Error;
use sidestep::internal::text;

pub use event::{Action, Cue, Event};
use faults::Faults;
pub use file::{Agent, Expect, Grenade, Player, Vehicle};
pub use kinds::Kinds;
pub use scene::{Actor, Order, Scene, Script};

impl Scene {
    /// Reads and checks a scenario file, with the level and profiles that it names.
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&text::read(path)?, path)
    }

    /// Reads a scenario's text as if it were the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let file = text::parse_ron(text).map_err(|error| error.in_file(path))?;
        Self::build(file, path.parent().unwrap_or(Path::new(""))).map_err(|error| {
            let faults = Error::all(faults::split(&error));
            faults.map_or(error, |it| it.in_file(path).into())
        })
    }

    fn build(file: file::Scenario, folder: &Path) -> Result<Self> {
        let file::Scenario { seconds, physics, agents, players, events, expect, .. } = file;
        let mut faults = Faults::default();
        let profiles = profiles::gather(&file.profiles, &agents, folder, &mut faults);
        let (grenades, vehicles, kinds) =
            kinds::resolve(file.grenades, file.vehicles, folder, &mut faults);
        let script = Script {
            seconds,
            physics,
            profiles,
            kinds: Arc::new(kinds),
            agents,
            grenades,
            vehicles,
            players,
            events,
            expect,
        };
        limits::check(&script, &mut faults);
        let stage = faults.keep(file.level.prepare(folder).context("`level`"));
        faults.finish()?;
        Self::new(&stage.context("there is no level")?, script)
    }
}
