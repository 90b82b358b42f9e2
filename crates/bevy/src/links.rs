//! Drops, jumps and ladders.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sidestep::nav::{Link, LinkId};

use crate::Sidestep;
use crate::body::Bodies;

/// A drop, a jump or a ladder, whose ends are in the entity's own space. While an agent takes it,
/// [`Advice::link`](crate::Advice::link) is this entity.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct NavLink(pub Link);

pub(crate) struct Record {
    pub id: LinkId,
    link: Link,
}

pub(crate) fn observe(
    mut sidestep: ResMut<Sidestep>,
    all: Query<(Entity, &NavLink)>,
    bodies: Bodies,
) {
    let Sidestep { world, refusals, links, .. } = &mut *sidestep;
    for (entity, record) in links.extract_if(|&entity, _| !all.contains(entity)) {
        refusals
            .note(entity, world.edit_terrain(|terrain| terrain.remove_link(record.id).map(drop)));
    }
    for (entity, NavLink(own)) in &all {
        let (place, mut link) = (bodies.place(entity), own.clone());
        (link.start, link.end) =
            (place.transform_point3(own.start), place.transform_point3(own.end));
        if links.get(&entity).is_none_or(|record| record.link != link) {
            let added = world.edit_terrain(|terrain| {
                let old =
                    links.insert(entity, Record { id: terrain.add_link(link.clone())?, link });
                old.map_or(Ok(()), |old| terrain.remove_link(old.id).map(drop))
            });
            refusals.note(entity, added);
        }
    }
}
