//! The designer's tools, and the parts of the library that serve them.

mod commands;
mod editor;
mod messages;
mod recording;
mod reference;
mod reload;

use std::path::Path;
use std::process::Command;

use sidestep::glam::Vec3;
use sidestep::level::{Level, TileMap};
use sidestep::{Settings, World};

/// Runs the command in a folder, and returns its exit status and all that it printed.
fn sidestep(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sidestep"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

const MIDDLE: Vec3 = Vec3::new(10.0, 0.0, 10.0);

/// An open square, 20 m wide.
fn square() -> World {
    let tiles = TileMap::from_rows(10.0, &["..", ".."]).unwrap();
    World::new(Level::from_tiles(tiles).unwrap(), Settings::default()).unwrap()
}
