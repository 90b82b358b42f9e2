//! Finds a way over ground that guns sweep, or that moving areas cross.
//!
//! The timed search weighs every near miss in every cell, which takes far too long among windows that
//! come again and again. This one looks at places a stride apart. It asks each just once when it is
//! unsafe, and then searches over the safe times between. It knows no link, and does not crouch.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;
use educe::Educe;
use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Route, RouteEvaluator, Waypoint};
use crate::util::math2d::{self, Bounds};
use crate::util::{check, work};

/// Places lie this many meters apart, and there are at most so many.
const STRIDE: f32 = 0.75;
const MAX_PLACES: usize = 10_000;
const USUAL_PLACES: usize = 2500;
/// A way is at most about this many meters longer than the shortest.
const LONGEST_DETOUR: f32 = 48.0;
/// It sets off within this many seconds, and within so many for a way with room to spare, at first.
const LONGEST_WAIT: f32 = 60.0;
const SHORT_WAIT: f32 = 14.0;
/// Floors are looked for from this many meters above the last, and those this far apart differ.
const KNEE: f32 = 0.45;
const STORY: f32 = 1.0;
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
const NONE: u32 = u32::MAX;
const STEP_WORK: u64 = 150;
const AROUND: [[i32; 2]; 8] =
    [[0, 1], [1, 1], [-1, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [0, -1]];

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

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Place {
    at: IVec2,
    feet: Vec3,
    /// Meters to the nearest wall.
    room: f32,
    /// Those around it, once they are known.
    around: Option<[u32; 8]>,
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
    places: Vec<Place>,
    #[serde(skip)]
    numbers: FxHashMap<IVec3, u32>,
    gaps: Vec<Gap>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    #[serde(skip)]
    spans: Vec<(f32, f32)>,
}

impl Crossing {
    pub fn reserve(&mut self) {
        self.places.reserve(USUAL_PLACES);
        self.numbers.reserve(USUAL_PLACES);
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
        self.numbers.clear();
        self.gaps.clear();
        self.open.clear();
    }

    pub fn has_reached(&self, ground: Bounds) -> bool {
        self.places.iter().any(|it| ground.overlaps(Bounds::around(it.feet.xz(), STRIDE)))
    }

    /// Finds its places again after a restore, and returns whether it can go on.
    pub fn relink(&mut self) -> bool {
        self.numbers.clear();
        self.numbers.extend(
            self.places.iter().zip(0..).map(|(it, number)| (key(it.at, it.feet.y), number)),
        );
        let (places, gaps) = (self.places.len() as u32, self.gaps.len() as u32);
        let is_sound = |it: &Place| {
            check::position("", it.feet).is_ok()
                && it.at.abs().max_element() <= MAX_PLACES as i32
                && it.around.into_iter().flatten().all(|other| other < places || other == NONE)
                && it.gaps.is_none_or(|(first, count)| first.saturating_add(count) <= gaps)
        };
        self.places.iter().all(is_sound)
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
        self.places.iter_mut().for_each(|it| it.gaps = None);
        if !self.has_begun() {
            self.add_place(evaluator, IVec2::ZERO, self.trip.start);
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
                self.write(index, route);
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
        for next in self.around(evaluator, gap.place).into_iter().filter(|&it| it != NONE) {
            let (first, count) = self.gaps_of(evaluator, next);
            let Place { feet, toll, .. } = self.places[next as usize];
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

    /// The places that can be walked to from one.
    fn around(&mut self, evaluator: &RouteEvaluator, number: u32) -> [u32; 8] {
        let from = self.places[number as usize];
        let radius = evaluator.view.radius();
        let around = from.around.unwrap_or_else(|| {
            AROUND.map(|step| {
                let next = self.place_at(evaluator, from.at + IVec2::from(step), from.feet.y);
                let can_walk = |&next: &u32| {
                    let to = &self.places[next as usize];
                    let is_open = from.room + to.room >= from.feet.distance(to.feet) + 2.0 * radius
                        && from.feet.y == to.feet.y;
                    evaluator.meter.add(if is_open { 0 } else { work::RAY });
                    is_open || evaluator.view.floor().can_walk(from.feet, to.feet, radius)
                };
                next.filter(can_walk).unwrap_or(NONE)
            })
        });
        self.places[number as usize].around = Some(around);
        around
    }

    /// The place at a point of the lattice, on the floor at about some height.
    fn place_at(&mut self, evaluator: &RouteEvaluator, at: IVec2, height: f32) -> Option<u32> {
        let Trip { start, goal, length, .. } = self.trip;
        let (grid, radius) = (evaluator.grid(), evaluator.view.radius());
        // The lattice lies along the trip, so that a straight run is one of its lines.
        let forward = (goal - start).xz().normalize_or(Vec2::X);
        let point = start.xz() + math2d::placed_along(at.as_vec2() * STRIDE, forward);
        evaluator.meter.add(2 * STEP_WORK);
        if point.distance(start.xz()) + point.distance(goal.xz()) > length + LONGEST_DETOUR {
            return None;
        }
        let over = math2d::lift(point, height + KNEE);
        let mut feet = over.with_y(grid.floor_at(over).unwrap_or(height));
        if let Some(&known) = self.numbers.get(&key(at, feet.y)) {
            return Some(known);
        }
        if evaluator.view.floor().room_at(feet, radius) < radius {
            // A door may lie between the points.
            evaluator.meter.add(2 * work::RAY);
            feet = grid.anchor(grid.nearest(feet, radius, |_| true)?);
            (feet.xz().distance(point) < 0.75 * STRIDE).then_some(())?;
        }
        let known = self.numbers.get(&key(at, feet.y)).copied();
        known.or_else(|| {
            (self.places.len() < MAX_PLACES).then(|| self.add_place(evaluator, at, feet))
        })
    }

    fn add_place(&mut self, evaluator: &RouteEvaluator, at: IVec2, feet: Vec3) -> u32 {
        evaluator.meter.add(work::HOP);
        let room = evaluator.view.floor().room_at(feet, 2.0 * STRIDE + evaluator.view.radius());
        self.numbers.insert(key(at, feet.y), self.places.len() as u32);
        self.places.push(Place { at, feet, room, around: None, gaps: None, toll: 0.0 });
        self.places.len() as u32 - 1
    }

    /// The first gap of a place, and how many it has. They are in order of time.
    fn gaps_of(&mut self, evaluator: &RouteEvaluator, number: u32) -> (u32, u32) {
        let Self { places, gaps, spans, aim, hits, .. } = self;
        let place = &mut places[number as usize];
        if let Some(known) = place.gaps {
            return known;
        }
        let hits = hits.iter().filter(|it| it.distance(place.feet) < NEAR_HIT).count() as f32;
        let (meters, seconds) = aim.spare();
        let (meters, seconds) = (meters + hits * MORE_SPARE.0, seconds + hits * MORE_SPARE.1);
        spans.clear();
        place.toll = evaluator.grid().footing_at(place.feet).map_or(0.0, |it| it.1 - 1.0);
        evaluator.view.unsafe_spans(place.feet, meters, |span| match aim {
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

    fn write(&self, end: u32, route: &mut Route) {
        let back = std::iter::successors(self.gaps.get(end as usize), |it| {
            self.gaps.get(it.parent as usize)
        });
        let mut leave = 0.0;
        route.set(back.take(self.gaps.len()).map(|gap| {
            Waypoint::waiting(
                self.places[gap.place as usize].feet,
                std::mem::replace(&mut leave, gap.leave),
            )
        }));
        route.points.reverse();
    }
}

fn key(at: IVec2, height: f32) -> IVec3 {
    at.extend((height / STORY).round() as i32)
}
