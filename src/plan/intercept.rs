//! Picks the point at which to cut a player off.
//!
//! Each course has an earliest point that the hunter can reach first. Of those, the hunter takes
//! the one whose direction leaves it able to catch the player on the most courses.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::hunter::{Chance, Hunter, Intercept, still_catches};
use super::squad::{CourseShare, HunterMemory};
use super::way::{self, CachedPath};
use super::{Course, Guesser, Route};
use crate::Result;
use crate::nav::{RoutePoint, Router, Terrain, Walker};
use crate::util::check;

/// A meeting this soon on the first course is taken without weighing the others, in seconds.
const SURE: f32 = 1.0;
/// The steps in which a course is tried, in seconds.
const STEP: f32 = 0.1;
/// Routes found along one course before it is given up.
const TRIES: u32 = 8;
/// How many courses offer their meeting point.
const CANDIDATES: usize = 6;
/// A course that passes this near a meeting point counts as passing through it, in meters.
const THROUGH: f32 = 2.0;
/// The worth of a meeting that is certain and immediate, against keeping every course in reach.
const PROMPTNESS: f32 = 0.5;
/// The worth of keeping the present direction, which stops a hunter from dithering.
const STEADINESS: f32 = 0.02;
/// Courses that pass this near a meeting point offer none of their own, in meters.
const ALIKE: f32 = 1.0;
/// What is left for the rest of a squad of a course that one hunter blocks, or can still catch.
const LEFT_IF_BLOCKED: f32 = 0.1;
const LEFT_IF_COVERED: f32 = 0.5;
/// What is left of a course on which another hunter is as well placed, however badly. This splits a
/// squad that cannot yet catch the player anywhere.
const LEFT_IF_MATCHED: f32 = 0.02;
/// A way is found again once it may be this wrong, and one that is not known counts as this wrong,
/// in meters.
const DOUBT: f32 = 1.0;
const UNKNOWN: f32 = 5.0;
/// The work of keeping up with one course, in the units of [`Router::work`].
const COURSE_WORK: u32 = 4;
/// A hunter that knows no ways yet is allowed at least this much.
const FIRST_WORK: u32 = 5000;
const MAX_COURSES: usize = 1 << 12;

/// Plans interceptions. It holds only scratch memory: keep one for each thread.
#[derive(Clone, Debug, Default)]
pub struct Interceptor {
    router: Router,
    corners: Vec<RoutePoint>,
    /// The best chance on each likely course.
    chances: Vec<Chance>,
    /// The meeting points that have been weighed.
    offers: Vec<Intercept>,
    /// How much each course counts for this hunter.
    pub(crate) shares: Vec<CourseShare>,
    memory: HunterMemory,
    work: u32,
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
        let velocity = Vec3::ZERO;
        let look_ahead = 60.0;
        let hunter = Hunter { position: from, velocity, walker, reach: 0.0, look_ahead, late: 0.0 };
        self.work = 0;
        let found = match courses {
            [] => None,
            [only] => self.lead(terrain, &hunter, only),
            [first, ..] => self.meet(terrain, &hunter, first, SURE).or_else(|| {
                CourseShare::fill(&mut self.shares, courses);
                let mut memory = std::mem::take(&mut self.memory);
                memory.forget();
                let found = self.choose(terrain, &hunter, courses, &mut memory, u32::MAX);
                self.memory = memory;
                found
            }),
        };
        self.corners.clear();
        if let Some(found) = found {
            self.router.find(terrain, from, found.position, walker, &mut self.corners)?;
            self.work += self.router.work();
        }
        route.set_plain(terrain, &self.corners, f32::MAX);
        Ok(found)
    }

    /// The work of the last plan, in the units of [`Router::work`].
    pub fn work(&self) -> u32 {
        self.work
    }

    /// Returns the work since the last call.
    pub(crate) fn take_work(&mut self) -> u32 {
        std::mem::take(&mut self.work)
    }

    /// Has `guesser` guess with this memory, so that a world needs none for each player.
    pub(crate) fn guess(
        &mut self,
        guesser: &mut Guesser,
        terrain: &Terrain,
        position: Vec3,
        velocity: Vec3,
    ) -> Result<()> {
        guesser.swap_scratch(&mut self.router, &mut self.corners);
        let result = guesser.guess(terrain, position, velocity).map(drop);
        guesser.swap_scratch(&mut self.router, &mut self.corners);
        self.work += guesser.work();
        result
    }

    /// The direction in which the way to a place sets off, or zero if there is none.
    pub(crate) fn direction(
        &mut self,
        terrain: &Terrain,
        from: Vec3,
        to: Vec3,
        walker: Walker,
    ) -> Vec2 {
        way::direction(from, self.way(terrain, from, to, walker).iter().map(|it| it.position))
    }

    /// About the shortest way to a place. It is empty if there is none.
    pub(crate) fn way(
        &mut self,
        terrain: &Terrain,
        from: Vec3,
        to: Vec3,
        walker: Walker,
    ) -> &[RoutePoint] {
        self.router.sketch(terrain, from, to, walker, &mut self.corners);
        self.work += self.router.work();
        &self.corners
    }

    /// A meeting on one course within `seconds`, if there is one.
    pub(crate) fn meet(
        &mut self,
        terrain: &Terrain,
        hunter: &Hunter,
        course: &Course,
        seconds: f32,
    ) -> Option<Intercept> {
        Some(self.earliest(terrain, hunter, course, 0, seconds)?.intercept)
    }

    /// The earliest meeting on one course, or else where the hunter comes closest.
    pub(crate) fn lead(
        &mut self,
        terrain: &Terrain,
        hunter: &Hunter,
        course: &Course,
    ) -> Option<Intercept> {
        let earliest = self.earliest(terrain, hunter, course, 0, hunter.look_ahead);
        let closest = || self.reach(terrain, hunter, course, 0, hunter.best_time(course));
        Some(earliest.or_else(closest)?.intercept)
    }

    /// Picks a meeting on courses that count as much as `self.shares` says, and notes in `memory`
    /// what that leaves to the rest of the squad. It begins no route after `allowed` work.
    pub(crate) fn choose(
        &mut self,
        terrain: &Terrain,
        hunter: &Hunter,
        courses: &[Course],
        memory: &mut HunterMemory,
        allowed: u32,
    ) -> Option<Intercept> {
        let allowed = if memory.ways.is_empty() { allowed.max(FIRST_WORK) } else { allowed };
        let limit = self.work.saturating_add(allowed);
        self.survey(terrain, hunter, courses, memory, limit - allowed / 3);
        let Self { chances, shares, .. } = self;
        for chance in &*chances {
            let share = &mut shares[chance.intercept.course];
            share.weight *= 1.0 - (1.0 - LEFT_IF_MATCHED) * (share.odds / chance.odds).min(1.0);
        }
        // A course that is lost whatever the hunter does offers nothing.
        let promise = |chance: &Chance| shares[chance.intercept.course].weight * chance.odds;
        sort_falling(chances, promise);
        self.offers.clear();
        self.offers.reserve(CANDIDATES);
        let mut best: Option<(f32, Chance)> = None;
        for rank in 0..self.chances.len() {
            let last = self.chances[rank];
            let index = last.intercept.course;
            let course = &courses[last.intercept.course];
            // Courses that begin alike would all make the same offer.
            if self.offers.iter().any(|offer| passes(course, offer, ALIKE)) {
                continue;
            }
            let earliest = last
                .intercept
                .in_time
                .then(|| self.earliest(terrain, hunter, course, index, last.intercept.time));
            let offer = earliest.flatten().unwrap_or(last);
            let steady = offer.direction.dot(hunter.velocity.xz()) / hunter.speed();
            let value = self.worth(courses, &offer) * (1.0 + STEADINESS * steady);
            if best.is_none_or(|best| value > best.0) {
                best = Some((value, offer));
            }
            self.offers.push(offer.intercept);
            if self.offers.len() == CANDIDATES || self.work >= limit {
                break;
            }
        }
        memory.leaves.clear();
        memory.leaves.resize(courses.len(), CourseShare { weight: 1.0, odds: 0.0 });
        let (_, chosen) = best?;
        for chance in &self.chances {
            let index = chance.intercept.course;
            let odds = still_catches(chance, &chosen).min(1.0);
            memory.leaves[index] = match passes(&courses[index], &chosen.intercept, THROUGH) {
                true => CourseShare { weight: LEFT_IF_BLOCKED, odds: 1.0 },
                false => CourseShare { weight: 1.0 - (1.0 - LEFT_IF_COVERED) * odds, odds },
            };
        }
        Some(Intercept { time: (chosen.intercept.time - hunter.late).max(0.0), ..chosen.intercept })
    }

    /// Lists the best chance on each likely course. Until the work reaches `limit`, it finds the
    /// ways again that matter most and are most in doubt.
    fn survey(
        &mut self,
        terrain: &Terrain,
        hunter: &Hunter,
        courses: &[Course],
        memory: &mut HunterMemory,
        limit: u32,
    ) {
        let ways = &mut memory.ways;
        ways.resize(courses.len(), CachedPath::default());
        self.chances.clear();
        self.chances.reserve(courses.len());
        for (index, course) in courses.iter().enumerate() {
            let time = hunter.best_time(course);
            let position = course.ground_at(terrain.grid(), time);
            ways[index].follow(hunter.position, position);
            let straight = (hunter.position.xz().distance(position.xz()), Vec2::ZERO);
            let way = ways[index].measure().unwrap_or(straight);
            let counts = self.shares[index].weight > 0.0;
            self.chances.extend(counts.then(|| hunter.chance(position, time, index, way)));
            self.work += COURSE_WORK;
        }
        let need = |chance: &Chance| {
            let index = chance.intercept.course;
            let doubt = ways[index].doubt().map_or(UNKNOWN, |doubt| doubt.min(UNKNOWN));
            self.shares[index].weight * chance.odds.sqrt() * doubt
        };
        sort_falling(&mut self.chances, need);
        let mut chances = std::mem::take(&mut self.chances);
        let mut first = true;
        chances.retain_mut(|chance| {
            let Intercept { position, time, course, .. } = chance.intercept;
            let way = &mut ways[course];
            if way.doubt().is_none_or(|doubt| doubt > DOUBT)
                && (std::mem::take(&mut first) || self.work < limit)
            {
                *way = self.find_way(terrain, hunter, position);
            }
            let way = way.measure();
            way.inspect(|&way| *chance = hunter.chance(position, time, course, way)).is_some()
        });
        self.chances = chances;
    }

    /// The share of the belief that the hunter still catches if it sets off toward `offer`, and
    /// more for what it meets there soon.
    fn worth(&mut self, courses: &[Course], offer: &Chance) -> f32 {
        self.work += self.chances.len() as u32;
        let prompt = PROMPTNESS / (1.0 + offer.intercept.time / 4.0);
        let worth = |chance: &Chance| {
            let index = chance.intercept.course;
            let met = passes(&courses[index], &offer.intercept, THROUGH);
            self.shares[index].weight
                * if met { chance.odds + prompt } else { still_catches(chance, offer) }
        };
        self.chances.iter().map(worth).sum()
    }

    /// The first point of a course, within `seconds`, that the hunter reaches before the player.
    fn earliest(
        &mut self,
        terrain: &Terrain,
        hunter: &Hunter,
        course: &Course,
        index: usize,
        seconds: f32,
    ) -> Option<Chance> {
        if course.speed == 0.0 || course.duration() == 0.0 {
            let chance = self.reach(terrain, hunter, course, index, 0.0)?;
            let intercept =
                Intercept { time: (-chance.slack).max(0.0), in_time: true, ..chance.intercept };
            return Some(Chance { intercept, slack: 0.0, ..chance });
        }
        let end = course.duration().min(hunter.look_ahead).min(seconds);
        let mut time = 0.0;
        for tries in 1..=TRIES {
            time = hunter.first_in_the_open(course, time).filter(|&time| time <= end)?;
            let short = match self.reach(terrain, hunter, course, index, time) {
                Some(chance) if chance.intercept.in_time => return Some(chance),
                // Small steps would use up the tries on a course that is lost for a while.
                late => late.map_or(SURE, |it| -it.slack).max(STEP * (tries * tries) as f32 / 2.0),
            };
            // Slack grows no faster than this, were the player to run straight at the hunter.
            time += (short / (1.0 + course.speed / hunter.speed())).max(STEP);
        }
        None
    }

    fn reach(
        &mut self,
        terrain: &Terrain,
        hunter: &Hunter,
        course: &Course,
        index: usize,
        time: f32,
    ) -> Option<Chance> {
        let position = course.ground_at(terrain.grid(), time);
        let way = self.find_way(terrain, hunter, position).measure()?;
        Some(hunter.chance(position, time, index, way))
    }

    fn find_way(&mut self, terrain: &Terrain, hunter: &Hunter, to: Vec3) -> CachedPath {
        self.router.sketch(terrain, hunter.position, to, hunter.walker, &mut self.corners);
        self.work += self.router.work();
        let effort = way::effort(terrain, &self.corners, hunter.walker.speed);
        CachedPath::new(hunter.position, to, &self.corners, effort)
    }
}

fn passes(course: &Course, meeting: &Intercept, within: f32) -> bool {
    meeting.in_time && course.position_at(meeting.time).distance(meeting.position) < within
}

/// Ties go to the earlier course.
fn sort_falling(chances: &mut [Chance], key: impl Fn(&Chance) -> f32) {
    let course = |chance: &Chance| chance.intercept.course;
    chances.sort_unstable_by(|a, b| key(b).total_cmp(&key(a)).then(course(a).cmp(&course(b))));
}
