//! Searches the grid in space and time, over the gaps between windows.
//!
//! It is safe-interval path planning with soft walls: a near miss or a hit is a cost, not a ban.
//! So one search keeps the margin where it can, gives it up where it must, and otherwise finds the
//! least harm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Judge, Mover, Route, Via, Waypoint};
use crate::ThreatId;
use crate::danger::{Encounter, Leg};
use crate::nav::CellId;

/// A second of walking costs this much more than a second of waiting, so that a body with time to
/// spare stands still.
const EFFORT: f32 = 0.15;
/// A costlier way to a cell is kept too if it is this many seconds sooner.
const SOONER: f32 = 0.08;
/// The first leg goes straight to any anchor this near, in meters, so that it can take any angle.
const FIRST_LEG: f32 = 1.3;
/// The most ground that one search covers, in square meters.
const MAX_AREA: f32 = 1500.0;
const MAX_EXPANSIONS: f32 = 30_000.0;
/// A goal that is dangerous for longer than this is not waited for, in seconds.
const LONGEST_WAIT: f32 = 60.0;
/// Windows that close sooner than this after one another are waited out together, in seconds.
const SHORTEST_WAIT: f32 = 0.1;
const NONE: u32 = u32::MAX;
/// The label of the body once it has braked. The one before it is the body as it is.
const STOP: u32 = 1;

#[derive(Clone, Copy, Debug)]
pub(super) enum Goal {
    /// Anywhere that the body can stay.
    Refuge,
    /// A place on the way.
    Pass(Vec3),
    /// A place to stay at.
    Stay(Vec3),
}

/// The harm so far. It remembers the last threats paid for, so that one is not paid again in each
/// cell.
#[derive(Clone, Copy, Debug, Default)]
struct Bill {
    total: f32,
    paid: [Option<(ThreatId, f32)>; 2],
}

impl Bill {
    fn add(&mut self, met: &Encounter, near_miss: f32) {
        let (once, each) = met.cost(near_miss);
        let is_it =
            |entry: Option<(ThreatId, f32)>| entry.is_some_and(|entry| entry.0 == met.threat);
        if !is_it(self.paid[0]) {
            self.paid = [self.paid[1].filter(|_| is_it(self.paid[1])), self.paid[0]];
        }
        let paid = &mut self.paid[0].get_or_insert((met.threat, 0.0)).1;
        self.total += (once - *paid).max(0.0) + each;
        *paid = paid.max(once);
    }
}

/// One way of reaching a place.
#[derive(Clone, Copy, Debug)]
struct Label {
    cell: CellId,
    position: Vec3,
    time: f32,
    bill: Bill,
    parent: u32,
    /// Whether it is its parent, later.
    waited: bool,
    via: Via,
    /// How many of the cell's windows are over. Labels compete only within one phase.
    phase: u32,
    next_in_cell: u32,
    beaten: bool,
}

impl Label {
    fn cost(&self) -> f32 {
        self.time + self.bill.total
    }

    fn beats(&self, other: &Self) -> bool {
        self.phase == other.phase
            && self.cost() <= other.cost() + 1e-4
            && self.time <= other.time + SOONER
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

/// Scratch memory for searches.
#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    labels: Vec<Label>,
    cells: FxHashMap<CellId, u32>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

struct Run<'a> {
    memory: &'a mut Search,
    judge: &'a Judge<'a>,
    target: Option<(CellId, Vec3)>,
    /// The target cannot be stayed at before this.
    target_free: f32,
}

impl Search {
    /// Writes the best route over anchors, and returns whether there is one. `start` is the
    /// body's foothold.
    pub fn run(&mut self, judge: &Judge, start: CellId, goal: Goal, route: &mut Route) -> bool {
        self.labels.clear();
        self.cells.clear();
        self.open.clear();
        let (view, grid) = (&judge.view, judge.view.terrain().grid());
        let mut run = Run { memory: self, judge, target: None, target_free: 0.0 };
        if let Goal::Pass(place) | Goal::Stay(place) = goal {
            let Some(cell) = grid.foothold(place, view.radius()) else { return false };
            run.target = Some((cell, grid.anchor(cell)));
        }
        if let Goal::Stay(place) = goal {
            view.meet_near(place, &Leg::still(place, 0.0, f32::INFINITY), |met| {
                if met.damage > 0.0 && met.passed < LONGEST_WAIT {
                    run.target_free = run.target_free.max(met.passed);
                }
            });
        }
        run.seed(start);
        let Some(end) = run.explore(goal) else { return false };
        route.points.clear();
        let (mut at, mut leave, mut via) = (end, 0.0_f32, Via::Walk);
        while let Some(label) = self.labels.get(at as usize) {
            at = label.parent;
            if label.waited {
                leave = label.time.max(leave);
            } else {
                route.points.push(Waypoint { via, ..Waypoint::waiting(label.position, leave) });
                (leave, via) = (0.0, label.via);
            }
        }
        route.points.reverse();
        true
    }
}

impl Run<'_> {
    /// Opens the ways out of the body's present motion: straight off, or after braking.
    fn seed(&mut self, start: CellId) {
        let Judge { view, body, .. } = *self.judge;
        let (grid, radius) = (view.terrain().grid(), view.radius());
        let here = Label {
            cell: start,
            position: body.position,
            time: 0.0,
            bill: Bill::default(),
            parent: NONE,
            waited: false,
            via: Via::Walk,
            phase: 0,
            next_in_cell: NONE,
            beaten: false,
        };
        self.memory.labels.push(here);
        let stop = body.stopping_place(grid, radius);
        let stopped = body.reaction + body.braking_time();
        let mut bill = Bill::default();
        self.charge(&mut bill, &Leg { from: body.position, to: stop, start: 0.0, end: stopped });
        let cell = grid.foothold(stop, radius).unwrap_or(start);
        self.open(Label { cell, position: stop, time: stopped, bill, parent: 0, ..here });
        if body.reaction == 0.0 && body.speed > 0.0 {
            self.first_legs(0, &body);
        }
    }

    fn first_legs(&mut self, parent: u32, body: &Mover) -> f32 {
        let view = self.judge.view;
        let (grid, radius) = (view.terrain().grid(), view.radius());
        let Label { position: from, cell: foothold, .. } = self.memory.labels[parent as usize];
        let under = grid.cell_at(from);
        let reach = FIRST_LEG.max(grid.cell_size() * 1.5);
        let (low, high) = (grid.column_at(from.xz() - reach), grid.column_at(from.xz() + reach));
        let columns =
            (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| IVec2::new(x, z)));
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

    fn explore(&mut self, goal: Goal) -> Option<u32> {
        let Judge { view, body, near_miss, dislike, .. } = *self.judge;
        let grid = view.terrain().grid();
        let mut best = (f32::INFINITY, None);
        let mut expansions = (MAX_AREA / grid.cell_size().powi(2)).min(MAX_EXPANSIONS) as u32;
        while let Some(Reverse((estimate, index))) = self.memory.open.pop() {
            let label = self.memory.labels[index as usize];
            if f32::from_bits(estimate) >= best.0 || expansions == 0 {
                break;
            }
            if label.beaten {
                continue;
            }
            expansions -= 1;
            let (mut staying, mut safe_until) = (label.bill, f32::INFINITY);
            view.meet_near(
                label.position,
                &Leg::still(label.position, label.time, f32::INFINITY),
                |met| {
                    staying.add(&met, near_miss);
                    if met.damage > 0.0 {
                        safe_until = safe_until.min(met.time);
                    }
                },
            );
            let at_target = self.target.is_some_and(|(cell, _)| cell == label.cell);
            let score = match goal {
                Goal::Refuge if label.time + staying.total < best.0 => {
                    label.time
                        + staying.total
                        + dislike.map_or(0.0, |dislike| dislike(label.position))
                }
                Goal::Stay(_) if at_target => label.time + staying.total,
                Goal::Pass(_) if at_target => label.cost(),
                _ => f32::INFINITY,
            };
            if score < best.0 {
                best = (score, Some(index));
            }
            if body.speed <= 0.0 {
                break;
            }
            let next_gap = self.expand(index, &label);
            if next_gap < safe_until.min(LONGEST_WAIT) {
                self.wait(index, next_gap);
            }
        }
        best.1
    }

    /// Takes every step out of a label, and returns when the first window around it closes.
    fn expand(&mut self, index: u32, label: &Label) -> f32 {
        let Judge { view, body, .. } = *self.judge;
        let (grid, radius) = (view.terrain().grid(), view.radius());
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
                next_gap = next_gap
                    .min(self.hop(index, Hop { cell, to, seconds: walk(to), via: Via::Walk }));
            }
        }
        for step in grid.links_from(label.cell, radius) {
            let via = Via::Link { link: step.id, duration: step.duration };
            // The link's own start gets a label, outside the contest for the cell.
            let time = label.time + walk(step.start);
            self.memory.labels.push(Label {
                position: step.start,
                time,
                parent: index,
                waited: false,
                via: Via::Walk,
                ..*label
            });
            let parent = self.memory.labels.len() as u32 - 1;
            next_gap = next_gap.min(
                self.hop(parent, Hop { cell: step.to, to: step.end, seconds: step.duration, via }),
            );
        }
        next_gap
    }

    /// Takes a step, and returns when the first window that is still open at its end closes.
    fn hop(&mut self, parent: u32, hop: Hop) -> f32 {
        let Judge { view, body, .. } = *self.judge;
        let from = &self.memory.labels[parent as usize];
        let start_up = if from.waited { body.speed / (2.0 * body.acceleration) } else { 0.0 };
        let leg = Leg {
            from: from.position,
            to: hop.to,
            start: from.time,
            end: from.time + hop.seconds + start_up,
        };
        let mut label = Label {
            cell: hop.cell,
            position: hop.to,
            time: leg.end,
            parent,
            waited: false,
            via: hop.via,
            phase: 0,
            beaten: false,
            ..*from
        };
        let mut next_gap = f32::INFINITY;
        for window in view.windows(hop.to) {
            match window.until <= leg.end {
                true => label.phase += 1,
                false => next_gap = next_gap.min(window.until - hop.seconds / 2.0),
            }
        }
        label.bill.total += hop.seconds * (EFFORT + view.terrain().grid().cost(hop.cell) - 1.0);
        // Harm only adds, so a label that loses without it need not be measured.
        if self.is_beaten(&label) {
            return next_gap;
        }
        let before = label.bill.total;
        self.charge(&mut label.bill, &leg);
        if label.bill.total > before && self.is_beaten(&label) {
            return next_gap;
        }
        let Search { labels, cells, .. } = &mut *self.memory;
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
        let mut label = Label { time, parent, waited: true, via: Via::Walk, ..from };
        let (stay, near_miss) = (Leg::still(from.position, from.time, time), self.judge.near_miss);
        self.judge.view.meet_near(from.position, &stay, |met| label.bill.add(&met, near_miss));
        self.open(label);
    }

    /// Each half of a step meets the windows of its own end.
    fn charge(&self, bill: &mut Bill, leg: &Leg) {
        let Judge { view, near_miss, .. } = self.judge;
        if leg.from.distance(leg.to) > 2.0 * view.terrain().grid().cell_size() {
            return view.meet_along(leg, |met| bill.add(&met, *near_miss));
        }
        let (middle, halftime) = (leg.from.midpoint(leg.to), leg.start.midpoint(leg.end));
        view.meet_near(leg.from, &Leg { to: middle, end: halftime, ..*leg }, |met| {
            bill.add(&met, *near_miss)
        });
        view.meet_near(leg.to, &Leg { from: middle, start: halftime, ..*leg }, |met| {
            bill.add(&met, *near_miss)
        });
    }

    fn is_beaten(&self, label: &Label) -> bool {
        let Search { labels, cells, .. } = &*self.memory;
        let first = cells.get(&label.cell).map(|&index| &labels[index as usize]);
        std::iter::successors(first, |rival| labels.get(rival.next_in_cell as usize))
            .any(|rival| rival.beats(label))
    }

    fn open(&mut self, label: Label) {
        let ahead = self.target.map_or(0.0, |(_, target)| {
            let gap = (target - label.position).xz().abs();
            let steps = gap.max_element() + gap.min_element() * (std::f32::consts::SQRT_2 - 1.0);
            // A little of the straight distance breaks ties toward the straight line.
            let walk = (0.95 * steps + 0.05 * gap.length()) / self.judge.body.speed.max(1e-3);
            walk.max(self.target_free - label.time) + walk * EFFORT
        });
        let Search { labels, open, .. } = &mut *self.memory;
        // The bits of floats that are not negative sort as the floats do.
        open.push(Reverse(((label.cost() + ahead).to_bits(), labels.len() as u32)));
        labels.push(label);
    }
}
