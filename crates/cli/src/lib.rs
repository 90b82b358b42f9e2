//! The `sidestep` command. This library serves its tests and the benchmarks, and promises nothing.

pub mod design;
pub mod levels;
pub mod output;
pub mod scenes;
pub mod tracks;

/// How a command ended, when its input was good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Everything held.
    Done,
    /// An expectation or a target did not hold.
    Failed,
}

/// Turns a command's result into the exit status: 0 done, 1 failed, 2 bad input.
pub fn exit_code(result: anyhow::Result<Status>) -> std::process::ExitCode {
    match result {
        Ok(Status::Done) => 0,
        Ok(Status::Failed) => 1,
        Err(error) => {
            output::complain(&error);
            2
        }
    }
    .into()
}

/// The folder of public maps, levels and recordings that benchmarks and data checks read.
pub fn data_folder() -> std::path::PathBuf {
    let beside = || concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data").into();
    std::env::var_os("SIDESTEP_DATA").map_or_else(beside, Into::into)
}
