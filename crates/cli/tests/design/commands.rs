//! `new`, `check` and `tune`.

use serde_json::Value;

use crate::{folder, sidestep};

/// The agent has 2 s to run 3.3 m, which takes it 0.81 s.
const DROP: &str = r#"(
    seconds: 2.1, level: Tiles(size: 10, rows: ["..", ".."]),
    agents: [(name: "a", at: (11, 0, 10))],
    grenades: [(name: "g", at: (10, 0.05, 10), fuse: 2, blast_radius: 4)],
)"#;

#[test]
fn a_new_folder_runs_at_once_and_is_never_overwritten() {
    let root = folder(&[]);
    assert_eq!(sidestep(root.path(), "new Игра").0, 0);
    let game = root.path().join("Игра");
    let (status, said) =
        sidestep(&game, "check profiles/rookie.ron scenarios/courtyard.ron scenarios/chase.ron");
    assert!(status == 0 && !said.contains("warning"), "{said}");
    for name in ["courtyard", "chase"] {
        let (status, said) = sidestep(&game, &format!("run scenarios/{name}.ron"));
        assert_eq!(status, 0, "{said}");
    }
    std::fs::write(game.join("profiles/guard.ron"), "mine").unwrap();
    assert_eq!(sidestep(root.path(), "new Игра").0, 2);
    assert_eq!(std::fs::read(game.join("profiles/guard.ron")).unwrap(), b"mine");
}

#[test]
fn check_points_into_a_scenario() {
    let in_place = r#"profiles: {"p": (body: (speed: -1, radius: 9))}, agents"#;
    for (from, to, expected) in [
        ("agents", r#"expect: [Unhurt("a"), Unhurt("x")], agents"#, "s.ron:3:27: `expect`"),
        ("fuse: 2", "fuse: -2", "s.ron:4:54: grenade \"g\": `fuse` must"),
        (
            "name: \"a\"",
            "name: \"a\", profile: \"solder\"",
            "s.ron:3:35: agent \"a\": there is no profile",
        ),
        ("agents", in_place, "s.ron:3:36: profile \"p\": `body.speed` must"),
        ("agents", in_place, "s.ron:3:48: profile \"p\": `body.radius` must"),
        ("agents", r#"profiles: {"p": (body: (speed: 0))}, agents"#, "warning: s.ron:3:36:"),
    ] {
        let (_, said) =
            sidestep(folder(&[("s.ron", &DROP.replace(from, to))]).path(), "check s.ron");
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn check_points_into_a_threat_kind() {
    let kind = "(version: 1, projectile: (fuse: Impact,\n blast: (radius: -1, damage: 1)))";
    let (status, said) = sidestep(folder(&[("k.ron", kind)]).path(), "check k.ron");
    assert!(status == 2 && said.contains("k.ron:2:18: `blast.radius` must"), "{said}");
}

#[test]
fn check_shows_where_values_came_from() {
    let root = folder(&[("p.ron", "(\nbody: (speed: 2))")]);
    let (status, said) = sidestep(root.path(), "check --resolved p.ron");
    let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(status, 0);
    assert!(
        said.contains("body.height 1.8 m shipped reference body.speed 2.0 m/s p.ron:2"),
        "{said}"
    );
}

fn tune(options: &str) -> (i32, Value) {
    let root = folder(&[("s.ron", DROP), ("slow.ron", "(senses: (reaction: 1.2))")]);
    let (status, said) = sidestep(root.path(), &format!("tune s.ron --json {options}"));
    (status, serde_json::from_str(&said).expect(&said))
}

#[test]
fn tune_finds_the_last_reaction_that_leaves_time_to_run() {
    let (status, report) =
        tune("--vary senses.reaction --to 2 --steps 3 --find 50 --scatter 0 --runs 1");
    let found: f32 = report["series"][0]["found"]["value"].as_str().unwrap().parse().unwrap();
    assert!(status == 0 && (found - 1.19).abs() < 0.12, "{report}");
    assert_eq!(tune("--vary senses.reaction --to 0.2 --steps 2 --find 50 --runs 1").0, 1);
}

#[test]
fn tune_sets_profiles_side_by_side_on_any_number_of_threads() {
    let options = "--profile reference --profile slow.ron --runs 16 --threads";
    let (_, report) = tune(&format!("{options} 1"));
    let rate =
        |at: usize| report["series"][at]["points"][0]["survive"]["percent"].as_f64().unwrap();
    // The slow one gets away only from the farther of its scattered starts.
    assert!(rate(0) == 100.0 && rate(1) > 0.0 && rate(1) < 100.0, "{report}");
    assert_eq!(tune(&format!("{options} 3")).1, report);
}

#[test]
fn a_chart_keeps_names_as_text() {
    let named = DROP.replace("agents", r#"profiles: {"<b>&": ()}, agents"#);
    let root = folder(&[("s.ron", &named)]);
    assert_eq!(sidestep(root.path(), "tune s.ron --runs 1 --profile <b>& --chart c.svg").0, 0);
    let chart = std::fs::read_to_string(root.path().join("c.svg")).unwrap();
    assert!(chart.contains("&lt;b&gt;&amp;") && !chart.contains("<b>"));
}
