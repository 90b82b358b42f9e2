use sidestep::glam::{Vec3, Vec3Swizzles, vec3};
use sidestep::level::{Level, TileMap};

use crate::scenes::*;

#[test]
fn doors_are_portals_however_they_are_turned() {
    for degrees in (0..=90u8).step_by(10).chain([45]) {
        let (level, pose) =
            posed(&two_rooms(1.2), f32::from(degrees).to_radians(), vec3(0.4, 0.0, 0.1));
        let mut portals: Vec<_> = bake(level).portals().collect();
        portals.sort_by(|a, b| a.width.total_cmp(&b.width));
        assert_eq!(portals.len(), 2, "{degrees}°: {portals:?}");
        for (portal, (z, width)) in portals.iter().zip([(3.0, 1.2), (10.0, 3.0)]) {
            let middle = pose.transform_point(vec3(10.0, 0.0, z));
            assert!(portal.position.distance(middle) < 0.6, "{degrees}°: {portal:?}");
            assert!((portal.width - width).abs() <= 0.36, "{degrees}°: {portal:?}");
            assert!(portal.through.dot((pose.rotation * Vec3::X).xz()).abs() > 0.7, "{portal:?}");
        }
    }
}

#[test]
fn a_closed_gate_is_no_portal() {
    let mut terrain = boxes(&two_rooms(1.2));
    assert_eq!(terrain.portals().count(), 2);
    let near = |distance| terrain.portals_near(vec3(7.0, 0.0, 3.0), distance).count();
    assert_eq!([2.0, 4.0, 1e30, -1.0, f32::NAN].map(near), [0, 1, 2, 0, 0]);
    terrain.add_obstacle(level(&[gate()])).unwrap();
    assert_eq!(terrain.portals().count(), 1);
}

#[test]
fn a_long_corridor_has_a_portal_at_each_mouth() {
    let wall = format!("......{}......", "#".repeat(20));
    let open = ".".repeat(32);
    let rows = [&wall, &wall, &wall, &open, &wall, &wall, &wall];
    let terrain = bake(Level::from_tiles(TileMap::from_rows(1.0, &rows).unwrap()).unwrap());
    let mut portals: Vec<_> = terrain.portals().collect();
    portals.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
    assert_eq!(portals.len(), 2, "{portals:?}");
    for (portal, x) in portals.iter().zip([6.0, 26.0]) {
        assert!(
            portal.position.distance(vec3(x, 0.0, 3.5)) <= 1.0 && portal.width == 1.0,
            "{portal:?}"
        );
    }
}
