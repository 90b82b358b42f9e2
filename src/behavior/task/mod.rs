//! What an agent would do if there were no danger: its order, or a behavior of the game's own.

mod guide;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Turn;
use super::agent::CLOCK_SLACK;
use super::brain::Trip;
use super::choose::Inputs;
use super::hunt::Hunt;
use super::profile::{Choice, ProfileSettings};
use super::{Agent, Behavior, Context, GamePath, Proposal, Request, Situation, Standing};
use crate::PlayerId;
use crate::plan::Outcome;
use crate::util::check;

/// How often a destination that could not be reached is tried again, in seconds.
const RETRY: f64 = 1.0;
/// A destination that moves less than this keeps its route, in meters.
const SAME_DESTINATION: f32 = 0.05;
/// How long aiming at a player, and finding a route, may wait for more urgent work, in seconds.
const PATIENCE: (f32, f32) = (0.25, 0.5);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    #[default]
    None,
    GoTo(Vec3),
    Follow(GamePath),
    Chase(PlayerId),
}

/// The behavior that won among those that are not about danger.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Pursuit {
    pub behavior: Behavior,
    pub score: f32,
    pub committed_until: f64,
    pub goal: Proposal,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Task {
    pub order: Order,
    pub pursuit: Option<Pursuit>,
    /// The plain route of the pursuit; empty if there is none.
    pub guide: Trip,
    /// Why a pursuit has no route.
    pub failure: Option<Outcome>,
    /// Whether the pursuit must be chosen again.
    pub stale: bool,
    /// Whether the guide must be made again.
    pub unrouted: bool,
    pub hunt: Hunt,
    choose_at: f64,
}

impl Task {
    pub fn is_blocked(&self) -> bool {
        self.failure.is_some()
    }

    pub fn has_route(&self) -> bool {
        !self.guide.route.points.is_empty()
    }

    pub fn follows_path(&self) -> bool {
        matches!(self.order, Order::Follow(_))
            && self.pursuit.is_some_and(|it| it.behavior == Behavior::Travel)
    }

    pub fn shift(&mut self, by: Vec3) {
        self.guide.route.shift(by);
        self.hunt.shift(by);
        self.pursuit.iter_mut().for_each(|pursuit| pursuit.goal.destination += by);
        match &mut self.order {
            Order::GoTo(place) => *place += by,
            Order::Follow(path) => path.shift(by),
            Order::None | Order::Chase(_) => {}
        }
    }
}

fn choice_of<'a>(
    behavior: Behavior,
    tuning: &'a ProfileSettings,
    world: &Situation,
) -> Option<&'a Choice> {
    match behavior {
        Behavior::Custom(index) => {
            Some(&tuning.custom.get(&world.behaviors.get(usize::from(index))?.0)?.choice)
        }
        Behavior::InterceptPlayer => Some(&tuning.intercept_player.choice),
        _ => Some(&tuning.travel.choice),
    }
}

impl Agent {
    pub fn order(&self) -> &Order {
        &self.brain.task.order
    }

    /// Repeating an order changes nothing, so a game may give it every frame.
    pub fn set_order(&mut self, order: Order) {
        if self.brain.task.order != order {
            self.brain.task.order = order;
            self.brain.task.hunt = Hunt::default();
            self.brain
                .task
                .pursuit
                .iter_mut()
                .for_each(|pursuit| pursuit.committed_until = f64::MIN);
            self.unsettle();
        }
    }

    /// Chooses a pursuit, and keeps its route fresh.
    pub(super) fn keep_task(&mut self, turn: &mut Turn) {
        let now = turn.world.now;
        if std::mem::take(&mut self.brain.task.stale)
            || self.brain.evading.is_none() && self.has_strayed(turn.tuning)
        {
            (self.brain.task.unrouted, self.brain.task.choose_at) = (true, f64::MIN);
        }
        if now + CLOCK_SLACK >= self.brain.task.choose_at {
            let lacks = (!self.brain.task.has_route()).then_some((Behavior::InterceptPlayer, None));
            if matches!(self.brain.task.order, Order::Chase(_))
                && !self.may_plan(turn, Request::new(now, PATIENCE.0, lacks))
            {
                return;
            }
            self.choose_pursuit(turn);
        }
        self.wake_by(self.brain.task.choose_at);
        // A plan in force has the agent elsewhere, so it asks for a guide when it needs one.
        if self.brain.task.unrouted && self.brain.evading.is_none() {
            self.renew_guide(turn);
        }
    }

    fn choose_pursuit(&mut self, turn: &mut Turn) {
        let (tuning, world, now) = (turn.tuning, turn.world, turn.world.now);
        let old = self.brain.task.pursuit;
        self.brain.task.choose_at =
            if self.brain.task.is_blocked() { now + RETRY } else { f64::INFINITY };
        self.brain.task.unrouted |= self.brain.task.is_blocked();
        self.brain
            .chooser
            .considered
            .retain(|it| matches!(it.behavior, Behavior::Dodge | Behavior::FleeVehicle));
        let mut best: Option<Pursuit> = None;
        let committed = |pursuit: &Pursuit| now < pursuit.committed_until;
        let mut offer = |agent: &mut Self, behavior, goal: Proposal, time_left: Option<f32>| {
            let Some(choice) = choice_of(behavior, tuning, world) else { return };
            let distance = agent.position.distance(goal.destination);
            let time_left =
                time_left.unwrap_or(distance / (tuning.body.speed * goal.pace).max(1e-3));
            let score = agent.brain.chooser.weigh(
                behavior,
                choice,
                Inputs { time_left, damage: 0.0, distance },
                &agent.brain.overrides,
                now,
            );
            let kept = old.filter(|old| old.behavior == behavior);
            let committed_until =
                kept.map_or(now + f64::from(choice.commitment), |old| old.committed_until);
            let holds = kept.as_ref().is_some_and(committed)
                && !agent.brain.overrides.switched_off.contains(&behavior);
            let held = best
                .zip(old)
                .is_some_and(|(best, old)| best.behavior == old.behavior && committed(&old));
            if holds || !held && score > best.map(|best| best.score) {
                best =
                    Some(Pursuit { behavior, score: score.unwrap_or(0.0), committed_until, goal });
            }
            if score.is_none() || !choice.when.is_empty() || !choice.curves.is_empty() {
                agent.choose_within(tuning.planning.reconsider, now);
            }
        };
        match self.brain.task.order {
            Order::None => {}
            Order::GoTo(destination) => offer(
                self,
                Behavior::Travel,
                Proposal { destination, pace: tuning.travel.pace },
                None,
            ),
            Order::Follow(ref path) => {
                let goal = Proposal::go_to(path.destination());
                offer(self, Behavior::Travel, goal, None);
            }
            Order::Chase(player) => {
                if let Some((goal, seconds)) = self.hunt(turn, player) {
                    offer(self, Behavior::InterceptPlayer, goal, Some(seconds));
                }
            }
        }
        for (index, (name, behavior)) in (0..).zip(world.behaviors) {
            let Some(custom) = tuning.custom.get(name) else { continue };
            self.choose_within(tuning.planning.reconsider, now);
            let (danger, game) = (self.view(tuning, world), &self.brain.overrides);
            let context = Context {
                agent: turn.id,
                position: self.position,
                time: now,
                danger,
                custom,
                game,
            };
            let sound = |goal: &Proposal| {
                check::position("", goal.destination).is_ok() && goal.pace.is_finite()
            };
            if let Some(goal) = behavior.propose(&context).filter(sound) {
                offer(
                    self,
                    Behavior::Custom(index),
                    Proposal { pace: goal.pace.clamp(0.05, 1.0), ..goal },
                    None,
                );
            }
        }
        self.take_up(turn, best);
    }

    fn take_up(&mut self, turn: &Turn, new: Option<Pursuit>) {
        let (old, now) = (std::mem::replace(&mut self.brain.task.pursuit, new), turn.world.now);
        let same = |(old, new): (Pursuit, Pursuit)| old.behavior == new.behavior;
        if let Some(old) = old.filter(|&old| !new.is_some_and(|new| same((old, new)))) {
            choice_of(old.behavior, turn.tuning, turn.world)
                .inspect(|choice| self.brain.chooser.ended(old.behavior, choice, now));
        }
        let near = |(old, new): (Pursuit, Pursuit)| {
            old.goal.destination.distance(new.goal.destination) < SAME_DESTINATION
        };
        let unchanged =
            old.zip(new).map_or(old.is_none() && new.is_none(), |pair| same(pair) && near(pair));
        self.brain.task.unrouted |= !unchanged;
        if let Some((old, kept)) =
            old.zip(self.brain.task.pursuit.as_mut()).filter(|_| !self.brain.task.unrouted)
        {
            // The next one is compared with the route's own, or a destination could creep away.
            kept.goal.destination = old.goal.destination;
        }
        if let Some(new) = new {
            for rival in &mut self.brain.chooser.considered {
                if rival.standing == Standing::Outscored && rival.score > new.score {
                    rival.standing = Standing::Committed;
                }
            }
            self.brain.chooser.mark(new.behavior, Standing::Chosen);
        }
    }

    pub(super) fn choose_within(&mut self, seconds: f32, now: f64) {
        self.brain.task.choose_at = self.brain.task.choose_at.min(now + f64::from(seconds));
        self.wake_by(self.brain.task.choose_at);
    }
}
