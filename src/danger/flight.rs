//! A body that hurts in flight: a ball swept through space and time, and the blasts that it may end in.

use educe::Educe;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::blast::BlastShape;
use super::geometry::{FRINGE, Geometry, MAX_TIME};
use super::harm::{Approach, Leg};
use super::listing::Strip;
use super::outline::{Keepout, Outline};
use super::spot::Spot;
use super::subject::Subject;
use crate::predict::{MAX_DAMAGE, ProjectileForecast};
use crate::util::check;
use crate::util::math2d::{self, Bounds};
use crate::{Error, Result};

/// A body that has become slower than this hurts no more, in m/s.
const SPENT: f32 = 1.0;
/// A flight is followed for at most this many meters, and through so many points.
const MAX_LENGTH: f32 = 5000.0;
const MAX_POINTS: usize = 1 << 14;
/// A meter over the head or under the feet is as good as this many beside the body.
const CLEAR_ABOVE: f32 = 8.0;
/// Points are listed together while the way through them is shorter than this, in meters.
const STRIP: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FlightPoint {
    pub time: f32,
    pub position: Vec3,
    pub spread: f32,
}

/// Part of the stored format of a [`Hazard`](super::Hazard).
#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
pub(super) struct Flight {
    pub points: Vec<FlightPoint>,
    pub radius: f32,
    pub damage: f32,
    /// Where it goes off if it meets nobody, and where it does on the first body in its way.
    pub end: Option<BlastShape>,
    pub on_body: Option<BlastShape>,
}

impl Flight {
    /// Takes the path of a forecast. One that `comes_to_rest` ends when it is too slow to hurt.
    pub fn set_path(&mut self, forecast: &ProjectileForecast, comes_to_rest: bool) {
        self.points.clear();
        let mut hurting = 0;
        let mut left = MAX_LENGTH;
        for (time, position, spread) in forecast.timed_arc().take(MAX_POINTS) {
            let mut point = FlightPoint { time, position, spread };
            if let Some(last) = self.points.last() {
                let length = last.position.distance(position);
                if !comes_to_rest || length > SPENT * (time - last.time) {
                    hurting = self.points.len() + 1;
                }
                point = if length > left { last.toward(&point, left / length) } else { point };
                left -= length;
            }
            self.points.push(point);
            if left <= 0.0 {
                break;
            }
        }
        self.points.truncate(hurting);
    }

    pub fn blasts(&self) -> impl Iterator<Item = &BlastShape> {
        self.end.iter().chain(&self.on_body)
    }

    /// The pairs of points that cover a span of time.
    #[inline]
    pub fn pairs(&self, start: f32, end: f32) -> impl Iterator<Item = &[FlightPoint; 2]> {
        let first = self.points.partition_point(|point| point.time < start).saturating_sub(1);
        let pairs = self.points[first..].array_windows().take_while(move |[a, _]| a.time <= end);
        pairs.filter(|[a, b]| a.time < b.time)
    }

    /// From a body's axis to the nearest that the path may come without concern, in meters.
    fn room(&self, [a, b]: &[FlightPoint; 2], subject: &Subject) -> f32 {
        self.radius + subject.radius + subject.room(a.spread.max(b.spread))
    }

    /// Until when it cannot concern a body that leaves `feet` at `time`, at up to `speed` m/s.
    pub fn far_until(&self, time: f32, feet: Vec3, speed: f32, subject: &Subject) -> f32 {
        let meeting = self.pairs(time, f32::INFINITY).find_map(|pair| {
            let [a, b] = cut(pair, time, f32::INFINITY);
            let room = self.room(pair, subject) + speed * (a.time - time);
            let (way, widening) = ((b.position - a.position).xz(), speed * (b.time - a.time));
            let shares = within((a.position - feet).xz(), way, room, widening)?;
            Some(a.time.lerp(b.time, shares.0))
        });
        let blasts = self.blasts().map(Geometry::span).filter(|it| it.1 >= time).map(|it| it.0);
        blasts.chain(meeting).fold(f32::INFINITY, f32::min)
    }

    /// The strip that holds its path.
    pub fn lane(&self) -> Option<Strip> {
        let (from, to) = (self.points.first()?.position.xz(), self.points.last()?.position.xz());
        let aside =
            self.points.iter().map(|it| math2d::segment_distance(from, to, it.position.xz()));
        Some(Strip { from, to, reach: aside.fold(0.0, f32::max) + self.radius })
    }

    /// The nearest that it comes to a body of some height between two of its points.
    fn approach_between(
        &self,
        pair: &[FlightPoint; 2],
        leg: &Leg,
        subject: &Subject,
        height: f32,
    ) -> Approach {
        let [a, b] = cut(pair, leg.start, leg.end);
        let from = a.position - leg.at(a.time);
        let way = b.position - leg.at(b.time) - from;
        let cap = subject.radius.min(height / 2.0);
        let on_axis = |point: Vec3| Vec3::Y * point.y.clamp(cap, height - cap);
        let mut share = math2d::closest_share(from.xz(), (from + way).xz(), Vec2::ZERO);
        let level = from + way * share;
        if on_axis(level).y != level.y {
            let toward = (on_axis(level) - from).dot(way);
            share = (toward / way.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        }
        let nearest = from + way * share;
        let point = a.toward(&b, share);
        let room = subject.room(point.spread);
        let doubt = room - subject.margin;
        let above = (nearest.y - height).max(-nearest.y) - self.radius - doubt;
        let gap = nearest.distance(on_axis(nearest)) - subject.radius - self.radius;
        let gap = if above > 0.0 { gap.max(doubt + above * CLEAR_ABOVE) } else { gap };
        let (position, damage) = (leg.at(point.time), if gap < 0.0 { self.damage } else { 0.0 });
        Approach { position, time: point.time, gap, room, damage, ..Approach::default() }
    }

    fn approach_at(&self, leg: &Leg, subject: &Subject, height: f32) -> Option<Approach> {
        let all = self
            .pairs(leg.start, leg.end)
            .map(|it| self.approach_between(it, leg, subject, height));
        all.reduce(|a, b| if b.closeness() < a.closeness() { b } else { a })
    }
}

impl FlightPoint {
    #[inline]
    fn toward(&self, other: &Self, share: f32) -> Self {
        Self {
            time: self.time.lerp(other.time, share),
            position: self.position.lerp(other.position, share),
            spread: self.spread.lerp(other.spread, share),
        }
    }
}

/// A pair of points, cut to a span of time.
#[inline]
fn cut([a, b]: &[FlightPoint; 2], start: f32, end: f32) -> [FlightPoint; 2] {
    let at = |time: f32| a.toward(b, ((time - a.time) / (b.time - a.time)).clamp(0.0, 1.0));
    [if start > a.time { at(start) } else { *a }, if end < b.time { at(end) } else { *b }]
}

/// The first and the last share of the way from `from` at which it lies within a circle around the
/// origin, whose radius grows by `widening` meanwhile.
#[inline]
fn within(from: Vec2, way: Vec2, radius: f32, widening: f32) -> Option<(f32, f32)> {
    let a = way.length_squared() - widening * widening;
    let half_b = from.dot(way) - radius * widening;
    let c = from.length_squared() - radius * radius;
    let root = (half_b * half_b - a * c).sqrt();
    // This form holds however small `a` is. With no root, the comparisons fail.
    let enter = if c <= 0.0 { 0.0 } else { c / (root - half_b) };
    let leave = if a > 0.0 { (root - half_b) / a } else { 1.0 };
    (0.0..=1.0).contains(&enter).then(|| (enter, leave.clamp(enter, 1.0)))
}

impl Geometry for Flight {
    fn check(&self) -> Result<()> {
        check::range("radius", self.radius, 0.0..=100.0, "m")?;
        check::range("damage", self.damage, 0.0..=2.0 * MAX_DAMAGE, "")?;
        check::count("points of a flight", self.points.len(), MAX_POINTS)?;
        for point in &self.points {
            check::range("points.time", point.time, 0.0..=MAX_TIME, "s")?;
            check::vector("points.position", point.position, 2.0 * check::MAX_COORDINATE, "m")?;
            check::range("points.spread", point.spread, 0.0..=f32::MAX, "m")?;
        }
        if !self.points.is_sorted_by(|a, b| a.time <= b.time) {
            return Err(Error::invalid("points", "must be in rising order of time"));
        }
        let length = self.points.array_windows().map(|[a, b]| a.position.distance(b.position));
        check::range("the length of points", length.sum(), 0.0..=2.0 * MAX_LENGTH, "m")?;
        self.blasts().try_for_each(Geometry::check)
    }

    fn reach(&self) -> Bounds {
        let path =
            self.points.iter().map(|it| Bounds::around(it.position.xz(), self.radius + FRINGE));
        path.chain(self.blasts().map(Geometry::reach)).fold(Bounds::default(), Bounds::union)
    }

    fn ground_area(&self) -> f32 {
        self.blasts().map(Geometry::ground_area).fold(0.0, f32::max)
    }

    fn span(&self) -> (f32, f32) {
        let ends = self.blasts().map(|it| it.span().1).chain(self.points.last().map(|it| it.time));
        (0.0, ends.fold(0.0, f32::max))
    }

    fn fixed_position(&self) -> Option<Vec3> {
        None
    }

    fn source(&self, time: f32) -> Option<Vec3> {
        let flying = self.pairs(time, time).next().map(|pair| cut(pair, time, time)[0].position);
        flying
            .or(self.end.as_ref().map(|it| it.center))
            .or(self.points.last().map(|it| it.position))
    }

    fn gap(&self, point: Vec3) -> f32 {
        let beside = |[a, b]: &[FlightPoint; 2]| {
            math2d::segment_distance(a.position.xz(), b.position.xz(), point.xz()) - self.radius
        };
        let path = self.points.array_windows().map(beside);
        path.chain(self.blasts().map(|it| it.gap(point))).fold(f32::INFINITY, f32::min)
    }

    fn outlines(&self, keepout: &Keepout, each: &mut dyn FnMut(Outline)) {
        let Keepout { from, until, ref subject, share } = *keepout;
        let is_due = |it: &&BlastShape| (from..=until).contains(&it.time);
        self.blasts().filter(is_due).for_each(|blast| blast.outlines(keepout, each));
        let mut pairs = self.pairs(from, until);
        let Some(begin) = pairs.next() else { return };
        let first = cut(begin, from, until)[0];
        let last = cut(pairs.last().unwrap_or(begin), from, until)[1];
        let (way, length) = (last.position - first.position).xz().normalize_and_length();
        let room = self.radius + subject.radius + share * subject.room(last.spread);
        each(Outline::Box {
            center: first.position.midpoint(last.position).xz(),
            forward: way.normalize_or(Vec2::X),
            half_size: Vec2::Y * (length / 2.0) + room,
        });
    }

    fn spot(&self, largest: &Subject) -> Option<Spot> {
        self.end.as_ref()?.spot(largest)
    }

    fn strips(&self, largest: &Subject, each: &mut dyn FnMut(Strip)) {
        self.blasts().for_each(|blast| blast.strips(largest, each));
        let (mut first, mut length, mut room) = (0, 0.0, 0.0_f32);
        for (index, pair) in self.points.array_windows().enumerate() {
            let (from, to) = (self.points[first].position.xz(), pair[1].position.xz());
            length += pair[0].position.xz().distance(to);
            room = room.max(self.room(pair, largest));
            if length >= STRIP || index + 2 == self.points.len() {
                let aside = |it: &FlightPoint| math2d::segment_distance(from, to, it.position.xz());
                let bend = self.points[first..=index].iter().map(aside).fold(0.0, f32::max);
                each(Strip { from, to, reach: room + bend });
                (first, length, room) = (index + 1, 0.0, 0.0);
            }
        }
    }

    fn window(&self, feet: Vec3, slack: f32, subject: &Subject, after: f32) -> Option<(f32, f32)> {
        let mut passing: Option<(f32, f32)> = None;
        for pair @ [a, b] in self.pairs(after, f32::INFINITY) {
            let (from, way) = ((a.position - feet).xz(), (b.position - a.position).xz());
            let shares = within(from, way, self.room(pair, subject) + slack, 0.0);
            let times = shares.map(|it| (a.time.lerp(b.time, it.0), a.time.lerp(b.time, it.1)));
            match (passing, times.filter(|it| it.1 > after)) {
                (Some(_), None) => break,
                (old, Some(new)) => passing = Some((old.unwrap_or(new).0, new.1)),
                (None, None) => {}
            }
        }
        let blasts = self.blasts().filter_map(|it| it.window(feet, slack, subject, after));
        let all = blasts.chain(passing);
        // Windows that overlap are one.
        all.reduce(|a, b| match (a.1 < b.0, b.1 < a.0) {
            (true, _) => a,
            (_, true) => b,
            _ => (a.0.min(b.0), a.1.max(b.1)),
        })
    }

    /// Of the flying body alone, for a leg of any length.
    fn approach(&self, leg: &Leg, subject: &Subject) -> Option<Approach> {
        let upright = self.approach_at(leg, subject, subject.height)?;
        let may_duck = subject.can_crouch && leg.from == leg.to && upright.closeness() < 1.0;
        let low =
            may_duck.then(|| self.approach_at(leg, subject, subject.height * Subject::CROUCHED));
        Some(Approach { ducks: low.flatten().is_some_and(|it| it.closeness() >= 1.0), ..upright })
    }
}
