//! Turns what an agent is doing, and its steering along a route, into this frame's advice.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::advice::{Action, Advice, Behavior, PathAnswer};
use super::context::AgentContext;
use super::crowd::{Brakes, Crowd};
use super::maneuver::Maneuver;
use super::path::PathFollower;
use super::state::AgentState;
use crate::ThreatId;
use crate::plan::{Mover, Outcome, STANDING, Steering, Via};
use crate::util::ids::Id;
use crate::util::math2d;

/// A body on the game's own path is told to wait this far before it must, in meters.
const STOP_SHORT: f32 = 0.4;

/// What a behavior hands to the steer step, beside its route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Activity {
    pub behavior: Behavior,
    pub outcome: Outcome,
    pub threat: Option<ThreatId>,
    pub urgency: f32,
    pub posture: Posture,
    /// The point that it faces once it stands.
    pub faces: Option<Vec3>,
    /// Whether it faces that as it runs too, if its body can.
    pub strafes: bool,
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
            faces: None,
            strafes: false,
            game_path: None,
        }
    }
}

/// Gives the agent its advice. `maneuver` is how it follows `path` in this frame.
#[inline]
pub(crate) fn advise(
    agent: &mut AgentState,
    context: AgentContext,
    crowd: &Crowd,
    activity: Activity,
    path: &PathFollower,
    Maneuver { steering, instead }: Maneuver,
) {
    let now = context.world.now;
    let body = agent.mover(context.settings);
    let mut heading = body.heading;
    let mut velocity = Vec3::ZERO;
    let mut leave_in = 0.0;
    let moving = match instead.map_or(steering, Steering::Walk) {
        Steering::Walk(Vec2::ZERO) if instead.is_some() => Action::Wait,
        Steering::Walk(wanted) if !matches!(activity.posture, Posture::Move(_)) => {
            let grid = context.world.terrain.grid();
            let (turned, mut allowed) =
                body.turn_toward(wanted, context.world.dt, grid, context.settings.body.radius);
            if allowed != wanted {
                let own = &crowd.neighbors.agents.bodies[context.id.index()];
                let brakes = Brakes::new(body.acceleration, context.world.dt);
                allowed = agent.crowd.brake(allowed, own, &crowd.neighbors, brakes);
            }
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
    let is_free = moving == Action::Hold || activity.strafes && body.turn_rate.is_none();
    if let Some(point) = activity.faces.filter(|_| is_free) {
        let most = body.turn_rate.map_or(f32::MAX, |rate| rate * context.world.dt);
        let turn = math2d::turn(heading, math2d::quick_heading((point - body.position).xz()));
        heading = math2d::turn(0.0, heading + turn.clamp(-most, most));
    }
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
        _ if instead == Some(Vec2::ZERO) => PathAnswer::Wait,
        _ if instead.is_some() => PathAnswer::Detour,
        PathUse::Follows => PathAnswer::Go,
        PathUse::WaitsOnIt if action != Action::Run || must_brake(context, &body, path) => {
            PathAnswer::Wait
        }
        PathUse::WaitsOnIt => PathAnswer::Go,
        PathUse::Leaves => PathAnswer::Detour,
    });

    let Activity { behavior, outcome, threat, urgency, .. } = activity;
    let is_stopped = agent.is_stopped() && matches!(outcome, Outcome::Safe | Outcome::Uncertain);
    let outcome = if is_stopped { Outcome::Blocked } else { outcome };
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
            && next.position.xz().distance(body.position.xz()) <= braking + STOP_SHORT
    })
}
