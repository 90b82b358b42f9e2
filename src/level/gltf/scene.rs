//! Where a file's nodes, joints and instances are.

use glam::{DMat4, DQuat, DVec3};

use super::data::Data;
use super::schema::{Document, Node, item};
use crate::level::named::MeshFile;
use crate::{Error, Result};

pub(super) struct Scene<'a> {
    /// The nodes that have a mesh, each with its transform and the number of its name.
    pub placed: Vec<(&'a Node, DMat4, usize)>,
    /// For each node of the file.
    transforms: Vec<Option<DMat4>>,
}

impl<'a> Scene<'a> {
    /// The default scene, or else the first. The nodes' names go into `file`.
    pub fn new(document: &'a Document, file: &mut MeshFile) -> Result<Self> {
        let mut open: Vec<_> =
            roots(document)?.into_iter().rev().map(|root| (root, DMat4::IDENTITY, None)).collect();
        let mut scene = Self { placed: Vec::new(), transforms: vec![None; document.nodes.len()] };
        while let Some((index, parent, parent_name)) = open.pop() {
            let node = item(&document.nodes, index, "nodes")?;
            let transform = parent * local_transform(node);
            if scene.transforms[index].replace(transform).is_some() {
                return Err(Error::read(format!(
                    "nodes[{index}] has two parents, or is its own ancestor"
                )));
            }
            let name = file.name(node.name.as_deref().unwrap_or_default(), parent_name, false);
            scene.placed.extend(node.mesh.map(|_| (node, transform, name)));
            open.extend(node.children.iter().rev().map(|&child| (child, transform, Some(name))));
        }
        Ok(scene)
    }

    /// What moves the vertices that each joint of a node's skin holds.
    pub fn joints(&self, node: &Node, data: &Data) -> Result<Vec<DMat4>> {
        let Some(skin) = node.skin else { return Ok(Vec::new()) };
        let skin = item(&data.document.skins, skin, "skins")?;
        let unbind =
            skin.inverse_bind_matrices.map(|it| data.elements::<16>(it, "MAT4")).transpose()?;
        let joint = |(number, &node): (usize, &usize)| {
            let pose = item(&self.transforms, node, "nodes")?.unwrap_or(DMat4::IDENTITY);
            let unbind = unbind.as_ref().and_then(|all| all.get(number));
            Ok(unbind.map_or(pose, |it| pose * DMat4::from_cols_array(it)))
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }
}

fn roots(document: &Document) -> Result<Vec<usize>> {
    if !document.scenes.is_empty() {
        return Ok(item(&document.scenes, document.scene.unwrap_or(0), "scenes")?.nodes.clone());
    }
    let mut is_root = vec![true; document.nodes.len()];
    for &child in document.nodes.iter().flat_map(|node| &node.children) {
        item(&document.nodes, child, "nodes")?;
        is_root[child] = false;
    }
    Ok((0..is_root.len()).filter(|&node| is_root[node]).collect())
}

fn local_transform(node: &Node) -> DMat4 {
    node.matrix.as_ref().map_or_else(
        || compose(Some(node.translation), node.rotation, node.scale),
        DMat4::from_cols_array,
    )
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DMat4 {
    let rotation = rotation.map_or(DQuat::IDENTITY, |it| DQuat::from_array(it).normalize());
    let scale = scale.map_or(DVec3::ONE, DVec3::from);
    DMat4::from_scale_rotation_translation(scale, rotation, translation.unwrap_or_default().into())
}

/// How many times a node's mesh is drawn.
pub(super) fn instance_count(node: &Node, document: &Document) -> Result<usize> {
    let first = node.extensions.instancing.as_ref().and_then(|it| it.attributes.values().next());
    first.map_or(Ok(1), |&accessor| Ok(item(&document.accessors, accessor, "accessors")?.count))
}

/// The transform of each instance of a node's mesh, within the node.
pub(super) fn instances(node: &Node, data: &Data) -> Result<Vec<DMat4>> {
    let accessor = |name| node.extensions.instancing.as_ref()?.attributes.get(name).copied();
    let vectors = |name| accessor(name).map_or(Ok(Vec::new()), |it| data.elements::<3>(it, "VEC3"));
    let translations = vectors("TRANSLATION")?;
    let scales = vectors("SCALE")?;
    let rotations =
        accessor("ROTATION").map_or(Ok(Vec::new()), |it| data.elements::<4>(it, "VEC4"))?;
    let count = translations.len().max(scales.len()).max(rotations.len()).max(1);
    let instance = |at| {
        compose(translations.get(at).copied(), rotations.get(at).copied(), scales.get(at).copied())
    };
    Ok((0..count.min(instance_count(node, data.document)?)).map(instance).collect())
}
