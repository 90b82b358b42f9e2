//! Saved games and rollback.

use std::ffi::c_char;

use crate::memory::{self, Output, give_text};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Fault, SidestepStatus};

/// How many snapshots a world keeps.
pub const SIDESTEP_SNAPSHOTS: u32 = 1024;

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

/// Reads what differs from when the last restored save was written, a line for each. If the text is
/// empty, the world goes on bit for bit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_restore_report(
    world: *mut SidestepWorld,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        let lines = session.world.restore_report().map(|report| report.differences.join("\n"));
        // SAFETY: the rule for pointers.
        unsafe { give_text((text, capacity, count), || Ok(lines.unwrap_or_default())) }
    })
}

/// Keeps this moment in a `slot` below SIDESTEP_SNAPSHOTS, for rollback. It is far cheaper than a save.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_snapshot(world: *mut SidestepWorld, slot: u32) -> SidestepStatus {
    with(world, |Session { world, snapshots, .. }| {
        if slot >= SIDESTEP_SNAPSHOTS {
            return Err(Fault::invalid(
                "slot",
                format!("must be below {SIDESTEP_SNAPSHOTS}, not {slot}"),
            ));
        }
        snapshots.resize_with(snapshots.len().max(slot as usize + 1), Default::default);
        world.snapshot(&mut snapshots[slot as usize]);
        Ok(())
    })
}

/// Goes on, bit for bit, from the moment in a `slot`, which keeps it.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_roll_back(world: *mut SidestepWorld, slot: u32) -> SidestepStatus {
    with(world, |Session { world, snapshots, .. }| {
        let snapshot = snapshots.get(slot as usize);
        Ok(world.roll_back(snapshot.ok_or_else(|| Fault::invalid("slot", "holds no snapshot"))?)?)
    })
}
