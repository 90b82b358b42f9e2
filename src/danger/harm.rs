//! What a moving body suffers, and what that costs in a planner's currency, which is seconds.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};

use crate::ThreatId;
use crate::util::math2d::Bounds;

/// Any hit costs this many seconds, so that no detour of a usual length is worth one.
const HIT_COST: f32 = 30.0;
/// Seconds for each point of damage.
const DAMAGE_COST: f32 = 1.0;
/// Depth inside a danger counts up to this many margins. It leads a planner out of a vehicle's
/// lane, where damage has no slope.
const DEEPEST: f32 = 2.0;

/// What hurts by the second costs as much as a hit from this many points a second on, and less below.
const SERIOUS_RATE: f32 = 20.0;
/// Standing in it is charged for no longer than this, in seconds, so that an endless fire has a
/// finite cost.
pub(super) const LONGEST_STAY: f32 = 30.0;

/// A route with a greater chance of a hit than this is not called safe.
const UNCERTAIN: f32 = 0.02;

/// The scale of a forecast's usual error, as a share of its spread.
const TYPICAL_ERROR: f32 = 0.25;
/// How far a body ends up from where a rollout put it, in meters.
const STEERING_ERROR: f32 = 0.02;

/// Steady motion over a span of time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub from: Vec3,
    pub to: Vec3,
    pub start: f32,
    pub end: f32,
}

impl Leg {
    pub fn still(at: Vec3, start: f32, end: f32) -> Self {
        Self { from: at, to: at, start, end }
    }

    #[inline]
    pub fn at(&self, time: f32) -> Vec3 {
        if self.from == self.to || self.end <= self.start {
            return self.from;
        }
        self.from.lerp(self.to, (time - self.start) / (self.end - self.start))
    }

    pub fn later(&self, seconds: f32) -> Self {
        Self { start: self.start + seconds, end: self.end + seconds, ..*self }
    }

    pub fn ground(&self) -> Bounds {
        Bounds::between(self.from.xz(), self.to.xz())
    }

    /// The part within a span of time, if there is one.
    #[inline]
    pub fn cut(&self, start: f32, end: f32) -> Option<Self> {
        let start = start.max(self.start);
        let end = end.min(self.end);
        (start <= end).then(|| Self { from: self.at(start), to: self.at(end), start, end })
    }
}

/// The nearest that a body comes to a hazard on one leg.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Approach {
    pub position: Vec3,
    pub time: f32,
    /// From the body's surface to the danger's edge; negative on a hit.
    pub gap: f32,
    /// The gap that the body wants.
    pub room: f32,
    pub damage: f32,
    /// Its damage a second, if that of several legs is summed rather than dealt once.
    pub per_second: Option<f32>,
    /// Seconds that it costs to be seen, damage aside.
    pub toll: f32,
    /// Whether it passes over the body if that crouches.
    pub ducks: bool,
}

impl Approach {
    /// See [`Encounter::severity`]. `weight` is how seriously the body takes the threat.
    pub fn severity(&self, weight: f32) -> f32 {
        self.per_second.map_or(1.0, |rate| (rate * weight / SERIOUS_RATE).min(1.0))
    }

    /// The gap as a share of the wanted room: 1 or more is clear, and below 0 is a hit.
    pub fn closeness(&self) -> f32 {
        if self.room > 0.0 { self.gap / self.room } else { self.gap + f32::from(self.gap >= 0.0) }
    }
}

/// The chance of a hit for a body that is forecast to clear a danger by `gap` meters, when the
/// forecast may be `doubt` meters off. Errors are mostly far below the spread, with a long tail.
pub(super) fn hit_chance(gap: f32, doubt: f32) -> f32 {
    let wrong = 0.5 / (1.0 + gap.abs() / (TYPICAL_ERROR * doubt + STEERING_ERROR)).powi(2);
    if gap < 0.0 { 1.0 - wrong } else { wrong }
}

/// A hit or a near miss by one threat. Times are seconds from now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Encounter {
    pub threat: ThreatId,
    pub position: Vec3,
    pub time: f32,
    /// When the threat has left that place.
    pub passed: f32,
    /// See [`Approach::closeness`].
    pub closeness: f32,
    /// About how likely a hit is, given the forecast's spread.
    pub chance: f32,
    /// Weighed by how seriously the body takes the threat.
    pub damage: f32,
    /// The share of the body that no cover hides. Some games spare a body whose chest is hidden.
    pub exposure: f32,
    /// Whether the damage of several legs is summed, rather than dealt once.
    pub adds_up: bool,
    /// The share of a hit's cost that meeting this threat at all has. `chance` is scaled by it.
    pub severity: f32,
    /// See [`Approach::toll`].
    pub toll: f32,
    /// Whether it counts as a miss only because the body crouches.
    pub crouched: bool,
}

impl Encounter {
    /// The cost that is paid once for the threat, and the cost that is paid on each leg.
    pub fn cost(&self, near_miss: f32) -> (f32, f32) {
        let intrusion = 1.0 - self.closeness.clamp(-DEEPEST, 1.0);
        let hit = HIT_COST * self.chance;
        let risk = self.severity * near_miss * intrusion * intrusion.min(1.0) + hit;
        let damage = self.damage * self.exposure * DAMAGE_COST;
        if self.adds_up { (risk, damage + self.toll) } else { (risk + damage, 0.0) }
    }

    pub fn total_cost(&self, near_miss: f32) -> f32 {
        let (once, each) = self.cost(near_miss);
        once + each
    }

    /// Together with a later one with the same threat.
    pub(super) fn and(self, new: Self) -> Self {
        let damage =
            if new.adds_up { self.damage + new.damage } else { self.damage.max(new.damage) };
        // The first hit keeps its time and place: that is the deadline.
        let is_hit = self.damage + self.toll > 0.0;
        Self {
            damage,
            toll: self.toll + new.toll,
            closeness: self.closeness.min(new.closeness),
            exposure: self.exposure.max(new.exposure),
            chance: self.chance.max(new.chance),
            passed: self.passed.max(new.passed),
            crouched: self.crouched || new.crouched,
            ..if is_hit || self.closeness <= new.closeness { self } else { new }
        }
    }
}

/// The worst encounter with each threat along a route.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Harm {
    pub encounters: Vec<Encounter>,
}

impl Harm {
    pub fn add(&mut self, new: Encounter) {
        let Some(old) = self.encounters.iter_mut().find(|old| old.threat == new.threat) else {
            return self.encounters.push(new);
        };
        *old = old.and(new);
    }

    /// Whether it is hurt only by the second, and by no more than `most` in all.
    pub fn is_crossing(&self, most: f32) -> bool {
        self.damage() <= most && self.encounters.iter().all(|met| met.adds_up || met.damage == 0.0)
    }

    pub fn cost(&self, near_miss: f32) -> f32 {
        self.encounters.iter().map(|met| met.total_cost(near_miss)).sum()
    }

    /// Whether a forecast that is off by no more than usual could lead to a hit.
    pub fn is_uncertain(&self) -> bool {
        self.encounters.iter().any(|met| met.chance > UNCERTAIN)
    }

    pub fn damage(&self) -> f32 {
        self.encounters.iter().fold(0.0, |sum, encounter| sum + encounter.damage)
    }
}
