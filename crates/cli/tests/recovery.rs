//! When the forecast is wrong: each timed event, and an agent that recovers from it.

use std::path::Path;

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep_cli::scenes::policy::{Policy, PolicyName};
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim::{self, Outcome};
use sidestep_cli::scenes::state::State;

const GUARD: &str = r#"agents: [(name: "guard", at: (30, 0, 30))]"#;
const WALKER: &str = r#"agents: [(name: "guard", at: (30, 0, 20), go_to: (30, 0, 45))]"#;
const UNDERFOOT: &str =
    r#"grenades: [(name: "frag", at: (29, 0.05, 30), fuse: 3, blast_radius: 5)]"#;
/// It drives along z = 30, and reaches x = 30 after 2.5 s.
const ONCOMING: &str = r#"vehicles: [(name: "car", at: (5, 0, 30), heading_deg: 90, speed: 10)]"#;

/// Eight seconds in an empty yard of 60 × 60 m.
fn yard(fields: &[&str]) -> Result<Scene> {
    let text =
        format!(r#"(seconds: 8, level: Tiles(size: 60, rows: ["."]), {})"#, fields.join(","));
    Scene::parse(&text, Path::new("yard.ron"))
}

fn event(time: f32, who: &str, does: &str) -> String {
    format!("events: [(time: {time}, who: {who:?}, does: {does})]")
}

fn watch(fields: &[&str], policy: &mut dyn Policy) -> (Outcome, Vec<State>) {
    let mut states = Vec::new();
    let outcome = sim::run_watched(&yard(fields).unwrap(), policy, |state, _| {
        states.push(state.clone());
        Ok(())
    });
    (outcome.unwrap(), states)
}

fn play(fields: &[&str], name: PolicyName) -> (Outcome, Vec<State>) {
    watch(fields, name.start(&yard(fields).unwrap(), 0).unwrap().as_mut())
}

/// Asks for the velocities that an agent had in another run, whatever happens in this one.
struct Rerun(Vec<State>);

impl Policy for Rerun {
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        let next = self.0.get(state.tick as usize + 1);
        wanted[0] = next.map_or(Vec3::ZERO, |next| next.agents[0].velocity);
        Ok(())
    }
}

/// Asserts that the agent comes through a surprise which its first plan would not survive.
#[track_caller]
fn recovers(agent: &str, threat: &str, surprise: &str) -> (Outcome, Vec<State>) {
    let (plain, first_plan) = play(&[agent, threat], PolicyName::Sidestep);
    assert_eq!(plain.damage(), 0.0, "it is hurt with no surprise: {plain:#?}");
    let fields = [agent, threat, surprise];
    assert!(watch(&fields, &mut Rerun(first_plan)).0.damage() > 0.0, "the surprise is harmless");
    let (outcome, states) = play(&fields, PolicyName::Sidestep);
    assert_eq!(outcome.damage(), 0.0, "{outcome:#?}");
    (outcome, states)
}

#[test]
fn a_grenade_is_kicked_after_it() {
    recovers(GUARD, UNDERFOOT, &event(1.2, "frag", "Kick(velocity: (4, 1, 0))"));
}

#[test]
fn a_grenade_rolls_farther_than_it_should() {
    let grenade = r#"grenades: [(name: "frag", at: (10, 1, 30), velocity: (8, 1, 0), fuse: 3, blast_radius: 5)]"#;
    let (outcome, _) = recovers(GUARD, grenade, "physics: (friction: 0.05, restitution: 0.6)");
    assert!(outcome.explosions[0].unwrap().x > 26.0);
}

#[test]
fn a_driver_swerves_toward_it() {
    let passing = r#"vehicles: [(name: "car", at: (5, 0, 35), heading_deg: 90, speed: 10)]"#;
    recovers(GUARD, passing, &event(1.0, "car", "Swerve(turn_deg_per_s: 25)"));
}

#[test]
fn a_driver_brakes_and_comes_late_to_the_crossing() {
    let early = r#"vehicles: [(name: "car", at: (15, 0, 30), heading_deg: 90, speed: 12)]"#;
    let brake = event(0.3, "car", "ChangeSpeed(to: 5, acceleration: 10)");
    let (outcome, states) = recovers(WALKER, early, &brake);
    assert!(outcome.agents[0].done_at.is_some());
    assert_eq!(states[120].vehicles[0].unwrap().speed, 5.0);
}

#[test]
fn a_driver_steers_at_it() {
    recovers(GUARD, ONCOMING, &event(0.5, "car", r#"SteerAt(agent: "guard", turn_deg_per_s: 25)"#));
}

#[test]
fn it_is_stunned_on_its_way_out() {
    let (_, states) = recovers(GUARD, UNDERFOOT, &event(0.5, "guard", "Stun(seconds: 1.2)"));
    let speed = |tick: usize| states[tick].agents[0].velocity.length();
    assert!(speed(45) == 0.0 && speed(102) == 0.0 && speed(104) > 0.0);
}

#[test]
fn it_is_slowed_on_its_way_out() {
    let (_, states) = recovers(GUARD, UNDERFOOT, &event(0.4, "guard", "Slow(speed: 2)"));
    assert!(states[40..].iter().all(|state| state.agents[0].velocity.length() < 2.001));
}

#[test]
fn it_lags_behind_its_advice() {
    // On time it crosses just ahead of the car.
    let late = r#"vehicles: [(name: "car", at: (1, 0, 30), heading_deg: 90, speed: 9)]"#;
    let (outcome, states) = recovers(WALKER, late, &event(0.0, "guard", "Lag(seconds: 0.4)"));
    assert!(outcome.agents[0].done_at.is_some());
    assert!(states[24].agents[0].velocity == Vec3::ZERO && states[25].agents[0].velocity.z > 0.0);
}

#[test]
fn an_evading_player_goes_round_an_agent_and_still_arrives() {
    let player = r#"players: [(name: "p", speed: 4.5, path: [(18, 0, 30), (42, 0, 30)])]"#;
    let (_, states) =
        play(&[GUARD, player, &event(0.0, "p", "Evade(distance: 6)")], PolicyName::None);
    let gap = |state: &State| state.players[0].position.distance(state.agents[0].position);
    assert!(states.iter().all(|state| gap(state) > 2.0));
    assert!(states[480].players[0].position.distance(Vec3::new(42.0, 0.0, 30.0)) < 0.1);
}

#[test]
fn a_profile_can_ignore_its_own_teams_threats() {
    let trusting = r#"profiles: {"trusting": (threats: (friendly: 0))},
        agents: [(name: "guard", at: (30, 0, 30), profile: "trusting", team: 1)]"#;
    for threat in [UNDERFOOT, ONCOMING] {
        for (team, moves) in [(1, false), (2, true)] {
            let threat = threat.replace(")]", &format!(", team: {team})]"));
            let (outcome, _) = play(&[trusting, &threat], PolicyName::Sidestep);
            assert_eq!(outcome.agents[0].strayed > 0.0, moves, "{threat}");
        }
    }
}

#[test]
fn the_baselines_react_in_time_escape_and_arrive() {
    for policy in [PolicyName::Steer, PolicyName::Static] {
        for threat in [UNDERFOOT, ONCOMING] {
            let (outcome, states) = play(&[GUARD, threat], policy);
            let moving = states.iter().position(|state| state.agents[0].velocity != Vec3::ZERO);
            assert_eq!((outcome.damage(), moving), (0.0, Some(16)), "{policy:?}: {threat}");
            let (outcome, _) = play(&[WALKER, threat], policy);
            assert!(outcome.damage() == 0.0 && outcome.agents[0].done_at.is_some(), "{outcome:?}");
        }
    }
}

#[test]
fn bad_events_are_refused_by_name() {
    for (bad, complaint) in [
        (event(1.0, "nobody", "Stun(seconds: 1)"), r#"event 1: nothing is named "nobody""#),
        (event(1.0, "car", "Stun(seconds: 1)"), "only to an agent"),
        (event(-1.0, "guard", "Stun(seconds: 1)"), "`time` must be"),
        (event(1.0, "guard", "Lag(seconds: NaN)"), "`seconds` must be"),
        (event(1.0, "car", r#"SteerAt(agent: "car", turn_deg_per_s: 9)"#), "no agent is named"),
        (event(1.0, "car", "ChangeSpeed(to: 1, acceleration: 0)"), "`acceleration` must be"),
        ("physics: (restitution: 2)".to_owned(), "`physics.restitution` must be"),
    ] {
        let error = format!("{:#}", yard(&[GUARD, ONCOMING, &bad]).err().unwrap());
        assert!(error.contains(complaint), "{error}");
    }
    let late = yard(&[UNDERFOOT, &event(4.0, "frag", "Kick(velocity: (1, 0, 0))")]).unwrap();
    assert_eq!(late.warnings(), [r#"an event of "frag" comes while it is not there"#]);
}
