//! Routes, and where players and threats are forecast to go.

use sidestep::glam::Vec3;
use sidestep::nav::Walker;
use sidestep::plan::{Via, Waypoint};
use sidestep::{Coordinates, PlayerId, ThreatId};

use crate::ids::{Id, SidestepId};
use crate::memory::{self, Output, growing};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Fault, SidestepStatus};
use crate::values::SidestepVec3;

/// Seconds between the points of a projectile's forecast.
const STEP: f32 = 0.05;

/// A corner of a route.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepWaypoint {
    /// The struct's sizeof.
    pub size: u32,
    /// Where the feet are.
    pub position: SidestepVec3,
    /// A body that is here sooner waits until so many seconds have passed.
    pub leave: f32,
    /// The fastest that it walks toward this corner.
    pub speed: f32,
    /// The link by which it goes on from here, or 0.
    pub link: SidestepId,
}
growing!(SidestepWaypoint, 32);

impl SidestepWaypoint {
    pub(crate) fn outward(game: Coordinates, corner: Waypoint) -> Self {
        Self {
            size: 0,
            position: SidestepVec3::outward(game, corner.position),
            leave: corner.leave,
            speed: game.length_out(corner.speed),
            link: if let Via::Link { link, .. } = corner.via { link.pack() } else { 0 },
        }
    }
}

/// Where a thing is expected at some time.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepForecastPoint {
    /// The struct's sizeof.
    pub size: u32,
    /// Seconds from now.
    pub time: f32,
    /// A player's feet, a projectile's center, or the middle of a vehicle's footprint.
    pub position: SidestepVec3,
    /// The distance from `position` that holds the truth 90 % of the time.
    pub spread: f32,
}
growing!(SidestepForecastPoint, 24);

impl SidestepForecastPoint {
    fn outward(game: Coordinates, time: f32, position: Vec3, spread: f32) -> Self {
        let position = SidestepVec3::outward(game, position);
        Self { size: 0, time, position, spread: game.length_out(spread) }
    }
}

/// Lists the corners of an agent's route that are still ahead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_waypoints(
    world: *mut SidestepWorld,
    agent: SidestepId,
    route: *mut SidestepWaypoint,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::growing("route", route, capacity)?.counted(count)? };
        let corners = session.world.waypoints(session.agent(agent)?);
        list.fill(corners.map(|it| SidestepWaypoint::outward(session.game, it)))
    })
}

/// Finds the cheapest route for a body of some `radius` and `speed`, whatever the danger. The list is
/// empty if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_find_route(
    world: *mut SidestepWorld,
    start: *const SidestepVec3,
    goal: *const SidestepVec3,
    radius: f32,
    speed: f32,
    route: *mut SidestepWaypoint,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |Session { world, game, scratch, .. }| {
        // SAFETY: the rule for pointers.
        let (start, goal, list) = unsafe {
            let list = Output::growing("route", route, capacity)?.counted(count)?;
            (memory::vector("start", start, *game)?, memory::vector("goal", goal, *game)?, list)
        };
        let walker = Walker::new(game.length_in(radius), game.length_in(speed));
        scratch.router.find(world.terrain(), start, goal, walker, &mut scratch.corners)?;
        list.fill(scratch.corners.iter().map(|corner| {
            let position = SidestepVec3::outward(*game, corner.position);
            let link = corner.link.map_or(0, Id::pack);
            SidestepWaypoint { size: 0, position, leave: 0.0, speed, link }
        }))
    })
}

/// Lists where a player is expected within `seconds`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_player_forecast(
    world: *mut SidestepWorld,
    player: SidestepId,
    seconds: f32,
    points: *mut SidestepForecastPoint,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::growing("points", points, capacity)?.counted(count)? };
        let forecast = world.player_forecast(PlayerId::unpack(player)?, seconds)?;
        let points = forecast.points().iter();
        list.fill(
            points.map(|it| SidestepForecastPoint::outward(*game, it.time, it.position, it.spread)),
        )
    })
}

/// Lists where a projectile or a vehicle is expected within `seconds`, from 0 to 60, or until it goes
/// off. The list is empty for any other threat, and until the first forecast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_threat_forecast(
    world: *mut SidestepWorld,
    threat: SidestepId,
    seconds: f32,
    points: *mut SidestepForecastPoint,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let mut list = unsafe { Output::growing("points", points, capacity)?.counted(count)? };
        if !(0.0..=60.0).contains(&seconds) {
            return Err(Fault::invalid("seconds", format!("must be from 0 to 60, not {seconds}")));
        }
        let threat = ThreatId::unpack(threat)?;
        let times = |end: f32| {
            (0..=(end / STEP).ceil() as u32).map(move |step| end.min(step as f32 * STEP))
        };
        let mut push = |time, position, spread| {
            list.push(SidestepForecastPoint::outward(*game, time, position, spread))
        };
        if let Some((forecast, age)) = world.projectile_forecast(threat) {
            let end =
                forecast.explosion().map_or(seconds, |it| (it.time - age).clamp(0.0, seconds));
            for time in times(end) {
                push(time, forecast.state_at(age + time).position, forecast.spread_at(age + time));
            }
        } else if let Some((forecast, age)) = world.vehicle_forecast(threat) {
            for time in times(seconds) {
                let pose = forecast.pose_at(age + time);
                push(time, pose.position, pose.spread_across.max(pose.spread_along));
            }
        }
        list.finish()
    })
}
