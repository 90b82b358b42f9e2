//! Scenarios, the simulator, and the commands that work on them.
//!
//! Each layer imports only those before it, and none imports `design`:
//!
//! 1. [`physics`]: the tick, the level, and the bodies, grenades and vehicles that move in it.
//! 2. [`scenario`]: what is to happen, read from a file and checked.
//! 3. [`state`]: the present moment of a run.
//! 4. [`policy`]: how agents want to move, given that state.
//! 5. [`sim`]: runs a scenario with a policy.
//! 6. [`replay`], then [`picture`], `report`, `trace` and [`skirmish`]: show or generate runs.
//! 7. `document`, then the commands: `resolved`, `check`, `run` and `demo`.

mod check;
mod demo;
pub(crate) mod document;
pub mod physics;
pub mod picture;
pub mod policy;
pub mod replay;
mod report;
mod resolved;
mod run;
pub mod scenario;
pub mod sim;
pub mod skirmish;
pub mod state;
mod trace;

use std::path::PathBuf;

use document::Document;

/// The commands of this group.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a built-in scene and write its replay page.
    Demo {
        /// Which scene.
        #[arg(value_enum, default_value = "street")]
        name: demo::Demo,
        #[command(flatten)]
        options: run::Options,
    },
    /// Simulate a scenario at 60 Hz and test its expectations.
    Run {
        /// The scenario's RON file.
        scenario: PathBuf,
        #[command(flatten)]
        options: run::Options,
    },
    /// Validate profiles, scenarios, threat kinds and position queries.
    Check {
        /// RON files of any of these.
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Print each merged profile, and where each value came from.
        #[arg(long)]
        resolved: bool,
    },
}

impl Command {
    /// Carries the command out.
    pub fn run(self) -> anyhow::Result<crate::Status> {
        match self {
            Self::Demo { name, options } => name.run(options),
            Self::Run { scenario, options } => {
                let scene = check::scene(&Document::read(&scenario)?)?;
                run::run(&scenario, &scene, &options)
            }
            Self::Check { files, resolved } => check::run(&files, resolved),
        }
    }
}
