//! The vertices and faces of one primitive, plain or compressed with Draco.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use glam::{DMat4, DVec3};

use super::data::{Data, component};
use super::schema::{Document, Draco, Primitive, item};
use crate::{Error, Result};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;
/// Draco may decode this many bytes for each vertex that the file claims.
const BYTES_PER_VERTEX: u64 = 1024;

/// How many vertices and triangles a primitive claims to have.
pub(super) fn size(primitive: &Primitive, document: &Document) -> Result<(usize, usize)> {
    let count = |&index| item(&document.accessors, index, "accessors").map(|it| it.count);
    let Some(vertices) = primitive.attributes.get("POSITION").map(count).transpose()? else {
        return Ok((0, 0));
    };
    let corners = primitive.indices.as_ref().map_or(Ok(vertices), count)?;
    let triangles = match primitive.mode.unwrap_or(TRIANGLES) {
        TRIANGLES => corners / 3,
        STRIP | FAN => corners.saturating_sub(2),
        _ => 0,
    };
    Ok((vertices, triangles))
}

pub(super) struct Decoded<'a> {
    primitive: &'a Primitive,
    data: &'a Data<'a>,
    draco: Option<(&'a Draco, Mesh)>,
}

impl<'a> Decoded<'a> {
    pub fn new(primitive: &'a Primitive, data: &'a Data<'a>) -> Result<Self> {
        let (vertices, triangles) = size(primitive, data.document)?;
        let decode = |draco: &'a Draco| {
            // Draco splits vertices at seams, so it may have one for each corner.
            let points = vertices.max(3 * triangles) as u64;
            let limits = DecodeLimits::default()
                .with_max_faces(triangles as u64)
                .with_max_decoded_bytes(points * BYTES_PER_VERTEX);
            let mut buffer = DecoderBuffer::new(data.view(draco.buffer_view)?).with_limits(limits);
            let mut mesh = Mesh::new();
            match MeshDecoder::new().decode(&mut buffer, &mut mesh) {
                Ok(()) if mesh.num_points() as u64 <= points => Ok((draco, mesh)),
                _ => Err(Error::read(format!(
                    "bufferViews[{}] is not the Draco mesh that its accessors describe",
                    draco.buffer_view
                ))),
            }
        };
        Ok(Self {
            primitive,
            data,
            draco: primitive.extensions.draco.as_ref().map(decode).transpose()?,
        })
    }

    /// The vertices, moved by morph targets of these `weights`, and then by the skin's `joints`.
    pub fn points(&self, weights: &[f64], joints: &[DMat4]) -> Result<Vec<DVec3>> {
        let positions = self.attribute::<3>("POSITION", "VEC3")?.unwrap_or_default();
        let mut points: Vec<DVec3> = positions.into_iter().map(DVec3::from).collect();
        for (target, &weight) in
            self.primitive.targets.iter().zip(weights).filter(|it| *it.1 != 0.0)
        {
            let Some(&accessor) = target.get("POSITION") else { continue };
            for (point, offset) in points.iter_mut().zip(self.data.elements::<3>(accessor, "VEC3")?)
            {
                *point += DVec3::from(offset) * weight;
            }
        }
        let mut skinned =
            vec![(DVec3::ZERO, 0.0); if joints.is_empty() { 0 } else { points.len() }];
        for set in (0..).take_while(|_| !joints.is_empty()) {
            let Some(numbers) = self.attribute::<4>(&format!("JOINTS_{set}"), "VEC4")? else {
                break;
            };
            let shares =
                self.attribute::<4>(&format!("WEIGHTS_{set}"), "VEC4")?.unwrap_or_default();
            for ((sum, &point), (numbers, shares)) in
                skinned.iter_mut().zip(&points).zip(numbers.iter().zip(shares))
            {
                for (&joint, share) in numbers.iter().zip(shares).filter(|it| it.1 != 0.0) {
                    sum.0 +=
                        item(joints, joint as usize, "joints")?.transform_point3(point) * share;
                    sum.1 += share;
                }
            }
        }
        for (point, (sum, share)) in points.iter_mut().zip(skinned).filter(|it| it.1.1 > 0.0) {
            *point = sum / share;
        }
        Ok(points)
    }

    /// The corners of each triangle.
    pub fn faces(&self, points: &[DVec3]) -> Result<Vec<[DVec3; 3]>> {
        let corner = |index: usize| item(points, index, "vertices").copied();
        let corners = |[a, b, c]: [usize; 3]| Ok([corner(a)?, corner(b)?, corner(c)?]);
        if let Some((_, mesh)) = &self.draco {
            return mesh.faces().iter().map(|face| corners(face.map(|it| it.0 as usize))).collect();
        }
        let Primitive { indices, mode, .. } = *self.primitive;
        let indices = indices.map(|at| self.data.elements::<1>(at, "SCALAR")).transpose()?;
        let index = |at: usize| indices.as_ref().map_or(at, |indices| indices[at][0] as usize);
        let face = |at: usize| match mode {
            Some(STRIP) => [at, at + 1 + at % 2, at + 2 - at % 2],
            Some(FAN) => [at + 1, at + 2, 0],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        };
        let count = size(self.primitive, self.data.document)?.1;
        let mut faces =
            (0..count).map(|at| corners(face(at).map(index))).collect::<Result<Vec<_>>>()?;
        // Strips are stitched by repeating corners. Such a triangle would be a wire across a room.
        faces.retain(|[a, b, c]| mode != Some(STRIP) || a != b && b != c && c != a);
        Ok(faces)
    }

    fn attribute<const N: usize>(&self, name: &str, kind: &str) -> Result<Option<Vec<[f64; N]>>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let compressed = self.draco.as_ref().and_then(|(draco, mesh)| {
            Some((mesh.attribute_by_unique_id(*draco.attributes.get(name)?)?, mesh.num_points()))
        });
        let Some((attribute, count)) = compressed else {
            return self.data.elements(index, kind).map(Some);
        };
        let accessor = item(&self.data.document.accessors, index, "accessors")?;
        let largest = if accessor.normalized { component(accessor.component_type)?.1 } else { 1.0 };
        let values = attribute.read_f32s(count, N);
        Ok(Some(
            values
                .as_chunks::<N>()
                .0
                .iter()
                .map(|it| it.map(|it| f64::from(it) / largest))
                .collect(),
        ))
    }
}
