//! Looks for a narrow escape by running every way at once, a fraction of a second at a time.
//!
//! The timed search steps from anchor to anchor, and comes to narrow ways last. This keeps the
//! body's true speed in any direction, drops whatever is hit, and merges runs that end up alike.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::label::RiskCost;
use super::{Mover, Route, RouteEvaluator, Waypoint, fan};
use crate::danger::Leg;
use crate::util::{math2d, work};

/// The turns that a running body tries, in sixteenths of a circle. One at rest tries `HEADINGS`.
const TURNS: [u8; 12] = [0, 1, 2, 3, 4, 6, 8, 10, 12, 13, 14, 15];
const HEADINGS: u8 = 32;
/// A body runs this far in one move, and runs that end in one square this wide are merged, in meters.
const STRIDE: f32 = 1.2;
const SQUARE: f32 = 0.75;
/// Floors this far apart have squares of their own, in meters.
const STORY: f32 = 1.5;
/// Moves into one square that may be hit before it is given up.
const TRIES: u8 = 3;
/// A hit no deeper than this share of the margin is kept, since a nudge may yet avoid it.
const GRAZE: f32 = 0.35;
/// A second of risk weighs as much as this many meters in choosing among merged runs.
const RISK_WEIGHT: f32 = 0.02;
/// It cannot be paused, so it begins only if the first of these is left, and does at most the second.
const WORK: RangeInclusive<u64> = 3_000_000..=6_000_000;
/// In m/s.
const SLOWEST: f32 = 0.1;
const MOVE_WORK: u64 = 150;
/// Most runs in all, which is more than that work pays for.
const MAX_RUNS: usize = 4096;

/// Where a run is at the end of a move.
#[derive(Clone, Copy, Debug)]
struct Run {
    position: Vec3,
    velocity: Vec2,
    time: f32,
    risk: RiskCost,
    is_grazed: bool,
    parent: usize,
}

/// A move that is yet to be checked, as it would end on open ground.
#[derive(Clone, Copy, Debug)]
struct Move {
    rank: f32,
    parent: usize,
    end: Vec2,
    velocity: Vec2,
}

/// Scratch memory for flooding.
#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    runs: Vec<Run>,
    moves: Vec<Move>,
    tries: FxHashMap<IVec3, u8>,
}

impl Flood {
    pub fn reserve(&mut self) {
        self.runs.reserve(MAX_RUNS);
        self.moves.reserve(MAX_RUNS * 4);
        self.tries.reserve(MAX_RUNS);
    }

    /// Writes the best way to a place where the body can stay, and returns whether there is one.
    pub fn escape(&mut self, evaluator: &RouteEvaluator, route: &mut Route) -> bool {
        let RouteEvaluator { body, meter, horizon, .. } = *evaluator;
        // The rest is for polishing what it finds.
        let work = (meter.left() / 8 * 7).min(*WORK.end());
        if work < *WORK.start() || body.speed < SLOWEST {
            return false;
        }
        let give_up = meter.spent() + work;
        let seconds = STRIDE / body.speed;
        let Mover { position, velocity, .. } = body;
        let risk = RiskCost::default();
        self.runs.clear();
        self.runs.push(Run {
            position,
            velocity: velocity.xz(),
            time: 0.0,
            risk,
            is_grazed: false,
            parent: 0,
        });
        let mut layer = 0..1;
        // The score, the run, and whether it is grazed.
        let mut best: Option<(f32, usize, bool)> = None;
        while !layer.is_empty()
            && self.runs[layer.start].time < horizon
            && best.is_none_or(|it| it.2)
        {
            self.list_moves(evaluator, layer.clone(), seconds);
            self.tries.clear();
            for index in 0..self.moves.len() {
                if meter.spent() > give_up {
                    break;
                }
                self.make_move(evaluator, self.moves[index], seconds);
            }
            layer = layer.end..self.runs.len();
            for index in layer.clone() {
                let run = &self.runs[index];
                let (risk, worst) = fan::staying(evaluator, run.position, run.time);
                let depth = worst.map_or(0.0, |met| -met.closeness);
                let score = run.time + run.risk.total + risk;
                if depth <= GRAZE && best.is_none_or(|best| score < best.0) {
                    best = Some((score, index, run.is_grazed || depth > 0.0));
                }
            }
        }
        best.map(|(_, end, _)| self.write(end, route)).is_some()
    }

    /// Lists every move from these runs. Those that get farthest come first, so that merging loses
    /// nothing at the edge of what can be reached.
    fn list_moves(
        &mut self,
        evaluator: &RouteEvaluator,
        layer: std::ops::Range<usize>,
        seconds: f32,
    ) {
        let body = &evaluator.body;
        let way = |step: u8| Vec2::from_angle(TAU * f32::from(step) / f32::from(HEADINGS));
        let all_around: [Vec2; HEADINGS as usize] = std::array::from_fn(|step| way(step as u8));
        let turns = TURNS.map(|turn| all_around[2 * usize::from(turn)]);
        self.moves.clear();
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
        self.moves.sort_unstable_by(|a, b| a.rank.total_cmp(&b.rank));
    }

    /// Adds the run that a move makes, unless its square is taken or it is hit.
    fn make_move(&mut self, evaluator: &RouteEvaluator, step: Move, seconds: f32) {
        let from = self.runs[step.parent];
        let square = math2d::lift(step.end, from.position.y) / Vec3::new(SQUARE, STORY, SQUARE);
        let tries = self.tries.entry(square.round().as_ivec3()).or_insert(0);
        let grid = evaluator.grid();
        let Some(cell) = grid.cell_at(from.position).filter(|_| *tries < TRIES) else { return };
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
        self.runs.push(Run { is_grazed: from.is_grazed || depth > 0.0, ..run });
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
