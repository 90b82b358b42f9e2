//! Recordings, under right checksums, and the page that shows them.
#![no_main]

use sidestep::record::Recording;
use sidestep_cli::scenes::replay;

/// The length of the signature and the version.
const OPENING: usize = "Sidestep recording\n".len() + 4;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read(bytes));

fn read(bytes: &[u8]) {
    // As it is, the input is mostly damage to pass over.
    Recording::from_bytes(bytes).ok();
    let mut bytes = bytes.to_vec();
    seal_blocks(bytes.get_mut(OPENING..).unwrap_or_default());
    let Ok(game) = Recording::from_bytes(&bytes) else { return };
    let start = game.frames()[0].time;
    if let Ok(replay) = replay::Recording::of_game("", &game, start..=start + 60.0) {
        replay.page().unwrap();
    }
}

fn seal_blocks(mut rest: &mut [u8]) -> Option<()> {
    loop {
        let (length, tail) = rest.split_first_chunk_mut()?;
        let (checksum, tail) = tail.split_first_chunk_mut()?;
        let (body, tail) = tail.split_at_mut_checked(u32::from_le_bytes(*length) as usize)?;
        sidestep_fuzz::seal(sidestep_fuzz::TERRAIN, body);
        *checksum = crc32fast::hash(body).to_le_bytes();
        rest = tail;
    }
}
