//! Finds a way over ground that guns sweep, or that moving areas cross.
//!
//! The timed search weighs every near miss in every cell, which takes far too long among windows that
//! come again and again. This one looks at places a stride apart. It asks each just once when it is
//! unsafe, and then searches over the safe times between. It knows no link, and does not crouch.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;
use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Route, RouteEvaluator, Waypoint};
use crate::nav::{Places, Walk};
use crate::util::math2d::Bounds;

/// Places lie this many meters apart, and few searches have more than so many.
const STRIDE: f32 = 0.75;
const USUAL_PLACES: usize = 2500;
/// A way is at most about this many meters longer than the shortest.
const LONGEST_DETOUR: f32 = 48.0;
/// It sets off within this many seconds, and within so many for a way with room to spare, at first.
const LONGEST_WAIT: f32 = 60.0;
const SHORT_WAIT: f32 = 14.0;
/// A body that is in danger now has this many seconds to leave.
const GRACE: f32 = 0.25;
/// Of ways that arrive together the shorter is taken: a second of walking costs this much more.
const EFFORT: f32 = 0.1;
/// In looking for the least harm, a place costs what it does on average over this many seconds.
const AVERAGED: f32 = 10.0;
/// An aim is tried again after so many hits. Within this many meters of each, it keeps so many meters
/// and seconds more from danger.
const MAX_HITS: usize = 5;
const NEAR_HIT: f32 = 1.2;
const MORE_SPARE: (f32, f32) = (0.1, 0.06);
/// A wait is moved back by up to so many meters, to places that are safe for so many seconds longer.
const STAND_BACK: f32 = 2.5;
const STILL_SAFE: f32 = 0.5;
/// A second within so many meters of someone who stands costs so many.
const TAKEN: (f32, f32) = (0.7, 4.0);
const NONE: u32 = u32::MAX;
const STEP_WORK: u64 = 150;

/// What is looked for, in the order in which it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Aim {
    #[default]
    Unhurt,
    /// Unhurt, with nothing to spare.
    Narrowly,
    /// Unhurt, however long that takes.
    Patiently,
    /// The least harm, with no regard to times.
    LeastHarm,
}

impl Aim {
    /// The meters, and the seconds, that it keeps from danger.
    fn spare(self) -> (f32, f32) {
        match self {
            Self::Unhurt | Self::Patiently => (0.2, 0.12),
            Self::Narrowly | Self::LeastHarm => (0.0, 0.03),
        }
    }
}

/// When a place is safe.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Timetable {
    /// Its first gap and how many it has, once they are known.
    gaps: Option<(u32, u32)>,
    /// Seconds that a second here costs.
    toll: f32,
}

/// A time in which a place is safe, and the best way into it so far.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Gap {
    place: u32,
    from: f32,
    until: f32,
    arrival: f32,
    /// Seconds beyond the arrival.
    extra: f32,
    parent: u32,
    /// When the body leaves the parent, if it waits there.
    leave: f32,
    is_settled: bool,
}

/// What a rollout makes of a way that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tried {
    WillDo,
    HitAt(Vec3),
    /// It is unhurt, but another may cost far less.
    Dear,
}

/// What a search is for.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trip {
    pub time: f64,
    pub start: Vec3,
    pub goal: Vec3,
    /// The meters of the shortest way.
    pub length: f32,
}

/// A search, which may be left and taken up again.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(super) struct Crossing {
    pub trip: Trip,
    pub aim: Aim,
    /// Where the ways that this aim has found turned out to be hit. It keeps more room there.
    pub hits: ArrayVec<Vec3, MAX_HITS>,
    /// Empty unless it has begun.
    places: Places,
    timetables: Vec<Timetable>,
    gaps: Vec<Gap>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    #[serde(skip)]
    spans: Vec<(f32, f32)>,
}

impl Crossing {
    pub fn reserve(&mut self) {
        self.places.reserve(USUAL_PLACES);
        self.timetables.reserve(USUAL_PLACES);
        self.gaps.reserve(4 * USUAL_PLACES);
        self.open.reserve(2 * USUAL_PLACES);
        self.spans.reserve(64);
    }

    pub fn has_begun(&self) -> bool {
        !self.places.is_empty()
    }

    pub fn clear(&mut self) {
        self.places.clear();
        self.hits.clear();
        self.gaps.clear();
        self.open.clear();
    }

    pub fn has_reached(&self, ground: Bounds) -> bool {
        self.places.touch(ground)
    }

    /// Whether one that was read from a save can go on.
    pub fn is_valid(&self) -> bool {
        let (places, gaps) = (self.places.len() as u32, self.gaps.len() as u32);
        let mut known = self.timetables.iter().filter_map(|it| it.gaps);
        self.places.is_valid()
            && known.all(|(first, count)| first.saturating_add(count) <= gaps)
            && self.gaps.iter().all(|it| it.place < places)
            && self.open.iter().all(|it| it.0.1 < gaps)
    }

    /// Begins a trip, or the same one with another aim. The evaluator is for the trip's time.
    pub fn begin(&mut self, evaluator: &RouteEvaluator, aim: Aim) {
        if std::mem::replace(&mut self.aim, aim) != aim {
            self.hits.clear();
        }
        self.gaps.clear();
        self.open.clear();
        self.timetables.clear();
        if !self.has_begun() {
            // The lattice lies along the trip, so that a straight run is one of its lines.
            let forward = (self.trip.goal - self.trip.start).xz().normalize_or(Vec2::X);
            self.places.begin(walk(evaluator), self.trip.start, forward * STRIDE);
        }
        let (first, count) = self.gaps_of(evaluator, 0);
        let now = self.gaps[first as usize..][..count as usize].iter().find(|it| it.from <= 0.0);
        let until = now.map_or(0.0, |it| it.until).max(GRACE);
        let start = Gap {
            place: 0,
            from: 0.0,
            until,
            arrival: 0.0,
            extra: 0.0,
            parent: NONE,
            leave: 0.0,
            is_settled: false,
        };
        self.open.push(Reverse((0, self.gaps.len() as u32)));
        self.gaps.push(start);
    }

    /// What to look for when this aim has failed.
    pub fn next_aim(&self) -> Option<Aim> {
        match self.aim {
            Aim::Unhurt => Some(Aim::Narrowly),
            Aim::Narrowly if !self.hits.is_empty() => Some(Aim::Patiently),
            Aim::Narrowly | Aim::Patiently => Some(Aim::LeastHarm),
            Aim::LeastHarm => None,
        }
    }

    /// What to look for when its way is hit at some place.
    pub fn next_after_hit(&mut self, place: Vec3) -> Option<Aim> {
        let tries_again = self.aim != Aim::LeastHarm && self.hits.try_push(place).is_ok();
        if tries_again { Some(self.aim) } else { self.next_aim() }
    }

    /// Searches until the meter says to pause, and then returns `None`. Otherwise it returns whether
    /// there is a way, and writes that with its times counted from the trip's.
    pub fn run(&mut self, evaluator: &RouteEvaluator, route: &mut Route) -> Option<bool> {
        let (floor, radius) = (evaluator.view.floor(), evaluator.view.radius());
        while let Some(Reverse((_, index))) = self.open.pop() {
            let gap = &mut self.gaps[index as usize];
            if std::mem::replace(&mut gap.is_settled, true) {
                continue;
            }
            let feet = self.places[gap.place as usize].feet;
            if feet.distance(self.trip.goal) < 1.5 * STRIDE
                && floor.can_walk(feet, self.trip.goal, radius * 0.9)
            {
                self.write(index, evaluator.body.speed, route);
                return Some(true);
            }
            self.expand(evaluator, index);
            if evaluator.meter.stops_search() {
                return None;
            }
        }
        Some(false)
    }

    fn expand(&mut self, evaluator: &RouteEvaluator, index: u32) {
        let body = &evaluator.body;
        let gap = self.gaps[index as usize];
        let from = self.places[gap.place as usize].feet;
        let came =
            self.gaps.get(gap.parent as usize).map(|it| from - self.places[it.place as usize].feet);
        let came = came.map_or(body.velocity.xz(), |it| it.xz().normalize_or_zero() * body.speed);
        let start_up = body.speed / (2.0 * body.acceleration);
        let latest = if self.aim == Aim::Unhurt { SHORT_WAIT } else { LONGEST_WAIT };
        for next in self.around(evaluator, gap.place) {
            let (first, count) = self.gaps_of(evaluator, next);
            let (feet, toll) =
                (self.places[next as usize].feet, self.timetables[next as usize].toll);
            let (way, length) = (feet - from).xz().normalize_and_length();
            let walk = length / body.speed;
            let turning = came.distance_squared(way * body.speed) / body.speed.powi(2) * start_up;
            let ahead = feet.distance(self.trip.goal) / body.speed * (1.0 + EFFORT);
            evaluator.meter.add(STEP_WORK);
            for number in first..first + count {
                let other = &mut self.gaps[number as usize];
                // Each half of a step belongs to the place at its end.
                let soonest = gap.arrival + turning + walk / 2.0;
                let halfway = soonest.max(other.from);
                if halfway > gap.until.min(latest) {
                    break;
                }
                let (arrival, extra) = (halfway + walk / 2.0, gap.extra + walk * (EFFORT + toll));
                if !other.is_settled
                    && arrival <= other.until
                    && arrival + extra < other.arrival + other.extra
                {
                    let leave =
                        if halfway > soonest { halfway - walk / 2.0 - start_up } else { 0.0 };
                    *other = Gap { arrival, extra, parent: index, leave: leave.max(0.0), ..*other };
                    evaluator.meter.add(STEP_WORK);
                    // The bits of floats that are not negative sort as the floats do.
                    self.open.push(Reverse(((arrival + extra + ahead).to_bits(), number)));
                }
            }
        }
    }

    /// The places that can be walked to from one, within the longest detour.
    fn around(&mut self, evaluator: &RouteEvaluator, number: u32) -> ArrayVec<u32, 8> {
        let Trip { start, goal, length, .. } = self.trip;
        let is_near =
            |it: Vec2| it.distance(start.xz()) + it.distance(goal.xz()) <= length + LONGEST_DETOUR;
        self.places.around(walk(evaluator), number, is_near).collect()
    }

    /// The first gap of a place, and how many it has. They are in order of time.
    fn gaps_of(&mut self, evaluator: &RouteEvaluator, number: u32) -> (u32, u32) {
        let Self { places, timetables, gaps, spans, aim, hits, .. } = self;
        timetables.resize(places.len(), Timetable::default());
        let (feet, place) = (places[number as usize].feet, &mut timetables[number as usize]);
        if let Some(known) = place.gaps {
            return known;
        }
        let hits = hits.iter().filter(|it| it.distance(feet) < NEAR_HIT).count() as f32;
        let (meters, seconds) = aim.spare();
        let (meters, seconds) = (meters + hits * MORE_SPARE.0, seconds + hits * MORE_SPARE.1);
        spans.clear();
        place.toll = evaluator.grid().footing_at(feet).map_or(0.0, |it| it.1 - 1.0);
        let mut make_way = |other: Vec2| {
            let is_taken =
                other != evaluator.body.position.xz() && other.distance(feet.xz()) < TAKEN.0;
            place.toll += if is_taken { TAKEN.1 } else { 0.0 };
        };
        evaluator.bystanders.inspect(|it| it.visit_standing(feet, TAKEN.0, &mut make_way));
        evaluator.view.unsafe_spans(feet, meters, |span| match aim {
            Aim::LeastHarm => {
                place.toll +=
                    span.cost * (span.until.min(AVERAGED) - span.from.max(0.0)).max(0.0) / AVERAGED
            }
            Aim::Unhurt | Aim::Narrowly | Aim::Patiently => {
                spans.push((span.from - seconds, span.until + seconds / 2.0))
            }
        });
        spans.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (first, mut from) = (gaps.len() as u32, 0.0);
        for &(until, next) in spans.iter().chain(&[(f32::INFINITY, f32::INFINITY)]) {
            if from < until {
                let arrival = f32::INFINITY;
                gaps.push(Gap {
                    place: number,
                    from,
                    until,
                    arrival,
                    extra: 0.0,
                    parent: NONE,
                    leave: 0.0,
                    is_settled: false,
                });
            }
            from = next.max(from);
        }
        *place.gaps.insert((first, gaps.len() as u32 - first))
    }

    /// The search waits at the very edge of danger, where all who cross would meet and jostle. So waits
    /// are moved back along the way, as far as that is safe.
    fn write(&self, end: u32, speed: f32, route: &mut Route) {
        let back = std::iter::successors(self.gaps.get(end as usize), |it| {
            self.gaps.get(it.parent as usize)
        });
        // A narrow way has no time to spare for that.
        let has_room = self.aim == Aim::Unhurt && self.hits.is_empty();
        let stand_back = if has_room { STAND_BACK } else { 0.0 };
        let (mut leave, mut moved) = (0.0, 0.0);
        route.set(back.take(self.gaps.len()).map(|gap| {
            let feet = self.places[gap.place as usize].feet;
            let own = std::mem::replace(&mut leave, gap.leave);
            let is_safe =
                |it: &&Gap| own > 0.0 && it.until > own + STILL_SAFE && moved < stand_back;
            let Some(before) = self.gaps.get(gap.parent as usize).filter(is_safe) else {
                moved = 0.0;
                return Waypoint::waiting(feet, own);
            };
            let meters = self.places[before.place as usize].feet.distance(feet);
            (leave, moved) = (leave.max(own - meters / speed), moved + meters);
            Waypoint::at(feet)
        }));
        route.points.reverse();
    }
}

fn walk<'a>(evaluator: &RouteEvaluator<'a>) -> Walk<'a> {
    Walk { floor: evaluator.view.floor(), radius: evaluator.view.radius(), meter: evaluator.meter }
}
