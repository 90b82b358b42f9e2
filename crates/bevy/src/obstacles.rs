//! Doors, crates and other geometry that comes and goes.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sidestep::glam::{Affine3A, Vec3};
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
/// Scales that differ by less than this share are the same.
const EVEN: f32 = 1e-5;
/// parry asks how many sides a round shape gets, but uses none for an even scale.
const SIDES: u32 = 16;

/// A closed door, a crate or a wall that can break. It blocks walking, bounces and sight.
///
/// The ground around it is baked again when it appears or goes, and as often as the budget allows
/// while it moves. Use a
/// [`Prop`](crate::Prop) for what moves all the time.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Obstacle {
    shape: SharedShape,
    scales: bool,
}

impl Obstacle {
    /// A parry shape of its final size, as a physics collider's is. The `Transform` only places it.
    pub fn new(shape: SharedShape) -> Self {
        Self { shape, scales: false }
    }

    /// A shape that the `Transform` places and scales, as it would a mesh.
    pub fn scaled(shape: SharedShape) -> Self {
        Self { shape, scales: true }
    }

    /// Such a box around the entity's origin, of this width, height and length in meters.
    pub fn cuboid(size: Vec3) -> Self {
        Self::scaled(SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0))
    }

    fn level(&self, place: Affine3A) -> sidestep::Result<Level> {
        // This checks the shape, which scaling would trust.
        let plain = Level::from_shapes([(Pose::IDENTITY, self.shape.clone())])?;
        if !place.matrix3.determinant().is_normal() {
            return Err(refusal::error(
                "its shape cannot be scaled to nothing, or by what is no number",
            ));
        }
        let (scale, rotation, translation) = place.to_scale_rotation_translation();
        let even =
            Affine3A::from_scale_rotation_translation(Vec3::splat(scale.y), rotation, translation);
        let shape = if !self.scales {
            Some(self.shape.clone())
        } else if place.abs_diff_eq(even, EVEN * scale.y) {
            self.shape.scale_dyn(Vec3::splat(scale.y), SIDES).map(|it| SharedShape(it.into()))
        } else {
            None
        };
        match shape {
            Some(shape) => {
                Level::from_shapes([(Pose::from_parts(translation, rotation.normalize()), shape)])
            }
            None => level_of(placed(plain.triangles(), place).collect()),
        }
    }

    /// At least as far as any point of it moves between two places, in meters.
    fn travel(&self, from: Affine3A, to: Affine3A) -> f32 {
        let bounds = self.shape.compute_local_aabb();
        let reach = bounds.mins.abs().max(bounds.maxs.abs());
        let arm = |place: Affine3A, arm: Vec3| {
            let scaled = place.transform_vector3(arm);
            if self.scales { scaled } else { scaled.normalize_or_zero() * arm.length() }
        };
        let turned = Vec3::AXES.map(|axis| arm(from, axis * reach).distance(arm(to, axis * reach)));
        from.translation.distance(to.translation) + turned.iter().sum::<f32>()
    }
}

/// Triangles in the world's space. In a mirror they still face outward.
pub(crate) fn placed(
    triangles: impl Iterator<Item = [Vec3; 3]>,
    place: Affine3A,
) -> impl Iterator<Item = [Vec3; 3]> {
    let is_mirrored = place.matrix3.determinant() < 0.0;
    triangles.map(move |[a, b, c]| {
        if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| place.transform_point3(corner))
    })
}

pub(crate) fn level_of(triangles: Vec<[Vec3; 3]>) -> sidestep::Result<Level> {
    let faces: Vec<_> =
        (0..triangles.len() as u32).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect();
    Level::from_triangles(triangles.as_flattened(), &faces)
}

pub(crate) struct Record {
    pub part: PartId,
    baked: Obstacle,
    baked_at: Affine3A,
    seen_at: Affine3A,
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
            if Arc::ptr_eq(&record.baked.shape.0, &obstacle.shape.0)
                && record.baked.scales == obstacle.scales
                && (waits || obstacle.travel(record.baked_at, place) < slack)
            {
                continue;
            }
        }
        let baked = obstacle.level(place).and_then(|level| {
            world.edit_terrain(|terrain| {
                let part = terrain.add_obstacle(level)?;
                let record =
                    Record { part, baked: obstacle.clone(), baked_at: place, seen_at: place };
                obstacles.insert(entity, record).map_or(Ok(()), |old| terrain.remove_part(old.part))
            })
        });
        refusals.note(entity, baked);
    }
}
