//! A game that keeps its own pathfinder, perception and behavior tree. Sidestep only watches the
//! path, and answers go, wait or detour.

use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::predict::Vehicle;
use sidestep::{Advice, Motion, PathAnswer, Profile, Settings, World};

const DT: f32 = 1.0 / 60.0;
const WALK: f32 = 2.0;

struct Npc {
    feet: Vec3,
    /// The corners that are left, from the game's own pathfinder.
    path: Vec<Vec3>,
}

/// The game's behavior tree: a selector whose first branches listen to Sidestep.
fn tick(npc: &mut Npc, advice: Option<&Advice>) -> (&'static str, Vec3) {
    match advice.map(|advice| (advice.path, advice.velocity)) {
        Some((Some(PathAnswer::Wait), _)) => ("waits", Vec3::ZERO),
        Some((Some(PathAnswer::Detour) | None, velocity)) => ("takes the advice", velocity),
        _ => patrol(npc),
    }
}

fn patrol(npc: &mut Npc) -> (&'static str, Vec3) {
    npc.path.retain(|corner| corner.distance(npc.feet) > 0.1);
    let toward = |corner: &Vec3| ("patrols", (*corner - npc.feet).normalize() * WALK);
    npc.path.first().map_or(("rests", Vec3::ZERO), toward)
}

fn main() -> sidestep::Result<()> {
    let street = TileMap::from_rows(4.0, &["..............."; 5])?;
    let mut world = World::new(Level::from_tiles(street)?, Settings::default())?;
    let profile = world.add_profile(Profile::parse("(senses: (perception: Game))")?);

    let mut npc = Npc {
        feet: vec3(30.0, 0.0, 5.0),
        path: vec![vec3(30.0, 0.0, 15.0), vec3(34.0, 0.0, 15.0)],
    };
    let agent = world.add_agent(profile, npc.feet)?;
    world.follow(agent, &npc.path, WALK)?;

    let heading = std::f32::consts::FRAC_PI_2;
    let truck =
        world.add_threat(Vehicle::new(vec3(4.0, 0.0, 10.0), heading, 10.0, vec3(2.0, 1.6, 4.5)))?;
    world.notice(agent, truck)?; // The game's own perception has seen it.

    let mut last = "";
    for _ in 0..600 {
        world.observe(agent, Motion::at(npc.feet))?;
        world.update(DT)?;
        let (doing, velocity) = tick(&mut npc, world.advice(agent));
        npc.feet += velocity * DT;
        if std::mem::replace(&mut last, doing) != doing {
            println!(
                "{:.2} s, at ({:.1}, {:.1}): it {doing}",
                world.time(),
                npc.feet.x,
                npc.feet.z
            );
        }
    }
    Ok(())
}
