//! Saves, under a right checksum, and the frames that follow one.
#![no_main]

use std::path::PathBuf;

use sidestep::danger::{Area, AreaShape};
use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::nav::Link;
use sidestep::predict::{Projectile, Vehicle};
use sidestep::{Budget, ProfileId, Result, Settings, World};
use sidestep_fuzz::{seal, soldier, yard};

libfuzzer_sys::fuzz_target!(init: sow().unwrap(), |bytes: &[u8]| read(bytes));

fn read(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    seal(b"SIDESTEP SAVE", &mut bytes);
    let mut world = loaded().0;
    if world.restore(&bytes).is_ok() {
        (0..4).for_each(|_| world.update(0.2).unwrap());
        world.debug_shapes(|_, _| {});
        world.save().unwrap();
    }
}

fn loaded() -> (World, ProfileId) {
    let mut world = World::with_terrain(yard(), Settings::default()).unwrap();
    let profile = world.add_profile(soldier());
    (world, profile)
}

/// A save fits only its own level, so the first ones are made here and put in the corpus.
fn sow() -> Result<()> {
    let Some(corpus) = std::env::args().map(PathBuf::from).find(|it| it.is_dir()) else {
        return Ok(());
    };
    let (mut world, profile) = loaded();
    let at = |x, z| vec3(x, 0.0, z);
    let post = Level::from_boxes([(at(5.5, 5.5), vec3(5.8, 2.0, 5.8))])?;
    world.edit_terrain(|it| it.add_obstacle(post))?;
    world.edit_terrain(|it| it.add_link(Link::two_way(at(1.0, 3.0), at(5.0, 3.0), 1.0)))?;
    let walker = world.add_agent(profile, at(1.0, 1.0))?;
    let hunter = world.add_agent(profile, at(5.0, 1.0))?;
    let player = world.add_player(at(1.0, 5.0))?;
    world.go_to(walker, at(5.0, 5.0)).and(world.chase(hunter, player))?;
    world.add_threat(Projectile::grenade(Vec3::ONE, Vec3::X, 1.5, 2.0))?;
    world.add_threat(Vehicle::new(at(5.0, 5.0), 3.1, 1.0, Vec3::ONE))?;
    world.add_threat(Area::lingering(AreaShape::Circle { radius: 0.5 }, at(3.0, 5.0), 2.0, 9.0))?;
    for frame in 0..6 {
        world.set_budget(Budget::new(if frame % 2 == 0 { 20 } else { 100_000 }));
        world.update(0.2)?;
        std::fs::write(corpus.join(format!("frame-{frame}")), world.save()?).unwrap();
    }
    Ok(())
}
