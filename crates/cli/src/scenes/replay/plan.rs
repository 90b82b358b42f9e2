//! The level from above, as one raster for each floor.

use std::collections::HashMap;

use rapier3d::parry::bounding_volume::Aabb;
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use sidestep::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use sidestep::level::{Tile, TileMap};

use super::scenery::Scenery;
use super::stories::{Stories, Story};
use crate::scenes::physics::{BODY_HEIGHT, Solids, Stage};

/// Most pixels along one side of a mesh's plan.
const MAX_PIXELS: f32 = 480.0;
/// The same for a plan of cells, which needs no survey.
const MAX_CELLS: f32 = 2048.0;
/// The finest pixel, in meters.
const MIN_PIXEL: f32 = 0.125;
/// Anything lower than this is a step, not a wall, in meters.
const KNEE: f32 = 0.6;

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
    fn new(Story { height, bottom }: Story, pixels: Vec<u8>) -> Self {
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
    stories: Stories,
}

impl Extent {
    pub fn add(&mut self, cell_size: f32, centers: &[Vec3]) {
        self.cell_size = cell_size;
        for at in centers.iter().map(|center| center.xz()) {
            let (low, high) = self.corners.unwrap_or((at, at));
            self.corners = Some((low.min(at), high.max(at)));
        }
        let mut columns: HashMap<IVec2, Vec<f32>> = HashMap::new();
        for center in centers {
            // Twice over, since a center may lie on a whole or a half cell.
            columns
                .entry((center.xz() * 2.0 / cell_size).round().as_ivec2())
                .or_default()
                .push(center.y);
        }
        self.stories.add(columns.values());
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
    pub(super) scenery: Scenery,
}

impl Plan {
    pub fn new(stage: &Stage) -> Self {
        let plan = stage.tiles.as_deref().map_or_else(|| Self::survey(stage), Self::from_tiles);
        Self { scenery: Scenery::of(&stage.solids), ..plan }
    }

    fn empty(origin: Vec2, pixel: f32, columns: usize, rows: usize) -> Self {
        Self { origin, pixel, columns, rows, floors: Vec::new(), scenery: Scenery::default() }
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
        let floor = |story| Floor::new(story, vec![WALL; columns * rows]);
        let floors = extent.stories.all().into_iter().map(floor).collect();
        Self { floors, ..Self::empty(origin, pixel, columns, rows) }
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

    /// The floor of the ground under a point, however high it flies.
    pub fn floor_under(&self, point: Vec3) -> usize {
        let spot = ((point.xz() - self.origin) / self.pixel).floor().as_ivec2();
        let own = self.floor_at(point.y);
        let is_inside =
            (0..self.columns as i32).contains(&spot.x) && (0..self.rows as i32).contains(&spot.y);
        let has_ground = |floor: &Floor| {
            is_inside && floor.pixels[spot.y as usize * self.columns + spot.x as usize] != BELOW
        };
        self.floors[..=own].iter().rposition(has_ground).unwrap_or(own)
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
        let mut plan = Self::empty(Vec2::ZERO, pixel, columns, rows);
        let pixels = plan.spots().map(|at| match tiles.get(at) {
            Tile::Floor => FLOOR,
            Tile::Wall => WALL,
            Tile::Pit => VOID,
            _ => WALL,
        });
        plan.floors.push(Floor::new(Story::at(0.0), pixels.collect()));
        plan
    }

    fn survey(stage: &Stage) -> Self {
        let bounds = stage.solids.bounds();
        let origin = bounds.mins.xz();
        let size = bounds.extents().xz();
        let pixel = (size.max_element() / MAX_PIXELS).max(MIN_PIXEL);
        let [columns, rows] = (size / pixel).ceil().max(Vec2::ONE).to_array().map(|n| n as usize);
        let mut plan = Self::empty(origin, pixel, columns, rows);
        let spots: Vec<Vec2> =
            plan.spots().map(|at| origin + (at.as_vec2() + 0.5) * pixel).collect();
        let surfaces: Vec<Vec<f32>> = spots.par_iter().map(|&spot| stage.floors_at(spot)).collect();
        let mut stories = Stories::default();
        stories.add(&surfaces);
        let stories = stories.all();
        for (index, &Story { height, bottom }) in stories.iter().enumerate() {
            let bottom = if index == 0 { Story::at(bounds.mins.y).bottom } else { bottom };
            let top = stories.get(index + 1).map_or(f32::MAX, |above| above.bottom);
            let pixels = spots.par_iter().zip(&surfaces).map(|(&spot, surfaces)| {
                let surface = surfaces.iter().copied().find(|&surface| surface < top);
                // A ramp that rises into the next floor is no wall.
                let ramp =
                    surfaces.iter().copied().rfind(|it| (top..height + BODY_HEIGHT).contains(it));
                let own = surface.filter(|&surface| surface >= bottom).or(ramp);
                match own {
                    _ if is_wall(&stage.solids, spot, own.unwrap_or(height), pixel) => WALL,
                    Some(own) => shade(own - height),
                    None if surface.is_some() => BELOW,
                    None => VOID,
                }
            });
            plan.floors.push(Floor::new(Story { height, bottom }, pixels.collect()));
        }
        plan
    }
}

/// The pixel for floor that is `rise` meters above its usual height.
fn shade(rise: f32) -> u8 {
    FLOOR + (rise / SHADE_STEP).round().clamp(0.0, SHADES) as u8
}

fn is_wall(solids: &Solids, spot: Vec2, ground: f32, pixel: f32) -> bool {
    // Slightly narrow, so that a wall on a pixel's edge does not spill into its neighbor.
    let half = Vec3::new(pixel * 0.499, (BODY_HEIGHT - KNEE) / 2.0, pixel * 0.499);
    solids
        .overlaps(&Aabb::from_half_extents(Vec3::new(spot.x, ground + KNEE + half.y, spot.y), half))
}

/// Writes each run of equal pixels as its value and its length.
fn as_runs<S: Serializer>(pixels: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(pixels.chunk_by(|a, b| a == b).flat_map(|run| [run[0].into(), run.len()]))
}
