//! Follows `extends` from a profile to the root, and merges the chain.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use super::Profile;
use super::lineage::{Lineage, Link, Source};
use crate::agent::schema::Setting;
use crate::behavior::{ProfilePatch, ProfileSettings};
use crate::util::{check, text};
use crate::{Error, Result};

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

/// A profile as written: only what differs from the one it extends. It can be read as part of a
/// larger RON file, with [`text::parse_ron`].
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct ProfileFile(pub(super) ProfilePatch);

impl ProfileFile {
    /// Merges the profile with those it extends, found as [`Profile::find`] finds them.
    pub fn resolve(&self, folder: &Path, local: &BTreeMap<String, Self>) -> Result<Profile> {
        let link = Link { source: Source::Unnamed, text: String::new(), file: self.clone() };
        Chain { folder, local, ..Chain::alone() }.merge(link).map(Lineage::into_profile)
    }
}

pub(super) fn parse(ron: &str) -> Result<Lineage> {
    let link = Link { source: Source::Unnamed, text: ron.to_owned(), file: text::parse_ron(ron)? };
    Chain::alone().merge(link)
}

pub(super) fn shipped(name: &str) -> Result<Lineage> {
    let source = find_shipped(name).ok_or_else(|| unknown(name, Vec::new(), ""))?;
    Chain::alone().start(source)
}

fn find_shipped(name: &str) -> Option<Source> {
    SHIPPED.iter().find(|entry| entry.0 == name).map(|&(name, ron)| Source::Shipped(name, ron))
}

fn unknown(name: &str, others: Vec<String>, also: &str) -> Error {
    let shipped: Vec<_> = Profile::shipped_names().collect();
    let names = others.iter().map(String::as_str).chain(shipped.iter().copied());
    Error::read(match text::nearest(name, names.filter(|other| *other != name)) {
        Some(near) => format!("there is no profile {name:?}; did you mean {near:?}?"),
        None => {
            format!(
                "there is no profile {name:?}: the shipped ones are {}{also}",
                shipped.join(", ")
            )
        }
    })
}

/// The RON files beside the one that `name` would be, named as `name` would name them.
fn neighbors(folder: &Path, name: &str) -> Vec<String> {
    let prefix = &name[..name.rfind('/').map_or(0, |at| at + 1)];
    let entries = Path::new(".").join(folder).join(prefix).read_dir().into_iter().flatten();
    let files = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut names: Vec<_> =
        files.filter(|file| file.ends_with(".ron")).map(|file| format!("{prefix}{file}")).collect();
    names.sort();
    names
}

/// A path without `.` and `..`, but for any `..` that it starts with.
pub(super) fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}

/// Where profiles are looked for.
pub(super) struct Chain<'a> {
    pub folder: &'a Path,
    pub local: &'a BTreeMap<String, ProfileFile>,
    pub read: &'a dyn Fn(&Path) -> Result<String>,
    /// If not, `read` alone knows which files there are.
    pub on_disk: bool,
}

impl Chain<'_> {
    pub fn alone() -> Self {
        static NONE: BTreeMap<String, ProfileFile> = BTreeMap::new();
        Self { folder: Path::new(""), local: &NONE, read: &text::read, on_disk: true }
    }

    pub fn start(&self, source: Source) -> Result<Lineage> {
        self.merge(self.open(source)?)
    }

    fn merge(&self, first: Link) -> Result<Lineage> {
        let (mut links, mut faults) = (vec![first], Vec::new());
        while let Some(link) = links.last() {
            faults.extend(link.faults());
            match self.parent(link, &links) {
                Ok(Some(parent)) => links.push(parent),
                Ok(None) => break,
                Err(error) => {
                    faults.push(error);
                    break;
                }
            }
        }
        let mut settings = ProfileSettings::default();
        links.iter().rev().for_each(|link| settings.apply(&link.file.0));
        let name = links[0].source.profile_name();
        Error::all(faults).map_or(Ok(Lineage { profile: Profile { settings, name }, links }), Err)
    }

    fn parent(&self, link: &Link, links: &[Link]) -> Result<Option<Link>> {
        let blame = |error: Error| link.blame("extends", error.to_string());
        let parent = match &link.file.0.extends {
            Some(name) => self.locate(name, &link.source).map_err(blame)?,
            None if matches!(link.source, Source::Shipped(ROOT, _)) => return Ok(None),
            None => Source::Shipped(ROOT, SHIPPED[0].1),
        };
        if let Some(first) = links.iter().position(|earlier| self.same(&earlier.source, &parent)) {
            let ring = links[first..].iter().map(|link| link.source.name()).chain([parent.name()]);
            let ring = ring.collect::<Vec<_>>().join(" -> ");
            return Err(blame(Error::read(format!("`extends` goes in a circle: {ring}"))));
        }
        check::count("profiles in a chain of `extends`", links.len() + 1, MAX_DEPTH)
            .map_err(blame)?;
        self.open(parent).map(Some)
    }

    fn same(&self, a: &Source, b: &Source) -> bool {
        match (a, b) {
            (Source::File(a), Source::File(b)) if self.on_disk => {
                a.canonicalize().ok() == b.canonicalize().ok()
            }
            _ => a == b,
        }
    }

    fn existing(&self, path: PathBuf) -> Option<PathBuf> {
        if self.on_disk {
            path.is_file().then_some(path)
        } else {
            Some(plain(&path)).filter(|path| (self.read)(path).is_ok())
        }
    }

    /// What `name` means when `asker` says it.
    pub fn locate(&self, name: &str, asker: &Source) -> Result<Source> {
        // A local "soldier" may extend the shipped one, and files never see local names.
        let sees_local = match asker {
            Source::Unnamed => true,
            Source::Local(own) => own != name || find_shipped(name).is_none(),
            Source::Shipped(..) | Source::File(_) => false,
        };
        if sees_local && self.local.contains_key(name) {
            return Ok(Source::Local(name.to_owned()));
        }
        if let Some(shipped) = find_shipped(name) {
            return Ok(shipped);
        }
        let folder = match asker {
            Source::File(path) => path.parent().unwrap_or(Path::new("")),
            _ => self.folder,
        };
        // In "profiles\timid", the parser took the backslash and the letter for a tab.
        let escapes = [('\\', "/"), ('\t', "/t"), ('\n', "/n"), ('\r', "/r"), ('\0', "/0")];
        let here = escapes.iter().fold(name.to_owned(), |name, (from, to)| name.replace(*from, to));
        let path = folder.join(&here);
        let found = self.existing(path.clone());
        let found = found.or_else(|| self.existing(folder.join(format!("{here}.ron"))));
        found.map(Source::File).ok_or_else(|| {
            let mut others = if self.on_disk { neighbors(folder, &here) } else { Vec::new() };
            others.extend(self.local.keys().filter(|_| sees_local).cloned());
            unknown(name, others, &format!(", and {} is not a file", path.display()))
        })
    }

    fn open(&self, source: Source) -> Result<Link> {
        let (file, text) = match &source {
            Source::Local(name) => (self.local.get(name).cloned(), String::new()),
            Source::Shipped(_, ron) => (Some(text::parse_ron(ron)?), (*ron).to_owned()),
            Source::File(path) => {
                let text = (self.read)(path)?;
                (Some(text::parse_ron(&text).map_err(|error| error.in_file(path))?), text)
            }
            Source::Unnamed => (None, String::new()),
        };
        let file = file.ok_or_else(|| unknown(&source.name(), Vec::new(), ""))?;
        Ok(Link { source, text, file })
    }
}
