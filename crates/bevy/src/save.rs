//! Saved games, in which the game's own numbers stand for entities.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use sidestep::Thing;
use sidestep::nav::{LinkId, PartId};

use crate::resource::Names;
use crate::{Sidestep, refusal};

const VERSION: u8 = 1;
/// Numbers for the component that a thing is made from. Those of threats follow.
const AGENT: u8 = 0;
const PLAYER: u8 = 1;

/// The world's save, each thing that has an entity with that entity's key and its component, the
/// parts of level meshes with their keys, and the obstacles and links that the plugin added.
type Saved = (Vec<u8>, Vec<(u64, u8, Thing)>, Vec<(u64, PartId)>, Vec<PartId>, Vec<LinkId>);

impl Sidestep {
    /// The [world's save](sidestep::World::save), and which entity is what in it. Entities differ from
    /// run to run, so `key` gives the number under which the game saves each.
    pub fn save_game(&self, mut key: impl FnMut(Entity) -> u64) -> sidestep::Result<Vec<u8>> {
        let agents = self.agents.iter().map(|(&entity, it)| (entity, AGENT, it.id.into()));
        let players = self.players.iter().map(|(&entity, it)| (entity, PLAYER, it.id.into()));
        let threats = self.threats.all().map(|(entity, number, id)| (entity, number, id.into()));
        let things =
            agents.chain(players).chain(threats).map(|it| (key(it.0), it.1, it.2)).collect();
        let saved: Saved = (
            self.world.save()?,
            things,
            self.level_parts.iter().map(|(&root, &part)| (key(root), part)).collect(),
            self.obstacles.values().map(|record| record.part).collect(),
            self.links.values().map(|record| record.id).collect(),
        );
        postcard::to_extend(&saved, vec![VERSION])
            .map_err(|error| refusal::error(error.to_string()))
    }

    /// Goes on from [`Self::save_game`], where `entity` finds the entity of each key. Call it once the
    /// game has spawned them with their components and they have their ids. One that the save lacks
    /// joins afresh. If the save is refused, all is as it was.
    pub fn load_game(
        &mut self,
        bytes: &[u8],
        mut entity: impl FnMut(u64) -> Option<Entity>,
    ) -> sidestep::Result<()> {
        let unreadable =
            |why: String| refusal::error(format!("it is no save of this plugin: {why}"));
        let (world, things, levels, obstacles, links): Saved = match bytes {
            [VERSION, rest @ ..] => {
                postcard::from_bytes(rest).map_err(|it| unreadable(it.to_string()))?
            }
            _ => return Err(unreadable(format!("it does not begin with the version, {VERSION}"))),
        };
        self.world.restore(&world)?;

        let saved: BTreeMap<_, _> = things
            .iter()
            .filter_map(|&(key, number, thing)| Some(((entity(key)?, number), thing)))
            .collect();
        let mut names = Names::default();
        self.agents.retain(|&entity, record| {
            let Some(&Thing::Agent(id)) = saved.get(&(entity, AGENT)) else { return false };
            record.id = id;
            names.add(id, entity);
            true
        });
        self.players.retain(|&entity, record| {
            let Some(&Thing::Player(id)) = saved.get(&(entity, PLAYER)) else { return false };
            record.id = id;
            names.add(id, entity);
            true
        });
        self.threats.rebind(|entity, number| {
            let Some(&Thing::Threat(id)) = saved.get(&(entity, number)) else { return None };
            names.add(id, entity);
            Some(id)
        });
        self.names = names;
        for (.., thing) in things {
            if self.entity(thing).is_none() {
                // The game may have removed it by its id.
                self.world.remove(thing).ok();
            }
        }

        // Obstacles and links are added again from their entities.
        self.obstacles.clear();
        self.links.clear();
        let levels: Vec<_> = levels.into_iter().map(|(key, part)| (entity(key), part)).collect();
        self.level_parts = levels.iter().filter_map(|&(root, part)| Some((root?, part))).collect();
        #[cfg(feature = "mesh")]
        self.levels.retain(|root, _| self.level_parts.contains_key(root));
        let orphans = levels.iter().filter(|it| it.0.is_none()).map(|it| it.1);
        self.world.edit_terrain(|terrain| {
            orphans.chain(obstacles).try_for_each(|part| terrain.remove_part(part))?;
            links.into_iter().try_for_each(|link| terrain.remove_link(link).map(drop))
        })
    }
}
