//! A profile together with the profiles that it was merged from.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::resolve::{Chain, plain};
use super::{Profile, ProfileFile, warnings};
use crate::agent::schema::Setting;
use crate::behavior::ProfileSettings;
use crate::util::text::Outline;
use crate::{Error, Result};

/// Finding a line reads the whole file, so no more faults than this are given for one.
const MAX_FAULTS: usize = 200;

/// A profile that remembers where each value came from. It is for tools; a game needs only the
/// [`Profile`].
#[derive(Clone, Debug)]
pub struct Lineage {
    pub(super) profile: Profile,
    /// From the profile itself up to the root. There is at least one.
    pub(super) links: Vec<Link>,
}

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

impl Lineage {
    /// Reads a profile as [`Profile::load`] does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Chain::alone().start(Source::File(path.as_ref().to_owned()))
    }

    /// Reads a profile as [`Profile::load_with`] does.
    pub fn load_with(
        path: impl AsRef<Path>,
        read: impl Fn(&Path) -> Option<String>,
    ) -> Result<Self> {
        let read =
            &|path: &Path| read(path).ok_or_else(|| Error::read("is not a file").in_file(path));
        Chain { read, on_disk: false, ..Chain::alone() }.start(Source::File(plain(path.as_ref())))
    }

    /// Like [`Self::load`], with `read` giving the text of each file.
    #[cfg(feature = "watch")]
    pub(crate) fn load_by(path: &Path, read: &dyn Fn(&Path) -> Result<String>) -> Result<Self> {
        Chain { read, ..Chain::alone() }.start(Source::File(path.to_owned()))
    }

    /// Finds a profile as [`Profile::find`] does. `read` gives the text of each file: it is
    /// [`text::read`](crate::util::text::read), unless an editor has unsaved changes.
    pub fn find(
        name: &str,
        folder: &Path,
        local: &BTreeMap<String, ProfileFile>,
        read: &dyn Fn(&Path) -> Result<String>,
    ) -> Result<Self> {
        let chain = Chain { folder, local, read, on_disk: true };
        chain.start(chain.locate(name, &Source::Unnamed)?)
    }

    /// The merged profile.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The merged profile, without the rest.
    pub fn into_profile(self) -> Profile {
        self.profile
    }

    /// The profile itself, then each that it extends.
    pub fn chain(&self) -> impl Iterator<Item = Origin> {
        self.links.iter().map(|link| link.origin(None))
    }

    /// Where the value of a setting, such as `body.speed`, is written.
    pub fn origin(&self, setting: &str) -> Option<Origin> {
        let link = self.links.iter().find(|link| link.states(setting))?;
        Some(link.origin(Some(setting)))
    }

    /// Settings that are allowed but cannot work. Each points at the value to change.
    pub fn warnings(&self) -> Vec<Error> {
        let place = |(settings, doubt): warnings::Doubt| {
            let blamed = self.links.iter().find_map(|link| {
                settings.iter().find(|setting| link.states(setting)).map(|setting| (link, setting))
            });
            let (link, setting) = blamed.unwrap_or((&self.links[0], &settings[0]));
            link.blame(setting, doubt)
        };
        warnings::doubts(&self.profile.settings).into_iter().map(place).collect()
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
    /// See [`Profile::name`].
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
        let place = |fault: Error| match &fault {
            Error::Invalid { name, .. } => self.blame_in(&outline, name, fault.to_string()),
            _ => self.blame_in(&outline, "", fault.to_string()),
        };
        faults = faults.into_iter().take(MAX_FAULTS).map(place).collect();
        faults.sort_by_key(|fault| match fault {
            Error::Read { place, .. } => (place.line, place.column),
            _ => (None, None),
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

    fn states(&self, setting: &str) -> bool {
        let mut stated = Vec::new();
        ProfileSettings::stated(&self.file.0, String::new(), &mut stated);
        stated.iter().any(|path| path == setting)
    }

    fn origin(&self, setting: Option<&str>) -> Origin {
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
