//! A hunter that knows the player's path.

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep::nav::Router;
use sidestep_cli::scenes::policy::{Follower, Policy};
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim;
use sidestep_cli::scenes::state::{Runner, State};

use super::draw::{length, route};

/// Seconds between the points of the player's path at which a meeting is tried.
const STEP: f32 = 0.2;
/// A hunter that would be this many meters late is still tried: it has reach, routes are not quite
/// the shortest, and it climbs stairs at its full level speed.
const LATE: f32 = 3.0;

/// Where a hunter that catches the player in the simulator is on each tick, if any can.
///
/// Whoever can meet an equally fast player somewhere can run along with them to the end. So the
/// end is tried first, and earlier points only while the hunter would be nearly in time.
pub fn catch(scene: &Scene) -> Result<Option<Vec<Vec3>>> {
    let script = scene.script();
    let speed = script.players[0].speed;
    let mut router = Router::default();
    for (hunter, actor) in scene.agents().iter().enumerate() {
        for step in 0..(script.seconds / STEP) as u32 {
            let time = script.seconds - step as f32 * STEP;
            let meeting = Runner::along(&script.players[0].path, speed, time).position;
            let Some(way) = route(scene.stage(), &mut router, actor.body.position, meeting) else {
                continue;
            };
            if length(&way) > time * speed + LATE {
                break;
            }
            let mut follower = Follower::default();
            let mut path = Vec::new();
            follower.follow(way);
            let outcome =
                sim::run_until(scene, &mut Ambush { hunter, follower }, |state, _, so_far| {
                    path.push(state.agents[hunter].position);
                    Ok(so_far.agents[hunter].done_at.is_some())
                })?;
            if outcome.agents[hunter].done_at.is_some() {
                return Ok(Some(path));
            }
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
