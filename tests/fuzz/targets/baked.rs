//! Baked files, under a right checksum.
#![no_main]

use sidestep::nav::Terrain;
use sidestep_fuzz::{TERRAIN, play, seal, soldier};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read(bytes));

fn read(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    seal(TERRAIN, &mut bytes);
    let Ok(terrain) = Terrain::from_bytes(&bytes) else { return };
    terrain.portals().count();
    terrain.to_bytes().unwrap();
    play(terrain, soldier());
}
