//! Moving AI maps, and the pairs that go with them.
#![no_main]

use sidestep::level::{Level, TileMap};
use sidestep::nav::{GridSettings, Terrain};
use sidestep_cli::levels::pairs;
use sidestep_fuzz::file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read(bytes));

fn read(bytes: &[u8]) {
    let path = file("level.map", bytes);
    pairs::load(&path, &TileMap::from_rows(1.0, &["......"; 4]).unwrap()).ok();
    if let Ok(map) = TileMap::load_moving_ai(path, 0.5) {
        Terrain::new(Level::from_tiles(map).unwrap(), &GridSettings::default()).ok();
    }
}
