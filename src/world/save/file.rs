//! A save's bytes: a signature, a version, a CRC-32 of the rest, the durable part, the exact part.

use super::schema::{Durable, Hunts, Lessons, Tactics};
use super::{version_1, version_2};
use crate::{Error, Result};

const SIGNATURE: &[u8] = b"SIDESTEP SAVE";
const VERSION: u32 = 5;

pub(super) struct SaveFile<'a> {
    pub checksum: u32,
    pub durable: Durable,
    pub lessons: Lessons,
    pub tactics: Tactics,
    pub hunts: Hunts,
    /// Empty if there is none.
    pub exact: &'a [u8],
}

/// Puts the header in front of a body, and also returns the checksum.
pub(super) fn seal(body: &[u8]) -> (Vec<u8>, u32) {
    let checksum = crc32fast::hash(body);
    ([SIGNATURE, &VERSION.to_le_bytes(), &checksum.to_le_bytes(), body].concat(), checksum)
}

pub(super) fn open(bytes: &[u8]) -> Result<SaveFile<'_>> {
    let rest =
        bytes.strip_prefix(SIGNATURE).ok_or_else(|| Error::read("this is not a Sidestep save"))?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let (checksum, body) = rest.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    let checksum = u32::from_le_bytes(*checksum);
    let from_version_4 =
        |(durable, lessons, tactics)| ((durable, lessons, tactics, Hunts::default()), &[][..]);
    let from_version_3 =
        |(durable, lessons)| from_version_4((durable, lessons, Tactics::default()));
    let from_version_2 =
        |durable| Some(from_version_3((version_2::migrate(durable)?, Lessons::default())));
    let parts = match version {
        1..=VERSION if crc32fast::hash(body) != checksum => None,
        1 => version_1::migrate(body).and_then(from_version_2),
        2 => postcard::from_bytes(body).ok().and_then(from_version_2),
        3 => postcard::from_bytes(body).ok().map(from_version_3),
        4 => postcard::from_bytes(body).ok().map(from_version_4),
        VERSION => postcard::take_from_bytes(body).ok(),
        _ => {
            let problem =
                format!("this save has version {version}, and this build reads up to {VERSION}");
            return Err(Error::read(problem));
        }
    };
    let ((durable, lessons, tactics, hunts), exact) =
        parts.filter(|it| (0.0..1e12).contains(&it.0.0.now)).ok_or_else(damaged)?;
    Ok(SaveFile { checksum, durable, lessons, tactics, hunts, exact })
}

pub(super) fn damaged() -> Error {
    Error::read("this save is cut short or damaged")
}
