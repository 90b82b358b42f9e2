//! Where and when a line of fire reaches a body, cover aside.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::fire::{LineOfFire, Spell};
use super::geometry::{FRINGE, Geometry};
use super::harm::{Approach, LONGEST_STAY, Leg};
use super::listing::Strip;
use super::outline::{Keepout, Outline};
use super::spot::Spot;
use super::subject::Subject;
use crate::Result;
use crate::util::math2d::{self, Bounds};
use crate::util::portable;

/// The most spells that one question goes through.
const MAX_SPELLS: usize = 64;
/// A cone is outlined and listed in this many lengths, each as wide as its far end.
const LENGTHS: u8 = 4;
/// A line that covers more than this many radians to either side is listed as a disc.
const WIDE: f32 = 0.6;
/// A crouching body wants this many meters between its head and the fire.
const OVERHEAD: f32 = 0.1;

impl LineOfFire {
    /// When it first touches a body on a short leg, cover aside.
    pub(crate) fn touch(&self, leg: &Leg, body: &Subject) -> Option<f32> {
        self.approach(leg, body).filter(|it| it.gap < 0.0).map(|it| it.time)
    }

    /// Its middle heading, and the radians to either side that it ever covers.
    fn arc(&self) -> (f32, f32) {
        let turned = self.turn_rate * self.turns_for.min(self.until);
        let (middle, arc) = self.sweep.unwrap_or((self.heading + turned / 2.0, turned.abs()));
        (middle, (arc + self.cone) / 2.0)
    }

    /// The bearing of a place, and its meters from the muzzle over the ground.
    fn polar(&self, feet: Vec3) -> (f32, f32) {
        let offset = (feet - self.muzzle).xz();
        (math2d::quick_heading(offset), offset.length())
    }

    /// The radians to either side of the aim within which the cone is `room` meters from a place.
    fn half_width(&self, distance: f32, room: f32) -> f32 {
        let tangent = Vec2::new(room, (distance * distance - room * room).max(0.0).sqrt());
        if distance <= room { PI } else { self.cone / 2.0 + math2d::quick_heading(tangent) }
    }

    /// Meters to the cone from a place that is `off` radians from its aim; negative inside it.
    fn distance(&self, off: f32, distance: f32) -> f32 {
        let beside = portable::sin((off - self.cone / 2.0).clamp(-FRAC_PI_2, FRAC_PI_2)) * distance;
        beside.max(distance - self.range)
    }

    /// Whether it passes between two heights at so many meters from the muzzle.
    fn is_between(&self, low: f32, high: f32, distance: f32) -> bool {
        let elevation = |y: f32| math2d::quick_heading(Vec2::new(y - self.muzzle.y, distance));
        self.vertical_cone.is_none_or(|cone| {
            elevation(low) <= self.pitch + cone / 2.0 && elevation(high) >= self.pitch - cone / 2.0
        })
    }

    /// Passes on each length's near end, its far end and its half width, for half a cone of `half`.
    fn lengths(&self, half: f32) -> impl Iterator<Item = (f32, f32, f32)> {
        let at = |index: u8| self.range * f32::from(index) / f32::from(LENGTHS);
        (0..LENGTHS)
            .map(move |index| (at(index), at(index + 1), at(index + 1) * portable::tan(half)))
    }
}

/// The shares of an even turn, by `turn` radians from `off`, within which it is `half` from zero.
/// They come in order.
fn within(off: f32, turn: f32, half: f32) -> impl Iterator<Item = (f32, f32)> {
    let laps = if turn > 0.0 { [-TAU, 0.0, TAU] } else { [TAU, 0.0, -TAU] };
    let half = half.min(PI);
    laps.into_iter().filter_map(move |lap| {
        if turn.abs() < 1e-6 {
            return (lap == 0.0 && off.abs() <= half).then_some((0.0, 1.0));
        }
        let [a, b] = [lap - half, lap + half].map(|edge| (edge - off) / turn);
        Some((a.min(b).max(0.0), a.max(b).min(1.0))).filter(|it| it.0 <= it.1)
    })
}

impl Geometry for LineOfFire {
    fn check(&self) -> Result<()> {
        Self::check(self)
    }

    fn reach(&self) -> Bounds {
        Bounds::around(self.muzzle.xz(), self.range + FRINGE)
    }

    /// Its listing is so coarse that its range limits it enough.
    fn ground_area(&self) -> f32 {
        0.0
    }

    fn span(&self) -> (f32, f32) {
        (self.from, self.until)
    }

    fn fixed_position(&self) -> Option<Vec3> {
        None
    }

    fn source(&self, _: f32) -> Option<Vec3> {
        Some(self.muzzle)
    }

    fn gap(&self, point: Vec3) -> f32 {
        let ((bearing, distance), (middle, half)) = (self.polar(point), self.arc());
        self.distance(math2d::turn(middle, bearing).abs() - half + self.cone / 2.0, distance)
    }

    fn outlines(&self, keepout: &Keepout, each: &mut dyn FnMut(Outline)) {
        let room = keepout.subject.radius + keepout.share * keepout.subject.margin;
        let hurts = |_: &Spell| self.damage_per_second > 0.0;
        for spell in self.spells(keepout.from, keepout.until).take(2).filter(hurts) {
            let turn = spell.turn_rate * (spell.end - spell.start);
            let half = (self.cone + turn.abs()) / 2.0;
            if half > WIDE {
                return each(Outline::Disc { center: self.muzzle.xz(), radius: self.range + room });
            }
            let forward = math2d::direction(spell.heading + turn / 2.0);
            for (near, far, width) in self.lengths(half) {
                let center = self.muzzle.xz() + forward * near.midpoint(far);
                let half_size = Vec2::new(width, (far - near) / 2.0) + room;
                each(Outline::Box { center, forward, half_size });
            }
        }
    }

    fn spot(&self, _: &Subject) -> Option<Spot> {
        Some(Spot::new(self.muzzle, 0.0))
    }

    fn strips(&self, largest: &Subject, each: &mut dyn FnMut(Strip)) {
        let room = largest.radius + largest.margin;
        let (middle, half) = self.arc();
        if half > WIDE {
            return each(Strip::disc(self.muzzle.xz(), self.range + room));
        }
        let at = |meters: f32| self.muzzle.xz() + math2d::direction(middle) * meters;
        for (near, far, width) in self.lengths(half) {
            each(Strip { from: at(near), to: at(far), reach: width + room });
        }
    }

    fn window(&self, feet: Vec3, slack: f32, subject: &Subject, after: f32) -> Option<(f32, f32)> {
        let room = subject.radius + subject.margin + slack;
        let (bearing, distance) = self.polar(feet);
        let half = self.half_width(distance, room);
        let (middle, arc) = self.arc();
        let is_aside = math2d::turn(middle, bearing).abs() > arc - self.cone / 2.0 + half;
        if after >= self.until || distance > self.range + room || is_aside {
            return None;
        }
        let mut found: Option<(f32, f32)> = None;
        let mut spells = self.spells(after, self.until);
        for Spell { start, end, heading, turn_rate } in spells.by_ref().take(MAX_SPELLS) {
            let at = |share: f32| if share < 1.0 { start + (end - start) * share } else { end };
            for (a, b) in within(math2d::turn(bearing, heading), turn_rate * (end - start), half) {
                match &mut found {
                    Some((_, until)) if at(a) <= *until + 1e-3 => *until = at(b),
                    Some(_) => return found,
                    None => found = Some((at(a), at(b))).filter(|it| it.1 > after + 1e-3),
                }
            }
            if found.is_some_and(|it| it.1 < end) {
                return found;
            }
        }
        // What lies beyond is one window, in which a body is still measured spell by spell.
        let Some(next) = spells.next() else { return found };
        Some((found.map_or(next.start, |it| it.0), self.until))
    }

    fn approach(&self, leg: &Leg, subject: &Subject) -> Option<Approach> {
        let Subject { radius, height, margin: room, can_crouch, .. } = *subject;
        let middle = leg.from.midpoint(leg.to);
        let distance = self.polar(middle).1;
        let is_level = |height: f32| self.is_between(middle.y, middle.y + height, distance);
        if !is_level(height) {
            return None;
        }
        let half = self.half_width(distance, radius);
        let bearing = |time: f32| self.polar(leg.at(time)).0;
        let (mut inside, mut first_hit, mut nearest) = (0.0, None, None::<(f32, f32)>);
        let spells = self.spells(leg.start, leg.end.min(leg.start + LONGEST_STAY));
        for Spell { start, end, heading, turn_rate } in spells.take(MAX_SPELLS) {
            let first = bearing(start);
            let walked = if leg.from == leg.to { 0.0 } else { math2d::turn(first, bearing(end)) };
            let (off, turn) = (math2d::turn(first, heading), turn_rate * (end - start) - walked);
            for (a, b) in within(off, turn, half) {
                inside += (b - a) * (end - start);
                first_hit.get_or_insert(start + a * (end - start));
            }
            let across =
                within(off, turn, 0.0).next().map(|it| (0.0, start + it.0 * (end - start)));
            let ends = [(off.abs(), start), (math2d::turn(0.0, off + turn).abs(), end)];
            let all = nearest.into_iter().chain(across).chain(ends);
            nearest = all.reduce(|a, b| if b.0 < a.0 { b } else { a });
        }
        let (off, time) = nearest?;
        let gap = self.distance(off, distance) - radius;
        let inside = if gap < 0.0 { inside * self.duty() } else { 0.0 };
        let time = first_hit.unwrap_or(time);
        let ducks = || !is_level(height * Subject::CROUCHED + OVERHEAD);
        Some(Approach {
            position: leg.at(time),
            time,
            gap,
            room,
            damage: self.damage_per_second * inside,
            per_second: Some(self.damage_per_second),
            toll: self.cost_per_second * inside,
            ducks: can_crouch && leg.from == leg.to && ducks(),
        })
    }
}
