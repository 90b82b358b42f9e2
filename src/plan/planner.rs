//! Plans timed routes: search, then smooth, then check again.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::refine::Refiner;
use super::search::{Goal, Search};
use super::{Judge, Mover, Route, Trial, Via, Waypoint};
use crate::danger::DangerView;
use crate::nav::{RoutePoint, RouteStatus, Router, Walker};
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
    search: Search,
    refiner: Refiner,
    spare: (Route, Trial),
    second: (Route, Trial),
    router: Router,
    corners: Vec<RoutePoint>,
}

impl Planner {
    /// Fills `route` with the way to the nearest place where `body` can stay unhurt and that it
    /// can reach in time, or else with the way of least harm.
    pub fn refuge(
        &mut self,
        view: &DangerView,
        body: &Mover,
        route: &mut Route,
    ) -> Result<Verdict> {
        let (judge, mut trial) = (judge(view, body)?, Trial::default());
        Ok(verdict(self.escape(&judge, route, &mut trial), &trial))
    }

    /// Fills `route` with a way to `goal` that waits for danger, hurries past it or goes round it.
    pub fn route_to(
        &mut self,
        view: &DangerView,
        body: &Mover,
        goal: Vec3,
        route: &mut Route,
    ) -> Result<Verdict> {
        let (judge, mut trial) = (judge(view, body)?, Trial::default());
        check::position("goal", goal)?;
        let mut guide = Route::default();
        let outcome = match self.plain(view, body, goal, f32::MAX, &mut guide) {
            Outcome::Safe => self.detour(&judge, &guide.points, route, &mut trial).0,
            failed => {
                self.escape(&judge, route, &mut trial);
                failed
            }
        };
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
    ) -> Outcome {
        let walker = Walker::new(view.radius(), body.speed);
        let status =
            self.router.find(view.terrain(), body.position, goal, walker, &mut self.corners);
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
        if !self.find(judge, Goal::Refuge, route) {
            route.points.clear();
            judge.try_new(route, trial);
            return Outcome::OffGrid;
        }
        self.refiner.refine(judge, route, 0, trial);
        if trial.fear > judge.near_miss {
            // Grid steps are longer than straight legs, so a way out may show only to a faster body.
            let hopeful = Judge {
                body: Mover { speed: judge.body.speed * GRID_EXCESS, ..judge.body },
                ..*judge
            };
            let (mut other, mut other_trial) = std::mem::take(&mut self.second);
            if self.find(&hopeful, Goal::Refuge, &mut other) {
                self.refiner.refine(judge, &mut other, 0, &mut other_trial);
                if other_trial.score < trial.score {
                    std::mem::swap(route, &mut other);
                    std::mem::swap(trial, &mut other_trial);
                }
            }
            self.second = (other, other_trial);
        }
        outcome_of(trial)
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
        let mut tail = 0;
        if let Some((rejoin, onward)) = rejoin(judge, guide) {
            let rest = &guide[onward..];
            let goal = if rest.is_empty() {
                Goal::Stay(rejoin.position)
            } else {
                Goal::Pass(rejoin.position)
            };
            if self.find(judge, goal, route) {
                route.points.push(Waypoint { speed: f32::MAX, ..rejoin });
                route.points.extend(rest);
                tail = rest.len() + 1;
                self.refiner.refine(judge, route, tail, trial);
                if trial.harm.damage() == 0.0 {
                    return (Outcome::Safe, tail);
                }
            }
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

    fn find(&mut self, judge: &Judge, goal: Goal, route: &mut Route) -> bool {
        let start = judge.view.terrain().grid().foothold(judge.body.position, judge.view.radius());
        let found = start.is_some_and(|start| self.search.run(judge, start, goal, route));
        if let Some(stop) = route.points.get_mut(1).filter(|_| found) {
            stop.leave = stop.leave.max(judge.body.reaction);
        }
        found
    }
}

fn judge<'a>(view: &DangerView<'a>, body: &Mover) -> Result<Judge<'a>> {
    body.check()?;
    Ok(Judge {
        view: *view,
        body: *body,
        near_miss: NEAR_MISS_COST,
        horizon: f32::INFINITY,
        dislike: None,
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
                point.y =
                    grid.cell_at(point.with_y(floor)).map_or(point.y, |cell| grid.height(cell));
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
