//! Counts work, so that a budget needs no clock and a result depends on no machine.
//!
//! Each weight is about the instructions that the step takes on x86-64, as callgrind counts them.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// A ray or a sweep through the level's tree.
pub(crate) const RAY: u64 = 900;
/// One key of a projectile's forecast, and one pose of a vehicle's.
pub(crate) const KEY: u64 = 2000;
pub(crate) const POSE: u64 = 2500;
/// A projectile's sweep, and a tick of its solver for each plane that it is near.
pub(crate) const SWEEP: u64 = 1800;
pub(crate) const CONTACT: u64 = 3000;
/// A look at whether one thing is near another.
pub(crate) const GLANCE: u64 = 15;
/// Learning: a look at a short stretch of a throw, and the figures drawn from all of them.
pub(crate) const SPAN: u64 = 300;
pub(crate) const SUMMARY: u64 = 20_000;

/// A ray that is counted step by step: its start, a node of the tree, and a piece.
pub(crate) const SIGHT: u64 = 200;
pub(crate) const NODE: u64 = 60;
pub(crate) const PIECE: u64 = 110;

/// Stamping: a tile, a window, and a box's pass over a tile.
pub(crate) const TILE: u64 = 700;
pub(crate) const INTERVAL: u64 = 20;
pub(crate) const PASS: u64 = 1500;

/// Planning: a request for a plan, a step of a rollout, measuring a body against a threat, a label
/// of a timed search, a step from it, each window that those list, and a node of a plain search.
pub(crate) const REQUEST: u64 = 8000;
pub(crate) const ROLLOUT_STEP: u64 = 700;
pub(crate) const MEETING: u64 = 600;
pub(crate) const EXPANSION: u64 = 2200;
pub(crate) const HOP: u64 = 500;
pub(crate) const WINDOW: u64 = 250;
pub(crate) const ROUTE_NODE: u64 = 700;
/// A look at how far off a threat is, and the drawing of its outline at one moment.
pub(crate) const OUTLINE: u64 = 1000;
pub(crate) const GLANCE_AT_THREAT: u64 = 110;

/// Baking: gathering a triangle, cutting it, a piece of it over one square, and a place to stand.
pub(crate) const FACE: u64 = 500;
pub(crate) const FRAGMENT: u64 = 100;
pub(crate) const SPOT: u64 = 250;
/// Mending routes: a cell of a chunk whose ledges are looked for, a pair of its gates, and a gate
/// of the whole graph.
pub(crate) const LEDGE_CELL: u64 = 300;
pub(crate) const CROSSING: u64 = 6000;
pub(crate) const GATE: u64 = 300;

/// The work of one job, and how much it may do.
#[derive(Debug)]
pub(crate) struct Meter {
    /// Only one thread counts. It is atomic so that a view which holds a meter can be shared.
    spent: AtomicU64,
    /// What a search may use up. Steps that cannot pause are cut short at the `limit`.
    allowed: u64,
    limit: u64,
}

impl Meter {
    pub fn new(allowed: u64) -> Self {
        Self { spent: AtomicU64::new(0), allowed, limit: allowed }
    }

    pub fn with_limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    pub fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    #[inline]
    pub fn add(&self, work: u64) {
        self.spent.store(self.spent() + work, Relaxed);
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// Whether the job may do only what is quick.
    pub fn allows_nothing(&self) -> bool {
        self.allowed == 0
    }

    /// Whether a search must pause. A quarter is left for polishing what it finds.
    #[inline]
    pub fn stops_search(&self) -> bool {
        self.spent() >= self.allowed / 4 * 3
    }

    /// What it may still do.
    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent())
    }

    /// Whether the job must make do with the best that it has tried.
    #[inline]
    pub fn is_at_limit(&self) -> bool {
        self.spent() >= self.limit
    }

    /// Whether the job has used some share of its limit.
    #[inline]
    pub fn has_used(&self, share: f32) -> bool {
        self.spent() as f32 >= self.limit as f32 * share
    }

    pub fn is_out(&self) -> bool {
        self.left() == 0
    }
}
