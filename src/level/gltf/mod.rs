//! The triangles of a glTF 2.0 or GLB file's scene.
//!
//! The `gltf` crate is not used: it either refuses a file over a texture extension or, without
//! its validation, panics on an index that is out of range.

mod data;
mod meshopt;
mod primitive;
mod scene;
mod schema;

use std::path::Path;

use glam::{DMat4, DVec3};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::MAX_PIECES;
use super::named::{MeshFile, NamedMesh};
use crate::util::{check, text};
use crate::{Error, Result};
use data::Data;
use primitive::Decoded;
use scene::Scene;
use schema::{Asset, Document, Header, Mesh, Node, item};

/// Extensions whose names begin so are read, or do not touch geometry.
const KNOWN_EXTENSIONS: &str = "EXT_mesh_gpu_instancing EXT_meshopt_compression \
    KHR_meshopt_compression KHR_draco_mesh_compression KHR_mesh_quantization KHR_materials_ \
    EXT_materials_ ADOBE_materials_ KHR_texture_ EXT_texture_ MSFT_texture_ MSFT_packing_ \
    KHR_techniques_ KHR_lights_ EXT_lights_ KHR_animation_ KHR_audio KHR_xmp KHR_node_ \
    KHR_interactivity EXT_mesh_features EXT_structural_metadata";
/// Most vertices decoded for one file, whose primitives may each name one large accessor.
const MAX_VERTICES: usize = 16 * MAX_PIECES;

pub(super) fn read(path: &Path) -> Result<MeshFile> {
    let bytes = text::read_bytes(path)?;
    let (json, binary) = if bytes.starts_with(b"glTF") { unpack(&bytes)? } else { (&*bytes, None) };
    let mut document = document(text::decode(json)?.trim_end_matches('\0'))?;
    if document.nodes.is_empty() {
        let node = |mesh| Node { mesh: Some(mesh), ..Node::default() };
        document.nodes = (0..document.meshes.len()).map(node).collect();
        document.scenes.clear();
    }
    let data = Data::new(&document, path.parent().unwrap_or(Path::new("")), binary);
    let mut file = MeshFile::default();
    let scene = Scene::new(&document, &mut file)?;
    check_size(&scene, &document)?;
    for &(node, transform, name) in &scene.placed {
        // The specification leaves a skinned mesh to its joints.
        let transform = if node.skin.is_some() { DMat4::IDENTITY } else { transform };
        add(node, transform, name, &scene.joints(node, &data)?, &data, &mut file)?;
    }
    Ok(file)
}

fn mesh_of<'a>(node: &Node, document: &'a Document) -> Result<&'a Mesh> {
    item(&document.meshes, node.mesh.unwrap_or_default(), "meshes")
}

/// Refuses a file by what it claims, before any of that is decoded.
fn check_size(scene: &Scene, document: &Document) -> Result<()> {
    let mut all_triangles = 0usize;
    let mut all_vertices = 0usize;
    for &(node, ..) in &scene.placed {
        let instances = scene::instance_count(node, document)?;
        let joints =
            node.skin.and_then(|it| document.skins.get(it)).map_or(0, |it| it.joints.len());
        all_vertices = all_vertices.saturating_add(instances).saturating_add(joints);
        for primitive in &mesh_of(node, document)?.primitives {
            let (vertices, triangles) = primitive::size(primitive, document)?;
            let passes =
                primitive.targets.len() + if joints > 0 { primitive.attributes.len() } else { 1 };
            all_triangles = all_triangles.saturating_add(triangles.saturating_mul(instances));
            all_vertices =
                all_vertices.saturating_add(vertices.max(1).saturating_mul(passes.max(1)));
            check::count("triangles", all_triangles, MAX_PIECES)?;
            check::count("vertices", all_vertices, MAX_VERTICES)?;
        }
        check::count("vertices", all_vertices, MAX_VERTICES)?;
    }
    Ok(())
}

fn add(
    node: &Node,
    transform: DMat4,
    name: usize,
    joints: &[DMat4],
    data: &Data,
    file: &mut MeshFile,
) -> Result<()> {
    let mesh = mesh_of(node, data.document)?;
    let mesh_name = file.name(mesh.name.as_deref().unwrap_or_default(), Some(name), false);
    let instances = scene::instances(node, data)?;
    for primitive in &mesh.primitives {
        if primitive::size(primitive, data.document)?.1 == 0 {
            continue;
        }
        let decoded = Decoded::new(primitive, data)?;
        let faces = decoded
            .faces(&decoded.points(node.weights.as_ref().unwrap_or(&mesh.weights), joints)?)?;
        let mut triangles = Vec::with_capacity(faces.len() * instances.len());
        for to in instances.iter().map(|&instance| transform * instance) {
            let is_mirrored = to.determinant() < 0.0;
            let wind = |&[a, b, c]: &[DVec3; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
            triangles.extend(
                faces.iter().map(|face| wind(face).map(|it| to.transform_point3(it).as_vec3())),
            );
        }
        let material = primitive.material.and_then(|index| data.document.materials.get(index));
        let name = file.name(
            material.and_then(|it| it.name.as_deref()).unwrap_or_default(),
            Some(mesh_name),
            true,
        );
        let two_sided = material.is_some_and(|it| it.double_sided);
        file.meshes.push(NamedMesh { name, two_sided, triangles });
    }
    Ok(())
}

/// Splits a GLB file into its JSON and its binary chunk.
fn unpack(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize, kind: &[u8]| {
        bytes.get(at + 4..)?.strip_prefix(kind).and_then(|rest| rest.get(..word(at)?))
    };
    if let Some(version) = word(4).filter(|&version| version != 2) {
        return Err(Error::read(format!("it is GLB version {version}; export it as glTF 2.0")));
    }
    let whole = word(8).is_some_and(|length| length <= bytes.len());
    let json = chunk(12, b"JSON").filter(|_| whole);
    let json = json.ok_or_else(|| Error::read("this GLB file is cut short or damaged"))?;
    Ok((json, chunk(20 + json.len(), b"BIN\0")))
}

fn document(json: &str) -> Result<Document> {
    fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
        // glTF lets a whole number be written as 3.0 or 3e0, and the last of a repeated key win.
        let lenient =
            || serde_json::from_value(with_integers(serde_json::from_str(json).ok()?)).ok();
        serde_json::from_str(json).or_else(|error| {
            lenient().ok_or_else(|| Error::read(format!("not valid glTF: {error}")))
        })
    }
    if json.trim().is_empty() {
        return Err(Error::read("the file is empty"));
    }
    let Asset { version, min_version } = parse::<Header>(json)?.asset;
    if let Some(least) = min_version.filter(|least| least != "2.0") {
        return Err(Error::read(format!("it needs glTF {least}; export it as glTF 2.0")));
    }
    if version.split('.').next() != Some("2") {
        return Err(Error::read(format!("it is glTF {version}; export it as glTF 2.0")));
    }
    let document: Document = parse(json)?;
    let is_known =
        |name: &&String| KNOWN_EXTENSIONS.split(' ').any(|known| name.starts_with(known));
    match document.extensions_required.iter().find(|name| !is_known(name)) {
        Some(name) => Err(Error::read(format!(
            "it requires the extension {name}, which may change its geometry; export it without that"
        ))),
        None => Ok(document),
    }
}

fn with_integers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_integers).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, it)| (key, with_integers(it))).collect()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => {
            let whole = value.as_f64().filter(|&it| f64::from(it as u32) == it);
            whole.map_or(value, |it| (it as u32).into())
        }
    }
}
