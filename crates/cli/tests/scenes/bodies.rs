//! The capsule against mechanics.

use sidestep::glam::Vec3;
use sidestep::level::TileMap;
use sidestep_cli::scenes::physics::{Body, Build, DT, Solids};

use crate::{assert_near, watch};

fn tiles(size: f32, rows: &[&str]) -> Solids {
    Solids::from_tiles(&TileMap::from_rows(size, rows).unwrap())
}

fn body(solids: &Solids, x: f32, z: f32) -> Body {
    Body::place(solids, Build::new(0.3, 4.5, 30.0), Vec3::new(x, 0.0, z)).unwrap()
}

#[test]
fn speed_and_acceleration_are_obeyed_exactly() {
    let solids = tiles(100.0, &["."]);
    let mut body = body(&solids, 50.0, 50.0);
    // 30 m/s² is 0.5 m/s a tick.
    for (wanted, start, change) in [(100.0, 0.0, 0.5), (-100.0, 4.5, -0.5)] {
        for tick in 1..=30 {
            let before = body.position;
            body.step(&solids, Vec3::X * wanted, DT);
            let speed = f32::clamp(start + change * tick as f32, -4.5, 4.5);
            assert_near((body.position - before).x / DT, speed, 1e-3);
            assert_eq!((body.position.y, body.position.z), (0.0, 50.0));
        }
    }
}

#[test]
fn a_body_slides_along_a_wall_of_many_blocks() {
    let solids = tiles(1.0, &["#.##.#.###.#", "############", "............"]);
    let mut body = body(&solids, 0.5, 2.3);
    for _ in 0..180 {
        body.step(&solids, Vec3::new(3.0, 0.0, -3.0), DT);
        assert_near(body.position.z, 2.3, 1e-3);
    }
    assert_near(body.velocity.x, 3.0, 1e-3);
    assert!(body.position.x > 9.0, "{}", body.position);
}

#[test]
fn a_fast_body_does_not_pass_a_thin_wall() {
    let solids = tiles(0.1, &[&format!("{0}#{0}", ".".repeat(50))]);
    let mut body =
        Body::place(&solids, Build::new(0.1, 50.0, 5000.0), Vec3::new(1.0, 0.0, 0.05)).unwrap();
    (0..30).for_each(|_| body.step(&solids, Vec3::X * 50.0, DT));
    assert_near(body.position.x, 4.9, 1e-3);
}

#[test]
fn a_body_falls_once_its_center_is_over_a_pit() {
    let solids = tiles(1.0, &["..._..."]);
    assert!(!body(&solids, 2.99, 0.5).has_fallen());
    let mut body = body(&solids, 0.5, 0.5);
    while body.position.x <= 3.0 {
        assert!(!body.has_fallen() && body.position.y == 0.0);
        body.step(&solids, Vec3::X * 4.5, DT);
    }
    assert!(body.has_fallen());
    (0..60).for_each(|_| body.step(&solids, Vec3::X * 4.5, DT));
    assert!(body.position.y < -4.0, "{}", body.position);
}

#[test]
fn a_ramp_is_climbed_and_a_cliff_is_not() {
    for (rise, climbs) in [(4.0, true), (12.0, false)] {
        let end = end_of_walk(strip(&[[0.0, 0.0], [5.0, 0.0], [10.0, rise], [30.0, rise]]), 4.5);
        assert_near(end.y, if climbs { rise } else { 0.0 }, if climbs { 1e-3 } else { 0.5 });
    }
}

#[test]
fn an_order_leads_up_stairs_and_a_drop_does_no_harm() {
    let (outcome, states) = watch(
        r#"(version: 1, seconds: 5,
        level: Boxes([
            (min: (0, -1, 0), max: (20, 0, 10)),
            (min: (4, 0, 2), max: (10, 3, 5), stairs: PlusX),
            (min: (10, 0, 2), max: (16, 3, 8)),
        ]),
        agents: [(name: "up", at: (1, 0, 8), go_to: (14, 3, 7)), (name: "down", at: (18, 2, 5))],
        expect: [Arrives("up", 5), Unhurt("up"), Unhurt("down")])"#,
    );
    assert_eq!(outcome.failed, [""; 0]);
    // A drop of 2 m takes √(2 · 2 / 9.81) = 0.64 s.
    let landing = states.iter().find(|state| state.agents[1].position.y.abs() < 1e-4).unwrap();
    assert_near(landing.time(), 0.64, 0.02);
}

/// A strip along X, 4 m wide, with these corners as (x, height).
fn strip(profile: &[[f32; 2]]) -> Vec<[Vec3; 3]> {
    let face = |ends: &[[f32; 2]]| {
        let corner = |end: usize, z| Vec3::new(ends[end][0], ends[end][1], z);
        let [a, b, c, d] = [corner(0, 0.0), corner(0, 4.0), corner(1, 4.0), corner(1, 0.0)];
        [[a, b, c], [a, c, d]]
    };
    profile.windows(2).flat_map(face).collect()
}

/// Where a body is after it has walked along X for three seconds.
fn end_of_walk(faces: Vec<[Vec3; 3]>, speed: f32) -> Vec3 {
    let solids = Solids::from_triangles(faces).unwrap();
    let mut body = body(&solids, 1.0, 2.0);
    (0..180).for_each(|_| body.step(&solids, Vec3::X * speed, DT));
    body.position
}

#[test]
fn steep_stairs_are_climbed_if_each_riser_is_a_step() {
    for (riser, tread, climbs) in [(0.4, 0.2, true), (0.38, 0.15, true), (0.55, 0.2, false)] {
        let stair =
            |at: u8| [at, at + 1].map(|it| [3.0 + tread * f32::from(at), riser * f32::from(it)]);
        let mut profile = vec![[0.0, 0.0]];
        profile.extend((0..8).flat_map(stair).chain([[30.0, 8.0 * riser]]));
        assert_near(
            end_of_walk(strip(&profile), 4.5).y,
            if climbs { 8.0 * riser } else { 0.0 },
            1e-3,
        );
    }
    let curb_and_wall = [[0.0, 0.0], [3.0, 0.0], [3.0, 0.4], [3.2, 0.4], [3.2, 1.0], [9.0, 1.0]];
    assert_near(end_of_walk(strip(&curb_and_wall), 4.5).x, 2.9, 1e-2);
}

#[test]
fn feet_bridge_a_crack_but_not_a_gap_wider_than_the_body() {
    for (gap, crosses) in [(0.3, true), (0.9, false)] {
        let sides = [strip(&[[0.0, 0.0], [2.0, 0.0]]), strip(&[[2.0 + gap, 0.0], [9.0, 0.0]])];
        assert_eq!(end_of_walk(sides.concat(), 1.0).y == 0.0, crosses, "{gap}");
    }
}

#[test]
fn a_falling_body_lands_on_a_slope_and_walks_up_it() {
    let faces = strip(&[[0.0, 0.0], [2.0, 0.0], [2.0, -2.0], [3.0, -2.0], [8.0, 2.0], [30.0, 2.0]]);
    assert_near(end_of_walk(faces, 4.5).y, 2.0, 1e-3);
}
