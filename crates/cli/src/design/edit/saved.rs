//! A file as it lies on disk, so that an edit changes no byte but its own.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use sidestep::internal::text::{self, Outline};

const MIXED_ENDINGS: &str = "its line endings are mixed; save it with one kind first";

#[derive(Clone, PartialEq)]
pub(super) struct Saved(pub Vec<u8>);

impl Saved {
    pub fn read(path: &Path) -> sidestep::Result<Self> {
        if path.metadata().is_ok_and(|it| it.len() > text::MAX_RON_BYTES as u64) {
            // This refuses it unread.
            text::read(path)?;
        }
        text::read_bytes(path).map(Self)
    }

    /// The file with the value at `path` changed by `rewrite`. Refuses if any other byte would change.
    pub fn rewritten(
        &self,
        path: &str,
        rewrite: impl Fn(&Outline) -> sidestep::Result<String>,
    ) -> Result<Self> {
        let (text, encoding, _) = UTF_8.decode(&self.0);
        // An outline knows only lines that end in `\n` or `\r\n`.
        let ending = if text.contains('\r') && !text.contains('\n') { "\r" } else { "\n" };
        let edited = rewrite(&Outline::new(&text.replace(ending, "\n")));
        let edited = edited.map(|it| it.replace('\n', ending));
        let intended = rewrite(&Outline::new(&self.decode()?))?;
        ensure!(
            self.encode(&text, encoding).as_ref() == Some(self),
            "it is damaged {} text; save it as UTF-8 first",
            encoding.name()
        );
        let new = self.encode(&edited.context(MIXED_ENDINGS)?, encoding).with_context(|| {
            format!("a comment inside `{path}` is not UTF-8; save the file as UTF-8 first")
        })?;
        ensure!(new.decode()? == intended, MIXED_ENDINGS);
        Ok(new)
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

    /// An edit of this file's text as bytes, with the file's mark. Each U+FFFD turns back into the
    /// bytes that it stood for. `None` if the edit has added or removed one.
    fn encode(&self, text: &str, encoding: &'static Encoding) -> Option<Self> {
        let mark_length = Encoding::for_bom(&self.0).map_or(0, |(_, length)| length);
        let mut bytes = self.0[..mark_length].to_vec();
        if encoding != UTF_8 {
            // `encoding_rs` has no UTF-16 encoder.
            let unit = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
            bytes.extend(text.encode_utf16().flat_map(unit));
            return Some(Self(bytes));
        }
        let originals = self.0.utf8_chunks().flat_map(|chunk| {
            let literal = chunk.valid().matches(char::REPLACEMENT_CHARACTER).map(str::as_bytes);
            literal.chain(Some(chunk.invalid()).filter(|it| !it.is_empty()))
        });
        let mut parts = text.split(char::REPLACEMENT_CHARACTER).map(str::as_bytes);
        bytes.extend(parts.next()?);
        for original in originals {
            bytes.extend(original);
            bytes.extend(parts.next()?);
        }
        parts.next().is_none().then_some(Self(bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Saved {
        fn with_value(&self, path: &str, value: &str) -> Result<Self> {
            self.rewritten(path, |it| it.set(path, value))
        }
    }

    /// Turns text into a file's bytes.
    type Encoder = fn(&str) -> Vec<u8>;

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect()
    }

    fn windows_1252(text: &str) -> Vec<u8> {
        encoding_rs::WINDOWS_1252.encode(text).0.into()
    }

    #[test]
    fn only_the_edited_bytes_change() {
        // In Windows-1252, `é’` is the start of one UTF-8 character and `Ã©` is a whole one.
        let before = "// café’s Ã©\n(\n  a: 1, /* ü */\n  b: 2 // 90° ï¿½ß\n) // ñ";
        let after = "// café’s Ã©\n(\n  a: 7, /* ü */\n  b: 2, // 90° ï¿½ß\n  c: 3,\n) // ñ";
        let encoders: [Encoder; 6] = [
            |text| text.into(),
            |text| format!("\u{FEFF}{text}").into(),
            |text| utf16(text, u16::to_le_bytes),
            |text| utf16(text, u16::to_be_bytes),
            windows_1252,
            |text| [b"\xEF\xBB\xBF".to_vec(), windows_1252(text)].concat(),
        ];
        for (index, encoder) in encoders.into_iter().enumerate() {
            for ending in ["\n", "\r\n", "\r"] {
                let file = |text: &str| encoder(&text.replace('\n', ending));
                let saved = Saved(file(before)).with_value("a", "7").unwrap();
                assert_eq!(
                    saved.with_value("c", "3").unwrap().0,
                    file(after),
                    "{index} {ending:?}"
                );
            }
        }
    }

    #[test]
    fn mixed_line_endings_stay() {
        let saved = Saved(b"(\r\n a: 1, // x\n b: 2,\r)\n".into()).with_value("b", "3").unwrap();
        assert_eq!(saved.0, b"(\r\n a: 1, // x\n b: 3,\r)\n");
    }

    #[test]
    fn a_file_that_cannot_be_written_back_is_refused() {
        let half_a_pair = [utf16("(a: [1]) // ", u16::to_le_bytes), vec![0x00, 0xD8]].concat();
        for (bytes, path, cause) in [
            (half_a_pair, "a", "damaged UTF-16LE"),
            (windows_1252("(a: [1 /* é */]) // ü"), "a", "a comment inside `a`"),
            (b"(a: [ // first\r 1,\n 2])".into(), "a[0]", "line endings are mixed"),
        ] {
            let message = Saved(bytes).with_value(path, "5").err().unwrap().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
