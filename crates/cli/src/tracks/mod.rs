//! Commands that work on recorded movement.

mod fit;
mod flights;
mod models;
mod read;
mod score;
mod throws;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sidestep::glam::Vec3;
use sidestep::level::{Collision, Hit};
use sidestep::nav::Terrain;
use sidestep::predict::{MAX_SECONDS, Tuning};

pub use fit::fit;
pub use models::{Kind, Model};
pub use read::Recording;
pub use score::{Cases, Errors, Question, Score};

use crate::level_options::{LevelOptions, is_baked};
use crate::{Status, output};

/// The commands of this group.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Scores the predictors on recorded movement, and fits their settings to it.
    Predict(Predict),
}

/// The arguments of `sidestep predict`.
#[derive(clap::Args)]
pub struct Predict {
    /// A CSV file with the columns track,t,x,y,z and optionally heading_deg, vx,vy,vz, wx,wy,wz and
    /// qx,qy,qz,qw; meters, seconds, Y up.
    tracks: PathBuf,
    /// What was recorded.
    #[arg(long)]
    kind: Kind,
    /// How far to look ahead.
    #[arg(long, value_name = "SECONDS", default_value_t = 1.0, allow_negative_numbers = true)]
    ahead: f32,
    /// Writes where the model expects each row's track to be after that time.
    #[arg(long, value_name = "F.csv", value_parser = output::destination)]
    out: Option<PathBuf>,
    /// Finds the settings that suit the tracks, and writes them as RON, or prints them.
    #[arg(long, value_name = "F.ron", value_parser = output::destination)]
    fit: Option<Option<PathBuf>>,
    /// Uses settings that --fit wrote in place of the defaults.
    #[arg(long, value_name = "F.ron")]
    tuning: Option<PathBuf>,
    /// Scores only movement that stays at or under this height, such as cars on the ground.
    #[arg(long, value_name = "Y", allow_negative_numbers = true)]
    below: Option<f32>,
    /// The level that it was recorded in: a .map, OBJ or glTF file in meters with Y up, or a baked one.
    #[arg(long, value_name = "LEVEL")]
    level: Option<PathBuf>,
    /// Prints one JSON object in place of the table.
    #[arg(long)]
    json: bool,
}

impl Command {
    /// Carries the command out.
    pub fn run(self) -> Result<Status> {
        let Self::Predict(predict) = self;
        predict.run().map(|()| Status::Done)
    }
}

impl Predict {
    fn run(&self) -> Result<()> {
        let Self { kind, ahead, below, .. } = *self;
        self.check()?;
        let level = self.level.as_deref().map(load_level).transpose()?;
        let question = Question { kind, ahead, below, level };
        let tuning = self.tuning.as_ref().map_or(Ok(kind.defaults()), Tuning::load)?;
        let recording = Recording::load(&self.tracks)?;
        let named = || self.tracks.display().to_string();

        // A fit is judged on tracks that it has not seen, and then made again from all of them.
        let halves = self.fit.as_ref().map(|_| recording.halves());
        let fitted = self.fit.as_ref().map(|_| fit(&question, &recording, &tuning));
        let fitted = fitted.transpose().with_context(named)?;
        let trial = halves.as_ref().and_then(|[seen, unseen]| {
            let cases = Some(question.cases(unseen)).filter(|cases| cases.count() > 0)?;
            Some((cases, fit(&question, seen, &tuning).ok()?))
        });
        let held_out = trial.is_some();
        let (cases, trial) = match trial {
            Some((cases, trial)) => (cases, Some(trial)),
            None => (question.cases(&recording), fitted.clone()),
        };
        let mut rows = Vec::new();
        for model in Model::ALL {
            rows.push((model.name(), cases.score(model, &tuning).with_context(named)?));
        }
        if let Some(trial) = &trial {
            rows.push(("sidestep, fitted", cases.score(Model::Sidestep, trial)?));
        }

        if let Some(path) = &self.out {
            output::write_file(path, &forecasts(&question, &recording, &tuning)?)?;
        }
        let is_unchanged = fitted.as_ref() == Some(&tuning);
        let ron = fitted.map(|fitted| fitted.to_ron());
        if let (Some(ron), Some(Some(path))) = (&ron, &self.fit) {
            output::write_file(path, ron.as_bytes())?;
        }
        if self.json {
            return output::print(&as_json(&rows, cases.count(), held_out, ron).to_string());
        }
        let mut text = table(&question, &rows, cases.count())?;
        if let (Some(ron), Some(target)) = (ron, &self.fit) {
            text += match held_out {
                true => "\nFitted to one half of the recording and scored on the other.",
                false => "\nToo short to halve: the fit is scored on the rows it was made from.",
            };
            if is_unchanged {
                text += "\nNothing scored better than the settings that it started from.";
                text += if self.level.is_none() { " Try again with --level." } else { "" };
            }
            match target {
                Some(path) => write!(text, "\nWrote the fit to all of it to {}", path.display())?,
                None => write!(text, "\nThe fit to all of it:\n\n{}", ron.trim_end())?,
            }
        }
        output::print(text.trim_end())
    }

    fn check(&self) -> Result<()> {
        let ahead = self.ahead;
        ensure!(
            (0.0..=MAX_SECONDS).contains(&ahead),
            "--ahead must be from 0 to {MAX_SECONDS} seconds, not {ahead}"
        );
        ensure!(self.below.is_none_or(f32::is_finite), "--below must be a height in meters");
        for path in self.out.iter().chain(self.fit.iter().flatten()) {
            for (input, what) in [(Some(&self.tracks), "recording"), (self.level.as_ref(), "level")]
            {
                let input = input.and_then(|it| it.canonicalize().ok());
                let same = input.is_some() && path.canonicalize().ok() == input;
                ensure!(!same, "{} is the {what} itself; write to another file", path.display());
            }
        }
        Ok(())
    }
}

fn load_level(path: &Path) -> Result<Arc<dyn Collision>> {
    let options = LevelOptions::default();
    if is_baked(path) {
        return Ok(Arc::new(Baked(options.load_baked(path)?)));
    }
    Ok(Arc::new(options.load(path)?))
}

struct Baked(Terrain);

impl Collision for Baked {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Hit> {
        self.0.collision().sweep(from, to, radius)
    }
}

fn table(question: &Question, rows: &[(&str, Score)], cases: usize) -> Result<String> {
    let Question { kind, ahead, .. } = question;
    if cases == 0 {
        return Ok(format!("Nothing to score: no moving row has {ahead} s of its track after it."));
    }
    let measure = if *kind == Kind::Projectile { "in space" } else { "along the ground" };
    let mut text =
        format!("Error {measure} {ahead} s ahead, in meters, over {cases} moving rows\n\n");
    writeln!(text, "{:<36}{:>9}{:>9}{:>9}  in spread", "model", "mean", "median", "90th")?;
    for (name, score) in rows {
        let errors = &score.errors;
        let [mean, median, high] = [errors.mean(), errors.percentile(0.5), errors.percentile(0.9)];
        write!(text, "{name:<36}{mean:>9.3}{median:>9.3}{high:>9.3}")?;
        if score.has_spread() {
            write!(text, "{:>9.1} %", 100.0 * score.held())?;
        }
        text.push('\n');
    }
    Ok(text)
}

fn as_json(
    rows: &[(&str, Score)],
    cases: usize,
    held_out: bool,
    ron: Option<String>,
) -> serde_json::Value {
    let row = |(name, score): &(&str, Score)| {
        json!({
            "name": name,
            "mean": score.errors.mean(),
            "median": score.errors.percentile(0.5),
            "p90": score.errors.percentile(0.9),
            "in_spread": score.has_spread().then(|| score.held()),
        })
    };
    let models: Vec<_> = rows.iter().map(row).collect();
    json!({ "cases": cases, "models": models, "held_out": held_out, "fit": ron })
}

/// The file for `--out`: a row for each of the input's, in its order.
fn forecasts(question: &Question, recording: &Recording, tuning: &Tuning) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    for track in &recording.tracks {
        let mut follower = models::Follower::new(Model::Sidestep, question, tuning)?;
        for row in &track.rows {
            follower.see(row)?;
            let guess = follower.guess().with_context(|| format!("line {}", row.line))?;
            lines.push((row, &track.name, guess.position));
        }
    }
    lines.sort_by_key(|(row, ..)| row.line);
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["track", "t", "x", "y", "z"])?;
    for (row, name, position) in lines {
        let [x, y, z] = position.to_array().map(|value| format!("{value:.4}"));
        writer.write_record([name, &row.time.to_string(), &x, &y, &z])?;
    }
    Ok(writer.into_inner()?)
}
