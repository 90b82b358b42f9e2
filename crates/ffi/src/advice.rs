//! How each agent should move.

use std::ffi::c_char;

use sidestep::{Action, Advice, AgentId, Behavior, Outcome, PathAnswer};

use crate::ids::{CustomId, Id, SidestepId};
use crate::memory::{self, Output, give_text, growing};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Fault, SidestepStatus, batch};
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
    /// It avoids a blast, a shot, a line of fire or an area.
    Dodge = 1,
    /// It avoids a vehicle.
    FleeVehicle = 2,
    /// It cuts a player off.
    InterceptPlayer = 3,
    /// It carries out sidestep_go_to or sidestep_follow.
    Travel = 4,
    /// It goes where sidestep_propose said.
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
    /// For SIDESTEP_ACTION_LINK, the link.
    pub link: SidestepId,
    /// For SIDESTEP_BEHAVIOR_CUSTOM, the behavior.
    pub custom: SidestepId,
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
            link: if let Action::Link(link) = advice.action { link.pack() } else { 0 },
            custom: if let Behavior::Custom(index) = advice.behavior {
                CustomId(index.into()).pack()
            } else {
                0
            },
        }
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

/// Reads the `tag` of the entry `index` of an agent's `moves`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_move_tag(
    world: *mut SidestepWorld,
    agent: SidestepId,
    index: u32,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        let tag = || {
            let tag = session.world.profile_of(AgentId::unpack(agent)?)?.move_tag(index as usize);
            tag.map(str::to_owned).ok_or_else(|| Fault::invalid("index", "is past its last move"))
        };
        // SAFETY: the rule for pointers.
        unsafe { give_text((text, capacity, count), tag) }
    })
}
