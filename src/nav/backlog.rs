//! The obstacles that have come or gone in a running world, and that the grid does not show yet.
//!
//! They are baked into a copy of the terrain, a step at a time. Its grid and its routes then replace
//! the old ones at once, so that the two always agree.

use std::collections::BTreeMap;
use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use super::bake::Block;
use super::chunk::{CHUNK_COLUMNS, MAX_FLOORS};
use super::grid::MAX_CHUNKS;
use super::saved_edits::{TerrainEdits, damaged, read_part, write_part};
use super::scenery::Placed;
use super::threads::Threads;
use super::{PartId, Terrain, Walker};
use crate::Result;
use crate::util::pause;
use crate::util::work::Meter;

/// An edit is baked at once if so many wait already, or if it and those near it have more pieces
/// times columns than this.
const MAX_WAITING: usize = 256;
const MAX_SIZE: f32 = (1 << 21) as f32;

#[derive(Clone, Debug, Default)]
pub(super) struct Backlog {
    edits: Vec<Unbaked>,
    job: Option<Job>,
}

#[derive(Clone, Debug)]
struct Unbaked {
    id: PartId,
    placed: Placed,
    is_added: bool,
    blocks: Vec<Block>,
}

/// The baking of the first so many `edits`, and how many `steps` of it this terrain has paid for.
#[derive(Clone, Debug)]
struct Job {
    edits: usize,
    steps: usize,
    /// Snapshots share it. One that is behind pays for steps that have been taken already.
    baking: Arc<Mutex<Baking>>,
}

struct Baking {
    steps: Pin<Box<dyn Future<Output = Result<Terrain>> + Send>>,
    meter: Arc<Meter>,
    /// The work of each step so far.
    costs: Vec<u64>,
    result: Option<Result<Terrain>>,
}

impl fmt::Debug for Baking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Baking").field("costs", &self.costs).finish_non_exhaustive()
    }
}

impl Baking {
    /// The work of a step, or `None` past the last.
    fn cost(&mut self, step: usize) -> Option<u64> {
        while self.costs.len() <= step && self.result.is_none() {
            let before = self.meter.spent();
            self.result = pause::step(self.steps.as_mut());
            self.costs.push(self.meter.spent() - before);
        }
        self.costs.get(step).copied()
    }
}

impl Terrain {
    /// Whether the grid and the routes have yet to catch up with an obstacle that was added to a
    /// running [`World`](crate::World), or removed from it. Collision never lags.
    pub fn is_baking(&self) -> bool {
        !self.backlog.edits.is_empty()
    }

    /// Bakes all that [waits](Self::is_baking) in this call.
    pub fn finish_baking(&mut self) {
        self.bake_for(&Meter::unlimited());
    }

    /// Takes one step, and more while the meter allows.
    pub(crate) fn bake_for(&mut self, meter: &Meter) {
        while self.is_baking() {
            let mut job = self.backlog.job.take().unwrap_or_else(|| self.begin_job());
            let mut baking = job.baking.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(work) = baking.cost(job.steps) {
                meter.add(work);
                job.steps += 1;
                drop(baking);
                self.backlog.job = Some(job);
            } else {
                // Only an edit that cannot fail is left waiting.
                if let Some(Ok(baked)) = &baking.result {
                    self.grid = baked.grid.clone();
                    self.networks = baked.networks.clone();
                    self.links.clone_from(&baked.links);
                }
                meter.add(self.copying_work());
                for edit in self.backlog.edits.drain(..job.edits).collect::<Vec<_>>() {
                    self.note_change(edit.placed.bounds(self.shifted()));
                }
            }
            if meter.is_out() {
                break;
            }
        }
    }

    /// Of copying the grid and the routes, or of freeing them.
    fn copying_work(&self) -> u64 {
        const CHUNK_WORK: u64 = 2000;
        CHUNK_WORK * self.grid.chunk_count() as u64
    }

    fn begin_job(&self) -> Job {
        let mut copy = Self { backlog: Backlog::default(), ..self.clone() };
        let mut blocks: Vec<Block> = Vec::new();
        for &block in self.backlog.edits.iter().flat_map(|edit| &edit.blocks) {
            blocks.retain(|&other| other != block);
            blocks.push(block);
        }
        let meter = Arc::new(Meter::unlimited());
        let own_meter = Arc::clone(&meter);
        let steps = Box::pin(async move {
            let chunks = copy.bake_blocks(blocks, None, &own_meter).await?;
            own_meter.add(copy.copying_work());
            copy.install(chunks, &own_meter).await;
            Ok(copy)
        });
        let baking = Baking { steps, meter, costs: Vec::new(), result: None };
        Job { edits: self.backlog.edits.len(), steps: 0, baking: Arc::new(Mutex::new(baking)) }
    }

    /// Whether baking for a level that comes or goes may wait, which it may if that cannot fail.
    /// Otherwise all that waits is baked now.
    pub(super) fn may_wait(&mut self, placed: &Placed, blocks: &[Block]) -> bool {
        let waiting = self.backlog.edits.iter().map(|edit| (&edit.placed, &edit.blocks[..]));
        let all = waiting.chain([(placed, blocks)]);
        let new_chunks: usize = all.clone().flat_map(|it| it.1).map(|it| it.chunks().count()).sum();
        let is_near = |others: &[Block]| {
            others
                .iter()
                .flat_map(|it| it.chunks())
                .any(|at| blocks.iter().any(|it| it.contains(at)))
        };
        // Floors are at least half a body apart.
        let floors_in =
            |it: &Placed| 2.0 * it.level.bounds().extents().y / self.settings().height + 1.0;
        let near = all.filter(|it| is_near(it.1)).map(|it| it.0);
        let new_floors: f32 = near.clone().map(|it| floors_in(it).ceil()).sum();
        let size_of = |it: &Placed| {
            let columns = it.level.bounds().extents().xz() / self.grid.cell_size() + 2.0;
            columns.element_product() * it.level.piece_count() as f32
        };
        let size: f32 = near.map(size_of).sum();
        let old_floors = || {
            let slots =
                blocks.iter().flat_map(|it| it.chunks()).filter_map(|at| self.grid.slot(at));
            let layered =
                slots.map(|it| &self.grid.chunks[it as usize]).filter(|it| it.level.is_none());
            let floors =
                layered.flat_map(|chunk| (0..CHUNK_COLUMNS).map(|it| chunk.column(it).len()));
            floors.fold(1, usize::max)
        };
        let may_wait = self.defers
            && self.backlog.edits.len() < MAX_WAITING
            && size <= MAX_SIZE
            && self.grid.chunk_count() + new_chunks <= MAX_CHUNKS
            && old_floors() as f32 + new_floors <= MAX_FLOORS as f32;
        if !may_wait {
            self.finish_baking();
        }
        may_wait
    }

    pub(super) fn bake_later(
        &mut self,
        id: PartId,
        placed: Placed,
        is_added: bool,
        blocks: Vec<Block>,
    ) {
        self.note_change(placed.bounds(self.shifted()));
        self.backlog.edits.push(Unbaked { id, placed, is_added, blocks });
    }

    /// `None` if nothing waits.
    pub(super) fn saved_backlog(&self) -> Option<SavedBacklog> {
        let Backlog { edits, job } = &self.backlog;
        let save = |it: &Unbaked| Some((it.id, write_part(&it.placed)?, it.is_added));
        self.is_baking().then(|| SavedBacklog {
            edits: edits.iter().filter_map(save).collect(),
            job: job.as_ref().map(|job| (job.edits, job.steps)),
            bodies: self.networks.bodies(),
        })
    }

    /// Makes the edits that waited, on the terrain as it was before them.
    pub(super) fn resume(&mut self, saved: &SavedBacklog) -> Result<()> {
        // Each body's routes take steps of their own.
        self.networks.retain(|network| saved.bodies.contains(&network.body()));
        for &body in &saved.bodies {
            self.networks.get(&self.grid, self.scenery.collision(), body, Threads::One)?;
        }
        self.defers = true;
        for (count, (id, bytes, is_added)) in (1..).zip(&saved.edits) {
            if *is_added {
                self.added.pin(id.0);
                self.bake_in(read_part(bytes, self.grid.cell_size())?)?;
            } else {
                self.remove_part(*id)?;
            }
            if let Some((_, steps)) = saved.job.filter(|job| job.0 == count && self.is_baking()) {
                let job = Job { steps, ..self.begin_job() };
                let mut baking = job.baking.lock().unwrap_or_else(PoisonError::into_inner);
                steps.checked_sub(1).map(|last| baking.cost(last));
                drop(baking);
                self.backlog.job = Some(job);
            }
        }
        self.defers = false;
        Ok(())
    }
}

/// A backlog, as the exact part of a save holds it.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedBacklog {
    /// Each part, and whether it was added.
    edits: Vec<(PartId, Vec<u8>, bool)>,
    job: Option<(usize, usize)>,
    bodies: Vec<Walker>,
}

impl SavedBacklog {
    /// The edits that the grid shows, given all of them.
    pub(super) fn baked(&self, all: &TerrainEdits) -> Result<TerrainEdits> {
        let (mut parts, next): (BTreeMap<_, _>, u64) = all.parts.clone().into();
        for (id, bytes, is_added) in self.edits.iter().rev() {
            let was_there =
                if *is_added { parts.remove(&id.0) } else { parts.insert(id.0, bytes.clone()) };
            if was_there.is_some() != *is_added || id.0 >= next {
                return Err(damaged());
            }
        }
        Ok(TerrainEdits { parts: (parts, next).into(), ..all.clone() })
    }
}
