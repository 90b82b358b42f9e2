//! OBJ, glTF and GLB files.
#![no_main]

use sidestep::level::{Level, LoadOptions};
use sidestep::nav::{GridSettings, Terrain};
use sidestep_fuzz::file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read(bytes));

fn read(bytes: &[u8]) {
    let is_gltf = bytes.starts_with(b"{") || bytes.starts_with(b"glTF");
    // A buffer's path may climb out of the scratch folder, in any spelling.
    if is_gltf
        && (bytes.windows(2).any(|it| it == b"..")
            || bytes.contains(&b'%')
            || bytes.contains(&b'\\'))
    {
        return;
    }
    let path = file(if is_gltf { "level.gltf" } else { "level.obj" }, bytes);
    if let Ok(level) = Level::load(path, &LoadOptions::default())
        && level.bounds().extents().max_element() < 30.0
    {
        Terrain::new(level, &GridSettings::default()).ok();
    }
}
