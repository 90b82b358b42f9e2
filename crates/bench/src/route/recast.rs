//! Compares what is joined with Recast's navmesh of the same level, as the port `rerecast` builds it.

use anyhow::Result;
use pathfinding::undirected::connected_components::connected_components;
use rand::Rng;
use rand::distr::weighted::WeightedIndex;
use rerecast::PolygonNavmesh;
use sidestep::glam::{Vec3, Vec3Swizzles};
use sidestep::nav::Walker;
use sidestep_cli::scenes::physics::Stage;

use super::{RADIUS, SPEED, random};
use crate::recast::{self, Navmesh};
use crate::{Options, Report};

const PAIRS: usize = 2000;

/// A triangle of the navmesh, and the number of its island.
type Face = ([Vec3; 3], usize);

pub fn compare(
    stage: &Stage,
    level: &[[Vec3; 3]],
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let mut parted = Vec::new();
    for [from, to] in pairs(&recast::navmesh(stage, level)?, options)? {
        parted.extend((!stage.terrain.reachable_by(from, to, walker())?).then_some((from, to)));
    }
    let joined = PAIRS - parted.len();
    let what = "pairs that Recast joins, and that are joined here";
    report.target(what, &format!("{joined} of {PAIRS}"), "≥ 99 %", 100 * joined >= 99 * PAIRS);
    for (from, to) in parted.iter().take(8) {
        report.figure(&format!("  from {from:.2} to {to:.2}"), "has no route");
    }
    Ok(())
}

/// Recast has no drops.
pub fn walker() -> Walker {
    Walker::new(RADIUS, SPEED).with_ledges(0.0, 0.0)
}

/// Places that the navmesh joins, drawn by area.
pub fn pairs(navmesh: &Navmesh, options: &Options) -> Result<Vec<[Vec3; 2]>> {
    let faces = faces(navmesh);
    let area = |([a, b, c], _): &Face| (b - a).xz().perp_dot((c - a).xz()).abs();
    let by_area = WeightedIndex::new(faces.iter().map(area))?;
    let mut random = random(options);
    let mut draw = || {
        let ([a, b, c], island) = faces[random.sample(&by_area)];
        (a.lerp(b.lerp(c, random.random()), random.random::<f32>().sqrt()), island)
    };
    let pairs = std::iter::repeat_with(|| [draw(), draw()]).filter(|[a, b]| a.1 == b.1);
    Ok(pairs.map(|[a, b]| [a.0, b.0]).take(PAIRS).collect())
}

fn faces(Navmesh { polygons, detail }: &Navmesh) -> Vec<Face> {
    let mut faces = Vec::new();
    for (island, members) in islands(polygons).into_iter().enumerate() {
        for part in members.into_iter().map(|polygon| &detail.meshes[polygon]) {
            let corner =
                |index: u8| detail.vertices[part.base_vertex_index as usize + usize::from(index)];
            let triangles = &detail.triangles[part.base_triangle_index as usize..]
                [..part.triangle_count as usize];
            faces.extend(triangles.iter().map(|it| (it.map(corner), island)));
        }
    }
    faces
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
