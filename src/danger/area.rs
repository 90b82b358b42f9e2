//! Shapes on the ground that hurt for a while: fire, gas and telegraphed attacks.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::geometry::{FRINGE, Geometry, MAX_REACH, MAX_TIME};
use super::harm::{Approach, LONGEST_STAY, Leg};
use super::listing::Strip;
use super::outline::{Keepout, Outline};
use super::spot::Spot;
use super::subject::Subject;
use crate::Result;
use crate::predict::MAX_DAMAGE;
use crate::util::math2d::{self, Bounds};
use crate::util::{check, portable};

/// On a slope or a stair, feet may be this far above or below the area's ground, in meters.
const UNEVEN: f32 = 0.3;
/// A strike lasts a frame or two, in seconds.
const STRIKE: f32 = 0.04;

/// The outline of an [`Area`]. Lengths are in meters, and "ahead" is along the area's heading.
// Part of the stored format of a `Hazard`: a new variant goes last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AreaShape {
    /// Around the position.
    Circle {
        /// Its radius.
        radius: f32,
    },
    /// Around the position.
    Box {
        /// Its size across the heading.
        width: f32,
        /// Its size along the heading.
        length: f32,
    },
    /// A slice of a circle, opening ahead of the position.
    Cone {
        /// How far it reaches.
        range: f32,
        /// Its whole width, in radians.
        angle: f32,
    },
    /// A strip that starts at the position and runs ahead.
    Line {
        /// Its size across the heading.
        width: f32,
        /// How far it reaches.
        length: f32,
    },
    /// A band around the position, such as a shock wave.
    Ring {
        /// From the position to the middle of the band.
        radius: f32,
        /// The band's width.
        width: f32,
    },
}

impl AreaShape {
    /// The length that grows: a radius, a range, or a strip's length. For a box, half of that.
    pub(crate) fn size(self) -> f32 {
        match self {
            Self::Circle { radius } | Self::Ring { radius, .. } => radius,
            Self::Cone { range: length, .. } | Self::Line { length, .. } => length,
            Self::Box { length, .. } => length / 2.0,
        }
    }

    /// With its edge so many meters further out, or in.
    pub(super) fn grown(self, by: f32) -> Self {
        let size = (self.size() + by).max(0.0);
        match self {
            Self::Circle { .. } => Self::Circle { radius: size },
            Self::Ring { width, .. } => Self::Ring { radius: size, width },
            Self::Cone { angle, .. } => Self::Cone { range: size, angle },
            Self::Line { width, .. } => Self::Line { width, length: size },
            Self::Box { width, .. } => {
                Self::Box { width: (width + 2.0 * by).max(0.0), length: 2.0 * size }
            }
        }
    }
}

/// A shape on the ground that hurts for a span of time.
// Part of the stored format of a `Hazard`: its fields keep their names and order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Area {
    /// Its outline.
    pub shape: AreaShape,
    /// Where it is, on the ground, in meters.
    pub position: Vec3,
    /// Where it points, in radians: 0 is +Z and a quarter turn is +X.
    pub heading: f32,
    /// How far up it reaches, in meters.
    pub height: f32,
    /// Seconds until it begins to hurt.
    pub from: f32,
    /// Seconds until it ends.
    pub until: f32,
    /// The damage it deals: once, or each second if it `lingers`.
    pub damage: f32,
    /// Whether the damage is per second.
    pub lingers: bool,
    /// Whether the level shields what the area's position cannot see.
    pub stopped_by_walls: bool,
}

impl Area {
    /// Fire or gas that deals `damage_per_second` from now on, for `seconds`.
    pub fn lingering(
        shape: AreaShape,
        position: Vec3,
        seconds: f32,
        damage_per_second: f32,
    ) -> Self {
        let strike = Self::strike(shape, position, 0.0, damage_per_second);
        Self { until: seconds, lingers: true, ..strike }
    }

    /// A telegraphed attack that deals `damage` once, `seconds` from now.
    pub fn strike(shape: AreaShape, position: Vec3, seconds: f32, damage: f32) -> Self {
        Self {
            shape,
            position,
            heading: 0.0,
            height: 2.0,
            from: seconds,
            until: seconds + STRIKE,
            damage,
            lingers: false,
            stopped_by_walls: true,
        }
    }

    /// The same area, pointing along `heading` radians.
    #[must_use]
    pub fn facing(self, heading: f32) -> Self {
        Self { heading, ..self }
    }

    /// The heights of the feet of a body that is in it.
    pub(super) fn heights(&self, body_height: f32) -> RangeInclusive<f32> {
        self.position.y - body_height - UNEVEN..=self.position.y + self.height + UNEVEN
    }

    pub(super) fn middle(&self) -> Vec3 {
        self.position + Vec3::Y * (self.height / 2.0)
    }

    /// From a point to the outline; negative inside it.
    pub(super) fn distance(&self, point: Vec2) -> f32 {
        let local = math2d::seen_along(point - self.position.xz(), math2d::direction(self.heading));
        match self.shape {
            AreaShape::Circle { radius } => local.length() - radius,
            AreaShape::Ring { radius, width } => (local.length() - radius).abs() - width / 2.0,
            AreaShape::Box { width, length } => {
                math2d::rectangle_distance(local, Vec2::new(width, length) / 2.0)
            }
            AreaShape::Line { width, length } => math2d::rectangle_distance(
                local - Vec2::Y * (length / 2.0),
                Vec2::new(width, length) / 2.0,
            ),
            AreaShape::Cone { range, angle } => {
                let local = Vec2::new(local.x.abs(), local.y);
                let edge = math2d::direction(angle / 2.0);
                let to_edge = local.distance(edge * local.dot(edge).clamp(0.0, range));
                let within_angle = math2d::heading(local) <= angle / 2.0;
                if within_angle { (local.length() - range).max(-to_edge) } else { to_edge }
            }
        }
    }

    pub(super) fn radius(&self) -> f32 {
        match self.shape {
            AreaShape::Circle { radius: reach } | AreaShape::Cone { range: reach, .. } => reach,
            AreaShape::Box { width, length } => portable::hypot(width, length) / 2.0,
            AreaShape::Ring { radius, width } => radius + width / 2.0,
            AreaShape::Line { width, length } => portable::hypot(width / 2.0, length),
        }
    }
}

impl Geometry for Area {
    fn check(&self) -> Result<()> {
        let size = |name, meters| check::range(name, meters, 0.0..=MAX_REACH, "m");
        match self.shape {
            AreaShape::Circle { radius } => size("radius", radius)?,
            AreaShape::Ring { radius, width } => {
                size("radius", radius).and(size("width", width))?
            }
            AreaShape::Box { width, length } | AreaShape::Line { width, length } => {
                size("width", width).and(size("length", length))?;
            }
            AreaShape::Cone { range, angle } => {
                size("range", range)?;
                check::range("angle", angle, 0.0..=std::f32::consts::TAU, "rad")?;
            }
        }
        size("height", self.height)?;
        check::position("position", self.position)?;
        check::range("heading", self.heading, -1e6..=1e6, "rad")?;
        check::range("from", self.from, 0.0..=MAX_TIME, "s")?;
        check::range("until", self.until, self.from..=MAX_TIME, "s")?;
        check::range("damage", self.damage, 0.0..=MAX_DAMAGE, "")
    }

    fn reach(&self) -> Bounds {
        Bounds::around(self.position.xz(), self.radius() + FRINGE)
    }

    fn span(&self) -> (f32, f32) {
        (self.from, self.until)
    }

    fn fixed_position(&self) -> Option<Vec3> {
        Some(self.position)
    }

    fn source(&self, _: f32) -> Option<Vec3> {
        Some(self.middle())
    }

    fn gap(&self, point: Vec3) -> f32 {
        self.distance(point.xz())
    }

    fn outlines(&self, Keepout { subject, share, .. }: &Keepout, each: &mut dyn FnMut(Outline)) {
        let room = subject.radius + share * subject.margin;
        let (center, forward) = (self.position.xz(), math2d::direction(self.heading));
        let block =
            |center, size: Vec2| Outline::Box { center, forward, half_size: size / 2.0 + room };
        each(match self.shape {
            AreaShape::Circle { .. } | AreaShape::Cone { .. } | AreaShape::Ring { .. } => {
                Outline::Disc { center, radius: self.radius() + room }
            }
            AreaShape::Box { width, length } => block(center, Vec2::new(width, length)),
            AreaShape::Line { width, length } => {
                block(center + forward * length / 2.0, Vec2::new(width, length))
            }
        });
    }

    fn spot(&self, _: &Subject) -> Option<Spot> {
        self.stopped_by_walls.then(|| Spot::new(self.middle(), 0.0))
    }

    fn strips(&self, largest: &Subject, each: &mut dyn FnMut(Strip)) {
        each(Strip::disc(self.position.xz(), self.radius() + largest.radius + largest.margin));
    }

    fn reaches(&self, feet: Vec3, slack: f32, subject: &Subject) -> bool {
        self.heights(subject.height).contains(&feet.y)
            && self.distance(feet.xz()) <= subject.radius + subject.margin + slack
    }

    fn approach(&self, leg: &Leg, subject: &Subject) -> Option<Approach> {
        let gap = |point: Vec3| (point, self.distance(point.xz()) - subject.radius);
        let samples = [leg.from, leg.from.midpoint(leg.to), leg.to].map(gap);
        let (position, gap) =
            samples.into_iter().fold(samples[0], |a, b| if b.1 < a.1 { b } else { a });
        let inside =
            samples.iter().filter(|sample| sample.1 < 0.0).count() as f32 / samples.len() as f32;
        let stay = (leg.end - leg.start).min(LONGEST_STAY);
        let damage = self.damage * if self.lingers { inside * stay } else { inside.ceil() };
        let (time, room) = (leg.start, subject.margin);
        let per_second = self.lingers.then_some(self.damage);
        Some(Approach { position, time, gap, room, damage, per_second, ..Approach::default() })
    }
}
