//! Keeps a world's threats in step with their entities.

mod components;

use bevy_asset::{Assets, Handle};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use sidestep::predict::ThreatKind;
use sidestep::{Motion, Threat, ThreatId};

pub use components::{DangerArea, Projectile, Vehicle};

use crate::body::Bodies;
use crate::{Sidestep, ThreatKindAsset};

/// `None` while a kind is loading.
type Defined = Option<sidestep::Result<Threat>>;

/// A component that makes a threat.
pub(crate) trait Source: Component + Clone + PartialEq {
    fn records(all: &mut Records) -> &mut Table<Self>;

    fn kind(&self) -> Option<&Handle<ThreatKindAsset>>;

    /// The threat as it is now, having waited `late` seconds for its kind. It completes `motion`.
    fn define(&self, kind: Option<&ThreatKind>, motion: &mut Motion, late: f32) -> Defined;
}

pub(crate) struct Record<T> {
    /// The threat, and the component that it was made from.
    made: Option<(ThreatId, T)>,
    kind: Option<ThreatKind>,
    /// The world's time when a component that is not yet in force was first seen.
    waiting_since: Option<f64>,
}

type Table<T> = EntityHashMap<Record<T>>;

#[derive(Default)]
pub(crate) struct Records {
    projectiles: Table<Projectile>,
    vehicles: Table<Vehicle>,
    areas: Table<DangerArea>,
}

impl Records {
    pub fn id(&self, entity: Entity) -> Option<ThreatId> {
        fn find<T>(table: &Table<T>, entity: Entity) -> Option<ThreatId> {
            Some(table.get(&entity)?.made.as_ref()?.0)
        }
        find(&self.projectiles, entity)
            .or_else(|| find(&self.vehicles, entity))
            .or_else(|| find(&self.areas, entity))
    }
}

pub(crate) fn observe<T: Source>(
    mut sidestep: ResMut<Sidestep>,
    all: Query<(Entity, &T)>,
    kinds: Res<Assets<ThreatKindAsset>>,
    bodies: Bodies,
) {
    let Sidestep { world, names, refusals, threats, .. } = &mut *sidestep;
    let table = T::records(threats);
    for (id, _) in table.extract_if(|&entity, _| !all.contains(entity)).filter_map(|it| it.1.made) {
        names.remove(world, id);
    }
    for (entity, source) in &all {
        let mut motion = bodies.motion(entity);
        let kind = source.kind().and_then(|kind| kinds.get(kind)).map(|asset| &asset.0);
        let record =
            table.entry(entity).or_insert(Record { made: None, kind: None, waiting_since: None });
        let old = record.made.as_ref().map(|made| made.0);
        if record.made.as_ref().is_none_or(|made| made.1 != *source) {
            let late = world.time() - *record.waiting_since.get_or_insert(world.time());
            if let Some(threat) = source.define(kind, &mut motion, late as f32) {
                let id = threat.and_then(|threat| match old {
                    Some(id) => world.replace_threat(id, threat).map(|()| id),
                    None => world.add_threat(threat),
                });
                let made = id.map(|id| {
                    names.add(id, entity);
                    let made = Some((id, source.clone()));
                    *record = Record { made, kind: kind.cloned(), waiting_since: None };
                });
                refusals.note(entity, made);
            }
        } else if let Some((id, kind)) = old.zip(kind).filter(|_| kind != record.kind.as_ref()) {
            let retuned = world.retune(id, kind);
            refusals.note(entity, retuned.map(|()| record.kind = Some(kind.clone())));
        }
        if let Some((id, _)) = record.made {
            refusals.note(entity, world.observe(id, motion));
        }
    }
}
