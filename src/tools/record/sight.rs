//! Reads from a world what a frame of a recording holds.

use glam::{Vec2, Vec3Swizzles};

use super::frame::{Look, Sighting};
use crate::agent::AgentState;
use crate::danger::Hazard;
use crate::threat::ThreatInfo;
use crate::util::math2d;
use crate::{Action, AgentId, Behavior, Reason, Thing, ThreatId, World};

/// An agent's reasons are kept for this many threats.
const MAX_REASONS: usize = 3;
/// The library does not know a player's size, so it is drawn at this radius, in meters.
const PLAYER_RADIUS: f32 = 0.3;

/// Each dangerous threat, its hazard, and when that began.
pub(super) fn hazards(world: &World) -> impl Iterator<Item = (ThreatId, &Hazard, f64)> {
    let situation = world.situation();
    situation.threats.iter().filter_map(move |threat| {
        let (hazard, start) = situation.map.hazard(threat.id)?;
        Some((threat.id, hazard, start))
    })
}

pub(super) fn sightings(world: &World) -> Vec<Sighting> {
    let situation = world.situation();
    let agents = world.agent_states().map(|(id, it)| agent(world, id, &it.state));
    let players = situation.players.iter().map(|(id, player)| {
        let heading = math2d::heading(player.velocity.xz());
        Sighting::new(id, Look::Body(PLAYER_RADIUS), player.position, heading)
    });
    agents.chain(players).chain(situation.threats.iter().map(|it| threat(world, it))).collect()
}

fn agent(
    world: &World,
    id: AgentId,
    AgentState { body, order, advice, .. }: &AgentState,
) -> Sighting {
    let radius = world.profile_of(id).map_or(PLAYER_RADIUS, |profile| profile.body().radius);
    let mut seen = Sighting::new(id, Look::Body(radius), body.position, body.heading);
    // Threats that concern it come first, and then the nearest.
    let rank = |it: &ThreatInfo| {
        let aside = world.explain(id, it.id).reason == Reason::OutOfReach;
        (aside, it.position.distance(body.position).to_bits(), it.id)
    };
    let mut threats: Vec<_> = world.situation().threats.iter().map(rank).collect();
    threats.sort_unstable();
    let reason = |(_, _, threat)| (threat, world.explain(id, threat).to_string());
    seen.reasons = threats.into_iter().take(MAX_REASONS).map(reason).collect();
    let Some(advice) = advice else {
        seen.doing = "left to the game\nIt has no advice.".to_owned();
        return seen;
    };
    let what = if let Behavior::Custom(index) = advice.behavior {
        world.custom_name(index).unwrap_or_default()
    } else {
        advice.behavior.verb()
    };
    let how = match advice.action {
        Action::Run => "run",
        Action::Wait => "wait",
        Action::Hold => "stay",
        Action::Crouch => "crouch",
        Action::Freeze => "freeze",
        Action::Move(_) => "make one of its moves",
        Action::Link(_) => "take a link",
    };
    let player = order.player().filter(|_| advice.behavior == Behavior::InterceptPlayer);
    let delay = world.delay(id).map(|it| format!("; {it}")).unwrap_or_default();
    seen.doing = format!("{what}\nAdvised to {how}{delay}.");
    seen.about = player.map(Thing::from).or(advice.threat.map(Thing::from));
    seen.path.push(body.position);
    seen.path.extend(world.waypoints(id).map(|point| point.position));
    seen
}

/// A kind that has no forecast of its own to show is drawn by its danger alone.
fn threat(world: &World, threat: &ThreatInfo) -> Sighting {
    let mut seen = Sighting::new(threat.id, Look::Area, threat.position, 0.0);
    if let Some((forecast, age)) = world.projectile_forecast(threat.id) {
        let due = forecast
            .explosion()
            .filter(|_| threat.has_blast)
            .map(|it| world.time() + f64::from(it.time - age));
        let radius = world.situation().map.hazard(threat.id).and_then(|it| it.0.blast_radius());
        seen.look = Look::Projectile(radius.unwrap_or(0.0), due);
        seen.path.extend(forecast.arc());
    } else if let Some((forecast, age)) = world.vehicle_forecast(threat.id) {
        let corners = forecast.boxes().iter().map(|it| (it.center.abs() + it.half_size).xz());
        let pose = forecast.pose_at(age);
        seen.look = Look::Vehicle(corners.fold(Vec2::ZERO, Vec2::max));
        seen.position = pose.position;
        seen.heading = pose.heading;
        seen.path.extend(forecast.poses().iter().filter(|it| it.time > age).map(|it| it.position));
    } else if let Some((hazard, start)) = world.situation().map.hazard(threat.id)
        && let Some(line) = hazard.line_of_fire()
    {
        let age = (world.time() - start) as f32;
        seen.look = Look::Gun;
        seen.heading = hazard.placement(age).map_or(0.0, |it| it.0.heading);
        seen.path = Some(line.outline(age)).filter(|it| it.1).map(|it| it.0).unwrap_or_default();
    }
    seen
}
