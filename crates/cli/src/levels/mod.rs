//! Commands that work on level files.

mod bake;
pub mod pairs;
mod picture;
mod route;
pub mod shortest;
mod source;

/// The commands of this group.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Builds a level's grid, and reports, draws or saves it.
    Bake(bake::Arguments),
    /// Finds the route between two places of a level, or between pairs of tiles on a Moving AI map.
    Route(route::Arguments),
}

impl Command {
    /// Carries the command out.
    pub fn run(self) -> anyhow::Result<crate::Status> {
        match self {
            Self::Route(arguments) => route::run(&arguments)?,
            Self::Bake(arguments) => bake::run(&arguments)?,
        }
        Ok(crate::Status::Done)
    }
}
