//! Follows `extends` from a profile to the root, and merges the chain.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::Profile;
use super::schema::Setting;
use super::sections::{Tuning, TuningPatch};
use crate::{Error, Result, check, text};

/// Longest chain of `extends`.
const MAX_DEPTH: usize = 64;
/// States every setting, and so ends every chain.
const ROOT: &str = "reference";

macro_rules! shipped {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../behaviors/", $name, ".ron")))),*]
    };
}

pub(super) const SHIPPED: &[(&str, &str)] = shipped!(
    "reference",
    "soldier",
    "civilian",
    "hunter",
    "recruit",
    "veteran",
    "coward",
    "daredevil"
);

/// Refused as soon as it is read, so that a newer file is named as such and not by its first
/// unknown field.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Version;

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            1 => Ok(Self),
            other => Err(D::Error::custom(format!(
                "this profile has version {other}, but this Sidestep reads version 1"
            ))),
        }
    }
}

/// A profile as written: only what differs from the one it extends. It can be read as part of a
/// larger RON file, with [`text::parse_ron`].
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct ProfileFile(TuningPatch);

impl ProfileFile {
    /// Merges the profile with those it extends, found as [`Profile::find`] finds them.
    pub fn resolve(&self, folder: &Path, local: &BTreeMap<String, Self>) -> Result<Profile> {
        Chain::new(folder, local).merge(Source::Unnamed, self.clone())
    }
}

pub(super) fn load(path: &Path) -> Result<Profile> {
    Chain::new(Path::new(""), &BTreeMap::new()).start(Source::File(path.to_owned()))
}

pub(super) fn shipped(name: &str) -> Result<Profile> {
    let source = Source::shipped(name).ok_or_else(|| unknown(name, ""))?;
    Chain::new(Path::new(""), &BTreeMap::new()).start(source)
}

pub(super) fn find(
    name: &str,
    folder: &Path,
    local: &BTreeMap<String, ProfileFile>,
) -> Result<Profile> {
    let chain = Chain::new(folder, local);
    chain.start(chain.locate(name, &Source::Unnamed)?)
}

fn unknown(name: &str, also: &str) -> Error {
    let names = Profile::shipped_names().collect::<Vec<_>>().join(", ");
    Error::read(format!("there is no profile {name:?}: the shipped ones are {names}{also}"))
}

#[derive(Clone, Debug, PartialEq)]
enum Source {
    Unnamed,
    Local(String),
    Shipped(&'static str, &'static str),
    File(PathBuf),
}

impl Source {
    fn shipped(name: &str) -> Option<Self> {
        SHIPPED.iter().find(|entry| entry.0 == name).map(|&(name, ron)| Self::Shipped(name, ron))
    }

    fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(a), Self::File(b)) => a.canonicalize().ok() == b.canonicalize().ok(),
            _ => self == other,
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Unnamed => "this profile".to_owned(),
            Self::Local(name) => name.clone(),
            Self::Shipped(name, _) => (*name).to_owned(),
            Self::File(path) => path.display().to_string(),
        }
    }

    fn blame(&self, error: Error) -> Error {
        match self {
            Self::File(path) => error.in_file(path),
            Self::Local(name) => Error::read(format!("profile {name:?}: {error}")),
            Self::Unnamed | Self::Shipped(..) => error,
        }
    }
}

struct Chain<'a> {
    folder: &'a Path,
    local: &'a BTreeMap<String, ProfileFile>,
}

impl<'a> Chain<'a> {
    fn new(folder: &'a Path, local: &'a BTreeMap<String, ProfileFile>) -> Self {
        Self { folder, local }
    }

    fn start(&self, source: Source) -> Result<Profile> {
        let file = self.read(&source)?;
        self.merge(source, file)
    }

    fn merge(&self, source: Source, file: ProfileFile) -> Result<Profile> {
        let mut chain = vec![(source, file)];
        while let Some((source, ProfileFile(patch))) = chain.last() {
            let mut faults = Vec::new();
            Tuning::check(patch, "", &mut faults);
            if !faults.is_empty() {
                let all: Vec<_> = faults.iter().map(Error::to_string).collect();
                return Err(source.blame(Error::read(all.join("; "))));
            }
            let parent = match &patch.extends {
                Some(name) => self.locate(name, source).map_err(|error| source.blame(error))?,
                None if matches!(source, Source::Shipped(ROOT, _)) => break,
                None => Source::Shipped(ROOT, SHIPPED[0].1),
            };
            if let Some(first) = chain.iter().position(|(earlier, _)| earlier.same(&parent)) {
                let ring = chain[first..].iter().map(|link| link.0.name()).chain([parent.name()]);
                let ring = ring.collect::<Vec<_>>().join(" -> ");
                return Err(
                    source.blame(Error::read(format!("`extends` goes in a circle: {ring}")))
                );
            }
            check::count("profiles in a chain of `extends`", chain.len() + 1, MAX_DEPTH)?;
            let file = self.read(&parent)?;
            chain.push((parent, file));
        }
        let mut tuning = Tuning::default();
        chain.iter().rev().for_each(|(_, file)| tuning.apply(&file.0));
        Ok(Profile(tuning))
    }

    /// What `name` means when `asker` says it.
    fn locate(&self, name: &str, asker: &Source) -> Result<Source> {
        // A local "soldier" may extend the shipped one, and files never see local names.
        let sees_local = match asker {
            Source::Unnamed => true,
            Source::Local(own) => own != name || Source::shipped(name).is_none(),
            Source::Shipped(..) | Source::File(_) => false,
        };
        if sees_local && self.local.contains_key(name) {
            return Ok(Source::Local(name.to_owned()));
        }
        if let Some(shipped) = Source::shipped(name) {
            return Ok(shipped);
        }
        let folder = match asker {
            Source::File(path) => path.parent().unwrap_or(Path::new("")),
            _ => self.folder,
        };
        let name_here = name.replace('\\', "/");
        let path = folder.join(&name_here);
        let found =
            [path.clone(), folder.join(name_here + ".ron")].into_iter().find(|p| p.is_file());
        let missing = || unknown(name, &format!(", and {} is not a file", path.display()));
        found.map(Source::File).ok_or_else(missing)
    }

    fn read(&self, source: &Source) -> Result<ProfileFile> {
        match source {
            Source::Local(name) => self.local.get(name).cloned().ok_or_else(|| unknown(name, "")),
            Source::Shipped(_, ron) => text::parse_ron(ron),
            Source::File(path) => text::parse_ron(&text::read(path)?).map_err(|e| e.in_file(path)),
            Source::Unnamed => Err(unknown("", "")),
        }
    }
}
