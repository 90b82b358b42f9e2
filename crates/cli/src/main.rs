//! The `sidestep` command.

use clap::{Parser, Subcommand};
use sidestep_cli::{design, levels, scenes, tracks};

/// Simulates, replays and checks scenes in which game characters see danger coming.
#[derive(Parser)]
#[command(name = "sidestep", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Scenes(scenes::Command),
    #[command(flatten)]
    Design(design::Command),
    #[command(flatten)]
    Levels(levels::Command),
    #[command(flatten)]
    Tracks(tracks::Command),
}

fn main() -> std::process::ExitCode {
    sidestep_cli::exit_code(run())
}

fn run() -> anyhow::Result<sidestep_cli::Status> {
    match Arguments::parse().command {
        Command::Design(command) => command.run(),
        Command::Scenes(command) => command.run(),
        Command::Levels(command) => command.run(),
        Command::Tracks(command) => command.run(),
    }
}
