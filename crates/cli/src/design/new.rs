//! `sidestep new`: a folder to start from.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::{Status, output};

macro_rules! starter {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("starter/", $name)))),*]
    };
}

const FILES: [(&str, &str); 5] = starter!(
    "profiles/guard.ron",
    "profiles/rookie.ron",
    "profiles/stalker.ron",
    "scenarios/courtyard.ron",
    "scenarios/chase.ron"
);

pub(super) fn run(folder: &Path) -> Result<Status> {
    for (name, _) in FILES {
        let path = folder.join(name);
        let free = path.symlink_metadata().is_err();
        ensure!(free, "{} is there already, so nothing was written", path.display());
    }
    for (name, text) in FILES {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        std::fs::create_dir_all(parent)
            .with_context(|| format!("cannot make the folder {}", parent.display()))?;
        output::write_file(&path, text.as_bytes())?;
        output::print(&format!("wrote {}", path.display()))?;
    }
    output::print(&format!(
        "\nNext, in {}:\n  sidestep run scenarios/courtyard.ron\n  sidestep edit scenarios/courtyard.ron",
        folder.display()
    ))?;
    Ok(Status::Done)
}
