//! A file as it lies on disk, so that it can be written back in the same encoding.

use std::path::Path;

use anyhow::{Result, ensure};
use sidestep::internal::text;

use crate::output;

#[derive(Clone, PartialEq)]
pub(super) struct Saved(Vec<u8>);

impl Saved {
    pub fn read(path: &Path) -> sidestep::Result<Self> {
        if path.metadata().is_ok_and(|it| it.len() > text::MAX_RON_BYTES as u64) {
            // This refuses it unread.
            text::read(path)?;
        }
        text::read_bytes(path).map(Self)
    }

    /// The text with its byte-order mark and line endings, which [`text::decode`] would drop.
    pub fn text(&self) -> String {
        let Some(big_endian) = self.utf16() else { return String::from_utf8_lossy(&self.0).into() };
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        String::from_utf16_lossy(
            &self.0.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>(),
        )
    }

    /// Other text in the same encoding.
    pub fn with_text(&self, text: &str) -> Self {
        let Some(big_endian) = self.utf16() else { return Self(text.into()) };
        let bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
        Self(text.encode_utf16().flat_map(bytes).collect())
    }

    /// The text as the library reads it.
    pub fn decode(&self) -> sidestep::Result<String> {
        text::decode(&self.0)
    }

    /// Refuses if the file is no longer this, or is not meant to be written.
    pub fn check_replaceable(&self, path: &Path) -> Result<()> {
        ensure!(Self::read(path)? == *self, "{} was changed elsewhere", path.display());
        ensure!(!path.metadata()?.permissions().readonly(), "{} is read-only", path.display());
        Ok(())
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        output::write_file(path, &self.0)
    }

    /// For UTF-16, whether it is big-endian.
    fn utf16(&self) -> Option<bool> {
        match self.0[..] {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Some(false),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Some(true),
            _ => None,
        }
    }
}
