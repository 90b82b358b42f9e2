//! Finds a hiding place beside a player's likely route, which a hunter gets to first and unseen.

use std::f32::consts::TAU;

use arrayvec::ArrayVec;
use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::danger::{DangerView, Sightlines, Subject};
use crate::nav::RoutePoint;
use crate::plan::{Course, Hunter, Interceptor};
use crate::util::work::{self, Meter};
use crate::util::{check, math2d};

/// The player's course is tried from so many seconds on, in steps of so many.
const SOONEST: f32 = 1.5;
const STEP: f32 = 0.3;
/// Courses that pass within so many meters of a point agree on it.
const AGREE: f32 = 2.5;
/// At each time, so many courses that disagree are tried.
const MAX_COURSES: usize = 4;
/// Hiding places are tried at these distances from the course in meters, in so many directions.
const DISTANCES: [f32; 3] = [1.2, 2.0, 2.8];
const DIRECTIONS: u8 = 12;
/// A place must be hidden from where the player is so many seconds before they pass it.
const BEFORE: [f32; 9] = [0.6, 0.9, 1.3, 1.8, 2.4, 3.2, 4.2, 5.5, 7.0];
/// The hunter is there so many seconds before the player.
const SETTLING: f32 = 0.8;
/// Its way is checked every so many meters, and at most so many ways are.
const WAY_STEP: f32 = 1.5;
const MAX_WAYS: u32 = 16;
/// A player this many meters off the course has left it.
const OFF_COURSE: f32 = 3.5;

#[derive(Educe, Debug, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Ambush {
    pub hide: Vec3,
    /// Where the player is to pass, and when.
    pub strike: Vec3,
    pub time: f64,
    course: Course,
}

/// What every candidate is tried with.
struct Survey<'a> {
    rays: Sightlines<'a>,
    hunter: &'a Hunter,
    height: f32,
    course: &'a Course,
}

impl Ambush {
    /// The earliest at a point that the player passes with at least some `chance`.
    pub fn find(
        view: &DangerView,
        hunter: &Hunter,
        (courses, chance): (&[Course], f32),
        interceptor: &mut Interceptor,
        meter: &Meter,
    ) -> Option<Self> {
        let (terrain, radius) = (view.terrain(), view.radius());
        let all: f32 = courses.iter().map(|it| it.weight).sum();
        let mut ways = 0;
        let steps = 0..((hunter.look_ahead - SOONEST) / STEP) as u32;
        let times = steps.map(|step| hunter.late + SOONEST + step as f32 * STEP);
        for (time, course) in times.flat_map(|time| {
            likely(courses, time, chance * all, meter).into_iter().map(move |it| (time, it))
        }) {
            if ways >= MAX_WAYS || meter.is_at_limit() {
                return None;
            }
            let passed = course.ground_at(terrain.grid(), time);
            // A door is left straight toward the course.
            let strike =
                |place: Vec3| course.nearest(place).map_or(passed, |it| it.1.with_y(passed.y));
            let reach = (time - hunter.late - SETTLING) * hunter.walker.speed;
            let survey =
                Survey { rays: view.sightlines(), hunter, height: view.subject().height, course };
            let will_do = |&place: &Vec3| {
                meter.add(work::GLANCE_AT_THREAT);
                view.floor().room_at(place, radius) >= radius
                    && survey.hides(place, time, radius)
                    && view.floor().can_walk(place, strike(place), radius)
            };
            let on_floor = |it: Vec3| Some(it.with_y(terrain.grid().floor_at(it)?));
            let in_reach = around(passed).filter(|it| it.distance(hunter.position) < reach);
            let Some(hide) = in_reach.filter_map(on_floor).find(will_do) else { continue };
            let way = interceptor.way(terrain, hunter.position, hide, hunter.walker);
            let is_good = survey.is_unseen(way, reach);
            meter.add(u64::from(interceptor.take_work()) * work::ROUTE_NODE);
            if is_good {
                let time = view.now() + f64::from(time - hunter.late);
                return Some(Self { hide, strike: strike(hide), time, course: course.clone() });
            }
            ways += 1;
        }
        None
    }

    /// Whether a player at `feet` is no longer on the way to it.
    pub fn is_left_by(&self, feet: Vec3) -> bool {
        self.course.nearest(feet).is_none_or(|it| it.1.distance(feet) > OFF_COURSE)
    }

    pub fn is_valid(&self) -> bool {
        check::position("", self.hide).and(self.course.check()).is_ok() && self.strike.is_finite()
    }

    pub fn shift(&mut self, by: Vec3) {
        let places = [&mut self.hide, &mut self.strike].into_iter();
        places.chain(&mut self.course.points).for_each(|it| *it += by);
    }
}

/// A course for each point at which courses of at least some `weight` agree at some time, the
/// heaviest first.
fn likely<'a>(
    courses: &'a [Course],
    time: f32,
    weight: f32,
    meter: &Meter,
) -> ArrayVec<&'a Course, MAX_COURSES> {
    let agree = |a: &Course, b: &Course| a.position_at(time).distance(b.position_at(time)) < AGREE;
    let (mut tried, mut found) = (ArrayVec::<&Course, MAX_COURSES>::new(), ArrayVec::new());
    while !tried.is_full() {
        meter.add(3 * work::GLANCE_AT_THREAT * courses.len() as u64);
        let left = courses.iter().filter(|it| {
            it.weight > 0.0 && it.duration() > time && !tried.iter().any(|other| agree(it, other))
        });
        let Some(course) = left.max_by(|a, b| a.weight.total_cmp(&b.weight)) else { break };
        tried.push(course);
        let support: f32 = courses.iter().filter(|it| agree(it, course)).map(|it| it.weight).sum();
        found.extend((support >= weight).then_some(course));
    }
    found
}

/// The nearest first.
fn around(center: Vec3) -> impl Iterator<Item = Vec3> {
    let way = |step: u8| math2d::direction(TAU * f32::from(step) / f32::from(DIRECTIONS));
    DISTANCES
        .into_iter()
        .flat_map(move |by| (0..DIRECTIONS).map(move |it| center + math2d::lift(way(it) * by, 0.0)))
}

impl Survey<'_> {
    /// Whether the player would see a hunter at `feet` at some time. They look the way that they run.
    fn sees(&self, time: f32, feet: Vec3) -> bool {
        let player = self.course.position_at(time);
        let forward = (self.course.position_at(time + STEP) - player).xz();
        let eye = player + Vec3::Y * Subject::USUAL_HEIGHT * Subject::HEAD;
        forward.dot((feet - player).xz()) >= 0.0
            && self.rays.sees(eye, feet + Vec3::Y * self.height * Subject::HEAD)
    }

    /// Whether a place is hidden from shoulder to shoulder until shortly before the player passes.
    fn hides(&self, place: Vec3, passes_at: f32, radius: f32) -> bool {
        let arrival =
            self.hunter.late + place.distance(self.hunter.position) / self.hunter.walker.speed;
        let times = BEFORE.into_iter().map(|it| (passes_at - it).max(self.hunter.late));
        times.enumerate().take_while(|it| it.0 == 0 || it.1 >= arrival - SETTLING).all(
            |(_, time)| {
                let across =
                    (place - self.course.position_at(time)).xz().perp().normalize_or_zero();
                [radius, -radius]
                    .into_iter()
                    .all(|side| !self.sees(time, place + math2d::lift(across * side, 0.0)))
            },
        )
    }

    /// Whether there is a way of at most `reach` meters, on which the player never sees the hunter.
    fn is_unseen(&self, way: &[RoutePoint], reach: f32) -> bool {
        let mut gone = 0.0;
        let is_hidden = |[from, to]: &[RoutePoint; 2]| {
            let (start, length) = (gone, from.position.distance(to.position));
            gone += length;
            gone <= reach
                && (0..=(length / WAY_STEP) as u32).all(|step| {
                    let meters = step as f32 * WAY_STEP;
                    let time = self.hunter.late + (start + meters) / self.hunter.walker.speed;
                    !self.sees(time, from.position.move_towards(to.position, meters))
                })
        };
        !way.is_empty() && way.array_windows().all(is_hidden)
    }
}
