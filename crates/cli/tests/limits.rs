//! Input past a limit, and output that cannot be written. A shell sets the bounds of each run.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;

const SCENARIO: &str =
    r#"(seconds: 60, level: Tiles(size: 2, rows: ["..."]), agents: [(name: "a", at: (1, 0, 1))])"#;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Runs a script in which `sidestep` is the command, and returns its status and standard error.
fn shell(folder: &TempDir, script: &str) -> (Option<i32>, String) {
    let script = format!(r#"set -o pipefail; sidestep() {{ "$0" "$@"; }}; {script}"#);
    let mut command = Command::new("bash");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_sidestep")]).current_dir(folder);
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
}

/// With 200 MB of address space, a refusal that comes after allocating is a crash.
#[track_caller]
fn assert_refused(folder: &TempDir, arguments: &str, cause: &str) {
    let (status, said) = shell(folder, &format!("ulimit -v 200000; sidestep {arguments}"));
    assert!(status == Some(2) && said.contains(cause), "{arguments}: {status:?} {said}");
}

fn names(folder: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_file_that_is_too_large_is_not_read() {
    let root = folder(&[]);
    for (arguments, limit) in [
        ("check a.ron", 1_u64 << 22),
        ("run b.ron", 1 << 22),
        ("edit c.ron", 1 << 22),
        ("bake a.map", 1 << 28),
        ("predict a.csv --kind vehicle", 1 << 28),
        ("bake a.obj", 1 << 30),
        ("bake a.glb", 1 << 30),
        ("view a.sidestep", 1 << 30),
    ] {
        let file = File::create(root.path().join(arguments.split(' ').nth(1).unwrap()));
        file.unwrap().set_len(limit + 1).unwrap();
        assert_refused(&root, arguments, &format!("past the limit of {limit}"));
    }
    let (status, said) = shell(&root, "ulimit -v 200000; sidestep check <(yes)");
    assert!(status == Some(2) && said.contains("past the limit"), "{said}");
}

#[test]
fn a_small_file_that_claims_a_huge_size_is_refused() {
    let gltf = include_str!("../../../tests/fixtures/square.gltf");
    let unbacked = gltf.replace(r#"{"bufferView": 0, "#, "{");
    let vertices = |text: &str| text.replace(r#""count": 4"#, r#""count": 50000000"#);
    let fuse = r#"grenades: [(name: "g", at: (1, 1, 1), fuse: 1e9, blast_radius: 1)], agents"#;
    let stairs = "(seconds: 1, level: Boxes([(min: (0, 0, 0), max: (1, 9e4, 1), stairs: PlusX)]))";
    let wide =
        format!("(seconds: 1, level: Tiles(size: 100, rows: {:?}))", vec![".".repeat(99); 99]);
    let profiles: String = (0..300).map(|number| format!(r#""p{number}": (),"#)).collect();
    let profiles = SCENARIO.replace("agents", &format!("profiles: {{{profiles}}}, agents"));
    for (arguments, text, cause) in [
        ("bake a.map", "height 99999\nwidth 99999\nmap\n.".into(), "limit of 67108864"),
        ("bake a.obj", "v 0 0 0\nv 0 0 9e4\nv 9e4 0 0\nf 1 2 3".into(), "limit of 65536 chunks"),
        (
            "bake a.gltf",
            gltf.replace(r#""count": 6"#, r#""count": 99999999"#),
            "too many triangles",
        ),
        ("bake a.gltf", vertices(gltf), "too short"),
        ("bake a.gltf", vertices(&unbacked), "limit of 65536"),
        ("view a.sidestep", "Sidestep recording\n\x01\0\0\0~~~~~~~~".into(), "cut or damaged"),
        ("run a.ron", wide, "limit of 65536 chunks"),
        ("run a.ron", profiles, "limit of 256"),
        ("run a.ron", stairs.into(), "limit of 100000"),
        ("run a.ron", SCENARIO.replace("60", "1e9"), "from 0 to 3600 s"),
        ("run a.ron", SCENARIO.replace("agents", fuse), "from 0 to 3600 s"),
        ("check a.ron", "(".repeat(1_000_000), "limit of 32"),
        ("check a.ron", format!("ThreatKind(tags: {})", "[".repeat(100_000)), "limit of 32"),
        ("check a.ron", format!("({}: [{}])", "k".repeat(99_999), "1,".repeat(99_999)), "no field"),
    ] {
        assert_refused(&folder(&[(arguments.split(' ').nth(1).unwrap(), &text)]), arguments, cause);
    }
}

#[test]
fn a_circle_or_a_long_chain_of_extends_is_named() {
    let root = folder(&[("a.ron", r#"(extends: "b")"#), ("b.ron", r#"(extends: "./a.ron")"#)]);
    assert_refused(&root, "check a.ron", "circle: a.ron -> b.ron -> ./a.ron");
    for number in 0..70 {
        let text = format!(r#"(extends: "{}")"#, number + 1);
        fs::write(root.path().join(format!("{number}.ron")), text).unwrap();
    }
    assert_refused(&root, "check 0.ron", "past the limit of 64");
}

#[test]
fn a_failed_write_keeps_the_old_file_and_leaves_nothing() {
    let root = folder(&[("s.ron", SCENARIO), ("t.csv", "old")]);
    assert_refused(&root, "run s.ron --trace t.csv --replay no/r.html", "there is no folder no");
    assert_refused(&root, "run s.ron --trace ./s.ron", "would overwrite the scenario");
    // A bound on the size of files fails a write part of the way, as a full disk does.
    for arguments in ["run s.ron --trace t.csv", "demo --policy none"] {
        let (status, said) =
            shell(&root, &format!("trap '' XFSZ; ulimit -f 8; sidestep {arguments}"));
        assert!(status == Some(2) && said.contains("cannot write"), "{said}");
    }
    assert_refused(&root, "run s.ron --json >/dev/full", "cannot write to standard output");
    assert_eq!(shell(&root, "sidestep run absent.ron 2>/dev/full").0, Some(2));
    assert_eq!(names(&root), ["s.ron", "t.csv"]);
    assert_eq!(fs::read_to_string(root.path().join("t.csv")).unwrap(), "old");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let root = folder(&[("s.ron", SCENARIO)]);
    for script in ["sidestep run s.ron --trace >(true)", "sidestep check --resolved s.ron | true"] {
        assert_eq!(shell(&root, script), (Some(0), String::new()));
    }
}

#[test]
fn an_interrupt_during_a_write_leaves_whole_files_only() {
    let root = folder(&[("s.ron", SCENARIO)]);
    assert_eq!(shell(&root, "sidestep run s.ron --trace whole.csv").0, Some(0));
    // The signal is sent as soon as the temporary file is seen, or else after the run.
    let script = r#"set -m; shopt -s nullglob; "$0" run s.ron --trace t.csv & run=$!
        until seen=(.tmp* t.cs[v]); [ ${#seen[@]} != 0 ] || ! kill -0 $run; do :; done
        kill -INT $run; wait $run"#;
    for _ in 0..5 {
        let (status, said) = shell(&root, script);
        assert!(matches!(status, Some(0 | 130)), "{said}");
        assert_eq!(names(&root), ["s.ron", "t.csv", "whole.csv"]);
        assert_eq!(shell(&root, "cmp t.csv whole.csv && rm t.csv").0, Some(0));
    }
}
