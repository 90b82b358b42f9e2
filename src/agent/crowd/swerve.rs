//! Finds the best velocity among other bodies that keeps clear of walls, ledges and danger.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::choice::{Choices, Other, Wish};
use super::neighbors::Neighbor;
use super::rank::Need;
use super::surroundings::{Harm, Surroundings};
use crate::nav::Floor;
use crate::plan::STANDING;
use crate::util::math2d;

/// A velocity is tried against walls for this many seconds.
const WALL_AHEAD: f32 = 0.2;
/// It aims to keep this far from a wall, in meters. The grid is not exact, so a way counts as open
/// if it has room for this share of the radius.
const WALL_ROOM: f32 = 0.03;
const BRUSHING: f32 = 0.8;
/// So many of the best velocities are tried against walls and danger.
const TRIED: usize = 12;
/// It swerves at up to this multiple of its route's speed. The least is a share of its top speed:
/// on its way, and when it makes way.
const HURRY: f32 = 1.25;
const LEAST_ON_ITS_WAY: f32 = 0.6;
const LEAST_MAKING_WAY: f32 = 0.8;

#[derive(Default)]
pub(super) struct Swerve {
    /// `None` if nothing is better than the wanted velocity.
    pub velocity: Option<Vec2>,
    /// Whether a better one was refused for leading into danger.
    pub met_danger: bool,
}

/// `ahead` is the direction of the route, and `last` the velocity that it has had.
pub(super) fn find(
    around: &Surroundings,
    need: Need,
    makes_way: bool,
    [wanted, ahead, last]: [Vec2; 3],
    others: &[Other],
) -> Swerve {
    let Surroundings { own, body, .. } = *around;
    let mut swerve = Swerve::default();
    if body.speed < STANDING || !others.iter().any(|it| it.is_met_at(wanted)) {
        return swerve;
    }
    let least = if makes_way { LEAST_MAKING_WAY } else { LEAST_ON_ITS_WAY };
    let speed = (wanted.length() * HURRY).clamp(body.speed * least, body.speed);
    let floor = around.danger.floor();
    let edge = floor.nearest_edge(own.position, own.radius + speed * WALL_AHEAD);
    let edge = edge
        .map(|(away, distance)| (away, (distance - own.radius - WALL_ROOM).max(0.0) / WALL_AHEAD));
    let holds = need == Need::Holding;
    // One that stands gives up its margin to let another by, who may be running for its life.
    let bearable = if holds { Harm::NarrowMiss } else { Harm::None };
    let usual_harm = around.harm(wanted, holds).max(bearable);
    // Backing into a corridor would only take it further along the others' way.
    let shuns_narrows = holds && !around.is_narrow(own.position);
    let mut is_fit = |velocity: Vec2| {
        if !is_open(floor, own, velocity) || shuns_narrows && around.is_narrow(after(own, velocity))
        {
            return false;
        }
        let is_harmful = around.harm(velocity, holds) > usual_harm;
        swerve.met_danger |= is_harmful;
        !is_harmful
    };
    let choices = Choices::weigh(&Wish { wanted, ahead, speed, last, edge }, others);
    swerve.velocity = choices.take(TRIED).take_while(|&it| it != wanted).find(|&it| is_fit(it));
    swerve
}

fn after(own: &Neighbor, velocity: Vec2) -> Vec3 {
    own.position + math2d::lift(velocity * WALL_AHEAD, 0.0)
}

/// Whether a velocity keeps clear of walls, ledges and obstacles for the moment.
pub(super) fn is_open(floor: Floor, own: &Neighbor, velocity: Vec2) -> bool {
    let (from, to) = (own.position.xz(), after(own, velocity).xz());
    let is_free = |cell| floor.walk(cell, from, to, own.radius * BRUSHING).1 == 1.0;
    velocity == Vec2::ZERO || floor.grid.cell_at(own.position).is_some_and(is_free)
}
