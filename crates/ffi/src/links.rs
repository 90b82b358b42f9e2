//! Drops, jumps and ladders, and ground that costs more.

use std::ffi::c_char;

use sidestep::glam::Vec3;
use sidestep::nav::{CostId, Link, LinkId};
use sidestep::parry3d::bounding_volume::Aabb;

use crate::ids::{Id, SidestepId, not_a};
use crate::memory::{self, Input, Output, give, give_text, growing};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Result, SidestepStatus};
use crate::values::{SidestepBool, SidestepVec3, given};

/// A drop, a jump or a ladder.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepLink {
    /// The struct's sizeof.
    pub size: u32,
    /// Where the feet leave the floor.
    pub start: SidestepVec3,
    /// Where they land.
    pub end: SidestepVec3,
    /// Seconds from one end to the other.
    pub duration: f32,
    /// Not 0 if it may also be taken from `end` to `start`.
    pub both_ways: SidestepBool,
    /// The widest body that may take it; 0 means 0.5 m.
    pub max_radius: f32,
}
growing!(SidestepLink, 40);

fn find(session: &Session, id: SidestepId) -> Result<&Link> {
    session.world.terrain().link(LinkId::unpack(id)?).ok_or_else(|| not_a("a link", id))
}

/// Adds a link. `tag` may be NULL, or the game's name for the move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_link(
    world: *mut SidestepWorld,
    link: *const SidestepLink,
    tag: *const c_char,
    id: *mut SidestepId,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let (link, tag) =
            unsafe { (Input::one("link", link)?, memory::optional_text("tag", tag)?) };
        let mut made =
            Link::one_way(link.start.inward(*game), link.end.inward(*game), link.duration);
        made.both_ways = link.both_ways != 0;
        made.max_radius = given(game.length_in(link.max_radius)).unwrap_or(made.max_radius);
        made.tag = tag.unwrap_or_default().to_owned();
        // SAFETY: the rule for pointers.
        unsafe { give("id", id, || Ok(world.edit_terrain(|it| it.add_link(made))?.pack())) }
    })
}

/// Removes a link.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_remove_link(
    world: *mut SidestepWorld,
    id: SidestepId,
) -> SidestepStatus {
    with(world, |session| {
        let id = LinkId::unpack(id)?;
        Ok(session.world.edit_terrain(|terrain| terrain.remove_link(id).map(drop))?)
    })
}

/// Reads a link that was added, or a ledge that the library found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_link(
    world: *mut SidestepWorld,
    id: SidestepId,
    link: *mut SidestepLink,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let mut out = unsafe { Output::growing("link", link, 1)? };
        let (found, game) = (find(session, id)?, session.game);
        let link = SidestepLink {
            size: 0,
            start: SidestepVec3::outward(game, found.start),
            end: SidestepVec3::outward(game, found.end),
            duration: found.duration,
            both_ways: found.both_ways.into(),
            max_radius: game.length_out(found.max_radius),
        };
        out.set(0, link);
        Ok(())
    })
}

/// Reads the tag of a link. That of a ledge is "drop" or "climb".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_link_tag(
    world: *mut SidestepWorld,
    id: SidestepId,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    // SAFETY: the rule for pointers.
    with(world, |it| unsafe {
        give_text((text, capacity, count), || Ok(find(it, id)?.tag.clone()))
    })
}

/// Makes the floor in the box between two corners count `cost` times its length, from 1 to 32.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_cost(
    world: *mut SidestepWorld,
    corner: *const SidestepVec3,
    opposite: *const SidestepVec3,
    cost: f32,
    id: *mut SidestepId,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let (a, b) = unsafe {
            (memory::vector("corner", corner, *game)?, memory::vector("opposite", opposite, *game)?)
        };
        // Unlike `min`, this hands on a NaN, to be refused.
        let is_less = a.cmplt(b);
        let area = Aabb::new(Vec3::select(is_less, a, b), Vec3::select(is_less, b, a));
        // SAFETY: the rule for pointers.
        unsafe { give("id", id, || Ok(world.edit_terrain(|it| it.add_cost(area, cost))?.pack())) }
    })
}

/// Takes back what sidestep_add_cost did.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_remove_cost(
    world: *mut SidestepWorld,
    id: SidestepId,
) -> SidestepStatus {
    with(world, |session| {
        let id = CostId::unpack(id)?;
        Ok(session.world.edit_terrain(|terrain| terrain.remove_cost(id))?)
    })
}
