//! What happened to agents, for animation and voice lines.

use sidestep::{Event, EventKind};

use crate::ids::{Id, SidestepId};
use crate::memory::{Output, growing};
use crate::session::{SidestepWorld, with};
use crate::status::SidestepStatus;
use crate::unmapped::unmapped;

/// What happened to an agent.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SidestepEventKind {
    /// It noticed a threat, and acts after its reaction time.
    ThreatNoticed = 0,
    /// It warned its team of a threat.
    Shouted = 1,
    /// It began to avoid a threat of any kind.
    DodgeBegun = 2,
    /// It stopped avoiding threats.
    DodgeEnded = 3,
    /// It found no way to stay unhurt.
    Trapped = 4,
    /// It came within reach of the player that it chases.
    PlayerReached = 5,
    /// It dropped its chase.
    GaveUp = 6,
    /// It got to the end of sidestep_go_to or sidestep_follow.
    Arrived = 7,
    /// Something is in its way, and it found no way round. It keeps its order, and tries again.
    Blocked = 8,
    /// It got to the position that it was ordered to take.
    PositionTaken = 9,
    /// Its position no longer does, and it looks for another.
    PositionLost = 10,
    /// No place passes the query of its order.
    NoPosition = 11,
    /// A position query has been answered.
    PositionsFound = 12,
    /// It has a throw at a player, and the fuse burns.
    ThrowBegun = 13,
    /// The grenade leaves its hand.
    Threw = 14,
    /// It has no throw. It keeps the order, and tries again.
    NoThrow = 15,
    /// It has lost the player that it chases, and begins to search.
    PlayerLost = 16,
    /// It or its team has sensed them again.
    PlayerFound = 17,
    /// It holds an exit while a teammate searches behind it.
    GuardsExit = 18,
    /// It goes to lie in wait for a player.
    AmbushSet = 19,
    /// It comes out.
    AmbushSprung = 20,
    /// It gives the ambush up.
    AmbushDropped = 21,
}

/// Something that happened in the last update, for animation and voice lines.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepEvent {
    /// The struct's sizeof.
    pub size: u32,
    /// What happened.
    pub kind: SidestepEventKind,
    /// To whom.
    pub agent: SidestepId,
    /// The threat or the player, or 0.
    pub about: SidestepId,
}
growing!(SidestepEvent, 24);

impl SidestepEvent {
    fn outward(event: &Event) -> Self {
        let (kind, about) = match event.kind {
            EventKind::ThreatNoticed(id) => (SidestepEventKind::ThreatNoticed, id.pack()),
            EventKind::Shouted(id) => (SidestepEventKind::Shouted, id.pack()),
            EventKind::DodgeBegun(id) => (SidestepEventKind::DodgeBegun, id.pack()),
            EventKind::DodgeEnded(id) => (SidestepEventKind::DodgeEnded, id.pack()),
            EventKind::Trapped(id) => (SidestepEventKind::Trapped, id.pack()),
            EventKind::PlayerReached(id) => (SidestepEventKind::PlayerReached, id.pack()),
            EventKind::GaveUp(id) => (SidestepEventKind::GaveUp, id.pack()),
            EventKind::Arrived => (SidestepEventKind::Arrived, 0),
            EventKind::Blocked => (SidestepEventKind::Blocked, 0),
            EventKind::PositionTaken => (SidestepEventKind::PositionTaken, 0),
            EventKind::PositionLost => (SidestepEventKind::PositionLost, 0),
            EventKind::NoPosition => (SidestepEventKind::NoPosition, 0),
            EventKind::PositionsFound => (SidestepEventKind::PositionsFound, 0),
            EventKind::ThrowBegun(id) => (SidestepEventKind::ThrowBegun, id.pack()),
            EventKind::Threw(id) => (SidestepEventKind::Threw, id.pack()),
            EventKind::NoThrow(id) => (SidestepEventKind::NoThrow, id.pack()),
            EventKind::PlayerLost(id) => (SidestepEventKind::PlayerLost, id.pack()),
            EventKind::PlayerFound(id) => (SidestepEventKind::PlayerFound, id.pack()),
            EventKind::GuardsExit(id) => (SidestepEventKind::GuardsExit, id.pack()),
            EventKind::AmbushSet(id) => (SidestepEventKind::AmbushSet, id.pack()),
            EventKind::AmbushSprung(id) => (SidestepEventKind::AmbushSprung, id.pack()),
            EventKind::AmbushDropped(id) => (SidestepEventKind::AmbushDropped, id.pack()),
            _ => unmapped(event.kind),
        };
        Self { size: 0, kind, agent: event.agent.pack(), about }
    }
}

/// Lists what happened in the last update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_events(
    world: *mut SidestepWorld,
    events: *mut SidestepEvent,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::growing("events", events, capacity)?.counted(count)? };
        list.fill(session.world.events().iter().map(SidestepEvent::outward))
    })
}
