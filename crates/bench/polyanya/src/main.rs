//! Reads a navmesh and pairs of places from the file that it is given, and prints the length of
//! each route on one line. For each line that it then reads, it finds them all again and prints the
//! seconds that took.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result};
use glam::{Vec3, Vec3Swizzles};
use polyanya::{Layer, Mesh, Polygon, Vertex};

/// Corners, polygons that are wound as Recast winds them, and pairs.
type Task = (Vec<Vec3>, Vec<Vec<u32>>, Vec<[Vec3; 2]>);

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).context("no file was given")?;
    let (corners, polygons, pairs): Task = postcard::from_bytes(&std::fs::read(path)?)?;
    let mesh = mesh_of(&corners, polygons)?;
    let route = |&[from, to]: &[Vec3; 2]| {
        let place = |at: Vec3| mesh.get_closest_point_at_height(at.xz(), at.y);
        mesh.path(place(from)?, place(to)?)
    };
    let length = |pair| route(pair).map_or(f32::NAN, |path| path.length).to_string();
    println!("{}", pairs.iter().map(length).collect::<Vec<_>>().join(" "));
    for _ in std::io::stdin().lines().map_while(Result::ok) {
        let start = Instant::now();
        let before = waited();
        pairs.iter().for_each(|pair| drop(black_box(route(pair))));
        let waiting = before.zip(waited()).map_or(0.0, |(before, after)| after - before);
        println!("{}", start.elapsed().as_secs_f64() - waiting);
    }
    Ok(())
}

/// Seconds spent waiting for a processor, which no contender is charged for.
fn waited() -> Option<f64> {
    let text = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    text.split(' ').nth(1)?.parse::<f64>().ok().map(|nanoseconds| nanoseconds * 1e-9)
}

/// Floors that overlap share one layer and are told apart by height, as in the crate's own import
/// from Recast. Several layers would lose it its table of islands.
fn mesh_of(corners: &[Vec3], polygons: Vec<Vec<u32>>) -> Result<Mesh> {
    let mut around = vec![Vec::new(); corners.len()];
    for (number, polygon) in (0..).zip(&polygons) {
        polygon.iter().for_each(|&corner| around[corner as usize].push(number));
    }
    let vertices = corners.iter().zip(around).map(|(at, around)| Vertex::new(at.xz(), around));
    let polygons =
        polygons.into_iter().map(|it| Polygon::new(it.into_iter().rev().collect(), false));
    let mut layer = Layer::new(vertices.collect(), polygons.collect())?;
    layer.set_heights(corners.iter().map(|at| at.y).collect())?;
    let mut mesh = Mesh::default();
    mesh.layers = vec![layer];
    mesh.reorder_neighbors_ccw_and_fix_corners();
    while mesh.merge_polygons() {}
    mesh.update_is_one_way();
    mesh.bake();
    Ok(mesh)
}
