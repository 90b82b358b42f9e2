//! A terrain as data that frames name by hash: the baked level, each obstacle and part that came
//! later, and the list of those that are present. Links and costs change neither floor nor danger.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::format::{self, Data};
use super::frame::Source;
use crate::nav::Terrain;
use crate::{Result, World};

/// The id of each obstacle and part, and the hash of its data.
type PartList = BTreeSet<(u64, u64)>;

/// Takes a world's terrain apart.
#[derive(Debug, Default)]
pub(super) struct Capture {
    /// The level comes first.
    pub data: Vec<Data>,
    /// The terrain's shift when the level was taken, and the parts that are baked into that.
    pub origin: DVec3,
    baked: PartList,
    fingerprint: Option<u32>,
    revision: Option<((u32, u32), u64)>,
}

impl Capture {
    pub fn update(&mut self, world: &World, source: &mut Source) -> Result<()> {
        let revision = (world.timeline(), world.terrain_revision());
        if self.revision.replace(revision) == Some(revision) {
            return Ok(());
        }
        let terrain = world.terrain();
        let parts: Vec<_> = terrain
            .edits()
            .parts
            .iter()
            .map(|(id, bytes)| (id, Data::new(bytes.clone())))
            .collect();
        let list: PartList = parts.iter().map(|(id, data)| (*id, data.hash)).collect();
        if self.fingerprint.replace(terrain.fingerprint()) != Some(terrain.fingerprint()) {
            self.data = vec![Data::new(terrain.to_bytes_without_own_collision()?)];
            self.origin = terrain.shifted();
            self.baked = list.clone();
        }
        let list = Data::new(format::encode(&list)?);
        source.level = self.data[0].hash;
        source.parts = list.hash;
        source.own_collision = terrain.has_own_collision();
        let later = parts.into_iter().filter(|(id, data)| !self.baked.contains(&(*id, data.hash)));
        self.data.splice(1.., later.map(|it| it.1).chain([list]));
        Ok(())
    }
}

/// Puts terrains together again, each from the one before.
#[derive(Default)]
pub(super) struct Rebuild {
    terrain: Option<Terrain>,
    baked: BTreeMap<u64, Vec<u8>>,
    level: Option<u64>,
    parts: Option<u64>,
}

impl Rebuild {
    /// `None` if the level is lost. A lost part is left out, and a lost list changes nothing.
    pub fn terrain(&mut self, data: &BTreeMap<u64, Vec<u8>>, source: &Source) -> Option<&Terrain> {
        if self.level != Some(source.level) {
            *self = Self { level: Some(source.level), ..Self::default() };
            let edits =
                self.terrain.insert(Terrain::from_bytes(data.get(&source.level)?).ok()?).edits();
            self.baked = edits.parts.iter().map(|(id, bytes)| (id, bytes.clone())).collect();
        }
        let terrain = self.terrain.as_mut()?;
        if self.parts.replace(source.parts) != Some(source.parts)
            && let Some(list) =
                data.get(&source.parts).and_then(|it| format::decode::<PartList>(it))
        {
            let part = |(id, hash)| Some((id, data.get(&hash).or(self.baked.get(&id))?.clone()));
            let mut edits = terrain.edits();
            let next = list.last().map_or(0, |last| last.0.saturating_add(1));
            edits.parts = (list.into_iter().filter_map(part).collect(), next).into();
            if let Ok(Some(edited)) = terrain.with_edits(&edits, None) {
                *terrain = edited;
            }
        }
        Some(terrain)
    }
}
