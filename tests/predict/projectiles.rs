use glam::{Vec3, vec3};
use parry3d::bounding_volume::Aabb;
use sidestep::level::{Collision, Empty, Level};
use sidestep::predict::{Blast, Falloff, Fuse, Material, Physics, Projectile, plain};

use crate::{FLOOR, G, boxes, close, near, refused, slope};

/// A ball of radius 5 cm with textbook motion and no damping.
fn ball(from: [f32; 3], velocity: [f32; 3], seconds: f32) -> Projectile {
    let mut ball = Projectile::grenade(from.into(), velocity.into(), seconds, 5.0);
    ball.physics = Physics::exact();
    ball.physics.angular_damping = 0.0;
    ball
}

/// The same ball under each way of stepping time.
fn both(ball: Projectile) -> [Projectile; 2] {
    let mut stepped = ball.clone();
    stepped.physics.integrator = Physics::default().integrator;
    [ball, stepped]
}

fn end(ball: &Projectile, level: &dyn Collision) -> Vec3 {
    ball.forecast(level).unwrap().explosion().unwrap().position
}

#[test]
fn free_flight_is_the_parabola_and_ends_exactly_at_the_fuse() {
    let mut ball = ball([1.0, 2.0, 3.0], [4.0, 9.0, -2.0], 2.345);
    ball.physics.gravity = vec3(1.0, 0.5, -3.0);
    let forecast = ball.forecast(&Empty).unwrap();
    assert_eq!(forecast.explosion().unwrap().time, 2.345);
    for time in [0.0, 0.013, 0.7, 2.345] {
        let state = forecast.state_at(time);
        let gain = ball.physics.gravity * time;
        near(state.position, ball.position + (ball.velocity + gain / 2.0) * time, 1e-4);
        near(state.velocity, ball.velocity + gain, 1e-4);
    }
}

#[test]
fn a_bounce_without_friction_changes_only_the_normal_speed() {
    let mut ball = ball([0.0, 1.0, 0.0], [10.0, -5.0, 0.0], 1.0);
    ball.physics.gravity = Vec3::ZERO;
    ball.physics.restitution = 0.5;
    ball.physics.friction = 0.0;
    let mut point = plain::Point::new(ball.position, ball.velocity, 0.5);
    point.gravity = Vec3::ZERO;
    for ball in both(ball) {
        near(
            ball.forecast(&boxes(&[FLOOR])).unwrap().state_at(1.0).velocity,
            [10.0, 2.5, 0.0],
            1e-4,
        );
    }
    let mut arc = Vec::new();
    plain::projectile(&boxes(&[FLOOR]), &point, 1.0, &mut arc).unwrap();
    near((arc[60] - arc[30]) * 2.0, [10.0, 2.5, 0.0], 1e-3);
}

#[test]
fn a_dropped_ball_bounces_on_time_and_comes_to_rest() {
    let mut ball = ball([0.0, 1.05, 0.0], [0.0; 3], 10.0);
    ball.physics.restitution = 0.5;
    let level = boxes(&[FLOOR]);
    let forecast = ball.forecast(&level).unwrap();
    let fall = (2.0 / G).sqrt();
    for (bounce, falls) in forecast.bounces().iter().zip([1.0, 2.0, 2.5]) {
        close(bounce.time, falls * fall, 0.002);
    }
    for ball in both(ball) {
        let forecast = ball.forecast(&level).unwrap();
        assert!((3..10).contains(&forecast.bounces().len()));
        near(forecast.state_at(2.0).velocity, Vec3::ZERO, 1e-6);
        near(forecast.state_at(10.0).position, [0.0, 0.05, 0.0], 0.006);
    }
    let point = plain::Point::new(Vec3::Y, Vec3::ZERO, 0.5);
    near(plain::projectile(&level, &point, 10.0, &mut Vec::new()).unwrap(), Vec3::ZERO, 0.005);
}

#[test]
fn a_sliding_ball_moves_on_and_ends_up_rolling_at_five_sevenths() {
    let ball = ball([0.0, 0.05, 0.0], [5.0, 0.0, 0.0], 2.0);
    let state = ball.forecast(&boxes(&[FLOOR])).unwrap().state_at(2.0);
    let rolling = 5.0 * 5.0 / 7.0;
    let sliding_for = 2.0 * 5.0 / (7.0 * 0.5 * G);
    near(state.velocity, [rolling, 0.0, 0.0], 1e-3);
    near(state.spin * 0.05, [0.0, 0.0, -rolling], 1e-3);
    near(state.position, [rolling * 2.0 + (5.0 - rolling) * sliding_for / 2.0, 0.05, 0.0], 0.01);
}

#[test]
fn a_ball_rolls_down_a_slope_unless_resistance_holds_it() {
    let (sin, cos) = 10f32.to_radians().sin_cos();
    let mut ball = ball([-0.05 * sin, 0.05 * cos, 0.0], [0.0; 3], 2.0);
    let rolled = 5.0 / 7.0 * G * sin * 2.0;
    near(end(&ball, &slope(10.0)), ball.position - vec3(cos, sin, 0.0) * rolled, 0.01);
    ball.physics.rolling_resistance = 0.25;
    near(end(&ball, &slope(10.0)), ball.position, 0.01);
}

#[test]
fn rolling_resistance_stops_a_ball_where_work_says() {
    let mut ball = ball([0.0, 0.05, 0.0], [2.0, 0.0, 0.0], 5.0);
    ball.spin = Vec3::NEG_Z * 40.0;
    ball.physics.rolling_resistance = 0.1;
    near(end(&ball, &boxes(&[FLOOR])), [4.0 / (2.0 * 0.1 * G), 0.05, 0.0], 0.02);
}

#[test]
fn a_rolling_ball_drops_into_a_pit_rather_than_skipping_it() {
    let level =
        boxes(&[([-9.0, -9.0, -1.0], [1.0, 0.0, 1.0]), ([1.6, -9.0, -1.0], [30.0, 0.0, 1.0])]);
    let mut ball = ball([0.0, 0.05, 0.0], [2.0, 0.0, 0.0], 1.5);
    ball.spin = Vec3::NEG_Z * 40.0;
    for ball in both(ball) {
        close(ball.forecast(&level).unwrap().state_at(0.7).position.y, 0.05 - G * 0.02, 0.04);
        assert!(end(&ball, &level).y < -2.0);
    }
}

#[test]
fn nothing_gets_through_the_joint_of_two_thin_walls() {
    let level = boxes(&[
        ([5.0, -99.0, -99.0], [5.01, 99.0, 5.0]),
        ([-99.0, -99.0, 5.0], [5.0, 99.0, 5.01]),
    ]);
    let inside = |point: Vec3| point.x <= 5.0 && point.z <= 5.0;
    for radius in [0.0, 0.05] {
        for mut ball in both(ball([0.0; 3], [70.71, 0.0, 70.71], 0.5)) {
            ball.physics.radius = radius;
            assert!(ball.forecast(&level).unwrap().arc().all(inside));
            assert!(end(&ball, &level).x < 0.0, "it should have come back");
        }
    }
    let point = plain::Point::new(Vec3::ZERO, vec3(70.71, 0.0, 70.71), 0.4);
    let mut arc = Vec::new();
    plain::projectile(&level, &point, 0.5, &mut arc).unwrap();
    assert!(arc.into_iter().all(inside));
}

#[test]
fn seams_between_triangles_deflect_nothing() {
    let corners = [[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [9.0, 0.0, 9.0], [-9.0, 0.0, 9.0]];
    let level = Level::from_triangles(&corners.map(Vec3::from), &[[0, 1, 2], [0, 2, 3]]).unwrap();
    for ball in both(ball([1.0, 2.0, 1.0], [0.0; 3], 3.0)) {
        assert!(!ball.forecast(&level).unwrap().bounces().is_empty());
        near(end(&ball, &level), [1.0, 0.05, 1.0], 0.006);
    }
    // Engines report a rolling ball up to a centimeter inside the floor.
    for height in [0.05, 0.04] {
        for ball in both(ball([-0.01, height, 0.0], [2.0, 0.0, 0.0], 2.0)) {
            let forecast = ball.forecast(&level).unwrap();
            assert!(forecast.arc().all(|point| point.y < 0.0505 && point.z.abs() < 1e-4));
            close(end(&ball, &level).x, 2.0 * 2.0 * 5.0 / 7.0, 0.15);
        }
    }
}

#[test]
fn drag_and_wind_follow_their_closed_forms() {
    let mut ball = ball([0.0; 3], [10.0, 0.0, 0.0], 2.0);
    ball.physics.linear_damping = 0.5;
    ball.physics.wind = Vec3::Z * 3.0;
    let terminal = ball.physics.wind + ball.physics.gravity / 0.5;
    let expected = terminal * 2.0 + (ball.velocity - terminal) * ((1.0 - (-1f32).exp()) / 0.5);
    near(end(&ball, &Empty), expected, 0.002);

    ball.velocity = Vec3::ZERO;
    ball.physics = Physics::exact();
    ball.physics.quadratic_drag = 0.1;
    near(end(&ball, &Empty), [0.0, -((G * 0.1).sqrt() * 2.0).cosh().ln() / 0.1, 0.0], 0.002);
}

#[test]
fn the_shooter_law_scales_the_whole_velocity_and_then_stops() {
    let mut ball = ball([0.0, 1.05, 0.0], [6.0, 0.0, 0.0], 5.0);
    ball.physics = Physics::shooter();
    let forecast = ball.forecast(&boxes(&[FLOOR])).unwrap();
    let fall = (2.0f32 / 8.1).sqrt();
    near(forecast.state_at(fall + 0.1).velocity, [2.7, 8.1 * (0.45 * fall - 0.1), 0.0], 0.01);
    // Each hop is 0.45² as long as the one before.
    let hops = 6.0 * fall * (1.0 + 2.0 * 0.2025 / (1.0 - 0.2025));
    near(forecast.state_at(5.0).position, [hops, 0.05, 0.0], 0.01);
}

#[test]
fn a_surface_brings_its_own_material() {
    let mut level =
        boxes(&[([-9.0, -1.0, -9.0], [0.0, 0.0, 9.0]), ([0.0, -1.0, -9.0], [9.0, 0.0, 9.0])]);
    assert_eq!(level.set_surface(&Aabb::new(vec3(-1.0, -9.0, -99.0), Vec3::splat(99.0)), 1), 1);
    for (x, restitution) in [(-1.0, 0.4), (1.0, 0.2)] {
        let mut ball = ball([x, 5.05, 0.0], [0.0; 3], 3.0);
        ball.physics.materials = vec![Material::new(1, 0.2, 1.0)];
        let forecast = ball.forecast(&level).unwrap();
        close(forecast.bounces()[1].speed, restitution * (10.0 * G).sqrt(), 0.01);
    }
}

#[test]
fn each_fuse_goes_off_when_it_should() {
    let level = boxes(&[FLOOR, ([5.0, 0.0, -9.0], [6.0, 9.0, 9.0])]);
    let fall = (2.0 / G).sqrt();
    for mut ball in both(ball([0.0, 1.05, 0.0], [0.0; 3], 0.0)) {
        for (fuse, time) in [(Fuse::Impact, fall), (Fuse::Bounces(2), 1.8 * fall)] {
            ball.fuse = fuse;
            close(ball.forecast(&level).unwrap().explosion().unwrap().time, time, 0.06);
        }
        ball.fuse = Fuse::Bounces(50);
        assert!(ball.forecast(&level).unwrap().explosion().unwrap().time < 1.5);

        ball.fuse = Fuse::Sticky(3.0);
        ball.velocity = Vec3::X * 19.8;
        let stuck = ball.forecast(&level).unwrap().explosion().unwrap();
        near(stuck.position, [4.95, 1.05 - G / 32.0, 0.0], 0.01);
        assert_eq!(stuck.time, 3.0);
        ball.position = stuck.position;
        ball.velocity = Vec3::ZERO;
        assert_eq!(end(&ball, &level), stuck.position, "seen again, it stays on the wall");
    }
    let rocket = Projectile::rocket(Vec3::Y, Vec3::X * 50.0, 3.0);
    near(end(&rocket, &level), [4.95, 1.0, 0.0], 0.001);
    assert_eq!(rocket.forecast(&Empty).unwrap().explosion(), None);
}

#[test]
fn the_spread_shrinks_as_the_grenade_settles_and_rest_is_cheap() {
    let level = boxes(&[FLOOR]);
    let mut grenade = Projectile::grenade(Vec3::Y * 1.5, vec3(8.0, 4.0, 0.0), 3.0, 5.0);
    grenade.physics.uncertainty = 0.2;
    let first = grenade.forecast(&level).unwrap();
    let spreads = [0.0, 1.5, 2.5].map(|time| {
        let state = first.state_at(time);
        grenade.position = state.position;
        grenade.velocity = state.velocity;
        grenade.spin = state.spin;
        grenade.fuse = Fuse::Timed(3.0 - time);
        let explosion = grenade.forecast(&level).unwrap().explosion().unwrap();
        near(explosion.position, first.explosion().unwrap().position, 0.1);
        explosion.spread
    });
    assert!(spreads[0] > spreads[1] && spreads[1] > 2.0 * spreads[2], "{spreads:?}");
    let resting = Projectile::grenade(Vec3::Y * 0.0495, Vec3::ZERO, 60.0, 5.0);
    let forecast = resting.forecast(&level).unwrap();
    assert!(forecast.arc().len() <= 4 && forecast.explosion().unwrap().spread < 0.01);
}

#[test]
fn a_throw_kilometers_from_the_origin_ends_at_the_same_spot() {
    let [here, there] = [0.0, 4000.0].map(|x| {
        let level = boxes(&[
            ([x - 50.0, -1.0, -9.0], [x + 8.0, 0.0, 9.0]),
            ([x + 8.0, -1.0, -9.0], [x + 9.0, 9.0, 9.0]),
        ]);
        end(&ball([x, 1.5, 0.0], [9.0, 2.0, 1.0], 3.0), &level) - Vec3::X * x
    });
    near(there, here, 0.03);
}

#[test]
fn bad_input_is_named_and_leaves_the_forecast_alone() {
    let good = ball([0.0, 1.0, 0.0], [1.0; 3], 1.0);
    let mut forecast = good.forecast(&Empty).unwrap();
    let mut refuses = |name, spoil: fn(&mut Projectile)| {
        let mut bad = good.clone();
        spoil(&mut bad);
        refused(bad.forecast_into(&Empty, &mut forecast), name);
        assert_eq!(forecast, good.forecast(&Empty).unwrap());
    };
    refuses("velocity", |ball| ball.velocity.x = 1e30);
    refuses("position", |ball| ball.position.y = f32::NAN);
    refuses("fuse", |ball| ball.fuse = Fuse::Timed(-1.0));
    refuses("fuse", |ball| ball.fuse = Fuse::Bounces(0));
    refuses("blast.radius", |ball| ball.blast.radius = 0.0);
    refuses("restitution", |ball| ball.physics.restitution = 1.5);
    refuses("hz", |ball| ball.physics = Physics::rapier(0.0, false));
}

#[test]
fn blasts_fall_off_as_named() {
    let mut blast = Blast::new(4.0, 80.0);
    for (falloff, at_one) in
        [(Falloff::Linear, 60.0), (Falloff::Quadratic, 45.0), (Falloff::Constant, 80.0)]
    {
        blast.falloff = falloff;
        assert_eq!([0.0, 1.0, 4.0, 9.0].map(|at| blast.damage_at(at)), [80.0, at_one, 0.0, 0.0]);
    }
}
