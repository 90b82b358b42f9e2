//! What is kept of every threat, whatever its kind: its life span, its wait for the budget, and
//! its next stamp.

use std::sync::Arc;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::info::{Lane, ThreatInfo};
use super::model::TrackContext;
use super::motion::Motion;
use super::standing::Standing;
use super::{Model, Threat};
use crate::danger::{Coverage, DangerMap, Stamp, Stamper, Stamping};
use crate::nav::{Grid, Obstacle};
use crate::util::math2d::Bounds;
use crate::util::work::Meter;
use crate::{AgentId, ThreatId};

/// The work that a threat's first forecast and stamp are expected to take.
const FIRST_COST: u32 = 250_000;
/// A threat may wait for this share of the time that its old forecast has left.
const PATIENCE: f32 = 0.1;
/// And for at most this many seconds.
const LONGEST_WAIT: f32 = 0.3;
/// Agents cannot know of a threat that has no stamp yet, so it waits only for this share of that.
const FIRST_WAIT: f32 = 0.25;

/// A threat's wait for a new forecast.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Wait {
    pub since: f64,
    pub due: f64,
    /// The work that it is expected to take.
    pub cost: u32,
}

/// What forecasting a threat again came to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Renewal {
    pub forecast_work: u64,
    pub stamp_work: u64,
    /// `None` if the stamp on the map still serves.
    pub windows: Option<u32>,
}

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Tracker {
    /// `None` once the game has removed it. The rest is kept a while, so that it can be explained.
    pub model: Option<Model>,
    /// What the next update has yet to take in.
    pub pending: Option<Motion>,
    pub team: Option<u32>,
    pub owner: Option<AgentId>,
    pub tags: Option<Arc<[String]>>,
    /// Its first update.
    pub born_at: Option<f64>,
    /// When it was last observed or dangerous, or when it was removed.
    pub active_at: f64,
    pub wait: Option<Wait>,
    /// Whether it must be forecast and stamped again, whatever is observed.
    pub stale: bool,
    /// How it last stood among the obstacles, and on what ground.
    pub(super) obstacle: Option<(Standing, Bounds)>,
    stamped_at: Option<f64>,
    top_speed: f32,
    /// The work of its last renewal.
    cost: u32,
    /// The next stamp is made here, while the map keeps the last.
    #[serde(skip)]
    next: Box<Stamp>,
    #[serde(skip)]
    renewal: Renewal,
}

impl Tracker {
    /// One that the game removed at `time`.
    pub fn removed(time: f64) -> Self {
        Self {
            model: None,
            pending: None,
            team: None,
            owner: None,
            tags: None,
            born_at: None,
            active_at: time,
            wait: None,
            stale: true,
            obstacle: None,
            stamped_at: None,
            top_speed: 0.0,
            cost: FIRST_COST,
            next: Box::default(),
            renewal: Renewal::default(),
        }
    }

    pub fn new(threat: Threat, now: f64) -> Self {
        let mut tracker = Self::removed(now);
        tracker.define(threat);
        tracker
    }

    /// Takes a new definition, and stays the threat that agents already know.
    pub fn define(&mut self, Threat { definition, team, owner, tags }: Threat) {
        let old = self.model.replace(definition.into_model());
        if let (Some(Model::Fixed(old)), Some(Model::Fixed(new))) = (&old, &mut self.model) {
            new.succeed(old);
        }
        self.owner = owner;
        self.pending = None;
        self.team = team;
        self.tags = (!tags.is_empty()).then(|| tags.into());
        self.stale = true;
    }

    /// Sets aside the memory that its stamps are likely to need: its own and the map's, which
    /// change places on each renewal.
    pub(super) fn reserve(&mut self, grid: &Grid, horizon: f32, on_map: &mut Stamp) {
        let Some(model) = &mut self.model else { return };
        let area = model.get_mut().reserve(horizon, &mut self.next.hazard, &mut on_map.hazard);
        self.next.reserve(grid, area);
        on_map.reserve(grid, area);
    }

    /// Whether the budget has kept it off the map so far.
    pub fn is_deferred(&self) -> bool {
        self.wait.is_some() && self.stamped_at.is_none()
    }

    /// Takes in what the game has said, and begins to wait if it must be forecast again.
    pub fn observe(&mut self, now: f64) {
        let Some(model) = &mut self.model else { return };
        let seen = self.pending.take();
        if seen.is_some() || self.born_at.is_none() {
            self.active_at = now;
        }
        self.born_at.get_or_insert(now);
        if let Some(seconds) = model.get_mut().observe(now, seen, self.stale) {
            let share = if self.stamped_at.is_some() { 1.0 } else { FIRST_WAIT };
            let due = now + f64::from((seconds * PATIENCE).min(LONGEST_WAIT) * share);
            let wait = self.wait.get_or_insert(Wait { since: now, due, cost: self.cost });
            wait.due = wait.due.min(due);
        }
    }

    /// Makes the new forecast and, unless it is much like the old one, the new stamp.
    pub fn forecast(&mut self, context: &TrackContext, coverage: &Coverage, scratch: &mut Stamper) {
        let Some(model) = &mut self.model else { return };
        let (stamp, renewal) = (&mut self.next, &mut self.renewal);
        let meter = &Meter::unlimited();
        let stale = std::mem::take(&mut self.stale);
        let start = model.get_mut().forecast(context, stale, meter, &mut stamp.hazard);
        renewal.forecast_work = meter.spent();
        if let Some(start) = start {
            stamp.start = start;
            stamp.draw(&Stamping { terrain: context.terrain, coverage, meter }, scratch);
            renewal.stamp_work = meter.spent() - renewal.forecast_work;
            renewal.windows = Some(stamp.windows() as u32);
        }
    }

    /// Puts what [`Self::forecast`] made on the map.
    pub fn commit(&mut self, id: ThreatId, map: &mut DangerMap, now: f64) -> Renewal {
        let renewal = std::mem::take(&mut self.renewal);
        self.wait = None;
        self.cost = u32::try_from(renewal.forecast_work + renewal.stamp_work).unwrap_or(u32::MAX);
        if renewal.windows.is_some() {
            let new = std::mem::replace(&mut *self.next, map.take(id));
            self.top_speed = new.top_speed;
            self.stamped_at = Some(now);
            map.put(id, new);
        }
        renewal
    }

    /// What agents can know of it, while it has windows that are not over.
    pub(super) fn info(&self, id: ThreatId, map: &DangerMap, now: f64) -> Option<ThreatInfo> {
        let model = self.model.as_ref()?;
        let (hazard, start) = map.hazard(id)?;
        let seconds = map.time_left(id, now)?;
        if seconds < 0.0 || map.bounds(id).is_empty() {
            return None;
        }
        let position = model.get().position().or_else(|| hazard.source((now - start) as f32))?;
        let impact = if let Model::Projectile(it) = model { it.impact.first } else { None };
        Some(ThreatInfo {
            id,
            position,
            lane: map.lane(id).map(|lane| Lane::new(lane, position, seconds)),
            owner: self.owner,
            strikes: impact.and_then(|it| it.agent),
            has_blast: hazard.has_blast(),
            bounds: map.bounds(id),
            born_at: self.born_at?,
            stamped_at: self.stamped_at?,
            is_vehicle: hazard.is_sweep(),
            top_speed: self.top_speed,
            has_fuse: hazard.is_blast(),
            team: self.team,
            tags: self.tags.clone(),
        })
    }

    /// Visits its boxes, if it stands still.
    pub fn obstacles(&self, mut each: impl FnMut(Obstacle)) {
        let Some(model) = self.model.as_ref().map(Model::get) else { return };
        if let Some(standing) = model.standing() {
            model.parts(&mut |part| each(standing.obstacle(part)));
        }
    }

    /// If it has come to stand, moved or changed since the last call, the ground that that concerns.
    #[inline]
    pub(super) fn renew_obstacle(&mut self) -> Option<Bounds> {
        let standing = self.model.as_ref().and_then(|model| model.get().standing());
        if standing == self.obstacle.map(|it| it.0) && !(self.stale && standing.is_some()) {
            return None;
        }
        let mut ground = Bounds::default();
        self.obstacles(|it| ground = ground.union(it.ground()));
        let old = std::mem::replace(&mut self.obstacle, standing.map(|it| (it, ground)));
        (old != self.obstacle).then(|| old.map_or(ground, |it| it.1.union(ground)))
    }

    /// Whether it can still hurt, or may again without a word from the game.
    pub(super) fn is_active(&self, id: ThreatId, map: &DangerMap, now: f64) -> bool {
        self.model.as_ref().is_some_and(|model| {
            map.time_left(id, now).is_some_and(|left| left >= 0.0)
                || self.wait.is_some()
                || model.get().is_lasting()
        })
    }

    /// Whether one that was read from a save can be followed.
    pub fn is_valid(&self, grid: &Grid) -> bool {
        self.pending.is_none_or(|motion| motion.checked().is_ok())
            && self.model.as_ref().is_none_or(|model| model.get().is_valid(grid))
    }
}
