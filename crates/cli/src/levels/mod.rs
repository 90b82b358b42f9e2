//! Commands that work on level files.

mod bake;
mod picture;

/// The commands of this group.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Builds a level's grid, and reports, draws or saves it.
    Bake(bake::Arguments),
}

impl Command {
    /// Carries the command out.
    pub fn run(self) -> anyhow::Result<crate::Status> {
        match self {
            Self::Bake(arguments) => bake::run(&arguments)?,
        }
        Ok(crate::Status::Done)
    }
}
