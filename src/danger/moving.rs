//! An area that moves, turns or grows.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::area::Area;
use super::geometry::{FRINGE, Geometry, MAX_REACH, MAX_TIME};
use super::harm::{Approach, LONGEST_STAY, Leg};
use super::listing::Strip;
use super::outline::{Keepout, Outline};
use super::spot::Spot;
use super::subject::Subject;
use crate::Result;
use crate::util::check;
use crate::util::math2d::{self, Bounds};

/// It is followed in steps within which its edge cannot pass a body. The shortest takes the edge
/// this many meters: to find a window, and to measure a body.
const WINDOW_STEP: f32 = 0.25;
const FINEST_STEP: f32 = 0.05;
const MAX_STEPS: usize = 256;
/// The longest way that it goes, in meters.
const MAX_TRAVEL: f32 = 10_000.0;

/// An [`Area`] with a steady motion, as [`Area::moving`], [`Area::turning`] and [`Area::growing`]
/// make it.
// Part of the stored format of a `Hazard`: its fields keep their names and order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MovingArea {
    /// As it is now.
    pub area: Area,
    /// In m/s.
    pub velocity: Vec3,
    /// In rad/s; positive raises the heading.
    pub turn_rate: f32,
    /// How fast its edge moves outward once it has begun to hurt, in m/s. A cone and a line get
    /// longer, and a ring keeps its width.
    pub growth: f32,
    /// Seconds until it stays as it then is.
    pub seconds: f32,
}

impl Area {
    /// The same area, moving at `velocity` m/s until it ends.
    pub fn moving(self, velocity: Vec3) -> MovingArea {
        MovingArea::from(self).moving(velocity)
    }

    /// The same area, turning about its position at `turn_rate` rad/s.
    pub fn turning(self, turn_rate: f32) -> MovingArea {
        MovingArea::from(self).turning(turn_rate)
    }

    /// The same area, with an edge that moves outward at `growth` m/s, or inward.
    pub fn growing(self, growth: f32) -> MovingArea {
        MovingArea::from(self).growing(growth)
    }
}

impl From<Area> for MovingArea {
    fn from(area: Area) -> Self {
        Self { velocity: Vec3::ZERO, turn_rate: 0.0, growth: 0.0, seconds: area.until, area }
    }
}

impl MovingArea {
    /// With a velocity in m/s.
    #[must_use]
    pub fn moving(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// With a turn rate in rad/s.
    #[must_use]
    pub fn turning(self, turn_rate: f32) -> Self {
        Self { turn_rate, ..self }
    }

    /// With a growth in m/s.
    #[must_use]
    pub fn growing(self, growth: f32) -> Self {
        Self { growth, ..self }
    }

    /// With a motion that stops after `seconds`.
    #[must_use]
    pub fn for_seconds(self, seconds: f32) -> Self {
        Self { seconds, ..self }
    }

    /// When it stops or ends.
    fn end(&self) -> f32 {
        self.seconds.min(self.area.until)
    }

    /// As it lies at some time.
    pub(super) fn at(&self, time: f32) -> Area {
        let (area, time) = (&self.area, time.min(self.end()).max(0.0));
        Area {
            shape: area.shape.grown(self.growth * (time - area.from).max(0.0)),
            position: area.position + self.velocity * time,
            heading: area.heading + self.turn_rate * time,
            ..*area
        }
    }

    /// All the ground that it ever covers.
    fn strip(&self) -> Strip {
        let last = self.at(self.end());
        let reach = self.area.radius().max(last.radius());
        Strip { from: self.area.position.xz(), to: last.position.xz(), reach }
    }

    /// No gap of up to `room` meters to a body that stands changes faster than this, in m/s.
    fn edge_speed(&self, room: f32) -> f32 {
        let turning = self.turn_rate.abs() * (self.strip().reach + room);
        (self.velocity.length() + turning + self.growth.abs() * std::f32::consts::SQRT_2).max(1e-6)
    }

    /// From the feet to its edge at some time; negative inside it.
    fn distance(&self, time: f32, feet: Vec3, subject: &Subject) -> f32 {
        let area = self.at(time);
        let heights = area.heights(subject.height);
        let outside = (heights.start() - feet.y).max(feet.y - heights.end());
        let beside = area.distance(feet.xz());
        // Another floor is clear, whatever the margin.
        if outside > 0.0 {
            beside.max(outside + 2.0 * subject.radius + subject.margin)
        } else {
            beside
        }
    }
}

impl Geometry for MovingArea {
    fn check(&self) -> Result<()> {
        self.area.check()?;
        check::vector("velocity", self.velocity, check::MAX_SPEED, "m/s")?;
        check::range("turn_rate", self.turn_rate, -100.0..=100.0, "rad/s")?;
        check::range("growth", self.growth, -1000.0..=1000.0, "m/s")?;
        check::range("seconds", self.seconds, 0.0..=MAX_TIME, "s")?;
        let travel = self.velocity.length() * self.end();
        check::range("velocity × seconds", travel, 0.0..=MAX_TRAVEL, "m")?;
        let size = self.at(self.end()).shape.size();
        check::range("the size after growth × seconds", size, 0.0..=MAX_REACH, "m")
    }

    fn reach(&self) -> Bounds {
        self.strip().bounds().widened(FRINGE)
    }

    fn ground_area(&self) -> f32 {
        let Strip { from, to, reach } = self.strip();
        (from.distance(to) + 2.0 * reach) * 2.0 * reach
    }

    fn span(&self) -> (f32, f32) {
        self.area.span()
    }

    fn fixed_position(&self) -> Option<Vec3> {
        None
    }

    fn top_speed(&self) -> f32 {
        self.velocity.length()
    }

    fn source(&self, time: f32) -> Option<Vec3> {
        Some(self.at(time).middle())
    }

    fn gap(&self, point: Vec3) -> f32 {
        let Strip { from, to, reach } = self.strip();
        math2d::segment_distance(from, to, point.xz()) - reach
    }

    fn outlines(&self, keepout: &Keepout, each: &mut dyn FnMut(Outline)) {
        for time in [keepout.from, keepout.from.midpoint(keepout.until), keepout.until] {
            self.at(time).outlines(keepout, each);
        }
    }

    fn spot(&self, largest: &Subject) -> Option<Spot> {
        self.area.spot(largest)
    }

    fn strips(&self, largest: &Subject, each: &mut dyn FnMut(Strip)) {
        let strip = self.strip();
        each(Strip { reach: strip.reach + largest.radius + largest.margin, ..strip });
    }

    fn window(&self, feet: Vec3, slack: f32, subject: &Subject, after: f32) -> Option<(f32, f32)> {
        let room = subject.radius + subject.margin + slack;
        let (mut time, until) = (after.max(self.area.from), self.area.until);
        if time >= until || self.gap(feet) > room {
            return None;
        }
        let speed = self.edge_speed(room);
        let (mut before, mut began) = (time, None);
        for _ in 0..MAX_STEPS {
            let beyond = self.distance(time, feet, subject) - room;
            match began {
                None if beyond <= 0.0 => began = Some(before),
                Some(began) if beyond > 0.0 => return Some((began, time)),
                None | Some(_) => {}
            }
            if time >= self.end() {
                return Some((began?, until));
            }
            let clear_until = time + beyond.abs() / speed;
            before = clear_until.min(self.end());
            time = clear_until.max(time + WINDOW_STEP / speed).min(self.end());
        }
        Some((began.unwrap_or(before), until))
    }

    fn approach(&self, leg: &Leg, subject: &Subject) -> Option<Approach> {
        let Area { damage, lingers, .. } = self.area;
        let room = subject.margin;
        let walk = leg.from.distance(leg.to) / (leg.end - leg.start).max(f32::EPSILON);
        let speed = self.edge_speed(subject.radius + room) + walk;
        let (mut time, mut inside) = (leg.start, 0.0);
        let (mut least, mut when) = (f32::INFINITY, time);
        for _ in 0..MAX_STEPS {
            let gap = self.distance(time, leg.at(time), subject) - subject.radius;
            // The first hit keeps its time.
            when = if gap < least && least >= 0.0 { time } else { when };
            least = least.min(gap);
            let is_settled = time >= self.end() && walk == 0.0;
            let next = if is_settled { leg.end } else { time + gap.abs().max(FINEST_STEP) / speed };
            inside += if gap < 0.0 { next.min(leg.end) - time } else { 0.0 };
            if time >= leg.end || is_settled {
                break;
            }
            time = next.min(leg.end);
        }
        let share = if lingers { inside.min(LONGEST_STAY) } else { f32::from(least < 0.0) };
        Some(Approach {
            position: leg.at(when),
            time: when,
            gap: least,
            room,
            damage: damage * share,
            per_second: lingers.then_some(damage),
            ..Approach::default()
        })
    }
}
