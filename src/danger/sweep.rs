//! Boxes swept along a path: the danger of a vehicle.

use arrayvec::ArrayVec;
use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::geometry::{FRINGE, Geometry, MAX_REACH, MAX_TIME, Stamper};
use super::harm::{Approach, Leg};
use super::outline::{Keepout, Outline};
use super::raster::{Raster, Stamping};
use super::subject::Subject;
use super::tilt::{self, MAX_SLOPE};
use super::trail::Keyframe;
use crate::predict::{MAX_DAMAGE, VehicleBox, VehiclePose};
use crate::util::check;
use crate::util::math2d::{self, Bounds};
use crate::{Error, Result};

/// The most that a box turns between frames, in radians, so that motion between them is straight
/// to within a centimeter or two.
const MAX_TURN: f32 = 0.1;
/// A share of the time between frames that makes no difference.
const INSET: f32 = 1e-4;
/// Misses, and hits, whose closeness differs by less than this are not told apart.
const SAME_MISS: f32 = 0.02;
const SAME_DEPTH: f32 = 0.05;
const STRETCHES_AT_ONCE: usize = 32;
const MAX_FRAMES: usize = 1 << 16;
const MAX_BOXES: usize = 64;
/// The longest path that is stamped, in meters.
const MAX_LENGTH: f32 = 10_000.0;

/// Part of the stored format of a [`Hazard`](super::Hazard).
#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
pub(super) struct Sweep {
    pub frames: Vec<Keyframe>,
    pub boxes: Vec<VehicleBox>,
    damage: f32,
}

impl Sweep {
    pub fn set(&mut self, poses: &[VehiclePose], boxes: &[VehicleBox], damage: f32) {
        self.damage = damage;
        boxes.clone_into(&mut self.boxes);
        self.frames.clear();
        let frame = |pose: &VehiclePose| Keyframe {
            time: pose.time,
            position: pose.position,
            forward: math2d::direction(pose.heading),
            spread: Vec2::new(pose.spread_across, pose.spread_along),
            slope: pose.slope,
        };
        self.frames.extend(poses.first().map(frame));
        for pair in poses.windows(2).take(MAX_FRAMES) {
            let turn = math2d::turn(pair[0].heading, pair[1].heading);
            let steps = (turn.abs() / MAX_TURN).ceil().max(1.0) as u32;
            let from = frame(&pair[0]);
            let to = frame(&pair[1]);
            for share in (1..steps).map(|step| step as f32 / steps as f32) {
                let forward = math2d::direction(pair[0].heading + turn * share);
                self.frames.push(Keyframe { forward, ..from.lerp(&to, share) });
            }
            self.frames.push(to);
        }
    }

    fn length(&self) -> f32 {
        self.frames.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum()
    }

    /// The nearest that a body comes to one box between two frames, unless it is above or below it.
    fn approach_between(
        &self,
        pair: &[Keyframe; 2],
        part: &VehicleBox,
        leg: &Leg,
        subject: &Subject,
    ) -> Option<Approach> {
        let height = subject.height;
        let [first, last] = cut(pair, leg.start, leg.end);
        let from = leg.at(first.time);
        let to = leg.at(last.time);
        let part = &tilt::upright(part, pair[0].slope, height);
        let half_size = part.half_size.xz();
        let a = first.local(from.xz(), part);
        let b = last.local(to.xz(), part);
        let share = closest(a, b, half_size);
        let point = a.lerp(b, share);
        let frame = first.lerp(&last, share);
        let position = from.lerp(to, share);
        let ground = frame.position.y + frame.slope.dot(point + part.center.xz());
        let rise = ground + part.center.y - position.y - height / 2.0;
        if rise.abs() > part.half_size.y + height / 2.0 {
            return None;
        }
        let gap = math2d::rectangle_distance(point, half_size) - subject.radius;
        let outward = (point.abs() - half_size).max(Vec2::ZERO).normalize_or(Vec2::X);
        let room = subject.room((outward * frame.spread).length());
        let damage = if gap < 0.0 { self.damage } else { 0.0 };
        Some(Approach { position, time: frame.time, gap, room, damage, ..Approach::default() })
    }

    /// The pairs of frames that cover a span of time.
    #[inline]
    fn pairs(&self, start: f32, end: f32) -> impl Iterator<Item = &[Keyframe; 2]> {
        let first = self.frames.partition_point(|frame| frame.time < start).saturating_sub(1);
        self.frames[first..].array_windows().take_while(move |[from, _]| from.time <= end)
    }
}

impl Geometry for Sweep {
    fn check(&self) -> Result<()> {
        check::range("damage", self.damage, 0.0..=MAX_DAMAGE, "")?;
        check::count("poses", self.frames.len(), MAX_FRAMES)?;
        check::count("boxes", self.boxes.len(), MAX_BOXES)?;
        for part in &self.boxes {
            check::vector("boxes.center", part.center, MAX_REACH, "m")?;
            check::vector("boxes.half_size", part.half_size, MAX_REACH, "m")?;
            check::range("boxes.half_size", part.half_size.min_element(), 0.0..=MAX_REACH, "m")?;
        }
        for frame in &self.frames {
            check::range("poses.time", frame.time, 0.0..=MAX_TIME, "s")?;
            check::position("poses.position", frame.position)?;
            // In a frame that was read from a file it may have any length.
            if !(0.5..=1.01).contains(&frame.forward.length_squared()) {
                return Err(Error::invalid("poses.heading", "must be finite"));
            }
            check::range("poses.slope", frame.slope.length(), 0.0..=MAX_SLOPE, "")?;
            for spread in frame.spread.to_array() {
                check::range("poses.spread", spread, 0.0..=check::MAX_COORDINATE, "m")?;
            }
        }
        if !self.frames.is_sorted_by(|a, b| a.time <= b.time) {
            return Err(Error::invalid("poses", "must be in rising order of time"));
        }
        check::range("the length of poses", self.length(), 0.0..=MAX_LENGTH, "m")
    }

    fn ground_area(&self) -> f32 {
        let width = 2.0 * VehicleBox::reach(&self.boxes);
        (self.length() + width) * width
    }

    fn reach(&self) -> Bounds {
        let reach = VehicleBox::reach(&self.boxes) + FRINGE;
        let grounds = self.frames.iter().map(|frame| Bounds::around(frame.position.xz(), reach));
        grounds.fold(Bounds::default(), Bounds::union)
    }

    fn span(&self) -> (f32, f32) {
        (0.0, self.frames.last().map_or(0.0, |frame| frame.time))
    }

    fn source(&self, time: f32) -> Option<Vec3> {
        let ground = self.pairs(time, time).next().map(|pair| cut(pair, time, time)[0].position);
        let ground = ground.or(self.frames.last().map(|frame| frame.position))?;
        Some(ground + Vec3::Y * self.boxes.first()?.center.y)
    }

    fn top_speed(&self) -> f32 {
        let moving = self.frames.windows(2).filter(|pair| pair[1].position != pair[0].position);
        let speed = |pair: &[Keyframe]| {
            pair[0].position.distance(pair[1].position) / (pair[1].time - pair[0].time)
        };
        moving.map(speed).fold(0.0, f32::max)
    }

    fn gap(&self, point: Vec3) -> f32 {
        let point = point.xz();
        let gaps = self.frames.windows(2).flat_map(|pair| {
            self.boxes.iter().map(move |part| {
                let from = pair[0].local(point, part);
                let to = pair[1].local(point, part);
                let half_size = part.half_size.xz();
                math2d::rectangle_distance(from.lerp(to, closest(from, to, half_size)), half_size)
            })
        });
        gaps.fold(f32::INFINITY, f32::min)
    }

    fn fixed_position(&self) -> Option<Vec3> {
        None
    }

    fn stamp(&self, job: &Stamping, scratch: &mut Stamper, out: &mut Raster) {
        scratch.stretches.stamp(&self.frames, &self.boxes, job, out);
    }

    fn approach(&self, leg: &Leg, subject: &Subject) -> Option<Approach> {
        let mut worst = None;
        for part in &self.boxes {
            // Measuring the likeliest stretch first spares measuring most of the others.
            let mut bounds = ArrayVec::<_, STRETCHES_AT_ONCE>::new();
            let mut pairs = self.pairs(leg.start, leg.end);
            loop {
                bounds.clear();
                let next = pairs.by_ref().take(STRETCHES_AT_ONCE);
                next.for_each(|pair| {
                    bounds.push((least_closeness(pair, part, leg, subject), pair))
                });
                let likeliest = bounds.iter().reduce(|a, b| if b.0 < a.0 { b } else { a });
                let Some(first) = likeliest else { break };
                let others = bounds.iter().filter(|it| !std::ptr::eq(it.1, first.1));
                for &(least, pair) in [first].into_iter().chain(others) {
                    if may_be_worse(least, worst.as_ref()) {
                        let new = self.approach_between(pair, part, leg, subject);
                        worst = worse(worst, new);
                    }
                }
                if !bounds.is_full() {
                    break;
                }
            }
        }
        worst
    }

    fn outlines(&self, keepout: &Keepout, each: &mut dyn FnMut(Outline)) {
        let Keepout { from, until, ref subject, share } = *keepout;
        let mut pairs = self.pairs(from, until);
        let Some(begin) = pairs.next() else { return };
        let first = cut(begin, from, until)[0];
        let last = cut(pairs.last().unwrap_or(begin), from, until)[1];
        let middle = first.lerp(&last, 0.5);
        let forward = middle.forward.normalize_or(first.forward);
        let travel = math2d::seen_along((last.position - first.position).xz(), forward).abs();
        let room = middle.spread.map(|spread| subject.radius + share * subject.room(spread));
        for part in &self.boxes {
            let center = middle.position.xz() + math2d::placed_along(part.center.xz(), forward);
            each(Outline::Box {
                center,
                forward,
                half_size: part.half_size.xz() + travel / 2.0 + room,
            });
        }
    }

    fn distance_at(&self, time: f32, feet: Vec3, subject: &Subject) -> f32 {
        let next = self.frames.partition_point(|frame| frame.time < time);
        let around = &self.frames[next.saturating_sub(1)..self.frames.len().min(next + 1)];
        let path = around.iter().map(|frame| Bounds::around(frame.position.xz(), 0.0));
        let Bounds { min, max } = path.fold(Bounds::default(), Bounds::union);
        let apart = (min - feet.xz()).max(feet.xz() - max).max(Vec2::ZERO).length();
        apart
            - VehicleBox::reach(&self.boxes)
            - subject.height
            - subject.radius
            - subject.room(f32::MAX)
    }

    /// Each part lies between two frames.
    fn near_parts(&self, leg: &Leg, subject: &Subject, each: &mut dyn FnMut(&Leg)) {
        let ground = leg.ground();
        let size = VehicleBox::reach(&self.boxes) + subject.radius;
        for [first, last] in self.pairs(leg.start, leg.end) {
            let lean = if first.slope == Vec2::ZERO { 0.0 } else { subject.height };
            let reach = size + lean + subject.room(first.spread.max(last.spread).max_element());
            let path = Bounds::between(first.position.xz(), last.position.xz());
            let apart = (path.min - ground.max).max(ground.min - path.max).max(Vec2::ZERO);
            if apart.length_squared() <= reach * reach {
                // Short of the frames themselves, so that the pairs beside are not measured again.
                let inset = (last.time - first.time) * INSET;
                leg.cut(first.time + inset, last.time - inset).inspect(&mut *each);
            }
        }
    }
}

/// About the least [`Approach::closeness`] between two frames. It is below 0 if there may be a hit.
#[inline]
fn least_closeness(pair: &[Keyframe; 2], part: &VehicleBox, leg: &Leg, subject: &Subject) -> f32 {
    let [first, last] = pair;
    let part = &tilt::upright(part, first.slope, subject.height);
    let (a, b) = if leg.from == leg.to {
        (first.local(leg.from.xz(), part), last.local(leg.from.xz(), part))
    } else {
        let [first, last] = cut(pair, leg.start, leg.end);
        (first.local(leg.at(first.time).xz(), part), last.local(leg.at(last.time).xz(), part))
    };
    let beyond = a.min(b).max(-a.max(b)).max(Vec2::ZERO) - part.half_size.xz();
    let apart = beyond.max(Vec2::ZERO);
    let distance = apart.length();
    let spread = first.spread.max(last.spread);
    let (gap, spread) = if distance > 0.0 {
        (distance, (apart * spread).length() / distance)
    } else {
        (beyond.max_element(), spread.x)
    };
    (gap - subject.radius) / subject.room(spread).max(f32::MIN_POSITIVE)
}

/// Whether a stretch with this `least` closeness is worth measuring.
#[inline]
fn may_be_worse(least: f32, worst: Option<&Approach>) -> bool {
    match worst.map(Approach::closeness) {
        None => least < 1.0,
        Some(hit @ ..0.0) => least < hit * (1.0 + SAME_DEPTH) - SAME_DEPTH,
        Some(miss) => least < (miss - SAME_MISS).clamp(0.0, 1.0),
    }
}

fn worse(old: Option<Approach>, new: Option<Approach>) -> Option<Approach> {
    new.filter(|new| old.is_none_or(|old| new.closeness() < old.closeness())).or(old)
}

/// A pair of frames, cut to a span of time.
#[inline]
fn cut(&[first, last]: &[Keyframe; 2], start: f32, end: f32) -> [Keyframe; 2] {
    let duration = (last.time - first.time).max(f32::MIN_POSITIVE);
    let at = |time: f32| first.lerp(&last, ((time - first.time) / duration).clamp(0.0, 1.0));
    [
        if start > first.time { at(start) } else { first },
        if end < last.time { at(end) } else { last },
    ]
}

/// The share of the way from `a` to `b` at which it is nearest to a rectangle around the origin.
fn closest(a: Vec2, b: Vec2, half_size: Vec2) -> f32 {
    let way = b - a;
    let (enter, leave) = math2d::rectangle_span(a, way, half_size);
    if enter <= leave {
        return enter.midpoint(leave).clamp(0.0, 1.0);
    }
    // A line that misses is nearest to the corner that leans its way.
    let toward_line = way.perp() * way.perp().dot(a);
    math2d::closest_share(a, b, half_size.copysign(toward_line))
}

/// The stored form of a sweep with slopes. A frame's has none, so they follow in a list.
pub(super) mod with_slopes {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Sweep, Vec2};

    pub(in crate::danger) fn serialize<S: Serializer>(
        sweep: &Sweep,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        (sweep, sweep.frames.iter().map(|frame| frame.slope).collect::<Vec<_>>()).serialize(to)
    }

    pub(in crate::danger) fn deserialize<'a, D: Deserializer<'a>>(
        from: D,
    ) -> Result<Sweep, D::Error> {
        let (mut sweep, slopes) = <(Sweep, Vec<Vec2>)>::deserialize(from)?;
        sweep.frames.iter_mut().zip(slopes).for_each(|(frame, slope)| frame.slope = slope);
        Ok(sweep)
    }
}
