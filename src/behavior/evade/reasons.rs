//! Keeps what `explain` says of the threats that an agent avoids.

use glam::{Vec3, Vec3Swizzles};

use crate::ThreatId;
use crate::agent::{Action, AgentState, Reason};
use crate::plan::{Outcome, Rollout};

/// An agent that has moved less than this has not followed advice to run, in meters.
const UNMOVED: f32 = 0.1;
/// It gets this long to begin, in seconds.
const GRACE: f64 = 0.3;
/// It has got to a place when it is this near, in meters.
const THERE: f32 = 0.3;

/// Notes how a plan against `cause` deals with the threats that it, or carrying on, would meet. One that
/// `crosses` takes its damage by choice.
pub(super) fn note_plan(
    agent: &mut AgentState,
    cause: ThreatId,
    intent: &Rollout,
    plan: &Rollout,
    (outcome, crosses): (Outcome, bool),
    now: f64,
) {
    let hits =
        |threat| plan.harm.encounters.iter().any(|met| met.threat == threat && met.damage > 0.0);
    for met in intent.harm.encounters.iter().chain(&plan.harm.encounters) {
        let known = agent.perception.entry(met.threat, now);
        if known.reason == Reason::Outranked && met.threat != cause {
            continue;
        }
        let advised_from = *known.advised_from.get_or_insert(agent.body.position);
        if known.reason == Reason::DidNotMove
            && advised_from.distance(agent.body.position) < UNMOVED
        {
            continue;
        }
        known.reason = if outcome == Outcome::OffGrid {
            Reason::OffGrid
        } else if hits(met.threat) {
            if crosses { Reason::Crossing } else { Reason::Trapped }
        } else {
            Reason::Avoiding
        };
    }
}

/// Notes the threats from which it has got away, or was told to run and did not. `destination` is
/// that of the route that it follows.
pub(super) fn note_progress(agent: &mut AgentState, destination: Option<Vec3>, now: f64) {
    let Some(advice) = &agent.advice else { return };
    let here = agent.body.position;
    let stuck = advice.action == Action::Run
        && now - advice.action_start > GRACE
        && agent.body.velocity.length() < advice.velocity.length() / 10.0;
    let arrived = advice.action == Action::Hold
        && destination.is_none_or(|end| end.xz().distance(here.xz()) < THERE);
    if !(arrived || stuck) {
        return;
    }
    for known in &mut agent.perception.known {
        if arrived && known.reason == Reason::Avoiding {
            known.reason = Reason::Avoided;
        } else if stuck
            && matches!(known.reason, Reason::Avoiding | Reason::Trapped)
            && known.advised_from.is_some_and(|place| place.distance(here) < UNMOVED)
        {
            known.reason = Reason::DidNotMove;
        }
    }
}
