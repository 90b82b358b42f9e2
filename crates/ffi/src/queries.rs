//! Questions that change nothing: danger, arcs and interceptions.

use sidestep::danger::{Danger, DangerView, Subject};
use sidestep::nav::Walker;
use sidestep::plan::Guesser;
use sidestep::{AgentId, Coordinates, World};

use crate::ids::{Id, SidestepId};
use crate::memory::{self, Input, Output, growing};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Result, SidestepStatus, batch};
use crate::things::{SidestepMotion, projectile};
use crate::values::{SidestepBool, SidestepVec3};

/// A threat that reaches a body, or comes within the room that it wants.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SidestepDanger {
    /// The struct's sizeof.
    pub size: u32,
    /// Seconds from now.
    pub time: f32,
    /// The threat, or 0 if there is no danger.
    pub threat: SidestepId,
    /// Where the body's feet are then.
    pub position: SidestepVec3,
    /// The damage if the forecast is exact: 0 for a near miss.
    pub damage: f32,
}
growing!(SidestepDanger, 32);

impl SidestepDanger {
    fn outward(game: Coordinates, danger: Option<Danger>) -> Self {
        danger.map_or_else(Self::default, |Danger { threat, position, time, damage, .. }| {
            let position = SidestepVec3::outward(game, position);
            Self { size: 0, time, threat: threat.pack(), position, damage }
        })
    }
}

fn view(world: &World, agent: SidestepId, radius: f32) -> Result<DangerView<'_>> {
    Ok(if agent == 0 {
        world.danger(Subject::new(radius))
    } else {
        world.danger_for(AgentId::unpack(agent)?)
    }?)
}

/// Finds the worst danger to a body that stands at each of a batch of places between two times, in
/// seconds from now. `until` may be infinite.
///
/// With an `agent`, the body and its margins are the agent's, and only threats that it knows count.
/// With 0, every threat counts, and the body has `radius`: at most 0.5 m or some profile's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_danger_at(
    world: *mut SidestepWorld,
    agent: SidestepId,
    radius: f32,
    places: *const SidestepVec3,
    count: usize,
    from: f32,
    until: f32,
    dangers: *mut SidestepDanger,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let (places, mut out) = unsafe {
            (memory::slice("places", places, count)?, Output::growing("dangers", dangers, count)?)
        };
        let view = view(world, agent, game.length_in(radius))?;
        batch(count, |index| {
            out.set(index, SidestepDanger::default());
            let danger = view.danger_during(places[index].inward(*game), from, until)?;
            out.set(index, SidestepDanger::outward(*game, danger));
            Ok(())
        })
    })
}

/// Finds the first danger to a body that sets off now along a path on the floor. `agent` and `radius`
/// are as for sidestep_danger_at.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_danger_along(
    world: *mut SidestepWorld,
    agent: SidestepId,
    radius: f32,
    path: *const SidestepVec3,
    count: usize,
    speed: f32,
    danger: *mut SidestepDanger,
) -> SidestepStatus {
    with(world, |Session { world, game, scratch, .. }| {
        // SAFETY: the rule for pointers.
        let (path, mut out) = unsafe {
            let path = memory::points(("path", path, count), *game, &mut scratch.points)?;
            (path, Output::growing("danger", danger, 1)?)
        };
        let view = view(world, agent, game.length_in(radius))?;
        out.set(0, SidestepDanger::outward(*game, view.check_path(path, game.length_in(speed))?));
        Ok(())
    })
}

/// How a projectile's flight ends.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SidestepArc {
    /// The struct's sizeof.
    pub size: u32,
    /// 1 if it goes off. If 0, so are the next three fields.
    pub explodes: SidestepBool,
    /// Where it goes off.
    pub position: SidestepVec3,
    /// Seconds until then.
    pub time: f32,
    /// The distance from `position` that holds the truth 90 % of the time.
    pub spread: f32,
    /// How often it bounces.
    pub bounces: u32,
}
growing!(SidestepArc, 32);

/// Forecasts a throw without adding it, and lists points that are close enough to draw as lines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_predict_arc(
    world: *mut SidestepWorld,
    kind: SidestepId,
    launch: *const SidestepMotion,
    arc: *mut SidestepArc,
    points: *mut SidestepVec3,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |Session { world, game, files, scratch, .. }| {
        // SAFETY: the rule for pointers.
        let (launch, mut out, list) = unsafe {
            let list = Output::plain("points", points, capacity)?.counted(count)?;
            (Input::one("launch", launch)?, Output::growing("arc", arc, 1)?, list)
        };
        let forecast = &mut scratch.forecast;
        projectile(files.kind(kind)?, launch.inward(*game)?)?
            .forecast_into(world.terrain().collision(), forecast)?;
        let mut arc =
            SidestepArc { bounces: forecast.bounces().len() as u32, ..Default::default() };
        if let Some(explosion) = forecast.explosion() {
            arc.explodes = 1;
            arc.time = explosion.time;
            arc.position = SidestepVec3::outward(*game, explosion.position);
            arc.spread = game.length_out(explosion.spread);
        }
        out.set(0, arc);
        list.fill(forecast.arc().map(|point| SidestepVec3::outward(*game, point)))
    })
}

/// A hunter, and the target that it wants to cut off.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepPursuit {
    /// The struct's sizeof.
    pub size: u32,
    /// The hunter's feet.
    pub hunter: SidestepVec3,
    /// The hunter's radius.
    pub radius: f32,
    /// The hunter's top speed.
    pub speed: f32,
    /// The target's feet.
    pub target: SidestepVec3,
    /// The target's velocity.
    pub target_velocity: SidestepVec3,
}
growing!(SidestepPursuit, 48);

/// Where and when a hunter expects to meet its target.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SidestepIntercept {
    /// The struct's sizeof.
    pub size: u32,
    /// 1 if the hunter has a way there. If 0, so are the other fields.
    pub found: SidestepBool,
    /// 1 if the hunter is there first. If 0, this is where it comes closest.
    pub in_time: SidestepBool,
    /// The place.
    pub position: SidestepVec3,
    /// Seconds until the target is there.
    pub time: f32,
}
growing!(SidestepIntercept, 28);

/// Plans one interception from the target's present motion, and lists the corners of the hunter's
/// route. sidestep_chase guesses better, since it learns from where the target has been.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_plan_intercept(
    world: *mut SidestepWorld,
    pursuit: *const SidestepPursuit,
    intercept: *mut SidestepIntercept,
    route: *mut SidestepVec3,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |Session { world, game, scratch, .. }| {
        // SAFETY: the rule for pointers.
        let (pursuit, mut out, list) = unsafe {
            let list = Output::plain("route", route, capacity)?.counted(count)?;
            (Input::one("pursuit", pursuit)?, Output::growing("intercept", intercept, 1)?, list)
        };
        let terrain = world.terrain();
        let game = *game;
        let mut guesser = Guesser::new(0);
        let courses = guesser.guess(
            terrain,
            pursuit.target.inward(game),
            pursuit.target_velocity.inward(game),
        )?;
        let walker = Walker::new(game.length_in(pursuit.radius), game.length_in(pursuit.speed));
        let hunter = pursuit.hunter.inward(game);
        let route = &mut scratch.route;
        let found =
            scratch.interceptor.plan(terrain, hunter, walker, courses, route)?.map(|found| {
                let in_time = found.in_time.into();
                let position = SidestepVec3::outward(game, found.position);
                SidestepIntercept { size: 0, found: 1, in_time, position, time: found.time }
            });
        out.set(0, found.unwrap_or_default());
        list.fill(route.waypoints().iter().map(|point| SidestepVec3::outward(game, point.position)))
    })
}
