//! What the library tells the game.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::nav::LinkId;
use crate::plan::Outcome;
use crate::{AgentId, PlayerId, ThreatId};

/// What an agent is doing.
// Saves store these by position, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Behavior {
    /// Avoiding a blast, a shot, a line of fire or a dangerous area.
    Dodge,
    /// Avoiding a vehicle.
    FleeVehicle,
    /// Cutting off a player.
    InterceptPlayer,
    /// Carrying out a `go_to` or `follow` order.
    Travel,
    /// One of the game's own, numbered in the order they were added.
    Custom(u16),
    /// Making way for another agent, and then going back to where it stood.
    StepAside,
    /// Going to the position that a query chose, or holding it.
    TakePosition,
    /// Standing to throw a grenade.
    Throw,
}

impl Behavior {
    /// What a replay says that the agent is doing.
    pub(crate) fn verb(self) -> &'static str {
        match self {
            Self::Dodge => "dodging",
            Self::FleeVehicle => "fleeing",
            Self::InterceptPlayer => "intercepting",
            Self::Travel => "traveling",
            Self::StepAside => "stepping aside",
            Self::TakePosition => "taking a position",
            Self::Throw => "throwing",
            Self::Custom(_) => "acting as the game says",
        }
    }
}

/// What to animate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// Move at the advised velocity.
    Run,
    /// Stand, and set off when [`Advice::leave_in`] has passed.
    Wait,
    /// Stand where it has got to.
    Hold,
    /// Stay crouched: low cover protects it only so, or something is to pass over it.
    Crouch,
    /// Stand frozen with fright.
    Freeze,
    /// Play this entry of the profile's `moves`, from its wind-up to the end of its recovery. The
    /// advised velocity is the move's own, whatever the body's limits.
    Move(usize),
    /// Take this link. The advised velocity is the link's own, and may point up or down.
    Link(LinkId),
}

/// The answer to a game whose agent follows the game's own path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PathAnswer {
    /// Carry on along the path.
    Go,
    /// Stop here.
    Wait,
    /// Move at the advised velocity, which leaves the path or hurries along it.
    Detour,
}

/// How an agent should move on this frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Advice {
    /// The velocity to accelerate toward, in m/s.
    pub velocity: Vec3,
    /// Where to face, in radians: 0 is +Z and a quarter turn is +X.
    pub heading: f32,
    /// Where its route ends. [`World::waypoints`](crate::World::waypoints) has the corners.
    pub destination: Vec3,
    /// Seconds until it sets off; 0 unless it waits.
    pub leave_in: f32,
    /// Why it moves.
    pub behavior: Behavior,
    /// What to animate.
    pub action: Action,
    /// Changes whenever a new action begins, even one of the same kind.
    pub action_id: u32,
    /// When the action began, on [`World::time`](crate::World::time)'s clock.
    pub action_start: f64,
    /// The threat that it avoids.
    pub threat: Option<ThreatId>,
    /// From 0, at ease, to 1, when the threat is about to strike.
    pub urgency: f32,
    /// How its planning ended.
    pub outcome: Outcome,
    /// The answer to a `follow` order.
    pub path: Option<PathAnswer>,
}

/// Something that happened to an agent in the last update, for animation and voice lines.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The agent.
    pub agent: AgentId,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// It noticed a threat nearby. It acts after its reaction time.
    ThreatNoticed(ThreatId),
    /// It shouted a warning to its team.
    Shouted(ThreatId),
    /// It began to avoid a threat of any kind.
    DodgeBegun(ThreatId),
    /// It stopped avoiding threats. Each `DodgeBegun` is followed by one of these.
    DodgeEnded(ThreatId),
    /// It found no way to stay unhurt.
    Trapped(ThreatId),
    /// It came within reach of the player it chases.
    PlayerReached(PlayerId),
    /// It dropped its chase or its throw: it could not meet the player, forgot them, or they were removed.
    GaveUp(PlayerId),
    /// It got to the end of its `go_to` or `follow` order, which is now done.
    Arrived,
    /// Something is in its way, and it found no way round. It keeps its order, and tries again.
    Blocked,
    /// It got to the position that it was ordered to take, and holds it.
    PositionTaken,
    /// Its position no longer does, as when it is flanked. It looks for another.
    PositionLost,
    /// No place passes the query of its order. It keeps the order, and tries again.
    NoPosition,
    /// [`World::positions`](crate::World::positions) has the answer to the game's question.
    PositionsFound,
    /// It has a throw at a player, and the fuse burns. [`World::throw_of`](crate::World::throw_of) has it.
    ThrowBegun(PlayerId),
    /// The grenade leaves its hand, so the game is to launch it. The order is now done.
    Threw(PlayerId),
    /// It has no throw, and [`World::throw_of`](crate::World::throw_of) says why. It keeps the order, and
    /// tries again.
    NoThrow(PlayerId),
    /// It has lost the player that it chases, and begins to search.
    PlayerLost(PlayerId),
    /// It or its team has sensed them again.
    PlayerFound(PlayerId),
    /// It holds an exit while a teammate searches behind it.
    GuardsExit(PlayerId),
    /// It goes to lie in wait for a player.
    AmbushSet(PlayerId),
    /// It comes out.
    AmbushSprung(PlayerId),
    /// It gives the ambush up: they are late, or have gone another way.
    AmbushDropped(PlayerId),
}
