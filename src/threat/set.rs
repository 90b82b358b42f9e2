//! A world's threats, and the danger map that they are stamped on.

use educe::Educe;
use glam::Vec3;

use super::impact::BodyInTheWay;
use super::info::ThreatIndex;
use super::model::TrackContext;
use super::tracker::Tracker;
use super::{Lessons, Model, Solids, Threat, Watches};
use crate::danger::{Coverage, DangerMap, Stamper, Stamping, Subject};
use crate::nav::{Grid, ObstacleSet, Terrain};
use crate::predict::ThreatKind;
use crate::util::ids::{Id, Slots};
use crate::util::math2d::Bounds;
use crate::util::work::Meter;
use crate::{Error, Result, ThreatId};

/// How long a threat that is over or removed can still be explained, in seconds.
pub(crate) const EXPLAINED_FOR: f64 = 10.0;
/// Vehicles are forecast at least this far ahead, and this much beyond any look-ahead, in seconds.
const LEAST_HORIZON: f32 = 3.0;
const HORIZON_SLACK: f32 = 1.0;

/// Room is set aside for so many boxes of each threat.
const USUAL_BOXES: usize = 4;

#[derive(Educe)]
#[educe(Clone)]
pub(crate) struct Threats {
    pub trackers: Slots<ThreatId, Tracker>,
    pub map: DangerMap,
    pub index: ThreatIndex,
    /// The boxes of those that stand still.
    pub obstacles: ObstacleSet,
    /// How far ahead to forecast what never ends, in seconds.
    pub horizon: f32,
    pub lessons: Lessons,
    pub watches: Watches,
    pub solids: Solids,
}

impl Threats {
    pub fn new(trackers: Slots<ThreatId, Tracker>, coverage: Coverage) -> Result<Self> {
        let map = DangerMap::new(coverage)?;
        Ok(Self {
            trackers,
            map,
            index: ThreatIndex::default(),
            obstacles: ObstacleSet::default(),
            horizon: LEAST_HORIZON,
            lessons: Lessons::default(),
            watches: Watches::default(),
            solids: Solids::default(),
        })
    }

    /// The model of a threat that has not been removed.
    pub fn model(&self, id: ThreatId) -> Option<&Model> {
        self.trackers.find(id)?.model.as_ref()
    }

    /// Those that have not been removed, in order.
    pub fn ids(&self) -> impl Iterator<Item = ThreatId> {
        self.trackers.iter().filter(|it| it.1.model.is_some()).map(|it| it.0)
    }

    /// A threat that has not been removed.
    #[inline]
    pub fn live_mut(&mut self, id: ThreatId) -> Result<&mut Tracker> {
        let tracker = self.trackers.get_mut(id)?;
        tracker.model.is_some().then_some(tracker).ok_or(Error::UnknownId { what: ThreatId::WHAT })
    }

    pub fn add(&mut self, threat: Threat, grid: &Grid, now: f64) -> Result<ThreatId> {
        threat.definition.check(grid)?;
        let id = self.trackers.insert(Tracker::new(threat, now))?;
        self.enroll(id, true);
        self.reserve(id, grid);
        Ok(id)
    }

    pub fn replace(&mut self, id: ThreatId, threat: Threat, grid: &Grid) -> Result<()> {
        threat.definition.check(grid)?;
        self.live_mut(id)?.define(threat);
        self.enroll(id, false);
        self.reserve(id, grid);
        Ok(())
    }

    pub fn retune(&mut self, id: ThreatId, kind: &ThreatKind) -> Result<()> {
        let tracker = self.live_mut(id)?;
        tracker.model.iter_mut().try_for_each(|model| model.get_mut().retune(kind))?;
        tracker.stale = true;
        self.enroll(id, false);
        Ok(())
    }

    /// Finds a threat's kind, whose throws are watched from the start if it `is_new`.
    pub fn enroll(&mut self, id: ThreatId, is_new: bool) {
        self.trackers
            .get_mut(id)
            .into_iter()
            .for_each(|it| self.watches.enroll(id, it, is_new, &mut self.lessons));
    }

    /// Returns the ground that its windows lay on.
    pub fn remove(&mut self, id: ThreatId, now: f64) -> Result<Bounds> {
        let tracker = self.live_mut(id)?;
        tracker.obstacle = std::mem::replace(tracker, Tracker::removed(now)).obstacle;
        self.solids.remove(id);
        let ground = self.map.bounds(id);
        self.map.take(id);
        Ok(ground)
    }

    /// Sets aside the memory that updates are likely to need for a threat.
    pub fn reserve(&mut self, id: ThreatId, grid: &Grid) {
        let Ok(tracker) = self.trackers.get_mut(id) else { return };
        let mut stamp = self.map.take(id);
        tracker.reserve(grid, self.horizon, &mut stamp);
        tracker.model.iter().for_each(|model| self.solids.enroll(id, model));
        self.map.put(id, stamp);
        self.map.reserve();
        self.index.reserve(self.trackers.capacity());
        self.obstacles.reserve(USUAL_BOXES * self.trackers.capacity());
    }

    /// The same for every threat, and for what is learned of them.
    pub fn reserve_all(&mut self, grid: &Grid) {
        self.lessons.reserve();
        self.ids().collect::<Vec<_>>().into_iter().for_each(|id| self.reserve(id, grid));
    }

    /// Puts a restored threat on the map. Its definition describes the moment `defined_at`.
    pub fn resume(
        &mut self,
        id: ThreatId,
        defined_at: f64,
        now: f64,
        terrain: &Terrain,
        scratch: &mut Stamper,
    ) {
        let Ok(tracker) = self.trackers.get_mut(id) else { return };
        let pending = tracker.pending.take();
        tracker.observe(defined_at);
        tracker.forecast(
            &TrackContext {
                terrain,
                now,
                horizon: self.horizon,
                lessons: &self.lessons,
                moving: self.solids.moving(now),
            },
            self.map.coverage(),
            scratch,
        );
        tracker.commit(id, &mut self.map, now);
        self.solids.renew(id, tracker);
        tracker.pending = pending;
    }

    /// Looks for the first body in the way of each projectile that would go off on it. `bodies` gives
    /// those on some ground.
    pub fn watch_impacts<B: Iterator<Item = BodyInTheWay>>(
        &mut self,
        now: f64,
        bodies: impl Fn(Bounds) -> B,
    ) {
        for threat in self.index.iter().filter(|it| it.has_blast && !it.has_fuse) {
            if let Ok(Tracker { model: Some(Model::Projectile(model)), .. }) =
                self.trackers.get_mut(threat.id)
                && model.projectile.goes_off_on_bodies()
                && model.impact.is_due(now)
                && let Some(flight) = self.map.hazard(threat.id)
            {
                let others = bodies(threat.bounds)
                    .filter(|it| it.agent.is_none() || it.agent != threat.owner);
                model.is_disturbed |= model.impact.look(flight, now, others);
            }
        }
    }

    pub fn reindex(&mut self, now: f64) {
        self.index.clear();
        let on_map = self.trackers.iter().filter_map(|(id, it)| it.info(id, &self.map, now));
        on_map.for_each(|info| self.index.push(info));
    }

    /// Makes the obstacles follow what has been observed, and tells on what ground they `changed`.
    pub fn renew_obstacles(&mut self, mut changed: impl FnMut(Bounds)) {
        let grounds = self.trackers.iter_mut().filter_map(|(id, tracker)| {
            tracker.renew_obstacle().inspect(|_| self.solids.renew(id, tracker))
        });
        if grounds.map(&mut changed).count() > 0 {
            self.list_obstacles();
        }
    }

    pub fn list_obstacles(&mut self) {
        self.obstacles.clear();
        let listed = self.trackers.iter().filter(|it| it.1.obstacle.is_some());
        listed.for_each(|(_, tracker)| tracker.obstacles(|it| self.obstacles.push(it)));
    }

    /// Drops the threats that are long over.
    pub fn expire(&mut self, now: f64) {
        let map = &mut self.map;
        self.trackers.retain(|id, tracker| {
            if tracker.is_active(id, map, now) {
                tracker.active_at = now;
            }
            let is_new = tracker.model.is_some() && tracker.born_at.is_none();
            let keep = is_new || now - tracker.active_at <= EXPLAINED_FOR;
            if !keep {
                map.take(id);
            }
            keep
        });
    }

    /// Widens the map for a body, and the horizon for its look-ahead in seconds.
    pub fn cover(
        &mut self,
        subject: Subject,
        look_ahead: f32,
        terrain: &Terrain,
        scratch: &mut Stamper,
    ) {
        let old = *self.map.coverage();
        let coverage = old.union(Coverage::new(subject));
        if coverage != old || look_ahead + HORIZON_SLACK > self.horizon {
            self.horizon = self.horizon.max(look_ahead + HORIZON_SLACK);
            self.map.set_coverage(coverage);
            self.trackers.iter_mut().for_each(|(_, tracker)| tracker.stale = true);
            self.restamp(terrain, scratch, |_| true);
        }
    }

    /// Has the threats that depend on some changed ground forecast again.
    pub fn level_changed(&mut self, changed: &[Bounds], terrain: &Terrain, scratch: &mut Stamper) {
        for (id, Tracker { model, stale, .. }) in self.trackers.iter_mut() {
            let Some(model) = model else { continue };
            let reach = self.map.reach(id);
            *stale |= changed.iter().any(|&it| reach.overlaps(it) || model.get().passes_over(it));
        }
        self.restamp(terrain, scratch, |reach| changed.iter().any(|it| it.overlaps(reach)));
    }

    /// Stamps again, as they are, the hazards whose reach is `touched`. So the map always follows
    /// from the hazards and the terrain alone, and a save need not hold it.
    pub fn restamp(
        &mut self,
        terrain: &Terrain,
        scratch: &mut Stamper,
        touched: impl Fn(Bounds) -> bool,
    ) {
        let coverage = &{ *self.map.coverage() };
        let meter = &Meter::unlimited();
        let job = Stamping { terrain, coverage, meter };
        for (id, _) in self.trackers.iter() {
            if touched(self.map.reach(id)) {
                let mut stamp = self.map.take(id);
                stamp.draw(&job, scratch);
                self.map.put(id, stamp);
            }
        }
    }

    pub fn shift(&mut self, by: Vec3, terrain: &Terrain, scratch: &mut Stamper) {
        for (id, Tracker { model, pending, .. }) in self.trackers.iter_mut() {
            pending.iter_mut().for_each(|motion| motion.position += by);
            model.iter_mut().for_each(|model| model.get_mut().shift(by));
            let mut stamp = self.map.take(id);
            stamp.hazard.shift(by);
            self.map.put(id, stamp);
        }
        self.lessons.shift(by);
        self.watches.shift(by);
        self.solids.shift(by);
        self.list_obstacles();
        self.restamp(terrain, scratch, |_| true);
    }
}
