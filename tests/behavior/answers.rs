//! What the game hears, and how it answers back.

use sidestep::glam::vec3;
use sidestep::{Action, Behavior, EventKind, Motion, Outcome, Profile, Reason, ThreatId};

use crate::game::{DT, Game, assert_near, at, truck};

fn beside_a_grenade(settings: &str, fuse: f32) -> (Game, ThreatId) {
    let mut game = Game::field();
    game.add(settings, at(21.0, 20.0));
    let frag = game.throw(20.0, 20.0, fuse);
    (game, frag)
}

fn reason(game: &Game, threat: ThreatId) -> Reason {
    game.world.explain(game.npc().id, threat).reason
}

#[test]
fn a_dodge_is_told_from_start_to_end() {
    let (mut game, frag) = beside_a_grenade("", 2.5);
    assert_eq!(game.run(0.2).advice(), None);
    assert_eq!(reason(&game, frag), Reason::StillReacting);
    let running = game.run(0.3).advice().unwrap();
    assert_eq!(
        (running.behavior, running.action, running.threat),
        (Behavior::Dodge, Action::Run, Some(frag))
    );
    assert_eq!(reason(&game, frag), Reason::Avoiding);
    assert_near(game.npc().left_at.unwrap(), 0.25, 0.001);
    let holding = game.run(1.8).advice().unwrap();
    assert_eq!(holding.action, Action::Hold);
    assert!(holding.action_id != running.action_id && holding.urgency > running.urgency);
    assert!(game.npc().is_clear_of(20.0, 20.0));
    assert_eq!(game.run(0.5).advice(), None);
    let expected =
        [EventKind::ThreatNoticed(frag), EventKind::DodgeBegun(frag), EventKind::DodgeEnded(frag)];
    assert_eq!(game.npc().events, expected);
    game.world.remove(frag).unwrap();
    assert_ne!(reason(game.run(1.0), frag), Reason::UnknownId);
    assert_eq!(reason(game.run(10.0), frag), Reason::UnknownId);
}

#[test]
fn a_hopeless_dodge_says_so_once() {
    let (mut game, frag) = beside_a_grenade("", 0.8);
    assert_eq!(game.run(0.7).advice().unwrap().outcome, Outcome::LeastHarm);
    assert_eq!(reason(game.run(0.5), frag), Reason::Trapped);
    assert_eq!(
        game.npc().events.iter().filter(|&&event| event == EventKind::Trapped(frag)).count(),
        1
    );
}

#[test]
fn doing_nothing_has_a_reason() {
    for (settings, expected) in [
        ("dodge: (accepted_damage: 90)", Reason::DamageAccepted),
        ("dodge: (enabled: false)", Reason::SwitchedOff),
        ("dodge: (look_ahead: 1)", Reason::NotYet),
        ("dodge: (choice: (when: [Below(Damage, 10)]))", Reason::Outranked),
        ("senses: (perception: Game)", Reason::NotNoticed),
        ("senses: (miss_chance: 1)", Reason::Overlooked),
        ("character: (freeze_chance: 1)", Reason::Frozen),
    ] {
        let (mut game, frag) = beside_a_grenade(settings, 3.0);
        let far = game.throw(50.0, 35.0, 3.0);
        assert_eq!(game.run(1.0).npc().moved(), 0.0, "{settings}");
        assert_eq!((reason(&game, frag), reason(&game, far)), (expected, Reason::OutOfReach));
    }
}

#[test]
fn advice_that_is_not_followed_is_noticed() {
    let (mut game, frag) = beside_a_grenade("", 2.0);
    game.npcs[0].obeys = false;
    assert_eq!(reason(game.run(2.2), frag), Reason::DidNotMove);
}

#[test]
fn declined_advice_is_not_given_again() {
    let (mut game, frag) = beside_a_grenade("", 3.0);
    let agent = game.run(0.4).npc().id;
    game.world.decline(agent).unwrap();
    game.watch(1.0, |game| assert_eq!(game.advice(), None));
    assert_eq!(reason(&game, frag), Reason::Declined);
    let other = game.throw(22.0, 20.0, 3.0);
    assert_eq!(game.run(0.5).advice().unwrap().threat, Some(other));
}

#[test]
fn advice_is_right_between_updates_too() {
    let mut game = Game::field();
    let [first, second, third] = [10.0, 20.0, 30.0].map(|z| {
        let agent = game.add("", at(10.0, z));
        game.world.go_to(agent, at(50.0, z)).unwrap();
        agent
    });
    let world = &mut game.run(1.0).world;
    world.decline(first).and(world.remove(second)).unwrap();
    let profile = world.add_profile(Profile::shipped("reference").unwrap());
    let heir = world.add_agent(profile, at(5.0, 5.0)).unwrap();
    assert_eq!([first, second, heir].map(|agent| world.advice(agent).copied()), [None; 3]);
    world.edit_terrain(|terrain| terrain.shift_origin(at(8.0, 0.0))).unwrap();
    assert_near(world.advice(third).unwrap().destination.distance(at(50.0, 30.0)), 8.0, 0.01);
}

#[test]
fn an_agent_that_stood_by_a_blast_and_is_nudged_toward_it_is_stopped_in_time() {
    for (wait, pace) in [(0.4, 0.6), (0.9, 0.6), (1.4, 0.9)] {
        let mut game = Game::field();
        game.add("", at(26.0, 20.0));
        game.throw(20.0, 20.0, wait + 1.5);
        let mut x = 26.0;
        game.run(wait).watch(1.5, |game| {
            if game.npc().actions.is_empty() {
                x -= pace * DT;
                game.npcs[0].position.x = x;
                game.npcs[0].velocity = at(-pace, 0.0);
            }
        });
        assert!(game.npc().is_clear_of(20.0, 20.0), "{wait} {pace}: {}", game.npc().position);
    }
}

#[test]
fn a_busy_agent_runs_once_it_is_free() {
    let (mut game, frag) = beside_a_grenade("", 3.0);
    game.world.set_busy(game.npc().id, 1.0).unwrap();
    assert_eq!(reason(game.run(0.9), frag), Reason::Busy);
    assert!(game.run(2.0).npc().is_clear_of(20.0, 20.0));
    assert_near(game.npc().left_at.unwrap(), 1.0, 2.0 * DT);
}

#[test]
fn a_speed_limit_and_another_profile_take_hold_mid_run() {
    let (mut game, _) = beside_a_grenade("", 5.0);
    let agent = game.run(0.4).npc().id;
    game.world.limit_speed(agent, Some(1.5)).unwrap();
    assert_near(game.run(0.3).npc().velocity.length(), 1.5, 0.01);
    let slow = game.world.add_profile(Profile::parse("(body: (speed: 1))").unwrap());
    game.world.set_profile(agent, slow).unwrap();
    assert_near(game.run(0.3).npc().velocity.length(), 1.0, 0.01);
    assert!(game.run(3.9).npc().is_clear_of(20.0, 20.0));
}

#[test]
fn one_behavior_is_switched_off_alone() {
    let (mut game, _) = beside_a_grenade("", 9.0);
    game.world.set_enabled(game.npc().id, Behavior::Dodge, false).unwrap();
    assert_eq!(game.run(6.0).advice(), None);
    game.world.add_threat(truck(at(5.0, 20.0), 10.0)).unwrap();
    assert_eq!(game.run(0.5).advice().unwrap().behavior, Behavior::FleeVehicle);
}

#[test]
fn a_jittering_threat_does_not_change_the_chosen_exit() {
    let mut game = Game::tiles(&["#".repeat(30), ".".repeat(30), ".".repeat(30), "#".repeat(30)]);
    game.add("", at(15.0, 2.0));
    let frag = game.throw(15.0, 2.0, 3.0);
    let mut side = 0.0;
    let mut frame = 0;
    game.watch(2.8, |game| {
        frame += 1;
        let x = 15.0 + if frame % 2 == 0 { 0.01 } else { -0.01 };
        game.world.observe(frag, Motion::at(vec3(x, 0.05, 2.0))).unwrap();
        let wanted = game.advice().map_or(0.0, |advice| advice.velocity.x);
        assert!(wanted * side > -0.5, "it turned back");
        side = if side == 0.0 && wanted != 0.0 { wanted.signum() } else { side };
    });
    assert!(game.npc().is_clear_of(15.0, 2.0));
}

#[test]
fn a_truck_seen_as_bare_positions_is_avoided() {
    let mut game = Game::field();
    game.add("", at(30.0, 20.0));
    let parked = game.world.add_threat(truck(at(5.0, 20.0), 0.0)).unwrap();
    assert_eq!(game.run(1.0).advice(), None);
    let mut x = 5.0;
    game.watch(2.2, |game| {
        x += 10.0 * DT;
        game.world.observe(parked, Motion::at(at(x, 20.0))).unwrap();
    });
    assert!((game.npc().position.z - 20.0).abs() > 1.3);
}

#[test]
fn an_agent_that_the_game_walks_toward_a_blast_is_stopped() {
    let mut game = Game::field();
    let agent = game.add("", at(10.0, 20.0));
    game.throw(20.0, 20.0, 3.0);
    game.watch(2.9, |game| {
        if game.world.advice(agent).is_none() {
            game.npcs[0].velocity = at(3.5, 0.0);
        }
    });
    assert!(game.npc().moved() > 2.0 && game.npc().is_clear_of(20.0, 20.0));
}

#[test]
fn any_frame_rate_gets_it_out() {
    for rate in [10.0, 30.0, 144.0] {
        let (mut game, _) = beside_a_grenade("", 2.0);
        game.step(0.0);
        (0..(2.0 * rate) as u32).for_each(|_| game.step(1.0 / rate));
        assert_near(game.npc().position.distance(at(20.0, 20.0)), 6.0, 0.4);
    }
}

#[test]
fn the_same_calls_give_the_same_bits() {
    let play = || {
        let mut game = Game::field();
        let player = game.add_player(at(5.0, 30.0), at(3.0, -1.0));
        for index in 0..12 {
            let agent = game.add(r#"extends: "recruit""#, at(14.0 + index as f32, 20.0));
            (index % 3 == 0).then(|| game.world.chase(agent, player).unwrap());
        }
        game.throw(20.0, 23.0, 2.5);
        game.world.add_threat(truck(at(2.0, 21.0), 8.0)).unwrap();
        game.run(3.0).npcs.iter().map(|npc| (npc.position, npc.events.clone())).collect::<Vec<_>>()
    };
    assert_eq!(play(), play());
}

#[test]
fn a_games_own_forecast_is_avoided_and_can_be_replaced() {
    use sidestep::danger::Hazard;
    use sidestep::predict::{VehicleBox, VehiclePose};
    let tram = |z: f32| {
        let poses =
            [(0.0, 5.0), (4.0, 45.0)].map(|(time, x)| VehiclePose::new(time, at(x, z), 1.57));
        Hazard::sweep(&poses, &[VehicleBox::standing(vec3(2.0, 3.0, 8.0))], 100.0)
    };
    let mut game = Game::field();
    game.add("", at(30.0, 20.0));
    let threat = game.world.add_threat(tram(26.0)).unwrap();
    assert_eq!(game.run(0.5).advice(), None);
    game.world.replace_threat(threat, tram(20.0)).unwrap();
    assert_eq!(
        game.run(DT).advice().unwrap().behavior,
        Behavior::FleeVehicle,
        "with no new reaction"
    );
    assert!((game.run(1.5).npc().position.z - 20.0).abs() > 1.3);
}

#[test]
fn an_agent_that_is_no_longer_observed_has_stopped() {
    let mut game = Game::field();
    let agent = game.add("", at(10.0, 10.0));
    let _ = game.throw(18.0, 10.0, 1.9);
    game.world.observe(agent, Motion::new(at(10.0, 10.0), at(4.0, 0.0))).unwrap();
    game.npcs.clear();
    assert!(game.run(0.5).world.advice(agent).is_some());
    let threat = game.run(3.0).throw(18.0, 10.0, 1.9);
    assert_eq!(game.run(0.5).world.explain(agent, threat).reason, Reason::OutOfReach);
}

#[test]
fn an_agent_with_no_route_has_avoided_nothing_until_it_is_clear() {
    let mut game = Game::tiles(&vec![format!("{}#...", ".".repeat(30)); 30]);
    let agent = game.add("", at(29.7, 15.0));
    game.world.go_to(agent, at(32.5, 15.0)).unwrap();
    let threat = game.run(0.5).throw(29.0, 15.0, 2.5);
    game.watch(2.4, |game| {
        let avoided = game.world.explain(agent, threat).reason == Reason::Avoided;
        assert!(!avoided || game.npc().is_clear_of(29.0, 15.0));
    });
    assert!(game.npc().is_clear_of(29.0, 15.0));
    // It waits to go back to the wall, as near to its goal as it can get.
    assert_eq!(game.world.explain(agent, threat).reason, Reason::Avoiding);
}

#[test]
fn a_destination_that_creeps_is_followed() {
    use sidestep::behavior::{Context, Proposal};
    let mut game = Game::field();
    let creep = |it: &Context<'_>| Some(Proposal::go_to(at(10.0 + 0.05 * it.time as f32, 10.0)));
    game.world.add_behavior("creep", creep).unwrap();
    game.add(r#"custom: {"creep": (choice: (priority: 1))}"#, at(10.0, 10.0));
    assert_near(game.run(20.0).npc().position.x, 11.0, 0.15);
}
