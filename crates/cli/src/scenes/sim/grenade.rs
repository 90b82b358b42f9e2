//! A grenade, moved by rapier.

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{
    ActiveHooks, ColliderBuilder, ColliderHandle, PairFilterContext, PhysicsHooks, PhysicsWorld,
    RigidBodyBuilder, RigidBodyHandle, SolverFlags,
};
use serde::{Deserialize, Serialize};
use sidestep::glam::Vec3;

use super::solids::{Solid, Solids};
use super::{DT, GRAVITY};

/// How far beyond one tick's flight blocks are handed to rapier, in meters.
const LOOK_AROUND: f32 = 0.5;

/// Faces this near each other are flush, in meters.
const FLUSH: f32 = 1e-4;

struct Block {
    number: u32,
    bounds: Aabb,
    collider: ColliderHandle,
}

/// Keeps a ball from tripping on the joints between flush blocks.
struct Joints<'a> {
    blocks: &'a [Block],
    ball: Vec3,
}

impl Joints<'_> {
    /// Whether the block's nearest point is part of another block that is nearer still.
    fn hides(&self, block: &Block) -> bool {
        let nearest = |block: &Block| self.ball.clamp(block.bounds.mins, block.bounds.maxs);
        let rank = |block: &Block| (nearest(block).distance_squared(self.ball), block.number);
        self.blocks.iter().any(|other| {
            rank(other) < rank(block)
                && other.bounds.loosened(FLUSH).contains_local_point(nearest(block))
        })
    }
}

impl PhysicsHooks for Joints<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let block = self
            .blocks
            .iter()
            .find(|it| [pair.collider1, pair.collider2].contains(&it.collider))?;
        Some(if self.hides(block) { SolverFlags::empty() } else { SolverFlags::default() })
    }
}

/// How grenades and the level meet. The default is what policies are told.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct BallPhysics {
    /// Of the ball and of the level.
    pub restitution: f32,
    /// Of the ball and of the level.
    pub friction: f32,
    /// Whether rapier holds spin to 45° a tick, which brakes a rolling ball.
    pub cap_spin: bool,
}

impl Default for BallPhysics {
    fn default() -> Self {
        Self { restitution: Ball::RESTITUTION, friction: Ball::FRICTION, cap_spin: false }
    }
}

impl BallPhysics {
    fn coat(self, collider: ColliderBuilder) -> ColliderBuilder {
        collider.restitution(self.restitution).friction(self.friction)
    }
}

/// A ball in a rapier world of its own. That world is given only the blocks that the ball comes
/// near, so a throw costs the same in a city as in a room, and grenades pass through each other.
pub struct Ball {
    world: Box<PhysicsWorld>,
    handle: RigidBodyHandle,
    /// The blocks in `world`.
    blocks: Vec<Block>,
    physics: BallPhysics,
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

    /// Throws a ball with no spin and the usual physics.
    pub fn throw(solids: &Solids, from: Vec3, velocity: Vec3) -> Self {
        Self::throw_with(BallPhysics::default(), solids, from, velocity)
    }

    /// Throws a ball with no spin.
    pub fn throw_with(physics: BallPhysics, solids: &Solids, from: Vec3, velocity: Vec3) -> Self {
        let mut world = Box::new(PhysicsWorld::new());
        world.gravity = Vec3::NEG_Y * GRAVITY;
        world.integration_parameters.dt = DT;
        if let Some(mesh) = solids.mesh() {
            world.insert_collider(physics.coat(ColliderBuilder::new(mesh.clone())), None);
        }
        let body = RigidBodyBuilder::dynamic()
            .translation(from)
            .linvel(velocity)
            .angular_damping(Self::ANGULAR_DAMPING)
            .allow_fast_rotation(!physics.cap_spin)
            .ccd_enabled(true);
        let (handle, _) = world.insert(body, physics.coat(ColliderBuilder::ball(Self::RADIUS)));
        Self { world, handle, blocks: Vec::new(), physics }
    }

    /// Gives it a new velocity, in m/s.
    pub fn kick(&mut self, velocity: Vec3) {
        self.world.bodies[self.handle].set_linvel(velocity, true);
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
        let joints = Joints { blocks: &self.blocks, ball: self.position() };
        self.world.step_with_events(&joints, &());
    }

    fn meet_blocks(&mut self, solids: &Solids) {
        let reach = LOOK_AROUND + 2.0 * DT * self.velocity().length();
        let region = Aabb::from_half_extents(self.position(), Vec3::splat(reach));
        for (number, solid) in solids.near(&region) {
            if let Solid::Block(bounds) = *solid
                && self.blocks.iter().all(|it| it.number != number)
            {
                let Vec3 { x, y, z } = bounds.half_extents();
                let collider = ColliderBuilder::cuboid(x, y, z)
                    .translation(bounds.center())
                    .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
                let collider = self.world.insert_collider(self.physics.coat(collider), None);
                self.blocks.push(Block { number, bounds, collider });
            }
        }
    }
}
