//! `sidestep tune`: survival and catch rates, by profile and against a setting.

mod chart;
mod report;
mod trials;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use sidestep::Profile;
use sidestep::internal::text;

use crate::scenes::document::Document;
use crate::scenes::scenario::Scene;
use crate::{Status, output};
use report::{Measure, Point, Report, Series, Sweep};
use trials::Trials;

/// Halvings of the step in which a rate crosses its target.
const HALVINGS: u32 = 5;
/// Without `--to`, a sweep ends at this many times the present value.
const USUAL_REACH: f32 = 4.0;

/// What to measure.
#[derive(clap::Args)]
pub struct Options {
    /// The scenario's RON file.
    scenario: PathBuf,
    /// Give the agents this profile. Repeat it to set profiles side by side.
    #[arg(long = "profile", value_name = "NAME|FILE")]
    profiles: Vec<String>,
    /// Change and count only this agent; may be repeated [default: all].
    #[arg(long = "agent", value_name = "NAME")]
    agents: Vec<String>,
    /// Measure at several values of a setting, such as senses.reaction.
    #[arg(long, value_name = "SETTING")]
    vary: Option<String>,
    /// The first value [default: the least allowed].
    #[arg(long, value_name = "X", requires = "vary", allow_negative_numbers = true)]
    from: Option<f32>,
    /// The last value [default: four times the present one].
    #[arg(long, value_name = "X", requires = "vary", allow_negative_numbers = true)]
    to: Option<f32>,
    /// How many values.
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = value_parser!(u32).range(2..=200))]
    steps: u32,
    /// Find the value at which the rate is this many percent.
    #[arg(long, value_name = "PERCENT", requires = "vary", value_parser = percent)]
    find: Option<f64>,
    /// The rate that --find is about.
    #[arg(long, value_enum, default_value = "survive", requires = "find")]
    rate: Measure,
    /// Runs for each profile and value.
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// Each agent starts up to this far from its place.
    #[arg(long, value_name = "METERS", default_value_t = 1.0)]
    scatter: f32,
    /// The first run's seed.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The most threads to use. Results are the same for any count [default: all].
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Draw the rates.
    #[arg(long, value_name = "F.svg", value_parser = output::destination)]
    chart: Option<PathBuf>,
    /// Print the result as one JSON object.
    #[arg(long)]
    json: bool,
}

fn percent(text: &str) -> Result<f64> {
    let value = text.trim_end_matches(['%', ' ']).parse().ok();
    value
        .filter(|it| (1.0..=100.0).contains(it))
        .context("give a percentage from 1 to 100, such as 70")
}

pub(super) fn run(options: &Options) -> Result<Status> {
    let Options { runs, seed, scatter, .. } = *options;
    ensure!((0.0..=100.0).contains(&scatter), "`--scatter` must be from 0 to 100 m, not {scatter}");
    let is_svg = |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg"));
    ensure!(options.chart.as_ref().is_none_or(is_svg), "`--chart` must name an .svg file");
    let document = Document::read(&options.scenario)?;
    let scene = document.scene()?;
    let subjects = subjects(&scene, &options.agents)?;
    let mut casts = Vec::new();
    for name in &options.profiles {
        // A shell completes paths from the working folder, not from the scenario's.
        let profile = match Path::new(name).is_file() {
            true => Profile::load(name)?,
            false => document.lineage(name, &text::read)?.profile,
        };
        casts.push((name.clone(), recast(&scene, &subjects, |_| Ok(profile.clone()))?));
    }
    if casts.is_empty() {
        casts.push(("as written".to_owned(), scene));
    }
    let present = &casts[0].1.agents()[subjects[0]].profile;
    let sweep = options.vary.as_ref().map(|path| sweep(present, path, options)).transpose()?;
    let chases = subjects.iter().any(|&it| casts[0].1.script().agents[it].chase.is_some());
    ensure!(
        chases || options.rate != Measure::Catch,
        "no agent here has `chase`, so none can catch"
    );

    let points = sweep.as_ref().map_or(1, |it| it.values.len() as u64)
        + options.find.map_or(0, |_| HALVINGS.into());
    let progress = ProgressBar::new(casts.len() as u64 * points * u64::from(runs))
        .with_style(ProgressStyle::with_template("{bar:40} {pos} of {len} runs, {eta} left")?);
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = options.threads.map_or_else(cores, usize::from);
    let trials = Trials { runs, seed, scatter, threads, subjects, progress };
    let target = options.find.map(|percent| (options.rate, percent));
    let measure =
        |(name, scene): (String, Scene)| series(name, &scene, &trials, sweep.as_ref(), target);
    let series: Result<Vec<_>> = casts.into_iter().map(measure).collect();
    trials.progress.finish_and_clear();

    let title = super::title(&options.scenario);
    let report = Report { title, runs, scatter, sweep, target, series: series? };
    output::print(&if options.json {
        serde_json::to_string(&report)?
    } else {
        report.to_string()
    })?;
    if let Some(path) = &options.chart {
        output::write_file(path, chart::draw(&report)?.as_bytes())?;
    }
    let missed = target.is_some() && report.series.iter().any(|it| it.found.is_none());
    Ok(if missed { Status::Failed } else { Status::Done })
}

fn subjects(scene: &Scene, names: &[String]) -> Result<Vec<usize>> {
    let all: Vec<&str> = scene.script().agents.iter().map(|it| it.name.as_str()).collect();
    ensure!(!all.is_empty(), "this scenario has no agents to measure");
    for name in names {
        let hint = text::nearest(name, all.clone()).map(|it| format!("; did you mean {it:?}?"));
        ensure!(
            all.contains(&name.as_str()),
            "no agent is named {name:?}{}",
            hint.unwrap_or_default()
        );
    }
    Ok((0..all.len())
        .filter(|&it| names.is_empty() || names.iter().any(|name| name == all[it]))
        .collect())
}

/// The scene with other profiles for some agents.
fn recast(
    scene: &Scene,
    subjects: &[usize],
    change: impl Fn(&Profile) -> sidestep::Result<Profile>,
) -> Result<Scene> {
    let mut script = scene.script().clone();
    for &index in subjects {
        // No path holds a NUL, so this name is not taken.
        let name = format!("{}\0", script.agents[index].profile);
        script.profiles.insert(name.clone(), Arc::new(change(&scene.agents()[index].profile)?));
        script.agents[index].profile = name;
    }
    Scene::new(scene.stage(), script)
}

fn sweep(profile: &Profile, path: &str, options: &Options) -> Result<Sweep> {
    let setting = profile.setting(path)?;
    let values = if let Some(range) = setting.range {
        let present: f32 = setting.value.parse()?;
        let from = options.from.unwrap_or(*range.start());
        let usual = (USUAL_REACH * present).max(from + 1.0).min(*range.end());
        let to = options.to.unwrap_or(usual);
        for end in [from, to] {
            profile.with(path, &format!("{end:?}"))?;
        }
        ensure!(from < to, "`--from` must be less than `--to`, but they are {from} and {to}");
        let share = |step| f64::from(step) / f64::from(options.steps - 1);
        let value = |step| number(f64::from(from) + f64::from(to - from) * share(step));
        (0..options.steps).map(value).collect()
    } else {
        ensure!(!setting.choices.is_empty(), "`{path}` is a list; compare files with `--profile`");
        let plain = options.find.is_none() && options.from.or(options.to).is_none();
        ensure!(plain, "`{path}` is not a number, so it takes no `--from`, `--to` or `--find`");
        setting.choices.iter().map(|&it| it.to_owned()).collect()
    };
    Ok(Sweep { setting: setting.path, unit: setting.unit, values })
}

/// Four significant digits, so that what is printed is exactly what was run.
fn number(value: f64) -> String {
    format!("{value:.3e}").parse().unwrap_or(value).to_string()
}

fn series(
    profile: String,
    scene: &Scene,
    trials: &Trials,
    sweep: Option<&Sweep>,
    target: Option<(Measure, f64)>,
) -> Result<Series> {
    let Some(Sweep { setting, values, .. }) = sweep else {
        let points = vec![Point { value: None, rates: trials.measure(scene)? }];
        return Ok(Series { profile, points, found: None });
    };
    let at = |value: &String| {
        let scene = recast(scene, &trials.subjects, |it| it.with(setting, value));
        let rates =
            trials.measure(&scene.with_context(|| format!("with `{setting}` at {value}"))?)?;
        anyhow::Ok(Point { value: Some(value.clone()), rates })
    };
    let points: Vec<Point> = values.iter().map(at).collect::<Result<_>>()?;
    let Some((measure, percent)) = target else {
        return Ok(Series { profile, points, found: None });
    };
    let excess = |point: &Point| measure.of(point).map_or(0.0, |rate| rate.percent - percent);
    let crosses = |a: &Point, b: &Point| (excess(a) >= 0.0) != (excess(b) >= 0.0);
    let mut found = None;
    if let Some([low, high]) = points.array_windows().find(|[a, b]| crosses(a, b)) {
        let mut low = low.clone();
        let mut high = high.clone();
        for _ in 0..HALVINGS {
            let middle = low.number().zip(high.number()).context("the setting is not a number")?;
            let middle = at(&number(middle.0.midpoint(middle.1)))?;
            let end = if crosses(&low, &middle) { &mut high } else { &mut low };
            *end = middle;
        }
        found = Some(if excess(&low).abs() <= excess(&high).abs() { low } else { high });
    }
    Ok(Series { profile, points, found })
}
