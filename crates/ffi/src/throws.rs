//! Throwing grenades.

use sidestep::glam::Vec3;
use sidestep::plan::Course;
use sidestep::throw::{Dodge, NoThrow, Purpose, Style, Throw, ThrowRequest};
use sidestep::{AgentId, Coordinates, PlayerId};

use crate::ids::{Id, SidestepId};
use crate::memory::{self, Input, Output, growing};
use crate::session::{Session, SidestepWorld, with};
use crate::status::SidestepStatus;
use crate::unmapped::unmapped;
use crate::values::{SidestepBool, SidestepVec3, given};

/// Whether there is a throw, or why not.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum SidestepThrowAnswer {
    /// None has been planned yet.
    #[default]
    None = 0,
    /// There is one.
    Found = 1,
    /// The arm does not throw that far.
    OutOfRange = 2,
    /// No throw that was tried gets the blast near enough.
    Blocked = 3,
    /// Those that do would endanger the thrower or a friend.
    Friends = 4,
}

/// How a grenade gets there.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum SidestepThrowStyle {
    /// On a low arc.
    #[default]
    Direct = 0,
    /// Steeper than 40 degrees.
    Lobbed = 1,
    /// Off a wall.
    Banked = 2,
    /// Downward, and along the ground.
    Rolled = 3,
}

/// How to launch a grenade.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SidestepThrow {
    /// The struct's sizeof.
    pub size: u32,
    /// Unless one was found, the other fields are 0.
    pub answer: SidestepThrowAnswer,
    /// How it gets there.
    pub style: SidestepThrowStyle,
    /// Where it leaves the hand.
    pub from: SidestepVec3,
    /// At that moment.
    pub velocity: SidestepVec3,
    /// Seconds for which it is held first, with its fuse burning.
    pub cook: f32,
    /// Where it is forecast to go off.
    pub blast_at: SidestepVec3,
    /// The damage that is expected, if the target does not dodge.
    pub damage: f32,
}
growing!(SidestepThrow, 56);

impl SidestepThrow {
    fn outward(game: Coordinates, answer: Result<Throw, NoThrow>) -> Self {
        let refusal = |answer| Self { answer, ..Self::default() };
        match answer {
            Ok(throw) => Self {
                size: 0,
                answer: SidestepThrowAnswer::Found,
                style: match throw.style {
                    Style::Direct => SidestepThrowStyle::Direct,
                    Style::Lobbed => SidestepThrowStyle::Lobbed,
                    Style::Banked => SidestepThrowStyle::Banked,
                    Style::Rolled => SidestepThrowStyle::Rolled,
                    _ => unmapped(throw.style),
                },
                from: SidestepVec3::outward(game, throw.from),
                velocity: SidestepVec3::outward(game, throw.velocity),
                cook: throw.cook,
                blast_at: SidestepVec3::outward(game, throw.blast_at),
                damage: throw.damage,
            },
            Err(why) => refusal(match why {
                NoThrow::OutOfRange => SidestepThrowAnswer::OutOfRange,
                NoThrow::Blocked => SidestepThrowAnswer::Blocked,
                NoThrow::Friends => SidestepThrowAnswer::Friends,
                _ => unmapped(why),
            }),
        }
    }
}

/// A throw to plan.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepThrowRequest {
    /// The struct's sizeof.
    pub size: u32,
    /// Where the grenade is let go.
    pub hand: SidestepVec3,
    /// The fastest throw.
    pub max_speed: f32,
    /// The target's feet.
    pub target: SidestepVec3,
    /// The target is taken to keep it.
    pub target_velocity: SidestepVec3,
    /// The longest that a timed fuse may burn in the hand.
    pub cook: f32,
    /// By what angle the arm may be off.
    pub aim_error: f32,
    /// By what share its speed may be off.
    pub speed_error: f32,
    /// The least share of the blast's damage that is worth a throw; 0 means 0.2.
    pub min_damage: f32,
    /// Seconds until a target who dodges sets off.
    pub dodge_reaction: f32,
    /// How fast they then run; 0 if they do not dodge.
    pub dodge_speed: f32,
    /// Not 0 to drive the target out into the thrower's sight.
    pub flush: SidestepBool,
}
growing!(SidestepThrowRequest, 72);

/// Orders an agent to throw one grenade of a kind at a player, as soon as it has a good throw of at most
/// `max_speed`. On the event THREW, launch it as sidestep_throw_of says.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_throw_at(
    world: *mut SidestepWorld,
    agent: SidestepId,
    player: SidestepId,
    kind: SidestepId,
    max_speed: f32,
) -> SidestepStatus {
    with(world, |Session { world, game, files, .. }| {
        let grenade = files.kind(kind)?.projectile(Vec3::ZERO, Vec3::ZERO)?;
        let (agent, player) = (AgentId::unpack(agent)?, PlayerId::unpack(player)?);
        Ok(world.throw_at(agent, player, &grenade, game.length_in(max_speed))?)
    })
}

/// Reads an agent's latest throw, with its arm's error, or why it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_throw_of(
    world: *mut SidestepWorld,
    agent: SidestepId,
    launch: *mut SidestepThrow,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let mut out = unsafe { Output::growing("launch", launch, 1)? };
        let answer = session.world.throw_of(session.agent(agent)?);
        out.set(0, answer.map(|it| SidestepThrow::outward(session.game, it)).unwrap_or_default());
        Ok(())
    })
}

/// Plans a throw in this call, with no agent. The blast spares the thrower and the feet of `friends`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_plan_throw(
    world: *mut SidestepWorld,
    kind: SidestepId,
    request: *const SidestepThrowRequest,
    friends: *const SidestepVec3,
    friend_count: usize,
    launch: *mut SidestepThrow,
) -> SidestepStatus {
    with(world, |Session { world, game, files, scratch, .. }| {
        // SAFETY: the rule for pointers.
        let (asked, friends, mut out) = unsafe {
            let friends =
                memory::points(("friends", friends, friend_count), *game, &mut scratch.points)?;
            (Input::one("request", request)?, friends, Output::growing("launch", launch, 1)?)
        };
        let grenade = files.kind(kind)?.projectile(asked.hand.inward(*game), Vec3::ZERO)?;
        let (target, velocity) = (asked.target.inward(*game), asked.target_velocity.inward(*game));
        let lifetime = grenade.fuse.seconds().unwrap_or(grenade.lifetime);
        let mut request = ThrowRequest::new(grenade, game.length_in(asked.max_speed), target);
        if velocity != Vec3::ZERO {
            request.courses =
                vec![Course::new([target, target + velocity * lifetime], velocity.length())];
        }
        request.cook = asked.cook;
        request.aim_error = asked.aim_error;
        request.speed_error = asked.speed_error;
        request.min_damage = given(asked.min_damage).unwrap_or(request.min_damage);
        request.dodge = given(asked.dodge_speed)
            .map(|speed| Dodge::new(asked.dodge_reaction, game.length_in(speed)));
        request.purpose = if asked.flush == 0 { Purpose::Hurt } else { Purpose::Flush };
        request.friends.extend(friends);
        out.set(0, SidestepThrow::outward(*game, scratch.thrower.plan(world.terrain(), &request)?));
        Ok(())
    })
}
