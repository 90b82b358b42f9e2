//! What a world learns of the game's physics.

use std::ffi::c_char;

use sidestep::ThreatId;

use crate::ids::{Id, SidestepId};
use crate::memory::give_text;
use crate::session::{SidestepWorld, with};
use crate::status::{Fault, SidestepStatus};
use crate::values::SidestepBool;

/// Stops learning physics and spreads if `learning` is 0, or else resumes. What has been learned
/// stays in use.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_set_learning(
    world: *mut SidestepWorld,
    learning: SidestepBool,
) -> SidestepStatus {
    with(world, |session| {
        session.world.set_learning(learning != 0);
        Ok(())
    })
}

/// Lists the text of a threat kind's file, with what has been learned of a live threat's kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_learned_kind(
    world: *mut SidestepWorld,
    threat: SidestepId,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        let learned = session.world.learned_of(ThreatId::unpack(threat)?);
        let problem = "is gone, frozen, or no projectile or vehicle";
        let kind = learned.ok_or_else(|| Fault::invalid("threat", problem));
        // SAFETY: the rule for pointers.
        unsafe { give_text((text, capacity, count), || kind.map(|it| it.kind.to_ron())) }
    })
}
