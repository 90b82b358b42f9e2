//! What a blast is worth, and whom it endangers.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use super::flight::Landing;
use super::request::{Purpose, ThrowRequest};
use crate::danger::{Sightlines, Subject};
use crate::nav::Floor;
use crate::plan::Course;
use crate::util::math2d;
use crate::util::work::{self, Meter};

const RADIUS: f32 = 0.3;
const CHEST: Vec3 = Vec3::new(0.0, Subject::USUAL_HEIGHT * Subject::CHEST, 0.0);
/// A blast is close within this share of its radius from the body. One that is not keeps so much of
/// its worth.
pub(super) const CLOSE: f32 = 0.47;
const IF_FAR: f32 = 0.4;
/// The share of a blast's worth that is lost if the target gets away, or stays hidden.
const IF_DODGED: f32 = 0.7;
const ESCAPES: usize = 12;
/// Friends keep this many meters from a blast's edge, and at most so many more for its spread.
const MARGIN: f32 = 0.15;
const MOST_SPREAD: f32 = 2.0;
/// A grenade may stray by this share of the way that it bounces and rolls, whatever its spread.
const STRAYING: f32 = 0.2;
/// It aims so many meters further from a friend than the blast reaches.
const USUAL_DOUBT: f32 = 1.6;

pub(super) struct Judge<'a> {
    request: &'a ThrowRequest,
    rays: Sightlines<'a>,
    meter: &'a Meter,
    /// The course that it aims at.
    course: &'a Course,
    /// The longest straight run in each direction, from where the target will be.
    escapes: [Vec3; ESCAPES],
    /// From the chest to the point that it aims at, which is further from friends.
    aside: Vec3,
}

impl<'a> Judge<'a> {
    /// The index of the course on which a blast would catch most of the others too.
    pub fn likeliest(request: &ThrowRequest, meter: &Meter) -> usize {
        let (courses, time) = (&request.courses, request.fuse());
        meter.add(4 * work::GLANCE * courses.len().pow(2) as u64);
        let caught = |course: &Course| {
            let place = course.position_at(time);
            let damage =
                |it: &Course| request.grenade.blast.damage_at(place.distance(it.position_at(time)));
            courses.iter().map(|it| it.weight * damage(it)).sum::<f32>()
        };
        courses
            .iter()
            .map(caught)
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |it| it.0)
    }

    pub fn new(
        request: &'a ThrowRequest,
        course: usize,
        (floor, rays): (Floor, Sightlines<'a>),
        meter: &'a Meter,
    ) -> Self {
        let course = &request.courses[course];
        let feet = course.position_at(request.fuse());
        let cell = floor.grid.cell_at(feet).filter(|_| request.dodge.is_some());
        let escapes = std::array::from_fn(|index| {
            let way = math2d::direction(TAU * index as f32 / ESCAPES as f32);
            let run = way * (request.grenade.blast.radius + RADIUS);
            meter.add(if cell.is_some() { 2 * work::RAY } else { 0 });
            let share =
                cell.map_or(1.0, |it| floor.walk(it, feet.xz(), feet.xz() + run, RADIUS / 2.0).1);
            math2d::lift(run * share, 0.0)
        });
        let radius = request.grenade.blast.radius;
        let push = |&friend: &Vec3| {
            let (away, distance) = (feet - friend).with_y(0.0).normalize_and_length();
            let lack = radius + USUAL_DOUBT - distance;
            (lack > 0.0 && rays.sees(feet + CHEST, friend + CHEST)).then(|| away * lack)
        };
        let aside =
            request.friends.iter().filter_map(push).sum::<Vec3>().clamp_length_max(CLOSE * radius);
        Self { request, rays, meter, course, escapes, aside }
    }

    /// The target's chest after so many seconds.
    pub fn chest(&self, time: f32) -> Vec3 {
        self.course.position_at(time) + CHEST
    }

    /// The point to aim at for a blast after so many seconds.
    pub fn aim(&self, time: f32) -> Vec3 {
        self.chest(time) + self.aside
    }

    /// A landing's `miss`, counted from that point.
    pub fn off_aim(&self, landing: &Landing, miss: f32) -> f32 {
        miss - gap(landing.position, self.chest(landing.time))
            + gap(landing.position, self.aim(landing.time))
    }

    /// The share of the blast's damage that a body would take in the open.
    fn share_at(&self, blast: Vec3, chest: Vec3) -> f32 {
        let full = &self.request.grenade.blast;
        full.damage_at(gap(blast, chest)) / full.damage
    }

    /// Meters by which it misses the body, and a whole radius more if the chest is hidden.
    pub fn miss(&self, landing: &Landing) -> f32 {
        let (chest, radius) = (self.chest(landing.time), self.request.grenade.blast.radius);
        let distance = gap(landing.position, chest);
        let reaches = distance < radius && self.rays.sees(landing.position, chest);
        if reaches { distance } else { distance + radius }
    }

    /// The share of its damage that is expected, over all the target's courses.
    pub fn damage(&self, landing: &Landing) -> f32 {
        let on = |course: &Course| {
            self.meter.add(work::GLANCE_AT_THREAT);
            let chest = course.position_at(landing.time) + CHEST;
            let share = course.weight * self.share_at(landing.position, chest);
            if share > 0.0 && self.rays.sees(landing.position, chest) { share } else { 0.0 }
        };
        let courses = self.request.courses.iter();
        courses.clone().map(on).sum::<f32>() / courses.map(|it| it.weight).sum::<f32>()
    }

    /// From 0 to 1, for a landing with some `miss`.
    pub fn worth(&self, landing: &Landing, miss: f32) -> f32 {
        let (chest, radius) = (self.chest(landing.time), self.request.grenade.blast.radius);
        if miss >= radius {
            return 0.0;
        }
        self.meter.add(work::MEETING);
        // Of blasts that deal alike, the nearer is surer.
        let direct = self.share_at(landing.position, chest).min(1.0 - miss / radius / 2.0);
        let outcome = match (self.request.purpose, self.request.dodge) {
            (Purpose::Hurt, None) => direct,
            (Purpose::Hurt, Some(dodge)) => {
                let seconds = (landing.time - landing.warning - dodge.reaction).max(0.0);
                let end = self.escape(landing, chest, seconds * dodge.speed);
                self.share_at(landing.position, end).min(direct)
            }
            (Purpose::Flush, _) => {
                let end = self.escape(landing, chest, f32::MAX.sqrt());
                f32::from(self.rays.sees(self.request.grenade.position, end))
            }
        };
        let worth = direct * (1.0 - IF_DODGED) + outcome * IF_DODGED;
        if miss > CLOSE * radius { worth * IF_FAR } else { worth }
    }

    /// Where the chest ends after the best run of at most so many meters.
    fn escape(&self, landing: &Landing, chest: Vec3, meters: f32) -> Vec3 {
        let ends = self.escapes.iter().map(|run| chest + run.clamp_length_max(meters));
        let distance = |it: &Vec3| it.distance_squared(landing.position);
        ends.max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(chest)
    }

    pub fn endangers_friends(&self, landing: &Landing) -> bool {
        let doubt = MARGIN + landing.spread.max(STRAYING * landing.run_out).min(MOST_SPREAD);
        let reach = self.request.grenade.blast.radius + doubt;
        self.meter.add(work::GLANCE * self.request.friends.len() as u64);
        self.request.friends.iter().any(|&feet| {
            let across =
                math2d::lift((feet - landing.position).xz().perp().normalize_or_zero(), 0.0);
            let is_seen =
                |side: f32| self.rays.sees(landing.position, feet + CHEST + across * side);
            gap(landing.position, feet + CHEST) < reach
                && [0.0, doubt, -doubt].into_iter().any(is_seen)
        })
    }
}

/// Meters from a blast to the capsule around a chest.
fn gap(blast: Vec3, chest: Vec3) -> f32 {
    let feet = chest - CHEST;
    let height = blast.y.clamp(feet.y + RADIUS, feet.y + Subject::USUAL_HEIGHT - RADIUS);
    (blast.distance(chest.with_y(height)) - RADIUS).max(0.0)
}
