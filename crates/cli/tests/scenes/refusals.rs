//! Bad scenarios are refused with the file and the cause.

use std::path::Path;

use sidestep_cli::scenes::scenario::Scene;

use crate::scenario;

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let Err(error) = Scene::parse(text, Path::new("bad.ron")) else { panic!("accepted: {text}") };
    let message = format!("{error:#}");
    assert!(message.starts_with("bad.ron") && message.contains(cause), "{message}");
}

#[test]
fn bad_agents() {
    for (fields, cause) in [
        (r#"name: "a", at: (25, 0, 5)"#, "inside a wall"),
        (r#"name: "a", at: (NaN, 0, 5)"#, "`at` must be"),
        (r#"name: "a", at: (1, 0, 1), goto: (2, 0, 2)"#, "`goto`"),
        (r#"name: "a", at: (1, 0, 1), at: (2, 0, 2)"#, "duplicate field"),
        (r#"name: "a", at: (1, 0, 1), chase: "a""#, "no player has that name"),
        (r#"name: "a", at: (1, 0, 1), chase: "p", go_to: (2, 0, 2)"#, "both"),
        (r#"name: "a", at: (1, 0, 1), profile: "nobody""#, "nobody"),
        (r#"name: " =1+1", at: (1, 0, 1)"#, "formula"),
        (r#"name: "a\nb", at: (1, 0, 1)"#, "control character"),
        (r#"name: "", at: (1, 0, 1)"#, "empty"),
    ] {
        assert_refused(&scenario(&format!("agents: [({fields})]")), cause);
    }
}

#[test]
fn bad_lists() {
    let agent = r#"agents: [(name: "a", at: (1, 0, 1))]"#;
    for (fields, cause) in [
        (r#"players: [(name: "a", speed: 1, path: [(1, 0, 1)])]"#, "used twice"),
        (r#"players: [(name: "p", speed: 1, path: [])]"#, "`path` is empty"),
        (r#"grenades: [(name: "g", at: (1, 1, 1), fuse: -1, blast_radius: 5)]"#, "`fuse`"),
        (r#"vehicles: [(name: "v", at: (1, 0, 1), speed: inf)]"#, "`speed`"),
        (r#"expect: [Unhurt("b")]"#, "no agent is named"),
        (r#"expect: [Arrives("a", 1)]"#, "no `go_to`"),
        (r#"expect: [HurtAtMost("a", NaN)]"#, "0 or more"),
        (r#"profiles: {"p": (), "p": ()}"#, "given twice"),
        (r#"profiles: {"p": (body: (speed: -1))}"#, "speed"),
    ] {
        assert_refused(&scenario(&format!("{agent}, {fields}")), cause);
    }
}

#[test]
fn bad_frames() {
    for (text, cause) in [
        ("", "empty"),
        (r#"(version: 2, weather: 1)"#, "`version` is 2"),
        (r#"(seconds: 1e9, level: Tiles(size: 1, rows: ["."]))"#, "`seconds`"),
        (r#"(seconds: 1, level: Tiles(size: 1, rows: ["..", "."]))"#, "row 2"),
        (r#"(seconds: 1, level: File(path: "absent.map"))"#, "absent.map"),
        (r#"(seconds: 1, level: Boxes([(min: (0, 0, 0), max: (1, 0, 1))]))"#, "box 1"),
    ] {
        assert_refused(text, cause);
    }
    let crowd: String = (0..500).map(|n| format!(r#"(name: "a{n}", at: (1, 0, 1)),"#)).collect();
    let huge = scenario(&format!("agents: [{crowd}]")).replace("seconds: 4", "seconds: 3600");
    assert_refused(&huge, "too many steps");
}
