//! Picks the point at which to cut a player off.
//!
//! Each course has an earliest point that the hunter can reach first. Of those, the hunter takes
//! the one whose direction leaves it able to catch the player on the most courses.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::route::via_of;
use super::{Course, Route};
use crate::nav::{RoutePoint, RouteStatus, Router, Terrain, Walker};
use crate::{Result, check};

/// Seconds of head start that a hunter wants, for getting going and for braking.
const HEAD_START: f32 = 0.03;
/// A meeting this soon on the first course is taken without weighing the others, in seconds.
const SURE: f32 = 1.0;
/// The steps in which a course is tried, in seconds.
const STEP: f32 = 0.1;
/// Routes found along one course before it is given up.
const TRIES: u32 = 8;
/// How many courses offer their meeting point.
const CANDIDATES: usize = 6;
/// Courses with less than this share of the belief are left out.
const UNLIKELY: f32 = 0.012;
/// A choice of direction is judged as if it were kept this long, in seconds.
const COMMITMENT: f32 = 1.2;
/// Seconds of slack that turn an even chance of a catch into three in four.
const SLACK_SCALE: f32 = 0.4;
/// A course that passes this near a meeting point counts as passing through it, in meters.
const THROUGH: f32 = 2.0;
/// The worth of a meeting that is certain and immediate, against keeping every course in reach.
const PROMPTNESS: f32 = 0.5;
/// The worth of keeping the present direction, which stops a hunter from dithering.
const STEADINESS: f32 = 0.02;
/// What is left for the rest of a squad of a course that one hunter blocks, or can still catch.
const LEFT_IF_BLOCKED: f32 = 0.1;
const LEFT_IF_COVERED: f32 = 0.5;
const MAX_COURSES: usize = 1 << 12;

/// Where and when a hunter expects to meet a player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intercept {
    /// The place, in meters.
    pub position: Vec3,
    /// Seconds until the player is there.
    pub time: f32,
    /// Whether the hunter is there first. If not, this is where it comes closest.
    pub in_time: bool,
    /// The index of the course that it lies on.
    pub course: usize,
}

/// The hunter, and what it counts as a meeting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hunter {
    pub position: Vec3,
    pub velocity: Vec3,
    pub walker: Walker,
    /// Meters by which it may fall short.
    pub reach: f32,
    pub look_ahead: f32,
}

/// The hunter's way to one point of a course.
#[derive(Clone, Copy, Debug)]
struct Chance {
    intercept: Intercept,
    /// Seconds by which the hunter is there first.
    slack: f32,
    /// The way it would set off.
    direction: Vec2,
}

/// Plans interceptions. It holds only scratch memory: keep one for each thread.
#[derive(Clone, Debug, Default)]
pub struct Interceptor {
    router: Router,
    corners: Vec<RoutePoint>,
    /// The best chance on each likely course, likeliest first.
    chances: Vec<Chance>,
    weights: Vec<f32>,
}

impl Interceptor {
    /// Picks where a hunter at `from` should meet a player who takes one of `courses`, and fills
    /// `route` with the way there. Returns `None` if no course can be reached at all.
    pub fn plan(
        &mut self,
        terrain: &Terrain,
        from: Vec3,
        walker: Walker,
        courses: &[Course],
        route: &mut Route,
    ) -> Result<Option<Intercept>> {
        check::count("courses", courses.len(), MAX_COURSES)?;
        courses.iter().try_for_each(Course::check)?;
        // The router checks the rest.
        self.router.find(terrain, from, from, walker, &mut self.corners)?;
        let hunter =
            Hunter { position: from, velocity: Vec3::ZERO, walker, reach: 0.0, look_ahead: 60.0 };
        let mut weights = std::mem::take(&mut self.weights);
        weights.clear();
        weights.extend(courses.iter().map(|course| course.weight));
        let found = self.choose(terrain, &hunter, courses, &mut weights);
        self.weights = weights;
        self.corners.clear();
        if let Some(found) = found {
            self.router.find(terrain, from, found.position, walker, &mut self.corners)?;
        }
        route.set_plain(terrain, &self.corners, f32::MAX);
        Ok(found)
    }

    /// Like [`Self::plan`], without the route. It lowers the `weights` of the courses that this
    /// hunter looks after, so that the next of its squad takes others.
    pub(crate) fn choose(
        &mut self,
        terrain: &Terrain,
        hunter: &Hunter,
        courses: &[Course],
        weights: &mut [f32],
    ) -> Option<Intercept> {
        let straight = self.earliest(terrain, hunter, courses.first()?, 0);
        if let Some(Chance { intercept, .. }) = straight
            && (intercept.time <= SURE || courses.len() == 1)
        {
            return Some(intercept);
        }
        let total: f32 = weights.iter().sum();
        self.chances.clear();
        for (index, course) in
            courses.iter().enumerate().filter(|&(index, _)| weights[index] > total * UNLIKELY)
        {
            let chance = self.best(terrain, hunter, course, index);
            self.chances.extend(chance);
        }
        let weight = |chance: &Chance| weights[chance.intercept.course] / total;
        // A course that is lost whatever the hunter does offers nothing.
        let promise = |chance: &Chance| weight(chance) * catch_chance(chance.slack);
        self.chances.sort_unstable_by(|a, b| {
            promise(b).total_cmp(&promise(a)).then(a.intercept.course.cmp(&b.intercept.course))
        });
        let mut best: Option<(f32, Chance)> = None;
        for rank in 0..self.chances.len().min(CANDIDATES) {
            let last = self.chances[rank];
            let index = last.intercept.course;
            let offer = if index == 0 {
                straight
            } else {
                self.earliest(terrain, hunter, &courses[index], index)
            };
            let offer = offer.unwrap_or(last);
            let worth = |chance: &Chance| {
                let prompt = passes(&courses[chance.intercept.course], &offer.intercept);
                let bonus =
                    if prompt { PROMPTNESS / (1.0 + offer.intercept.time / 4.0) } else { 0.0 };
                weight(chance) * (still_catches(chance, &offer) + bonus)
            };
            let steady = offer.direction.dot(hunter.velocity.xz()) / hunter.walker.speed.max(1e-3);
            let value = self.chances.iter().map(worth).sum::<f32>() * (1.0 + STEADINESS * steady);
            if best.is_none_or(|best| value > best.0) {
                best = Some((value, offer));
            }
        }
        let (_, chosen) = best?;
        for chance in &self.chances {
            let index = chance.intercept.course;
            weights[index] *= match passes(&courses[index], &chosen.intercept) {
                true => LEFT_IF_BLOCKED,
                false => 1.0 - (1.0 - LEFT_IF_COVERED) * still_catches(chance, &chosen),
            };
        }
        Some(chosen.intercept)
    }

    /// The first point of a course that the hunter reaches before the player.
    fn earliest(
        &mut self,
        terrain: &Terrain,
        hunter: &Hunter,
        course: &Course,
        index: usize,
    ) -> Option<Chance> {
        if course.duration() == 0.0 {
            let chance = self.reach(terrain, hunter, course, index, 0.0)?;
            let intercept =
                Intercept { time: (-chance.slack).max(0.0), in_time: true, ..chance.intercept };
            return Some(Chance { intercept, slack: 0.0, ..chance });
        }
        let end = course.duration().min(hunter.look_ahead);
        let (mut time, mut tries) = (0.0, 0);
        while time <= end && tries < TRIES {
            let mut slack = hunter.slack_at_best(course, time);
            if slack >= 0.0 {
                tries += 1;
                match self.reach(terrain, hunter, course, index, time) {
                    Some(chance) if chance.slack >= 0.0 => return Some(chance),
                    // Small steps would use up the tries on a course that is lost for a while.
                    late => {
                        slack = late
                            .map_or(-SURE, |late| late.slack)
                            .min(-STEP * (tries * tries) as f32 / 2.0)
                    }
                }
            }
            // Slack grows no faster than this, were the player to run straight at the hunter.
            time += (-slack / (1.0 + course.speed / hunter.walker.speed.max(1e-3))).max(STEP);
        }
        None
    }

    /// The point of a course at which the hunter has the most time in hand.
    fn best(
        &mut self,
        terrain: &Terrain,
        hunter: &Hunter,
        course: &Course,
        index: usize,
    ) -> Option<Chance> {
        if course.duration() == 0.0 {
            return self.earliest(terrain, hunter, course, index);
        }
        let end = course.duration().min(hunter.look_ahead);
        // Later points win ties: a hunter as fast as the player loses nothing by waiting for them.
        let slack = |time: &f32| hunter.slack_at_best(course, *time) + 0.02 * time;
        let times = (0..=16).map(|step| end * step as f32 / 16.0);
        let time = times.max_by(|a, b| slack(a).total_cmp(&slack(b)))?;
        self.reach(terrain, hunter, course, index, time)
    }

    fn reach(
        &mut self,
        terrain: &Terrain,
        hunter: &Hunter,
        course: &Course,
        index: usize,
        time: f32,
    ) -> Option<Chance> {
        let position = course.position_at(time);
        let status =
            self.router.find(terrain, hunter.position, position, hunter.walker, &mut self.corners);
        if status != Ok(RouteStatus::Found) {
            return None;
        }
        let leg = |pair: &[RoutePoint]| match via_of(terrain, &pair[0]).duration() {
            Some(seconds) => seconds * hunter.walker.speed,
            None => pair[0].position.xz().distance(pair[1].position.xz()),
        };
        let slack = time - hunter.seconds_for(self.corners.windows(2).map(leg).sum());
        let mut ahead = self.corners.iter().map(|corner| (corner.position - hunter.position).xz());
        let direction =
            ahead.find(|way| way.length() > 0.7).unwrap_or_default().normalize_or_zero();
        Some(Chance {
            intercept: Intercept { position, time, in_time: slack >= 0.0, course: index },
            slack,
            direction,
        })
    }
}

impl Hunter {
    fn seconds_for(&self, meters: f32) -> f32 {
        (meters - self.reach).max(0.0) / self.walker.speed.max(1e-3) + HEAD_START
    }

    /// The slack if nothing stood in the way.
    fn slack_at_best(&self, course: &Course, time: f32) -> f32 {
        time - self.seconds_for(self.position.xz().distance(course.position_at(time).xz()))
    }
}

fn catch_chance(slack: f32) -> f32 {
    // The faint long tail still points the way when every course looks lost.
    let scaled = slack / SLACK_SCALE;
    1.0 / (1.0 + (-scaled).exp()) + 0.01 * scaled / (1.0 + scaled.abs()) + 0.01
}

/// The chance left on a course once the hunter has set off toward `offer`.
fn still_catches(chance: &Chance, offer: &Chance) -> f32 {
    catch_chance(chance.slack - COMMITMENT * (1.0 - chance.direction.dot(offer.direction)))
}

fn passes(course: &Course, meeting: &Intercept) -> bool {
    meeting.in_time && course.position_at(meeting.time).distance(meeting.position) < THROUGH
}
