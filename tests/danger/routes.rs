use sidestep::Outcome;
use sidestep::danger::{Hazard, Subject};
use sidestep::glam::Vec3;
use sidestep::nav::{Terrain, Walker};
use sidestep::plan::{Course, Interceptor, Mover, Planner, Route, Verdict};

use crate::{RADIUS, assert_near, at, blast, field, map, tiles, truck};

fn plan(terrain: &Terrain, hazard: Hazard, body: Mover, goal: Option<Vec3>) -> (Verdict, Route) {
    let mut map = map();
    let mut route = Route::default();
    map.add(terrain, 0.0, hazard).unwrap();
    let view = map.view(terrain, 0.0, Subject::new(RADIUS).wary(0.5, 0.0)).unwrap();
    let verdict = match goal {
        Some(goal) => Planner::default().route_to(&view, &body, goal, &mut route),
        None => Planner::default().refuge(&view, &body, &mut route),
    };
    (verdict.unwrap(), route)
}

fn runner(x: f32, z: f32) -> Mover {
    Mover::new(at(x, z), 4.0, 20.0)
}

#[test]
fn the_nearest_refuge_is_one_straight_dash_away() {
    for (x, z) in [(21.0, 20.4), (19.3, 21.9), (20.2, 17.0)] {
        let (verdict, route) = plan(&field(), blast(20.0, 20.0, 3.0, 5.0), runner(x, z), None);
        assert_eq!((verdict.outcome, route.waypoints().len()), (Outcome::Safe, 2));
        let shortest = 5.8 - at(x, z).distance(at(20.0, 20.0));
        assert_near(route.destination().unwrap().distance(at(x, z)), shortest, 0.4);
    }
}

#[test]
fn reaction_and_acceleration_decide_a_narrow_escape() {
    // 4.3 m at 4 m/s take 1.075 s, and getting up to speed loses v / 2a = 0.1 s more.
    let outcome = |fuse, reaction, acceleration| {
        let mut body = runner(21.0, 20.0);
        body.reaction = reaction;
        body.acceleration = acceleration;
        plan(&field(), blast(20.0, 20.0, fuse, 5.0), body, None).0.outcome
    };
    assert_eq!(outcome(1.23, 0.0, 20.0), Outcome::Safe);
    assert_eq!(outcome(1.15, 0.0, 20.0), Outcome::LeastHarm);
    assert_eq!(outcome(1.23, 0.0, 8.0), Outcome::LeastHarm);
    assert_eq!(outcome(1.65, 0.5, 20.0), Outcome::LeastHarm);
    assert_eq!(outcome(1.76, 0.5, 20.0), Outcome::Safe);
}

#[test]
fn the_least_harm_is_as_far_as_the_body_gets() {
    let (verdict, _) = plan(&field(), blast(20.0, 20.0, 0.62, 10.0), runner(21.0, 20.0), None);
    let distance = 1.0 + 4.0 * (0.6 - 0.1) - RADIUS;
    assert_near(verdict.damage, 100.0 * (1.0 - distance / 10.0), 1.0);
}

#[test]
fn a_route_hurries_waits_or_goes_round() {
    let waits = |route: &Route| route.waypoints().iter().any(|point| point.leave > 0.0);
    let (hurry, route) =
        plan(&field(), truck(2.0, 20.0, 10.0), runner(35.0, 16.0), Some(at(35.0, 24.0)));
    assert!(hurry.outcome == Outcome::Safe && !waits(&route));
    assert_near(hurry.arrival, 8.0 / 4.0 + 0.2, 0.1);

    let corridor = tiles(&["#".repeat(30), ".".repeat(30), ".".repeat(30), "#".repeat(30)]);
    let (wait, route) =
        plan(&corridor, blast(14.0, 2.0, 3.0, 5.0), runner(4.0, 2.0), Some(at(26.0, 2.0)));
    assert!(wait.outcome == Outcome::Safe && waits(&route), "{route:?}");
    assert_near(wait.arrival, 3.0 + (26.0 - 8.2) / 4.0 + 0.2, 0.3);

    let (round, route) =
        plan(&field(), blast(30.0, 21.0, 4.5, 3.0), runner(12.0, 20.0), Some(at(50.0, 20.0)));
    assert!(round.outcome == Outcome::Safe && route.waypoints().len() <= 6, "{route:?}");
    assert!(round.arrival < 38.0 / 4.0 + 0.6, "{round:?}");
}

#[test]
fn what_cannot_be_done_is_named() {
    let rooms = tiles(&["...#...", "...#...", "...#..."]);
    let outcome = |from: Mover, goal| plan(&rooms, Hazard::default(), from, goal).0.outcome;
    assert_eq!(outcome(runner(1.5, 1.5), Some(at(5.5, 1.5))), Outcome::NoRoute);
    assert_eq!(outcome(runner(50.0, 1.5), None), Outcome::OffGrid);
}

#[test]
fn an_intercept_in_the_open_is_the_closed_form_one() {
    // The player is at (10 + 3t, 18), and the hunter runs 5 m/s from (10, 10): 3-4-5, so t = 2.
    let course = Course::new([at(10.0, 18.0), at(55.0, 18.0)], 3.0);
    let mut route = Route::default();
    let plan = |speed, route: &mut Route| {
        let walker = Walker::new(RADIUS, speed);
        Interceptor::default()
            .plan(&field(), at(10.0, 10.0), walker, std::slice::from_ref(&course), route)
            .unwrap()
            .unwrap()
    };
    let meeting = plan(5.0, &mut route);
    assert!(meeting.in_time);
    assert_near(meeting.time, 2.15, 0.15);
    assert_near(meeting.position.x, 10.0 + 3.0 * meeting.time, 0.01);
    assert_near(route.destination().unwrap().distance(meeting.position), 0.0, 0.01);
    assert!(!plan(2.0, &mut route).in_time);
}
