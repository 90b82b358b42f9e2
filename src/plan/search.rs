//! Searches the grid in space and time, over the gaps between windows.
//!
//! It is safe-interval path planning with soft walls: a near miss or a hit is a cost, not a ban.
//! So one search keeps the margin where it can, gives it up where it must, and otherwise finds the
//! least harm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::label::{Label, RiskCost};
use super::{Mover, Route, RouteEvaluator, Via, Waypoint};
use crate::danger::Leg;
use crate::nav::{CellId, CellName, Grid, Network};
use crate::util::math2d::Bounds;
use crate::util::{check, work};

/// A second of walking costs this much more than a second of waiting, so that a body with time to
/// spare stands still.
pub(super) const EFFORT: f32 = 0.15;
/// The most ground that one search covers, in square meters.
pub(super) const MAX_AREA: f32 = 1500.0;
const MAX_EXPANSIONS: f32 = 30_000.0;
/// A goal that is dangerous for longer than this is not waited for, in seconds.
const LONGEST_WAIT: f32 = 60.0;
/// A refuge from which there is no way back costs this many seconds more.
const NO_WAY_BACK: f32 = 5.0;
const NONE: u32 = u32::MAX;
/// The first leg goes straight to any anchor this near, in meters, so that it can take any angle.
const FIRST_LEG: f32 = 1.3;
/// Windows that close sooner than this after one another are waited out together, in seconds.
const SHORTEST_WAIT: f32 = 0.1;
/// A search takes this many labels further whatever its allowance, so that it comes to an end.
const LEAST_PROGRESS: u32 = 32;
/// The label of the body once it has braked. The one before it is the body as it is.
const STOP: u32 = 1;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum SearchGoal {
    /// Anywhere that the body can stay.
    Refuge,
    /// A place on the way.
    Pass(Vec3),
    /// A place to stay at.
    Stay(Vec3),
}

/// A search, which may be left and taken up again.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(super) struct TimedSearch {
    labels: Vec<Label>,
    /// The latest label in the contest for each cell.
    #[serde(skip)]
    cells: FxHashMap<CellId, u32>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// The best end so far, and its score.
    best: Option<(f32, u32)>,
    expansions_left: u32,
    /// The target cannot be stayed at before this.
    target_free: f32,
}

impl TimedSearch {
    pub fn reserve(&mut self) {
        self.labels.reserve(1 << 14);
        self.cells.reserve(1 << 12);
        self.open.reserve(1 << 13);
    }

    /// Returns whether the body and the goal are on the grid.
    pub fn begin(&mut self, evaluator: &RouteEvaluator, goal: SearchGoal) -> bool {
        self.labels.clear();
        self.cells.clear();
        self.open.clear();
        let view = &evaluator.view;
        let grid = evaluator.grid();
        self.best = None;
        self.target_free = 0.0;
        self.expansions_left = (MAX_AREA / grid.cell_size().powi(2)).min(MAX_EXPANSIONS) as u32;
        if let SearchGoal::Stay(place) = goal {
            view.meet_near(place, &Leg::still(place, 0.0, f32::INFINITY), |met| {
                if met.damage > 0.0 && met.passed < LONGEST_WAIT {
                    self.target_free = self.target_free.max(met.passed);
                }
            });
        }
        let start = grid.foothold(evaluator.body.position, view.radius());
        let pass = SearchPass::new(self, evaluator, goal);
        pass.zip(start).map(|(mut pass, start)| pass.seed(start)).is_some()
    }

    /// The labels' cells, by names that outlast a save or an edit.
    pub fn cell_names(&self, grid: &Grid) -> Vec<CellName> {
        self.labels.iter().map(|label| grid.name_of(label.cell)).collect()
    }

    pub fn has_reached(&self, ground: Bounds) -> bool {
        self.labels.iter().any(|label| ground.overlaps(Bounds::around(label.position.xz(), 0.0)))
    }

    /// Finds the labels' cells after a restore or an edit, and returns whether all are valid.
    pub fn relink(&mut self, grid: &Grid, cells: &[CellName]) -> bool {
        self.cells.clear();
        let count = self.labels.len();
        for (index, label) in (0..).zip(&mut self.labels) {
            let name = cells.get(index as usize);
            let Some(cell) = name.and_then(|&name| grid.cell_named(name)) else { return false };
            let earlier = |other: u32| other == NONE || other < index;
            if !earlier(label.next_in_cell)
                || !earlier(label.parent)
                || (label.parent == NONE) != (index == 0)
                || !label.cost().is_finite()
                || check::position("", label.position).is_err()
            {
                return false;
            }
            label.cell = cell;
            if label.competes {
                self.cells.insert(cell, index);
            }
        }
        let ends = self.open.iter().map(|it| it.0.1).chain(self.best.map(|it| it.1));
        self.expansions_left as f32 <= MAX_EXPANSIONS
            && ends.into_iter().all(|index| (1..count).contains(&(index as usize)))
    }

    /// Searches while the allowance lasts, and returns whether it has ended. It writes the best
    /// route over anchors that it has found so far.
    pub fn resume(
        &mut self,
        evaluator: &RouteEvaluator,
        goal: SearchGoal,
        route: &mut Route,
    ) -> bool {
        let ended = SearchPass::new(self, evaluator, goal).is_none_or(|mut it| it.explore(goal));
        debug_assert!(self.best.is_none_or(|it| (it.1 as usize) < self.labels.len()));
        let Some((_, end)) = self.best else { return ended };
        route.points.clear();
        let mut at = end;
        let mut leave = 0.0_f32;
        let mut via = Via::Walk;
        while let Some(label) = self.labels.get(at as usize) {
            at = label.parent;
            if label.waited {
                leave = label.time.max(leave);
            } else {
                route.points.push(Waypoint { via, ..Waypoint::waiting(label.position, leave) });
                leave = 0.0;
                via = label.via;
            }
        }
        route.points.reverse();
        ended
    }
}

/// One step out of a label.
#[derive(Clone, Copy)]
struct Hop {
    cell: CellId,
    to: Vec3,
    seconds: f32,
    via: Via,
}

/// Takes a search from label to label, within one update.
struct SearchPass<'a> {
    memory: &'a mut TimedSearch,
    evaluator: &'a RouteEvaluator<'a>,
    network: &'a Network,
    target: Option<(CellId, Vec3)>,
    /// The label that is being expanded, and when its next window opens.
    clear: (u32, f32),
}

impl<'a> SearchPass<'a> {
    /// Returns `None` if the goal is off the grid.
    fn new(
        memory: &'a mut TimedSearch,
        evaluator: &'a RouteEvaluator,
        goal: SearchGoal,
    ) -> Option<Self> {
        let grid = evaluator.grid();
        let mut target = None;
        if let SearchGoal::Pass(place) | SearchGoal::Stay(place) = goal {
            let cell = grid.foothold(place, evaluator.view.radius())?;
            target = Some((cell, grid.anchor(cell)));
        }
        let walker = evaluator.body.walker(evaluator.view.radius());
        let network = evaluator.view.terrain().network(walker).ok()?;
        Some(Self { memory, evaluator, network, target, clear: (NONE, 0.0) })
    }

    /// Opens the ways out of the body's present motion: straight off, or after braking.
    fn seed(&mut self, start: CellId) {
        let RouteEvaluator { view, body, .. } = *self.evaluator;
        let grid = view.terrain().grid();
        let radius = view.radius();
        let here = Label {
            cell: start,
            position: body.position,
            time: 0.0,
            risk: RiskCost::default(),
            parent: NONE,
            waited: false,
            via: Via::Walk,
            phase: 0,
            next_in_cell: NONE,
            competes: false,
            beaten: false,
        };
        self.memory.labels.push(here);
        let stop = body.stopping_place(grid, radius);
        let stopped = body.reaction + body.braking_time();
        let braking = Leg { from: body.position, to: stop, start: 0.0, end: stopped };
        let mut risk = RiskCost::default();
        self.charge(&mut risk, &braking, [true; 2]);
        debug_assert_eq!(self.memory.labels.len(), STOP as usize);
        let cell = grid.foothold(stop, radius).unwrap_or(start);
        self.open(Label { cell, position: stop, time: stopped, risk, parent: 0, ..here });
        if body.reaction == 0.0 && body.speed > 0.0 {
            self.first_legs(0, &body);
        }
    }

    fn first_legs(&mut self, parent: u32, body: &Mover) -> f32 {
        let view = self.evaluator.view;
        let grid = view.terrain().grid();
        let radius = view.radius();
        let Label { position: from, cell: foothold, .. } = self.memory.labels[parent as usize];
        let under = grid.cell_at(from);
        let reach = FIRST_LEG.max(grid.cell_size() * 1.5);
        let columns = grid.columns_over(Bounds::around(from.xz(), reach));
        let near = columns.flat_map(|column| grid.cells_in(column)).filter(|&cell| {
            let to = grid.anchor(cell);
            cell != foothold
                && from.distance(to) <= reach
                && grid.fits(cell, radius)
                && under.is_some_and(|under| grid.can_walk(under, from, to, radius))
        });
        let mut next_gap = f32::INFINITY;
        for cell in near.chain([foothold]) {
            let to = grid.anchor(cell);
            let (direction, distance) = (to - from).xz().normalize_and_length();
            let seconds = distance / body.speed + body.start_up(direction);
            next_gap = next_gap.min(self.hop(parent, Hop { cell, to, seconds, via: Via::Walk }));
        }
        next_gap
    }

    /// Returns whether it came to the end.
    fn explore(&mut self, goal: SearchGoal) -> bool {
        let RouteEvaluator { view, body, near_miss, meter, .. } = *self.evaluator;
        let may_pause = self.memory.expansions_left.saturating_sub(LEAST_PROGRESS);
        loop {
            if self.memory.expansions_left < may_pause && meter.stops_search() {
                return false;
            }
            let Some(Reverse((estimate, index))) = self.memory.open.pop() else { break };
            let label = self.memory.labels[index as usize];
            let best = self.memory.best.map_or(f32::INFINITY, |best| best.0);
            if f32::from_bits(estimate) >= best || self.memory.expansions_left == 0 {
                break;
            }
            if label.beaten {
                continue;
            }
            self.memory.expansions_left -= 1;
            meter.add(work::EXPANSION);
            let mut staying = label.risk;
            let mut safe_until = f32::INFINITY;
            let stay = Leg::still(label.position, label.time, f32::INFINITY);
            self.clear = (index, f32::INFINITY);
            for window in view.windows(label.position) {
                meter.add(work::WINDOW);
                if window.until < label.time {
                    continue;
                }
                self.clear.1 = self.clear.1.min(window.from);
                let Some(met) = view.meet(&window, &stay) else { continue };
                staying.add(&met, near_miss);
                if met.damage > 0.0 {
                    safe_until = safe_until.min(met.time);
                }
            }
            let at_target = self.target.is_some_and(|(cell, _)| cell == label.cell);
            let score = match goal {
                SearchGoal::Refuge if label.time + staying.total < best => {
                    label.time + staying.total + self.evaluator.refuge_cost(label.position)
                }
                SearchGoal::Stay(_) if at_target => label.time + staying.total,
                SearchGoal::Pass(_) if at_target => label.cost(),
                SearchGoal::Refuge | SearchGoal::Stay(_) | SearchGoal::Pass(_) => f32::INFINITY,
            };
            if score < best {
                self.memory.best = Some((score, index));
            }
            if body.speed <= 0.0 {
                break;
            }
            let next_gap = self.expand(index, &label);
            if next_gap < safe_until.min(LONGEST_WAIT) {
                self.wait(index, next_gap);
            }
        }
        true
    }

    /// Takes every step out of a label, and returns when the first window around it closes.
    fn expand(&mut self, index: u32, label: &Label) -> f32 {
        let RouteEvaluator { view, body, .. } = *self.evaluator;
        let grid = view.terrain().grid();
        let radius = view.radius();
        let stop = &self.memory.labels[STOP as usize];
        if label.position == stop.position && (index == STOP || label.waited) {
            // A label that has waited pays for getting going in `hop`.
            let velocity = Vec3::ZERO;
            let acceleration = if label.waited { f32::MAX } else { body.acceleration };
            return self.first_legs(index, &Mover { velocity, acceleration, ..body });
        }
        let came = (label.position - self.memory.labels[label.parent as usize].position).xz();
        let walk = |to: Vec3| label.position.xz().distance(to.xz()) / body.speed;
        let mut next_gap = f32::INFINITY;
        for cell in grid.steps(label.cell, radius).into_iter().flatten() {
            let to = grid.anchor(cell);
            // Turning back without a pause gains nothing that the parent could not do itself.
            if label.via != Via::Walk
                || label.parent <= STOP
                || (to - label.position).xz().dot(came) >= 0.0
            {
                let hop = Hop { cell, to, seconds: walk(to), via: Via::Walk };
                next_gap = next_gap.min(self.hop(index, hop));
            }
        }
        for step in self.network.links_from(grid, label.cell) {
            let via = Via::Link { link: step.id, duration: step.duration };
            // The link's own start gets a label, outside the contest for the cell.
            let time = label.time + walk(step.start);
            let mut risk = label.risk;
            let is_regretted = self.target.is_none() && !self.network.leads(step.to, label.cell);
            risk.total += if is_regretted { NO_WAY_BACK } else { 0.0 };
            self.memory.labels.push(Label {
                risk,
                position: step.start,
                time,
                parent: index,
                waited: false,
                via: Via::Walk,
                competes: false,
                ..*label
            });
            let parent = self.memory.labels.len() as u32 - 1;
            let seconds = step.id.seconds(step.duration, step.end - step.start, body.speed);
            let hop = Hop { cell: step.to, to: step.end, seconds, via };
            next_gap = next_gap.min(self.hop(parent, hop));
        }
        next_gap
    }

    /// Takes a step, and returns when the first window that is still open at its end closes.
    fn hop(&mut self, parent: u32, hop: Hop) -> f32 {
        let RouteEvaluator { view, body, meter, .. } = *self.evaluator;
        let from = &self.memory.labels[parent as usize];
        if hop.via == Via::Walk
            && view.floor().obstacles.block(from.position, hop.to, view.radius())
        {
            return f32::INFINITY;
        }
        let start_up = if from.waited { body.speed / (2.0 * body.acceleration) } else { 0.0 };
        let queue = self.evaluator.wait_at_door(from.position, hop.to, from.time);
        let end = from.time + hop.seconds + start_up + queue;
        let leg = Leg { from: from.position, to: hop.to, start: from.time, end };
        let mut label = Label {
            cell: hop.cell,
            position: hop.to,
            time: leg.end,
            parent,
            waited: false,
            via: hop.via,
            phase: 0,
            competes: true,
            beaten: false,
            ..*from
        };
        let mut next_gap = f32::INFINITY;
        let mut windows = 0;
        let mut open = 0;
        for window in view.windows(hop.to) {
            windows += 1;
            open += u64::from(window.from <= leg.end && leg.start <= window.until);
            match window.until <= leg.end {
                true => label.phase += 1,
                false => next_gap = next_gap.min(window.until - hop.seconds / 2.0),
            }
        }
        label.risk.total += hop.seconds * (EFFORT + view.terrain().grid().cost(hop.cell) - 1.0);
        meter.add(work::HOP + windows * work::WINDOW);
        // Harm only adds, so a label that loses without it need not be measured.
        if self.is_beaten(&label) {
            return next_gap;
        }
        // Most steps are taken while no window at either end is open.
        let ends = [self.clear.0 != parent || self.clear.1 <= leg.end, open > 0];
        let per_end = windows * work::WINDOW;
        meter.add(ends.iter().filter(|&&end| end).count() as u64 * per_end);
        let before = label.risk.total;
        if hop.via == Via::Walk {
            self.charge(&mut label.risk, &leg, ends);
        } else {
            view.airborne().meet_along(&leg, |met| label.risk.add(&met, self.evaluator.near_miss));
        }
        if label.risk.total > before && self.is_beaten(&label) {
            return next_gap;
        }
        let TimedSearch { labels, cells, .. } = &mut *self.memory;
        label.next_in_cell = cells.insert(label.cell, labels.len() as u32).unwrap_or(NONE);
        let mut at = label.next_in_cell;
        while let Some(rival) = labels.get_mut(at as usize) {
            rival.beaten |= label.beats(rival);
            at = rival.next_in_cell;
        }
        self.open(label);
        next_gap
    }

    /// Stays in place until a window nearby has closed. Such a label is outside the contest for its
    /// cell, which its parent would always win.
    fn wait(&mut self, parent: u32, until: f32) {
        let from = self.memory.labels[parent as usize];
        let time = until.max(from.time + SHORTEST_WAIT);
        let mut label =
            Label { time, parent, waited: true, via: Via::Walk, competes: false, ..from };
        let stay = Leg::still(from.position, from.time, time);
        let near_miss = self.evaluator.near_miss;
        self.evaluator.view.meet_near(from.position, &stay, |met| label.risk.add(&met, near_miss));
        self.open(label);
    }

    /// Each half of a step meets the windows of its own end, if `ends` says that any may be open.
    fn charge(&self, risk: &mut RiskCost, leg: &Leg, ends: [bool; 2]) {
        let RouteEvaluator { view, near_miss, .. } = self.evaluator;
        if leg.from.distance(leg.to) > 2.0 * view.terrain().grid().cell_size() {
            return view.meet_along(leg, |met| risk.add(&met, *near_miss));
        }
        let middle = leg.from.midpoint(leg.to);
        let halftime = leg.start.midpoint(leg.end);
        let mut pay = |met| risk.add(&met, *near_miss);
        if ends[0] {
            view.meet_near(leg.from, &Leg { to: middle, end: halftime, ..*leg }, &mut pay);
        }
        if ends[1] {
            view.meet_near(leg.to, &Leg { from: middle, start: halftime, ..*leg }, pay);
        }
    }

    fn is_beaten(&self, label: &Label) -> bool {
        let TimedSearch { labels, cells, .. } = &*self.memory;
        let first = cells.get(&label.cell).map(|&index| &labels[index as usize]);
        std::iter::successors(first, |rival| labels.get(rival.next_in_cell as usize))
            .any(|rival| rival.beats(label))
    }

    fn open(&mut self, label: Label) {
        let ahead = self.target.map_or(0.0, |(_, target)| {
            let gap = (target - label.position).xz().abs();
            let steps = gap.max_element() + gap.min_element() * (std::f32::consts::SQRT_2 - 1.0);
            // A little of the straight distance breaks ties toward the straight line.
            let walk = (0.95 * steps + 0.05 * gap.length()) / self.evaluator.body.speed.max(1e-3);
            walk.max(self.memory.target_free - label.time) + walk * EFFORT
        });
        let TimedSearch { labels, open, .. } = &mut *self.memory;
        // The bits of floats that are not negative sort as the floats do.
        open.push(Reverse(((label.cost() + ahead).to_bits(), labels.len() as u32)));
        labels.push(label);
    }
}
