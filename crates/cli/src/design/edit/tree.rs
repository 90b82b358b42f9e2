//! RON as it is written, as JSON for the page's forms.

use serde_json::{Map, Value, json};
use sidestep::internal::text::{self, Outline};

/// Lists and tuples become arrays, and structs objects. A word, or the name before a bracket, is kept
/// under the key `$`, and what such a bracket holds without keys under `0`, `1` and so on.
pub(super) fn tree(text: &str) -> Value {
    value(&Outline::new(text), "")
}

fn value(outline: &Outline, path: &str) -> Value {
    let written = outline.get(path).unwrap_or_default();
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let name = &written[..written.find(|letter| !is_in_word(letter)).unwrap_or(written.len())];
    if !written.ends_with([')', ']', '}']) {
        return match written {
            "None" => Value::Null,
            _ if name == written && name.starts_with(char::is_uppercase) => json!({ "$": name }),
            _ => text::parse_ron(written).unwrap_or_default(),
        };
    }
    let key = |entry: &str| entry[path.len()..].trim_matches(['.', '[', ']']).to_owned();
    let entries: Vec<_> =
        outline.entries(path).map(|entry| (key(entry), value(outline, entry))).collect();
    if written.starts_with('[') || name.is_empty() && entries.first().is_some_and(|it| it.0 == "0")
    {
        return entries.into_iter().map(|it| it.1).collect();
    }
    let named = (!name.is_empty()).then(|| ("$".to_owned(), name.into()));
    entries.into_iter().chain(named).collect::<Map<_, _>>().into()
}

#[test]
fn every_form_of_value_is_kept() {
    let text =
        r#"S(a: [(1, 2.5), ()], b: Some("x)"), c: Hurt("a", 3), d: Up, e: None, f: true /* z */)"#;
    let wanted = json!({
        "$": "S", "a": [[1, 2.5], {}], "b": "x)", "c": {"$": "Hurt", "0": "a", "1": 3},
        "d": {"$": "Up"}, "e": null, "f": true,
    });
    assert_eq!(tree(text), wanted);
}
