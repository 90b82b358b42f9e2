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
fn a_search_against_a_hit_draws_on_the_reserve_until_that_is_used_up() {
    let world = &mut town(settings(Budget::new(400)));
    add(world, at(9.4, 13.0));
    let mut fights = Vec::new();
    let mut peaks = Vec::new();
    for _ in 0..20 {
        let mut bomb = grenade(at(4.0, 13.0), 0.5);
        bomb.blast.radius = 25.0;
        let bomb = world.add_threat(bomb).unwrap();
        let mut peak = 0;
        let planning = (0..20).map(|_| {
            world.update(DT).unwrap();
            peak = peak.max(world.stats().plan_work * world.stats().searches.min(1));
            world.stats().plan_work
        });
        fights.push(planning.sum::<u32>());
        peaks.push(peak);
        world.remove(bomb).unwrap();
    }
    // The reserve holds 14 budgets.
    assert!((2 * 400..=14 * 400).contains(&(fights[0] - fights[19])), "{fights:?}");
    // No one update draws them all.
    assert!(peaks[0] < 4 * 400 + peaks[19], "{peaks:?}");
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
