//! Profiles: the RON files in which designers tune agents.

mod lineage;
mod link;
mod resolve;
mod warnings;

use std::path::Path;

pub use crate::agent::schema::SettingInfo;
pub use lineage::Lineage;
pub use link::{Origin, ProfileFile};

use super::{ProfilePatch, ProfileSettings};
use crate::agent::Body;
use crate::agent::schema::Setting;
use crate::util::text;
use crate::{Error, Result};
use link::Link;

/// Every setting of one kind of agent, merged from the profiles it extends, and checked.
/// Two are equal if their settings are, whatever their names.
#[derive(Clone, Debug)]
pub struct Profile {
    pub(crate) settings: ProfileSettings,
    name: Option<String>,
}

impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings
    }
}

impl Profile {
    /// Reads a profile and those it extends.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_by(path.as_ref(), &text::read)
    }

    /// The same, with `read` giving the text of each file on the disk.
    pub(crate) fn load_by(path: &Path, read: &dyn Fn(&Path) -> Result<String>) -> Result<Self> {
        Ok(Self::merged(&resolve::load(path, read)?))
    }

    /// Of a chain, from a profile up to the root.
    fn merged(links: &[Link]) -> Self {
        let mut settings = ProfileSettings::default();
        links.iter().rev().for_each(|link| settings.apply(&link.file.0));
        Self { settings, name: links.first().and_then(|link| link.source.profile_name()) }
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
        Ok(Self::merged(&resolve::load_off_disk(path.as_ref(), &read)?))
    }

    /// Parses a profile. A path in its `extends` is relative to the working directory.
    ///
    /// ```
    /// let slow = sidestep::Profile::parse(r#"(extends: "soldier", body: (speed: 2))"#)?;
    /// assert_eq!(slow.body().speed, 2.0);
    /// # Ok::<(), sidestep::Error>(())
    /// ```
    pub fn parse(ron: &str) -> Result<Self> {
        Ok(Self::merged(&resolve::parse(ron)?))
    }

    /// One of the profiles built into the library; see [`Self::shipped_names`].
    pub fn shipped(name: &str) -> Result<Self> {
        Ok(Self::merged(&resolve::shipped(name)?))
    }

    /// The names that [`Self::shipped`] and `extends` know.
    pub fn shipped_names() -> impl Iterator<Item = &'static str> {
        resolve::SHIPPED.iter().map(|&(name, _)| name)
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
        let patch: ProfilePatch = text::parse_ron(&ron).map_err(|error| {
            let Error::Read { problem, .. } = error else { return error };
            Error::invalid(setting, format!("cannot be {value}: {problem}"))
        })?;
        let mut profile = self.clone();
        let mut faults = Vec::new();
        ProfileSettings::check(&patch, "", &mut faults);
        profile.settings.apply(&patch);
        Error::all(faults).map_or(Ok(profile), Err)
    }

    /// One setting, by a path such as `senses.reaction`.
    #[doc(hidden)]
    pub fn setting(&self, path: &str) -> Result<SettingInfo> {
        let all = self.settings();
        all.iter().find(|it| it.path == path).cloned().ok_or_else(|| {
            let hint = text::nearest(path, all.iter().map(|it| it.path.as_str()))
                .map_or_else(String::new, |name| format!("; did you mean `{name}`?"));
            Error::invalid(path, format!("is not a setting{hint}"))
        })
    }

    /// The name by which a save finds it again: that of a shipped profile, or that of its file
    /// without the folder and the extension. One that was parsed has none until it is [named](Self::named).
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The same profile under another [name](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The agent's size and how it moves.
    pub fn body(&self) -> &Body {
        &self.settings.body
    }

    /// The tag of the move that [`Action::Move`](crate::Action::Move) names.
    pub fn move_tag(&self, index: usize) -> Option<&str> {
        self.settings.moves.get(index).map(|step| step.tag.as_str())
    }

    /// One of the `settings` of a behavior that is listed under `custom`.
    pub fn custom_setting(&self, behavior: &str, name: &str) -> Option<f32> {
        Some(self.settings.custom.get(behavior)?.settings.get(name)?.0)
    }

    /// Every setting with its help, range and value.
    #[doc(hidden)]
    pub fn settings(&self) -> Vec<SettingInfo> {
        let mut all = Vec::new();
        self.settings.describe(SettingInfo::default(), &mut all);
        all
    }
}
