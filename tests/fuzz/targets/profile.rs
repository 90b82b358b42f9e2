//! Profiles, and the outline by which the editor changes them.
#![no_main]

use sidestep::internal::Lineage;
use sidestep::internal::text::{self, Outline};
use sidestep_fuzz::{file, leaves_folder, play, yard};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read(bytes));

fn read(bytes: &[u8]) {
    let Ok(ron) = text::decode(bytes) else { return };
    Outline::new(&ron).set("body.speed", "1").ok();
    if leaves_folder(&ron) {
        text::parse_ron::<sidestep::internal::ProfileFile>(&ron).map_err(|it| it.to_string()).ok();
    } else if let Ok(lineage) = Lineage::load(file("self.ron", bytes)).map_err(|it| it.to_string())
    {
        lineage.warnings();
        play(yard(), lineage.profile);
    }
}
