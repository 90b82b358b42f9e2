//! The bodies of agents and players as others see them, found by place.

use arrayvec::ArrayVec;
use educe::Educe;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::rank::{Need, Rank};
use crate::danger::Subject;
use crate::plan::{Bystanders, STANDING};

/// The most bodies that an agent heeds.
pub(super) const MAX_NEAR: usize = 10;
/// The width of a square, in meters.
const SQUARE: f32 = 4.0;
/// Of the bodies in one square, only so many are seen. That is all that fit, unless they overlap.
const MAX_IN_SQUARE: usize = 64;
/// So few bodies are quicker to go through than squares are.
const FEW: usize = 8;
/// The game does not say how large its players are. In meters.
const PLAYER_RADIUS: f32 = 0.35;
const NONE: u32 = u32::MAX;

/// What can be expected of a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Manner {
    /// It takes no advice about others: a player, or an agent that the game moves or holds.
    #[default]
    Heedless,
    /// It has nothing to do, and can be asked to step aside.
    Idle,
    /// It has been asked, and has no claim to its place.
    Aside,
    /// It avoids others, and gives way by rank.
    Avoiding,
}

/// What an agent shows of its intentions.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Signal {
    /// The velocity that it would have if those of lower rank gave way.
    pub(super) intent: Vec2,
    /// The direction in which it wants to go, or is being made to.
    pub(super) way: Vec2,
    /// For how many seconds that may hold.
    pub(super) horizon: f32,
    pub(super) rank: Rank,
    /// Whether it is not getting on, so that those who give way to it should make room.
    pub(super) is_held: bool,
}

impl Signal {
    /// Whether it has idle agents step aside, rather than look for a way round them.
    pub(super) fn insists(&self) -> bool {
        self.is_held || self.rank.is_passed_on() || self.rank.need == Need::Endangered
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Neighbor {
    pub position: Vec3,
    pub velocity: Vec2,
    pub radius: f32,
    pub height: f32,
    pub team: u32,
    pub manner: Manner,
    pub signal: Signal,
}

impl Neighbor {
    pub fn player(position: Vec3, velocity: Vec3) -> Self {
        let height = Subject::USUAL_HEIGHT;
        Self { position, velocity: velocity.xz(), radius: PLAYER_RADIUS, height, ..Self::default() }
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        self.position.y < other.position.y + other.height
            && other.position.y < self.position.y + self.height
    }

    /// Whether its signal tells what it will do.
    pub(super) fn is_steered(&self) -> bool {
        matches!(self.manner, Manner::Aside | Manner::Avoiding)
    }

    pub(super) fn is_on_its_way(&self) -> bool {
        self.manner == Manner::Avoiding && self.signal.rank.need != Need::Holding
    }

    pub fn is_standing(&self) -> bool {
        self.velocity.length_squared() < STANDING * STANDING
    }

    /// An idle agent that moves is being walked by the game.
    pub(super) fn can_be_asked(&self) -> bool {
        self.manner == Manner::Idle && self.is_standing()
    }

    /// Meters between two bodies.
    pub fn gap(&self, other: &Self) -> f32 {
        self.position.xz().distance(other.position.xz()) - self.radius - other.radius
    }

    /// Whether it is in no list, or in another than a body at some place would be.
    #[inline]
    pub fn is_filed_apart_from(&self, place: Vec3) -> bool {
        self.radius == 0.0 || square(self.position.xz()) != square(place.xz())
    }
}

/// The squares next to each axis are twice as wide, which does no harm and spares rounding down.
#[inline]
fn square(point: Vec2) -> IVec2 {
    (point / SQUARE).as_ivec2()
}

/// Names a body by its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Who {
    Agent(u32),
    Player(u32),
}

#[derive(Clone, Copy, Debug)]
struct Link {
    list: u32,
    previous: u32,
    next: u32,
}

const UNLINKED: Link = Link { list: NONE, previous: NONE, next: NONE };

/// Bodies in lists by square. A body that stays in its square costs nothing.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct BodyGrid {
    /// By slot. Whoever moves one to another square calls [`Self::file`].
    pub bodies: Vec<Neighbor>,
    links: Vec<Link>,
    /// Each list is in falling order of slots, so it does not depend on how it came about.
    heads: Vec<u32>,
    /// Squares along each axis. They repeat, so the ground may be of any size.
    side: i32,
}

impl BodyGrid {
    /// Makes room for so many slots.
    pub fn reserve(&mut self, slots: usize) {
        if slots <= self.bodies.len() {
            return;
        }
        self.bodies.resize(slots, Neighbor::default());
        self.links.resize(slots, UNLINKED);
        let side = (4 * slots.isqrt()).next_power_of_two().clamp(32, 1024) as i32;
        if side != self.side {
            self.side = side;
            self.heads = vec![NONE; (side * side) as usize];
            for slot in 0..slots {
                if std::mem::replace(&mut self.links[slot], UNLINKED).list != NONE {
                    self.file(slot);
                }
            }
        }
    }

    #[inline]
    fn list_of(&self, square: IVec2) -> usize {
        let wrapped = square & (self.side - 1);
        (wrapped.y * self.side + wrapped.x) as usize
    }

    /// Puts a body in the list of its square.
    pub fn file(&mut self, slot: usize) {
        let list = self.list_of(square(self.bodies[slot].position.xz()));
        if self.links[slot].list == list as u32 {
            return;
        }
        self.unlink(slot);
        let mut previous = NONE;
        let mut next = self.heads[list];
        while next != NONE && next as usize > slot {
            previous = next;
            next = self.links[next as usize].next;
        }
        self.links[slot] = Link { list: list as u32, previous, next };
        self.join(list as u32, previous, slot as u32);
        self.join(list as u32, slot as u32, next);
    }

    pub fn remove(&mut self, slot: usize) {
        self.unlink(slot);
        self.bodies[slot] = Neighbor::default();
    }

    fn unlink(&mut self, slot: usize) {
        let Link { list, previous, next } = std::mem::replace(&mut self.links[slot], UNLINKED);
        if list != NONE {
            self.join(list, previous, next);
        }
    }

    fn join(&mut self, list: u32, first: u32, second: u32) {
        match self.links.get_mut(first as usize) {
            Some(link) => link.next = second,
            None => self.heads[list as usize] = second,
        }
        self.links.get_mut(second as usize).into_iter().for_each(|link| link.previous = first);
    }

    #[inline]
    fn get(&self, slot: u32) -> Option<&Neighbor> {
        self.bodies.get(slot as usize).filter(|_| self.links[slot as usize].list != NONE)
    }

    /// Visits the bodies whose centers are within `range` meters on each axis, and some others.
    #[inline]
    fn visit(&self, center: Vec2, range: f32, mut each: impl FnMut(u32, &Neighbor)) {
        if self.bodies.len() <= FEW {
            return (0..self.bodies.len() as u32)
                .filter_map(|slot| Some((slot, self.get(slot)?)))
                .for_each(|it| each(it.0, it.1));
        }
        let first = square(center - range);
        let last = square(center + range).min(first.saturating_add(IVec2::splat(self.side - 1)));
        for z in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                let mut slot = self.heads[self.list_of(IVec2::new(x, z))];
                for _ in 0..MAX_IN_SQUARE {
                    let Some(body) = self.bodies.get(slot as usize) else { break };
                    each(slot, body);
                    slot = self.links[slot as usize].next;
                }
            }
        }
    }
}

/// Every body in a world.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Neighbors {
    pub agents: BodyGrid,
    pub players: BodyGrid,
}

impl Neighbors {
    /// `None` if it has been removed.
    #[inline]
    pub fn get(&self, who: Who) -> Option<&Neighbor> {
        match who {
            Who::Agent(slot) => self.agents.get(slot),
            Who::Player(slot) => self.players.get(slot),
        }
    }

    /// The nearest others on an agent's floor that are within `range` meters, nearest first.
    pub fn near(
        &self,
        slot: u32,
        own: &Neighbor,
        range: f32,
    ) -> ArrayVec<(Who, &Neighbor), MAX_NEAR> {
        let mut found = ArrayVec::<(f32, Who), MAX_NEAR>::new();
        let center = own.position.xz();
        let mut consider = |who: Who, other: &Neighbor| {
            let squared = center.distance_squared(other.position.xz());
            if squared > range * range || who == Who::Agent(slot) || !own.is_level_with(other) {
                return;
            }
            let entry = (own.gap(other), who);
            if found.is_full() && found.last().is_some_and(|last| entry < *last) {
                found.pop();
            }
            if !found.is_full() {
                found.insert(found.partition_point(|it| *it < entry), entry);
            }
        };
        self.agents.visit(center, range, |slot, body| consider(Who::Agent(slot), body));
        self.players.visit(center, range, |slot, body| consider(Who::Player(slot), body));
        found.into_iter().filter_map(|(_, who)| Some((who, self.get(who)?))).collect()
    }

    /// Visits the others of an agent's team within about `range` meters of a place.
    pub fn visit_team(
        &self,
        (slot, team): (u32, u32),
        place: Vec3,
        range: f32,
        mut each: impl FnMut(&Neighbor),
    ) {
        self.agents.visit(place.xz(), range, |other, body| {
            if other != slot && body.team == team {
                each(body);
            }
        });
    }
}

impl Bystanders for Neighbors {
    fn visit_standing(&self, place: Vec3, range: f32, each: &mut dyn FnMut(Vec2)) {
        self.agents.visit(place.xz(), range, |_, body| {
            if body.is_standing() && (body.position.y - place.y).abs() < body.height {
                each(body.position.xz());
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_nearest_are_those_that_measuring_all_gives() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut all = Neighbors::default();
        let mut present = [false; 300];
        for round in 0..6000 {
            let slot = random.random_range(0..(2 + round / 4).min(300));
            all.agents.reserve(slot + 1);
            present[slot] = random.random_bool(0.9);
            if !present[slot] {
                all.agents.remove(slot);
                continue;
            }
            let at = (vec3(random.random(), 0.5, random.random()) - 0.5) * 40.0;
            // Some lie a whole repeat of the squares away.
            let at = at + Vec3::X * 512.0 * f32::from(random.random_bool(0.2));
            let own = Neighbor::player(at, Vec3::ZERO);
            all.agents.bodies[slot] = own;
            all.agents.file(slot);
            let distance = |other: &usize| all.agents.bodies[*other].position.distance(at);
            let mut expected: Vec<_> = (0..300).filter(|&it| present[it] && it != slot).collect();
            expected.retain(|it| distance(it) <= 5.0);
            expected.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            let expected = expected.iter().take(MAX_NEAR).map(|&it| Who::Agent(it as u32));
            assert!(all.near(slot as u32, &own, 5.0).into_iter().map(|it| it.0).eq(expected));
        }
    }
}
