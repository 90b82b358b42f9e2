//! Fire, gas and telegraphed attacks.

use sidestep::danger::{Area, AreaShape};
use sidestep::{Coordinates, Threat, ThreatId};

use crate::ids::{Id, SidestepId};
use crate::memory::{Input, growing};
use crate::session::{Session, SidestepWorld, with};
use crate::status::{Result, SidestepStatus};
use crate::things::{add, caused_by};
use crate::values::{SidestepBool, SidestepVec3, choose, given, turn_rate_in};

/// The outline of a SidestepArea.
#[repr(u32)]
pub enum SidestepAreaShape {
    /// Around the position, with `length` as its radius.
    Circle = 0,
    /// Around the position, `width` by `length`.
    Box = 1,
    /// Opens ahead of the position by `angle`, and reaches `length`.
    Cone = 2,
    /// Runs ahead from the position, `width` by `length`.
    Line = 3,
    /// A band `width` wide around the position, whose middle is `length` away.
    Ring = 4,
}

/// A shape on the ground that hurts: fire, gas or a telegraphed attack.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepArea {
    /// The struct's sizeof.
    pub size: u32,
    /// A SidestepAreaShape.
    pub shape: u32,
    /// On the ground.
    pub position: SidestepVec3,
    /// Where it points.
    pub yaw: f32,
    /// Along where it points, or the radius of a circle or a ring.
    pub length: f32,
    /// Across where it points, or a ring's band. A circle and a cone have none.
    pub width: f32,
    /// A cone's whole opening.
    pub angle: f32,
    /// How far up it reaches; 0 means 2 m.
    pub height: f32,
    /// Seconds until it hurts.
    pub delay: f32,
    /// Seconds that it lasts; 0 for one strike.
    pub duration: f32,
    /// Dealt once by a strike, or else each second.
    pub damage: f32,
    /// Not 0 if walls do not stop it.
    pub through_walls: SidestepBool,
    /// How it moves. If this and the next two are 0, they are estimated from what is observed.
    pub velocity: SidestepVec3,
    /// How fast its yaw rises.
    pub turn_rate: f32,
    /// How fast its edge moves outward once it hurts.
    pub growth: f32,
    /// Seconds until it stays as it then is; 0 for never.
    pub moves_for: f32,
    /// The agent that causes it and does not avoid it, or 0.
    pub owner: SidestepId,
}
growing!(SidestepArea, 56);

impl SidestepArea {
    fn inward(self, game: Coordinates, team: u32) -> Result<Threat> {
        let length = game.length_in(self.length);
        let width = game.length_in(self.width);
        let shape = choose!("shape", self.shape, SidestepAreaShape {
            Circle => AreaShape::Circle { radius: length },
            Box => AreaShape::Box { width, length },
            Cone => AreaShape::Cone { range: length, angle: self.angle },
            Line => AreaShape::Line { width, length },
            Ring => AreaShape::Ring { radius: length, width },
        })?;
        let mut area = Area::strike(shape, self.position.inward(game), self.delay, self.damage)
            .facing(game.heading_in(self.yaw));
        if self.duration != 0.0 {
            area.until = self.delay + self.duration;
            area.lingers = true;
        }
        if self.height != 0.0 {
            area.height = game.length_in(self.height);
        }
        area.stopped_by_walls = self.through_walls == 0;
        if self.velocity == SidestepVec3::default() && self.turn_rate == 0.0 && self.growth == 0.0 {
            return caused_by(area, team, self.owner);
        }
        let mut moving = (area.moving(self.velocity.inward(game)))
            .turning(turn_rate_in(game, self.turn_rate))
            .growing(game.length_in(self.growth));
        moving.seconds = given(self.moves_for).unwrap_or(moving.seconds);
        caused_by(moving, team, self.owner)
    }
}

/// Adds a batch of areas as threats. A bad entry gets the id 0. `team` may be SIDESTEP_NO_TEAM.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_add_areas(
    world: *mut SidestepWorld,
    team: u32,
    areas: *const SidestepArea,
    count: usize,
    ids: *mut SidestepId,
) -> SidestepStatus {
    let make = |Session { world, game, .. }: &mut Session, area: SidestepArea| {
        Ok(world.add_threat(area.inward(*game, team)?)?.into())
    };
    // SAFETY: the rule for pointers.
    unsafe { add(world, ("areas", areas, count), ids, make) }
}

/// Gives a live threat another area, which agents need not notice anew. `team` may be SIDESTEP_NO_TEAM.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_replace_area(
    world: *mut SidestepWorld,
    threat: SidestepId,
    team: u32,
    area: *const SidestepArea,
) -> SidestepStatus {
    with(world, |Session { world, game, .. }| {
        // SAFETY: the rule for pointers.
        let area = unsafe { Input::one("area", area)? }.inward(*game, team)?;
        Ok(world.replace_threat(ThreatId::unpack(threat)?, area)?)
    })
}
