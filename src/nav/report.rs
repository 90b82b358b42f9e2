//! Tells what baking made of a level: its floor, its islands, and what was left out.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use glam::Vec3;

use super::bake::Omission;
use super::scenery::{Placed, Role};
use super::{CellId, Grid, Terrain, advice};
use crate::Result;
use crate::util::math2d;

/// Floor on which the smallest body can walk from anywhere to anywhere, with no drop or link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Island {
    /// In square meters.
    pub area: f32,
    /// A place on it with the most room.
    pub place: Vec3,
}

/// What became of one cell's worth of near-level surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It is floor, of the island with this index.
    Floor(usize),
    /// It is not.
    LeftOut(Omission),
}

/// The answer of [`Terrain::report`]. Areas are in square meters, seen from above.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BakeReport {
    /// The area of all cells.
    pub floor: f32,
    /// The surface of up to 70° that is not floor, by cause. Solids' undersides are not counted.
    pub left_out: BTreeMap<Omission, f32>,
    /// The largest first.
    pub islands: Vec<Island>,
    /// Sentences on what was probably not meant, each with its likely cause.
    pub warnings: Vec<String>,
}

impl Terrain {
    /// Looks over the geometry again, which takes about as long as baking it.
    pub fn report(&self) -> Result<BakeReport> {
        self.report_with(|_, _| {})
    }

    /// The same, and tells `each` the middle and the fate of every cell's worth of surface.
    pub fn report_with(&self, mut each: impl FnMut(Vec3, Fate)) -> Result<BakeReport> {
        let grid = &self.grid;
        let cell_area = f64::from(grid.cell_size()).powi(2);
        let mut counts = BTreeMap::new();
        let mut highest_buried = None::<f32>;
        let mut blocks = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        for (_, placed) in self.scenery.iter().filter(|it| it.1.role != Role::Backdrop) {
            blocks.extend(self.recipe.blocks(placed)?);
        }
        for block in blocks {
            // The blocks of two parts may overlap.
            let fresh: Vec<_> = block.chunks().filter(|&at| seen.insert(at)).collect();
            let levels: Vec<&Placed> =
                self.scenery.near(self.recipe.surroundings(block, self.shifted())).collect();
            self.recipe.survey(block, &levels, grid, &mut |column, height, why| {
                if fresh.contains(&(column >> super::chunk::CHUNK_BITS)) {
                    *counts.entry(why).or_insert(0u32) += 1;
                    let middle = grid.corner(column) + grid.cell_size() / 2.0;
                    let height = grid.above_origin(height);
                    if why == Omission::InsideSolid {
                        highest_buried = Some(highest_buried.map_or(height, |it| it.max(height)));
                    }
                    each(math2d::lift(middle, height), Fate::LeftOut(why));
                }
            })?;
        }
        let mut islands = islands(grid, self.recipe.settings.radius);
        islands.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
        let area = |cells: usize| (cells as f64 * cell_area) as f32;
        let mut report = BakeReport { floor: area(grid.cell_count()), ..BakeReport::default() };
        report.left_out =
            counts.into_iter().map(|(why, count)| (why, area(count as usize))).collect();
        for (index, cells) in islands.iter().enumerate() {
            cells.iter().for_each(|&cell| each(grid.center(cell), Fate::Floor(index)));
            let roomiest =
                cells.iter().max_by(|&&a, &&b| grid.clearance(a).total_cmp(&grid.clearance(b)));
            report.islands.extend(
                roomiest.map(|&it| Island { area: area(cells.len()), place: grid.anchor(it) }),
            );
        }
        let levels: Vec<_> = self.scenery.iter().map(|it| &*it.1.level).collect();
        // Twice a body's height, so that a ground with things sunk into it is no sky box.
        let lid = highest_buried.map(|it| it + 2.0 * self.recipe.settings.height);
        let is_all_on_top = lid.is_some_and(|lid| grid.cells().all(|cell| cell.center.y > lid));
        report.warnings = advice::warnings(&levels, report.floor, &report.left_out, is_all_on_top);
        Ok(report)
    }
}

/// The cells of each island. Those by a wall, where no body fits, go to the nearest.
fn islands(grid: &Grid, radius: f32) -> Vec<Vec<CellId>> {
    let mut island_of: Vec<Vec<Option<u32>>> =
        grid.chunks.iter().map(|chunk| vec![None; chunk.cells.len()]).collect();
    let mut islands = Vec::<Vec<CellId>>::new();
    let mut rims = VecDeque::new();
    let cells = || grid.used_slots().flat_map(|slot| grid.cells_of(slot));
    for first in cells().filter(|&cell| grid.fits(cell, radius)) {
        let number = islands.len() as u32;
        let mut claim = |cell: &CellId| {
            let island = &mut island_of[cell.slot()][cell.index()];
            island.is_none() && island.replace(number).is_none()
        };
        let mut members = Vec::from_iter(Some(first).filter(&mut claim));
        let mut done = 0;
        while let Some(&cell) = members.get(done) {
            members.extend(grid.steps(cell, radius).into_iter().flatten().filter(&mut claim));
            done += 1;
        }
        rims.extend(members.iter().map(|&cell| (cell, number)));
        islands.extend((!members.is_empty()).then_some(members));
    }
    while let Some((cell, number)) = rims.pop_front() {
        for next in (0..4).filter_map(|side| grid.beside(cell, side)) {
            if island_of[next.slot()][next.index()].is_none() {
                island_of[next.slot()][next.index()] = Some(number);
                islands[number as usize].push(next);
                rims.push_back((next, number));
            }
        }
    }
    islands
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::TooSteep => "too steep",
            Self::NoHeadroom => "no headroom",
            Self::TooNarrow => "too narrow",
            Self::FacingDown => "facing down",
            Self::InsideSolid => "inside a solid",
            Self::OutOfBounds => "out of bounds",
        })
    }
}
