//! Orders, and the ways in which a game answers back.

use std::ffi::c_char;

use sidestep::{AgentId, Behavior, PlayerId, ProfileId, ThreatId};

use crate::advice::SidestepBehavior;
use crate::ids::{Id, SidestepId};
use crate::memory;
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Fault, SidestepStatus};
use crate::values::{SidestepBool, SidestepVec3, choose};

/// Orders an agent to a place, by a route of the library's. Repeating it changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_go_to(
    world: *mut SidestepWorld,
    agent: SidestepId,
    place: *const SidestepVec3,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let place = unsafe { memory::vector("place", place, *game)? };
        Ok(world.go_to(AgentId::unpack(agent)?, place)?)
    })
}

/// Has the game's own path watched while the agent walks it. SidestepAdvice's `path` then answers
/// go, wait or detour. Call it only when the path changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_follow(
    world: *mut SidestepWorld,
    agent: SidestepId,
    path: *const SidestepVec3,
    count: usize,
    speed: f32,
) -> SidestepStatus {
    with(world, |Session { world, game, scratch, .. }| {
        // SAFETY: the rule for pointers.
        let path = unsafe { memory::points(("path", path, count), *game, &mut scratch.points)? };
        Ok(world.follow(AgentId::unpack(agent)?, path, game.length_in(speed))?)
    })
}

/// Orders an agent to cut a player off. Agents that chase one player share out its routes.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_chase(
    world: *mut SidestepWorld,
    agent: SidestepId,
    player: SidestepId,
) -> SidestepStatus {
    with(world, |it| Ok(it.world.chase(AgentId::unpack(agent)?, PlayerId::unpack(player)?)?))
}

/// Takes back an agent's order.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_cancel_order(
    world: *mut SidestepWorld,
    agent: SidestepId,
) -> SidestepStatus {
    with(world, |it| Ok(it.world.cancel_order(AgentId::unpack(agent)?)?))
}

/// Turns down an agent's advice: it ignores the threat that it was about, or drops its order.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_decline(world: *mut SidestepWorld, agent: SidestepId) -> SidestepStatus {
    with(world, |it| Ok(it.world.decline(AgentId::unpack(agent)?)?))
}

/// Caps an agent's speed. Infinity lifts the cap.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_limit_speed(
    world: *mut SidestepWorld,
    agent: SidestepId,
    limit: f32,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        let limit = (limit != f32::INFINITY).then(|| game.length_in(limit));
        Ok(world.limit_speed(AgentId::unpack(agent)?, limit)?)
    })
}

/// Gives an agent no advice for a while, as when it is stunned. 0 frees it.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_set_busy(
    world: *mut SidestepWorld,
    agent: SidestepId,
    seconds: f32,
) -> SidestepStatus {
    with(world, |it| Ok(it.world.set_busy(AgentId::unpack(agent)?, seconds)?))
}

/// Gives an agent another profile.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_set_profile(
    world: *mut SidestepWorld,
    agent: SidestepId,
    profile: SidestepId,
) -> SidestepStatus {
    with(world, |it| {
        Ok(it.world.set_profile(AgentId::unpack(agent)?, ProfileId::unpack(profile)?)?)
    })
}

/// Sets a number, such as health, that the agent's profile can read as `Fact("name")`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_set_fact(
    world: *mut SidestepWorld,
    agent: SidestepId,
    name: *const c_char,
    value: f32,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let name = unsafe { memory::text("name", name)? };
        Ok(session.world.set_fact(AgentId::unpack(agent)?, name, value)?)
    })
}

/// Says that an agent knows of a threat, or if `noticed` is 0 that it no longer does. This is how
/// an agent with `perception: Game` learns of threats.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_set_noticed(
    world: *mut SidestepWorld,
    agent: SidestepId,
    threat: SidestepId,
    noticed: SidestepBool,
) -> SidestepStatus {
    with(world, |Session { world, .. }| {
        let agent = AgentId::unpack(agent)?;
        let threat = ThreatId::unpack(threat)?;
        Ok(if noticed == 0 { world.forget(agent, threat) } else { world.notice(agent, threat) }?)
    })
}

/// Says whether an agent with `perception: Game` sees the player that it chases.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_set_player_seen(
    world: *mut SidestepWorld,
    agent: SidestepId,
    seen: SidestepBool,
) -> SidestepStatus {
    with(world, |it| Ok(it.world.set_player_seen(AgentId::unpack(agent)?, seen != 0)?))
}

/// Names the places that a player is likely to head for, such as objectives and exits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_set_player_goals(
    world: *mut SidestepWorld,
    player: SidestepId,
    goals: *const SidestepVec3,
    count: usize,
) -> SidestepStatus {
    with(world, |Session { world, game, scratch, .. }| {
        // SAFETY: the rule for pointers.
        let goals = unsafe { memory::points(("goals", goals, count), *game, &mut scratch.points)? };
        Ok(world.set_player_goals(PlayerId::unpack(player)?, goals)?)
    })
}

/// Puts an agent on a team, which hears its warnings and whose threats count as friendly.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_set_team(
    world: *mut SidestepWorld,
    agent: SidestepId,
    team: u32,
) -> SidestepStatus {
    with(world, |it| Ok(it.world.set_team(AgentId::unpack(agent)?, team)?))
}

/// Switches one of an agent's behaviors off, or on again. `behavior` is a SidestepBehavior.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_set_enabled(
    world: *mut SidestepWorld,
    agent: SidestepId,
    behavior: u32,
    enabled: SidestepBool,
) -> SidestepStatus {
    with(world, |session| {
        let behavior = choose!("behavior", behavior, SidestepBehavior {
            None => None,
            Dodge => Some(Behavior::Dodge),
            FleeVehicle => Some(Behavior::FleeVehicle),
            InterceptPlayer => Some(Behavior::InterceptPlayer),
            Travel => Some(Behavior::Travel),
            Custom => None,
            StepAside => Some(Behavior::StepAside),
            TakePosition => Some(Behavior::TakePosition),
            Throw => Some(Behavior::Throw),
        })?;
        let problem = "must be built in; sidestep_withdraw stops a custom one";
        let behavior = behavior.ok_or_else(|| Fault::invalid("behavior", problem))?;
        Ok(session.world.set_enabled(AgentId::unpack(agent)?, behavior, enabled != 0)?)
    })
}
