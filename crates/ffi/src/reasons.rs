//! Why agents act as they do.

use std::ffi::c_char;

use sidestep::{AgentId, Delay, ThreatId};

use crate::ids::{Id, SidestepId};
use crate::memory::{give, give_text};
use crate::session::{SidestepWorld, with};
use crate::status::SidestepStatus;
use crate::unmapped::unmapped;

/// What keeps an agent from following its route.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum SidestepDelay {
    /// Nothing does.
    #[default]
    None = 0,
    /// It swerves, slows or backs off for another body.
    GivingWay = 1,
    /// It waits while others come through a place where only one fits.
    TakingTurns = 2,
    /// Other bodies keep it from getting on.
    HeldUp = 3,
    /// It has run into something, and tries another way.
    Stuck = 4,
    /// It knows of no way past what is in its way.
    Blocked = 5,
}

/// Says in a sentence why an agent did or did not react to a threat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_explain(
    world: *mut SidestepWorld,
    agent: SidestepId,
    threat: SidestepId,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        let why = || {
            Ok(session
                .world
                .explain(AgentId::unpack(agent)?, ThreatId::unpack(threat)?)
                .to_string())
        };
        // SAFETY: the rule for pointers.
        unsafe { give_text((text, capacity, count), why) }
    })
}

/// Reads what keeps an agent from following its route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_delay(
    world: *mut SidestepWorld,
    agent: SidestepId,
    delay: *mut SidestepDelay,
) -> SidestepStatus {
    with(world, |session| {
        let found = session.world.delay(session.agent(agent)?);
        let found = found.map_or(SidestepDelay::None, |found| match found {
            Delay::GivingWay => SidestepDelay::GivingWay,
            Delay::TakingTurns => SidestepDelay::TakingTurns,
            Delay::HeldUp => SidestepDelay::HeldUp,
            Delay::Stuck => SidestepDelay::Stuck,
            Delay::Blocked => SidestepDelay::Blocked,
            _ => unmapped(found),
        });
        // SAFETY: the rule for pointers.
        unsafe { give("delay", delay, || Ok(found)) }
    })
}
