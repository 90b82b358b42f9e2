//! One agent's way through a crowd: what it decides when it looks around, and keeps to until then.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::contact::{Brakes, Limits};
use super::holdup::{Findings, Holdup};
use super::neighbors::{MAX_NEAR, Neighbor, Neighbors, Signal, Who};
use super::precedence::{self, Chooser, IN_THE_WAY};
use super::rank::{Need, Rank};
use super::surroundings::{Purpose, Surroundings};
use super::swerve;
use super::turns::{Line, Ticket};
use crate::agent::explain::Delay;
use crate::agent::path::PathFollower;
use crate::agent::wake::has_come;
use crate::nav::Floor;

/// How often an agent looks around, in seconds, and how often while all is clear.
const PERIOD: f32 = 0.1;
const CALM_PERIOD: f32 = 0.2;
/// Agents take so many turns within a period, so that they look around in different frames.
const PHASES: u32 = 6;
/// Others are heeded within this many seconds of running, but within at least this many meters of
/// its skin and at most this many.
const RANGE: f32 = 1.1;
const RANGES: (f32, f32) = (3.5, 12.0);
/// Meetings count for at most this many seconds, for this many while it stands, and for this many
/// beyond a corner and beyond the end of its route.
const HORIZON: f32 = 1.8;
const STANDING_HORIZON: f32 = 1.0;
const BEYOND_CORNER: f32 = 0.35;
const BEYOND_END: f32 = 0.1;
/// It keeps an eye on its route for this many seconds after it was put off it.
const DISPLACED_FOR: f64 = 0.5;
/// One that has stepped aside stays there while another passes within this many meters.
const PASSING: f32 = 2.3;
/// A hunter this near its player makes nobody give way, in meters.
const CLOSING_IN: f32 = 2.0;
/// It is as near as it can get to a body or to a place to wait at this gap, in meters.
const BESIDE: f32 = 0.2;
/// A place to hold is the same one within this many meters.
const SAME_PLACE: f32 = 0.5;
/// The share of its top speed at which it backs out of a place where only one fits.
const RETREAT: f32 = 0.85;
/// The share of its change of velocity that is left while it must brake hard.
const TURNING_WHILE_BRAKING: f32 = 0.3;
/// It may slide along an edge that the grid shows this much too near, in meters.
const EDGE_ERROR: f32 = 0.01;
/// The share of its speed with which it then leaves that edge.
const OFF_EDGE: f32 = 0.3;

type Near<'a> = [(Who, &'a Neighbor)];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Avoidance {
    look_at: f64,
    /// Those that it could touch before it looks again.
    close: ArrayVec<Who, MAX_NEAR>,
    /// The velocity that it has chosen in place of its route's.
    choice: Option<Vec2>,
    /// The velocity at which it backs out of a place where only one fits.
    retreat: Option<Vec2>,
    displaced_until: f64,
    pub signal: Signal,
    line: Line,
    /// When it set off, or last let others go first.
    since: Option<f64>,
    holdup: Holdup,
    /// Where it last waited or arrived.
    holds_at: Option<Vec3>,
    is_beside_goal: bool,
    /// Whether it has stepped aside, and others are still passing.
    lets_pass: bool,
    /// Whether there is danger right beside it, so that it only brakes for others.
    is_wary: bool,
    /// When another last needed it to step aside.
    pub needed_at: Option<f64>,
    /// Until when the game has declined that.
    pub declined_until: Option<f64>,
}

impl Avoidance {
    #[inline]
    pub fn is_due(&self, now: f64) -> bool {
        has_come(self.look_at, now)
    }

    /// Has it look around in this update, as it has a new route.
    pub fn route_changed(&mut self) {
        self.look_at = 0.0;
        self.line.route_changed();
    }

    /// Whether it has looked around, so that its signal holds.
    pub fn is_at_work(&self) -> bool {
        self.since.is_some()
    }

    pub fn is_displaced(&self, now: f64) -> bool {
        now < self.displaced_until
    }

    pub fn is_in_crowd(&self) -> bool {
        !self.close.is_empty()
    }

    /// Whether [`Self::steer`] has anything to do.
    #[inline]
    pub fn may_interfere(&self) -> bool {
        self.is_in_crowd()
            || self.choice.or(self.retreat).is_some()
            || self.line.waits
            || self.line.speed_limit.is_some()
    }

    /// Whether it is as near to its goal as a body that stands there allows.
    pub fn is_beside_goal(&self) -> bool {
        self.is_beside_goal
    }

    #[inline]
    pub fn is_held_up(&self) -> bool {
        self.holdup.is_sure()
    }

    pub fn ticket(&self) -> Option<&Ticket> {
        self.line.ticket.as_ref()
    }

    pub fn delay(&self) -> Option<Delay> {
        if self.line.waits {
            Some(Delay::TakingTurns)
        } else if self.is_held_up() {
            Some(Delay::HeldUp)
        } else {
            self.choice.or(self.retreat).map(|_| Delay::GivingWay)
        }
    }

    /// It is no longer on its way anywhere.
    pub fn rest(&mut self) {
        if self.is_at_work() {
            let Self { needed_at, declined_until, .. } = *self;
            *self = Self { needed_at, declined_until, ..Self::default() };
        }
    }

    /// Looks around, and chooses how to go on. `wanted` is its route's velocity.
    #[inline(never)] // A profile shows it as a stage.
    pub fn look(&mut self, around: &Surroundings, path: &PathFollower, wanted: Vec2) -> Findings {
        let Surroundings { own, body, now, slot, crowd, .. } = *around;
        let range = (body.speed * RANGE).clamp(own.radius + RANGES.0, RANGES.1);
        let near = &crowd.neighbors.near(slot, own, range);
        let brakes = Brakes::new(body.acceleration, around.dt);
        let could_touch = |other: &Neighbor| {
            let speed = other.velocity.length();
            let stopping = brakes.distance_for(body.speed) + brakes.distance_for(speed);
            own.gap(other) < (body.speed + speed) * CALM_PERIOD + stopping
        };
        self.close.clear();
        self.close.extend(near.iter().filter(|it| could_touch(it.1)).map(|it| it.0));

        let occupant = around.occupant_of_goal(path, near);
        self.is_beside_goal = occupant.is_some_and(|it| own.gap(it.1) < BESIDE);
        let is_passing = |it: &Neighbor| it.is_on_its_way() && own.gap(it) < PASSING;
        self.lets_pass = around.purpose == Purpose::Aside && near.iter().any(|it| is_passing(it.1));
        if self.lets_pass {
            self.needed_at = Some(now);
        }
        let need = self.need(around, path, wanted, near);
        let (rank, ahead) = self.take_rank(around, need, wanted.normalize_or_zero(), near);
        let wanted = self.paced(wanted, own, brakes);

        let can_be_held = need != Need::Holding && self.retreat.is_none() && self.is_in_crowd();
        let corner = path.ahead().first().filter(|_| can_be_held).map(|it| it.position);
        if self.holdup.watch(own.position, corner, wanted.length(), PERIOD) {
            self.since = Some(now);
        }
        let last = self.choice.unwrap_or(wanted);
        let holds = need == Need::Holding;
        let is_pushed =
            rank.is_passed_on() && self.retreat.is_none() && (holds || last.dot(wanted) < 0.0);
        let way = if is_pushed {
            last
        } else if holds {
            wanted
        } else {
            ahead
        }
        .normalize_or_zero();
        let horizon = horizon(own, path, wanted);
        self.signal =
            Signal { intent: wanted, way, horizon, rank, is_held: self.holdup.has_begun() };

        let is_hemmed_in = self.line.is_inside() || self.retreat.is_some();
        let chooser = Chooser { body: own, signal: self.signal, is_hemmed_in };
        let is_aim = |who| occupant.is_some_and(|it| it.0 == who) || around.quarry == Some(who);
        let regard = |&(who, other): &(Who, &Neighbor)| {
            chooser.regard(other, self.line.follows(&crowd.tickets, own, who, other))
        };
        let others: ArrayVec<_, MAX_NEAR> =
            near.iter().filter(|it| !is_aim(it.0)).filter_map(regard).collect();
        let makes_way = holds || rank.is_passed_on();
        let swerve = swerve::find(around, need, makes_way, [wanted, ahead, last], &others);
        self.choice = swerve.velocity;
        self.is_wary = swerve.met_danger && need != Need::Endangered;
        self.signal.intent = self.choice.unwrap_or(wanted);
        self.look_at =
            next_look(slot, if self.may_interfere() { PERIOD } else { CALM_PERIOD }, now);
        self.holdup.findings(own, &self.signal, wanted, near)
    }

    /// Its rank, and the direction that it is to go in: its `route`'s, unless it must back out.
    fn take_rank(
        &mut self,
        around: &Surroundings,
        need: Need,
        route: Vec2,
        near: &Near,
    ) -> (Rank, Vec2) {
        let Surroundings { own, body, now, slot, .. } = *around;
        let rank = Rank::new(need, *self.since.get_or_insert(now), slot);
        let presses = |other: &Neighbor| {
            Some((precedence::inherited(own, self.signal.rank, other)?, other.signal.way))
        };
        let pressers = near.iter().filter_map(|it| presses(it.1));
        let (passed_on, way) = pressers.min_by_key(|it| it.0).filter(|it| it.0 < rank).unzip();
        let is_cornered = |way: &Vec2| way.dot(route) <= 0.0 && around.is_narrow(own.position);
        let back = way.filter(is_cornered).or(self.line.must_back_out().then_some(-route));
        self.retreat = back.map(|way| way * body.speed * RETREAT);
        (passed_on.unwrap_or(rank), back.unwrap_or(route))
    }

    /// Why it needs to get on, once it has seen whether it is its turn.
    fn need(
        &mut self,
        around: &Surroundings,
        path: &PathFollower,
        wanted: Vec2,
        near: &Near,
    ) -> Need {
        let next = path.ahead().first().or(path.route.points.last()).map(|it| it.position);
        if wanted == Vec2::ZERO || self.is_beside_goal {
            self.holds_at = next;
        } else if around.purpose == Purpose::Travel {
            self.holds_at = None;
        }
        self.holds_at.take_if(|place| next.is_none_or(|it| it.distance(*place) > SAME_PLACE));
        let is_endangered = around.is_endangered();
        let closes_in =
            near.iter().any(|it| around.quarry == Some(it.0) && around.own.gap(it.1) < CLOSING_IN);
        if around.purpose == Purpose::Aside
            || !is_endangered && (self.holds_at.is_some() || closes_in)
        {
            self.line = Line::default();
            return Need::Holding;
        }
        let is_displaced = self.is_displaced(around.now);
        let Surroundings { own, body, now, slot, .. } = *around;
        let walker = (slot, own.radius, body.speed);
        self.line.look_ahead(
            around.danger.floor(),
            walker,
            own.position,
            path.ahead(),
            is_displaced,
            now,
        );
        self.line.take_turn(&around.crowd.tickets, &around.crowd.neighbors, own, is_endangered);
        if self.line.waits && !self.line.is_inside() {
            Need::Holding
        } else if is_endangered {
            Need::Endangered
        } else if self.line.is_inside() {
            Need::Passing
        } else {
            Need::Traveling
        }
    }

    /// A route's velocity, slowed so as to wait for its turn or beside its goal.
    #[inline]
    fn paced(&self, wanted: Vec2, own: &Neighbor, brakes: Brakes) -> Vec2 {
        if let Some(retreat) = self.retreat {
            return retreat;
        }
        match self.line.room_to_wait(own.position, own.radius) {
            _ if self.is_beside_goal || self.lets_pass => Vec2::ZERO,
            Some(meters) if meters < BESIDE => Vec2::ZERO,
            Some(meters) => wanted.clamp_length_max(brakes.speed_for(meters)),
            None => self.line.speed_limit.map_or(wanted, |it| wanted.clamp_length_max(it)),
        }
    }

    /// The velocity for this frame, in place of its route's.
    #[inline]
    pub fn steer(
        &mut self,
        wanted: Vec2,
        own: &Neighbor,
        neighbors: &Neighbors,
        brakes: Brakes,
        floor: Floor,
        now: f64,
    ) -> Vec2 {
        let mut velocity = self.choice.unwrap_or_else(|| self.paced(wanted, own, brakes));
        let limits = &mut Limits::default();
        self.find_limits(own, neighbors, brakes, velocity, limits);
        // The way back is not on its route.
        let is_limited = !limits.allow(velocity) || limits.are_broken() || self.retreat.is_some();
        if is_limited {
            if limits.are_broken() {
                // Its acceleration goes to braking, not to turning.
                velocity = own
                    .velocity
                    .lerp(velocity, TURNING_WHILE_BRAKING)
                    .clamp_length_max(velocity.length());
            }
            let slowed = if self.retreat.is_some() { Vec2::ZERO } else { limits.slow(velocity) };
            let edge = floor.nearest_edge(own.position, own.radius + IN_THE_WAY);
            if let Some((away, distance)) = edge {
                limits.keep_from_edge(away, distance - own.radius + EDGE_ERROR, brakes);
            }
            // The grid may refuse a slide right along an edge, so one that leaves it is tried too.
            let outward = edge.map(|(away, _)| away * velocity.length() * OFF_EDGE);
            let slid = limits.apply(velocity);
            let mut slides =
                Some(slid).into_iter().chain(outward.map(|it| limits.apply(slid + it)));
            let is_open = |slide: &Vec2| !self.is_wary && swerve::is_open(floor, own, *slide / 2.0);
            velocity = slides.find(is_open).unwrap_or(slowed).clamp_length_max(velocity.length());
        }
        if is_limited || self.choice.is_some() {
            self.displaced_until = now + DISPLACED_FOR;
        }
        velocity
    }

    /// Slows a velocity whose direction is not the agent's to choose.
    pub fn brake(
        &self,
        velocity: Vec2,
        own: &Neighbor,
        neighbors: &Neighbors,
        brakes: Brakes,
    ) -> Vec2 {
        let limits = &mut Limits::default();
        self.find_limits(own, neighbors, brakes, velocity, limits);
        limits.slow(velocity)
    }

    #[inline]
    fn find_limits(
        &self,
        own: &Neighbor,
        neighbors: &Neighbors,
        brakes: Brakes,
        velocity: Vec2,
        limits: &mut Limits,
    ) {
        let speed = velocity.length().max(own.velocity.length());
        for other in self.close.iter().filter_map(|&who| neighbors.get(who)) {
            limits.keep_off(own, other, brakes, speed);
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.holds_at.iter_mut().for_each(|place| *place += by);
        self.holdup.shift(by);
        self.line.shift(by);
    }
}

fn next_look(slot: u32, period: f32, now: f64) -> f64 {
    let period = f64::from(period);
    let phase = f64::from(slot % PHASES) / f64::from(PHASES);
    // One that looks a hair early has had its turn.
    ((now / period - phase + 0.1).floor() + 1.0 + phase) * period
}

/// For how many seconds a body may keep a velocity that leads along its route.
fn horizon(own: &Neighbor, path: &PathFollower, wanted: Vec2) -> f32 {
    let Some((next, rest)) = path.ahead().split_first().filter(|_| wanted != Vec2::ZERO) else {
        return STANDING_HORIZON;
    };
    let seconds = next.position.xz().distance(own.position.xz()) / wanted.length().max(1.0);
    (seconds + if rest.is_empty() { BEYOND_END } else { BEYOND_CORNER }).min(HORIZON)
}
