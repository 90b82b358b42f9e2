//! The points that a position is chosen against.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::util::check;

/// The most points to hide from, and to keep in sight.
pub(super) const MAX_POINTS: usize = 16;
const MAX_FRIENDS: usize = 1024;

/// What to hide from, what to keep in sight, and whom to keep clear of. Places are in meters.
#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
#[non_exhaustive]
pub struct Points {
    /// Up to 16 eyes or muzzles.
    pub from: Vec<Vec3>,
    /// Up to 16 targets, at the height that must be in sight.
    pub sees: Vec<Vec3>,
    /// The feet of friends. A world adds those of the agent's team, and the places that they claim.
    pub friends: Vec<Vec3>,
}

impl Points {
    /// Points to hide `from`, and points that it `sees`. Either list may be empty.
    pub fn new(from: &[Vec3], sees: &[Vec3]) -> Self {
        Self { from: from.to_vec(), sees: sees.to_vec(), friends: Vec::new() }
    }

    /// The point that heights and angles are measured from, and that an agent faces.
    pub(crate) fn focus(&self) -> Option<Vec3> {
        self.sees.first().or(self.from.first()).copied()
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::count("points in `from`", self.from.len(), MAX_POINTS)?;
        check::count("points in `sees`", self.sees.len(), MAX_POINTS)?;
        check::count("points in `friends`", self.friends.len(), MAX_FRIENDS)?;
        let lists = [("from", &self.from), ("sees", &self.sees), ("friends", &self.friends)];
        lists
            .into_iter()
            .try_for_each(|(name, list)| list.iter().try_for_each(|&it| check::position(name, it)))
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        self.from
            .iter_mut()
            .chain(&mut self.sees)
            .chain(&mut self.friends)
            .for_each(|it| *it += by);
    }
}
