//! Predictor settings in a file, as `sidestep predict --fit` writes them.

use std::path::Path;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

use super::{Gait, Handling, Physics, Tracking, check_version};
use crate::Result;
use crate::util::{check, text};

/// The settings that suit one kind of thing in one game. A file states only what it changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tuning {
    version: u32,
    /// For [`Estimator::new`](super::Estimator::new).
    #[serde(default)]
    pub tracking: Tracking,
    /// For a [`Character`](super::Character).
    #[serde(default, skip_serializing_if = "is_default")]
    pub gait: Gait,
    /// For a [`Vehicle`](super::Vehicle).
    #[serde(default, skip_serializing_if = "is_default")]
    pub handling: Handling,
    /// For a [`Projectile`](super::Projectile).
    #[serde(default, skip_serializing_if = "is_default")]
    pub physics: Physics,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Tuning {
    /// The defaults, with this `tracking`.
    pub fn new(tracking: Tracking) -> Self {
        let (gait, handling, physics) = Default::default();
        Self { version: super::FILE_VERSION, tracking, gait, handling, physics }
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
        let Self { tracking, gait, handling, physics, .. } = &tuning;
        check::all([tracking.check(), gait.check(), handling.check(), physics.check()])
            .map_err(|error| text::locate(text, "", error))?;
        Ok(tuning)
    }

    /// The text of a file that [`Self::load`] reads back.
    pub fn to_ron(&self) -> String {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        // Plain numbers and names always serialize.
        let fields = options.to_string_pretty(self, PrettyConfig::default()).unwrap_or_default();
        format!("Tuning{fields}\n")
    }
}
