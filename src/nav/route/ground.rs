//! Tells whether a straight leg has room, which is most of the work of a route.

use std::cell::Cell;

use glam::{IVec2, IVec4, Vec2, Vec2Swizzles, Vec3Swizzles, Vec4};

use super::local::in_patch;
use super::sheet::{Sheet, Sheets};
use super::taut::{Corner, ROUNDING};
use super::turns::bits;
use crate::nav::chunk::{CHUNK, CLEARANCE_STEP, NO_CELL};
use crate::nav::grid::{larger, smaller};
use crate::nav::line::blend;
use crate::nav::walk::FIT_TOLERANCE;
use crate::nav::{CellId, Grid};

/// A leg that reaches less than this into a cell does not enter it, in cells.
const SLIVER: f32 = 0.002;
/// Columns are counted in whole numbers, with this many bits for the fraction.
const FRACTION: u32 = 24;
/// No line is taken to rise by less than this for each column.
const FLATTEST: f32 = 1e-7;
/// Rounding twists the clearances of a cell beside a straight wall by up to this many steps.
const STRAIGHT: f32 = 2.0;
/// A line counts as one unit of work, and one more for so many cells on sheets, or off them.
const CELLS_PER_WORK: [f32; 2] = [50.0, 6.0];

/// The grid as one body finds it.
pub(super) struct Ground<'a> {
    pub grid: &'a Grid,
    pub radius: f32,
    /// Indexed by chunk slot. Where there are none, lines follow the cells.
    sheets: &'a [Sheets],
    /// See [`Router::work`](super::Router::work).
    work: Cell<u32>,
}

impl<'a> Ground<'a> {
    pub fn new(grid: &'a Grid, radius: f32, sheets: &'a [Sheets]) -> Self {
        Self { grid, radius, sheets, work: Cell::new(0) }
    }

    pub fn work(&self) -> u32 {
        self.work.get()
    }

    pub fn add_work(&self, work: u32) {
        self.work.set(self.work.get().saturating_add(work));
    }

    pub fn has_sheet(&self, cell: CellId) -> bool {
        self.sheets.get(cell.slot()).is_some_and(|sheets| sheets.of(cell).is_some())
    }

    /// The cost of a straight leg, if it has room.
    pub fn line(&self, from: &Corner, to: &Corner) -> Option<f32> {
        let Self { grid, radius, .. } = *self;
        if !(from.fits(radius) && to.fits(radius)) {
            return None;
        }
        let room = from.room_towards(to, radius);
        let length = from.distance(to);
        let count =
            |meters: f32, per: f32| self.add_work(1 + (meters / (grid.cell_size() * per)) as u32);
        match self.follow(from, to, room) {
            Some(true) => {
                count(length, CELLS_PER_WORK[0]);
                return Some(length);
            }
            Some(false) => {
                self.add_work(1);
                return None;
            }
            None => {}
        }
        let walked = grid.trace(from.cell, from.at.xz(), to.at.xz(), room);
        count(length * walked.share, CELLS_PER_WORK[1]);
        let rise = (grid.height(walked.cell) - grid.height(to.cell)).abs();
        // An anchor lies on the edge of four cells, and the walk may end in any of them.
        (walked.share == 1.0 && rise <= grid.climb).then_some(length * walked.cost)
    }

    /// The length of a straight leg that nothing can beat, since it crosses only plain floor.
    pub fn plain_line(&self, from: &Corner, to: &Corner) -> Option<f32> {
        self.line(from, to).filter(|&cost| cost <= from.distance(to) * ROUNDING)
    }

    /// Whether a leg has `room` meters, if the sheets can tell.
    fn follow(&self, from: &Corner, to: &Corner, room: f32) -> Option<bool> {
        let grid = self.grid;
        let mut slot = from.cell.slot();
        let mut sheet = self.sheets.get(slot)?.of(from.cell)?;
        let Some(mut line) = Line::new(grid, from, to) else {
            return (from.cell == to.cell).then_some(true);
        };
        let need = (room - FIT_TOLERANCE) / CLEARANCE_STEP;
        loop {
            if line.at.max_element() < CHUNK && !line.cross(sheet, need) {
                return (!sheet.is_cut).then_some(false);
            }
            if line.at.x > line.last.x {
                return self.is_on(slot, sheet, to.cell).then_some(true);
            }
            let (side, anchor) = line.hop();
            let shared = Some(sheet.edges[side][anchor]).filter(|&it| it != NO_CELL)?;
            slot = grid.chunks[slot].beside[side]? as usize;
            sheet = self.sheets[slot].all.iter().find(|it| it.edges[side ^ 2][anchor] == shared)?;
        }
    }

    /// Whether a cell's anchor is on a sheet of the patch in `slot`.
    #[inline]
    fn is_on(&self, slot: usize, sheet: &Sheet, cell: CellId) -> bool {
        if cell.slot() == slot {
            return self.sheets[slot].of(cell).is_some_and(|own| std::ptr::eq(own, sheet));
        }
        let local = self.grid.column(cell) - self.grid.chunks[slot].at * CHUNK;
        let (side, along) = if local.x == CHUNK { (0, local.y) } else { (1, local.x) };
        in_patch(IVec2::ZERO, local)
            && usize::from(sheet.edges[side][along as usize]) == cell.index()
    }
}

/// A leg in cells from a corner of the patch that it has reached, mirrored and turned so that it
/// runs along the columns and rises by at most a row for each.
struct Line {
    start: Vec2,
    slope: f32,
    per_row: f32,
    end: f32,
    /// The cell that it has reached, and the one that it ends in.
    at: IVec2,
    last: IVec2,
    /// The column at which it leaves this row, and how many more each row takes, with a [`FRACTION`].
    exit: i64,
    run: i64,
    /// The sides of a patch that the columns and the rows lead to.
    sides: [usize; 2],
    /// A bit for each cell that it may cross in one row.
    widest: u32,
    /// What turns a row into that of a sheet, by exclusive or.
    mirror: i32,
    /// That corner's place in a sheet, and how far apart columns and rows are there.
    origin: i32,
    strides: IVec2,
}

impl Line {
    /// `None` if it is too short to have a direction.
    #[inline]
    fn new(grid: &Grid, from: &Corner, to: &Corner) -> Option<Self> {
        const SIDE: f32 = CHUNK as f32;
        let corner = grid.corner(grid.chunks[from.cell.slot()].at * CHUNK);
        let start =
            ((from.at.xz() - corner) / grid.cell_size()).max(Vec2::ZERO).min(Vec2::splat(SIDE));
        let way = (to.at - from.at).xz() / grid.cell_size();
        let back = way.cmplt(Vec2::ZERO);
        let mut start = Vec2::select(back, SIDE - start, start);
        let mut way = way.abs();
        let mut back = IVec2::from(back);
        let mut axes = IVec2::Y;
        if way.y > way.x {
            (start, way, back, axes) = (start.yx(), way.yx(), back.yx(), axes.yx());
        }
        if way.x < SLIVER {
            return None;
        }
        let slope = larger(way.y / way.x, FLATTEST);
        let per_row = slope.recip();
        let at = start.as_ivec2();
        let strides = 1 + axes * CHUNK;
        let whole = |value: f32| (value * (1 << FRACTION) as f32) as i64;
        let run = whole(per_row);
        Some(Self {
            start,
            slope,
            per_row,
            end: start.x + way.x,
            at,
            last: (start + way - SLIVER).as_ivec2().max(at),
            exit: whole(start.x + ((at.y + 1) as f32 - start.y) * per_row),
            run,
            sides: (axes + 2 * back).to_array().map(|side| side as usize),
            widest: u32::MAX >> (CHUNK - 2 - (run >> FRACTION).min(i64::from(CHUNK - 2)) as i32),
            mirror: back.y * (CHUNK - 1),
            origin: back.dot(strides) * CHUNK,
            strides: strides * (1 - 2 * back),
        })
    }

    /// Goes on to its end or to the edge of the patch, row by row. Returns whether it has `need`.
    #[inline]
    fn cross(&mut self, sheet: &Sheet, need: f32) -> bool {
        let most = self.last.min(IVec2::splat(CHUNK - 1));
        let tight =
            |row: i32| sheet.tight[self.sides[0] & 3][((row ^ self.mirror) & (CHUNK - 1)) as usize];
        let IVec2 { x: mut column, y: mut row } = self.at;
        let mut exit = self.exit;
        let edge = i64::from(most.x) << FRACTION;
        loop {
            // Most rows have no tight cell near the line, and are passed at a glance.
            while row < most.y && exit < edge && (tight(row) >> column) & self.widest == 0 {
                column = (exit >> FRACTION) as i32;
                row += 1;
                exit += self.run;
            }
            let leaves = if row < self.last.y { exit >> FRACTION } else { i64::MAX };
            let next = leaves.min(most.x.into()) as i32;
            let cells = tight(row) & (u32::MAX << column) & (u32::MAX >> (CHUNK - 1 - next));
            if !bits(cells.into()).all(|at| self.has_room(sheet, at as i32, row, need)) {
                return false;
            }
            column = next;
            if leaves > most.x.into() {
                column += 1;
                break;
            }
            row += 1;
            exit += self.run;
            if row == CHUNK {
                break;
            }
        }
        self.at = IVec2::new(column, row);
        self.exit = exit;
        true
    }

    /// Moves on to the next patch. Returns the side that it leaves by, and an anchor along that.
    #[inline]
    fn hop(&mut self) -> (usize, usize) {
        let (step, along, [side, other]) = match self.at.x >= CHUNK {
            true => (IVec2::X * CHUNK, self.at.y, self.sides),
            false => (IVec2::Y * CHUNK, self.at.x, [self.sides[1], self.sides[0]]),
        };
        self.at -= step;
        self.last -= step;
        self.start -= step.as_vec2();
        self.end -= step.x as f32;
        self.exit -= i64::from(step.x) << FRACTION;
        (side, (if other < 2 { along } else { CHUNK - along }) as usize)
    }

    /// Whether it has `need` on leaving a cell, and half-way through it.
    #[inline]
    fn has_room(&self, sheet: &Sheet, column: i32, row: i32, need: f32) -> bool {
        let at = self.origin + self.strides.dot(IVec2::new(column, row));
        let clearance = |by: i32| i32::from(sheet.clearances[(at + by) as usize]);
        let IVec2 { x: across, y: down } = self.strides;
        let corners: Vec4 = IVec4::from([0, across, down, across + down].map(clearance)).as_vec4();
        let start = self.start - IVec2::new(column, row).as_vec2();
        let reaches = |edge: f32| start.x + (edge - start.y) * self.per_row;
        let point = |x: f32| Vec2::new(x, start.y + (x - start.x) * self.slope);
        let left = smaller(smaller(reaches(1.0), self.end - column as f32), 1.0);
        let twist = corners.x - corners.y - corners.z + corners.w;
        if twist.abs() <= STRAIGHT {
            let Vec2 { x, y } = point(left);
            return corners.x
                + (corners.y - corners.x + twist * y) * x
                + (corners.z - corners.x) * y
                >= need;
        }
        let entered = larger(larger(reaches(0.0), start.x), 0.0);
        blend(corners, point((entered + left) / 2.0)) >= need && blend(corners, point(left)) >= need
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec3};
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::level::Level;
    use crate::nav::{GridSettings, Terrain, Walker};

    #[test]
    fn sheets_agree_with_following_the_cells() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut boxes = vec![(vec3(-12.0, -1.0, -12.0), vec3(18.0, 0.0, 18.0))];
        // Stairs up to a deck, which lies over their foot's floor within one patch.
        let step =
            |at: f32| (vec3(0.5 + at * 0.4, 0.0, 1.0), vec3(0.9 + at * 0.4, 0.3 + at * 0.3, 3.0));
        boxes.extend((0..10u8).map(|at| step(at.into())));
        boxes.push((vec3(4.5, 2.8, -6.0), vec3(14.0, 3.0, 12.0)));
        for _ in 0..20 {
            let at = vec3(random.random(), 0.0, random.random()) * 30.0 - vec3(12.0, 0.0, 12.0);
            boxes.push((at, at + vec3(0.03, 2.5, random.random_range(0.1..2.0))));
        }
        for (cell_size, radius) in [(0.25, 0.3), (0.25, 0.05), (0.6, 0.3)] {
            let settings = GridSettings { cell_size: Some(cell_size), ..GridSettings::default() };
            let mut terrain =
                Terrain::new(Level::from_boxes(boxes.clone()).unwrap(), &settings).unwrap();
            terrain.shift_origin(vec3(3.3, 0.0, -70.1) * (radius - 0.3)).unwrap();
            let grid = terrain.grid();
            let ground = terrain.network(Walker::new(radius, 1.0)).unwrap().ground(grid);
            let cells = grid.used_slots().flat_map(|slot| grid.cells_of(slot));
            let cells: Vec<_> = cells.filter(|&cell| grid.fits(cell, radius)).collect();
            let mut outcomes = [0; 2];
            for round in 0..6000 {
                // Lines between anchors run along edges and through corners, where rounding decides.
                let [from, to] = [(); 2].map(|()| {
                    let cell = *cells.choose(&mut random).unwrap();
                    let aside = Vec3::new(random.random(), 0.0, random.random()) * cell_size;
                    let near = Corner::near(grid, grid.anchor(cell) + aside, cell);
                    if round % 2 == 0 && near.fits(radius) { near } else { Corner::on(grid, cell) }
                });
                let room = from.room_towards(&to, radius);
                let Some(is_free) = ground.follow(&from, &to, room) else { continue };
                let room = room + if is_free { -0.02 } else { 0.02 };
                let walked = grid.trace(from.cell, from.at.xz(), to.at.xz(), room);
                let arrives = walked.share == 1.0 && grid.is_floor_of(walked.cell, to.at);
                let is_tight = !from.fits(room) || !to.fits(room);
                assert!(
                    is_free == arrives || !is_free && is_tight,
                    "{from:?} to {to:?}: {is_free}"
                );
                outcomes[usize::from(is_free)] += 1;
            }
            assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
        }
    }
}
