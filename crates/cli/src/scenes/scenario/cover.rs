//! The order `take_cover`, and the simulator's own judgment of it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sidestep::glam::Vec3;
use sidestep::position::PositionQuery;

use super::Read;
use crate::scenes::physics::{Body, Car, Solids, Stage, Stance, is_in_sight};

/// The farthest that the library looks, in meters.
const FARTHEST: f32 = 100.0;
/// A body comes to rest up to this many meters from its place.
const STOPPING_ERROR: f32 = 0.05;

/// Go to a place that is hidden from some points and has others in sight, and stay there.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct TakeCover {
    /// None of these may see its chest or its head.
    pub from: Vec<Vec3>,
    /// Its head must be in sight of all of these.
    #[serde(default)]
    pub sees: Vec<Vec3>,
    /// The farthest that the place may be from its start, in meters.
    pub within: f32,
    /// The position query that chooses: a shipped name or a path. By default it is `cover`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    /// That query and its file, if it has been read from one.
    #[serde(skip)]
    loaded: Option<(PathBuf, PositionQuery)>,
}

impl TakeCover {
    /// With the query `cover`.
    pub fn new(from: &[Vec3], sees: &[Vec3], within: f32) -> Self {
        Self { from: from.to_vec(), sees: sees.to_vec(), within, query: None, loaded: None }
    }

    /// Reads its query if that is a file.
    pub(super) fn load(&mut self, folder: &Path, read: Read) -> Result<()> {
        let is_shipped = |name: &&String| PositionQuery::shipped_names().any(|it| it == *name);
        let Some(name) = self.query.as_ref().filter(|name| !is_shipped(name)) else {
            return Ok(());
        };
        let path = folder.join(name.replace('\\', "/"));
        // An editor may have a file that is not yet saved.
        let exists = |it: &PathBuf| it.is_file() || read(it).is_ok();
        if let Some(file) = [path.with_added_extension("ron"), path].into_iter().find(exists) {
            let query =
                PositionQuery::parse(&read(&file)?).map_err(|error| error.in_file(&file))?;
            self.loaded = Some((file, query));
        }
        Ok(())
    }

    /// The file of its query, unless that is a shipped one.
    pub fn file(&self) -> Option<&Path> {
        self.loaded.as_ref().map(|it| it.0.as_path())
    }

    /// Its query, for places within its reach.
    pub fn query(&self) -> Result<PositionQuery> {
        let shipped = || PositionQuery::shipped(self.query.as_deref().unwrap_or("cover"));
        let query = self.loaded.as_ref().map_or_else(shipped, |it| Ok(it.1.clone()))?;
        Ok(query.within((self.within - STOPPING_ERROR).clamp(0.0, FARTHEST))?)
    }

    /// Whether a body that began at `start` has the cover and the sight that it was ordered to.
    pub fn is_met(
        &self,
        start: Vec3,
        body: &Body,
        stance: Stance,
        solids: &Solids,
        cars: &[Option<Car>],
    ) -> bool {
        body.position.distance(start) <= self.within
            && self.sees.iter().all(|&it| is_in_sight(it, body.head(stance), solids, cars))
            && !self.from.iter().any(|&it| body.is_seen(stance, it, solids, cars))
    }

    /// The nearest place that will do for a body that stands, found by testing every cell.
    pub fn nearest(&self, stage: &Stage, body: &Body) -> Option<Vec3> {
        let (start, Body { build, .. }) = (body.position, body);
        let grid = stage.terrain.grid();
        let to_corner = Vec3::new(-0.5, 0.0, -0.5) * grid.cell_size();
        let roomy =
            grid.cells().filter(|it| it.clearance >= build.radius).map(|it| it.center + to_corner);
        let mut places: Vec<Vec3> = roomy.filter(|it| it.distance(start) <= self.within).collect();
        // The grid promises no order.
        places.sort_by_key(|it| (it.distance(start).to_bits(), it.to_array().map(f32::to_bits)));
        let on_ground = places.into_iter().filter_map(|place| {
            Some(place.with_y(
                stage.solids.ground(place + Vec3::Y * build.step, 2.0 * build.step)?.height,
            ))
        });
        on_ground.into_iter().find(|&place| {
            self.is_met(start, &body.at(place), Stance::Upright, &stage.solids, &[])
                && stage.terrain.reachable(start, place, build.radius) == Ok(true)
        })
    }
}
