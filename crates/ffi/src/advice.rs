//! What the library tells the game: advice, events and reasons.

use std::ffi::c_char;

use sidestep::{
    Action, Advice, AgentId, Behavior, Event, EventKind, Outcome, PathAnswer, ThreatId,
};

use crate::ids::{Id, SidestepId};
use crate::memory::{self, Output, growing, terminated};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{SidestepStatus, batch};
use crate::unmapped::unmapped;
use crate::values::SidestepVec3;

/// What to animate.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum SidestepAction {
    /// There is no advice, and the game's own AI carries on.
    #[default]
    None = 0,
    /// Move at the advised velocity.
    Run = 1,
    /// Stand, and set off when `leave_in` has passed.
    Wait = 2,
    /// Stand where it has got to.
    Hold = 3,
    /// Stay crouched behind low cover.
    Crouch = 4,
    /// Stand frozen with fright.
    Freeze = 5,
    /// Play the entry `move_index` of the profile's `moves`. The velocity is the move's own.
    Move = 6,
    /// Take a drop, a jump or a ladder. The velocity is the link's own.
    Link = 7,
}

/// Why an agent moves.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum SidestepBehavior {
    /// There is no advice.
    #[default]
    None = 0,
    /// It avoids a blast or an area.
    Dodge = 1,
    /// It avoids a vehicle.
    FleeVehicle = 2,
    /// It cuts a player off.
    InterceptPlayer = 3,
    /// It carries out sidestep_go_to or sidestep_follow.
    Travel = 4,
    /// A behavior that a game added through the Rust interface.
    Custom = 5,
    /// It makes way for another agent, and then goes back to where it stood.
    StepAside = 6,
    /// It goes to the position that a query chose, or holds it.
    TakePosition = 7,
    /// It stands to throw a grenade.
    Throw = 8,
}

/// How an agent's planning ended.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum SidestepOutcome {
    /// There is no advice.
    #[default]
    None = 0,
    /// The route is forecast to do no harm.
    Safe = 1,
    /// No harmless route was found.
    LeastHarm = 2,
    /// The goal cannot be reached, or only by being hurt.
    NoRoute = 3,
    /// The agent or its goal is not on the grid or near it.
    OffGrid = 4,
    /// The budget ran out first. The advice is the best so far, and a better one follows.
    Deferred = 5,
    /// The route does no harm if the forecasts are exact, but one may well be far enough off.
    Uncertain = 6,
    /// The body has not been getting on, or an obstacle leaves it no way to its goal.
    Blocked = 7,
}

/// The answer to sidestep_follow.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum SidestepPathAnswer {
    /// The agent follows no path of the game's.
    #[default]
    None = 0,
    /// Carry on along the path.
    Go = 1,
    /// Stop here.
    Wait = 2,
    /// Move at the advised velocity, which leaves the path or hurries along it.
    Detour = 3,
}

/// How an agent should move on this frame. With no advice, all but `size` is 0.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SidestepAdvice {
    /// The struct's sizeof.
    pub size: u32,
    /// What to animate.
    pub action: SidestepAction,
    /// Why it moves.
    pub behavior: SidestepBehavior,
    /// How its planning ended.
    pub outcome: SidestepOutcome,
    /// The answer to sidestep_follow.
    pub path: SidestepPathAnswer,
    /// Changes whenever a new action begins, even one of the same kind.
    pub action_id: u32,
    /// The threat that it avoids, or 0.
    pub threat: SidestepId,
    /// The velocity to accelerate toward.
    pub velocity: SidestepVec3,
    /// Where its route ends.
    pub destination: SidestepVec3,
    /// Where to face, as a unit vector.
    pub facing: SidestepVec3,
    /// Where to face, as a yaw.
    pub yaw: f32,
    /// Seconds until it sets off; 0 unless it waits.
    pub leave_in: f32,
    /// From 0, at ease, to 1, when the threat is about to strike.
    pub urgency: f32,
    /// Seconds since the action began.
    pub action_age: f32,
    /// For SIDESTEP_ACTION_MOVE, the move's place in the profile's list.
    pub move_index: u32,
}
growing!(SidestepAdvice, 88);

impl SidestepAdvice {
    fn outward(Session { world, game, .. }: &Session, advice: &Advice) -> Self {
        Self {
            size: 0,
            action: match advice.action {
                Action::Run => SidestepAction::Run,
                Action::Wait => SidestepAction::Wait,
                Action::Hold => SidestepAction::Hold,
                Action::Crouch => SidestepAction::Crouch,
                Action::Freeze => SidestepAction::Freeze,
                Action::Move(_) => SidestepAction::Move,
                Action::Link(_) => SidestepAction::Link,
                _ => unmapped(advice.action),
            },
            behavior: match advice.behavior {
                Behavior::Dodge => SidestepBehavior::Dodge,
                Behavior::FleeVehicle => SidestepBehavior::FleeVehicle,
                Behavior::InterceptPlayer => SidestepBehavior::InterceptPlayer,
                Behavior::Travel => SidestepBehavior::Travel,
                Behavior::Custom(_) => SidestepBehavior::Custom,
                Behavior::StepAside => SidestepBehavior::StepAside,
                Behavior::TakePosition => SidestepBehavior::TakePosition,
                Behavior::Throw => SidestepBehavior::Throw,
                _ => unmapped(advice.behavior),
            },
            outcome: match advice.outcome {
                Outcome::Safe => SidestepOutcome::Safe,
                Outcome::LeastHarm => SidestepOutcome::LeastHarm,
                Outcome::NoRoute => SidestepOutcome::NoRoute,
                Outcome::OffGrid => SidestepOutcome::OffGrid,
                Outcome::Deferred => SidestepOutcome::Deferred,
                Outcome::Uncertain => SidestepOutcome::Uncertain,
                Outcome::Blocked => SidestepOutcome::Blocked,
                _ => unmapped(advice.outcome),
            },
            path: advice.path.map_or(SidestepPathAnswer::None, |answer| match answer {
                PathAnswer::Go => SidestepPathAnswer::Go,
                PathAnswer::Wait => SidestepPathAnswer::Wait,
                PathAnswer::Detour => SidestepPathAnswer::Detour,
                _ => unmapped(answer),
            }),
            action_id: advice.action_id,
            threat: advice.threat.map_or(0, Id::pack),
            velocity: SidestepVec3::outward(*game, advice.velocity),
            destination: SidestepVec3::outward(*game, advice.destination),
            facing: SidestepVec3::facing(*game, advice.heading),
            yaw: game.heading_out(advice.heading),
            leave_in: advice.leave_in,
            urgency: advice.urgency,
            action_age: (world.time() - advice.action_start) as f32,
            move_index: if let Action::Move(index) = advice.action { index as u32 } else { 0 },
        }
    }
}

/// What happened to an agent.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SidestepEventKind {
    /// It noticed a threat, and acts after its reaction time.
    ThreatNoticed = 0,
    /// It warned its team of a threat.
    Shouted = 1,
    /// It began to avoid a threat of any kind.
    DodgeBegun = 2,
    /// It stopped avoiding threats.
    DodgeEnded = 3,
    /// It found no way to stay unhurt.
    Trapped = 4,
    /// It came within reach of the player that it chases.
    PlayerReached = 5,
    /// It dropped its chase.
    GaveUp = 6,
    /// It got to the end of sidestep_go_to or sidestep_follow.
    Arrived = 7,
    /// Something is in its way, and it found no way round. It keeps its order, and tries again.
    Blocked = 8,
    /// It got to the position that it was ordered to take.
    PositionTaken = 9,
    /// Its position no longer does, and it looks for another.
    PositionLost = 10,
    /// No place passes the query of its order.
    NoPosition = 11,
    /// A position query has been answered.
    PositionsFound = 12,
    /// It has a throw at a player, and the fuse burns.
    ThrowBegun = 13,
    /// The grenade leaves its hand.
    Threw = 14,
    /// It has no throw. It keeps the order, and tries again.
    NoThrow = 15,
    /// It has lost the player that it chases, and begins to search.
    PlayerLost = 16,
    /// It or its team has sensed them again.
    PlayerFound = 17,
    /// It holds an exit while a teammate searches behind it.
    GuardsExit = 18,
    /// It goes to lie in wait for a player.
    AmbushSet = 19,
    /// It comes out.
    AmbushSprung = 20,
    /// It gives the ambush up.
    AmbushDropped = 21,
}

/// Something that happened in the last update, for animation and voice lines.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepEvent {
    /// The struct's sizeof.
    pub size: u32,
    /// What happened.
    pub kind: SidestepEventKind,
    /// To whom.
    pub agent: SidestepId,
    /// The threat or the player, or 0.
    pub about: SidestepId,
}
growing!(SidestepEvent, 24);

impl SidestepEvent {
    fn outward(event: &Event) -> Self {
        let (kind, about) = match event.kind {
            EventKind::ThreatNoticed(id) => (SidestepEventKind::ThreatNoticed, id.pack()),
            EventKind::Shouted(id) => (SidestepEventKind::Shouted, id.pack()),
            EventKind::DodgeBegun(id) => (SidestepEventKind::DodgeBegun, id.pack()),
            EventKind::DodgeEnded(id) => (SidestepEventKind::DodgeEnded, id.pack()),
            EventKind::Trapped(id) => (SidestepEventKind::Trapped, id.pack()),
            EventKind::PlayerReached(id) => (SidestepEventKind::PlayerReached, id.pack()),
            EventKind::GaveUp(id) => (SidestepEventKind::GaveUp, id.pack()),
            EventKind::Arrived => (SidestepEventKind::Arrived, 0),
            EventKind::Blocked => (SidestepEventKind::Blocked, 0),
            EventKind::PositionTaken => (SidestepEventKind::PositionTaken, 0),
            EventKind::PositionLost => (SidestepEventKind::PositionLost, 0),
            EventKind::NoPosition => (SidestepEventKind::NoPosition, 0),
            EventKind::PositionsFound => (SidestepEventKind::PositionsFound, 0),
            EventKind::ThrowBegun(id) => (SidestepEventKind::ThrowBegun, id.pack()),
            EventKind::Threw(id) => (SidestepEventKind::Threw, id.pack()),
            EventKind::NoThrow(id) => (SidestepEventKind::NoThrow, id.pack()),
            EventKind::PlayerLost(id) => (SidestepEventKind::PlayerLost, id.pack()),
            EventKind::PlayerFound(id) => (SidestepEventKind::PlayerFound, id.pack()),
            EventKind::GuardsExit(id) => (SidestepEventKind::GuardsExit, id.pack()),
            EventKind::AmbushSet(id) => (SidestepEventKind::AmbushSet, id.pack()),
            EventKind::AmbushSprung(id) => (SidestepEventKind::AmbushSprung, id.pack()),
            EventKind::AmbushDropped(id) => (SidestepEventKind::AmbushDropped, id.pack()),
            _ => unmapped(event.kind),
        };
        Self { size: 0, kind, agent: event.agent.pack(), about }
    }
}

/// Reads the advice for a batch of agents. A bad entry gets no advice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_advice(
    world: *mut SidestepWorld,
    agents: *const SidestepId,
    count: usize,
    advice: *mut SidestepAdvice,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let (agents, mut out) = unsafe {
            (memory::slice("agents", agents, count)?, Output::growing("advice", advice, count)?)
        };
        batch(count, |index| {
            out.set(index, SidestepAdvice::default());
            let agent = AgentId::unpack(agents[index])?;
            match session.world.advice(agent) {
                Some(advice) => out.set(index, SidestepAdvice::outward(session, advice)),
                // Tells an idle agent from one that is gone.
                None => _ = session.world.profile_of(agent)?,
            }
            Ok(())
        })
    })
}

/// Lists what happened in the last update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_events(
    world: *mut SidestepWorld,
    events: *mut SidestepEvent,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::growing("events", events, capacity)?.counted(count)? };
        list.fill(session.world.events().iter().map(SidestepEvent::outward))
    })
}

/// Says in a sentence why an agent did or did not react to a threat. It lists the bytes of the text
/// with its final zero, and ends a text that is cut short with one too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_explain(
    world: *mut SidestepWorld,
    agent: SidestepId,
    threat: SidestepId,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let list = unsafe { Output::plain("text", text.cast::<u8>(), capacity)?.counted(count)? };
        let why = session.world.explain(AgentId::unpack(agent)?, ThreatId::unpack(threat)?);
        list.fill(terminated(why.to_string(), capacity))
    })
}
