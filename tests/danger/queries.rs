use sidestep::danger::{Area, AreaShape, Hazard, Subject};
use sidestep::glam::{Vec3, vec3};
use sidestep::predict::Blast;

use crate::{RADIUS, assert_near, at, blast, field, map, truck};

#[test]
fn a_lane_is_unsafe_from_when_the_bumper_arrives() {
    let terrain = field();
    let mut map = map();
    map.add(&terrain, 100.0, truck(5.0, 20.0, 10.0)).unwrap();
    let until = |radius, now, z| {
        map.view(&terrain, now, Subject::new(radius))
            .unwrap()
            .seconds_until_unsafe(at(30.0, z))
            .unwrap()
    };
    assert_near(until(0.3, 100.0, 20.0).unwrap(), (25.0 - 2.0 - 0.3) / 10.0, 0.01);
    assert_near(until(1.0, 101.0, 20.0).unwrap(), (25.0 - 2.0 - 1.0) / 10.0 - 1.0, 0.01);
    assert_eq!(until(0.3, 100.0, 21.5), None);
    assert!(until(1.0, 100.0, 21.5).is_some());
    assert_eq!(until(0.3, 102.8, 20.0), None, "it has passed");
}

#[test]
fn a_path_is_safe_at_some_speeds_only() {
    let terrain = field();
    let mut map = map();
    let id = map.add(&terrain, 0.0, truck(5.0, 20.0, 10.0)).unwrap();
    let view = map.view(&terrain, 0.0, Subject::new(RADIUS)).unwrap();
    let path = [at(30.0, 10.0), at(30.0, 15.0), at(30.0, 30.0)];
    assert_eq!(view.check_path(&path, 6.0).unwrap(), None);
    assert_eq!(view.check_path(&path, 2.0).unwrap(), None);
    let danger = view.check_path(&path, 4.0).unwrap().unwrap();
    assert_eq!((danger.threat, danger.damage), (id, 100.0));
    assert_near(danger.time, 2.27, 0.01);
    assert_near(danger.position.z, 10.0 + 4.0 * 2.27, 0.05);
}

#[test]
fn spread_widens_danger_by_each_subjects_caution() {
    let terrain = field();
    let mut map = map();
    map.add(&terrain, 0.0, Hazard::blast(vec3(20.0, 0.5, 20.0), 1.0, Blast::new(5.0, 100.0), 2.0))
        .unwrap();
    let unsafe_at = |caution, x| {
        let view = map.view(&terrain, 0.0, Subject::new(RADIUS).wary(0.0, caution)).unwrap();
        view.danger_at(at(x, 20.0), 1.0).unwrap().is_some()
    };
    for (caution, edge) in [(0.0, 25.3), (0.5, 26.3), (1.0, 27.3)] {
        assert!(unsafe_at(caution, edge - 0.05) && !unsafe_at(caution, edge + 0.05), "{caution}");
    }
}

#[test]
fn changing_one_threat_leaves_the_others() {
    let terrain = field();
    let mut map = map();
    let ids = [10.0, 12.0, 14.0].map(|x| map.add(&terrain, 0.0, blast(x, 10.0, x, 5.0)).unwrap());
    map.set(&terrain, 0.0, ids[0], blast(40.0, 30.0, 1.0, 5.0)).unwrap();
    map.remove(ids[1]).unwrap();
    let threats = |place| {
        map.windows_at(&terrain, 0.0, place).map(|window| window.threat).collect::<Vec<_>>()
    };
    assert_eq!((threats(at(12.0, 10.0)), threats(at(40.0, 30.0))), (vec![ids[2]], vec![ids[0]]));
    assert!(map.remove(ids[1]).is_err());
    assert!(crate::map().remove(ids[0]).is_err(), "an id of another map");
}

#[test]
fn fire_hurts_by_the_second() {
    let terrain = field();
    let mut map = map();
    map.add(
        &terrain,
        0.0,
        Area::lingering(AreaShape::Circle { radius: 2.0 }, at(9.0, 9.0), 5.0, 10.0),
    )
    .unwrap();
    let view = map.view(&terrain, 0.0, Subject::new(RADIUS)).unwrap();
    assert_near(view.danger_during(at(9.0, 9.0), 2.0, 60.0).unwrap().unwrap().damage, 30.0, 0.01);
    assert!(view.danger_at(at(9.0, 9.0), 2.0).unwrap().is_some());
    assert_eq!(view.danger_at(at(9.0, 9.0), 5.1).unwrap(), None);
}

#[test]
fn bad_input_is_named() {
    let terrain = field();
    let mut map = map();
    let mut refusal = |hazard| map.add(&terrain, 0.0, hazard).unwrap_err().to_string();
    assert!(refusal(blast(f32::NAN, 0.0, 1.0, 5.0)).contains("`center`"));
    assert!(refusal(blast(0.0, 0.0, -1.0, 5.0)).contains("`time`"));
    assert!(refusal(blast(0.0, 0.0, 1.0, 900.0)).contains("radius"));
    assert!(map.view(&terrain, 0.0, Subject::new(2.0)).is_err());
    let view = map.view(&terrain, 0.0, Subject::new(RADIUS)).unwrap();
    assert!(view.check_path(&[Vec3::ZERO, Vec3::NAN], 1.0).is_err());
    assert!(view.check_path(&[Vec3::ZERO], 0.0).is_err());
}
