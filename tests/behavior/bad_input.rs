use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::danger::{Area, AreaShape};
use sidestep::glam::{Quat, Vec3, vec3};
use sidestep::predict::{Projectile, Vehicle};
use sidestep::{Behavior, Motion, Profile};

use crate::game::{Game, at, grenade};

#[test]
fn bad_numbers_and_ids_are_named_and_change_nothing() {
    let mut game = Game::field();
    let mut other = Game::field();
    let agent = game.add("", at(21.0, 20.0));
    let stranger = other.add("", at(1.0, 1.0));
    let gone = game.throw(5.0, 5.0, 1.0);
    let world = &mut game.world;
    world.remove(gone).unwrap();
    for (result, expected) in [
        (world.update(f32::NAN), "`dt`"),
        (world.update(-1.0), "`dt`"),
        (world.go_to(agent, Vec3::INFINITY), "`place`"),
        (world.follow(agent, &[], 1.0), "`path`"),
        (world.limit_speed(agent, Some(-1.0)), "`limit`"),
        (world.observe(agent, Motion::new(Vec3::ZERO, Vec3::NAN)), "`velocity`"),
        (
            world.observe(agent, Motion::at(Vec3::ZERO).with_rotation(Quat::from_array([0.0; 4]))),
            "`rotation`",
        ),
        (world.add_threat(grenade(0.0, 0.0, f32::NAN)).map(drop), "`fuse`"),
        (world.observe(gone, Motion::at(Vec3::ZERO)), "unknown threat"),
        (world.go_to(stranger, Vec3::ZERO), "unknown agent"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!((game.world.time(), game.run(0.5).advice()), (0.0, None));
}

#[test]
fn random_calls_never_panic_or_give_advice_that_is_not_finite() {
    let mut advised = 0;
    for seed in 0..12 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let row = |random: &mut Pcg64| {
            (0..24)
                .map(|_| *['.', '.', '.', '.', '.', '.', '.', '#', '_'].choose(random).unwrap())
                .collect()
        };
        let world = &mut Game::tiles(&(0..24).map(|_| row(random)).collect::<Vec<String>>()).world;
        let extreme = "(body: (speed: 0, acceleration: 0.1, turn_deg_per_s: 0.001), planning: (reconsider: 0))";
        let all = Profile::shipped_names().map(Profile::shipped).chain([Profile::parse(extreme)]);
        let profiles: Vec<_> = all.map(|profile| world.add_profile(profile.unwrap())).collect();
        let mut agents = vec![world.add_agent(profiles[0], at(9.0, 9.0)).unwrap()];
        let mut players = vec![world.add_player(at(3.0, 3.0)).unwrap()];
        let mut threats = vec![world.add_threat(grenade(9.0, 9.0, 2.0)).unwrap()];
        for _ in 0..500 {
            let mut number = |usual: std::ops::Range<f32>| match random.random_range(0..40) {
                0 => *[0.0, -1.0, 1e-30, 9e3, 9e4, 1e30, f32::NAN, f32::INFINITY]
                    .choose(random)
                    .unwrap(),
                _ => random.random_range(usual),
            };
            let [place, other] =
                [(); 2].map(|()| vec3(number(-1.0..25.0), number(0.0..0.5), number(-1.0..25.0)));
            let velocity = vec3(number(-6.0..6.0), number(0.0..1.0), number(-6.0..6.0));
            let amount = number(0.0..4.0);
            let agent = *agents.choose(random).unwrap();
            let player = *players.choose(random).unwrap();
            let threat = *threats.choose(random).unwrap();
            let profile = *profiles.choose(random).unwrap();
            let motion = Motion::new(place, velocity);
            let _ = match random.random_range(0..30) {
                0 => world.add_agent(profile, place).map(|id| agents.push(id)),
                1 => world.add_player(place).map(|id| players.push(id)),
                2 => world
                    .add_threat(Projectile::grenade(place, velocity, amount, 4.0))
                    .map(|id| threats.push(id)),
                3 => world
                    .add_threat(Vehicle::new(place, amount, velocity.x, vec3(2.0, 1.5, amount)))
                    .map(|id| threats.push(id)),
                4 => world.replace_threat(
                    threat,
                    Area::lingering(
                        AreaShape::Cone { range: 5.0, angle: amount },
                        place,
                        amount,
                        9.0,
                    ),
                ),
                5 => world.go_to(agent, place),
                6 => world.follow(agent, &[place, place, other], amount),
                7 => world.chase(agent, player),
                8 | 9 => world.observe(agent, motion),
                10 => world.observe(player, motion),
                11 => world.observe(threat, Motion::at(place).with_fuse(amount)),
                12 => world.decline(agent).and(world.set_profile(agent, profile)),
                13 => {
                    world.set_busy(agent, amount / 8.0).and(world.limit_speed(agent, Some(amount)))
                }
                14 => world
                    .set_enabled(agent, Behavior::Travel, amount > 1.0)
                    .and(world.notice(agent, threat)),
                15 if amount < 1.0 => world.remove(agent).and(world.remove(player)),
                15 => world.remove(threat),
                _ => world.update(amount / 40.0),
            };
            for advice in agents.iter().filter_map(|&agent| world.advice(agent)) {
                advised += 1;
                let sum = advice.velocity
                    + advice.destination
                    + advice.heading
                    + advice.urgency
                    + advice.leave_in;
                assert!(sum.is_finite(), "seed {seed}: {advice:?}");
            }
        }
    }
    assert!(advised > 1000, "{advised}");
}
