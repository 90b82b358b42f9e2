//! The `.scen` format of the Moving AI pathfinding benchmarks.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use sidestep::glam::IVec2;
use sidestep::level::TileMap;

/// Some million pairs.
const MAX_BYTES: usize = 1 << 26;
const COLUMNS: &str = "bucket map width height start_x start_y goal_x goal_y length";

/// One row of a `.scen` file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// Column and row.
    pub start: IVec2,
    /// Column and row.
    pub goal: IVec2,
    /// The published length, in tiles.
    pub length: f64,
}

/// Reads the pairs, which must have been made for a map of this size.
pub fn load(path: &Path, map: &TileMap) -> Result<Vec<Pair>> {
    let text = sidestep::internal::text::read_up_to(path, MAX_BYTES)?;
    let lines = (1..).zip(text.lines().map(str::trim));
    let mut pairs = Vec::new();
    let mut versioned = false;
    for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
        let place = || format!("{}:{number}", path.display());
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [word, version] if word.eq_ignore_ascii_case("version") => {
                ensure!(version.parse() == Ok(1.0), "{}: version {version} is not 1", place());
                versioned = true;
            }
            ref words => pairs.push(pair(words, map).with_context(place)?),
        }
    }
    ensure!(versioned || !pairs.is_empty(), "{}: the file is empty", path.display());
    Ok(pairs)
}

fn pair(words: &[&str], map: &TileMap) -> Result<Pair> {
    // The map's name may hold spaces, so the numbers are counted from the end.
    let [_, _, .., width, height, start_x, start_y, goal_x, goal_y, length] = words else {
        bail!("a row needs the 9 columns `{COLUMNS}`, but this has {}", words.len());
    };
    let whole = |name: &str, word: &str| {
        word.parse::<i32>().ok().with_context(|| format!("`{name}` is {word:?}, no whole number"))
    };
    let size = IVec2::new(map.columns() as i32, map.rows() as i32);
    let stated = IVec2::new(whole("width", width)?, whole("height", height)?);
    ensure!(
        stated == size,
        "the row is for a map of {} by {} tiles, but the map has {} by {}",
        stated.x,
        stated.y,
        size.x,
        size.y
    );
    let tile = |name: &str, x: &str, y: &str| {
        let at = IVec2::new(whole(&format!("{name}_x"), x)?, whole(&format!("{name}_y"), y)?);
        let inside = at.min_element() >= 0 && at.cmplt(size).all();
        ensure!(inside, "the {name} ({}, {}) is outside the map", at.x, at.y);
        Ok(at)
    };
    Ok(Pair {
        start: tile("start", start_x, start_y)?,
        goal: tile("goal", goal_x, goal_y)?,
        length: length
            .parse()
            .ok()
            .with_context(|| format!("`length` is {length:?}, no number"))?,
    })
}
