//! A server runs the agents, and sends clients their advice and events whenever an action begins.

use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::predict::Projectile;
use sidestep::{Advice, AgentId, Event, Motion, Profile, Settings, World};

type Packet = (Vec<(AgentId, Option<Advice>)>, Vec<Event>);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = Level::from_tiles(TileMap::from_rows(5.0, &["......"; 6])?)?;
    let mut world = World::new(level, Settings::default())?;
    let soldier = world.add_profile(Profile::shipped("soldier")?);
    let mut position = vec3(15.0, 0.0, 15.0);
    let guard = world.add_agent(soldier, position)?;
    world.add_threat(Projectile::grenade(vec3(14.0, 0.1, 16.0), Vec3::ZERO, 2.5, 5.0))?;

    let (dt, mut sent) = (1.0 / 60.0, None);
    for _ in 0..240 {
        world.observe(guard, Motion::at(position))?;
        world.update(dt)?;
        let advice = world.advice(guard).copied();
        position += advice.map_or(Vec3::ZERO, |advice| advice.velocity) * dt;

        // The game replicates positions as it always does. Clients need advice only to animate.
        let action = advice.map(|advice| advice.action_id);
        let changed = std::mem::replace(&mut sent, action) != action;
        if changed || !world.events().is_empty() {
            let packet: Packet =
                (Vec::from_iter(changed.then_some((guard, advice))), world.events().to_vec());
            client(&postcard::to_allocvec(&packet)?)?;
        }
    }
    Ok(())
}

fn client(bytes: &[u8]) -> postcard::Result<()> {
    let (advice, events): Packet = postcard::from_bytes(bytes)?;
    println!("{} bytes", bytes.len());
    for (agent, advice) in advice {
        match advice {
            Some(it) => println!("  {agent:?}: play {:?} from {:.2} s", it.action, it.action_start),
            None => println!("  {agent:?}: back to the game's own animation"),
        }
    }
    events.iter().for_each(|event| println!("  {:?}: {:?}", event.agent, event.kind));
    Ok(())
}
