//! Recorded tracks, and the models that are scored on them.
#![no_main]

use sidestep_cli::tracks::{Kind, Model, Question, Recording};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read(bytes));

fn read(bytes: &[u8]) {
    let Ok(recording) = Recording::load(&sidestep_fuzz::file("tracks.csv", bytes)) else { return };
    for kind in [Kind::Character, Kind::Vehicle, Kind::Projectile] {
        let question = Question { kind, ahead: 0.2, below: None, level: None };
        question.cases(&recording).score(Model::Sidestep, &kind.defaults()).ok();
    }
}
