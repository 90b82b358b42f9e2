//! What the game has told an agent to do, and the limits that it has put on it.

use std::sync::Arc;

use educe::Educe;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::advice::Behavior;
use crate::nav::Grid;
use crate::position::Question;
use crate::predict::Projectile;
use crate::throw::ThrowRequest;
use crate::util::{check, math2d};
use crate::{Error, PlayerId, Result};

const MAX_POINTS: usize = 1 << 16;
/// An agent is looked for this far ahead on its path, in meters: the length of a detour.
const LOOK_AHEAD: f32 = 60.0;
/// A later leg must be nearer by this much, so that a path that crosses itself is walked in order.
const NEARER: f32 = 0.5;

#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) enum Order {
    #[default]
    None,
    GoTo(Vec3),
    Follow(GamePath),
    Chase(PlayerId),
    TakePosition(Box<Question>),
    Throw(Box<Attack>),
}

/// A grenade to throw, and at whom.
#[derive(Educe, Debug, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Attack {
    pub player: PlayerId,
    /// At the origin, and at rest.
    pub grenade: Projectile,
    pub max_speed: f32,
}

impl Order {
    pub fn player(&self) -> Option<PlayerId> {
        if let Self::Chase(player) = *self { Some(player) } else { None }
    }

    /// The player that it chases or throws at.
    pub fn target(&self) -> Option<PlayerId> {
        self.player().or(self.attack().map(|it| it.player))
    }

    #[inline]
    pub fn attack(&self) -> Option<&Attack> {
        if let Self::Throw(attack) = self { Some(attack) } else { None }
    }

    #[inline]
    pub fn question(&self) -> Option<&Question> {
        if let Self::TakePosition(question) = self { Some(question) } else { None }
    }

    /// Whether an order that was read from a save can be carried out.
    pub fn is_valid(&self) -> bool {
        match self {
            Self::None | Self::Chase(_) => true,
            Self::TakePosition(question) => question.check().is_ok(),
            Self::Throw(it) => ThrowRequest::check_arm(&it.grenade, it.max_speed).is_ok(),
            Self::GoTo(place) => check::position("", *place).is_ok(),
            Self::Follow(path) => {
                path.next < path.points.len() && GamePath::new(&path.points, path.speed).is_ok()
            }
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        match self {
            Self::None | Self::Chase(_) | Self::Throw(_) => {}
            Self::TakePosition(question) => question.shift(by),
            Self::GoTo(place) => *place += by,
            Self::Follow(path) => path.points.iter_mut().for_each(|point| *point += by),
        }
    }
}

/// What the game has said about an agent, beside its order.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Overrides {
    pub speed_limit: Option<f32>,
    pub busy_until: f64,
    pub switched_off: Vec<Behavior>,
    pub facts: Vec<(Arc<str>, f32)>,
    /// Whether it has lost sight of the player that it chases.
    pub player_hidden: bool,
}

impl Overrides {
    pub fn fact(&self, name: &str) -> f32 {
        self.facts.iter().find(|fact| *fact.0 == *name).map_or(0.0, |fact| fact.1)
    }
}

/// A path that the game found itself, and how far along it an agent is.
#[derive(Educe, Debug, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct GamePath {
    pub points: Vec<Vec3>,
    pub speed: f32,
    /// The point that the agent is heading for.
    pub next: usize,
}

impl GamePath {
    pub fn new(points: &[Vec3], speed: f32) -> Result<Self> {
        if points.is_empty() {
            return Err(Error::invalid("path", "is empty: it needs at least its destination"));
        }
        check::count("points in a path", points.len(), MAX_POINTS)?;
        points.iter().try_for_each(|&point| check::position("path", point))?;
        check::range("speed", speed, 0.01..=check::MAX_SPEED, "m/s")?;
        Ok(Self { points: points.to_vec(), speed, next: 0 })
    }

    pub fn ahead(&self) -> &[Vec3] {
        &self.points[self.next..]
    }

    pub fn destination(&self) -> Vec3 {
        self.points[self.points.len() - 1]
    }

    /// Takes note that only `left` points are still to be reached.
    pub fn passed(&mut self, left: usize) {
        self.next = self.next.max(self.points.len().saturating_sub(left.max(1)));
    }

    /// Moves on to the leg that the agent is nearest to, and returns its nearest point.
    pub fn locate(&mut self, grid: &Grid, feet: Vec3) -> Vec3 {
        let nearest = |next: usize| {
            let from = self.points[next.saturating_sub(1)];
            let to = self.points[next];
            from.lerp(to, math2d::closest_share(from.xz(), to.xz(), feet.xz()))
        };
        let mut best = (self.next, nearest(self.next));
        let mut along = 0.0;
        for next in self.next + 1..self.points.len() {
            let point = nearest(next);
            let past_corner =
                next == best.0 + 1 && best.1.xz().distance(self.points[best.0].xz()) < 1e-3;
            let gain = best.1.distance(feet) - point.distance(feet);
            let in_sight =
                || grid.cell_at(feet).is_none_or(|cell| grid.can_walk(cell, feet, point, 0.0));
            if (gain > NEARER || past_corner && gain >= 0.0 && point.distance(feet) < 2.0 * NEARER)
                && in_sight()
            {
                best = (next, point);
            }
            along += self.points[next - 1].distance(self.points[next]);
            if along > LOOK_AHEAD {
                break;
            }
        }
        self.next = best.0;
        best.1
    }
}
