//! What the hunters of one team share about one player.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::whereabouts::Whereabouts;
use crate::AgentId;
use crate::plan::STANDING;
use crate::util::check;

/// Where a player was at some time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub position: Vec3,
    pub velocity: Vec3,
    pub time: f64,
}

impl Sighting {
    pub fn is_running(&self) -> bool {
        self.velocity.xz().length() >= STANDING
    }

    /// The later of two.
    pub fn or_later(self, other: Option<Self>) -> Self {
        other.filter(|it| it.time > self.time).unwrap_or(self)
    }

    pub fn is_valid(&self) -> bool {
        check::position("", self.position).is_ok()
            && self.velocity.is_finite()
            && self.time.is_finite()
    }
}

/// What a hunter does about its player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// It runs to meet them.
    #[default]
    Chasing,
    /// It has lost them, and looks where they may be.
    Searching,
    /// It holds the way out of a place that a teammate searches.
    Guarding,
    /// It goes to a hiding place beside their route, or waits there.
    Ambushing,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    pub agent: AgentId,
    pub role: Role,
    pub position: Vec3,
    pub goal: Vec3,
    /// When it is taken to have left the hunt.
    pub until: f64,
}

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Hunt {
    pub team: u32,
    pub last_seen: Option<Sighting>,
    pub whereabouts: Whereabouts,
    /// When one of the team last threw a grenade at them.
    pub threw_at: Option<f64>,
    members: Vec<Member>,
}

impl Hunt {
    /// The hunt of a team, which is added if it is new.
    pub fn of(hunts: &mut Vec<Self>, team: u32) -> &mut Self {
        let index = hunts.iter().position(|it| it.team == team).unwrap_or(hunts.len());
        hunts.extend((index == hunts.len()).then(|| Self { team, ..Self::default() }));
        &mut hunts[index]
    }

    /// Takes in what a member has sensed, and returns the latest that any has.
    pub fn share(&mut self, seen: Sighting) -> Sighting {
        *self.last_seen.insert(seen.or_later(self.last_seen))
    }

    pub fn report(&mut self, member: Member, now: f64) {
        self.members.retain(|it| it.agent != member.agent && it.until >= now);
        self.members.push(member);
    }

    pub fn members(&self, now: f64) -> impl Iterator<Item = Member> + Clone {
        self.members.iter().copied().filter(move |it| it.until >= now)
    }

    /// The map, and the members beside one agent.
    pub fn split(
        &mut self,
        agent: AgentId,
        now: f64,
    ) -> (&mut Whereabouts, impl Iterator<Item = Member> + Clone) {
        let others = self.members.iter().copied();
        (&mut self.whereabouts, others.filter(move |it| it.agent != agent && it.until >= now))
    }

    /// The map, while someone searches by it.
    pub fn map_in_use(&self, now: f64) -> Option<&Whereabouts> {
        let searches = |it: Member| matches!(it.role, Role::Searching | Role::Guarding);
        self.members(now).any(searches).then_some(&self.whereabouts)
    }

    pub fn is_valid(&self) -> bool {
        self.last_seen.is_none_or(|it| it.is_valid()) && self.whereabouts.is_valid()
    }

    pub fn shift(&mut self, by: Vec3) {
        self.last_seen.iter_mut().for_each(|it| it.position += by);
        self.whereabouts.shift(by);
        for member in &mut self.members {
            member.position += by;
            member.goal += by;
        }
    }
}
