//! A grenade, moved by rapier.

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use sidestep::glam::Vec3;

use super::solids::{Solid, Solids};
use super::{DT, GRAVITY};

/// How far beyond one tick's flight blocks are handed to rapier, in meters.
const LOOK_AROUND: f32 = 0.5;

/// A ball in a rapier world of its own. That world is given only the blocks that the ball comes
/// near, so a throw costs the same in a city as in a room, and grenades pass through each other.
pub struct Ball {
    world: Box<PhysicsWorld>,
    handle: RigidBodyHandle,
    /// The numbers of the blocks in `world`, sorted.
    blocks: Vec<u32>,
}

impl Ball {
    /// In meters.
    pub const RADIUS: f32 = 0.05;
    /// Of the ball and of the level.
    pub const RESTITUTION: f32 = 0.4;
    /// Of the ball and of the level.
    pub const FRICTION: f32 = 0.5;
    /// In 1/s.
    pub const ANGULAR_DAMPING: f32 = 1.0;

    /// Throws a ball with no spin.
    pub fn throw(solids: &Solids, from: Vec3, velocity: Vec3) -> Self {
        let mut world = Box::new(PhysicsWorld::new());
        world.gravity = Vec3::NEG_Y * GRAVITY;
        world.integration_parameters.dt = DT;
        if let Some(mesh) = solids.mesh() {
            world.insert_collider(with_material(ColliderBuilder::new(mesh.clone())), None);
        }
        let body = RigidBodyBuilder::dynamic()
            .translation(from)
            .linvel(velocity)
            .angular_damping(Self::ANGULAR_DAMPING)
            .allow_fast_rotation(true)
            .ccd_enabled(true);
        let (handle, _) = world.insert(body, with_material(ColliderBuilder::ball(Self::RADIUS)));
        Self { world, handle, blocks: Vec::new() }
    }

    /// Where its center is, in meters.
    pub fn position(&self) -> Vec3 {
        self.world.bodies[self.handle].translation()
    }

    /// In m/s.
    pub fn velocity(&self) -> Vec3 {
        self.world.bodies[self.handle].linvel()
    }

    /// In rad/s, about the world's axes.
    pub fn spin(&self) -> Vec3 {
        self.world.bodies[self.handle].angvel()
    }

    /// Moves on by one tick.
    pub fn step(&mut self, solids: &Solids) {
        if solids.mesh().is_none() {
            self.meet_blocks(solids);
        }
        self.world.step();
    }

    fn meet_blocks(&mut self, solids: &Solids) {
        let reach = LOOK_AROUND + 2.0 * DT * self.velocity().length();
        let region = Aabb::from_half_extents(self.position(), Vec3::splat(reach));
        for (number, solid) in solids.near(&region) {
            if let (Solid::Block(block), Err(slot)) = (solid, self.blocks.binary_search(&number)) {
                self.blocks.insert(slot, number);
                let Vec3 { x, y, z } = block.half_extents();
                let collider = ColliderBuilder::cuboid(x, y, z).translation(block.center());
                self.world.insert_collider(with_material(collider), None);
            }
        }
    }
}

fn with_material(collider: ColliderBuilder) -> ColliderBuilder {
    collider.restitution(Ball::RESTITUTION).friction(Ball::FRICTION)
}
