//! A crowd under fire on a real street map.

use std::time::Instant;

use sidestep::level::TileMap;
use sidestep_cli::scenes::physics::Stage;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::skirmish::Skirmish;

use crate::play;

const SKIRMISH: Skirmish = Skirmish { seconds: 20.0, agents: 50, grenades: 20, vehicles: 4 };

#[test]
#[ignore = "needs the public maps; set SIDESTEP_DATA"]
fn a_crowd_takes_under_a_quarter_of_the_damage() {
    let path = sidestep_cli::public_data("grids/Berlin_0_256.map").unwrap();
    let stage = Stage::from_tiles(TileMap::load_moving_ai(path, 0.5).unwrap()).unwrap();
    let mut missed = Vec::new();
    for seed in 0..8 {
        let scene = SKIRMISH.generate(&stage, seed).unwrap();
        let heedless = play(&scene, PolicyName::None).damage();
        let start = Instant::now();
        let careful = play(&scene, PolicyName::Sidestep).damage();
        let speed = SKIRMISH.seconds / start.elapsed().as_secs_f32();
        println!(
            "seed {seed}: damage {careful:.0}, against {heedless:.0} for `none`; {speed:.0} × real time"
        );
        if careful >= heedless / 4.0 {
            missed.push(seed);
        }
    }
    assert!(missed.is_empty(), "too much damage with the seeds {missed:?}");
}

#[test]
fn every_generated_threat_hits_an_agent_that_ignores_it() {
    let stage =
        Stage::from_tiles(TileMap::from_rows(20.0, &["...", ".#.", "..."]).unwrap()).unwrap();
    let skirmish = Skirmish { seconds: 8.0, agents: 10, grenades: 4, vehicles: 2 };
    let outcome = play(&skirmish.generate(&stage, 1).unwrap(), PolicyName::None);
    let hurts = outcome.agents.iter().flat_map(|agent| &agent.hurts);
    let causes: std::collections::BTreeSet<_> = hurts.filter_map(|hurt| hurt.by).collect();
    assert_eq!(causes.len(), 6);
}
