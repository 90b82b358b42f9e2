//! `sidestep view`: a game's recording as a replay page.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::scenes::replay::Recording;
use crate::{Status, output};

/// The longest part that one page shows, in seconds.
const MAX_SECONDS: f64 = 600.0;

/// Which recording, and which part of it.
#[derive(clap::Args)]
pub struct Options {
    /// The file that the game's recorder wrote.
    recording: PathBuf,
    /// The page to write [default: the recording's name, with .html added].
    #[arg(long, value_name = "F.html", value_parser = output::destination)]
    replay: Option<PathBuf>,
    /// Where to begin, on the game's clock [default: so as to end with the recording].
    #[arg(long, value_name = "SECONDS")]
    from: Option<f64>,
    /// How much to show.
    #[arg(long, default_value_t = 60.0)]
    seconds: f64,
}

pub(super) fn run(Options { recording: path, replay, from, seconds }: &Options) -> Result<Status> {
    let fits = *seconds > 0.0 && *seconds <= MAX_SECONDS;
    ensure!(fits, "`--seconds` must be above 0 and at most {MAX_SECONDS}, not {seconds}");
    let game = sidestep::record::Recording::load(path)?;
    let frames = game.frames();
    let (first, last) = (frames[0].time, frames[frames.len() - 1].time);
    let from = from.unwrap_or((last - seconds).max(first));
    let until = (from + seconds).min(last);
    let span = format!("{first:.2} s to {last:.2} s");
    let page = replay.clone().unwrap_or_else(|| path.with_added_extension("html"));
    ensure!(page.canonicalize().ok() != path.canonicalize().ok(), "`--replay` names the recording");
    let shown = Recording::of_game(&super::title(path), &game, from..=until)
        .with_context(|| format!("{}, which runs from {span}", path.display()))?;
    if game.is_cut_short() {
        output::warn(format_args!("{} is cut short; it opens up to {last:.2} s", path.display()));
    }
    output::write_file(&page, shown.page()?.as_bytes())?;
    output::print(&format!(
        "The recording runs from {span}. Open {} in a browser to watch {:.2} s to {until:.2} s.",
        page.display(),
        from.max(first)
    ))?;
    Ok(Status::Done)
}
