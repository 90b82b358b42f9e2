//! The triangles of a glTF 2.0 or GLB file's scene.
//!
//! The `gltf` crate is not used: it either refuses a file over a texture extension or, without
//! its validation, panics on an index that is out of range.

mod data;
mod schema;

use std::path::Path;

use glam::{DMat4, DQuat, DVec3, Vec3};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::MAX_PIECES;
use crate::util::{check, text};
use crate::{Error, Result};
use data::Data;
use schema::{Asset, Document, Header, Node, Primitive, item};

const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];
const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;
/// Most vertices decoded for one file, whose primitives may each name one large accessor.
const MAX_VERTICES: usize = 16 * MAX_PIECES;

pub(super) fn read(path: &Path) -> Result<Vec<[Vec3; 3]>> {
    let bytes = text::read_bytes(path)?;
    let (json, binary) = if bytes.starts_with(b"glTF") { unpack(&bytes)? } else { (&*bytes, None) };
    let document = document(text::decode(json)?.trim_end_matches('\0'))?;
    let data = Data::new(&document, path.parent().unwrap_or(Path::new("")), binary);
    let placed = placed_meshes(&document)?;
    let mut triangle_count = 0usize;
    let mut vertex_count = 0usize;
    for (primitive, _) in primitives(&document, &placed) {
        let count = |index| item(&document.accessors, index, "accessors").map(|it| it.count);
        let vertices = primitive.attributes.position.map_or(Ok(0), count)?;
        let corners = primitive.indices.map_or(Ok(vertices), count)?;
        triangle_count = triangle_count.saturating_add(triangles_in(primitive, corners));
        vertex_count = vertex_count.saturating_add(vertices.max(1));
        check::count("triangles", triangle_count, MAX_PIECES)?;
        check::count("vertices", vertex_count, MAX_VERTICES)?;
    }
    let mut triangles = Vec::new();
    for (primitive, transform) in primitives(&document, &placed) {
        add(primitive, transform, &data, &mut triangles)?;
    }
    Ok(triangles)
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
    match document.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str())) {
        Some(name) => Err(Error::read(format!(
            "its geometry is compressed with {name}; export it without compression"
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

/// Each mesh of the default scene, or else of the first, with its transform.
fn placed_meshes(document: &Document) -> Result<Vec<(usize, DMat4)>> {
    let roots = if document.scenes.is_empty() {
        let mut is_root = vec![true; document.nodes.len()];
        for &child in document.nodes.iter().flat_map(|node| &node.children) {
            item(&document.nodes, child, "nodes")?;
            is_root[child] = false;
        }
        (0..is_root.len()).filter(|&node| is_root[node]).collect()
    } else {
        item(&document.scenes, document.scene.unwrap_or(0), "scenes")?.nodes.clone()
    };
    if document.nodes.is_empty() {
        return Ok((0..document.meshes.len()).map(|mesh| (mesh, DMat4::IDENTITY)).collect());
    }
    let mut open: Vec<_> = roots.into_iter().rev().map(|root| (root, DMat4::IDENTITY)).collect();
    let mut seen = vec![false; document.nodes.len()];
    let mut placed = Vec::new();
    while let Some((index, parent)) = open.pop() {
        let node = item(&document.nodes, index, "nodes")?;
        let fault = |problem: &str| Error::read(format!("nodes[{index}] {problem}"));
        if std::mem::replace(&mut seen[index], true) {
            return Err(fault("has two parents, or is its own ancestor"));
        }
        if node.extensions.contains_key(INSTANCING) {
            return Err(fault(&format!("uses {INSTANCING}; export it without GPU instances")));
        }
        let transform = parent * local_transform(node);
        if let Some(mesh) = node.mesh {
            item(&document.meshes, mesh, "meshes")?;
            placed.push((mesh, transform));
        }
        open.extend(node.children.iter().rev().map(|&child| (child, transform)));
    }
    Ok(placed)
}

fn local_transform(node: &Node) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return DMat4::from_cols_array(matrix);
    }
    let rotation = node.rotation.map_or(DQuat::IDENTITY, |it| DQuat::from_array(it).normalize());
    let scale = node.scale.map_or(DVec3::ONE, DVec3::from);
    DMat4::from_scale_rotation_translation(scale, rotation, node.translation.into())
}

fn primitives<'a>(
    document: &'a Document,
    placed: &'a [(usize, DMat4)],
) -> impl Iterator<Item = (&'a Primitive, &'a DMat4)> {
    placed.iter().flat_map(|(mesh, transform)| {
        document.meshes[*mesh].primitives.iter().map(move |primitive| (primitive, transform))
    })
}

fn triangles_in(primitive: &Primitive, corners: usize) -> usize {
    match primitive.mode.unwrap_or(TRIANGLES) {
        TRIANGLES => corners / 3,
        STRIP | FAN => corners.saturating_sub(2),
        _ => 0,
    }
}

fn add(primitive: &Primitive, to: &DMat4, data: &Data, out: &mut Vec<[Vec3; 3]>) -> Result<()> {
    let has_faces = matches!(primitive.mode, None | Some(TRIANGLES | STRIP | FAN));
    let Some(positions) = primitive.attributes.position.filter(|_| has_faces) else {
        return Ok(());
    };
    let points = data.elements::<3>(positions, "VEC3")?;
    let indices = primitive.indices.map(|at| data.elements::<1>(at, "SCALAR")).transpose()?;
    let corner = |at: usize| {
        let index = indices.as_ref().map_or(at, |indices| indices[at][0] as usize);
        Ok::<_, Error>(to.transform_point3((*item(&points, index, "vertices")?).into()).as_vec3())
    };
    let mirrored = to.determinant() < 0.0;
    for at in 0..triangles_in(primitive, indices.as_ref().map_or(points.len(), Vec::len)) {
        let [a, b, c] = match primitive.mode {
            Some(STRIP) => [at, at + 1 + at % 2, at + 2 - at % 2],
            Some(FAN) => [at + 1, at + 2, 0],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        };
        let (b, c) = if mirrored { (c, b) } else { (b, c) };
        let [a, b, c] = [corner(a)?, corner(b)?, corner(c)?];
        // Strips are stitched by repeating corners. Such a triangle would be a wire across a room.
        if primitive.mode != Some(STRIP) || a != b && b != c && c != a {
            out.push([a, b, c]);
        }
    }
    Ok(())
}
