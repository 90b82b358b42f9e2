//! Geometry that comes and goes: doors, and the parts of a streamed level.

use std::collections::BTreeMap;

use sidestep::nav::{Part, PartId};

use crate::create::mesh;
use crate::ids::{BakedId, Id, SidestepId, not_a};
use crate::memory::{self, give};
use crate::session::{Session, SidestepWorld, locked, with};
use crate::status::{SidestepStatus, guard};
use crate::values::{SidestepBool, SidestepVec3, choose};

/// Those that wait to be added.
#[derive(Default)]
pub(crate) struct BakedParts {
    waiting: BTreeMap<usize, Part>,
    count: usize,
}

/// What a streamed mesh is for.
#[repr(u32)]
pub enum SidestepPartKind {
    /// It is walked on and collided with.
    Level = 0,
    /// A tile of the game's own navmesh, which is walked on whatever its slope, and not collided with.
    Navmesh = 1,
    /// It is collided with and not walked on, to go with such tiles.
    Collision = 2,
}

/// Adds a closed door, or a wall that can break. The grid within 3 m is baked again in this call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_obstacle(
    world: *mut SidestepWorld,
    vertices: *const SidestepVec3,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
    obstacle: *mut SidestepId,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        unsafe {
            let shape = mesh(*game, (vertices, vertex_count), (indices, index_count))?;
            give("obstacle", obstacle, || {
                Ok(edit_at_once(world, |it| it.add_obstacle(shape))?.pack())
            })
        }
    })
}

/// Removes an obstacle. The grid within 3 m is baked again in this call.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_remove_obstacle(
    world: *mut SidestepWorld,
    obstacle: SidestepId,
) -> SidestepStatus {
    with(world, |session| {
        let obstacle = PartId::unpack(obstacle)?;
        Ok(edit_at_once(&mut session.world, |terrain| terrain.remove_part(obstacle))?)
    })
}

fn edit_at_once<T>(
    world: &mut sidestep::World,
    edit: impl FnOnce(&mut sidestep::nav::Terrain) -> T,
) -> T {
    world.edit_terrain(|terrain| {
        let result = edit(terrain);
        terrain.finish_baking();
        result
    })
}

/// Adds an obstacle that is collided with at once, and baked under the budget over the next updates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_queue_obstacle(
    world: *mut SidestepWorld,
    vertices: *const SidestepVec3,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
    obstacle: *mut SidestepId,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        unsafe {
            let shape = mesh(*game, (vertices, vertex_count), (indices, index_count))?;
            give("obstacle", obstacle, || {
                Ok(world.edit_terrain(|it| it.add_obstacle(shape))?.pack())
            })
        }
    })
}

/// Bakes a mesh for sidestep_add_part. Other calls go on meanwhile, so make this one on another thread.
/// `kind` is a SidestepPartKind. `radius` is that of the agents that a navmesh was made for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_bake_part(
    world: *mut SidestepWorld,
    vertices: *const SidestepVec3,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
    kind: u32,
    radius: f32,
    baked: *mut SidestepId,
) -> SidestepStatus {
    let bake = || {
        let (baker, game) = locked(world, |it| Ok((it.world.terrain().baker(), it.game)))?;
        // SAFETY: the rule for pointers.
        let level = unsafe { mesh(game, (vertices, vertex_count), (indices, index_count))? };
        let part = choose!("kind", kind, SidestepPartKind {
            Level => baker.bake(level),
            Navmesh => baker.bake_navmesh(level, game.length_in(radius)),
            Collision => baker.bake_collision(level),
        })??;
        locked(world, |Session { baked, .. }| {
            baked.count += 1;
            baked.waiting.insert(baked.count, part);
            Ok(BakedId(baked.count).pack())
        })
    };
    // SAFETY: the rule for pointers.
    guard(|| unsafe { give("baked", baked, bake) })
}

/// Adds a part that was baked, under a new id. Only where it meets others is baked in this call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_part(
    world: *mut SidestepWorld,
    baked: SidestepId,
    part: *mut SidestepId,
) -> SidestepStatus {
    with(world, |session| {
        let add = || {
            let found = session.baked.waiting.remove(&BakedId::unpack(baked)?.0);
            let found =
                found.ok_or_else(|| not_a("a baked part that is yet to be added", baked))?;
            Ok(session.world.edit_terrain(|terrain| terrain.add_part(found))?.pack())
        };
        // SAFETY: the rule for pointers.
        unsafe { give("part", part, add) }
    })
}

/// Removes a part or an obstacle, or drops a part that was baked and not added. Where an obstacle
/// was is baked under the budget.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_remove_part(
    world: *mut SidestepWorld,
    part: SidestepId,
) -> SidestepStatus {
    with(world, |Session { world, baked, .. }| {
        if BakedId::unpack(part).is_ok_and(|id| baked.waiting.remove(&id.0).is_some()) {
            return Ok(());
        }
        let part = PartId::unpack(part)?;
        Ok(world.edit_terrain(|terrain| terrain.remove_part(part))?)
    })
}

/// Says whether routes have yet to catch up with an obstacle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_is_baking(
    world: *mut SidestepWorld,
    baking: *mut SidestepBool,
) -> SidestepStatus {
    // SAFETY: the rule for pointers.
    with(world, |it| unsafe {
        give("baking", baking, || Ok(it.world.terrain().is_baking().into()))
    })
}

/// Bakes all that waits in this call.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_finish_baking(world: *mut SidestepWorld) -> SidestepStatus {
    with(world, |session| {
        edit_at_once(&mut session.world, |_| ());
        Ok(())
    })
}

/// Moves the world's origin to the point `by`: what was at p is now at p - by. Every id stays valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_shift_origin(
    world: *mut SidestepWorld,
    by: *const SidestepVec3,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let by = unsafe { memory::vector("by", by, session.game)? };
        session.world.edit_terrain(|terrain| terrain.shift_origin(by))?;
        session.shift_proposals(by);
        Ok(())
    })
}
