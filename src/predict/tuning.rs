//! Predictor settings in a file, as `sidestep predict --fit` writes them.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::projectile::PhysicsFile;
use super::{FILE_VERSION, Gait, Handling, Physics, Tracking, check_version, file_text};
use crate::Result;
use crate::util::{check, text};

/// The settings that suit one kind of thing in one game. A file states only what it changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "TuningFile", into = "TuningFile")]
#[non_exhaustive]
pub struct Tuning {
    /// For [`Estimator::new`](super::Estimator::new).
    pub tracking: Tracking,
    /// For a [`Character`](super::Character).
    pub gait: Gait,
    /// For a [`Vehicle`](super::Vehicle).
    pub handling: Handling,
    /// For a [`Projectile`](super::Projectile).
    pub physics: Physics,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Tuning")]
struct TuningFile {
    version: u32,
    #[serde(default)]
    tracking: Tracking,
    #[serde(default, skip_serializing_if = "is_default")]
    gait: Gait,
    #[serde(default, skip_serializing_if = "is_default")]
    handling: Handling,
    #[serde(default, skip_serializing_if = "is_default")]
    physics: PhysicsFile,
}

impl From<TuningFile> for Tuning {
    fn from(TuningFile { version, tracking, gait, handling, physics }: TuningFile) -> Self {
        Self { tracking, gait, handling, physics: physics.resolve(version) }
    }
}

impl From<Tuning> for TuningFile {
    fn from(Tuning { tracking, gait, handling, physics }: Tuning) -> Self {
        Self { version: FILE_VERSION, tracking, gait, handling, physics: (&physics).into() }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Tuning {
    /// The defaults, with this `tracking`.
    pub fn new(tracking: Tracking) -> Self {
        let (gait, handling, physics) = Default::default();
        Self { tracking, gait, handling, physics }
    }

    /// Reads and checks a RON file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&text::read(path)?).map_err(|error| error.in_file(path))
    }

    /// Reads and checks RON text.
    pub fn parse(text: &str) -> Result<Self> {
        check_version(text)?;
        let tuning: Self = text::parse_ron(text)?;
        let Self { tracking, gait, handling, physics } = &tuning;
        check::all([tracking.check(), gait.check(), handling.check(), physics.check()])
            .map_err(|error| text::locate(text, "", error))?;
        Ok(tuning)
    }

    /// The text of a file that [`Self::load`] reads back.
    pub fn to_ron(&self) -> String {
        file_text("Tuning", self)
    }
}
