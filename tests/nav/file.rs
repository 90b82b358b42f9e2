use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::nav::{Link, PartId, Router, Terrain, Walker};
use sidestep::parry3d::bounding_volume::Aabb;
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::shape::SharedShape;

use crate::scenes::*;

/// Where the checksum lies, and where what it covers begins.
const CHECKSUM: usize = 20;
const BODY: usize = 24;
const FROM: Vec3 = vec3(-0.5, 0.0, 0.5);
const TO: Vec3 = vec3(5.5, 0.0, 0.5);

/// A terrain with one of everything. `version_1.terrain` was written from it.
fn sample() -> (Terrain, PartId) {
    let map = TileMap::from_rows(1.0, &["..#._..", "...._..", "...._.."]).unwrap();
    let mut terrain = bake(Level::from_tiles(map).unwrap());
    let at = |x: f32| Pose::translation(x, 1.0, 2.8);
    let shapes = [
        (at(0.2), SharedShape::ball(0.2)),
        (at(0.6), SharedShape::cylinder(1.0, 0.1)),
        (at(5.5), SharedShape::round_cuboid(0.1, 0.1, 0.1, 0.05)),
        (at(6.0), SharedShape::cuboid(0.1, 1.0, 0.1)),
        (at(6.5), SharedShape::triangle(Vec3::ZERO, Vec3::Y, Vec3::X)),
    ];
    let props = terrain.add_obstacle(Level::from_shapes(shapes).unwrap()).unwrap();
    let mut jump = Link::two_way(vec3(3.5, 0.0, 1.5), vec3(5.5, 0.0, 1.5), 0.7);
    jump.tag = "jump".into();
    terrain.add_link(jump).unwrap();
    terrain.add_cost(Aabb::new(Vec3::NEG_ONE, Vec3::ONE), 2.0).unwrap();
    terrain.shift_origin(Vec3::X).unwrap();
    (terrain, props)
}

#[test]
fn a_baked_file_gives_back_the_terrain() {
    let (mut terrain, props) = sample();
    let mut loaded = Terrain::from_bytes(&terrain.to_bytes().unwrap()).unwrap();
    for _ in 0..2 {
        assert_eq!(cells(&loaded), cells(&terrain));
        assert_eq!(route(&loaded, FROM, TO, 0.3).unwrap(), route(&terrain, FROM, TO, 0.3).unwrap());
        assert!(loaded.links().eq(terrain.links()));
        for x in [-0.8, -0.4, 4.5, 5.0, 5.7] {
            let hit =
                |it: &Terrain| it.collision().sweep(vec3(x, 1.05, 2.0), vec3(x, 1.05, 3.0), 0.0);
            let [a, b] = [&loaded, &terrain].map(|it| hit(it).map_or(1.0, |hit| hit.fraction));
            assert!((a - b).abs() < 0.005, "at {x}: {a} against {b}");
        }
        assert_eq!(loaded.remove_part(props), terrain.remove_part(props));
    }
}

#[test]
fn a_file_of_version_1_still_opens() {
    let terrain = Terrain::from_bytes(include_bytes!("version_1.terrain")).unwrap();
    let way = route(&terrain, FROM, TO, 0.3).unwrap();
    let link = way.iter().find_map(|point| terrain.link(point.link?)).unwrap();
    assert_eq!((link.tag.as_str(), link.duration), ("jump", 0.7));
}

/// It was baked from `double_sided_upper.gltf`: two floors of 100 m², of which one faces down.
#[test]
fn a_file_of_version_2_still_opens() {
    let mut terrain = Terrain::from_bytes(include_bytes!("version_2.terrain")).unwrap();
    assert_eq!(terrain.grid().cell_count(), 16 * 200);
    // An obstacle has the floors baked again, from the stored triangles.
    let far_below = terrain.add_obstacle(level(&[block([0.0, -9.0, 0.0], [9.0, -8.0, 9.0])]));
    terrain.remove_part(far_below.unwrap()).unwrap();
    assert_eq!(terrain.grid().cell_count(), 16 * 200);
}

#[test]
fn damage_is_noticed() {
    let bytes = sample().0.to_bytes().unwrap();
    for at in (0..bytes.len()).step_by(7) {
        assert!(Terrain::from_bytes(&bytes[..at]).is_err());
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        assert!(Terrain::from_bytes(&flipped).is_err());
    }
    let mut later = bytes.clone();
    later[CHECKSUM - 4] = 3;
    assert_refused(Terrain::from_bytes(&later), "has version 3");
    assert_refused(Terrain::from_bytes(b"v 0 0 0"), "not a baked");
    assert_refused(Terrain::load("absent.terrain"), "absent.terrain: cannot be read");
}

#[test]
fn nonsense_under_a_right_checksum_is_refused_or_harmless() {
    let bytes = sample().0.to_bytes().unwrap();
    let mut random = Pcg64::seed_from_u64(1);
    let mut refused = 0;
    for _ in 0..1500 {
        let mut bytes = bytes.clone();
        // Half of the changes fall near either end, away from the many corners of a hull.
        let at = match random.random_range(0..4) {
            0 => BODY + random.random_range(0..250),
            1 => bytes.len() - random.random_range(1..700),
            _ => random.random_range(BODY..bytes.len()),
        };
        bytes[at] = random.random();
        let checksum = crc32fast::hash(&bytes[BODY..]).to_le_bytes();
        bytes[CHECKSUM..BODY].copy_from_slice(&checksum);
        match Terrain::from_bytes(&bytes) {
            Ok(terrain) => {
                let walker = Walker::new(0.3, 4.0);
                Router::default().find(&terrain, FROM, TO, walker, &mut Vec::new()).unwrap();
            }
            Err(_) => refused += 1,
        }
    }
    assert!((100..1400).contains(&refused), "{refused}");
}

#[test]
fn the_surfaces_of_tiles_are_set_by_tile_and_survive() {
    let mut level = Level::from_tiles(TileMap::from_rows(1.0, &["......"; 6]).unwrap()).unwrap();
    level.set_surface(&Aabb::new(vec3(0.8, -0.1, 2.2), vec3(4.3, 0.1, 4.9)), 7);
    level.set_surface(&Aabb::new(vec3(3.0, -0.1, -9.0), vec3(9.0, 0.1, 3.0)), 2);
    let terrain = bake(level);
    for terrain in [Terrain::from_bytes(&terrain.to_bytes().unwrap()).unwrap(), terrain] {
        let row = |z: u8| -> String {
            let over = (0..6_u8).map(|x| vec3(x.into(), 0.0, z.into()) + 0.5);
            let hits = over.map(|at| terrain.collision().sweep(at, at - Vec3::Y, 0.0).unwrap());
            hits.map(|hit| hit.surface.to_string()).collect()
        };
        let expected = ["000222", "000222", "077222", "077700", "077700", "000000"];
        assert_eq!((0..6).map(row).collect::<Vec<_>>(), expected);
    }
}
