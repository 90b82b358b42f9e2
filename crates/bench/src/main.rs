//! Prints each figure beside its peer's and its target, and exits with 1 when one is missed.

mod callgrind;
mod crowd;
mod frame;
mod intercept;
mod predict;
mod recast;
mod report;
mod route;
mod survive;
mod tactics;
mod trials;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use report::Report;

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    Predict,
    Route,
    Survive,
    Intercept,
    Crowd,
    Tactics,
    Frame,
}

/// Compares Sidestep with its peers and baselines.
#[derive(Parser)]
struct Options {
    /// The benchmark to run.
    name: Name,
    /// Draws other scenes.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Leaves out the rows that compare times, which a busy machine disturbs.
    #[arg(long)]
    untimed: bool,
    #[command(flatten)]
    trials: trials::Flags,
    #[command(flatten)]
    crowd: crowd::Flags,
    #[command(flatten)]
    tactics: tactics::Flags,
    #[command(flatten)]
    frame: frame::Flags,
}

impl Options {
    /// A file of the public data set, or `None` with a note in the report if it is absent.
    fn data(&self, file: &str, report: &mut Report) -> Option<PathBuf> {
        sidestep_cli::public_data(file).inspect_err(|why| report.skip(&why.to_string())).ok()
    }
}

fn main() -> std::process::ExitCode {
    let options = Options::parse();
    let mut report = Report::default();
    let result = match options.name {
        Name::Predict => predict::run(&options, &mut report),
        Name::Route => route::run(&options, &mut report),
        Name::Survive => survive::run(&options, &mut report),
        Name::Intercept => intercept::run(&options, &mut report),
        Name::Crowd => crowd::run(&options, &mut report),
        Name::Tactics => tactics::run(&options, &mut report),
        Name::Frame => frame::run(&options, &mut report),
    };
    sidestep_cli::exit_code(result.and_then(|()| report.finish()))
}
