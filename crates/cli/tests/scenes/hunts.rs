//! Throws on rapier, and players who dodge, flee and hide.

use std::path::Path;

use sidestep::glam::vec3;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;

use crate::{assert_near, play, scenario, watch};

fn parse(fields: &str) -> anyhow::Result<Scene> {
    Scene::parse(&scenario(fields), Path::new("test.ron"))
}

const THROWER: &str = r#"agents: [(
    name: "a", at: (14, 0, 4), throw_at: (target: "p", max_speed: 15, fuse: 3, blast_radius: 4),
)],"#;

#[test]
fn a_throw_goes_off_at_a_player_round_a_corner() {
    let fields = format!(
        r#"{THROWER} players: [(name: "p", speed: 0, path: [(24, 0, 12)])], expect: [Deals("a", 60), Unhurt("a")]"#
    );
    let scene = parse(&fields).unwrap();
    let outcome = play(&scene, PolicyName::Sidestep);
    assert_eq!(outcome.failed, [""; 0]);
    let grenade = &outcome.grenades[0];
    assert!(grenade.name == "a_grenade" && grenade.velocity.length() <= 15.001, "{grenade:?}");
    assert!(grenade.at.distance(vec3(14.0, 1.6, 4.0)) < 0.01);
    assert_near(outcome.players[0][0].time - grenade.start, 3.0, 0.02);
    assert_eq!(play(&scene, PolicyName::None).failed, [r#"Deals("a", 60.0): dealt 0.0 damage"#]);
}

#[test]
fn a_throw_needs_its_player_and_its_grenade_a_name_of_its_own() {
    let fault =
        |fields: &str| format!("{:#}", parse(&format!("{THROWER} {fields}")).err().unwrap());
    assert!(fault("").contains(r#"`target` names "p""#));
    let players = r#"players: [(name: "p", speed: 0, path: [(9, 0, 9)]), (name: "a_grenade", speed: 0, path: [(3, 0, 9)])]"#;
    assert!(fault(players).contains("used twice"));
}

#[test]
fn a_player_takes_a_blast_unless_they_dodge() {
    let damage = |events: &str| {
        let (outcome, _) = watch(&scenario(&format!(
            r#"players: [(name: "p", speed: 4.5, path: [(10, 0, 20)])], events: [{events}],
            grenades: [(name: "g", at: (12, 0.05, 20), fuse: 2, blast_radius: 5)]"#
        )));
        outcome.damage_to_player(0)
    };
    assert_near(damage(""), 100.0 * (1.0 - (2.0f32.hypot(0.25) - 0.3) / 5.0), 0.5);
    assert_eq!(damage(r#"(time: 0, who: "p", does: Dodge)"#), 0.0);
}

#[test]
fn a_player_flees_only_what_they_see_and_can_hide() {
    let end = |agent: &str, does: &str| {
        let (_, states) = watch(&scenario(&format!(
            r#"agents: [(name: "a", at: {agent})], events: [(time: 0.1, who: "p", does: {does})],
            players: [(name: "p", speed: 3, path: [(15, 0, 12), (15, 0, 24)])]"#
        )));
        states.last().unwrap().players[0].position
    };
    assert!(end("(15, 0, 2)", "Flee(seconds: 9)").distance(vec3(15.0, 0.0, 24.0)) < 0.1);
    assert!(end("(15, 0, 26)", "Flee(seconds: 9)").distance(vec3(15.0, 0.0, 26.0)) > 15.0);
    // The wall's corner is at (20, 10), so its shadow from (19, 1) lies beyond this line.
    let hidden = end("(19, 0, 1)", "Hide(within: 15)");
    assert!(hidden.x > 19.0 + (hidden.z - 1.0) / 9.0, "{hidden}");
}

#[test]
fn the_demos_hold_their_expectations() {
    for text in [include_str!("../../demos/hunt.ron"), include_str!("../../demos/gunfire.ron")] {
        let scene = Scene::parse(text, Path::new("demo")).unwrap();
        assert_eq!((play(&scene, PolicyName::Sidestep).failed, scene.warnings()), (vec![], vec![]));
    }
}
