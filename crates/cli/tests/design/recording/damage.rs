//! Damaged files.

use std::ops::Range;

use sidestep::record::Recording;
use sidestep::{Settings, World};
use sidestep_cli::scenes::replay;

use super::game::{Game, at, danger, has_floor, yard};

const VERSION_1: &[u8] = include_bytes!("../../../../../tests/fixtures/fight_1.sidestep");
const LARGE_1: &[u8] = include_bytes!("../../../../../tests/fixtures/everything_1.sidestep");
const VERSION_2: &[u8] = include_bytes!("../../../../../tests/fixtures/quickloads_2.sidestep");
const OPENING: usize = "Sidestep recording\n".len() + 4;

/// Where each block of a whole file lies, with its length and checksum.
fn blocks(bytes: &[u8]) -> Vec<Range<usize>> {
    let block = |start: usize| {
        Some(start..start + 8 + u32::from_le_bytes(*bytes[start..].first_chunk()?) as usize)
    };
    std::iter::successors(block(OPENING), |last| block(last.end)).collect()
}

fn lost(game: &Recording) -> usize {
    game.sources().iter().map(|source| source.lost_bytes).sum()
}

#[test]
fn a_damaged_block_costs_only_itself() {
    for whole in [VERSION_1, LARGE_1, VERSION_2] {
        let frames = Recording::from_bytes(whole).unwrap().frames().to_vec();
        let blocks = blocks(whole);
        for block in &blocks[..blocks.len() - 1] {
            // The length, the checksum and the body in turn.
            for at in [block.start, block.start + 3, block.start + 5, block.end - 1] {
                let mut bytes = whole.to_vec();
                bytes[at] ^= 0x11;
                let read = Recording::from_bytes(&bytes).unwrap();
                assert_eq!(lost(&read), block.len());
                assert!(read.frames().len() + 1 >= frames.len() && !read.is_cut_short());
                assert!(read.frames().iter().all(|frame| frames.contains(frame)));
            }
        }
    }
}

#[test]
fn forecasts_and_terrain_recover_from_the_loss_of_any_block() {
    let mut game = Game::new(World::new(yard(0.0), Settings::default()).unwrap());
    (0..8_u8).for_each(|n| _ = game.agent(None, at(1.0, 1.0 + f32::from(n))));
    game.play(8);
    game.stream(yard(10.0));
    game.close_door(5.0);
    game.fire(at(15.0, 5.0));
    game.play(8);
    let early = blocks(&game.bytes());
    game.play(240);
    for block in early {
        let mut bytes = game.bytes();
        bytes[block].fill(0);
        let read = Recording::from_bytes(&bytes).unwrap();
        assert!(has_floor(&read, 0.3, at(15.0, 5.0)) && !has_floor(&read, 0.3, at(5.5, 5.0)));
        assert!(danger(&read, 1.25, at(15.0, 5.0)).is_some());
    }
}

#[test]
fn the_command_says_how_much_was_lost() {
    let mut game = Game::new(crate::square());
    game.agent(None, at(5.0, 5.0));
    game.play(60);
    let start = game.bytes().len();
    game.play(120);
    let end = game.bytes().len();
    game.play(60);
    let mut bytes = game.bytes();
    bytes[start..end].fill(0xFF);
    std::fs::write(game.path(), bytes).unwrap();
    let (page, said) = game.view();
    assert!(said.contains(&format!("{} bytes of it are lost", end - start)), "{said}");
    assert!(said.contains("2.07 s apart"), "{said}");
    assert_eq!(page["things"][0]["gaps"].to_string(), "[[57,180]]");
}

/// Every fourth byte begins a block of a megabyte. Summing each would take 500 GB of reading.
#[test]
fn damage_that_looks_like_long_blocks_is_passed_over() {
    for whole in [VERSION_1, VERSION_2] {
        let (before, after) = whole.split_at(blocks(whole)[1].end);
        let noise = (1_u32 << 20).to_le_bytes().repeat(3 << 18);
        let read = Recording::from_bytes(&[before, &noise, after].concat()).unwrap();
        assert_eq!(read.frames(), Recording::from_bytes(whole).unwrap().frames());
        assert_eq!(lost(&read), noise.len());
    }
}

#[test]
fn nonsense_under_right_checksums_is_refused_or_harmless() {
    for (whole, step) in [(VERSION_1, 1), (VERSION_2, 23)] {
        let mut opened = 0;
        for block in blocks(whole).into_iter().skip(1).take(if step == 1 { 1 } else { 50 }) {
            let body = block.start + 8..block.end;
            let places = (body.start..body.end - 3).step_by(step);
            for (at, number) in places.flat_map(|at| [(at, f32::NAN), (at, -1e30)]) {
                let mut bytes = whole.to_vec();
                bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
                let checksum = crc32fast::hash(&bytes[body.clone()]).to_le_bytes();
                bytes[block.start + 4..body.start].copy_from_slice(&checksum);
                let Ok(game) = Recording::from_bytes(&bytes) else { continue };
                let time = game.frames()[0].time;
                replay::Recording::of_game("", &game, time..=time + 9.0).unwrap().page().unwrap();
                opened += 1;
            }
        }
        assert!(opened > 100, "{opened}");
    }
}
