//! The commands `route` and `bake`, and the readers on the public levels.

use std::path::{Path, PathBuf};
use std::process::Command;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};
use sidestep::glam::{IVec2, Vec3};
use sidestep::level::{Level, LoadOptions, Tile, TileMap};
use sidestep::nav::Terrain;
use sidestep_cli::levels::pairs;
use sidestep_cli::levels::shortest::Shortest;
use tempfile::TempDir;

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.@@.\n..@@\n";
/// Two floors of 4 by 5 m, one 3 m over the other, in centimeters with Z up.
const FLOORS: &str = "v 0 0 0\nv 400 0 0\nv 400 500 0\nv 0 500 0\nf 1 2 3 4\n\
    v 0 0 300\nv 400 0 300\nv 400 500 300\nv 0 500 300\nf 5 6 7 8\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// The JSON that the command prints, or its message if it exits with 2.
fn sidestep(folder: &Path, arguments: &str) -> Result<Value, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sidestep"));
    let output =
        command.current_dir(folder).args(arguments.split(' ')).arg("--json").output().unwrap();
    match output.status.code() {
        Some(0) => Ok(serde_json::from_slice(&output.stdout).unwrap()),
        Some(2) if output.stdout.is_empty() => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

fn data(name: &str) -> Option<PathBuf> {
    sidestep_cli::public_data(name).inspect_err(|why| eprintln!("not checked: {why}")).ok()
}

#[test]
fn route_gives_a_length_or_null_for_each_pair() {
    let pairs = "version 1\n0\tmy map\t4\t2\t0\t0\t1\t1\t2\n0 m 4 2 0 0 3 0 0\n0 m 4 2 1 0 0 0 0\n0 m 4 2 3 0 3 0 0";
    let folder = folder(&[("a.map", MAP), ("a.scen", pairs)]);
    let found = sidestep(folder.path(), "route a.map --pairs a.scen");
    assert_eq!(found, Ok(json!({ "lengths": [2.0, null, null, 0.0] })));
}

#[test]
fn route_names_the_fault_in_a_pair() {
    for (row, expected) in [
        ("0 m 4 2 0 0 4 0 1", "a.scen:2: the goal (4, 0) is outside"),
        ("0 m 8 8 0 0 1 1 1", "a map of 8 by 8 tiles"),
        ("0 m 4 2 0 0 1 1", "needs the 9 columns"),
        ("0 m 4 2 0.5 0 1 1 1", "`start_x` is \"0.5\""),
        ("version 2", "version 2 is not 1"),
    ] {
        let folder = folder(&[("a.map", MAP), ("a.scen", &format!("version 1\n{row}"))]);
        let message = sidestep(folder.path(), "route a.map --pairs a.scen").unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn jump_point_search_matches_relaxing_every_step() {
    const SIDE: i32 = 14;
    let mut random = Pcg64::seed_from_u64(1);
    let all = || (0..SIDE * SIDE).map(|index| IVec2::new(index % SIDE, index / SIDE));
    let index = |at: IVec2| (at.y * SIDE + at.x) as usize;
    for round in 0..150 {
        let walls = f64::from(round % 10) / 22.0;
        let tiles = all().map(|_| if random.random_bool(walls) { Tile::Wall } else { Tile::Floor });
        let map = TileMap::new(1.0, SIDE as usize, tiles.collect()).unwrap();
        let is_floor = |at| map.get(at) == Tile::Floor;
        let start = all().filter(|&at| is_floor(at)).nth(random.random_range(0..60)).unwrap();
        let mut best = vec![f64::INFINITY; all().count()];
        best[index(start)] = 0.0;
        let mut open = vec![start];
        while let Some(at) = open.pop() {
            for step in (0..9).map(|way| IVec2::new(way % 3 - 1, way / 3 - 1)) {
                let length = best[index(at)] + step.as_dvec2().length();
                let free =
                    [step, step.with_x(0), step.with_y(0)].iter().all(|&by| is_floor(at + by));
                if free && length < best[index(at + step)] - 1e-9 {
                    best[index(at + step)] = length;
                    open.insert(0, at + step);
                }
            }
        }
        let shortest = Shortest::new(&map);
        for (goal, best) in all().zip(best) {
            let found = shortest.length(start, goal).unwrap_or(f64::INFINITY);
            assert!(found == best || (found - best).abs() < 1e-6, "{round}: {start} to {goal}");
        }
    }
}

#[test]
fn bake_counts_draws_and_saves() {
    let folder = folder(&[("a.obj", FLOORS), ("a.map", MAP)]);
    let bake = |arguments| sidestep(folder.path(), arguments);
    let found = bake("bake a.obj --unit 0.01 --up z --picture a.png --out a.terrain");
    let sizes = |found: Value| json!([found["cells"], found["layers"], found["area_m2"]]);
    assert_eq!(found.clone().map(sizes), Ok(json!([640, 2, 40.0])));
    assert_eq!(found.unwrap()["islands"][1]["area_m2"], 20.0);
    assert_eq!(Terrain::load(folder.path().join("a.terrain")).unwrap().grid().cell_count(), 640);
    let picture = tiny_skia::Pixmap::load_png(folder.path().join("a.png")).unwrap();
    let count = |wanted: fn(u8, u8) -> bool| {
        // The floors' panels are the upper row.
        let upper = &picture.pixels()[..picture.pixels().len() / 2];
        upper.iter().filter(|pixel| wanted(pixel.red(), pixel.blue())).count()
    };
    let low = count(|red, blue| red < 99 && blue > 99);
    let high = count(|red, blue| red > 99 && blue < 99);
    assert!(low > 0 && low == high, "{low} pixels of the lower floor, {high} of the upper");
    assert_eq!(bake("bake a.map").map(sizes), Ok(json!([4, 1, 1.0])));
    assert_eq!(bake("bake a.obj --unit 0.01 --up z --bounds -9,2,-9,9,9,9").unwrap()["layers"], 1);
    for (arguments, expected) in [
        ("bake a.obj", "check its units and its up axis"),
        ("bake b.obj", "b.obj: cannot be read"),
        ("bake a.map --out a.map", "would overwrite the level"),
        ("bake a.map --picture a.jpg", "must end in .png"),
        ("bake a.map --slope-deg 90", "from 0 to 80"),
    ] {
        let message = bake(arguments).unwrap_err();
        assert!(message.contains(expected), "{arguments}: {message}");
    }
}

#[test]
fn routes_and_scenarios_take_the_options_of_bake_or_its_file() {
    let scenario = |level: &str| {
        format!(
            r#"Scenario(version: 1, seconds: 3, level: {level}, expect: [Arrives("a", 2)],
            agents: [(name: "a", at: (1, 3, -1), go_to: (3, 3, -4))])"#
        )
    };
    let raw = scenario(r#"File(path: "a.obj", unit: 0.01, up: Z, cell_size: 0.2)"#);
    let baked = scenario(r#"File(path: "a.terrain")"#);
    let folder = folder(&[("a.obj", FLOORS), ("raw.ron", &raw), ("baked.ron", &baked)]);
    let run = |arguments: &str| sidestep(folder.path(), arguments);
    run("bake a.obj --unit 0.01 --up z --out a.terrain").unwrap();
    for level in ["a.obj --unit 0.01 --up z", "a.terrain"] {
        let found =
            run(&format!("route {level} --from 1,3,-1 --to 3,3,-4 --picture a.png")).unwrap();
        assert!((found["length_m"].as_f64().unwrap() - 13f64.sqrt()).abs() < 1e-3, "{found}");
    }
    assert!(tiny_skia::Pixmap::load_png(folder.path().join("a.png")).is_ok());
    assert_eq!(run("route a.terrain --from 1,0,-1 --to 3,3,-4").unwrap()["status"], "unreachable");
    assert_eq!(
        run("route a.terrain --from 9,0,9 --to 3,3,-4").unwrap()["status"],
        "start_off_grid"
    );
    assert!(run("bake a.terrain --step 0.3").unwrap_err().contains("baked already"));
    run("run raw.ron").unwrap();
    run("run baked.ron").unwrap();
}

#[test]
fn the_gltf_samples_give_their_triangles() {
    let Some(folder) = data("gltf") else { return };
    let load = |name: &str| {
        Level::load(folder.join(name), &LoadOptions::default())
            .map(|it| it.triangles().collect::<Vec<_>>())
    };
    let normal = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a) / 2.0;
    for mode in ["04", "05", "06", "11", "12", "13", "14", "15"] {
        let square = load(&format!("Mesh_PrimitiveMode_{mode}.gltf")).unwrap();
        assert_eq!(square.iter().map(normal).collect::<Vec<_>>(), [Vec3::Z / 2.0; 2], "{mode}");
    }
    assert!(load("Mesh_PrimitiveMode_03.gltf").unwrap_err().to_string().contains("no triangles"));
    assert_eq!(load("TriangleWithoutIndices.gltf"), Ok(vec![[Vec3::ZERO, Vec3::X, Vec3::Y]]));
    let volume =
        |faces: Vec<[Vec3; 3]>| faces.iter().map(|it| it[0].dot(normal(it)) / 3.0).sum::<f32>();
    assert!((volume(load("BoxInterleaved.glb").unwrap()) - 1.0).abs() < 1e-5);
    let sparse = load("SimpleSparseAccessor.gltf").unwrap();
    assert!(sparse.len() == 12 && sparse.as_flattened().contains(&Vec3::new(5.0, 4.0, 0.0)));
    let arrows = ["OrientationTest.glb", "OrientationTest.gltf"].map(|name| load(name).unwrap());
    assert_eq!(arrows.each_ref().map(Vec::len), [524; 2]);
}

#[test]
fn the_public_levels_load_and_the_town_needs_bounds() {
    let Some(folder) = data("levels") else { return };
    for (name, triangles) in [("dungeon.obj", 10_133), ("nav_test.obj", 1612), ("zdm2.glb", 58_772)]
    {
        let level = Level::load(folder.join(name), &LoadOptions::default()).unwrap();
        assert_eq!(level.triangles().count(), triangles, "{name}");
    }
    assert!(sidestep(&folder, "bake town_model.gltf").unwrap_err().contains("giving bounds"));
    let part = sidestep(&folder, "bake town_model.gltf --bounds -20,-50,-20,20,50,20").unwrap();
    assert!(part["area_m2"].as_f64() > Some(1000.0), "{part}");
}

#[test]
#[ignore = "takes about half a minute"]
fn route_gives_every_published_length() {
    let Some(folder) = data("grids") else { return };
    let names =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.ends_with(".map")).collect();
    assert!(!names.is_empty());
    for name in names {
        let map = TileMap::load_moving_ai(folder.join(&name), 1.0).unwrap();
        let pairs = pairs::load(&folder.join(format!("{name}.scen")), &map).unwrap();
        let found = sidestep(&folder, &format!("route {name} --pairs {name}.scen")).unwrap();
        let lengths = found["lengths"].as_array().unwrap();
        assert_eq!(lengths.len(), pairs.len());
        for (pair, length) in pairs.iter().zip(lengths) {
            assert!((length.as_f64().unwrap() - pair.length).abs() <= 0.01, "{name}: {pair:?}");
        }
    }
}
