//! Lengths and times on the Moving AI maps, at one meter a tile.

use anyhow::{Result, ensure};
use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use grid_util::point::Point;
use rand::seq::IndexedRandom;
use sidestep::glam::IVec2;
use sidestep::level::{Level, Tile, TileMap};
use sidestep::nav::{GridSettings, Terrain};
use sidestep_cli::levels::pairs::{self, Pair};
use sidestep_cli::levels::shortest::Shortest;

use super::peer::Tiles;
use super::{Agent, RADIUS, TIMED_PAIRS, center, faster, length, random, time_each, timed};
use crate::{Options, Report};

/// Published lengths are rounded, in tiles.
const ROUNDING: f64 = 0.01;
/// Maps with this many tiles are timed, and those with this many have targets for time.
const TIMED: usize = 500 * 500;
const LARGE: usize = 512 * 512;

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let Some(folder) = options.data("grids", report) else { return Ok(()) };
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        paths.push(entry?.path());
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "map"));
    paths.sort();
    for path in paths {
        let map = TileMap::load_moving_ai(&path, 1.0)?;
        let pairs = pairs::load(&path.with_extension("map.scen"), &map)?;
        let name = path.file_stem().unwrap_or_default().display();
        let columns = map.columns();
        let rows = map.rows();
        report.section(&format!("{name}: {columns} × {rows} tiles of 1 m, {} pairs", pairs.len()));
        exact(&map, &pairs, report);
        let level = Level::from_tiles(map.clone())?;
        let (baking, terrain) = timed(|| Terrain::new(level, &GridSettings::default()));
        let terrain = terrain?;
        let (preparing, prepared) = timed(|| terrain.prepare(RADIUS));
        prepared?;
        lengths(&terrain, &pairs, report)?;
        super::baking::memory(&terrain, "memory a cell", report);
        if !options.untimed && columns * rows >= TIMED {
            report.figure(
                "baking, then preparing routes",
                &format!("{baking:.2} s, {preparing:.2} s"),
            );
            times(&map, &terrain, &pairs, options, report)?;
        }
    }
    Ok(())
}

fn exact(map: &TileMap, pairs: &[Pair], report: &mut Report) {
    let shortest = Shortest::new(map);
    let error = |pair: &Pair| {
        shortest.length(pair.start, pair.goal).map_or(f64::INFINITY, |it| (it - pair.length).abs())
    };
    let worst = pairs.iter().map(error).fold(0.0, f64::max);
    let what = "`sidestep route` off the published length, at worst";
    report.target(what, &format!("{worst:.4}"), "≤ 0.01", worst <= ROUNDING);
}

fn lengths(terrain: &Terrain, pairs: &[Pair], report: &mut Report) -> Result<()> {
    let mut agent = Agent::default();
    let mut ratios = Vec::new();
    for pair in pairs.iter().filter(|pair| pair.length > 0.0) {
        let from = center(pair.start, 0.0);
        let to = center(pair.goal, 0.0);
        let route = agent.route(terrain, from, to)?;
        // A route that cheats would be short.
        let raised = |at: usize| route[at].position.with_y(1.0);
        let clear =
            (1..route.len()).all(|at| terrain.collision().sight(raised(at - 1), raised(at)));
        ensure!(clear, "the route from {from} to {to} passes through a wall");
        ensure!(route[route.len() - 1].position == to, "the route from {from} stops short of {to}");
        ratios.push((length(route) / pair.length - 1.0) * 100.0);
    }
    let worst = ratios.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    let value = format!("{worst:+.2} % (mean {mean:+.2} %)");
    report.target("agents' routes against that length, at worst", &value, "≤ +3 %", worst <= 3.0);
    Ok(())
}

fn times(
    map: &TileMap,
    terrain: &Terrain,
    all: &[Pair],
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let pairs: Vec<Pair> =
        all.choose_multiple(&mut random(options), TIMED_PAIRS).copied().collect();
    let places = |pair: &Pair| (center(pair.start, 0.0), center(pair.goal, 0.0));
    let mut agent = Agent::default();
    let ours = agent.time(terrain, &pairs.iter().map(places).collect::<Vec<_>>());

    let target = |ratio| (map.columns() * map.rows() >= LARGE).then_some(ratio);
    let tiles = Tiles::new(&[map]);
    let mut agrees = true;
    let plain = time_each(&pairs, |pair| {
        let found = tiles.search(tiles.index(pair.start, 0), tiles.index(pair.goal, 0));
        agrees &= found.is_some_and(|found| (found - pair.length).abs() <= 1e-3 * pair.length);
    });
    ensure!(agrees, "the peer's A* does not give the published lengths");
    faster(report, "faster than `pathfinding`'s A*", ours, plain, target(50.0));

    let mut grid = PathingGrid::new(map.columns(), map.rows(), true);
    grid.improved_pruning = false;
    for (x, z) in
        (0..map.rows() as i32).flat_map(|z| (0..map.columns() as i32).map(move |x| (x, z)))
    {
        grid.set(x, z, map.get(IVec2::new(x, z)) != Tile::Floor);
    }
    grid.initialize();
    grid.generate_components();
    let point = |at: IVec2| Point::new(at.x, at.y);
    let jumping = time_each(&pairs, |pair| {
        grid.get_waypoints_single_goal(point(pair.start), point(pair.goal), false)
    });
    faster(report, "faster than `grid_pathfinding`", ours, jumping, target(3.0));

    let short: Vec<_> =
        all.iter().filter(|it| (10.0..=60.0).contains(&it.length)).map(places).collect();
    report.figure("a route of 10 to 60 m", &format!("{:.1} µs", agent.time(terrain, &short)));
    Ok(())
}
