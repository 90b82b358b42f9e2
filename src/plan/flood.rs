//! Looks for a narrow escape by running every way at once, a fraction of a second at a time.
//!
//! The timed search steps from anchor to anchor, and comes to narrow ways last. This keeps the
//! body's true speed in any direction, drops whatever is hit, and merges runs that end up alike.

use std::f32::consts::TAU;
use std::ops::Range;

use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::label::RiskCost;
use super::{Mover, Route, RouteEvaluator, Waypoint};
use crate::danger::Leg;
use crate::util::math2d::Bounds;
use crate::util::{check, math2d, portable, work};

/// The turns that a running body tries, in sixteenths of a circle. One at rest tries `HEADINGS`.
const TURNS: [u8; 12] = [0, 1, 2, 3, 4, 6, 8, 10, 12, 13, 14, 15];
const HEADINGS: u8 = 32;
/// A body runs at most this far in one move, in meters.
const STRIDE: f32 = 1.2;
/// Runs that end in one square are merged. It is this share of a stride wide.
const SQUARE: f32 = 0.625;
/// Floors this far apart have squares of their own, in meters.
const STORY: f32 = 1.5;
/// Moves into one square that may be hit before it is given up.
const TRIES: u8 = 3;
/// A hit no deeper than this share of the margin is kept, since a nudge may yet avoid it.
const GRAZE: f32 = 0.35;
/// A second of risk weighs as much as this many meters in choosing among merged runs.
const RISK_WEIGHT: f32 = 0.02;
/// Squares are told apart within so many to a side, on so many floors.
const SIDE: i32 = 64;
const STORIES: i32 = 4;
const SQUARES: usize = (SIDE * SIDE * STORIES) as usize;
/// The least work that is worth a flood within one update, and the most that it does.
const AT_ONCE: Range<u64> = 3_000_000..6_000_000;
/// In m/s.
const SLOWEST: f32 = 0.1;
const MOVE_WORK: u64 = 150;
/// The runs of a usual flood, and the most.
const USUAL_RUNS: usize = 4096;
const MAX_RUNS: usize = 16_384;

/// Where a run is at the end of a move.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Run {
    position: Vec3,
    velocity: Vec2,
    time: f32,
    risk: RiskCost,
    is_grazed: bool,
    parent: usize,
}

/// A move that is yet to be checked, as it would end on open ground.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Move {
    rank: f32,
    parent: usize,
    end: Vec2,
    velocity: Vec2,
}

/// The best run so far that ends where the body can stay.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Refuge {
    score: f32,
    run: usize,
    is_grazed: bool,
}

/// A flood, which may be left and taken up again.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(super) struct Flood {
    /// Empty unless it has begun.
    runs: Vec<Run>,
    /// The moves out of the runs before `newest` that are yet to be made, the next one last.
    moves: Vec<Move>,
    newest: usize,
    /// How many of those moves have ended in each square.
    tries: Vec<u8>,
    best: Option<Refuge>,
}

impl Flood {
    pub fn reserve(&mut self) {
        self.runs.reserve(USUAL_RUNS);
        self.moves.reserve(USUAL_RUNS * 4);
        self.tries.reserve(SQUARES);
    }

    pub fn has_begun(&self) -> bool {
        !self.runs.is_empty()
    }

    pub fn clear(&mut self) {
        self.runs.clear();
        self.moves.clear();
        self.tries.clear();
        self.newest = 0;
        self.best = None;
    }

    pub fn has_reached(&self, ground: Bounds) -> bool {
        self.runs.iter().any(|run| ground.overlaps(Bounds::around(run.position.xz(), STRIDE)))
    }

    /// Whether one that was read from a save can go on.
    pub fn is_valid(&self) -> bool {
        let count = self.runs.len();
        let is_sound = |(index, run): (usize, &Run)| {
            run.parent < index.max(1) && check::position("", run.position).is_ok()
        };
        let is_short = |it: &Move| {
            let start = self.runs.get(it.parent);
            start.is_some_and(|run| run.position.xz().distance(it.end) <= check::MAX_COORDINATE)
        };
        self.runs.iter().enumerate().all(is_sound)
            && self.moves.iter().all(is_short)
            && self.newest <= count
            && self.best.is_none_or(|it| it.run < count)
    }

    /// Floods within one update, for a body that cannot wait for more. Writes the best way that
    /// it finds, and returns whether there is one.
    pub fn escape(&mut self, evaluator: &RouteEvaluator, route: &mut Route) -> bool {
        // The rest is for polishing what it finds.
        let work = (evaluator.meter.left() / 8 * 7).min(AT_ONCE.end);
        self.clear();
        if work >= AT_ONCE.start {
            self.run(evaluator, STRIDE, evaluator.meter.spent() + work);
        }
        self.finish(route)
    }

    /// Begins or goes on until the meter reads `pause_at`, and returns whether it has ended.
    pub fn run(&mut self, evaluator: &RouteEvaluator, stride: f32, pause_at: u64) -> bool {
        let RouteEvaluator { body, meter, horizon, .. } = *evaluator;
        if body.speed < SLOWEST {
            return true;
        }
        if !self.has_begun() {
            let Mover { position, velocity, .. } = body;
            let (velocity, risk) = (velocity.xz(), RiskCost::default());
            self.runs.push(Run {
                position,
                velocity,
                time: 0.0,
                risk,
                is_grazed: false,
                parent: 0,
            });
        }
        let seconds = stride / body.speed;
        while self.runs.len() < MAX_RUNS {
            if meter.spent() >= pause_at {
                return false;
            }
            if let Some(step) = self.moves.pop() {
                self.make_move(evaluator, step, seconds);
                continue;
            }
            let goes_on = self.runs.get(self.newest).is_some_and(|run| run.time < horizon);
            if !goes_on || self.best.is_some_and(|it| !it.is_grazed) {
                break;
            }
            self.list_moves(evaluator, self.newest..self.runs.len(), seconds);
            self.newest = self.runs.len();
            self.tries.clear();
            self.tries.resize(SQUARES, 0);
        }
        true
    }

    /// Writes the best way so far to a place where the body can stay, returns whether there is one,
    /// and ends the flood.
    pub fn finish(&mut self, route: &mut Route) -> bool {
        let found = self.best.map(|it| self.write(it.run, route)).is_some();
        self.clear();
        found
    }

    /// Lists every move from these runs. Those that get farthest are made first, so that merging
    /// loses nothing at the edge of what can be reached.
    fn list_moves(&mut self, evaluator: &RouteEvaluator, layer: Range<usize>, seconds: f32) {
        let body = &evaluator.body;
        let way = |step: u8| portable::from_angle(TAU * f32::from(step) / f32::from(HEADINGS));
        let all_around: [Vec2; HEADINGS as usize] = std::array::from_fn(|step| way(step as u8));
        let turns = TURNS.map(|turn| all_around[2 * usize::from(turn)]);
        for parent in layer {
            let run = &self.runs[parent];
            let ahead = run.velocity.normalize_or(Vec2::X) * body.speed;
            let ways =
                if parent == 0 || run.velocity == Vec2::ZERO { &all_around[..] } else { &turns };
            for wanted in ways.iter().map(|way| way.rotate(ahead)).chain([Vec2::ZERO]) {
                let change = (wanted - run.velocity).clamp_length_max(body.acceleration * seconds);
                let changing = change.length() / body.acceleration;
                let end = run.position.xz()
                    + run.velocity * seconds
                    + change * (seconds - changing / 2.0);
                let rank = run.risk.total * RISK_WEIGHT - end.distance(body.position.xz());
                self.moves.push(Move { rank, parent, end, velocity: run.velocity + change });
            }
        }
        evaluator.meter.add(MOVE_WORK * self.moves.len() as u64);
        self.moves.sort_unstable_by(|a, b| b.rank.total_cmp(&a.rank));
    }

    /// Adds the run that a move makes, unless its square is taken or it is hit.
    fn make_move(&mut self, evaluator: &RouteEvaluator, step: Move, seconds: f32) {
        let from = self.runs[step.parent];
        let side = SQUARE * seconds * evaluator.body.speed;
        let square = math2d::lift(step.end, from.position.y) / Vec3::new(side, STORY, side);
        let [x, y, z] = square.round().as_ivec3().to_array();
        let index = (y.rem_euclid(STORIES) * SIDE + z.rem_euclid(SIDE)) * SIDE + x.rem_euclid(SIDE);
        let Some(tries) = self.tries.get_mut(index as usize).filter(|it| **it < TRIES) else {
            return;
        };
        let grid = evaluator.grid();
        let Some(cell) = grid.cell_at(from.position) else { return };
        *tries += 1;
        evaluator.meter.add(work::RAY + work::MEETING);
        let (cell, share) = evaluator.view.floor().walk(
            cell,
            from.position.xz(),
            step.end,
            evaluator.view.radius(),
        );
        let position = math2d::lift(from.position.xz().lerp(step.end, share), grid.height(cell));
        let velocity = if share == 1.0 { step.velocity } else { Vec2::ZERO };
        let mut run =
            Run { position, velocity, time: from.time + seconds, parent: step.parent, ..from };
        let mut depth = 0.0_f32;
        let leg = Leg { from: from.position, to: position, start: from.time, end: run.time };
        evaluator.view.meet_along(&leg, |met| {
            run.risk.add(&met, evaluator.near_miss);
            depth = depth.max(-met.closeness);
        });
        if depth > GRAZE || share < 0.5 {
            return;
        }
        if depth == 0.0 && share == 1.0 {
            *tries = TRIES;
        }
        run.is_grazed |= depth > 0.0;
        if let Some((risk, depth)) = staying(evaluator, &run) {
            let score = run.time + run.risk.total + risk;
            if self.best.is_none_or(|best| score < best.score) {
                let is_grazed = run.is_grazed || depth > 0.0;
                self.best = Some(Refuge { score, run: self.runs.len(), is_grazed });
            }
        }
        self.runs.push(run);
    }

    fn write(&self, end: usize, route: &mut Route) {
        let earlier = |&index: &usize| (index > 0).then(|| self.runs[index].parent);
        route.set(std::iter::successors(Some(end), earlier).map(|index| {
            let run = &self.runs[index];
            Waypoint::waiting(run.position, if run.velocity == Vec2::ZERO { run.time } else { 0.0 })
        }));
        route.points.reverse();
    }
}

/// The risk cost of standing where a run ends, and how deep a hit that is, unless it is more than a graze.
fn staying(evaluator: &RouteEvaluator, run: &Run) -> Option<(f32, f32)> {
    let RouteEvaluator { view, meter, near_miss, .. } = evaluator;
    let stay = Leg::still(run.position, run.time, f32::INFINITY);
    meter.add(work::MEETING);
    view.windows(run.position).try_fold((0.0, 0.0_f32), |(risk, depth), window| {
        meter.add(work::WINDOW);
        let Some(met) = view.meet(&window, &stay) else { return Some((risk, depth)) };
        (-met.closeness <= GRAZE)
            .then(|| (risk + met.total_cost(*near_miss), depth.max(-met.closeness)))
    })
}
