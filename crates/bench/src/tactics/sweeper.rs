//! The baseline of `search`: hunters who walk to the nearest place that none of them has seen.

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;
use sidestep::glam::{Vec2, Vec3, Vec3Swizzles};
use sidestep::nav::Router;
use sidestep_cli::scenes::physics::{Body, Stage, Stance};
use sidestep_cli::scenes::policy::{Follower, Policy};
use sidestep_cli::scenes::state::State;

use super::CHEST;
use crate::intercept::draw::{length, route};

/// The senses of the profile `hunter`, in meters and degrees.
const SIGHT: f32 = 60.0;
const CONE_DEG: f32 = 240.0;
const HEARING: f32 = 20.0;
const THROUGH_WALLS: f32 = 5.0;
/// Ticks between two looks.
const PERIOD: u32 = 12;
/// Places within so many meters of where the player was lost are searched.
const RANGE: f32 = 45.0;
/// The ways to so many of the nearest places are compared, and the hunters' goals are so many meters apart.
const COMPARED: usize = 24;
const APART: f32 = 4.0;

/// Whether a hunter with some heading sees the chest of a body at `feet`.
pub(super) fn sees(stage: &Stage, hunter: &Body, heading: f32, feet: Vec3) -> bool {
    let way = (feet - hunter.position).xz();
    let is_ahead =
        way.angle_to(Vec2::new(heading.sin(), heading.cos())).abs() <= CONE_DEG.to_radians() / 2.0;
    (is_ahead || way.length() < 1.0)
        && way.length() < SIGHT
        && stage.solids.is_clear(hunter.head(Stance::Upright), feet + Vec3::Y * CHEST)
}

#[derive(Clone, Default)]
struct Walk {
    heading: f32,
    goal: Option<Vec3>,
    follower: Follower,
}

pub(super) struct Sweeper {
    stage: Stage,
    /// A meter apart.
    places: Arc<[Vec3]>,
    unseen: Vec<Vec3>,
    /// Where the player was last sensed, until a hunter has got there.
    last_seen: Option<Vec3>,
    walks: Vec<Walk>,
    router: Router,
}

impl Sweeper {
    pub fn new(stage: &Stage, headings: impl Iterator<Item = f32>, lost_at: Vec3) -> Self {
        let cells = stage
            .terrain
            .grid()
            .cells()
            .filter(|it| it.clearance >= 0.4 && it.center.distance(lost_at) < RANGE);
        let mut places: Vec<Vec3> = cells.map(|it| it.center).collect();
        // The grid promises no order.
        places.sort_by_key(|it| it.to_array().map(f32::to_bits));
        let mut squares = FxHashSet::default();
        places.retain(|it| {
            squares.insert(it.floor().as_ivec3())
                && stage.terrain.reachable(lost_at, *it, 0.3) == Ok(true)
        });
        let walks = headings.map(|heading| Walk { heading, ..Walk::default() }).collect();
        let router = Router::default();
        Self {
            stage: stage.clone(),
            places: places.as_slice().into(),
            unseen: places,
            last_seen: Some(lost_at),
            walks,
            router,
        }
    }

    fn look(&mut self, state: &State) {
        let player = state.players[0];
        for (hunter, walk) in state.agents.iter().zip(&self.walks) {
            let distance = hunter.position.distance(player.position);
            let is_clear = || {
                self.stage
                    .solids
                    .is_clear(hunter.head(Stance::Upright), player.position + Vec3::Y * CHEST)
            };
            let hears = player.velocity != Vec3::ZERO
                && (distance < THROUGH_WALLS || distance < HEARING && is_clear());
            if hears || sees(&self.stage, hunter, walk.heading, player.position) {
                (self.last_seen, self.unseen) = (Some(player.position), self.places.to_vec());
            }
            self.last_seen.take_if(|it| it.distance(hunter.position) < 1.5);
            self.unseen.retain(|&it| !sees(&self.stage, hunter, walk.heading, it));
        }
    }

    /// The way to the nearest unseen place that no other hunter heads for.
    fn way(&mut self, hunter: usize, from: Vec3) -> Option<Vec<Vec3>> {
        let others =
            self.walks.iter().enumerate().filter(|it| it.0 != hunter).filter_map(|it| it.1.goal);
        let is_free = |place: &Vec3| others.clone().all(|it| it.distance(*place) > APART);
        let mut places: Vec<Vec3> = self.unseen.iter().copied().filter(is_free).collect();
        places.sort_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
        // No way is shorter than the straight line, so the search ends when that is longer than the best.
        let mut best: Option<Vec<Vec3>> = None;
        for (number, place) in places.into_iter().enumerate() {
            if best.as_ref().is_some_and(|it| length(it) <= place.distance(from)) {
                break;
            }
            let is_tried = number < COMPARED || number % 4 == 0;
            let way = is_tried.then(|| route(&self.stage, &mut self.router, from, place)).flatten();
            best = best.into_iter().chain(way).min_by(|a, b| length(a).total_cmp(&length(b)));
        }
        best
    }
}

impl Policy for Sweeper {
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        let looks = state.tick.is_multiple_of(PERIOD);
        if looks {
            self.look(state);
        }
        for (hunter, (body, wanted)) in state.agents.iter().zip(wanted).enumerate() {
            if looks {
                let to_player = self
                    .last_seen
                    .and_then(|it| route(&self.stage, &mut self.router, body.position, it));
                let way = to_player.or_else(|| self.way(hunter, body.position)).unwrap_or_default();
                self.walks[hunter].goal = way.last().copied();
                self.walks[hunter].follower.follow(way);
            }
            let walk = &mut self.walks[hunter];
            *wanted = walk.follower.steer(body);
            walk.heading =
                if *wanted == Vec3::ZERO { walk.heading } else { wanted.x.atan2(wanted.z) };
        }
        Ok(())
    }

    fn heading(&self, agent: usize) -> Option<f32> {
        Some(self.walks[agent].heading)
    }
}
