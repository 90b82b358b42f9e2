//! Lobs a grenade over a wall, and prints the arc that a game would draw.

use sidestep::glam::Vec3;
use sidestep::level::{Level, TileMap};
use sidestep::predict::ThreatKind;

fn main() -> sidestep::Result<()> {
    let level = Level::from_tiles(TileMap::from_rows(1.0, &["......#...........#"; 5])?)?;
    let (hand, target) = (Vec3::new(1.0, 1.5, 2.5), Vec3::new(11.0, 0.0, 2.5));
    let mut grenade = ThreatKind::shipped("frag")?.projectile(hand, Vec3::ZERO)?;

    // The low arc hits the wall, so this is the high one.
    let Some(shot) = grenade.aim(&level, 11.0, target, Vec3::ZERO)?.clear_shot() else {
        println!("there is no way to get it there");
        return Ok(());
    };
    println!("throw at {:.2} m/s to land after {:.2} s", shot.velocity, shot.time);

    grenade.velocity = shot.velocity;
    let forecast = grenade.forecast(&level)?;
    for point in forecast.arc() {
        println!("  {point:.2}");
    }
    for bounce in forecast.bounces() {
        println!("bounces at {:.2} after {:.2} s", bounce.position, bounce.time);
    }
    if let Some(explosion) = forecast.explosion() {
        println!("goes off at {:.2}, give or take {:.2} m", explosion.position, explosion.spread);
    }
    Ok(())
}
