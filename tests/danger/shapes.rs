//! Tilted vehicles against parry's own distances, and spreads that are longer than they are wide.

use sidestep::danger::Subject;
use sidestep::glam::{Quat, Vec3, vec3};
use sidestep::level::{Empty, Level};
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::query;
use sidestep::parry3d::shape::{Capsule, Cuboid, SharedShape};
use sidestep::predict::{Handling, Projectile, Vehicle};
use sidestep::{Settings, World};

#[test]
fn a_bus_on_a_hill_is_dangerous_wherever_its_tilted_box_touches_a_body() {
    let tilt = Quat::from_rotation_z(25f32.to_radians());
    let hill = [(Pose::from_parts(tilt * Vec3::NEG_Y, tilt), SharedShape::cuboid(24.0, 1.0, 22.0))];
    let mut world = World::new(Level::from_shapes(hill).unwrap(), Settings::default()).unwrap();
    let on_hill = |place: Vec3| place.with_y(place.x * 25f32.to_radians().tan());
    let size = vec3(2.5, 3.0, 12.0);
    for quarters in 0..4u8 {
        let heading = f32::from(quarters) * std::f32::consts::FRAC_PI_2;
        let mut bus = Vehicle::new(Vec3::ZERO, heading, 5.0, size);
        bus.handling = Handling::steady();
        let center = on_hill(bus.velocity) + tilt * Vec3::Y * 1.5;
        let pose = Pose::from_parts(center, tilt * Quat::from_rotation_y(heading));
        let id = world.add_threat(bus).unwrap();
        world.update(0.0).unwrap();
        let view = world.danger(Subject::new(0.3)).unwrap();
        let mut touched = 0;
        for index in 0..80 * 80u16 {
            let feet =
                on_hill(vec3(f32::from(index % 80), 0.0, f32::from(index / 80)) * 0.33 - 13.0);
            let body = Pose::from_translation(feet + Vec3::Y * 0.9);
            let gap =
                query::distance(&pose, &Cuboid::new(size / 2.0), &body, &Capsule::new_y(0.6, 0.3));
            let gap = gap.unwrap().distance;
            let is_hit =
                view.danger_during(feet, 1.0, 1.001).unwrap().is_some_and(|it| it.damage > 0.0);
            assert!(if gap == 0.0 { is_hit } else { gap < 0.3 || !is_hit }, "{feet}: {gap} m");
            touched += u32::from(is_hit);
        }
        assert!(touched > 300);
        world.remove(id).unwrap();
    }
}

#[test]
fn a_blast_is_given_more_room_along_its_path_than_across_it() {
    let field = Level::from_boxes([(vec3(-20.0, -1.0, -20.0), vec3(20.0, 0.0, 20.0))]).unwrap();
    let mut settings = Settings::default();
    let subject = Subject::new(0.3).wary(0.0, 1.0);
    settings.coverage = sidestep::danger::Coverage::new(subject);
    let mut world = World::new(field, settings).unwrap();
    let grenade = Projectile::grenade(Vec3::Y * 0.5, Vec3::ZERO, 0.0, 4.0);
    let mut explosion = grenade.forecast(&Empty).unwrap().explosion().unwrap();
    (explosion.time, explosion.direction) = (1.0, Vec3::X);
    (explosion.spread_along, explosion.spread_across) = (6.0, 2.0);
    world.add_threat(sidestep::danger::Hazard::explosion(&explosion, grenade.blast)).unwrap();
    world.update(0.0).unwrap();
    let view = world.danger(subject).unwrap();
    for (way, edge) in [(Vec3::X, 10.3), (Vec3::NEG_X, 10.3), (Vec3::Z, 6.3), (Vec3::NEG_Z, 6.3)] {
        let is_unsafe = |meters: f32| view.danger_during(way * meters, 0.0, 2.0).unwrap().is_some();
        assert!(is_unsafe(edge - 0.1) && !is_unsafe(edge + 0.1), "{way}");
    }
}
