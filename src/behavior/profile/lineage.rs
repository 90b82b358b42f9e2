//! A profile together with the profiles that it was merged from.

use std::collections::BTreeMap;
use std::path::Path;

use super::link::{Link, Origin, ProfileFile};
use super::{Profile, resolve, warnings};
use crate::util::text;
use crate::{Error, Result};

/// A profile that remembers where each value came from. It is for tools; a game needs only the
/// [`Profile`].
#[derive(Clone, Debug)]
pub struct Lineage {
    /// The merged profile.
    pub profile: Profile,
    /// From the profile itself up to the root. There is at least one.
    links: Vec<Link>,
}

impl Lineage {
    fn new(links: Vec<Link>) -> Self {
        Self { profile: Profile::merged(&links), links }
    }

    /// Reads a profile as [`Profile::load`] does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        resolve::load(path.as_ref(), &text::read).map(Self::new)
    }

    /// Reads a profile as [`Profile::load_with`] does.
    pub fn load_with(path: &Path, read: impl Fn(&Path) -> Option<String>) -> Result<Self> {
        resolve::load_off_disk(path, &read).map(Self::new)
    }

    /// Finds a profile as `extends` does: among `local` ones, then the shipped ones, then as a path
    /// relative to `folder`. `read` is [`text::read`], unless an editor has unsaved changes.
    pub fn find(
        name: &str,
        folder: &Path,
        local: &BTreeMap<String, ProfileFile>,
        read: &dyn Fn(&Path) -> Result<String>,
    ) -> Result<Self> {
        resolve::Finder { folder, local, read, on_disk: true }.find(name).map(Self::new)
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
