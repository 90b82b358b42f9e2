//! Profiles, threat kinds and position queries as assets.

mod parents;
mod profile;

use bevy_app::{App, PreUpdate};
use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetApp, AssetId, AssetLoader, AssetServer, AssetTrackingSystems, Assets, LoadContext,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use sidestep::Profile;
use sidestep::internal::text;
use sidestep::position::PositionQuery;
use sidestep::predict::ThreatKind;

use parents::Parents;
use profile::ProfileLoader;

/// An agent's settings, from a RON file or from a [`Profile`].
///
/// A path in `extends` is relative to the file, within its asset source. While Bevy watches for
/// changes, saving the file or one that it extends reaches every agent that has it. A broken file
/// leaves the last good profile in force.
#[derive(Asset, TypePath, Clone, Debug, PartialEq)]
pub struct ProfileAsset(pub Profile);

impl From<Profile> for ProfileAsset {
    fn from(profile: Profile) -> Self {
        Self(profile)
    }
}

/// A kind of projectile or vehicle, from a RON file or from a [`ThreatKind`].
///
/// A change of blast, physics, size, damage or handling reaches live threats at once. A new fuse or
/// tags are for later ones.
#[derive(Asset, TypePath, Clone, Debug, PartialEq)]
pub struct ThreatKindAsset(pub ThreatKind);

impl From<ThreatKind> for ThreatKindAsset {
    fn from(kind: ThreatKind) -> Self {
        Self(kind)
    }
}

/// A position query, from a RON file or from a [`PositionQuery`]. A change reaches the orders that
/// name it.
#[derive(Asset, TypePath, Clone, Debug, PartialEq)]
pub struct PositionQueryAsset(pub PositionQuery);

impl From<PositionQuery> for PositionQueryAsset {
    fn from(query: PositionQuery) -> Self {
        Self(query)
    }
}

pub(crate) fn register(app: &mut App) {
    let server = app.world().get_resource::<AssetServer>();
    let server = server.expect("add `SidestepPlugin` after `DefaultPlugins` or `AssetPlugin`");
    let parents = server.watching_for_changes().then(Parents::default);
    let loader = ProfileLoader { notes: parents.as_ref().map(Parents::notes) };
    app.init_asset::<ProfileAsset>()
        .init_asset::<ThreatKindAsset>()
        .init_asset::<PositionQueryAsset>()
        .register_asset_loader(QueryLoader)
        .register_asset_loader(loader)
        .register_asset_loader(KindLoader);
    if let Some(parents) = parents {
        app.insert_resource(parents)
            .add_systems(PreUpdate, parents::reload_heirs.after(AssetTrackingSystems));
    }
    let reference = Profile::shipped("reference").expect("the library ships it");
    let mut profiles = app.world_mut().resource_mut::<Assets<ProfileAsset>>();
    profiles.insert(AssetId::default(), reference.into()).expect("the default id is always valid");
}

async fn read_text(reader: &mut dyn Reader, context: &LoadContext<'_>) -> Result<String> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(text::decode(&bytes).map_err(|error| error.in_file(context.path().path()))?)
}

/// A typed load finds its loader by any file name; plain `ron` is left to the game.
macro_rules! loader {
    ($loader:ident, $asset:ty, $parse:path, $ending:literal) => {
        #[derive(TypePath)]
        struct $loader;

        impl AssetLoader for $loader {
            type Asset = $asset;
            type Settings = ();
            type Error = BevyError;

            async fn load(
                &self,
                reader: &mut dyn Reader,
                _: &(),
                context: &mut LoadContext<'_>,
            ) -> Result<$asset> {
                let read = $parse(&read_text(reader, context).await?);
                Ok(read.map_err(|error| error.in_file(context.path().path()))?.into())
            }

            fn extensions(&self) -> &[&str] {
                &[$ending]
            }
        }
    };
}

loader!(KindLoader, ThreatKindAsset, ThreatKind::parse, "threat.ron");
loader!(QueryLoader, PositionQueryAsset, PositionQuery::parse, "query.ron");
