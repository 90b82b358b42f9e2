//! Decides whether any threat is cause to break off, and which.

use glam::{Vec3, Vec3Swizzles};

use super::evasion::Cause;
use super::settings::{EvadeSettings, EvasionSettings};
use crate::agent::{
    ALERT_PERIOD, AgentContext, AgentState, Behavior, Inputs, Reason, Situation, Standing,
    behavior_against,
};
use crate::behavior::context::ThinkContext;
use crate::behavior::task::TaskState;
use crate::danger::Encounter;
use crate::plan::{Rollout, STANDING, Waypoint};

/// An agent that the game is walking is taken to walk on for this long, in seconds.
const WALK_ON: f32 = 2.0;

/// The danger that an agent would run into by carrying on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Alarm {
    /// `Dodge` or `FleeVehicle`.
    pub behavior: Behavior,
    pub met: Encounter,
    /// From the agent to the threat itself.
    distance: f32,
}

impl Alarm {
    pub fn cause(&self, now: f64) -> Cause {
        let Encounter { threat, position, time, .. } = self.met;
        Cause { behavior: self.behavior, threat, place: position, time: now + f64::from(time) }
    }
}

/// Rolls out what the agent would do if there were no danger.
pub(super) fn roll_out_intent(
    agent: &AgentState,
    task: &TaskState,
    evading: bool,
    context: &mut ThinkContext,
    out: &mut Rollout,
) {
    let mut evaluator = context.evaluator(agent);
    out.harm.encounters.clear();
    out.risk_cost = 0.0;
    if task.has_path() {
        let path = &task.base_path;
        if !evaluator.keeps_clear(&path.route, path.cursor) {
            evaluator.evaluate_from(&path.route, path.cursor, 0.0, out);
        }
        return;
    }
    let here = agent.body.position;
    let speed = agent.body.velocity.xz().length();
    if speed == 0.0 && !evading && !evaluator.view.has_windows(here) {
        return;
    }
    // An agent that is still braking from its last advice is not being walked anywhere.
    let braking = f64::from(2.0 * speed / evaluator.body.acceleration) + ALERT_PERIOD;
    let walked = !evading
        && speed >= STANDING
        && agent.advised_at.is_none_or(|then| context.now() > then + braking);
    let grid = evaluator.view.terrain().grid();
    let radius = evaluator.view.radius();
    let end = if walked {
        evaluator.body.coast(grid, radius, WALK_ON)
    } else {
        evaluator.body.stopping_place(grid, radius)
    };
    if walked && here.xz().distance(end.xz()) > 0.95 * speed * WALK_ON {
        evaluator.horizon = evaluator.horizon.min(0.9 * WALK_ON);
        evaluator.body.speed = speed;
    }
    let route = &mut context.scratch.other.route;
    route.set(straight_to(agent, end));
    evaluator.evaluate(route, out);
}

/// A route to a place, at the agent's present speed.
pub(super) fn straight_to(agent: &AgentState, end: Vec3) -> [Waypoint; 2] {
    let speed = agent.body.velocity.xz().length().max(STANDING);
    [Waypoint::at(agent.body.position), Waypoint { speed, ..Waypoint::at(end) }]
}

/// The threat to act on, if any, given the rollout of the agent's intent and the behavior that it
/// is `evading` with. Threats that it will not act on lose their weight.
pub(super) fn find(
    settings: EvadeSettings,
    agent: &mut AgentState,
    task: &TaskState,
    evading: Option<Behavior>,
    intent: &Rollout,
    context: AgentContext,
) -> Option<Alarm> {
    let world = context.world;
    let mut best: Option<(f32, Alarm)> = None;
    for behavior in [Behavior::Dodge, Behavior::FleeVehicle] {
        let rules = settings.of(behavior);
        let is_running = evading == Some(behavior);
        let Some(alarm) = worst(rules, behavior, agent, evading.is_some(), intent, context) else {
            if !is_running {
                agent.selector.withdraw(behavior);
            }
            continue;
        };
        match compete(rules, &alarm, agent, task, is_running, world.now) {
            Some(score) if best.is_none_or(|best| score > best.0) => best = Some((score, alarm)),
            Some(_) => {}
            None => disregard(agent, behavior, world),
        }
    }
    let (_, alarm) = best?;
    task.chosen.inspect(|task| agent.selector.mark(task.behavior, Standing::Outscored));
    agent.selector.mark(alarm.behavior, Standing::Chosen);
    Some(alarm)
}

/// Of the threats that one behavior avoids: the first hit, or else the first near miss.
fn worst(
    rules: &EvasionSettings,
    behavior: Behavior,
    agent: &mut AgentState,
    evading: bool,
    intent: &Rollout,
    AgentContext { settings, world, .. }: AgentContext,
) -> Option<Alarm> {
    let view = world.danger(settings.subject());
    let mut worst: Option<Alarm> = None;
    let here = agent.body.position;
    for (_, known) in agent.perception.heeded_mut() {
        let threat = world.threats.get(known.threat);
        let Some(threat) = threat.filter(|it| behavior_against(it) == behavior) else { continue };
        let met = intent.harm.encounters.iter().find(|met| met.threat == threat.id);
        let lead = known.lead.map_or(0.0, |it| it.seconds).max(rules.look_ahead);
        let met = met.ok_or(Reason::OutOfReach);
        match met.and_then(|met| alarming(met, rules, behavior, evading, lead)) {
            Ok(met) => {
                let rank = |met: &Encounter| (met.damage == 0.0, met.time);
                if worst.is_none_or(|old| rank(&met) < rank(&old.met)) {
                    let distance = here.distance(threat.position);
                    worst = Some(Alarm { behavior, met, distance });
                }
            }
            Err(Reason::OutOfReach) if known.advised_from.is_some() => {
                known.reason = Reason::Avoided
            }
            Err(Reason::OutOfReach) if view.is_behind_cover(threat.id, here) => {
                known.reason = Reason::BehindCover
            }
            Err(reason) => known.reason = reason,
        }
    }
    worst
}

/// The encounter if it is cause to break off, or else why it is not.
fn alarming(
    met: &Encounter,
    rules: &EvasionSettings,
    behavior: Behavior,
    evading: bool,
    lead: f32,
) -> Result<Encounter, Reason> {
    // It takes more room to calm down than to stay calm, or a borderline case would flicker.
    let alarm = if evading { rules.alarm + (1.0 - rules.alarm) / 3.0 } else { rules.alarm };
    // One that accepts damage from a blast has no use for a margin around it.
    let tolerated =
        rules.accepted_damage > 0.0 && (met.damage > 0.0 || behavior == Behavior::Dodge);
    if tolerated && met.damage <= rules.accepted_damage {
        Err(if met.damage > 0.0 { Reason::DamageAccepted } else { Reason::OutOfReach })
    } else if met.damage == 0.0 && met.closeness >= alarm && !met.crouched {
        Err(Reason::OutOfReach)
    } else if met.time > lead {
        Err(Reason::NotYet)
    } else {
        Ok(*met)
    }
}

/// The behavior's score, if it beats the agent's task.
fn compete(
    rules: &EvasionSettings,
    alarm: &Alarm,
    agent: &mut AgentState,
    task: &TaskState,
    is_running: bool,
    now: f64,
) -> Option<f32> {
    let inputs =
        Inputs { time_left: alarm.met.time, damage: alarm.met.damage, distance: alarm.distance };
    let score = agent.selector.weigh(alarm.behavior, &rules.choice, inputs, &agent.overrides, now);
    // A dodge that has begun is seen through: stopping halfway would only begin it again.
    if is_running {
        return Some(score.unwrap_or(0.0));
    }
    let score = score.filter(|&score| task.chosen.is_none_or(|task| score > task.score))?;
    if task.chosen.is_some_and(|task| task.is_committed(now)) {
        agent.selector.mark(alarm.behavior, Standing::Committed);
        return None;
    }
    Some(score)
}

fn disregard(agent: &mut AgentState, behavior: Behavior, world: &Situation) {
    for (perceived, known) in agent.perception.heeded_mut() {
        if world.threats.get(known.threat).is_some_and(|it| behavior_against(it) == behavior) {
            perceived.weight = 0.0;
            known.reason = Reason::Outranked;
        }
    }
}
