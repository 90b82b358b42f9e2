//! Grenades, vehicles and players against mechanics and the rules of damage.

use sidestep::glam::Vec3;

use crate::{assert_near, scenario, watch};

#[test]
fn a_blast_falls_off_to_the_capsule_and_a_wall_stops_it() {
    let (outcome, _) = watch(&scenario(
        r#"agents: [
            (name: "near", at: (17, 0, 9)), (name: "hidden", at: (22, 0, 10.5)),
            (name: "far", at: (13, 0, 9)),
        ],
        grenades: [(name: "g", at: (19, 1, 9), fuse: 0, blast_radius: 5, start: 1)]"#,
    ));
    assert_near(outcome.agents[0].damage(), 100.0 * (1.0 - 1.7 / 5.0), 1e-3);
    assert_eq!(outcome.agents[0].hurts[0].time, 1.0);
    assert_eq!(outcome.damage(), outcome.agents[0].damage());
}

#[test]
fn a_throw_follows_a_parabola_and_rebounds_by_its_restitution() {
    let (_, states) = watch(&scenario(
        r#"grenades: [(name: "g", at: (5, 5.05, 20), velocity: (2, 0, 0), fuse: 3, blast_radius: 1)]"#,
    ));
    let path: Vec<Vec3> = states.iter().filter_map(|it| Some(it.grenades[0]?.position)).collect();
    assert_eq!(path.len(), 181);
    assert!(path[30].abs_diff_eq(Vec3::new(6.0, 5.05 - 9.81 / 8.0, 20.0), 0.02), "{}", path[30]);
    let rebound = path[65..].iter().fold(0.0, |top, at| at.y.max(top));
    assert_near(rebound - 0.05, 5.0 * 0.4 * 0.4, 0.08);
}

#[test]
fn a_ball_does_not_trip_on_joints_in_the_floor() {
    let end = |rows: &str| {
        let text = format!(
            r#"(seconds: 3, level: Tiles(size: 2, rows: {rows}),
            grenades: [(name: "g", at: (1, 0.05, 3), velocity: (8, 0, 0), fuse: 3, blast_radius: 1)])"#
        );
        watch(&text).0.explosions[0].unwrap()
    };
    let whole = end(r#"["............", "............", "............"]"#);
    let pitted = end(r#"["._._._._._._", "............", "_._._._._._."]"#);
    // It rolls 12 m. Tripping costs meters; passing from block to block, a tick of friction.
    assert!(whole.distance(pitted) < 0.25, "{whole} and {pitted}");
}

#[test]
fn a_fast_throw_stays_on_its_side_of_a_wall() {
    let (outcome, _) = watch(&scenario(
        r#"grenades: [(name: "g", at: (15, 1, 5), velocity: (100, 0, 0), fuse: 0.2, blast_radius: 1)]"#,
    ));
    assert!(outcome.explosions[0].unwrap().x < 20.0);
}

#[test]
fn a_vehicle_drives_a_circle_and_hurts_once() {
    let (outcome, states) = watch(&scenario(
        r#"agents: [(name: "on", at: (14, 0, 20)), (name: "inside", at: (10, 0, 20))],
        vehicles: [(name: "v", at: (6, 0, 20), speed: 12.566371, turn_deg_per_s: 180)]"#,
    ));
    // Its radius is speed / turn rate = 4 m, and a rising heading bends +Z toward +X.
    for state in &states {
        let angle = std::f32::consts::PI * state.time();
        let expected = Vec3::new(10.0 - 4.0 * angle.cos(), 0.0, 20.0 + 4.0 * angle.sin());
        assert!(state.vehicles[0].unwrap().position.abs_diff_eq(expected, 1e-3));
    }
    assert_eq!([outcome.agents[0].damage(), outcome.agents[1].damage()], [100.0, 0.0]);
}

#[test]
fn a_vehicle_stops_at_a_wall_and_is_then_harmless_and_solid() {
    let (outcome, states) = watch(&scenario(
        r#"agents: [(name: "late", at: (18, 0, 20), go_to: (18, 0, 2))],
        vehicles: [(name: "v", at: (8, 0, 5), heading_deg: 90, speed: 10, start: 0.5)]"#,
    ));
    assert!(states[29].vehicles[0].is_none() && states[30].vehicles[0].is_some());
    assert_near(states[240].vehicles[0].unwrap().position.x, 20.0 - 4.5 / 2.0, 0.05);
    assert_eq!(outcome.damage(), 0.0);
    assert_near(states[240].agents[0].position.z, 5.0 + 1.0 + 0.3, 0.01);
}

#[test]
fn a_small_fast_vehicle_skips_nobody() {
    let (outcome, _) = watch(&scenario(
        r#"agents: [(name: "a", at: (11.5, 0, 20))],
        vehicles: [(name: "v", at: (1, 0, 20), heading_deg: 90, speed: 180, size: (1, 1, 0.5))]"#,
    ));
    assert_eq!(outcome.damage(), 100.0);
}

#[test]
fn a_player_runs_its_legs_and_then_stands() {
    let (_, states) = watch(&scenario(
        r#"players: [(name: "p", speed: 2, path: [(1, 0, 1), (4, 0, 1), (4, 0, 1), (4, 0, 4)])]"#,
    ));
    let at = |tick: usize| (states[tick].players[0].position, states[tick].players[0].velocity);
    assert_eq!(at(120), (Vec3::new(4.0, 0.0, 2.0), Vec3::Z * 2.0));
    assert_eq!(at(240), (Vec3::new(4.0, 0.0, 4.0), Vec3::ZERO));
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let (outcome, _) = watch(&scenario(
        r#"agents: [
            (name: "void", at: (-5, 0, 5)), (name: "slow", at: (1, 0, 20), go_to: (11, 0, 20)),
            (name: "hunter", at: (1, 0, 1), chase: "p"),
        ],
        players: [(name: "p", speed: 0, path: [(11, 0, 1)])],
        expect: [
            HurtAtMost("void", 100), Arrives("slow", 2.3), Catches("hunter", 2.2),
            Unhurt("void"), HurtAtMost("void", 99), StaysPut("slow"), Arrives("slow", 2.1),
            Catches("hunter", 2),
        ]"#,
    ));
    let failed: Vec<_> = outcome.failed.iter().map(|it| it.split(':').next().unwrap()).collect();
    let expected = [
        r#"Unhurt("void")"#,
        r#"HurtAtMost("void", 99.0)"#,
        r#"StaysPut("slow")"#,
        r#"Arrives("slow", 2.1)"#,
        r#"Catches("hunter", 2.0)"#,
    ];
    assert_eq!(failed, expected);
}
