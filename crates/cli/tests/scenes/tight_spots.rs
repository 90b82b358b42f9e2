//! Catwalks, halls and crates at any angle to the grid, and bodies that are slow to turn or brake.

use std::fmt::Write;

use sidestep::glam::{Quat, Vec3, vec3};
use sidestep::level::Level;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;

use crate::play;

type Block = ([f32; 3], [f32; 3]);

/// Plays a scenario on blocks that are turned about the origin, and asserts its expectations.
/// `fields` is given a function that writes a place, turned likewise.
#[track_caller]
fn check(blocks: &[Block], degrees: f32, fields: impl Fn(&dyn Fn([f32; 3]) -> String) -> String) {
    let turn = Quat::from_rotation_y(degrees.to_radians());
    let level = Level::from_boxes(blocks.iter().map(|&(low, high)| (low.into(), high.into())));
    let mut mesh = String::new();
    for corners in level.unwrap().triangles() {
        for Vec3 { x, y, z } in corners.map(|it| turn * it) {
            writeln!(mesh, "v {x} {y} {z}").unwrap();
        }
        mesh += "f -3 -2 -1\n";
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("level.obj"), mesh).unwrap();
    let fields =
        fields(&|[x, y, z]| format!("{:?}", <(f32, f32, f32)>::from(turn * vec3(x, y, z))));
    let text = format!(r#"Scenario(level: File(path: "level.obj"), {fields})"#);
    let scene = Scene::parse(&text, &folder.path().join("test.ron")).unwrap();
    let failed = play(&scene, PolicyName::Sidestep).failed;
    assert!(failed.is_empty(), "at {degrees}°: {failed:?} in {text}");
}

/// A catwalk that goes along X, doubles back, and ends at z = `end`.
fn catwalk(width: f32, end: f32) -> [Block; 4] {
    [
        ([0.0, -1.0, 0.0], [10.0, 0.0, width]),
        ([10.0 - width, -1.0, 0.0], [10.0, 0.0, 6.0]),
        ([3.0, -1.0, 6.0 - width], [10.0, 0.0, 6.0]),
        ([3.0, -1.0, 6.0 - width], [3.0 + width, 0.0, end]),
    ]
}

#[test]
fn a_body_that_is_slow_to_brake_stays_on_a_catwalk() {
    for (width, degrees) in [(1.0, 0.0), (1.1, 13.0), (1.2, 31.0), (1.5, 45.0), (1.0, 72.0)] {
        for body in ["acceleration: 4", "speed: 8, acceleration: 8"] {
            check(&catwalk(width, 14.0), degrees, |place| {
                let from = place([1.0, 0.0, width / 2.0]);
                let to = place([3.0 + width / 2.0, 0.0, 13.0]);
                format!(
                    r#"seconds: 20, profiles: {{"p": (body: ({body}))}},
                    agents: [(name: "a", profile: "p", at: {from}, go_to: {to})],
                    expect: [Unhurt("a"), Arrives("a", 20)]"#
                )
            });
        }
    }
}

#[test]
fn a_slow_turner_escapes_along_a_catwalk() {
    for (width, degrees) in [(1.2, 0.0), (1.5, 21.0), (2.0, 40.0), (1.3, 65.0)] {
        check(&catwalk(width, 20.0), degrees, |place| {
            let from = place([2.0, 0.0, width / 2.0]);
            let bomb = place([1.0, 0.05, width / 2.0]);
            format!(
                r#"seconds: 18, profiles: {{"p": (body: (turn_deg_per_s: 60))}},
                agents: [(name: "a", profile: "p", at: {from})],
                grenades: [(name: "g", at: {bomb}, fuse: 17, blast_radius: 12)],
                expect: [Unhurt("a")]"#
            )
        });
    }
}

#[test]
fn a_narrow_hall_is_run_straight() {
    let hall = [
        ([0.0, -1.0, -1.0], [20.0, 0.0, 2.0]),
        ([0.0, 0.0, -1.0], [20.0, 3.0, 0.0]),
        ([0.0, 0.0, 1.0], [20.0, 3.0, 2.0]),
    ];
    // 18 m take 4 s at full speed. The rest is for a half turn and for getting up to speed.
    for degrees in [0.0, 9.0, 27.0, 45.0, 58.0] {
        check(&hall, degrees, |place| {
            let [from, to] = [[1.0, 0.0, 0.5], [19.0, 0.0, 0.5]].map(place);
            format!(
                r#"seconds: 6, profiles: {{"p": (body: (speed: 4.5, turn_deg_per_s: 180))}},
                agents: [(name: "a", profile: "p", at: {from}, go_to: {to})],
                expect: [Arrives("a", 6)]"#
            )
        });
    }
}

#[test]
fn a_player_on_a_crate_is_caught_from_the_nearest_ground() {
    let yard = [([0.0, -1.0, 0.0], [24.0, 0.0, 12.0]), ([16.0, 0.0, 4.0], [19.0, 0.6, 8.0])];
    for degrees in (0..90u8).step_by(11) {
        check(&yard, degrees.into(), |place| {
            let [from, first, last] =
                [[3.0, 0.0, 2.0], [16.3, 0.6, 6.0], [16.3, 0.6, 6.1]].map(place);
            format!(
                r#"seconds: 6, agents: [(name: "a", at: {from}, chase: "p")],
                players: [(name: "p", speed: 3, path: [{first}, {last}])],
                expect: [Catches("a", 6)]"#
            )
        });
    }
}

#[test]
fn no_link_is_entered_that_ends_in_a_blast() {
    let banks = [([0.0, -1.0, 0.0], [10.0, 0.0, 6.0]), ([14.0, 4.0, 0.0], [30.0, 5.0, 6.0])];
    for (seconds, fuse) in [(5.0, 6.7), (8.0, 9.7), (10.0, 11.7)] {
        check(&banks, 0.0, |_| {
            format!(
                r#"seconds: 30, links: [(from: (9, 0, 3), to: (15, 5, 3), seconds: {seconds})],
                agents: [(name: "a", at: (2, 0, 3), go_to: (25, 5, 3))],
                grenades: [(name: "g", at: (15, 5.05, 3), fuse: {fuse}, blast_radius: 4)],
                expect: [Unhurt("a"), Arrives("a", 30)]"#
            )
        });
    }
}

#[test]
fn a_slower_player_who_paces_behind_a_wall_is_caught_in_a_run_round_it() {
    for (half, beat, speed) in
        [(11.0, 2.0, 3.0), (8.0, 4.0, 2.0), (13.0, 5.0, 3.5), (6.0, 1.0, 1.5)]
    {
        let yard =
            [([-20.0, -1.0, 0.0], [20.0, 0.0, 20.0]), ([-half, 0.0, 9.0], [half, 3.0, 11.0])];
        // Half as long again as the run round the wall's end to the far end of the beat.
        let seconds = 1.5 * (2.0 * half + 6.0 + beat) / 4.5;
        check(&yard, 0.0, |place| {
            let path = [[-beat, 0.0, 13.0], [beat, 0.0, 13.0]].map(place).join(", ") + ", ";
            format!(
                r#"seconds: 20, agents: [(name: "a", at: (0, 0, 7), chase: "p")],
                players: [(name: "p", speed: {speed}, path: [{}])],
                expect: [Catches("a", {seconds})]"#,
                path.repeat(10)
            )
        });
    }
}
