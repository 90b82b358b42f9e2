//! Shapes that show what the library believes and intends.
//!
//! A shape says what it means, never its color, so that one stream serves the replay page,
//! pictures, an engine's gizmos and tests. Positions are in meters and times in seconds from now.

use glam::{Vec2, Vec3};

/// One thing to draw. Shapes may be added, so a renderer skips those it does not know.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape<'a> {
    /// A square of floor that a threat is forecast to reach.
    Danger {
        /// The square's center, on the floor.
        center: Vec3,
        /// The length of its side.
        size: f32,
        /// When the danger begins; zero or less if it has begun.
        from: f32,
        /// When it ends.
        until: f32,
        /// The damage that a body there would take.
        damage: f32,
    },
    /// A square of floor that passes an agent's position query, or where a lost player may be.
    Score {
        /// The square's center, on the floor.
        center: Vec3,
        /// The length of its side.
        size: f32,
        /// Its share of the best score there is, up to 1.
        score: f32,
    },
    /// A line through points.
    Line {
        /// What the line shows.
        meaning: Meaning,
        /// The points, in order.
        points: &'a [Vec3],
    },
    /// A level circle. A radius of zero marks a point.
    Circle {
        /// What the circle shows.
        meaning: Meaning,
        /// Its center.
        center: Vec3,
        /// Its radius.
        radius: f32,
    },
    /// A level rectangle.
    Footprint {
        /// What the rectangle shows.
        meaning: Meaning,
        /// Its center, on the ground.
        center: Vec3,
        /// Half its width and half its length.
        half_size: Vec2,
        /// Where its length points, in radians: 0 is +Z and a quarter turn is +X.
        heading: f32,
    },
}

/// What a [`Shape`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Meaning {
    /// A projectile's forecast flight.
    Arc,
    /// A forecast bounce.
    Bounce,
    /// The reach of a forecast blast.
    Blast,
    /// How far off a forecast may be.
    Spread,
    /// A vehicle's forecast path, or one of its poses along it.
    Sweep,
    /// Where a player is expected to run.
    PlayerForecast,
    /// An agent's route.
    Route,
    /// A place on a route where the agent waits.
    Wait,
    /// The place an agent flees to.
    Refuge,
    /// The place an agent is ordered to.
    Destination,
    /// The place where a hunter expects to meet its player.
    Meeting,
    /// A standing vehicle or a prop, which agents walk round and shelter behind.
    Obstacle,
    /// What an agent guesses that it has run into.
    Blockage,
    /// The cone of a line of fire while it fires.
    Fire,
    /// The same while it does not, or that of a line of sight.
    Aim,
    /// The position that an agent takes or holds.
    Position,
    /// A point that it hides from there.
    Enemy,
    /// A point that it keeps in sight from there.
    Target,
}
