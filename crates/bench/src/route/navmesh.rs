//! A baked level against the navmesh that its own game uses.

use anyhow::Result;
use pathfinding::undirected::connected_components::connected_components;
use rand::Rng;
use rand::distr::weighted::WeightedIndex;
use sidestep::glam::Vec3;
use sidestep::level::{Level, LoadOptions};
use sidestep::nav::{GridSettings, Terrain};

use super::{RADIUS, random};
use crate::{Options, Report};

const SAMPLES: usize = 20_000;
/// Corners of the navmesh this close are one, in meters.
const WELD: f32 = 1e-3;

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let Some(level) = options.data("levels/dive_level.glb", report) else { return Ok(()) };
    let Some(navmesh) = options.data("levels/dive_navmesh.glb", report) else { return Ok(()) };
    report.section(&format!("dive_level.glb against dive_navmesh.glb, at {SAMPLES} points"));
    let level = Level::load(level, &LoadOptions::default())?;
    let terrain = Terrain::new(level, &GridSettings::default())?;
    let faces: Vec<_> = Level::load(navmesh, &LoadOptions::default())?.triangles().collect();
    let island_of = islands(&faces);
    let by_area = WeightedIndex::new(faces.iter().map(|&[a, b, c]| (b - a).cross(c - a).length()))?;
    let mut random = random(options);
    let mut walkable = Vec::new();
    for _ in 0..SAMPLES {
        let face = random.sample(&by_area);
        let [a, b, c] = faces[face];
        let point = a.lerp(b.lerp(c, random.random()), random.random::<f32>().sqrt());
        if terrain.grid().clearance_at(point).is_some_and(|room| room >= RADIUS) {
            walkable.push((island_of[face], point));
        }
    }
    let share = 100.0 * walkable.len() as f64 / SAMPLES as f64;
    let what = "area on which a body of radius 0.3 m can stand";
    report.target(what, &format!("{share:.2} %"), "≥ 95 %", share >= 95.0);
    walkable.sort_by_key(|&(island, _)| island);
    let mut pairs = 0;
    let mut joined = 0;
    for pair in walkable.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        pairs += 1;
        joined += usize::from(terrain.reachable(pair[0].1, pair[1].1, RADIUS)?);
    }
    let what = "pairs joined there that are joined here";
    let value = format!("{joined} of {pairs}");
    report.target(what, &value, "all", pairs > 0 && joined == pairs);
    Ok(())
}

/// A number for each face that it shares with those that edges join it to.
fn islands(faces: &[[Vec3; 3]]) -> Vec<usize> {
    let all: Vec<usize> = (0..faces.len()).collect();
    let share_an_edge = |a: usize, b: usize| {
        faces[a].iter().filter(|at| faces[b].iter().any(|it| it.distance(**at) < WELD)).count() >= 2
    };
    let neighbors = |&a: &usize| (0..faces.len()).filter(move |&b| share_an_edge(a, b));
    let mut island_of = vec![0; faces.len()];
    for (island, members) in connected_components(&all, neighbors).into_iter().enumerate() {
        members.into_iter().for_each(|face| island_of[face] = island);
    }
    island_of
}
