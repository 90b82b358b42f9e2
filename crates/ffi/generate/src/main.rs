//! Writes the C# and JavaScript bindings. Its tests fail while those are out of date, and while the
//! library has a call that the C interface lacks.

#[cfg(test)]
mod coverage;
mod csharp;
mod interface;
mod javascript;

use std::path::{Path, PathBuf};

use interface::Interface;

const NOTICE: &str =
    "// `cargo run -p sidestep-bindings` writes this file from the Rust source. Do not edit it.\n";

fn ffi() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The texts of the files in a folder whose names pass a test, in order of name.
fn texts(folder: &str, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let entries = ffi().join(folder).read_dir().expect("the folder is there");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("it can be listed").path()).collect();
    paths.retain(|path| path.file_name().and_then(|name| name.to_str()).is_some_and(&wanted));
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).expect("it is text")).collect()
}

/// Each file's path, and its text.
fn bindings() -> [(&'static str, String); 4] {
    let interface = Interface::read(&texts("src", |name| name != "wasm.rs"));
    let by_hand = texts("csharp/Sidestep", |it| it.ends_with(".cs") && !it.ends_with(".g.cs"));
    [
        ("csharp/Sidestep/Native.g.cs", csharp::imports(&interface)),
        ("csharp/Sidestep/Types.g.cs", csharp::types(&interface)),
        ("csharp/Sidestep/SidestepWorld.g.cs", csharp::methods(&interface, &by_hand.concat())),
        ("web/layout.js", javascript::module(&interface)),
    ]
    .map(|(path, text)| (path, format!("{NOTICE}{text}")))
}

fn main() -> std::io::Result<()> {
    bindings().into_iter().try_for_each(|(path, text)| std::fs::write(ffi().join(path), text))
}

#[test]
fn the_bindings_are_current() {
    for (path, text) in bindings() {
        let found = std::fs::read_to_string(ffi().join(path)).unwrap_or_default();
        assert!(found.lines().eq(text.lines()), "{path} is old: cargo run -p sidestep-bindings");
    }
}
