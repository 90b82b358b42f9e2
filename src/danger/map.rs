//! Keeps every threat's windows, and finds those of a place.

use educe::Educe;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::geometry::Stamper;
use super::hazard::Hazard;
use super::listing::square_of;
use super::raster::{Interval, Stamping, locate};
use super::stamp::Stamp;
use super::subject::Coverage;
use super::tiles::TileIndex;
use crate::nav::{Grid, Terrain};
use crate::util::ids::{Id, Slots};
use crate::util::math2d::Bounds;
use crate::util::work::Meter;
use crate::{Error, Result, ThreatId};

/// Feet belong to a floor from this far below it to this far above, in meters. Floors are at
/// least a body's height apart, so no feet belong to two.
const ON_FLOOR: std::ops::Range<f32> = -0.6..1.2;

/// A span of time in which a threat may reach a place, for the map's largest subject.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Window {
    /// The threat.
    pub threat: ThreatId,
    /// When it begins, in seconds from now.
    pub from: f32,
    /// When it ends, in seconds from now.
    pub until: f32,
}

/// Where and when each cell is dangerous. It needs no [`World`](crate::World).
///
/// It has no clock: calls take `now`, in seconds on any clock of the caller's. Always pass the same
/// terrain, and [`set`](Self::set) a threat again when the level changes within its reach.
#[derive(Educe)]
#[educe(Clone)]
pub struct DangerMap {
    coverage: Coverage,
    /// Hands out ids for [`Self::add`]. A world stamps under its own ids instead.
    pub(super) ids: Slots<ThreatId, ()>,
    /// By the index of the threat's id.
    stamps: Vec<Stamp>,
    /// Where the windows of sweeps are, and the squares of all that is listed.
    tiles: TileIndex,
    squares: TileIndex,
    /// The patches that the stamps have room for.
    room: usize,
    stamper: Stamper,
}

impl DangerMap {
    /// An empty map for bodies up to `coverage`.
    pub fn new(coverage: Coverage) -> Result<Self> {
        coverage.check()?;
        Ok(Self {
            coverage,
            ids: Slots::default(),
            stamps: Vec::new(),
            tiles: TileIndex::new(),
            squares: TileIndex::new(),
            room: 0,
            stamper: Stamper::default(),
        })
    }

    /// The bodies that the map is stamped for.
    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// Stamps a new threat. It stays until it is removed.
    pub fn add(
        &mut self,
        terrain: &Terrain,
        now: f64,
        hazard: impl Into<Hazard>,
    ) -> Result<ThreatId> {
        let hazard = hazard.into();
        check_clock(now).and(hazard.check(terrain.grid()))?;
        let threat = self.ids.insert(())?;
        self.stamp(terrain, now, threat, hazard);
        Ok(threat)
    }

    /// Replaces a threat's hazard, touching only the cells of the old one and the new one.
    pub fn set(
        &mut self,
        terrain: &Terrain,
        now: f64,
        threat: ThreatId,
        hazard: impl Into<Hazard>,
    ) -> Result<()> {
        let hazard = hazard.into();
        self.ids.get(threat)?;
        check_clock(now).and(hazard.check(terrain.grid()))?;
        self.stamp(terrain, now, threat, hazard);
        Ok(())
    }

    /// Removes a threat, touching only its own cells.
    pub fn remove(&mut self, threat: ThreatId) -> Result<()> {
        self.ids.remove(threat)?;
        self.take(threat);
        Ok(())
    }

    /// Takes effect on each threat when it is next stamped.
    pub(crate) fn set_coverage(&mut self, coverage: Coverage) {
        self.coverage = coverage;
    }

    /// A hazard that has left the limits of the world gets no windows.
    pub(crate) fn stamp(
        &mut self,
        terrain: &Terrain,
        start: f64,
        threat: ThreatId,
        hazard: Hazard,
    ) {
        let mut stamp = self.take(threat);
        stamp.hazard = hazard;
        stamp.start = start;
        let job = Stamping { terrain, coverage: &self.coverage, meter: &Meter::unlimited() };
        stamp.draw(&job, &mut self.stamper);
        self.put(threat, stamp);
    }

    /// Makes room for as many patches as the stamps have room for.
    pub(crate) fn reserve(&mut self) {
        self.tiles.reserve(self.room);
        self.squares.reserve(self.room);
    }

    /// Puts a stamp on the map, for a threat that has none there.
    pub(crate) fn put(&mut self, threat: ThreatId, stamp: Stamp) {
        if self.stamps.len() <= threat.index() {
            self.stamps.resize_with(threat.index() + 1, Stamp::default);
        }
        debug_assert!(self.stamps[threat.index()].raster.patches.is_empty(), "stamped twice");
        self.room += stamp.raster.patches.capacity();
        let index = self.index_for(&stamp);
        stamp.raster.patches.iter().for_each(|&patch| index.add(threat, patch));
        self.stamps[threat.index()] = Stamp { threat: Some(threat), ..stamp };
    }

    /// Takes a threat's stamp off the map.
    pub(crate) fn take(&mut self, threat: ThreatId) -> Stamp {
        let stamp = self.stamps.get_mut(threat.index()).map(std::mem::take).unwrap_or_default();
        self.room = self.room.saturating_sub(stamp.raster.patches.capacity());
        let index = self.index_for(&stamp);
        stamp.raster.patches.iter().for_each(|patch| index.remove(threat, patch.tile));
        stamp
    }

    fn index_for(&mut self, stamp: &Stamp) -> &mut TileIndex {
        if stamp.is_listed() { &mut self.squares } else { &mut self.tiles }
    }

    /// The ground that a threat's windows lie on.
    pub(crate) fn bounds(&self, threat: ThreatId) -> Bounds {
        self.stamp_of(threat).map_or_else(Bounds::default, |stamp| stamp.bounds)
    }

    /// The ground on which a change of the level could change a threat's windows.
    pub(crate) fn reach(&self, threat: ThreatId) -> Bounds {
        self.stamp_of(threat).map_or_else(Bounds::default, |it| it.hazard.reach().union(it.bounds))
    }

    /// A threat's hazard, and the clock's time when the hazard's own time is zero.
    pub(crate) fn hazard(&self, threat: ThreatId) -> Option<(&Hazard, f64)> {
        self.stamp_of(threat).map(|stamp| (&stamp.hazard, stamp.start))
    }

    /// Whether a threat has a window under a pair of feet, walls aside.
    pub(crate) fn has_window(&self, grid: &Grid, threat: ThreatId, feet: Vec3) -> bool {
        if let Some(stamp) = self.stamp_of(threat).filter(|it| it.is_listed()) {
            return stamp.reaches(grid, feet, &self.coverage.largest);
        }
        let is_it = |other| (other == threat).then_some(());
        self.intervals(Self::column_of(grid, feet), feet.y, is_it).next().is_some()
    }

    /// See [`Stamp::lane`].
    pub(crate) fn lane(&self, threat: ThreatId) -> Option<(Vec2, Vec2, f32)> {
        self.stamp_of(threat)?.lane
    }

    /// Seconds until a threat can hurt no more.
    #[inline]
    pub(crate) fn time_left(&self, threat: ThreatId, now: f64) -> Option<f32> {
        self.stamp_of(threat).map(|stamp| (stamp.start - now) as f32 + stamp.span.1)
    }

    pub(super) fn stamps(&self) -> &[Stamp] {
        &self.stamps
    }

    /// Whether feet are on a floor, so that the windows of their cell tell their danger.
    #[inline]
    pub(super) fn is_on_floor(grid: &Grid, feet: Vec3) -> bool {
        grid.floor_at(feet).is_some_and(|floor| ON_FLOOR.contains(&(feet.y - floor)))
    }

    pub(super) fn stamp_of(&self, threat: ThreatId) -> Option<&Stamp> {
        self.stamps.get(threat.index())
    }

    /// The stamps that are listed in a column.
    #[inline(always)]
    pub(super) fn listed(&self, column: IVec2) -> impl Iterator<Item = (ThreatId, &Stamp)> {
        let (tile, bit) = locate(square_of(column));
        let entries = self.squares.on(tile).filter(move |entry| entry.patch.columns & bit != 0);
        entries.map(|entry| (entry.threat, &self.stamps[entry.threat.index()]))
    }

    /// The intervals that concern feet at height `y` in a column, of the threats that `heed` makes
    /// something of.
    #[inline(always)]
    pub(super) fn intervals<T>(
        &self,
        column: IVec2,
        y: f32,
        heed: impl Fn(ThreatId) -> Option<T>,
    ) -> impl Iterator<Item = (T, &Stamp, &Interval)> {
        let (tile, bit) = locate(column);
        let mut entries = self.tiles.on(tile).filter(move |entry| entry.patch.columns & bit != 0);
        std::iter::from_fn(move || {
            entries.find_map(|entry| {
                let heeded = heed(entry.threat)?;
                let stamp = &self.stamps[entry.threat.index()];
                let interval = entry.patch.interval(bit, &stamp.raster);
                ON_FLOOR.contains(&(y - interval.floor)).then_some((heeded, stamp, interval))
            })
        })
    }

    #[inline]
    pub(super) fn column_of(grid: &Grid, feet: Vec3) -> IVec2 {
        // An anchor belongs to its own cell, whichever way its coordinates were rounded.
        grid.column_at(feet.xz() + grid.cell_size() * 1e-3)
    }
}

pub(super) fn check_clock(now: f64) -> Result<()> {
    // The span between two such times still fits an `f32` when squared.
    if now.abs() <= 1e15 {
        return Ok(());
    }
    Err(Error::invalid("now", format!("must be finite and within ±10¹⁵ s, not {now}")))
}
