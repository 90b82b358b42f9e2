//! Saved games and rollback.

use crate::memory::{self, Output};
use crate::session::{SidestepWorld, with};
use crate::status::SidestepStatus;

/// Lists versioned bytes that hold all that changes while the world runs: agents, players, threats,
/// plans and obstacles. The level, the profiles, the threat kinds and the budget are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_save(
    world: *mut SidestepWorld,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::plain("bytes", bytes, capacity)?.counted(count)? };
        list.fill(session.world.save()?)
    })
}

/// Goes on from what sidestep_save wrote, under the ids of that time. The world must have its level
/// or a patch of it, and its profiles. After an error it is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_restore(
    world: *mut SidestepWorld,
    bytes: *const u8,
    byte_count: usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        Ok(session.world.restore(unsafe { memory::slice("bytes", bytes, byte_count)? })?)
    })
}

/// Like sidestep_restore, for a level that has been rebuilt so much that it seems unrelated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_restore_on_any_level(
    world: *mut SidestepWorld,
    bytes: *const u8,
    byte_count: usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        Ok(session
            .world
            .restore_on_any_level(unsafe { memory::slice("bytes", bytes, byte_count)? })?)
    })
}
