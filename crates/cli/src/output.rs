//! Writes results so that a failure leaves nothing damaged.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Writes a file whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        // Renaming would replace a link, a pipe or a device instead of writing to it.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return std::fs::write(path, bytes);
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        // `File::create_new` gives the permissions of any other file, not a temporary's.
        let mut file = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |name| std::fs::File::create_new(name))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Prints a line to standard output. A reader that has left, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

/// Prints a warning to standard error.
pub fn warn(doubt: impl Display) {
    remark(format_args!("warning: {doubt}"));
}

/// Prints an error and its causes to standard error.
pub fn complain(error: &anyhow::Error) {
    remark(format_args!("error: {error:#}"));
}

/// If standard error is closed or full, there is nowhere left to say so.
fn remark(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}
