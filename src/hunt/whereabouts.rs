//! A map of where a lost player may be, after Damián Isla's occupancy maps.
//!
//! A front spreads from the last sighting at the player's speed, and waits at ground that is watched.
//! Behind it, each place has a belief that the player has stopped there. A look clears that, and it
//! slowly comes back, first from the places beside.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::danger::{Sightlines, Subject};
use crate::nav::{Places, Walk};
use crate::util::work::Meter;
use crate::util::{math2d, portable};

/// Places lie this many meters apart.
const STRIDE: f32 = 1.0;
/// A place is e times less likely for each so many meters of running, and the front ends after so many.
const USUAL_RUN: f32 = 35.0;
const LONGEST_RUN: f32 = 70.0;
/// The first so many meters tell whether a way goes on as the player was heading. One that goes back
/// keeps this share.
const FIRST_METERS: f32 = 6.0;
const TURNS_BACK: f32 = 0.1;
/// A place within so many meters of a wall is so many times as likely.
const BY_A_WALL: (f32, f32) = (1.0, 2.0);
/// The player has slipped out of sight within so many seconds, whatever is watched.
const GRACE: f32 = 0.8;
/// A place is watched for so many seconds after a look.
const WATCHED: f32 = 0.4;
/// The shares a second that come back from the likeliest place beside, and from anywhere.
const CREEPING: f32 = 0.04;
const DOUBT: f32 = 0.0005;
/// A place with less than this share of its first belief is clear, and with more than that unseen.
const CLEAR: f32 = 0.03;
const UNSEEN: f32 = 0.3;
/// It gives up on so many meters around a place that cannot be got to.
const DISMISSED: f32 = 5.0;
const SPOT_WORK: u64 = 120;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Spot {
    /// Seconds from the sighting until the player can be here, and to the last look.
    arrival: f32,
    seen_at: f32,
    /// How well the way here agrees with their heading.
    ahead: f32,
    /// The belief before any look. It is 0 until the front has come.
    pub first: f32,
    pub belief: f32,
}

const UNREACHED: Spot =
    Spot { arrival: f32::MAX, seen_at: f32::MIN, ahead: 1.0, first: 0.0, belief: 0.0 };

/// What a hunter can see, walls aside.
#[derive(Clone, Copy)]
pub(crate) struct Eye {
    pub position: Vec3,
    pub heading: f32,
    /// In meters, and the whole width in radians.
    pub range: f32,
    pub cone: f32,
}

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Whereabouts {
    /// The time of the sighting that it spreads from, if it has begun.
    since: Option<f64>,
    heading: Vec2,
    speed: f32,
    /// Seconds from the sighting to the last spreading.
    age: f32,
    pub(super) places: Places,
    /// One for each place, but for the newest.
    pub(super) spots: Vec<Spot>,
    /// The bits of an arrival, which sort as it does, and the number of its place.
    front: BinaryHeap<Reverse<(u32, u32)>>,
    /// Where a look that was cut short goes on.
    next_look: usize,
}

impl Whereabouts {
    /// The width of a place, in meters.
    pub const STRIDE: f32 = STRIDE;

    pub fn is_from(&self, time: f64) -> bool {
        self.since == Some(time)
    }

    /// Starts over from a player who was at `feet` at some time, and can run at `speed` m/s.
    pub fn begin(&mut self, walk: Walk, (feet, velocity, time): (Vec3, Vec3, f64), speed: f32) {
        (self.since, self.heading, self.speed) =
            (Some(time), velocity.xz().normalize_or_zero(), speed);
        (self.age, self.next_look) = (0.0, 0);
        let grid = walk.floor.grid;
        // They may have been in the air, or against a wall.
        let under = feet.with_y(grid.floor_under(feet + Vec3::Y * 0.3, 3.0).unwrap_or(feet.y));
        let start = grid.foothold(under, walk.radius).map_or(under, |cell| grid.anchor(cell));
        self.places.begin(walk, start, Vec2::Y * STRIDE);
        self.spots.clear();
        self.spots.push(Spot { arrival: 0.0, ..UNREACHED });
        self.front.clear();
        self.front.push(Reverse((0, 0)));
    }

    /// Lets the player run until `now`, or until half of the meter's limit is used.
    pub fn spread(&mut self, walk: Walk, now: f64) {
        let age = self.since.map_or(0.0, |since| (now - since) as f32);
        let seconds = age - std::mem::replace(&mut self.age, age);
        while let Some(&Reverse((bits, number))) = self.front.peek()
            && f32::from_bits(bits) <= age
            && !walk.meter.has_used(0.5)
        {
            self.front.pop();
            let spot = &mut self.spots[number as usize];
            if spot.arrival.to_bits() != bits || spot.first > 0.0 {
                continue;
            }
            if spot.arrival > GRACE && spot.seen_at + WATCHED > spot.arrival {
                spot.arrival = spot.seen_at + WATCHED;
                self.front.push(Reverse((spot.arrival.to_bits(), number)));
            } else {
                self.reach(walk, number);
            }
        }
        if seconds > 0.0 {
            self.come_back(seconds, walk.meter);
        }
    }

    fn reach(&mut self, walk: Walk, number: u32) {
        let (place, origin) = (self.places[number as usize], self.places[0].feet);
        let spot = &mut self.spots[number as usize];
        let run = spot.arrival * self.speed;
        if run < FIRST_METERS {
            let along = (place.feet - origin).xz().normalize_or(self.heading).dot(self.heading);
            spot.ahead = TURNS_BACK + (1.0 - TURNS_BACK) * (1.0 + along) / 2.0;
        }
        let hiding = if place.room < BY_A_WALL.0 { BY_A_WALL.1 } else { 1.0 };
        spot.first = spot.ahead * hiding * portable::exp(-run.min(LONGEST_RUN) / USUAL_RUN);
        spot.belief = spot.first;
        let Spot { arrival, ahead, .. } = *spot;
        if run > LONGEST_RUN {
            return;
        }
        for next in self.places.around(walk, number, |_| true) {
            walk.meter.add(SPOT_WORK);
            self.spots.resize(self.places.len(), UNREACHED);
            let arrival =
                arrival + place.feet.distance(self.places[next as usize].feet) / self.speed;
            let other = &mut self.spots[next as usize];
            if arrival < other.arrival && other.first == 0.0 {
                *other = Spot { arrival, ahead, ..*other };
                self.front.push(Reverse((arrival.to_bits(), next)));
            }
        }
    }

    fn come_back(&mut self, seconds: f32, meter: &Meter) {
        meter.add(SPOT_WORK / 2 * self.spots.len() as u64);
        for number in 0..self.spots.len() {
            let Spot { first, belief, .. } = self.spots[number];
            if belief < first {
                let beside = self.places[number].neighbors().map(|it| self.belief(it));
                let gain = CREEPING * (beside.fold(belief, f32::max) - belief) + DOUBT * first;
                self.spots[number].belief = (belief + gain * seconds).min(first);
            }
        }
    }

    #[inline]
    pub(super) fn belief(&self, number: u32) -> f32 {
        self.spots.get(number as usize).map_or(0.0, |it| it.belief)
    }

    #[inline]
    pub(super) fn is_on_front(&self, number: u32) -> bool {
        self.spots.get(number as usize).is_some_and(|it| it.first == 0.0 && it.arrival < f32::MAX)
    }

    pub(super) fn is_unseen(&self, number: u32) -> bool {
        self.spots.get(number as usize).is_some_and(|it| it.belief > UNSEEN * it.first)
    }

    /// Clears the places where an eye would see a player's chest, until three quarters of the meter's
    /// limit are used.
    pub fn look(&mut self, eye: Eye, rays: &Sightlines, meter: &Meter) {
        let (forward, least) = (math2d::direction(eye.heading), portable::cos(eye.cone / 2.0));
        let count = self.spots.len();
        let first = std::mem::take(&mut self.next_look).min(count);
        for (done, number) in (first..count).chain(0..first).enumerate() {
            let is_on_front = self.is_on_front(number as u32);
            let spot = &mut self.spots[number];
            if !is_on_front && spot.belief <= CLEAR * spot.first {
                continue;
            }
            meter.add(SPOT_WORK);
            let chest = self.places[number].feet + Vec3::Y * Subject::USUAL_HEIGHT * Subject::CHEST;
            let (way, distance) = (chest - eye.position).xz().normalize_and_length();
            let is_in_view =
                distance < eye.range && (way.dot(forward) >= least || distance < STRIDE);
            if is_in_view && rays.sees(eye.position, chest) {
                (spot.belief, spot.seen_at) = (0.0, self.age);
            }
            if done > count / 4 && meter.has_used(0.75) {
                self.next_look = number + 1;
                return;
            }
        }
    }

    /// Gives up on the places around one that cannot be got to, as behind a door that has closed.
    pub fn dismiss(&mut self, goal: Vec3) {
        let near = self
            .places
            .iter()
            .zip(&mut self.spots)
            .filter(|it| it.0.feet.distance(goal) < DISMISSED);
        near.for_each(|(_, spot)| spot.belief = 0.0);
    }

    /// Each place that is not clear, with its share of the belief.
    pub fn shares(&self) -> impl Iterator<Item = (Vec3, f32)> + Clone {
        let all = self.places.iter().zip(&self.spots).filter(|it| it.1.belief > CLEAR * it.1.first);
        let sum: f32 = all.clone().map(|it| it.1.belief).sum();
        all.map(move |(place, spot)| (place.feet, spot.belief / sum))
    }

    /// Whether one that was read from a save can go on.
    pub fn is_valid(&self) -> bool {
        self.places.is_valid()
            && self.spots.len() <= self.places.len()
            && self.front.iter().all(|it| (it.0.1 as usize) < self.spots.len())
            && self.spots.iter().all(|it| it.arrival >= 0.0 && it.seen_at <= self.age)
            && (self.since.is_none() || self.speed > 0.0)
    }

    pub fn shift(&mut self, by: Vec3) {
        self.places.shift(by);
    }
}
