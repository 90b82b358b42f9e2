//! The worlds that are alive, and the handles that name them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use sidestep::glam::Vec3;
use sidestep::nav::{RoutePoint, Router};
use sidestep::plan::{Interceptor, Route};
use sidestep::position::Points;
use sidestep::predict::ProjectileForecast;
use sidestep::record::Recorder;
use sidestep::throw::ThrowPlanner;
use sidestep::{AgentId, Coordinates, Snapshot, World};

use crate::custom::Custom;
use crate::files::Files;
use crate::ids::{Id, SidestepId};
use crate::memory::give;
use crate::parts::BakedParts;
use crate::status::{Fault, Result, SidestepStatus, guard};

/// A level with its agents, players and threats. A pointer to one is only a name: it is refused
/// once the world is freed.
pub struct SidestepWorld(());

/// A world, and what the C interface keeps beside it.
pub(crate) struct Session {
    pub world: World,
    pub game: Coordinates,
    pub files: Files,
    pub recorder: Option<Recorder>,
    /// The two files of the last recording in memory that has ended.
    pub recorded: Option<[Vec<u8>; 2]>,
    pub scratch: Scratch,
    pub customs: Vec<Custom>,
    pub snapshots: Vec<Snapshot>,
    pub baked: BakedParts,
}

impl Session {
    /// An agent that has not been removed.
    pub fn agent(&self, id: SidestepId) -> Result<AgentId> {
        let agent = AgentId::unpack(id)?;
        Ok(self.world.profile_of(agent).map(|_| agent)?)
    }
}

/// Kept so that calls do not allocate it each time.
#[derive(Default)]
pub(crate) struct Scratch {
    pub points: Vec<Vec3>,
    pub forecast: ProjectileForecast,
    pub interceptor: Interceptor,
    pub route: Route,
    pub query_points: Points,
    pub router: Router,
    pub corners: Vec<RoutePoint>,
    pub thrower: ThrowPlanner,
}

static SESSIONS: RwLock<BTreeMap<usize, Arc<Mutex<Session>>>> = RwLock::new(BTreeMap::new());

pub(crate) fn open(world: World, game: Coordinates) -> *mut SidestepWorld {
    // Numbers are not used again, as addresses would be.
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    let handle = NEXT.fetch_add(1, Ordering::Relaxed);
    let (files, recorder, recorded, scratch, customs, snapshots, baked) = Default::default();
    let session =
        Session { world, game, files, recorder, recorded, scratch, customs, snapshots, baked };
    let session = Arc::new(Mutex::new(session));
    SESSIONS.write().unwrap_or_else(PoisonError::into_inner).insert(handle, session);
    std::ptr::without_provenance_mut(handle)
}

fn unknown(world: *mut SidestepWorld) -> Fault {
    let problem = if world.is_null() { "is null" } else { "was freed, or never made" };
    Fault::new(SidestepStatus::Unknown, format!("`world` {problem}"))
}

thread_local! {
    /// Whether the library is asking the game's physics, with a world locked.
    pub(crate) static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Runs a call's body on its world.
pub(crate) fn with(
    world: *mut SidestepWorld,
    body: impl FnOnce(&mut Session) -> Result,
) -> SidestepStatus {
    guard(|| locked(world, body))
}

pub(crate) fn locked<T>(
    world: *mut SidestepWorld,
    body: impl FnOnce(&mut Session) -> Result<T>,
) -> Result<T> {
    if IN_CALLBACK.get() {
        return Err(Fault::invalid("world", "cannot be called from within a SidestepSweep"));
    }
    let found = SESSIONS.read().unwrap_or_else(PoisonError::into_inner).get(&world.addr()).cloned();
    let session = found.ok_or_else(|| unknown(world))?;
    let mut session = session.lock().map_err(|_| {
        Fault::new(SidestepStatus::Panic, "an earlier call met a bug in Sidestep; free this world")
    })?;
    body(&mut session)
}

/// Frees a world and all that is in it. NULL is allowed, and does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_world_free(world: *mut SidestepWorld) -> SidestepStatus {
    guard(|| {
        let found = SESSIONS.write().unwrap_or_else(PoisonError::into_inner).remove(&world.addr());
        if found.is_some() || world.is_null() { Ok(()) } else { Err(unknown(world)) }
    })
}

/// Moves the clock on by `dt` seconds, which may be 0, and renews all advice. Whatever was added,
/// observed or ordered since the last update describes this moment.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_update(world: *mut SidestepWorld, dt: f32) -> SidestepStatus {
    with(world, |session| Ok(session.world.update(dt)?))
}

/// Reads the sum of all updates' `dt`, in seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_time(
    world: *mut SidestepWorld,
    time: *mut f64,
) -> SidestepStatus {
    // SAFETY: the rule for pointers.
    with(world, |it| unsafe { give("time", time, || Ok(it.world.time())) })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use sidestep::Settings;
    use sidestep::level::{Level, TileMap};

    use super::*;

    fn small() -> *mut SidestepWorld {
        let level = Level::from_tiles(TileMap::from_rows(4.0, &["."]).unwrap()).unwrap();
        open(World::new(level, Settings::default()).unwrap(), Coordinates::Y_UP)
    }

    fn last_error() -> String {
        // SAFETY: it ends in a zero, and is copied before the next call.
        unsafe { CStr::from_ptr(crate::sidestep_last_error()) }.to_string_lossy().into_owned()
    }

    #[test]
    fn a_panic_becomes_a_status_and_closes_only_its_own_world() {
        let broken = small();
        let other = small();
        assert_eq!(with(broken, |_| panic!("on purpose")), SidestepStatus::Panic);
        assert_eq!(last_error(), "a bug in Sidestep: on purpose");
        assert_eq!(sidestep_update(broken, 0.1), SidestepStatus::Panic);
        assert_eq!(sidestep_update(other, 0.1), SidestepStatus::Ok);
        assert_eq!(sidestep_world_free(broken), SidestepStatus::Ok);
    }

    #[test]
    fn a_world_that_is_freed_during_a_call_outlives_it() {
        let world = small();
        let handle = world.addr();
        let status = with(world, |session| {
            let free = move || sidestep_world_free(std::ptr::without_provenance_mut(handle));
            assert_eq!(std::thread::spawn(free).join().unwrap(), SidestepStatus::Ok);
            Ok(session.world.update(0.1)?)
        });
        assert_eq!(status, SidestepStatus::Ok);
        assert_eq!(sidestep_update(world, 0.1), SidestepStatus::Unknown);
    }
}
