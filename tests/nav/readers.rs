#![cfg(all(feature = "obj", feature = "gltf"))]

use std::path::Path;

use serde_json::{Value, json};
use sidestep::Coordinates;
use sidestep::Result;
use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, LoadOptions};
use sidestep::nav::Terrain;

use crate::scenes::{assert_refused, bake, block, cells, level};

type Triangles = Vec<[Vec3; 3]>;

/// The corners of a unit square that faces up, in order around it.
const SQUARE: [Vec3; 4] = [Vec3::ZERO, Vec3::Z, vec3(1.0, 0.0, 1.0), Vec3::X];

fn load(folder: &Path, name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Triangles> {
    std::fs::write(folder.join(name), bytes).unwrap();
    Ok(Level::load(folder.join(name), options)?.triangles().collect())
}

fn read(name: &str, bytes: &[u8]) -> Result<Triangles> {
    load(tempfile::tempdir().unwrap().path(), name, bytes, &LoadOptions::default())
}

/// The sum of the triangles' normals, each as long as its area, and the sum of their areas.
fn areas(triangles: &Triangles) -> (Vec3, f32) {
    let normals = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a) / 2.0);
    (normals.clone().sum(), normals.map(Vec3::length).sum())
}

#[test]
fn obj_faces_of_every_form_are_read() {
    let text = b"# caf\xE9\r\nmtllib a.mtl\r\nv 0 0 0 1\r\nv\t0 0 1e0 # top\r\nv 1 0 \\\r\n1\r\n\
        vt 0 0\r\nvn 0 1 0\r\nf 1/1/1 2//1 3/1\r\nv +1 0 0\r\nl 1 2\r\nf -4 -2 -1";
    let [a, b, c, d] = SQUARE;
    assert_eq!(read("a.OBJ", text), Ok(vec![[a, b, c], [a, c, d]]));
}

#[test]
fn a_concave_obj_face_keeps_its_shape() {
    let corners = "v 2 0 0\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1\nv 2 0 1\n";
    for first in 0..6 {
        let face: Vec<_> = (0..6).map(|at| ((first + at) % 6 + 1).to_string()).collect();
        let triangles = read("a.obj", format!("{corners}f {}", face.join(" ")).as_bytes());
        assert_eq!(areas(&triangles.unwrap()), (3.0 * Vec3::Y, 3.0));
    }
}

#[test]
fn units_and_the_up_axis_are_converted() {
    let mut options = LoadOptions::default();
    options.coordinates = Coordinates::Z_UP.with_unit(0.5).unwrap();
    let text = b"v 0 0 6\nv 2 0 6\nv 0 4 6\nf 1 2 3";
    let found = load(tempfile::tempdir().unwrap().path(), "a.obj", text, &options);
    assert_eq!(found, Ok(vec![[vec3(0.0, 3.0, 0.0), vec3(1.0, 3.0, 0.0), vec3(0.0, 3.0, -2.0)]]));
}

#[test]
fn obj_faults_are_named_with_their_line() {
    for (text, expected) in [
        ("v 0 0 0\nf 1 1 2", "a.obj:2: there is no vertex 2"),
        ("v 0 0 0\nf 0 1 1", "no vertex 0"),
        ("v 0 1,5 0", "a.obj:1: \"1,5\" is no finite number"),
        ("v 0 nan 0", "no finite number"),
        ("v 0 0", "three numbers"),
        ("<html>", "no OBJ statement"),
        ("v 0 0 0\nv 1 0 0\nl 1 2", "no triangles"),
        ("", "no triangles"),
    ] {
        assert_refused(read("a.obj", text.as_bytes()), expected);
    }
    assert_refused(read("a.fbx", b""), "must end in .map, .obj, .gltf or .glb");
}

/// The square's corners, each followed by four unused bytes; indices; and one sparse change.
fn buffer() -> Vec<u8> {
    let floats = |at: Vec3| at.extend(9.0).to_array().into_iter().flat_map(f32::to_le_bytes);
    let indices = [0, 1, 2, 0, 2, 3, 0, 1, 3, 2, 2, 0];
    SQUARE.into_iter().flat_map(floats).chain(indices).chain(floats(vec3(2.0, 0.0, 2.0))).collect()
}

fn document() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["EXT_texture_webp"],
        "textures": [{ "extensions": { "EXT_texture_webp": { "source": 7 } } }],
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "children": [1] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR" },
            { "bufferView": 1, "byteOffset": 6, "componentType": 5121, "count": 4, "type": "SCALAR" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 64, "byteStride": 16 },
            { "buffer": 0, "byteOffset": 64, "byteLength": 28 },
        ],
        "buffers": [{ "byteLength": 92 }, { "uri": "absent.bin", "byteLength": 1 }],
    })
}

fn glb(document: &Value) -> Vec<u8> {
    let mut json = document.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let binary = buffer();
    let size = |bytes: usize| (bytes as u32).to_le_bytes();
    let total = size(28 + json.len() + binary.len());
    [
        b"glTF",
        &size(2),
        &total,
        &size(json.len()),
        b"JSON",
        &json[..],
        &size(binary.len()),
        b"BIN\0",
        &binary,
    ]
    .concat()
}

fn changed(change: impl FnOnce(&mut Value)) -> Result<Triangles> {
    let mut document = document();
    change(&mut document);
    read("a.glb", &glb(&document))
}

#[test]
fn every_triangle_mode_gives_the_square() {
    let position = json!({ "POSITION": 0 });
    for primitive in [
        json!({ "attributes": position, "indices": 1 }),
        json!({ "attributes": position, "indices": 2, "mode": 5 }),
        json!({ "attributes": position, "mode": 6 }),
    ] {
        let triangles = changed(|it| it["meshes"][0]["primitives"][0] = primitive);
        assert_eq!(areas(&triangles.unwrap()), (Vec3::Y, 1.0));
    }
}

#[test]
fn nodes_move_turn_and_mirror_their_meshes() {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let triangles = changed(|it| {
        it["nodes"][0]["matrix"] = json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1]);
        it["nodes"][1] = json!({ "mesh": 0, "rotation": [0, half, 0, half], "scale": [-2, 1, 3] });
    });
    let triangles = triangles.unwrap();
    // A quarter turn about Y takes (-2, 0, 3) to (3, 0, 2).
    assert!(triangles.as_flattened().iter().any(|it| it.distance(vec3(13.0, 20.0, 32.0)) < 1e-5));
    assert!(areas(&triangles).0.distance(6.0 * Vec3::Y) < 1e-4);
}

#[test]
fn a_sparse_accessor_replaces_a_corner() {
    let triangles = changed(|it| {
        it["accessors"][0]["sparse"] = json!({
            "count": 1,
            "indices": { "bufferView": 1, "byteOffset": 10, "componentType": 5121 },
            "values": { "bufferView": 1, "byteOffset": 12 },
        });
    });
    assert_eq!(triangles.unwrap()[0], [SQUARE[0], SQUARE[1], vec3(2.0, 0.0, 2.0)]);
}

#[test]
fn buffers_lie_beside_the_file_or_inside_it() {
    use base64::Engine;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my level.bin"), buffer()).unwrap();
    let inline = base64::engine::general_purpose::STANDARD.encode(buffer());
    for uri in
        ["my%20level.bin".to_owned(), format!("data:application/gltf-buffer;base64,{inline}")]
    {
        let mut document = document();
        document["buffers"][0]["uri"] = uri.into();
        let text = document.to_string();
        assert_eq!(
            load(folder.path(), "a.gltf", text.as_bytes(), &LoadOptions::default()),
            changed(|_| ())
        );
    }
}

#[test]
fn gltf_faults_are_named() {
    for (pointer, value, expected) in [
        ("/extensionsRequired/0", json!("ACME_terrain"), "requires the extension ACME_terrain"),
        ("/asset/version", json!("1.0"), "export it as glTF 2.0"),
        ("/nodes/0/children/0", json!(0), "its own ancestor"),
        ("/nodes/1/mesh", json!(5), "meshes[5]"),
        ("/accessors/0/count", json!(3), "vertices[3]"),
        ("/accessors/0/count", json!(5), "too short"),
        ("/accessors/1/count", json!(4_000_000_000u32), "too many triangles"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "reaches past its buffer"),
        ("/bufferViews/0/buffer", json!(1), "needs the file \"absent.bin\""),
        (
            "/meshes/0/primitives/0",
            json!({ "attributes": { "POSITION": 0 }, "mode": 3 }),
            "no triangles",
        ),
    ] {
        assert_refused(changed(|it| *it.pointer_mut(pointer).unwrap() = value), expected);
    }
    let whole = glb(&document());
    assert!((0..whole.len()).step_by(13).all(|cut| read("a.glb", &whole[..cut]).is_err()));
}

#[test]
fn gltf_may_write_integers_as_decimals_and_repeat_a_key() {
    let plain = include_str!("../fixtures/square.gltf");
    let expected = read("a.gltf", plain.as_bytes()).unwrap();
    for form in [r#""count": 6.0"#, r#""count": 0.6e1"#, r#""count": 3, "count": 6"#] {
        let text = plain.replace(r#""count": 6"#, form);
        assert!(text != plain && read("a.gltf", text.as_bytes()).unwrap() == expected);
    }
    let fraction = plain.replace(r#""count": 6"#, r#""count": 6.5"#);
    assert_refused(read("a.gltf", fraction.as_bytes()), "not valid glTF");
    let later = plain.replace(r#""2.0""#, r#""2.1", "minVersion": "2.1""#);
    assert_refused(read("a.gltf", later.as_bytes()), "needs glTF 2.1");
}

#[test]
fn the_stitches_of_a_strip_are_no_triangles() {
    // The strip is 0, 1, 3, 2, 2, 0.
    let triangles = changed(|it| {
        it["accessors"][2]["count"] = json!(6);
        it["meshes"][0]["primitives"][0] =
            json!({ "attributes": { "POSITION": 0 }, "indices": 2, "mode": 5 });
    });
    assert_eq!(triangles.unwrap().len(), 2);
}

fn exported(name: &str, options: &LoadOptions) -> Result<Level> {
    Level::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/nav/levels").join(name), options)
}

#[test]
fn awkward_exports_have_the_floor_that_their_artist_sees() {
    let usual = LoadOptions::default();
    for (name, area) in
        [("double_sided_upper.gltf", 200), ("usemtl_shift_jis.obj", 200), ("skinned.gltf", 100)]
    {
        let terrain = bake(exported(name, &usual).unwrap());
        assert_eq!(terrain.grid().cell_count(), 16 * area, "{name}");
        let mut reopened = Terrain::from_bytes(&terrain.to_bytes().unwrap()).unwrap();
        // An obstacle has the floors baked again, from the stored triangles.
        let far_below = reopened.add_obstacle(level(&[block([0.0, -9.0, 0.0], [9.0, -8.0, 9.0])]));
        reopened.remove_part(far_below.unwrap()).unwrap();
        assert_eq!(cells(&reopened), cells(&terrain), "{name}");
    }
    assert_refused(exported("unknown_required.gltf", &usual), "requires the extension");
}

#[test]
fn an_engines_frame_leaves_gltf_as_it_is() {
    let triangles = |coordinates| {
        let mut options = LoadOptions::default();
        options.coordinates = coordinates;
        exported("slope_meshopt.glb", &options).unwrap().triangles().collect::<Triangles>()
    };
    for game in [Coordinates::GODOT, Coordinates::UNREAL, Coordinates::UNITY] {
        assert_eq!(triangles(game), triangles(Coordinates::Y_UP));
    }
}

#[test]
fn obj_lines_that_mean_nothing_are_skipped_and_noted() {
    let file = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    std::fs::write(&file, "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2\nglow 3\nf 1 2 3").unwrap();
    let level = Level::load(&file, &LoadOptions::default()).unwrap();
    assert_eq!((level.triangles().count(), &level.notes().skipped_lines[..]), (1, &[4, 5][..]));
}

/// The files hold three copies in a row of a grid of 8 by 8 m. The one for Draco was written by
/// glTF Transform, and the others by gltfpack with `-cc`, `-cc -vpf` and `-cz -mi`.
#[test]
fn compressed_and_instanced_files_give_the_surface_that_went_in() {
    for name in ["draco", "meshopt", "filtered", "instanced"] {
        let level = exported(&format!("slope_{name}.glb"), &LoadOptions::default()).unwrap();
        let triangles: Triangles = level.triangles().collect();
        assert_eq!(triangles.len(), 3 * 128, "{name}");
        assert!((areas(&triangles).0.y - 192.0).abs() < 0.1, "{name}");
        assert!(level.bounds().maxs.distance(vec3(8.0, 2.125, 24.0)) < 0.01, "{name}");
        for corner in triangles.as_flattened() {
            let height = 0.25 * corner.x.round() + 0.125 * (corner.z.round() % 2.0);
            assert!(corner.distance(corner.round().with_y(height)) < 0.01, "{name}: {corner}");
        }
    }
}
