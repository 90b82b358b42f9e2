use std::f32::consts::FRAC_PI_2;

use sidestep::glam::{Vec3, vec3};
use sidestep::predict::Vehicle;
use sidestep::{Budget, EventKind, Profile, World};

use crate::fight::{Body, DT, at, grenade, settings, town};

/// One agent dodges, one flees a truck, and one walks into a blast's reach.
fn scene(hours: u32) -> (World, Vec<Body>) {
    let mut world = town(settings(Budget::default()));
    (0..hours).for_each(|_| world.update(3600.0).unwrap());
    let profile = world.add_profile(Profile::shipped("reference").unwrap());
    let add = |position| Body {
        id: world.add_agent(profile, position).unwrap(),
        position,
        velocity: Vec3::ZERO,
    };
    let bodies = Vec::from([at(6.0, 6.0), at(40.0, 69.5), at(30.0, 37.0)].map(add));
    world.go_to(bodies[2].id, at(50.0, 37.0)).unwrap();
    world.add_threat(grenade(at(5.0, 4.0), 2.5)).unwrap();
    world.add_threat(grenade(at(41.0, 37.0), 2.5)).unwrap();
    world.add_threat(Vehicle::new(at(20.0, 69.0), FRAC_PI_2, 10.0, vec3(2.0, 1.6, 4.0))).unwrap();
    world.update(0.0).unwrap();
    (world, bodies)
}

fn step(world: &mut World, bodies: &mut [Body], dt: f32) {
    for body in bodies {
        body.obey(world, dt);
        body.observe(world);
    }
    world.update(dt).unwrap();
}

/// For each agent: what it told and when, and where it was at the blasts.
fn story(hours: u32, rate: u32) -> Vec<(Vec<(EventKind, f32)>, Vec3)> {
    let (mut world, mut bodies) = scene(hours);
    let mut story = vec![(Vec::new(), Vec3::ZERO); bodies.len()];
    for frame in 1..=8 * rate {
        step(&mut world, &mut bodies, 1.0 / rate as f32);
        for (body, (events, place)) in bodies.iter().zip(&mut story) {
            let own = world.events().iter().filter(|event| event.agent == body.id);
            let decisions = own.filter(|event| !matches!(event.kind, EventKind::ThreatNoticed(_)));
            events.extend(decisions.map(|event| (event.kind, frame as f32 / rate as f32)));
            if frame == rate * 5 / 2 {
                *place = body.position;
            }
        }
    }
    story
}

#[track_caller]
fn assert_same_story(hours: u32, rate: u32, seconds: f32, meters: f32) {
    for ((events, place), (expected, spot)) in story(hours, rate).into_iter().zip(story(0, 60)) {
        assert!(expected.len() >= 2 && events.len() == expected.len(), "{events:?} {expected:?}");
        for (found, expected) in events.iter().zip(expected) {
            assert!(
                found.0 == expected.0 && (found.1 - expected.1).abs() <= seconds,
                "{found:?} {expected:?}"
            );
        }
        assert!(place.distance(spot) <= meters, "{place} {spot}");
    }
}

#[test]
fn decisions_are_the_same_after_100_hours() {
    assert_same_story(100, 60, 0.0, 0.001);
}

#[test]
fn decisions_are_the_same_at_30_60_and_144_hz() {
    assert_same_story(0, 30, 0.15, 0.3);
    assert_same_story(0, 144, 0.15, 0.3);
}

#[test]
fn updates_of_no_time_change_nothing() {
    let (mut world, mut bodies) = scene(0);
    (0..40).for_each(|_| step(&mut world, &mut bodies, DT));
    let plans = |world: &World| {
        let plan = |body: &Body| world.advice(body.id).map(|it| (it.destination, it.action_id));
        (world.time(), bodies.iter().map(plan).collect::<Vec<_>>())
    };
    let before = plans(&world);
    assert!(before.1.iter().all(Option::is_some));
    for _ in 0..50 {
        world.update(0.0).unwrap();
        assert_eq!(plans(&world), before);
        assert!(world.events().is_empty());
        assert!(bodies.iter().all(|body| world.advice(body.id).unwrap().velocity.is_finite()));
    }
}

#[test]
fn after_a_hitch_of_two_seconds_agents_go_on_from_where_they_are() {
    let (mut world, mut bodies) = scene(0);
    let late = world.add_threat(grenade(at(6.5, 7.0), 4.6)).unwrap();
    (0..20).for_each(|_| step(&mut world, &mut bodies, DT));
    // The game's bodies stand still through it, and the first blasts go off soon after.
    world.update(2.0).unwrap();
    for _ in 0..135 {
        step(&mut world, &mut bodies, DT);
        assert!(bodies.iter().all(|body| body.velocity.length() <= 4.501));
    }
    assert!(
        bodies[0].position.distance(at(6.5, 7.0)) > 5.3,
        "{}",
        world.explain(bodies[0].id, late)
    );
    (0..300).for_each(|_| step(&mut world, &mut bodies, DT));
    assert!(bodies[2].position.distance(at(50.0, 37.0)) < 0.5);
    assert!(bodies.iter().all(|body| world.advice(body.id).is_none()));
}
