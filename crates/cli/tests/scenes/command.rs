//! The commands, as scripts use them.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::scenario;

const CAST: &str = r#"
    agents: [(name: "a, \"b\"", at: (10, 0, 20))],
    players: [(name: "p", speed: 1, path: [(1, 0, 1)])],
    vehicles: [(name: "v", at: (5, 0, 5), speed: 0, start: 3)],
    grenades: [
        (name: "g", at: (11, 0.05, 20), start: 0.5, fuse: 2, blast_radius: 4),
        (name: "dud", at: (1, 0.05, 28), start: 9, fuse: 1, blast_radius: 1),
    ],
    expect: [Unhurt("a, \"b\"")]"#;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    #[track_caller]
    fn run(&self, line: &str, status: i32) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sidestep"));
        let output = command.args(line.split(' ')).current_dir(&self.0).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        output
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn json_tells_damage_forecasts_and_failures() {
    let folder = Folder::with(&[("s.ron", &scenario(CAST))]);
    let report: Value =
        serde_json::from_slice(&folder.run("run s.ron --json --policy none", 1).stdout).unwrap();
    assert!(report["agents"][0]["damage"].as_f64().unwrap() > 80.0);
    assert_eq!(report["failed"].as_array().unwrap().len(), 1);
    for key in ["first_prediction", "exploded_at"] {
        assert!((report["grenades"][0][key][0].as_f64().unwrap() - 11.0).abs() < 0.01);
        assert_eq!(report["grenades"][1].get(key), Some(&Value::Null));
    }
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn the_trace_has_a_row_for_each_tick_of_each_life_and_never_varies() {
    let folder = Folder::with(&[("s.ron", &scenario(CAST))]);
    folder.run("run s.ron --trace one.csv", 0);
    folder.run("run s.ron --trace two.csv --threads 2 --replay r.html", 0);
    let trace = folder.read("one.csv");
    assert!(trace.starts_with(b"t,name,x,y,z\n") && trace == folder.read("two.csv"));
    let rows: Vec<(f32, String, f32, f32, f32)> =
        csv::Reader::from_reader(&trace[..]).deserialize().map(Result::unwrap).collect();
    for (name, first, last, count) in [
        ("a, \"b\"", 0.0, 4.0, 241),
        ("p", 0.0, 4.0, 241),
        ("v", 3.0, 4.0, 61),
        ("g", 0.5, 2.5, 121),
    ] {
        let times: Vec<f32> = rows.iter().filter(|row| row.1 == name).map(|row| row.0).collect();
        assert_eq!((times[0], times[times.len() - 1], times.len()), (first, last, count));
    }
}

#[test]
fn pictures_are_drawn_and_bad_options_write_nothing() {
    let folder = Folder::with(&[("s.ron", &scenario(CAST).replace("seconds: 4", "seconds: 1"))]);
    for bad in
        ["--picture p.jpg", "--picture p.png --floor 2", "--picture p.png --at 9", "--threads 0"]
    {
        folder.run(&format!("run s.ron --trace t.csv {bad}"), 2);
    }
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
    let reddish = |at: &str| {
        folder.run(&format!("run s.ron --picture p.png --at {at}"), 0);
        let picture = tiny_skia::Pixmap::decode_png(&folder.read("p.png")).unwrap();
        picture.pixels().iter().filter(|pixel| pixel.red() > pixel.blue()).count()
    };
    assert!(reddish("1") > 10 * reddish("0"), "the blast's reach is not drawn");
    folder.run("run s.ron --picture p.gif", 0);
    let bytes = folder.read("p.gif");
    assert_eq!(gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap).count(), 11);
}

#[test]
fn levels_and_profiles_are_found_beside_the_scenario() {
    let text = |level: &str| {
        format!(
            r#"Scenario(version: 1, seconds: 5, level: {level},
            profiles: {{"slower": Profile(version: 1, extends: "slow.ron", body: (radius: 0.4))}},
            agents: [(name: "a", at: (1, 0, 2), go_to: (7.5, 0, 2), profile: "slower")])"#
        )
    };
    let folder = Folder::with(&[
        ("in/slow.ron", r#"Profile(version: 1, extends: "reference", body: (speed: 2))"#),
        ("in/floor.obj", "v 0 0 0\nv 0 0 4\nv 10 0 4\nv 10 0 0\nf 1 2 3 4\n"),
        ("in/floor.map", "type octile\nheight 2\nwidth 5\nmap\n.....\n.....\n"),
        ("in/mesh.ron", &text(r#"File(path: "floor.obj")"#)),
        ("in/map.ron", &text(r#"File(path: "floor.map", tile: 2)"#)),
    ]);
    for name in ["mesh", "map"] {
        let output = folder.run(&format!("run in/{name}.ron --json --policy none"), 0);
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        // 6 m at 2 m/s.
        crate::assert_near(report["agents"][0]["arrived_at"].as_f64().unwrap() as f32, 3.0, 0.1);
    }
}

#[test]
fn check_passes_warnings_and_reports_every_bad_file() {
    let folder = Folder::with(&[
        ("s.ron", &scenario(CAST)),
        ("p.ron", "Profile(version: 1, body: (speed: 3))"),
        ("bad_p.ron", "Profile(version: 1, body: (sped: 3))"),
        ("bad_s.ron", &scenario("agent: []")),
    ]);
    let said = |output: Output| String::from_utf8(output.stderr).unwrap();
    let warned = said(folder.run("check s.ron p.ron", 0));
    let first = warned.lines().next().unwrap();
    assert_eq!(first, "warning: s.ron:7:9: grenade \"dud\" does not explode before the end");
    let errors = said(folder.run("check bad_p.ron p.ron bad_s.ron", 2));
    for part in ["bad_p.ron:1:", "`sped`", "bad_s.ron:1:", "`agent`"] {
        assert!(errors.contains(part), "{errors}");
    }
}

#[test]
fn the_demos_pass_only_with_the_library() {
    let folder = Folder::with(&[]);
    for line in ["demo floors", "demo"] {
        folder.run(&format!("{line} --policy none"), 1);
        folder.run(line, 0);
    }
    let page = String::from_utf8(folder.read("sidestep-demo.html")).unwrap();
    for action in ["\"dodging ", "\"fleeing ", "\"intercepting "] {
        assert!(page.contains(action), "nobody is {action}");
    }
}

#[test]
fn run_and_check_point_at_every_fault_at_once() {
    let text = r#"(seconds: -1,
        level: Boxes([(min: (0, 0, 0), max: (1, 0, 1))]),
        profiles: {"p": (body: (speed: -1,
            radius: 99))},
        agents: [(name: "a", at: (1, 0, 1), heading_deg: 1e9)],
        grenades: [(name: "g", at: (1, 1, 1), kind: "farg",
            start: -1)],
        vehicles: [(name: "v", at: (1, 0, 1), speed: 999)],
        events: [(time: 1, who: "a", does:
            Stun(seconds: -1))],
        expect: [Unhurt("b")])"#;
    let folder = Folder::with(&[("s.ron", text)]);
    for command in ["run s.ron", "check s.ron"] {
        let said = String::from_utf8(folder.run(command, 2).stderr).unwrap();
        for line in (1..=11).filter(|&line| line != 9) {
            assert_eq!(said.matches(&format!("s.ron:{line}:")).count(), 1, "{line}: {said}");
        }
    }
}
