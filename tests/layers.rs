//! A module imports only those below it.

use std::path::Path;

/// From the bottom up: each layer's modules, and the names that the crate's root takes from them.
const LAYERS: [&[&str]; 13] = [
    &["level"],
    &["nav"],
    &["predict"],
    &["danger"],
    &["plan", "Outcome"],
    &["position"],
    &["throw"],
    &["hunt"],
    &["threat", "Learned", "Motion", "Prop", "Threat"],
    &[
        "agent",
        "Action",
        "Advice",
        "Behavior",
        "Delay",
        "Event",
        "EventKind",
        "PathAnswer",
        "Reason",
    ],
    &["behavior", "Profile"],
    &["world", "Budget", "RestoreReport", "Settings", "Snapshot", "Stats", "Thing", "World"],
    &["tools", "record", "reload"],
];

/// 0 for `util`, which lies under all layers.
fn layer(name: &str) -> usize {
    LAYERS.iter().position(|names| names.contains(&name)).map_or(0, |index| index + 1)
}

/// The first name of each path that begins at the crate's root.
fn imports(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]").next().unwrap();
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_word = |path: &str| {
        path.trim().chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect()
    };
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(first_word).collect()
}

fn check(path: &Path, module: &str, found: &mut Vec<String>) {
    if path.is_dir() {
        return path.read_dir().unwrap().for_each(|it| check(&it.unwrap().path(), module, found));
    }
    let names = imports(&std::fs::read_to_string(path).unwrap());
    let upward = names.iter().filter(|name| layer(name) > layer(module));
    found.extend(upward.map(|name| format!("{} imports {name}", path.display())));
}

#[test]
fn modules_import_only_downwards() {
    assert_eq!(
        imports("use crate::{World,\n flat};\n// crate::nav\nuse crate::plan::Route;"),
        ["World", "flat", "plan"]
    );
    let mut found = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            check(&path, path.file_name().unwrap().to_str().unwrap(), &mut found);
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}
