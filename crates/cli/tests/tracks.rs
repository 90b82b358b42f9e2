//! `sidestep predict` as a user runs it, and the rapier preset against rapier itself.

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Output};

use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use sidestep::glam::{Quat, Vec3, vec3};
use sidestep::level::Level;
use sidestep::predict::{BodyShape, BounceLaw, Physics, Projectile, Tuning};
use tempfile::tempdir;

const CLEAN: &str =
    "track,t,x,y,z\na,0,0,0,0\nb,0,9,0,9\na,0.5,1.5,0,-1\na,1,3,0,-2\na,1.5,4.5,0,-3\n";

/// Runs the command in `folder` on a file that holds `tracks`.
fn predict(folder: &Path, tracks: impl AsRef<[u8]>, arguments: &str) -> Output {
    std::fs::write(folder.join("in.csv"), tracks).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sidestep"));
    command.current_dir(folder).args(["predict", "in.csv"]).args(arguments.split(' '));
    command.output().unwrap()
}

/// The file `out` that the command wrote, and its JSON.
fn written(tracks: impl AsRef<[u8]>, arguments: &str) -> (String, serde_json::Value) {
    let folder = tempdir().unwrap();
    let output = predict(folder.path(), tracks, &format!("{arguments} out --json"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let file = std::fs::read_to_string(folder.path().join("out")).unwrap();
    (file, serde_json::from_slice(&output.stdout).unwrap())
}

fn out(tracks: impl AsRef<[u8]>) -> String {
    written(tracks, "--kind vehicle --ahead 1 --out").0
}

#[test]
fn out_has_a_row_for_each_row_and_knows_no_future() {
    let found = out(CLEAN);
    let rows: Vec<&str> = found.lines().collect();
    assert_eq!(
        rows[..3],
        ["track,t,x,y,z", "a,0,0.0000,0.0000,0.0000", "b,0,9.0000,0.0000,9.0000"]
    );
    assert_eq!(rows[3..5], ["a,0.5,4.5000,0.0000,-3.0000", "a,1,6.0000,0.0000,-4.0000"]);
    assert_eq!(rows.len(), 6);
    let other_future = out(CLEAN.replace("a,1.5,4.5", "a,1.5,-7"));
    assert_eq!(other_future.lines().take(5).collect::<Vec<_>>(), rows[..5]);
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let reordered =
        |line: &str| line.split(',').rev().chain(["note"]).collect::<Vec<_>>().join(",") + "\n";
    let expected = out(CLEAN);
    for saved in [
        format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "   "),
        CLEAN.replace("track,t,x,y,z", "Track, T (s), X [m], \"Y\", Z").replace('-', "\u{2212}"),
        format!("Match 7, second half\n\n{}", CLEAN.replace("\nb", "\n\n,,,,\nb")),
        CLEAN.lines().map(reordered).collect(),
    ] {
        assert_eq!(out(&saved), expected, "{saved}");
    }
    let marked = format!("\u{FEFF}{CLEAN}");
    assert_eq!(out(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected);
    assert_eq!(out(windows_1252(&CLEAN.replace('\n', ",café\n"))), expected);
}

fn windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into()
}

#[test]
fn a_windows_1252_letter_is_refused_where_it_matters() {
    for (good, bad, words) in [
        ("b,", "bé,", "line 3: the name \"b\u{FFFD}\" is not UTF-8"),
        (",z", ",z,heading_deg (°)", "is not UTF-8; name it `heading_deg`"),
    ] {
        let folder = tempdir().unwrap();
        let tracks = windows_1252(&CLEAN.replace(good, bad));
        let output = predict(folder.path(), tracks, "--kind character");
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(words), "{message}");
    }
}

#[test]
fn bad_input_is_named_and_writes_nothing() {
    let refused = |tracks: &str, arguments: &str, words: &str| {
        let folder = tempdir().unwrap();
        let output = predict(folder.path(), tracks, &format!("--kind character {arguments}"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(words), "{message}");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    };
    for (good, bad, words) in [
        (",z", ",depth", "`z` is missing"),
        (",z", ",z (cm)", "`z` is missing"),
        (",z", ",z,X", "`x` is there 2 times"),
        ("b,0,9", "\n\nb,0,NaN", "line 5: `x` is \"NaN\""),
        ("b,0,9,0,9", "b,0,9", "line 3: `y` is empty"),
        ("4.5", "4,5", "line 6 has 6 cells"),
        ("4.5", "\"4,500\"", "one decimal mark"),
        ("b,", "=b(),", "formula"),
    ] {
        refused(&CLEAN.replace(good, bad), "--out out", words);
    }
    refused("", "--out out", "no header");
    refused("track,t,x,y,z\n", "--out out", "no rows");
    refused(CLEAN, "--ahead -1", "--ahead");
    refused(CLEAN, "--out in.csv", "the recording itself");
    refused(CLEAN, "--fit out", "a fit needs");
}

#[test]
fn a_fit_learns_that_cars_on_circles_hold_their_turn() {
    let mut tracks = String::from("track,t,x,y,z,heading_deg\n");
    for (track, step) in (1..=4u8).flat_map(|track| (0..80u8).map(move |step| (track, step))) {
        let time = f32::from(step) / 10.0;
        let radius = 10.0 + 5.0 * f32::from(track);
        let heading = 12.0 * time / radius;
        let x = -radius * heading.cos();
        let z = radius * heading.sin();
        writeln!(tracks, "{track},{time},{x},0,{z},{}", heading.to_degrees()).unwrap();
    }
    let (ron, json) = written(tracks, "--kind vehicle --ahead 2 --fit");
    assert!(Tuning::parse(&ron).unwrap().handling.turn_fade.unwrap() >= 30.0, "{ron}");
    let mean = |row: usize| json["models"][row]["mean"].as_f64().unwrap();
    // The tangent leaves a circle by about v²·t²/2r: 14 m and 10 m on the two unseen tracks.
    assert!((11.0..13.5).contains(&mean(0)) && mean(4) < 0.3 && mean(4) < mean(3), "{json}");
    assert_eq!(json["held_out"], true);
}

fn fit_on_floor(tracks: &str, y: f32) -> (String, serde_json::Value) {
    let folder = tempdir().unwrap();
    let floor = folder.path().join("floor.obj");
    let text = format!("v -50 {y} -50\nv -50 {y} 50\nv 50 {y} 50\nv 50 {y} -50\nf 1 2 3 4\n");
    std::fs::write(&floor, text).unwrap();
    written(tracks, &format!("--kind projectile --level {} --fit", floor.display()))
}

#[test]
fn a_fit_finds_gravity_and_the_bounce_law() {
    for (law, onward) in [(BounceLaw::Scaled, 0.6), (BounceLaw::Rigid, 0.9)] {
        let mut tracks = String::from("track,t,x,y,z\n");
        for track in 0..12u8 {
            let mut position = Vec3::Y;
            let mut velocity = vec3(6.0, 5.0 + f32::from(track) / 3.0, 2.0);
            for step in 0..8000u16 {
                if step % 100 == 0 {
                    let Vec3 { x, y, z } = position;
                    writeln!(tracks, "{track},{},{x:.2},{y:.2},{z:.2}", f32::from(step) / 2000.0)
                        .unwrap();
                }
                velocity.y -= 12.0 / 2000.0;
                position += velocity / 2000.0;
                if position.y < 0.0 && velocity.y < 0.0 {
                    velocity *= vec3(onward, -0.6, onward);
                }
            }
        }
        // With no floor to bounce on, the true gravity only falls further through it.
        let json = written(&tracks, "--kind projectile --fit").1;
        assert!(json["models"][4]["mean"].as_f64() <= json["models"][3]["mean"].as_f64(), "{json}");
        let physics = Tuning::parse(&fit_on_floor(&tracks, -0.05).0).unwrap().physics;
        assert!((physics.gravity.y + 12.0).abs() < 0.1, "{physics:?}");
        assert!((physics.restitution - 0.6).abs() < 0.02 && physics.bounce == law, "{physics:?}");
    }
}

/// How far the forecast ends from rapier's ball, on a floor with a wall across it.
fn off_rapier(from: Vec3, velocity: Vec3, seconds: u8, damping: f32, spin_cap: bool) -> f32 {
    let blocks = [(Vec3::NEG_Y, vec3(30.0, 1.0, 30.0)), (Vec3::Z * 7.0, vec3(30.0, 9.0, 1.0))];
    let mut world = PhysicsWorld::new();
    let material = |shape: ColliderBuilder| shape.restitution(0.4).friction(0.5);
    for (center, Vec3 { x, y, z }) in blocks {
        world.insert_collider(material(ColliderBuilder::cuboid(x, y, z).translation(center)), None);
    }
    let body = RigidBodyBuilder::dynamic().translation(from).linvel(velocity);
    let body = body.linear_damping(damping).angular_damping(1.0).allow_fast_rotation(!spin_cap);
    let (ball, _) = world.insert(body, material(ColliderBuilder::ball(0.05)));
    (0..60 * seconds).for_each(|_| world.step());

    let level = Level::from_boxes(blocks.map(|(center, half)| (center - half, center + half)));
    let mut grenade = Projectile::grenade(from, velocity, seconds.into(), 1.0);
    grenade.physics = Physics::rapier(60.0, spin_cap);
    grenade.physics.linear_damping = damping;
    let explosion = grenade.forecast(&level.unwrap()).unwrap().explosion().unwrap();
    explosion.position.distance(world.bodies[ball].translation())
}

#[test]
fn stepped_damping_matches_rapier() {
    let off = off_rapier(Vec3::Y * 20.0, vec3(10.0, 10.0, 0.0), 2, 0.5, false);
    assert!(off < 0.02, "{off} m");
}

#[test]
fn throws_end_where_rapiers_do_with_and_without_the_spin_cap() {
    for spin_cap in [false, true] {
        let throw = |index: u8| {
            vec3(f32::from(index % 5) * 2.0, f32::from(index % 7) - 2.0, f32::from(index) / 4.0)
        };
        let off = |index| off_rapier(Vec3::Y * 1.5, throw(index), 3, 0.0, spin_cap);
        let mut errors: Vec<f32> = (0..50).map(off).collect();
        errors.sort_by(f32::total_cmp);
        assert!(errors[25] <= 0.15 && errors[45] <= 0.5, "{errors:?}");
    }
}

#[test]
fn a_code_fence_and_a_row_of_units_are_passed_over() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let load = |text: &str| {
        std::fs::write(&file, text).unwrap();
        sidestep_cli::tracks::Recording::load(file.path()).map(|it| format!("{it:?}"))
    };
    let plain = load("\ntrack,t,x,y,z\n\na,0,1,2,3\n").unwrap();
    assert_eq!(load("```csv\ntrack,t,x,y,z\n-,s,[m],m,m\na,0,1,2,3\n```\n").unwrap(), plain);
    assert!(load("track,t,x,y,z\n-,s,cm,cm,cm\na,0,1,2,3\n").is_err());
}

#[test]
fn a_heading_that_flips_for_a_row_is_no_turn() {
    let found = out(include_str!("scenes/cases/heading_flip.csv"));
    let rows =
        found.lines().skip(1).map(|line| line.split(',').map(|it| it.parse().unwrap()).collect());
    let rows: Vec<Vec<f32>> = rows.filter(|row: &Vec<f32>| row[1] >= 0.5).collect();
    assert_eq!(rows.len(), 190);
    for row in rows {
        assert!(
            Vec3::from_slice(&row[2..]).distance(Vec3::X * 10.0 * (row[1] + 1.0)) < 1.0,
            "{row:?}"
        );
    }
}

#[test]
fn a_fit_in_the_level_finds_shape_friction_and_spread() {
    let material = |shape: ColliderBuilder| shape.restitution(0.2).friction(0.9);
    let mut world = PhysicsWorld::new();
    world.insert_collider(
        material(ColliderBuilder::cuboid(50.0, 1.0, 50.0).translation(Vec3::NEG_Y)),
        None,
    );
    let mut tracks = String::from("track,t,x,y,z,vx,vy,vz,wx,wy,wz,qx,qy,qz,qw\n");
    for track in 0..16u8 {
        let turn = Quat::from_scaled_axis(vec3(0.4, 0.9, 0.2) * f32::from(track));
        let body =
            RigidBodyBuilder::dynamic().translation(Vec3::Y * 1.5).angvel(turn * Vec3::X * 9.0);
        let body = body.linvel((turn * Vec3::Z * 8.0).with_y(2.0)).ccd_enabled(true);
        let (handle, _) = world.insert(body, material(ColliderBuilder::capsule_y(0.06, 0.04)));
        for row in 0..50u8 {
            let body = &world.bodies[handle];
            let vectors =
                [body.translation(), body.linvel(), body.angvel()].map(|it| it.to_array());
            let cells: Vec<_> = vectors
                .as_flattened()
                .iter()
                .chain(&body.rotation().to_array())
                .map(f32::to_string)
                .collect();
            writeln!(tracks, "{track},{},{}", f32::from(row) / 20.0, cells.join(",")).unwrap();
            (0..3).for_each(|_| world.step());
        }
        world.remove_body(handle);
    }
    let folder = tempdir().unwrap();
    let (ron, json) = fit_on_floor(&tracks, 0.0);
    let physics = Tuning::parse(&ron).unwrap().physics;
    assert!(
        matches!(physics.shape, BodyShape::Capsule { length, .. } if (length - 0.2).abs() < 0.01),
        "{ron}"
    );
    assert!(
        (physics.friction - 0.9).abs() < 0.1 && (physics.restitution - 0.2).abs() < 0.05,
        "{ron}"
    );
    let figure = |row: usize, name: &str| json["models"][row][name].as_f64().unwrap();
    assert!(figure(4, "mean") < figure(3, "mean") / 3.0 && figure(4, "in_spread") > 0.75, "{json}");

    for (good, bad, words) in [
        (",vz,", ",speed,", "`vz` is missing"),
        (",wx,", ",wx (deg/s),", "wx"),
        (",0,0,0,1\n", ",0,0,0,0\n", "no rotation"),
    ] {
        let output = predict(folder.path(), tracks.replacen(good, bad, 1), "--kind projectile");
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(words), "{message}");
    }
}
