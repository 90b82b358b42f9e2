//! Sorts a battle's instructions by the stage of the update.

use anyhow::Result;

use crate::callgrind::{BEGINS_LATER, cost, is_cost, profile};

/// The function that holds all the library's calls of a frame.
pub const FRAME: &str = "sidestep_bench::frame::library::library_frame";

/// Each stage, and parts of the names of its functions. An instruction belongs to the first stage
/// that has a function on the call stack.
const STAGES: [(&str, &[&str]); 8] = [
    ("hunting", &["behavior::intercept", "plan::guess", "plan::intercept"]),
    ("plain routes", &["nav::route"]),
    ("learning", &["World>::learn"]),
    ("forecasting", &["sidestep::predict"]),
    ("stamping", &["Stamp::draw", "DangerMap::take", "DangerMap::put"]),
    ("sensing", &["agent::perceive"]),
    ("steering", &["Agent::steer"]),
    ("checking and planning", &["sidestep::plan", "sidestep::danger", "sidestep::behavior"]),
];
const THE_REST: &str = "observing, waking and reading advice";

/// The instructions of each stage, or `None` if valgrind is not installed.
pub fn count(arguments: &[String]) -> Result<Option<Vec<(&'static str, f64)>>> {
    let mut tally = Tally::default();
    let options = ["--separate-callers=40", "--compress-strings=no", BEGINS_LATER];
    let ran = profile(FRAME, &options, arguments, |line| tally.read(line))?;
    let names = STAGES.iter().map(|stage| stage.0).chain([THE_REST]);
    Ok(ran.then(|| names.zip(tally.counts).collect()))
}

/// Sums the functions' own costs by stage. A function's name holds those of its callers.
#[derive(Default)]
struct Tally {
    counts: [f64; STAGES.len() + 1],
    stage: usize,
    /// Whether the next cost is that of a call, which the callee lists again.
    in_call: bool,
}

impl Tally {
    fn read(&mut self, line: &str) -> Result<()> {
        if let Some(stack) = line.strip_prefix("fn=") {
            let is_on_stack = |names: &[&str]| names.iter().any(|name| stack.contains(name));
            self.stage = STAGES.iter().position(|it| is_on_stack(it.1)).unwrap_or(STAGES.len());
        } else if line.starts_with("calls=") {
            self.in_call = true;
        } else if is_cost(line) && !std::mem::take(&mut self.in_call) {
            self.counts[self.stage] += cost(line)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_counts_once_and_for_the_first_stage_on_its_stack() {
        let profile = "fn=frame\n0 5\ncfn=behavior::intercept'frame\ncalls=1 0\n0 30\n\
            fn=behavior::intercept'frame\n0 10\nfn=nav::route'behavior::intercept'frame\n0 20\n\
            fn=memcpy'nav::route'frame\n0 7\ntotals: 42";
        let mut tally = Tally::default();
        profile.lines().try_for_each(|line| tally.read(line)).unwrap();
        assert_eq!(tally.counts, [30.0, 7.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 5.0]);
    }
}
