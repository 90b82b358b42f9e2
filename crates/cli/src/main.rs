//! The `sidestep` command.

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser, Subcommand};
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
    let resolved = Arg::new("resolved")
        .long("resolved")
        .action(ArgAction::SetTrue)
        .help("Print each merged profile, and where each value came from");
    let matches = Arguments::command().mut_subcommand("check", |it| it.arg(resolved)).get_matches();
    let resolved = matches.subcommand_matches("check").is_some_and(|it| it.get_flag("resolved"));
    match Arguments::from_arg_matches(&matches)?.command {
        Command::Scenes(scenes::Command::Check { files }) if resolved => {
            let status = scenes::Command::Check { files: files.clone() }.run()?;
            design::print_resolved(&files).map(|()| status)
        }
        Command::Design(command) => command.run(),
        Command::Scenes(command) => command.run(),
        Command::Levels(command) => command.run(),
        Command::Tracks(command) => command.run(),
    }
}
