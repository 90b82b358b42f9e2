use glam::{Quat, Vec3, vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::SharedShape;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::level::{Collision, Level, TileMap};

use crate::{FLOOR, boxes, close, near, within};

fn clutter(random: &mut Pcg64) -> Vec<(Pose, SharedShape)> {
    let shape = |index| {
        let [a, b, c] = [(); 3].map(|()| within(random, 1.5));
        let turn = within(random, 2.0);
        let half = a.abs() + 0.01;
        let shape = match index % 5 {
            0 | 1 => SharedShape::cuboid(half.x, half.y, half.z),
            2 | 3 => SharedShape::triangle(a, b, c),
            _ => SharedShape::capsule_y(half.x, half.y / 2.0),
        };
        let turn = if index == 0 { Quat::IDENTITY } else { Quat::from_scaled_axis(turn) };
        (Pose::from_parts(within(random, 3.0), turn), shape)
    };
    (0..10).map(shape).collect()
}

#[test]
fn balls_stop_where_the_distance_to_the_level_is_their_radius() {
    let mut random = Pcg64::seed_from_u64(1);
    let mut hits = 0;
    for _ in 0..3000 {
        let shapes = clutter(&mut random);
        let level = Level::from_shapes(shapes.clone()).unwrap();
        let away = |point: Vec3| {
            let each =
                shapes.iter().map(|(pose, s)| point - s.project_point(pose, point, true).point);
            each.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap()
        };
        let from = within(&mut random, 4.0);
        let to = within(&mut random, 4.0);
        let radius = random.random_range(0.05..0.6);
        if away(from).length() <= radius {
            continue;
        }
        let hit = level.sweep(from, to, radius);
        let stop = from.lerp(to, hit.map_or(1.0, |hit| hit.fraction));
        for step in 0..=100 {
            assert!(away(from.lerp(stop, step as f32 / 100.0)).length() > radius - 1e-4);
        }
        if let Some(hit) = hit {
            near(away(stop), hit.normal * radius, 2e-4);
            hits += 1;
        }
    }
    assert!(hits > 800, "only {hits} sweeps hit anything");
}

#[test]
fn rays_and_sight_agree_with_parry() {
    let mut random = Pcg64::seed_from_u64(2);
    let mut hits = 0;
    for round in 0..4000 {
        let shapes = clutter(&mut random);
        let level = Level::from_shapes(shapes.clone()).unwrap();
        let from = within(&mut random, 4.0);
        let mut to = within(&mut random, 4.0);
        if round % 2 == 0 {
            to.y = from.y;
        }
        let ray = Ray::new(from, to - from);
        let each = shapes.iter().filter_map(|(pose, shape)| shape.cast_ray(pose, &ray, 1.0, true));
        let expected = each.min_by(f32::total_cmp);
        let hit = level.sweep(from, to, 0.0);
        close(hit.map_or(2.0, |hit| hit.fraction), expected.unwrap_or(2.0), 1e-3);
        assert_eq!(level.sight(from, to), expected.is_none());
        assert!(hit.is_none_or(|hit| hit.normal.is_normalized() && hit.normal.dot(ray.dir) < 0.0));
        hits += usize::from(hit.is_some());
    }
    assert!(hits > 800, "only {hits} rays hit anything");
}

#[test]
fn long_sight_lines_over_a_town_agree_with_parry() {
    let mut random = Pcg64::seed_from_u64(4);
    let mut outcomes = [0; 2];
    for (middle, count) in [(0.0, 60), (0.0, 400), (3000.0, 200), (0.0, 3000)] {
        let place = |random: &mut Pcg64, most| {
            within(random, most).with_y(1.0) + vec3(middle, 0.0, -middle)
        };
        let house = |_| {
            let size = within(&mut random, 1.5).abs() + 0.1;
            Aabb::from_half_extents(place(&mut random, 60.0), size)
        };
        let houses: Vec<_> = (0..count).map(house).collect();
        let level = Level::from_boxes(houses.iter().map(|it| (it.mins, it.maxs))).unwrap();
        for round in 0..3000 {
            let from = place(&mut random, 70.0);
            let way = within(&mut random, 45.0);
            let way =
                way * [vec3(1.0, 0.02, 1.0), Vec3::X, Vec3::Z, vec3(1.0, 0.0, 0.05)][round % 4];
            let ray = Ray::new(from, way);
            // A line that grazes a house may go either way.
            let [surely, maybe] = [-0.005, 0.005].map(|more| {
                let mut grown = houses.iter().map(|it| Aabb::new(it.mins - more, it.maxs + more));
                grown.any(|house| house.intersects_local_ray(&ray, 1.0))
            });
            if surely == maybe && !houses.iter().any(|it| it.contains_local_point(from)) {
                assert_eq!(level.sight(from, from + way), !surely, "{from} along {way}");
                outcomes[usize::from(surely)] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 2000), "{outcomes:?}");
}

#[test]
fn no_ray_slips_through_a_seam() {
    let wall = boxes(&[([0.0; 3], [1.0; 3]), ([1.0, 0.0, 0.0], [2.0, 1.0, 1.0])]);
    assert!(!wall.sight(vec3(1.0, 0.5, -1.0), vec3(1.0, 0.5, 2.0)));

    let mut random = Pcg64::seed_from_u64(3);
    let corners =
        [[0.1, 0.3, 0.7], [3.3, 0.3, 0.1], [3.1, 0.9, 3.7], [0.3, 0.5, 2.9]].map(Vec3::from);
    let quad = Level::from_triangles(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap();
    for _ in 0..5000 {
        let on_seam = corners[0].lerp(corners[2], random.random_range(0.01..0.99));
        let way = within(&mut random, 1.0) + Vec3::Y * 3.0;
        assert!(!quad.sight(on_seam + way, on_seam - way));
    }
}

#[test]
fn contact_stops_only_a_move_further_in() {
    let level = boxes(&[FLOOR]);
    for (height, radius) in [(0.0, 0.0), (0.5, 0.5), (0.4, 0.5)] {
        let from = Vec3::Y * height;
        assert_eq!(level.sweep(from, from + Vec3::Y, radius), None);
        assert_eq!(level.sweep(from, from + Vec3::X, radius), None);
        let hit = level.sweep(from, from + vec3(1.0, -0.1, 0.0), radius).unwrap();
        assert_eq!((hit.fraction, hit.normal), (0.0, Vec3::Y));
    }
    assert_eq!(level.sweep(Vec3::Y, Vec3::NAN, 0.1), None);
    assert_eq!(level.sweep(Vec3::ZERO, Vec3::ZERO, 0.1), None);
}

#[test]
fn a_ray_may_leave_a_convex_shape_but_not_enter_it() {
    let corners = Aabb::new(vec3(-5.0, -1.0, -5.0), vec3(5.0, 0.0, 5.0)).vertices();
    let hull = (Pose::IDENTITY, SharedShape::convex_hull(&corners).unwrap());
    let drum = (Pose::from_translation(-Vec3::Y), SharedShape::cylinder(1.0, 5.0));
    for shape in [hull, drum] {
        let level = Level::from_shapes([shape]).unwrap();
        let from = vec3(1.0, 0.0, 2.0);
        assert!(level.sight(from, from + Vec3::ONE));
        assert!(!level.sight(from, from - Vec3::ONE));
    }
}

#[test]
fn a_tile_floor_stays_solid_when_part_of_it_gets_a_surface() {
    let dots = "................";
    let map = TileMap::from_rows(1.0, &["#.#.#.#.#.#.#.#.", dots, dots, dots]).unwrap();
    let mut level = Level::from_tiles(map).unwrap();
    level.set_surface(&Aabb::new(vec3(0.0, -0.1, 2.0), vec3(2.0, 0.1, 4.0)), 1);
    for (x, z) in (0..16).flat_map(|x| (1..4).map(move |z| (x, z))) {
        let above = vec3(x as f32 + 0.5, 1.0, z as f32 + 0.5);
        let hit = level.sweep(above, above.with_y(-1.0), 0.05);
        assert_eq!(hit.map(|hit| hit.surface), Some(u16::from(x < 2 && z >= 2)), "{above}");
    }
}
