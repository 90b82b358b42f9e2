//! What the hunters of one player remember, and how they share out the player's courses.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Course;
use super::guess::USUAL_COURSES;
use super::way::CachedPath;
use crate::AgentId;

/// What a course means to a hunter, given the rest of its squad.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct CourseShare {
    /// How much of it is left for this hunter.
    pub(super) weight: f32,
    /// The best chance that another hunter has on it.
    pub(super) odds: f32,
}

impl CourseShare {
    /// The shares of a hunter that is alone.
    pub(super) fn fill(shares: &mut Vec<Self>, courses: &[Course]) {
        shares.clear();
        shares.extend(courses.iter().map(|course| Self { weight: course.weight, odds: 0.0 }));
    }
}

/// What one hunter knows about each course, by its index.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct HunterMemory {
    /// To the point of each course where the hunter has the most time in hand.
    pub(super) ways: Vec<CachedPath>,
    /// The share of each course that it leaves to the rest of its squad, and its chance there.
    pub(super) leaves: Vec<CourseShare>,
}

impl HunterMemory {
    pub(super) fn forget(&mut self) {
        self.ways.clear();
        self.leaves.clear();
    }
}

#[derive(Educe, Debug, Serialize, Deserialize)]
#[educe(Clone)]
struct SquadMember {
    hunter: AgentId,
    senses_player: bool,
    /// When it is taken to have left the chase. Its place may then go to another.
    until: f64,
    memory: HunterMemory,
}

/// The hunters of one player.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Squad {
    members: Vec<SquadMember>,
}

impl Squad {
    /// Counts a hunter in until the time `until`, and returns its index. One that does not sense
    /// the player looks after no course.
    pub fn report(&mut self, hunter: AgentId, senses_player: bool, now: f64, until: f64) -> usize {
        let own = self.members.iter().position(|member| member.hunter == hunter);
        let free = || self.members.iter().position(|member| member.until < now);
        let index = own.or_else(free).unwrap_or(self.members.len());
        if index == self.members.len() {
            let ways = Vec::with_capacity(USUAL_COURSES);
            let leaves = Vec::with_capacity(USUAL_COURSES);
            let memory = HunterMemory { ways, leaves };
            self.members.push(SquadMember { hunter, senses_player, until, memory });
        }
        let member = &mut self.members[index];
        if member.until < now || !senses_player {
            member.memory.forget();
        }
        member.hunter = hunter;
        member.senses_player = senses_player;
        member.until = until;
        index
    }

    /// How many hunters sense the player.
    pub fn size(&self, now: f64) -> usize {
        self.members.iter().filter(|member| member.until >= now && member.senses_player).count()
    }

    /// Fills `shares` with what the others leave of each course, and lends the member's memory.
    pub fn share(
        &mut self,
        member: usize,
        now: f64,
        courses: &[Course],
        shares: &mut Vec<CourseShare>,
    ) -> &mut HunterMemory {
        CourseShare::fill(shares, courses);
        let others =
            self.members.iter().enumerate().filter(|it| it.0 != member && it.1.until >= now);
        for (_, other) in others {
            // However large the squad, its last hunter still has something to weigh.
            let total = shares.iter().map(|share| share.weight).sum::<f32>().max(f32::MIN_POSITIVE);
            for (share, left) in shares.iter_mut().zip(&other.memory.leaves) {
                share.weight *= left.weight / total;
                share.odds = share.odds.max(left.odds);
            }
        }
        &mut self.members[member].memory
    }

    pub fn shift(&mut self, by: Vec3) {
        for SquadMember { memory, .. } in &mut self.members {
            memory.ways.iter_mut().for_each(|way| way.shift(by));
        }
    }
}
