//! The geometry of a Wavefront OBJ file: its vertices and faces, and the names of those.

use std::borrow::Cow;

use earcut::Earcut;
use glam::Vec3;

use super::MAX_PIECES;
use super::named::{MeshFile, NamedMesh};
use crate::util::{check, text};
use crate::{Error, Result};

/// Most corners of one face. Splitting a face takes time that grows with their square.
const MAX_CORNERS: usize = 4096;
/// The format's other statements, which say nothing about polygons.
const IGNORED: &str = "vt vn vp p l s mg mtllib usemap maplib lod bevel c_interp d_interp \
    shadow_obj trace_obj cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con ctech \
    stech";
/// The statements that name the faces after them: the object, the group and the material.
const NAMING: [&str; 3] = ["o", "g", "usemtl"];

pub(super) fn read(bytes: &[u8]) -> Result<MeshFile> {
    let text = text::decode(bytes)?;
    let mut file = MeshFile::default();
    let mut names = [const { String::new() }; NAMING.len()];
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    let mut count = 0;
    let mut face = Vec::new();
    let mut lines = (1..).zip(text.lines().map(without_comment));
    while let Some((number, line)) = lines.next() {
        let statement = line.split_whitespace().next().unwrap_or_default();
        let is = |known: &str| statement.eq_ignore_ascii_case(known);
        let mut line = Cow::from(line);
        // In Shift JIS, the last byte of a letter in a name may be a backslash.
        while line.ends_with('\\') && (is("v") || is("f")) {
            let joined = line.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(_, rest)| rest));
        }
        let fault = |problem| Error::at(number, None, problem);
        let words = line.split_whitespace().skip(1);
        if is("v") {
            vertices.push(vertex(words).map_err(fault)?);
        } else if is("f") {
            face.clear();
            for word in words.take(MAX_CORNERS + 1) {
                face.push(corner(word, &vertices).map_err(fault)?);
            }
            if face.len() > MAX_CORNERS {
                return Err(fault(format!("a face may have at most {MAX_CORNERS} corners")));
            }
            count += face.len().saturating_sub(2);
            check::count("triangles", count, MAX_PIECES)?;
            file.skipped_lines.extend((face.len() < 3).then_some(number));
            split(&face, &mut triangles);
        } else if let Some(kind) = NAMING.iter().position(|known| is(known)) {
            end_mesh(&mut file, &names, &mut triangles);
            names[kind] = words.collect::<Vec<_>>().join(" ");
            if is("o") {
                names[1].clear();
            }
        } else if !statement.is_empty() && !IGNORED.split(' ').any(is) {
            file.skipped_lines.push(number);
        }
    }
    end_mesh(&mut file, &names, &mut triangles);
    match file.skipped_lines.first() {
        Some(&number) if vertices.is_empty() => {
            Err(Error::at(number, None, "this is no OBJ statement, and the file has no vertices"))
        }
        _ => Ok(file),
    }
}

fn end_mesh(
    file: &mut MeshFile,
    [object, group, material]: &[String; 3],
    triangles: &mut Vec<[Vec3; 3]>,
) {
    if !triangles.is_empty() {
        let object = file.name(object, None, false);
        let group = file.name(group, Some(object), false);
        let name = file.name(material, Some(group), true);
        file.meshes.push(NamedMesh {
            name,
            two_sided: false,
            triangles: std::mem::take(triangles),
        });
    }
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or(line).trim_end_matches([' ', '\t', '\0', '\u{1A}'])
}

fn vertex<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Vec3, String> {
    let mut number = || {
        let word = words.next().ok_or("a vertex needs three numbers")?;
        let value = word.parse().ok().filter(|value: &f32| value.is_finite());
        value.ok_or_else(|| format!("{word:?} is no finite number; write one as -1.25"))
    };
    Ok(Vec3::new(number()?, number()?, number()?))
}

fn corner(word: &str, vertices: &[Vec3]) -> Result<Vec3, String> {
    let number = word.split('/').next().unwrap_or(word);
    let number: i64 = number.parse().map_err(|_| format!("{word:?} is no vertex number"))?;
    let index = if number < 0 { vertices.len() as i64 + number } else { number - 1 };
    let found = usize::try_from(index).ok().and_then(|index| vertices.get(index));
    found.copied().ok_or_else(|| {
        format!(
            "there is no vertex {number}: {} come before this line, counted from 1",
            vertices.len()
        )
    })
}

/// Splits a face, which may be concave, into triangles that keep its winding.
fn split(face: &[Vec3], out: &mut Vec<[Vec3; 3]>) {
    let fan = (2..face.len()).map(|last| [face[0], face[last - 1], face[last]]);
    let facing = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let normal = fan.clone().map(facing).sum::<Vec3>().normalize_or_zero();
    if fan.clone().all(|triangle| facing(triangle).dot(normal) >= 0.0) || normal == Vec3::ZERO {
        return out.extend(fan);
    }
    let (u, v) = normal.any_orthonormal_pair();
    let flat = face.iter().map(|&point| [u, v].map(|axis| f64::from(axis.dot(point - face[0]))));
    let mut indices = Vec::<u32>::new();
    Earcut::new().earcut(flat, &[], &mut indices);
    for ear in indices.as_chunks::<3>().0 {
        let [a, b, c] = ear.map(|index| face[index as usize]);
        out.push(if facing([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] });
    }
}
