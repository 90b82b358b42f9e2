//! The behavior `Throw`: stands, plans a throw at a player, and lets the grenade go.

mod settings;

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::context::ThinkContext;
use super::intercept::{RUN_ON, straight_course};
use super::task::{Offers, Proposal, Task, TaskState};
use crate::agent::{
    Activity, AgentState, Attack, Behavior, Choice, EventKind, Player, Target, has_come,
    senses_player,
};
use crate::hunt::{Hunt, Sighting};
use crate::plan::{Course, STANDING, STRAIGHT_SECONDS};
use crate::throw::{Dodge, NoThrow, Throw, ThrowRequest, ThrowSearch};
use crate::util::ids::Id;
use crate::util::{portable, random};
use settings::ThrowSettings;

/// How long planning may wait for more urgent work, in seconds.
const PATIENCE: f32 = 0.25;
/// While it waits, it looks for the player this often, in seconds.
const WATCH: f32 = 0.1;
/// A plan starts over if the hand has moved by so many meters.
const SAME_PLACE: f32 = 0.1;
/// A player is taken to dodge at this speed at least, in m/s.
const DODGING: f32 = 4.5;
/// Friends are spared where they are, and where they would be after so many seconds.
const FRIENDS_RUN: f32 = 1.0;
/// Hunters' guesses at the player's routes are used if they are at most so many seconds old.
const FRESH_GUESS: f64 = 0.3;

#[derive(Educe, Debug, Serialize, Deserialize)]
#[educe(Clone)]
struct Planning {
    request: ThrowRequest,
    search: ThrowSearch,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Stage {
    #[default]
    Waiting,
    Searching,
    /// It lets go at this time.
    Cooking(f64),
}

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Throwing {
    pub last_seen: Option<Sighting>,
    /// What came of its last plan. It outlasts the order.
    pub answer: Option<Result<Throw, NoThrow>>,
    planning: Option<Box<Planning>>,
    stage: Stage,
    /// Whether it has told that it has no throw.
    has_refused: bool,
    /// When it may next begin to plan.
    due: f64,
}

impl Task for Throwing {
    type Settings = ThrowSettings;

    fn choice(settings: &ThrowSettings) -> Option<&Choice> {
        Some(&settings.choice)
    }

    fn propose(
        &mut self,
        settings: &ThrowSettings,
        agent: &mut AgentState,
        _: &ThinkContext,
        offers: &mut Offers,
    ) {
        if agent.order.attack().is_some() {
            offers.request_work(PATIENCE);
            let here = Proposal::go_to(agent.body.position);
            offers.offer(agent, Behavior::Throw, &settings.choice, here, None);
        }
    }

    fn plan(
        &mut self,
        settings: &ThrowSettings,
        agent: &mut AgentState,
        context: &mut ThinkContext,
        task: &mut TaskState,
    ) {
        let Some(id) = agent.order.attack().map(|it| it.player) else { return };
        let now = context.now();
        let player = context.agent.world.players.find(id);
        let Some((player, seen)) =
            player.and_then(|it| Some((it, self.watch(agent, context, it)?)))
        else {
            task.finish_order(agent, Behavior::Throw, now);
            return context.tell(EventKind::GaveUp(id));
        };
        let target = &mut *player.target();
        let threw_at = Hunt::of(&mut target.hunts, agent.team).threw_at;
        let is_turn =
            threw_at.is_none_or(|then| has_come(then + f64::from(settings.squad_interval), now));
        let may_plan =
            is_turn && task.is_chosen(Behavior::Throw) && agent.body.velocity.length() < STANDING;
        match self.stage {
            Stage::Cooking(_) => {}
            Stage::Waiting | Stage::Searching if may_plan && has_come(self.due, now) => {
                self.search(settings, agent, context, (target, &seen));
            }
            Stage::Waiting | Stage::Searching => self.stage = Stage::Waiting,
        }
        task.choose_within(agent, if self.stage == Stage::Searching { 0.0 } else { WATCH }, now);
    }

    #[inline]
    fn check_progress(
        &mut self,
        _: &ThrowSettings,
        agent: &mut AgentState,
        context: &mut ThinkContext,
        task: &mut TaskState,
        _: bool,
    ) {
        if let Stage::Cooking(until) = self.stage
            && has_come(until, context.now())
            && let Some(player) = agent.order.attack().map(|it| it.player)
        {
            self.stage = Stage::Waiting;
            task.finish_order(agent, Behavior::Throw, context.now());
            context.tell(EventKind::Threw(player));
        }
    }

    #[inline]
    fn pose(&self, agent: &AgentState, activity: &mut Activity) {
        if activity.behavior == Behavior::Throw {
            let throw = self.answer.and_then(Result::ok).filter(|_| self.released_at().is_some());
            let along = throw.map(|it| agent.body.position + it.velocity);
            activity.faces = along.or(self.last_seen.map(|it| it.position));
        }
    }

    fn order_changed(&mut self, told: Option<Sighting>) {
        (self.stage, self.has_refused, self.due) = Default::default();
        self.last_seen = told;
    }

    fn shift(&mut self, by: Vec3) {
        self.last_seen.iter_mut().for_each(|it| it.position += by);
        if let Some(Ok(throw)) = &mut self.answer {
            throw.from += by;
            throw.blast_at += by;
        }
    }
}

impl Throwing {
    /// When it lets go of the grenade, if the fuse burns.
    pub fn released_at(&self) -> Option<f64> {
        if let Stage::Cooking(until) = self.stage { Some(until) } else { None }
    }

    /// Takes up a throw whose fuse burns.
    pub fn cook(&mut self, throw: Throw, until: f64) {
        (self.answer, self.stage) = (Some(Ok(throw)), Stage::Cooking(until));
    }

    pub fn is_valid(&self) -> bool {
        self.last_seen.is_none_or(|it| it.is_valid())
            && self.planning.as_ref().is_none_or(|it| it.request.check().is_ok())
    }

    /// The latest that it or its team has sensed of the player, unless it has forgotten them.
    fn watch(
        &mut self,
        agent: &AgentState,
        context: &ThinkContext,
        player: &Player,
    ) -> Option<Sighting> {
        let now = context.now();
        let own = self.last_seen.filter(|_| !senses_player(agent, context.agent, player));
        let seen = Hunt::of(&mut player.target().hunts, agent.team)
            .share(own.unwrap_or(player.sighting(now)));
        self.last_seen = Some(seen);
        let remembers = now - seen.time <= f64::from(context.agent.settings.senses.memory);
        (remembers || self.released_at().is_some()).then_some(seen)
    }

    /// Plans on, as far as the context's meter allows.
    fn search(
        &mut self,
        settings: &ThrowSettings,
        agent: &AgentState,
        context: &mut ThinkContext,
        (target, seen): (&mut Target, &Sighting),
    ) {
        let Some(attack) = agent.order.attack() else { return };
        let (world, now) = (context.agent.world, context.now());
        let hand = agent.body.position + Vec3::Y * settings.hand_height;
        let planning = self.planning.get_or_insert_with(|| {
            let request =
                ThrowRequest::new(attack.grenade.clone(), attack.max_speed, seen.position);
            Box::new(Planning { request, search: ThrowSearch::default() })
        });
        let Planning { request, search } = &mut **planning;
        if self.stage != Stage::Searching || request.grenade.position.distance(hand) > SAME_PLACE {
            describe_arm(request, settings, attack, hand);
            world.lessons.teach(&mut request.grenade);
            describe_target(request, settings, context, (target, seen));
            describe_friends(request, agent, context, seen);
            search.restart(random::mix(agent.seed, now.to_bits()));
            self.stage = Stage::Searching;
        }
        let obstacles = agent.progress.floor(world).obstacles;
        match search.run(world.terrain, obstacles, request, context.meter) {
            None => {}
            Some(Ok(throw)) => {
                let draw = |part| random::signed(random::mix(agent.seed, now.to_bits()), part);
                let turned = portable::rotate(
                    portable::about_y(request.aim_error * draw(0)),
                    throw.velocity,
                );
                let velocity = (turned * (1.0 + request.speed_error * draw(1)))
                    .clamp_length_max(attack.max_speed);
                self.cook(Throw { velocity, ..throw }, now + f64::from(throw.cook));
                Hunt::of(&mut target.hunts, agent.team).threw_at = Some(now);
                context.tell(EventKind::ThrowBegun(attack.player));
            }
            refusal @ Some(Err(_)) => {
                (self.answer, self.stage) = (refusal, Stage::Waiting);
                self.due = now + f64::from(settings.retry);
                if !std::mem::replace(&mut self.has_refused, true) {
                    context.tell(EventKind::NoThrow(attack.player));
                }
            }
        }
    }
}

fn describe_arm(request: &mut ThrowRequest, settings: &ThrowSettings, attack: &Attack, hand: Vec3) {
    request.grenade.clone_from(&attack.grenade);
    request.grenade.position = hand;
    request.max_speed = attack.max_speed;
    request.cook = settings.cook;
    request.aim_error = settings.aim_error_deg.to_radians();
    request.speed_error = settings.speed_error;
    request.purpose = settings.purpose;
    request.min_damage = settings.min_damage;
}

fn describe_target(
    request: &mut ThrowRequest,
    settings: &ThrowSettings,
    context: &mut ThinkContext,
    (target, seen): (&Target, &Sighting),
) {
    let now = context.now();
    let age = (now - seen.time) as f32;
    request.dodge =
        Some(Dodge::new(settings.player_reaction, seen.velocity.length().clamp(DODGING, 100.0)));
    let guessed = target.guesser.courses();
    if seen.is_running()
        && target.guessed_at.is_some_and(|then| now - then <= FRESH_GUESS)
        && !guessed.is_empty()
    {
        return guessed.clone_into(&mut request.courses);
    }
    let straight = straight_course(context, seen, STRAIGHT_SECONDS);
    request.courses.resize_with(1, Course::default);
    let course = &mut request.courses[0];
    course.clone_from(straight);
    if age > FRESH_GUESS as f32 {
        // One who has slipped out of sight is taken to have stopped soon after.
        course.points.clear();
        course.points.push(straight.position_at(RUN_ON / 2.0));
    }
}

fn describe_friends(
    request: &mut ThrowRequest,
    agent: &AgentState,
    context: &ThinkContext,
    seen: &Sighting,
) {
    let (here, friends) = (agent.body.position, &mut request.friends);
    friends.clear();
    friends.push(here);
    let range = here.distance(seen.position) + 2.0 * request.grenade.blast.radius;
    let own = (context.agent.id.index() as u32, agent.team);
    context.crowd.neighbors.visit_team(own, seen.position, range, |it| {
        let ahead = it.position + crate::util::math2d::lift(it.velocity, 0.0) * FRIENDS_RUN;
        friends.extend([it.position].into_iter().chain((!it.is_standing()).then_some(ahead)));
    });
    // In a great crowd, those nearest to the target matter.
    friends[1..]
        .sort_unstable_by(|a, b| a.distance(seen.position).total_cmp(&b.distance(seen.position)));
    friends.truncate(ThrowRequest::MAX_FRIENDS);
}
