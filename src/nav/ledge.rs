//! Finds the ledges that a body can drop from or climb, and makes links of them.

use std::collections::BTreeMap;
use std::f32::consts::SQRT_2;

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::chunk::{self, CHUNK, CHUNK_BITS, SIDES};
use super::link::LinkEnd;
use super::threads::Threads;
use super::{CellId, Grid, Link, LinkId, Walker};
use crate::level::Collision;
use crate::util::math2d::{self, rectangle};
use crate::util::work::{self, Meter};

/// In m/s².
pub(crate) const GRAVITY: f32 = 9.81;
/// Floors that are closer than this are not parted by a ledge, in meters.
const LOWEST: f32 = 0.2;
/// The links along one ledge are about this far apart, in meters.
const SPACING: f32 = 2.5;
/// The face of a ledge may lean out this far, in meters.
const LEAN: f32 = 0.5;
/// A body's way is checked for walls and railings from this height over the ledge, and to this one.
const ANKLES: f32 = 0.1;
const SHOULDERS: f32 = 1.5;
/// A body may brush a wall by this share of its radius.
const BRUSH: f32 = 0.1;
/// The floor is looked for this often between the two ends, in meters.
const WIDEST_CRACK: f32 = 0.15;
/// Finding a link takes about this many rays, with those for the ledges that have none.
const LEDGE_RAYS: u64 = 60;
/// A climb takes this many seconds, and this many more for each meter.
const CLIMB_SECONDS: (f32, f32) = (0.4, 0.6);

/// Whether a body can walk straight out from `brink` and fall to `landing`, with no wall in the way
/// and no pit between the two floors.
pub(crate) fn is_open_drop(level: &dyn Collision, brink: Vec3, landing: Vec3, radius: f32) -> bool {
    let radius = radius * (1.0 - BRUSH);
    let over = landing.with_y(brink.y);
    let lowest = ANKLES + radius;
    let heights =
        [lowest, lowest.midpoint(SHOULDERS), SHOULDERS - radius].map(|up| Vec3::Y * up.max(lowest));
    let is_free = |from, to| level.sweep(from, to, radius).is_none();
    let samples = (brink.distance(over) / WIDEST_CRACK).ceil();
    let has_floor = |sample: u32| {
        let point = brink.lerp(over, sample as f32 / samples) + Vec3::Y * ANKLES;
        !level.sight(point, point.with_y(landing.y - LOWEST))
    };
    heights.iter().all(|&up| is_free(brink + up, over + up))
        && is_free(
            over + heights[0],
            landing + Vec3::Y * (lowest + radius).min(brink.y - landing.y + lowest),
        )
        && (1..samples as u32).all(has_floor)
}

#[derive(Clone, Debug)]
struct LedgeLink {
    link: Link,
    /// Those at its start and its end, and their chunks.
    cells: [CellId; 2],
    chunks: [IVec2; 2],
}

/// The drops and climbs of one kind of body.
#[derive(Clone, Debug, Default)]
pub(super) struct Ledges {
    /// The ids of one chunk's ledges are next to each other.
    links: BTreeMap<LinkId, LedgeLink>,
    ends: FxHashMap<CellId, Vec<LinkEnd>>,
}

impl Ledges {
    pub fn get(&self, id: LinkId) -> Option<&Link> {
        self.links.get(&id).map(|it| &it.link)
    }

    pub fn iter(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.links.iter().map(|(&id, it)| (id, &it.link))
    }

    #[inline]
    pub fn ends_at(&self, cell: CellId) -> &[LinkEnd] {
        self.ends.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// Looks again around the chunks that have `changed`, and adds to them those where a link has
    /// come or gone.
    pub async fn renew(
        &mut self,
        grid: &Grid,
        level: &dyn Collision,
        body: Walker,
        changed: &mut Vec<IVec2>,
        threads: Threads,
        meter: &Meter,
    ) {
        if body.drop.max(body.climb) < LOWEST {
            return;
        }
        let reach = longest_span(grid, body) / CHUNK + 1;
        let mut near: Vec<_> =
            changed.iter().flat_map(|&at| rectangle(at - reach, at + reach)).collect();
        near.sort_unstable_by_key(IVec2::to_array);
        near.dedup();
        // The old ones all go first, since the cells that they name may now be others.
        let old: Vec<_> = near.iter().map(|&at| self.forget(at)).collect();
        let look = |(): &mut (), &at: &IVec2| {
            let Some(slot) = grid.slot(at) else { return (Vec::new(), 0) };
            let found = find(grid, level, body, slot);
            let cells = grid.chunks[slot as usize].cells.len() as u64;
            let work = work::LEDGE_CELL * cells + LEDGE_RAYS * work::RAY * found.len() as u64;
            (found, work)
        };
        for (new, old) in threads.in_steps(&near, meter, look).await.into_iter().zip(old) {
            let is_same =
                |(a, b): (&(LinkId, LedgeLink), &(LinkId, LedgeLink))| a.1.link == b.1.link;
            if old.len() != new.len() || !old.iter().zip(&new).all(is_same) {
                changed.extend(old.iter().chain(&new).flat_map(|it| it.1.chunks));
            }
            new.into_iter().for_each(|(id, ledge)| self.insert(id, ledge));
        }
    }

    /// Puts the links on their cells again, after the origin has moved.
    pub fn follow_shift(&mut self, grid: &Grid) {
        self.ends.clear();
        for (id, mut ledge) in std::mem::take(&mut self.links) {
            [ledge.link.start, ledge.link.end] = ledge.cells.map(|cell| grid.anchor(cell));
            self.insert(id, ledge);
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.links.len() * (size_of::<(LinkId, LedgeLink)>() + 2 * size_of::<LinkEnd>())
            + self.ends.capacity() * size_of::<(CellId, Vec<LinkEnd>)>()
    }

    fn insert(&mut self, id: LinkId, ledge: LedgeLink) {
        for (cell, end) in LinkEnd::both(id, &ledge.link, ledge.cells) {
            let ends = self.ends.entry(cell).or_default();
            ends.reserve_exact(1);
            ends.push(end);
            ends.sort_by_key(|end| end.step.id);
        }
        self.links.insert(id, ledge);
    }

    fn forget(&mut self, at: IVec2) -> Vec<(LinkId, LedgeLink)> {
        let first = first_id(at);
        let ids = LinkId(first)..=LinkId(first | ((1 << LOCAL_BITS) - 1));
        let gone: Vec<_> = self.links.extract_if(ids, |_, _| true).collect();
        for (id, ledge) in &gone {
            ledge.cells.iter().for_each(|&cell| LinkEnd::remove(&mut self.ends, cell, *id));
        }
        gone
    }
}

/// An id is a flag, 18 bits for each of the chunk's x and z, and these for the rest.
const LOCAL_BITS: u32 = 27;

fn first_id(chunk: IVec2) -> u64 {
    let [x, z] = chunk.to_array().map(|it| u64::from(it as u32) & 0x3_FFFF);
    LinkId::LEDGE | (x << 18 | z) << LOCAL_BITS
}

/// It depends only on the ledge and the body's radius, so it outlasts saves and edits.
fn id_of(grid: &Grid, top: CellId, side: usize, radius: f32, climbs: bool) -> LinkId {
    let (column, floor) = grid.name_of(top);
    let cell = (chunk::number(column) as u64) << 6 | u64::from(floor);
    let size = (radius * Walker::RADII_PER_METER).round() as u64;
    LinkId(
        first_id(column >> CHUNK_BITS)
            | cell << 9
            | (side as u64) << 7
            | size << 1
            | u64::from(climbs),
    )
}

/// In cells. A body stands its radius from the ledge at both ends, and further where it is aslant.
fn longest_span(grid: &Grid, body: Walker) -> i32 {
    ((2.0 * SQRT_2 * body.radius + LEAN) / grid.cell_size()).ceil() as i32 + 1
}

/// The links of the ledges whose tops are in one chunk, in the order of their ids.
fn find(grid: &Grid, level: &dyn Collision, body: Walker, slot: u32) -> Vec<(LinkId, LedgeLink)> {
    let span = longest_span(grid, body);
    let mut found = Vec::new();
    if grid.is_flat_around(grid.chunks[slot as usize].at, span / CHUNK + 1) {
        return found;
    }
    let mut taken: Vec<[Vec3; 2]> = Vec::new();
    let is_rim = |cell| {
        grid.fits(cell, body.radius) && !grid.fits(cell, body.radius + 1.5 * grid.cell_size())
    };
    for top in grid.cells_of(slot).filter(|&cell| is_rim(cell)) {
        for side in 0..4 {
            let Some(bottom) = landing(grid, body, top, side, span) else { continue };
            let ends = [top, bottom].map(|cell| grid.anchor(cell));
            let is_near = |a: Vec3, b: Vec3| {
                a.xz().distance(b.xz()) < SPACING && (a.y - b.y).abs() < LOWEST * 2.0
            };
            let way = |[from, to]: [Vec3; 2]| math2d::lift((to - from).xz(), 0.0);
            let serves = |other: &[Vec3; 2]| {
                is_near(other[0], ends[0])
                    && is_near(other[1], ends[1])
                    && way(*other).dot(way(ends)) >= 0.0
            };
            if taken.iter().any(serves) || !is_open_drop(level, ends[0], ends[1], body.radius) {
                continue;
            }
            taken.push(ends);
            let height = ends[0].y - ends[1].y;
            for (climbs, most) in [(false, body.drop), (true, body.climb)] {
                if height <= most + Walker::LEDGE_TOLERANCE {
                    let cells = if climbs { [bottom, top] } else { [top, bottom] };
                    found.push((
                        id_of(grid, top, side, body.radius, climbs),
                        link(grid, body, cells),
                    ));
                }
            }
        }
    }
    found
}

/// The first cell with room that lies below the rim of a floor, straight out across one side.
fn landing(grid: &Grid, body: Walker, top: CellId, side: usize, span: i32) -> Option<CellId> {
    if grid.beside(top, side).is_some_and(|next| grid.fits(next, body.radius)) {
        return None;
    }
    let height = grid.height(top);
    let first = (1..=span).find_map(|step| {
        let mut cells = grid.cells_in(grid.column(top) + SIDES[side] * step);
        cells
            .rfind(|&cell| grid.height(cell) < height + LOWEST)
            .filter(|&cell| grid.fits(cell, body.radius))
    })?;
    let most = body.drop.max(body.climb) + Walker::LEDGE_TOLERANCE;
    (LOWEST..=most).contains(&(height - grid.height(first))).then_some(first)
}

fn link(grid: &Grid, body: Walker, cells: [CellId; 2]) -> LedgeLink {
    let [start, end] = cells.map(|cell| grid.anchor(cell));
    let (tag, duration) = if end.y > start.y {
        (Link::CLIMB, CLIMB_SECONDS.0 + CLIMB_SECONDS.1 * (end.y - start.y))
    } else {
        // A body that walks evenly is at the edge halfway, and then lands as it gets to the end.
        (Link::DROP, 2.0 * (2.0 * (start.y - end.y) / GRAVITY).sqrt())
    };
    let link = Link {
        max_radius: body.radius,
        tag: tag.to_owned(),
        ..Link::one_way(start, end, duration)
    };
    LedgeLink { link, cells, chunks: cells.map(|cell| grid.chunks[cell.slot()].at) }
}
