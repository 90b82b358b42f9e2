//! A behavior written by the game and tuned from the profile: a wounded soldier goes to the medic.

use sidestep::behavior::{Context, CustomBehavior, Proposal};
use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::{Motion, Profile, Settings, World};

const PROFILE: &str = r#"Profile(
    version: 1,
    extends: "soldier",
    custom: {
        "see_medic": (
            // Beats an order (priority 1) below half health, but never a dodge (priority 3).
            choice: (priority: 2, curves: [(input: Fact("health"), points: [(0, 1), (100, 0)])]),
            settings: {"limp": 0.4},
        ),
    },
)"#;

struct SeeMedic {
    tent: Vec3,
}

impl CustomBehavior for SeeMedic {
    fn propose(&self, context: &Context) -> Option<Proposal> {
        let mut proposal = Proposal::go_to(self.tent);
        proposal.pace = context.setting("limp")?;
        context.danger.seconds_until_unsafe(self.tent).ok()?.is_none().then_some(proposal)
    }
}

fn main() -> sidestep::Result<()> {
    let camp = TileMap::from_rows(5.0, &["........"; 4])?;
    let mut world = World::new(Level::from_tiles(camp)?, Settings::default())?;
    world.add_behavior("see_medic", SeeMedic { tent: vec3(3.0, 0.0, 3.0) })?;
    let profile = world.add_profile(Profile::parse(PROFILE)?);
    let mut feet = vec3(10.0, 0.0, 10.0);
    let soldier = world.add_agent(profile, feet)?;
    world.go_to(soldier, vec3(38.0, 0.0, 10.0))?;

    for health in [90.0, 60.0, 30.0] {
        world.set_fact(soldier, "health", health)?;
        for _ in 0..60 {
            world.observe(soldier, Motion::at(feet))?;
            world.update(1.0 / 60.0)?;
            feet += world.advice(soldier).map_or(Vec3::ZERO, |advice| advice.velocity / 60.0);
        }
        println!("At {health} health:");
        for entry in world.considered(soldier) {
            println!("  {:?} scored {:.1}: {:?}", entry.behavior, entry.score, entry.standing);
        }
    }
    Ok(())
}
