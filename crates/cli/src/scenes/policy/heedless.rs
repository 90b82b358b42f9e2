//! The policy `none`: the shortest way, whatever is coming.

use std::sync::Arc;

use anyhow::Result;
use sidestep::debug::{Meaning, Shape};
use sidestep::glam::Vec3;
use sidestep::nav::{RoutePoint, Router, Terrain, Walker};

use super::{Doing, Follower, Policy};
use crate::scenes::physics::Stage;
use crate::scenes::scenario::{Actor, Order, Thing};
use crate::scenes::state::State;

/// A route is found anew when its goal has moved by this share of the distance to it, which
/// changes the bearing by about one degree.
const GOAL_DRIFT: f32 = 0.02;
/// It is also found anew after this many ticks in which the body wanted to move and hardly did.
const PATIENCE: u32 = 30;
/// Hardly moving, as a share of the speed wanted.
const STALLED: f32 = 0.1;

struct Walk {
    order: Order,
    /// The goal that the route was found for.
    goal: Option<Vec3>,
    follower: Follower,
    stalled_ticks: u32,
    moving: bool,
}

/// Ignores threats, and walks to the goal or to where the player is now.
pub struct Heedless {
    terrain: Arc<Terrain>,
    router: Router,
    route: Vec<RoutePoint>,
    walks: Vec<Walk>,
}

impl Heedless {
    /// A policy for these agents on this stage.
    pub fn new(stage: &Stage, agents: &[Actor]) -> Self {
        let walk = |agent: &Actor| Walk {
            order: agent.plain_order(stage),
            goal: None,
            follower: Follower::default(),
            stalled_ticks: 0,
            moving: false,
        };
        let terrain = Arc::clone(&stage.terrain);
        let walks = agents.iter().map(walk).collect();
        Self { terrain, router: Router::default(), route: Vec::new(), walks }
    }

    /// Drops an agent's route, once something else has led it astray.
    pub(super) fn start_over(&mut self, agent: usize) {
        self.walks[agent].goal = None;
    }
}

impl Policy for Heedless {
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        for ((walk, body), wanted) in self.walks.iter_mut().zip(&state.agents).zip(wanted) {
            let goal = match walk.order {
                Order::Stand | Order::TakeCover | Order::Throw(_) => continue,
                Order::GoTo(goal) => goal,
                Order::Chase(player) => state.players[player].position,
            };
            let drift = GOAL_DRIFT * goal.distance(body.position);
            if walk.stalled_ticks > PATIENCE
                || walk.goal.is_none_or(|old| old.distance(goal) > drift)
            {
                let walker = Walker::new(body.build.radius, body.build.speed);
                self.router.find(&self.terrain, body.position, goal, walker, &mut self.route)?;
                walk.follower.follow(self.route.iter().map(|point| point.position));
                walk.goal = Some(goal);
                walk.stalled_ticks = 0;
            }
            *wanted = walk.follower.steer(body);
            walk.moving = wanted.length() > STALLED * body.build.speed;
            let stalled = walk.moving && body.velocity.length() < STALLED * wanted.length();
            walk.stalled_ticks = if stalled { walk.stalled_ticks + 1 } else { 0 };
        }
        Ok(())
    }

    fn explain(&self, _: usize, _: Thing) -> Option<String> {
        Some("the policy `none` ignores threats".to_owned())
    }

    fn doing(&self, agent: usize) -> Doing {
        let walk = &self.walks[agent];
        let (action, about) = match walk.order {
            Order::Chase(player) if walk.moving => ("chasing", Some(Thing::Player(player))),
            Order::GoTo(_) if walk.moving => ("going to its goal", None),
            Order::Stand
            | Order::GoTo(_)
            | Order::Chase(_)
            | Order::TakeCover
            | Order::Throw(_) => ("standing", None),
        };
        Doing { action: action.to_owned(), about, detail: String::new() }
    }

    fn shapes(&self, draw: &mut dyn FnMut(Thing, Shape<'_>)) {
        for (agent, walk) in self.walks.iter().enumerate().filter(|(_, walk)| walk.moving) {
            let owner = Thing::Agent(agent);
            let points = walk.follower.remaining();
            draw(owner, Shape::Line { meaning: Meaning::Route, points });
            if let Order::GoTo(center) = walk.order {
                draw(owner, Shape::Circle { meaning: Meaning::Destination, center, radius: 0.0 });
            }
        }
    }
}
