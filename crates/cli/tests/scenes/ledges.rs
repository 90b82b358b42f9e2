//! Simulated bodies take drops, climbs and a scenario's links.

use std::path::Path;

use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;

use crate::play;

/// A dock from x = 0 to 10, and the ground from there to 20.
fn dock(height: f32, fields: &str) -> anyhow::Result<Scene> {
    let level = format!(
        "Boxes([(min: (0, -1, 0), max: (20, 0, 8)), (min: (0, 0, 0), max: (10, {height}, 8))])"
    );
    Scene::parse(&format!("Scenario(seconds: 20, level: {level}, {fields})"), Path::new("test.ron"))
}

fn arrives(height: f32, body: &str, up: bool, links: &str) -> bool {
    let top = format!("(5, {height}, 4)");
    let [from, to] = if up { ["(15, 0, 3)", &top] } else { [&top, "(15, 0, 3)"] };
    let fields = format!(
        r#"links: [{links}], profiles: {{"p": (body: ({body}))}}, expect: [Arrives("a", 20), Unhurt("a")],
        agents: [(name: "a", at: {from}, profile: "p", go_to: {to})]"#
    );
    play(&dock(height, &fields).unwrap(), PolicyName::Sidestep).failed.is_empty()
}

#[test]
fn bodies_of_any_speed_drop_and_climb_as_far_as_their_profiles_say() {
    for body in ["", "speed: 1,", "speed: 8, acceleration: 8,", "turn_deg_per_s: 120,"] {
        assert!(arrives(1.1, body, false, ""), "{body}");
        assert!(!arrives(1.1, body, true, "") && !arrives(2.4, body, false, ""), "{body}");
        assert!(arrives(2.4, &format!("{body} drop: 2.5"), false, ""), "{body}");
        assert!(arrives(1.6, &format!("{body} climb: 2"), true, ""), "{body}");
    }
}

#[test]
fn a_scenario_lists_links() {
    let ladder = "(from: (10.6, 0, 6), to: (9.4, 5, 6), seconds: 3";
    assert!(arrives(5.0, "", true, &format!("{ladder})")));
    assert!(!arrives(5.0, "", false, &format!("{ladder})")));
    assert!(arrives(5.0, "", false, &format!("{ladder}, both_ways: true)")));
    let error =
        dock(5.0, "links: [(from: (10.6, 0, 6), to: (9, 50, 6), seconds: 3)]").err().unwrap();
    assert!(
        format!("{error:#}").contains("link 1: `to` [9, 50, 6] is not on a floor"),
        "{error:#}"
    );
}
