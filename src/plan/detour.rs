//! Plans a way past the danger on a base path.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use super::crossing::Tried;
use super::search::SearchGoal;
use super::sliced::Stage;
use super::{Effort, Outcome, Planner, Route, RouteEvaluator, Via, Waypoint, bypass};
use crate::util::{math2d, work};

/// A route is timed for at most this many meters, and plain beyond.
const TIMED_LENGTH: f32 = 42.0;
/// A detour rejoins the plain route this far past the last window, in meters.
const REJOIN_PAST: f32 = 8.0;
/// A place to wait beside a goal is looked for at these distances, in meters, and in so many directions.
const BESIDE: [f32; 3] = [0.42, 1.0, 2.0];
const DIRECTIONS: u8 = 12;
/// It has this many meters and seconds to spare, and is left within so many seconds.
const SPARE: (f32, f32) = (0.06, 0.2);
const LONGEST_STAY: f32 = 3600.0;

/// What has come of the search over swept ground.
#[derive(Clone, Copy, PartialEq)]
enum Crossed {
    /// There is no such ground, no work for a search, or no way.
    Nothing,
    Unfinished,
    /// With how many waypoints at the way's end are the base path's.
    Found(usize),
}

impl Planner {
    /// Does the work of [`Self::detour`], and leaves the route in `self.best`.
    pub(super) fn find_detour(
        &mut self,
        evaluator: &RouteEvaluator,
        base_path: &[Waypoint],
    ) -> (Outcome, usize) {
        let crossed = self.find_crossing(evaluator, base_path);
        if crossed == Crossed::Unfinished {
            self.best.route.points.clear();
            self.best.evaluate(evaluator);
            return (Outcome::Deferred, 0);
        }
        let Self { sliced, refiner, best, other, woven: crossing, spare, .. } = self;
        let is_unhurt =
            matches!(crossed, Crossed::Found(_)) && crossing.rollout.harm.damage() == 0.0;
        let simple = (!is_unhurt).then(|| bypass::find(evaluator, base_path, best, other, spare));
        let (mut tail, bearable) = simple.flatten().unwrap_or((0, false));
        if let Crossed::Found(own) = crossed
            && (tail == 0 || crossing.rollout.score < best.rollout.score)
        {
            std::mem::swap(best, crossing);
            tail = own;
        }
        let settled = match evaluator.effort {
            _ if matches!(crossed, Crossed::Found(_)) => true,
            Effort::Never => tail > 0,
            Effort::IfNeeded => tail > 0 && bearable,
            Effort::Always => false,
        };
        if !settled && let Some((rejoin, onward)) = rejoin(evaluator, base_path) {
            let place = rejoin.position;
            let rest = &base_path[onward..];
            let goal =
                if rest.is_empty() { SearchGoal::Stay(place) } else { SearchGoal::Pass(place) };
            let reached = sliced.find(evaluator, Stage::Detour, goal, &mut other.route);
            if let Some(SearchGoal::Stay(end) | SearchGoal::Pass(end)) = reached
                // A search that was begun in an earlier update had another goal.
                && (end == place || evaluator.is_shortcut(end, place))
            {
                other.route.points.push(Waypoint { speed: f32::MAX, ..rejoin });
                other.route.points.extend(rest);
                refiner.refine(evaluator, other, rest.len() + 1);
                if tail == 0 || other.rollout.score < best.rollout.score {
                    std::mem::swap(best, other);
                    tail = rest.len() + 1;
                }
            }
        }
        let damage = best.rollout.harm.damage();
        if tail > 0 && damage == 0.0 {
            return (Outcome::Safe, tail);
        }
        // A search may yet find a pause.
        if tail > 0
            && !sliced.fell_short()
            && best.rollout.harm.is_crossing(evaluator.crossing_damage)
        {
            return (Outcome::LeastHarm, tail);
        }
        // No order is worth other damage that a refuge would spare.
        std::mem::swap(best, spare);
        let escape = self.find_escape(evaluator);
        if tail == 0 || self.best.rollout.harm.damage() < damage {
            return (if escape == Outcome::Safe { Outcome::NoRoute } else { escape }, 0);
        }
        std::mem::swap(&mut self.best, &mut self.spare);
        (Outcome::LeastHarm, tail)
    }

    /// If guns or moving areas are in the way, searches among those. It leaves a way in `self.woven`.
    fn find_crossing(&mut self, evaluator: &RouteEvaluator, base_path: &[Waypoint]) -> Crossed {
        let Self { sliced, refiner, best, other, woven: found, .. } = self;
        let RouteEvaluator { view, body, meter, effort, .. } = *evaluator;
        if effort == Effort::Never
            || meter.allows_nothing()
            || body.reaction > 0.0
            || body.speed < 0.1
            || sliced.is_paused()
        {
            return Crossed::Nothing;
        }
        if !view.has_swept_ground() {
            return Crossed::Nothing;
        }
        other.route.set(base_path.iter().copied());
        other.evaluate(evaluator);
        let mut met = other.rollout.harm.encounters.iter();
        let is_swept = met.any(|met| view.sweeps_ground(met.threat) && met.damage + met.toll > 0.0);
        let Some((rejoin, onward)) = is_swept.then(|| rejoin(evaluator, base_path)).flatten()
        else {
            return Crossed::Nothing;
        };
        let (lead, rest) = base_path.split_at(onward);
        let length = Route::time_through(lead, body.position, 0.0, 1.0);
        // Going on as it is costs this much, and the way of least harm seldom far less.
        let worth_a_look = other.rollout.arrival + other.rollout.risk_cost / 2.0;
        found.rollout.score = f32::INFINITY;
        let beside = rest.is_empty().then(|| wait_beside(evaluator, rejoin.position)).flatten();
        let (goal, fixed) = beside.map_or((rejoin, rest.len() + 1), |it| (it, 2));
        let has_ended =
            sliced.cross(evaluator, (goal.position, length), &mut best.route, |route| {
                other.route.clone_from(route);
                other.route.points.extend(beside);
                other.route.points.push(Waypoint { speed: f32::MAX, ..rejoin });
                other.route.points.extend(rest);
                refiner.tidy(evaluator, other, fixed);
                if other.rollout.harm.damage() > 0.0 {
                    refiner.polish(evaluator, other, fixed);
                }
                let hits = other.rollout.harm.encounters.iter().filter(|met| met.damage > 0.0);
                let tried = match hits.min_by(|a, b| a.time.total_cmp(&b.time)) {
                    Some(met) => Tried::HitAt(met.position),
                    None if other.rollout.score < worth_a_look => Tried::WillDo,
                    None => Tried::Dear,
                };
                if other.rollout.score < found.rollout.score {
                    std::mem::swap(found, other);
                }
                tried
            });
        match (found.rollout.score.is_finite(), has_ended) {
            (true, _) => Crossed::Found(rest.len() + 1),
            (false, true) => Crossed::Nothing,
            (false, false) => Crossed::Unfinished,
        }
    }
}

/// If a goal is itself swept, a place beside it that never is, with the wait until the goal is safe.
fn wait_beside(evaluator: &RouteEvaluator, goal: Vec3) -> Option<Waypoint> {
    let view = &evaluator.view;
    let unsafe_until = |feet: Vec3, pad: f32| {
        let mut last = None;
        view.unsafe_spans(feet, pad, |span| last = Some(span.until.max(last.unwrap_or(0.0))));
        last
    };
    let leave = (unsafe_until(goal, 0.0)? + SPARE.1).min(LONGEST_STAY);
    let way = |step: u8| math2d::direction(TAU * f32::from(step) / f32::from(DIRECTIONS));
    let offsets = BESIDE.into_iter().flat_map(|by| (0..DIRECTIONS).map(move |it| way(it) * by));
    let mut places = offsets.filter_map(|offset| {
        let place = goal + math2d::lift(offset, 0.0);
        Some(place.with_y(evaluator.grid().floor_at(place)?))
    });
    let will_do = |&place: &Vec3| {
        evaluator.meter.add(work::RAY);
        view.floor().can_walk(goal, place, view.radius()) && unsafe_until(place, SPARE.0).is_none()
    };
    places.find(will_do).map(|place| Waypoint::waiting(place, leave))
}

/// A point of the base path beyond its windows, and the index of the waypoint after that.
fn rejoin(evaluator: &RouteEvaluator, base_path: &[Waypoint]) -> Option<(Waypoint, usize)> {
    let RouteEvaluator { view, body, .. } = evaluator;
    let grid = view.terrain().grid();
    evaluator.meter.add(work::MEETING * (TIMED_LENGTH / grid.cell_size()) as u64);
    let mut walked = 0.0;
    let mut last_window = 0.0_f32;
    let mut found = None;
    let mut floor = base_path.first()?.position.y;
    for (index, pair) in base_path.windows(2).enumerate() {
        let length = pair[0].position.xz().distance(pair[1].position.xz());
        let cells = (length / grid.cell_size()).ceil().max(1.0);
        let samples = if pair[0].via == Via::Walk { cells } else { 1.0 };
        for sample in 1..=samples as u32 {
            let at_corner = sample == samples as u32;
            let mut point = pair[0].position.lerp(pair[1].position, sample as f32 / samples);
            if !at_corner {
                point.y = grid.floor_at(point.with_y(floor)).unwrap_or(point.y);
            }
            floor = point.y;
            walked += length / samples;
            if view.windows(point).any(|window| window.until * body.speed >= walked - REJOIN_PAST) {
                last_window = walked;
                found = None;
            }
            if found.is_none() && walked >= last_window.min(TIMED_LENGTH) + REJOIN_PAST {
                found = Some(match at_corner {
                    true => (pair[1], index + 2),
                    false => (Waypoint::at(point), index + 1),
                });
            }
            if walked > TIMED_LENGTH && found.is_some() {
                return found;
            }
        }
    }
    found.or(Some((*base_path.last()?, base_path.len())))
}
