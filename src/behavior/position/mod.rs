//! The behavior `TakePosition`: goes to the best place of a query, holds it, and moves when it no longer
//! does. It also answers the queries that the game only asks.

mod inquiry;

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use inquiry::Inquiry;

use super::context::ThinkContext;
use super::task::{Offers, Proposal, Task, TaskState};
use crate::agent::{Activity, AgentState, Behavior, Choice, EventKind, Posture, has_come, section};
use crate::hunt::Sighting;
use crate::position::{Position, Question};

/// A position is given up when its score has fallen below this share of its best.
const WORSE: f32 = 0.6;
/// It has been taken when the agent is this near, in meters.
const THERE: f32 = 0.15;
/// How long a search, and a second look at a position, may wait for more urgent work, in seconds.
const SEARCH_PATIENCE: f32 = 0.25;
const REVIEW_PATIENCE: f32 = 0.5;

section! {
    pub(crate) struct TakePositionSettings, TakePositionPatch as "TakePosition" {
        /// How the order competes with other behaviors.
        choice: Choice;
        /// The share of its top speed at which it goes there when nothing threatens it.
        pace: f32 => 0.05..=1.0, "";
        /// How often it checks that its position still does.
        review: f32 => 0.0..=60.0, "s";
        /// How long it waits to look again when no place will do.
        retry: f32 => 0.0..=600.0, "s";
        /// In a dodge, it would run this much longer to stay hidden from the order's points.
        keep_cover: f32 => 0.0..=10.0, "s";
    }
}

/// The place that an agent goes to or holds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Post {
    place: Vec3,
    crouches: bool,
    /// The highest score that a review has given it.
    best: f32,
    is_taken: bool,
}

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct TakePosition {
    /// The search for its order, and that for the game.
    own: Option<Box<Inquiry>>,
    pub asked: Option<Box<Inquiry>>,
    post: Option<Post>,
    is_searching: bool,
    /// Whether it has told that it found no place, and has found none since.
    is_at_a_loss: bool,
    /// When it next reviews its post or, with none, searches.
    due: f64,
}

impl TakePosition {
    /// Sets aside the memory for an order's searches.
    pub fn reserve_for(&mut self, question: &Question) {
        self.own.get_or_insert_with(|| Box::new(Inquiry::new(question.clone())));
    }

    /// The place that it goes to or holds.
    #[inline]
    pub fn place(&self) -> Option<Vec3> {
        self.post.map(|it| it.place)
    }

    /// That place, as its query scored it.
    pub fn position(&self) -> Option<&Position> {
        self.own.as_ref()?.answer()?.first().filter(|_| self.post.is_some())
    }

    pub fn is_valid(&self) -> bool {
        self.own.iter().chain(&self.asked).all(|it| it.is_valid())
            && self.post.is_none_or(|it| crate::util::check::position("", it.place).is_ok())
    }

    /// Whether its post still does.
    fn review(
        &mut self,
        question: &Question,
        agent: &AgentState,
        context: &mut ThinkContext,
    ) -> bool {
        let Some(post) = &mut self.post else { return false };
        let (score, crouches) =
            inquiry::with_judge(question, agent, context, |judge, _| judge.review(post.place));
        post.best = post.best.max(score);
        post.crouches = if score > 0.0 { crouches } else { post.crouches };
        score > WORSE * post.best
    }

    /// Reviews its post if that is due, and searches if it needs another. Returns the seconds until
    /// there is more to do.
    fn work_on_order(
        &mut self,
        settings: &TakePositionSettings,
        question: &Question,
        agent: &AgentState,
        context: &mut ThinkContext,
    ) -> f32 {
        if !self.is_searching {
            if self.review(question, agent, context) {
                return settings.review;
            }
            self.reserve_for(question);
            self.own.iter_mut().for_each(|it| it.ask(question));
            self.is_searching = true;
        }
        let Some(inquiry) = &mut self.own else { return 0.0 };
        inquiry.go_on(agent, context, true);
        let Some(found) = inquiry.answer() else { return 0.0 };
        self.is_searching = false;
        let old = self.post.take();
        self.post = found.first().map(|&Position { place, crouches, .. }| {
            let is_taken = old.is_some_and(|it| it.is_taken && it.place.distance(place) < THERE);
            Post { place, crouches, best: 0.0, is_taken }
        });
        if old.is_some_and(|old| self.place().is_none_or(|it| it.distance(old.place) >= THERE)) {
            context.tell(EventKind::PositionLost);
        }
        if !std::mem::replace(&mut self.is_at_a_loss, self.post.is_none()) && self.post.is_none() {
            context.tell(EventKind::NoPosition);
        }
        self.review(question, agent, context);
        if self.post.is_some() { settings.review } else { settings.retry }
    }
}

impl Task for TakePosition {
    type Settings = TakePositionSettings;

    fn choice(settings: &TakePositionSettings) -> Option<&Choice> {
        Some(&settings.choice)
    }

    fn propose(
        &mut self,
        settings: &TakePositionSettings,
        agent: &mut AgentState,
        context: &ThinkContext,
        offers: &mut Offers,
    ) {
        if self.asked.as_ref().is_some_and(|it| it.answer().is_none()) {
            offers.request_work(SEARCH_PATIENCE);
        }
        if agent.order.question().is_none() {
            return;
        }
        let is_first = self.post.is_none() && !self.is_at_a_loss;
        if is_first {
            offers.request_plan(Behavior::TakePosition, SEARCH_PATIENCE);
        } else if has_come(self.due, context.now()) {
            offers.request_work(if self.is_searching { SEARCH_PATIENCE } else { REVIEW_PATIENCE });
        } else {
            offers.ask_again_at(self.due);
        }
        if let Some(destination) = self.place().or(is_first.then_some(agent.body.position)) {
            let goal = Proposal { destination, pace: settings.pace };
            offers.offer(agent, Behavior::TakePosition, &settings.choice, goal, None);
        }
    }

    fn plan(
        &mut self,
        settings: &TakePositionSettings,
        agent: &mut AgentState,
        context: &mut ThinkContext,
        task: &mut TaskState,
    ) {
        let now = context.now();
        if let Some(question) = agent.order.question().filter(|_| has_come(self.due, now)) {
            let before = self.place();
            let seconds = self.work_on_order(settings, question, agent, context);
            self.due = now + f64::from(seconds);
            if let Some(destination) = self.place() {
                task.retarget(
                    Behavior::TakePosition,
                    Proposal { destination, pace: settings.pace },
                );
            }
            let has_changed = self.place().is_some() != before.is_some() || self.is_at_a_loss;
            task.choose_within(agent, if has_changed { 0.0 } else { seconds }, now);
        }
        if let Some(asked) = self.asked.as_mut().filter(|it| it.answer().is_none()) {
            if asked.go_on(agent, context, false) {
                context.tell(EventKind::PositionsFound);
            } else {
                task.choose_within(agent, 0.0, now);
            }
        }
    }

    #[inline]
    fn check_progress(
        &mut self,
        _: &TakePositionSettings,
        agent: &mut AgentState,
        context: &mut ThinkContext,
        _: &mut TaskState,
        _: bool,
    ) {
        let Some(post) = self.post.as_mut().filter(|it| !it.is_taken) else { return };
        if post.place.distance(agent.body.position) < THERE || agent.crowd.is_beside_goal() {
            post.is_taken = true;
            context.tell(EventKind::PositionTaken);
        }
    }

    #[inline]
    fn pose(&self, agent: &AgentState, activity: &mut Activity) {
        if activity.behavior == Behavior::TakePosition {
            activity.faces = agent.order.question().and_then(|it| it.points.focus());
            if self.post.is_some_and(|it| it.crouches) {
                activity.posture = Posture::Low;
            }
        }
    }

    fn order_changed(&mut self, _: Option<Sighting>) {
        (self.post, self.is_searching, self.is_at_a_loss, self.due) = Default::default();
    }

    fn shift(&mut self, by: Vec3) {
        self.own.iter_mut().chain(&mut self.asked).for_each(|it| it.shift(by));
        self.post.iter_mut().for_each(|it| it.place += by);
    }
}
