//! The editor's server, driven as its page drives it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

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
        let mut command = Command::new(env!("CARGO_BIN_EXE_sidestep"));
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
    assert_eq!(editor.change(json!({"move": {"name": "b", "x": 6.5, "z": 2}}))["unsaved"], 4);
    assert_eq!(editor.file("p.ron"), windows(PROFILE));
    assert_eq!(editor.change(json!("save"))["unsaved"], 0);
    let saved = "(\n    body: (speed: 2.5), // brisk\n    senses: (reaction: 1),\n)";
    assert_eq!(editor.file("p.ron"), windows(saved));
    let own = "\n    profiles: {\"reference\": (extends: \"reference\", body: (speed: 3))},\n)";
    let saved = SCENARIO.replace("(5, 0, 5)", "(6.5, 0, 2.0)").replace("\n)", own);
    assert_eq!(String::from_utf8(editor.file("s.ron")).unwrap(), saved);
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
        (editor.change(json!({"move": {"name": "b", "x": 15, "z": 5}})), "inside a wall"),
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
