//! Taking turns where only one fits.
//!
//! Every agent holds a ticket for the next such place on its route. Of two that would meet in it, the
//! endangered one goes first, then the one that is inside, then the one that comes sooner. Others may
//! follow one that is inside, but only for a while, so nobody waits for ever.

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::neighbors::{Neighbor, Neighbors, Who};
use super::stretch::Stretch;
use crate::nav::Floor;
use crate::plan::{Narrows, Waypoint};
use crate::util::broadphase::Broadphase;

/// Two bodies pass each other if a place is this much wider than both, in meters.
const ROOM_TO_PASS: f32 = 0.2;
/// A ticket is taken at least and at most this far before the entry, in meters.
const LOOK_AHEAD: (f32, f32) = (4.0, 7.0);
/// One that is put off its route looks ahead again this often, in seconds.
const RECHECK: f64 = 0.5;
/// It gives up its ticket when it has come this near the exit and gone on, in meters.
const AT_EXIT: f32 = 0.8;
/// It waits this many radii before the entry, so that others can get out.
const WAITING: f32 = 4.25;
/// It has left the queue this near the entry, or once it is this much further off again, in meters.
const AT_ENTRY: f32 = 0.35;
const PAST_ENTRY: f32 = 0.1;
/// In a queue, its distance from the entry is greater than the next one's by this share of their radii.
const SPACING: f32 = 0.95;
/// It closes up in this many seconds, and as many more for each meter that is left.
const CATCH_UP: f32 = 0.11;
/// Far from the entry there is room side by side, so it may be this many m/s faster for each meter.
const BUNCHING: f32 = 0.3;
/// Agents may follow one that is inside if they come less than this many seconds after one that waits.
const CONVOY: f64 = 3.0;

/// An agent's place in the line for a narrow stretch.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Ticket {
    agent: u32,
    stretch: Stretch,
    /// When it was expected at the entry.
    time: f64,
    is_inside: bool,
    is_endangered: bool,
    /// Whether it has yet to come to the entry, and it is its direction's turn.
    is_queuing: bool,
}

/// What an agent knows of the narrow places ahead.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Line {
    pub ticket: Option<Ticket>,
    /// Whether it is the other direction's turn.
    pub waits: bool,
    /// When and where it last looked ahead, and for how many meters the route was wide from there.
    looked: Option<(f64, Vec3, f32)>,
    has_reached_exit: bool,
    /// How near it has come to the entry, in meters.
    nearest: f32,
    /// The fastest that it may go so as to reach the entry after those before it, in m/s.
    pub speed_limit: Option<f32>,
}

impl Line {
    pub fn route_changed(&mut self) {
        self.looked = None;
    }

    pub fn is_inside(&self) -> bool {
        self.ticket.is_some_and(|it| it.is_inside)
    }

    /// Whether it is in the way of those whose turn it is.
    #[inline]
    pub fn must_back_out(&self) -> bool {
        self.waits && self.is_inside()
    }

    /// Takes a ticket for the next narrow stretch, or gives it up. Only what is new is measured.
    pub fn look_ahead(
        &mut self,
        floor: Floor,
        (agent, radius, speed): (u32, f32, f32),
        here: Vec3,
        ahead: &[Waypoint],
        is_displaced: bool,
        now: f64,
    ) {
        let period = if self.must_back_out() { RECHECK / 2.0 } else { RECHECK };
        self.looked.take_if(|it| is_displaced && now > it.0 + period);
        if let Some(ticket) = self.ticket {
            let is_at_exit = here.distance(ticket.stretch.exit) < AT_EXIT;
            if std::mem::replace(&mut self.has_reached_exit, is_at_exit) && !is_at_exit {
                self.looked = None;
            } else if self.looked.is_some() {
                return;
            }
        }
        let known =
            self.looked.map_or(0.0, |(_, place, wide)| (wide - place.distance(here)).max(0.0));
        if known > LOOK_AHEAD.0 {
            return;
        }
        self.looked = Some((now, here, LOOK_AHEAD.1));
        let found = Narrows::find(floor, here, ahead, passing_width(radius), known..LOOK_AHEAD.1);
        self.nearest = found.map_or(0.0, |it| if it.distance > 0.0 { f32::MAX } else { 0.0 });
        self.ticket = found.map(|narrows| {
            let stretch = Stretch::new(&narrows, here, ahead);
            let distance = narrows.distance;
            match self.ticket.filter(|it| it.stretch.has_exit_of(&stretch)) {
                Some(old) => Ticket {
                    stretch,
                    is_inside: old.is_inside && distance < WAITING * radius,
                    ..old
                },
                None => Ticket {
                    agent,
                    stretch,
                    time: now + f64::from(distance / speed.max(0.1)),
                    is_inside: distance == 0.0,
                    is_endangered: false,
                    is_queuing: false,
                },
            }
        });
    }

    pub fn take_turn(
        &mut self,
        all: &Tickets,
        neighbors: &Neighbors,
        own: &Neighbor,
        is_endangered: bool,
    ) {
        self.waits = false;
        self.speed_limit = None;
        let Some(ticket) = &mut self.ticket else { return };
        ticket.is_endangered = is_endangered;
        self.waits = all.must_wait(ticket);
        ticket.is_inside |= !self.waits && ticket.room_before(own.position, own.radius) < 0.0;
        let distance = own.position.distance(ticket.stretch.entry);
        self.nearest = self.nearest.min(distance);
        ticket.is_queuing = !self.waits
            && self.nearest > AT_ENTRY
            && (self.nearest > AT_EXIT || distance <= self.nearest + PAST_ENTRY);
        if ticket.is_queuing {
            self.speed_limit = all.speed_in_queue(ticket, own, neighbors);
        }
    }

    /// If another is bound through the same narrow place, whether that one is to go first.
    pub fn follows(
        &self,
        all: &Tickets,
        own: &Neighbor,
        who: Who,
        other: &Neighbor,
    ) -> Option<bool> {
        let ticket = self.ticket.as_ref().filter(|it| it.is_inside || !self.waits)?;
        let mut found = None;
        all.visit(ticket, |it| {
            if who == Who::Agent(it.agent) && ticket.goes_with(it) {
                let (mine, theirs) = if ticket.is_queuing {
                    (ticket.stretch.entry, it.stretch.entry)
                } else {
                    (ticket.stretch.exit, it.stretch.exit)
                };
                let place = |it: &Ticket, body: &Neighbor| {
                    (
                        it.is_queuing,
                        body.position.xz().distance(mine.midpoint(theirs).xz()),
                        it.agent,
                    )
                };
                found = Some(place(it, other) < place(ticket, own));
            }
        });
        found
    }

    /// If it must wait, the meters that it can still go.
    #[inline]
    pub fn room_to_wait(&self, here: Vec3, radius: f32) -> Option<f32> {
        let ticket = self.ticket.as_ref().filter(|_| self.waits)?;
        Some(ticket.room_before(here, radius))
    }

    pub fn shift(&mut self, by: Vec3) {
        self.looked = None;
        self.ticket.iter_mut().for_each(|it| it.stretch.shift(by));
    }
}

impl Ticket {
    fn room_before(&self, here: Vec3, radius: f32) -> f32 {
        here.xz().distance(self.stretch.entry.xz()) - WAITING * radius
    }

    fn order(&self) -> (bool, bool, f64, u32) {
        (!self.is_endangered, !self.is_inside, self.time, self.agent)
    }

    fn goes_with(&self, other: &Self) -> bool {
        self.stretch.has_exit_of(&other.stretch) && !self.stretch.opposes(&other.stretch)
    }
}

/// The least width at which two bodies of a radius pass each other, in meters.
pub(super) fn passing_width(radius: f32) -> f32 {
    4.0 * radius + ROOM_TO_PASS
}

/// All tickets. It is made afresh in each update.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Tickets {
    all: Vec<Ticket>,
    broadphase: Broadphase<4>,
}

impl Tickets {
    pub fn reserve(&mut self, agents: usize) {
        self.all.reserve(agents.saturating_sub(self.all.len()));
        self.broadphase.reserve(agents);
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.broadphase.clear();
    }

    pub fn push(&mut self, ticket: Ticket) {
        self.broadphase.insert(self.all.len(), ticket.stretch.ground());
        self.all.push(ticket);
    }

    /// Visits the others that may be for the same place.
    fn visit<'a>(&'a self, own: &Ticket, mut each: impl FnMut(&'a Ticket)) {
        self.broadphase.visit(own.stretch.ground(), |index| {
            if self.all[index].agent != own.agent {
                each(&self.all[index]);
            }
        });
    }

    /// The speed at which a body stays its own length farther from the entry than each that is
    /// nearer. So bodies that come from all sides merge into one file, and none need swerve.
    fn speed_in_queue(
        &self,
        ticket: &Ticket,
        own: &Neighbor,
        neighbors: &Neighbors,
    ) -> Option<f32> {
        let mut least = f32::INFINITY;
        self.visit(ticket, |other| {
            let is_rival = other.is_queuing
                && other.is_endangered >= ticket.is_endangered
                && ticket.goes_with(other);
            let Some(body) = neighbors.get(Who::Agent(other.agent)).filter(|_| is_rival) else {
                return;
            };
            let entry = ticket.stretch.entry.midpoint(other.stretch.entry);
            let (way, theirs) = (entry - body.position).xz().normalize_and_length();
            let mine = (entry - own.position).xz().length();
            if (theirs, other.agent) < (mine, ticket.agent) {
                let speed = body.velocity.dot(way).max(0.0);
                let spare = mine - theirs - (own.radius + body.radius) * SPACING;
                let seconds = CATCH_UP * (1.0 + theirs);
                least = least.min(speed + spare / seconds + BUNCHING * theirs);
            }
        });
        least.is_finite().then_some(least.max(0.0))
    }

    /// Whether it is the other direction's turn.
    fn must_wait(&self, own: &Ticket) -> bool {
        let mut opposing: Option<&Ticket> = None;
        let mut leader = own;
        self.visit(own, |other| {
            if own.stretch.opposes(&other.stretch) {
                opposing = opposing.filter(|it| it.order() < other.order()).or(Some(other));
            } else if own.goes_with(other) && other.order() < leader.order() {
                leader = other;
            }
        });
        opposing.is_some_and(|first| {
            let may_follow = own.is_inside
                || own.time < first.time + CONVOY && own.is_endangered >= first.is_endangered;
            first.order() < if may_follow { leader.order() } else { own.order() }
        })
    }
}
