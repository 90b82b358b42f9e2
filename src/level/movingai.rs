//! The `.map` format of the Moving AI pathfinding benchmarks.

use std::path::Path;

use super::{Tile, TileMap};
use crate::util::{check, text};
use crate::{Error, Result};

impl TileMap {
    /// Reads a Moving AI `.map` file with tiles `size` meters wide.
    pub fn load_moving_ai(path: impl AsRef<Path>, size: f32) -> Result<Self> {
        let path = path.as_ref();
        // Room for the most tiles in UTF-16, with their line endings.
        let text = text::read_up_to(path, 4 * Self::MAX_TILES)?;
        Self::from_moving_ai(&text, size).map_err(|error| error.in_file(path))
    }

    /// Parses a Moving AI map. `.`, `G` and `S` are floor; `@`, `O`, `T` and `W` are walls.
    pub fn from_moving_ai(text: &str, size: f32) -> Result<Self> {
        let numbered = (1..).zip(text::without_mark(text).lines().map(str::trim));
        let mut lines = numbered.filter(|(_, line)| !line.is_empty());
        let (columns, rows) = header(&mut lines)?;
        check::count("tiles", columns.saturating_mul(rows), Self::MAX_TILES)?;
        let mut tiles = Vec::new();
        for (number, line) in lines {
            let before = tiles.len();
            check::count("tiles", before + line.len(), Self::MAX_TILES)?;
            for (column, letter) in (1..).zip(line.chars()) {
                tiles.push(match letter {
                    '.' | 'G' | 'S' => Tile::Floor,
                    '@' | 'O' | 'T' | 'W' => Tile::Wall,
                    _ => {
                        let problem = format!("{letter:?} is no tile; use one of . G S @ O T W");
                        return Err(Error::at(number, Some(column), problem));
                    }
                });
            }
            let found = tiles.len() - before;
            if found != columns {
                let problem = format!("this row has {found} tiles, but `width` is {columns}");
                return Err(Error::at(number, None, problem));
            }
        }
        let found = tiles.len() / columns;
        if found != rows {
            return Err(Error::read(format!("the map has {found} rows, but `height` is {rows}")));
        }
        Self::new(size, columns, tiles)
    }
}

/// Reads up to the line `map`, and returns the width and height.
fn header<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<(usize, usize)> {
    let mut width = None;
    let mut height = None;
    for (number, line) in lines {
        let fault = |problem: &str| Error::at(number, None, problem);
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let slot = match key.to_ascii_lowercase().as_str() {
            "type" => continue,
            "width" => &mut width,
            "height" => &mut height,
            "map" => {
                return width.zip(height).ok_or_else(|| fault("`width` or `height` is missing"));
            }
            _ => return Err(fault("expected `type`, `height`, `width` or `map`")),
        };
        let count = value.trim().parse().ok().filter(|&count: &usize| count > 0);
        let count =
            count.ok_or_else(|| fault(&format!("`{key}` must be a whole number above 0")))?;
        if slot.replace(count).is_some() {
            return Err(fault(&format!("`{key}` is given twice")));
        }
    }
    Err(Error::read("this is not a Moving AI map: the line `map` is missing"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<TileMap> {
        TileMap::from_moving_ai(text, 0.5)
    }

    #[test]
    fn letters_become_floor_and_wall() {
        let map = parse("type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS@\r\nOTW.\r\n\r\n");
        assert_eq!(map, TileMap::from_rows(0.5, &["...#", "###."]));
    }

    #[test]
    fn faults_are_named() {
        for (text, expected) in [
            ("height 2\nwidth 2\nmap\n..\n", "1 rows, but `height` is 2"),
            ("height 1\nwidth 2\nmap\n...\n", "line 4: this row has 3 tiles"),
            ("height 1\nwidth 2\nmap\n.x\n", "line 4, column 2: 'x' is no tile"),
            ("height 1\nwidth 0\nmap\n", "line 2: `width` must be a whole number"),
            ("height 999999999\nwidth 999999999\nmap\n", "too many tiles"),
            ("", "not a Moving AI map"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
