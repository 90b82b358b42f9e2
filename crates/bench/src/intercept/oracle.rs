//! A hunter that knows the player's path.

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep::nav::Router;
use sidestep_cli::scenes::policy::{Follower, Policy};
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim::{self, Runner, State};

use super::draw::{SPEED, length, route};

/// Seconds between the points of the player's path at which a meeting is tried.
const STEP: f32 = 0.2;
/// A hunter that would be this many meters late is still tried: it has reach, routes are not quite
/// the shortest, and it climbs stairs at its full level speed.
const LATE: f32 = 3.0;

/// Tries each hunter on each point of the path, the one with the most time to spare first, in the
/// simulator. Returns where the first that catches the player is on each tick.
pub fn catch(scene: &Scene) -> Result<Option<Vec<Vec3>>> {
    let (script, mut router) = (scene.script(), Router::default());
    let mut tries = Vec::new();
    for (hunter, actor) in scene.agents().iter().enumerate() {
        for step in 0..(script.seconds / STEP) as u32 {
            let time = script.seconds - step as f32 * STEP;
            let meeting = Runner::along(&script.players[0].path, SPEED, time).position;
            let Some(way) = route(scene.stage(), &mut router, actor.body.position, meeting) else {
                continue;
            };
            let spare = time * SPEED - length(&way);
            if spare > -LATE {
                tries.push((spare, hunter, way));
            }
        }
    }
    tries.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, hunter, way) in tries {
        let (mut ambush, mut path) = (Ambush { hunter, follower: Follower::default() }, Vec::new());
        ambush.follower.follow(way);
        let outcome = sim::run_until(scene, &mut ambush, |state, _, so_far| {
            path.push(state.agents[hunter].position);
            Ok(so_far.agents[hunter].done_at.is_some())
        })?;
        if outcome.agents[hunter].done_at.is_some() {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

/// Sends one hunter along a route, at whose end it waits.
struct Ambush {
    hunter: usize,
    follower: Follower,
}

impl Policy for Ambush {
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        wanted[self.hunter] = self.follower.steer(&state.agents[self.hunter]);
        Ok(())
    }
}
