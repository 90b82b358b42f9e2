//! The game's own physics, in place of a collision mesh.

use std::ffi::c_void;

use sidestep::Coordinates;
use sidestep::glam::Vec3;
use sidestep::level::{Collision, Hit};
use sidestep::nav::Terrain;

use crate::create::{SidestepSettings, create};
use crate::memory::growing;
use crate::session::{IN_CALLBACK, SidestepWorld};
use crate::status::{Fault, SidestepStatus};
use crate::values::{SidestepBool, SidestepVec3};

/// The first contact of a sweep.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SidestepHit {
    /// The struct's sizeof.
    pub size: u32,
    /// How much of the sweep was free, from 0 to 1.
    pub fraction: f32,
    /// The surface's normal, pointing at the ball.
    pub normal: SidestepVec3,
    /// The surface that a threat kind's `materials` name, up to 65,535; 0 is the usual one.
    pub surface: u32,
}
growing!(SidestepHit, 24);

/// Moves a ball's center from `start` to `end` through the game's level, and returns whether it filled
/// in `hit`. A `radius` of 0 casts a ray. A ball that starts in contact is stopped only if it moves
/// further in. It is asked on the thread of the call that needs it, and cannot call any world.
pub type SidestepSweep = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        start: *const SidestepVec3,
        end: *const SidestepVec3,
        radius: f32,
        hit: *mut SidestepHit,
    ) -> SidestepBool,
>;

struct Physics {
    sweep: SidestepSweep,
    /// The game's pointer, which is only handed back.
    user: usize,
    game: Coordinates,
}

impl Collision for Physics {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Hit> {
        let sweep = self.sweep.filter(|_| from != to && (to - from).is_finite())?;
        let [start, end] = [from, to].map(|point| SidestepVec3::outward(self.game, point));
        let mut hit = SidestepHit { size: size_of::<SidestepHit>() as u32, ..Default::default() };
        let user = std::ptr::with_exposed_provenance_mut(self.user);
        IN_CALLBACK.set(true);
        // SAFETY: the game keeps its function and `user` valid until it frees the world.
        let found = unsafe { sweep(user, &start, &end, self.game.length_out(radius), &mut hit) };
        IN_CALLBACK.set(false);
        (found != 0 && hit.fraction.is_finite()).then(|| {
            let normal =
                hit.normal.inward(self.game).normalize_or((from - to).normalize_or(Vec3::Y));
            let mut contact = Hit::new(hit.fraction.clamp(0.0, 1.0), normal);
            contact.surface = hit.surface.try_into().unwrap_or(0);
            contact
        })
    }
}

/// Makes a world with no ground yet, whose bounces and sight lines the game's physics answers. Add the
/// navmesh as parts. `sweep` and `user` are kept until the world is freed. `settings` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_world_with_physics(
    settings: *const SidestepSettings,
    sweep: SidestepSweep,
    user: *mut c_void,
    world: *mut *mut SidestepWorld,
) -> SidestepStatus {
    let terrain = |game, grid: &_| {
        sweep.ok_or_else(|| Fault::invalid("sweep", "is null"))?;
        let physics = Physics { sweep, user: user.expose_provenance(), game };
        Ok(Terrain::empty_with_collision(physics, grid)?)
    };
    // SAFETY: the rule for pointers.
    unsafe { create(settings, world, terrain) }
}
