//! What the decide step hands to the plan step.

use serde::{Deserialize, Serialize};

use super::advice::Behavior;
use crate::ThreatId;

/// An agent's request for a share of the budget.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PlanRequest {
    pub since: f64,
    /// The earliest is served first. It never moves back, so no request waits for ever.
    pub due: f64,
    /// Whether the quick answers have been tried, and a search is needed.
    pub needs_search: bool,
    /// `None` if the agent has a plan, and only hopes for a better one.
    pub lacks: Option<Lack>,
    pub peril: Peril,
}

/// What would come of an agent while it waits. The worst is served first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Peril {
    Unhurt,
    /// It would be hit, though it does the best that it has found.
    Hit,
    /// It would be hit, and has yet to look for a way out.
    Unanswered,
}

/// What an agent has no plan for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lack {
    pub behavior: Behavior,
    pub threat: Option<ThreatId>,
}

impl PlanRequest {
    /// It may wait for more urgent work for `patience` seconds.
    pub fn new(now: f64, patience: f32, lacks: Option<Lack>) -> Self {
        Self {
            since: now,
            due: now + f64::from(patience),
            needs_search: false,
            lacks,
            peril: Peril::Unhurt,
        }
    }

    /// Keeps the place in the queue that an earlier request of the same agent had.
    pub fn succeed(&mut self, earlier: &Self) {
        self.since = self.since.min(earlier.since);
        self.due = self.due.min(earlier.due);
        self.needs_search |= earlier.needs_search;
    }
}
