//! Times and costs of routes where jump point search does not apply: mud, and floors over floors.

use anyhow::Result;
use rand::Rng;
use rand_pcg::Pcg64;
use sidestep::glam::{IVec2, Vec3, Vec3Swizzles};
use sidestep::level::{Level, TileMap};
use sidestep::nav::{GridSettings, RoutePoint, Terrain};
use sidestep::parry3d::bounding_volume::Aabb;

use super::peer::Tiles;
use super::{Agent, RADIUS, TIMED_PAIRS, center, faster, length, random, time_each, timed};
use crate::{Options, Report};

/// Tiles along each side of both maps.
const SIDE: i32 = 512;
const MUD_PATCHES: usize = 200;
const RAMPS: usize = 24;
/// In meters.
const STORY: f32 = 4.0;
/// A ramp rises along x over this many tiles.
const RAMP: IVec2 = IVec2::new(8, 2);

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let Some(streets) = options.data("grids/Paris_1_512.map", report) else { return Ok(()) };
    let Some(upper) = options.data("grids/Aftershock.map", report) else { return Ok(()) };
    let streets = TileMap::load_moving_ai(streets, 1.0)?;
    let mut random = random(options);

    report
        .section(&format!("Paris_1_512 with {MUD_PATCHES} patches that cost 2 to 5 times as much"));
    let (terrain, tiles) = muddy(&streets, &mut random)?;
    let cost = |route: &[RoutePoint]| cost_on(&tiles, route);
    compare(&terrain, &tiles, 1, cost, options, report)?;

    report.section(&format!("Aftershock over Paris_1_512, as a mesh with {RAMPS} ramps"));
    let (terrain, tiles) = stacked(&streets, &TileMap::load_moving_ai(upper, 1.0)?, &mut random)?;
    compare(&terrain, &tiles, 2, length, options, report)
}

fn tiles_from(low: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.element_product()).map(move |index| low + IVec2::new(index % size.x, index / size.x))
}

fn draw(random: &mut Pcg64, range: std::ops::Range<i32>) -> IVec2 {
    IVec2::new(random.random_range(range.clone()), random.random_range(range))
}

fn corner(at: IVec2, y: f32) -> Vec3 {
    Vec3::new(at.x as f32, y, at.y as f32)
}

fn muddy(map: &TileMap, random: &mut Pcg64) -> Result<(Terrain, Tiles)> {
    let mut terrain = Terrain::new(Level::from_tiles(map.clone())?, &GridSettings::default())?;
    let mut tiles = Tiles::new(&[map]);
    for _ in 0..MUD_PATCHES {
        let low = draw(random, 0..SIDE - 40);
        let size = draw(random, 5..40);
        let cost: u8 = random.random_range(2..=5);
        terrain.add_cost(Aabb::new(corner(low, -1.0), corner(low + size, 1.0)), cost.into())?;
        for at in tiles_from(low, size) {
            if (1..cost).contains(&tiles.cost(at, 0)) {
                tiles.set_cost(at, 0, cost);
            }
        }
    }
    Ok((terrain, tiles))
}

/// Adds up a route's cost from the peer's tiles.
fn cost_on(tiles: &Tiles, route: &[RoutePoint]) -> f64 {
    let leg = |leg: &[RoutePoint]| {
        let from = leg[0].position.xz();
        let to = leg[1].position.xz();
        let samples = (from.distance(to) * 20.0).ceil().max(1.0);
        // `lerp` would wobble across the edge of a patch that a leg runs along.
        let at = |index: u32| (from + (to - from) * ((index as f32 + 0.5) / samples)).as_ivec2();
        let sum: f64 = (0..samples as u32).map(|index| f64::from(tiles.cost(at(index), 0))).sum();
        sum * f64::from(from.distance(to) / samples)
    };
    route.windows(2).map(leg).sum()
}

fn stacked(lower: &TileMap, upper: &TileMap, random: &mut Pcg64) -> Result<(Terrain, Tiles)> {
    let mut tiles = Tiles::new(&[lower, upper]);
    let mut corners = Vec::new();
    let mut quad = |low: IVec2, size: IVec2, near: f32, far: f32| {
        let [a, b] = [low, low + size.with_x(0)].map(|at| corner(at, near));
        let [c, d] = [low + size, low + size.with_y(0)].map(|at| corner(at, far));
        corners.extend([a, b, c, a, c, d]);
    };
    let mut built = 0;
    while built < RAMPS {
        let low = draw(random, 1..SIDE - RAMP.x - 1);
        if tiles_from(low - 1, RAMP + 2).all(|at| tiles.cost(at, 0) > 0 && tiles.cost(at, 1) > 0) {
            tiles_from(low, RAMP)
                .for_each(|at| (0..2).for_each(|floor| tiles.set_cost(at, floor, 0)));
            for foot in tiles_from(low - IVec2::X, RAMP.with_x(1)) {
                let head = tiles.index(foot + IVec2::X * (RAMP.x + 1), 1);
                tiles.add_ramp(tiles.index(foot, 0), head, RAMP.x as u8 + 1);
            }
            quad(low, RAMP, 0.0, STORY);
            built += 1;
        }
    }
    for (floor, height) in [0.0, STORY].into_iter().enumerate() {
        let open =
            tiles_from(IVec2::ZERO, IVec2::splat(SIDE)).filter(|&at| tiles.cost(at, floor) > 0);
        open.for_each(|at| quad(at, IVec2::ONE, height, height));
    }
    let faces: Vec<_> =
        (0..corners.len() as u32 / 3).map(|at| [0, 1, 2].map(|it| 3 * at + it)).collect();
    let terrain = Terrain::new(Level::from_triangles(&corners, &faces)?, &GridSettings::default())?;
    Ok((terrain, tiles))
}

fn compare(
    terrain: &Terrain,
    tiles: &Tiles,
    floors: usize,
    cost: impl Fn(&[RoutePoint]) -> f64,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let (preparing, prepared) = timed(|| terrain.prepare(RADIUS));
    prepared?;
    let mut random = random(options);
    let mut agent = Agent::default();
    let mut theirs = Vec::new();
    let mut ours = Vec::new();
    let mut excess = Vec::new();
    while ours.len() < TIMED_PAIRS {
        let ends = [(); 2].map(|()| (draw(&mut random, 0..SIDE), random.random_range(0..floors)));
        let [start, goal] = ends.map(|(at, floor)| tiles.index(at, floor));
        if start != goal
            && ends.iter().all(|&(at, floor)| tiles.cost(at, floor) > 0)
            && let Some(best) = tiles.search(start, goal)
        {
            let [from, to] = ends.map(|(at, floor)| center(at, floor as f32 * STORY));
            excess.push((cost(agent.route(terrain, from, to)?) / best - 1.0) * 100.0);
            theirs.push((start, goal));
            ours.push((from, to));
        }
    }
    let worst = excess.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let value =
        format!("{worst:+.2} % (mean {:+.2} %)", excess.iter().sum::<f64>() / excess.len() as f64);
    report.target("cost against the best that A* finds, at worst", &value, "≤ +3 %", worst <= 3.0);
    super::baking::memory(terrain, "memory a cell", report);
    if !options.untimed {
        report.figure("preparing routes", &format!("{preparing:.2} s"));
        let plain = time_each(&theirs, |&(start, goal)| tiles.search(start, goal));
        faster(
            report,
            "faster than `pathfinding`'s A*",
            agent.time(terrain, &ours),
            plain,
            Some(10.0),
        );
    }
    Ok(())
}
