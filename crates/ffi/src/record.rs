//! Recording a running game for `sidestep view`.

use std::ffi::c_char;

use sidestep::record::Recorder;
use sidestep::{AgentId, Thing, ThreatId, World};

use crate::ids::{Id, SidestepId};
use crate::memory::{self, Output};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Fault, Result, SidestepStatus};
use crate::values::SidestepBool;

/// A game makes the same calls whether or not it is recording.
fn if_recording(
    world: *mut SidestepWorld,
    body: impl FnOnce(&mut Recorder, &World) -> Result,
) -> SidestepStatus {
    with(world, |Session { world, recorder, .. }| {
        recorder.as_mut().map_or(Ok(()), |recorder| body(recorder, world))
    })
}

/// Begins a recording for `sidestep view`, of at most `max_bytes` (4 KiB to 1 GiB). A file that is
/// full, or is there already, is kept as NAME.previous.EXTENSION. With a NULL `path` it is kept in
/// memory, for sidestep_recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_record_start(
    world: *mut SidestepWorld,
    path: *const c_char,
    max_bytes: usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let path = unsafe { memory::optional_text("path", path)? };
        session.recorder = Some(match path {
            Some(path) => Recorder::create(path, max_bytes)?,
            None => Recorder::in_memory(max_bytes)?,
        });
        Ok(())
    })
}

/// Records the last update. With no recording begun, this and the next two calls do nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_record_frame(world: *mut SidestepWorld) -> SidestepStatus {
    if_recording(world, |recorder, world| Ok(recorder.record(world)?))
}

/// Gives an agent, a player or a threat the name that the replay shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_record_name(
    world: *mut SidestepWorld,
    thing: SidestepId,
    name: *const c_char,
) -> SidestepStatus {
    if_recording(world, |recorder, _| {
        // SAFETY: the rule for pointers.
        recorder.name(Thing::unpack(thing)?, unsafe { memory::text("name", name)? });
        Ok(())
    })
}

/// Notes that the game dealt damage to an agent, with what the agent had made of the threat.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_record_hurt(
    world: *mut SidestepWorld,
    agent: SidestepId,
    threat: SidestepId,
    damage: f32,
) -> SidestepStatus {
    if_recording(world, |recorder, world| {
        Ok(recorder.hurt(world, AgentId::unpack(agent)?, ThreatId::unpack(threat)?, damage)?)
    })
}

/// Ends the recording. So does freeing the world.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_record_stop(world: *mut SidestepWorld) -> SidestepStatus {
    with(world, |session| {
        let files = session.recorder.take().and_then(|it| Some(it.bytes()?.map(<[u8]>::to_vec)));
        session.recorded = files.or(session.recorded.take());
        Ok(())
    })
}

/// Lists the bytes of the last recording in memory, as its file would hold them, or its `previous` file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_recording(
    world: *mut SidestepWorld,
    previous: SidestepBool,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::plain("bytes", bytes, capacity)?.counted(count)? };
        let ended = session.recorded.as_ref().map(|files| files.each_ref().map(Vec::as_slice));
        let files = session.recorder.as_ref().map_or(ended, Recorder::bytes);
        let files = files.ok_or_else(|| Fault::invalid("world", "is not recording in memory"))?;
        list.fill(files[usize::from(previous == 0)].iter().copied())
    })
}
