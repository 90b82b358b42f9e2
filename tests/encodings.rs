//! Files as editors save them: which bytes are read, and which are refused.

use sidestep::{Profile, Result};

fn load(bytes: &[u8]) -> Result<Profile> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("profile.ron");
    std::fs::write(&path, bytes).unwrap();
    Profile::load(path)
}

fn utf16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|unit| text.encode_utf16().flat_map(unit).collect())
}

#[test]
fn every_encoding_and_line_ending_gives_the_same_value() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = format!("// é Ж{ending}(body: (speed: 4.25)){ending}");
        let marked = format!("\u{FEFF}{text}");
        for bytes in utf16(&marked).into_iter().chain([text.into(), marked.into()]) {
            assert_eq!(load(&bytes).unwrap().body().speed, 4.25);
        }
    }
}

#[test]
fn another_encoding_is_read_in_a_comment() {
    let profile = load(b"// caf\xE9\n(body: (/* \xF0*/ speed: 4.25))").unwrap();
    assert_eq!(profile.body().speed, 4.25);
}

#[test]
fn another_encoding_is_refused_in_a_value_with_its_place() {
    for (bytes, place) in [
        (&b"// \xE9\n(extends: \"caf\xE9.ron\")"[..], ":2:15:"),
        (b"(body: (speed:\xA04))", ":1:15:"),
    ] {
        let message = load(bytes).unwrap_err().to_string();
        assert!(message.contains(place) && message.contains("not UTF-8"), "{message}");
    }
}

#[test]
fn utf16_without_a_mark_is_named() {
    for bytes in ["()", "// Ж\r\n()\r\n"].into_iter().flat_map(utf16) {
        let message = load(&bytes).unwrap_err().to_string();
        assert!(message.contains("UTF-16 without a byte-order mark"), "{message}");
    }
}
