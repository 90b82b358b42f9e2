//! What a game has changed in a terrain, as saves and recordings hold it.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use serde::{Deserialize, Serialize};

use super::backlog::SavedBacklog;
use super::chunk::COST_STEP;
use super::edit::MAX_SHIFT;
use super::grid::Layout;
use super::keyed::{KeyedList, ordinal};
use super::link::StoredLink;
use super::route::History;
use super::scenery::{Placed, Role};
use super::{CostId, Link, LinkId, PartId, Terrain};
use crate::level::StoredLevel;
use crate::util::math2d::Bounds;
use crate::{Error, Result};

/// Two parts lie on the same ground if each covers this share of the box around both.
const SAME_GROUND: f32 = 0.7;

/// The obstacles, parts, links and costs under their ids, and the shift of the origin. Its layout
/// is part of the save and recording formats.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TerrainEdits {
    pub shift: DVec3,
    /// Each level with its origin, as bytes, which are quick to compare.
    pub parts: KeyedList<Vec<u8>>,
    pub links: KeyedList<StoredLink>,
    pub costs: KeyedList<([Vec3; 2], u8)>,
}

/// For a part as saves hold it, the part that the game now loads in its place.
pub(crate) type PartPatches = BTreeMap<Vec<u8>, Vec<u8>>;

impl TerrainEdits {
    /// Returns whether any part was replaced.
    pub fn patch(&mut self, patches: &PartPatches) -> bool {
        let mut patched = false;
        for part in self.parts.values_mut() {
            if let Some(new) = patches.get(part) {
                part.clone_from(new);
                patched = true;
            }
        }
        patched
    }
}

/// A part that is not solid has its role at the end.
pub(super) fn write_part(placed: &Placed) -> Option<Vec<u8>> {
    let bytes = postcard::to_allocvec(&(StoredLevel::from(&*placed.level), placed.origin)).ok()?;
    if placed.role == Role::Solid {
        Some(bytes)
    } else {
        postcard::to_extend(&placed.role, bytes).ok()
    }
}

/// One that lies within the world.
pub(super) fn read_part(bytes: &[u8], cell_size: f32) -> Result<Placed> {
    let placed = decode_part(bytes).ok_or_else(damaged)?;
    within_the_world(placed.origin, cell_size).map(|_| placed)
}

fn within_the_world(origin: DVec3, cell_size: f32) -> Result<DVec3> {
    let farthest = DVec3::splat(MAX_SHIFT * f64::from(cell_size));
    origin.abs().cmple(farthest).all().then_some(origin).ok_or_else(damaged)
}

pub(super) fn damaged() -> Error {
    Error::read("the terrain in this save is damaged")
}

fn decode_part(bytes: &[u8]) -> Option<Placed> {
    let ((level, origin), rest): ((StoredLevel, _), _) = postcard::take_from_bytes(bytes).ok()?;
    let role = if rest.is_empty() { Role::Solid } else { postcard::from_bytes(rest).ok()? };
    role.check().ok()?;
    Some(Placed::new(level.restore().ok()?, role, origin))
}

/// What the order of past edits has left in a terrain. It only breaks ties between routes, and
/// tells when the grid catches up.
#[derive(Serialize, Deserialize)]
pub(crate) struct EditHistory {
    layout: Layout,
    networks: Vec<History>,
    backlog: Option<SavedBacklog>,
}

impl Terrain {
    pub(crate) fn edits(&self) -> TerrainEdits {
        TerrainEdits {
            shift: self.shifted(),
            parts: self.added.filter_map(|&slot| self.scenery.get(slot).and_then(write_part)),
            links: self.links.filter_map(|tied| Some(tied.link.store())),
            costs: self.costs.filter_map(|it| Some(([it.area.mins, it.area.maxs], it.steps))),
        }
    }

    /// The numbers of its links' ids.
    pub(crate) fn link_keys(&self) -> impl Iterator<Item = u64> {
        self.links.iter().map(|(key, _)| key)
    }

    /// The parts that a save has in an older form: added as the same one in order, on about the same
    /// ground, with other geometry.
    pub(crate) fn patches_of(&self, saved: &TerrainEdits) -> PartPatches {
        let ground = |part: &[u8]| {
            let bounds = decode_part(part)?.bounds(DVec3::ZERO);
            Some(Bounds::between(bounds.mins.xz(), bounds.maxs.xz()).widened(self.grid.cell_size()))
        };
        let on_same_ground = |old: &[u8], new: &[u8]| {
            let grounds = ground(old).zip(ground(new));
            grounds.is_some_and(|(a, b)| a.area().min(b.area()) > SAME_GROUND * a.union(b).area())
        };
        let own = self.edits().parts;
        let own: BTreeMap<_, _> = own.iter().map(|(key, part)| (ordinal(key), part)).collect();
        let pairs =
            saved.parts.iter().filter_map(|(key, old)| Some((old, *own.get(&ordinal(key))?)));
        let patched = pairs.filter(|(old, new)| old != new && on_same_ground(old, new));
        patched.map(|(old, new)| (old.clone(), new.clone())).collect()
    }

    pub(crate) fn edit_history(&self) -> EditHistory {
        EditHistory {
            layout: self.grid.layout(),
            networks: self.networks.history(&self.grid),
            backlog: self.saved_backlog(),
        }
    }

    /// A copy with other edits, or `None` if they are the same. Only what differs is baked.
    pub(crate) fn with_edits(
        &self,
        new: &TerrainEdits,
        history: Option<&EditHistory>,
    ) -> Result<Option<Self>> {
        let Some(backlog) = history.and_then(|it| it.backlog.as_ref()) else {
            return self.with_baked_edits(new, history);
        };
        let baked = self.with_baked_edits(&backlog.baked(new)?, history)?;
        let mut terrain = baked.unwrap_or_else(|| self.clone());
        terrain.resume(backlog)?;
        terrain.added.set_next(new.parts.next());
        terrain.log.clear();
        Ok(Some(terrain))
    }

    fn with_baked_edits(
        &self,
        new: &TerrainEdits,
        history: Option<&EditHistory>,
    ) -> Result<Option<Self>> {
        let old = self.edits();
        let moved = old.shift != new.shift;
        let is_own = |it: &EditHistory| {
            it.layout == self.grid.layout() && it.networks == self.networks.history(&self.grid)
        };
        if old == *new && !self.is_baking() && history.is_none_or(is_own) {
            return Ok(None);
        }
        let cell_size = self.grid.cell_size();
        if !(new.parts.is_valid() && new.links.is_valid() && new.costs.is_valid()) {
            return Err(damaged());
        }
        let mut terrain = self.clone();
        terrain.finish_baking();
        for (key, _) in
            old.links.iter().filter(|&(key, it)| moved || new.links.get(key) != Some(it))
        {
            terrain.remove_link(LinkId(key))?;
        }
        for (key, _) in
            old.costs.iter().filter(|&(key, it)| moved || new.costs.get(key) != Some(it))
        {
            terrain.remove_cost(CostId(key))?;
        }
        for (key, _) in old.parts.iter().filter(|&(key, it)| new.parts.get(key) != Some(it)) {
            terrain.remove_part(PartId(key))?;
        }
        terrain.set_shift(within_the_world(new.shift, cell_size)?);
        for (key, bytes) in new.parts.iter().filter(|&(key, it)| old.parts.get(key) != Some(it)) {
            let placed = read_part(bytes, cell_size)?;
            terrain.added.pin(key);
            terrain.bake_in(placed)?;
        }
        for (key, link) in new.links.iter() {
            if terrain.links.get(key).is_none() {
                terrain.links.pin(key);
                terrain.add_link(Link::restore(link.clone()))?;
            }
        }
        for (key, &([low, high], steps)) in new.costs.iter() {
            if terrain.costs.get(key).is_none() {
                terrain.costs.pin(key);
                terrain.add_cost(Aabb::new(low, high), 1.0 + f32::from(steps) * COST_STEP)?;
            }
        }
        terrain.added.set_next(new.parts.next());
        terrain.links.set_next(new.links.next());
        terrain.costs.set_next(new.costs.next());
        if let Some(EditHistory { layout, networks, .. }) = history {
            if terrain.grid.layout() != *layout && terrain.grid.rearrange(layout) {
                terrain.networks = Default::default();
                terrain.apply_links_and_costs();
            }
            let level = terrain.scenery.collision();
            terrain.networks.rewrite(&terrain.grid, level, &self.networks.bodies(), networks);
        }
        terrain.log.clear();
        Ok(Some(terrain))
    }
}
