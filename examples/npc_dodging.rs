//! A guard gets away from a thrown grenade, and then out of a truck's lane.

use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::predict::{Projectile, Vehicle};
use sidestep::{Motion, Profile, Settings, World};

const DT: f32 = 1.0 / 60.0;

fn main() -> sidestep::Result<()> {
    let yard = TileMap::from_rows(4.0, &["............"; 8])?;
    let mut world = World::new(Level::from_tiles(yard)?, Settings::default())?;
    let veteran = world.add_profile(Profile::shipped("veteran")?);
    let (mut feet, mut velocity) = (vec3(24.0, 0.0, 16.0), Vec3::ZERO);
    let guard = world.add_agent(veteran, feet)?;

    // A game would observe its threats each frame. These simply follow their forecasts.
    let mut threat = world.add_threat(Projectile::grenade(
        vec3(23.0, 1.5, 25.0),
        vec3(0.0, 2.0, -5.0),
        2.5,
        5.0,
    ))?;
    for frame in 0..420 {
        if frame == 180 {
            println!("Why, for the grenade: {}", world.explain(guard, threat));
            let heading = std::f32::consts::FRAC_PI_2;
            threat = world.add_threat(Vehicle::new(
                feet.with_x(3.0),
                heading,
                10.0,
                vec3(2.0, 1.6, 4.5),
            ))?;
        }
        world.observe(guard, Motion::new(feet, velocity))?;
        world.update(DT)?;
        for event in world.events() {
            println!("{:.2} s, at ({:.1}, {:.1}): {:?}", world.time(), feet.x, feet.z, event.kind);
        }
        // The library advises, and the game moves the body.
        let wanted = world.advice(guard).map_or(Vec3::ZERO, |advice| advice.velocity);
        velocity = velocity.move_towards(wanted, 30.0 * DT);
        feet += velocity * DT;
    }
    Ok(())
}
