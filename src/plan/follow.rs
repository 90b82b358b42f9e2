//! Steers a body along a route. Advice and the rollouts that evaluate a route both come from here,
//! so what was evaluated is what happens.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Mover, Route, Via, Waypoint};
use crate::nav::Grid;
use crate::util::math2d;

/// A body this close to a waypoint stands on it, in meters.
const ON_POINT: f32 = 0.04;
/// A body that has passed a corner this close by need not go back to it, in meters.
const NEAR_CORNER: f32 = 0.5;
/// A crossing may be begun this far from its start, in meters.
const NEAR_CROSSING: f32 = 0.2;
/// A link has ended this far short of its end, and is left this far outside it, in meters.
const NEAR_LINK_END: f32 = 0.3;
const OFF_LINK: f32 = 3.0;
/// The most that stairs rise in a meter, in meters.
const STEEPEST: f32 = 3.0;
/// A body this far above or below both ends of its leg may be on another floor, in meters.
const OTHER_FLOOR: f32 = 0.5;
/// How far a body may swing wide at a corner, in meters.
const SWING: f32 = 0.12;
/// The same, if it spends most of its acceleration on getting up to speed again.
const DRIFT: f32 = 0.3;
/// The share of its acceleration that a body plans to brake with; the rest absorbs error.
const BRAKING: f32 = 0.85;

/// How far along its route a body is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// The waypoint it is heading for, or waiting at.
    pub next: usize,
    /// When it began the link or move that leads there.
    pub crossing: Option<f32>,
}

/// What a body should do now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Steering {
    Walk(Vec2),
    /// Stand until this time on the route's clock.
    Wait(f32),
    /// Be carried at this velocity until this time on the route's clock.
    Cross(Vec3, f32),
    Arrived,
}

impl Steering {
    /// The velocity, on foot or not.
    pub fn velocity(self) -> Vec3 {
        match self {
            Self::Walk(velocity) => math2d::lift(velocity, 0.0),
            Self::Cross(velocity, _) => velocity,
            Self::Wait(_) | Self::Arrived => Vec3::ZERO,
        }
    }

    /// The velocity, unless the body is being carried.
    #[inline]
    pub fn on_foot(self) -> Option<Vec2> {
        match self {
            Self::Walk(velocity) => Some(velocity),
            Self::Wait(_) | Self::Arrived => Some(Vec2::ZERO),
            Self::Cross(..) => None,
        }
    }
}

impl Cursor {
    /// Steers for the next `dt` seconds, at `time` on the route's clock.
    pub fn steer(&mut self, route: &Route, body: &Mover, time: f32, dt: f32) -> Steering {
        let points = &route.points[..];
        while let Some(target) = points.get(self.next) {
            let before = points[self.next.saturating_sub(1)];
            if let Some(began) = self.crossing
                && let Some(duration) = before.crossing_time(target, body.speed)
            {
                let span = target.position - before.position;
                if time < began + duration {
                    return Steering::Cross(span / duration, began + duration);
                }
                let rest = target.position - body.position;
                if matches!(before.via, Via::Link { .. }) && is_still_on_link(span, rest) {
                    let seconds = duration * rest.length() / span.length();
                    return Steering::Cross(rest / seconds.max(dt), time + seconds);
                }
                self.crossing = None;
            }
            let to = (target.position - body.position).xz();
            let distance = to.length();
            let onward = points.get(self.next + 1);
            let passed = to.dot((target.position - before.position).xz()) <= 0.0;
            let there = match target.via.duration() {
                Some(_) => distance < NEAR_CROSSING || self.next == 0,
                None => distance < ON_POINT || passed && (distance < NEAR_CORNER || self.next == 0),
            };
            match onward {
                Some(_) if there && time >= target.leave => {
                    self.crossing = target.via.duration().map(|_| time);
                    self.next += 1;
                }
                Some(_) if distance < ON_POINT || there && self.next == 0 => {
                    return Steering::Wait(target.leave);
                }
                None if distance < ON_POINT => break,
                _ => {
                    let top = body.speed.min(target.speed);
                    let brake = body.acceleration * BRAKING;
                    let braking_distance = top * (top / (2.0 * brake) + dt);
                    if distance > braking_distance {
                        return Steering::Walk(to / distance * top);
                    }
                    let early = time + distance / top < target.leave;
                    let ahead = &points[self.next..];
                    let exit = if early { 0.0 } else { exit_speed(to / distance, ahead, body) };
                    // Solves v² = exit² + 2a(distance - v·dt/2), so that a long frame does not overshoot.
                    let lag = brake * dt / 2.0;
                    let mut speed = (lag * lag + exit * exit + 2.0 * brake * distance).sqrt() - lag;
                    if exit == 0.0 && dt > 0.0 {
                        speed = speed.min(distance / dt);
                    }
                    return Steering::Walk(to / distance * speed.min(top));
                }
            }
        }
        Steering::Arrived
    }

    /// For how many steps a body that runs straight at its waypoint surely need not slow down.
    pub fn steady_steps(&self, route: &Route, body: &Mover, step: f32) -> u32 {
        let Some(target) = route.points.get(self.next) else { return 0 };
        let speed = body.velocity.xz().length();
        let braking = speed * speed / (2.0 * body.acceleration * BRAKING) + speed * step;
        let free = (target.position - body.position).xz().length() - braking.max(NEAR_CORNER);
        if speed < 0.99 * body.speed.min(target.speed) { 0 } else { (free / (speed * step)) as u32 }
    }

    /// The leg that a body should be on, unless it is being carried.
    pub fn segment(&self, route: &Route) -> Option<Segment> {
        let to = route.points.get(self.next).filter(|_| self.crossing.is_none())?.position;
        Some(Segment { from: route.points[self.next.saturating_sub(1)].position, to })
    }
}

/// One leg of a route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub from: Vec3,
    pub to: Vec3,
}

impl Segment {
    /// Whether a body is more than `distance` meters from it, or has fallen off its floor.
    #[inline]
    pub fn is_left(self, grid: &Grid, position: Vec3, distance: f32) -> bool {
        let Self { from, to } = self;
        let nearest = from.lerp(to, math2d::closest_share(from.xz(), to.xz(), position.xz())).xz();
        // A leg may run over stairs or a hump, so only a whole floor's difference counts.
        let outside = (position.y - from.y.max(to.y)).max(from.y.min(to.y) - position.y);
        // Near either end the floor's height is known, so a body that has fallen is soon missed.
        let sunk = |end: Vec3| end.y - position.y - STEEPEST * end.xz().distance(position.xz());
        let stray =
            nearest.distance(position.xz()).max(outside - 1.5).max(sunk(from)).max(sunk(to));
        let is_cut_off = |cell| grid.walk(cell, position.xz(), nearest, 0.0).1 < 1.0;
        stray > distance || outside > OTHER_FLOOR && grid.cell_at(position).is_some_and(is_cut_off)
    }
}

/// Whether a body has yet to get to the end of a link, given the ways there from its start and from
/// the body. One that is far from the link has fallen off, or has been put elsewhere.
fn is_still_on_link(span: Vec3, rest: Vec3) -> bool {
    let length = span.length();
    let is_short = rest.dot(span) > NEAR_LINK_END.min(length / 2.0) * length;
    is_short && rest.distance(span / 2.0) < length / 2.0 + OFF_LINK
}

/// How fast a body may pass the first of some waypoints, and still take those that follow closely.
fn exit_speed(arriving: Vec2, points: &[Waypoint], body: &Mover) -> f32 {
    let brake = body.acceleration * BRAKING;
    let mut speed = body.speed;
    let mut along = 0.0;
    let mut before = arriving;
    for (index, corner) in points.iter().enumerate() {
        let slowing = 2.0 * brake * along;
        let onward = points.get(index + 1).filter(|_| index == 0 || corner.leave == 0.0);
        let Some(onward) = onward else { return speed.min(slowing.sqrt()) };
        let (leaving, length) = (onward.position - corner.position).xz().normalize_and_length();
        let leaving = if length > 0.0 { leaving } else { before };
        let mut there = corner_speed(before, leaving, body);
        if let Via::Link { link, duration } = corner.via
            && link.is_ledge()
        {
            // It cannot brake in the air.
            there = there.min(length / duration);
        }
        speed = speed.min((there * there + slowing).sqrt());
        if index > 0 {
            // Slight turns in a row are one bend, whose radius is its length over its angle.
            let bend = (brake * along / arriving.distance(leaving)).sqrt();
            speed = speed.min(bend.max(corner_speed(arriving, leaving, body)));
        }
        along += length;
        if corner.via != Via::Walk || 2.0 * brake * along >= speed * speed {
            break;
        }
        before = leaving;
    }
    speed
}

/// How fast a body may turn from one direction to another.
fn corner_speed(arriving: Vec2, leaving: Vec2, body: &Mover) -> f32 {
    let cosine = arriving.dot(leaving);
    let sine = if cosine > 0.0 { arriving.perp_dot(leaving).abs() } else { 1.0 };
    let mut speed = ((2.0 * body.acceleration * SWING).sqrt() / sine).min(body.speed);
    // It speeds up as it turns, and drifts outward until it has done both.
    let change = (leaving * body.speed).distance(arriving * speed);
    speed = speed.min(2.0 * body.acceleration * DRIFT / (sine * change));
    if let Some(rate) = body.turn_rate {
        speed = speed.min(2.0 * SWING * rate / (1.0 - cosine).max(0.0));
    }
    speed
}
