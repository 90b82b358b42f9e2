//! Describes the simulator's threats to the library, with their physics, as a game would.

use sidestep::danger::{Bursts, LineOfFire};
use sidestep::glam::Vec3;
use sidestep::predict::{Fuse, Handling, MAX_SECONDS, Physics, Projectile, Vehicle};

use crate::scenes::physics::{BallPhysics, Car, DT, FULL_DAMAGE, LiveGun, LiveShot, RATE, Solids};
use crate::scenes::scenario::ThrowAt;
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
    projectile.touch_damage = kind.touch_damage;
    projectile.tags.clone_from(&kind.tags);
    projectile.physics.clone_from(&kind.physics);
    projectile.physics.integrator = played.integrator;
    projectile.physics.spin_limit = played.spin_limit;
    projectile.physics.bounce_threshold = played.bounce_threshold;
    projectile.physics.rolling_resistance = 0.0;
    projectile.physics.materials.clear();
    projectile
}

/// The grenade of an order to throw.
pub(super) fn grenade_of(order: &ThrowAt) -> Projectile {
    let mut grenade = Projectile::grenade(Vec3::ZERO, Vec3::ZERO, order.fuse, order.blast_radius);
    grenade.physics = BallPhysics::default().into();
    grenade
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

/// A shot as it is now.
pub fn shot_of(shot: &LiveShot, solids: &Solids) -> Projectile {
    let mut projectile = Projectile::shot(shot.position, shot.velocity, shot.radius, shot.damage);
    projectile.lifetime = shot.lifetime(solids).clamp(0.0, MAX_SECONDS);
    projectile
}

/// A gun on its first tick.
pub fn line_of(gun: &LiveGun) -> LineOfFire {
    let (sin, cos) = gun.first_heading.sin_cos();
    let line = LineOfFire::new(
        gun.muzzle,
        Vec3::new(sin, 0.0, cos),
        gun.cone,
        gun.range,
        gun.damage_per_second,
    );
    let mut line = line.during(0.0, gun.ticks as f32 * DT).turning(gun.turn_rate);
    line.bursts =
        gun.bursts.map(|(burst, pause)| Bursts::new(burst as f32 * DT, pause as f32 * DT));
    gun.sweep.into_iter().fold(line, |line, arc| line.sweeping(gun.turn_rate, arc))
}
