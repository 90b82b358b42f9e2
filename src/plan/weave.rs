//! Finds a way among many threats, with waits and turns, for less work than a fan of straight lines.
//!
//! The ground around the body is cut into coarse squares, and time into the moments that it takes to
//! cross one. The squares that the body can be in grow from moment to moment, less those that are
//! dangerous then, until one of them is safe for good. It knows of no cover and of no link.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::search::EFFORT;
use super::squares::{SIDE, Squares};
use super::{Candidate, Route, RouteEvaluator, Waypoint};
use crate::danger::{Berth, Moments, Outline};
use crate::util::math2d::{self, Bounds};
use crate::util::work;

/// The width of a square, in meters.
const SQUARE: f32 = 0.75;
const START: IVec2 = IVec2::splat(SIDE as i32 / 2);
const MAX_MOMENTS: usize = 32;
/// A body is taken to be this much slower than it is, since steps between squares are not straight.
const SLOWER: f32 = 1.1;
/// It tries these one after the other. Other bodies hold it up, so it allows for delay if it can.
const BERTHS: [Berth; 4] = [
    Berth { room: 0.8, slack: 0.6, delay: 0.25 },
    Berth { room: 0.45, slack: 0.6, delay: 0.1 },
    Berth { room: 0.2, slack: 0.5, delay: 0.0 },
    Berth { room: 0.0, slack: 0.5, delay: 0.0 },
];
/// The refuges that are weighed in one moment, and the moments after the first that has one.
const WEIGHED: usize = 6;
const LATER: usize = 4;
/// It tries no narrower berth once it has a harmless way with this risk cost, in seconds.
const GOOD_ENOUGH: f32 = 3.0;
/// A square has this much room, so that no wall lies between it and the next, in meters.
const ROOM: f32 = 0.55;
/// Floors are looked for from this far above the body's feet, in meters.
const KNEE: f32 = 0.45;
/// So many threats within so many meters of a body are too many for straight lines.
const MANY: usize = 2;
const NEAR: f32 = 4.0;
/// It keeps this far from the middle of those who stand within so many meters, if it can.
const ELBOW_ROOM: f32 = 0.65;
const BYSTANDERS: f32 = 8.0;
const BYSTANDERS_WORK: u64 = 6000;
/// In m/s.
const SLOWEST: f32 = 0.5;
/// The work of one moment.
const MOMENT_WORK: u64 = 700;

/// Scratch memory for weaving.
#[derive(Clone, Debug)]
pub(super) struct Weaver {
    /// For each moment: the squares that are dangerous then, those that are then or later, and
    /// those that the body can be in.
    dangerous: [Squares; MAX_MOMENTS],
    doomed: [Squares; MAX_MOMENTS],
    reached: [Squares; MAX_MOMENTS],
    /// Squares are looked at as they are reached.
    looked_at: Squares,
    walls: Squares,
    /// The middle of the first square.
    origin: Vec3,
    moments: Moments,
}

impl Default for Weaver {
    fn default() -> Self {
        let none = [Squares::NONE; MAX_MOMENTS];
        Self {
            dangerous: none,
            doomed: none,
            reached: none,
            looked_at: Squares::NONE,
            walls: Squares::NONE,
            origin: Vec3::ZERO,
            moments: Moments { first: 0.0, step: 1.0, count: 0 },
        }
    }
}

fn ground_around(place: Vec3) -> Bounds {
    Bounds::around(place.xz(), SQUARE * START.x as f32)
}

/// Whether a body has so many threats around it that weaving is worthwhile.
pub(super) fn is_called_for(RouteEvaluator { view, body, .. }: &RouteEvaluator) -> bool {
    body.speed >= SLOWEST
        && body.reaction == 0.0
        && !view.is_off_floor()
        && view.count_on(Bounds::around(body.position.xz(), NEAR)) >= MANY
}

impl Weaver {
    /// Leaves an escape in `best`, and returns whether it found one.
    pub fn escape(
        &mut self,
        evaluator: &RouteEvaluator,
        best: &mut Candidate,
        other: &mut Candidate,
    ) -> bool {
        let body = &evaluator.body;
        let step = SQUARE * SLOWER / body.speed;
        // Whichever way it then runs, it is about as if it had coasted for this long.
        let first = 0.65 * body.speed / body.acceleration;
        let count = ((evaluator.horizon / step) as usize).saturating_add(2).min(MAX_MOMENTS);
        self.moments = Moments { first, step, count };
        let start = body.coast(evaluator.grid(), evaluator.view.radius(), first);
        self.origin = start - math2d::lift(START.as_vec2() * SQUARE, 0.0);
        (self.looked_at, self.walls) = (Squares::NONE, Squares::NONE);
        self.looked_at.add_around(START, 0);
        let taken = self.taken_squares(evaluator, start);
        best.rollout.score = f32::INFINITY;
        for berth in BERTHS {
            // With no room to spare, it counts on others to make way.
            self.mark_danger(
                evaluator,
                berth,
                if berth.room > 0.0 { &taken } else { &Squares::NONE },
            );
            if self
                .find_refuge(evaluator)
                .is_some_and(|end| self.write(evaluator, end, &mut other.route))
                && other.evaluate(evaluator) < best.rollout.score
            {
                std::mem::swap(best, other);
                if best.rollout.harm.damage() == 0.0 && best.rollout.risk_cost < GOOD_ENOUGH {
                    break;
                }
            }
        }
        best.rollout.score.is_finite()
    }

    /// Those in which others stand.
    fn taken_squares(&self, evaluator: &RouteEvaluator, start: Vec3) -> Squares {
        let mut taken = Squares::NONE;
        evaluator.meter.add(BYSTANDERS_WORK);
        let mut take = |place: Vec2| {
            if place != evaluator.body.position.xz() {
                let body = Outline::Disc { center: place, radius: ELBOW_ROOM };
                taken.add_outline(body, self.origin.xz(), SQUARE);
            }
        };
        evaluator.bystanders.inspect(|it| it.visit_standing(start, BYSTANDERS, &mut take));
        taken
    }

    fn mark_danger(&mut self, evaluator: &RouteEvaluator, berth: Berth, taken: &Squares) {
        let Self { moments, origin, .. } = *self;
        evaluator.meter.add(MOMENT_WORK / 4 * moments.count as u64);
        let dangerous = &mut self.dangerous[..moments.count];
        dangerous.fill(*taken);
        evaluator.view.outlines(
            ground_around(self.origin + math2d::lift(START.as_vec2() * SQUARE, 0.0)),
            moments,
            berth,
            |moment, outline| dangerous[moment].add_outline(outline, origin.xz(), SQUARE),
        );
        let mut later = Squares::NONE;
        for (doomed, dangerous) in self.doomed.iter_mut().zip(&*dangerous).rev() {
            later = later.with(dangerous);
            *doomed = later;
        }
    }

    /// The best square to stay in, and the moment at which the body is there.
    fn find_refuge(&mut self, evaluator: &RouteEvaluator) -> Option<(IVec2, usize)> {
        self.reached[0] = Squares::NONE;
        self.reached[0].add_around(START, 0);
        let mut best: Option<(f32, IVec2, usize)> = None;
        let mut weighed = Squares::NONE;
        for moment in 1..self.moments.count {
            evaluator.meter.add(MOMENT_WORK);
            let open =
                self.reached[moment - 1].grown(is_aslant(moment)).without(&self.dangerous[moment]);
            self.look_at(evaluator, &open);
            self.reached[moment] = open.without(&self.walls);
            let time = self.moments.time(moment);
            let is_over = best.is_some_and(|it| time >= it.0 || moment > it.2 + LATER);
            if is_over || self.reached[moment].is_empty() {
                break;
            }
            let mut refuges = self.reached[moment].without(&self.doomed[moment]).without(&weighed);
            weighed = weighed.with(&refuges);
            for _ in 0..WEIGHED {
                let Some(square) = refuges.iter().min_by_key(|it| it.distance_squared(START))
                else {
                    break;
                };
                let walk = (square - START).as_vec2().length() * self.moments.step;
                let place = self.place(evaluator, square);
                let cost = time
                    + EFFORT * walk
                    + place.map_or(f32::INFINITY, |it| evaluator.refuge_cost(it));
                if cost < best.map_or(f32::INFINITY, |it| it.0) {
                    best = Some((cost, square, moment));
                }
                if cost <= time + EFFORT * walk {
                    break;
                }
                let mut near = Squares::NONE;
                near.add_around(square, 1);
                refuges = refuges.without(&near);
            }
        }
        best.map(|(_, square, moment)| (square, moment))
    }

    /// Finds which of some squares are walls. One with much room vouches for those around it.
    fn look_at(&mut self, evaluator: &RouteEvaluator, squares: &Squares) {
        let need = evaluator.view.radius().max(ROOM);
        for square in squares.without(&self.looked_at).iter() {
            if self.looked_at.has(square) {
                continue;
            }
            evaluator.meter.add(work::HOP);
            let room = evaluator.view.floor().room_at(self.over(square), f32::MAX) - need;
            self.looked_at
                .add_around(square, (room / (SQUARE * std::f32::consts::SQRT_2)).max(0.0) as i32);
            if room < 0.0 {
                self.walls.add_around(square, 0);
            }
        }
    }

    fn over(&self, square: IVec2) -> Vec3 {
        self.origin + math2d::lift(square.as_vec2() * SQUARE, KNEE)
    }

    fn place(&self, evaluator: &RouteEvaluator, square: IVec2) -> Option<Vec3> {
        let over = self.over(square);
        Some(over.with_y(evaluator.grid().floor_at(over)?))
    }

    /// Writes the way to a square in a few straight legs, and returns whether they can be walked.
    fn write(
        &self,
        evaluator: &RouteEvaluator,
        (end, last): (IVec2, usize),
        route: &mut Route,
    ) -> bool {
        // Going back, it stays wherever it can. So going forth, it runs as early as it can.
        let mut way = [end; MAX_MOMENTS];
        for moment in (1..=last).rev() {
            let here = way[moment];
            let can_step =
                |it: &IVec2| it.distance_squared(here) <= 1 + i32::from(is_aslant(moment));
            let before = math2d::rectangle(here - 1, here + 1).filter(can_step);
            let before = before.filter(|&it| self.reached[moment - 1].has(it));
            way[moment - 1] =
                before.min_by_key(|&it| (it != here, it.distance_squared(START))).unwrap_or(START);
        }
        route.set([Waypoint::at(evaluator.body.position)]);
        let (mut first, mut from) = (0, evaluator.body.position);
        while first < last {
            evaluator.meter.add(2 * work::RAY);
            let leg_to = |next: usize| {
                let to = self.place(evaluator, way[next])?;
                evaluator
                    .view
                    .floor()
                    .can_walk(from, to, evaluator.view.radius())
                    .then_some((next, to))
            };
            let is_clear = |&next: &usize| {
                next == first + 1 || self.is_clear((way[first], first), (way[next], next))
            };
            let Some(leg) = (first + 1..=last).rev().filter(is_clear).find_map(leg_to) else {
                return false;
            };
            let steps = (way[leg.0] - way[first]).as_vec2().length();
            let waits = leg.0 < last && (leg.0 - first) as f32 >= steps + 1.0;
            (first, from) = leg;
            // It sets off early by what it loses in getting going.
            let leave = if waits { self.moments.time(first) - self.moments.first } else { 0.0 };
            route.points.push(Waypoint::waiting(from, leave));
        }
        true
    }

    /// Whether a body can run straight from one square to another, and wait there for its moment.
    fn is_clear(&self, (from, first): (IVec2, usize), (to, last): (IVec2, usize)) -> bool {
        let (direction, length) = (to - from).as_vec2().normalize_and_length();
        (first + 1..last).all(|moment| {
            let at =
                from.as_vec2() + direction * length.min((moment - first) as f32) + Vec2::splat(0.5);
            !self.dangerous[moment].has(at.as_ivec2())
        })
    }
}

/// Stepping aslant on two moments in five makes what is reached about round.
fn is_aslant(moment: usize) -> bool {
    moment % 5 % 2 == 1
}
