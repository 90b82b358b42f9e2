//! Loads a profile and the files that it extends.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::{BevyError, Result};
use bevy_reflect::TypePath;
use sidestep::internal::Lineage;
use sidestep::internal::text;

use super::parents::Notes;
use super::{ProfileAsset, read_text};

/// The text of each file that was looked for, if it is there.
type Files = BTreeMap<PathBuf, Option<String>>;

#[derive(TypePath)]
pub(super) struct ProfileLoader {
    /// Present while Bevy watches for changes.
    pub notes: Option<Notes>,
}

impl AssetLoader for ProfileLoader {
    type Asset = ProfileAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ProfileAsset> {
        let own = read_text(reader, context).await?;
        let mut parents = Vec::new();
        let lineage = follow(own, context, &mut parents).await;
        if let Some(notes) = &self.notes {
            notes.add(context.path().clone(), parents);
        }
        let lineage = lineage?;
        lineage.warnings().iter().for_each(|warning| log::warn!("{warning}"));
        Ok(lineage.profile.into())
    }

    fn extensions(&self) -> &[&str] {
        &["profile.ron"]
    }
}

/// Merges the chain, and lists the other files whose change could alter the result. The library
/// cannot wait for a file, so it is run again with each one that it asks for.
async fn follow(
    own: String,
    context: &LoadContext<'_>,
    parents: &mut Vec<AssetPath<'static>>,
) -> Result<Lineage> {
    let start = context.path();
    let mut own = Some(own);
    let mut files = Files::new();
    let mut missing = Vec::new();
    loop {
        let path = match merge(start, &files) {
            Ok(result) => {
                parents.append(&mut missing);
                return Ok(result?);
            }
            Err(wanted) => wanted,
        };
        // It asks for the profile itself first.
        if let Some(own) = own.take() {
            files.insert(path, Some(own));
            continue;
        }
        let asset =
            AssetPath::from_path_buf(path.clone()).with_source(start.source().clone_owned());
        if asset.is_unapproved() && !start.is_unapproved() {
            return Err(format!("`extends` leads to {asset}, which is outside the assets").into());
        }
        // A context of its own keeps this from being a dependency in Bevy's eyes; see `parents`.
        let bytes = context.begin_labeled_asset().read_asset_bytes(asset.clone()).await.ok();
        if bytes.is_some() {
            missing.clear();
            parents.push(asset);
        } else {
            missing.push(asset);
        }
        let text = bytes.map(|bytes| text::decode(&bytes).map_err(|error| error.in_file(&path)));
        files.insert(path, text.transpose()?);
    }
}

/// The library's answer, or the first file that it needs and that has not been looked for.
fn merge(start: &AssetPath, files: &Files) -> Result<sidestep::Result<Lineage>, PathBuf> {
    let wanted = RefCell::new(None);
    let result = Lineage::load_with(start.path(), |path| {
        files.get(path).cloned().unwrap_or_else(|| {
            wanted.borrow_mut().get_or_insert_with(|| path.to_owned());
            None
        })
    });
    wanted.into_inner().map_or(Ok(result), Err)
}
