use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sidestep::Profile;
use sidestep::internal::text;
use sidestep::internal::{Lineage, Origin, ProfileFile};

fn value(profile: &Profile, path: &str) -> String {
    profile.settings().into_iter().find(|setting| setting.path == path).expect(path).value
}

fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    for (file, ron) in files {
        std::fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        std::fs::write(folder.join(file), ron).unwrap();
    }
    folder
}

#[test]
fn the_reference_is_the_yardstick() {
    let profile = Profile::shipped("reference").unwrap();
    let body = profile.body();
    assert_eq!((body.radius, body.speed, body.acceleration), (0.3, 4.5, 30.0));
    assert_eq!(value(&profile, "senses.reaction"), "0.25");
}

#[test]
fn the_reference_states_every_setting() {
    let ron = include_str!("../../behaviors/reference.ron");
    let written = format!("{:?}", text::parse_ron::<ProfileFile>(ron).unwrap());
    assert!(!written.replace("extends: None", "").contains("None"), "{written}");
}

#[test]
fn shipped_profiles_are_the_files_in_the_folder() {
    let files = std::fs::read_dir("behaviors").unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.is_file()).collect();
    assert_eq!(files.len(), Profile::shipped_names().count());
    for path in files {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(Profile::shipped(name).unwrap(), Profile::load(&path).unwrap());
    }
}

#[test]
fn a_profile_changes_only_what_it_states_at_any_depth() {
    let base = r#"(extends: "hunter", dodge: (choice: (cooldown: 2)), threats: (tags: {"a": 1}))"#;
    let child =
        r#"(extends: "sub\\base", dodge: (choice: (priority: 9)), threats: (tags: {"b": 0}))"#;
    let folder = folder("depth", &[("sub/base.ron", base), ("child.ron", child)]);
    let profile = Profile::load(folder.join("child.ron")).unwrap();
    assert_eq!(value(&profile, "dodge.choice.priority"), "9.0");
    assert_eq!(value(&profile, "dodge.choice.cooldown"), "2.0");
    assert_eq!(value(&profile, r#"threats.tags["a"]"#), "1.0");
    assert_eq!(value(&profile, r#"threats.tags["b"]"#), "0.0");
    assert_eq!(profile.body(), Profile::shipped("hunter").unwrap().body());
}

#[test]
fn a_local_profile_may_extend_the_shipped_one_of_its_name() {
    let ron = r#"{"soldier": (extends: "soldier", body: (speed: 1)), "b": (extends: "soldier")}"#;
    let local: BTreeMap<String, ProfileFile> = text::parse_ron(ron).unwrap();
    let found = Lineage::find("b", Path::new(""), &local, &text::read).unwrap().profile;
    assert_eq!((found.body().speed, found.body().can_crouch), (1.0, true));
}

#[test]
fn faults_are_named() {
    for (ron, expected) in [
        ("(body: (speed: NaN))", "`body.speed` must be from 0 to 100 m/s, not NaN"),
        ("(body: (speed: 1e99, radius: -1))", "column 16: `body.speed` must"),
        ("(\nbody: (sped: 1))", "line 2"),
        ("(body: (speed: 1, speed: 2))", "speed"),
        ("(version: 2, wings: true)", "version 2"),
        ("(threats: (tags: {\"a\nb\": 1}), bdy: ())", "did you mean `body`"),
        (r#"(extends: "solder")"#, "no profile \"solder\""),
        (r#"(threats: (tags: {"a": 1, "a": 2}))"#, "\"a\" is given twice"),
        (r#"(threats: (tags: {"a": -1}))"#, "`threats.tags[\"a\"]` must"),
        ("(dodge: (choice: (curves: [(input: Damage, points: [(1, 0), (1, 1)])])))", "rising"),
        (
            r#"(moves: [(tag: "a", direction_deg: 0, distance: 2, duration: 0)])"#,
            "moves[0].duration",
        ),
    ] {
        let message = Profile::parse(ron).unwrap_err().to_string();
        assert!(message.contains(expected), "{ron}: {message}");
    }
}

#[test]
fn a_fault_in_a_parent_points_into_the_parent() {
    let files =
        [("parent.ron", "(body: (radius: 0))"), ("child.ron", r#"(extends: "parent.ron")"#)];
    let message = Profile::load(folder("parent", &files).join("child.ron")).unwrap_err();
    assert!(message.to_string().contains("parent.ron:1:17: `body.radius`"), "{message}");
}

#[test]
fn a_circle_of_extends_is_named() {
    let files = [("a.ron", r#"(extends: "b.ron")"#), ("b.ron", r#"(extends: "./a.ron")"#)];
    let message = Profile::load(folder("circle", &files).join("a.ron")).unwrap_err().to_string();
    assert!(message.contains("goes in a circle") && message.contains("b.ron -> "), "{message}");
}

#[test]
fn every_range_fault_comes_at_once_with_its_line() {
    let ron = "(\n\tsenses: (reaction: 99),\n\tbody: (speed: -1),\n)";
    let expected = [
        "line 2, column 21: `senses.reaction` must be from 0 to 60 s, not 99",
        "    2 |  senses: (reaction: 99),",
        "      |                     ^",
        "line 3, column 16: `body.speed` must be from 0 to 100 m/s, not -1",
        "    3 |  body: (speed: -1),",
        "      |                ^",
    ];
    assert_eq!(Profile::parse(ron).unwrap_err().to_string(), expected.join("\n"));
}

#[test]
fn a_misspelled_file_gets_the_nearest_name() {
    let files = [("guard.ron", "()"), ("child.ron", r#"(extends: "gaurd.ron")"#)];
    let message = Profile::load(folder("near", &files).join("child.ron")).unwrap_err().to_string();
    assert!(
        message.contains(r#":1:11: there is no profile "gaurd.ron"; did you mean "guard.ron"?"#)
    );
}

#[test]
fn paths_are_taken_as_windows_shows_them() {
    for name in
        [r"старые é\timid.ron", r"старые é\timid", r"старые é\\timid.ron", r".\старые é\timid"]
    {
        let child = format!("(extends: \"{name}\")");
        let files = [("старые é/timid.ron", "(body: (speed: 1))"), ("child.ron", &child)];
        let profile = Profile::load(folder("windows", &files).join("child.ron")).unwrap();
        assert_eq!(profile.body().speed, 1.0, "{name}");
    }
}

#[test]
fn each_value_knows_where_it_came_from() {
    let files = [
        ("base.ron", "(extends: \"soldier\",\n body: (speed: 1, radius: 1))"),
        ("child.ron", r#"(extends: "base.ron", body: (radius: 2))"#),
    ];
    let folder = folder("origins", &files);
    let lineage = Lineage::load(folder.join("child.ron")).unwrap();
    for (setting, origin) in [
        ("body.radius", Origin::File(folder.join("child.ron"), Some(1))),
        ("body.speed", Origin::File(folder.join("base.ron"), Some(2))),
        ("body.can_crouch", Origin::Shipped("soldier")),
        ("intercept_player.reach", Origin::Shipped("reference")),
    ] {
        assert_eq!(lineage.origin(setting), Some(origin));
    }
}

#[test]
fn settings_that_cannot_work_are_warned_of() {
    let warnings = |ron| {
        let lineage = Lineage::load(folder("doubts", &[("a.ron", ron)]).join("a.ron")).unwrap();
        lineage.warnings().iter().map(ToString::to_string).collect::<String>()
    };
    for (ron, expected) in [
        ("(senses: (reaction: 19))", "a.ron:1:21: `senses.reaction` is 19 s, slower than"),
        ("(dodge: (choice: (priority: 0.5)))", "can never win against `travel`"),
        ("(travel: (choice: (priority: 50)))", "a.ron:1:30: `dodge.choice.priority`"),
        ("(dodge: (choice: (curves: [(input: Damage, points: [(0, 0)])])))", "score at 0"),
        ("(travel: (choice: (when: [Above(Damage, 5), Below(Damage, 2)])))", "can never hold"),
    ] {
        assert!(warnings(ron).contains(expected), "{ron}: {}", warnings(ron));
    }
    for name in Profile::shipped_names() {
        assert_eq!(Lineage::load(format!("behaviors/{name}.ron")).unwrap().warnings(), []);
    }
}

#[test]
fn every_setting_takes_back_the_value_that_it_shows() {
    let ron = r#"(extends: "veteran", threats: (tags: {"a.b": 2}), custom: {"x": (settings: {"n": 3})},
        dodge: (choice: (when: [Below(Fact("hp"), 5)], curves: [(input: Damage, points: [(0, 1)])])))"#;
    let profile = Profile::parse(ron).unwrap();
    for setting in profile.settings() {
        assert_eq!(profile.with(&setting.path, &setting.value).as_ref(), Ok(&profile));
    }
    assert_eq!(profile.setting("senses.perception").unwrap().choices, ["All", "Senses", "Game"]);
    for (setting, value, expected) in [
        ("body.sped", "1", "did you mean `body.speed`?"),
        ("body.speed", "-1", "from 0 to 100 m/s"),
        ("body.speed", "1, radius: 2", "takes one value"),
    ] {
        let message = profile.with(setting, value).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_game_can_supply_the_files() {
    let pack = BTreeMap::from([
        ("ai/boss/ogre.ron", r#"(extends: "../big", body: (speed: 2))"#),
        ("ai/big.ron", r#"(extends: "./base.ron", body: (radius: 1))"#),
        ("ai/base.ron", r#"(extends: "hunter")"#),
        ("ai/ring.ron", r#"(extends: "boss/../ring.ron")"#),
        // That file is on the disk, but not in the pack.
        ("stray.ron", r#"(extends: "behaviors/coward.ron")"#),
    ]);
    let find = |path: &Path| pack.iter().find(|file| Path::new(file.0) == path);
    let load = |path| Profile::load_with(path, |path| find(path).map(|file| (*file.1).to_owned()));
    let ogre = load("./ai/boss/ogre.ron").unwrap();
    let body = ogre.body();
    assert_eq!((body.speed, body.radius, body.acceleration), (2.0, 1.0, 25.0));
    for (path, cause) in [
        ("ai/ring.ron", "goes in a circle"),
        ("stray.ron", "there is no profile"),
        ("Cargo.toml", "Cargo.toml: is not a file"),
    ] {
        let error = load(path).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_windows_path_is_found_whatever_follows_its_backslash() {
    for name in ["timid", "nervous", "rash", "01_base"] {
        let parent = format!("sub/{name}.ron");
        let child = format!(r#"(extends: "sub\{name}")"#);
        let folder = folder("escapes", &[(&parent, "(body: (speed: 1))"), ("child.ron", &child)]);
        assert_eq!(Profile::load(folder.join("child.ron")).unwrap().body().speed, 1.0);
    }
}

#[test]
fn names_and_tags_match_in_any_letter_case() {
    assert_eq!(Profile::shipped("Soldier"), Profile::shipped("soldier"));
    assert_eq!(Profile::parse(r#"(extends: "SOLDIER")"#), Profile::shipped("soldier"));
    assert!(sidestep::predict::ThreatKind::shipped("Frag").is_ok());

    let careless = Profile::load_with("careless.ron", |path| match path.to_str()? {
        "careless.ron" => Some(r#"(extends: "wary", threats: (tags: {"Ätzend": 0}))"#.to_owned()),
        "wary.ron" => Some(r#"(threats: (tags: {"ätzend": 2}))"#.to_owned()),
        _ => None,
    });
    let mut game = crate::game::Game::field();
    game.add_with(careless.unwrap(), crate::game::at(30.0, 20.0));
    let acid = sidestep::Threat::new(crate::game::grenade(31.0, 20.0, 2.0)).with_tag("ätzend");
    game.world.add_threat(acid).unwrap();
    assert_eq!(game.run(1.5).npc().moved(), 0.0);
}

#[test]
fn a_number_as_programmers_type_it_is_named_for_what_it_is() {
    for (ron, expected) in [
        ("(version: 1.0)", "expected a whole number, such as 1, not 1.0"),
        ("(body: (speed: 3.5f))", "write 3.5, not 3.5f"),
        ("(body: (radius: 1m, speed: 2))", "write 1, not 1m"),
    ] {
        let error = Profile::parse(ron).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
