//! The vehicles in a grenade's way: those that stand, and those that are solid while they move.

use std::collections::BTreeMap;

use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use sidestep::glam::Vec3;

use super::{Car, DT};

/// A grenade sticks to a vehicle that is within this many meters of its surface.
const TOUCHING: f32 = 0.03;

/// The vehicles' bodies in one grenade's world, by their places in the script.
#[derive(Default)]
pub(super) struct Obstructions {
    bodies: BTreeMap<usize, RigidBodyHandle>,
    /// The vehicle that the grenade is stuck to, and where on it.
    stuck: Option<(usize, Vec3)>,
}

impl Obstructions {
    /// Gives `world` the vehicles within `reach` meters of the grenade, but for one over its center.
    pub fn renew(
        &mut self,
        world: &mut PhysicsWorld,
        cars: &[Option<Car>],
        (grenade, reach): (Vec3, f32),
        with_material: impl Fn(ColliderBuilder) -> ColliderBuilder,
    ) {
        for (index, car) in cars.iter().enumerate() {
            let Some(car) = car else { continue };
            let distance = car.distance_to(grenade);
            let is_near = distance > 0.0 && distance < reach + 2.0 * DT * car.speed.abs();
            if !is_near || car.is_moving() && !car.solid {
                self.bodies.remove(&index).map(|handle| world.remove_body(handle));
                continue;
            }
            let handle = *self.bodies.entry(index).or_insert_with(|| {
                let Vec3 { x, y, z } = car.size / 2.0;
                let collider = with_material(ColliderBuilder::cuboid(x, y, z));
                world
                    .insert(RigidBodyBuilder::kinematic_velocity_based().pose(car.pose()), collider)
                    .0
            });
            let body = &mut world.bodies[handle];
            body.set_position(car.pose(), true);
            body.set_linvel(car.velocity(), true);
            body.set_angvel(Vec3::Y * car.turn_rate, true);
        }
    }

    /// The position and the velocity of a grenade of this `reach` that has stuck at `position`.
    pub fn carry(&mut self, cars: &[Option<Car>], position: Vec3, reach: f32) -> (Vec3, Vec3) {
        let touched = |&index: &usize| {
            let car = cars[index].filter(|car| car.distance_to(position) < reach + TOUCHING)?;
            Some((index, car.pose().inverse_transform_point(position)))
        };
        self.stuck = self.stuck.or_else(|| self.bodies.keys().find_map(touched));
        self.bodies.clear();
        let carried = self.stuck.and_then(|(index, local)| {
            let car = cars[index]?;
            let position = car.pose().transform_point(local);
            Some((
                position,
                car.velocity() + (Vec3::Y * car.turn_rate).cross(position - car.position),
            ))
        });
        carried.unwrap_or((position, Vec3::ZERO))
    }
}
