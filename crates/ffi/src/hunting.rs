//! Searches, ambushes and habits.

use sidestep::PlayerId;
use sidestep::behavior::Role;

use crate::ids::{Id, SidestepId};
use crate::memory::{self, Output, give, growing};
use crate::session::{Session, SidestepWorld, with};
use crate::status::SidestepStatus;
use crate::unmapped::unmapped;
use crate::values::SidestepVec3;

/// What an agent does about the player that it chases.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum SidestepRole {
    /// It chases nobody.
    #[default]
    None = 0,
    /// It runs to cut them off.
    Chasing = 1,
    /// It has lost them, and looks where they may be.
    Searching = 2,
    /// It holds the way out of a place that a teammate searches.
    Guarding = 3,
    /// It goes to a hiding place beside their route, or waits there.
    Ambushing = 4,
}

/// A place where a lost player may be.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepBelief {
    /// The struct's sizeof.
    pub size: u32,
    /// On the floor.
    pub place: SidestepVec3,
    /// Its share of the belief.
    pub share: f32,
}
growing!(SidestepBelief, 20);

/// Reads what an agent does about the player that it chases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_role_of(
    world: *mut SidestepWorld,
    agent: SidestepId,
    role: *mut SidestepRole,
) -> SidestepStatus {
    with(world, |session| {
        let found = session.world.role_of(session.agent(agent)?);
        let found = found.map_or(SidestepRole::None, |found| match found {
            Role::Chasing => SidestepRole::Chasing,
            Role::Searching => SidestepRole::Searching,
            Role::Guarding => SidestepRole::Guarding,
            Role::Ambushing => SidestepRole::Ambushing,
            _ => unmapped(found),
        });
        // SAFETY: the rule for pointers.
        unsafe { give("role", role, || Ok(found)) }
    })
}

/// Lists where a team takes a lost player to be, as places a meter apart. It is empty while none of the
/// team searches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_whereabouts(
    world: *mut SidestepWorld,
    player: SidestepId,
    team: u32,
    beliefs: *mut SidestepBelief,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::growing("beliefs", beliefs, capacity)?.counted(count)? };
        let places = world.whereabouts(PlayerId::unpack(player)?, team)?.into_iter();
        list.fill(places.map(|(place, share)| SidestepBelief {
            size: 0,
            place: SidestepVec3::outward(*game, place),
            share,
        }))
    })
}

/// Tells a team that a player has given themselves away at a place. Its search starts over from there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_report_noise(
    world: *mut SidestepWorld,
    player: SidestepId,
    team: u32,
    place: *const SidestepVec3,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let place = unsafe { memory::vector("place", place, *game)? };
        Ok(world.report_noise(PlayerId::unpack(player)?, team, place)?)
    })
}

/// Tells of a route that a player has taken before. The latest twelve are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_player_route(
    world: *mut SidestepWorld,
    player: SidestepId,
    route: *const SidestepVec3,
    count: usize,
) -> SidestepStatus {
    with(world, |Session { world, game, scratch, .. }| {
        // SAFETY: the rule for pointers.
        let route = unsafe { memory::points(("route", route, count), *game, &mut scratch.points)? };
        Ok(world.add_player_route(PlayerId::unpack(player)?, route)?)
    })
}

/// Lists the corners of one of those routes, where `index` 0 is the oldest. It is empty past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_player_route(
    world: *mut SidestepWorld,
    player: SidestepId,
    index: u32,
    route: *mut SidestepVec3,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::plain("route", route, capacity)?.counted(count)? };
        let routes = world.player_routes(PlayerId::unpack(player)?)?;
        let corners = routes.get(index as usize).into_iter().flatten();
        list.fill(corners.map(|&corner| SidestepVec3::outward(*game, corner)))
    })
}
