//! How an agent takes each body around it: who gives way, and what the other is expected to do.

use glam::{Vec2, Vec3Swizzles};

use super::choice::Other;
use super::neighbors::{Neighbor, Signal};
use super::rank::{Need, Rank};
use crate::plan::STANDING;

/// A body this near is in another's way, in meters from skin to skin.
pub(super) const IN_THE_WAY: f32 = 0.7;
/// Cosines: between a way and a body that lies ahead on it, or that is not behind it; between two
/// ways that are the same, and between two that are opposite.
const AHEAD: f32 = 0.5;
const NOT_BEHIND: f32 = -0.4;
const SAME_WAY: f32 = 0.85;
const OPPOSITE: f32 = -0.9;
/// One that has the right of way is expected to get this far from its velocity to its intent.
const INTENT: f32 = 0.6;
/// One that is held up is given room as if it came on at this speed, in m/s.
const PRESSING: f32 = 0.6;
/// In a queue, only what the one before does in this many seconds counts.
const QUEUE_HORIZON: f32 = 0.5;
const LEAST_HORIZON: f32 = 0.1;

/// The rank that a body has from another, whose way it is in. `rank` is what it has had so far.
pub(super) fn inherited(own: &Neighbor, rank: Rank, other: &Neighbor) -> Option<Rank> {
    let theirs = &other.signal;
    // One that has its rank from this body cannot give it back.
    let presses = other.is_steered()
        && theirs.rank < rank
        && own.gap(other) < IN_THE_WAY
        && theirs.intent.length() > STANDING
        && theirs.way.dot((own.position - other.position).xz().normalize_or_zero()) > AHEAD;
    presses.then(|| theirs.rank.passed_on())?
}

/// An agent that is about to choose its velocity.
pub(super) struct Chooser<'a> {
    pub body: &'a Neighbor,
    pub signal: Signal,
    /// Whether it is where only one fits, so that there is no going round.
    pub is_hemmed_in: bool,
}

impl Chooser<'_> {
    /// `None` if it need not take the other into account. If both are bound through one narrow
    /// place, `follows` tells whether the other is before it in the queue.
    pub fn regard(&self, other: &Neighbor, follows: Option<bool>) -> Option<Other> {
        let Self { body, signal: own, .. } = *self;
        let theirs = &other.signal;
        let holds = own.rank.need == Need::Holding;
        let other_holds = theirs.rank.need == Need::Holding;
        let expect = |velocity, horizon| Other::new(body, other, velocity, horizon);
        let as_it_moves = || expect(other.velocity, own.horizon);
        if !other.is_steered() || holds && other_holds {
            let gives_way = own.insists() && other.can_be_asked();
            return (own.intent != Vec2::ZERO || !holds)
                .then(|| as_it_moves().giving_way(gives_way));
        }
        let offset = (other.position - body.position).xz();
        let alike = own.way.dot(theirs.way);
        let follows = follows.filter(|_| !other_holds && alike > OPPOSITE);
        let is_in_file = !holds && !other_holds && alike > SAME_WAY;
        let goes_first = match follows {
            Some(follows) => !follows,
            None if is_in_file => offset.dot(own.way + theirs.way) < 0.0,
            None => own.rank < theirs.rank,
        };
        if goes_first {
            let may_go_round = follows.is_none() && !is_in_file && !self.is_hemmed_in;
            return may_go_round.then(|| as_it_moves().giving_way(true));
        }
        let toward = -offset.normalize_or_zero();
        if theirs.is_held && body.gap(other) < IN_THE_WAY && toward.dot(theirs.way) > NOT_BEHIND {
            Some(expect(toward * PRESSING, own.horizon))
        } else if follows.is_some() {
            // The queue sets its speed, so it only has to keep out of the way.
            Some(expect(theirs.intent, QUEUE_HORIZON)).filter(|it| it.is_met_at(Vec2::ZERO))
        } else {
            let share = if theirs.intent.dot(toward) > 0.0 { INTENT } else { 0.0 };
            let horizon = own.horizon.min(theirs.horizon).max(LEAST_HORIZON);
            Some(expect(other.velocity.lerp(theirs.intent, share), horizon))
        }
    }
}
