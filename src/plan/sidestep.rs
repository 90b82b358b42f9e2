//! Finds a few short steps, with waits between them, among things in flight.
//!
//! Their gaps are narrower than any grid, so it tries routes at random. Each is steered as advice would
//! steer it, and measured only against the flights. Walls are asked about the best ones alone.

use std::f32::consts::TAU;

use arrayvec::ArrayVec;
use glam::{FloatExt, Vec2, Vec3Swizzles};

use super::passes::{HIT, Passes};
use super::{COMFORTABLE, Candidate, Cursor, ROOM, Route, RouteEvaluator, Steering, Waypoint};
use crate::util::{math2d, portable, random, work};

/// Flights within this many meters are heeded, and it keeps this much further inside.
const RANGE: f32 = 6.0;
const RIM: f32 = 1.5;
/// The single steps that are tried first: their lengths in meters, and so many of each all around.
const LENGTHS: [f32; 6] = [0.7, 1.05, 1.5, 2.2, 3.1, 4.2];
const HEADINGS: u32 = 16;
/// It keeps so many routes to vary, and tries at most so many variations.
const KEPT: usize = 6;
const MAX_VARIATIONS: u64 = 500;
/// It varies a route until its risk cost is below this many seconds. That rises by one
/// second for each so many variations.
const GOOD_ENOUGH: f32 = 0.8;
const PATIENCE: f32 = 30.0;
/// So many flights are a volley.
const VOLLEY: usize = 6;
const MAX_STEPS: usize = 5;
/// While every route is hit, it backtracks so many times for each variation, and starts over after so
/// many that get no further.
const BACKTRACKS: u64 = 24;
const DEAD_END: u32 = 40;
/// It turns off a route between so many seconds before the hit.
const BEFORE_HIT: (f32, f32) = (0.1, 0.55);
/// A route is followed in ticks of this many seconds, and for at most so many.
const TICK: f32 = 0.05;
const MAX_TICKS: u32 = 80;
/// Games change the velocity and then move, 60 times a second. A tick moves a body at this blend of
/// its old and new velocity.
const EULER: f32 = 2.0 / 3.0;
/// Running into one who stands within this many meters of the way costs this many seconds.
const ELBOW_ROOM: f32 = 0.65;
const BUMP: f32 = 8.0;
/// A body this near the end of a step is on it, in meters.
const ON_STEP: f32 = 0.1;
const TICK_WORK: u64 = 250;
const FOUR_WORK: u64 = 30;

/// Where each step ends, and when the body leaves the place before it.
type Steps = ArrayVec<(Vec2, f32), MAX_STEPS>;

#[derive(Clone, Debug)]
struct Trial {
    steps: Steps,
    /// In seconds: everything, and the harm alone.
    score: f32,
    risk: f32,
}

/// Where a body is on some tick, and how many steps it has behind it.
#[derive(Clone, Copy, Debug)]
struct Tick {
    time: f32,
    place: Vec2,
    steps_taken: usize,
}

/// A route up to its first hit.
#[derive(Clone, Debug, Default)]
struct Attempt {
    steps: Steps,
    ticks: ArrayVec<Tick, { MAX_TICKS as usize }>,
    hit_at: f32,
    /// How many others that turned off it were hit no later.
    failures: u32,
}

impl Attempt {
    /// The same route until shortly before its hit, and from there a step at random.
    fn turn_off(&self, here: Vec2, seed: u64) -> Steps {
        let draw = |part: u64| random::unit(seed, part);
        let time = self.hit_at - BEFORE_HIT.0.lerp(BEFORE_HIT.1, draw(0));
        let (mut steps, mut from, mut leave) = (Steps::new(), here, 0.0);
        if let Some(tick) = self.ticks.iter().rfind(|it| it.time <= time && it.time > 0.0) {
            steps.extend(self.steps.iter().copied().take(tick.steps_taken.min(MAX_STEPS - 2)));
            let is_standing = time > tick.time + TICK;
            (from, leave) = (tick.place, if is_standing { time } else { 0.0 });
            if steps.last().is_none_or(|it| it.0.distance(from) > ON_STEP) {
                steps.push((from, self.steps.get(tick.steps_taken).map_or(0.0, |it| it.1)));
            }
        }
        let to = from + math2d::direction(draw(1) * TAU) * LENGTHS[0].lerp(LENGTHS[4], draw(2));
        steps.push((here + (to - here).clamp_length_max(RANGE - RIM), leave));
        steps
    }
}

/// Scratch memory for sidestepping.
#[derive(Clone, Debug, Default)]
pub(super) struct Sidestepper {
    passes: Passes,
    fours: u64,
    route: Route,
    /// The best first.
    kept: ArrayVec<Trial, KEPT>,
    /// The route that was followed last, and the one that is hit latest.
    followed: Attempt,
    furthest: Attempt,
    bystanders: ArrayVec<Vec2, 16>,
    /// What the next search starts from, and how often that has been searched on.
    earlier: Option<(Steps, u64)>,
}

/// What a sidestep was found among.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Among {
    /// Flights, and other threats.
    Others,
    Flights,
    /// Flights alone, and too many for a search over cells to do better.
    Volley,
}

impl Sidestepper {
    pub fn reserve(&mut self) {
        self.passes.reserve();
        self.route.points.reserve(ROOM);
    }

    /// Has the next search vary this route too. Each `round` tries other variations.
    pub fn start_from(&mut self, route: Option<&Route>, round: u64) {
        self.earlier = route.filter(|it| it.points.len() > 1).map(|route| {
            let steps = route.points.array_windows().map(|[a, b]| (b.position.xz(), a.leave));
            (steps.take(MAX_STEPS).collect(), round)
        });
    }

    /// If anything flies past, leaves an escape in `best`.
    pub fn escape(
        &mut self,
        evaluator: &RouteEvaluator,
        best: &mut Candidate,
        other: &mut Candidate,
    ) -> Option<Among> {
        let earlier = self.earlier.take();
        let RouteEvaluator { view, body, meter, .. } = evaluator;
        self.passes.all.clear();
        let only_flights = view.passes(body.position, RANGE, |pass| self.passes.all.push(pass));
        if self.passes.all.is_empty() || body.reaction > 0.0 || view.is_off_floor() {
            return None;
        }
        self.fours = self.passes.pack() as u64;
        self.kept.clear();
        self.bystanders.clear();
        let here = body.position.xz();
        let mut note = |place: Vec2| {
            if place != here && place.distance(here) < RANGE {
                self.bystanders.try_push(place).ok();
            }
        };
        evaluator.bystanders.inspect(|it| it.visit_standing(body.position, RANGE - RIM, &mut note));

        let stop = body.stopping_place(evaluator.grid(), view.radius()).xz();
        self.try_steps(evaluator, Steps::from_iter([(stop, 0.0)]));
        let mut seed = view.now().to_bits();
        if let Some((steps, round)) = earlier {
            self.try_steps(evaluator, steps);
            seed ^= round;
        }
        self.try_single_steps(evaluator);
        self.furthest = Attempt::default();
        for number in 0..MAX_VARIATIONS {
            let Some(first) = self.kept.first() else { break };
            let is_enough =
                first.risk < HIT / 10.0 && first.risk < GOOD_ENOUGH + number as f32 / PATIENCE;
            if is_enough || meter.is_at_limit() {
                break;
            }
            let seed = random::mix(seed, number);
            if first.risk >= HIT {
                (0..BACKTRACKS).for_each(|it| self.backtrack(evaluator, random::mix(seed, it)));
            }
            self.try_steps(evaluator, self.variation(here, seed));
        }

        // A rollout knows ducking, slopes and all other threats.
        best.rollout.score = f32::INFINITY;
        let stay = view.subject().can_crouch.then(|| Steps::from_iter([(stop, 0.0)]));
        for steps in stay.iter().chain(self.kept.iter().map(|it| &it.steps)) {
            if write(evaluator, steps, &mut other.route)
                && other.evaluate(evaluator) < best.rollout.score
            {
                std::mem::swap(best, other);
                if best.rollout.harm.damage() == 0.0
                    && (Some(steps) != stay.as_ref() || best.rollout.risk_cost < COMFORTABLE)
                {
                    break;
                }
            }
        }
        best.rollout.score.is_finite().then_some(match only_flights {
            true if self.passes.all.len() >= VOLLEY => Among::Volley,
            true => Among::Flights,
            false => Among::Others,
        })
    }

    fn try_single_steps(&mut self, evaluator: &RouteEvaluator) {
        let body = &evaluator.body;
        let turn = portable::from_angle(TAU / HEADINGS as f32);
        // Straight across the first flight is likeliest to do.
        let mut way = self.passes.all[0].velocity.perp().normalize_or(Vec2::X);
        for length in LENGTHS {
            if self
                .kept
                .first()
                .is_some_and(|it| it.score < length / body.speed + COMFORTABLE + 0.15)
            {
                return;
            }
            for _ in 0..HEADINGS / 2 {
                for side in [1.0, -1.0] {
                    self.try_steps(
                        evaluator,
                        Steps::from_iter([(body.position.xz() + way * side * length, 0.0)]),
                    );
                }
                way = way.rotate(turn);
                if self.kept.first().is_some_and(|it| it.risk < COMFORTABLE && it.score < 1.0) {
                    return;
                }
            }
        }
    }

    /// One of the kept routes with a step moved, put off, added or left out, or else a new one.
    fn variation(&self, here: Vec2, seed: u64) -> Steps {
        let draw = |part: u64| random::unit(seed, part);
        let offset = |part: u64, most: f32| {
            math2d::direction(draw(part) * TAU) * most * draw(part + 1).powi(2)
        };
        let mut steps =
            self.kept[(draw(0).powi(2) * self.kept.len() as f32) as usize].steps.clone();
        let index = (draw(1) * steps.len() as f32) as usize;
        let (place, leave) = steps[index];
        let time = draw(2) * self.passes.end().min(2.0);
        match draw(3) {
            ..0.4 => steps[index].0 += offset(4, 1.5),
            ..0.5 => steps[index].1 = (leave + (draw(2) - 0.5) * 0.4).max(0.0),
            ..0.7 if !steps.is_full() => steps.insert(index + 1, (place + offset(4, 3.0), time)),
            ..0.8 if !steps.is_full() => steps.insert(index, (here + offset(4, 2.5), 0.0)),
            ..0.85 if steps.len() > 1 => drop(steps.remove(index)),
            _ => {
                let first = here + offset(4, 2.5);
                steps = Steps::from_iter([(first, 0.0), (first + offset(6, 4.0), time * draw(8))]);
            }
        }
        steps.iter_mut().for_each(|it| it.0 = here + (it.0 - here).clamp_length_max(RANGE - RIM));
        steps
    }

    /// Looks for a route that is hit later than the furthest so far, or not at all. All hits score
    /// about alike, so variations find no narrow way.
    fn backtrack(&mut self, evaluator: &RouteEvaluator, seed: u64) {
        let steps = self.furthest.turn_off(evaluator.body.position.xz(), seed);
        if self.follow(evaluator, &steps, true).is_some() {
            self.try_steps(evaluator, steps);
        } else if self.followed.hit_at > self.furthest.hit_at + TICK
            && write(evaluator, &steps, &mut self.route)
        {
            self.furthest = Attempt { steps, ..self.followed.clone() };
        }
        self.furthest.failures += 1;
        if self.furthest.failures > DEAD_END {
            self.furthest = Attempt::default();
        }
    }

    /// Keeps a route if it is among the best.
    fn try_steps(&mut self, evaluator: &RouteEvaluator, steps: Steps) {
        let to_beat = self.kept.get(KEPT - 1).map_or(f32::INFINITY, |it| it.score);
        let is_hit_hopeless = self.kept.first().is_some_and(|it| it.risk < HIT);
        let Some((arrival, risk)) = self.follow(evaluator, &steps, is_hit_hopeless) else { return };
        if arrival + risk >= to_beat || !write(evaluator, &steps, &mut self.route) {
            return;
        }
        let legs =
            self.route.points.array_windows().map(|[a, b]| (a.position.xz(), b.position.xz()));
        let bumps = |(a, b): (Vec2, Vec2)| {
            let is_in_way = |&&it: &&Vec2| {
                (it - a).dot(b - a) > 0.0 && math2d::segment_distance(a, b, it) < ELBOW_ROOM
            };
            self.bystanders.iter().filter(is_in_way).count()
        };
        let risk = risk + BUMP * legs.map(bumps).sum::<usize>() as f32;
        let score =
            arrival + risk + self.route.destination().map_or(0.0, |it| evaluator.refuge_cost(it));
        // Routes that set off alike stand for one another, so that those kept stay varied.
        let is_alike =
            |it: &Trial| it.steps.len() == steps.len() && it.steps[0].0.distance(steps[0].0) < 0.5;
        if score >= to_beat || self.kept.iter().any(|it| is_alike(it) && it.score <= score) {
            return;
        }
        self.kept.retain(|it| !is_alike(it));
        self.kept.truncate(KEPT - 1);
        self.kept.insert(
            self.kept.partition_point(|it| it.score <= score),
            Trial { steps, score, risk },
        );
    }

    /// The seconds until a route's end, and its risk cost, on open ground. If a hit is hopeless, it
    /// ends there with `None`.
    fn follow(
        &mut self,
        evaluator: &RouteEvaluator,
        steps: &Steps,
        is_hit_hopeless: bool,
    ) -> Option<(f32, f32)> {
        let RouteEvaluator { view, mut body, meter, near_miss, .. } = *evaluator;
        self.route.set([Waypoint::at(body.position)]);
        for &(place, leave) in steps {
            self.route.points.last_mut()?.leave = leave;
            self.route.points.push(Waypoint::at(math2d::lift(place, body.position.y)));
        }
        self.passes.restart();
        self.followed.ticks.clear();
        let (mut cursor, mut time) = (Cursor::default(), 0.0);
        for _ in 0..MAX_TICKS {
            meter.add(TICK_WORK + FOUR_WORK * self.fours);
            let steering = cursor.steer(&self.route, &body, time, TICK);
            let (before, start) = (body.velocity.xz(), time);
            let steps_taken = cursor.next.saturating_sub(1);
            self.followed.ticks.push(Tick { time, place: body.position.xz(), steps_taken });
            let mut mean = Vec2::ZERO;
            match steering {
                Steering::Arrived if before == Vec2::ZERO => break,
                Steering::Wait(until) if before == Vec2::ZERO => time = until.max(time + TICK),
                Steering::Walk(_) | Steering::Wait(_) | Steering::Arrived | Steering::Cross(..) => {
                    let (heading, wanted) = body.turn_toward(
                        steering.on_foot()?,
                        TICK,
                        evaluator.grid(),
                        view.radius(),
                    );
                    let velocity = before.move_towards(wanted, body.acceleration * TICK);
                    (body.heading, body.velocity) = (heading, math2d::lift(velocity, 0.0));
                    mean = before.lerp(velocity, EULER);
                    time += TICK;
                }
            }
            let hit = self.passes.walk(body.position.xz(), mean, start, time);
            if let Some(time) = hit.filter(|_| is_hit_hopeless) {
                self.followed.hit_at = time;
                return None;
            }
            body.position += math2d::lift(mean * (time - start), 0.0);
        }
        let hit = self.passes.walk(body.position.xz(), Vec2::ZERO, time, f32::INFINITY);
        meter.add(work::MEETING + 4 * FOUR_WORK * self.fours);
        if let Some(time) = hit.filter(|_| is_hit_hopeless) {
            self.followed.hit_at = time;
            return None;
        }
        Some((time, self.passes.cost(near_miss)))
    }
}

/// Writes steps as a route over the floor, and returns whether they can be walked.
fn write(evaluator: &RouteEvaluator, steps: &Steps, route: &mut Route) -> bool {
    let (grid, floor) = (evaluator.grid(), evaluator.view.floor());
    route.set([Waypoint::at(evaluator.body.position)]);
    steps.iter().all(|&(place, leave)| {
        evaluator.meter.add(work::RAY);
        let Some(from) = route.points.last_mut() else { return false };
        let Some(cell) = grid.cell_at(from.position) else { return false };
        from.leave = leave;
        let (cell, share) = floor.walk(cell, from.position.xz(), place, evaluator.view.radius());
        route.points.push(Waypoint::at(math2d::lift(place, grid.height(cell))));
        share == 1.0
    })
}
