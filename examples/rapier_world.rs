//! Takes the level and the bodies from a game's own rapier world. A squad gets away from a grenade
//! that is banked off a wall, and then out of a truck's lane. Its capsules block each other, and
//! rapier alone says who is hit.

use std::collections::BTreeSet;

use rapier3d::control::{CharacterCollision, KinematicCharacterController};
use rapier3d::prelude::*;
use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::predict::{Physics, Projectile, Vehicle};
use sidestep::{AgentId, Motion, Profile, Settings, World};

/// From a guard's feet to the middle of its capsule, in meters.
const WAIST: f32 = 0.9;
const SQUAD: usize = 6;
const FUSE: f32 = 3.0;
const BLAST_RADIUS: f32 = 5.0;
const TRUCK: Vec3 = vec3(2.0, 1.6, 4.5);
const RESTITUTION: f32 = 0.4;

/// The level is every solid collider that cannot move. Both sides share the shapes.
fn level_of(physics: &PhysicsWorld) -> sidestep::Result<Level> {
    let fixed = physics.all_colliders().map(|(_, collider)| collider).filter(|collider| {
        let body = collider.parent().map(|body| &physics.bodies[body]);
        let stands = body.is_none_or(|body| body.is_fixed() && body.is_enabled());
        stands && collider.is_enabled() && !collider.is_sensor()
    });
    Level::from_shapes(fixed.map(|it| (*it.position(), it.shared_shape().clone())))
}

/// `down` is how far the body's origin is above the point that Sidestep follows.
fn motion_of(body: &RigidBody, down: f32) -> Motion {
    Motion::new(body.translation() - Vec3::Y * down, body.linvel())
        .with_rotation(*body.rotation())
        .with_spin(body.angvel())
}

/// A grenade that is forecast with the numbers that rapier moves it by.
fn grenade_of(physics: &PhysicsWorld, body: RigidBodyHandle) -> Projectile {
    let body = &physics.bodies[body];
    let collider = &physics.colliders[body.colliders()[0]];
    let mut grenade = Projectile::grenade(body.translation(), body.linvel(), FUSE, BLAST_RADIUS);
    let ball = &mut grenade.physics;
    let spin_cap = !body.is_fast_rotation_allowed();
    *ball = Physics::rapier(1.0 / physics.integration_parameters.dt, spin_cap);
    ball.gravity = physics.gravity * body.gravity_scale();
    ball.radius = collider.shape().compute_local_aabb().half_extents().x;
    // rapier averages these with the level's, which are the same here.
    (ball.restitution, ball.friction) = (collider.restitution(), collider.friction());
    (ball.linear_damping, ball.angular_damping) = (body.linear_damping(), body.angular_damping());
    grenade
}

/// The game's side: a yard with a wall along its north edge.
fn yard() -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    let ground = ColliderBuilder::cuboid(30.0, 0.5, 15.0).translation(vec3(0.0, -0.5, 0.0));
    let wall = ColliderBuilder::cuboid(8.0, 2.0, 0.25).translation(vec3(0.0, 2.0, -3.0));
    for collider in [ground, wall] {
        physics.insert_collider(collider.restitution(RESTITUTION), None);
    }
    physics
}

/// The game's side of one agent.
struct Guard {
    agent: AgentId,
    body: RigidBodyHandle,
    velocity: Vec3,
}

impl Guard {
    /// Walks its capsule for one step, and returns whether that ran into another.
    fn walk(&self, physics: &mut PhysicsWorld, truck: Option<RigidBodyHandle>) -> bool {
        let (body, dt) = (&physics.bodies[self.body], physics.integration_parameters.dt);
        let is_solid = |_, it: &Collider| it.parent().is_none_or(|it| Some(it) != truck);
        let filter = QueryFilter::exclude_dynamic().exclude_rigid_body(self.body);
        let others = physics.query_pipeline_with_filter(filter.predicate(&is_solid));
        let shape = physics.colliders[body.colliders()[0]].shape();
        let mut bumped = false;
        let bump =
            |it: CharacterCollision| bumped |= physics.colliders[it.handle].parent().is_some();
        let controller = KinematicCharacterController::default();
        let step =
            controller.move_shape(dt, &others, shape, body.position(), self.velocity * dt, bump);
        let next = body.translation() + step.translation;
        physics.bodies[self.body].set_next_kinematic_translation(next);
        bumped
    }

    fn touches(&self, physics: &PhysicsWorld, other: RigidBodyHandle) -> bool {
        let capsule = &physics.colliders[physics.bodies[self.body].colliders()[0]];
        let mut found =
            physics.intersect_shape(*capsule.position(), capsule.shape(), QueryFilter::new());
        found.any(|(_, collider)| collider.parent() == Some(other))
    }
}

/// Plays the scene, and returns what the guards were hit by or ran into.
fn play(heeds_advice: bool) -> sidestep::Result<BTreeSet<&'static str>> {
    let mut physics = yard();
    let dt = physics.integration_parameters.dt;
    let mut world = World::new(level_of(&physics)?, Settings::default())?;

    let profile = Profile::shipped("reference")?;
    let (radius, acceleration) = (profile.body().radius, profile.body().acceleration);
    let profile = world.add_profile(profile);
    let mut squad = Vec::new();
    for index in 0..SQUAD {
        let feet = vec3((index % 3) as f32, 0.0, (index / 3) as f32) * 0.8;
        let (body, _) = physics.insert(
            RigidBodyBuilder::kinematic_position_based().translation(feet.with_y(WAIST + 0.02)),
            ColliderBuilder::capsule_y(WAIST - radius, radius),
        );
        squad.push(Guard { agent: world.add_agent(profile, feet)?, body, velocity: Vec3::ZERO });
    }

    let thrown =
        RigidBodyBuilder::dynamic().translation(vec3(-9.0, 1.5, 4.0)).linvel(vec3(7.0, 3.0, -8.0));
    let (grenade_body, _) = physics.insert(
        thrown.angular_damping(1.0).ccd_enabled(true),
        ColliderBuilder::ball(0.05).restitution(RESTITUTION),
    );
    let grenade = world.add_threat(grenade_of(&physics, grenade_body))?;

    // Each threat's id, its body, and the height of the body's origin over the followed point.
    let mut threats = vec![(grenade, grenade_body, 0.0)];
    let (mut hits, mut truck_body) = (BTreeSet::new(), None);
    for step in 0..450 {
        if step == (FUSE / dt).round() as u32 {
            let place = |body: RigidBodyHandle| physics.bodies[body].translation();
            for guard in &squad {
                let gap = place(grenade_body).distance(place(guard.body)) - radius;
                println!("It goes off {gap:.1} m away: {}", world.explain(guard.agent, grenade));
                hits.extend((gap < BLAST_RADIUS).then_some("grenade"));
            }
            let lane = place(squad[0].body).z;
            physics.remove_body(grenade_body);
            world.remove(grenade)?;

            let (start, heading, speed) = (vec3(-27.0, 0.0, lane), 90f32.to_radians(), 12.0);
            let half = TRUCK / 2.0;
            let (body, _) = physics.insert(
                RigidBodyBuilder::kinematic_velocity_based()
                    .translation(start.with_y(half.y))
                    .rotation(Vec3::Y * heading)
                    .linvel(Vec3::X * speed),
                ColliderBuilder::cuboid(half.x, half.y, half.z),
            );
            let truck = world.add_threat(Vehicle::new(start, heading, speed, TRUCK))?;
            threats = vec![(truck, body, half.y)];
            truck_body = Some(body);
        }

        for guard in &squad {
            world.observe(guard.agent, motion_of(&physics.bodies[guard.body], WAIST))?;
        }
        for &(threat, body, down) in &threats {
            world.observe(threat, motion_of(&physics.bodies[body], down))?;
        }
        world.update(dt)?;

        for guard in &mut squad {
            let advice = world.advice(guard.agent).filter(|_| heeds_advice);
            let wanted = advice.map_or(Vec3::ZERO, |advice| advice.velocity);
            guard.velocity = guard.velocity.move_towards(wanted, acceleration * dt);
            hits.extend(guard.walk(&mut physics, truck_body).then_some("each other"));
            hits.extend(truck_body.filter(|&it| guard.touches(&physics, it)).map(|_| "truck"));
        }
        physics.step();
    }
    Ok(hits)
}

fn main() -> sidestep::Result<()> {
    println!("The squad was hit by: {:?}", play(true)?);
    Ok(())
}

#[test]
fn only_the_advice_saves_the_squad() {
    assert_eq!(play(false).unwrap(), ["grenade", "truck"].into());
    assert_eq!(play(true).unwrap(), [].into());
}
