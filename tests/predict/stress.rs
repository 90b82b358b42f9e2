//! Random and extreme input, against laws that must always hold.

use glam::{Quat, Vec3};
use parry3d::math::Pose;
use parry3d::shape::{Cuboid, SharedShape};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::level::{Collision, Level};
use sidestep::predict::{BounceLaw, Character, Fuse, Physics, Projectile, Vehicle};

use crate::{G, within};

/// A closed, tilted box of triangles with things in its lower half.
fn cave(random: &mut Pcg64) -> Level {
    let mut pose =
        |center: Vec3| Pose::from_parts(center, Quat::from_scaled_axis(within(random, 1.0)));
    let (corners, triangles) = Cuboid::new(Vec3::splat(4.0)).to_trimesh();
    Level::from_shapes([
        (pose(Vec3::ZERO), SharedShape::trimesh(corners, triangles).unwrap()),
        (pose(Vec3::new(0.0, -3.5, 0.0)), SharedShape::cuboid(1.0, 1.0, 1.0)),
        (pose(Vec3::new(2.0, -3.0, 0.0)), SharedShape::ball(1.0)),
        (pose(Vec3::new(-2.0, -3.0, 1.0)), SharedShape::cylinder(1.0, 0.5)),
    ])
    .unwrap()
}

#[test]
fn no_throw_gains_energy_or_crosses_the_level() {
    let mut random = Pcg64::seed_from_u64(1);
    for round in 0..1500 {
        let level = cave(&mut random);
        let velocity = within(&mut random, [3.0, 15.0, 100.0][round % 3]);
        let mut ball = Projectile::grenade(Vec3::ZERO, velocity, 6.0, 1.0);
        if round % 2 == 0 {
            ball.physics = Physics::exact();
        }
        if round % 7 == 0 {
            ball.physics.bounce = BounceLaw::Scaled;
        }
        ball.physics.radius = *[0.0, 0.05, 0.3].choose(&mut random).unwrap();
        ball.physics.restitution = random.random_range(0.0..0.8);
        ball.physics.friction = random.random_range(0.0..1.0);
        let forecast = ball.forecast(&level).unwrap();
        let arc: Vec<Vec3> = forecast.arc().collect();
        assert!(arc.windows(2).all(|pair| level.sight(pair[0], pair[1])), "round {round}");
        let last = forecast.state_at(6.0);
        let energy = last.velocity.length_squared() / 2.0 + G * last.position.y;
        assert!(energy <= velocity.length_squared() / 2.0, "round {round}");
    }
}

#[test]
fn extreme_input_gives_finite_forecasts() {
    let mut random = Pcg64::seed_from_u64(2);
    let level = cave(&mut random);
    for round in 0..400 {
        let mut pick = |values: &[f32]| *values.choose(&mut random).unwrap();
        let mut vector =
            |most: f32| Vec3::from([(); 3].map(|()| pick(&[0.0, 1e-30, -1.0, -3.5, most])));
        let [position, velocity, push] = [1e5, 1e4, -1e4].map(&mut vector);
        let seconds = pick(&[0.0, 1e-30, 0.01, 5.0]);

        let mut ball = Projectile::grenade(position, velocity, seconds, 1.0);
        ball.fuse = [ball.fuse, Fuse::Impact, Fuse::Bounces(3), Fuse::Sticky(seconds)][round % 4];
        ball.physics =
            [Physics::exact(), Physics::rapier(10.0, true), Physics::shooter()][round % 3].clone();
        ball.spin = push * 10.0;
        ball.physics.gravity = push;
        ball.physics.wind = velocity;
        ball.physics.radius = pick(&[0.0, 0.05, 10.0]);
        ball.physics.restitution = pick(&[0.0, 1.0]);
        ball.physics.quadratic_drag = pick(&[0.0, 10.0]);
        let forecast = ball.forecast(&level).unwrap();
        assert!(forecast.arc().all(Vec3::is_finite), "{ball:?}");
        assert!(forecast.spread_at(f32::NAN).is_finite() && forecast.spread_at(5.0).is_finite());
        ball.lifetime = 1.0;
        ball.aim(&level, pick(&[0.001, 20.0, 5000.0]), push, velocity).unwrap();

        let mut vehicle = Vehicle::new(position, 1.0, 0.0, Vec3::splat(pick(&[0.01, 1000.0])));
        vehicle.velocity = velocity;
        vehicle.acceleration = push.x;
        vehicle.turn_rate = pick(&[0.0, 1e-30, 100.0]);
        let forecast = vehicle.forecast(&level, seconds).unwrap();
        assert!(forecast.poses().iter().all(|pose| pose.position.is_finite()), "{vehicle:?}");
        assert!(forecast.poses().is_sorted_by(|a, b| a.time < b.time));

        let mut character = Character::new(position, velocity);
        character.acceleration = push;
        let forecast = character.forecast(&level, seconds).unwrap();
        assert!(forecast.position_at(seconds).is_finite(), "{character:?}");
    }
}
