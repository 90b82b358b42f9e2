//! Drops and climbs are found from the level's shape.

use sidestep::glam::{Quat, Vec3, vec3};
use sidestep::level::Level;
use sidestep::nav::{GridSettings, Link, RouteStatus, Router, Terrain, Walker};
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::shape::SharedShape;

type Block = (Vec3, Vec3);

const GROUND: Block = (vec3(-15.0, -1.0, -15.0), vec3(15.0, 0.0, 15.0));
const BELOW: Vec3 = vec3(10.0, 0.0, 1.0);

fn dock(height: f32) -> Block {
    (vec3(-4.0, 0.0, -4.0), vec3(4.0, height, 4.0))
}

fn level(blocks: &[Block], turn: f32) -> Level {
    let turn = Quat::from_rotation_y(turn);
    let shape = |&(min, max): &Block| {
        let half = (max - min) / 2.0;
        (
            Pose::from_parts(turn * min.midpoint(max), turn),
            SharedShape::cuboid(half.x, half.y, half.z),
        )
    };
    Level::from_shapes(blocks.iter().map(shape)).unwrap()
}

fn terrain(blocks: &[Block], turn: f32) -> Terrain {
    Terrain::new(level(blocks, turn), &GridSettings::default()).unwrap()
}

/// The tags of the links on the route, if there is one.
fn links(terrain: &Terrain, from: Vec3, to: Vec3, walker: Walker) -> Option<Vec<String>> {
    let mut route = Vec::new();
    let found = Router::default().find(terrain, from, to, walker, &mut route).unwrap()
        == RouteStatus::Found;
    assert_eq!(terrain.reachable_by(from, to, walker), Ok(found));
    let tag = |id| terrain.link(id).unwrap().tag.clone();
    found.then(|| route.iter().filter_map(|point| point.link).map(tag).collect())
}

#[test]
fn each_body_takes_the_ledges_that_it_can_at_any_angle() {
    for (height, turn) in [(0.45, 0.0), (1.2, 0.3), (1.4, 0.785), (2.5, 1.1)] {
        let terrain = terrain(&[GROUND, dock(height)], turn);
        let top = Vec3::Y * height;
        for radius in [0.2, 0.3, 0.55, 1.2] {
            for (drop, climb) in [(1.2, 0.0), (0.0, 0.0), (3.0, 1.5), (0.0, 3.0)] {
                let walker = Walker::new(radius, 4.0).with_ledges(drop, climb);
                let down = (height <= drop).then(|| vec![Link::DROP.to_owned()]);
                let up = (height <= climb).then(|| vec![Link::CLIMB.to_owned()]);
                assert_eq!(links(&terrain, top, BELOW, walker), down, "{height} {walker:?}");
                assert_eq!(links(&terrain, BELOW, top, walker), up, "{height} {walker:?}");
            }
        }
    }
}

#[test]
fn no_drop_leads_through_a_railing_or_over_a_moat() {
    let around = |inner: f32, outer: f32, low: f32, high: f32| {
        [(inner, outer), (-outer, -inner)].into_iter().flat_map(move |(from, to)| {
            [
                (vec3(from, low, -outer), vec3(to, high, outer)),
                (vec3(-outer, low, from), vec3(outer, high, to)),
            ]
        })
    };
    let railed = around(3.95, 4.0, 1.7, 1.8).chain([GROUND, dock(0.8)]).collect();
    let moated = around(4.4, 15.0, -1.0, 0.0).chain([dock(0.8)]).collect();
    for blocks in [railed, moated] {
        let blocks: Vec<Block> = blocks;
        let terrain = terrain(&blocks, 0.0);
        assert_eq!(terrain.ledges(Walker::new(0.3, 4.0)).unwrap().count(), 0);
    }
}

#[test]
fn drops_follow_edits_shifts_and_the_baked_file() {
    let walker = Walker::new(0.3, 4.0);
    let all = |terrain: &Terrain| -> Vec<_> {
        terrain.ledges(walker).unwrap().map(|(id, link)| (id, link.start, link.end)).collect()
    };
    let whole = all(&terrain(&[GROUND, dock(0.8)], 0.0));
    assert!(whole.len() >= 8);

    let mut edited = terrain(&[GROUND], 0.0);
    assert_eq!(all(&edited), []);
    edited.add_obstacle(level(&[dock(0.8)], 0.0)).unwrap();
    let fence = (vec3(4.1, 0.0, -6.0), vec3(4.2, 2.0, 6.0));
    let fence = edited.add_obstacle(level(&[fence], 0.0)).unwrap();
    assert!(all(&edited).iter().all(|it| it.2.x < 4.1));
    assert!(links(&edited, Vec3::Y * 0.8, BELOW, walker).is_some());
    edited.remove_part(fence).unwrap();
    assert_eq!(all(&edited), whole);
    assert_eq!(all(&Terrain::from_bytes(&edited.to_bytes().unwrap()).unwrap()), whole);

    let by = vec3(64.0, 0.0, -32.0);
    edited.shift_origin(by).unwrap();
    let moved: Vec<_> = whole.iter().map(|&(id, start, end)| (id, start - by, end - by)).collect();
    assert_eq!(all(&edited), moved);
}
