//! Names choose what is solid.

#![cfg(feature = "obj")]

use std::fmt::Write;

use sidestep::Result;
use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, LoadOptions};

use crate::exports::sheet;
use crate::scenes::{assert_refused, bake};

/// Each object is a square of the given side, as high as its place in the list.
fn load(objects: &[(&str, f32)], change: impl FnOnce(&mut LoadOptions)) -> Result<Level> {
    let mut text = String::new();
    for (height, &(name, side)) in (0u8..).zip(objects) {
        writeln!(text, "o {name}").unwrap();
        for corners in sheet(vec3(0.0, height.into(), 0.0), side) {
            corners.iter().for_each(|Vec3 { x, y, z }| writeln!(text, "v {x} {y} {z}").unwrap());
            text += "f -3 -2 -1\n";
        }
    }
    let file = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut options = LoadOptions::default();
    change(&mut options);
    Level::load(&file, &options)
}

/// The places in the list of the objects that are solid.
fn solid(objects: &[(&str, f32)], change: impl FnOnce(&mut LoadOptions)) -> Result<Vec<u8>> {
    let mut heights: Vec<_> = load(objects, change)?.triangles().map(|it| it[0].y as u8).collect();
    heights.sort_unstable();
    heights.dedup();
    Ok(heights)
}

#[test]
fn objects_and_materials_are_chosen_by_pattern_in_any_case() {
    let objects = [("Ground", 9.0), ("Trigger.001", 1.0), ("Tree\nusemtl Leaves", 1.0)];
    assert_eq!(solid(&objects, |_| {}), Ok(vec![0, 1, 2]));
    assert_eq!(
        solid(&objects, |it| it.skip = vec!["trigger*".into(), "LEAVES".into()]),
        Ok(vec![0])
    );
    assert_eq!(solid(&objects, |it| it.only = vec!["tr*".into()]), Ok(vec![1, 2]));
    assert_refused(
        solid(&objects, |it| it.skip = vec!["Leafes".into()]),
        "did you mean \"Leaves\"",
    );
    assert_refused(solid(&objects, |it| it.skip = vec!["*".into()]), "nothing is solid");
}

#[test]
fn godots_suffixes_are_understood() {
    let level =
        [("Floor-col", 9.0), ("Grass", 9.0), ("Ramp-colonly.001", 2.0), ("Guide-noimp", 9.0)];
    assert_eq!(solid(&level, |_| {}), Ok(vec![0, 2]));
    assert_eq!(solid(&level, |it| it.collision_names = false), Ok(vec![0, 1, 2, 3]));
    // One marked prop does not take the ground away.
    assert_eq!(
        solid(&[("Ground", 9.0), ("Crate-col", 1.0), ("Stone_col", 1.0)], |_| {}),
        Ok(vec![0, 1, 2])
    );
}

#[test]
fn marks_that_leave_out_most_of_the_floor_get_a_warning() {
    for (side, warns) in [(5.0, true), (9.0, false)] {
        let level = load(&[("Ground", 9.0), ("Deck-col", side)], |_| {}).unwrap();
        let warnings = bake(level).report().unwrap().warnings;
        assert_eq!(warnings.concat().contains("no `-col` suffix"), warns, "{warnings:?}");
    }
}

#[test]
fn unreals_collision_replaces_the_mesh_that_it_is_named_for() {
    let level = [("Floor", 9.0), ("Tree", 3.0), ("UCX_Tree_00", 1.0), ("UBX_Tree_01", 1.0)];
    assert_eq!(solid(&level, |_| {}), Ok(vec![0, 2, 3]));
}
