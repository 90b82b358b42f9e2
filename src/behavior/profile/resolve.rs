//! Follows `extends` from a profile to the root. Each function gives the chain, checked.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::link::{Link, ProfileFile, Source};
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

pub(super) fn parse(ron: &str) -> Result<Vec<Link>> {
    let link = Link { source: Source::Unnamed, text: ron.to_owned(), file: text::parse_ron(ron)? };
    Finder::new(&text::read).follow(link)
}

pub(super) fn shipped(name: &str) -> Result<Vec<Link>> {
    let source = find_shipped_in_any_case(name).ok_or_else(|| unknown(name, Vec::new(), ""))?;
    Finder::new(&text::read).start(source)
}

/// `read` gives the text of each file on the disk.
pub(super) fn load(path: &Path, read: &dyn Fn(&Path) -> Result<String>) -> Result<Vec<Link>> {
    Finder::new(read).start(Source::File(path.to_owned()))
}

pub(super) fn load_off_disk(
    path: &Path,
    read: &dyn Fn(&Path) -> Option<String>,
) -> Result<Vec<Link>> {
    let read = &|path: &Path| read(path).ok_or_else(|| Error::read("is not a file").in_file(path));
    Finder { on_disk: false, ..Finder::new(read) }.start(Source::File(plain(path)))
}

fn find_shipped(name: &str) -> Option<Source> {
    SHIPPED.iter().find(|entry| entry.0 == name).map(|&(name, ron)| Source::Shipped(name, ron))
}

fn find_shipped_in_any_case(name: &str) -> Option<Source> {
    find_shipped(&name.to_lowercase())
}

fn unknown(name: &str, others: Vec<String>, also: &str) -> Error {
    let shipped: Vec<_> = SHIPPED.iter().map(|entry| entry.0).collect();
    let names = others.iter().map(String::as_str).chain(shipped.iter().copied());
    let hint = match text::nearest(name, names.filter(|other| *other != name)) {
        Some(near) => format!("; did you mean {near:?}?"),
        None => format!(": the shipped ones are {}{also}", shipped.join(", ")),
    };
    Error::read(format!("there is no profile {name:?}{hint}"))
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
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && plain.file_name().is_some() {
            plain.pop();
        } else if part != Component::CurDir {
            plain.push(part);
        }
    }
    plain
}

/// Where profiles are looked for.
pub(super) struct Finder<'a> {
    pub folder: &'a Path,
    pub local: &'a BTreeMap<String, ProfileFile>,
    pub read: &'a dyn Fn(&Path) -> Result<String>,
    /// If not, `read` alone knows which files there are.
    pub on_disk: bool,
}

impl<'a> Finder<'a> {
    fn new(read: &'a dyn Fn(&Path) -> Result<String>) -> Self {
        static NONE: BTreeMap<String, ProfileFile> = BTreeMap::new();
        Self { folder: Path::new(""), local: &NONE, read, on_disk: true }
    }

    pub fn find(&self, name: &str) -> Result<Vec<Link>> {
        self.start(self.locate(name, &Source::Unnamed)?)
    }

    fn start(&self, source: Source) -> Result<Vec<Link>> {
        self.follow(self.open(source)?)
    }

    fn follow(&self, first: Link) -> Result<Vec<Link>> {
        let mut faults = first.faults();
        let mut links = vec![first];
        while let Ok(Some(parent)) = self.parent(&links).map_err(|error| faults.push(error)) {
            faults.extend(parent.faults());
            links.push(parent);
        }
        Error::all(faults).map_or(Ok(links), Err)
    }

    /// What the last of a chain extends.
    fn parent(&self, links: &[Link]) -> Result<Option<Link>> {
        let Some(link) = links.last() else { return Ok(None) };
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
    fn locate(&self, name: &str, asker: &Source) -> Result<Source> {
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
            Source::Unnamed | Source::Local(_) | Source::Shipped(..) => self.folder,
        };
        // In "profiles\timid", the parser took the backslash and the letter for a tab.
        let escapes = [('\\', "/"), ('\t', "/t"), ('\n', "/n"), ('\r', "/r"), ('\0', "/0")];
        let here = escapes.iter().fold(name.to_owned(), |name, (from, to)| name.replace(*from, to));
        let path = folder.join(&here);
        let found = self.existing(path.clone());
        let found = found.or_else(|| self.existing(folder.join(format!("{here}.ron"))));
        // A file named "Soldier.ron" comes before the shipped "soldier", unless it is the one that asks.
        let shipped = find_shipped_in_any_case(name);
        let file = found.map(Source::File).filter(|it| shipped.is_none() || !self.same(it, asker));
        file.or(shipped).ok_or_else(|| {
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
