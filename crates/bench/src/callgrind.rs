//! Counts instructions, by playing a scene in a copy of this program under callgrind.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The instructions of each call of a function, or `None` if valgrind is not installed.
pub fn calls(function: &str, arguments: &[String]) -> Result<Option<Vec<f64>>> {
    let calls = calls_and_parts(function, &[], &[], arguments)?;
    Ok(calls.map(|calls| calls.iter().map(|it| it.whole).collect()))
}

/// The instructions of one call.
#[derive(Clone, Copy, Default)]
pub struct Call {
    pub whole: f64,
    /// Those spent in calls of the functions that were asked about.
    pub part: f64,
}

/// Like [`calls`], with the part of each that goes to some `callees`, none of which calls another.
pub fn calls_and_parts(
    function: &str,
    callees: &[&str],
    options: &[&str],
    arguments: &[String],
) -> Result<Option<Vec<Call>>> {
    let dump = format!("--dump-after={function}");
    let options = [options, &[&dump, "--combine-dumps=yes"]].concat();
    let mut dumps = Dumps { callees, ..Dumps::default() };
    let ran = profile(function, &options, arguments, |line| dumps.read(line))?;
    // The program's end makes one more dump, of nothing.
    dumps.calls.retain(|call| call.whole > 0.0);
    ensure!(!ran || !dumps.calls.is_empty(), "callgrind found no function named {function}");
    let has_parts = callees.is_empty() || dumps.calls.iter().any(|call| call.part > 0.0);
    ensure!(!ran || has_parts, "callgrind found none of {callees:?}");
    Ok(ran.then_some(dumps.calls))
}

/// Reads a profile that holds a dump for each call.
#[derive(Default)]
struct Dumps<'a> {
    callees: &'a [&'a str],
    /// Whether a function is one of those, by the number that stands for its name.
    is_callee: HashMap<String, bool>,
    /// Whether the next cost is that of a call to one.
    in_call: bool,
    part: f64,
    calls: Vec<Call>,
}

impl Dumps<'_> {
    fn read(&mut self, line: &str) -> Result<()> {
        if let Some((kind @ ("fn" | "cfn"), function)) = line.split_once('=') {
            let (number, name) = function.split_once(' ').unwrap_or((function, ""));
            if !name.is_empty() {
                let is_callee = self.callees.iter().any(|it| name.ends_with(it));
                self.is_callee.insert(number.to_owned(), is_callee);
            }
            self.in_call = kind == "cfn" && self.is_callee.get(number) == Some(&true);
        } else if let Some(total) = line.strip_prefix("totals:") {
            let part = std::mem::take(&mut self.part);
            self.calls.push(Call { whole: total.trim().parse()?, part });
        } else if is_cost(line) && std::mem::take(&mut self.in_call) {
            self.part += cost(line)?;
        }
        Ok(())
    }
}

/// Whether a line of a profile holds a cost.
pub fn is_cost(line: &str) -> bool {
    line.starts_with(|it: char| it.is_ascii_digit() || "+-*".contains(it))
}

pub fn cost(line: &str) -> Result<f64> {
    Ok(line.split_whitespace().nth(1).map_or(Ok(0.0), str::parse)?)
}

/// With this option nothing is counted before [`begin`], so a level loads several times as fast.
pub const BEGINS_LATER: &str = "--instr-atstart=no";

/// Has the callgrind that this program runs under begin to count.
pub fn begin() -> Result<()> {
    let mut control = Command::new("callgrind_control")
        .args(["--instr=on", &std::process::id().to_string()])
        .stdout(Stdio::null())
        .spawn()
        .context("callgrind_control could not be started")?;
    // Valgrind listens only while the program runs.
    while control.try_wait()?.is_none() {}
    Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_the_cost_of_the_calls_to_a_function_under_its_name_or_its_number() {
        let profile = "fn=(1) frame\n0 5\ncfn=(2) World::plan\ncalls=1 0\n0 30\ncfn=(3) steer\n\
            calls=1 0\n0 9\nfn=(2)\n0 30\ntotals: 44\nfn=(1)\ncfn=(2)\ncalls=2 0\n0 7\ntotals: 8";
        let mut dumps = Dumps { callees: &["::plan"], ..Dumps::default() };
        profile.lines().try_for_each(|line| dumps.read(line)).unwrap();
        let found: Vec<_> = dumps.calls.iter().map(|it| (it.whole, it.part)).collect();
        assert_eq!(found, [(44.0, 30.0), (8.0, 7.0)]);
    }
}
