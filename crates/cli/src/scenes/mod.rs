//! Commands that work on scenarios.

mod check;
mod demo;
pub mod picture;
pub mod policy;
pub mod replay;
mod report;
mod run;
pub mod scenario;
pub mod sim;
pub mod skirmish;
mod trace;

use std::path::PathBuf;

use crate::design::Document;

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
    /// Validate profiles, scenarios and threat kinds.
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
