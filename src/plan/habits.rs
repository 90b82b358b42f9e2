//! The routes that a player has taken before.

use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Course, way};
use crate::Result;
use crate::util::{check, portable};

/// It keeps so many routes, the latest, each of at most so many points.
const MAX_ROUTES: usize = 12;
const MAX_POINTS: usize = 256;
/// Sightings are kept so many meters apart. A gap of so many is filled with the shortest way.
const SPACING: f32 = 1.5;
const GAP: f32 = 4.0;
/// A run ends when it is so many meters long, and one of under so many is dropped.
const LONGEST: f32 = 150.0;
const SHORTEST: f32 = 8.0;
/// It also ends after so many seconds with no step, and with a move faster than so many m/s.
const PAUSE: f64 = 20.0;
const TELEPORT: f32 = 20.0;
/// A route is e times less likely for each so many meters that the player is off it, and has been on
/// average. Beyond so many it is not theirs.
const OFF_ROUTE: f32 = 1.5;
const FAR_OFF: f32 = 4.0;

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Habits {
    /// The oldest first.
    routes: Vec<Vec<Vec3>>,
    /// The run that is going on, and when its last point was seen.
    run: Vec<Vec3>,
    seen_at: f64,
}

impl Habits {
    /// With the run that is going on, if that is long enough.
    pub fn routes(&self) -> impl Iterator<Item = &Vec<Vec3>> {
        self.routes.iter().chain(Some(&self.run).filter(|it| way::length(it) >= SHORTEST))
    }

    pub(super) fn len(&self) -> usize {
        self.routes.len()
    }

    pub fn add(&mut self, route: &[Vec3]) -> Result<()> {
        check::count("points in a route", route.len(), MAX_POINTS)?;
        route.iter().try_for_each(|&point| check::position("route", point))?;
        if route.len() < 2 {
            return Err(crate::Error::invalid("route", "needs at least two points"));
        }
        let mut kept =
            if self.routes.len() >= MAX_ROUTES { self.routes.remove(0) } else { Vec::new() };
        route.clone_into(&mut kept);
        self.routes.push(kept);
        Ok(())
    }

    /// Takes in a sighting. `fill` is given two places, and adds the corners of the way between them.
    pub fn note(&mut self, feet: Vec3, now: f64, fill: impl FnOnce([Vec3; 2], &mut Vec<Vec3>)) {
        if let Some(&last) = self.run.last() {
            let (meters, seconds) = (last.distance(feet), now - self.seen_at);
            if meters < SPACING {
                return;
            }
            let is_full = self.run.len() >= MAX_POINTS / 2 || way::length(&self.run) > LONGEST;
            if is_full || seconds > PAUSE || meters > GAP + TELEPORT * seconds as f32 {
                self.end_run();
            } else if meters > GAP {
                fill([last, feet], &mut self.run);
                self.run.truncate(MAX_POINTS - 1);
            }
        }
        self.run.push(feet);
        self.seen_at = now;
    }

    pub fn end_run(&mut self) {
        let mut run = std::mem::take(&mut self.run);
        if way::length(&run) >= SHORTEST {
            // What a world has taken is in range.
            self.add(&run).ok();
        }
        run.clear();
        self.run = run;
    }

    /// Makes each of `courses` the rest of a route, for a player who has come along `trail` to its
    /// end. Its weight is 1 for a perfect fit. Returns the points that were looked at.
    pub(super) fn continue_from(
        &self,
        trail: &[Vec3],
        direction: Vec2,
        courses: &mut [Course],
    ) -> usize {
        let Some(&here) = trail.last() else { return 0 };
        let earlier = trail.iter().rev().step_by(3).take(4);
        let mut points = 0;
        for (route, course) in self.routes.iter().zip(courses) {
            course.points.clear();
            course.points.push(here);
            course.weight = 0.0;
            points += route.len();
            let Some((next, _)) =
                way::nearest(route, here).filter(|it| it.1.distance(here) < FAR_OFF)
            else {
                continue;
            };
            points += 4 * route.len();
            let off = |&it: &Vec3| way::nearest(route, it).map_or(0.0, |near| near.1.distance(it));
            let mean = earlier.clone().map(off).sum::<f32>() / earlier.len() as f32;
            let along = (route[next] - route[next - 1]).xz().normalize_or_zero().dot(direction);
            course.points.extend(&route[next..]);
            if way::length(&course.points) > GAP {
                course.weight =
                    along.max(0.0).powi(4) * portable::exp(-(off(&here) + mean) / OFF_ROUTE);
            }
        }
        points
    }

    pub fn is_valid(&self) -> bool {
        self.routes.iter().flatten().chain(&self.run).all(|&it| check::position("", it).is_ok())
    }

    pub(super) fn shift(&mut self, by: Vec3) {
        self.routes.iter_mut().flatten().chain(&mut self.run).for_each(|it| *it += by);
    }
}
