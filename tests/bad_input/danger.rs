//! The danger map and the planners, which need one.

use sidestep::danger::{Coverage, DangerMap, DangerView, Hazard, Subject};
use sidestep::nav::Walker;
use sidestep::plan::{Course, Guesser, Interceptor, Mover, Planner, Route};
use sidestep::predict::{Blast, VehicleBox, VehiclePose};

use crate::dice::{Dice, each_seed};

pub fn hazard(dice: &mut Dice) -> Hazard {
    let damage = dice.number(0.0..99.0);
    match dice.below(3) {
        0 => {
            let blast = Blast::new(dice.number(1.0..5.0), damage);
            Hazard::blast(dice.place(), dice.number(0.0..4.0), blast, dice.number(0.0..1.0))
        }
        1 => {
            let mut poses = [0.0..1.0, 1.0..4.0].map(|span| {
                VehiclePose::new(dice.number(span), dice.place(), dice.number(-4.0..4.0))
            });
            poses[0].spread_along = dice.number(0.0..1.0);
            poses[1].spread_across = dice.number(0.0..1.0);
            Hazard::sweep(&poses, &[VehicleBox::new(dice.vector(1.0), dice.size())], damage)
        }
        _ => {
            let mut area = dice.area();
            area.damage += damage;
            area.into()
        }
    }
}

pub fn ask(dice: &mut Dice, view: &DangerView) {
    let found = match dice.below(4) {
        0 => view.danger_at(dice.place(), dice.number(0.0..4.0)),
        1 => view.danger_during(dice.place(), dice.number(0.0..2.0), dice.number(1.9..4.0)),
        2 => view.check_path(&dice.list(4, Dice::place), dice.number(0.1..6.0)),
        _ => view.seconds_until_unsafe(dice.place()).map(|left| {
            assert!(left.is_none_or(|left| left >= 0.0));
            None
        }),
    };
    let found = dice.judge(found).flatten();
    assert!(found.is_none_or(|it| (it.position + it.time + it.damage).is_finite()), "{found:?}");
}

fn assert_finite(route: &Route) {
    assert!(route.waypoints().iter().all(|it| (it.position + it.leave).is_finite()), "{route:?}");
}

fn plan(dice: &mut Dice, view: &DangerView, planner: &mut Planner) {
    let mut body = Mover::new(dice.place(), dice.number(0.5..6.0), dice.number(1.0..40.0));
    body.velocity = dice.vector(3.0);
    body.heading = dice.number(-4.0..4.0);
    body.reaction = dice.number(0.0..1.0);
    body.turn_rate = dice.coin().then(|| dice.number(0.5..9.0));
    let mut route = Route::default();
    let verdict = match dice.coin() {
        true => planner.refuge(view, &body, &mut route),
        false => planner.route_to(view, &body, dice.place(), &mut route),
    };
    let verdict = dice.judge(verdict);
    assert!(verdict.is_none_or(|it| it.damage.is_finite() && !it.arrival.is_nan()), "{body:?}");
    assert_finite(&route);
}

#[test]
fn a_refused_call_leaves_the_map_as_it_was_and_plans_stay_finite() {
    each_seed(40, |dice| {
        let terrain = dice.terrain();
        let mut planner = Planner::default();
        let mut coverage = Coverage::new(Subject::new(0.5).wary(0.6, dice.number(1.0..2.0)));
        coverage.largest.height = dice.number(1.8..2.5);
        coverage.shortest = dice.number(0.5..1.5);
        let Some(mut map) = dice.judge(DangerMap::new(coverage)) else { return };
        let mut other = DangerMap::new(coverage).unwrap();
        let stranger = other.add(&terrain, 0.0, Hazard::default()).unwrap();
        let mut ids = vec![stranger];
        let picture = |map: &DangerMap, now, radius| {
            let mut shapes = Vec::new();
            map.debug_shapes(&terrain, now, radius, |id, shape| {
                shapes.push(format!("{id:?} {shape:?}"))
            });
            shapes
        };
        for _ in 0..20 {
            let before = picture(&map, 0.0, 0.3);
            let id = dice.pick(&ids);
            let result = match dice.below(4) {
                0 => map.remove(id),
                1 => map.set(&terrain, dice.time(0.0..1.0), id, hazard(dice)),
                _ => map.add(&terrain, dice.time(0.0..1.0), hazard(dice)).map(|id| ids.push(id)),
            };
            assert!(dice.judge(result).is_some() || picture(&map, 0.0, 0.3) == before);
            assert!(map.remove(stranger).is_err());
            picture(&map, dice.time(0.0..2.0), dice.number(0.0..0.5));
            let windows = map.windows_at(&terrain, dice.time(0.0..2.0), dice.place());
            assert!(dice.excuse(windows).all(|it| it.from <= it.until));
            let view = map.view(&terrain, dice.time(0.0..2.0), dice.subject());
            let Some(view) = dice.judge(view) else { continue };
            (0..5).for_each(|_| ask(dice, &view));
            plan(dice, &view, &mut planner);
        }
    });
}

#[test]
fn guesses_and_interceptions_stay_finite() {
    each_seed(40, |dice| {
        let terrain = dice.terrain();
        let mut guesser = Guesser::new(0);
        let mut interceptor = Interceptor::default();
        let mut route = Route::default();
        for _ in 0..10 {
            let set = guesser.set_goals(&dice.list(2, Dice::place));
            dice.judge(set);
            let guessed = guesser.guess(&terrain, dice.place(), dice.vector(5.0));
            let mut courses = dice.judge(guessed).unwrap_or_default().to_vec();
            assert!(
                courses
                    .iter()
                    .all(|it| it.weight.is_finite() && it.points.iter().all(|at| at.is_finite()))
            );
            courses.extend(dice.list(2, |dice| {
                let mut course = Course::new(dice.list(3, Dice::place), dice.number(0.0..6.0));
                course.weight = dice.number(0.0..1.0);
                course
            }));
            let walker = Walker::new(dice.number(0.26..0.3), dice.number(0.0..6.0));
            let met = interceptor.plan(&terrain, dice.place(), walker, &courses, &mut route);
            let met = dice.judge(met).flatten();
            assert!(met.is_none_or(|it| it.position.is_finite() && !it.time.is_nan()), "{met:?}");
            assert_finite(&route);
        }
    });
}
