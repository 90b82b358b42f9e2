use sidestep::glam::{Vec3, vec3};
use sidestep::nav::{Link, RoutePoint};

use crate::scenes::*;

const BELOW: Vec3 = vec3(8.0, 0.0, 8.0);
const ABOVE: Vec3 = vec3(14.0, 4.0, 8.0);
const FOOT: Vec3 = vec3(9.3, 0.0, 8.1);
const HEAD: Vec3 = vec3(10.1, 4.0, 8.1);

/// The ends of each link that a route takes.
fn taken(route: &[RoutePoint]) -> Vec<[Vec3; 2]> {
    let legs = route.windows(2).filter(|leg| leg[0].link.is_some());
    legs.map(|leg| [leg[0].position, leg[1].position]).collect()
}

#[test]
fn a_drop_is_taken_only_downwards() {
    let mut terrain = boxes(&yard_with_deck()[..2]);
    assert!(route(&terrain, ABOVE, BELOW, 0.3).is_none());
    let drop = Link::one_way(HEAD, FOOT, 0.9);
    let id = terrain.add_link(drop.clone()).unwrap();
    let down = route(&terrain, ABOVE, BELOW, 0.3).unwrap();
    assert_eq!(taken(&down), [[HEAD, FOOT]]);
    assert!(length(&down) < 6.3, "{down:?}");
    assert!(route(&terrain, BELOW, ABOVE, 0.3).is_none());
    assert!(route(&terrain, ABOVE, BELOW, 0.6).is_none(), "the link is too narrow");
    assert_eq!(terrain.remove_link(id), Ok(drop));
    assert!(route(&terrain, ABOVE, BELOW, 0.3).is_none() && terrain.link(id).is_none());
    assert_refused(terrain.remove_link(id), "unknown link");
    assert_refused(terrain.add_link(Link::one_way(HEAD, FOOT, 0.0)), "`duration`");
    assert_refused(terrain.add_link(Link::one_way(HEAD, Vec3::NAN, 1.0)), "`end`");
}

#[test]
fn a_ladder_is_taken_when_it_is_quicker_than_the_stairs() {
    // The stairs are some 21 m, which is over 5 s. Walking to and from the ladder takes 1.3 s.
    for (duration, quicker) in [(3.0, true), (5.0, false)] {
        let mut terrain = boxes(&yard_with_deck());
        terrain.add_link(Link::two_way(FOOT, HEAD, duration)).unwrap();
        for (from, to, ends) in [(BELOW, ABOVE, [FOOT, HEAD]), (ABOVE, BELOW, [HEAD, FOOT])] {
            let expected = if quicker { vec![ends] } else { vec![] };
            assert_eq!(taken(&route(&terrain, from, to, 0.3).unwrap()), expected);
        }
    }
}

#[test]
fn a_chain_of_jumps_outlives_the_unloading_of_an_island() {
    let island = |x: f32| level(&[block([x, -1.0, 0.0], [x + 20.0, 0.0, 4.0])]);
    let mut terrain = bake(island(0.0));
    for x in [19.8, 44.8] {
        terrain.add_link(Link::one_way(vec3(x, 0.0, 2.0), vec3(x + 5.4, 0.0, 2.0), 1.0)).unwrap();
    }
    let from = vec3(1.0, 0.0, 2.0);
    let to = vec3(69.0, 0.0, 2.0);
    terrain.add_obstacle(island(50.0)).unwrap();
    for _ in 0..2 {
        assert!(route(&terrain, from, to, 0.3).is_none());
        let middle = terrain.add_part(terrain.baker().bake(island(25.0)).unwrap()).unwrap();
        assert_eq!(taken(&route(&terrain, from, to, 0.3).unwrap()).len(), 2);
        assert!(route(&terrain, to, from, 0.3).is_none());
        terrain.remove_part(middle).unwrap();
    }
}
