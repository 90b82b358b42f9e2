//! Plans timed routes: search, then smooth, then check again.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::bypass::Bypass;
use super::errand::Stage;
use super::refine::Refiner;
use super::search::Goal;
use super::{Effort, Errand, Judge, Mover, Route, Trial, Via, Waypoint, fan};
use crate::danger::DangerView;
use crate::nav::{RoutePoint, RouteStatus, Router, Walker};
use crate::work::{self, Meter};
use crate::{Result, check};

/// Seconds that the narrowest near miss is worth, where no profile says.
const NEAR_MISS_COST: f32 = 4.0;
/// A route is timed for at most this many meters, and plain beyond.
const TIMED_LENGTH: f32 = 42.0;
/// A detour rejoins the plain route this far past the last window, in meters.
const REJOIN_PAST: f32 = 8.0;

/// Steps in eight directions, which also keep wide of corners, are up to about this much longer than
/// straight legs.
const GRID_EXCESS: f32 = 1.13;

/// A plain way out is taken without a search if its fear is below this, in seconds.
pub(crate) const COMFORTABLE: f32 = 0.25;
/// The same for the dislike of a refuge, and for the time that a way past a danger loses.
const BEARABLE_DISLIKE: f32 = 0.45;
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
    pub(crate) errand: Box<Errand>,
    bypass: Bypass,
    /// A plain way out, while it is compared with another.
    quick: (Route, Trial),
    refiner: Refiner,
    spare: (Route, Trial),
    second: (Route, Trial),
    router: Router,
    corners: Vec<RoutePoint>,
}

impl Planner {
    /// With room for usual plans.
    pub(crate) fn roomy() -> Self {
        let mut planner = Self::default();
        planner.bypass.reserve(ROOM);
        planner.refiner.reserve(ROOM);
        planner.corners.reserve(ROOM);
        for (route, trial) in [&mut planner.quick, &mut planner.spare, &mut planner.second] {
            route.points.reserve(ROOM);
            trial.reserve();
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
        let (judge, mut trial) = (judge(view, body, &meter)?, Trial::default());
        let outcome = self.escape(&judge, route, &mut trial);
        self.errand.end_turn();
        Ok(verdict(outcome, &trial))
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
        let (judge, mut trial) = (judge(view, body, &meter)?, Trial::default());
        check::position("goal", goal)?;
        let mut guide = Route::default();
        let outcome = match self.plain(view, body, goal, f32::MAX, &mut guide, &meter) {
            Outcome::Safe => self.detour(&judge, &guide.points, route, &mut trial).0,
            failed => {
                self.escape(&judge, route, &mut trial);
                failed
            }
        };
        self.errand.end_turn();
        Ok(verdict(outcome, &trial))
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
            _ => Outcome::NoRoute,
        }
    }

    pub(crate) fn escape(
        &mut self,
        judge: &Judge,
        route: &mut Route,
        trial: &mut Trial,
    ) -> Outcome {
        let (other, other_trial) = &mut self.second;
        let mut found = judge.effort != Effort::Always
            && fan::escape(judge, (route, trial), (other, other_trial));
        let bearable =
            trial.fear < COMFORTABLE && trial.score - trial.arrival - trial.fear < BEARABLE_DISLIKE;
        if found && (bearable || judge.effort == Effort::Never) {
            return outcome_of(trial);
        }
        // Grid steps are longer than straight legs, so a way out may show only to a faster body.
        let hopeful = Mover { speed: judge.body.speed * GRID_EXCESS, ..judge.body };
        let against_hit = !found || trial.harm.damage() > 0.0;
        // What the first search found was weighed in the update in which it ended.
        let done = usize::from(judge.body.reaction == 0.0 && self.errand.is_at(Stage::Hopeful));
        for &(stage, body) in &[(Stage::Refuge, judge.body), (Stage::Hopeful, hopeful)][done..] {
            let searcher = Judge { body, against_hit, ..*judge };
            if self.errand.find(&searcher, stage, Goal::Refuge, other).is_none() {
                break;
            }
            self.refiner.refine(judge, other, 0, other_trial);
            if !std::mem::replace(&mut found, true) || other_trial.score < trial.score {
                std::mem::swap(route, other);
                std::mem::swap(trial, other_trial);
            }
            if trial.fear <= judge.near_miss {
                break;
            }
        }
        if found {
            return outcome_of(trial);
        }
        route.points.clear();
        judge.try_new(route, trial);
        if self.errand.fell_short() { Outcome::Deferred } else { Outcome::OffGrid }
    }

    /// Tries an escape that was made earlier, and improves it if it is narrow.
    pub(crate) fn mend(&mut self, judge: &Judge, route: &mut Route, trial: &mut Trial) {
        judge.try_new(route, trial);
        self.refiner.polish(judge, route, 0, trial);
    }

    /// A timed route that rejoins `guide`, which leads from about where the body is to its goal.
    /// Also returns how many waypoints at the route's end are the guide's.
    pub(crate) fn detour(
        &mut self,
        judge: &Judge,
        guide: &[Waypoint],
        route: &mut Route,
        trial: &mut Trial,
    ) -> (Outcome, usize) {
        let (mut tail, bearable) = self.go_past(judge, guide, route, trial);
        if !bearable && let Some((rejoin, onward)) = rejoin(judge, guide) {
            let (rest, (other, other_trial)) = (&guide[onward..], &mut self.second);
            let goal = if rest.is_empty() {
                Goal::Stay(rejoin.position)
            } else {
                Goal::Pass(rejoin.position)
            };
            if let Some(Goal::Stay(end) | Goal::Pass(end)) = self.errand.find(judge, Stage::Detour, goal, other)
                // A search that was begun in an earlier update had another goal.
                && (end == rejoin.position || judge.is_shortcut(end, rejoin.position))
            {
                other.points.push(Waypoint { speed: f32::MAX, ..rejoin });
                other.points.extend(rest);
                self.refiner.refine(judge, other, rest.len() + 1, other_trial);
                if tail == 0 || other_trial.score < trial.score {
                    std::mem::swap(route, other);
                    std::mem::swap(trial, other_trial);
                    tail = rest.len() + 1;
                }
            }
        }
        if tail > 0 && trial.harm.damage() == 0.0 {
            return (Outcome::Safe, tail);
        }
        // No order is worth damage that a refuge would spare.
        let (mut refuge, mut refuge_trial) = std::mem::take(&mut self.spare);
        let escape = self.escape(judge, &mut refuge, &mut refuge_trial);
        let shelter = tail == 0 || refuge_trial.harm.damage() < trial.harm.damage();
        if shelter {
            std::mem::swap(route, &mut refuge);
            std::mem::swap(trial, &mut refuge_trial);
        }
        self.spare = (refuge, refuge_trial);
        match (shelter, escape) {
            (false, _) => (Outcome::LeastHarm, tail),
            (true, Outcome::Safe) => (Outcome::NoRoute, 0),
            (true, escape) => (escape, 0),
        }
    }

    /// Tries the plain ways past the danger on a guide. Returns how many waypoints at the end of the
    /// best are the guide's, or 0 if there is none, and whether it is good enough.
    fn go_past(
        &mut self,
        judge: &Judge,
        guide: &[Waypoint],
        route: &mut Route,
        trial: &mut Trial,
    ) -> (usize, bool) {
        let obstacle = (judge.effort != Effort::Always).then(|| self.bypass.survey(judge, guide));
        let Some(obstacle) = obstacle.flatten() else { return (0, false) };
        let tail = self.bypass.find(judge, guide, &obstacle, (route, trial));
        let ((refuge, its_trial), (other, other_trial)) = (&mut self.quick, &mut self.second);
        if trial.fear >= COMFORTABLE
            && fan::escape(judge, (refuge, its_trial), (other, other_trial))
        {
            self.bypass.shelter(judge, guide, &obstacle, refuge, (route, trial));
        }
        let bearable =
            trial.fear < COMFORTABLE && trial.arrival < obstacle.arrival + BEARABLE_DELAY;
        (tail, bearable || judge.effort == Effort::Never)
    }
}

fn judge<'a>(view: &DangerView<'a>, body: &Mover, meter: &'a Meter) -> Result<Judge<'a>> {
    body.check()?;
    Ok(Judge {
        view: *view,
        body: *body,
        near_miss: NEAR_MISS_COST,
        horizon: f32::INFINITY,
        dislike: None,
        effort: Effort::Always,
        against_hit: false,
        meter,
    })
}

fn verdict(outcome: Outcome, trial: &Trial) -> Verdict {
    Verdict { outcome, damage: trial.harm.damage(), arrival: trial.arrival }
}

pub(crate) fn outcome_of(trial: &Trial) -> Outcome {
    if trial.harm.damage() > 0.0 { Outcome::LeastHarm } else { Outcome::Safe }
}

/// A point of the guide beyond the windows that lie on it, and the index of the waypoint after it.
fn rejoin(judge: &Judge, guide: &[Waypoint]) -> Option<(Waypoint, usize)> {
    let Judge { view, body, .. } = judge;
    let grid = view.terrain().grid();
    judge.meter.add(work::MEETING * (TIMED_LENGTH / grid.cell_size()) as u64);
    let (mut walked, mut last_window) = (0.0, 0.0);
    let mut found = None;
    let mut floor = guide.first()?.position.y;
    for (index, pair) in guide.windows(2).enumerate() {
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
            (floor, walked) = (point.y, walked + length / samples);
            if view.windows(point).any(|window| window.until * body.speed >= walked - REJOIN_PAST) {
                (last_window, found) = (walked, None);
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
    found.or(Some((*guide.last()?, guide.len())))
}
