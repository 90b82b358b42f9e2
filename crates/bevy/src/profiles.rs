//! Keeps a world's profiles equal to their assets.

use std::collections::BTreeMap;

use bevy_asset::{AssetId, Assets};
use sidestep::{Profile, ProfileId, World};

use crate::ProfileAsset;

#[derive(Default)]
pub(crate) struct Profiles {
    known: BTreeMap<AssetId<ProfileAsset>, (ProfileId, Profile)>,
    /// Ids whose asset is gone. A world never drops a profile, so they are used again.
    spare: Vec<ProfileId>,
}

impl Profiles {
    /// Compares values, since asset events would be lost while the game has the plugin paused.
    pub fn refresh(
        &mut self,
        world: &mut World,
        assets: &Assets<ProfileAsset>,
        in_use: impl Fn(ProfileId) -> bool,
    ) {
        self.known.retain(|&asset, (id, old)| match assets.get(asset) {
            Some(ProfileAsset(new)) if new != old => {
                old.clone_from(new);
                world.replace_profile(*id, new.clone()).is_ok()
            }
            None if !in_use(*id) => {
                self.spare.push(*id);
                false
            }
            _ => true,
        });
    }

    /// The id of an asset that has loaded.
    pub fn id(
        &mut self,
        world: &mut World,
        assets: &Assets<ProfileAsset>,
        asset: AssetId<ProfileAsset>,
    ) -> Option<ProfileId> {
        if let Some(&(id, _)) = self.known.get(&asset) {
            return Some(id);
        }
        let ProfileAsset(profile) = assets.get(asset)?;
        let spare =
            self.spare.pop().filter(|&id| world.replace_profile(id, profile.clone()).is_ok());
        let id = spare.unwrap_or_else(|| world.add_profile(profile.clone()));
        self.known.insert(asset, (id, profile.clone()));
        Some(id)
    }
}
