//! Follows one threat: compares each observation with its forecast, and stamps it again only when
//! they disagree.

mod projectile;
mod vehicle;

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Motion;
use super::threat::{Source, Threat};
use crate::ThreatId;
use crate::behavior::{Behavior, Menace};
use crate::danger::{Coverage, DangerMap, Hazard, Stamp, Stamper, Stamping};
use crate::nav::{Grid, Terrain};
use crate::util::math2d::Bounds;
use crate::util::prefetch;
use crate::util::work::Meter;
pub(super) use projectile::Flight;
pub(super) use vehicle::Drive;

/// The work that a threat's first forecast and stamp are expected to take.
const FIRST_COST: u64 = 250_000;
/// A threat may wait for this share of the time until it strikes, and at most this many seconds.
const PATIENCE: (f32, f32) = (0.1, 0.3);

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Followed {
    Projectile(Box<Flight>),
    Vehicle(Box<Drive>),
    Fixed(Box<Hazard>),
    /// The game has removed it.
    Gone,
}

/// What a tracker needs of the world in an update.
pub(super) struct Tick<'a> {
    pub terrain: &'a Terrain,
    pub now: f64,
    pub horizon: f32,
    pub coverage: Coverage,
}

/// A threat's wait for a new forecast.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Wait {
    pub since: f64,
    pub due: f64,
    /// The work that it is expected to take.
    pub cost: u64,
}

/// What renewing a threat came to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Renewal {
    pub forecasting: u64,
    pub stamping: u64,
    /// `None` if the stamp on the map still serves.
    pub windows: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Tracker {
    /// When the game removed it. It is kept a while so that it can be explained.
    pub removed_at: Option<f64>,
    /// When it was last observed or dangerous.
    pub active_at: f64,
    pub followed: Followed,
    pub pending: Option<Motion>,
    team: Option<u32>,
    tags: Option<Arc<[String]>>,
    /// Where it is seen and heard in this update.
    position: Option<Vec3>,
    born: Option<f64>,
    /// When the game last defined it, which a fixed hazard's times count from.
    defined_at: Option<f64>,
    stamped_at: Option<f64>,
    top_speed: f32,
    stale: bool,
    wait: Option<Wait>,
    cost: u32,
    /// The next stamp is made here, while the map keeps the last.
    #[serde(skip)]
    spare: Box<(Stamp, Renewal)>,
}

impl Tracker {
    pub fn new(Threat { source, team, tags }: Threat) -> Self {
        Self {
            followed: match source {
                Source::Projectile(it) => Followed::Projectile(Box::new(Flight::new(it))),
                Source::Vehicle(vehicle) => Followed::Vehicle(Box::new(Drive::new(vehicle))),
                Source::Fixed(hazard) => Followed::Fixed(Box::new(hazard)),
            },
            pending: None,
            removed_at: None,
            active_at: f64::INFINITY,
            team,
            tags: (!tags.is_empty()).then(|| tags.into()),
            position: None,
            born: None,
            defined_at: None,
            stamped_at: None,
            top_speed: 0.0,
            stale: true,
            wait: None,
            cost: FIRST_COST as u32,
            spare: Default::default(),
        }
    }

    /// Sets aside the memory that its stamps are likely to need, here and in `other`.
    pub fn reserve(&mut self, grid: &Grid, horizon: f32, other: &mut Stamp) {
        for stamp in [&mut self.spare.0, other] {
            match &mut self.followed {
                Followed::Projectile(flight) => stamp.reserve(grid, flight.reserve()),
                Followed::Vehicle(drive) => {
                    stamp.reserve(grid, drive.reserve(horizon));
                    stamp.hazard.reserve_sweep(vehicle::POSES, drive.vehicle.boxes.len());
                }
                Followed::Fixed(hazard) if !hazard.reach().is_empty() => {
                    stamp.reserve(grid, hazard.reach().area())
                }
                Followed::Fixed(_) | Followed::Gone => {}
            }
        }
        if let Followed::Fixed(hazard) = &self.followed {
            self.spare.0.hazard.clone_from(hazard);
        }
    }

    /// Takes a new definition, and stays the threat that agents already know.
    pub fn replace(&mut self, threat: Threat) {
        let (spare, stamped_at) = (std::mem::take(&mut self.spare), self.stamped_at);
        *self = Self {
            born: self.born,
            wait: self.wait,
            position: self.position,
            stamped_at,
            spare,
            ..Self::new(threat)
        };
    }

    pub fn remove(&mut self, now: f64) {
        (self.removed_at, self.followed, *self.spare) =
            (Some(now), Followed::Gone, Default::default());
    }

    /// Whether a threat that was read from a save can be followed.
    pub fn is_valid(&self, grid: &Grid) -> bool {
        let waits = self.wait.is_none_or(|wait| wait.cost <= u32::MAX.into());
        waits
            && match &self.followed {
                Followed::Projectile(flight) => flight.projectile.blast.check().is_ok(),
                Followed::Vehicle(drive) => {
                    Hazard::sweep(&[], &drive.vehicle.boxes, 0.0).check(grid).is_ok()
                }
                Followed::Fixed(_) | Followed::Gone => true,
            }
    }

    /// Has it forecast and stamped again.
    pub fn invalidate(&mut self) {
        self.stale = true;
    }

    pub fn wait(&self) -> Option<Wait> {
        self.wait
    }

    /// Whether the budget has kept it off the map so far.
    pub fn is_deferred(&self) -> bool {
        self.wait.is_some() && self.stamped_at.is_none()
    }

    /// Whether it flies over some ground on the way to where it does harm.
    pub fn passes_over(&self, ground: Bounds) -> bool {
        matches!(&self.followed, Followed::Projectile(flight) if flight.ground().overlaps(ground))
    }

    /// Fetches what it follows.
    #[inline]
    pub fn fetch(&self) {
        match &self.followed {
            Followed::Projectile(flight) => prefetch::fetch(&**flight),
            Followed::Vehicle(drive) => prefetch::fetch(&**drive),
            Followed::Fixed(_) | Followed::Gone => {}
        }
    }

    /// Takes in what the game has said, and begins to wait if it must be renewed.
    pub fn observe(&mut self, tick: &Tick, stamped: Option<(&Hazard, f64)>) {
        let (seen, now) = (self.pending.take(), tick.now);
        if seen.is_some() || self.born.is_none() {
            self.active_at = now;
        }
        self.born.get_or_insert(now);
        self.defined_at.get_or_insert(now);
        let strikes_in = match &mut self.followed {
            Followed::Projectile(flight) => flight.observe(now, seen, self.stale),
            Followed::Vehicle(drive) => drive.observe(now, seen, self.stale),
            Followed::Fixed(fixed) => {
                let moved = seen
                    .zip(fixed.ground_position())
                    .map_or(Vec3::ZERO, |(seen, old)| seen.position - old);
                fixed.shift(moved);
                (self.stale || moved != Vec3::ZERO).then_some(0.0)
            }
            Followed::Gone => None,
        };
        self.locate(stamped, now);
        if let Some(seconds) = strikes_in {
            // A threat that agents cannot know of yet comes before one whose forecast is merely off.
            let patience = (seconds * PATIENCE.0).min(PATIENCE.1)
                / if self.stamped_at.is_some() { 1.0 } else { 4.0 };
            let due = now + f64::from(patience);
            let wait = self.wait.get_or_insert(Wait { since: now, due, cost: self.cost.into() });
            wait.due = wait.due.min(due);
        }
    }

    /// Makes the new forecast and, unless it is much like the old one, the new stamp.
    pub fn renew(&mut self, tick: &Tick, scratch: &mut Stamper) {
        let ((stamp, done), stale) = (&mut *self.spare, std::mem::take(&mut self.stale));
        let start = match &mut self.followed {
            Followed::Projectile(flight) => {
                let differs = flight.forecast(tick, stale);
                done.forecasting = flight.work();
                stamp.hazard = flight.hazard();
                flight.since.filter(|_| differs)
            }
            Followed::Vehicle(drive) => {
                drive.forecast(tick);
                done.forecasting = drive.work();
                drive.write(&mut stamp.hazard);
                drive.since
            }
            Followed::Fixed(fixed) => {
                // A sweep was copied when it was added, since that allocates.
                if stamp.hazard != **fixed {
                    stamp.hazard.clone_from(fixed);
                }
                self.defined_at
            }
            Followed::Gone => None,
        };
        if let Some(start) = start {
            let (Tick { terrain, coverage, .. }, meter) = (tick, &Meter::unlimited());
            stamp.start = start;
            stamp.draw(&Stamping { terrain, coverage, meter }, scratch);
            (done.stamping, done.windows) = (meter.spent(), Some(stamp.windows() as u32));
        }
    }

    /// Puts what [`Self::renew`] made on the map.
    pub fn commit(&mut self, id: ThreatId, map: &mut DangerMap, now: f64) -> Renewal {
        let done = std::mem::take(&mut self.spare.1);
        self.wait = None;
        self.cost = u32::try_from(done.forecasting + done.stamping).unwrap_or(u32::MAX);
        if done.windows.is_some() {
            let old = map.take(id);
            let new = std::mem::replace(&mut self.spare.0, old);
            self.top_speed = new.hazard.top_speed();
            self.stamped_at = Some(now);
            map.put(id, new);
        }
        self.locate(map.hazard(id), now);
        done
    }

    /// `stamped` is its hazard on the map, and when that began.
    fn locate(&mut self, stamped: Option<(&Hazard, f64)>, now: f64) {
        self.position = match &self.followed {
            Followed::Projectile(flight) => Some(flight.position),
            _ => stamped.and_then(|(hazard, start)| hazard.source((now - start) as f32)),
        };
    }

    /// What agents can know of it, while it has windows that are not over.
    pub fn menace(&self, id: ThreatId, map: &DangerMap, now: f64) -> Option<Menace> {
        if self.removed_at.is_some() || map.time_left(id, now)? < 0.0 || map.bounds(id).is_empty() {
            return None;
        }
        let (hazard, _) = map.hazard(id)?;
        Some(Menace {
            id,
            behavior: if hazard.is_sweep() { Behavior::FleeVehicle } else { Behavior::Dodge },
            position: self.position?,
            bounds: map.bounds(id),
            born: self.born?,
            changed: self.stamped_at?,
            top_speed: self.top_speed,
            has_fuse: hazard.is_blast(),
            team: self.team,
            tags: self.tags.clone(),
        })
    }

    /// Whether it can never hurt again, unless the game says otherwise.
    pub fn is_spent(&self, id: ThreatId, map: &DangerMap, now: f64) -> bool {
        let over = map.time_left(id, now).is_none_or(|left| left < 0.0);
        over && self.wait.is_none() && !matches!(self.followed, Followed::Vehicle(_))
    }

    pub fn shift(&mut self, by: Vec3) {
        self.pending.iter_mut().for_each(|motion| motion.position += by);
        self.position.iter_mut().for_each(|position| *position += by);
        match &mut self.followed {
            Followed::Projectile(flight) => flight.shift(by),
            Followed::Vehicle(drive) => drive.shift(by),
            Followed::Fixed(hazard) => hazard.shift(by),
            Followed::Gone => {}
        }
    }
}
