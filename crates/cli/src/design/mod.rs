//! The designer's tools.

mod edit;
mod load;
mod new;
mod resolved;
mod tune;
mod view;

use std::path::PathBuf;

pub(crate) use load::{Document, Kind};
pub(crate) use resolved::print_resolved;

/// The commands of this group.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Lay out commented profiles and scenarios that run at once.
    New {
        /// The folder to put them in.
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Serve a scenario's replay with a slider for each setting.
    Edit(edit::Options),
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
            Self::Edit(options) => edit::run(&options),
            Self::Tune(options) => tune::run(&options),
            Self::View(options) => view::run(&options),
        }
    }
}

/// A file's name without its folder and ending.
fn title(path: &std::path::Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
