//! Commands that work on recorded movement.

/// The commands of this group.
#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    /// Carries the command out.
    pub fn run(self) -> anyhow::Result<crate::Status> {
        match self {}
    }
}
