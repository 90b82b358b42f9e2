//! Finds the places that a hunter may head for.

use glam::{Vec3, Vec3Swizzles};

use super::settings::InterceptSettings;
use crate::agent::{AgentContext, AgentState, Target, has_come};
use crate::behavior::context::{Scratch, ThinkContext};
use crate::behavior::task::Proposal;
use crate::hunt::Sighting;
use crate::nav::{Router, Walker};
use crate::plan::{Course, Guesser, Hunter, Intercept, Interceptor, STRAIGHT_SECONDS};
use crate::util::work;

/// A player who is out of sight is taken to have run on for this long, in seconds.
pub(crate) const RUN_ON: f32 = 1.5;
/// A meeting this soon with a player who runs straight on is taken without guessing, in seconds.
const SURE: f32 = 1.5;
/// A player's routes are guessed again when the last guess is this old, in seconds.
const GUESS_PERIOD: f64 = 0.25;
/// How they ran before a gap of so many seconds tells nothing.
const COLD_TRAIL: f64 = 5.0;
/// The work that the hunters of one player share, for one aim each.
const SQUAD_WORK: u32 = 4000;
/// How far from a hunter a chokepoint may be, and how wide, in meters.
const CHOKEPOINT_RANGE: f32 = 40.0;
const CHOKEPOINT_WIDTH: f32 = 4.0;
/// A hunter keeps within this share of its reach of a slower player, aiming so many seconds ahead.
const BESIDE: f32 = 0.8;
const PACING: f32 = 1.0;

/// Sets the scratch's course to that of a player who runs straight on.
pub(crate) fn straight_course<'a>(
    context: &'a mut ThinkContext,
    player: &Sighting,
    seconds: f32,
) -> &'a Course {
    let grid = context.agent.world.terrain.grid();
    let course = &mut context.scratch.course;
    let lines = course.set_straight(grid, player.position, player.velocity, seconds);
    context.meter.add(u64::from(lines * Router::LINE_WORK) * work::ROUTE_NODE);
    course
}

pub(super) fn hunter(
    settings: &InterceptSettings,
    agent: &AgentState,
    context: &ThinkContext,
) -> Hunter {
    let speed = agent.mover(context.agent.settings).speed;
    Hunter {
        position: agent.body.position,
        velocity: agent.body.velocity,
        walker: Walker { speed, ..context.agent.settings.body.walker() },
        reach: settings.reach,
        look_ahead: settings.look_ahead,
        late: 0.0,
    }
}

/// Guesses the player's routes again if that is due, and returns the age of the guess in seconds.
pub(super) fn guess(
    interceptor: &mut Interceptor,
    context: AgentContext,
    player: &Sighting,
    target: &mut Target,
) -> f32 {
    let (terrain, now) = (context.world.terrain, context.world.now);
    if target.guessed_at.is_some_and(|then| now - then > COLD_TRAIL) {
        target.guesser.forget_trail();
    }
    if target.guessed_at.is_none_or(|then| has_come(then + GUESS_PERIOD, now))
        && interceptor.guess(&mut target.guesser, terrain, player.position, player.velocity).is_ok()
    {
        target.guessed_at = Some(now);
    }
    target.guessed_at.map_or(0.0, |then| (now - then) as f32)
}

/// Adds a sighting to the player's habits.
pub(super) fn learn(context: &mut ThinkContext, player: &Sighting, target: &mut Target) {
    let (terrain, interceptor) = (context.agent.world.terrain, &mut context.scratch.interceptor);
    let walker = Walker::new(Guesser::PLAYER_RADIUS, player.velocity.length().clamp(1.0, 10.0));
    target.guesser.habits.note(player.position, player.time, |[from, to], run| {
        let corners = interceptor.way(terrain, from, to, walker);
        run.extend(
            corners.iter().take(corners.len().saturating_sub(1)).skip(1).map(|it| it.position),
        );
    });
    context.meter.add(u64::from(interceptor.take_work()) * work::ROUTE_NODE);
}

/// Where to meet a player who is in sight, for the hunter that has `slot` in the target's squad.
/// Also returns whether that is on the straight course of a running player, and so no guess.
pub(super) fn find(
    settings: &InterceptSettings,
    agent: &AgentState,
    context: &mut ThinkContext,
    player: &Sighting,
    target: &mut Target,
    slot: usize,
) -> (Option<Intercept>, bool) {
    let terrain = context.agent.world.terrain;
    let now = context.now();
    let hunter = hunter(settings, agent, context);
    let guesses = settings.guess_routes && player.is_running();
    straight_course(context, player, if guesses { RUN_ON.max(SURE) } else { STRAIGHT_SECONDS });
    let Scratch { interceptor, course, .. } = &mut *context.scratch;
    let straight = if guesses {
        interceptor.meet(terrain, &hunter, course, SURE)
    } else {
        interceptor.lead(terrain, &hunter, course)
    };
    let mut meeting = straight;
    if guesses && straight.is_none() {
        let late = guess(interceptor, context.agent, player, target);
        let allowed = SQUAD_WORK / target.squad.size(now).max(1) as u32;
        let courses = target.guesser.courses();
        let coverage = target.squad.share(slot, now, courses, &mut interceptor.shares);
        meeting =
            interceptor.choose(terrain, &Hunter { late, ..hunter }, courses, coverage, allowed);
    }
    context.meter.add(u64::from(interceptor.take_work()) * work::ROUTE_NODE);
    (meeting, straight.is_some() && player.is_running())
}

/// Stays beside a slower player, whose straight course is in the scratch. Running up to them again
/// and again would be all starts and stops.
pub(super) fn keep_pace(
    settings: &InterceptSettings,
    agent: &AgentState,
    context: &ThinkContext,
    player: &Sighting,
) -> Option<Proposal> {
    let grid = context.agent.world.terrain.grid();
    let radius = context.agent.settings.body.radius;
    let here = agent.body.position;
    let course = &context.scratch.course;
    let speed = agent.mover(context.agent.settings).speed;
    let beside = (here - player.position).with_y(0.0).clamp_length_max(BESIDE * settings.reach);
    let destination = course.position_at(PACING) + beside;
    let pace = (here.xz().distance(destination.xz()) / PACING / speed.max(1e-3)).clamp(0.05, 1.0);
    let is_free = |cell| grid.can_walk(cell, here, destination, radius);
    (course.speed < speed && grid.cell_at(here).is_some_and(is_free))
        .then_some(Proposal { destination, pace })
}

/// The narrow passage that lies most nearly between a hunter and where the scratch's course leads.
pub(super) fn chokepoint(context: &ThinkContext, hunter: Vec3) -> Option<Vec3> {
    let AgentContext { settings, world, .. } = context.agent;
    let terrain = world.terrain;
    let radius = settings.body.radius;
    let heading_for = context.scratch.course.position_at(RUN_ON);
    let detour = |place: &Vec3| place.distance(hunter) + place.distance(heading_for);
    terrain
        .portals_near(hunter, CHOKEPOINT_RANGE)
        .filter(|portal| (2.0 * radius..=CHOKEPOINT_WIDTH).contains(&portal.width))
        .map(|portal| portal.position)
        .filter(|&place| terrain.reachable_by(hunter, place, settings.body.walker()) == Ok(true))
        .min_by(|a, b| detour(a).total_cmp(&detour(b)))
}
