//! Levels as artists export them: mirrored, double-sided, with holes, and with steep stairs.

use sidestep::glam::{Quat, Vec3, vec3};
use sidestep::level::Level;
use sidestep::nav::{Fate, GridSettings, Omission, Terrain};

use crate::scenes::*;

pub type Triangle = [Vec3; 3];

/// A square that faces up, as two triangles.
pub fn sheet(corner: Vec3, side: f32) -> Vec<Triangle> {
    let [a, b, c, d] =
        [Vec3::ZERO, Vec3::Z, Vec3::X + Vec3::Z, Vec3::X].map(|it| corner + it * side);
    vec![[a, b, c], [a, c, d]]
}

/// A closed box, wound outward.
pub fn solid(low: [f32; 3], high: [f32; 3]) -> Vec<Triangle> {
    level(&[block(low, high)]).triangles().collect()
}

fn reversed(triangles: &[Triangle]) -> Vec<Triangle> {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

fn mesh(parts: &[Vec<Triangle>]) -> Level {
    let corners = parts.concat().concat();
    let faces: Vec<_> =
        (0..corners.len() as u32 / 3).map(|it| [0, 1, 2].map(|at| 3 * it + at)).collect();
    Level::from_triangles(&corners, &faces).unwrap()
}

/// The heights of the floors over a place, in centimeters.
fn floors(terrain: &Terrain, x: f32, z: f32) -> Vec<i32> {
    let is_over = |at: &Vec3| (at.x - x).abs().max((at.z - z).abs()) < 0.125;
    let centers = terrain.grid().cells().map(|cell| cell.center).filter(is_over);
    let mut heights: Vec<_> = centers.map(|at| (100.0 * at.y).round() as i32).collect();
    heights.sort_unstable();
    heights
}

#[test]
fn a_solid_that_is_inside_out_has_floor_on_top_and_none_inside() {
    for top in [0.3, 1.2, 4.0] {
        let crate_ = reversed(&solid([3.0, 0.0, 3.0], [7.0, top, 7.0]));
        let terrain = bake(mesh(&[sheet(Vec3::ZERO, 10.0), crate_]));
        assert_eq!(floors(&terrain, 5.1, 5.1), [(100.0 * top).round() as i32]);
    }
}

#[test]
fn a_room_that_is_a_box_wound_inward_has_its_floor_inside() {
    let room = reversed(&solid([0.0; 3], [10.0, 3.0, 10.0]));
    let table = solid([4.0, 0.0, 4.0], [6.0, 0.8, 6.0]);
    for parts in [vec![room.clone()], vec![room, table]] {
        let terrain = bake(mesh(&parts));
        assert!(route(&terrain, vec3(1.0, 0.0, 1.0), vec3(9.0, 0.0, 9.0), 0.3).is_some());
        assert_eq!(floors(&terrain, 1.1, 1.1)[0], 0);
    }
}

#[test]
fn a_level_that_is_wound_the_other_way_has_the_same_cells() {
    let parts = [
        sheet(Vec3::ZERO, 20.0),
        sheet(vec3(2.0, 3.0, 2.0), 6.0),
        solid([10.0, 0.0, 10.0], [15.0, 4.0, 15.0]),
    ];
    let turned = mesh(&parts.each_ref().map(|it| reversed(it)));
    assert!(turned.notes().turned_over);
    assert_eq!(cells(&bake(turned)), cells(&bake(mesh(&parts))));
}

#[test]
fn no_floor_lies_inside_a_solid_with_a_hole() {
    let whole = solid([3.0, 0.0, 3.0], [7.0, 4.0, 7.0]);
    let is_wall = |[a, b, c]: Triangle| (b - a).cross(c - a).y == 0.0;
    for missing in (0..whole.len()).filter(|&it| is_wall(whole[it])) {
        let mut holed = whole.clone();
        holed.remove(missing);
        let terrain = bake(mesh(&[sheet(Vec3::ZERO, 10.0), holed]));
        assert_eq!(floors(&terrain, 5.1, 5.1), [400], "without face {missing}");
    }
}

#[test]
fn no_floor_lies_inside_a_long_block_that_lacks_a_side() {
    let mut shed = solid([2.0, 0.0, 3.0], [18.0, 4.0, 5.0]);
    shed.retain(|face| face.iter().any(|corner| corner.z != 5.0));
    let terrain = bake(mesh(&[sheet(Vec3::ZERO, 20.0), shed]));
    for z in [3.6, 4.1, 4.6] {
        assert_eq!(floors(&terrain, 10.1, z), [400], "at z = {z}");
    }
}

#[test]
fn a_sky_box_that_is_solid_gets_a_warning() {
    let sky = solid([-20.0, -10.0, -20.0], [40.0, 30.0, 40.0]);
    let report = bake(mesh(&[sheet(Vec3::ZERO, 20.0), sky])).report().unwrap();
    assert!(report.warnings.concat().contains("sky box"), "{report:#?}");
}

#[test]
fn stairs_are_walked_at_any_angle_if_each_riser_is_a_step() {
    for (riser, tread, walkable) in
        [(0.22, 0.22, true), (0.3, 0.2, true), (0.38, 0.15, true), (0.5, 0.22, false)]
    {
        let stair = |at: u8| {
            block([4.0 + tread * f32::from(at), 0.0, 0.0], [12.0, riser * f32::from(at + 1), 3.0])
        };
        let blocks: Vec<_> = (0..10).map(stair).chain([ground(12.0, 3.0)]).collect();
        for degrees in (0..90u8).step_by(7) {
            let (level, pose) = posed(&blocks, f32::from(degrees).to_radians(), Vec3::splat(0.03));
            let [foot, top] =
                [vec3(1.0, 0.0, 1.5), vec3(10.0, 10.0 * riser, 1.5)].map(|it| pose * it);
            assert_eq!(
                route(&bake(level), foot, top, 0.3).is_some(),
                walkable,
                "{riser} by {tread} at {degrees}°"
            );
        }
    }
}

#[test]
fn a_ribbed_wall_is_no_stairs_at_any_angle() {
    // Each rib rises by 0.4 m over 5 cm, and has a top of 5 cm.
    let rib = |at: u8| {
        [[0.0, 0.0], [0.05, 0.4]].map(|[x, y]| (0.1 * f32::from(at) + x, 0.4 * f32::from(at) + y))
    };
    let profile: Vec<_> =
        [(-4.0, 0.0)].into_iter().chain((0..6).flat_map(rib)).chain([(4.0, 2.4)]).collect();
    for degrees in (0..90u8).step_by(7) {
        let turn = Quat::from_rotation_y(f32::from(degrees).to_radians());
        let face = |ends: &[(f32, f32)]| {
            let corner = |end: usize, z| turn * vec3(ends[end].0, ends[end].1, z);
            let [a, b, c, d] = [corner(0, 0.0), corner(0, 3.0), corner(1, 3.0), corner(1, 0.0)];
            vec![[a, b, c], [a, c, d]]
        };
        let terrain = bake(mesh(&profile.windows(2).map(face).collect::<Vec<_>>()));
        let [foot, top] = [vec3(-2.0, 0.0, 1.5), vec3(2.0, 2.4, 1.5)].map(|it| turn * it);
        assert!(terrain.grid().cell_under(top).is_some());
        assert!(route(&terrain, foot, top, 0.3).is_none(), "at {degrees}°");
    }
}

#[test]
fn the_underside_of_a_level_with_holes_is_no_cause_for_a_warning() {
    let mut slab = solid([0.0, -4.0, 0.0], [20.0, 0.0, 20.0]);
    slab.remove(slab.iter().position(|[a, b, c]| (b - a).cross(c - a).y == 0.0).unwrap());
    let report = bake(mesh(&[slab])).report().unwrap();
    assert!(report.left_out[&Omission::FacingDown] > 390.0, "{report:#?}");
    assert_eq!(report.warnings, [""; 0]);
}

#[test]
fn a_gap_wider_than_a_foot_is_not_walked_over_wherever_it_lies() {
    for start in (0..10u8).map(|it| 5.0 + 0.025 * f32::from(it)) {
        for (gap, joined) in [(0.05, true), (0.42, false)] {
            let near = sheet(Vec3::X * (start - 5.0), 5.0);
            let terrain = bake(mesh(&[near, sheet(Vec3::X * (start + gap), 5.0)]));
            let way = route(&terrain, vec3(2.0, 0.0, 2.0), vec3(8.0, 0.0, 2.0), 0.3);
            assert_eq!(way.is_some(), joined, "{gap} m from {start}");
        }
    }
}

#[test]
fn the_report_sorts_every_surface_by_its_fate() {
    let tilt = Quat::from_rotation_z(60f32.to_radians());
    let steep =
        sheet(Vec3::ZERO, 4.0).into_iter().map(|it| it.map(|at| tilt * at + Vec3::X * 20.0));
    let level = mesh(&[
        sheet(Vec3::ZERO, 16.0),
        steep.collect(),
        // A shelf, an awning, and a beam.
        sheet(vec3(1.0, 1.0, 1.0), 3.0),
        reversed(&sheet(vec3(8.0, 3.0, 8.0), 5.0)),
        solid([30.0, 0.0, 0.0], [30.25, 1.0, 16.0]),
    ]);
    let mut floor_cells = 0;
    let terrain = bake(level);
    let report = terrain
        .report_with(|_, fate| floor_cells += usize::from(matches!(fate, Fate::Floor(_))))
        .unwrap();
    let near = |found: f32, expected: f32| {
        assert!((found - expected).abs() <= 0.15 * expected, "{report:#?}")
    };
    near(report.left_out[&Omission::TooSteep], 8.0);
    near(report.left_out[&Omission::NoHeadroom], 9.0);
    near(report.left_out[&Omission::FacingDown], 25.0);
    assert!((4.0..=12.0).contains(&report.left_out[&Omission::TooNarrow]), "{report:#?}");
    let [yard, shelf] = report.islands[..] else { panic!("{report:#?}") };
    near(yard.area, 247.0);
    near(shelf.area, 9.0);
    assert_eq!(
        (shelf.place.y, floor_cells, report.warnings.len()),
        (1.0, terrain.grid().cell_count(), 0)
    );
}

#[test]
fn a_misread_level_gets_a_warning_that_names_the_cause() {
    let house = [solid([0.0, -0.2, 0.0], [20.0, 0.0, 12.0]), solid([0.0; 3], [0.2, 3.0, 12.0])];
    let warnings = |spoil: fn(Vec3) -> Vec3| {
        let parts = house.each_ref().map(|part| part.iter().map(|it| it.map(spoil)).collect());
        let report =
            Terrain::new(mesh(&parts), &GridSettings::default()).and_then(|it| it.report());
        report.map_or_else(|error| error.to_string(), |it| it.warnings.concat())
    };
    assert_eq!(warnings(|at| at), "");
    assert!(warnings(|at| vec3(at.x, -at.z, at.y)).contains("its up axis is probably the other"));
    assert!(warnings(|at| at * 0.01).contains("larger than a meter"));
    assert!(warnings(|at| at * 1000.0).contains("centimeter"));
}

#[test]
fn a_navmesh_is_streamed_in_tiles() {
    let tile = |x: f32| mesh(&[sheet(Vec3::X * x, 10.0)]);
    let mut terrain = Terrain::empty(&GridSettings::default()).unwrap();
    let baker = terrain.baker();
    let wall = level(&[ground(30.0, 10.0), block([0.0, 0.0, 10.3], [30.0, 3.0, 11.0])]);
    terrain.add_part(baker.bake_collision(wall).unwrap()).unwrap();
    assert_eq!(terrain.grid().cell_count(), 0);
    assert!(terrain.collision().sweep(vec3(5.0, 1.0, 5.0), vec3(5.0, 1.0, 15.0), 0.0).is_some());

    let ids = [0.0, 20.0, 10.0]
        .map(|x| terrain.add_part(baker.bake_navmesh(tile(x), 0.3).unwrap()).unwrap());
    let strip = mesh(&[0.0, 10.0, 20.0].map(|x| sheet(Vec3::X * x, 10.0)));
    let whole =
        Terrain::from_navmesh(strip, 0.3, level(&[ground(30.0, 10.0)]), &GridSettings::default());
    assert_eq!(cells(&terrain), cells(&whole.unwrap()));
    let mut terrain = Terrain::from_bytes(&terrain.to_bytes().unwrap()).unwrap();
    let [from, to] = [vec3(1.0, 0.0, 5.0), vec3(29.0, 0.0, 5.0)];
    assert!((length(&route(&terrain, from, to, 0.3).unwrap()) - 28.0).abs() < 0.01);
    terrain.remove_part(ids[2]).unwrap();
    assert!(route(&terrain, from, to, 0.3).is_none());
}

#[test]
fn streamed_tiles_of_a_navmesh_come_back_from_a_save() {
    let world = || {
        let terrain = Terrain::empty(&GridSettings::default()).unwrap();
        sidestep::World::with_terrain(terrain, sidestep::Settings::default()).unwrap()
    };
    let [mut saved, mut restored] = [world(), world()];
    let tile = saved.terrain().baker().bake_navmesh(mesh(&[sheet(Vec3::ZERO, 10.0)]), 0.3).unwrap();
    saved.edit_terrain(|terrain| terrain.add_part(tile)).unwrap();
    restored.restore(&saved.save().unwrap()).unwrap();
    assert!(restored.terrain().grid().cell_count() >= 1600);
    assert_eq!(cells(restored.terrain()), cells(saved.terrain()));
}
