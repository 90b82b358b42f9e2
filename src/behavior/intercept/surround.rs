//! Gives each of the hunters that close in on a standing player a place of its own.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::agent::{AgentState, Neighbor, Who};
use crate::behavior::context::ThinkContext;
use crate::plan::STANDING;
use crate::util::ids::Id;
use crate::util::{math2d, portable, work};

/// The places that are tried on each ring around the player, and the rings.
const PLACES: u8 = 32;
const RINGS: u8 = 3;
/// The first ring's radius, as a share of the reach.
const WITHIN_REACH: f32 = 0.88;
/// A hunter picks its place when it is this many meters from that ring.
const NEAR: f32 = 5.0;
/// The gap between two hunters, in meters.
const ELBOW_ROOM: f32 = 0.08;
/// It would go this many meters further for each meter between it and the others,
/// up to what each has when all stand evenly.
const SPREAD: f32 = 4.0;
/// It heads straight for a place that is at most this far round the player, in radians.
const ROUND: f32 = 0.7;

/// Where one of a `squad` of hunters is to stand, unless it has the player to itself.
pub(super) fn place(
    agent: &AgentState,
    context: &ThinkContext,
    player: Vec3,
    reach: f32,
    squad: usize,
) -> Option<Vec3> {
    let settings = context.agent.settings;
    let here = agent.body.position;
    let radius = settings.body.radius;
    let distance = here.distance(player);
    let has_settled = distance <= reach && agent.body.velocity.length() < STANDING;
    if !settings.character.keep_apart || distance > reach + NEAR || has_settled {
        return None;
    }
    let neighbors = &context.crowd.neighbors;
    let slot = context.agent.id.index() as u32;
    let near = neighbors.near(slot, &Neighbor::player(player, Vec3::ZERO), distance.max(reach));
    let agents = near.iter().filter(|it| matches!(it.0, Who::Agent(_)));
    let others = agents.map(|it| it.1);
    others.clone().next()?;

    let floor = agent.progress.floor(context.agent.world);
    let first = WITHIN_REACH * reach;
    let even = 2.0 * (first * portable::sin(PI / squad.max(2) as f32) - radius);
    let on_ring = |ring: u8| {
        let size = first + f32::from(ring) * (2.0 * radius + ELBOW_ROOM);
        let weigh = |step: u8| {
            let way = portable::from_angle(TAU * f32::from(step) / f32::from(PLACES));
            let place = player + math2d::lift(way * size, 0.0);
            // One that is still coming will stop where it meets the first ring.
            let gap = |it: &Neighbor| {
                let offset = (it.position - player).xz();
                let stop = if it.is_standing() { offset } else { offset.clamp_length_max(first) };
                stop.distance(way * size) - it.radius - radius
            };
            let room = others.clone().map(gap).fold(even.max(2.0 * ELBOW_ROOM), f32::min);
            context.meter.add(work::MEETING);
            let is_free = room > ELBOW_ROOM && floor.can_walk(player, place, radius);
            is_free.then(|| (here.distance(place) - SPREAD * room, place))
        };
        (0..PLACES).filter_map(weigh).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let place = (0..RINGS).find_map(on_ring)?.1;

    // To the far side, it goes round the others' backs.
    let from = (here - player).xz().normalize_or(Vec2::X);
    let turn = from.angle_to((place - player).xz());
    let outside =
        portable::from_angle(turn.clamp(-ROUND, ROUND)).rotate(from) * (first + 3.0 * radius);
    let outside = player + math2d::lift(outside, 0.0);
    Some(if turn.abs() > ROUND && floor.can_walk(player, outside, radius) {
        outside
    } else {
        place
    })
}
