//! The state that all of an agent's behaviors share.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::advice::Advice;
use super::body::BodyState;
use super::context::Situation;
use super::crowd::Avoidance;
use super::explain::{Delay, Explanation, Reason};
use super::memory::PerceptionMemory;
use super::order::{Order, Overrides};
use super::progress::Progress;
use super::request::PlanRequest;
use super::selection::Selector;
use super::settings::{AgentSettings, Perception};
use super::wake::{ALERT_PERIOD, LANE_VIEW, Wake, has_come};
use crate::danger::DangerView;
use crate::plan::Mover;
use crate::threat::ThreatInfo;
use crate::util::ids::Id;
use crate::util::math2d::Bounds;
use crate::util::random;
use crate::{ProfileId, ThreatId};

/// Ground that an agent could reach within this many seconds is near it.
const SOON: f32 = 1.0;

/// The fields that every update reads come first, to share a few cache lines.
#[derive(Educe, Debug, Serialize, Deserialize)]
#[educe(Clone)]
#[repr(C)]
pub(crate) struct AgentState {
    pub body: BodyState,
    pub wake: Wake,
    pub team: u32,
    pub profile: ProfileId,
    pub advice: Option<Advice>,
    /// How far its advice has taken it since the game last reported it.
    reckoned: Vec3,
    /// When it was last advised to move.
    pub advised_at: Option<f64>,
    /// The last [`Advice::action_id`].
    pub action_id: u32,
    pub request: Option<PlanRequest>,
    pub crowd: Avoidance,
    pub progress: Progress,
    pub order: Order,
    pub overrides: Overrides,
    /// What has changed since it last decided.
    pub change: Option<Change>,
    pub seed: u64,
    pub perception: PerceptionMemory,
    pub selector: Selector,
}

/// What puts an agent's plans in doubt. A later one includes the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Change {
    /// The level, near it or on its way.
    Level,
    /// Its settings or its limits.
    Conditions,
    Order,
}

/// The ways in which agents of one profile differ for life.
#[derive(Clone, Copy)]
pub(crate) enum Quirk {
    Reaction,
    SpareTime,
    Distance,
}

/// The random draws that an agent makes once for each threat.
#[derive(Clone, Copy)]
pub(crate) enum Draw {
    Miss,
    Reaction,
    Fuse,
    Freeze,
}

impl AgentState {
    pub fn new(profile: ProfileId, position: Vec3, seed: u64) -> Self {
        Self {
            body: BodyState { position, ..BodyState::default() },
            wake: Wake::default(),
            team: 0,
            profile,
            advice: None,
            reckoned: Vec3::ZERO,
            advised_at: None,
            action_id: 0,
            request: None,
            crowd: Avoidance::default(),
            progress: Progress::default(),
            order: Order::None,
            overrides: Overrides::default(),
            change: None,
            seed,
            perception: PerceptionMemory::default(),
            selector: Selector::default(),
        }
    }

    /// Repeating an order changes nothing, so a game may give it every frame.
    pub fn set_order(&mut self, order: Order) {
        if self.order != order {
            self.order = order;
            self.overrides.player_hidden = false;
            self.change = Some(Change::Order);
            self.wake.soon();
        }
    }

    /// Whether its behaviors have yet to hear of its order.
    pub fn has_new_order(&self) -> bool {
        self.change == Some(Change::Order)
    }

    /// Makes it decide afresh in the next update, and doubt its plans.
    pub fn reconsider(&mut self) {
        self.note_change(Change::Conditions);
    }

    pub fn note_change(&mut self, change: Change) {
        self.change = self.change.max(Some(change));
        self.wake.soon();
    }

    /// Asks for a share of the plan step. Several requests of one update become one.
    pub fn request_plan(&mut self, mut request: PlanRequest) {
        if let Some(other) = self.request {
            request.peril = request.peril.max(other.peril);
            request.succeed(&other);
            request.lacks = request.lacks.or(other.lacks);
        }
        self.request = Some(request);
    }

    /// Leaves it with no advice.
    pub fn rest(&mut self) {
        self.advice = None;
        self.crowd.rest();
        self.progress.start_over();
    }

    pub fn is_busy(&self, now: f64) -> bool {
        !has_come(self.overrides.busy_until, now)
    }

    /// Makes it aware of a threat, by the game's word or a warning.
    pub fn notice(&mut self, threat: ThreatId, now: f64) {
        let known = self.perception.entry(threat, now);
        known.sensed_at = now;
        if known.noticed_at.is_none() {
            known.noticed_at = Some(now);
            self.wake.soon();
        }
    }

    /// Takes note that a threat's windows have changed on ground that it watches.
    pub fn stamp_changed(&mut self, threat: ThreatId, ground: Bounds, world: &Situation) {
        let now = world.now;
        let in_view = self.perception.in_view.iter().find(|it| it.threat == threat);
        let gap =
            |it: &ThreatInfo| it.lane.map_or(0.0, |it| it.gap(self.body.position, self.wake.pace));
        if in_view.is_none() && world.threats.get(threat).is_none_or(|it| gap(it) > LANE_VIEW) {
            return;
        }
        let heeded = in_view.is_some_and(|it| it.weight > 0.0);
        let near = self.is_near(ground);
        if in_view.is_none() || heeded && near {
            self.wake.soon();
        } else if near || heeded && self.body.velocity != Vec3::ZERO {
            self.wake.by(now + ALERT_PERIOD);
        }
    }

    /// Whether it could be on some ground in a moment.
    pub(super) fn is_near(&self, ground: Bounds) -> bool {
        ground.overlaps(Bounds::around(self.body.position.xz(), self.body.velocity.length() * SOON))
    }

    /// Its body, as the planners take it.
    #[inline]
    pub fn mover(&self, AgentSettings { body, .. }: &AgentSettings) -> Mover {
        let speed = body.speed.min(self.overrides.speed_limit.unwrap_or(f32::MAX));
        Mover {
            velocity: self.body.velocity,
            heading: self.body.heading,
            turn_rate: (body.turn_deg_per_s > 0.0).then(|| body.turn_deg_per_s.to_radians()),
            drop: body.drop,
            climb: body.climb,
            ..Mover::new(self.body.position, speed, body.acceleration)
        }
    }

    /// The same for steering, where a few centimeters count: moved on by the last frame's advice
    /// if the game has not reported it since.
    #[inline]
    pub fn reckon(&mut self, settings: &AgentSettings, now: f64, dt: f32) -> Mover {
        let mut body = self.mover(settings);
        let advice = self.advice.as_ref().filter(|_| self.body.is_reported_late(now));
        self.reckoned = advice.map_or(Vec3::ZERO, |it| self.reckoned + it.velocity * dt);
        body.position += self.reckoned;
        body
    }

    /// A factor near 1 that this agent keeps for life.
    pub fn quirk(&self, settings: &AgentSettings, quirk: Quirk) -> f32 {
        1.0 + settings.character.variation * random::signed(self.seed, quirk as u64)
    }

    /// From 0 up to 1.
    pub fn draw(&self, threat: ThreatId, draw: Draw) -> f32 {
        random::unit(random::mix(self.seed, threat.key().bits()), draw as u64)
    }

    /// The danger that it acts on, among the obstacles that it knows.
    pub fn heeded_danger<'a>(
        &'a self,
        settings: &AgentSettings,
        world: &Situation<'a>,
    ) -> DangerView<'a> {
        self.perception.heeded_danger(settings, world).among(self.progress.floor(world).obstacles)
    }

    /// The same, and that of distant threats too if it knows of all.
    pub fn known_danger<'a>(
        &'a self,
        settings: &AgentSettings,
        world: &Situation<'a>,
    ) -> DangerView<'a> {
        let knows_all = settings.senses.perception == Perception::All;
        self.heeded_danger(settings, world).knowing(&self.perception.in_view, knows_all)
    }

    /// Whether its body is not getting on.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.progress.is_stuck() || self.crowd.is_held_up()
    }

    pub fn delay(&self) -> Option<Delay> {
        if self.progress.is_blocked() {
            Some(Delay::Blocked)
        } else if self.progress.is_stuck() {
            Some(Delay::Stuck)
        } else {
            self.crowd.delay()
        }
    }

    pub fn explain(&self, threat: ThreatId) -> Explanation {
        let Some(known) = self.perception.get(threat) else {
            return Explanation::bare(Reason::OutOfReach);
        };
        let lacks = self.request.and_then(|request| request.lacks);
        let deferred = lacks.is_some_and(|lack| lack.threat == Some(threat));
        let blocked =
            self.is_stopped() && matches!(known.reason, Reason::Avoiding | Reason::Trapped);
        // Its reaction is no longer timed once a threat is out of view.
        let has_passed = known.reason == Reason::StillReacting
            && self.perception.in_view.iter().all(|it| it.threat != threat);
        Explanation {
            physics_unknown: false,
            reason: if deferred {
                Reason::Deferred
            } else if has_passed {
                Reason::OutOfReach
            } else if blocked {
                Reason::Blocked
            } else {
                known.reason
            },
            noticed_at: known.noticed_at,
            considered: self.selector.considered.clone(),
        }
    }

    /// Whether one that was read from a save can be updated.
    pub fn is_valid(&self) -> bool {
        let BodyState { position, velocity, heading, .. } = self.body;
        let limit = self.overrides.speed_limit.unwrap_or(0.0);
        Mover { velocity, heading, ..Mover::new(position, limit, 1.0) }.check().is_ok()
            && self.request.is_none_or(|it| it.due.is_finite())
            && self.order.is_valid()
            && self.perception.is_valid()
            && self.progress.is_valid()
    }

    pub fn shift(&mut self, by: Vec3) {
        self.body.position += by;
        self.order.shift(by);
        self.perception.shift(by);
        self.crowd.shift(by);
        self.progress.shift(by);
        self.advice.iter_mut().for_each(|advice| advice.destination += by);
        self.wake.soon();
    }
}
