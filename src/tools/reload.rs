//! Reloads profiles and threat kinds into a running world when their files are saved.
//!
//! ```no_run
//! # fn game(mut world: sidestep::World) -> sidestep::Result<()> {
//! let mut watcher = sidestep::reload::Watcher::new()?;
//! let guard = watcher.add_profile(&mut world, "profiles/guard.ron")?;
//! // Every frame:
//! for report in watcher.apply(&mut world) {
//!     println!("{report}");
//! }
//! # Ok(()) }
//! ```

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::predict::ThreatKind;
use crate::util::text;
use crate::{Error, Profile, ProfileId, Result, ThreatId, World};

/// Files are read once they have been still for this long, so that a save in steps is read whole.
const SETTLE: Duration = Duration::from_millis(80);
/// A broken file is tried again this often: its cure may be a file or folder that is not watched.
/// Files' dates are compared as often, since a system can drop a watch without a word.
const RETRY: Duration = Duration::from_millis(500);
/// The only event of a file that was written through a memory map.
const WRITTEN: EventKind = EventKind::Access(AccessKind::Close(AccessMode::Write));

/// What [`Watcher::apply`] did. It prints as a message for the designer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Report {
    /// This file's new content is in force.
    Reloaded(PathBuf),
    /// A file cannot be used, so the last good one stays in force.
    Broken(Error),
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reloaded(path) => write!(f, "reloaded {}", path.display()),
            Self::Broken(error) => write!(f, "{error}\nThe last good version stays in force."),
        }
    }
}

/// Watches the files of one world's profiles and threat kinds.
pub struct Watcher {
    system: RecommendedWatcher,
    shared: Arc<Mutex<Shared>>,
    /// Watching one twice would leak a handle on Windows.
    folders: BTreeSet<PathBuf>,
    entries: Vec<Entry>,
    /// Each file's date when it was last read.
    dates: BTreeMap<PathBuf, Option<SystemTime>>,
    checked_at: Instant,
}

/// What the system's thread and the game's both use.
#[derive(Default)]
struct Shared {
    /// File names alone, since systems differ in how they spell the folder.
    names: BTreeSet<std::ffi::OsString>,
    touched_at: Option<Instant>,
}

struct Entry {
    path: PathBuf,
    content: Content,
    /// The fault that was last reported, while it lasts.
    fault: Option<Error>,
}

enum Content {
    Profile(ProfileId, Box<Profile>),
    Kind(Box<ThreatKind>, Vec<ThreatId>),
}

impl Watcher {
    /// Starts the system's file watching.
    pub fn new() -> Result<Self> {
        let shared = Arc::<Mutex<Shared>>::default();
        let theirs = Arc::clone(&shared);
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let mut shared = lock(&theirs);
            let watched =
                |path: &PathBuf| path.file_name().is_some_and(|it| shared.names.contains(it));
            // An error may stand for lost events. Reading a file is an event too, but no change.
            let matters = event.map_or(true, |event| {
                let is_reading = event.kind.is_access() && event.kind != WRITTEN;
                event.need_rescan() || !is_reading && event.paths.iter().any(watched)
            });
            if matters {
                shared.touched_at = Some(Instant::now());
            }
        });
        let system = system.map_err(|error| unwatchable(&error))?;
        Ok(Self {
            system,
            shared,
            folders: BTreeSet::new(),
            entries: Vec::new(),
            dates: BTreeMap::new(),
            checked_at: Instant::now(),
        })
    }

    /// Loads a profile into a world, and watches it and those that it extends.
    pub fn add_profile(&mut self, world: &mut World, path: impl AsRef<Path>) -> Result<ProfileId> {
        let path = path.as_ref().to_owned();
        let profile = self.load_profile(&path)?;
        let id = world.add_profile(profile.clone());
        self.entries.push(Entry {
            path,
            content: Content::Profile(id, profile.into()),
            fault: None,
        });
        Ok(id)
    }

    /// The last good version of a threat kind. The first call loads the file and watches it; call
    /// it again for each new threat.
    pub fn kind(&mut self, path: impl AsRef<Path>) -> Result<&ThreatKind> {
        self.kind_entry(path.as_ref()).map(|(kind, _)| kind)
    }

    /// Has a live threat follow the kind that it was made from: a saved change of blast, physics,
    /// size, damage or handling reaches it at once. A new fuse or tags are for later threats.
    pub fn follow(&mut self, threat: ThreatId, kind: impl AsRef<Path>) -> Result<()> {
        self.kind_entry(kind.as_ref()).map(|(_, threats)| threats.push(threat))
    }

    /// Puts saved changes into force. Call it every frame: it reads files only after a save, or
    /// twice a second while one is broken. Each fault is reported once.
    pub fn apply(&mut self, world: &mut World) -> Vec<Report> {
        for entry in &mut self.entries {
            if let Content::Kind(_, threats) = &mut entry.content {
                threats.retain(|&threat| world.has(threat.into()));
            }
        }
        let mut reports = Vec::new();
        if !self.is_due() {
            return reports;
        }
        self.checked_at = Instant::now();
        self.dates.clear();
        // A watch stays with the folder that it began on, which may have been replaced. One that
        // was deleted is unwatched already.
        for folder in std::mem::take(&mut self.folders) {
            self.system.unwatch(&folder).ok();
        }
        let mut entries = std::mem::take(&mut self.entries);
        for entry in &mut entries {
            let result = self.reload(entry, world);
            let before = std::mem::replace(&mut entry.fault, result.clone().err());
            let report = match result {
                Ok(changed) if changed || before.is_some() => Report::Reloaded(entry.path.clone()),
                Err(error) if before.as_ref() != Some(&error) => Report::Broken(error),
                _ => continue,
            };
            // Profiles that share a broken parent have one fault between them.
            if !reports.contains(&report) {
                reports.push(report);
            }
        }
        self.entries = entries;
        reports
    }

    fn is_due(&mut self) -> bool {
        let touched_at = &mut lock(&self.shared).touched_at;
        if touched_at.is_some() {
            return touched_at.take_if(|time| time.elapsed() >= SETTLE).is_some();
        }
        if self.checked_at.elapsed() < RETRY {
            return false;
        }
        self.checked_at = Instant::now();
        if self.dates.iter().any(|(file, date)| date_of(file) != *date) {
            *touched_at = Some(Instant::now());
        }
        self.entries.iter().any(|entry| entry.fault.is_some())
    }

    /// Returns whether anything changed.
    fn reload(&mut self, entry: &mut Entry, world: &mut World) -> Result<bool> {
        match &mut entry.content {
            Content::Profile(id, old) => {
                let new = self.load_profile(&entry.path)?;
                if new == **old {
                    return Ok(false);
                }
                world.replace_profile(*id, new.clone())?;
                **old = new;
            }
            Content::Kind(old, threats) => {
                let new = self.load_kind(&entry.path)?;
                if new == **old {
                    return Ok(false);
                }
                if new.is_vehicle() != old.is_vehicle() {
                    let problem =
                        "a kind cannot change between projectile and vehicle in a running game";
                    return Err(Error::read(problem).in_file(&entry.path));
                }
                // A threat that has been removed, or is of another sort, is no longer followed.
                threats.retain(|&threat| world.retune(threat, &new).is_ok());
                **old = new;
            }
        }
        Ok(true)
    }

    fn kind_entry(&mut self, path: &Path) -> Result<(&ThreatKind, &mut Vec<ThreatId>)> {
        if self.entries.iter().all(|entry| entry.path != path) {
            let content = Content::Kind(self.load_kind(path)?.into(), Vec::new());
            self.entries.push(Entry { path: path.to_owned(), content, fault: None });
        }
        let entry = self.entries.iter_mut().find(|entry| entry.path == path);
        match entry.map(|entry| &mut entry.content) {
            Some(Content::Kind(kind, threats)) => Ok((kind, threats)),
            _ => Err(Error::read("this is a profile, not a threat kind").in_file(path)),
        }
    }

    fn load_kind(&mut self, path: &Path) -> Result<ThreatKind> {
        ThreatKind::parse(&self.read(path)?).map_err(|error| error.in_file(path))
    }

    fn load_profile(&mut self, path: &Path) -> Result<Profile> {
        let this = RefCell::new(self);
        Profile::load_by(path, &|file| this.borrow_mut().read(file))
    }

    /// Watches first, so that no save falls between the reading and the watching.
    fn read(&mut self, file: &Path) -> Result<String> {
        let watching = self.watch(file);
        self.dates.entry(file.to_owned()).or_insert_with(|| date_of(file));
        let text = text::read(file)?;
        watching.map(|()| text)
    }

    /// Watches the file's folder, since an editor that saves by renaming makes a new file. A link
    /// is watched at both its ends.
    fn watch(&mut self, file: &Path) -> Result<()> {
        for path in [std::path::absolute(file), file.canonicalize()].into_iter().flatten() {
            let Some((folder, name)) = path.parent().zip(path.file_name()) else { continue };
            // A folder that is moved or replaced whole is reported under its own name alone.
            lock(&self.shared)
                .names
                .extend(folder.file_name().into_iter().chain([name]).map(Into::into));
            if self.folders.contains(folder) {
                continue;
            }
            let watching = self.system.watch(folder, RecursiveMode::NonRecursive);
            watching.map_err(|error| unwatchable(&error).in_file(file))?;
            self.folders.insert(folder.to_owned());
        }
        Ok(())
    }
}

fn date_of(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|it| it.modified()).ok()
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unwatchable(error: &notify::Error) -> Error {
    Error::read(format!("cannot watch for changes: {error}"))
}
