//! The state of an agent that is avoiding a threat.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::ThreatId;
use crate::agent::{ALERT_PERIOD, Behavior, Planning, has_come};
use crate::danger::Harm;
use crate::plan::{Outcome, Preplan};

/// It lasts from `DodgeBegun` to `DodgeEnded`, through any number of plans and threats.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Evasion {
    /// The threat that `DodgeBegun` named.
    pub first_threat: ThreatId,
    pub cause: Cause,
    pub plan: Plan,
    pub phase: Phase,
    /// `None` once the game has declined it: it then ends as soon as nothing alarms the agent.
    pub linger: Option<Linger>,
    /// Whether it has raised `Trapped`, and found no safe plan since.
    pub trapped: bool,
}

/// The threat that it avoids, and where and when that would have struck.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Cause {
    /// `Dodge` or `FleeVehicle`.
    pub behavior: Behavior,
    pub threat: ThreatId,
    pub place: Vec3,
    pub time: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    pub kind: PlanKind,
    pub outcome: Outcome,
    pub status: PlanStatus,
    /// Whether low cover protects the agent only if it crouches.
    pub crouches: bool,
    /// Whether a forecast's error may well get the agent hit.
    pub uncertain: bool,
    /// The risk cost that it was accepted with, in seconds.
    pub accepted_risk: f32,
    /// Its risk cost when it was last rolled out, and when a way out was last looked for.
    pub risk: f32,
    pub answered_risk: f32,
    /// When planning last left a search unfinished.
    pub searched_at: Option<f64>,
    /// When it was last compared with another.
    pub weighed_at: f64,
}

/// `tail` is how many waypoints at the route's end are the base path's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum PlanKind {
    /// To a place where it can stay.
    Refuge,
    /// Past the danger, and back to the base path.
    Detour { tail: usize },
    /// Along the game's own path, with a wait.
    WaitOnPath { tail: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum PlanStatus {
    Final,
    /// It is only the best until a search has ended.
    Provisional,
    /// It must be replaced, even by a worse one.
    Outdated,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Phase {
    Following,
    Frozen {
        until: f64,
    },
    /// In one of its moves, from the wind-up to the end of the recovery.
    InMove {
        until: f64,
    },
}

/// What `commitment` and `stay_down` count from.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Linger {
    pub began_at: f64,
    /// When the cause's place was last still to be struck.
    pub threatened_at: f64,
}

impl Plan {
    pub fn new(kind: PlanKind, outcome: Outcome, now: f64) -> Self {
        let status = PlanStatus::Final;
        Self {
            kind,
            outcome,
            status,
            crouches: false,
            uncertain: false,
            accepted_risk: 0.0,
            risk: 0.0,
            answered_risk: 0.0,
            searched_at: None,
            weighed_at: now,
        }
    }

    /// Takes note of how the rest of its route would go.
    pub fn note(&mut self, harm: &Harm) {
        self.crouches = harm.encounters.iter().any(|met| met.crouched);
        self.uncertain = harm.is_uncertain();
    }

    /// Whether it is time to look for a better one. A risky one is doubted sooner.
    pub fn is_due(&self, planning: &Planning, now: f64) -> bool {
        let period = f64::from(planning.reconsider);
        let risky = self.accepted_risk > planning.near_miss_cost;
        has_come(self.weighed_at + if risky { period.min(ALERT_PERIOD) } else { period }, now)
    }
}

impl PlanKind {
    pub fn tail(self) -> Option<usize> {
        match self {
            Self::Refuge => None,
            Self::Detour { tail } | Self::WaitOnPath { tail } => Some(tail),
        }
    }

    pub fn rejoins(self) -> bool {
        self.tail().is_some()
    }
}

impl Evasion {
    pub fn new(cause: Cause, plan: Plan, now: f64) -> Self {
        let linger = Some(Linger { began_at: now, threatened_at: now });
        Self {
            first_threat: cause.threat,
            cause,
            plan,
            phase: Phase::Following,
            linger,
            trapped: false,
        }
    }

    /// Keeps what outlasts a change of plan.
    pub fn continue_from(&mut self, old: &Self) {
        self.first_threat = old.first_threat;
        self.trapped = old.trapped;
        if let (Some(linger), Some(old)) = (&mut self.linger, old.linger) {
            linger.began_at = old.began_at;
        }
    }

    pub fn note_threatened(&mut self, now: f64) {
        self.linger.iter_mut().for_each(|linger| linger.threatened_at = now);
    }
}

/// A search during the reaction time. Its route is the evasion's path, which is otherwise unused until then.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Reaction {
    /// The update in which the agent will act.
    pub ends_at: f64,
    /// How many threats it had noticed when the search began.
    pub threats: usize,
    pub search: Preplan,
}
