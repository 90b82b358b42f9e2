//! Counts instructions, by playing a scene in a copy of this program under callgrind.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The instructions of each call of a function, or `None` if valgrind is not installed.
pub fn calls(function: &str, arguments: &[String]) -> Result<Option<Vec<f64>>> {
    let (dump, mut counts) = (format!("--dump-after={function}"), Vec::new());
    let ran = profile(function, &[&dump, "--combine-dumps=yes"], arguments, |line| {
        if let Some(total) = line.strip_prefix("totals:") {
            counts.push(total.trim().parse::<f64>()?);
        }
        Ok(())
    })?;
    // The program's end makes one more dump, of nothing.
    counts.retain(|&count| count > 0.0);
    ensure!(!ran || !counts.is_empty(), "callgrind found no function named {function}");
    Ok(ran.then_some(counts))
}

/// Passes each line of the profile to `read`, and returns whether valgrind was found.
pub fn profile(
    function: &str,
    options: &[&str],
    arguments: &[String],
    mut read: impl FnMut(&str) -> Result<()>,
) -> Result<bool> {
    let file = tempfile::NamedTempFile::new()?;
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--quiet", "--dump-line=no"])
        .arg(format!("--toggle-collect={function}"))
        .arg(format!("--callgrind-out-file={}", file.path().display()))
        .args(options)
        .arg(std::env::current_exe()?)
        .args(arguments)
        .output();
    if output.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        return Ok(false);
    }
    let output = output.context("valgrind could not be started")?;
    ensure!(output.status.success(), "valgrind: {}", String::from_utf8_lossy(&output.stderr));
    for line in BufReader::new(File::open(file.path())?).lines() {
        read(&line?).context("callgrind's profile cannot be read")?;
    }
    Ok(true)
}
