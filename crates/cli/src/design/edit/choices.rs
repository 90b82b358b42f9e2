//! The profiles, threat kinds and position queries that a scenario could name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use sidestep::Profile;
use sidestep::position::PositionQuery;
use sidestep::predict::ThreatKind;

use crate::scenes::document::{Document, Kind};

/// Where files are looked for, from the scenario's folder.
const FOLDERS: [&str; 7] =
    ["", "profiles/", "threats/", "positions/", "../profiles/", "../threats/", "../positions/"];
/// No more files of one folder are read.
const MAX_FILES: usize = 200;

#[derive(Serialize)]
pub(super) struct Choices {
    profiles: BTreeSet<String>,
    kinds: BTreeSet<String>,
    queries: BTreeSet<String>,
}

impl Choices {
    pub fn near(scenario: &Path) -> Self {
        let mut found = Self {
            profiles: Profile::shipped_names().map(str::to_owned).collect(),
            kinds: ThreatKind::shipped_names().map(str::to_owned).collect(),
            queries: PositionQuery::shipped_names().map(str::to_owned).collect(),
        };
        for prefix in FOLDERS {
            let entries = Path::new(".").join(scenario).with_file_name("").join(prefix).read_dir();
            let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
            let is_ron =
                |path: &PathBuf| path.is_file() && path.extension().is_some_and(|it| it == "ron");
            for path in paths.filter(is_ron).take(MAX_FILES) {
                let list = match Document::read(&path).map(|it| it.kind()) {
                    Ok(Kind::Profile) => &mut found.profiles,
                    Ok(Kind::Threat) => &mut found.kinds,
                    Ok(Kind::Query) => &mut found.queries,
                    Ok(Kind::Scenario) | Err(_) => continue,
                };
                list.insert(format!("{prefix}{}", super::disk::file_name(&path)));
            }
        }
        found
    }
}
