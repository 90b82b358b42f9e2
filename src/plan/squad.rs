//! What the hunters of one player remember, and how they share out the player's courses.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Course;
use super::guess::USUAL_COURSES;
use super::way::Way;
use crate::AgentId;

/// What a course means to a hunter, given the rest of its squad.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stake {
    /// How much of it is left for this hunter.
    pub(super) weight: f32,
    /// The best chance that another hunter has on it.
    pub(super) odds: f32,
}

impl Stake {
    /// The stakes of a hunter that is alone.
    pub(super) fn fill(stakes: &mut Vec<Self>, courses: &[Course]) {
        stakes.clear();
        stakes.extend(courses.iter().map(|course| Self { weight: course.weight, odds: 0.0 }));
    }
}

/// What one hunter knows about each course, by its index.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outlook {
    /// To the point of each course where the hunter has the most time in hand.
    pub(super) ways: Vec<Way>,
    /// The share of each course that it leaves to the rest of its squad, and its chance there.
    pub(super) leaves: Vec<Stake>,
}

impl Outlook {
    pub(super) fn forget(&mut self) {
        self.ways.clear();
        self.leaves.clear();
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Post {
    hunter: AgentId,
    senses_player: bool,
    /// When it is taken to have left the chase. The post may then go to another.
    until: f64,
    outlook: Outlook,
}

/// The hunters of one player.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Squad {
    posts: Vec<Post>,
}

impl Squad {
    /// Counts a hunter in until the time `until`, and returns the number of its post. One that does
    /// not sense the player looks after no course.
    pub fn report(&mut self, hunter: AgentId, senses_player: bool, now: f64, until: f64) -> usize {
        let own = self.posts.iter().position(|post| post.hunter == hunter);
        let free = || self.posts.iter().position(|post| post.until < now);
        let index = own.or_else(free).unwrap_or(self.posts.len());
        if index == self.posts.len() {
            let ways = Vec::with_capacity(USUAL_COURSES);
            let leaves = Vec::with_capacity(USUAL_COURSES);
            let outlook = Outlook { ways, leaves };
            self.posts.push(Post { hunter, senses_player, until, outlook });
        }
        let post = &mut self.posts[index];
        if post.until < now || !senses_player {
            post.outlook.forget();
        }
        post.hunter = hunter;
        post.senses_player = senses_player;
        post.until = until;
        index
    }

    /// How many hunters sense the player.
    pub fn size(&self, now: f64) -> usize {
        self.posts.iter().filter(|post| post.until >= now && post.senses_player).count()
    }

    /// Fills `stakes` with what the others leave of each course, and lends the post's outlook.
    pub fn share(
        &mut self,
        post: usize,
        now: f64,
        courses: &[Course],
        stakes: &mut Vec<Stake>,
    ) -> &mut Outlook {
        Stake::fill(stakes, courses);
        let others = self.posts.iter().enumerate().filter(|it| it.0 != post && it.1.until >= now);
        for (_, other) in others {
            // However large the squad, its last hunter still has something to weigh.
            let total = stakes.iter().map(|stake| stake.weight).sum::<f32>().max(f32::MIN_POSITIVE);
            for (stake, left) in stakes.iter_mut().zip(&other.outlook.leaves) {
                stake.weight *= left.weight / total;
                stake.odds = stake.odds.max(left.odds);
            }
        }
        &mut self.posts[post].outlook
    }

    pub fn shift(&mut self, by: Vec3) {
        for Post { outlook, .. } in &mut self.posts {
            outlook.ways.iter_mut().for_each(|way| way.shift(by));
        }
    }
}
