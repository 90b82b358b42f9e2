//! Keeps the cooldowns of an agent's animated moves.

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::settings::Move;
use crate::agent::PathFollower;
use crate::plan::Via;

/// The moves that there is room for at first.
const USUAL_MOVES: usize = 8;

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct MoveCooldowns {
    /// When each of the profile's moves can next be made. Those past its end are ready.
    pub ready_at: Vec<f64>,
}

impl MoveCooldowns {
    pub(super) fn reserve(&mut self) {
        self.ready_at.reserve(USUAL_MOVES);
    }

    /// The moves that can be made now, each with its index.
    pub(super) fn ready<'a>(
        &self,
        moves: &'a [Move],
        now: f64,
    ) -> impl Iterator<Item = (usize, &'a Move)> {
        let is_ready = move |index| self.ready_at.get(index).is_none_or(|&time: &f64| now >= time);
        moves.iter().enumerate().filter(move |it| is_ready(it.0))
    }

    /// The move of a route that is being played, and when it ends. Its cooldown starts then.
    pub(super) fn play(
        &mut self,
        moves: &[Move],
        path: &PathFollower,
        now: f64,
    ) -> Option<(usize, f64)> {
        let mut begins = path.start;
        for point in &path.route.points {
            if let Via::Move { index, .. } = point.via {
                let step = moves.get(index)?;
                let ends = begins + f64::from(step.seconds());
                return (begins..ends).contains(&now).then(|| {
                    self.ready_at.resize(moves.len(), 0.0);
                    self.ready_at[index] = ends + f64::from(step.cooldown);
                    (index, ends)
                });
            }
            begins = path.start + f64::from(point.leave);
        }
        None
    }
}
