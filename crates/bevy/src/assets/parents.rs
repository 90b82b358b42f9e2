//! Reloads a profile when a file that it extends is saved.
//!
//! Bevy 0.20's loader dependencies will not do. They are recorded only when a load succeeds, so
//! mending a broken parent would not revive its heirs. They also outlive a reload, so swapping
//! parent and heir would leave a cycle, which Bevy follows without end.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_asset::{AssetEvent, AssetPath, AssetServer, Handle};
use bevy_ecs::prelude::*;

use super::ProfileAsset;

type Note = (AssetPath<'static>, Vec<AssetPath<'static>>);

/// What loaders have found out, on their own threads: each profile, and the files that it extends.
#[derive(Clone, Default)]
pub(super) struct Notes(Arc<Mutex<Vec<Note>>>);

impl Notes {
    pub fn add(&self, heir: AssetPath<'static>, parents: Vec<AssetPath<'static>>) {
        self.lock().push((heir, parents));
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Note>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Resource, Default)]
pub(super) struct Parents {
    notes: Notes,
    /// Each parent is a profile too. Holding its handle has Bevy watch it.
    of: HashMap<AssetPath<'static>, Vec<Handle<ProfileAsset>>>,
}

impl Parents {
    pub fn notes(&self) -> Notes {
        self.notes.clone()
    }
}

pub(super) fn reload_heirs(
    mut parents: ResMut<Parents>,
    mut events: MessageReader<AssetEvent<ProfileAsset>>,
    server: Res<AssetServer>,
) {
    let notes = std::mem::take(&mut *parents.notes.lock());
    for (heir, paths) in notes {
        // Loading a broken file again would try it again, and a circle would do so forever.
        let hold = |path: AssetPath<'static>| {
            server.get_handle(&path).unwrap_or_else(|| server.load(path))
        };
        parents.of.insert(heir, paths.into_iter().map(hold).collect());
    }
    parents.of.retain(|heir, held| !held.is_empty() && server.get_path_id(heir).is_some());
    for event in events.read() {
        let (AssetEvent::Added { id } | AssetEvent::Modified { id }) = *event else { continue };
        let heirs = parents.of.iter().filter(|(_, held)| held.iter().any(|it| it.id() == id));
        heirs.for_each(|(heir, _)| server.reload(heir));
    }
}
