//! Grenades and vehicles that name a threat kind.

use sidestep::glam::Vec3;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;

use crate::{assert_near, play, scenario, watch};

/// Writes a kind, and gives `fields` with its path in place of `KIND`.
fn with_kind(kind: &str, fields: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kind.ron");
    std::fs::write(&path, format!("(version: 1, {kind})")).unwrap();
    (folder, scenario(&fields.replace("KIND", &format!("{path:?}"))))
}

/// A grenade's place on each tick, and whether it exploded.
fn flight(fuse: &str, physics: &str, throw: &str) -> (Vec<Vec3>, bool) {
    let kind = format!(
        "projectile: (fuse: {fuse}, lifetime: 3, blast: (radius: 1, damage: 1), physics: ({physics}))"
    );
    let (_folder, text) =
        with_kind(&kind, &format!(r#"grenades: [(name: "g", kind: KIND, {throw})]"#));
    let (outcome, states) = watch(&text);
    let path = states.iter().filter_map(|it| Some(it.grenades[0]?.position)).collect();
    (path, outcome.explosions[0].is_some())
}

#[test]
fn the_shipped_frag_is_the_plain_grenade() {
    let throw = |rest| {
        scenario(&format!(
            r#"agents: [(name: "a", at: (9, 0, 20))],
        grenades: [(name: "g", at: (5, 1, 20), velocity: (3, 2, 0), {rest})]"#
        ))
    };
    let plain = watch(&throw("fuse: 3, blast_radius: 5")).0;
    assert!(plain.damage() > 0.0);
    assert_eq!(watch(&throw(r#"kind: "frag""#)).0, plain);
    assert_eq!(watch(&throw(r#"kind: "frag", fuse: 2"#)).0.agents[0].hurts[0].time, 2.0);
}

#[test]
fn a_kind_sets_damage_falloff_and_size() {
    let agent = r#"agents: [(name: "a", at: (10, 0, 20))]"#;
    let blast = "projectile: (fuse: Timed(0), blast: (radius: 4, damage: 60, falloff: Quadratic))";
    let (_folder, text) = with_kind(
        blast,
        &format!(r#"{agent}, grenades: [(name: "g", kind: KIND, at: (12.3, 1, 20))]"#),
    );
    assert_near(watch(&text).0.damage(), 60.0 / 4.0, 1e-3);
    let wide = "vehicle: (damage: 30, size: (6, 2, 4))";
    let (_folder, text) = with_kind(
        wide,
        &format!(r#"{agent}, vehicles: [(name: "v", kind: KIND, at: (7, 0, 5), speed: 5)]"#),
    );
    assert_eq!(watch(&text).0.damage(), 30.0);
}

#[test]
fn fuses_that_wait_for_a_touch() {
    // It falls for 1 s, and its first rebound takes 0.8 s.
    let drop = "at: (5, 4.955, 20), velocity: (2, 0, 0)";
    for (fuse, seconds) in [("Impact", 1.0), ("Bounces(2)", 1.8)] {
        let (path, exploded) = flight(fuse, "", drop);
        assert!(exploded);
        assert_near((path.len() - 1) as f32 / 60.0, seconds, 0.06);
    }
    let (path, exploded) = flight("Sticky(2.5)", "", drop);
    assert!(exploded && path.len() == 151 && path[150].distance(Vec3::new(7.0, 0.05, 20.0)) < 0.1);
    let (path, exploded) = flight("Impact", "gravity: (0, 0, 0)", drop);
    assert!(!exploded && path.len() == 180);
}

#[test]
fn drag_wind_and_the_scaled_bounce_follow_their_laws() {
    let drift = "gravity: (0, 0, 0), linear_damping: 1, wind: (2, 0, 0)";
    let (path, _) = flight("Timed(2)", drift, "at: (5, 2, 20)");
    assert_near(path[120].x - 5.0, 2.0 * (1.0 + (-2.0_f32).exp()), 0.05);
    let (path, _) = flight("Timed(2)", "bounce: Scaled", "at: (5, 4.955, 20), velocity: (2, 0, 0)");
    assert_near((path[100].x - path[70].x) * 2.0, 0.4 * 2.0, 0.02);
}

#[test]
fn agents_dodge_a_rocket_unless_their_profile_ignores_its_tag() {
    let rocket = r#"tags: ["rocket"], projectile: (fuse: Impact, blast: (radius: 4, damage: 80),
        physics: (gravity: (0, 0, 0)))"#;
    let (_folder, text) = with_kind(
        rocket,
        r#"profiles: {"deaf": (threats: (tags: {"rocket": 0}))},
        agents: [(name: "a", at: (18, 0, 6)), (name: "b", at: (18, 0, 4), profile: "deaf")],
        grenades: [(name: "g", kind: KIND, at: (2, 1, 5), velocity: (10, 0, 0))]"#,
    );
    let outcome = play(&Scene::parse(&text, "s.ron".as_ref()).unwrap(), PolicyName::Sidestep);
    assert!(outcome.agents[0].hurts.is_empty() && outcome.agents[1].damage() > 30.0, "{outcome:?}");
}

#[test]
fn capsules_tumble_where_balls_roll_straight() {
    let end = |physics: &str, kind: &str| {
        let throw = format!(
            r#"(name: "g", at: (5, 1, 20), velocity: (5, 2, 0), spin: (4, 0, 6), fuse: 3, blast_radius: 1, {kind})"#
        );
        let (outcome, states) = watch(&scenario(&format!("{physics} grenades: [{throw}]")));
        assert!(states[10].grenades[0].unwrap().rotation.to_axis_angle().1 > 0.9);
        outcome.explosions[0].unwrap()
    };
    let untold = end("physics: (capsules: true, restitution: 0.3, friction: 0.6),", "");
    assert_eq!(untold, end("", r#"kind: "canister""#));
    assert!((0.03..0.071).contains(&untold.y) && untold.distance(end("", "")) > 0.5, "{untold}");
}

#[test]
fn grenades_meet_vehicles_that_stand_or_are_solid() {
    let end = |truck: &str, fuse: &str| {
        let kind = format!("projectile: (fuse: {fuse}(2), blast: (radius: 1, damage: 1))");
        let things = format!(
            r#"vehicles: [(name: "t", at: (8, 0, 20), heading_deg: 90, {truck})],
            grenades: [(name: "g", kind: KIND, at: (9, 1.2, 25), velocity: (0, 1, -10))]"#
        );
        let (_folder, text) = with_kind(&kind, &things);
        watch(&text).0.explosions[0].unwrap()
    };
    assert!(end("speed: 0", "Timed").z > 22.0);
    assert!(end("speed: 3", "Timed").z < 15.0);
    assert!(end("speed: 3, solid: true", "Timed").z > 22.0);
    // It sticks after 0.4 s, and rides for the other 1.6.
    let stuck = end("speed: 3, solid: true", "Sticky");
    assert!((stuck.x - 13.8).abs() < 0.2 && (stuck.z - 21.05).abs() < 0.1, "{stuck}");
}
