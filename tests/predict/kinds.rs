use glam::{Vec3, vec3};
use sidestep::predict::{
    BodyAxis, BodyShape, Engine, Fuse, Integrator, Physics, Projectile, ThreatKind, Tracking,
    Tuning, Vehicle,
};

use crate::{close, refused};

#[test]
fn the_shipped_kinds_state_the_defaults() {
    let mut frag = ThreatKind::shipped("frag").unwrap().projectile(Vec3::Y, Vec3::X).unwrap();
    assert_eq!(std::mem::take(&mut frag.tags), ["grenade", "explosive"]);
    assert_eq!(frag, Projectile::grenade(Vec3::Y, Vec3::X, 3.0, 5.0));
    let kind = ThreatKind::shipped("truck").unwrap();
    let mut truck = kind.vehicle(Vec3::X, 0.0, 5.0).unwrap();
    truck.tags.clear();
    assert_eq!(truck, Vehicle::new(Vec3::X, 0.0, 5.0, vec3(2.0, 1.6, 4.5)));
    refused(kind.projectile(Vec3::Y, Vec3::X), "is a vehicle");
    refused(ThreatKind::shipped("tank"), "frag, canister, truck");
}

#[test]
fn a_file_states_only_what_differs() {
    let text = "(version: 1, projectile: (fuse: Sticky(2), blast: (radius: 3, damage: 50)))";
    let mine = ThreatKind::parse(text).unwrap().projectile(Vec3::Y, Vec3::X).unwrap();
    assert_eq!((mine.fuse, mine.physics), (Fuse::Sticky(2.0), Physics::rapier(60.0, false)));
    let physics = |version: u8, physics: &str| {
        let text = format!(
            "(version: {version}, projectile: (fuse: Impact, blast: (radius: 3, damage: 50), physics: ({physics})))"
        );
        ThreatKind::parse(&text).unwrap().projectile(Vec3::Y, Vec3::X).unwrap().physics
    };
    assert_eq!(physics(2, ""), Physics::default());
    assert_eq!(physics(2, "engine: Godot"), Physics::preset(Engine::Godot));
    assert_eq!(
        physics(1, "integrator: Rapier(hz: 50, spin_cap: true)"),
        Physics::rapier(50.0, true)
    );
    let unlimited = physics(2, "spin_limit: None, engine: Unity");
    assert_eq!((unlimited.spin_limit, unlimited.integrator.hz()), (None, Some(50.0)));
    let text = "(version: 1, vehicle: (damage: 9, forward: (1, 0, 0), handling: (turn_fade: None),
        boxes: [(center: (0, 1, 3), half_size: (1, 1, 1)), (center: (0, 2, -2), half_size: (1, 2, 4))]))";
    let rig = ThreatKind::parse(text).unwrap().vehicle(Vec3::ZERO, 0.3, 5.0).unwrap();
    assert_eq!((rig.boxes.len(), rig.handling.turn_fade), (2, None));
    close(rig.heading(), 0.3, 1e-5);
}

#[test]
fn faults_in_a_file_are_named() {
    let frag = ThreatKind::shipped_text("frag").unwrap();
    for (good, bad, words) in [
        ("friction:", "fricton:", "fricton"),
        ("radius: 5.0", "radius: NaN", "`blast.radius` must be from"),
        ("restitution: 0.4", "restitution: 4", "`physics.restitution` must be from 0 to 1, not 4"),
        ("Timed(3.0)", "Timed(1e99)", "`fuse`"),
        ("version: 2,", "version: 3, smoke: true,", "reads only versions 1 to 2"),
        ("// engine: Jolt", "engine: Chaos", "Chaos"),
        ("shape: Ball", "shape: Capsule(length: -1)", "`physics.shape.length`"),
        ("version: 2,", "", "version"),
        ("damage: 100.0", "damage: 1, damage: 2", "damage"),
        ("version: 2,", "version: 2, vehicle: (damage: 1),", "one of"),
    ] {
        assert!(frag.contains(good));
        refused(ThreatKind::parse(&frag.replace(good, bad)), words);
    }
    refused(ThreatKind::parse("(version: 1, vehicle: (damage: 1))"), "`size`");
    refused(ThreatKind::parse("\n"), "empty");
    refused(ThreatKind::load("absent.ron"), "absent.ron");
}

#[test]
fn a_tuning_reads_back_as_it_was_written() {
    let mut tuning = Tuning::new(Tracking::vehicle());
    tuning.handling.turn_fade = None;
    tuning.physics = Physics::shooter();
    assert_eq!(Tuning::parse(&tuning.to_ron()).unwrap(), tuning);
    refused(Tuning::parse("(version: 1, gait: (fade: 0))"), "gait.fade");
}

#[test]
fn a_kind_reads_back_as_it_was_written() {
    let mut stick = Projectile::grenade(Vec3::Y, Vec3::X, 2.0, 4.0);
    stick.tags.push("a \"stick\"".to_owned());
    for engine in Engine::RECORDED.into_iter().chain([Engine::Unity, Engine::Unreal]) {
        stick.physics = Physics::preset(engine);
        (stick.physics.shape, stick.physics.spin_limit) = (BodyShape::cylinder(0.3), None);
        let text = ThreatKind::from(&stick).to_ron();
        assert_eq!(ThreatKind::parse(&text).unwrap().projectile(Vec3::Y, Vec3::X).unwrap(), stick);
    }
    let mut bus = Vehicle::new(Vec3::X, 0.0, 5.0, vec3(2.5, 3.0, 12.0));
    (bus.handling.turn_fade, bus.handling.spread_scale) = (None, 2.0);
    let text = ThreatKind::from(&bus).to_ron();
    assert_eq!(ThreatKind::parse(&text).unwrap().vehicle(Vec3::X, 0.0, 5.0).unwrap(), bus);
}

#[test]
fn every_value_out_of_range_is_pointed_at() {
    let projectile =
        "(version: 1, projectile: (\nfuse: Timed(-1),\nblast: (radius: 0,\ndamage: -1),
        physics: (friction: 11,\nintegrator: Rapier(hz: 1, spin_cap: true))))";
    let vehicle =
        "(version: 1, vehicle: (\ndamage: -1,\nsize: (0, 1, 1),\nhandling: (swerve: -1)))";
    for (text, last) in [(projectile, 6), (vehicle, 4)] {
        let faults = ThreatKind::parse(text).unwrap_err().into_faults();
        assert_eq!(faults.len(), last - 1, "{faults:?}");
        for (fault, line) in faults.iter().zip(2..) {
            assert!(fault.to_string().starts_with(&format!("line {line}, ")), "{fault}");
        }
    }
}

#[test]
fn files_of_version_2_keep_their_meaning() {
    let kind = ThreatKind::parse(include_str!("../fixtures/projectile_2.ron")).unwrap();
    let mut physics = Physics::preset(Engine::Jolt);
    physics.integrator = Integrator::Havok { hz: 50.0 };
    (physics.shape, physics.radius) = (BodyShape::Capsule { length: 0.2, axis: BodyAxis::Z }, 0.04);
    (physics.bounce_threshold, physics.spin_limit) = (0.5, None);
    (physics.uncertainty, physics.spread_scale, physics.frozen) = (1.5, 0.5, true);
    assert_eq!(kind.projectile(Vec3::Y, Vec3::X).unwrap().physics, physics);

    let Tuning { handling, physics, .. } =
        Tuning::parse(include_str!("../fixtures/tuning_2.ron")).unwrap();
    assert_eq!(
        (handling.solid_while_moving, handling.spread_scale, handling.frozen),
        (false, 2.0, true)
    );
    assert_eq!(physics.shape, BodyShape::Box { size: vec3(0.1, 0.2, 0.3) });
    assert_eq!(
        (physics.spin_limit, physics.angular_damping, physics.uncertainty),
        (Some(30.0), 0.0, 1.0)
    );
}
