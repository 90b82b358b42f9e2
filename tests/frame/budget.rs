use sidestep::glam::{Vec3, vec3};
use sidestep::predict::Vehicle;
use sidestep::{Action, Budget, Motion, Outcome, Profile, Reason, World};

use crate::fight::{Body, DT, Fight, at, grenade, settings, town, update};

fn add(world: &mut World, position: Vec3) -> Body {
    let profile = world.add_profile(Profile::parse("(senses: (reaction: 0))").unwrap());
    Body { id: world.add_agent(profile, position).unwrap(), position, velocity: Vec3::ZERO }
}

#[test]
fn the_most_urgent_goes_first_and_the_rest_say_that_they_wait() {
    let world = &mut town(settings(Budget::new(0)));
    let scenes = [(5.0, 3.9), (37.0, 1.9), (69.0, 2.9)].map(|(x, fuse)| {
        (add(world, at(x + 1.0, 37.0)).id, world.add_threat(grenade(at(x, 37.0), fuse)).unwrap())
    });
    let reasons = |world: &World| scenes.map(|(agent, threat)| world.explain(agent, threat).reason);
    let waits = Reason::Deferred;
    let runs = Reason::Avoiding;
    for (left, expected) in [(2, [waits, runs, waits]), (1, [waits, runs, runs]), (0, [runs; 3])] {
        world.update(DT).unwrap();
        assert_eq!((world.stats().deferred_threats, reasons(world)), (left, expected));
    }
}

#[test]
fn a_car_that_swerves_goes_before_traffic_that_keeps_its_course() {
    let world = &mut town(settings(Budget::UNLIMITED));
    let cars = [2.0, 5.0, 8.0, 18.0, 21.0, 24.0, 34.0, 37.0].map(|z| {
        let car = Vehicle::new(at(4.0, z), std::f32::consts::FRAC_PI_2, 5.0, vec3(2.0, 1.6, 4.0));
        world.add_threat(car).unwrap()
    });
    world.update(DT).unwrap();
    world.set_budget(Budget::new(0));
    // All their forecasts get short at once.
    world.update(0.6).unwrap();
    assert_eq!(world.stats().deferred_threats, 7);
    world.observe(cars[7], Motion::new(at(7.1, 37.0), vec3(4.0, 0.0, 3.0))).unwrap();
    world.update(DT).unwrap();
    assert_eq!(world.vehicle_forecast(cars[7]).unwrap().1, 0.0);
}

#[test]
fn an_agent_that_waits_to_plan_is_told_so() {
    let world = &mut town(settings(Budget::new(0)));
    let agents = [4.0, 6.0].map(|x| add(world, at(x, 37.0)).id);
    let threat = world.add_threat(grenade(at(5.0, 37.0), 3.0)).unwrap();
    world.update(DT).unwrap();
    let [first, second] = agents.map(|agent| *world.advice(agent).unwrap());
    assert_eq!((first.outcome, first.action), (Outcome::Safe, Action::Run));
    assert_eq!((second.outcome, second.threat), (Outcome::Deferred, Some(threat)));
    assert_eq!(world.explain(agents[1], threat).reason, Reason::Deferred);
    assert_eq!((world.stats().plans, world.stats().deferred_agents), (1, 1));
    world.update(DT).unwrap();
    assert_eq!(world.advice(agents[1]).unwrap().outcome, Outcome::Safe);
}

#[test]
fn a_long_search_resumes_and_finds_what_no_straight_run_does() {
    let mut frames = Vec::new();
    for budget in [Budget::UNLIMITED, Budget::new(0)] {
        let world = &mut town(settings(budget));
        let mut body = add(world, at(9.4, 13.0));
        // Only the far side of the house is out of this blast's sight in time.
        let mut bomb = grenade(at(4.0, 13.0), 2.5);
        bomb.blast.radius = 25.0;
        let center = bomb.position;
        world.add_threat(bomb).unwrap();
        let mut suspended = 0;
        for _ in 0..150 {
            body.observe(world);
            world.update(DT).unwrap();
            suspended += world.stats().suspended_searches;
            body.obey(world, DT);
        }
        assert!(!world.terrain().collision().sight(center, body.position + Vec3::Y));
        frames.push(suspended);
    }
    assert!(frames[0] == 0 && frames[1] >= 2, "{frames:?}");
}

#[test]
fn the_tenth_fight_gets_as_much_work_as_the_first() {
    let world = &mut town(settings(Budget::new(400)));
    add(world, at(9.4, 13.0));
    let fight = |_| {
        let mut bomb = grenade(at(4.0, 13.0), 0.5);
        bomb.blast.radius = 25.0;
        let bomb = world.add_threat(bomb).unwrap();
        let work =
            (0..20).map(|_| world.update(DT).map(|()| world.stats().plan_work).unwrap()).sum();
        world.remove(bomb).unwrap();
        (0..60).for_each(|_| world.update(DT).unwrap());
        work
    };
    let fights: Vec<u32> = (0..10).map(fight).collect();
    assert!(fights[0] > 4 * 400 && fights[0].abs_diff(fights[9]) < fights[0] / 5, "{fights:?}");
}

#[test]
fn with_no_budget_at_all_a_crowd_still_gets_away_from_many_grenades() {
    let world = &mut town(settings(Budget::UNLIMITED));
    let places =
        (0..40u8).map(|index| at(6.0 + 1.7 * f32::from(index), 35.0 + f32::from(index % 4)));
    let mut bodies: Vec<_> = places.map(|place| add(world, place)).collect();
    let blasts: Vec<_> =
        (0..12u8).map(|it| (at(6.0 + 6.0 * f32::from(it), 37.0), 120 + 10 * (it % 5))).collect();
    for &(place, frame) in &blasts {
        world.add_threat(grenade(place, f32::from(frame) * DT)).unwrap();
    }
    bodies.iter().for_each(|body| world.set_busy(body.id, DT).unwrap());
    world.update(0.0).unwrap();
    world.set_budget(Budget::new(0));
    for frame in 1..=160 {
        bodies.iter().for_each(|body| body.observe(world));
        world.update(DT).unwrap();
        if frame == 1 {
            assert!(world.stats().dashes > 30);
            assert!(bodies.iter().all(|body| world.advice(body.id).unwrap().action == Action::Run));
        }
        for (place, _) in blasts.iter().filter(|blast| blast.1 == frame) {
            let is_hit = |body: &Body| {
                body.position.distance(*place) < 5.3
                    && world
                        .terrain()
                        .collision()
                        .sight(place + Vec3::Y * 0.05, body.position + Vec3::Y)
            };
            assert!(!bodies.iter().any(is_hit), "at {place}");
        }
        bodies.iter_mut().for_each(|body| body.obey(world, DT));
    }
}

#[test]
fn the_default_budget_grows_with_the_agents() {
    let work = |budget| {
        let world = &mut town(settings(budget));
        let profile = world.add_profile(Profile::shipped("reference").unwrap());
        for index in 0..3000u16 {
            let place = at(
                1.0 + f32::from(index % 78),
                f32::from(index / 78 / 8 * 16 + index / 78 % 8) + 1.0,
            );
            world
                .add_agent(profile, place)
                .and_then(|id| world.go_to(id, at(79.0 - place.x, 73.0)))
                .unwrap();
        }
        world.update(DT).unwrap();
        world.stats().plan_work as f32 / Budget::default().units() as f32
    };
    let [fixed, default] = [Budget::new(Budget::default().units()), Budget::default()].map(work);
    assert!((0.9..1.2).contains(&fixed) && (2.9..3.2).contains(&default), "{fixed} {default}");
}

#[test]
fn a_blast_of_150_m_is_stamped_within_a_fifth_of_the_budget() {
    let world = &mut town(settings(Budget::default()));
    let mut bomb = grenade(at(40.0, 37.0), 3.0);
    bomb.blast.radius = 150.0;
    world.add_threat(bomb).and_then(|_| world.update(DT)).unwrap();
    assert!((1..1500).contains(&world.stats().stamp_work), "{:?}", world.stats());
}

#[test]
fn nobody_starves_and_work_keeps_to_the_budget() {
    let world = &mut town(settings(Budget::new(1000)));
    let mut work = 0;
    let mut waits = 0;
    let mut longest = 0.0f32;
    Fight::begin(world, 360, 5).play(world, 600, |world| {
        update(world)?;
        let stats = world.stats();
        work += stats.work();
        waits += u32::from(stats.deferred_agents > 0);
        longest = longest.max(stats.longest_wait);
        Ok(())
    });
    assert!(waits > 200, "the budget was short on only {waits} frames");
    assert!(work < 1000 * 600 * 11 / 10, "{work}");
    assert!(longest < 5.0, "{longest}");
}

#[test]
fn an_unlimited_budget_defers_nothing() {
    let world = &mut town(settings(Budget::UNLIMITED));
    Fight::begin(world, 300, 5).play(world, 120, |world| {
        update(world)?;
        assert_eq!((world.stats().deferred_agents, world.stats().deferred_threats), (0, 0));
        Ok(())
    });
}

#[test]
fn among_several_threats_the_reaction_time_is_used_to_search() {
    let work_while_reacting = |bombs: &[f32]| {
        let world = &mut town(settings(Budget::new(3000)));
        let profile = Profile::shipped("reference").unwrap().with("senses.reaction", "0.5");
        let profile = world.add_profile(profile.unwrap());
        let agent = world.add_agent(profile, at(9.4, 13.0)).unwrap();
        // Only the far side of the house is out of their sight in time.
        for &z in bombs {
            let mut bomb = grenade(at(4.0, z), 3.1);
            bomb.blast.radius = 25.0;
            world.add_threat(bomb).unwrap();
        }
        let mut work = 0;
        world.update(0.0).unwrap();
        while world.advice(agent).is_none() {
            work += world.stats().plan_work;
            world.update(DT).unwrap();
        }
        let end = world.advice(agent).unwrap().destination;
        assert!((world.time() - 0.5).abs() < 0.001, "it moves at {}", world.time());
        (work > 0, world.terrain().collision().sight(vec3(4.0, 0.05, 13.0), end + Vec3::Y))
    };
    assert!(!work_while_reacting(&[13.0]).0);
    assert_eq!(work_while_reacting(&[12.5, 13.0, 13.5]), (true, false));
}
