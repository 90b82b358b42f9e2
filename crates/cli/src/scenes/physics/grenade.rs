//! A grenade, moved by rapier.

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{
    ActiveHooks, ColliderBuilder, ColliderHandle, PairFilterContext, PhysicsHooks, PhysicsWorld,
    RigidBodyBuilder, RigidBodyHandle, SolverFlags,
};
use serde::{Deserialize, Serialize};
use sidestep::glam::{Quat, Vec3};
use sidestep::predict::{BodyAxis, BodyShape, BounceLaw, Engine, Fuse, Physics};

use super::obstructions::Obstructions;
use super::solids::{Solid, Solids};
use super::{Car, DT, GRAVITY, RATE};

use crate::unmapped::unmapped;

/// How far beyond one tick's flight blocks are handed to rapier, in meters.
const LOOK_AROUND: f32 = 0.45;
/// In meters.
const LEAST_RADIUS: f32 = 0.002;
const CAPSULE_LENGTH: f32 = 0.14;
const CAPSULE_RADIUS: f32 = 0.035;
/// A velocity this far from that of free flight shows a touch, in m/s.
const LEAST_PUSH: f32 = 0.01;
/// A ball in touch for this long has no bounce left in it.
const LANDED_TICKS: u32 = 4;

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
    /// Whether they are capsules on rapier's defaults. Policies are then told nothing of them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub capsules: bool,
}

impl Default for BallPhysics {
    fn default() -> Self {
        Self {
            restitution: Ball::RESTITUTION,
            friction: Ball::FRICTION,
            cap_spin: false,
            capsules: false,
        }
    }
}

impl From<BallPhysics> for Physics {
    fn from(BallPhysics { restitution, friction, cap_spin, capsules }: BallPhysics) -> Self {
        let mut physics = Self::rapier(RATE as f32, cap_spin);
        physics.radius = Ball::RADIUS;
        physics.angular_damping = Ball::ANGULAR_DAMPING;
        if capsules {
            physics = Self::preset(Engine::Rapier);
            physics.shape = BodyShape::capsule(CAPSULE_LENGTH);
            physics.radius = CAPSULE_RADIUS;
        }
        physics.gravity = Vec3::NEG_Y * GRAVITY;
        physics.restitution = restitution;
        physics.friction = friction;
        physics
    }
}

fn with_material(physics: &Physics, collider: ColliderBuilder) -> ColliderBuilder {
    let friction = if physics.bounce == BounceLaw::Scaled { 0.0 } else { physics.friction };
    collider.restitution(physics.restitution).friction(friction)
}

fn collider(physics: &Physics) -> ColliderBuilder {
    let radius = physics.radius.max(LEAST_RADIUS);
    let along = |axis: BodyAxis, collider: ColliderBuilder| {
        let turn = Quat::from_rotation_arc(Vec3::Y, Vec3::AXES[axis as usize]);
        collider.rotation(turn.to_scaled_axis())
    };
    match physics.shape {
        _ if physics.bounce == BounceLaw::Scaled => ColliderBuilder::ball(radius),
        BodyShape::Capsule { length, axis } if length > 2.0 * radius => {
            along(axis, ColliderBuilder::capsule_y(length / 2.0 - radius, radius))
        }
        BodyShape::Ball | BodyShape::Capsule { .. } => ColliderBuilder::ball(radius),
        BodyShape::Cylinder { length, axis } => {
            along(axis, ColliderBuilder::cylinder((length / 2.0).max(LEAST_RADIUS), radius))
        }
        BodyShape::Box { size } => {
            let Vec3 { x, y, z } = (size / 2.0).max(Vec3::splat(LEAST_RADIUS));
            ColliderBuilder::cuboid(x, y, z)
        }
        _ => unmapped(physics.shape),
    }
}

/// A grenade in a rapier world of its own. That world is given only the blocks that the ball comes
/// near, so a throw costs the same in a city as in a room, and grenades pass through each other.
pub struct Ball {
    world: Box<PhysicsWorld>,
    handle: RigidBodyHandle,
    /// The blocks in `world`.
    blocks: Vec<Block>,
    obstructions: Obstructions,
    /// From its center to its farthest point, in meters.
    reach: f32,
    physics: Physics,
    /// How often it has met the level.
    touches: u32,
    /// For how many ticks it has now been in touch.
    touching: u32,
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
        Self::throw_with(BallPhysics::default().into(), solids, from, velocity)
    }

    /// Throws a ball with no spin. See [`Self::ignored`].
    pub fn throw_with(physics: Physics, solids: &Solids, from: Vec3, velocity: Vec3) -> Self {
        let mut world = Box::new(PhysicsWorld::new());
        world.gravity = physics.gravity;
        world.integration_parameters.dt = DT;
        if let Some(mesh) = solids.mesh() {
            world
                .insert_collider(with_material(&physics, ColliderBuilder::new(mesh.clone())), None);
        }
        let body = RigidBodyBuilder::dynamic()
            .translation(from)
            .linvel(velocity)
            .angular_damping(physics.angular_damping)
            .allow_fast_rotation(physics.spin_limit.is_none())
            .ccd_enabled(true);
        let collider = with_material(&physics, collider(&physics));
        let reach = collider.shape.compute_local_bounding_sphere().radius;
        let (handle, _) = world.insert(body, collider);
        let obstructions = Obstructions::default();
        Self {
            world,
            handle,
            blocks: Vec::new(),
            obstructions,
            reach,
            physics,
            touches: 0,
            touching: 0,
        }
    }

    /// The fields of a kind's physics that are set, and that a rapier ball has no use for.
    pub fn ignored(physics: &Physics) -> impl Iterator<Item = &'static str> {
        let set = [
            (physics.rolling_resistance != 0.0, "rolling_resistance"),
            (!physics.materials.is_empty(), "materials"),
        ];
        set.into_iter().filter(|it| it.0).map(|it| it.1)
    }

    /// Whether it has met the level as often as a fuse of this sort waits for.
    pub fn has_tripped(&self, fuse: Fuse) -> bool {
        match fuse {
            Fuse::Impact | Fuse::Sticky(_) => self.touches > 0,
            Fuse::Bounces(count) => self.touches >= count || self.touching >= LANDED_TICKS,
            Fuse::Timed(_) => false,
            _ => unmapped(fuse),
        }
    }

    /// Holds it where it is, or where it is on the vehicle that it touches.
    pub fn stick(&mut self, cars: &[Option<Car>]) {
        let (position, velocity) = self.obstructions.carry(cars, self.position(), self.reach);
        self.world.bodies[self.handle].set_translation(position, true);
        self.kick(velocity);
        self.set_spin(Vec3::ZERO);
    }

    /// Gives it a new spin, in rad/s.
    pub fn set_spin(&mut self, spin: Vec3) {
        self.world.bodies[self.handle].set_angvel(spin, true);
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

    /// Turns the body's frame into the world's.
    pub fn rotation(&self) -> Quat {
        *self.world.bodies[self.handle].rotation()
    }

    /// Lets it meet these vehicles in its next step.
    pub fn heed(&mut self, cars: &[Option<Car>]) {
        let reach = LOOK_AROUND + self.reach + 2.0 * DT * self.velocity().length();
        let near = (self.position(), reach);
        self.obstructions.renew(&mut self.world, cars, near, |it| with_material(&self.physics, it));
    }

    /// Moves on by one tick.
    pub fn step(&mut self, solids: &Solids) {
        if solids.mesh().is_none() {
            self.meet_blocks(solids);
        }
        self.drag();
        let free = self.velocity() + self.physics.gravity * DT;
        let joints = Joints { blocks: &self.blocks, ball: self.position() };
        self.world.step_with_events(&joints, &());
        let push = self.velocity() - free;
        if push.length() < LEAST_PUSH {
            self.touching = 0;
            return;
        }
        self.touches += u32::from(self.touching == 0);
        self.touching += 1;
        if self.physics.bounce == BounceLaw::Scaled {
            // With no friction the push is along the normal, and rapier has scaled that part.
            let along = self.velocity().reject_from(push);
            self.kick(self.velocity() - along * (1.0 - self.physics.restitution));
        }
    }

    /// rapier knows neither wind nor drag by the square of the speed.
    fn drag(&mut self) {
        let Physics { wind, linear_damping, quadratic_drag, .. } = self.physics;
        let through = self.velocity() - wind;
        let rate = linear_damping + quadratic_drag * through.length();
        if rate > 0.0 {
            self.kick(wind + through / (1.0 + rate * DT));
        }
    }

    fn meet_blocks(&mut self, solids: &Solids) {
        let reach = LOOK_AROUND + self.reach + 2.0 * DT * self.velocity().length();
        let region = Aabb::from_half_extents(self.position(), Vec3::splat(reach));
        for (number, solid) in solids.near(&region) {
            if let Solid::Block(bounds) = *solid
                && self.blocks.iter().all(|it| it.number != number)
            {
                let Vec3 { x, y, z } = bounds.half_extents();
                let collider = ColliderBuilder::cuboid(x, y, z)
                    .translation(bounds.center())
                    .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
                let collider =
                    self.world.insert_collider(with_material(&self.physics, collider), None);
                self.blocks.push(Block { number, bounds, collider });
            }
        }
    }
}
