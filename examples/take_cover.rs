//! A guard hides from a gunner, keeps a door in sight, and moves when the gunner comes round.

use sidestep::danger::{Bursts, LineOfFire};
use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::position::{Points, PositionQuery};
use sidestep::{EventKind, Motion, Profile, Settings, World};

const DT: f32 = 1.0 / 60.0;

fn main() -> sidestep::Result<()> {
    let rows = ["..........", "..........", "....#.....", "..........", "..........", ".........."];
    let mut world =
        World::new(Level::from_tiles(TileMap::from_rows(2.0, &rows)?)?, Settings::default())?;
    let profile = world.add_profile(Profile::shipped("reference")?);
    let (mut feet, mut velocity) = (vec3(13.0, 0.0, 9.0), Vec3::ZERO);
    let guard = world.add_agent(profile, feet)?;

    // A designer's own query comes from `PositionQuery::load`.
    let cover = PositionQuery::shipped("cover")?;
    let door = vec3(19.0, 1.5, 1.0);
    for muzzle in [vec3(1.0, 1.5, 5.0), vec3(9.0, 1.5, 11.5)] {
        let fire = LineOfFire::new(muzzle, feet - muzzle, 0.15, 30.0, 40.0);
        let gun = world.add_threat(fire.in_bursts(Bursts::new(1.0, 1.5)).during(0.5, 60.0))?;
        world.take_position(guard, &cover, &Points::new(&[muzzle], &[door]))?;
        for _ in 0..300 {
            world.observe(guard, Motion::new(feet, velocity))?;
            world.update(DT)?;
            for event in world.events() {
                println!("{:.2} s: {:?}", world.time(), event.kind);
                if let (EventKind::PositionTaken, Some(position)) =
                    (event.kind, world.position_of(guard))
                {
                    println!("    {position}");
                }
            }
            let wanted = world.advice(guard).map_or(Vec3::ZERO, |advice| advice.velocity);
            velocity = velocity.move_towards(wanted, 30.0 * DT);
            feet += velocity * DT;
        }
        world.remove(gun)?;
    }
    Ok(())
}
