//! Bodies against each other and against standing vehicles, with nobody avoiding anything.

use sidestep::glam::Vec3;
use sidestep_cli::scenes::state::State;

use crate::{assert_near, scenario, watch};

/// One walks along z = 15 at another, who stands `beside` that line.
fn meet(bodies: &str, beside: f32) -> (u32, Vec<State>) {
    let (outcome, states) = watch(&scenario(&format!(
        r#"bodies: {bodies}, agents: [
            (name: "a", at: (5, 0, 15), go_to: (15, 0, 15)), (name: "b", at: (10, 0, {}))]"#,
        15.0 + beside
    )));
    (outcome.agents[0].contacts, states)
}

fn least_gap(states: &[State]) -> f32 {
    let gap = |it: &State| it.agents[0].position.distance(it.agents[1].position);
    states.iter().map(gap).fold(f32::MAX, f32::min)
}

#[test]
fn a_body_slides_round_another_sticks_to_it_or_passes_through() {
    for (bodies, end, touches) in [("Sliding", 15.0, 1), ("Sticky", 9.48, 1), ("Ghosts", 15.0, 0)] {
        let (contacts, states) = meet(bodies, 0.3);
        let last = &states.last().unwrap().agents;
        // Centers 0.6 m apart and 0.3 m aside are 0.52 m apart along the way. A tick takes it 7.5 cm.
        assert_near(last[0].position.x, end, 0.08);
        assert_eq!((contacts, last[1].position), (touches, Vec3::new(10.0, 0.0, 15.3)), "{bodies}");
        assert_near(least_gap(&states), if touches == 0 { 0.3 } else { 0.635 }, 0.036);
    }
    let (contacts, states) = meet("Rapier", 0.0);
    assert!(contacts > 0 && least_gap(&states) > 0.6);
    assert_eq!(meet("Sticky", 0.7).0, 0);
}

#[test]
fn bodies_that_start_in_each_other_can_part() {
    for bodies in ["Sliding", "Sticky"] {
        let (outcome, _) = watch(&scenario(&format!(
            r#"bodies: {bodies}, agents: [(name: "a", at: (10, 0, 15), go_to: (5, 0, 15)),
                (name: "b", at: (10, 0, 15), go_to: (15, 0, 15))],
            expect: [Arrives("a", 2), Arrives("b", 2)]"#
        )));
        assert_eq!(outcome.failed, [""; 0], "{bodies}");
    }
}

#[test]
fn a_vehicle_blocks_bodies_and_blasts_only_while_it_stands() {
    for (bodies, speed, end, hurt) in [
        ("Sliding", 0.0, 8.7, false),
        ("Rapier", 0.0, 8.7, false),
        ("Sliding", 0.01, 15.0, true),
        ("Ghosts", 0.0, 15.0, false),
    ] {
        let (outcome, states) = watch(&scenario(&format!(
            r#"bodies: {bodies},
            agents: [(name: "a", at: (5, 0, 15), go_to: (15, 0, 15)), (name: "b", at: (8, 0, 14))],
            vehicles: [(name: "v", at: (10, 0, 15), speed: {speed})],
            grenades: [(name: "g", at: (12, 0.05, 14), fuse: 0.5, blast_radius: 6)]"#
        )));
        assert_near(states.last().unwrap().agents[0].position.x, end, 0.03);
        assert_eq!(outcome.agents[1].damage() > 0.0, hurt, "{bodies} {speed}");
    }
}
