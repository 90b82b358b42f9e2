//! The file: a signature and a version, then blocks that are each whole or detectably not.

use std::hash::{DefaultHasher, Hasher as _};
use std::ops::Range;

use crc32fast::Hasher;
use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::frame::{Frame, Source};
use crate::{Error, Result};

const SIGNATURE: &[u8] = b"Sidestep recording\n";
const VERSION: u32 = 2;
/// The bytes of a block's length and checksum.
const HEADER: usize = 8;
/// The search for a whole block keeps a running checksum after every so many bytes.
const CHECKPOINT: usize = 64;

#[derive(Serialize, Deserialize)]
pub(super) enum Block {
    Frame(Frame, Source),
    Data(Data),
}

/// Some of a terrain. A reader takes the hash as a name, and never computes it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Data {
    pub hash: u64,
    pub bytes: Vec<u8>,
}

impl Data {
    pub fn new(bytes: Vec<u8>) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(&bytes);
        Self { hash: hasher.finish(), bytes }
    }
}

/// The first block of version 1. Each of its other blocks is a bare [`Frame`].
#[derive(Deserialize)]
pub(super) enum Ground {
    /// A baked file.
    Baked(Vec<u8>),
    /// The size and the centers of the cells, where collision is the game's own.
    Cells(f32, Vec<Vec3>),
}

pub(super) fn opening() -> Vec<u8> {
    [SIGNATURE, &VERSION.to_le_bytes()].concat()
}

/// Checks the opening, and returns the version and what follows it.
pub(super) fn open(bytes: &[u8]) -> Result<(u32, &[u8])> {
    let opened = bytes.strip_prefix(SIGNATURE).and_then(<[u8]>::split_first_chunk);
    let (version, rest) = opened.ok_or_else(|| Error::read("this is not a Sidestep recording"))?;
    match u32::from_le_bytes(*version) {
        version @ 1..=VERSION => Ok((version, rest)),
        other => Err(Error::read(format!(
            "this recording has version {other}, but this Sidestep reads up to version {VERSION}"
        ))),
    }
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_allocvec(value)
        .map_err(|error| Error::invalid("world", format!("cannot be recorded: {error}")))
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// A block with its length and its checksum in front.
pub(super) fn block(block: &Block) -> Result<Vec<u8>> {
    let body = encode(block)?;
    let length = body.len() as u32;
    Ok([&length.to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat())
}

/// Each whole block's place and body. After damage, every byte is tried as the start of one. A try
/// takes constant time, since a body's checksum follows from the running ones at its two ends.
pub(super) fn blocks(bytes: &[u8]) -> impl Iterator<Item = (Range<usize>, &[u8])> {
    let mut running = Hasher::new();
    let mut checkpoints = vec![0];
    for chunk in bytes.chunks_exact(CHECKPOINT) {
        running.update(chunk);
        checkpoints.push(running.clone().finalize());
    }
    let up_to = move |end: usize| {
        let mut running = Hasher::new_with_initial(checkpoints[end / CHECKPOINT]);
        running.update(&bytes[end - end % CHECKPOINT..end]);
        running
    };
    let block_at = move |start: usize| {
        let (length, rest) = bytes[start..].split_first_chunk()?;
        let (checksum, rest) = rest.split_first_chunk()?;
        let length = u32::from_le_bytes(*length);
        // Zeros would pass for empty blocks.
        let body = rest.get(..length as usize).filter(|body| !body.is_empty())?;
        let end = start + HEADER + body.len();
        let mut claimed = up_to(start + HEADER);
        claimed
            .combine(&Hasher::new_with_initial_len(u32::from_le_bytes(*checksum), length.into()));
        (claimed.finalize() == up_to(end).finalize()).then_some((start..end, body))
    };
    let mut next = 0;
    std::iter::from_fn(move || {
        (next..bytes.len()).find_map(&block_at).inspect(|it| next = it.0.end)
    })
}
