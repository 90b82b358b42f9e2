//! Finds how long before a hit an agent must set off. That is its `look_ahead`, unless an escape
//! would then come too late.

use glam::Vec3;

use super::settings::EvadeSettings;
use crate::agent::{AgentState, Lead, Reason, behavior_against};
use crate::behavior::context::ThinkContext;
use crate::behavior::task::TaskState;
use crate::plan::{Mover, Rollout, RouteEvaluator, Via};

/// A lead is found again when it is this old, in seconds.
const PERIOD: f64 = 1.0;
/// Each lead that is tried is this many times the last.
const GROWTH: f32 = 1.4;
/// An escape must still succeed if it begins this many seconds late, and this share of the lead.
const DELAY: f32 = 0.4;
const DELAY_SHARE: f32 = 0.05;

/// Whether the agent puts off a hit on its `intent` without knowing that it can afford to.
pub(super) fn is_wanted(agent: &AgentState, intent: &Rollout, now: f64) -> bool {
    let hits = intent.harm.encounters.iter().filter(|met| met.damage > 0.0);
    hits.filter_map(|met| agent.perception.get(met.threat)).any(|known| {
        known.reason == Reason::NotYet && known.lead.is_none_or(|it| now >= it.found_at + PERIOD)
    })
}

/// Finds the lead of each hit on its `intent` that lies beyond its look-ahead.
pub(super) fn renew(
    settings: EvadeSettings,
    agent: &mut AgentState,
    task: &TaskState,
    evading: bool,
    intent: &Rollout,
    context: &mut ThinkContext,
) {
    let now = context.now();
    for met in intent.harm.encounters.iter().filter(|met| met.damage > 0.0) {
        let Some(threat) = context.agent.world.threats.get(met.threat) else { continue };
        let old = agent.perception.get(met.threat).and_then(|known| known.lead);
        let mut seconds = settings.of(behavior_against(threat)).look_ahead;
        if met.time <= seconds || old.is_some_and(|it| now < it.found_at + PERIOD) {
            continue;
        }
        // One that has set off does not turn back because the way has got shorter.
        seconds = seconds.max(old.filter(|_| evading).map_or(0.0, |it| it.seconds));
        let evaluator = context.evaluator(agent);
        while seconds < met.time {
            let wait = met.time - seconds;
            let view = evaluator.view.at(now + f64::from(wait + DELAY + DELAY_SHARE * seconds));
            let planner = &mut context.scratch.planner;
            let gets_away =
                |body| planner.can_run_clear(&RouteEvaluator { view, body, ..evaluator });
            if body_after(&evaluator, task, wait).is_some_and(gets_away) {
                break;
            }
            seconds *= GROWTH;
        }
        agent.perception.entry(met.threat, now).lead = Some(Lead { seconds, found_at: now });
    }
}

/// The body after it has carried on for so many seconds, unless it is then on a link or all but, and
/// so cannot turn back.
fn body_after(evaluator: &RouteEvaluator, task: &TaskState, mut seconds: f32) -> Option<Mover> {
    let mut body = Mover { velocity: Vec3::ZERO, ..evaluator.body };
    let mut crossing = None;
    for next in task.base_path.ahead() {
        let speed = next.speed.min(body.speed);
        let (direction, length) = (next.position - body.position).normalize_and_length();
        let duration = crossing.unwrap_or(length / speed);
        if duration >= seconds {
            let place = body.position + direction * seconds * speed;
            let position = place.with_y(evaluator.grid().floor_at(place).unwrap_or(place.y));
            let is_about_to_cross = next.via != Via::Walk && duration < seconds + DELAY;
            let is_free = crossing.is_none() && !is_about_to_cross;
            return is_free.then_some(Mover { position, velocity: direction * speed, ..body });
        }
        seconds -= duration;
        body.position = next.position;
        crossing = next.via.duration();
    }
    Some(body)
}
