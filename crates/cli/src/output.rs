//! Writes results so that a failure leaves nothing damaged.

mod interrupt;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// Reads the path of a file to write, so that a missing folder is found before a long run.
pub fn destination(text: &str) -> Result<PathBuf> {
    let path = PathBuf::from(text);
    let folder = folder_of(&path);
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    ensure!(!path.is_dir(), "that is a folder; name a file");
    Ok(path)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a file whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match path.metadata() {
        // Renaming would replace a pipe or a device instead of writing to it.
        Ok(found) if !found.is_file() => std::fs::write(path, bytes),
        _ => interrupt::hold(|| replace(path, bytes)),
    };
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.with_context(|| format!("cannot write {}", path.display())),
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (file, path) = write_beside(path, bytes)?;
    file.persist(path)?;
    Ok(())
}

/// Writes several files. None is replaced until all have been written, so a full disk changes none.
pub fn write_files<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Result<()> {
    let failed = |path: &Path| format!("cannot write {}", path.display());
    interrupt::hold(|| {
        let write = |(path, bytes)| write_beside(path, bytes).with_context(|| failed(path));
        for (file, path) in files.into_iter().map(write).collect::<Result<Vec<_>>>()? {
            file.persist(&path).with_context(|| failed(&path))?;
        }
        Ok(())
    })
}

/// A temporary file with these bytes, and the path that it is to take.
fn write_beside(path: &Path, bytes: &[u8]) -> io::Result<(NamedTempFile, PathBuf)> {
    // A link stays a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // `File::create_new` gives the permissions of any other file, not a temporary's.
    let mut file = tempfile::Builder::new().make_in(folder_of(&path), |it| File::create_new(it))?;
    file.as_file_mut().write_all(bytes)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    // Some file systems tell of a full disk only now.
    file.as_file().sync_all()?;
    Ok((file, path))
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
pub fn warn(warning: impl Display) {
    remark(format_args!("warning: {warning}"));
}

/// Prints an error and its causes to standard error.
pub fn complain(error: &anyhow::Error) {
    remark(format_args!("error: {error:#}"));
}

/// If standard error is closed or full, there is nowhere left to say so.
fn remark(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}
