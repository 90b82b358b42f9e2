//! `sidestep check`: validates profiles, scenarios and threat kinds.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sidestep::behavior::Lineage;
use sidestep::predict::ThreatKind;
use sidestep::text;

use super::scenario::Scene;
use crate::design::{Document, Kind};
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

/// Prints the doubts about a scenario and its profiles.
pub(super) fn warn(path: &Path, scene: &Scene) {
    // A pipe cannot be read twice; its warnings then have no lines.
    let text = path.is_file().then(|| text::read(path).ok()).flatten().unwrap_or_default();
    let document = Document { path, text };
    let names = scene.script().profiles.keys();
    let profiles: Vec<_> = names.filter_map(|it| document.lineage(it, &text::read).ok()).collect();
    document.warnings(scene, &profiles).iter().for_each(|it| eprintln!("warning: {it}"));
}

fn check(path: &Path) -> Result<&'static str> {
    let document = Document::read(path)?;
    Ok(match document.kind() {
        Kind::Scenario => {
            warn(path, &document.scene()?);
            "scenario"
        }
        Kind::Threat => {
            ThreatKind::load(path).map_err(|error| document.locate(error.into()))?;
            "threat kind"
        }
        Kind::Profile => {
            Lineage::load(path)?.warnings().iter().for_each(|it| eprintln!("warning: {it}"));
            "profile"
        }
    })
}
