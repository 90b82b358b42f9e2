//! Profiles: the RON files in which designers tune agents.

mod lists;
mod resolve;
mod schema;
mod sections;

use std::collections::BTreeMap;
use std::path::Path;

pub(crate) use lists::*;
pub use resolve::ProfileFile;
pub use schema::SettingInfo;
pub use sections::Body;
pub(crate) use sections::*;

use crate::{Result, text};
use schema::Setting;

/// Every setting of one kind of agent, merged from the profiles it extends, and checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile(pub(crate) Tuning);

impl Profile {
    /// Reads a profile and those it extends.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        resolve::load(path.as_ref())
    }

    /// Parses a profile. A path in its `extends` is relative to the working directory.
    ///
    /// ```
    /// let slow = sidestep::Profile::parse(r#"(extends: "soldier", body: (speed: 2))"#)?;
    /// assert_eq!(slow.body().speed, 2.0);
    /// # Ok::<(), sidestep::Error>(())
    /// ```
    pub fn parse(ron: &str) -> Result<Self> {
        text::parse_ron::<ProfileFile>(ron)?.resolve(Path::new(""), &BTreeMap::new())
    }

    /// One of the profiles built into the library; see [`Self::shipped_names`].
    pub fn shipped(name: &str) -> Result<Self> {
        resolve::shipped(name)
    }

    /// The names that [`Self::shipped`] and `extends` know.
    pub fn shipped_names() -> impl Iterator<Item = &'static str> {
        resolve::SHIPPED.iter().map(|&(name, _)| name)
    }

    /// Finds a profile as `extends` does: among `local` ones, then the shipped ones, then as a
    /// path relative to `folder`.
    pub fn find(name: &str, folder: &Path, local: &BTreeMap<String, ProfileFile>) -> Result<Self> {
        resolve::find(name, folder, local)
    }

    /// The agent's size and how it moves.
    pub fn body(&self) -> &Body {
        &self.0.body
    }

    /// The tag of the move that [`Action::Move`](crate::Action::Move) names.
    pub fn move_tag(&self, index: usize) -> Option<&str> {
        self.0.moves.get(index).map(|step| step.tag.as_str())
    }

    /// Every setting with its help, range and value.
    pub fn settings(&self) -> Vec<SettingInfo> {
        let mut all = Vec::new();
        self.0.describe(SettingInfo::default(), &mut all);
        all
    }
}
