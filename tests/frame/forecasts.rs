//! A threat that does as foreseen keeps its forecast.

use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::predict::{Handling, Physics, Projectile, Vehicle};
use sidestep::{Budget, Motion, World};

use crate::fight::{DT, at, settings, town};

#[test]
fn a_grenade_that_rolls_in_rapier_is_seldom_forecast_and_goes_off_where_it_was_said_to() {
    for speed in [2.0, 4.0, 6.0, 9.0] {
        let half_size = vec3(40.0, 0.5, 40.0);
        let level = Level::from_boxes([(-half_size.with_y(1.0), half_size.with_y(0.0))]).unwrap();
        let mut world = World::new(level, settings(Budget::UNLIMITED)).unwrap();
        let mut grenade = Projectile::grenade(Vec3::Y * 0.3, Vec3::X * speed, 3.0, 5.0);
        grenade.physics = Physics::rapier(1.0 / DT, false);
        let Physics { radius, restitution, friction, linear_damping, angular_damping, .. } =
            grenade.physics;
        let made = |it: ColliderBuilder| it.restitution(restitution).friction(friction);
        let mut physics = PhysicsWorld::new();
        let ground = ColliderBuilder::cuboid(40.0, 0.5, 40.0).translation(Vec3::Y * -0.5);
        physics.insert_collider(made(ground), None);
        let body = RigidBodyBuilder::dynamic()
            .translation(grenade.position)
            .linvel(grenade.velocity)
            .linear_damping(linear_damping)
            .angular_damping(angular_damping)
            .allow_fast_rotation(true);
        let (ball, _) = physics.insert(body, made(ColliderBuilder::ball(radius)));
        let grenade = world.add_threat(grenade).unwrap();
        let mut forecasts = 0;
        let mut said = vec![];
        for _ in 0..180 {
            let body = &physics.bodies[ball];
            let motion = Motion::new(body.translation(), body.linvel()).with_spin(body.angvel());
            world.observe(grenade, motion).unwrap();
            world.update(DT).unwrap();
            forecasts += world.stats().forecasts;
            said.push(world.projectile_forecast(grenade).unwrap().0.explosion().unwrap().position);
            physics.step();
        }
        let truth = physics.bodies[ball].translation();
        let worst = said[60..].iter().map(|it| it.distance(truth)).fold(0.0, f32::max);
        assert!(forecasts <= 10 && worst < 0.15, "{forecasts} and {worst} m at {speed} m/s");
    }
}

#[test]
fn a_car_that_speeds_up_or_brakes_steadily_keeps_its_forecast_and_its_place() {
    for (speed, push, observed) in
        [(2.0, 3.0, true), (12.0, -5.0, true), (2.0, 3.0, false), (12.0, -5.0, false)]
    {
        let world = &mut town(settings(Budget::UNLIMITED));
        let mut car =
            Vehicle::new(at(4.0, 5.0), std::f32::consts::FRAC_PI_2, speed, vec3(2.0, 1.6, 4.0));
        car.acceleration = push;
        car.handling = Handling::steady();
        let car = world.add_threat(car).unwrap();
        let mut forecasts = 0;
        for frame in 0..130 {
            let time = frame as f32 * DT;
            let place = at(4.0 + (speed + push * time / 2.0) * time, 5.0);
            if observed {
                let mut motion = Motion::new(place, Vec3::X * (speed + push * time));
                motion.spin = Some(Vec3::ZERO);
                world.observe(car, motion).unwrap();
            }
            world.update(DT).unwrap();
            forecasts += world.stats().forecasts;
            let (forecast, age) = world.vehicle_forecast(car).unwrap();
            let error = forecast.pose_at(age).position.distance(place);
            assert!(error < 0.1, "{error} m off at {time} s, pushed by {push}");
        }
        assert_eq!(forecasts, 5, "the first, and one every half second");
    }
}
