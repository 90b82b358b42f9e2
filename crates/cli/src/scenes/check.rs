//! `sidestep check`: validates profiles and scenarios.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use sidestep::{Profile, text};

use super::scenario::Scene;
use crate::{Status, output};

/// Checks every file, even after a bad one.
pub(super) fn run(files: &[PathBuf]) -> Result<Status> {
    let mut bad = 0;
    for path in files {
        match check(path) {
            Ok(kind) => output::print(&format!("{}: a valid {kind}", path.display()))?,
            Err(error) => {
                eprintln!("error: {error:#}");
                bad += 1;
            }
        }
    }
    ensure!(bad == 0, "{bad} of {} files did not pass", files.len());
    Ok(Status::Done)
}

pub(super) fn warn(path: &Path, scene: &Scene) {
    for warning in scene.warnings() {
        eprintln!("warning: {}: {warning}", path.display());
    }
}

fn check(path: &Path) -> Result<&'static str> {
    let text = text::read(path)?;
    if is_scenario(&text) {
        warn(path, &Scene::parse(&text, path)?);
        return Ok("scenario");
    }
    Profile::load(path)?;
    Ok("profile")
}

/// Goes by the outer name or, where that is left out, by fields that only a scenario has.
fn is_scenario(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Scenario {
        seconds: Option<IgnoredAny>,
        level: Option<IgnoredAny>,
    }
    let opens = |words: &[&str]| {
        text.lines().any(|line| words.iter().any(|word| line.trim_start().starts_with(word)))
    };
    match text::parse_ron::<Scenario>(text) {
        Ok(file) => file.seconds.is_some() || file.level.is_some() || opens(&["Scenario"]),
        // The file is broken, and the reader that it was meant for says best how.
        Err(_) => opens(&["Scenario", "level:"]),
    }
}
