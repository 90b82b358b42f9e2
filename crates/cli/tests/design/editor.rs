//! The editor's server, driven as its page drives it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

const SIDESTEP: &str = env!("CARGO_BIN_EXE_sidestep");
const SCENARIO: &str = r#"( // the yard
    seconds: 0.1, level: Tiles(size: 10, rows: [".#"]),
    agents: [(name: "a", at: (1, 0, 1), profile: "p.ron"), (name: "b", at: (5, 0, 5))],
)"#;
const PROFILE: &str = "(\n    body: (speed: 4), // brisk\n)";

struct Editor {
    server: Child,
    host: String,
    folder: tempfile::TempDir,
}

impl Editor {
    fn start(profile: &[u8]) -> Self {
        let folder = crate::folder(&[("s.ron", SCENARIO)]);
        std::fs::write(folder.path().join("p.ron"), profile).unwrap();
        Self::serve(Command::new(SIDESTEP), folder)
    }

    fn serve(mut command: Command, folder: tempfile::TempDir) -> Self {
        command.current_dir(&folder).args(["edit", "s.ron"]).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut line = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { server, host: line.split('/').nth(2).unwrap().to_owned(), folder }
    }

    fn send(&self, head: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let mut answer = String::new();
        let length = body.len();
        write!(stream, "{head}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}")
            .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    fn post(&self) -> String {
        format!("POST /change HTTP/1.1\r\nHost: {}\r\nContent-Type: application/json", self.host)
    }

    fn ask(&self, head: &str, body: &str) -> Value {
        serde_json::from_str(self.send(head, body).split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    fn change(&self, change: Value) -> Value {
        self.ask(&self.post(), &change.to_string())
    }

    fn state(&self) -> Value {
        self.ask(&format!("GET /state HTTP/1.1\r\nHost: {}", self.host), "")
    }

    fn set(&self, profile: &str, setting: &str, value: &str) -> Value {
        self.change(json!({"set": {"profile": profile, "setting": setting, "value": value}}))
    }

    fn edit(&self, operations: Value) -> Value {
        self.change(json!({"edit": {"label": operations.to_string(), "of": "scenario", "operations": operations}}))
    }

    /// Moves the agent `b`.
    fn drag(&self, x: f32, z: f32) -> Value {
        self.edit(json!([["agents[1].at", {"stand": {"x": x, "z": z, "below": 1}}]]))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.file(name)).unwrap()
    }

    fn file(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.folder.path().join(name)).unwrap()
    }

    fn rewrite(&self, text: &str) {
        std::fs::write(self.folder.path().join("p.ron"), text).unwrap();
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }
}

#[test]
fn saving_keeps_the_encoding_and_changes_only_the_edited_values() {
    let windows = |text: &str| -> Vec<u8> {
        format!("\u{FEFF}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let editor = Editor::start(&windows(PROFILE));
    editor.set("p.ron", "body.speed", "2.5");
    editor.set("p.ron", "senses.reaction", "1");
    editor.set("p.ron", "body.radius", "1");
    editor.set("p.ron", "body.radius", "0.3");
    editor.set("reference", "body.speed", "3");
    assert_eq!(editor.drag(6.5, 2.0)["unsaved"], 4);
    assert_eq!(editor.file("p.ron"), windows(PROFILE));
    assert_eq!(editor.change(json!("save"))["unsaved"], 0);
    let saved = "(\n    body: (speed: 2.5), // brisk\n    senses: (reaction: 1),\n)";
    assert_eq!(editor.file("p.ron"), windows(saved));
    let own = "\n    profiles: {\"reference\": (extends: \"reference\", body: (speed: 3))},\n)";
    let saved = SCENARIO.replace("(5, 0, 5)", "(6.5, 0, 2.0)").replace("\n)", own);
    assert_eq!(editor.text("s.ron"), saved);
}

#[test]
fn saving_keeps_a_comment_in_windows_1252() {
    let editor = Editor::start(b"// caf\xE9\r\n(body: (speed: 4)) // 90\xB0\r\n");
    editor.set("p.ron", "body.speed", "2.5");
    assert_eq!(editor.change(json!("save"))["notice"], "Saved p.ron.");
    assert_eq!(editor.file("p.ron"), b"// caf\xE9\r\n(body: (speed: 2.5)) // 90\xB0\r\n");
}

#[test]
fn a_change_made_elsewhere_is_never_overwritten() {
    let editor = Editor::start(PROFILE.as_bytes());
    editor.set("p.ron", "body.speed", "2");
    editor.set("p.ron", "body.radius", "0.5");
    editor.rewrite("(body: (speed: 7)) // theirs");
    assert!(editor.change(json!("save"))["refusal"].as_str().unwrap().starts_with("Not saved"));
    assert_eq!(editor.file("p.ron"), b"(body: (speed: 7)) // theirs");
    editor.change(json!("save"));
    assert_eq!(editor.file("p.ron"), b"(body: (speed: 7, radius: 0.5)) // theirs");
}

#[test]
fn a_broken_file_or_a_bad_change_loses_nothing() {
    let editor = Editor::start(PROFILE.as_bytes());
    editor.set("p.ron", "senses.reaction", "1");
    for (state, cause) in [
        (editor.set("p.ron", "body.speed", "-1"), "from 0 to 100"),
        (editor.set("other.ron", "body.speed", "1"), "no such profile"),
        (editor.drag(15.0, 5.0), "inside a wall"),
    ] {
        assert!(state["refusal"].as_str().unwrap().contains(cause) && state["unsaved"] == 1);
    }
    editor.rewrite("(body: (sped");
    assert!(editor.state()["broken"].as_str().unwrap().contains("p.ron:1:"));
    editor.change(json!("save"));
    assert_eq!(editor.file("p.ron"), b"(body: (sped");
    editor.rewrite(PROFILE);
    let state = editor.state();
    assert!(state["broken"].is_null() && state["unsaved"] == 1);
}

#[test]
fn routes_follow_the_outcome() {
    let editor = Editor::start(PROFILE.as_bytes());
    let walking = SCENARIO.replace("(5, 0, 5)", "(5, 0, 5), go_to: (2, 0, 8)");
    std::fs::write(editor.folder.path().join("s.ron"), walking).unwrap();
    let first = editor.set("reference", "body.speed", "2");
    let last = std::iter::repeat_with(|| editor.state()).find(|it| it["sketch"] == false).unwrap();
    assert!(last["replay"]["figures"].to_string().contains("route"));
    assert_eq!(first["replay"]["things"], last["replay"]["things"]);
}

#[test]
fn only_its_own_page_is_answered() {
    let editor = Editor::start(PROFILE.as_bytes());
    editor.set("p.ron", "body.speed", "2");
    let post = editor.post();
    for head in [
        format!("{post}\r\nOrigin: http://example.invalid"),
        format!("{post}\r\nSec-Fetch-Site: cross-site"),
        post.replace("127.0.0.1", "example.invalid"),
        post.replace("application/json", "text/plain"),
    ] {
        assert!(editor.send(&head, "\"save\"").starts_with("HTTP/1.1 403"), "{head}");
    }
    assert_eq!(editor.file("p.ron"), PROFILE.as_bytes());
    let own = format!("{post}\r\nOrigin: http://{}", editor.host);
    assert_eq!(editor.ask(&own, "\"save\"")["notice"], "Saved p.ron.");
}

#[test]
fn any_port_is_answered() {
    let editor = Editor::start(PROFILE.as_bytes());
    for host in ["127.0.0.1", "localhost", "localhost:9000", "[::1]:9000"] {
        let head =
            format!("{}\r\nOrigin: http://{host}", editor.post().replace(&editor.host, host));
        assert!(editor.send(&head, "\"revert\"").starts_with("HTTP/1.1 200"), "{host}");
    }
}

#[test]
fn a_huge_request_is_refused_and_a_stalled_one_holds_nobody_up() {
    let editor = Editor::start(PROFILE.as_bytes());
    editor.set("p.ron", "body.speed", "2");
    let begin = |length: u64| {
        let mut stream = TcpStream::connect(&editor.host).unwrap();
        write!(stream, "{}\r\nContent-Length: {length}\r\n\r\n", editor.post()).unwrap();
        stream
    };
    let mut answer = String::new();
    BufReader::new(begin(1 << 60)).read_line(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 413"), "{answer}");
    let _stalled = begin(5000);
    assert_eq!(editor.state()["unsaved"], 1);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_between_two_files_loses_nothing() {
    let long = format!("{SCENARIO} // {}", "x".repeat(5000));
    // The profile is written first and fits the limit on a file's size. The scenario does not.
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"trap '' XFSZ; ulimit -f 2; exec "$0" "$@""#, SIDESTEP]);
    let editor = Editor::serve(limited, crate::folder(&[("s.ron", &long), ("p.ron", PROFILE)]));
    editor.set("p.ron", "body.speed", "2");
    editor.drag(6.0, 2.0);
    let state = editor.change(json!("save"));
    assert!(state["refusal"].as_str().unwrap().contains("s.ron") && state["unsaved"] == 2);
    assert_eq!([editor.text("p.ron"), editor.text("s.ron")], [PROFILE, &long]);
    assert_eq!(editor.folder.path().read_dir().unwrap().count(), 2);

    std::fs::write(editor.folder.path().join("s.ron"), SCENARIO).unwrap();
    editor.state();
    assert_eq!(editor.change(json!("save"))["notice"], "Saved p.ron and s.ron.");
    assert!(
        editor.text("p.ron").contains("speed: 2") && editor.text("s.ron").contains("(6.0, 0, 2.0)")
    );
}

#[test]
fn an_edit_follows_its_agent_through_a_changed_file() {
    let editor = Editor::start(PROFILE.as_bytes());
    editor.drag(6.0, 2.0);
    let theirs = SCENARIO.replace("agents: [", r#"agents: [(name: "c", at: (8, 0, 8)), "#);
    std::fs::write(editor.folder.path().join("s.ron"), &theirs).unwrap();
    let old = json!({"label": "", "of": "scenario", "operations": [["agents[0]", "remove"]], "layout": 0});
    assert!(
        editor.change(json!({"edit": old}))["refusal"].as_str().unwrap().contains("just changed")
    );
    editor.change(json!("save"));
    assert_eq!(editor.text("s.ron"), theirs.replace("(5, 0, 5)", "(6.0, 0, 2.0)"));
}

#[test]
fn undo_goes_back_past_a_save() {
    let editor = Editor::start(PROFILE.as_bytes());
    editor.set("p.ron", "body.speed", "2");
    editor.edit(json!([["agents[1]", "remove"]]));
    for (change, unsaved) in [("save", 0), ("undo", 1), ("undo", 2), ("redo", 1), ("save", 0)] {
        assert_eq!(editor.change(json!(change))["unsaved"], unsaved, "{change}");
    }
    assert_eq!(
        [editor.text("s.ron"), editor.text("p.ron")],
        [SCENARIO, &PROFILE.replace('4', "2")]
    );
}

#[test]
fn a_kept_run_plays_as_the_game_did() {
    let scenario = r#"( // open ground
        seconds: 1, level: Tiles(size: 40, rows: ["."]),
        agents: [(name: "a", at: (20, 0, 10)), (name: "b", at: (30, 0, 30), chase: "me")],
        players: [(name: "me", speed: 5, path: [(5, 0, 10), (5, 0, 30)])],
        events: [(time: 0, who: "me", does: Dodge)],
    )"#;
    let editor = Editor::serve(Command::new(SIDESTEP), crate::folder(&[("s.ron", scenario)]));
    editor.change(json!({"play": {"player": null, "near": [0, 0, 0]}}));
    let play = |step: u32| {
        let input = json!({
            "ticks": 15, "run": [1, 0], "pedals": 1, "wheel": if step > 9 { -0.5 } else { 0.0 },
            "aim": [20, 0, 10], "throws": step == 1, "swaps": step == 4 || step == 13,
        });
        editor.ask(&editor.post().replace("/change", "/play"), &input.to_string())
    };
    let frames: Vec<Value> = (0..16).map(play).collect();
    let ends = |replay: &Value| -> BTreeMap<String, [i64; 3]> {
        let end = |thing: &Value| {
            let steps = thing["steps"].as_array().unwrap();
            [0, 1, 2].map(|axis| steps.iter().skip(axis).step_by(4).filter_map(Value::as_i64).sum())
        };
        replay["things"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| (it["name"].as_str().unwrap().to_owned(), end(it)))
            .collect()
    };
    // A second at 5 m/s, less the 0.42 m that 30 m/s² loses and a tick for the key to count.
    assert!((ends(&frames[3]["replay"])["me"][0] - 955).abs() <= 8);
    assert_eq!([&frames[5]["is_driving"], &frames[14]["is_driving"]], [true, false]);
    let live = ends(&frames[15]["replay"]);
    assert!(
        live["a"] != [2000, 0, 1000]
            && (live["grenade 1"][0] - 2000).abs() < 250
            && live["car 1"][2] > 1100
    );

    assert_eq!(ends(&editor.change(json!("stop"))["replay"]), live);
    assert_eq!(editor.change(json!("keep"))["notice"], "Kept as s_run_1.ron.");
    assert_eq!(editor.text("s.ron"), scenario);
    let kept = editor.text("s_run_1.ron");
    assert!(kept.contains("// open ground") && !kept.contains("Dodge"));
    let again = Editor::serve(Command::new(SIDESTEP), crate::folder(&[("s.ron", &kept)]));
    assert_eq!(ends(&again.state()["replay"]), live);
}
