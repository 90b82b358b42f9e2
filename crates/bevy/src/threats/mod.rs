//! Keeps a world's threats in step with their entities.

mod moving;
mod placed;

use bevy_asset::{Assets, Handle};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use sidestep::predict::ThreatKind;
use sidestep::{Motion, Threat, ThreatId};

pub use moving::{Projectile, Vehicle};
pub use placed::{DangerArea, Muzzle, Prop};

use crate::body::Bodies;
use crate::sampling::Sampler;
use crate::{Sidestep, ThreatKindAsset};

/// `None` while a kind is loading.
type Defined = Option<sidestep::Result<Threat>>;

/// A component that makes a threat.
pub(crate) trait Source: Component + Clone + PartialEq {
    fn records(all: &mut Records) -> &mut Table<Self>;

    /// Its team and its owner.
    fn cause(&self) -> (Option<u32>, Option<Entity>) {
        (None, None)
    }

    fn kind(&self) -> Option<&Handle<ThreatKindAsset>> {
        None
    }

    /// The threat as it is now, having waited `late` seconds for its kind. It completes `motion`.
    fn define(&self, kind: Option<&ThreatKind>, motion: &mut Motion, late: f32) -> Defined;
}

pub(crate) struct Record<T> {
    /// The threat, and the component that it was made from.
    made: Option<(ThreatId, T)>,
    kind: Option<ThreatKind>,
    /// Whether it was made before its owner had joined.
    lacks_owner: bool,
    /// The world's time when a component that is not yet in force was first seen.
    waiting_since: Option<f64>,
}

type Table<T> = EntityHashMap<Record<T>>;

#[derive(Default)]
pub(crate) struct Records {
    projectiles: Table<Projectile>,
    vehicles: Table<Vehicle>,
    areas: Table<DangerArea>,
    muzzles: Table<Muzzle>,
    props: Table<Prop>,
}

impl Records {
    pub fn id(&self, entity: Entity) -> Option<ThreatId> {
        fn find<T>(table: &Table<T>, entity: Entity) -> Option<ThreatId> {
            Some(table.get(&entity)?.made.as_ref()?.0)
        }
        find(&self.projectiles, entity)
            .or_else(|| find(&self.vehicles, entity))
            .or_else(|| find(&self.areas, entity))
            .or_else(|| find(&self.muzzles, entity))
            .or_else(|| find(&self.props, entity))
    }

    /// Each threat's entity and id, with a number for its component, since an entity may have several.
    pub fn all(&self) -> impl Iterator<Item = (Entity, u8, ThreatId)> {
        fn list<T>(table: &Table<T>, number: u8) -> impl Iterator<Item = (Entity, u8, ThreatId)> {
            table
                .iter()
                .filter_map(move |(&entity, it)| Some((entity, number, it.made.as_ref()?.0)))
        }
        (list(&self.projectiles, 2).chain(list(&self.vehicles, 3)))
            .chain(list(&self.areas, 4))
            .chain(list(&self.muzzles, 5))
            .chain(list(&self.props, 6))
    }

    /// Gives each of those the id that `rename` finds for it. One that gets none joins afresh.
    pub fn rebind(&mut self, mut rename: impl FnMut(Entity, u8) -> Option<ThreatId>) {
        fn each<T>(table: &mut Table<T>, mut rename: impl FnMut(Entity) -> Option<ThreatId>) {
            table.retain(|&entity, record| {
                record
                    .made
                    .as_mut()
                    .is_some_and(|made| rename(entity).map(|id| made.0 = id).is_some())
            });
        }
        each(&mut self.projectiles, |entity| rename(entity, 2));
        each(&mut self.vehicles, |entity| rename(entity, 3));
        each(&mut self.areas, |entity| rename(entity, 4));
        each(&mut self.muzzles, |entity| rename(entity, 5));
        each(&mut self.props, |entity| rename(entity, 6));
    }
}

pub(crate) fn observe<T: Source>(
    mut sidestep: ResMut<Sidestep>,
    all: Query<(Entity, &T)>,
    kinds: Res<Assets<ThreatKindAsset>>,
    bodies: Bodies,
    mut sampler: ResMut<Sampler>,
) {
    let Sidestep { world, names, refusals, threats, agents, .. } = &mut *sidestep;
    let table = T::records(threats);
    for (id, _) in table.extract_if(|&entity, _| !all.contains(entity)).filter_map(|it| it.1.made) {
        names.remove(world, id);
    }
    for (entity, source) in &all {
        let mut sample = sampler.read(&bodies, entity);
        let (team, owner) = source.cause();
        let agent = owner.and_then(|owner| agents.get(&owner)).map(|record| record.id);
        let kind = source.kind().and_then(|kind| kinds.get(kind)).map(|asset| &asset.0);
        let record = table.entry(entity).or_insert(Record {
            made: None,
            kind: None,
            lacks_owner: false,
            waiting_since: None,
        });
        let old = record.made.as_ref().map(|made| made.0);
        if record.made.as_ref().is_none_or(|made| made.1 != *source)
            || record.lacks_owner && agent.is_some()
        {
            let late = world.time() - *record.waiting_since.get_or_insert(world.time());
            if let Some(threat) = source.define(kind, &mut sample.motion, late as f32) {
                let threat = threat.map(|it| team.into_iter().fold(it, Threat::with_team));
                let threat = threat.map(|it| agent.into_iter().fold(it, Threat::with_owner));
                let id = threat.and_then(|threat| match old {
                    Some(id) => world.replace_threat(id, threat).map(|()| id),
                    None => world.add_threat(threat),
                });
                let made = id.map(|id| {
                    names.add(id, entity);
                    let made = Some((id, source.clone()));
                    let lacks_owner = owner.is_some() && agent.is_none();
                    *record =
                        Record { made, kind: kind.cloned(), lacks_owner, waiting_since: None };
                });
                refusals.note(entity, made);
            }
        } else if let Some((id, kind)) = old.zip(kind).filter(|_| kind != record.kind.as_ref()) {
            let retuned = world.retune(id, kind);
            refusals.note(entity, retuned.map(|()| record.kind = Some(kind.clone())));
        }
        if let Some((id, _)) = record.made {
            refusals.note(entity, sample.report(world, id));
        }
    }
}
