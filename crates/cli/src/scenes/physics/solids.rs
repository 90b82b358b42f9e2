//! The level as the simulator sees it. None of the library's own queries are used here.

use anyhow::{Context, Result};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::math::Pose;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{self, PointQuery, Ray, RayCast, RayIntersection, ShapeCastOptions};
use rapier3d::parry::shape::{Ball, Cuboid, Shape, SharedShape, TriMeshFlags, Triangle};
use sidestep::glam::{IVec2, Vec3};
use sidestep::level::{Tile, TileMap};

/// How thick the ground under a tile map is, in meters.
const SLAB: f32 = 1.0;

/// One convex part of a level.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Solid {
    Block(Aabb),
    Face(Triangle),
}

impl Solid {
    /// The point of this solid that is nearest to `point`, which is `point` itself inside it.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        match self {
            Self::Block(block) => point.clamp(block.mins, block.maxs),
            Self::Face(face) => face.project_local_point(point, true).point,
        }
    }

    fn bounds(&self) -> Aabb {
        match self {
            Self::Block(block) => *block,
            Self::Face(face) => face.local_aabb(),
        }
    }

    fn cast(&self, ray: &Ray, reach: f32) -> Option<RayIntersection> {
        match self {
            Self::Block(block) => block.cast_local_ray_and_get_normal(ray, reach, true),
            Self::Face(face) => face.cast_local_ray_and_get_normal(ray, reach, true),
        }
    }

    fn meets(&self, pose: &Pose, other: &dyn Shape) -> bool {
        let test = self.with_shape(|at, shape| query::intersection_test(pose, other, at, shape));
        test.is_ok_and(|found| found.intersecting)
    }

    fn with_shape<T>(&self, ask: impl FnOnce(&Pose, &dyn Shape) -> T) -> T {
        match self {
            Self::Block(block) => {
                ask(&Pose::from_translation(block.center()), &Cuboid::new(block.half_extents()))
            }
            Self::Face(face) => ask(&Pose::IDENTITY, face),
        }
    }
}

/// A surface found by looking straight down.
#[derive(Clone, Copy, Debug)]
pub struct Ground {
    /// Its height, in meters.
    pub height: f32,
    /// The cosine of its slope: 1 is level.
    pub flatness: f32,
    /// Its unit normal, which points up.
    pub normal: Vec3,
}

impl Ground {
    fn of(downward: &Ray, hit: RayIntersection) -> Self {
        Self {
            height: downward.origin.y - hit.time_of_impact,
            flatness: hit.normal.y.abs(),
            normal: hit.normal * hit.normal.y.signum(),
        }
    }
}

/// A level's exact geometry, indexed once and shared by any number of runs.
#[derive(Clone)]
pub struct Solids {
    parts: Vec<Solid>,
    /// Leaf `i` bounds `parts[i]`.
    tree: Bvh,
    /// The faces as one shape, which rapier needs to smooth the edges between them.
    mesh: Option<SharedShape>,
}

impl Solids {
    fn new(parts: Vec<Solid>, mesh: Option<SharedShape>) -> Self {
        let bounds: Vec<Aabb> = parts.iter().map(Solid::bounds).collect();
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds), parts, mesh }
    }

    /// The ground and walls of a tile map.
    pub fn from_tiles(tiles: &TileMap) -> Self {
        let mut blocks = cover(tiles, |tile| tile != Tile::Pit, -SLAB, 0.0);
        // Walls reach into the ground, so that no ray slips along the joint.
        blocks.extend(cover(tiles, |tile| tile == Tile::Wall, -SLAB, TileMap::WALL_HEIGHT));
        Self::from_blocks(&blocks)
    }

    /// Solid boxes that lie along the axes.
    pub fn from_blocks(blocks: &[Aabb]) -> Self {
        Self::new(blocks.iter().copied().map(Solid::Block).collect(), None)
    }

    /// Triangles, solid from both sides.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Result<Self> {
        let faces = triangles.into_iter().map(|[a, b, c]| Triangle::new(a, b, c));
        let faces: Vec<Triangle> = faces.filter(|face| face.normal().is_some()).collect();
        let corners = faces.iter().flat_map(|face| [face.a, face.b, face.c]).collect();
        let indices = (0..faces.len() as u32).map(|face| [0, 1, 2].map(|at| 3 * face + at));
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
        let mesh = SharedShape::trimesh_with_flags(corners, indices.collect(), flags)
            .context("the level's triangles make no mesh")?;
        Ok(Self::new(faces.into_iter().map(Solid::Face).collect(), Some(mesh)))
    }

    /// The box around everything.
    pub fn bounds(&self) -> Aabb {
        self.tree.root_aabb()
    }

    pub(crate) fn parts(&self) -> &[Solid] {
        &self.parts
    }

    pub(crate) fn mesh(&self) -> Option<&SharedShape> {
        self.mesh.as_ref()
    }

    /// The solids whose bounds touch `region`, each with its number.
    pub(crate) fn near<'a>(&'a self, region: &'a Aabb) -> impl Iterator<Item = (u32, &'a Solid)> {
        self.tree.intersect_aabb(region).map(|index| (index, &self.parts[index as usize]))
    }

    /// Whether a point lies inside a block. Triangles have no inside.
    pub fn contains(&self, point: Vec3) -> bool {
        let spot = Aabb::new(point, point);
        self.near(&spot).any(|(_, solid)| matches!(solid, Solid::Block(_)))
    }

    fn cast(&self, ray: &Ray, reach: f32) -> Option<RayIntersection> {
        let hit = |index: u32, best| self.parts[index as usize].cast(ray, best);
        self.tree.find_best(reach, |node, best| node.cast_ray(ray, best), hit).map(|found| found.1)
    }

    /// Whether nothing lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        from == to || self.cast(&Ray::new(from, to - from), 1.0).is_none()
    }

    /// The share of a `step` after which a ball meets the level.
    pub fn sweep(&self, from: Vec3, step: Vec3, radius: f32) -> Option<f32> {
        let region = Aabb::new(from.min(from + step) - radius, from.max(from + step) + radius);
        let hits = self.near(&region).filter_map(|(_, solid)| {
            solid.with_shape(|at, shape| cast_ball(from, step, radius, at, shape))
        });
        hits.reduce(f32::min)
    }

    /// The first surface at most `depth` meters under `from`.
    pub fn ground(&self, from: Vec3, depth: f32) -> Option<Ground> {
        let ray = Ray::new(from, Vec3::NEG_Y);
        Some(Ground::of(&ray, self.cast(&ray, depth)?))
    }

    /// The top of each solid that an upright line passes through, in no order.
    pub(crate) fn tops<'a>(&'a self, line: &'a Aabb) -> impl Iterator<Item = Ground> {
        let ray = Ray::new(line.maxs + Vec3::Y, Vec3::NEG_Y);
        self.near(line)
            .filter_map(move |(_, solid)| Some(Ground::of(&ray, solid.cast(&ray, f32::MAX)?)))
    }

    /// Whether anything lies in a box.
    pub(crate) fn overlaps(&self, region: &Aabb) -> bool {
        self.near(region).any(|(_, solid)| match solid {
            Solid::Block(_) => true,
            Solid::Face(face) => Solid::Block(*region).meets(&Pose::IDENTITY, face),
        })
    }

    /// Whether a box overlaps a solid from the side, rather than resting on it or in a ramp.
    pub(crate) fn walls_off(&self, pose: &Pose, cuboid: &Cuboid) -> bool {
        let sideways = |at: &Pose, shape: &dyn Shape| {
            let contact = query::contact(pose, cuboid, at, shape, 0.0).ok().flatten();
            contact.is_none_or(|contact| contact.normal1.y > -super::MIN_FLATNESS)
        };
        self.near(&cuboid.aabb(pose))
            .any(|(_, solid)| solid.meets(pose, cuboid) && solid.with_shape(sideways))
    }
}

/// The share of a `step` after which a ball meets a shape.
pub(super) fn cast_ball(
    from: Vec3,
    step: Vec3,
    radius: f32,
    at: &Pose,
    shape: &dyn Shape,
) -> Option<f32> {
    let (start, options) =
        (Pose::from_translation(from), ShapeCastOptions::with_max_time_of_impact(1.0));
    let hit = query::cast_shapes(&start, step, &Ball::new(radius), at, Vec3::ZERO, shape, options);
    Some(hit.ok()??.time_of_impact)
}

/// Covers the wanted tiles with blocks, each grown as far as it goes. They overlap, since a ball
/// can catch on a joint in a flat face and this leaves the fewest.
fn cover(tiles: &TileMap, wanted: fn(Tile) -> bool, bottom: f32, top: f32) -> Vec<Aabb> {
    let columns = tiles.columns() as i32;
    let rows = tiles.rows() as i32;
    let is = |x, z| wanted(tiles.get(IVec2::new(x, z)));
    let mut covered = vec![false; tiles.columns() * tiles.rows()];
    let mut blocks = Vec::new();
    for (x, z) in (0..rows).flat_map(|z| (0..columns).map(move |x| (x, z))) {
        if covered[(z * columns + x) as usize] || !is(x, z) {
            continue;
        }
        let west = x - (0..x).rev().take_while(|&x| is(x, z)).count() as i32;
        let east = x + (x..columns).take_while(|&x| is(x, z)).count() as i32;
        let full = |z: &i32| (west..east).all(|x| is(x, *z));
        let north = z - (0..z).rev().take_while(full).count() as i32;
        let south = z + (z..rows).take_while(full).count() as i32;
        for row in z..south {
            covered[(row * columns + west) as usize..(row * columns + east) as usize].fill(true);
        }
        let corner =
            |x: i32, y, z: i32| Vec3::new(x as f32 * tiles.size(), y, z as f32 * tiles.size());
        blocks.push(Aabb::new(corner(west, bottom, north), corner(east, top, south)));
    }
    blocks
}
