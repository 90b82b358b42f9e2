//! Reads files as people's editors save them. Every reader in the project starts here.

mod faults;
mod outline;
mod rewrite;
mod tokens;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

pub use faults::nearest;
pub use outline::Outline;

use crate::util::check;
use crate::{Error, Result};

/// Largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 1 << 30;
/// Largest RON file or text, in bytes.
pub const MAX_RON_BYTES: usize = 1 << 22;

/// Deepest nesting of brackets in RON. The project's own formats need about ten.
const MAX_DEPTH: usize = 32;

/// Reads a whole file of at most [`MAX_FILE_BYTES`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_bounded(path, MAX_FILE_BYTES).map_err(|error| error.in_file(path))
}

/// Reads a text file of at most [`MAX_RON_BYTES`]; see [`decode`].
pub fn read(path: &Path) -> Result<String> {
    read_up_to(path, MAX_RON_BYTES)
}

/// Reads a text file of at most `limit` bytes; see [`decode`].
pub fn read_up_to(path: &Path, limit: usize) -> Result<String> {
    let text = read_bounded(path, limit.min(MAX_FILE_BYTES)).and_then(|bytes| decode(&bytes));
    text.map_err(|error| error.in_file(path))
}

fn read_bounded(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let failed = |error: std::io::Error| Error::read(format!("cannot be read: {error}"));
    let file = File::open(path).map_err(failed)?;
    let size = usize::try_from(file.metadata().map_err(failed)?.len()).unwrap_or(usize::MAX);
    check::count("bytes", size, limit)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size).map_err(|error| failed(error.into()))?;
    // A pipe reports no size, so the read is bounded too.
    file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    check::count("bytes", bytes.len(), limit)?;
    Ok(bytes)
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark. Every line ending becomes `\n`.
///
/// Any other byte becomes U+FFFD, which a reader must refuse in a value that it uses.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Some exporters pad the end of a line with zeros.
    if text.lines().any(|line| line.trim_end_matches('\0').contains('\0')) {
        return Err(Error::read(
            "it has zero bytes, so it is UTF-16 without a byte-order mark, UTF-32, or no text; \
             save it as UTF-8",
        ));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Parses RON in which optional values are written bare, without `Some`, and the backslashes of a
/// path need not be doubled. An error quotes the line and names the likely cause.
pub fn parse_ron<T: DeserializeOwned>(text: &str) -> Result<T> {
    check::count("bytes", text.len(), MAX_RON_BYTES)?;
    let text = tokens::with_plain_backslashes(without_mark(text));
    faults::check_tokens(&text)?;
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.from_str(&text).map_err(|error| faults::explain(&text, &error))
}

/// Points each fault at the value that it names, which lies under `group`, or at the nearest value
/// around that one.
pub(crate) fn locate(text: &str, group: &str, error: Error) -> Error {
    let outline = Outline::new(text);
    let place = |fault: Error| {
        let Error::Invalid { name, .. } = &fault else { return fault };
        let path = format!("{group}{name}");
        let mut outward = std::iter::successors(Some(&*path), |it| Some(it.rsplit_once('.')?.0));
        outward.find_map(|it| outline.place(it)).unwrap_or_default().error(fault.to_string())
    };
    Error::all(error.clone().into_faults().into_iter().map(place)).unwrap_or(error)
}

/// Whether two names are the same but for letter case.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

pub(crate) fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}')
}
