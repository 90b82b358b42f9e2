//! Whether the simulator's body, which knows only the triangles, can walk the routes.

use anyhow::{Context, Result};
use rand::seq::IndexedRandom;
use sidestep::glam::Vec3;
use sidestep::level::{Level, LoadOptions};
use sidestep::nav::{GridSettings, RoutePoint, Terrain};
use sidestep_cli::scenes::physics::{Body, Build, DT, Solids};
use sidestep_cli::scenes::policy::Follower;

use super::{Agent, RADIUS, SPEED, length, random};
use crate::{Options, Report};

const ROUTES: usize = 200;
/// In m/s², as in the profile `reference`.
const ACCELERATION: f32 = 30.0;
/// In meters, as for the expectation `Arrives`.
const ARRIVED: f32 = 0.5;
/// A body gets this many times what the route takes at top speed, and a few seconds more.
const PATIENCE: f32 = 2.0;
const GRACE: f32 = 3.0;

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    report.section(&format!("{ROUTES} random routes, walked by the simulator's body"));
    for name in ["dungeon.obj", "nav_test.obj", "zdm2.glb"] {
        let Some(path) = options.data(&format!("levels/{name}"), report) else { continue };
        let level = Level::load(path, &LoadOptions::default())?;
        let solids = Solids::from_triangles(level.triangles())?;
        let terrain = Terrain::new(level, &GridSettings::default())?;
        let grid = terrain.grid();
        let fits = |at: &Vec3| grid.clearance_at(*at).is_some_and(|room| room >= RADIUS);
        let places: Vec<Vec3> = grid.cells().map(|cell| cell.center).filter(fits).collect();
        let mut random = random(options);
        let mut agent = Agent::default();
        let mut tried = 0;
        let mut arrived = 0;
        let mut meters = 0.0;
        while tried < ROUTES {
            let mut place =
                || places.choose(&mut random).copied().context("the level has no floor");
            let from = place()?;
            let to = place()?;
            if terrain.reachable(from, to, RADIUS)? {
                let route = agent.route(&terrain, from, to)?;
                tried += 1;
                meters += length(route);
                arrived += usize::from(arrives(&solids, route, to));
            }
        }
        let value = format!("{arrived} (mean {:.0} m)", meters / ROUTES as f64);
        let met = 100 * arrived >= 99 * ROUTES;
        report.target(&format!("{name}: walked to the end"), &value, "≥ 99 %", met);
        super::baking::memory(&terrain, &format!("{name}: memory a cell"), report);
    }
    Ok(())
}

fn arrives(solids: &Solids, route: &[RoutePoint], goal: Vec3) -> bool {
    let build = Build::new(RADIUS, SPEED, ACCELERATION);
    let Some(mut body) = Body::place(solids, build, route[0].position) else { return false };
    let mut follower = Follower::default();
    follower.follow(route.iter().map(|point| point.position));
    let seconds = PATIENCE * length(route) as f32 / SPEED + GRACE;
    (0..(seconds / DT) as u32).any(|_| {
        let wanted = follower.steer(&body);
        body.step(solids, wanted, DT);
        body.position.distance(goal) <= ARRIVED
    })
}
