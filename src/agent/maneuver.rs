//! Takes a body along its route for one frame, among other bodies and whatever stops it.

use glam::{Vec2, Vec3Swizzles};

use super::advice::Action;
use super::context::{AgentContext, Outbox};
use super::crowd::{Brakes, Crowd, Neighbor, Purpose, Surroundings, Who};
use super::path::PathFollower;
use super::state::{AgentState, Change};
use crate::plan::{Mover, Steering};
use crate::util::ids::Id;

/// How a body is to move in this frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Maneuver {
    /// What its route says.
    pub steering: Steering,
    /// The velocity that it takes instead, because of others.
    pub instead: Option<Vec2>,
}

/// `purpose` is `None` while the agent cannot heed others.
#[inline]
pub(crate) fn follow(
    agent: &mut AgentState,
    context: AgentContext,
    crowd: &Crowd,
    path: &mut PathFollower,
    purpose: Option<Purpose>,
    out: &mut Outbox,
) -> Maneuver {
    let AgentContext { id, settings, world } = context;
    let body = agent.reckon(settings, world.now, world.dt);
    if agent.progress.forget(body.position, &crowd.neighbors, world.now) {
        agent.note_change(Change::Level);
    }
    let avoids = settings.character.keep_apart && path.cursor.crossing.is_none();
    let Some(purpose) = purpose.filter(|_| avoids) else {
        agent.crowd.rest();
        return Maneuver { steering: path.steer(&body, world.now, world.dt), instead: None };
    };
    if path.take_is_new() {
        agent.crowd.route_changed();
    }
    let own = Neighbor { position: body.position, ..crowd.neighbors.agents.bodies[id.index()] };
    let steering = if agent.crowd.is_due(world.now) {
        look(agent, context, crowd, (&own, &body), path, purpose, out)
    } else {
        path.steer(&body, world.now, world.dt)
    };
    let Some(wanted) = steering.on_foot().filter(|_| agent.crowd.may_interfere()) else {
        return Maneuver { steering, instead: None };
    };
    let floor = agent.progress.floor(world);
    let brakes = Brakes::new(body.acceleration, world.dt);
    let velocity = agent.crowd.steer(wanted, &own, &crowd.neighbors, brakes, floor, world.now);
    Maneuver { steering, instead: (velocity != wanted).then_some(velocity) }
}

/// Has the agent look around, and acts on what it finds. Returns its route's steering.
fn look(
    agent: &mut AgentState,
    context: AgentContext,
    crowd: &Crowd,
    (own, body): (&Neighbor, &Mover),
    path: &mut PathFollower,
    purpose: Purpose,
    out: &mut Outbox,
) -> Steering {
    let AgentContext { id, settings, world } = context;
    let (now, dt) = (world.now, world.dt);
    let obstacles = agent.progress.floor(world).obstacles;
    let danger = &agent.perception.heeded_danger(settings, world).among(obstacles);
    let avoidance = &mut agent.crowd;
    let quarry = agent.order.player().filter(|_| purpose == Purpose::Post);
    let quarry = quarry.map(|player| Who::Player(player.index() as u32));
    let slot = id.index() as u32;
    let around = Surroundings { crowd, slot, own, body, danger, purpose, quarry, now, dt };
    let is_displaced = avoidance.is_displaced(now);
    let is_lost = (is_displaced || avoidance.is_in_crowd()) && !around.keep_to(path, is_displaced);
    let steering = path.steer(body, now, dt);
    let findings = avoidance.look(&around, path, steering.on_foot().unwrap_or_default());

    out.asked.extend(findings.asks);
    let until = now + f64::from(settings.planning.blockage_memory);
    let mut is_held = false;
    for who in findings.held_by {
        let Some(other) = crowd.neighbors.get(who) else { continue };
        is_held |= agent.progress.held_by(own.position, who, other, until);
    }
    if is_lost || is_held {
        agent.note_change(Change::Level);
    }
    steering
}

/// Sees whether the body does as it is advised, and has it plan again if it is stuck.
#[inline]
pub(crate) fn watch(agent: &mut AgentState, context: AgentContext) {
    let AgentContext { settings, world, .. } = context;
    let advice = agent.advice.as_ref().filter(|it| it.action == Action::Run);
    let step = advice.map_or(Vec2::ZERO, |it| it.velocity.xz() * world.dt);
    if let Some(forward) = agent.progress.watch(&agent.body, &settings.body, step, world.now) {
        let until = world.now + f64::from(settings.planning.blockage_memory);
        if agent.progress.run_into(agent.body.position, &settings.body, forward, until) {
            agent.note_change(Change::Level);
        }
    }
}
