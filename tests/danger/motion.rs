//! Lines of fire, moving areas and flights against their geometry, at seeded places and times.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::danger::{Area, AreaShape, Bursts, Hazard, LineOfFire, Subject};
use sidestep::glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use sidestep::level::Empty;
use sidestep::parry3d::query::PointQuery;
use sidestep::parry3d::shape::Capsule;
use sidestep::predict::Projectile;

use crate::{RADIUS, at, field, map};

const MIDDLE: Vec3 = vec3(30.0, 0.0, 20.0);
/// Closer than this to a danger's edge, rounding and the length of a step decide.
const EDGE: f32 = 0.08;

/// Asks about places and times that `draw` gives, with how far the body is from being hurt there.
fn compare(hazard: impl Into<Hazard>, mut draw: impl FnMut() -> (Vec3, f32, f32)) -> [u32; 2] {
    let (terrain, mut map, hazard) = (field(), map(), hazard.into());
    map.add(&terrain, 0.0, hazard.clone()).unwrap();
    let view = map.view(&terrain, 0.0, Subject::new(RADIUS)).unwrap();
    let mut counts = [0; 2];
    for (feet, time, gap) in (0..1500).map(|_| draw()).filter(|it| it.2.abs() > EDGE) {
        let is_hurt = view.danger_at(feet, time).unwrap().is_some();
        assert_eq!(is_hurt, gap < 0.0, "{feet} at {time} s, {gap} m from {hazard:?}");
        counts[usize::from(is_hurt)] += 1;
    }
    counts
}

fn each_seed(test: impl Fn(&mut Pcg64) -> [u32; 2]) {
    let counts = (0..12).map(|seed| test(&mut Pcg64::seed_from_u64(seed)));
    let [safe, hurt] = counts.fold([0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
    assert!(safe > 300 && hurt > 300, "{safe} safe and {hurt} hurt");
}

fn near_middle(random: &mut Pcg64) -> Vec3 {
    MIDDLE + at(random.random_range(-12.0..12.0), random.random_range(-12.0..12.0))
}

fn direction(heading: f32) -> Vec2 {
    vec2(heading.sin(), heading.cos())
}

/// From a point to a sector at the origin, which is taken as a fan of lines.
fn to_sector(point: Vec2, heading: f32, cone: f32, range: f32) -> f32 {
    let lines = (0..=100).map(|step| direction(heading + cone * (step as f32 / 100.0 - 0.5)));
    let distances = lines.map(|way| point.distance(way * point.dot(way).clamp(0.0, range)));
    distances.fold(f32::MAX, f32::min)
}

#[test]
fn a_gun_hurts_where_it_points_while_it_fires() {
    each_seed(|random| {
        let (first, rate) = (random.random_range(-3.0..3.0), random.random_range(-1.0..1.0));
        let (cone, arc) = (random.random_range(0.3..1.0), random.random_range(0.5..2.0));
        let (burst, pause) = (random.random_range(0.5..2.0), random.random_range(0.3..1.0));
        let sweeps = random.random();
        let aim = direction(first).extend(0.0).xzy();
        let gun = LineOfFire::new(MIDDLE.with_y(1.4), aim, cone, 10.0, 50.0);
        let gun = if sweeps { gun.sweeping(rate, arc) } else { gun.turning(rate) };
        compare(gun.in_bursts(Bursts::new(burst, pause).reloading(2, 1.5)), || {
            let (feet, time) = (near_middle(random), random.random_range(0.0..8.0_f32));
            // The arcsine of a sine runs to and fro at an even speed.
            let scale = std::f32::consts::PI / arc;
            let turned =
                if sweeps { (rate * time * scale).sin().asin() / scale } else { rate * time };
            let gap = to_sector((feet - MIDDLE).xz(), first + turned, cone, 10.0) - RADIUS;
            let phase = time % (2.0 * burst + pause + 1.5);
            let changes = [0.0, burst, burst + pause, 2.0 * burst + pause];
            let fires = changes.iter().filter(|&&it| it <= phase).count() % 2 == 1;
            let is_close = changes.iter().any(|it| (it - phase).abs() < 0.01);
            (
                feet,
                time,
                if is_close {
                    0.0
                } else if fires {
                    gap
                } else {
                    1.0
                },
            )
        })
    });
}

#[test]
fn a_ring_moves_and_grows() {
    each_seed(|random| {
        let velocity = at(random.random_range(-1.5..1.5), random.random_range(-1.5..1.5));
        let growth = random.random_range(0.0..2.5);
        let ring = Area::lingering(AreaShape::Ring { radius: 2.0, width: 1.0 }, MIDDLE, 6.0, 20.0);
        compare(ring.moving(velocity).growing(growth).for_seconds(4.0), || {
            let (feet, time) = (near_middle(random), random.random_range(0.0..5.9_f32));
            let moved = time.min(4.0);
            let off = feet.distance(MIDDLE + velocity * moved) - (2.0 + growth * moved);
            (feet, time, off.abs() - 0.5 - RADIUS)
        })
    });
}

#[test]
fn a_cone_turns() {
    each_seed(|random| {
        let rate = random.random_range(-2.0..2.0);
        let cone = Area::lingering(AreaShape::Cone { range: 9.0, angle: 0.6 }, MIDDLE, 6.0, 20.0);
        compare(cone.facing(1.0).turning(rate), || {
            let (feet, time) = (near_middle(random), random.random_range(0.0..5.9));
            (feet, time, to_sector((feet - MIDDLE).xz(), 1.0 + rate * time, 0.6, 9.0) - RADIUS)
        })
    });
}

#[test]
fn an_arrow_hurts_along_its_parabola() {
    let body = Capsule::new(Vec3::Y * RADIUS, Vec3::Y * (1.8 - RADIUS), RADIUS);
    each_seed(|random| {
        let from = vec3(10.0, random.random_range(0.5..2.0), 20.0);
        let velocity = vec3(20.0, random.random_range(2.0..6.0), random.random_range(-5.0..5.0));
        let mut arrow = Projectile::shot(from, velocity, 0.1, 40.0);
        arrow.physics.gravity = Vec3::Y * -9.81;
        compare(Hazard::projectile(&arrow, &arrow.forecast(&Empty).unwrap()), || {
            let time = random.random_range(0.0..1.3);
            let tip = from + velocity * time - Vec3::Y * (4.905 * time * time);
            let off = at(random.random_range(-0.6..0.6), random.random_range(-0.6..0.6));
            let feet = tip.with_y(0.0) + off;
            let gap = body.distance_to_local_point(tip - feet, true) - 0.1;
            (feet, time, if tip.y < 0.0 { 0.0 } else { gap })
        })
    });
}
