//! Recast's navmesh of a level, as the port `rerecast` builds it.

use anyhow::{Context, Result};
#[cfg(feature = "detour")]
use recastnavigation_rs::detour::{DtNavMesh, DtNavMeshCreateParams, dt_create_nav_mesh_data};
use rerecast::{
    AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh, TriMesh,
};
use sidestep::glam::{UVec3, Vec3};
use sidestep_cli::scenes::physics::Stage;

/// Of the bodies that walk on it, in meters.
pub const RADIUS: f32 = 0.3;
/// Recast's manual advises cells of half the radius, in meters. Heights are finer than it advises,
/// so that its steps are ours.
const CELL: f32 = RADIUS / 2.0;
pub const CELL_HEIGHT: f32 = 0.05;

pub struct Navmesh {
    pub polygons: PolygonNavmesh,
    pub detail: DetailNavmesh,
}

/// Builds it as Recast's own demo does, with the terrain's height, step and slope.
pub fn navmesh(stage: &Stage, level: &[[Vec3; 3]]) -> Result<Navmesh> {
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
    Ok(Navmesh { polygons, detail })
}

#[cfg(feature = "detour")]
impl Navmesh {
    pub fn for_detour(&self) -> Result<DtNavMesh> {
        let Self { polygons, detail } = self;
        let sides = usize::from(polygons.max_vertices_per_polygon);
        let count = polygons.polygon_count();
        let corners: Vec<[u16; 3]> = polygons.vertices.iter().map(|it| it.to_array()).collect();
        let lists = polygons.polygons.chunks(sides).zip(polygons.polygon_neighbors.chunks(sides));
        let lists: Vec<u16> =
            lists.take(count).flat_map(|(own, beside)| [own, beside].concat()).collect();
        let parts = detail.meshes.iter();
        let parts: Vec<_> = parts
            .map(|it| {
                [it.base_vertex_index, it.vertex_count, it.base_triangle_index, it.triangle_count]
            })
            .collect();
        let points: Vec<[f32; 3]> = detail.vertices.iter().map(|it| it.to_array()).collect();
        let faces = detail.triangles.iter().zip(&detail.triangle_flags);
        let faces: Vec<_> = faces.map(|(&[a, b, c], &flags)| [a, b, c, flags]).collect();
        let data = dt_create_nav_mesh_data(&mut DtNavMeshCreateParams {
            verts: Some(&corners),
            polys: Some(&lists),
            poly_flags: Some(&vec![1; count]),
            poly_areas: Some(&vec![0; count]),
            nvp: sides,
            detail_meshes: Some(&parts),
            detail_verts: Some(&points),
            detail_tris: Some(&faces),
            bmin: polygons.aabb.min.into(),
            bmax: polygons.aabb.max.into(),
            walkable_height: 1.8,
            walkable_radius: RADIUS,
            walkable_climb: 0.4,
            cs: polygons.cell_size,
            ch: polygons.cell_height,
            build_bv_tree: true,
            ..DtNavMeshCreateParams::default()
        })?;
        Ok(DtNavMesh::with_data(data)?)
    }
}
