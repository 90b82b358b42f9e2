//! `sidestep run`: simulates a scene and writes what was asked for.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::policy::PolicyName;
use super::report::Report;
use super::scenario::Scene;
use super::sim;
use super::trace::Trace;
use crate::{Status, output};

/// How to run a scene, and what to write.
#[derive(clap::Args)]
pub struct Options {
    /// Print the result as one JSON object.
    #[arg(long)]
    json: bool,
    /// Write where everything is on each tick.
    #[arg(long, value_name = "F.csv")]
    trace: Option<PathBuf>,
    /// Seed the agents' random choices.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The most threads to use. Results are the same for any count.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Who decides how agents move.
    #[arg(long, value_enum, default_value = "none")]
    policy: PolicyName,
}

pub(super) fn run(title: &str, scene: &Scene, options: &Options) -> Result<Status> {
    let mut trace = options.trace.as_ref().map(|_| Trace::new()).transpose()?;
    let mut policy = options.policy.start(scene, options.seed).context(title.to_owned())?;
    let outcome = sim::run_watched(scene, policy.as_mut(), |state, _policy| {
        trace.as_mut().map_or(Ok(()), |trace| trace.add(scene.script(), state))
    });
    let outcome = outcome.context(title.to_owned())?;
    if let Some((path, trace)) = options.trace.as_ref().zip(trace) {
        output::write_file(path, &trace.finish()?)?;
    }
    let report = Report::new(scene, &outcome, options.policy, options.seed);
    if options.json {
        output::print(&serde_json::to_string(&report)?)?;
    } else {
        output::print(&format!("{title}: {report}"))?;
    }
    Ok(if outcome.failed.is_empty() { Status::Done } else { Status::Failed })
}
