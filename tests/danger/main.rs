//! The danger map and the planners, without a world.

mod brute_force;
mod motion;
mod queries;
mod routes;
mod shapes;
mod stored;

use sidestep::danger::{Coverage, DangerMap, Hazard, Subject};
use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Empty, Level, TileMap};
use sidestep::nav::{GridSettings, Terrain};
use sidestep::predict::{Blast, Handling, Vehicle};

const RADIUS: f32 = 0.3;

fn tiles(rows: &[impl AsRef<str>]) -> Terrain {
    let level = Level::from_tiles(TileMap::from_rows(1.0, rows).unwrap()).unwrap();
    Terrain::new(level, &GridSettings::default()).unwrap()
}

fn field() -> Terrain {
    tiles(&vec![".".repeat(60); 40])
}

fn map() -> DangerMap {
    DangerMap::new(Coverage::new(Subject::new(1.0).wary(0.6, 1.0))).unwrap()
}

fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

fn blast(x: f32, z: f32, time: f32, radius: f32) -> Hazard {
    Hazard::blast(vec3(x, 0.5, z), time, Blast::new(radius, 100.0), 0.0)
}

/// A truck 2 m wide and 4 m long that drives along +X for four seconds.
fn truck(x: f32, z: f32, speed: f32) -> Hazard {
    let mut truck = Vehicle::new(at(x, z), std::f32::consts::FRAC_PI_2, speed, vec3(2.0, 1.6, 4.0));
    truck.handling = Handling::steady();
    Hazard::vehicle(&truck.forecast(&Empty, 4.0).unwrap(), 100.0)
}

#[track_caller]
fn assert_near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
