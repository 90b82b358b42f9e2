//! Guesses why a level did not bake as it was meant to.

use std::collections::BTreeMap;

use glam::Vec3;

use super::bake::Omission;
use crate::level::Level;

/// A mesh whose middling face is longer than this, and that is higher than this, is probably not in
/// meters.
const HUGE_FACE: f32 = 30.0;
const HUGE_HEIGHT: f32 = 150.0;
/// Nor is one that is narrower than this.
const TINY_LEVEL: f32 = 3.0;
/// Z is probably up if so many times as much surface faces along it as along Y.
const LOPSIDED: f32 = 1.5;
/// A level with a roof has as much ceiling as floor, so only what is beyond this many times that
/// is missed.
const CEILINGS: f32 = 1.2;

/// The end of an error's sentence on a level's axes or units, if they look wrong.
pub(super) fn frame_hint(level: &Level) -> String {
    wrong_frame(level).map(|cause| format!(": {cause}")).unwrap_or_default()
}

fn wrong_frame(level: &Level) -> Option<&'static str> {
    if level.tiles().is_some() {
        return None;
    }
    let size = level.bounds().extents();
    let facing: Vec3 = level.triangles().map(|[a, b, c]| (b - a).cross(c - a).abs()).sum();
    let long = level.triangles().filter(|[a, b, c]| a.distance(*b).max(a.distance(*c)) > HUGE_FACE);
    let is_coarse = || 2 * long.count() > level.triangles().count();
    // A wall faces along Z too, but is not higher than the level is deep.
    let is_on_edge = facing.z > LOPSIDED * facing.y && size.y > size.z
        || facing.z > facing.y && size.y > LOPSIDED * size.z && size.x > LOPSIDED * size.z;
    if is_on_edge && facing.z > facing.x {
        Some("most of its surface stands upright, so its up axis is probably the other of Y and Z")
    } else if size.max_element() < TINY_LEVEL {
        Some("it is tiny, so its unit is probably larger than a meter")
    } else if size.y > HUGE_HEIGHT && is_coarse() {
        Some("it is huge, so its unit is probably the centimeter or the inch")
    } else {
        None
    }
}

pub(super) fn warnings(
    levels: &[&Level],
    floor: f32,
    left_out: &BTreeMap<Omission, f32>,
    is_all_on_top: bool,
) -> Vec<String> {
    let mut found = Vec::new();
    let frame = levels.first().and_then(|level| wrong_frame(level));
    let missed = left_out.iter().map(|(&why, &area)| match why {
        Omission::FacingDown => (why, (area - CEILINGS * floor).max(0.0)),
        Omission::OutOfBounds => (why, 0.0),
        Omission::TooSteep | Omission::NoHeadroom | Omission::TooNarrow | Omission::InsideSolid => {
            (why, area)
        }
    });
    let lost: f32 = missed.clone().map(|it| it.1).sum();
    match missed.max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((why, _)) if lost > floor => {
            let share = 100.0 * lost / (lost + floor);
            let cause = frame.unwrap_or(likely_cause(why));
            found.push(format!(
                "{share:.0} % of the level's surface is not floor, mostly for \"{why}\": {cause}"
            ));
        }
        _ if is_all_on_top => found.push(format!(
            "all its floor is on top of a mesh that holds {:.0} m² of surface; if that is a sky box, \
             skip it by name or flip its normals",
            left_out.get(&Omission::InsideSolid).unwrap_or(&0.0)
        )),
        _ => found.extend(frame.map(|cause| format!("the level may be misread: {cause}"))),
    }
    for notes in levels.iter().map(|level| level.notes()) {
        if notes.turned_over {
            found.push(
                "the ground faced down, so every face was turned over; if it was wound right, check \
                 its units and up axis"
                    .to_owned(),
            );
        }
        if notes.lost_most_floor {
            found.push(
                "most of the floor is in meshes with no `-col` suffix, which are not solid; mark \
                 them too, or turn collision names off"
                    .to_owned(),
            );
        }
        if let [first, ..] = notes.skipped_lines[..] {
            let count = notes.skipped_lines.len();
            found.push(format!("{count} of the file's lines were not understood and were skipped, first line {first}"));
        }
    }
    found
}

fn likely_cause(why: Omission) -> &'static str {
    match why {
        Omission::TooSteep => "check its up axis, or raise `slope`",
        Omission::NoHeadroom => {
            "check its units, lower `height`, or skip foliage and triggers by name"
        }
        Omission::TooNarrow => "check its units, or lower `radius` and `cell_size`",
        Omission::FacingDown => "flip the normals of its floors, or skip a sky that covers it",
        Omission::InsideSolid => {
            "a closed mesh covers it; if that is a room, flip its normals, or else skip it by name"
        }
        Omission::OutOfBounds => "widen the bounds",
    }
}
