//! Times how long other bodies have kept an agent from getting on, and says what it does about it.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::choice::Other;
use super::neighbors::{MAX_NEAR, Manner, Neighbor, Signal, Who};
use super::precedence::IN_THE_WAY;

/// Seconds without getting on after which it asks for room, takes those that will not move for
/// obstacles, lets others go first, and takes anyone for an obstacle.
const INSISTS_AFTER: f32 = 0.15;
const HELD_AFTER: f32 = 0.35;
const DEFERS_AFTER: f32 = 2.0;
const GIVES_UP_AFTER: f32 = 5.0;
/// It gets on if it has this share of the speed that it wants.
const GETS_ON: f32 = 0.25;
/// A body this near may wedge it against a wall, wherever it stands, in meters.
const WEDGING: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Holdup {
    seconds: f32,
    /// Where it last got on.
    farthest: Option<Vec3>,
}

/// What an agent does about those in its way.
#[derive(Default)]
pub(crate) struct Findings {
    /// The idle agents that it needs to step aside.
    pub asks: ArrayVec<u32, MAX_NEAR>,
    /// Those that will not move.
    pub held_by: ArrayVec<Who, MAX_NEAR>,
}

impl Holdup {
    pub fn has_begun(&self) -> bool {
        self.seconds > INSISTS_AFTER
    }

    #[inline]
    pub fn is_sure(&self) -> bool {
        self.seconds > HELD_AFTER
    }

    /// Takes note of `period` seconds in which it wanted to go toward `corner` at `speed`. Without a
    /// corner, nothing holds it up. Returns whether it is time to let others go first.
    pub fn watch(&mut self, here: Vec3, corner: Option<Vec3>, speed: f32, period: f32) -> bool {
        // It may swerve to and fro, so only getting nearer than it has been counts.
        let is_held = |(before, corner): (Vec3, Vec3)| {
            corner.xz().distance(before.xz()) - corner.xz().distance(here.xz())
                < GETS_ON * speed * period
        };
        if self.farthest.zip(corner).is_some_and(is_held) {
            self.seconds += period;
        } else {
            self.farthest = Some(here);
            self.seconds = (self.seconds - 2.0 * period).clamp(0.0, HELD_AFTER);
        }
        (DEFERS_AFTER..DEFERS_AFTER + period).contains(&self.seconds)
    }

    pub fn findings(
        &self,
        own: &Neighbor,
        signal: &Signal,
        wanted: Vec2,
        near: &[(Who, &Neighbor)],
    ) -> Findings {
        let mut findings = Findings::default();
        for &(who, other) in near.iter().filter(|it| signal.insists() && own.gap(it.1) < IN_THE_WAY)
        {
            let standing = Other::new(own, other, Vec2::ZERO, 2.0 * IN_THE_WAY);
            let is_ahead = |velocity: Vec2| standing.is_met_at(velocity.normalize_or_zero());
            let wedges = self.is_sure() && own.gap(other).abs() < WEDGING;
            if let Who::Agent(slot) = who
                && other.can_be_asked()
                && (wedges || is_ahead(signal.intent))
            {
                findings.asks.push(slot);
            }
            let stays = other.manner == Manner::Heedless;
            let patience = if stays { HELD_AFTER } else { GIVES_UP_AFTER };
            if self.seconds > patience && other.is_standing() && is_ahead(wanted) {
                findings.held_by.push(who);
            }
        }
        findings
    }

    pub fn shift(&mut self, by: Vec3) {
        self.farthest.iter_mut().for_each(|place| *place += by);
    }
}
