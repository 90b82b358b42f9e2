//! Puts the turns that [`posts`](super::posts) guesses in place of a chain, so that each leg of a
//! route is followed only once. Where the guess proves wrong, the chain is left for
//! [`taut`](super::taut) to pull.

use super::ground::Ground;
use super::network::Network;
use super::posts::Posts;
use super::taut::{Corner, ROUNDING};
use crate::nav::walk::CORNER_ROOM;

/// Turns may make a way that is longer than the chain's by this many cells, which may pass nearer
/// to a wall. More shows that they are out of order.
const LONGER: f32 = 1.0;
/// Sums of costs are off by less than this, in meters.
const SLACK: f32 = 0.01;

#[derive(Clone, Debug, Default)]
pub(super) struct Wrapper {
    posts: Posts,
    out: Vec<Corner>,
}

impl Wrapper {
    pub fn make_room(&mut self) {
        self.posts.make_room();
        self.out.reserve(super::USUAL_STEPS);
    }

    /// Leaves costly stretches, links and narrow passages as they are.
    pub fn wrap(&mut self, ground: &Ground, network: &Network, chain: &mut Vec<Corner>) {
        let ample = ground.radius + CORNER_ROOM;
        let is_plain = |to: usize| {
            let [from, to] = [&chain[to - 1], &chain[to]];
            let is_costly = || to.cost - from.cost > from.distance(to) * ROUNDING + SLACK;
            from.link.is_none() && !(ground.grid.chunks[from.cell.slot()].near_costs && is_costly())
        };
        // The ends, and the anchors beside them, are tight only where the game put them.
        let is_tight = |at: usize| at >= 2 && at + 2 < chain.len() && !chain[at].fits(ample);
        self.out.clear();
        self.out.push(chain[0]);
        let mut first = 0;
        let mut is_next_plain = chain.len() > 1 && is_plain(1);
        for last in 1..chain.len() {
            let came_plainly = is_next_plain && chain[last - 1].fits(ground.radius);
            is_next_plain = last + 1 < chain.len() && is_plain(last + 1);
            let goes_on = came_plainly && is_next_plain && !is_tight(last);
            if !goes_on {
                self.wrap_stretch(ground, network, &chain[first..=last]);
                first = last;
            }
        }
        std::mem::swap(chain, &mut self.out);
    }

    /// Appends all but the first point of a stretch, as taut as they can be guessed.
    fn wrap_stretch(&mut self, ground: &Ground, network: &Network, chain: &[Corner]) {
        let end = chain.len() - 1;
        let Self { posts, out } = self;
        if end == 1 {
            return copy(chain, out);
        }
        ground.add_work(chain.len() as u32 / 3);
        // The last point of the chain that was reached, and how many corners there were then.
        let mut safe = (0, out.len());
        let mut is_right = true;
        let mut reach = |next: Corner, shared: Option<usize>| {
            let shared = shared.filter(|&at| at > safe.0);
            let last = out[out.len() - 1];
            let is_known = out.len() == safe.1 && shared == Some(safe.0 + 1);
            is_right = is_right && (is_known || ground.plain_line(&last, &next).is_some());
            let cost = last.cost + last.distance(&next);
            out.push(Corner { cost, ..next });
            let Some(shared) = shared else { return };
            let most = chain[shared].cost - chain[safe.0].cost + LONGER * ground.grid.cell_size();
            if !std::mem::replace(&mut is_right, true) || cost - out[safe.1 - 1].cost > most {
                out.truncate(safe.1);
                out[safe.1 - 1].is_taut = false;
                copy(&chain[safe.0..=shared], out);
            }
            safe = (shared, out.len());
        };
        for (turn, leg) in posts.guess(ground, network, chain) {
            let shared =
                [leg, leg - 1].into_iter().find(|&at| at < end && chain[at].cell == turn.cell);
            reach(Corner { is_taut: true, ..turn }, shared);
        }
        reach(chain[end], Some(end));
    }
}

/// Appends all but the first point of a chain.
fn copy(chain: &[Corner], out: &mut Vec<Corner>) {
    let offset = out[out.len() - 1].cost - chain[0].cost;
    out.extend(chain[1..].iter().map(|it| Corner { cost: it.cost + offset, ..*it }));
}
