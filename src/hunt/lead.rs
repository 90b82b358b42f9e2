//! Chooses where a hunter looks next.
//!
//! It finds its shortest ways to the places around, and adds up along them the belief that each leads
//! to, the nearer the more. Then it takes the heaviest branch at every fork.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};

use super::team::{Member, Role};
use super::whereabouts::Whereabouts;
use crate::nav::Walk;
use crate::util::portable;

/// Belief counts e times less for each so many meters of the way to it.
const PATIENCE: f32 = 12.0;
/// It looks no further than so many places.
const MAX_PLACES: usize = 3000;
/// Turning round counts as so many meters.
const TURNING: f32 = 3.0;
/// Ground that a teammate would get to first, or at most so many meters later, counts for this share.
const TAKEN: (f32, f32) = (2.0, 0.2);
/// A goal lies at least so many meters on.
const LEAST_WAY: f32 = 5.0;
/// An exit has under so many meters of room. Behind it lie at most so many places, with at least this
/// share of all belief.
const NARROW: f32 = 0.9;
const POCKET: (u32, f32) = (150, 0.8);
const NONE: u32 = u32::MAX;
const PLACE_WORK: u64 = 700;

/// Where to go, and what to look at on the way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub goal: Vec3,
    pub look_at: Vec3,
    pub role: Role,
}

/// A place, and all that the shortest ways reach through it.
#[derive(Clone, Copy, Debug)]
struct Branch {
    meters: f32,
    parent: u32,
    heaviest: u32,
    worth: f32,
    belief: f32,
    places: u32,
}

const UNREACHED: Branch =
    Branch { meters: f32::MAX, parent: NONE, heaviest: NONE, worth: 0.0, belief: 0.0, places: 1 };

/// Scratch memory for choosing.
#[derive(Clone, Debug, Default)]
pub(crate) struct LeadFinder {
    branches: Vec<Branch>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// The nearest first.
    reached: Vec<u32>,
}

impl LeadFinder {
    /// For a hunter at `feet`. It keeps its `earlier` goal until that has been seen, or it would dither.
    /// `None` if no place is left to look at.
    pub fn find(
        &mut self,
        map: &mut Whereabouts,
        walk: Walk,
        (feet, velocity): (Vec3, Vec3),
        earlier: Option<Vec3>,
        others: impl Iterator<Item = Member> + Clone,
    ) -> Option<Lead> {
        if let Some(goal) = earlier.filter(|it| it.distance(feet) > Whereabouts::STRIDE)
            && map.places.beside(walk, goal).is_some_and(|it| map.is_unseen(it))
        {
            return Some(Lead { goal, look_at: goal, role: Role::Searching });
        }
        let all: f32 = map.spots.iter().map(|it| it.belief).sum();
        let near = map.places.beside(walk, feet).filter(|_| all > 0.0).and_then(|start| {
            self.spread(map, walk, start, velocity, all);
            self.weigh(map, others.clone());
            self.descend(map, start, all, others)
        });
        near.or_else(|| {
            let (goal, _) = map.shares().max_by(|a, b| a.1.total_cmp(&b.1))?;
            Some(Lead { goal, look_at: goal, role: Role::Searching })
        })
    }

    /// Finds the shortest ways, until they hold nearly `all` the belief.
    fn spread(&mut self, map: &mut Whereabouts, walk: Walk, start: u32, velocity: Vec3, all: f32) {
        let Self { branches, open, reached } = self;
        branches.clear();
        branches.resize(map.places.len(), UNREACHED);
        reached.clear();
        open.clear();
        branches[start as usize].meters = 0.0;
        open.push(Reverse((0, start)));
        let (heading, mut left) = (velocity.xz().normalize_or_zero(), 0.98 * all);
        while let Some(Reverse((bits, number))) = open.pop()
            && left > 0.0
            && reached.len() < MAX_PLACES
            && !(walk.meter.is_at_limit() && reached.len() > MAX_PLACES / 10)
        {
            let (meters, from) =
                (branches[number as usize].meters, map.places[number as usize].feet);
            if meters.to_bits() != bits {
                continue;
            }
            walk.meter.add(PLACE_WORK);
            reached.push(number);
            left -= map.belief(number);
            for next in map.places.around(walk, number, |_| true) {
                branches.resize(map.places.len(), UNREACHED);
                let (way, length) =
                    (map.places[next as usize].feet - from).xz().normalize_and_length();
                let turn = if number == start {
                    TURNING * (1.0 - way.dot(heading)).max(0.0) / 2.0
                } else {
                    0.0
                };
                let other = &mut branches[next as usize];
                if meters + length + turn < other.meters {
                    (other.meters, other.parent) = (meters + length + turn, number);
                    open.push(Reverse((other.meters.to_bits(), next)));
                }
            }
        }
    }

    /// Adds up each branch, from its tips in.
    fn weigh(&mut self, map: &Whereabouts, others: impl Iterator<Item = Member> + Clone) {
        for &number in self.reached.iter().rev() {
            let (feet, belief) = (map.places[number as usize].feet, map.belief(number));
            let branch = &mut self.branches[number as usize];
            if belief > 0.0 {
                let is_first = |it: Member| {
                    let meters = it.position.distance(it.goal) + it.goal.distance(feet);
                    it.role == Role::Searching && meters < branch.meters + TAKEN.0
                };
                let share = if others.clone().any(is_first) { TAKEN.1 } else { 1.0 };
                branch.worth += belief * share * portable::exp(-branch.meters / PATIENCE);
                branch.belief += belief;
            }
            // Ground that the front has yet to cross leads on.
            branch.places += if map.is_on_front(number) { POCKET.0 } else { 0 };
            let Branch { parent, worth, belief, places, .. } = *branch;
            let Some(rival) = self.branches.get(parent as usize).map(|it| it.heaviest) else {
                continue;
            };
            let is_heaviest = worth > self.branches.get(rival as usize).map_or(0.0, |it| it.worth);
            let parent = &mut self.branches[parent as usize];
            parent.heaviest = if is_heaviest { number } else { rival };
            parent.worth += worth;
            parent.belief += belief;
            parent.places += places;
        }
    }

    fn descend(
        &self,
        map: &Whereabouts,
        start: u32,
        all: f32,
        mut others: impl Iterator<Item = Member>,
    ) -> Option<Lead> {
        let branch = |number: u32| &self.branches[number as usize];
        let onward = |&number: &u32| Some(branch(number).heaviest).filter(|&it| it != NONE);
        let way = std::iter::successors(Some(start), onward);
        let end = way.clone().find(|&it| map.is_unseen(it) && branch(it).meters >= LEAST_WAY);
        let end = end.or(way.clone().last()).filter(|&it| it != start)?;
        let goal = map.places[end as usize].feet;

        let has_all = self.reached.len() < MAX_PLACES;
        let is_exit = |&number: &u32| {
            let Branch { places, belief, .. } = *branch(number);
            map.places[number as usize].room < NARROW
                && has_all
                && places <= POCKET.0
                && belief >= POCKET.1 * all
        };
        let exit =
            way.take_while(|&it| it != end).find(is_exit).map(|it| map.places[it as usize].feet);
        let is_inside = |it: Member, exit: Vec3| {
            it.role == Role::Searching && it.position.distance(goal) < exit.distance(goal)
        };
        Some(match exit.filter(|&exit| others.any(|it| is_inside(it, exit))) {
            Some(exit) => Lead { goal: exit, look_at: goal, role: Role::Guarding },
            None => Lead { goal, look_at: goal, role: Role::Searching },
        })
    }
}
