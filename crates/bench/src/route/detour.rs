//! The peers Detour and Recast in C++, called as Recast's demo calls them.

use anyhow::{Result, ensure};
use recastnavigation_rs::detour::{DtNavMesh, DtNavMeshQuery, DtPolyRef, DtQueryFilter};
use recastnavigation_rs::recast::*;
use sidestep::glam::{Vec3, Vec3Swizzles};
use sidestep::level::Level;
use sidestep::nav::{GridSettings, Terrain};

use super::race::Contender;
use super::recast::walker;
use super::{RADIUS, ROUNDS, timed};
use crate::Report;
use crate::recast::{CELL_HEIGHT, Navmesh};

/// How far from a place its polygon is looked for, in meters. The places lie on the navmesh, and a
/// small box is the quickest.
const REACH: [f32; 3] = [0.3, 1.0, 0.3];
/// The demo's limits.
const NODES: usize = 2048;
const POLYGONS: usize = 256;

pub struct Detour<'a> {
    pairs: &'a [[Vec3; 2]],
    query: DtNavMeshQuery,
    filter: DtQueryFilter,
    corridor: Vec<DtPolyRef>,
    corners: Vec<[f32; 3]>,
    /// The query points into it, so it is dropped last.
    _mesh: DtNavMesh,
}

impl<'a> Detour<'a> {
    pub fn new(navmesh: &Navmesh, pairs: &'a [[Vec3; 2]]) -> Result<Self> {
        let mesh = navmesh.for_detour()?;
        Ok(Self {
            pairs,
            query: DtNavMeshQuery::with_mesh(&mesh, NODES as _)?,
            filter: DtQueryFilter::default(),
            corridor: vec![DtPolyRef::default(); POLYGONS],
            corners: vec![[0.0; 3]; POLYGONS],
            _mesh: mesh,
        })
    }

    fn find(&mut self, [from, to]: [Vec3; 2]) -> Option<&[[f32; 3]]> {
        let Self { query, filter, corridor, corners, .. } = self;
        let (first, from) = query.find_nearest_poly_1(&from.into(), &REACH, filter).ok()?;
        let (last, to) = query.find_nearest_poly_1(&to.into(), &REACH, filter).ok()?;
        let count = query.find_path(first, last, &from, &to, filter, corridor).ok()?;
        let corridor = Some(&corridor[..count]).filter(|it| it.last() == Some(&last))?;
        let count = query.find_straight_path(&from, &to, corridor, corners, None, None, 0).ok()?;
        Some(&corners[..count])
    }
}

impl Contender for Detour<'_> {
    fn lengths(&mut self) -> Result<Vec<f64>> {
        let leg =
            |it: &[[f32; 3]]| f64::from((Vec3::from(it[0]) - Vec3::from(it[1])).xz().length());
        let meters = |route: &[[f32; 3]]| route.windows(2).map(leg).sum();
        Ok(self.pairs.iter().map(|&pair| self.find(pair).map_or(f64::NAN, meters)).collect())
    }

    fn round(&mut self) -> Result<f64> {
        Ok(timed(|| self.pairs.iter().filter(|&&pair| self.find(pair).is_some()).count()).0)
    }
}

/// Both begin with the bare triangles, on one thread and at one cell size.
pub fn compare_baking(
    level: &[[Vec3; 3]],
    settings: &GridSettings,
    report: &mut Report,
) -> Result<()> {
    let corners = level.as_flattened();
    let faces: Vec<_> = (0..level.len() as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at)).collect();
    let points: Vec<_> = corners.iter().map(Vec3::to_array).collect();
    let signed: Vec<_> = faces.iter().map(|face| face.map(|it| it as i32)).collect();
    let mut best = [f64::INFINITY; 4];
    for _ in 0..2 * ROUNDS {
        let (indexing, level) = timed(|| Level::from_triangles(corners, &faces));
        let level = level?;
        let (baking, terrain) = timed(|| Terrain::new(level, settings));
        let terrain = terrain?;
        let (preparing, prepared) = timed(|| terrain.prepare_for(walker()));
        let (theirs, built) = timed(|| bake(&points, &signed, settings));
        prepared?;
        built?;
        for (best, seconds) in best.iter_mut().zip([indexing, baking, preparing, theirs]) {
            *best = best.min(seconds * 1e3);
        }
    }
    let [indexing, baking, preparing, theirs] = best;
    let value = format!("{:.2} × ({baking:.0} against {theirs:.0} ms)", theirs / baking);
    report.target("baking faster than Recast", &value, "≥ 1 ×", baking <= theirs);
    let all = theirs / (indexing + baking + preparing);
    let value = format!("{all:.2} × ({indexing:.0} and {preparing:.0} ms more)");
    report.figure("with the collision tree and preparing routes", &value);
    Ok(())
}

fn bake(
    points: &[[f32; 3]],
    faces: &[[i32; 3]],
    settings: &GridSettings,
) -> Result<RcPolyMeshDetail> {
    let cell = settings.cell_size.unwrap_or_default();
    let [height, step] =
        [settings.height, settings.step].map(|it| (it / CELL_HEIGHT).round() as i32);
    let (mut low, mut high) = rc_calc_bounds(points);
    if let Some(bounds) = settings.bounds {
        low = bounds.mins.max(low.into()).into();
        high = bounds.maxs.min(high.into()).into();
    }
    let (columns, rows) = rc_calc_grid_size(&low, &high, cell);
    let context = &mut RcContext::new(false);
    let mut field = RcHeightfield::new();
    rc_create_heightfield(context, &mut field, columns, rows, &low, &high, cell, CELL_HEIGHT)?;
    let mut areas = vec![0; faces.len()];
    rc_mark_walkable_triangles(context, settings.slope.to_degrees(), points, faces, &mut areas)?;
    let done = rc_rasterize_triangles_1(context, points, faces, &areas, &mut field, step)?;
    ensure!(done, "Recast has no memory");
    rc_filter_low_hanging_walkable_obstacles(context, step, &mut field);
    rc_filter_ledge_spans(context, height, step, &mut field);
    rc_filter_walkable_low_height_spans(context, height, &mut field);
    let mut compact = RcCompactHeightfield::new();
    rc_build_compact_heightfield(context, height, step, &field, &mut compact)?;
    rc_erode_walkable_area(context, (RADIUS / cell).ceil() as i32, &mut compact)?;
    rc_build_distance_field(context, &mut compact)?;
    rc_build_regions(context, &mut compact, 0, 8 * 8, 20 * 20)?;
    let mut contours = RcContourSet::new();
    let flags = RcBuildContoursFlags::RC_CONTOUR_TESS_WALL_EDGES;
    rc_build_contours(context, &compact, 1.3, (12.0 / cell) as i32, &mut contours, flags)?;
    let mut polygons = RcPolyMesh::new();
    rc_build_poly_mesh(context, &contours, 6, &mut polygons)?;
    ensure!(polygons.npolys() > 0, "Recast found no floor");
    let mut detail = RcPolyMeshDetail::new();
    rc_build_poly_mesh_detail(context, &polygons, &compact, 6.0 * cell, 0.2, &mut detail)?;
    Ok(detail)
}
