//! The policy `steer`: pushed away from blasts and sideways out of lanes, with feelers for walls.

use std::f32::consts::TAU;

use sidestep::glam::{Quat, Vec3};

use super::avoid::{Avoid, Situation};

/// The directions that are compared.
const HEADINGS: u16 = 24;
/// A probe looks for walls and ledges at these distances, in meters.
const PROBE_DISTANCES: [f32; 5] = [0.25, 0.5, 0.75, 1.0, 1.25];
/// Added to a threat's seconds left before they weigh its push, so that none outweighs all others.
const SOONEST: f32 = 0.25;
/// How much running on counts against a push of the same direction, which stops jitter in corners.
const MOMENTUM: f32 = 0.3;
/// An agent on its way stops this many seconds short of a zone.
const BRAKING: f32 = 0.25;

/// Remembers nothing, as a steering behavior does.
#[derive(Default)]
pub struct Steer;

impl Avoid for Steer {
    fn avoid(&mut self, it: &Situation<'_>) -> Option<Vec3> {
        let here = it.body.position;
        let build = it.body.build;
        let push_at = |feet| {
            let level = it.stage.terrain.collision();
            let exposures = it.zones.iter().filter_map(|it| it.exposure(feet, build.radius, level));
            let pushes = exposures.map(|it| it.out * it.danger / (it.time + SOONEST).powi(2));
            pushes.reduce(|sum, push| sum + push)
        };
        let Some(push) = push_at(here) else {
            // It skirts a zone that lies in its way, or waits for it to go.
            let out = push_at(here + it.heedless * BRAKING)?.normalize_or_zero();
            let sideways = it.heedless - out * it.heedless.dot(out).min(0.0);
            return Some(sideways * freedom(it, sideways.normalize_or_zero()));
        };
        let wish = push.normalize_or_zero() + it.body.velocity / build.speed.max(1.0) * MOMENTUM;
        let heading = |index| Quat::from_rotation_y(TAU * f32::from(index) / f32::from(HEADINGS));
        let straight = wish.with_y(0.0).normalize_or(Vec3::X);
        // Even a way that leads back is better than standing at a wall.
        let score = |way: Vec3| (1.0 + way.dot(straight)) * freedom(it, way).powi(2);
        let ways = (0..HEADINGS).map(|index| heading(index) * straight);
        let best = ways.map(|way| (score(way), way)).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, way)| way * build.speed)
    }
}

/// The share of a probe that finds floor and room.
fn freedom(it: &Situation<'_>, way: Vec3) -> f32 {
    let grid = it.stage.terrain.grid();
    let body = it.body;
    let needed = body.build.radius.min(grid.clearance_at(body.position).unwrap_or(0.0));
    let free = |&&reach: &&f32| {
        grid.clearance_at(body.position + way * reach).is_some_and(|room| room >= needed)
    };
    PROBE_DISTANCES.iter().take_while(free).count() as f32 / PROBE_DISTANCES.len() as f32
}
