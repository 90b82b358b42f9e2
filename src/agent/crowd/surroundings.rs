//! What an agent reads when it looks around in a crowd.

use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::neighbors::{Manner, Neighbor, Neighbors, Who};
use super::rank::Need;
use super::turns::{Tickets, passing_width};
use crate::agent::path::PathFollower;
use crate::danger::{DangerView, Encounter, Leg};
use crate::plan::{Mover, Via};
use crate::util::math2d;

/// A velocity is tried against danger for this many seconds, and then standing for this many.
const DANGER_AHEAD: f32 = 0.4;
const DANGER_STAY: f32 = 1.0;
/// A miss by less than this share of the margin counts as harm.
const NARROW_MISS: f32 = 0.5;
/// A corner this near may be cut, and a refuge this near may be moved, in meters.
const NEAR_CORNER: f32 = 2.0;
/// A body that was put off its route may brush walls with this share of its radius to get back.
const SQUEEZED: f32 = 0.75;

/// The bodies of a world, and their turns at narrow places.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Crowd {
    pub neighbors: Neighbors,
    pub tickets: Tickets,
}

/// What a route is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// To a place where it is done.
    Travel,
    /// To a place where it stays.
    Post,
    /// Back to where it stood before it stepped aside.
    Aside,
    /// Past a danger.
    Detour,
    /// To a safe place, for which another would do as well.
    Refuge,
}

#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub crowd: &'a Crowd,
    pub slot: u32,
    pub own: &'a Neighbor,
    pub body: &'a Mover,
    pub danger: &'a DangerView<'a>,
    pub purpose: Purpose,
    /// The player that it chases, and so does not go round.
    pub quarry: Option<Who>,
    pub now: f64,
    pub dt: f32,
}

impl Surroundings<'_> {
    /// Whether it is getting away from a place where it would be hit.
    pub(super) fn is_endangered(&self) -> bool {
        matches!(self.purpose, Purpose::Detour | Purpose::Refuge)
            && self.harm_on(&[Leg::still(self.own.position, 0.0, f32::INFINITY)]) == Harm::Hit
    }

    /// What would come of a moment at a velocity. One that `stays` would then stand for good.
    pub(super) fn harm(&self, velocity: Vec2, stays: bool) -> Harm {
        let from = self.own.position;
        let to = from + math2d::lift(velocity * DANGER_AHEAD, 0.0);
        let until = if stays { f32::INFINITY } else { DANGER_AHEAD + DANGER_STAY };
        self.harm_on(&[
            Leg { from, to, start: 0.0, end: DANGER_AHEAD },
            Leg::still(to, DANGER_AHEAD, until),
        ])
    }

    fn harm_on(&self, legs: &[Leg]) -> Harm {
        let mut worst = Harm::None;
        let mut found = |met: Encounter| worst = worst.max(Harm::of(&met));
        for leg in legs.iter().filter(|_| self.danger.heeded().next().is_some()) {
            if leg.from == leg.to {
                self.danger.meet_near(leg.from, leg, &mut found);
            } else {
                self.danger.meet_along(leg, &mut found);
            }
        }
        worst
    }

    /// The body that stands on the end of its route and will not leave it.
    pub(super) fn occupant_of_goal<'n>(
        &self,
        path: &PathFollower,
        near: &[(Who, &'n Neighbor)],
    ) -> Option<(Who, &'n Neighbor)> {
        let [goal] = path.ahead() else { return None };
        near.iter().copied().find(|(_, other)| {
            let stays = match other.manner {
                Manner::Heedless => true,
                _ if self.purpose == Purpose::Travel => false,
                Manner::Idle | Manner::Aside => true,
                Manner::Avoiding => other.signal.rank.need == Need::Holding,
            };
            let distance = other.position.xz().distance(goal.position.xz());
            stays && other.is_standing() && distance < self.own.radius + other.radius
        })
    }

    /// Fits a route to where the crowd has taken the body. Returns whether it can still be followed.
    pub fn keep_to(&self, path: &mut PathFollower, is_displaced: bool) -> bool {
        let here = self.own.position;
        let floor = self.danger.floor();
        let radius = self.own.radius;
        if path.via() != Some(Via::Walk) {
            return true;
        }
        let is_near = |place: Vec3| place.distance(here) < NEAR_CORNER;
        match *path.ahead() {
            // Everyone who heads for the very corner would meet there.
            [corner, after, ..]
                if corner.via == Via::Walk
                    && corner.leave <= path.age(self.now)
                    && is_near(corner.position)
                    && floor.is_shortcut(here, after.position, radius)
                    && self.harm_of_running_to(after.position) == Harm::None =>
            {
                path.go_on_from(here, path.cursor.next + 1);
                return true;
            }
            [] | [_] if self.purpose == Purpose::Refuge && is_displaced => {
                let stay = Leg::still(here, 0.0, f32::INFINITY);
                if path.route.destination().is_some_and(is_near)
                    && self.harm_on(&[stay]) == Harm::None
                {
                    path.end_at(here);
                    return true;
                }
            }
            _ => {}
        }
        if !is_displaced {
            return true;
        }
        let next = path.cursor.next.min(path.route.points.len() - 1);
        path.go_on_from(here, next);
        floor.can_walk(here, path.route.points[next].position, radius * SQUEEZED)
    }

    /// Whether two bodies like this one cannot pass each other at a place.
    pub(super) fn is_narrow(&self, place: Vec3) -> bool {
        self.danger.floor().wide_for(place, passing_width(self.own.radius)).is_none()
    }

    fn harm_of_running_to(&self, to: Vec3) -> Harm {
        let from = self.own.position;
        self.harm_on(&[Leg {
            from,
            to,
            start: 0.0,
            end: from.distance(to) / self.body.speed.max(0.1),
        }])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Harm {
    None,
    NarrowMiss,
    Hit,
}

impl Harm {
    fn of(met: &Encounter) -> Self {
        if met.damage > 0.0 {
            Self::Hit
        } else if met.closeness < NARROW_MISS {
            Self::NarrowMiss
        } else {
            Self::None
        }
    }
}
