//! Opens the level that a command names.

use std::path::Path;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sidestep::level::LoadNotes;
use sidestep::nav::{GridSettings, Terrain};

use crate::level_options::{self, LevelOptions};

const PROGRESS_STEPS: u64 = 1000;

/// Reads a level, and bakes it unless it is baked.
pub fn open(path: &Path, options: &LevelOptions) -> Result<(Terrain, LoadNotes)> {
    if level_options::is_baked(path) {
        return Ok((options.load_baked(path)?, LoadNotes::default()));
    }
    let settings = options.settings(GridSettings::default())?;
    let level = options.load(path)?;
    let notes = level.notes().clone();
    // The bar shows only on a terminal.
    let bar = ProgressBar::new(PROGRESS_STEPS)
        .with_style(ProgressStyle::with_template("baking {wide_bar} {percent} %, {eta} left")?);
    let terrain = Terrain::with_progress(level, &settings, |done| {
        bar.set_position((done * PROGRESS_STEPS as f32) as u64);
    });
    bar.finish_and_clear();
    Ok((terrain.map_err(|error| error.in_file(path))?, notes))
}

pub fn check_picture(path: Option<&Path>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "the picture's name must end in .png, unlike {}", path.display());
    Ok(())
}

/// To a tenth of a millimeter or a square centimeter, so that JSON has no false digits.
pub fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}
