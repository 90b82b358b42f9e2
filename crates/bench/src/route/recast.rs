//! Compares what is joined with Recast's navmesh of the same level, as the port `rerecast` builds it.

use anyhow::{Context, Result};
use pathfinding::undirected::connected_components::connected_components;
use rand::Rng;
use rand::distr::weighted::WeightedIndex;
use rerecast::{
    AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh, TriMesh,
};
use sidestep::glam::{UVec3, Vec3, Vec3Swizzles};
use sidestep::nav::Walker;
use sidestep_cli::scenes::physics::Stage;

use super::{RADIUS, SPEED, random};
use crate::{Options, Report};

const PAIRS: usize = 2000;
/// Recast's manual advises cells of half the radius, in meters. Heights are finer than it advises,
/// so that its steps are ours.
const CELL: f32 = RADIUS / 2.0;
const CELL_HEIGHT: f32 = 0.05;

/// A triangle of the navmesh, and the number of its island.
type Face = ([Vec3; 3], usize);

pub fn compare(
    stage: &Stage,
    level: &[[Vec3; 3]],
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let faces = navmesh(stage, level)?;
    let area = |([a, b, c], _): &Face| (b - a).xz().perp_dot((c - a).xz()).abs();
    let by_area = WeightedIndex::new(faces.iter().map(area))?;
    let mut random = random(options);
    let mut draw = || {
        let ([a, b, c], island) = faces[random.sample(&by_area)];
        (a.lerp(b.lerp(c, random.random()), random.random::<f32>().sqrt()), island)
    };
    let pairs = std::iter::repeat_with(|| [draw(), draw()]).filter(|[a, b]| a.1 == b.1);
    // Recast has no drops.
    let walker = Walker::new(RADIUS, SPEED).with_ledges(0.0, 0.0);
    let mut parted = Vec::new();
    for [(from, _), (to, _)] in pairs.take(PAIRS) {
        parted.extend((!stage.terrain.reachable_by(from, to, walker)?).then_some((from, to)));
    }
    let joined = PAIRS - parted.len();
    let what = "pairs that Recast joins, and that are joined here";
    report.target(what, &format!("{joined} of {PAIRS}"), "≥ 99 %", 100 * joined >= 99 * PAIRS);
    for (from, to) in parted.iter().take(8) {
        report.figure(&format!("  from {from:.2} to {to:.2}"), "has no route");
    }
    Ok(())
}

/// Builds it as Recast's own demo does, with the terrain's height, step and slope.
fn navmesh(stage: &Stage, level: &[[Vec3; 3]]) -> Result<Vec<Face>> {
    let settings = stage.terrain.settings();
    let mut mesh = TriMesh {
        vertices: level.as_flattened().iter().map(|&it| it.into()).collect(),
        indices: (0..level.len() as u32).map(|it| UVec3::new(0, 1, 2) + 3 * it).collect(),
        area_types: vec![AreaType::NOT_WALKABLE; level.len()],
    };
    mesh.mark_walkable_triangles(settings.slope);
    let mut aabb = mesh.compute_aabb().context("the level is empty")?;
    if let Some(bounds) = settings.bounds {
        aabb.min = aabb.min.max(bounds.mins);
        aabb.max = aabb.max.min(bounds.maxs);
    }
    let [height, step] =
        [settings.height, settings.step].map(|it| (it / CELL_HEIGHT).round() as u16);
    let mut field =
        HeightfieldBuilder { aabb, cell_size: CELL, cell_height: CELL_HEIGHT }.build()?;
    field.rasterize_triangles(&mesh, step)?;
    field.filter_low_hanging_walkable_obstacles(step);
    field.filter_ledge_spans(height, step);
    field.filter_walkable_low_height_spans(height);
    let mut field = field.into_compact(height, step)?;
    field.erode_walkable_area((RADIUS / CELL).round() as u16);
    field.build_distance_field();
    field.build_regions(0, 8 * 8, 20 * 20)?;
    let polygons = field
        .build_contours(1.3, (12.0 / CELL) as u16, BuildContoursFlags::DEFAULT)
        .into_polygon_mesh(6)?;
    let detail = DetailNavmesh::new(&polygons, &field, 6.0 * CELL, 0.2)?;
    let mut faces = Vec::new();
    for (island, members) in islands(&polygons).into_iter().enumerate() {
        for part in members.into_iter().map(|polygon| &detail.meshes[polygon]) {
            let corner =
                |index: u8| detail.vertices[part.base_vertex_index as usize + usize::from(index)];
            let triangles = &detail.triangles[part.base_triangle_index as usize..]
                [..part.triangle_count as usize];
            faces.extend(triangles.iter().map(|it| (it.map(corner), island)));
        }
    }
    Ok(faces)
}

/// The polygons that Detour would find routes between.
fn islands(mesh: &PolygonNavmesh) -> Vec<Vec<usize>> {
    let sides = usize::from(mesh.max_vertices_per_polygon);
    let count = mesh.polygon_count();
    let neighbors = |&polygon: &usize| {
        mesh.polygon_neighbors[polygon * sides..][..sides]
            .iter()
            .map(|&it| usize::from(it))
            .filter(|&it| it < count)
    };
    let found = connected_components(&(0..count).collect::<Vec<_>>(), neighbors);
    let mut islands: Vec<Vec<usize>> = found.into_iter().map(Vec::from_iter).collect();
    // A seed must always draw the same pairs.
    islands.iter_mut().for_each(|island| island.sort_unstable());
    islands.sort_unstable();
    islands
}
