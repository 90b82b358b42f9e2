//! The file: a signature and a version, then blocks that are each whole or detectably not.
//! The first block is the [`Ground`] and the rest are frames.

use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const SIGNATURE: &[u8] = b"Sidestep recording\n";
const VERSION: u32 = 1;

/// The level, as it was when the file began.
#[derive(Serialize, Deserialize)]
pub(super) enum Ground {
    /// A baked file.
    Baked(Vec<u8>),
    /// The size and the centers of the cells, where collision is the game's own.
    Cells(f32, Vec<Vec3>),
}

pub(super) fn opening() -> Vec<u8> {
    [SIGNATURE, &VERSION.to_le_bytes()].concat()
}

/// Checks the opening, and returns what follows it.
pub(super) fn blocks(bytes: &[u8]) -> Result<&[u8]> {
    let opened = bytes.strip_prefix(SIGNATURE).and_then(<[u8]>::split_first_chunk);
    let (version, rest) = opened.ok_or_else(|| Error::read("this is not a Sidestep recording"))?;
    match u32::from_le_bytes(*version) {
        VERSION => Ok(rest),
        other => Err(Error::read(format!(
            "this recording has version {other}, but this Sidestep reads version {VERSION}"
        ))),
    }
}

/// A value with its length and its checksum in front.
pub(super) fn block(value: &impl Serialize) -> Result<Vec<u8>> {
    let body = postcard::to_allocvec(value)
        .map_err(|error| Error::invalid("world", format!("cannot be recorded: {error}")))?;
    let (length, checksum) = (body.len() as u32, crc32fast::hash(&body));
    Ok([&length.to_le_bytes()[..], &checksum.to_le_bytes(), &body].concat())
}

/// Takes a block off the front, unless it is cut short or damaged.
pub(super) fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Option<T> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    let whole = crc32fast::hash(body) == u32::from_le_bytes(*checksum);
    let value = whole.then(|| postcard::from_bytes(body).ok())??;
    *bytes = rest;
    Some(value)
}
