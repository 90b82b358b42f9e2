//! The oracle must be right about who can be caught.

use std::path::Path;

use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;

use super::draw::{self, Run};
use super::{chase, oracle};
use crate::trials::{Dice, Map};

#[test]
fn the_oracle_catches_exactly_when_it_can_reach_the_goal_in_time() {
    // The player runs 27 m. A hunter has 1 m of reach, and loses 0.3 m in speeding up.
    for (from_the_goal, possible) in [(27.4, true), (28.0, false)] {
        let text = format!(
            r#"(seconds: 6, level: Tiles(size: 40, rows: ["."]),
            agents: [(name: "hunter", at: (32, 0, {}), chase: "player")],
            players: [(name: "player", speed: 4.5, path: [(5, 0, 5), (32, 0, 5)])])"#,
            5.0 + from_the_goal
        );
        let scene = Scene::parse(&text, Path::new("yard.ron")).unwrap();
        assert_eq!(oracle::catch(&scene).unwrap().is_some(), possible);
        assert!(!chase(&scene, PolicyName::None, 0).unwrap().0);
    }
}

#[test]
fn players_keep_their_feet_on_the_ground_and_out_of_walls() {
    let map = Map::floors().unwrap();
    for number in 0..40 {
        let scene = draw::chase(&mut Dice::new(&map, 0, "test", number), 1, Run::Fickle).unwrap();
        assert_eq!(scene.warnings(), Vec::<String>::new());
        for leg in scene.script().players[0].path.windows(2) {
            let chest = leg[0].midpoint(leg[1]) + sidestep::glam::Vec3::Y;
            let ground = map.stage.solids.ground(chest, 1.3).map(|it| chest.y - it.height);
            assert!(ground.is_some_and(|depth| depth > 0.7), "scene {number}: {leg:?}");
        }
    }
}
