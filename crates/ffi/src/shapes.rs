//! Debug shapes, flattened into one struct.

use sidestep::Coordinates;
use sidestep::debug::{Meaning, Shape};

use crate::ids::{Id, SidestepId};
use crate::memory::{List, Output, growing};
use crate::session::{SidestepWorld, with};
use crate::status::SidestepStatus;
use crate::unmapped::unmapped;
use crate::values::SidestepVec3;

/// What to draw.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum SidestepShapeKind {
    /// A line from `position` to `end`.
    #[default]
    Segment = 0,
    /// A level circle around `position`, `width` across. A width of 0 marks a point.
    Circle = 1,
    /// A level rectangle around `position`, `width` by `length`, whose length points along `yaw`.
    Rectangle = 2,
}

/// What a shape stands for.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum SidestepMeaning {
    /// A square of floor that a threat is forecast to reach.
    #[default]
    Danger = 0,
    /// A projectile's forecast flight.
    Arc = 1,
    /// A forecast bounce.
    Bounce = 2,
    /// The reach of a forecast blast.
    Blast = 3,
    /// How far off a forecast may be.
    Spread = 4,
    /// A vehicle's forecast path, or a pose along it.
    Sweep = 5,
    /// Where a player is expected to run.
    PlayerForecast = 6,
    /// An agent's route.
    Route = 7,
    /// A place where an agent waits.
    Wait = 8,
    /// The place that an agent flees to.
    Refuge = 9,
    /// The place that an agent is ordered to.
    Destination = 10,
    /// The place where a hunter expects to meet its player.
    Meeting = 11,
    /// A standing vehicle, which agents walk round and shelter behind.
    Obstacle = 12,
    /// What an agent guesses that it has run into.
    Blockage = 13,
    /// The cone of a line of fire while it fires.
    Fire = 14,
    /// The same while it does not, or that of a line of sight.
    Aim = 15,
    /// The position that an agent takes or holds.
    Position = 16,
    /// A point that it hides from there.
    Enemy = 17,
    /// A point that it keeps in sight from there.
    Target = 18,
    /// A square of floor that passes an agent's position query, or may hold a lost player. A better one is larger.
    Score = 19,
}

/// Something that the library believes or intends.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SidestepShape {
    /// The struct's sizeof.
    pub size: u32,
    /// What to draw.
    pub kind: SidestepShapeKind,
    /// The agent, player or threat that it belongs to.
    pub thing: SidestepId,
    /// What it stands for.
    pub meaning: SidestepMeaning,
    /// Its center, or a segment's start.
    pub position: SidestepVec3,
    /// A segment's end.
    pub end: SidestepVec3,
    /// Its size across `yaw`.
    pub width: f32,
    /// Its size along `yaw`.
    pub length: f32,
    /// Where a rectangle points.
    pub yaw: f32,
    /// Seconds until a danger begins; 0 or less if it has begun.
    pub from: f32,
    /// Seconds until a danger ends.
    pub until: f32,
    /// The damage of a danger.
    pub damage: f32,
    /// Always 0.
    pub reserved: u32,
}
growing!(SidestepShape, 72);

fn meaning_of(shape: &Shape) -> SidestepMeaning {
    let meaning = match shape {
        Shape::Danger { .. } => return SidestepMeaning::Danger,
        Shape::Score { .. } => return SidestepMeaning::Score,
        Shape::Line { meaning, .. }
        | Shape::Circle { meaning, .. }
        | Shape::Footprint { meaning, .. } => meaning,
        _ => unmapped(shape),
    };
    match meaning {
        Meaning::Arc => SidestepMeaning::Arc,
        Meaning::Bounce => SidestepMeaning::Bounce,
        Meaning::Blast => SidestepMeaning::Blast,
        Meaning::Spread => SidestepMeaning::Spread,
        Meaning::Sweep => SidestepMeaning::Sweep,
        Meaning::PlayerForecast => SidestepMeaning::PlayerForecast,
        Meaning::Route => SidestepMeaning::Route,
        Meaning::Wait => SidestepMeaning::Wait,
        Meaning::Refuge => SidestepMeaning::Refuge,
        Meaning::Destination => SidestepMeaning::Destination,
        Meaning::Meeting => SidestepMeaning::Meeting,
        Meaning::Obstacle => SidestepMeaning::Obstacle,
        Meaning::Blockage => SidestepMeaning::Blockage,
        Meaning::Fire => SidestepMeaning::Fire,
        Meaning::Aim => SidestepMeaning::Aim,
        Meaning::Position => SidestepMeaning::Position,
        Meaning::Enemy => SidestepMeaning::Enemy,
        Meaning::Target => SidestepMeaning::Target,
        _ => unmapped(meaning),
    }
}

fn flatten(game: Coordinates, thing: SidestepId, shape: Shape, list: &mut List<SidestepShape>) {
    let meaning = meaning_of(&shape);
    let place = |point| SidestepVec3::outward(game, point);
    let flat = |kind, center, width, length, heading| SidestepShape {
        kind,
        thing,
        meaning,
        position: place(center),
        width: game.length_out(width),
        length: game.length_out(length),
        yaw: game.heading_out(heading),
        ..SidestepShape::default()
    };
    match shape {
        Shape::Danger { center, size, from, until, damage } => {
            let square = flat(SidestepShapeKind::Rectangle, center, size, size, 0.0);
            list.push(SidestepShape { from, until, damage, ..square });
        }
        Shape::Score { center, size, score } => {
            list.push(flat(SidestepShapeKind::Rectangle, center, size * score, size * score, 0.0));
        }
        Shape::Circle { center, radius, .. } => {
            list.push(flat(SidestepShapeKind::Circle, center, 2.0 * radius, 2.0 * radius, 0.0));
        }
        Shape::Footprint { center, half_size, heading, .. } => {
            let size = 2.0 * half_size;
            list.push(flat(SidestepShapeKind::Rectangle, center, size.x, size.y, heading));
        }
        Shape::Line { points, .. } => points.windows(2).for_each(|pair| {
            let position = place(pair[0]);
            let end = place(pair[1]);
            list.push(SidestepShape { thing, meaning, position, end, ..SidestepShape::default() });
        }),
        _ => unmapped(shape),
    }
}

/// Lists shapes that show the danger, the forecasts and the routes. It takes far longer than an update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sidestep_debug_shapes(
    world: *mut SidestepWorld,
    shapes: *mut SidestepShape,
    capacity: usize,
    count: *mut usize,
) -> SidestepStatus {
    with(world, |session| {
        // SAFETY: the rule for pointers.
        let mut list = unsafe { Output::growing("shapes", shapes, capacity)?.counted(count)? };
        session
            .world
            .debug_shapes(|thing, shape| flatten(session.game, thing.pack(), shape, &mut list));
        list.finish()
    })
}
