//! An agent's state, and the order in which it thinks.

use glam::{Vec3, Vec3Swizzles};

use super::choose::Chooser;
use super::evade::Evading;
use super::profile::{Evasion, Perception, Tuning};
use super::senses::Mind;
use super::situation::Claim;
use super::task::Task;
use super::{Advice, Behavior, Commons, Event, EventKind, Order, Situation};
use crate::danger::{DangerView, Subject};
use crate::flat::Bounds;
use crate::plan::{Cursor, Mover, Route, Waypoint};
use crate::{AgentId, ProfileId, random};

/// How often an agent with a threat nearby thinks, in seconds.
pub(super) const ALERT_PERIOD: f64 = 0.1;
/// Clocks are sums of rounded frame times, so a deadline counts as met this much early, in seconds.
pub(super) const CLOCK_SLACK: f64 = 1e-4;
/// An agent minds threats at least this near, in meters: about as far as it flees.
const WATCH: f32 = 10.0;
/// It looks around again when it has moved this far, in meters.
const WATCH_SLACK: f32 = 2.0;

/// A route and how far along it a body is.
#[derive(Clone, Debug, Default)]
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
#[derive(Clone, Debug, Default)]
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

#[derive(Clone, Debug)]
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
    pub(super) wake: f64,
    /// The ground on which changes concern it, and where it stood when that was set.
    pub(super) watch: (Bounds, Vec3),
}

/// One agent's turn in an update.
pub(super) struct Turn<'a> {
    pub id: AgentId,
    pub tuning: &'a Tuning,
    pub world: &'a Situation<'a>,
    pub commons: &'a mut Commons,
}

impl Turn<'_> {
    pub fn tell(&mut self, kind: EventKind) {
        self.commons.events.push(Event { agent: self.id, kind });
    }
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
            wake: f64::MIN,
            watch: (Bounds::default(), position),
        }
    }

    /// Thinks if there is cause to, and gives this frame's advice.
    pub fn update(
        &mut self,
        id: AgentId,
        tuning: &Tuning,
        world: &Situation,
        commons: &mut Commons,
    ) {
        let turn = &mut Turn { id, tuning, world, commons };
        let moved = self.position.distance_squared(self.watch.1) > WATCH_SLACK * WATCH_SLACK;
        if moved || world.now + CLOCK_SLACK >= self.wake || self.has_strayed(tuning) {
            self.think(turn);
        }
        self.advise(turn);
    }

    fn think(&mut self, turn: &mut Turn) {
        let (tuning, now) = (turn.tuning, turn.world.now);
        self.born = self.born.min(now);
        self.wake = f64::INFINITY;
        let pace =
            if self.task.order == Order::None { self.velocity.length() } else { tuning.body.speed };
        let look_ahead = tuning.dodge.look_ahead.max(tuning.flee_vehicle.look_ahead);
        self.watch =
            (Bounds::around(self.position.xz(), WATCH.max(pace * look_ahead)), self.position);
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
        self.wake = f64::MIN;
        self.task.stale = true;
        if let Some(evading) = &mut self.evading {
            evading.stale = true;
        }
    }

    pub fn watches(&self, ground: Bounds) -> bool {
        self.watch.0.overlaps(ground)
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
        if self.watches(ground) || self.task.is_blocked() || legs.any(crosses) {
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

    pub(super) fn has_strayed(&self, tuning: &Tuning) -> bool {
        let trip = self.trip();
        trip.cursor.stray(&trip.route, self.position) > tuning.planning.stray_distance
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

    pub fn claim(&self, id: AgentId) -> Option<Claim> {
        let evading = self.evading.as_ref()?;
        let refuge = self.plan.route.destination().filter(|_| evading.tail == 0);
        Some(Claim { agent: id, position: self.position, refuge })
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
