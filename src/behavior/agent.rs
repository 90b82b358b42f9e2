//! An agent's state, and the order in which it thinks.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::choose::Chooser;
use super::evade::Evading;
use super::profile::{Evasion, Perception, Tuning};
use super::senses::Mind;
use super::task::Task;
use super::{Advice, Behavior, Claim, Order, Request, Situation, Turn};
use crate::danger::{DangerView, Subject};
use crate::flat::Bounds;
use crate::plan::{Cursor, Errand, Mover, Route, Waypoint};
use crate::{AgentId, ProfileId, ThreatId, random, work};

/// How often an agent thinks when a threat concerns it, and when one is only in view, in seconds.
pub(super) const ALERT_PERIOD: f64 = 0.1;
pub(super) const CALM_PERIOD: f64 = 0.5;
/// Clocks are sums of rounded frame times, so a deadline counts as met this much early, in seconds.
pub(super) const CLOCK_SLACK: f64 = 1e-4;
/// An agent minds threats at least this near, in meters: about as far as it flees.
const WATCH: f32 = 10.0;
/// It looks around again when it has moved this far, in meters.
const WATCH_SLACK: f32 = 2.0;
/// Or when the game has changed its velocity by this much, in m/s.
const SWERVE: f32 = 1.0;
/// A change wakes it at once if it could get there within this many seconds.
const SOON: f32 = 1.0;
/// The waypoints that its routes have room for at first.
const WAYPOINTS: usize = 48;

/// A route and how far along it a body is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trip {
    pub route: Route,
    pub cursor: Cursor,
    /// The world's time when the route's own is zero.
    pub start: f64,
}

impl Trip {
    pub fn restart(&mut self, now: f64) {
        (self.cursor, self.start) = (Cursor::default(), now);
    }

    pub fn age(&self, now: f64) -> f32 {
        (now - self.start) as f32
    }

    pub fn ahead(&self) -> &[Waypoint] {
        self.route.points.get(self.cursor.next..).unwrap_or_default()
    }
}

/// What the game has said about an agent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Overrides {
    pub speed_limit: Option<f32>,
    pub busy_until: f64,
    pub switched_off: Vec<Behavior>,
    pub facts: Vec<(String, f32)>,
}

impl Overrides {
    pub fn fact(&self, name: &str) -> f32 {
        self.facts.iter().find(|fact| fact.0 == name).map_or(0.0, |fact| fact.1)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Agent {
    pub profile: ProfileId,
    pub team: u32,
    pub seed: u64,
    pub born: f64,
    pub position: Vec3,
    pub velocity: Vec3,
    pub heading: f32,
    /// Whether the game says where it faces. If not, it faces as advised.
    pub heading_observed: bool,
    pub overrides: Overrides,
    pub advice: Option<Advice>,
    pub(super) actions: u32,
    /// When it was last advised to move.
    pub(super) advised_at: f64,
    pub(super) mind: Mind,
    pub(super) chooser: Chooser,
    pub(super) task: Task,
    pub(super) evading: Option<Evading>,
    /// The route of `evading`, kept apart from it for the sake of its memory.
    pub(super) plan: Trip,
    /// When each of its moves can next be made.
    pub(super) moves_ready: Vec<f64>,
    pub request: Option<Request>,
    /// Its unfinished search.
    pub errand: Option<Box<Errand>>,
    pub(super) wake: f64,
    pub(super) watch: Watch,
}

/// What an agent set out to watch when it last thought.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Watch {
    /// The ground on which changes concern it.
    pub ground: Bounds,
    /// Where it was, and its velocity.
    from: Vec3,
    velocity: Vec3,
}

impl Tuning {
    /// The settings of `Dodge` or `FleeVehicle`.
    pub(crate) fn evasion(&self, behavior: Behavior) -> &Evasion {
        if behavior == Behavior::FleeVehicle { &self.flee_vehicle } else { &self.dodge }
    }

    /// What the map must be stamped for.
    pub(crate) fn subject(&self) -> Subject {
        let body = Subject { can_crouch: self.body.can_crouch, ..Subject::new(self.body.radius) };
        let wary = |evasion: &Evasion| body.wary(evasion.margin, evasion.caution);
        wary(&self.dodge).max(wary(&self.flee_vehicle))
    }
}

/// The ways in which agents of one profile differ for life.
#[derive(Clone, Copy)]
pub(super) enum Quirk {
    Reaction,
    SpareTime,
    Distance,
}

impl Agent {
    pub fn new(profile: ProfileId, position: Vec3) -> Self {
        Self {
            profile,
            team: 0,
            seed: 0,
            born: f64::INFINITY,
            position,
            velocity: Vec3::ZERO,
            heading: 0.0,
            heading_observed: false,
            overrides: Overrides::default(),
            advice: None,
            actions: 0,
            advised_at: f64::MIN,
            mind: Mind::default(),
            chooser: Chooser::default(),
            task: Task::default(),
            evading: None,
            plan: Trip::default(),
            moves_ready: Vec::new(),
            request: None,
            errand: None,
            wake: f64::MIN,
            watch: Watch::default(),
        }
    }

    /// Whether there is cause to think.
    #[inline]
    pub fn is_due(&self, tuning: &Tuning, now: f64) -> bool {
        let moved = self.position.distance_squared(self.watch.from) > WATCH_SLACK * WATCH_SLACK
            // The game has set it going, maybe toward a threat.
            || self.advice.is_none()
                && !self.mind.regards.is_empty()
                && self.velocity.distance_squared(self.watch.velocity) > SWERVE * SWERVE;
        // One that waits to plan knows that it has strayed.
        moved
            || now + CLOCK_SLACK >= self.wake
            || self.request.is_none() && self.has_strayed(tuning)
    }

    /// Whether it neither has advice nor needs any.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.advice.is_none() && self.task.pursuit.is_none() && !self.has_claim()
    }

    /// Looks around and checks its plans. What it may not plan in this turn, it asks for.
    pub fn think(&mut self, turn: &mut Turn) {
        let earlier = self.request.take();
        turn.meter.add(work::TURN);
        self.deliberate(turn);
        if let Some((request, earlier)) = self.request.as_mut().zip(earlier) {
            request.keep_place_of(&earlier);
            request.deep |= earlier.deep;
        }
    }

    fn deliberate(&mut self, turn: &mut Turn) {
        let (tuning, now) = (turn.tuning, turn.world.now);
        self.born = self.born.min(now);
        self.wake = f64::INFINITY;
        let pace =
            if self.task.order == Order::None { self.velocity.length() } else { tuning.body.speed };
        let look_ahead = tuning.dodge.look_ahead.max(tuning.flee_vehicle.look_ahead);
        let ground = Bounds::around(self.position.xz(), WATCH.max(pace * look_ahead));
        self.watch = Watch { ground, from: self.position, velocity: self.velocity };
        self.perceive(turn);
        if now + CLOCK_SLACK < self.overrides.busy_until {
            return self.sit_out(turn);
        }
        if self.is_committed(now) {
            return self.wake_by(now);
        }
        self.keep_task(turn);
        self.keep_safe(turn);
        self.note_progress(now);
    }

    pub fn wake_by(&mut self, time: f64) {
        self.wake = self.wake.min(time);
    }

    /// Makes it think in the next update, and doubt its plans.
    pub fn unsettle(&mut self) {
        // What it was searching for may no longer be wanted.
        if let Some(errand) = &mut self.errand {
            errand.end_turn();
        }
        self.wake = f64::MIN;
        self.task.stale = true;
        if let Some(evading) = &mut self.evading {
            evading.stale = true;
        }
    }

    /// Whether all the ground that concerns it lies within so many meters.
    #[inline]
    pub fn watches_within(&self, meters: f32) -> bool {
        self.watch.ground.max.x - self.watch.from.x + WATCH_SLACK <= meters
    }

    /// Takes note that a threat's windows have changed on some ground.
    pub fn stamp_changed(&mut self, threat: ThreatId, ground: Bounds, now: f64) {
        if !self.watch.ground.overlaps(ground) {
            return;
        }
        let regard = self.mind.regards.iter().find(|regard| regard.threat == threat);
        let (heeded, near) = (regard.is_some_and(|it| it.weight > 0.0), self.is_near(ground));
        if regard.is_none() || heeded && near {
            self.wake_by(now);
        } else if near || heeded && self.velocity != Vec3::ZERO {
            self.wake_by(now + ALERT_PERIOD);
        }
    }

    /// Whether it could be on some ground in a moment.
    pub(super) fn is_near(&self, ground: Bounds) -> bool {
        ground.overlaps(Bounds::around(self.position.xz(), self.velocity.length() * SOON))
    }

    /// Takes note that the level has changed on some ground.
    pub fn level_changed(&mut self, ground: Bounds) {
        let mut from = self.position;
        let mut legs = self
            .trip()
            .ahead()
            .iter()
            .map(|to| (std::mem::replace(&mut from, to.position), to.position));
        let crosses = |(a, b): (Vec3, Vec3)| {
            Bounds::around(a.xz(), 1.0).union(Bounds::around(b.xz(), 1.0)).overlaps(ground)
        };
        if self.watch.ground.overlaps(ground) || self.task.is_blocked() || legs.any(crosses) {
            self.unsettle();
        }
    }

    /// The route that it follows.
    pub(super) fn trip(&self) -> &Trip {
        if self.evading.is_some() { &self.plan } else { &self.task.guide }
    }

    pub fn waypoints(&self) -> &[Waypoint] {
        if self.advice.is_some() { self.trip().ahead() } else { &[] }
    }

    /// Seconds since its route began.
    pub fn route_age(&self, now: f64) -> f32 {
        self.trip().age(now)
    }

    #[inline]
    pub(super) fn has_strayed(&self, tuning: &Tuning) -> bool {
        let trip = self.trip();
        !trip.route.points.is_empty()
            && trip.cursor.stray(&trip.route, self.position) > tuning.planning.stray_distance
    }

    /// Whether it is in the midst of a link or a move.
    fn is_committed(&self, now: f64) -> bool {
        self.trip().cursor.crossing.is_some()
            || self.evading.as_ref().is_some_and(|it| now < it.locked_until)
    }

    pub(super) fn mover(&self, tuning: &Tuning) -> Mover {
        let body = &tuning.body;
        Mover {
            velocity: self.velocity,
            heading: self.heading,
            turn_rate: (body.turn_deg_per_s > 0.0).then(|| body.turn_deg_per_s.to_radians()),
            ..Mover::new(
                self.position,
                body.speed.min(self.overrides.speed_limit.unwrap_or(f32::MAX)),
                body.acceleration,
            )
        }
    }

    /// A factor near 1 that this agent keeps for life.
    pub(super) fn quirk(&self, tuning: &Tuning, quirk: Quirk) -> f32 {
        1.0 + tuning.character.variation * random::signed(self.seed, quirk as u64)
    }

    /// The danger map as far as it knows it.
    pub fn view<'a>(&'a self, tuning: &Tuning, world: &Situation<'a>) -> DangerView<'a> {
        let all = tuning.senses.perception == Perception::All;
        self.mind.view(tuning, world).knowing(&self.mind.regards, all)
    }

    /// Whether it is avoiding something, or waits to plan.
    #[inline]
    pub fn has_claim(&self) -> bool {
        self.evading.is_some() || self.request.is_some()
    }

    pub fn claim(&self, id: AgentId) -> Claim {
        let evading = self.evading.as_ref();
        let refuge = evading.filter(|it| it.tail == 0).and(self.plan.route.destination());
        Claim { agent: id, position: evading.map(|_| self.position), refuge }
    }

    /// Whether an agent that was read from a save can be updated.
    pub fn is_sound(&self) -> bool {
        let trip = |it: &Trip| {
            it.route.is_sound() && it.cursor.next <= it.route.points.len() && it.start.is_finite()
        };
        let limit = self.overrides.speed_limit.unwrap_or(0.0);
        let body = Mover {
            velocity: self.velocity,
            heading: self.heading,
            ..Mover::new(self.position, limit, 1.0)
        };
        body.check().is_ok()
            && trip(&self.plan)
            && trip(&self.task.guide)
            && self.request.is_none_or(|it| it.due.is_finite())
            && !matches!(&self.task.order, Order::Follow(path) if !path.is_sound())
    }

    /// Sets aside the memory that it is likely to need, so that updates allocate none.
    pub fn reserve(&mut self) {
        self.plan.route.points.reserve(WAYPOINTS);
        self.task.guide.route.points.reserve(WAYPOINTS);
        self.moves_ready.reserve(8);
        self.mind.reserve();
        self.chooser.reserve();
    }

    pub fn shift(&mut self, by: Vec3) {
        self.position += by;
        self.plan.route.shift(by);
        self.task.shift(by);
        self.mind.shift(by);
        self.evading.iter_mut().for_each(|evading| evading.spot += by);
        self.advice.iter_mut().for_each(|advice| advice.destination += by);
        self.wake = f64::MIN;
    }
}
