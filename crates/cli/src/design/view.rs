//! `sidestep view`: a game's recording as a replay page.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sidestep::record;

use crate::scenes::replay::{Recording, fits_one_page, interruptions};
use crate::{Status, output};

/// The longest part that one page shows, in seconds.
const MAX_SECONDS: f64 = 600.0;
/// So many loaded saves and other interruptions are printed.
const MAX_LISTED: usize = 10;

/// Which recording, and which part of it.
#[derive(clap::Args)]
pub struct Options {
    /// The file that the game's recorder wrote.
    recording: PathBuf,
    /// The page to write [default: the recording's name, with .html added].
    #[arg(long, value_name = "F.html", value_parser = output::destination)]
    replay: Option<PathBuf>,
    /// Where to begin, on the recording's clock [default: so as to end with the recording].
    #[arg(long, value_name = "SECONDS")]
    from: Option<f64>,
    /// How much to show [default: as much as one page holds, up to 600].
    #[arg(long)]
    seconds: Option<f64>,
}

pub(super) fn run(Options { recording: path, replay, from, seconds }: &Options) -> Result<Status> {
    if let Some(seconds) = *seconds {
        let fits = seconds > 0.0 && seconds <= MAX_SECONDS;
        ensure!(fits, "`--seconds` must be above 0 and at most {MAX_SECONDS}, not {seconds}");
    }
    let game = record::Recording::load(path)?;
    let frames = game.frames();
    let first = frames[0].time;
    let last = frames[frames.len() - 1].time;
    let window = |seconds: f64| match *from {
        Some(from) => from..=(from + seconds).min(last),
        None => (last - seconds).max(first)..=last,
    };
    let times = seconds.map_or_else(|| longest(&game, window), window);
    let span = format!("{first:.2} s to {last:.2} s");
    let page = replay.clone().unwrap_or_else(|| path.with_added_extension("html"));
    ensure!(page.canonicalize().ok() != path.canonicalize().ok(), "`--replay` names the recording");
    let shown = Recording::of_game(&super::title(path), &game, times.clone())
        .with_context(|| format!("{}, which runs from {span}", path.display()))?;
    output::write_file(&page, shown.page()?.as_bytes())?;
    report(path, &game)?;
    output::print(&format!(
        "The recording runs from {span}. Open {} in a browser to watch {:.2} s to {:.2} s.",
        page.display(),
        times.start().max(first),
        times.end()
    ))?;
    Ok(Status::Done)
}

/// The longest window that one page holds, found by halving.
fn longest(
    game: &record::Recording,
    window: impl Fn(f64) -> RangeInclusive<f64>,
) -> RangeInclusive<f64> {
    let lengths = std::iter::successors(Some(MAX_SECONDS), |seconds| Some(seconds / 2.0));
    let mut windows = lengths.take_while(|&seconds| seconds >= 1.0).map(&window);
    windows.find(|times| fits_one_page(game, times)).unwrap_or_else(|| window(MAX_SECONDS))
}

/// Tells of loaded saves, other worlds and damage.
fn report(path: &Path, game: &record::Recording) -> Result<()> {
    let frames = game.frames();
    let found = interruptions(game);
    for (index, text) in found.iter().take(MAX_LISTED) {
        output::print(&format!("At {:.2} s, {text}.", frames[*index].time))?;
    }
    if found.len() > MAX_LISTED {
        output::print(&format!("There are {} more of these.", found.len() - MAX_LISTED))?;
    }
    let path = path.display();
    let lost: usize = game.sources().iter().map(|source| source.lost_bytes).sum();
    if lost > 0 {
        output::warn(format_args!("{path} is damaged; {lost} bytes of it are lost"));
    }
    if game.is_cut_short() {
        let last = frames[frames.len() - 1].time;
        output::warn(format_args!("{path} is cut short; it opens up to {last:.2} s"));
    }
    Ok(())
}
