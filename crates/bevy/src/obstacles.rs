//! Doors, crates and other geometry that comes and goes.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sidestep::glam::Vec3;
use sidestep::level::Level;
use sidestep::nav::PartId;
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::shape::SharedShape;

use crate::body::Bodies;
use crate::{Sidestep, refusal};

/// A moving obstacle is baked again each time a point of it may have gone this far, in meters.
const STRIDE: f32 = 0.25;
/// One that has all but stopped is baked again if it is off by this much, in meters.
const TRIFLE: f32 = 0.02;
/// It has all but stopped if it moves less than this in a step, in meters.
const STILL: f32 = 1e-4;
/// A round shape that is scaled unevenly becomes a hull with this many sides.
const SIDES: u32 = 16;

/// A closed door, a crate or a wall that can break. It blocks walking, bounces and sight.
///
/// The ground around it is baked again when it appears or goes, and as often as the budget allows
/// while it moves. Use a
/// [`Vehicle`](crate::Vehicle) for what moves all the time.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Obstacle {
    shape: SharedShape,
}

impl Obstacle {
    /// A parry shape, such as a rapier collider's. The `Transform` places and scales it.
    pub fn new(shape: SharedShape) -> Self {
        Self { shape }
    }

    /// A box around the entity's origin, of this width, height and length in meters.
    pub fn cuboid(size: Vec3) -> Self {
        Self::new(SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0))
    }

    fn level(&self, place: Transform) -> sidestep::Result<Level> {
        let pose = Pose::from_parts(place.translation, place.rotation);
        // This checks the shape, which scaling would trust.
        let plain = Level::from_shapes([(pose, self.shape.clone())])?;
        if place.scale == Vec3::ONE {
            return Ok(plain);
        }
        let usable = place.scale.is_finite() && place.scale.min_element() > 0.0;
        let scaled = usable.then(|| self.shape.scale_dyn(place.scale, SIDES)).flatten();
        let unscalable =
            || refusal::error(format!("its shape cannot be scaled by {}", place.scale));
        Level::from_shapes([(pose, SharedShape(scaled.ok_or_else(unscalable)?.into()))])
    }

    /// At least as far as any point of it moves between two places, in meters.
    fn travel(&self, from: Transform, to: Transform) -> f32 {
        let bounds = self.shape.compute_local_aabb();
        let reach = bounds.mins.abs().max(bounds.maxs.abs());
        let axes = Vec3::AXES.map(|axis| axis * reach);
        let turned = |arm: Vec3| {
            (from.rotation * (from.scale * arm)).distance(to.rotation * (to.scale * arm))
        };
        from.translation.distance(to.translation) + axes.map(turned).iter().sum::<f32>()
    }
}

pub(crate) struct Record {
    part: PartId,
    shape: SharedShape,
    baked_at: Transform,
    seen_at: Transform,
}

pub(crate) fn observe(
    mut sidestep: ResMut<Sidestep>,
    all: Query<(Entity, &Obstacle)>,
    bodies: Bodies,
) {
    let Sidestep { world, refusals, obstacles, .. } = &mut *sidestep;
    let was_baking = world.terrain().is_baking();
    for (entity, record) in obstacles.extract_if(|&entity, _| !all.contains(entity)) {
        refusals.note(entity, world.edit_terrain(|terrain| terrain.remove_part(record.part)));
    }
    for (entity, obstacle) in &all {
        let place = bodies.place(entity);
        if let Some(record) = obstacles.get_mut(&entity) {
            let step = obstacle.travel(std::mem::replace(&mut record.seen_at, place), place);
            let slack = if step < STILL { TRIFLE } else { STRIDE };
            // One that moves on would add edits faster than they are baked.
            let waits = was_baking && step >= STILL;
            if Arc::ptr_eq(&record.shape.0, &obstacle.shape.0)
                && (waits || obstacle.travel(record.baked_at, place) < slack)
            {
                continue;
            }
        }
        let baked = obstacle.level(place).and_then(|level| {
            world.edit_terrain(|terrain| {
                let part = terrain.add_obstacle(level)?;
                let shape = obstacle.shape.clone();
                let record = Record { part, shape, baked_at: place, seen_at: place };
                obstacles.insert(entity, record).map_or(Ok(()), |old| terrain.remove_part(old.part))
            })
        });
        refusals.note(entity, baked);
    }
}
