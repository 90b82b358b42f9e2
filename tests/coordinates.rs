//! One scene, written down as six games would hold it, must come to the same decisions.

use sidestep::glam::{Mat3, Quat, Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::nav::{GridSettings, Terrain};
use sidestep::predict::{Projectile, ThreatKind};
use sidestep::{Behavior, Coordinates, EventKind, Motion, Profile, Settings, World};

const DT: f32 = 1.0 / 60.0;
/// The scene's own vectors are (east, north, up), in meters.
const UP: Vec3 = Vec3::Z;

/// A game's conventions, stated without the code under test.
struct Game {
    name: &'static str,
    coordinates: Coordinates,
    /// The game's east, north and up.
    axes: Mat3,
    units_per_meter: f32,
    forward: Vec3,
    /// The sign of (b − a) × (c − a) along a front face's normal, in the game's numbers.
    front: f32,
}

fn games() -> [Game; 6] {
    let [x, y, z] = Vec3::AXES;
    let game =
        |name, coordinates, [east, north, up]: [Vec3; 3], units_per_meter, forward, front| {
            let axes = Mat3::from_cols(east, north, up);
            Game { name, coordinates, axes, units_per_meter, forward, front }
        };
    let pixels = Coordinates::XY.with_unit(1.0 / 32.0).unwrap().with_forward(y).unwrap();
    [
        game("Bevy", Coordinates::BEVY, [x, -z, y], 1.0, -z, 1.0),
        game("Godot", Coordinates::GODOT, [x, -z, y], 1.0, -z, -1.0),
        game("Unity", Coordinates::UNITY, [-x, -z, y], 1.0, z, 1.0),
        game("Unreal", Coordinates::UNREAL, [x, -y, z], 100.0, x, -1.0),
        game("2D", pixels, [x, y, z], 32.0, y, 1.0),
        game("2D, y down", Coordinates::XY_DOWN, [x, -y, z], 1.0, x, -1.0),
    ]
}

impl Game {
    fn vector(&self, scene: Vec3) -> Vec3 {
        self.axes * scene * self.units_per_meter
    }

    fn scene(&self, vector: Vec3) -> Vec3 {
        self.axes.transpose() * vector / self.units_per_meter
    }

    /// The rotation that takes the game's forward to `nose` and its up to `top`.
    fn look(&self, nose: Vec3, top: Vec3) -> Quat {
        let frame = |nose: Vec3, top: Vec3| Mat3::from_cols(nose, top, nose.cross(top));
        let turned = frame(self.axes * nose, self.axes * top);
        Quat::from_mat3(&(turned * frame(self.forward, self.axes * UP).transpose()))
    }

    /// The spin at which the tip of the unit vector `arm` moves at `velocity`.
    fn spin(&self, arm: Vec3, velocity: Vec3) -> Vec3 {
        (self.axes * arm).cross(self.axes * velocity)
    }

    fn point(&self, scene: Vec3) -> Vec3 {
        self.coordinates.vector_in(self.vector(scene))
    }

    fn motion(&self, position: Vec3, velocity: Vec3) -> Motion {
        Motion::new(self.vector(position), self.vector(velocity))
    }

    /// A street over a cellar. Wound the wrong way, the street would be the cellar's ceiling.
    fn level(&self) -> Level {
        let square =
            |up| [(0.0, 0.0), (60.0, 0.0), (60.0, 30.0), (0.0, 30.0)].map(|(e, n)| vec3(e, n, up));
        let vertices: Vec<_> =
            [square(0.0), square(-4.0)].concat().into_iter().map(|it| self.vector(it)).collect();
        let faces = [[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]].map(|[a, b, c]: [u32; 3]| {
            let [p, q, r] = [a, b, c].map(|index| vertices[index as usize]);
            let rises = (q - p).cross(r - p).dot(self.axes * UP) * self.front > 0.0;
            if rises { [a, b, c] } else { [a, c, b] }
        });
        Level::from_triangles_in(self.coordinates, &vertices, &faces).unwrap()
    }
}

struct Played {
    events: Vec<(u32, EventKind)>,
    behaviors: [Option<Behavior>; 3],
    ends: [Vec3; 3],
    blast: Vec3,
}

fn play(game: &Game) -> sidestep::Result<Played> {
    let convert = game.coordinates;
    let mut world = World::new(game.level(), Settings::default())?;
    let profile = world.add_profile(Profile::shipped("reference")?);
    // The second stands where the truck comes only because it turns left.
    let mut feet = [vec3(9.1, 21.2, 0.0), vec3(38.3, 10.6, 0.0), vec3(50.1, 20.3, 0.0)];
    let mut velocities = [Vec3::ZERO; 3];
    let agents = feet.map(|it| world.add_agent(profile, game.point(it)).unwrap());
    let runner = vec3(38.0, 27.0, 0.0);
    let run = vec3(4.0, 0.0, 0.0);
    let player = world.add_player(game.point(runner))?;
    world.chase(agents[2], player)?;

    // Dropped with its top spinning north, it rolls north.
    let hand = vec3(8.0, 20.0, 0.5);
    let frag = world.add_threat(Projectile::grenade(game.point(hand), Vec3::ZERO, 2.5, 4.0))?;
    let dropped = game.motion(hand, Vec3::ZERO).with_spin(game.spin(UP, Vec3::Y * 40.0));
    world.observe(frag, dropped.converted_from(convert))?;
    let truck = world.add_threat(ThreatKind::shipped("truck")?.vehicle(Vec3::ZERO, 0.0, 0.0)?)?;

    let mut events = Vec::new();
    let mut behaviors = [None; 3];
    let mut blast = Vec3::NAN;
    for frame in 0..180 {
        let time = frame as f32 * DT;
        let (sin, cos) = (0.3 * time).sin_cos();
        let nose = vec3(cos, sin, 0.0);
        let left = vec3(-sin, cos, 0.0);
        let driving = game
            .motion(vec3(20.0, 35.0, 0.0) - left * 30.0, nose * 9.0)
            .with_rotation(game.look(nose, UP))
            .with_spin(game.spin(nose, left * 0.3));
        world.observe(truck, driving.converted_from(convert))?;
        world.observe(player, game.motion(runner + run * time, run).converted_from(convert))?;
        for ((&agent, &feet), &velocity) in agents.iter().zip(&feet).zip(&velocities) {
            world.observe(agent, game.motion(feet, velocity).converted_from(convert))?;
        }
        world.update(DT)?;
        events.extend(world.events().iter().map(|event| (frame, event.kind)));
        if frame == 0 {
            let explosion = world.projectile_forecast(frag).unwrap().0.explosion().unwrap();
            blast = game.scene(convert.vector_out(explosion.position));
        }
        for (index, &agent) in agents.iter().enumerate() {
            let advice = world.advice(agent);
            if frame == 25 {
                behaviors[index] = advice.map(|advice| advice.behavior);
            }
            let wanted =
                advice.map_or(Vec3::ZERO, |it| game.scene(convert.vector_out(it.velocity)));
            velocities[index] = velocities[index].move_towards(wanted, 30.0 * DT);
            feet[index] += velocities[index] * DT;
        }
    }
    Ok(Played { events, behaviors, ends: feet, blast })
}

#[test]
fn one_scene_gives_the_same_decisions_in_every_convention() {
    let games = games();
    let first = play(&games[0]).unwrap();
    let expected = [Behavior::Dodge, Behavior::FleeVehicle, Behavior::InterceptPlayer];
    assert_eq!(first.behaviors, expected.map(Some));
    assert!(first.blast.y > 20.3 && (first.blast.x - 8.0).abs() < 0.01, "{}", first.blast);
    assert!(first.ends[0].distance(first.blast) > 4.3);
    assert!(first.events.iter().any(|event| matches!(event.1, EventKind::PlayerReached(_))));
    for game in &games[1..] {
        let played = play(game).unwrap();
        assert_eq!(played.events, first.events, "{}", game.name);
        assert_eq!(played.behaviors, first.behaviors, "{}", game.name);
        assert!(played.blast.distance(first.blast) < 0.001, "{}", game.name);
        for (end, expected) in played.ends.into_iter().zip(first.ends) {
            assert!(end.distance(expected) < 0.02, "{}: {end} is not {expected}", game.name);
        }
    }
}

#[test]
fn floors_face_up() {
    for game in games() {
        let rises = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).y > 0.0;
        assert_eq!(game.level().triangles().filter(|&it| rises(it)).count(), 4, "{}", game.name);
    }
}

#[test]
fn a_pitched_and_rolled_body_keeps_its_nose_its_top_and_its_spin() {
    let nose = vec3(2.0, -3.0, 1.0).normalize();
    let top = nose.cross(vec3(1.0, 1.0, 0.4)).normalize();
    for game in games() {
        let convert = game.coordinates;
        let name = game.name;
        let rotation = game.look(nose, top);
        let spin = game.spin(nose, top * 3.0);
        let inside = convert.rotation_in(rotation);
        assert!((inside * Vec3::Z).abs_diff_eq(game.point(nose), 1e-5), "{name}");
        assert!((inside * Vec3::Y).abs_diff_eq(game.point(top), 1e-5), "{name}");
        assert!(convert.rotation_out(inside).abs_diff_eq(rotation, 1e-5), "{name}");
        let tip = convert.spin_in(spin).cross(game.point(nose));
        assert!(tip.abs_diff_eq(game.point(top * 3.0), 1e-5), "{name}");
        assert_eq!(convert.spin_out(convert.spin_in(spin)), spin, "{name}");
    }
}

#[test]
fn a_yaw_is_a_turn_about_the_games_up_axis() {
    for game in games() {
        let convert = game.coordinates;
        for yaw in [-3.0, -1.0, 0.0, 0.4, 2.5] {
            let nose = Quat::from_axis_angle(game.axes * UP, yaw) * game.forward;
            let heading = convert.heading_in(yaw);
            let faced = convert.vector_in(nose).normalize();
            assert!(
                faced.abs_diff_eq(vec3(heading.sin(), 0.0, heading.cos()), 1e-5),
                "{}",
                game.name
            );
            assert!((convert.heading_out(heading) - yaw).abs() < 1e-5, "{}", game.name);
        }
    }
}

#[test]
fn tiles_lie_along_the_games_own_axes() {
    let rows = ["#....", "...#.", "....."];
    for game in games() {
        let tiles = TileMap::from_rows(2.0, &rows).unwrap();
        let terrain =
            Terrain::from_tiles_in(game.coordinates, tiles, &GridSettings::default()).unwrap();
        let down_the_rows = Vec3::ONE - Vec3::X - game.axes * UP;
        let mut floor = [[0; 5]; 3];
        for cell in terrain.grid().cells() {
            let at = game.coordinates.vector_out(cell.center) / game.units_per_meter / 2.0;
            assert!(at.x > 0.0 && at.dot(down_the_rows) > 0.0, "{}", game.name);
            floor[at.dot(down_the_rows) as usize][at.x as usize] += 1;
        }
        let found = floor.map(|row| String::from_iter(row.map(|n| if n > 0 { '.' } else { '#' })));
        assert_eq!(found, rows, "{}", game.name);
    }
}

#[test]
fn a_bad_unit_or_forward_axis_is_refused() {
    for unit in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let error = Coordinates::XY.with_unit(unit).unwrap_err();
        assert!(error.to_string().contains("meters_per_unit"));
    }
    for axis in [Vec3::ZERO, Vec3::Z, Vec3::NAN, Vec3::INFINITY] {
        let error = Coordinates::UNREAL.with_forward(axis).unwrap_err();
        assert!(error.to_string().contains("whose z is 0"));
    }
}
