//! Profiles: the RON files in which designers tune agents.

mod lineage;
mod lists;
mod resolve;
mod schema;
mod sections;
mod warnings;

use std::collections::BTreeMap;
use std::path::Path;

pub use lineage::{Lineage, Origin};
pub(crate) use lists::*;
pub use resolve::ProfileFile;
pub use schema::SettingInfo;
pub use sections::Body;
pub(crate) use sections::*;

use crate::util::text;
use crate::{Error, Result};
use schema::Setting;

/// Every setting of one kind of agent, merged from the profiles it extends, and checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile(pub(crate) ProfileSettings);

impl Profile {
    /// Reads a profile and those it extends.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Lineage::load(path).map(Lineage::into_profile)
    }

    /// Reads a profile and those it extends from the game's own files, such as a pack or an
    /// engine's assets, and never from the disk. `read` gives the text at a path, if there is any,
    /// and may be asked for one path twice.
    ///
    /// ```
    /// let guard = sidestep::Profile::load_with("ai/guard.ron", |path| match path.file_name()?.to_str()? {
    ///     "guard.ron" => Some(r#"(extends: "slow")"#.to_owned()),
    ///     "slow.ron" => Some("(body: (speed: 2))".to_owned()),
    ///     _ => None,
    /// })?;
    /// assert_eq!(guard.body().speed, 2.0);
    /// # Ok::<(), sidestep::Error>(())
    /// ```
    pub fn load_with(
        path: impl AsRef<Path>,
        read: impl Fn(&Path) -> Option<String>,
    ) -> Result<Self> {
        Lineage::load_with(path, read).map(Lineage::into_profile)
    }

    /// Parses a profile. A path in its `extends` is relative to the working directory.
    ///
    /// ```
    /// let slow = sidestep::Profile::parse(r#"(extends: "soldier", body: (speed: 2))"#)?;
    /// assert_eq!(slow.body().speed, 2.0);
    /// # Ok::<(), sidestep::Error>(())
    /// ```
    pub fn parse(ron: &str) -> Result<Self> {
        resolve::parse(ron).map(Lineage::into_profile)
    }

    /// One of the profiles built into the library; see [`Self::shipped_names`].
    pub fn shipped(name: &str) -> Result<Self> {
        resolve::shipped(name).map(Lineage::into_profile)
    }

    /// The names that [`Self::shipped`] and `extends` know.
    pub fn shipped_names() -> impl Iterator<Item = &'static str> {
        resolve::SHIPPED.iter().map(|&(name, _)| name)
    }

    /// Finds a profile as `extends` does: among `local` ones, then the shipped ones, then as a
    /// path relative to `folder`.
    pub fn find(name: &str, folder: &Path, local: &BTreeMap<String, ProfileFile>) -> Result<Self> {
        Lineage::find(name, folder, local, &text::read).map(Lineage::into_profile)
    }

    /// The same profile with one setting changed. `value` is RON.
    ///
    /// ```
    /// let slow = sidestep::Profile::shipped("soldier")?.with("body.speed", "2")?;
    /// assert_eq!(slow.body().speed, 2.0);
    /// # Ok::<(), sidestep::Error>(())
    /// ```
    pub fn with(&self, setting: &str, value: &str) -> Result<Self> {
        self.setting(setting)?;
        let ron = text::Outline::new("()").set(setting, value)?;
        if text::Outline::new(&ron).get(setting) != Some(value.trim()) {
            return Err(Error::invalid(setting, format!("takes one value, not {value:?}")));
        }
        let patch: ProfilePatch = text::parse_ron(&ron).map_err(|error| match error {
            Error::Read { problem, .. } => {
                Error::invalid(setting, format!("cannot be {value}: {problem}"))
            }
            other => other,
        })?;
        let (mut tuning, mut faults) = (self.0.clone(), Vec::new());
        ProfileSettings::check(&patch, "", &mut faults);
        tuning.apply(&patch);
        Error::all(faults).map_or(Ok(Self(tuning)), Err)
    }

    /// One setting, by a path such as `senses.reaction`.
    pub fn setting(&self, path: &str) -> Result<SettingInfo> {
        let all = self.settings();
        all.iter().find(|it| it.path == path).cloned().ok_or_else(|| {
            let hint = text::nearest(path, all.iter().map(|it| it.path.as_str()))
                .map_or_else(String::new, |name| format!("; did you mean `{name}`?"));
            Error::invalid(path, format!("is not a setting{hint}"))
        })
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
