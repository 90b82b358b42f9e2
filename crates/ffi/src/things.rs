//! Adding, observing and removing agents, players and threats.

use sidestep::danger::{Area, AreaShape};
use sidestep::glam::{Quat, Vec3, Vec3Swizzles};
use sidestep::predict::{Fuse, Projectile, ThreatKind, Vehicle};
use sidestep::{Coordinates, Motion, ProfileId, Thing, Threat, World};

use crate::ids::{Id, SidestepId};
use crate::memory::{self, Growing, Input, Output, growing};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Fault, Result, SidestepStatus, batch};
use crate::unmapped::unmapped;
use crate::values::{SidestepQuat, SidestepVec3, choose};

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

/// The outline of a SidestepArea.
#[repr(u32)]
pub enum SidestepAreaShape {
    /// Around the position, with `length` as its radius.
    Circle = 0,
    /// Around the position, `width` by `length`.
    Box = 1,
    /// Opens ahead of the position by `angle`, and reaches `length`.
    Cone = 2,
    /// Runs ahead from the position, `width` by `length`.
    Line = 3,
}

/// A shape on the ground that hurts: fire, gas or a telegraphed attack.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepArea {
    /// The struct's sizeof.
    pub size: u32,
    /// A SidestepAreaShape.
    pub shape: u32,
    /// On the ground.
    pub position: SidestepVec3,
    /// Where it points.
    pub yaw: f32,
    /// Along where it points.
    pub length: f32,
    /// Across where it points.
    pub width: f32,
    /// A cone's whole opening.
    pub angle: f32,
    /// How far up it reaches; 0 means 2 m.
    pub height: f32,
    /// Seconds until it hurts.
    pub delay: f32,
    /// Seconds that it lasts; 0 for one strike.
    pub duration: f32,
    /// Dealt once by a strike, or else each second.
    pub damage: f32,
    /// Not 0 if walls do not stop it.
    pub through_walls: u32,
}
growing!(SidestepArea, 56);

impl SidestepArea {
    fn inward(self, game: Coordinates) -> Result<Area> {
        let length = game.length_in(self.length);
        let width = game.length_in(self.width);
        let shape = choose!("shape", self.shape, SidestepAreaShape {
            Circle => AreaShape::Circle { radius: length },
            Box => AreaShape::Box { width, length },
            Cone => AreaShape::Cone { range: length, angle: self.angle },
            Line => AreaShape::Line { width, length },
        })?;
        let mut area = Area::strike(shape, self.position.inward(game), self.delay, self.damage)
            .facing(game.heading_in(self.yaw));
        if self.duration != 0.0 {
            area.until = self.delay + self.duration;
            area.lingers = true;
        }
        if self.height != 0.0 {
            area.height = game.length_in(self.height);
        }
        area.stopped_by_walls = self.through_walls == 0;
        Ok(area)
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
    let mut vehicle = kind.vehicle(motion.position, nose.x.atan2(nose.y), 0.0)?;
    vehicle.rotation = motion.rotation.unwrap_or(vehicle.rotation);
    vehicle.velocity = velocity;
    vehicle.turn_rate = motion.spin.unwrap_or_default().y;
    Ok(vehicle)
}

fn add_threat(world: &mut World, threat: Threat, team: u32) -> Result<Thing> {
    let threat = if team == SIDESTEP_NO_TEAM { threat } else { threat.with_team(team) };
    Ok(world.add_threat(threat)?.into())
}

/// Makes a thing of each entry. One that is refused gets the id 0.
unsafe fn add<T: Growing>(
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

/// Adds a batch of projectiles or vehicles of one kind. A bad entry gets the id 0.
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
        let kind = files.kind(kind)?;
        let motion = motion.inward(*game)?;
        let threat = if kind.is_vehicle() {
            vehicle(kind, motion, *game)?.into()
        } else {
            projectile(kind, motion)?.into()
        };
        add_threat(world, threat, team)
    };
    // SAFETY: the rule for pointers.
    unsafe { add(world, ("motions", motions, count), ids, make) }
}

/// Adds a batch of areas as threats. A bad entry gets the id 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_areas(
    world: *mut SidestepWorld,
    team: u32,
    areas: *const SidestepArea,
    count: usize,
    ids: *mut SidestepId,
) -> SidestepStatus {
    let make = |Session { world, game, .. }: &mut Session, area: SidestepArea| {
        add_threat(world, area.inward(*game)?.into(), team)
    };
    // SAFETY: the rule for pointers.
    unsafe { add(world, ("areas", areas, count), ids, make) }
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
        batch(count, |index| Ok(session.world.remove(Thing::unpack(ids[index])?)?))
    })
}
