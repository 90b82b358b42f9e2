//! Counts work, so that a budget needs no clock and a result depends on no machine.
//!
//! Each weight is about the instructions that the step takes on x86-64, as callgrind counts them.

use std::cell::Cell;

/// A ray or a sweep through the level's tree.
pub(crate) const RAY: u64 = 900;
/// One key of a projectile's forecast, and one pose of a vehicle's.
pub(crate) const KEY: u64 = 5000;
pub(crate) const POSE: u64 = 2500;
/// A tick of a tumbling body that is near a surface.
pub(crate) const TUMBLE: u64 = 3000;
/// A look at whether a vehicle or a player is near a projectile.
pub(crate) const GLANCE: u64 = 15;
/// Learning: a look at a short stretch of a throw, and the figures drawn from all of them.
pub(crate) const SPAN: u64 = 300;
pub(crate) const SUMMARY: u64 = 20_000;

/// Stamping: a tile, a window, a box's pass over a tile, a piece near a blast, a cell near that
/// piece, and a ray among such pieces.
pub(crate) const TILE: u64 = 700;
pub(crate) const INTERVAL: u64 = 20;
pub(crate) const PASS: u64 = 900;
pub(crate) const OCCLUDER: u64 = 600;
pub(crate) const SHADED_CELL: u64 = 250;
pub(crate) const INDEXED_RAY: u64 = 250;

/// Planning: a request for a plan, a step of a rollout, measuring a body against a threat, a label
/// of a timed search, a step from it, each window that those list, and a node of a plain search.
pub(crate) const REQUEST: u64 = 8000;
pub(crate) const ROLLOUT_STEP: u64 = 1000;
pub(crate) const MEETING: u64 = 500;
pub(crate) const EXPANSION: u64 = 2200;
pub(crate) const HOP: u64 = 500;
pub(crate) const WINDOW: u64 = 200;
pub(crate) const ROUTE_NODE: u64 = 700;

/// The work of one job, and how much it may do.
#[derive(Debug)]
pub(crate) struct Meter {
    spent: Cell<u64>,
    allowed: u64,
    /// More, for a matter of life and death.
    reserve: u64,
}

impl Meter {
    pub fn new(allowed: u64) -> Self {
        Self { spent: Cell::new(0), allowed, reserve: 0 }
    }

    pub fn with_reserve(self, reserve: u64) -> Self {
        Self { reserve, ..self }
    }

    pub fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    #[inline]
    pub fn add(&self, work: u64) {
        self.spent.set(self.spent.get() + work);
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Whether the job may do only what is quick.
    pub fn allows_nothing(&self) -> bool {
        self.allowed == 0
    }

    /// Whether a search must pause. One against a hit may use the reserve, but for a share that is
    /// left for polishing what it finds.
    #[inline]
    pub fn stops_search(&self, against_hit: bool) -> bool {
        let more = if against_hit { self.reserve / 4 * 3 } else { 0 };
        self.spent.get() >= self.allowed.saturating_add(more)
    }

    /// What it may still do, with the reserve.
    pub fn left(&self) -> u64 {
        self.allowed.saturating_add(self.reserve).saturating_sub(self.spent.get())
    }

    pub fn is_out(&self) -> bool {
        self.left() == 0
    }
}
