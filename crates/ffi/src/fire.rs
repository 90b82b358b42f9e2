//! Guns and eyes.

use sidestep::danger::{Bursts, LineOfFire};
use sidestep::{AgentId, Coordinates, Threat, ThreatId};

use crate::ids::{Id, SidestepId};
use crate::memory::{Input, give, growing};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Result, SidestepStatus};
use crate::things::caused_by;
use crate::values::{SidestepVec3, given, turn_rate_in};

/// A gun's cone, or that of eyes. Observe it with the muzzle's position and rotation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepLineOfFire {
    /// The struct's sizeof.
    pub size: u32,
    /// Where it comes from.
    pub muzzle: SidestepVec3,
    /// Where it points.
    pub aim: SidestepVec3,
    /// Its whole width seen from above.
    pub cone: f32,
    /// Its whole width seen from the side. With 0 it is aimed up or down at whoever is there.
    pub vertical_cone: f32,
    /// How far it reaches over the ground.
    pub range: f32,
    /// What it deals while it fires.
    pub damage_per_second: f32,
    /// The seconds of detour that a second in it is worth, damage aside.
    pub cost_per_second: f32,
    /// Seconds until it opens fire.
    pub delay: f32,
    /// Seconds that it then lasts; 0 for until it is removed.
    pub duration: f32,
    /// Seconds that each burst lasts; 0 if it never pauses.
    pub burst: f32,
    /// Seconds between bursts.
    pub pause: f32,
    /// Bursts until it reloads; 0 if it never does.
    pub magazine: u32,
    /// Seconds that reloading takes.
    pub reload: f32,
    /// How fast its yaw rises.
    pub turn_rate: f32,
    /// The whole arc about `aim` at whose ends it turns back; 0 if it turns on.
    pub sweep: f32,
    /// The agent that fires it and does not avoid it, or 0.
    pub owner: SidestepId,
}
growing!(SidestepLineOfFire, 88);

impl SidestepLineOfFire {
    fn line(self, game: Coordinates) -> LineOfFire {
        let (muzzle, aim) = (self.muzzle.inward(game), self.aim.inward(game));
        let range = game.length_in(self.range);
        let mut line = LineOfFire::new(muzzle, aim, self.cone, range, self.damage_per_second);
        line.vertical_cone = given(self.vertical_cone);
        line.cost_per_second = self.cost_per_second;
        line.from = self.delay;
        line.until = given(self.duration).map_or(line.until, |seconds| self.delay + seconds);
        line.bursts = given(self.burst).map(|seconds| match self.magazine {
            0 => Bursts::new(seconds, self.pause),
            count => Bursts::new(seconds, self.pause).reloading(count, self.reload),
        });
        line.turn_rate = turn_rate_in(game, self.turn_rate);
        line.sweep = given(self.sweep).map(|arc| (line.heading, arc));
        line
    }

    fn inward(self, game: Coordinates, team: u32) -> Result<Threat> {
        caused_by(self.line(game), team, self.owner)
    }
}

/// Adds a line of fire as a threat. `team` may be SIDESTEP_NO_TEAM.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_line_of_fire(
    world: *mut SidestepWorld,
    team: u32,
    line: *const SidestepLineOfFire,
    threat: *mut SidestepId,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        unsafe {
            let line = Input::one("line", line)?.inward(*game, team)?;
            give("threat", threat, || Ok(world.add_threat(line)?.pack()))
        }
    })
}

/// Gives a live threat another line, which agents need not notice anew. `team` may be SIDESTEP_NO_TEAM.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_replace_line_of_fire(
    world: *mut SidestepWorld,
    threat: SidestepId,
    team: u32,
    line: *const SidestepLineOfFire,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let line = unsafe { Input::one("line", line)? }.inward(*game, team)?;
        Ok(world.replace_threat(ThreatId::unpack(threat)?, line)?)
    })
}

/// Finds the first of a shooter's team who would be hit if it fired along a line for the next `seconds`,
/// or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_friend_in_line(
    world: *mut SidestepWorld,
    shooter: SidestepId,
    line: *const SidestepLineOfFire,
    seconds: f32,
    teammate: *mut SidestepId,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let line = unsafe { Input::one("line", line)? }.line(*game);
        let found = world.friend_in_line(AgentId::unpack(shooter)?, &line, seconds)?;
        // SAFETY: the rule for pointers.
        unsafe { give("teammate", teammate, || Ok(found.map_or(0, |(id, _)| id.pack()))) }
    })
}
