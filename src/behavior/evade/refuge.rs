//! What a place to flee to costs, to a profile's taste.

use glam::Vec3;

use super::settings::EvasionSettings;
use crate::ThreatId;
use crate::agent::{AgentContext, AgentState, Quirk};
use crate::behavior::context::ThinkContext;
use crate::danger::Subject;
use crate::nav::Terrain;
use crate::plan::{Door, Route};
use crate::util::ids::Id;
use crate::util::{math2d, work};

/// What a refuge at the brink of a drop, or on top of another's, costs, in seconds.
const LEDGE_COST: f32 = 1.5;
const CROWDING_COST: f32 = 1.5;
/// What one right in a door that others have yet to pass costs, and how many meters off it is free.
const DOOR_COST: f32 = 2.0;
const DOOR_ROOM: f32 = 3.0;
/// Doors are claimed by agents that have another within this many meters.
const COMPANY: f32 = 6.0;
/// Looking for a door on a route takes about this many rays' work.
const DOOR_WORK: u64 = 12;
/// Each meter short of the wanted distance costs as much as running this many.
const SHORTFALL: f32 = 2.0;
/// An edge is a drop if no wall stands there at this height, in meters.
const KNEE: f32 = 0.6;
/// Among so many threats safe ground is scarce, and agents leave gaps for those who come later.
const MANY_THREATS: usize = 4;

/// Gives the seconds that are added to a route for ending at a place.
pub(super) fn cost_of<'a>(
    rules: &'a EvasionSettings,
    agent: &AgentState,
    threat: ThreatId,
    context: &ThinkContext<'a>,
) -> impl Fn(Vec3) -> f32 + use<'a> {
    let AgentContext { id, settings, world } = context.agent;
    let claims = context.claims;
    let meter = context.meter;
    let distance = rules.distance * agent.quirk(settings, Quirk::Distance);
    let leaves_gaps =
        settings.character.keep_apart && agent.perception.heeded_count() >= MANY_THREATS;
    let spacing = settings.character.spacing * if leaves_gaps { 2.0 } else { 1.0 };
    let hazard = world.map.hazard(threat);
    let view = world.danger(settings.subject()).metered(meter);
    move |place| {
        meter.add(2 * work::RAY);
        let crowding = claims.sum_near(id, place, spacing, |other| {
            CROWDING_COST * (1.0 - 0.5 * other.distance(place) / spacing)
        });
        let exposure = hazard.map_or(0.0, |(hazard, start)| {
            let head = place + Vec3::Y * settings.body.height * Subject::HEAD;
            let sees = |source| view.is_in_sight(source, head);
            let in_sight = rules.prefer_cover > 0.0
                && hazard.source((world.now - start) as f32).is_some_and(sees);
            let in_reach = rules.prefer_distance > 0.0 && hazard.gap(place) < rules.margin;
            let shortfall =
                if distance > 0.0 { (distance - hazard.gap(place)).max(0.0) } else { 0.0 };
            shortfall * SHORTFALL / settings.body.speed.max(0.1)
                + rules.prefer_cover * f32::from(in_sight)
                + rules.prefer_distance * f32::from(in_reach)
        });
        let to_door = claims.doors.distance(id, place, DOOR_ROOM);
        crowding
            + DOOR_COST * (1.0 - to_door / DOOR_ROOM)
            + exposure
            + ledge_cost(world.terrain, place, rules.ledge_distance)
    }
}

/// The door on an agent's route and the speed at which it runs there, if it has company.
pub(super) fn door_on(
    route: &Route,
    agent: &AgentState,
    context: &ThinkContext,
) -> Option<(Door, f32)> {
    let AgentContext { settings, world, .. } = context.agent;
    let speed = agent.mover(settings).speed;
    let neighbors = &context.crowd.neighbors;
    let slot = context.agent.id.index();
    if speed == 0.0
        || neighbors.near(slot as u32, &neighbors.agents.bodies[slot], COMPANY).is_empty()
    {
        return None;
    }
    context.meter.add(DOOR_WORK * work::RAY);
    Some((
        Door::on(agent.progress.floor(world), &route.points, settings.body.radius, speed)?,
        speed,
    ))
}

/// The grid knows only how far its edge is; an edge with no wall at it is a drop.
fn ledge_cost(terrain: &Terrain, place: Vec3, distance: f32) -> f32 {
    let grid = terrain.grid();
    let Some(room) = grid.clearance_at(place).filter(|&room| room < distance) else { return 0.0 };
    let knee = place + Vec3::Y * KNEE;
    let drop = (0..8).any(|eighth| {
        let direction = math2d::direction(eighth as f32 * std::f32::consts::FRAC_PI_4);
        let way = math2d::lift(direction, 0.0) * (distance + 0.1);
        grid.floor_at(place + way).is_none() && terrain.collision().sight(knee, knee + way * 1.2)
    });
    if drop { LEDGE_COST * (1.0 - 0.5 * room / distance) } else { 0.0 }
}
