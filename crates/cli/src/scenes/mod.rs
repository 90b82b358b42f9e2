//! Commands that work on scenarios.

mod check;
pub mod policy;
mod report;
mod run;
pub mod scenario;
pub mod sim;
mod trace;

use std::path::PathBuf;

use scenario::Scene;

/// The commands of this group.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Simulate a scenario at 60 Hz and test its expectations.
    Run {
        /// The scenario's RON file.
        scenario: PathBuf,
        #[command(flatten)]
        options: run::Options,
    },
    /// Validate profiles and scenarios.
    Check {
        /// RON files of either kind.
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
}

impl Command {
    /// Carries the command out.
    pub fn run(self) -> anyhow::Result<crate::Status> {
        match self {
            Self::Run { scenario, options } => {
                let scene = Scene::load(&scenario)?;
                check::warn(&scenario, &scene);
                run::run(&scenario.display().to_string(), &scene, &options)
            }
            Self::Check { files } => check::run(&files),
        }
    }
}
