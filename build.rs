//! Fingerprints the library's source. A save's exact part is read only by a build with the same one,
//! so no change to a private type needs a new version of the format.

use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::Path;

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = path.read_dir()?.map(|entry| Ok(entry?.path()));
        let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        entries.iter().try_for_each(|entry| add(entry, hasher))?;
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        // A checkout on Windows may end its lines differently.
        std::fs::read_to_string(path)?.lines().for_each(|line| hasher.write(line.as_bytes()));
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    add(Path::new("src"), &mut hasher)?;
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=SIDESTEP_SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}
