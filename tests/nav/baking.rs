use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use sidestep::level::{Collision, Hit, Level, TileMap};
use sidestep::nav::{GridSettings, Terrain};
use sidestep::parry3d::bounding_volume::Aabb;
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::shape::SharedShape;
use sidestep::parry3d::utils::Array2;

use crate::scenes::*;

fn area_at(terrain: &Terrain, height: f32) -> f32 {
    let cells = terrain.grid().cells().filter(|cell| (cell.center.y - height).abs() < 0.01);
    cells.count() as f32 * terrain.grid().cell_size().powi(2)
}

fn mesh(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Level {
    let corners: Vec<Vec3> = triangles.into_iter().flatten().collect();
    let faces = (0..corners.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
    Level::from_triangles(&corners, &faces.collect::<Vec<_>>()).unwrap()
}

/// A rectangle that faces up, and runs along x from `near` to `far`.
fn sheet(near: Vec3, far: Vec3) -> [[Vec3; 3]; 2] {
    [[near, near.with_z(far.z), far], [near, far, far.with_z(near.z)]]
}

#[test]
fn clearance_is_the_distance_to_the_true_walls_and_ledges() {
    for seed in 0..6 {
        let mut random = Pcg64::seed_from_u64(seed);
        let walls = clutter(&mut random, 24.0, 14);
        let turn = if seed == 0 { 0.0 } else { random.random_range(0.0..1.6) };
        let (level, pose) =
            posed(&[&walls[..], &[ground(24.0, 24.0)]].concat(), turn, vec3(-7.3, 0.0, 2.1));
        let terrain = bake(level);
        let truth =
            |at| true_clearance(&walls, 24.0, pose.inverse_transform_point(at).xz()).min(3.0);
        for cell in terrain.grid().cells().filter(|cell| cell.center.y < 1.0) {
            let expected = truth(cell.center - vec3(0.125, 0.0, 0.125));
            assert!(cell.clearance <= expected.max(0.0) + 0.03, "{seed}: {cell:?} has {expected}");
            assert!(
                expected < 0.3 || cell.clearance >= expected - 0.02,
                "{seed}: {cell:?} has {expected}"
            );
        }
        for _ in 0..4000 {
            let at = vec3(random.random_range(0.0..24.0), 0.0, random.random_range(0.0..24.0));
            let at = pose.transform_point(at);
            assert!(truth(at) < 0.3 || terrain.grid().clearance_at(at).is_some(), "{seed}: {at}");
        }
    }
}

#[test]
fn tiles_bake_as_their_geometry_does() {
    let map = maze(&mut Pcg64::seed_from_u64(1), 40, 30);
    let level = Level::from_tiles(map).unwrap();
    let mut settings = GridSettings::default();
    settings.bounds = Some(Aabb::new(Vec3::splat(-99.0), Vec3::splat(99.0)));
    assert_eq!(cells(&bake(level.clone())), cells(&Terrain::new(level, &settings).unwrap()));
}

#[test]
fn a_door_of_90_cm_passes_a_body_of_60_however_it_is_turned() {
    let mut random = Pcg64::seed_from_u64(2);
    for degrees in (0..=90u8).step_by(3).chain([45; 15]) {
        let by = vec3(random.random(), 0.0, random.random());
        for (door, passes) in [(0.9, true), (0.5, false)] {
            let wall = |from: f32, to: f32| block([2.85, 0.0, from], [3.15, 3.0, to]);
            let blocks = [ground(6.0, 4.0), wall(0.0, 2.0), wall(2.0 + door, 4.0)];
            let (level, pose) = posed(&blocks, f32::from(degrees).to_radians(), by);
            let [from, to] = [1.0, 5.0].map(|x| pose.transform_point(vec3(x, 0.0, 1.0)));
            let found = route(&bake(level), from, to, 0.3).is_some();
            assert_eq!(found, passes, "{door} m at {degrees}°, moved by {by}");
        }
    }
}

#[test]
fn stairs_lead_to_a_floor_above_a_floor() {
    let terrain = boxes(&yard_with_deck());
    assert_eq!(terrain.grid().cells().map(|cell| cell.floor).max(), Some(1));
    assert!((area_at(&terrain, 4.0) - 100.6).abs() < 1.0);
    let way = route(&terrain, vec3(15.0, 0.0, 8.0), vec3(15.0, 4.0, 8.0), 0.3).unwrap();
    assert!(way.iter().any(|point| point.position.x < 5.0), "{way:?}");
    assert!((24.0..29.0).contains(&length(&way)), "{way:?}");
    assert_eq!(
        length(&route(&terrain, vec3(12.0, 0.0, 5.0), vec3(19.0, 0.0, 5.0), 0.3).unwrap()),
        7.0
    );
}

#[test]
fn steps_slopes_and_headroom_have_limits() {
    let crosses = |level: Level, height: f32| {
        route(&bake(level), vec3(1.0, 0.0, 2.0), vec3(11.0, height, 2.0), 0.3).is_some()
    };
    for (rise, expected) in [(0.4, true), (0.45, false)] {
        let step = block([5.1, 0.0, 0.0], [12.0, rise, 4.0]);
        assert_eq!(crosses(level(&[ground(12.0, 4.0), step]), rise), expected, "step of {rise}");
    }
    for (gap, expected) in [(1.8, true), (1.7, false)] {
        let beam = block([5.1, gap, 0.0], [5.15, 2.5, 4.0]);
        assert_eq!(crosses(level(&[ground(12.0, 4.0), beam]), 0.0), expected, "beam at {gap}");
    }
    for (degrees, expected) in [(45f32, true), (48.0, false)] {
        let top = 4.0 * degrees.to_radians().tan();
        let parts = [(0.0, 0.0, 0.0), (4.0, 0.0, top), (8.0, top, top)];
        let parts = parts.map(|(x, near, far)| sheet(vec3(x, near, 0.0), vec3(x + 4.0, far, 4.0)));
        assert_eq!(crosses(mesh(parts.concat()), top), expected, "slope of {degrees}°");
    }
}

#[test]
fn no_floor_lies_inside_a_solid() {
    let house = block([2.0, 0.0, 2.0], [18.0, 5.0, 18.0]);
    let floor = sheet(Vec3::ZERO, vec3(20.0, 0.0, 20.0));
    let faces = || level(&[house]).triangles().collect::<Vec<_>>().into_iter();
    let bottomless = faces().filter(|face| face.iter().any(|corner| corner.y > 0.0));
    for level in [
        level(&[ground(20.0, 20.0), house]),
        mesh(faces().chain(floor)),
        mesh(bottomless.chain(floor)),
    ] {
        let terrain = bake(level);
        assert_eq!((area_at(&terrain, 0.0), area_at(&terrain, 5.0)), (144.0, 256.0));
    }
    let pillar = (Pose::translation(10.0, 2.0, 10.0), SharedShape::cylinder(3.0, 5.0));
    let slab = (Pose::translation(10.0, -0.5, 10.0), SharedShape::cuboid(10.0, 0.5, 10.0));
    let around = area_at(&bake(Level::from_shapes([pillar, slab]).unwrap()), 0.0);
    assert!((around - (400.0 - 25.0 * std::f32::consts::PI)).abs() < 6.0, "{around}");
}

#[test]
fn a_sheet_is_a_floor_unless_it_is_a_ceiling() {
    let up = |y: f32| sheet(vec3(0.0, y, 0.0), vec3(5.0, y, 5.0));
    let down = |y: f32| up(y).map(|[a, b, c]| [a, c, b]);
    let terrain = bake(mesh([up(0.0), up(3.0), down(6.0)].concat()));
    assert_eq!([0.0, 3.0, 6.0].map(|y| area_at(&terrain, y)), [25.0, 25.0, 0.0]);
    assert_eq!(area_at(&bake(mesh(down(0.0))), 0.0), 25.0);
    assert_eq!(area_at(&bake(mesh([down(0.0), up(3.0)].concat())), 0.0), 0.0);
}

#[test]
fn heightfields_are_walked_at_their_height() {
    let heights: Vec<f32> = (0..36u8).map(|index| f32::from(index % 6)).collect();
    let own = Level::from_heightfield(Vec3::ZERO, Vec2::splat(2.0), 6, &heights).unwrap();
    let field = Array2::from_fn(6, 6, |_, column| column as f32);
    let shape = SharedShape::heightfield(field, vec3(10.0, 1.0, 10.0));
    for level in [own, Level::from_shapes([(Pose::translation(5.0, 0.0, 5.0), shape)]).unwrap()] {
        let terrain = bake(level);
        assert_eq!(terrain.grid().cell_count(), 1600);
        assert!(
            terrain.grid().cells().all(|cell| (cell.center.y - cell.center.x / 2.0).abs() < 0.07)
        );
    }
}

#[test]
fn bounds_limit_the_bake_and_progress_runs_to_one() {
    let plain = || level(&[block([-2000.0, -1.0, -2000.0], [2000.0, 0.0, 2000.0])]);
    let mut settings = GridSettings::default();
    assert_refused(Terrain::new(plain(), &settings), "giving bounds");
    settings.bounds = Some(Aabb::new(vec3(0.0, -1.0, 0.0), vec3(40.0, 1.0, 40.0)));
    let mut heard = Vec::new();
    let terrain = Terrain::with_progress(plain(), &settings, |done| heard.push(done)).unwrap();
    assert!((1600.0..1645.0).contains(&area_at(&terrain, 0.0)));
    assert!(heard.len() > 1 && heard.is_sorted() && heard.last() == Some(&1.0), "{heard:?}");
}

#[test]
fn a_navmesh_is_walked_up_to_its_edge_and_collides_with_nothing() {
    struct Wall;
    impl Collision for Wall {
        fn sweep(&self, from: Vec3, to: Vec3, _: f32) -> Option<Hit> {
            (from.x < 50.0 && to.x > 50.0).then(|| Hit::new(0.5, Vec3::NEG_X))
        }
    }
    let rectangles = [(0.0, 0.0, 5.0, 5.0), (5.0, 2.3, 8.0, 2.45), (8.0, 0.0, 13.0, 5.0)];
    let navmesh =
        || mesh(rectangles.map(|(a, b, c, d)| sheet(vec3(a, 0.0, b), vec3(c, 0.0, d))).concat());
    let terrain = Terrain::from_navmesh(navmesh(), 0.5, Wall, &GridSettings::default()).unwrap();
    let from = vec3(1.0, 0.0, 1.0);
    let to = vec3(12.0, 0.0, 1.0);
    let way = route(&terrain, from, to, 0.4).unwrap();
    assert!(
        along(&way).all(|at| !(5.3..7.7).contains(&at.x) || (2.15..2.6).contains(&at.y)),
        "{way:?}"
    );
    assert!(route(&terrain, from, to, 0.8).is_none());
    assert!(terrain.collision().sight(from + Vec3::Y, from - Vec3::Y));
    assert!(!terrain.collision().sight(from, vec3(60.0, 0.0, 0.0)));
    assert_refused(terrain.to_bytes(), "own collision");

    let solid = level(&[ground(13.0, 5.0)]);
    let mut terrain =
        Terrain::from_navmesh(navmesh(), 0.5, solid, &GridSettings::default()).unwrap();
    terrain.shift_origin(vec3(0.0, 10.0, 0.0)).unwrap();
    assert!(!terrain.collision().sight(vec3(6.0, -9.0, 1.0), vec3(6.0, -10.5, 1.0)));
}

#[test]
fn bad_levels_and_settings_are_named() {
    let with = |change: fn(&mut GridSettings)| {
        let mut settings = GridSettings::default();
        change(&mut settings);
        Terrain::new(level(&[ground(4.0, 4.0)]), &settings)
    };
    assert_refused(with(|it| it.cell_size = Some(0.0)), "`cell_size`");
    assert_refused(with(|it| it.height = f32::NAN), "`height`");
    assert_refused(with(|it| it.step = 2.0), "`step`");
    assert_refused(with(|it| it.slope = 45.0), "radians");
    assert_refused(with(|it| it.radius = -1.0), "`radius`");
    assert_refused(with(|it| it.bounds = Some(Aabb::new(Vec3::ONE, Vec3::ZERO))), "`bounds`");
    let default = GridSettings::default();
    assert_refused(Terrain::new(level(&[ground(0.1, 0.1)]), &default), "check its units");
    let walls = Level::from_tiles(TileMap::from_rows(1.0, &["##"]).unwrap()).unwrap();
    assert_refused(Terrain::new(walls, &default), "no floor");
    assert_refused(Level::from_triangles(&[Vec3::ZERO], &[[0, 0, 1]]), "names vertex 1");
    assert_refused(Level::from_triangles(&[Vec3::NAN], &[[0; 3]]), "`vertices`");
    assert_refused(Level::from_triangles(&[], &[]), "is empty");
    assert_refused(Level::from_heightfield(Vec3::ZERO, Vec2::ONE, 0, &[]), "`heights`");
    assert_refused(Level::from_boxes([(Vec3::ZERO, Vec3::INFINITY)]), "`boxes[0]`");
}

#[test]
fn a_hull_keeps_its_volume_when_gentle_thin_or_mirrored() {
    for (half, peak, mirror) in [(50.0, 0.9, 1.0), (50.0, 0.05, 1.0), (2.0, 3.0, -1.0)] {
        let base = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)];
        let mut corners = base.map(|(x, z)| vec3(x, 0.0, z) * half).to_vec();
        corners.push(Vec3::Y * peak);
        let faces = [[0, 2, 3], [0, 3, 1], [0, 1, 4], [1, 3, 4], [3, 2, 4], [2, 0, 4]];
        let hull = SharedShape::convex_mesh(corners, &faces).unwrap();
        let hull = hull.as_convex_polyhedron().unwrap().clone().scaled(vec3(mirror, 1.0, 1.0));
        let level = Level::from_shapes([(Pose::IDENTITY, SharedShape::new(hull.unwrap()))]);
        let volume: f32 = level.unwrap().triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        let pyramid = 4.0 * half * half * peak / 3.0;
        assert!((volume / pyramid - 1.0).abs() < 1e-3, "{volume} for {pyramid}");
    }
}
