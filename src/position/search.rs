//! Finds the best places while measuring few.
//!
//! Blocks and places wait in one queue, each under the highest score that it could still have. The
//! first is always measured a step further, until nothing that waits could beat what has been found.

use std::collections::BinaryHeap;

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::answer::Position;
use super::judge::{Judge, Place, Veto};
use super::lattice::{Block, Lattice};
use super::term::Term;
use crate::plan::Planner;
use crate::util::{check, work};

/// Places between those that have been looked at must promise this many times as much to be tried.
const FINER: f32 = 1.6;
/// A block is given up if one viewpoint rules out all its places that lie this many meters apart.
const CLOSE_ENOUGH: f32 = 0.51;
/// A place must promise this many times the score of one that has been found to be tried in its stead.
const BETTER: f32 = 1.03;
/// Once it has a place, it looks for no others under this share of that one's score.
const RUNNER_UP: f32 = 0.5;
/// The way to a place tells that to others within this many meters, and so many ways are kept.
const SAME_WAY: f32 = 4.0;
const KEPT_WAYS: usize = 32;
/// Of equal scores the nearest goes first: a meter takes this share off.
const NEAREST_FIRST: f32 = 1e-4;
const STEP_WORK: u64 = 700;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Node {
    Block(Block, Vetoed),
    /// Its cover and its sight will do.
    Seen(Place),
    /// It lacks only its route. With `true`, that of a place nearby has been allowed for.
    Close(Place, bool),
}

/// What has ruled out the places of a block so far.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Vetoed {
    latest: Option<Veto>,
    /// Whether that has not ruled out all of them.
    is_mixed: bool,
}

/// The way to a place: its meters and its seconds beyond those of a straight run, and its damage.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Way {
    to: Vec3,
    detour: f32,
    delay: f32,
    damage: f32,
}

/// A search, which may be left and taken up again.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct PositionSearch {
    /// Empty unless it has begun.
    nodes: Vec<Node>,
    /// The bits of a score, which sort as it does, and the number of its node.
    queue: BinaryHeap<(u32, u32)>,
    ways: Vec<Way>,
    /// The best first. Those from `count` on are only kept for their memory.
    found: Vec<Position>,
    count: usize,
}

impl PositionSearch {
    /// With room for a usual search.
    pub fn preallocated() -> Self {
        let mut search = Self::default();
        search.nodes.reserve(256);
        search.queue.reserve(256);
        search.ways.reserve(KEPT_WAYS);
        search.found.resize_with(4, Position::default);
        search.found.iter_mut().for_each(|it| it.route.points.reserve(32));
        search
    }

    /// What the last search that ended has found.
    pub fn found(&self) -> &[Position] {
        &self.found[..self.count]
    }

    pub fn has_begun(&self) -> bool {
        !self.nodes.is_empty()
    }

    /// Drops a search that has begun.
    pub fn cancel(&mut self) {
        self.nodes.clear();
        self.queue.clear();
        self.ways.clear();
    }

    /// Begins, or goes on until the meter is at its limit, and returns whether it has ended. With
    /// `only_best` it looks for one place, whatever the query's count.
    pub fn run(&mut self, judge: &Judge, planner: &mut Planner, only_best: bool) -> bool {
        let (meter, wanted) =
            (judge.evaluator.meter, if only_best { 1 } else { judge.rules.count });
        self.count = if self.has_begun() { self.count } else { 0 };
        let Some(lattice) = &Lattice::new(judge) else {
            self.cancel();
            return true;
        };
        if !self.has_begun() {
            lattice.blocks().for_each(|block| {
                self.push(Node::Block(block, Vetoed::default()), judge, lattice, None)
            });
        }
        while let Some((score, index)) = self.queue.pop()
            && f32::from_bits(score) > self.score_to_beat(wanted)
        {
            self.step(index, judge, lattice, planner, wanted);
            if meter.is_at_limit() && !self.queue.is_empty() {
                return false;
            }
        }
        self.cancel();
        true
    }

    fn score_to_beat(&self, wanted: usize) -> f32 {
        let found = self.found();
        let last = found.get(wanted - 1).map_or(0.0, |it| it.score * BETTER);
        found.first().map_or(0.0, |best| last.max(best.score * RUNNER_UP))
    }

    /// Queues a node if it may yet do. `index` is the place that it had before.
    fn push(&mut self, node: Node, judge: &Judge, lattice: &Lattice, index: Option<u32>) {
        judge.evaluator.meter.add(STEP_WORK);
        let (known, doubt) = match node {
            Node::Block(block, _) => {
                let (center, radius) = lattice.circle(block);
                (judge.around(center, radius), (0..block.fineness).map(|_| FINER).product::<f32>())
            }
            Node::Seen(place) | Node::Close(place, _) => (place.known, 1.0),
        };
        let score =
            judge.rules.highest(&known) / doubt / (1.0 + NEAREST_FIRST * known[Term::Distance].0);
        if score > 0.0 {
            let index = index.unwrap_or(self.nodes.len() as u32);
            match self.nodes.get_mut(index as usize) {
                Some(old) => *old = node,
                None => self.nodes.push(node),
            }
            self.queue.push((score.to_bits(), index));
        }
    }

    fn step(
        &mut self,
        index: u32,
        judge: &Judge,
        lattice: &Lattice,
        planner: &mut Planner,
        wanted: usize,
    ) {
        let next = match self.nodes[index as usize] {
            Node::Block(block, vetoed) => self.look_over(block, vetoed, judge, lattice),
            Node::Seen(place) | Node::Close(place, _) if self.is_outdone(&place, judge) => None,
            Node::Seen(place) => judge.look_closely(&place).map(|it| Node::Close(it, false)),
            Node::Close(place, false) => {
                Some(Node::Close(self.with_way_nearby(place, judge), true))
            }
            Node::Close(place, true) => {
                // A way nearby may have been found since.
                let guess = self.with_way_nearby(place, judge);
                if judge.rules.highest(&guess.known) * BETTER < judge.rules.highest(&place.known) {
                    Some(Node::Close(guess, true))
                } else {
                    self.try_route(place, judge, planner, wanted);
                    None
                }
            }
        };
        next.into_iter().for_each(|node| self.push(node, judge, lattice, Some(index)));
    }

    /// Queues the places of a block that may do, and returns the finer block if that is worth a look.
    fn look_over(
        &mut self,
        block: Block,
        mut vetoed: Vetoed,
        judge: &Judge,
        lattice: &Lattice,
    ) -> Option<Node> {
        lattice.visit(block, |feet| {
            let veto = judge.veto(feet, vetoed.latest);
            vetoed.is_mixed |= veto.is_none() || vetoed.latest.is_some_and(|it| Some(it) != veto);
            vetoed.latest = veto.or(vetoed.latest);
            if veto.is_none()
                && let Some(place) = judge.look_at(feet)
            {
                self.push(Node::Seen(place), judge, lattice, None);
            }
        });
        let is_hopeless =
            vetoed.latest.is_some() && !vetoed.is_mixed && lattice.spacing(block) <= CLOSE_ENOUGH;
        lattice.finer(block).filter(|_| !is_hopeless).map(|it| Node::Block(it, vetoed))
    }

    /// Whether a place that has been found is too near, and about as good as this can be.
    fn is_outdone(&self, place: &Place, judge: &Judge) -> bool {
        let mut near =
            self.found().iter().filter(|it| it.place.distance(place.feet) < judge.rules.spacing);
        near.any(|it| it.score * BETTER >= judge.rules.highest(&place.known))
    }

    /// Takes the way to a place to be as roundabout, and as dangerous, as that to one beside it.
    fn with_way_nearby(&self, mut place: Place, judge: &Judge) -> Place {
        let (view, body) = (&judge.evaluator.view, &judge.evaluator.body);
        let distance = |way: &&Way| way.to.distance(place.feet);
        let nearest = self.ways.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let Some(way) = nearest.filter(|it| distance(it) < SAME_WAY) else { return place };
        judge.evaluator.meter.add(work::RAY);
        if view.floor().can_walk(way.to, place.feet, 0.0) {
            // The place may lie on that way, and so be nearer by as much as they are apart.
            let detour = (way.detour - distance(&way)).max(0.0);
            judge.set_least_walk(
                &mut place.known,
                body.position.xz().distance(place.feet.xz()) + detour,
            );
            place.known[Term::TravelTime].0 += way.delay;
            place.known[Term::DamageOnWay].0 = way.damage * (1.0 - distance(&way) / SAME_WAY);
        }
        place
    }

    /// Finds the way to a place, and with that its true score.
    fn try_route(&mut self, mut place: Place, judge: &Judge, planner: &mut Planner, wanted: usize) {
        let body = &judge.evaluator.body;
        let Some(way) = planner.quick_route(judge.evaluator, place.feet) else { return };
        let legs = way.route.waypoints().array_windows();
        let length: f32 = legs.map(|[a, b]| a.position.xz().distance(b.position.xz())).sum();
        let arrival = way.rollout.arrival;
        let on_way = way.rollout.harm.encounters.iter().filter(|met| met.time < arrival);
        let damage = on_way.fold(0.0, |sum, met| sum + met.damage);
        place.known.set(Term::Distance, length);
        place.known.set(Term::TravelTime, arrival);
        place.known.set(Term::DamageOnWay, damage);
        judge.measure_safety(&mut place, arrival);
        judge.measure_friends(&mut place);
        if self.ways.len() == KEPT_WAYS {
            self.ways.remove(0);
        }
        let detour = length - body.position.xz().distance(place.feet.xz());
        let delay = (arrival - length / body.speed.max(1e-3)).max(0.0);
        self.ways.push(Way { to: place.feet, detour, delay, damage });

        let score = judge.rules.highest(&place.known);
        let is_near = |it: &Position| it.place.distance(place.feet) < judge.rules.spacing;
        if score == 0.0 || self.found().iter().any(|it| is_near(it) && it.score >= score) {
            return;
        }
        self.found.resize_with(self.found.len().max(self.count + 1), Position::default);
        self.found[..self.count].iter_mut().filter(|it| is_near(it)).for_each(|it| it.score = 0.0);
        let new = &mut self.found[self.count];
        (new.place, new.crouches, new.score, new.arrival) =
            (place.feet, place.crouches, score, arrival);
        new.route.clone_from(&way.route);
        new.set_terms(judge.rules, &place.known);
        let all = &mut self.found[..=self.count];
        all.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        self.count = all.iter().take(wanted).filter(|it| it.score > 0.0).count();
    }

    /// Whether one that was read from a save can go on.
    pub fn is_valid(&self) -> bool {
        let is_placed = |node: &Node| match node {
            Node::Block(..) => true,
            Node::Seen(place) | Node::Close(place, _) => check::position("", place.feet).is_ok(),
        };
        self.count <= self.found.len()
            && self.nodes.iter().all(is_placed)
            && self.queue.iter().all(|it| (it.1 as usize) < self.nodes.len())
            && self.ways.len() <= KEPT_WAYS
            && self
                .ways
                .iter()
                .map(|it| it.to)
                .chain(self.found().iter().map(|it| it.place))
                .all(|it| check::position("", it).is_ok())
    }

    /// One that has begun starts over.
    pub fn shift(&mut self, by: Vec3) {
        self.cancel();
        self.found.iter_mut().for_each(|it| it.shift(by));
    }
}
