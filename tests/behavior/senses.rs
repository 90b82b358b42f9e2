use sidestep::{EventKind, Reason, Threat};

use crate::game::{DT, Game, assert_near, at, grenade, truck};

/// Whether an agent that faces +Z at (20, 20) runs from a grenade.
fn reacts(senses: &str, x: f32, z: f32) -> bool {
    let mut game = Game::field();
    game.add(&format!("senses: (perception: Senses, {senses})"), at(20.0, 20.0));
    game.throw(x, z, 3.0);
    game.run(1.0).npc().moved() > 0.0
}

#[test]
fn sight_has_a_cone_and_a_range_and_hearing_has_no_cone() {
    assert!(reacts("hearing_range: 0, sight_cone_deg: 100", 22.0, 22.0));
    assert!(!reacts("hearing_range: 0, sight_cone_deg: 80", 22.0, 22.0));
    assert!(!reacts("hearing_range: 0, sight_range: 2.5", 22.0, 22.0));
    assert!(reacts("hearing_range: 3.5", 20.0, 17.0));
    assert!(!reacts("hearing_range: 2.5", 20.0, 17.0));
}

#[test]
fn a_grenade_unseen_and_unheard_behind_a_wall_gets_no_reaction() {
    for (through_walls, noticed) in [(0.25, false), (0.9, true)] {
        let mut game = Game::tiles(&["......#......"; 9]);
        game.add(
            &format!("senses: (perception: Senses, hearing_through_walls: {through_walls})"),
            at(8.0, 4.0),
        );
        let frag = game.throw(4.5, 5.0, 2.0);
        assert_eq!(game.run(1.0).npc().events.contains(&EventKind::ThreatNoticed(frag)), noticed);
        assert_eq!(game.npc().moved(), 0.0);
    }
}

#[test]
fn a_warning_reaches_the_team_late() {
    let mut game = Game::field();
    game.add("senses: (shout_range: 8, shout_delay: 0.5)", at(21.0, 20.0));
    let deaf = "senses: (perception: Senses, sight_range: 0, hearing_range: 0)";
    game.add(deaf, at(19.0, 20.0));
    let enemy = game.add(deaf, at(20.0, 21.0));
    game.world.set_team(enemy, 1).unwrap();
    game.throw(20.0, 20.0, 3.0);
    game.run(2.0);
    assert_near(game.npcs[1].left_at.unwrap(), 0.5 + 0.25, 2.0 * DT);
    assert_eq!(game.npcs[2].left_at, None);
}

#[test]
fn a_warning_is_forgotten_in_time() {
    for (memory, moves) in [(1.0, false), (20.0, true)] {
        let mut game = Game::field();
        let senses = format!(
            "senses: (perception: Senses, sight_range: 0, hearing_range: 0, memory: {memory})"
        );
        let agent = game.add(&format!("{senses}, dodge: (look_ahead: 2)"), at(21.0, 20.0));
        let frag = game.throw(20.0, 20.0, 5.0);
        game.world.notice(agent, frag).unwrap();
        assert_eq!(game.run(4.0).npc().moved() > 0.0, moves);
    }
}

#[test]
fn a_game_says_what_is_noticed_and_forgotten() {
    let mut game = Game::field();
    let agent = game.add("senses: (perception: Game)", at(21.0, 20.0));
    let frag = game.throw(20.0, 20.0, 4.0);
    game.run(1.0).world.notice(agent, frag).unwrap();
    game.run(0.5).world.forget(agent, frag).unwrap();
    assert_near(game.npc().left_at.unwrap(), 1.25, 2.0 * DT);
    assert_eq!(game.run(0.3).advice(), None);
    assert_eq!(game.world.explain(agent, frag).reason, Reason::NotNoticed);
    assert_eq!(
        game.world.danger_for(agent).unwrap().seconds_until_unsafe(at(20.0, 20.0)),
        Ok(None)
    );
}

/// A hundred agents, each beside a grenade of its own.
fn crowd(settings: &str, seconds: f32) -> Game {
    let mut game = Game::tiles(&vec![".".repeat(160); 160]);
    for index in 0..100 {
        let x = 10.0 + (index % 10) as f32 * 15.0;
        let z = 10.0 + (index / 10) as f32 * 15.0;
        game.add(settings, at(x + 1.0, z));
        game.throw(x, z, 3.0);
    }
    game.run(seconds);
    game
}

#[test]
fn mistakes_come_at_the_rates_asked_for() {
    let stayed = |game: Game| game.npcs.iter().filter(|npc| npc.left_at.is_none()).count() as f32;
    // Three standard deviations of a hundred draws.
    assert_near(stayed(crowd("senses: (miss_chance: 0.3)", 0.5)), 30.0, 14.0);
    assert_near(stayed(crowd("character: (freeze_chance: 0.6)", 0.5)), 60.0, 15.0);
    for varied in [
        "senses: (reaction: 1, reaction_variation: 0.5)",
        "senses: (reaction: 1), character: (variation: 0.5)",
    ] {
        let times: Vec<f32> =
            crowd(varied, 1.6).npcs.iter().map(|npc| npc.left_at.unwrap()).collect();
        assert_near(times.iter().copied().fold(f32::MAX, f32::min), 0.55, 0.06);
        assert_near(times.iter().copied().fold(0.0, f32::max), 1.47, 0.06);
    }
}

#[test]
fn a_misjudged_fuse_catches_out_one_who_cuts_it_fine() {
    let caught = |error: f32| {
        let game = crowd(&format!("senses: (fuse_error: {error}), dodge: (spare_time: 0.05)"), 3.0);
        game.npcs.iter().filter(|npc| !npc.is_clear_of(npc.start.x - 1.0, npc.start.z)).count()
    };
    assert_eq!(caught(0.0), 0);
    assert!((20..55).contains(&caught(1.0)));
}

#[test]
fn threats_are_weighed_by_team_tag_and_speed() {
    let moves = |rules: &str, threat: Threat| {
        let mut game = Game::field();
        game.add(&format!("threats: ({rules})"), at(21.0, 20.0));
        game.world.add_threat(threat).unwrap();
        game.run(1.0).npc().moved() > 0.0
    };
    let frag = || Threat::new(grenade(20.0, 20.0, 3.0));
    assert!(
        !moves("friendly: 0", frag().with_team(0)) && moves("friendly: 0", frag().with_team(1))
    );
    assert!(
        !moves(r#"tags: {"gas": 0}"#, frag().with_tag("gas"))
            && moves(r#"tags: {"gas": 0}"#, frag().with_tag("he"))
    );
    let rolling = |speed| truck(at(17.0, 20.0), speed).into();
    assert!(
        !moves("min_vehicle_speed: 2", rolling(1.5)) && moves("min_vehicle_speed: 2", rolling(2.5))
    );
    assert!(!moves("", truck(at(18.5, 20.0), 0.0).into()), "a parked truck");
}

#[test]
fn it_is_not_still_reacting_to_a_threat_that_has_left() {
    let mut game = Game::field();
    let agent = game.add("senses: (reaction: 1)", at(2.0, 2.0));
    let world = &mut game.world;
    let frag = world.add_threat(grenade(3.0, 2.0, 9.0)).unwrap();
    for (feet, frames, reason) in [(2.0, 6, Reason::StillReacting), (38.0, 120, Reason::OutOfReach)]
    {
        for _ in 0..frames {
            world.observe(agent, sidestep::Motion::at(at(feet, feet))).unwrap();
            world.update(DT).unwrap();
        }
        assert_eq!(world.explain(agent, frag).reason, reason);
    }
}
