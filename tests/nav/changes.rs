use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::nav::{GridSettings, Link, Terrain};
use sidestep::parry3d::bounding_volume::Aabb;

use crate::scenes::*;

/// Checks a terrain that was changed against one that was baked whole.
fn assert_same(changed: &Terrain, whole: &Terrain, side: f32, random: &mut Pcg64) {
    let ours = cells(changed);
    let theirs = cells(whole);
    assert_eq!(ours.len(), theirs.len());
    for (a, b) in ours.iter().zip(&theirs) {
        assert!(a[..3] == b[..3] && (a[3] - b[3]).abs() <= 13, "{a:?} against {b:?}");
    }
    for radius in [0.3, 0.8].repeat(15) {
        let [from, to] = [(); 2].map(|()| vec3(random.random(), 0.0, random.random()) * side);
        let [a, b] = [changed, whole].map(|it| route(it, from, to, radius).map(|way| length(&way)));
        assert_eq!(a.is_some(), b.is_some(), "{from} to {to}");
        assert!(a.zip(b).is_none_or(|(a, b)| (a - b).abs() <= 0.03 * b), "{a:?} against {b:?}");
        let [a, b] =
            [changed, whole].map(|it| it.collision().sweep(from + Vec3::Y, to + Vec3::Y, 0.05));
        assert_eq!(a.map(|hit| hit.fraction), b.map(|hit| hit.fraction));
    }
}

#[test]
fn a_door_changes_walking_and_sight() {
    let mut terrain = boxes(&two_rooms(1.0));
    let from = vec3(5.0, 0.0, 3.0);
    let to = vec3(15.0, 0.0, 3.0);
    let state = |terrain: &Terrain| {
        let meters = route(terrain, from, to, 0.3).map(|way| length(&way).round());
        (meters, terrain.collision().sight(from + Vec3::Y, to + Vec3::Y))
    };
    let before = cells(&terrain);
    assert_eq!(state(&terrain), (Some(10.0), true));
    let door = terrain.add_obstacle(level(&[block([9.95, 0.0, 2.5], [10.05, 2.2, 3.5])])).unwrap();
    assert_eq!(state(&terrain), (Some(16.0), false));
    let gate = terrain.add_obstacle(level(&[gate()])).unwrap();
    assert_eq!(state(&terrain), (None, false));
    terrain.remove_part(door).unwrap();
    assert_eq!(state(&terrain), (Some(10.0), true));
    terrain.remove_part(gate).unwrap();
    assert_eq!(cells(&terrain), before);
    assert_refused(terrain.remove_part(door), "unknown obstacle");
}

#[test]
fn obstacles_work_on_tiles_too() {
    let map = TileMap::from_rows(1.0, &["...#...", ".......", "...#..."]).unwrap();
    let mut terrain = bake(Level::from_tiles(map).unwrap());
    let from = vec3(1.0, 0.0, 1.5);
    let to = vec3(6.0, 0.0, 1.5);
    let before = cells(&terrain);
    let door = terrain.add_obstacle(level(&[block([3.4, 0.0, 1.0], [3.5, 3.0, 2.0])])).unwrap();
    assert!(route(&terrain, from, to, 0.3).is_none());
    terrain.remove_part(door).unwrap();
    assert!(route(&terrain, from, to, 0.3).is_some());
    assert_eq!(cells(&terrain), before);
}

#[test]
fn any_sequence_of_obstacles_ends_as_a_fresh_bake_would() {
    let mut random = Pcg64::seed_from_u64(1);
    let fixed = [clutter(&mut random, 36.0, 25), vec![ground(36.0, 36.0)]].concat();
    let mut terrain = boxes(&fixed);
    let mut standing = Vec::new();
    for round in 0..40 {
        if round % 3 == 2 {
            let (id, _) = standing.swap_remove(random.random_range(0..standing.len()));
            terrain.remove_part(id).unwrap();
        } else {
            let (low, high) = clutter(&mut random, 36.0, 1)[0];
            let wall = (low, high + vec3(0.0, 0.0, random.random_range(0.0..12.0)));
            standing.push((terrain.add_obstacle(level(&[wall])).unwrap(), wall));
        }
        if round % 8 == 0 {
            let all: Vec<_> = fixed.iter().copied().chain(standing.iter().map(|it| it.1)).collect();
            assert_same(&terrain, &boxes(&all), 36.0, &mut random);
        }
    }
}

#[test]
fn parts_baked_on_another_thread_join_without_a_seam() {
    let mut random = Pcg64::seed_from_u64(2);
    let quarters = [(0.0, 0.0), (27.0, 0.0), (0.0, 27.0), (27.0, 27.0)].map(|(x, z)| {
        let blocks = clutter(&mut random, 27.0, 12).into_iter().chain([ground(27.0, 27.0)]);
        blocks
            .map(|(low, high)| (low + vec3(x, 0.0, z), high + vec3(x, 0.0, z)))
            .collect::<Vec<_>>()
    });
    let mut terrain = Terrain::empty(&GridSettings::default()).unwrap();
    assert!(route(&terrain, Vec3::ZERO, Vec3::ONE, 0.3).is_none());
    let baker = terrain.baker();
    let levels = quarters.each_ref().map(|blocks| level(blocks));
    let parts =
        std::thread::spawn(move || levels.map(|it| baker.bake(it).unwrap())).join().unwrap();
    let ids = parts.clone().map(|part| terrain.add_part(part).unwrap());
    assert_same(&terrain, &boxes(&quarters.concat()), 54.0, &mut random);
    for id in [ids[1], ids[2]] {
        terrain.remove_part(id).unwrap();
    }
    assert_same(&terrain, &boxes(&[&quarters[0][..], &quarters[3]].concat()), 54.0, &mut random);
    for id in [ids[0], ids[3]] {
        terrain.remove_part(id).unwrap();
    }
    assert_eq!(terrain.grid().cell_count(), 0);
    assert!(terrain.collision().sight(vec3(5.0, 5.0, 5.0), vec3(5.0, -5.0, 5.0)));
    terrain.add_part(parts[1].clone()).unwrap();
    assert_same(&terrain, &boxes(&quarters[1]), 54.0, &mut random);

    let mut settings = GridSettings::default();
    settings.height = 1.0;
    assert_refused(Terrain::empty(&settings).unwrap().add_part(parts[0].clone()), "other settings");
}

#[test]
fn a_shift_moves_everything_and_keeps_ids() {
    let mut terrain = boxes(&yard_with_deck());
    let ladder = Link::two_way(vec3(9.0, 0.0, 8.0), vec3(11.0, 4.0, 8.0), 0.5);
    let link = terrain.add_link(ladder).unwrap();
    let parked = terrain.add_obstacle(level(&[block([3.0, 0.0, 5.0], [5.0, 2.0, 9.0])])).unwrap();
    terrain.add_cost(Aabb::new(vec3(13.0, 3.0, 5.0), vec3(15.0, 5.0, 9.0)), 9.0).unwrap();
    let baker = terrain.baker();
    let from = vec3(1.0, 0.0, 7.0);
    let to = vec3(19.0, 4.0, 8.0);
    let before = route(&terrain, from, to, 0.3).unwrap();
    let by = vec3(1000.3, -20.0, -77.7);
    terrain.shift_origin(by).unwrap();
    assert_eq!(terrain.shifted(), by.as_dvec3());
    let after = route(&terrain, from - by, to - by, 0.3).unwrap();
    assert!((length(&before) - length(&after)).abs() < 0.1, "{before:?} {after:?}");
    assert!(after.iter().any(|point| point.link == Some(link)));
    let sees =
        |it: &Terrain| it.collision().sight(from - by + Vec3::Y, from - by + vec3(6.0, 1.0, 0.0));
    assert!(!sees(&terrain));
    terrain.remove_part(parked).unwrap();
    assert!(sees(&terrain));
    assert_eq!(terrain.grid().cells().filter(|cell| cell.cost == 9.0).count(), 8 * 16);
    // This part's coordinates are from before the shift.
    let annex = baker.bake(level(&[block([20.0, -1.0, 0.0], [30.0, 0.0, 10.0])])).unwrap();
    terrain.add_part(annex).unwrap();
    assert!(route(&terrain, from - by, vec3(29.0, 0.0, 5.0) - by, 0.3).is_some());
    assert_refused(terrain.shift_origin(Vec3::NAN), "`by`");
}

#[test]
fn a_thousand_kilometers_of_shifts_lose_no_precision() {
    let mut terrain = Terrain::empty(&GridSettings::default()).unwrap();
    for _ in 0..100 {
        terrain.shift_origin(vec3(10_000.1, 0.0, -9_999.7)).unwrap();
    }
    let part = terrain.baker().bake(level(&[two_rooms(0.9), vec![gate()]].concat())).unwrap();
    terrain.add_part(part).unwrap();
    let way = route(&terrain, vec3(5.0, 0.0, 3.0), vec3(15.0, 0.0, 3.0), 0.3).unwrap();
    assert!(length(&way) < 10.05, "{way:?}");
    assert!((terrain.grid().clearance_at(vec3(8.9, 0.0, 6.0)).unwrap() - 1.0).abs() < 0.02);
}
