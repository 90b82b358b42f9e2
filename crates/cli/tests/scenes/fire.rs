//! Shots, guns and cover against the rules of damage, and under the library's advice.

use std::path::Path;

use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;

use crate::{assert_near, play, scenario, watch};

fn advised(text: &str) -> sidestep_cli::scenes::sim::Outcome {
    play(&Scene::parse(text, Path::new("test.ron")).unwrap(), PolicyName::Sidestep)
}

#[test]
fn a_shot_hurts_the_first_body_in_its_way_but_not_its_owner() {
    let text = scenario(
        r#"agents: [
            (name: "owner", at: (2, 0, 20)), (name: "first", at: (14, 0, 20)),
            (name: "second", at: (18, 0, 20)),
        ],
        shots: [
            (name: "low", at: (2, 1, 20), velocity: (10, 0, 0), damage: 30, owner: "owner"),
            (name: "high", at: (3, 2, 20), velocity: (10, 0, 0)),
        ]"#,
    );
    let (outcome, _) = watch(&text);
    assert_eq!(outcome.agents.iter().map(|it| it.damage()).collect::<Vec<_>>(), [0.0, 30.0, 0.0]);
    assert_near(outcome.agents[1].hurts[0].time, (12.0 - 0.35) / 10.0, 0.02);
    assert_eq!(advised(&text).damage(), 0.0);
}

#[test]
fn a_gun_hurts_by_the_second_whom_it_sees() {
    let (outcome, _) = watch(&scenario(
        r#"agents: [
            (name: "seen", at: (19, 0, 14)), (name: "hidden", at: (24, 0, 11)),
            (name: "aside", at: (5, 0, 12)), (name: "far", at: (22, 0, 28)),
        ],
        guns: [(
            name: "gun", at: (18, 1.4, 2), heading_deg: 20, cone_deg: 40, range: 20,
            damage_per_second: 10, seconds: 4, bursts: (1, 0.5),
        )]"#,
    ));
    assert_near(outcome.agents[0].damage(), 30.0, 0.2);
    assert_eq!(outcome.damage(), outcome.agents[0].damage());
}

#[test]
fn cover_is_taken_only_where_there_is_some() {
    let takes = |within: f32| {
        let outcome = advised(&scenario(&format!(
            r#"agents: [(
                name: "guard", at: (18, 0, 14),
                take_cover: (from: [(18, 1.6, 2)], sees: [(5, 1.6, 25)], within: {within}),
            )]"#
        )));
        outcome.agents[0].done_at.is_some()
    };
    // The shadow's edge passes (20, 10) and (21, 14).
    assert!(takes(5.0) && !takes(2.5));
}
