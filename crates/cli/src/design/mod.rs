//! The designer's tools.

mod edit;
mod new;
mod title;
mod tune;
mod view;

use std::path::PathBuf;

use title::title;

/// The commands of this group.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Lay out commented profiles and scenarios that run at once.
    New {
        /// The folder to put them in.
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Build a scenario and tune its profiles in a browser.
    Edit {
        /// The scenario's RON file.
        scenario: PathBuf,
        #[command(flatten)]
        options: edit::Options,
    },
    /// Take the player's part in a browser: run, hide, throw and drive at the agents.
    Play {
        /// The scenario's RON file [default: sidestep-arena.ron, which is written if it is absent].
        scenario: Option<PathBuf>,
        #[command(flatten)]
        options: edit::Options,
    },
    /// Measure survival and catch rates over many seeds and placements.
    Tune(tune::Options),
    /// Turn a game's recording into a replay page.
    View(view::Options),
}

impl Command {
    /// Carries the command out.
    pub fn run(self) -> anyhow::Result<crate::Status> {
        match self {
            Self::New { folder } => new::run(&folder),
            Self::Edit { scenario, options } => edit::edit(&scenario, &options),
            Self::Play { scenario, options } => edit::play(scenario.as_deref(), &options),
            Self::Tune(options) => tune::run(&options),
            Self::View(options) => view::run(&options),
        }
    }
}
