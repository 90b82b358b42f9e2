//! The stamps against parry's own distance and ray tests, on seeded random scenes.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::danger::{Area, AreaShape, Coverage, DangerMap, Hazard, Subject};
use sidestep::glam::{Quat, Vec3, Vec3Swizzles, vec3};
use sidestep::level::Level;
use sidestep::nav::{GridSettings, Terrain};
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::query::{self, Ray};
use sidestep::parry3d::shape::{Capsule, Cuboid, Cylinder, SharedShape};
use sidestep::predict::{Blast, VehicleBox, VehiclePose};

use crate::{RADIUS, at, tiles};

const SIZE: f32 = 24.0;
/// Closer than this to a danger's edge, rounding decides.
const EDGE: f32 = 0.03;

type Solids = Vec<(Pose, SharedShape)>;

fn block(center: Vec3, half: Vec3, turn: f32) -> (Pose, SharedShape) {
    (Pose::from_parts(center, Quat::from_rotation_y(turn)), SharedShape::new(Cuboid::new(half)))
}

/// Even seeds give scattered tiles. Odd ones give thin walls at any angle, and a second floor.
fn scene(random: &mut Pcg64, seed: u64) -> (Terrain, Solids) {
    if seed.is_multiple_of(2) {
        let mut solids = Solids::new();
        let mut tile = |x: usize, z: usize| {
            let wall = random.random_bool(0.1);
            let center = vec3(x as f32 + 0.5, 1.5, z as f32 + 0.5);
            solids.extend(wall.then(|| block(center, vec3(0.5, 1.5, 0.5), 0.0)));
            if wall { '#' } else { '.' }
        };
        let rows: Vec<String> = (0..24).map(|z| (0..24).map(|x| tile(x, z)).collect()).collect();
        return (tiles(&rows), solids);
    }
    let mut solids = vec![
        block(vec3(12.0, -0.5, 12.0), vec3(12.0, 0.5, 12.0), 0.0),
        block(vec3(8.0, 3.9, 12.0), vec3(5.0, 0.1, 9.0), 0.0),
    ];
    for _ in 0..14 {
        let center = vec3(random.random_range(0.0..SIZE), 1.5, random.random_range(0.0..SIZE));
        solids.push(block(
            center,
            vec3(random.random_range(0.2..2.5), 1.5, 0.05),
            random.random_range(0.0..3.2),
        ));
    }
    (
        Terrain::new(Level::from_shapes(solids.clone()).unwrap(), &GridSettings::default())
            .unwrap(),
        solids,
    )
}

fn clear(solids: &Solids, from: Vec3, to: Vec3) -> bool {
    solids.iter().all(|(pose, shape)| !shape.intersects_ray(pose, &Ray::new(from, to - from), 1.0))
}

fn standing_place(random: &mut Pcg64, terrain: &Terrain) -> Vec3 {
    loop {
        let floor = if random.random_bool(0.3) { 4.0 } else { 0.0 };
        let feet = vec3(random.random_range(0.0..SIZE), floor, random.random_range(0.0..SIZE));
        if terrain.grid().clearance_at(feet).is_some_and(|room| room >= RADIUS) {
            return feet;
        }
    }
}

fn tight_map() -> DangerMap {
    DangerMap::new(Coverage::new(Subject::new(RADIUS))).unwrap()
}

#[test]
fn blasts_miss_no_place_and_add_few() {
    let body = Capsule::new(Vec3::Y * RADIUS, Vec3::Y * (1.8 - RADIUS), RADIUS);
    let mut hurt = 0;
    let mut shielded = 0;
    let mut needless = 0;
    for seed in 0..12 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let (terrain, solids) = scene(random, seed);
        let diagonal = terrain.grid().cell_size() * 2f32.sqrt();
        for _ in 0..4 {
            let center =
                standing_place(random, &terrain) + Vec3::Y * random.random_range(0.05..2.6);
            let radius = random.random_range(2.0..12.0);
            let mut map = tight_map();
            map.add(&terrain, 0.0, Hazard::blast(center, 2.0, Blast::new(radius, 100.0), 0.0))
                .unwrap();
            let view = map.view(&terrain, 0.0, Subject::new(RADIUS)).unwrap();
            for _ in 0..1500 {
                let feet = standing_place(random, &terrain);
                let distance = query::PointQuery::distance_to_point(
                    &body,
                    &Pose::from_translation(feet),
                    center,
                    true,
                );
                let window = map.windows_at(&terrain, 0.0, feet).next();
                let damage = view.danger_at(feet, 2.0).unwrap().map_or(0.0, |danger| danger.damage);
                let sees = |offset: Vec3| clear(&solids, center, feet + Vec3::Y + offset);
                let sees_any_part = || [-0.55, 0.0, 0.65].iter().any(|&up| sees(Vec3::Y * up));
                let nearby =
                    [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|way| sees(way * EDGE));
                if distance < radius - EDGE && sees(Vec3::ZERO) && nearby == [true; 4] {
                    hurt += 1;
                    assert!(
                        window.is_some_and(|it| it.from <= 2.0 && 2.0 <= it.until),
                        "seed {seed}: {center} misses {feet}"
                    );
                    assert!(
                        (damage - 100.0 * (1.0 - distance / radius)).abs() < 2.0,
                        "seed {seed}: {feet} takes {damage}"
                    );
                } else if distance > radius + diagonal + RADIUS {
                    assert_eq!(window, None, "seed {seed}: {feet} is out of reach of {center}");
                } else if distance < radius && !sees_any_part() {
                    shielded += 1;
                    needless += u32::from(window.is_some());
                    assert!(
                        damage == 0.0
                            || nearby != [false; 4]
                            || thin_shadow(&solids, center, feet, diagonal)
                    );
                }
            }
        }
    }
    assert!(hurt > 3000 && shielded > 3000, "the scenes must hold both: {hurt} and {shielded}");
    assert!(needless * 4 < shielded, "{needless} of {shielded} shielded places have a window");
}

/// Whether there is light within a cell of a shadowed place.
fn thin_shadow(solids: &Solids, source: Vec3, feet: Vec3, within: f32) -> bool {
    (0..16).any(|turn| {
        clear(
            solids,
            source,
            feet + Vec3::Y + Quat::from_rotation_y(turn as f32 * 0.4) * Vec3::X * within,
        )
    })
}

#[test]
fn sweeps_miss_no_place_or_time_and_add_little() {
    let terrain = tiles(&vec![".".repeat(24); 24]);
    let body = Cylinder::new(0.9, RADIUS);
    let mut touched = 0;
    for seed in 0..40 {
        let random = &mut Pcg64::seed_from_u64(seed);
        // Every fourth is a blade: 2 cm wide and faster than a cell a millisecond.
        let (half, speed) = match seed % 4 {
            0 => (vec3(0.01, 0.8, 0.01), random.random_range(200.0..900.0)),
            _ => (
                vec3(random.random_range(0.3..1.5), 0.8, random.random_range(0.5..4.0)),
                random.random_range(-25.0..25.0f32),
            ),
        };
        let start = at(random.random_range(4.0..20.0), random.random_range(4.0..20.0));
        let heading = random.random_range(-3.0..3.0f32);
        let turn = speed * random.random_range(0.01..0.3);
        let seconds = 30.0 / speed.abs().max(5.0);
        let offset = vec3(random.random_range(-1.0..1.0), 0.8, random.random_range(-1.0..1.0));
        let pose_at = |time: f32| {
            let now = heading + turn * time;
            (
                start
                    + vec3(heading.cos() - now.cos(), 0.0, now.sin() - heading.sin()) * speed
                        / turn,
                now,
            )
        };
        let times = (0..=100).map(|step| seconds * step as f32 / 100.0);
        let poses: Vec<_> =
            times.map(|time| VehiclePose::new(time, pose_at(time).0, pose_at(time).1)).collect();
        let mut map = tight_map();
        map.add(&terrain, 0.0, Hazard::sweep(&poses, &[VehicleBox::new(offset, half)], 100.0))
            .unwrap();
        let view = map.view(&terrain, 0.0, Subject::new(RADIUS)).unwrap();
        for _ in 0..1500 {
            let time = random.random_range(0.0..seconds);
            let (position, heading) = pose_at(time);
            let rotation = Quat::from_rotation_y(heading);
            let center = position + rotation * offset;
            let reach = half.xz().length() + 2.0;
            let feet = (center
                + at(random.random_range(-reach..reach), random.random_range(-reach..reach)))
            .with_y(0.0);
            if terrain.grid().clearance_at(feet).is_none() {
                continue;
            }
            let truck = Pose::from_parts(center, rotation);
            let standing = Pose::from_translation(feet + Vec3::Y * 0.9);
            let overlaps = |grow: f32| {
                let body = Cylinder::new(body.half_height, RADIUS + grow);
                let local = truck.inverse_transform_point(standing.translation);
                query::PointQuery::distance_to_local_point(&Cuboid::new(half), local, true)
                    < body.radius
            };
            let window =
                map.windows_at(&terrain, 0.0, feet).any(|it| (it.from..=it.until).contains(&time));
            let danger = view.danger_at(feet, time).unwrap().is_some();
            if overlaps(-EDGE) {
                touched += 1;
                assert!(window && danger, "seed {seed}: {feet} is missed at {time}");
            }
            assert!(!danger || overlaps(EDGE), "seed {seed}: {feet} is not touched at {time}");
            // A cell's diagonal, and the square corners of the widened box.
            assert!(
                !window || overlaps(1.1),
                "seed {seed}: {feet} has a needless window at {time}"
            );
        }
    }
    assert!(touched > 3000, "{touched}");
}

#[test]
fn areas_cover_their_outlines() {
    let terrain = tiles(&vec![".".repeat(24); 24]);
    type Inside = fn(Vec3) -> bool;
    let shapes: [(AreaShape, Inside); 4] = [
        (AreaShape::Circle { radius: 4.0 }, |p| p.length() < 4.0),
        (AreaShape::Box { width: 2.0, length: 8.0 }, |p| p.x.abs() < 1.0 && p.z.abs() < 4.0),
        (AreaShape::Line { width: 0.4, length: 9.0 }, |p| {
            p.x.abs() < 0.2 && (0.0..9.0).contains(&p.z)
        }),
        (AreaShape::Cone { range: 7.0, angle: 1.0 }, |p| {
            p.length() < 7.0 && p.angle_between(Vec3::Z) < 0.5
        }),
    ];
    let random = &mut Pcg64::seed_from_u64(1);
    for (shape, inside) in shapes {
        let mut map = tight_map();
        let center = at(12.0, 12.0);
        let mut hits = 0;
        map.add(&terrain, 0.0, Area::strike(shape, center, 1.0, 40.0).facing(0.7)).unwrap();
        let view = map.view(&terrain, 0.0, Subject::new(0.0)).unwrap();
        for _ in 0..4000 {
            let feet = standing_place(random, &terrain);
            let damage = view.danger_at(feet, 1.0).unwrap().map(|danger| danger.damage);
            let expected = inside(Quat::from_rotation_y(-0.7) * (feet - center));
            assert_eq!(damage, expected.then_some(40.0), "{shape:?} at {feet}");
            assert_eq!(view.danger_at(feet, 0.9).unwrap(), None);
            hits += u32::from(expected);
        }
        assert!(hits > 10, "{shape:?}");
    }
}
