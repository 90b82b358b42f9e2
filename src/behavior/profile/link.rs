//! One profile of an `extends` chain, as it is written, and where.

use std::fmt;
use std::path::PathBuf;

use serde::Deserialize;

use crate::Error;
use crate::agent::schema::Setting;
use crate::behavior::{ProfilePatch, ProfileSettings};
use crate::util::text::Outline;

/// Finding a line reads the whole file, so no more faults than this are given for one.
const MAX_FAULTS: usize = 200;

/// A profile as written: only what differs from the one it extends. It can be read as part of a
/// larger RON file, with [`parse_ron`](crate::util::text::parse_ron).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct ProfileFile(pub(super) ProfilePatch);

/// Where a profile, or one of its values, is written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Origin {
    /// In the library, under this name.
    Shipped(&'static str),
    /// In a file, and for a value, on this line.
    File(PathBuf, Option<usize>),
    /// In place, as in a scenario, under this name.
    Local(String),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shipped(name) => write!(f, "shipped {name}"),
            Self::File(path, Some(line)) => write!(f, "{}:{line}", path.display()),
            Self::File(path, None) => path.display().fmt(f),
            Self::Local(name) => write!(f, "{name:?}, written in place"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Source {
    Unnamed,
    Local(String),
    Shipped(&'static str, &'static str),
    File(PathBuf),
}

impl Source {
    /// See [`Profile::name`](crate::Profile::name).
    pub fn profile_name(&self) -> Option<String> {
        match self {
            Self::Unnamed => None,
            Self::Local(_) | Self::Shipped(..) => Some(self.name()),
            Self::File(path) => path.file_stem().map(|stem| stem.to_string_lossy().into_owned()),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Unnamed => "this profile".to_owned(),
            Self::Local(name) => name.clone(),
            Self::Shipped(name, _) => (*name).to_owned(),
            Self::File(path) => path.display().to_string(),
        }
    }
}

/// One profile of a chain, as written.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub source: Source,
    /// Empty if it was read as part of a larger file.
    pub text: String,
    pub file: ProfileFile,
}

impl Link {
    /// Every value that is out of range, in the order of the text.
    pub fn faults(&self) -> Vec<Error> {
        let mut faults = Vec::new();
        ProfileSettings::check(&self.file.0, "", &mut faults);
        if faults.is_empty() {
            return faults;
        }
        let outline = Outline::new(&self.text);
        let place = |fault: Error| {
            let setting = if let Error::Invalid { name, .. } = &fault { name } else { "" };
            self.blame_in(&outline, setting, fault.to_string())
        };
        faults = faults.into_iter().take(MAX_FAULTS).map(place).collect();
        faults.sort_by_key(|fault| {
            let Error::Read { place, .. } = fault else { return None };
            Some((place.line, place.column))
        });
        faults
    }

    /// An error that points at a setting.
    pub fn blame(&self, setting: &str, problem: String) -> Error {
        self.blame_in(&Outline::new(&self.text), setting, problem)
    }

    fn blame_in(&self, outline: &Outline, setting: &str, problem: String) -> Error {
        let place = outline.place(setting).unwrap_or_default();
        match &self.source {
            Source::File(path) => place.error(problem).in_file(path),
            Source::Unnamed => place.error(problem),
            Source::Local(_) | Source::Shipped(..) => {
                Error::read(format!("profile {:?}: {problem}", self.source.name()))
            }
        }
    }

    pub fn states(&self, setting: &str) -> bool {
        let mut stated = Vec::new();
        ProfileSettings::stated(&self.file.0, String::new(), &mut stated);
        stated.iter().any(|path| path == setting)
    }

    pub fn origin(&self, setting: Option<&str>) -> Origin {
        match &self.source {
            Source::Shipped(name, _) => Origin::Shipped(name),
            Source::File(path) => {
                let line = setting.and_then(|it| Outline::new(&self.text).place(it)?.line);
                Origin::File(path.clone(), line)
            }
            Source::Local(_) | Source::Unnamed => Origin::Local(self.source.name()),
        }
    }
}
