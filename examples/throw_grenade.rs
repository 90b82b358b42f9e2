//! A soldier lobs a grenade at a player behind a wall.

use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::predict::Projectile;
use sidestep::{EventKind, Profile, Settings, Threat, World};

fn main() -> sidestep::Result<()> {
    let level = Level::from_tiles(TileMap::from_rows(2.0, &["......#...."; 5])?)?;
    let mut world = World::new(level, Settings::default())?;
    let profile = world.add_profile(Profile::shipped("veteran")?);
    let soldier = world.add_agent(profile, vec3(2.0, 0.0, 5.0))?;
    let player = world.add_player(vec3(16.0, 0.0, 4.0))?;

    let frag = Projectile::grenade(Vec3::ZERO, Vec3::ZERO, 3.0, 5.0);
    world.throw_at(soldier, player, &frag, 16.0)?;
    for _ in 0..180 {
        world.update(1.0 / 60.0)?;
        for event in world.events().to_vec() {
            match (event.kind, world.throw_of(event.agent)) {
                (EventKind::ThrowBegun(_), Some(Ok(throw))) => {
                    println!(
                        "{:?} after {:.1} s, to go off at {:.1}",
                        throw.style, throw.cook, throw.blast_at
                    );
                }
                (EventKind::Threw(_), Some(Ok(throw))) => {
                    // A game spawns its own body here too.
                    world.add_threat(Threat::new(throw.launch(&frag)).with_owner(soldier))?;
                    println!("thrown at {:.2} s", world.time());
                }
                (EventKind::NoThrow(_), Some(Err(why))) => println!("no throw: {why}"),
                _ => {}
            }
        }
    }
    Ok(())
}
