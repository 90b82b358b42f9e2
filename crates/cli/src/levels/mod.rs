//! Commands that work on level files.

/// The commands of this group.
#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    /// Carries the command out.
    pub fn run(self) -> anyhow::Result<crate::Status> {
        match self {}
    }
}
