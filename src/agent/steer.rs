//! Turns what an agent is doing, and its steering along a route, into this frame's advice.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::advice::{Action, Advice, Behavior, PathAnswer};
use super::claims::{Claim, Claims};
use super::context::AgentContext;
use super::path::PathFollower;
use super::state::AgentState;
use crate::ThreatId;
use crate::plan::{Mover, Outcome, STANDING, Steering, Via};
use crate::util::math2d;

/// Agents veer apart when their bodies are closer than this, in meters.
const ELBOW_ROOM: f32 = 0.4;
/// The most that an agent veers, as a share of its speed: it loses 4 % of its progress.
const VEER: f32 = 0.3;
/// It veers only into room that is free for this long, in seconds.
const VEER_AHEAD: f32 = 0.3;

/// What a behavior hands to the steer step, beside its route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Activity {
    pub behavior: Behavior,
    pub outcome: Outcome,
    pub threat: Option<ThreatId>,
    pub urgency: f32,
    pub posture: Posture,
    /// Whether it has the leisure to veer away from others.
    pub may_veer: bool,
    /// `None` unless the game walks it along a path of the game's own.
    pub game_path: Option<PathUse>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Posture {
    Upright,
    /// It crouches whenever it stands still.
    Low,
    Frozen,
    /// It plays this entry of its profile's moves.
    Move(usize),
}

/// What a route does with the game's own path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PathUse {
    Follows,
    WaitsOnIt,
    Leaves,
}

impl Activity {
    /// Going somewhere, with no threat in mind.
    pub fn calm(behavior: Behavior, outcome: Outcome) -> Self {
        Self {
            behavior,
            outcome,
            threat: None,
            urgency: 0.0,
            posture: Posture::Upright,
            may_veer: false,
            game_path: None,
        }
    }
}

/// Gives the agent its advice. `steering` is what `path` gave for this frame.
#[inline]
pub(crate) fn advise(
    agent: &mut AgentState,
    context: AgentContext,
    claims: &Claims,
    activity: Activity,
    path: &PathFollower,
    steering: Steering,
) {
    let now = context.world.now;
    let body = agent.mover(context.settings);
    let mut heading = body.heading;
    let mut velocity = Vec3::ZERO;
    let mut leave_in = 0.0;
    let moving = match steering {
        Steering::Walk(wanted) if !matches!(activity.posture, Posture::Move(_)) => {
            let veers = activity.may_veer && context.settings.character.keep_apart;
            let way = if veers { veer(context, claims, body.position, wanted) } else { wanted };
            let grid = context.world.terrain.grid();
            let (turned, allowed) =
                body.turn_toward(way, context.world.dt, grid, context.settings.body.radius);
            let turns_freely = body.turn_rate.is_none() && wanted.length() >= STANDING;
            heading = if turns_freely { math2d::quick_heading(wanted) } else { turned };
            velocity = math2d::lift(allowed, 0.0);
            Action::Run
        }
        Steering::Cross(carried, _) => {
            velocity = carried;
            if let Some(Via::Link { link, .. }) = path.via() {
                Action::Link(link)
            } else {
                Action::Run
            }
        }
        Steering::Wait(until) => {
            leave_in = (until - path.age(now)).max(0.0);
            Action::Wait
        }
        Steering::Walk(_) | Steering::Arrived => Action::Hold,
    };
    let action = match activity.posture {
        Posture::Low if matches!(moving, Action::Wait | Action::Hold) => Action::Crouch,
        Posture::Upright | Posture::Low => moving,
        Posture::Move(index) => Action::Move(index),
        Posture::Frozen => {
            velocity = Vec3::ZERO;
            Action::Freeze
        }
    };
    let answer = activity.game_path.map(|path_use| match path_use {
        PathUse::Follows => PathAnswer::Go,
        PathUse::WaitsOnIt if action != Action::Run || must_brake(context, &body, path) => {
            PathAnswer::Wait
        }
        PathUse::WaitsOnIt => PathAnswer::Go,
        PathUse::Leaves => PathAnswer::Detour,
    });

    let Activity { behavior, outcome, threat, urgency, .. } = activity;
    let same_action =
        agent.advice.as_ref().filter(|old| old.action == action && old.behavior == behavior);
    let action_start = same_action.map_or(now, |old| old.action_start);
    agent.action_id = agent.action_id.wrapping_add(u32::from(same_action.is_none()));
    agent.advice = Some(Advice {
        velocity,
        heading,
        destination: path.route.destination().unwrap_or(body.position),
        leave_in,
        behavior,
        action,
        action_id: agent.action_id,
        action_start,
        threat,
        urgency,
        outcome,
        path: answer,
    });
    if velocity != Vec3::ZERO {
        agent.advised_at = Some(now);
    }
    if agent.body.rotation.is_none() {
        agent.body.heading = heading;
    }
}

/// Whether a body must stop now, so as to wait at its next waypoint.
fn must_brake(context: AgentContext, body: &Mover, path: &PathFollower) -> bool {
    let speed = body.velocity.length();
    let braking = speed * speed / (2.0 * body.acceleration) + speed * context.world.dt;
    path.ahead().first().is_some_and(|next| {
        next.leave > path.age(context.world.now)
            && next.position.xz().distance(body.position.xz()) <= braking + ELBOW_ROOM
    })
}

/// Bends a running agent's velocity away from others that run beside it.
fn veer(context: AgentContext, claims: &Claims, own: Vec3, wanted: Vec2) -> Vec2 {
    let radius = context.settings.body.radius;
    let left = wanted.perp();
    let room = 2.0 * radius + ELBOW_ROOM;
    let runner = |claim: &Claim| claim.position;
    let push = claims.sum_near(context.id, own, room, runner, |agent, position| {
        let side = (own - position).xz().dot(left);
        // Two in single file part by id.
        let away = if side.abs() > 1e-3 { side > 0.0 } else { context.id < agent };
        (1.0 - position.distance(own) / room) * if away { 2.0 } else { -2.0 }
    });
    if push == 0.0 {
        return wanted;
    }
    let bent = (wanted + left * push.clamp(-1.0, 1.0) * VEER).clamp_length_max(wanted.length());
    let grid = context.world.terrain.grid();
    let is_free = |cell| grid.walk(cell, own.xz(), own.xz() + bent * VEER_AHEAD, radius).1 == 1.0;
    if grid.cell_at(own).is_some_and(is_free) { bent } else { wanted }
}
