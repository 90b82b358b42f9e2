//! Choosing cover, flanks and retreats.

use std::ffi::c_char;

use sidestep::position::{Points, Position, PositionQuery};
use sidestep::{AgentId, Coordinates, World};

use crate::ids::{Id, SidestepId};
use crate::memory::{self, Output, give_text, growing};
use crate::routes::SidestepWaypoint;
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Fault, Result, SidestepStatus};
use crate::values::{SidestepBool, SidestepVec3};

/// A place that passes a position query.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SidestepPosition {
    /// The struct's sizeof.
    pub size: u32,
    /// 1 if there is one. If 0, so are the other fields.
    pub found: SidestepBool,
    /// Where the feet are.
    pub place: SidestepVec3,
    /// The product of the query's curves.
    pub score: f32,
    /// 1 if the body must crouch there to have its cover.
    pub crouches: SidestepBool,
    /// Seconds until the body is there.
    pub arrival: f32,
}
growing!(SidestepPosition, 32);

impl SidestepPosition {
    fn outward(
        game: Coordinates,
        &Position { place, score, crouches, arrival, .. }: &Position,
    ) -> Self {
        let place = SidestepVec3::outward(game, place);
        Self { size: 0, found: 1, place, score, crouches: crouches.into(), arrival }
    }
}

/// Puts a query to the world, as an order or as a question.
unsafe fn put(
    world: *mut SidestepWorld,
    (agent, query): (SidestepId, SidestepId),
    enemies: (*const SidestepVec3, usize),
    targets: (*const SidestepVec3, usize),
    call: fn(&mut World, AgentId, &PositionQuery, &Points) -> sidestep::Result<()>,
) -> SidestepStatus {
    with(world, |Session { world, game, files, scratch, .. }| {
        let points = &mut scratch.query_points;
        // SAFETY: the rule for pointers.
        unsafe {
            memory::points(("enemies", enemies.0, enemies.1), *game, &mut points.from)?;
            memory::points(("targets", targets.0, targets.1), *game, &mut points.sees)?;
        }
        Ok(call(world, AgentId::unpack(agent)?, files.query(query)?, points)?)
    })
}

fn answer(session: &Session, agent: SidestepId, index: u32) -> Result<&Position> {
    let answers = session.world.positions(session.agent(agent)?).unwrap_or_default();
    let problem = || format!("is {index}, but there are {} positions", answers.len());
    answers.get(index as usize).ok_or_else(|| Fault::invalid("index", problem()))
}

/// Orders an agent to take and hold the best position of a query, hidden from the eyes of `enemies` and
/// in sight of `targets`. Repeat it as those move: the agent keeps its position while that does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_take_position(
    world: *mut SidestepWorld,
    agent: SidestepId,
    query: SidestepId,
    enemies: *const SidestepVec3,
    enemy_count: usize,
    targets: *const SidestepVec3,
    target_count: usize,
) -> SidestepStatus {
    // SAFETY: the rule for pointers.
    unsafe {
        put(
            world,
            (agent, query),
            (enemies, enemy_count),
            (targets, target_count),
            World::take_position,
        )
    }
}

/// Reads the position that an agent goes to or holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_position_of(
    world: *mut SidestepWorld,
    agent: SidestepId,
    position: *mut SidestepPosition,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let mut out = unsafe { Output::growing("position", position, 1)? };
        let found = session.world.position_of(session.agent(agent)?);
        out.set(0, found.map(|it| SidestepPosition::outward(session.game, it)).unwrap_or_default());
        Ok(())
    })
}

/// Asks for an agent's best positions, and leaves its order as it is. The event POSITIONS_FOUND tells
/// when sidestep_positions has them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_ask_positions(
    world: *mut SidestepWorld,
    agent: SidestepId,
    query: SidestepId,
    enemies: *const SidestepVec3,
    enemy_count: usize,
    targets: *const SidestepVec3,
    target_count: usize,
) -> SidestepStatus {
    // SAFETY: the rule for pointers.
    unsafe {
        put(
            world,
            (agent, query),
            (enemies, enemy_count),
            (targets, target_count),
            World::ask_positions,
        )
    }
}

/// Lists the answer to sidestep_ask_positions, the best first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_positions(
    world: *mut SidestepWorld,
    agent: SidestepId,
    positions: *mut SidestepPosition,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::growing("positions", positions, capacity)?.counted(count)? };
        let found = session.world.positions(session.agent(agent)?).unwrap_or_default();
        list.fill(found.iter().map(|it| SidestepPosition::outward(session.game, it)))
    })
}

/// Lists the timed route to the entry `index` of sidestep_positions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_position_route(
    world: *mut SidestepWorld,
    agent: SidestepId,
    index: u32,
    route: *mut SidestepWaypoint,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::growing("route", route, capacity)?.counted(count)? };
        let corners = answer(session, agent, index)?.route.waypoints().iter();
        list.fill(corners.map(|&it| SidestepWaypoint::outward(session.game, it)))
    })
}

/// Says how the entry `index` of sidestep_positions scores, term by term, in meters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_explain_position(
    world: *mut SidestepWorld,
    agent: SidestepId,
    index: u32,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        let terms = || Ok(answer(session, agent, index)?.to_string());
        // SAFETY: the rule for pointers.
        unsafe { give_text((text, capacity, count), terms) }
    })
}
