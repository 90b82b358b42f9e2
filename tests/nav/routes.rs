use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::glam::{IVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use sidestep::level::{Level, Tile, TileMap};
use sidestep::nav::{RouteStatus, Router, Terrain, Walker};
use sidestep::parry3d::bounding_volume::Aabb;

use crate::scenes::*;

/// Dijkstra's search in eight directions over a lattice. `cost` is `None` where it is blocked.
pub fn brute_force(start: IVec2, cost: impl Fn(IVec2) -> Option<f32>) -> HashMap<IVec2, f32> {
    let mut best = HashMap::new();
    let mut open = BinaryHeap::from([Reverse((0, start.to_array()))]);
    while let Some(Reverse((bits, at))) = open.pop() {
        let at = IVec2::from(at);
        let so_far = f32::from_bits(bits);
        if best.contains_key(&at) {
            continue;
        }
        best.insert(at, so_far);
        for step in (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1)) {
            if let [Some(here), Some(there), Some(_), Some(_)] =
                [IVec2::ZERO, step, step.with_x(0), step.with_y(0)].map(|by| cost(at + by))
            {
                let total = so_far + step.as_vec2().length() * here.midpoint(there);
                open.push(Reverse((total.to_bits(), (at + step).to_array())));
            }
        }
    }
    best
}

fn center(tile: IVec2) -> Vec3 {
    vec3(tile.x as f32 + 0.5, 0.0, tile.y as f32 + 0.5)
}

fn floor_tile(map: &TileMap, random: &mut Pcg64) -> IVec2 {
    let side = map.columns() as i32;
    let draw = || IVec2::new(random.random_range(0..side), random.random_range(0..side));
    std::iter::repeat_with(draw).find(|&at| map.get(at) == Tile::Floor).unwrap()
}

fn room_among_tiles(map: &TileMap, at: Vec2) -> f32 {
    let around = (0..9).map(|index| at.as_ivec2() + IVec2::new(index % 3 - 1, index / 3 - 1));
    let walls = around.filter(|&tile| map.get(tile) != Tile::Floor).map(|tile| tile.as_vec2());
    walls.map(|low| at.distance(at.clamp(low, low + 1.0))).fold(1.0, f32::min)
}

#[test]
fn routes_on_tiles_are_as_short_as_brute_force_and_keep_off_walls() {
    let mut found = 0;
    let mut refused = 0;
    for seed in 0..12 {
        let mut random = Pcg64::seed_from_u64(seed);
        let map = maze(&mut random, 90, 60 + 25 * seed as usize);
        let terrain = bake(Level::from_tiles(map.clone()).unwrap());
        for _ in 0..4 {
            let start = floor_tile(&map, &mut random);
            let best = brute_force(start, |at| (map.get(at) == Tile::Floor).then_some(1.0));
            for goal in (0..60).map(|_| floor_tile(&map, &mut random)) {
                let way = route(&terrain, center(start), center(goal), 0.3);
                assert_eq!(way.is_some(), best.contains_key(&goal), "{seed}: {start} to {goal}");
                refused += usize::from(way.is_none());
                let Some(way) = way else { continue };
                found += 1;
                assert_eq!(
                    [way[0].position, way[way.len() - 1].position],
                    [start, goal].map(center)
                );
                assert!(
                    length(&way) <= 1.03 * best[&goal],
                    "{seed}: {way:?} against {}",
                    best[&goal]
                );
                assert!(
                    along(&way).all(|at| room_among_tiles(&map, at) >= 0.29),
                    "{seed}: {way:?}"
                );
            }
        }
    }
    assert!(found > 1000 && refused > 100, "{found} and {refused}");
}

#[test]
fn bodies_of_each_size_find_the_ways_that_the_true_geometry_leaves() {
    const SIDE: f32 = 30.0;
    const STEP: f32 = 0.2;
    let mut compared = 0;
    for seed in 0..4 {
        let mut random = Pcg64::seed_from_u64(seed);
        let walls = clutter(&mut random, SIDE, 45);
        let terrain = boxes(&[&walls[..], &[ground(SIDE, SIDE)]].concat());
        let room = |at: IVec2| true_clearance(&walls, SIDE, at.as_vec2() * STEP);
        let rooms: Vec<f32> =
            (0..151 * 151).map(|at| room(IVec2::new(at % 151, at / 151))).collect();
        let place = |at: IVec2| vec3(at.x as f32, 0.0, at.y as f32) * STEP;
        for radius in [0.3, 0.6, 1.0] {
            // A way with a cell to spare must be found, and one that is found must be wide enough.
            let has_clearance = |at: IVec2| rooms[(at.y * 151 + at.x) as usize] >= radius + 0.15;
            let draw = || IVec2::new(random.random_range(0..150), random.random_range(0..150));
            let spots: Vec<_> =
                std::iter::repeat_with(draw).filter(|&at| has_clearance(at)).take(40).collect();
            let best = brute_force(spots[0], |at| has_clearance(at).then_some(STEP));
            for &goal in &spots {
                let way = route(&terrain, place(spots[0]), place(goal), radius);
                if let Some(&best) = best.get(&goal) {
                    compared += 1;
                    assert!(
                        way.as_ref().is_some_and(|way| length(way) <= 1.03 * best),
                        "{way:?} {best}"
                    );
                }
                let way = way.unwrap_or_default();
                let least = along(&way).map(|at| true_clearance(&walls, SIDE, at));
                let least = least.fold(f32::INFINITY, f32::min);
                assert!(least >= radius - 0.06, "{seed}: {least} m for a radius of {radius}");
            }
        }
    }
    assert!(compared > 200, "{compared}");
}

#[test]
fn a_large_body_takes_the_gate_and_a_small_one_the_door() {
    let terrain = boxes(&two_rooms(1.0));
    let from = vec3(5.0, 0.0, 3.0);
    let to = vec3(15.0, 0.0, 3.0);
    assert_eq!(length(&route(&terrain, from, to, 0.3).unwrap()), 10.0);
    assert!(along(&route(&terrain, from, to, 1.0).unwrap()).any(|at| at.y > 9.4));
    assert!(route(&terrain, from, to, 1.7).is_none());
}

#[test]
fn no_corner_is_cut() {
    let terrain =
        bake(Level::from_tiles(TileMap::from_rows(1.0, &[".#", "..", "#_"]).unwrap()).unwrap());
    let way = route(&terrain, center(IVec2::ZERO), center(IVec2::ONE), 0.3).unwrap();
    assert!(along(&way).all(|at| at.distance(Vec2::ONE) >= 0.3), "{way:?}");
    let pinched = bake(Level::from_tiles(TileMap::from_rows(1.0, &[".#", "#."]).unwrap()).unwrap());
    assert!(route(&pinched, center(IVec2::ZERO), center(IVec2::ONE), 0.0).is_none());
}

#[test]
fn a_body_against_a_thin_wall_stays_on_its_side() {
    let mut random = Pcg64::seed_from_u64(3);
    for _ in 0..12 {
        let blocks = [ground(8.0, 8.0), block([3.99, 0.0, 0.0], [4.01, 3.0, 8.0])];
        let (level, pose) =
            posed(&blocks, random.random_range(0.0..3.2), vec3(random.random(), 0.0, 0.0));
        let terrain = bake(level);
        for side in [-1.0, 1.0].repeat(10) {
            let feet = vec3(
                4.0 + side * random.random_range(0.04..0.3),
                0.2,
                random.random_range(2.0..6.0),
            );
            let reaches = |x: f32| {
                let [from, to] = [feet, vec3(4.0 + x, 0.0, 4.0)].map(|at| pose.transform_point(at));
                route(&terrain, from, to, 0.3).is_some()
            };
            assert!(reaches(2.0 * side) && !reaches(-2.0 * side), "{feet} in {pose:?}");
        }
    }
}

#[test]
fn feet_a_little_off_the_floor_are_put_on_the_right_one() {
    let terrain = boxes(&yard_with_deck());
    for (feet, floor) in [(-0.3, 0.0), (1.2, 0.0), (3.7, 4.0), (5.0, 4.0)] {
        let way = route(&terrain, vec3(15.0, feet, 10.3), vec3(15.0, floor, 5.0), 0.3).unwrap();
        assert!(length(&way) < 6.0, "{way:?}");
    }
    // Ground beside a crate is not the top of the crate.
    let terrain = boxes(&[ground(8.0, 8.0), block([4.1, 0.0, 2.0], [7.0, 0.55, 6.0])]);
    for x in [3.8, 3.95, 4.05] {
        assert!(route(&terrain, vec3(x, 0.0, 4.0), vec3(1.0, 0.0, 4.0), 0.3).is_some(), "{x}");
    }
}

#[test]
fn routes_weigh_mud_against_the_way_around_it() {
    let mut terrain = boxes(&[ground(40.0, 30.0)]);
    let from = vec3(5.0, 0.0, 15.0);
    let to = vec3(35.0, 0.0, 15.0);
    let mud = Aabb::new(vec3(18.0, -1.0, 5.0), vec3(22.0, 1.0, 25.0));
    let around = 4.0 + 2.0 * 13f32.hypot(10.0);
    for (cost, expected) in [(1.5, 30.0), (6.0, around), (1.0, 30.0)] {
        let id = terrain.add_cost(mud, cost).unwrap();
        let found = length(&route(&terrain, from, to, 0.3).unwrap());
        assert!((found / expected - 1.0).abs() < 0.02, "{found} at a cost of {cost}");
        terrain.remove_cost(id).unwrap();
        assert_refused(terrain.remove_cost(id), "unknown cost area");
    }
    assert_refused(terrain.add_cost(mud, 0.5), "`cost`");
}

#[test]
fn routes_over_costly_patches_are_within_three_percent_of_brute_force() {
    const SIDE: i32 = 72;
    for seed in 360..368 {
        let mut random = Pcg64::seed_from_u64(seed);
        let map = maze(&mut random, SIDE as usize, 20);
        let mut terrain = bake(Level::from_tiles(map.clone()).unwrap());
        let mut costs = HashMap::new();
        for _ in 0..12 {
            let [low, size] = [0..SIDE - 5, 5..30]
                .map(|range| IVec2::from([(); 2].map(|()| random.random_range(range.clone()))));
            let cost = f32::from(random.random_range(2..=5u8));
            let area = Aabb::new(center(low) - 0.5, (center(low + size) - 0.5).with_y(1.0));
            terrain.add_cost(area, cost).unwrap();
            for at in 0..size.element_product() {
                let known = costs.entry(low + IVec2::new(at % size.x, at / size.x)).or_insert(cost);
                *known = cost.max(*known);
            }
        }
        let cost_at = |tile: IVec2| costs.get(&tile).copied().unwrap_or(1.0);
        let cost_of = |from: Vec2, to: Vec2| {
            let samples = (from.distance(to) * 20.0).ceil();
            let at = |index| (from + (to - from) * ((index as f32 + 0.5) / samples)).as_ivec2();
            (0..samples as u32).map(|it| cost_at(at(it)) * from.distance(to) / samples).sum::<f32>()
        };
        for _ in 0..3 {
            let start = floor_tile(&map, &mut random);
            let best = brute_force(start, |at| (map.get(at) == Tile::Floor).then(|| cost_at(at)));
            for goal in (0..50).map(|_| floor_tile(&map, &mut random)) {
                let Some(&best) = best.get(&goal) else { continue };
                let way = route(&terrain, center(start), center(goal), 0.3).unwrap();
                let legs =
                    way.windows(2).map(|it| cost_of(it[0].position.xz(), it[1].position.xz()));
                let cost: f32 = legs.sum();
                assert!(cost <= 1.03 * best, "{seed}: {cost} against {best} for {way:?}");
            }
        }
    }
}

#[cfg(feature = "parallel")]
#[test]
fn a_pool_bakes_and_prepares_the_same_as_one_thread() {
    let mut random = Pcg64::seed_from_u64(8);
    let crates = (0..8u8)
        .map(|at| f32::from(at) * 9.0)
        .map(|at| block([at, 0.0, at], [at + 3.0, 1.0, at + 3.0]));
    let blocks =
        [clutter(&mut random, 80.0, 150), crates.collect(), vec![ground(80.0, 80.0)]].concat();
    let ends: Vec<_> =
        (0..100).map(|_| vec3(random.random(), 0.0, random.random()) * 80.0).collect();
    let walker = Walker::new(0.3, 4.0);
    let outcome = |terrain: &Terrain| {
        let routes: Vec<_> = ends.windows(2).map(|it| route(terrain, it[0], it[1], 0.3)).collect();
        let ledges: Vec<_> =
            terrain.ledges(walker).unwrap().map(|it| (it.0, it.1.clone())).collect();
        assert!(!ledges.is_empty() && routes.iter().flatten().count() > 50);
        (terrain.to_bytes().unwrap(), terrain.grid().cells().collect::<Vec<_>>(), ledges, routes)
    };
    let alone = outcome(&boxes(&blocks));
    for threads in [2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let terrain =
            pool.install(|| Terrain::new_parallel(level(&blocks), &Default::default())).unwrap();
        pool.install(|| terrain.prepare_parallel(walker)).unwrap();
        assert!(outcome(&terrain) == alone, "{threads} threads");
    }
}

#[test]
fn every_outcome_is_named() {
    let terrain = boxes(&[ground(5.0, 5.0), block([7.0, -1.0, 0.0], [12.0, 0.0, 5.0])]);
    let here = vec3(2.0, 0.0, 2.0);
    let mut way = Vec::new();
    let mut find = |from, to, radius, speed| {
        Router::default().find(&terrain, from, to, Walker::new(radius, speed), &mut way)
    };
    assert_eq!(find(here, here, 0.3, 0.0), Ok(RouteStatus::Found));
    assert_eq!(find(here, vec3(9.0, 0.0, 2.0), 0.3, 4.0), Ok(RouteStatus::Unreachable));
    assert_eq!(find(Vec3::splat(9e4), here, 0.3, 4.0), Ok(RouteStatus::StartOffGrid));
    assert_eq!(find(here, here.with_y(5.0), 0.3, 4.0), Ok(RouteStatus::GoalOffGrid));
    assert_refused(find(Vec3::NAN, here, 0.3, 4.0), "`from`");
    assert_refused(find(here, here, 3.5, 4.0), "`radius`");
    assert_refused(find(here, here, 0.3, -1.0), "`speed`");
    assert_eq!(terrain.grid().clearance_at(Vec3::NAN), None);
    let to_the_edge = route(&terrain, here, vec3(4.95, 0.0, 2.0), 0.5).unwrap();
    assert_eq!(to_the_edge.last().unwrap().position.xz(), Vec2::new(4.5, 2.0));
}

#[test]
fn threads_and_used_routers_find_the_same_routes() {
    let map = maze(&mut Pcg64::seed_from_u64(5), 90, 120);
    let routes = |terrain: &Terrain, reuse: bool| {
        let mut random = Pcg64::seed_from_u64(6);
        let mut router = Router::default();
        let find = |_| {
            let [from, to] = [(); 2].map(|()| center(floor_tile(&map, &mut random)));
            let mut way = Vec::new();
            router = if reuse { router.clone() } else { Router::default() };
            router.find(terrain, from, to, Walker::new(0.3, 4.0), &mut way).unwrap();
            way
        };
        (0..100).map(find).collect::<Vec<_>>()
    };
    let [shared, alone] = [(); 2].map(|()| bake(Level::from_tiles(map.clone()).unwrap()));
    let expected = routes(&alone, false);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(routes(&shared, true), expected));
        }
    });
}

#[test]
fn a_warm_router_allocates_nothing_even_after_a_change() {
    let mut random = Pcg64::seed_from_u64(7);
    let map = maze(&mut random, 90, 120);
    let mut terrain = bake(Level::from_tiles(map.clone()).unwrap());
    let ends: Vec<_> = (0..200).map(|_| center(floor_tile(&map, &mut random))).collect();
    let mut router = Router::default();
    let mut way = Vec::new();
    let mut allocations = |terrain: &Terrain| {
        let find = |pair: &[Vec3]| {
            router.find(terrain, pair[0], pair[1], Walker::new(0.3, 4.0), &mut way).unwrap();
        };
        allocation_counter::measure(|| ends.windows(2).for_each(find)).count_total
    };
    assert!(allocations(&terrain) > 0);
    assert_eq!(allocations(&terrain), 0);
    let parked = terrain.add_obstacle(level(&[block([40.0, 0.0, 40.0], [44.0, 2.0, 42.0])]));
    terrain.remove_part(parked.unwrap()).unwrap();
    assert_eq!(allocations(&terrain), 0);
}
