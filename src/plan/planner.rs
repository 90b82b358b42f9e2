//! Plans timed routes: search, then smooth, then check again.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::bypass::Bypass;
use super::refine::Refiner;
use super::search::SearchGoal;
use super::sliced::Stage;
use super::{Effort, Mover, Rollout, Route, RouteEvaluator, SlicedSearch, Via, Waypoint, fan};
use crate::Result;
use crate::danger::DangerView;
use crate::nav::{RoutePoint, RouteStatus, Router, Walker};
use crate::util::check;
use crate::util::work::{self, Meter};

/// Seconds that the narrowest near miss is worth, where no profile says.
const NEAR_MISS_COST: f32 = 4.0;
/// A route is timed for at most this many meters, and plain beyond.
const TIMED_LENGTH: f32 = 42.0;
/// A detour rejoins the plain route this far past the last window, in meters.
const REJOIN_PAST: f32 = 8.0;

/// Steps in eight directions, which also keep wide of corners, are up to about this much longer than
/// straight legs.
const GRID_EXCESS: f32 = 1.13;

/// A straight escape is taken without a search if its risk cost is below this, in seconds.
pub(crate) const COMFORTABLE: f32 = 0.25;
/// The same for the cost of a refuge, and for the time that a way past a danger loses.
const BEARABLE_REFUGE_COST: f32 = 0.45;
const BEARABLE_DELAY: f32 = 4.0;
/// The waypoints that scratch routes have room for at first.
pub(crate) const ROOM: usize = 512;

/// How planning ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// The route is forecast to do no harm.
    Safe,
    /// No harmless route was found, and this one does the least harm.
    LeastHarm,
    /// The goal cannot be reached, or not without harm that staying away avoids. A route, if there
    /// is one, leads to a refuge instead.
    NoRoute,
    /// The body or its goal is not on the grid or near it.
    OffGrid,
    /// The update's [`Budget`](crate::Budget) ran out first. The advice is the best so far, and a
    /// better one follows.
    Deferred,
}

/// What a planned route is expected to come to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// How planning ended.
    pub outcome: Outcome,
    /// The damage forecast on the way and at its end.
    pub damage: f32,
    /// Seconds until its end is reached.
    pub arrival: f32,
}

/// Plans timed routes. It holds only scratch memory: keep one for each thread.
#[derive(Clone, Debug, Default)]
pub struct Planner {
    pub(crate) sliced: Box<SlicedSearch>,
    bypass: Bypass,
    /// A straight escape, while it is compared with another.
    quick: (Route, Rollout),
    refiner: Refiner,
    spare: (Route, Rollout),
    second: (Route, Rollout),
    router: Router,
    corners: Vec<RoutePoint>,
}

impl Planner {
    /// With room for usual plans.
    pub(crate) fn preallocated() -> Self {
        let mut planner = Self::default();
        planner.bypass.reserve(ROOM);
        planner.refiner.reserve(ROOM);
        planner.corners.reserve(ROOM);
        for (route, rollout) in [&mut planner.quick, &mut planner.spare, &mut planner.second] {
            route.points.reserve(ROOM);
            rollout.reserve();
        }
        planner
    }

    /// Fills `route` with the way to the nearest place where `body` can stay unhurt and that it
    /// can reach in time, or else with the way of least harm.
    pub fn refuge(
        &mut self,
        view: &DangerView,
        body: &Mover,
        route: &mut Route,
    ) -> Result<Verdict> {
        let meter = Meter::unlimited();
        let (evaluator, mut rollout) = (evaluator(view, body, &meter)?, Rollout::default());
        let outcome = self.escape(&evaluator, route, &mut rollout);
        self.sliced.end_turn();
        Ok(verdict(outcome, &rollout))
    }

    /// Fills `route` with a way to `goal` that waits for danger, hurries past it or goes round it.
    pub fn route_to(
        &mut self,
        view: &DangerView,
        body: &Mover,
        goal: Vec3,
        route: &mut Route,
    ) -> Result<Verdict> {
        let meter = Meter::unlimited();
        let (evaluator, mut rollout) = (evaluator(view, body, &meter)?, Rollout::default());
        check::position("goal", goal)?;
        let mut base_path = Route::default();
        let outcome = match self.plain(view, body, goal, f32::MAX, &mut base_path, &meter) {
            Outcome::Safe => self.detour(&evaluator, &base_path.points, route, &mut rollout).0,
            failed => {
                self.escape(&evaluator, route, &mut rollout);
                failed
            }
        };
        self.sliced.end_turn();
        Ok(verdict(outcome, &rollout))
    }

    /// The shortest way with no regard for danger, to be walked at `pace` m/s.
    pub(crate) fn plain(
        &mut self,
        view: &DangerView,
        body: &Mover,
        goal: Vec3,
        pace: f32,
        route: &mut Route,
        meter: &Meter,
    ) -> Outcome {
        let walker = Walker::new(view.radius(), body.speed);
        let status =
            self.router.find(view.terrain(), body.position, goal, walker, &mut self.corners);
        meter.add(work::TURN + u64::from(self.router.work()) * work::ROUTE_NODE);
        route.set_plain(view.terrain(), &self.corners, pace);
        match status {
            Ok(RouteStatus::Found) => Outcome::Safe,
            Ok(RouteStatus::StartOffGrid | RouteStatus::GoalOffGrid) => Outcome::OffGrid,
            Ok(RouteStatus::Unreachable) | Err(_) => Outcome::NoRoute,
        }
    }

    pub(crate) fn escape(
        &mut self,
        evaluator: &RouteEvaluator,
        route: &mut Route,
        rollout: &mut Rollout,
    ) -> Outcome {
        let (other, other_rollout) = &mut self.second;
        let mut found = evaluator.effort != Effort::Always
            && fan::escape(evaluator, (route, rollout), (other, other_rollout));
        let bearable = rollout.risk_cost < COMFORTABLE
            && rollout.score - rollout.arrival - rollout.risk_cost < BEARABLE_REFUGE_COST;
        if found && (bearable || evaluator.effort == Effort::Never) {
            return outcome_of(rollout);
        }
        // Grid steps are longer than straight legs, so a way out may show only to a faster body.
        let faster = Mover { speed: evaluator.body.speed * GRID_EXCESS, ..evaluator.body };
        let against_hit = !found || rollout.harm.damage() > 0.0;
        // What the first search found was weighed in the update in which it ended.
        let done =
            usize::from(evaluator.body.reaction == 0.0 && self.sliced.is_at(Stage::FasterRefuge));
        for &(stage, body) in
            &[(Stage::Refuge, evaluator.body), (Stage::FasterRefuge, faster)][done..]
        {
            let searcher = RouteEvaluator { body, against_hit, ..*evaluator };
            if self.sliced.find(&searcher, stage, SearchGoal::Refuge, other).is_none() {
                break;
            }
            self.refiner.refine(evaluator, other, 0, other_rollout);
            if !std::mem::replace(&mut found, true) || other_rollout.score < rollout.score {
                std::mem::swap(route, other);
                std::mem::swap(rollout, other_rollout);
            }
            if rollout.risk_cost <= evaluator.near_miss {
                break;
            }
        }
        if found {
            return outcome_of(rollout);
        }
        route.points.clear();
        evaluator.evaluate(route, rollout);
        if self.sliced.fell_short() { Outcome::Deferred } else { Outcome::OffGrid }
    }

    /// Tries an escape that was made earlier, and improves it if it is narrow.
    pub(crate) fn mend(
        &mut self,
        evaluator: &RouteEvaluator,
        route: &mut Route,
        rollout: &mut Rollout,
    ) {
        evaluator.evaluate(route, rollout);
        self.refiner.polish(evaluator, route, 0, rollout);
    }

    /// A timed route that rejoins `base_path`, which leads from about where the body is to its goal.
    /// Also returns how many waypoints at the route's end are the base path's.
    pub(crate) fn detour(
        &mut self,
        evaluator: &RouteEvaluator,
        base_path: &[Waypoint],
        route: &mut Route,
        rollout: &mut Rollout,
    ) -> (Outcome, usize) {
        let (mut tail, bearable) = self.go_past(evaluator, base_path, route, rollout);
        if !bearable && let Some((rejoin, onward)) = rejoin(evaluator, base_path) {
            let (rest, (other, other_rollout)) = (&base_path[onward..], &mut self.second);
            let goal = if rest.is_empty() {
                SearchGoal::Stay(rejoin.position)
            } else {
                SearchGoal::Pass(rejoin.position)
            };
            if let Some(SearchGoal::Stay(end) | SearchGoal::Pass(end)) = self.sliced.find(evaluator, Stage::Detour, goal, other)
                // A search that was begun in an earlier update had another goal.
                && (end == rejoin.position || evaluator.is_shortcut(end, rejoin.position))
            {
                other.points.push(Waypoint { speed: f32::MAX, ..rejoin });
                other.points.extend(rest);
                self.refiner.refine(evaluator, other, rest.len() + 1, other_rollout);
                if tail == 0 || other_rollout.score < rollout.score {
                    std::mem::swap(route, other);
                    std::mem::swap(rollout, other_rollout);
                    tail = rest.len() + 1;
                }
            }
        }
        if tail > 0 && rollout.harm.damage() == 0.0 {
            return (Outcome::Safe, tail);
        }
        // No order is worth damage that a refuge would spare.
        let (mut refuge, mut refuge_rollout) = std::mem::take(&mut self.spare);
        let escape = self.escape(evaluator, &mut refuge, &mut refuge_rollout);
        let shelter = tail == 0 || refuge_rollout.harm.damage() < rollout.harm.damage();
        if shelter {
            std::mem::swap(route, &mut refuge);
            std::mem::swap(rollout, &mut refuge_rollout);
        }
        self.spare = (refuge, refuge_rollout);
        match (shelter, escape) {
            (false, _) => (Outcome::LeastHarm, tail),
            (true, Outcome::Safe) => (Outcome::NoRoute, 0),
            (true, escape) => (escape, 0),
        }
    }

    /// Tries the simple maneuvers past the danger on a base path. Returns how many waypoints at the
    /// end of the best are the base path's, or 0 if there is none, and whether it is good enough.
    fn go_past(
        &mut self,
        evaluator: &RouteEvaluator,
        base_path: &[Waypoint],
        route: &mut Route,
        rollout: &mut Rollout,
    ) -> (usize, bool) {
        let obstacle =
            (evaluator.effort != Effort::Always).then(|| self.bypass.survey(evaluator, base_path));
        let Some(obstacle) = obstacle.flatten() else { return (0, false) };
        let tail = self.bypass.find(evaluator, base_path, &obstacle, (route, rollout));
        let ((refuge, its_rollout), (other, other_rollout)) = (&mut self.quick, &mut self.second);
        if rollout.risk_cost >= COMFORTABLE
            && fan::escape(evaluator, (refuge, its_rollout), (other, other_rollout))
        {
            self.bypass.shelter(evaluator, base_path, &obstacle, refuge, (route, rollout));
        }
        let bearable =
            rollout.risk_cost < COMFORTABLE && rollout.arrival < obstacle.arrival + BEARABLE_DELAY;
        (tail, bearable || evaluator.effort == Effort::Never)
    }
}

fn evaluator<'a>(
    view: &DangerView<'a>,
    body: &Mover,
    meter: &'a Meter,
) -> Result<RouteEvaluator<'a>> {
    body.check()?;
    Ok(RouteEvaluator {
        view: *view,
        body: *body,
        near_miss: NEAR_MISS_COST,
        horizon: f32::INFINITY,
        refuge_cost: None,
        effort: Effort::Always,
        against_hit: false,
        meter,
    })
}

fn verdict(outcome: Outcome, rollout: &Rollout) -> Verdict {
    Verdict { outcome, damage: rollout.harm.damage(), arrival: rollout.arrival }
}

pub(crate) fn outcome_of(rollout: &Rollout) -> Outcome {
    if rollout.harm.damage() > 0.0 { Outcome::LeastHarm } else { Outcome::Safe }
}

/// A point of the base path beyond its windows, and the index of the waypoint after that.
fn rejoin(evaluator: &RouteEvaluator, base_path: &[Waypoint]) -> Option<(Waypoint, usize)> {
    let RouteEvaluator { view, body, .. } = evaluator;
    let grid = view.terrain().grid();
    evaluator.meter.add(work::MEETING * (TIMED_LENGTH / grid.cell_size()) as u64);
    let (mut walked, mut last_window) = (0.0, 0.0);
    let mut found = None;
    let mut floor = base_path.first()?.position.y;
    for (index, pair) in base_path.windows(2).enumerate() {
        let length = pair[0].position.xz().distance(pair[1].position.xz());
        let samples = if pair[0].via == Via::Walk {
            (length / grid.cell_size()).ceil().max(1.0)
        } else {
            1.0
        };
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
            if found.is_none()
                && walked >= (last_window + REJOIN_PAST).min(TIMED_LENGTH + REJOIN_PAST)
            {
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
