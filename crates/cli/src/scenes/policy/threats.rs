//! Describes the simulator's threats to the library, with their physics, as a game would.

use sidestep::predict::{Fuse, Handling, Physics, Projectile, Vehicle};

use crate::scenes::physics::{BallPhysics, Car, FULL_DAMAGE, RATE};
use crate::scenes::state::LiveGrenade;
use crate::unmapped::unmapped;

/// A grenade of no kind, as it is now.
pub fn projectile(grenade: &LiveGrenade) -> Projectile {
    projectile_of(grenade, None)
}

/// A grenade as it is now. Of its kind's physics, only what the simulator plays is told.
pub fn projectile_of(grenade: &LiveGrenade, kind: Option<&Projectile>) -> Projectile {
    let LiveGrenade { position, velocity, spin, rotation, fuse, blast_radius, .. } = *grenade;
    let mut projectile = Projectile::grenade(position, velocity, fuse, blast_radius);
    projectile.spin = spin;
    projectile.rotation = rotation;
    if !grenade.is_untold {
        projectile.physics = BallPhysics::default().into();
    }
    projectile.blast.damage = grenade.damage;
    projectile.blast.falloff = grenade.falloff;
    let Some(kind) = kind else { return projectile };
    match kind.fuse {
        Fuse::Timed(_) => {}
        Fuse::Sticky(_) => projectile.fuse = Fuse::Sticky(fuse),
        Fuse::Impact | Fuse::Bounces(_) => {
            projectile.fuse = kind.fuse;
            projectile.lifetime = fuse;
        }
        _ => unmapped(kind.fuse),
    }
    let played = Physics::rapier(RATE as f32, kind.physics.spin_limit.is_some());
    projectile.tags.clone_from(&kind.tags);
    projectile.physics.clone_from(&kind.physics);
    projectile.physics.integrator = played.integrator;
    projectile.physics.spin_limit = played.spin_limit;
    projectile.physics.bounce_threshold = played.bounce_threshold;
    projectile.physics.rolling_resistance = 0.0;
    projectile.physics.materials.clear();
    projectile
}

/// A vehicle of no kind, as it is now. It holds its speed and turn.
pub fn vehicle(car: &Car) -> Vehicle {
    vehicle_of(car, None)
}

/// A vehicle as it is now.
pub fn vehicle_of(car: &Car, kind: Option<&Vehicle>) -> Vehicle {
    let mut vehicle = Vehicle::new(car.position, car.heading, car.speed, car.size);
    vehicle.turn_rate = car.turn_rate;
    vehicle.handling = kind.map_or_else(Handling::steady, |kind| kind.handling);
    vehicle.handling.solid_while_moving = car.solid;
    vehicle.velocity = car.velocity();
    vehicle.damage = kind.map_or(FULL_DAMAGE, |kind| kind.damage);
    vehicle.tags = kind.map(|kind| kind.tags.clone()).unwrap_or_default();
    vehicle
}
