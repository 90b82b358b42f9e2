//! The level from above, as one raster for each floor.

use std::collections::BTreeMap;

use rapier3d::parry::bounding_volume::Aabb;
use serde::{Serialize, Serializer};
use sidestep::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use sidestep::level::{Tile, TileMap};

use crate::scenes::physics::{BODY_HEIGHT, MIN_FLATNESS, Solids, Stage};

/// Most pixels along one side of a mesh's plan.
const MAX_PIXELS: f32 = 480.0;
/// The same for a plan of cells, which needs no survey.
const MAX_CELLS: f32 = 2048.0;
/// The finest pixel, in meters.
const MIN_PIXEL: f32 = 0.125;
/// Floors lie at least this far apart, in meters.
const STORY: f32 = 2.5;
/// A floor's picture reaches this far below its usual height, in meters.
const DIP: f32 = 1.0;
/// A height with less of the walkable area than this is a ledge or a crate, not a floor.
const MIN_FLOOR_SHARE: f32 = 0.03;
/// Heights are counted in bands this tall, in meters.
const BAND: f32 = 0.25;
/// Anything lower than this is a step, not a wall, in meters.
const KNEE: f32 = 0.6;
/// The search for the next surface down starts this far under the last, in meters.
const SKIN: f32 = 0.05;

/// What a pixel shows: an index into the palette's `ground`.
const VOID: u8 = 0;
const BELOW: u8 = 1;
const WALL: u8 = 2;
const FLOOR: u8 = 3;
/// How many lighter shades of `FLOOR` there are, one for each `SHADE_STEP` meters of height.
const SHADES: f32 = 7.0;
const SHADE_STEP: f32 = 0.4;

/// One floor's raster.
#[derive(Clone, Serialize)]
pub(crate) struct Floor {
    /// The height of most of it, in meters.
    pub height: f32,
    /// What lies this high or higher belongs to this floor or one above it.
    pub bottom: f32,
    /// Row after row.
    #[serde(rename = "runs", serialize_with = "as_runs")]
    pub pixels: Vec<u8>,
    /// Each tick on which it changes, and each run of new pixels: its start, length and value.
    changes: Vec<(u32, Vec<[usize; 3]>)>,
}

impl Floor {
    fn new(height: f32, bottom: f32, pixels: Vec<u8>) -> Self {
        Self { height, bottom, pixels, changes: Vec::new() }
    }

    /// Notes how its pixels change on a tick.
    pub(super) fn change(&mut self, tick: u32, before: &[u8], after: &[u8]) {
        let mut runs: Vec<[usize; 3]> = Vec::new();
        for at in (0..after.len()).filter(|&at| before[at] != after[at]) {
            let new = usize::from(after[at]);
            match runs.last_mut() {
                Some([start, length, value]) if *start + *length == at && *value == new => {
                    *length += 1
                }
                _ => runs.push([at, 1, new]),
            }
        }
        if !runs.is_empty() {
            self.changes.push((tick, runs));
        }
    }
}

/// The room that a level's walkable cells take at any time.
#[derive(Default)]
pub(super) struct Extent {
    cell_size: f32,
    corners: Option<(Vec2, Vec2)>,
    /// The most cells that each band of heights has had.
    bands: BTreeMap<i32, usize>,
}

impl Extent {
    pub fn add(&mut self, cell_size: f32, centers: &[Vec3]) {
        self.cell_size = cell_size;
        for at in centers.iter().map(|center| center.xz()) {
            let (low, high) = self.corners.unwrap_or((at, at));
            self.corners = Some((low.min(at), high.max(at)));
        }
        for (band, count) in count_bands(centers.iter().map(|center| center.y)) {
            let most = self.bands.entry(band).or_default();
            *most = count.max(*most);
        }
    }
}

/// All floors, lowest first.
#[derive(Clone, Serialize)]
pub(crate) struct Plan {
    /// The (x, z) of the first pixel's outer corner.
    pub origin: Vec2,
    /// The width of a pixel, in meters.
    pub pixel: f32,
    pub columns: usize,
    pub rows: usize,
    pub floors: Vec<Floor>,
}

impl Plan {
    pub fn new(stage: &Stage) -> Self {
        stage.tiles.as_deref().map_or_else(|| Self::survey(stage), Self::from_tiles)
    }

    /// A plan with no floor yet, with room for all the cells that were measured.
    pub(super) fn blank(extent: &Extent) -> Self {
        let (low, high) = extent.corners.unwrap_or_default();
        let pixel =
            ((high - low).max_element() / MAX_CELLS).max(extent.cell_size).max(f32::EPSILON);
        // A border of one pixel closes the level.
        let origin = low - 1.5 * pixel;
        let last = ((high - origin) / pixel).min(Vec2::splat(MAX_CELLS + 2.0)).as_uvec2();
        let [columns, rows] = (last + 2).to_array().map(|it| it as usize);
        let floor = |height| Floor::new(height, height - DIP, vec![WALL; columns * rows]);
        let floors = floor_heights(&extent.bands).into_iter().map(floor).collect();
        Self { origin, pixel, columns, rows, floors }
    }

    /// Each floor's pixels for these walkable cells. All else is drawn as wall.
    pub(super) fn rasterize(&self, centers: &[Vec3]) -> Vec<Vec<u8>> {
        let mut floors = vec![vec![WALL; self.columns * self.rows]; self.floors.len()];
        for center in centers {
            let own = self.floor_at(center.y);
            let spot = (center.xz() - self.origin) / self.pixel;
            let row = (spot.y as usize).min(self.rows - 1);
            let at = row * self.columns + (spot.x as usize).min(self.columns - 1);
            floors[own][at] = shade(center.y - self.floors[own].height);
            let above = floors[own + 1..].iter_mut().map(|pixels| &mut pixels[at]);
            above.filter(|pixel| **pixel == WALL).for_each(|pixel| *pixel = BELOW);
        }
        floors
    }

    /// The floor that a height belongs to.
    pub fn floor_at(&self, height: f32) -> usize {
        self.floors.iter().rposition(|floor| floor.bottom <= height).unwrap_or(0)
    }

    /// Width and depth, in meters.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.columns as f32, self.rows as f32) * self.pixel
    }

    fn spots(&self) -> impl Iterator<Item = IVec2> + use<> {
        let columns = self.columns as i32;
        (0..self.rows as i32).flat_map(move |z| (0..columns).map(move |x| IVec2::new(x, z)))
    }

    fn from_tiles(tiles: &TileMap) -> Self {
        let pixel = tiles.size();
        let columns = tiles.columns();
        let rows = tiles.rows();
        let mut plan = Self { origin: Vec2::ZERO, pixel, columns, rows, floors: Vec::new() };
        let pixels = plan.spots().map(|at| match tiles.get(at) {
            Tile::Floor => FLOOR,
            Tile::Wall => WALL,
            Tile::Pit => VOID,
            _ => WALL,
        });
        plan.floors.push(Floor::new(0.0, -DIP, pixels.collect()));
        plan
    }

    fn survey(stage: &Stage) -> Self {
        let bounds = stage.solids.bounds();
        let origin = bounds.mins.xz();
        let size = bounds.extents().xz();
        let pixel = (size.max_element() / MAX_PIXELS).max(MIN_PIXEL);
        let [columns, rows] = (size / pixel).ceil().max(Vec2::ONE).to_array().map(|n| n as usize);
        let mut plan = Self { origin, pixel, columns, rows, floors: Vec::new() };
        let spots: Vec<Vec2> =
            plan.spots().map(|at| origin + (at.as_vec2() + 0.5) * pixel).collect();
        let surfaces: Vec<Vec<f32>> = spots.iter().map(|&spot| walkable(stage, spot)).collect();
        let heights = floor_heights(&count_bands(surfaces.iter().flatten().copied()));
        for (index, &height) in heights.iter().enumerate() {
            let bottom = if index == 0 { bounds.mins.y - DIP } else { height - DIP };
            let top = heights.get(index + 1).map_or(f32::MAX, |above| above - DIP);
            let pixels = spots.iter().zip(&surfaces).map(|(&spot, surfaces)| {
                let surface = surfaces.iter().copied().find(|&surface| surface < top);
                let own = surface.filter(|&surface| surface >= bottom);
                match own {
                    _ if is_wall(&stage.solids, spot, own.unwrap_or(height), pixel) => WALL,
                    Some(own) => shade(own - height),
                    None if surface.is_some() => BELOW,
                    None => VOID,
                }
            });
            plan.floors.push(Floor::new(height, bottom, pixels.collect()));
        }
        plan
    }
}

/// The pixel for floor that is `rise` meters above its usual height.
fn shade(rise: f32) -> u8 {
    FLOOR + (rise / SHADE_STEP).round().clamp(0.0, SHADES) as u8
}

/// The heights over a spot at which there is ground that agents can use, highest first.
fn walkable(stage: &Stage, spot: Vec2) -> Vec<f32> {
    let solids = &stage.solids;
    let bounds = stage.solids.bounds();
    let column = Aabb::new(
        Vec3::new(spot.x, bounds.mins.y, spot.y),
        Vec3::new(spot.x, bounds.maxs.y, spot.y),
    );
    let mut heights: Vec<f32> = solids
        .tops(&column)
        .filter(|top| top.flatness >= MIN_FLATNESS)
        .map(|top| top.height)
        .collect();
    heights.sort_by(|a, b| b.total_cmp(a));
    heights.dedup_by(|below, above| *above - *below < SKIN);
    let reach = stage.terrain.grid().cell_size();
    heights.retain(|&height| {
        let feet = Vec3::new(spot.x, height, spot.y);
        // The grid stops a cell short of walls and ledges.
        let around = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
        !solids.contains(feet + Vec3::Y * SKIN)
            && around
                .iter()
                .any(|&side| stage.terrain.grid().clearance_at(feet + side * reach).is_some())
    });
    heights
}

fn is_wall(solids: &Solids, spot: Vec2, ground: f32, pixel: f32) -> bool {
    // Slightly narrow, so that a wall on a pixel's edge does not spill into its neighbor.
    let half = Vec3::new(pixel * 0.499, (BODY_HEIGHT - KNEE) / 2.0, pixel * 0.499);
    solids
        .overlaps(&Aabb::from_half_extents(Vec3::new(spot.x, ground + KNEE + half.y, spot.y), half))
}

fn count_bands(surfaces: impl Iterator<Item = f32>) -> BTreeMap<i32, usize> {
    let mut counts = BTreeMap::new();
    for height in surfaces {
        *counts.entry((height / BAND).round() as i32).or_default() += 1;
    }
    counts
}

/// The most common heights that lie a story apart, lowest first. There is always one.
fn floor_heights(counts: &BTreeMap<i32, usize>) -> Vec<f32> {
    let least = counts.values().sum::<usize>() as f32 * MIN_FLOOR_SHARE;
    let mut bands: Vec<_> =
        counts.iter().map(|(&band, &count)| (band as f32 * BAND, count)).collect();
    bands.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut heights = vec![bands.first().map_or(0.0, |band| band.0)];
    for (height, count) in bands {
        if count as f32 >= least && heights.iter().all(|other| (other - height).abs() >= STORY) {
            heights.push(height);
        }
    }
    heights.sort_by(f32::total_cmp);
    heights
}

/// Writes each run of equal pixels as its value and its length.
fn as_runs<S: Serializer>(pixels: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(pixels.chunk_by(|a, b| a == b).flat_map(|run| [run[0].into(), run.len()]))
}
