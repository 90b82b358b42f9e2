//! A hazard's serialized form is kept in saves, recordings and games' own files.

use sidestep::danger::{Area, AreaShape, Bursts, Hazard, LineOfFire};
use sidestep::glam::{Vec3, vec2, vec3};
use sidestep::level::Empty;
use sidestep::predict::{Blast, Projectile, VehicleBox, VehiclePose};

fn hazards() -> Vec<Hazard> {
    let place = vec3(1.0, 2.0, 3.0);
    let mut last = VehiclePose::new(2.0, vec3(1.0, 2.0, 9.0), 0.0);
    last.spread_across = 0.25;
    last.spread_along = 0.5;
    let poses = [VehiclePose::new(0.0, place, 0.0), last];
    let mut tilted = poses[0];
    tilted.slope = vec2(0.25, 0.5);
    let mut explosion = Projectile::grenade(place, Vec3::ZERO, 0.0, 4.0)
        .forecast(&Empty)
        .unwrap()
        .explosion()
        .unwrap();
    (explosion.direction, explosion.spread_along, explosion.spread_across) = (Vec3::X, 2.0, 0.5);
    let scattered = Hazard::explosion(&explosion, Blast::new(4.0, 100.0));
    let mut rocket = Projectile::rocket(place, Vec3::X, 4.0);
    rocket.lifetime = 0.25;
    vec![
        Hazard::default(),
        Hazard::blast(place, 1.5, Blast::new(4.0, 100.0), 0.25),
        Hazard::sweep(&poses, &[VehicleBox::standing(vec3(2.0, 1.5, 4.0))], 80.0),
        Area::lingering(AreaShape::Circle { radius: 3.0 }, place, 8.0, 10.0).into(),
        Area::lingering(AreaShape::Box { width: 2.0, length: 5.0 }, place, 8.0, 10.0).into(),
        Area::strike(AreaShape::Cone { range: 6.0, angle: 0.5 }, place, 1.0, 40.0).into(),
        Area::strike(AreaShape::Line { width: 1.0, length: 7.0 }, place, 1.0, 40.0)
            .facing(0.5)
            .into(),
        scattered,
        Hazard::sweep(&[tilted], &[], 80.0),
        Area::lingering(AreaShape::Ring { radius: 3.0, width: 1.0 }, place, 8.0, 10.0)
            .moving(Vec3::X)
            .turning(0.5)
            .growing(2.0)
            .into(),
        LineOfFire::new(place, Vec3::Z, 0.25, 30.0, 40.0)
            .sweeping(0.5, 1.0)
            .in_bursts(Bursts::new(2.0, 1.0))
            .into(),
        Hazard::projectile(&rocket, &rocket.forecast(&Empty).unwrap()),
    ]
}

/// For each of [`hazards`], its postcard bytes and its RON text. Add to these; never change them.
const STORED: [(&str, &str); 12] = [
    ("00", "Hazard(Harmless)"),
    (
        "010000803f00000040000040400000c03f000080400000c842000000803e",
        "Hazard(Blast(Burst(center: Vec3(1.0, 2.0, 3.0), time: 1.5, blast: Blast(radius: 4.0, \
         damage: 100.0, falloff: Linear), spread: 0.25)))",
    ),
    (
        "0202000000000000803f0000004000004040000000000000803f0000000000000000000000400000803f0000\
         004000001041000000000000803f0000803e0000003f01000000000000403f000000000000803f0000403f00\
         0000400000a042",
        "Hazard(Sweep(Sweep(frames: [Frame(time: 0.0, position: Vec3(1.0, 2.0, 3.0), forward: \
         Vec2(0.0, 1.0), spread: Vec2(0.0, 0.0)), Frame(time: 2.0, position: Vec3(1.0, 2.0, \
         9.0), forward: Vec2(0.0, 1.0), spread: Vec2(0.25, 0.5))], boxes: [VehicleBox(center: \
         Vec3(0.0, 0.75, 0.0), half_size: Vec3(1.0, 0.75, 2.0))], damage: 80.0)))",
    ),
    (
        "0300000040400000803f000000400000404000000000000000400000000000000041000020410101",
        "Hazard(Area(Area(shape: Circle(radius: 3.0), position: Vec3(1.0, 2.0, 3.0), heading: \
         0.0, height: 2.0, from: 0.0, until: 8.0, damage: 10.0, lingers: true, \
         stopped_by_walls: true)))",
    ),
    (
        "0301000000400000a0400000803f000000400000404000000000000000400000000000000041000020410101",
        "Hazard(Area(Area(shape: Box(width: 2.0, length: 5.0), position: Vec3(1.0, 2.0, 3.0), \
         heading: 0.0, height: 2.0, from: 0.0, until: 8.0, damage: 10.0, lingers: true, \
         stopped_by_walls: true)))",
    ),
    (
        "03020000c0400000003f0000803f000000400000404000000000000000400000803fb81e853f000020420001",
        "Hazard(Area(Area(shape: Cone(range: 6.0, angle: 0.5), position: Vec3(1.0, 2.0, 3.0), \
         heading: 0.0, height: 2.0, from: 1.0, until: 1.04, damage: 40.0, lingers: false, \
         stopped_by_walls: true)))",
    ),
    (
        "03030000803f0000e0400000803f00000040000040400000003f000000400000803fb81e853f000020420001",
        "Hazard(Area(Area(shape: Line(width: 1.0, length: 7.0), position: Vec3(1.0, 2.0, 3.0), \
         heading: 0.5, height: 2.0, from: 1.0, until: 1.04, damage: 40.0, lingers: false, \
         stopped_by_walls: true)))",
    ),
    (
        "050000803f000000400000404000000000000080400000c84200000000400000803f000000000000003f",
        "Hazard(Scattered(ScatteredBlast(blast: Burst(center: Vec3(1.0, 2.0, 3.0), time: 0.0, \
         blast: Blast(radius: 4.0, damage: 100.0, falloff: Linear), spread: 2.0), direction: \
         Vec2(1.0, 0.0), across: 0.5)))",
    ),
    (
        "0601000000000000803f0000004000004040000000000000803f0000000000000000000000a042010000803e\
         0000003f",
        "Hazard(Tilted((Sweep(frames: [Frame(time: 0.0, position: Vec3(1.0, 2.0, 3.0), forward: \
         Vec2(0.0, 1.0), spread: Vec2(0.0, 0.0))], boxes: [], damage: 80.0), [Vec2(0.25, 0.5)])))",
    ),
    (
        "0904000040400000803f0000803f000000400000404000000000000000400000000000000041000020410101\
         0000803f00000000000000000000003f0000004000000041",
        "Hazard(Moving(MovingArea(area: Area(shape: Ring(radius: 3.0, width: 1.0), position: \
         Vec3(1.0, 2.0, 3.0), heading: 0.0, height: 2.0, from: 0.0, until: 8.0, damage: 10.0, \
         lingers: true, stopped_by_walls: true), velocity: Vec3(1.0, 0.0, 0.0), turn_rate: 0.5, \
         growth: 2.0, seconds: 8.0)))",
    ),
    (
        "080000803f000000400000404000000000000000000000803e000000f0410000204200000000000000000024\
         744901000000400000803f010000803f000000000000003f0024744901000000000000803f",
        "Hazard(Fire(LineOfFire(muzzle: Vec3(1.0, 2.0, 3.0), heading: 0.0, pitch: 0.0, cone: \
         0.25, vertical_cone: None, range: 30.0, damage_per_second: 40.0, cost_per_second: 0.0, \
         from: 0.0, until: 1000000.0, bursts: Some(Bursts(seconds: 2.0, pause: 1.0, count: 1, \
         reload: 1.0, elapsed: 0.0)), turn_rate: 0.5, turns_for: 1000000.0, sweep: Some((0.0, \
         1.0)))))",
    ),
    (
        "0703000000000000803f00000040000040406f12033c8988883c2222823f00000040000040405758033c0000\
         803e0000a03f0000004000004040022b073ccdcc4c3d0000c8420000",
        "Hazard(Flight(Flight(points: [FlightPoint(time: 0.0, position: Vec3(1.0, 2.0, 3.0), \
         spread: 0.008), FlightPoint(time: 0.016666668, position: Vec3(1.0166667, 2.0, 3.0), \
         spread: 0.008016667), FlightPoint(time: 0.25, position: Vec3(1.25, 2.0, 3.0), spread: \
         0.00825)], radius: 0.05, damage: 100.0, end: None, on_body: None)))",
    ),
];

#[test]
fn every_shape_keeps_its_bytes_and_its_text() {
    assert_eq!(hazards().len(), STORED.len());
    let named = ron::ser::PrettyConfig::new().struct_names(true).depth_limit(0);
    for (hazard, (hex, text)) in hazards().into_iter().zip(STORED) {
        let bytes = postcard::to_allocvec(&hazard).unwrap();
        assert_eq!(bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>(), hex);
        assert_eq!(postcard::from_bytes::<Hazard>(&bytes).unwrap(), hazard);
        assert_eq!(ron::ser::to_string_pretty(&hazard, named.clone()).unwrap(), text);
        assert_eq!(ron::from_str::<Hazard>(text).unwrap(), hazard);
    }
}
