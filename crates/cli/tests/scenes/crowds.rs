//! The library's advice, followed by bodies that stop dead when they touch.

use std::path::Path;

use sidestep::glam::{Vec2, Vec3, Vec3Swizzles};
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim::{self, Outcome};
use sidestep_cli::scenes::state::State;

/// Plays a scenario on tiles of a meter, asserts its expectations, and keeps each tick.
#[track_caller]
fn check(rows: &[&str], seconds: f32, fields: &str) -> (Outcome, Vec<State>) {
    let level = format!("Tiles(size: 1, rows: {rows:?})");
    let text = format!("Scenario(seconds: {seconds}, bodies: Sticky, level: {level}, {fields})");
    let scene = Scene::parse(&text, Path::new("test.ron")).unwrap();
    let mut states = Vec::new();
    let mut policy = PolicyName::Sidestep.start(&scene, 0).unwrap();
    let outcome = sim::run_watched(&scene, policy.as_mut(), |state, _| {
        states.push(state.clone());
        Ok(())
    });
    let outcome = outcome.unwrap();
    assert!(outcome.failed.is_empty(), "{:?} in {text}", outcome.failed);
    (outcome, states)
}

/// Agents that walk between (x, z) places, each of which must arrive by some time.
fn walkers(profile: &str, trips: &[[f32; 4]], by: f32) -> String {
    let agent = |(n, [x, z, to_x, to_z]): (usize, &[f32; 4])| {
        format!(r#"(name: "{n}", profile: "p", at: ({x}, 0, {z}), go_to: ({to_x}, 0, {to_z})),"#)
    };
    let agents: String = trips.iter().enumerate().map(agent).collect();
    let expect: String = (0..trips.len()).map(|n| format!(r#"Arrives("{n}", {by}),"#)).collect();
    format!(r#"profiles: {{"p": ({profile})}}, agents: [{agents}], expect: [{expect}]"#)
}

fn contacts(outcome: &Outcome) -> u32 {
    outcome.agents.iter().map(|it| it.contacts).sum()
}

fn unhurt(outcome: &Outcome) -> bool {
    outcome.damage() == 0.0
}

const FIELD: [&str; 24] = ["........................"; 24];
const CORRIDOR: [&str; 5] = [
    ".....########.....",
    ".....########.....",
    "..................",
    ".....########.....",
    ".....########.....",
];

#[test]
fn bodies_of_any_size_and_handling_cross_a_circle_without_touching() {
    for body in ["radius: 0.3", "radius: 0.7", "acceleration: 6", "turn_deg_per_s: 240", "speed: 9"]
    {
        let trip = |n: u8| {
            let at = Vec2::from_angle(f32::from(n) * std::f32::consts::TAU / 8.0) * 8.0;
            [12.0 + at.x, 12.0 + at.y, 12.0 - at.x, 12.0 - at.y]
        };
        let trips: Vec<_> = (0..8).map(trip).collect();
        let (outcome, _) = check(&FIELD, 12.0, &walkers(&format!("body: ({body})"), &trips, 12.0));
        assert_eq!(contacts(&outcome), 0, "{body}");
    }
}

#[test]
fn a_small_body_passes_a_large_one_that_heeds_nobody() {
    let (outcome, _) = check(
        &FIELD,
        8.0,
        r#"profiles: {"ogre": (body: (radius: 1.5, speed: 2), character: (keep_apart: false))},
        agents: [(name: "a", at: (3, 0, 12), go_to: (21, 0, 12)),
            (name: "b", at: (18, 0, 12), go_to: (6, 0, 12), profile: "ogre")],
        expect: [Arrives("a", 5), Arrives("b", 6.2)]"#,
    );
    assert_eq!(contacts(&outcome), 0);
}

#[test]
fn two_that_meet_keep_to_their_right() {
    let trips = [[3.0, 12.0, 21.0, 12.0], [21.0, 12.0, 3.0, 12.0]];
    let (_, states) = check(&FIELD, 5.0, &walkers("", &trips, 4.4));
    let abreast = states.iter().find(|it| it.agents[0].position.x >= it.agents[1].position.x);
    let [east, west] = [0, 1].map(|index| abreast.unwrap().agents[index].position.z);
    // With Y up, +Z is to the right of one that faces +X.
    assert!(east > west + 0.6, "{east} {west}");
}

#[test]
fn groups_take_turns_where_only_one_fits_and_nobody_backs_out() {
    let east = [[1.0, 1.0, 17.0, 1.0], [2.0, 4.0, 17.0, 4.0], [1.0, 3.0, 16.0, 2.5]];
    let trips = [east, east.map(|[x, z, to_x, to_z]| [18.0 - x, z, 18.0 - to_x, to_z])].concat();
    let (outcome, states) = check(&CORRIDOR, 10.0, &walkers("", &trips, 10.0));
    assert_eq!(contacts(&outcome), 0);
    for state in states {
        let is_inside = |n: usize| (5.3..12.7).contains(&state.agents[n].position.x);
        assert!(!((0..3).any(is_inside) && (3..6).any(is_inside)), "at {}", state.time());
    }
}

#[test]
fn groups_that_meet_inside_a_bent_corridor_sort_themselves_out() {
    let rows = [
        "....#####",
        ".........",
        "....####.",
        "########.",
        "########.",
        "#####....",
        "#####....",
        "#####....",
    ];
    let trips =
        [[5.0, 1.5, 5.6, 5.6], [6.0, 1.5, 5.6, 7.2], [8.5, 4.5, 1.0, 0.6], [8.5, 3.5, 1.0, 2.4]];
    check(&rows, 15.0, &walkers("", &trips, 15.0));
}

#[test]
fn one_against_an_endless_stream_gets_its_turn() {
    let rows = [0, 1, 2, 3, 4].map(|row| ".".repeat(70) + CORRIDOR[row] + &".".repeat(12));
    let stream = (0..45)
        .map(|n| [74.0 - 1.6 * n as f32, 2.5, 99.0 - (n / 4) as f32, 0.7 + (n % 4) as f32 * 1.2]);
    let trips: Vec<_> = [[87.0, 1.0, 72.0, 0.6]].into_iter().chain(stream).collect();
    let (outcome, _) =
        check(&rows.each_ref().map(String::as_str), 40.0, &walkers("", &trips, 40.0));
    // The stream alone takes 16 s to come by.
    assert!(outcome.agents[0].done_at < Some(11.0), "{:?}", outcome.agents[0]);
}

#[test]
fn the_endangered_go_first() {
    let (outcome, _) = check(
        &CORRIDOR,
        9.0,
        r#"agents: [(name: "in", at: (4, 0, 2.5), go_to: (17, 0, 2.5), profile: "deaf"),
            (name: "out", at: (14, 0, 2.5))],
        profiles: {"deaf": (dodge: (enabled: false), body: (speed: 2))},
        grenades: [(name: "g", at: (16, 0.05, 2.5), fuse: 3, blast_radius: 8)]"#,
    );
    assert_eq!(outcome.agents[1].damage(), 0.0);
}

#[test]
fn an_idle_agent_steps_out_of_the_only_way_and_goes_back() {
    for x in [5.0, 9.0, 12.5] {
        let (outcome, states) = check(
            &CORRIDOR,
            12.0,
            &format!(
                r#"agents: [(name: "a", at: (1, 0, 2.5), go_to: (17, 0, 1)), (name: "b", at: ({x}, 0, 2.5))],
                expect: [Arrives("a", 8)]"#
            ),
        );
        assert_eq!(contacts(&outcome), 0);
        assert!(states.last().unwrap().agents[1].position.distance(Vec3::new(x, 0.0, 2.5)) < 0.15);
    }
}

#[test]
fn an_idle_agent_that_can_be_walked_round_is_left_alone() {
    let (outcome, _) = check(
        &FIELD,
        5.0,
        r#"agents: [(name: "a", at: (3, 0, 12), go_to: (21, 0, 12)), (name: "b", at: (12, 0, 12))],
        expect: [Arrives("a", 4.3)]"#,
    );
    assert_eq!((contacts(&outcome), outcome.agents[1].strayed), (0, 0.0));
}

#[test]
fn nobody_is_steered_off_a_catwalk() {
    let rows = ["....________....", "................", "................", "....________...."];
    let east = [
        [1.0, 1.0, 15.0, 1.0],
        [2.0, 2.0, 15.0, 2.0],
        [1.0, 3.0, 15.0, 3.0],
        [3.0, 1.6, 14.0, 2.5],
    ];
    let trips = [east, east.map(|[x, z, to_x, to_z]| [16.0 - x, z, 16.0 - to_x, to_z])].concat();
    assert!(unhurt(&check(&rows, 10.0, &walkers("", &trips, 10.0)).0));
}

#[test]
fn nobody_is_steered_into_a_lane_to_get_round_another() {
    // A train passes along z = 9 to 11 for the whole scene, on the side that is preferred.
    for z in [8.2, 8.3, 8.4] {
        let (outcome, _) = check(
            &FIELD,
            4.0,
            &format!(
                r#"profiles: {{"p": (flee_vehicle: (margin: 0.2, caution: 0))}},
                agents: [(name: "a", at: (6, 0, {z}), go_to: (18, 0, {z}), profile: "p"),
                    (name: "b", at: (12, 0, 8.1), profile: "p")],
                vehicles: [(name: "v", at: (-15, 0, 10), heading_deg: 90, speed: 8, size: (2, 3, 80))],
                expect: [Arrives("a", 4)]"#
            ),
        );
        assert!(unhurt(&outcome), "{z}");
    }
}

#[test]
fn a_group_splits_over_two_doors_when_one_would_take_too_long() {
    let mut rows = vec!["............"; 3];
    rows.extend(["..###.####..", "..#......#.."]);
    rows.extend(["..#......#.."; 6]);
    rows.extend(["..###.####..", "............", "............", "............"]);
    let agent = |n: u8| {
        format!(
            r#"(name: "{n}", at: ({}, 0, {})),"#,
            3.6 + 0.8 * f32::from(n % 6),
            4.6 + 0.8 * f32::from(n / 6)
        )
    };
    let agents: String = (0..18).map(agent).collect();
    let grenade = r#"(name: "g", at: (7.5, 0.05, 7.5), fuse: 4, blast_radius: 9)"#;
    let (outcome, states) =
        check(&rows, 4.1, &format!("agents: [{agents}], grenades: [{grenade}]"));
    // All are nearer to the first door.
    let by_second = states.last().unwrap().agents.iter().filter(|it| it.position.z > 11.0).count();
    assert!(unhurt(&outcome) && by_second >= 4, "{by_second} {}", outcome.damage());
}

#[test]
fn agents_beside_a_parked_vehicle_get_away_or_behind_it() {
    for (reported, radius) in [("AsVehicle", 5), ("AsVehicle", 30), ("AsProp", 30)] {
        for z in [10.5, 11.5, 12.0, 13.0] {
            check(
                &FIELD,
                2.6,
                &format!(
                    r#"agents: [(name: "a", at: (10.3, 0, {z}))],
                    vehicles: [(name: "v", at: (12, 0, 12), speed: 0, size: (2.5, 2.5, 6), reported: {reported})],
                    grenades: [(name: "g", at: (8.5, 0.05, 12), fuse: 2.5, blast_radius: {radius})],
                    expect: [Unhurt("a")]"#
                ),
            );
        }
    }
}

#[test]
fn hunters_surround_a_player_and_do_not_shove_each_other() {
    let hunter =
        |n: u8| format!(r#"(name: "{n}", at: ({}, 0, {}), chase: "p"),"#, 2 + n % 2, 11 + n / 2);
    let hunters: String = (0..5).map(hunter).collect();
    let player = r#"players: [(name: "p", speed: 1, path: [(14, 0, 12)])]"#;
    let (outcome, states) = check(&FIELD, 8.0, &format!("agents: [{hunters}], {player}"));
    assert_eq!(contacts(&outcome), 0);
    let last = &states.last().unwrap().agents;
    let offsets = || last.iter().map(|it| it.position.xz() - Vec2::new(14.0, 12.0));
    assert!(last.iter().all(|it| it.velocity == Vec3::ZERO));
    assert!(offsets().all(|it| (0.6..1.0).contains(&it.length())), "{last:?}");
    // No half of the circle is empty.
    for way in offsets() {
        assert!(offsets().any(|it| way.perp_dot(it) > 0.01), "{last:?}");
    }
}
