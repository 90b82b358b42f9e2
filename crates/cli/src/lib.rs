//! The `sidestep` command. This library serves its tests and the benchmarks, and promises nothing.
// The library's enums are non-exhaustive, so only these lints notice a new variant.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod canvas;
pub mod design;
pub mod level_options;
pub mod levels;
pub mod output;
pub mod scenes;
pub mod tracks;
mod unmapped;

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

/// A file or folder of the public maps, levels and recordings that benchmarks and data checks read.
/// The error says what is absent and how to name the data folder.
pub fn public_data(name: &str) -> anyhow::Result<std::path::PathBuf> {
    const ADVICE: &str = "set SIDESTEP_DATA to the folder of public data";
    let Some(folder) = std::env::var_os("SIDESTEP_DATA").filter(|it| !it.is_empty()) else {
        anyhow::bail!("{name} is absent; {ADVICE}");
    };
    let path = std::path::Path::new(&folder).join(name);
    anyhow::ensure!(path.exists(), "{} is absent; {ADVICE}", path.display());
    Ok(path)
}
