//! `sidestep run`: simulates a scene and writes what was asked for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::physics::tick_at;
use super::picture::{self, Format};
use super::policy::PolicyName;
use super::replay::Recording;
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
    #[arg(long, value_name = "F.csv", value_parser = output::destination)]
    trace: Option<PathBuf>,
    /// Write a page that replays the run.
    #[arg(long, value_name = "F.html", value_parser = output::destination)]
    pub(super) replay: Option<PathBuf>,
    /// Draw one moment as a PNG, or the whole run as a GIF.
    #[arg(long, value_name = "F.png|gif", value_parser = output::destination)]
    picture: Option<PathBuf>,
    /// The moment that a PNG shows [default: the one with the most danger].
    #[arg(long, value_name = "SECONDS", requires = "picture")]
    at: Option<f32>,
    /// The floor that a picture shows, from 1 up [default: the one used most].
    #[arg(long, value_name = "N", requires = "picture")]
    floor: Option<usize>,
    /// Seed the agents' random choices.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The most threads to use. Results are the same for any count.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Who decides how agents move.
    #[arg(long, value_enum, default_value = "sidestep")]
    policy: PolicyName,
}

pub(super) fn run(source: &Path, scene: &Scene, options: &Options) -> Result<Status> {
    let title = source.file_stem().unwrap_or_default().to_string_lossy();
    let format = options.picture.as_deref().map(Format::of).transpose()?;
    if let Some(at) = options.at {
        let end = scene.script().seconds;
        ensure!((0.0..=end).contains(&at), "`--at` must be from 0 to {end} s, not {at}");
        ensure!(format == Some(Format::Png), "`--at` is for a PNG; a GIF shows the whole run");
    }
    for path in [&options.trace, &options.replay].into_iter().flatten() {
        let same = path
            .canonicalize()
            .is_ok_and(|it| it.is_file() && source.canonicalize().ok() == Some(it));
        ensure!(!same, "that would overwrite the scenario {}; give another name", path.display());
    }
    let mut trace = options.trace.as_ref().map(|_| Trace::new()).transpose()?;
    let mut recording = (format.is_some() || options.replay.is_some())
        .then(|| Recording::new(&title, options.policy.as_str(), scene));
    let simulate = || {
        let mut policy = options.policy.start(scene, options.seed)?;
        policy.use_threads();
        sim::run_watched(scene, policy.as_mut(), |state, policy| {
            if let Some(recording) = &mut recording {
                recording.add(scene, state, policy);
            }
            trace.as_mut().map_or(Ok(()), |trace| trace.add(scene.script(), state))
        })
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(cores.min(options.threads.into())).build()?;
    let outcome = pool.install(simulate).with_context(|| source.display().to_string())?;
    if let Some(mut recording) = recording {
        recording.finish(scene, &outcome);
        if let Some((path, format)) = options.picture.as_ref().zip(format) {
            let tick = options.at.map(tick_at);
            output::write_file(path, &picture::draw(&recording, format, options.floor, tick)?)?;
        }
        if let Some(path) = &options.replay {
            output::write_file(path, recording.page()?.as_bytes())?;
        }
    }
    if let Some((path, trace)) = options.trace.as_ref().zip(trace) {
        output::write_file(path, &trace.finish()?)?;
    }
    let report = Report::new(scene, &outcome, options.policy, options.seed);
    if options.json {
        output::print(&serde_json::to_string(&report)?)?;
    } else {
        output::print(&format!("{title}: {report}"))?;
        if let Some(path) = &options.replay {
            output::print(&format!("Open {} in a browser to watch it.", path.display()))?;
        }
    }
    Ok(if outcome.failed.is_empty() { Status::Done } else { Status::Failed })
}
