//! Levels from triangle lists and heightfields.

use glam::{Vec2, Vec3};

use super::shells::Shells;
use super::{Level, MAX_PIECES, Piece, winding};
use crate::util::check;
use crate::{Coordinates, Error, Result};

impl Level {
    /// Builds a level from a mesh in meters, Y up. Each triangle is three indices into `vertices`.
    ///
    /// Triangles stop things from both sides. Floors should be counterclockwise seen from above:
    /// one that faces down is taken for a ceiling, unless nothing lies under it. A level whose ground
    /// faces down is turned over, and so is a solid that is inside out.
    pub fn from_triangles(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        Self::from_triangles_in(Coordinates::Y_UP, vertices, triangles)
    }

    /// Like [`Self::from_triangles`], for a mesh in the game's own axes, unit and winding.
    pub fn from_triangles_in(
        game: Coordinates,
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
    ) -> Result<Self> {
        check::count("triangles", triangles.len(), MAX_PIECES)?;
        let indices = triangles.as_flattened();
        if let Some(index) = indices.iter().position(|&it| it as usize >= vertices.len()) {
            let found = indices[index];
            let count = vertices.len();
            let problem = format!("names vertex {found}, but there are only {count}");
            return Err(Error::invalid(format!("triangles[{}]", index / 3), problem));
        }
        let corner = |index: u32| game.vector_in(vertices[index as usize]);
        let piece = |&face| Piece::triangle(game.winding_in(face).map(corner));
        Self::from_mesh(triangles.iter().map(piece).collect())
    }

    /// Builds rolling ground from `heights` in meters, row after row with `columns` to a row.
    /// Sample `c` of row `r` lies at `origin` + (c · spacing.x, height, r · spacing.y).
    pub fn from_heightfield(
        origin: Vec3,
        spacing: Vec2,
        columns: usize,
        heights: &[f32],
    ) -> Result<Self> {
        check::position("origin", origin)?;
        for gap in spacing.to_array() {
            check::range("spacing", gap, 0.001..=check::MAX_COORDINATE, "m")?;
        }
        if columns < 2 || !heights.len().is_multiple_of(columns) || heights.len() / columns < 2 {
            let problem = format!(
                "must fill at least 2 rows of at least 2 columns, not {} in rows of {columns}",
                heights.len()
            );
            return Err(Error::invalid("heights", problem));
        }
        let wide = columns - 1;
        let deep = heights.len() / columns - 1;
        check::count("triangles", 2 * wide * deep, MAX_PIECES)?;
        let reach = -check::MAX_COORDINATE..=check::MAX_COORDINATE;
        heights.iter().try_for_each(|&y| check::range("heights", y, reach.clone(), "m"))?;
        let point = |x: usize, z: usize| {
            origin + Vec3::new(x as f32 * spacing.x, heights[z * columns + x], z as f32 * spacing.y)
        };
        let mut pieces = Vec::with_capacity(2 * wide * deep);
        for (x, z) in (0..deep).flat_map(|z| (0..wide).map(move |x| (x, z))) {
            let a = point(x, z + 1);
            let b = point(x + 1, z);
            pieces.extend([[point(x, z), a, b], [b, a, point(x + 1, z + 1)]].map(Piece::triangle));
        }
        Self::from_pieces(pieces, None)
    }

    pub(super) fn from_mesh(mut pieces: Vec<Piece>) -> Result<Self> {
        let mut corners = pieces.iter().filter_map(Piece::as_triangle).flatten();
        corners.try_for_each(|corner| check::position("vertices", corner))?;
        let mut shells = Shells::find(&pieces);
        let turned_over = winding::is_upside_down(&pieces, &shells);
        if turned_over {
            shells.turn_over(&mut pieces);
        }
        shells.mark(&mut pieces);
        let mut level = Self::from_pieces(pieces, None)?;
        level.notes.turned_over = turned_over;
        Ok(level)
    }
}
