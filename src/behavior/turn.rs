//! An agent's turn in an update, and how it asks for one in which it may plan.

use serde::{Deserialize, Serialize};

use super::profile::ProfileSettings;
use super::{Agent, Behavior, Event, EventKind, Outbox, Quarry, Scratch, Situation};
use crate::util::work::Meter;
use crate::{AgentId, ThreatId};

pub(crate) struct Turn<'a> {
    pub id: AgentId,
    pub tuning: &'a ProfileSettings,
    pub world: &'a Situation<'a>,
    pub scratch: &'a mut Scratch,
    pub out: &'a mut Outbox,
    pub meter: &'a Meter,
    /// Whether the budget has granted this turn, so that the agent may plan in it.
    pub granted: bool,
    /// In a granted turn, the player that it chases.
    pub quarry: Option<&'a mut Quarry>,
}

impl Turn<'_> {
    pub(super) fn tell(&mut self, kind: EventKind) {
        self.out.events.push(Event { agent: self.id, kind });
    }
}

/// An agent's wish to plan.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Request {
    pub since: f64,
    /// The earliest is served first. It never moves back, so no request waits for ever.
    pub due: f64,
    /// Whether the plain ways have been tried, and a search is needed.
    pub deep: bool,
    /// What the agent lacks a plan for, unless it only hopes for a better one.
    pub lacks: Option<(Behavior, Option<ThreatId>)>,
}

impl Request {
    /// `patience` is in seconds.
    pub(super) fn new(
        now: f64,
        patience: f32,
        lacks: Option<(Behavior, Option<ThreatId>)>,
    ) -> Self {
        Self { since: now, due: now + f64::from(patience), deep: false, lacks }
    }

    pub(super) fn keep_place_of(&mut self, earlier: &Self) {
        (self.since, self.due) = (self.since.min(earlier.since), self.due.min(earlier.due));
    }
}

impl Agent {
    /// Whether it may plan now. If not, it asks for a turn in which it may.
    pub(super) fn may_plan(&mut self, turn: &Turn, request: Request) -> bool {
        if !turn.granted {
            self.ask(request);
        }
        turn.granted
    }

    pub(super) fn ask(&mut self, mut request: Request) {
        if let Some(other) = self.brain.request {
            request.keep_place_of(&other);
            request.lacks = request.lacks.or(other.lacks);
        }
        self.brain.request = Some(request);
    }
}
