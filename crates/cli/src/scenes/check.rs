//! `sidestep check`: validates profiles, scenarios, threat kinds and position queries.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sidestep::internal::Lineage;
use sidestep::internal::text;
use sidestep::position::PositionQuery;
use sidestep::predict::ThreatKind;

use super::document::{Document, Kind};
use super::resolved::print_resolved;
use super::scenario::Scene;
use crate::{Status, output};

/// Checks every file, even after a bad one.
pub(super) fn run(files: &[PathBuf], resolved: bool) -> Result<Status> {
    let mut bad = 0;
    for path in files {
        if let Err(error) = check(path, resolved) {
            output::complain(&error);
            bad += 1;
        }
    }
    ensure!(bad == 0, "{bad} of {} files did not pass", files.len());
    Ok(Status::Done)
}

/// Loads a scenario, and prints the warnings about it and its profiles.
pub(super) fn scene(document: &Document<'_>) -> Result<Scene> {
    let scene = document.scene()?;
    let names = scene.script().profiles.keys();
    let profiles: Vec<_> = names.filter_map(|it| document.lineage(it, &text::read).ok()).collect();
    document.warnings(&scene, &profiles).iter().for_each(output::warn);
    Ok(scene)
}

fn check(path: &Path, resolved: bool) -> Result<()> {
    let document = Document::read(path)?;
    let kind = match document.kind() {
        Kind::Scenario => scene(&document).map(|_| "scenario")?,
        Kind::Threat => {
            ThreatKind::parse(&document.text).map_err(|error| error.in_file(path))?;
            "threat kind"
        }
        Kind::Query => {
            PositionQuery::parse(&document.text).map_err(|error| error.in_file(path))?;
            "position query"
        }
        Kind::Profile => {
            Lineage::load(path)?.warnings().iter().for_each(output::warn);
            "profile"
        }
    };
    output::print(&format!("{}: a valid {kind}", path.display()))?;
    if resolved { print_resolved(&document) } else { Ok(()) }
}
