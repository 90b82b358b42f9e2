//! Notices a body that does not get on, and remembers what it must have run into.

use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::body::{AT_REST, BodyState};
use super::context::Situation;
use super::crowd::{Neighbor, Neighbors, Who};
use super::settings::Body;
use crate::nav::{Floor, Obstacle, Obstacles};
use crate::util::math2d;

/// A body is stuck when it has not moved for this many seconds against its advice.
const STUCK_AFTER: f64 = 0.4;
/// It has moved if it has gone this far, in meters, or this share of what it was advised to.
const MOVED: f32 = 0.12;
const MOVED_SHARE: f32 = 0.25;
/// One that turns back at its full acceleration goes that many m/s² times this far, in good time.
const TURNING_BACK: f32 = 0.01;
/// Advice to go less far than this tells nothing, in meters.
const LEAST_ADVISED: f32 = 0.15;
/// A body is free again once it is this far from where it stuck, in meters.
const FREED: f32 = 0.4;

/// One that cannot move in this many tries from one place is held by the game, not by an obstacle.
const PINNED: u8 = 4;

const MAX_BLOCKAGES: usize = 12;
/// Half the width of a blockage, in meters: all that is sure, the first guess, and the widest.
const SURE_WIDTH: f32 = 0.15;
const FIRST_WIDTH: f32 = 0.6;
const WIDEST: f32 = 5.0;
/// Half its depth, and how far from the body it is put, in meters.
const DEPTH: f32 = 0.2;
const SKIN: f32 = 0.02;
/// One that is met this near another is taken for more of the same, in meters.
const SAME_THING: f32 = 1.5;
/// A blockage with no way round it is tried again after this many seconds.
const RETRY: f64 = 2.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Memory {
    until: f64,
    /// The body that it is, if it is one.
    who: Option<Who>,
}

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Progress {
    /// Where and when it last moved, and how far it has been advised to go since.
    moved: (Vec3, f64),
    advised: Vec2,
    /// Where it stuck, until it has got away from there.
    stuck_at: Option<Vec3>,
    /// How often in a row it has stuck at that very place.
    stalls: u8,
    /// Whether it has found no way round since.
    is_blocked: bool,
    blockages: Vec<Obstacle>,
    /// One for each blockage.
    memories: Vec<Memory>,
}

impl Progress {
    pub fn reserve(&mut self) {
        self.blockages.reserve(MAX_BLOCKAGES);
        self.memories.reserve(MAX_BLOCKAGES);
    }

    pub fn blockages(&self) -> &[Obstacle] {
        &self.blockages
    }

    /// Where the agent believes that it can walk.
    #[inline]
    pub fn floor<'a>(&'a self, world: &Situation<'a>) -> Floor<'a> {
        let obstacles = Obstacles::new(world.obstacles, &self.blockages);
        Floor { grid: world.terrain.grid(), obstacles }
    }

    pub fn is_stuck(&self) -> bool {
        self.stuck_at.is_some()
    }

    /// Whether it knows of no way past what stopped it.
    pub fn is_blocked(&self) -> bool {
        self.is_blocked
    }

    /// Takes note of the `step` that a body is advised to make in this frame. Returns the direction
    /// in which it has failed to move, once that is sure.
    #[inline]
    pub fn watch(&mut self, body: &BodyState, build: &Body, step: Vec2, now: f64) -> Option<Vec2> {
        let enough = (self.advised.length() * MOVED_SHARE).min(build.acceleration * TURNING_BACK);
        let (place, since) = self.moved;
        if step == Vec2::ZERO || place.distance_squared(body.position) >= enough.min(MOVED).powi(2)
        {
            self.moved = (body.position, now);
            self.advised = step;
            return None;
        }
        self.advised += step;
        // A game may report a body seldom, or only when it moves.
        let is_sure = |seen: f64| seen - since >= STUCK_AFTER || now - seen > AT_REST;
        if now - since < STUCK_AFTER
            || self.advised.length() < LEAST_ADVISED
            || !body.observed_at.is_some_and(is_sure)
        {
            return None;
        }
        std::mem::take(&mut self.advised).try_normalize()
    }

    /// Guesses at what has stopped a body that went `forward`. Each time that it runs into the same
    /// thing, the guess is twice as wide. Returns whether its blockages have changed.
    pub fn run_into(&mut self, feet: Vec3, build: &Body, forward: Vec2, until: f64) -> bool {
        let is_same_place = self.stuck_at.is_some_and(|place| place.distance(feet) < SKIN);
        self.stalls = if is_same_place { self.stalls.saturating_add(1) } else { 1 };
        if self.stalls == PINNED {
            let kept = self.blockages.len().saturating_sub(usize::from(PINNED - 1));
            self.blockages.truncate(kept);
            self.memories.truncate(kept);
        }
        if self.stalls >= PINNED {
            return self.stalls == PINNED;
        }
        let base = feet + math2d::lift(forward * (build.radius + SKIN + DEPTH), 0.0);
        let same = self.blockages.iter().filter(|it| it.distance(base.xz()) < SAME_THING);
        let width = same.map(|it| 2.0 * it.half_size.x).fold(FIRST_WIDTH, f32::max).min(WIDEST);
        let half_size = Vec2::new(width, DEPTH);
        let blockage = Obstacle { base, half_size, height: build.height, forward };
        self.remember(feet, blockage, Memory { until, who: None });
        true
    }

    /// Takes another body for an obstacle while it stays where it is. Returns whether that is new.
    pub fn held_by(&mut self, feet: Vec3, who: Who, other: &Neighbor, until: f64) -> bool {
        let is_new = self.memories.iter().all(|it| it.who != Some(who));
        if is_new {
            let forward = (other.position - feet).xz().normalize_or(Vec2::Y);
            let half_size = Vec2::splat(other.radius);
            let blockage =
                Obstacle { base: other.position, half_size, height: other.height, forward };
            self.remember(feet, blockage, Memory { until, who: Some(who) });
        }
        is_new
    }

    fn remember(&mut self, feet: Vec3, blockage: Obstacle, memory: Memory) {
        if self.blockages.len() == MAX_BLOCKAGES {
            self.blockages.remove(0);
            self.memories.remove(0);
        }
        self.blockages.push(blockage);
        self.memories.push(memory);
        self.stuck_at = Some(feet);
    }

    /// Shrinks each guess to what is sure, and returns whether any was wider.
    pub fn narrow_guesses(&mut self) -> bool {
        let guesses = self.blockages.iter_mut().zip(&self.memories).filter(|it| it.1.who.is_none());
        guesses.fold(false, |any, (it, _)| {
            any | (std::mem::replace(&mut it.half_size.x, SURE_WIDTH) > SURE_WIDTH)
        })
    }

    /// Takes note that there is no way round, and returns whether that is news.
    pub fn found_no_way(&mut self, now: f64) -> bool {
        self.memories.iter_mut().for_each(|it| it.until = it.until.min(now + RETRY));
        // Trying the one way again and again shows nothing of the others.
        self.stalls = 0;
        !std::mem::replace(&mut self.is_blocked, true)
    }

    /// Takes note that it has a route again. One through the place where it stuck proves nothing.
    pub fn found_way(&mut self) {
        self.is_blocked &= self.is_stuck();
    }

    /// Forgets what is old, what has moved off, and what it has walked into after all. Returns
    /// whether that may open a way that it lacks.
    #[inline]
    pub fn forget(&mut self, feet: Vec3, neighbors: &Neighbors, now: f64) -> bool {
        if self.stuck_at.take_if(|place| place.distance(feet) > FREED).is_some() {
            self.is_blocked = false;
        }
        let before = self.blockages.len();
        for index in (0..before).rev() {
            let Memory { until, who } = self.memories[index];
            let blockage = &self.blockages[index];
            let is_there = |it: &Neighbor| it.position.distance(blockage.base) < it.radius;
            let has_left = who.is_some_and(|who| !neighbors.get(who).is_some_and(is_there));
            if now > until || has_left || blockage.distance(feet.xz()) < 0.0 {
                self.blockages.remove(index);
                self.memories.remove(index);
            }
        }
        self.blockages.len() < before && self.is_stuck()
    }

    /// It is no longer on the way on which it stuck. What it has run into is still there.
    pub fn start_over(&mut self) {
        self.advised = Vec2::ZERO;
        self.stuck_at = None;
        self.is_blocked = false;
    }

    /// Whether one that was read from a save can be used.
    pub fn is_valid(&self) -> bool {
        self.blockages.len() == self.memories.len() && self.blockages.len() <= MAX_BLOCKAGES
    }

    pub fn shift(&mut self, by: Vec3) {
        self.moved.0 += by;
        self.stuck_at.iter_mut().for_each(|place| *place += by);
        self.blockages.iter_mut().for_each(|it| it.base += by);
    }
}
