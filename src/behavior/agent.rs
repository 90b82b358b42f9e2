//! An agent's state, and the order in which it thinks.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::brain::{Brain, Trip};
use super::gist::Gist;
use super::profile::{Evasion, Perception, ProfileSettings};
use super::wake::Watch;
use super::{Advice, Behavior, Order, Situation, Turn};
use crate::ProfileId;
use crate::danger::{DangerView, Subject};
use crate::plan::{Mover, Segment, Waypoint};
use crate::util::{random, work};

/// How often an agent thinks when a threat concerns it, and when one is only in view, in seconds.
pub(super) const ALERT_PERIOD: f64 = 0.1;
pub(super) const CALM_PERIOD: f64 = 0.5;
/// Clocks are sums of rounded frame times, so a deadline counts as met this much early, in seconds.
pub(super) const CLOCK_SLACK: f64 = 1e-4;
/// Every frame passes over these, so what only thinking needs is kept out of the way, in the brain.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Agent {
    pub profile: ProfileId,
    pub team: u32,
    pub position: Vec3,
    /// Where it was when the claims were made.
    #[serde(skip)]
    pub claimed: Vec3,
    pub velocity: Vec3,
    pub heading: f32,
    /// Whether the game says where it faces. If not, it faces as advised.
    pub heading_observed: bool,
    pub advice: Option<Advice>,
    /// When it was last advised to move.
    pub(super) advised_at: f64,
    pub(super) wake: f64,
    pub(super) watch: Watch,
    #[serde(skip)]
    pub(super) gist: Gist,
    pub brain: Box<Brain>,
}

impl ProfileSettings {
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
            position,
            claimed: position,
            velocity: Vec3::ZERO,
            heading: 0.0,
            heading_observed: false,
            advice: None,
            advised_at: f64::MIN,
            wake: f64::MIN,
            watch: Watch::default(),
            gist: Gist::default(),
            brain: Box::default(),
        }
    }

    /// Looks around and checks its plans. What it may not plan in this turn, it asks for.
    pub fn think(&mut self, turn: &mut Turn) {
        let earlier = self.brain.request.take();
        turn.meter.add(work::TURN);
        self.deliberate(turn);
        if let Some((request, earlier)) = self.brain.request.as_mut().zip(earlier) {
            request.keep_place_of(&earlier);
            request.deep |= earlier.deep;
        }
        self.sum_up();
    }

    fn deliberate(&mut self, turn: &mut Turn) {
        let (tuning, now) = (turn.tuning, turn.world.now);
        self.brain.born.get_or_insert(now);
        self.set_watch(tuning);
        self.perceive(turn);
        if now + CLOCK_SLACK < self.brain.overrides.busy_until {
            return self.sit_out(turn);
        }
        if self.is_committed(now) {
            return self.wake_by(now);
        }
        self.keep_task(turn);
        self.keep_safe(turn);
        self.note_progress(now);
    }

    /// The route that it follows.
    pub(super) fn trip(&self) -> &Trip {
        if self.brain.evading.is_some() { &self.brain.plan } else { &self.brain.task.guide }
    }

    pub fn waypoints(&self) -> &[Waypoint] {
        if self.advice.is_some() { self.trip().ahead() } else { &[] }
    }

    /// Seconds since its route began.
    pub fn route_age(&self, now: f64) -> f32 {
        self.trip().age(now)
    }

    pub(super) fn has_strayed(&self, tuning: &ProfileSettings) -> bool {
        self.is_off(self.trip().lane(), tuning)
    }

    #[inline]
    pub(super) fn is_off(&self, lane: Option<Segment>, tuning: &ProfileSettings) -> bool {
        lane.is_some_and(|lane| lane.stray(self.position) > tuning.planning.stray_distance)
    }

    /// Whether it is in the midst of a link or a move.
    fn is_committed(&self, now: f64) -> bool {
        self.trip().cursor.crossing.is_some()
            || self.brain.evading.as_ref().is_some_and(|it| now < it.locked_until)
    }

    pub(super) fn mover(&self, tuning: &ProfileSettings) -> Mover {
        self.mover_at(
            tuning,
            tuning.body.speed.min(self.brain.overrides.speed_limit.unwrap_or(f32::MAX)),
        )
    }

    /// Its body, with a top speed in m/s.
    #[inline]
    pub(super) fn mover_at(&self, tuning: &ProfileSettings, speed: f32) -> Mover {
        let body = &tuning.body;
        Mover {
            velocity: self.velocity,
            heading: self.heading,
            turn_rate: (body.turn_deg_per_s > 0.0).then(|| body.turn_deg_per_s.to_radians()),
            ..Mover::new(self.position, speed, body.acceleration)
        }
    }

    /// A factor near 1 that this agent keeps for life.
    pub(super) fn quirk(&self, tuning: &ProfileSettings, quirk: Quirk) -> f32 {
        1.0 + tuning.character.variation * random::signed(self.brain.seed, quirk as u64)
    }

    /// The danger map as far as it knows it.
    pub fn view<'a>(&'a self, tuning: &ProfileSettings, world: &Situation<'a>) -> DangerView<'a> {
        let all = tuning.senses.perception == Perception::All;
        self.brain.mind.view(tuning, world).knowing(&self.brain.mind.regards, all)
    }

    /// Whether an agent that was read from a save can be updated.
    pub fn is_valid(&self) -> bool {
        let trip = |it: &Trip| {
            it.route.is_valid() && it.cursor.next <= it.route.points.len() && it.start.is_finite()
        };
        let limit = self.brain.overrides.speed_limit.unwrap_or(0.0);
        let body = Mover {
            velocity: self.velocity,
            heading: self.heading,
            ..Mover::new(self.position, limit, 1.0)
        };
        body.check().is_ok()
            && trip(&self.brain.plan)
            && trip(&self.brain.task.guide)
            && self.brain.request.is_none_or(|it| it.due.is_finite())
            && !matches!(&self.brain.task.order, Order::Follow(path) if !path.is_valid())
    }

    /// Readies a new or restored agent for updates, so that they allocate nothing.
    pub fn make_ready(&mut self) {
        self.brain.reserve();
        self.sum_up();
    }

    pub fn shift(&mut self, by: Vec3) {
        self.position += by;
        self.brain.plan.route.shift(by);
        self.brain.task.shift(by);
        self.brain.mind.shift(by);
        self.brain.evading.iter_mut().for_each(|evading| evading.spot += by);
        self.advice.iter_mut().for_each(|advice| advice.destination += by);
        self.wake = f64::MIN;
    }
}
