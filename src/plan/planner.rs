//! Plans timed routes: search, then smooth, then check again.

use std::f32::consts::SQRT_2;

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::plain::PlainRouter;
use super::preplan::{self, Preplan};
use super::refine::Refiner;
use super::search::SearchGoal;
use super::sidestep::{Among, Sidestepper};
use super::sliced::Stage;
use super::weave::{self, Weaver};
use super::{COMFORTABLE, Candidate, Effort, Mover, Rollout, Route, RouteEvaluator};
use super::{SlicedSearch, Waypoint, bypass, fan, far};
use crate::Result;
use crate::danger::{DangerView, Encounter};
use crate::util::check;
use crate::util::work::{self, Meter};

/// A sidestep that is hit is searched on while the hit is this many seconds off.
const TIME_TO_SIDESTEP: f32 = 0.15;
/// Seconds that the narrowest near miss is worth, where no profile says.
const NEAR_MISS_COST: f32 = 4.0;
/// The same for the most damage that is taken to get past what hurts by the second.
const CROSSING_DAMAGE: f32 = 25.0;
/// A route that ends short of its goal goes on if that gains this many meters. Finding out takes
/// many short lines.
const WORTH_A_STEP: f32 = 0.05;
const LAST_STEP_WORK: u64 = 30 * work::RAY;
/// A body is at a goal that lies this far beyond its skin, in meters.
const WITHIN_REACH: f32 = 0.15;

/// A straight escape is taken without a search only if its refuge costs less than this, in seconds.
const BEARABLE_REFUGE_COST: f32 = 0.45;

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
    /// The route does no harm if the forecasts are exact, but one of them may well be far enough off.
    /// No surer route was found.
    Uncertain,
    /// The body has not been getting on, or an obstacle leaves it no way to its goal.
    /// [`World::delay`](crate::World::delay) tells which.
    Blocked,
}

impl Outcome {
    /// What the game is told, given whether a forecast's error may well lead to a hit.
    pub(crate) fn reported(self, uncertain: bool) -> Self {
        if self == Self::Safe && uncertain { Self::Uncertain } else { self }
    }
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
    pub(super) refiner: Refiner,
    sidestepper: Sidestepper,
    weaver: Box<Weaver>,
    /// The best route so far, and the one that is compared with it.
    pub(super) best: Candidate,
    pub(super) other: Candidate,
    pub(super) woven: Candidate,
    /// Holds an escape while a detour is planned, or a detour while an escape is.
    pub(super) spare: Candidate,
    router: PlainRouter,
    /// What the last sidestep was among, if a search over cells would find no better way.
    sidestepped: Option<Among>,
}

impl Planner {
    /// With room for usual plans.
    pub(crate) fn preallocated() -> Self {
        let mut planner = Self::default();
        planner.refiner.reserve();
        planner.sidestepper.reserve();
        planner.best.reserve();
        planner.other.reserve();
        planner.woven.reserve();
        planner.spare.reserve();
        planner.router.reserve();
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
        let outcome = self.find_escape(&evaluator(view, body, &Meter::unlimited())?);
        Ok(self.finish(outcome, route))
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
        let evaluator = evaluator(view, body, &meter)?;
        check::position("goal", goal)?;
        let mut outcome = self.plain(view, body, goal, f32::MAX, route, &meter);
        if outcome == Outcome::Safe {
            outcome = self.find_detour(&evaluator, &route.points).0;
        } else {
            self.find_escape(&evaluator);
        }
        Ok(self.finish(outcome, route))
    }

    fn finish(&mut self, outcome: Outcome, route: &mut Route) -> Verdict {
        self.sliced.end_request();
        route.clone_from(&self.best.route);
        let Rollout { ref harm, arrival, .. } = self.best.rollout;
        Verdict { outcome: outcome.reported(harm.is_uncertain()), damage: harm.damage(), arrival }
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
        meter.add(work::REQUEST);
        self.router.find(view, body, goal, pace, route, meter)
    }

    /// Bends a route round obstacles, and returns whether it still gets to its end.
    pub(crate) fn go_round(
        &mut self,
        view: &DangerView,
        body: &Mover,
        route: &mut Route,
        meter: &Meter,
    ) -> bool {
        self.router.go_round(view, body, route, meter)
    }

    /// Like [`Self::plain`], but it goes as near to the goal as the body can, even if that is not there.
    pub(crate) fn toward(
        &mut self,
        view: &DangerView,
        body: &Mover,
        goal: Vec3,
        pace: f32,
        route: &mut Route,
        meter: &Meter,
    ) -> Outcome {
        let outcome = self.plain(view, body, goal, pace, route, meter);
        if outcome == Outcome::Blocked {
            return outcome;
        } else if outcome != Outcome::Safe
            && let Some(place) = view.terrain().nearest_reachable(
                body.position,
                goal,
                body.walker(view.radius()),
                meter,
            )
        {
            self.plain(view, body, place, pace, route, meter);
        }
        // A goal at an obstacle has been moved clear of it already.
        let is_at_obstacle = view.floor().obstacles.nearest(goal, view.radius()).is_some();
        if let Some(end) = route.destination().filter(|&end| end != goal && !is_at_obstacle) {
            meter.add(LAST_STEP_WORK);
            let edge = view.terrain().grid().last_step(end, goal, view.radius());
            if edge.xz().distance(end.xz()) > WORTH_A_STEP
                && !view.floor().obstacles.block(end, edge, view.radius())
            {
                route.points.push(Waypoint { speed: pace, ..Waypoint::at(edge) });
            }
            // In a room's corner, a body is a radius from both walls.
            let is_there = edge.xz().distance(goal.xz()) <= view.radius() * SQRT_2 + WITHIN_REACH;
            if outcome == Outcome::Safe && !is_there {
                return Outcome::NoRoute;
            }
        }
        outcome
    }

    /// `earlier` is an escape from here that a sidestep may be made of.
    pub(crate) fn escape(
        &mut self,
        evaluator: &RouteEvaluator,
        earlier: Option<&Route>,
        route: &mut Route,
        rollout: &mut Rollout,
    ) -> Outcome {
        self.sidestepper.start_from(earlier.filter(|_| evaluator.effort != Effort::Always), 0);
        let outcome = self.find_escape(evaluator);
        self.best.swap_with(route, rollout);
        outcome
    }

    /// Writes an escape that takes little work to find, and returns whether there is one.
    pub(crate) fn dash(
        &mut self,
        evaluator: &RouteEvaluator,
        route: &mut Route,
        rollout: &mut Rollout,
    ) -> bool {
        let found = self.weave_or(evaluator, true, fan::dash);
        self.best.swap_with(route, rollout);
        found
    }

    /// Takes a [`Preplan`] further while the allowance lasts. `route` is the best that it has found.
    pub(crate) fn preplan(
        &mut self,
        evaluator: &RouteEvaluator,
        plan: &mut Preplan,
        route: &mut Route,
    ) {
        if route.points.is_empty() || plan.is_among_flights {
            self.sidestepper.start_from(Some(route), plan.steps as u64);
            if !self.weave_or(evaluator, false, fan::escape) {
                return plan.finish();
            }
            plan.is_among_flights = self.sidestepped.is_some();
        } else {
            self.best.route.clone_from(route);
            self.best.evaluate(evaluator);
        }
        let Self { sliced, refiner, best, other, .. } = self;
        plan.improve(evaluator, preplan::Tools { sliced, refiner, other }, best);
        route.clone_from(&best.route);
    }

    /// The shortest way to `goal`, with the simple maneuver that does best against the danger on it.
    pub(crate) fn quick_route(
        &mut self,
        evaluator: &RouteEvaluator,
        goal: Vec3,
    ) -> Option<&Candidate> {
        let Self { router, best, other, woven: plain, spare, .. } = self;
        evaluator.meter.add(work::REQUEST);
        if !router.run_to(evaluator, goal, &mut plain.route) {
            return None;
        }
        let score = plain.evaluate(evaluator);
        let is_bettered = plain.rollout.risk_cost >= COMFORTABLE
            && bypass::find(evaluator, &plain.route.points, best, other, spare).is_some()
            && best.rollout.score < score;
        Some(if is_bettered { best } else { plain })
    }

    /// Whether a straight run would get the body away unhurt.
    pub(crate) fn can_run_clear(&mut self, evaluator: &RouteEvaluator) -> bool {
        fan::escape(evaluator, &mut self.best, &mut self.other)
            && self.best.rollout.harm.damage() == 0.0
    }

    /// Tries an escape that was made earlier, and improves it if it is narrow.
    pub(crate) fn mend(
        &mut self,
        evaluator: &RouteEvaluator,
        route: &mut Route,
        rollout: &mut Rollout,
    ) {
        self.best.swap_with(route, rollout);
        self.best.evaluate(evaluator);
        self.refiner.polish(evaluator, &mut self.best, 0);
        self.best.swap_with(route, rollout);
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
        let found = self.find_detour(evaluator, base_path);
        self.best.swap_with(route, rollout);
        found
    }

    /// Leaves an escape that takes no search in `self.best`, and returns whether there is one. Among
    /// many threats a `straight` one seldom beats weaving, so one that `is_hasty` does not try it.
    fn weave_or(
        &mut self,
        evaluator: &RouteEvaluator,
        is_hasty: bool,
        straight: fn(&RouteEvaluator, &mut Candidate, &mut Candidate) -> bool,
    ) -> bool {
        let Self { weaver, sidestepper, best, other, woven, .. } = self;
        let steps = sidestepper.escape(evaluator, woven, other);
        let is_unhurt = |it: &Candidate| it.rollout.harm.damage() == 0.0;
        self.sidestepped =
            steps.filter(|&it| it == Among::Volley || it == Among::Flights && is_unhurt(woven));
        let has_steps = steps.is_some_and(|it| it != Among::Others || is_unhurt(woven));
        let weaves = if !has_steps && weave::is_called_for(evaluator) {
            weaver.escape(evaluator, woven, other)
        } else {
            steps.is_some()
        };
        let will_do = weaves && (self.sidestepped.is_some() || is_hasty && is_unhurt(woven));
        let found = !will_do && straight(evaluator, best, other);
        if weaves && (!found || woven.rollout.score < best.rollout.score) {
            std::mem::swap(best, woven);
        }
        found || weaves
    }

    /// Leaves the best escape in `self.best`.
    pub(super) fn find_escape(&mut self, evaluator: &RouteEvaluator) -> Outcome {
        let mut found = evaluator.effort != Effort::Always
            && self.weave_or(evaluator, evaluator.meter.allows_nothing(), fan::escape);
        let has_sidestepped = found && self.sidestepped.is_some();
        let Self { sliced, refiner, best, other, router, .. } = self;
        let score = best.rollout.score;
        let has_time = |met: &Encounter| met.damage == 0.0 || met.time > TIME_TO_SIDESTEP;
        if has_sidestepped
            && best.rollout.harm.damage() > 0.0
            && evaluator.meter.is_at_limit()
            && best.rollout.harm.encounters.iter().all(has_time)
        {
            sliced.pause();
        }
        if found
            && (has_sidestepped || is_bearable(&best.rollout) || evaluator.effort == Effort::Never)
        {
            return outcome_of(&best.rollout);
        }
        let may_route = !evaluator.meter.allows_nothing() && evaluator.body.reaction == 0.0;
        if may_route && !sliced.is_paused() && (!found || best.rollout.harm.damage() > 0.0) {
            best.rollout.score = if found { score } else { f32::INFINITY };
            found |= far::escape(evaluator, router, best, other);
        }
        let is_hit = found && best.rollout.harm.damage() > 0.0;
        if may_route
            && is_hit
            && !sliced.is_paused()
            && sliced.flood.escape(evaluator, &mut other.route)
        {
            refiner.refine(evaluator, other, 0);
            if other.rollout.score < best.rollout.score {
                std::mem::swap(best, other);
            }
        }
        // What the first search found was weighed in the update in which it ended.
        let done = usize::from(evaluator.body.reaction == 0.0 && sliced.is_at(Stage::FasterRefuge));
        for &stage in &[Stage::Refuge, Stage::FasterRefuge][done..] {
            let body = stage.searcher(evaluator.body);
            let searcher = RouteEvaluator { body, ..*evaluator };
            if sliced.find(&searcher, stage, SearchGoal::Refuge, &mut other.route).is_none() {
                break;
            }
            let refuge = other.route.destination();
            refiner.refine(evaluator, other, 0);
            if !found || other.rollout.score < best.rollout.score {
                std::mem::swap(best, other);
            }
            found = true;
            // The search knows no turn rate, so its many corners may take far longer than it found.
            if let Some(refuge) = refuge.filter(|_| may_route && body.turn_rate.is_some())
                && best.rollout.harm.damage() > 0.0
                && router.run_to(evaluator, refuge, &mut other.route)
                && other.evaluate(evaluator) < best.rollout.score
            {
                std::mem::swap(best, other);
            }
            if best.rollout.risk_cost <= evaluator.near_miss {
                break;
            }
        }
        if found {
            return outcome_of(&best.rollout);
        }
        best.route.points.clear();
        best.evaluate(evaluator);
        if sliced.fell_short() { Outcome::Deferred } else { Outcome::OffGrid }
    }
}

pub(crate) fn evaluator<'a>(
    view: &DangerView<'a>,
    body: &Mover,
    meter: &'a Meter,
) -> Result<RouteEvaluator<'a>> {
    body.check()?;
    Ok(RouteEvaluator {
        view: *view,
        body: *body,
        near_miss: NEAR_MISS_COST,
        crossing_damage: CROSSING_DAMAGE,
        horizon: f32::INFINITY,
        refuge_cost: None,
        doors: None,
        bystanders: None,
        max_drop: 0.0,
        minds_falls: false,
        effort: Effort::Always,
        meter,
    })
}

/// Whether an escape is good enough to take without a search.
fn is_bearable(&Rollout { score, arrival, risk_cost, .. }: &Rollout) -> bool {
    risk_cost < COMFORTABLE && score - arrival - risk_cost < BEARABLE_REFUGE_COST
}

pub(crate) fn outcome_of(rollout: &Rollout) -> Outcome {
    if rollout.harm.damage() > 0.0 { Outcome::LeastHarm } else { Outcome::Safe }
}
