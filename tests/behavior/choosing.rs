use sidestep::behavior::{Context, Proposal, Standing};
use sidestep::{Behavior, EventKind};

use crate::game::{Game, assert_near, at};

fn standing(game: &Game, behavior: Behavior) -> Standing {
    game.world.considered(game.npc().id).iter().find(|it| it.behavior == behavior).unwrap().standing
}

/// An agent whose way passes 3 m from a grenade just as it goes off.
fn courier(settings: &str) -> Game {
    let mut game = Game::field();
    let agent = game.add(settings, at(10.0, 20.0));
    game.world.go_to(agent, at(40.0, 20.0)).unwrap();
    game.throw(19.0, 23.0, 2.0);
    game
}

fn dodged(game: &Game) -> bool {
    game.npc().events.iter().any(|event| matches!(event, EventKind::DodgeBegun(_)))
}

#[test]
fn a_task_is_kept_for_the_damage_accepted_and_else_resumed() {
    // The blast would deal 100 * (1 - 2.7 / 5) = 46.
    for (accepted, dodges) in [(50, false), (40, true)] {
        let mut game = courier(&format!("dodge: (accepted_damage: {accepted})"));
        assert_eq!(dodged(game.run(8.0)), dodges);
        assert_eq!(game.npc().events.last(), Some(&EventKind::Arrived));
    }
}

#[test]
fn the_loser_and_its_reason_are_listed() {
    for (settings, expected) in [
        ("travel: (choice: (priority: 9))", Standing::Outscored),
        ("travel: (choice: (commitment: 5))", Standing::Committed),
        (
            r#"dodge: (choice: (when: [Below(TimeLeft, 9), Above(Fact("fear"), 0.5)]))"#,
            Standing::ConditionFailed(1),
        ),
    ] {
        let mut game = courier(settings);
        assert!(!dodged(game.run(1.0)), "{settings}");
        assert_eq!(
            (standing(&game, Behavior::Dodge), standing(&game, Behavior::Travel)),
            (expected, Standing::Chosen)
        );
    }
}

#[test]
fn a_curve_sets_the_moment_at_which_danger_wins() {
    // Dodge scores 3 * (1 - t / 1.5), which passes Travel's 1 with one second left.
    let mut game =
        courier("dodge: (choice: (curves: [(input: TimeLeft, points: [(0, 1), (1.5, 0)])]))");
    assert!(!dodged(game.run(0.95)) && dodged(game.run(0.2)));
}

#[test]
fn a_dodge_is_not_begun_again_while_it_cools_down() {
    let mut game = Game::field();
    game.add("dodge: (choice: (cooldown: 2))", at(21.0, 20.0));
    game.throw(20.0, 20.0, 2.0);
    let feet = game.run(2.2).npc().position;
    game.throw(feet.x, feet.z, 5.0);
    assert_eq!(
        (game.run(1.5).advice(), standing(&game, Behavior::Dodge)),
        (None, Standing::CoolingDown)
    );
    assert!(game.run(0.6).advice().is_some());
}

#[test]
fn a_games_own_behavior_is_tuned_from_the_profile() {
    let mut game = Game::field();
    let to_medic = |context: &Context| Some(Proposal::go_to(at(context.setting("x")?, 10.0)));
    let retreat = game.world.add_behavior("retreat", to_medic).unwrap();
    let custom = r#"custom: {"retreat": (choice: (priority: 2, when: [Above(Fact("wounds"), 1)]), settings: {"x": 4})}"#;
    let agent = game.add(custom, at(10.0, 10.0));
    game.world.go_to(agent, at(20.0, 10.0)).unwrap();
    assert_eq!(game.run(1.0).advice().unwrap().behavior, Behavior::Travel);
    game.world.set_fact(agent, "wounds", 2.0).unwrap();
    assert_eq!(game.run(4.0).advice().unwrap().behavior, retreat);
    assert_near(game.npc().position.x, 4.0, 0.1);
    game.world.set_fact(agent, "wounds", 0.0).unwrap();
    assert_eq!(game.run(5.0).npc().events, [EventKind::Arrived]);
    assert!(game.world.add_behavior("retreat", to_medic).is_err());
}
