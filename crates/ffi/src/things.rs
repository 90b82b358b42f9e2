//! Adding, observing and removing agents, players and threats.

use sidestep::glam::{Quat, Vec3, Vec3Swizzles};
use sidestep::internal::portable;
use sidestep::predict::{Fuse, PathPoint, Projectile, ThreatKind, Vehicle};
use sidestep::{AgentId, Coordinates, Motion, ProfileId, Prop, Thing, Threat, ThreatId};

use crate::ids::{Id, SidestepId};
use crate::memory::{self, Growing, Input, Output, give, growing};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Fault, Result, SidestepStatus, batch};
use crate::unmapped::unmapped;
use crate::values::{SidestepQuat, SidestepVec3};

/// The team of a threat that belongs to none.
pub const SIDESTEP_NO_TEAM: u32 = 0xFFFF_FFFF;

/// Flags for the fields of a SidestepMotion that are filled in.
#[repr(u32)]
#[allow(missing_docs)]
pub enum SidestepGiven {
    Velocity = 1,
    Rotation = 2,
    Spin = 4,
    Fuse = 8,
}

/// Where a thing is and how it moves. What is not given is estimated over a few frames.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepMotion {
    /// The struct's sizeof.
    pub size: u32,
    /// SidestepGiven flags. The position is always given.
    pub given: u32,
    /// The feet of an agent or player, a projectile's center, or the middle of a vehicle's footprint.
    pub position: SidestepVec3,
    /// In units a second.
    pub velocity: SidestepVec3,
    /// Turns the game's forward axis to where the body faces.
    pub rotation: SidestepQuat,
    /// Angular velocity in world space, in radians a second.
    pub spin: SidestepVec3,
    /// Seconds left on a projectile's fuse.
    pub fuse: f32,
    /// How many seconds before the next update's moment all this was so; usually 0.
    pub age: f32,
}
growing!(SidestepMotion, 64);

impl SidestepMotion {
    pub(crate) fn inward(self, game: Coordinates) -> Result<Motion> {
        if self.given >= 2 * SidestepGiven::Fuse as u32 {
            return Err(Fault::invalid("given", format!("has unknown flags: {:#x}", self.given)));
        }
        let has = |flag: SidestepGiven| self.given & flag as u32 != 0;
        let mut motion = Motion::at(self.position.raw());
        motion.velocity = has(SidestepGiven::Velocity).then(|| self.velocity.raw());
        motion.rotation = has(SidestepGiven::Rotation).then(|| self.rotation.raw());
        motion.spin = has(SidestepGiven::Spin).then(|| self.spin.raw());
        motion.fuse = has(SidestepGiven::Fuse).then_some(self.fuse);
        motion.age = self.age;
        Ok(motion.converted_from(game).checked()?)
    }
}

pub(crate) fn projectile(kind: &ThreatKind, motion: Motion) -> Result<Projectile> {
    let mut projectile = kind.projectile(motion.position, motion.velocity.unwrap_or_default())?;
    projectile.spin = motion.spin.unwrap_or_default();
    projectile.rotation = motion.rotation.unwrap_or_default();
    if let Some(seconds) = motion.fuse {
        match &mut projectile.fuse {
            Fuse::Timed(left) | Fuse::Sticky(left) => *left = seconds,
            Fuse::Impact | Fuse::Bounces(_) => projectile.lifetime = seconds,
            other => unmapped(other),
        }
    }
    Ok(projectile)
}

fn vehicle(kind: &ThreatKind, motion: Motion, game: Coordinates) -> Result<Vehicle> {
    let velocity = motion.velocity.unwrap_or_default();
    let unturned = game.rotation_in(Quat::IDENTITY) * Vec3::Z;
    let nose = velocity.xz().try_normalize().unwrap_or(unturned.xz());
    let mut vehicle = kind.vehicle(motion.position, portable::atan2(nose.x, nose.y), 0.0)?;
    vehicle.rotation = motion.rotation.unwrap_or(vehicle.rotation);
    vehicle.velocity = velocity;
    vehicle.turn_rate = motion.spin.unwrap_or_default().y;
    Ok(vehicle)
}

fn of_kind(kind: &ThreatKind, motion: Motion, game: Coordinates) -> Result<Threat> {
    Ok(if kind.is_vehicle() {
        vehicle(kind, motion, game)?.into()
    } else {
        projectile(kind, motion)?.into()
    })
}

pub(crate) fn caused_by(threat: impl Into<Threat>, team: u32, owner: SidestepId) -> Result<Threat> {
    let threat = threat.into();
    let threat = if team == SIDESTEP_NO_TEAM { threat } else { threat.with_team(team) };
    Ok(if owner == 0 { threat } else { threat.with_owner(AgentId::unpack(owner)?) })
}

/// Makes a thing of each entry. One that is refused gets the id 0.
pub(crate) unsafe fn add<T: Growing>(
    world: *mut SidestepWorld,
    (name, entries, count): (&'static str, *const T, usize),
    ids: *mut SidestepId,
    make: impl Fn(&mut Session, T) -> Result<Thing>,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let (entries, mut ids) =
            unsafe { (Input::new(name, entries, count)?, Output::plain("ids", ids, count)?) };
        batch(count, |index| {
            ids.set(index, 0);
            ids.set(index, make(session, entries.get(index)?)?.pack());
            Ok(())
        })
    })
}

/// Adds a batch of agents. A bad entry gets the id 0. A team hears its members' warnings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_agents(
    world: *mut SidestepWorld,
    profile: SidestepId,
    team: u32,
    motions: *const SidestepMotion,
    count: usize,
    ids: *mut SidestepId,
) -> SidestepStatus {
    let make = |Session { world, game, .. }: &mut Session, motion: SidestepMotion| {
        let motion = motion.inward(*game)?;
        let agent = world.add_agent(ProfileId::unpack(profile)?, motion.position)?;
        world.set_team(agent, team)?;
        world.observe(agent, motion)?;
        Ok(agent.into())
    };
    // SAFETY: the rule for pointers.
    unsafe { add(world, ("motions", motions, count), ids, make) }
}

/// Adds a batch of players, for agents to chase. A bad entry gets the id 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_players(
    world: *mut SidestepWorld,
    motions: *const SidestepMotion,
    count: usize,
    ids: *mut SidestepId,
) -> SidestepStatus {
    let make = |Session { world, game, .. }: &mut Session, motion: SidestepMotion| {
        let motion = motion.inward(*game)?;
        let player = world.add_player(motion.position)?;
        world.observe(player, motion)?;
        Ok(player.into())
    };
    // SAFETY: the rule for pointers.
    unsafe { add(world, ("motions", motions, count), ids, make) }
}

/// Adds a batch of projectiles or vehicles of one kind. A bad entry gets the id 0. `team` may be
/// SIDESTEP_NO_TEAM.
///
/// A threat that is not observed follows its forecast. Remove a vehicle when it is gone; other
/// threats remove themselves ten seconds after they are over and were last observed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_threats(
    world: *mut SidestepWorld,
    kind: SidestepId,
    team: u32,
    motions: *const SidestepMotion,
    count: usize,
    ids: *mut SidestepId,
) -> SidestepStatus {
    let make = |Session { world, game, files, .. }: &mut Session, motion: SidestepMotion| {
        let threat = of_kind(files.kind(kind)?, motion.inward(*game)?, *game)?;
        Ok(world.add_threat(caused_by(threat, team, 0)?)?.into())
    };
    // SAFETY: the rule for pointers.
    unsafe { add(world, ("motions", motions, count), ids, make) }
}

/// Adds a projectile or a vehicle that an agent causes. It is of that agent's team, and the agent avoids
/// only its blast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_owned_threat(
    world: *mut SidestepWorld,
    kind: SidestepId,
    owner: SidestepId,
    motion: *const SidestepMotion,
    threat: *mut SidestepId,
) -> SidestepStatus {
    with(world, |Session { world, game, files, .. }| {
        // SAFETY: the rule for pointers.
        let motion = unsafe { Input::one("motion", motion)? }.inward(*game)?;
        let owned = of_kind(files.kind(kind)?, motion, *game)?.with_owner(AgentId::unpack(owner)?);
        // SAFETY: the rule for pointers.
        unsafe { give("threat", threat, || Ok(world.add_threat(owned)?.pack())) }
    })
}

/// Adds a vehicle that will drive through the corners of a `path` at `speed` and stop at the last,
/// whatever stands in its way. `team` may be SIDESTEP_NO_TEAM.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_vehicle_on_path(
    world: *mut SidestepWorld,
    kind: SidestepId,
    team: u32,
    motion: *const SidestepMotion,
    path: *const SidestepVec3,
    path_count: usize,
    speed: f32,
    threat: *mut SidestepId,
) -> SidestepStatus {
    with(world, |Session { world, game, files, scratch, .. }| {
        // SAFETY: the rule for pointers.
        let (motion, path) = unsafe {
            let path = memory::points(("path", path, path_count), *game, &mut scratch.points)?;
            (Input::one("motion", motion)?, path)
        };
        if !(speed > 0.0 && speed.is_finite()) {
            return Err(Fault::invalid("speed", format!("must be above 0, not {speed}")));
        }
        let mut vehicle = vehicle(files.kind(kind)?, motion.inward(*game)?, *game)?;
        let (mut time, mut from) = (0.0, vehicle.position);
        for &corner in path {
            if corner != from {
                time += from.distance(corner) / game.length_in(speed);
                vehicle.path.push(PathPoint::new(time, corner));
            }
            from = corner;
        }
        let vehicle = caused_by(vehicle, team, 0)?;
        // SAFETY: the rule for pointers.
        unsafe { give("threat", threat, || Ok(world.add_threat(vehicle)?.pack())) }
    })
}

/// Adds a crate or a barrel that is pushed about. Agents walk round it and shelter behind it, and nothing
/// is baked. `position` is the middle of its bottom, and its `length` points along `yaw`. Observe and
/// remove it as a threat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_prop(
    world: *mut SidestepWorld,
    position: *const SidestepVec3,
    yaw: f32,
    width: f32,
    height: f32,
    length: f32,
    prop: *mut SidestepId,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let position = unsafe { memory::vector("position", position, *game)? };
        let size = Vec3::new(width, height, length) * game.length_in(1.0);
        let made = Prop::new(position, game.heading_in(yaw), size);
        // SAFETY: the rule for pointers.
        unsafe { give("prop", prop, || Ok(world.add_threat(made)?.pack())) }
    })
}

/// Gives a live threat the blast, physics and body of a kind. Its motion and its burning fuse stay.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_retune(
    world: *mut SidestepWorld,
    threat: SidestepId,
    kind: SidestepId,
) -> SidestepStatus {
    with(world, |it| Ok(it.world.retune(ThreatId::unpack(threat)?, it.files.kind(kind)?)?))
}

/// Lists all agents, then all players, then all threats, as after loading a game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_things(
    world: *mut SidestepWorld,
    ids: *mut SidestepId,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |Session { world, .. }| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::plain("ids", ids, capacity)?.counted(count)? };
        let people = world.agents().map(Id::pack).chain(world.players().map(Id::pack));
        list.fill(people.chain(world.threats().map(Id::pack)))
    })
}

/// Reports how a batch of agents, players and threats move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_observe(
    world: *mut SidestepWorld,
    ids: *const SidestepId,
    motions: *const SidestepMotion,
    count: usize,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let (ids, motions) =
            unsafe { (memory::slice("ids", ids, count)?, Input::new("motions", motions, count)?) };
        batch(count, |index| {
            Ok(world.observe(Thing::unpack(ids[index])?, motions.get(index)?.inward(*game)?)?)
        })
    })
}

/// Removes a batch of agents, players and threats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_remove(
    world: *mut SidestepWorld,
    ids: *const SidestepId,
    count: usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let ids = unsafe { memory::slice("ids", ids, count)? };
        batch(count, |index| {
            let thing = Thing::unpack(ids[index])?;
            if let Thing::Agent(agent) = thing {
                session.customs.iter().for_each(|custom| _ = custom.proposals().remove(&agent));
            }
            Ok(session.world.remove(thing)?)
        })
    })
}
