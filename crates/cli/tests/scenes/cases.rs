//! The scenarios in `cases/`: the library passes them, and ignoring threats does not.

use std::path::Path;

use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;

use crate::play;

/// These guard against needless dodging, or hold no threat, so they pass with no dodging at all.
const HARMLESS: [&str; 8] = [
    "attic_stairs",
    "inside_out",
    "behind_a_wall",
    "cross_in_time",
    "tag_case",
    "goal_at_wall",
    "pacing_player",
    "slow_turner_falls",
];

fn check(name: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenes/cases");
    let scene = Scene::load(&folder.join(name).with_extension("ron")).unwrap();
    assert_eq!(play(&scene, PolicyName::None).failed.is_empty(), HARMLESS.contains(&name));
    let outcome = play(&scene, PolicyName::Sidestep);
    assert!(outcome.failed.is_empty(), "{outcome:#?}");
}

macro_rules! cases {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            check(stringify!($name));
        })*
    };
}

cases! {
    behind_a_wall chase_past_a_grenade cross_in_time cut_off far_door grenade_in_the_door ledge
    no_way_out oncoming past_the_grenade reversing ricochet take_cover turning underfoot
    wait_then_cross crossfire_1 crossfire_2 crossfire_3 crossfire_4 crossfire_5 crossfire_6
    long_fuse alley train_on_bridge player_on_crate goal_at_wall pacing_player slow_turner_falls
    tag_case step_off_platform attic_stairs inside_out
}
