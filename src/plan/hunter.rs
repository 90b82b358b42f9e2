//! A hunter's chance of being first at a point of a course.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Course;
use crate::nav::Walker;
use crate::util::portable;

/// Seconds of head start that a hunter wants, for getting going and for braking.
const HEAD_START: f32 = 0.03;
/// A choice of direction is evaluated as if it were kept this long, in seconds.
const COMMITMENT: f32 = 1.2;
/// Seconds of slack that turn an even chance of a catch into three in four.
const SLACK_SCALE: f32 = 0.4;
/// A meeting is planned this long after the first moment that it could be, in seconds.
const NUDGE: f32 = 0.05;
/// A later point of a course is as good as an earlier one with this much more slack for each second.
const PATIENCE: f32 = 0.02;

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
    /// Seconds for which the player has been on the courses already.
    pub late: f32,
}

/// The hunter's way to one point of a course.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chance {
    pub intercept: Intercept,
    /// Seconds by which the hunter is there first.
    pub slack: f32,
    /// How likely that makes a catch.
    pub odds: f32,
    /// The way it would set off.
    pub direction: Vec2,
}

impl Hunter {
    pub(super) fn speed(&self) -> f32 {
        self.walker.speed.max(1e-3)
    }

    /// Seconds by which it is first at a point `meters` away, which the player reaches at `time`.
    fn slack(&self, meters: f32, time: f32) -> f32 {
        time - self.late - HEAD_START - (meters - self.reach).max(0.0) / self.speed()
    }

    pub(super) fn chance(
        &self,
        position: Vec3,
        time: f32,
        course: usize,
        way: (f32, Vec2),
    ) -> Chance {
        let slack = self.slack(way.0, time);
        let intercept = Intercept { position, time, in_time: slack >= 0.0, course };
        Chance { intercept, slack, odds: catch_chance(slack), direction: way.1 }
    }

    /// When on a course it would have the most time in hand, if nothing stood in the way.
    pub(super) fn best_time(&self, course: &Course) -> f32 {
        let end = course.duration().min(self.look_ahead);
        // A hunter as fast as the player loses nothing by waiting for them.
        if course.speed <= self.walker.speed * (1.0 + PATIENCE) {
            return end;
        }
        let slack = |time: f32| {
            let meters = self.position.xz().distance(course.position_at(time).xz());
            (self.slack(meters, time) + PATIENCE * time, time)
        };
        let tried = (0..=16).map(|step| slack(end * step as f32 / 16.0));
        tried.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(end, |best| best.1)
    }

    /// The first time from `from` on at which it could meet a running player, if nothing stood in
    /// the way.
    pub(super) fn first_in_the_open(&self, course: &Course, from: f32) -> Option<f32> {
        let speed = self.speed();
        let sets_off = self.late + HEAD_START;
        let mut leg_ends = 0.0;
        course.points.windows(2).find_map(|leg| {
            let (way, length) = (leg[1] - leg[0]).xz().normalize_and_length();
            let leg_begins = leg_ends;
            leg_ends = leg_begins + length / course.speed;
            let begin = from.max(sets_off).max(leg_begins);
            let velocity = way * course.speed;
            let gap = (leg[0] - self.position).xz() + velocity * (begin - leg_begins);
            let covered = self.reach + speed * (begin - sets_off);
            // The least t ≥ 0 with |gap + velocity t| = covered + speed t, in a form that holds for
            // equal speeds too.
            let a = speed * speed - course.speed * course.speed;
            let b = covered * speed - gap.dot(velocity);
            let c = gap.length_squared() - covered * covered;
            let divisor = b + (b * b + a * c).sqrt();
            let wait = if c <= 0.0 { Some(0.0) } else { (divisor > 0.0).then(|| c / divisor) };
            wait.filter(|wait| begin + wait <= leg_ends).map(|wait| begin + wait + NUDGE)
        })
    }
}

fn catch_chance(slack: f32) -> f32 {
    // The faint long tail still points the way when every course looks lost, and is never 0.
    let scaled = slack / SLACK_SCALE;
    1.0 / (1.0 + portable::exp(-scaled)) + 0.01 * scaled / (1.0 + scaled.abs()) + 0.010_001
}

/// The chance left on a course once the hunter has set off toward `offer`.
pub(super) fn still_catches(chance: &Chance, offer: &Chance) -> f32 {
    catch_chance(chance.slack - COMMITMENT * (1.0 - chance.direction.dot(offer.direction)))
}
