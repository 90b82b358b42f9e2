//! A level that is made of a scene's meshes.

use bevy_asset::Assets;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task};
use bevy_transform::components::Transform;
use sidestep::glam::{Affine3A, Vec3};
use sidestep::nav::{Part, Terrain};
use sidestep::{Settings, World};

use crate::body::Bodies;
use crate::obstacles::{level_of, placed};
use crate::{Agent, Obstacle, Player, Projectile, Prop, Sidestep, Vehicle, refusal};

/// Makes the meshes of this entity and all below it a part of the level, once they have loaded. If
/// there is no [`Sidestep`] resource, one is inserted with the default settings.
///
/// What is there before the first ground is baked at once. Later parts are baked in the background,
/// so spawning and despawning these streams a level. A part is baked again when this entity moves or
/// its meshes change. Agents, players, threats, obstacles and what is [`NotLevel`] are left out.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct LevelMesh;

/// Leaves an entity and all below it out of a [`LevelMesh`]: grass, water or the sky.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NotLevel;

type LeftOut = Or<(
    With<NotLevel>,
    With<LevelMesh>,
    With<Agent>,
    With<Player>,
    With<Projectile>,
    With<Vehicle>,
    With<Obstacle>,
    With<Prop>,
)>;

pub(crate) struct Record {
    place: Affine3A,
    meshes: Vec<Entity>,
    baking: Option<Task<sidestep::Result<Part>>>,
}

pub(crate) type Records = EntityHashMap<Record>;

#[derive(SystemParam)]
pub(crate) struct Scene<'w, 's> {
    meshes: Query<'w, 's, &'static Mesh3d>,
    changed: Query<'w, 's, Entity, Changed<Mesh3d>>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    left_out: Query<'w, 's, Entity, LeftOut>,
    assets: Option<Res<'w, Assets<Mesh>>>,
}

impl Scene<'_, '_> {
    /// It changes when something is left out or let in.
    fn sum_of_left_out(&self) -> u64 {
        self.left_out.iter().fold(0, |sum, it| sum.wrapping_add(it.to_bits()))
    }

    fn meshes_below(&self, root: Entity) -> Vec<Entity> {
        let (mut found, mut open) = (Vec::new(), vec![root]);
        while let Some(entity) = open.pop() {
            found.extend(self.meshes.contains(entity).then_some(entity));
            let children = self.children.get(entity).into_iter().flatten();
            open.extend(children.filter(|&&child| !self.left_out.contains(child)));
        }
        found
    }

    /// The nearest entity, from this one up, that is a level's root or is left out of one.
    fn root_of(&self, entity: Entity) -> Option<Entity> {
        let mut line = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        line.find(|&it| self.left_out.contains(it))
    }

    /// `None` while a mesh is loading.
    fn triangles(
        &self,
        meshes: &[Entity],
        bodies: &Bodies,
    ) -> Option<sidestep::Result<Vec<[Vec3; 3]>>> {
        let load = |&entity| self.assets.as_ref()?.get(&self.meshes.get(entity).ok()?.0);
        let loaded: Vec<_> = meshes.iter().map(load).collect::<Option<_>>()?;
        let mut all = Vec::new();
        for (&entity, mesh) in meshes.iter().zip(loaded) {
            match faces(mesh) {
                Ok(faces) => all.extend(placed(faces.into_iter(), bodies.place(entity))),
                Err(why) => {
                    return Some(Err(refusal::error(format!("the mesh of {entity} {why}"))));
                }
            }
        }
        Some(Ok(all))
    }
}

/// Lines and points have none.
fn faces(mesh: &Mesh) -> Result<Vec<[Vec3; 3]>, &'static str> {
    let gone = "has no positions; keep `RenderAssetUsages::MAIN_WORLD` on it";
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(|_| gone)?;
    let positions = positions.as_float3().ok_or("has compressed positions")?;
    let corners: Vec<Vec3> = match mesh.try_indices_option().map_err(|_| gone)? {
        Some(indices) => (indices.iter().map(|index| positions.get(index).map(|&it| it.into())))
            .collect::<Option<_>>()
            .ok_or("has an index past its last vertex")?,
        None => positions.iter().map(|&it| it.into()).collect(),
    };
    let strip = |(index, it): (usize, &[Vec3])| [it[index % 2], it[1 - index % 2], it[2]];
    Ok(match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => corners.as_chunks().0.to_vec(),
        PrimitiveTopology::TriangleStrip => corners.windows(3).enumerate().map(strip).collect(),
        PrimitiveTopology::PointList
        | PrimitiveTopology::LineList
        | PrimitiveTopology::LineStrip => Vec::new(),
    })
}

pub(crate) fn begin(roots: Query<(), With<LevelMesh>>, mut commands: Commands) -> Result {
    if !roots.is_empty() {
        let settings = Settings::default();
        let world = World::with_terrain(Terrain::empty(&settings.grid)?, settings)?;
        commands.insert_resource(Sidestep::from(world));
    }
    Ok(())
}

pub(crate) fn observe(
    mut sidestep: ResMut<Sidestep>,
    roots: Query<Entity, With<LevelMesh>>,
    scene: Scene,
    mut last_sum: Local<u64>,
    bodies: Bodies,
) {
    let Sidestep { world, refusals, levels, level_parts, .. } = &mut *sidestep;
    let has_ground = world.terrain().grid().cell_count() > 0;
    // Walking through every scene on every step would cost too much.
    let sum = scene.sum_of_left_out();
    let is_regrouped = std::mem::replace(&mut *last_sum, sum) != sum;
    for (root, part) in level_parts.extract_if(|&root, _| !roots.contains(root)) {
        refusals.note(root, world.edit_terrain(|terrain| terrain.remove_part(part)));
    }
    levels.retain(|&root, record| {
        let is_placed = roots.contains(root) && record.place == bodies.place(root);
        let is_whole = record.meshes.iter().all(|&it| scene.meshes.contains(it));
        is_placed && is_whole && !(is_regrouped && record.meshes != scene.meshes_below(root))
    });
    scene
        .changed
        .iter()
        .filter_map(|it| scene.root_of(it))
        .for_each(|root| drop(levels.remove(&root)));
    for root in &roots {
        let mut baked = None;
        if !levels.contains_key(&root) {
            let meshes = scene.meshes_below(root);
            let Some(triangles) = scene.triangles(&meshes, &bodies) else { continue };
            let mut record = Record { place: bodies.place(root), meshes, baking: None };
            let is_empty = triangles.as_ref().is_ok_and(Vec::is_empty);
            let baker = world.terrain().baker();
            let bake = move || baker.bake(level_of(triangles?)?);
            match AsyncComputeTaskPool::try_get().filter(|_| has_ground) {
                _ if is_empty => baked = Some(Ok(None)),
                Some(pool) => record.baking = Some(pool.spawn(async move { bake() })),
                None => baked = Some(bake().map(Some)),
            }
            levels.insert(root, record);
        } else if let Some(Record { baking, .. }) = levels.get_mut(&root) {
            baked = baking.as_mut().and_then(check_ready).map(|part| part.map(Some));
            baking.take_if(|_| baked.is_some());
        }
        let swap = |part: Option<Part>| {
            world.edit_terrain(|terrain| {
                let old = match part {
                    Some(part) => level_parts.insert(root, terrain.add_part(part)?),
                    None => level_parts.remove(&root),
                };
                old.map_or(Ok(()), |old| terrain.remove_part(old))
            })
        };
        refusals.note(root, baked.map_or(Ok(()), |baked| baked.and_then(swap)));
    }
}
