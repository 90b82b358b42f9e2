//! Describes the simulator's threats to the library, with their physics, as a game would.

use sidestep::predict::{Handling, Physics, Projectile, Vehicle};

use crate::scenes::sim::{Ball, Car, FULL_DAMAGE, GRAVITY, LiveGrenade, RATE};

/// A grenade as it is now.
pub fn projectile(grenade: &LiveGrenade) -> Projectile {
    let LiveGrenade { position, velocity, spin, fuse, blast_radius, .. } = *grenade;
    let mut physics = Physics::rapier(RATE as f32, false);
    physics.radius = Ball::RADIUS;
    physics.gravity.y = -GRAVITY;
    physics.restitution = Ball::RESTITUTION;
    physics.friction = Ball::FRICTION;
    physics.angular_damping = Ball::ANGULAR_DAMPING;
    let mut projectile = Projectile::grenade(position, velocity, fuse, blast_radius);
    projectile.spin = spin;
    projectile.physics = physics;
    projectile.blast.damage = FULL_DAMAGE;
    projectile
}

/// A vehicle as it is now. It holds its speed and turn.
pub fn vehicle(car: &Car) -> Vehicle {
    let mut vehicle = Vehicle::new(car.position, car.heading, car.speed, car.size);
    vehicle.turn_rate = car.turn_rate;
    vehicle.handling = Handling::steady();
    vehicle.damage = FULL_DAMAGE;
    vehicle
}
