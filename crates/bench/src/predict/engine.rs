//! Throws as rapier steps them.

use std::time::{Duration, Instant};

use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use sidestep::glam::Vec3;
use sidestep::predict::Physics;

use super::scenes::{SECONDS, Scene, Throw};

/// How rapier is set up.
#[derive(Clone, Copy)]
pub struct Engine {
    pub hz: f32,
    pub spin_cap: bool,
    /// Factors on the restitution and the friction.
    pub off: [f32; 2],
}

impl Engine {
    pub const USUAL: Self = Self { hz: 60.0, spin_cap: false, off: [1.0; 2] };

    /// The ball that is thrown, as [`Self::USUAL`] moves it.
    pub fn ball() -> Physics {
        Physics::rapier(60.0, false)
    }

    /// The state of each throw after each second, and the time that the steps alone took.
    pub fn run(self, scene: &Scene, throws: &[Throw]) -> (Vec<Vec<Throw>>, Duration) {
        let Physics { radius, gravity, restitution, friction, angular_damping, .. } = Self::ball();
        let restitution = restitution * self.off[0];
        let friction = friction * self.off[1];
        let material = |shape: ColliderBuilder| shape.restitution(restitution).friction(friction);
        let mut world = PhysicsWorld::new();
        world.gravity = gravity;
        world.integration_parameters.dt = self.hz.recip();
        for (pose, shape) in &scene.shapes {
            let collider = ColliderBuilder::new(shape.clone()).position(*pose);
            world.insert_collider(material(collider), None);
        }
        world.step();

        let mut spent = Duration::ZERO;
        let mut follow = |throw: &Throw| {
            let body = RigidBodyBuilder::dynamic()
                .translation(throw.from)
                .linvel(throw.velocity)
                .angular_damping(angular_damping)
                .allow_fast_rotation(!self.spin_cap)
                .ccd_enabled(true);
            let (handle, _) = world.insert(body, material(ColliderBuilder::ball(radius)));
            let mut each_second = Vec::with_capacity(SECONDS);
            let start = Instant::now();
            for _ in 0..SECONDS {
                (0..self.hz as u32).for_each(|_| world.step());
                let body = &world.bodies[handle];
                let from = body.translation();
                let velocity = body.linvel();
                each_second.push(Throw { from, velocity, spin: body.angvel() });
            }
            spent += start.elapsed();
            world.remove_body(handle);
            each_second
        };
        (throws.iter().map(&mut follow).collect(), spent)
    }

    /// Where each throw ends.
    pub fn ends(self, scene: &Scene, throws: &[Throw]) -> Vec<Vec3> {
        ends(&self.run(scene, throws).0)
    }
}

pub fn ends(flights: &[Vec<Throw>]) -> Vec<Vec3> {
    flights.iter().map(|flight| flight[SECONDS - 1].from).collect()
}
