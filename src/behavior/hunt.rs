//! The behavior `InterceptPlayer`: where to go to meet a player.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Turn;
use super::agent::{ALERT_PERIOD, CLOCK_SLACK};
use super::profile::{NoMeeting, Perception};
use super::{Agent, EventKind, Order, Proposal};
use crate::PlayerId;
use crate::nav::{Router, Terrain, Walker};
use crate::plan::{
    Course, Guesser, Hunter, Intercept, Interceptor, STANDING, STRAIGHT_SECONDS, Squad,
};
use crate::util::work;

/// A player's routes are guessed again when the last guess is this old, in seconds.
const GUESS_PERIOD: f64 = 0.25;
/// Within this many seconds of a meeting, the hunter aims again this often.
const CLOSING_IN: f32 = 0.8;
const CLOSING_PERIOD: f32 = 1.0 / 15.0;
/// A meeting this soon with a player who runs straight on is taken without guessing, in seconds.
const SURE: f32 = 1.5;
/// The work that the hunters of one player share, for one aim each.
const SQUAD_WORK: u32 = 4000;
/// A hunter that is this many seconds late with its next aim has left its squad.
const ABSENT: f64 = 0.5;
/// A player who is out of sight is taken to have run on for this long, in seconds.
const RUN_ON: f32 = 1.5;
/// How far from a hunter a chokepoint may be, and how wide, in meters.
const CHOKEPOINT_RANGE: f32 = 40.0;
const CHOKEPOINT_WIDTH: f32 = 4.0;
/// A hunter keeps within this share of its reach of a slower player, aiming so many seconds ahead.
const BESIDE: f32 = 0.8;
const PACING: f32 = 1.0;
/// A hunter gives up only when no meeting has been possible for this long, in seconds.
const PATIENCE: f64 = 1.0;

/// A player, as all its hunters share it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Quarry {
    pub position: Vec3,
    pub velocity: Vec3,
    pub guesser: Guesser,
    guessed_at: f64,
    squad: Squad,
}

impl Quarry {
    pub fn new(position: Vec3) -> Self {
        Self {
            position,
            velocity: Vec3::ZERO,
            guesser: Guesser::default(),
            guessed_at: f64::MIN,
            squad: Squad::default(),
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.position += by;
        self.guesser.shift(by);
        self.squad.shift(by);
    }

    fn guess(&mut self, interceptor: &mut Interceptor, terrain: &Terrain, now: f64) {
        if now + CLOCK_SLACK >= self.guessed_at + GUESS_PERIOD
            && interceptor.guess(&mut self.guesser, terrain, self.position, self.velocity).is_ok()
        {
            self.guessed_at = now;
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Sighting {
    position: Vec3,
    velocity: Vec3,
    time: f64,
}

/// One agent's chase.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Hunt {
    last_seen: Option<Sighting>,
    /// Whether the game says that the agent has lost the player.
    hidden: bool,
    reached: bool,
    hopeless_since: Option<f64>,
    chokepoint: Option<Vec3>,
}

impl Hunt {
    pub fn shift(&mut self, by: Vec3) {
        let seen = self.last_seen.iter_mut().map(|seen| &mut seen.position);
        seen.chain(&mut self.chokepoint).for_each(|point| *point += by);
    }
}

impl Agent {
    /// Says whether it sees the player that it chases, where the game decides that.
    pub fn set_player_seen(&mut self, seen: bool) {
        self.brain.task.hunt.hidden = !seen;
    }

    /// Where to go, and the seconds until the meeting.
    pub(super) fn hunt(&mut self, turn: &mut Turn, player: PlayerId) -> Option<(Proposal, f32)> {
        let (tuning, world, now) = (turn.tuning, turn.world, turn.world.now);
        let rules = &tuning.intercept_player;
        if !rules.enabled {
            return None;
        }
        let Some(quarry) = turn.quarry.as_deref_mut() else {
            return self.give_up(turn, player);
        };
        let running = quarry.velocity.xz().length() >= STANDING;
        let chest = quarry.position + Vec3::Y * world.map.coverage().chest;
        let seen = match tuning.senses.perception {
            Perception::All => true,
            Perception::Senses => self.senses(&tuning.senses, world, chest, running),
            Perception::Game => !self.brain.task.hunt.hidden,
        };
        // The order itself tells where the player is at that moment.
        let sighting = Sighting { position: quarry.position, velocity: quarry.velocity, time: now };
        let last = *self
            .brain
            .task
            .hunt
            .last_seen
            .insert(self.brain.task.hunt.last_seen.filter(|_| !seen).unwrap_or(sighting));
        let (walker, scratch) =
            (Walker::new(tuning.body.radius, self.mover(tuning).speed), &mut turn.scratch);
        let until = now + f64::from(rules.replan) + ABSENT;
        let post = quarry.squad.report(turn.id, seen, now, until);
        let guesses = rules.guess_routes && running;
        let seconds = if seen && !guesses { STRAIGHT_SECONDS } else { RUN_ON.max(SURE) };
        let (course, interceptor) = (&mut scratch.course, &mut scratch.interceptor);
        let lines =
            course.set_straight(world.terrain.grid(), last.position, last.velocity, seconds);
        turn.meter.add(u64::from(lines * Router::LINE_WORK) * work::ROUTE_NODE);
        if !seen {
            if now - last.time > f64::from(tuning.senses.memory) {
                return self.give_up(turn, player);
            }
            self.choose_within(rules.replan.min(ALERT_PERIOD as f32), now);
            let place = course.position_at(RUN_ON);
            return Some((
                Proposal::go_to(place),
                self.position.distance(place) / walker.speed.max(1e-3),
            ));
        }
        let distance = self.position.distance(last.position);
        let hunter = Hunter {
            position: self.position,
            velocity: self.velocity,
            walker,
            reach: rules.reach,
            look_ahead: rules.look_ahead,
            late: 0.0,
        };
        let mut meeting = if guesses {
            interceptor.meet(world.terrain, &hunter, course, SURE)
        } else {
            interceptor.lead(world.terrain, &hunter, course)
        };
        let closing_in = running && meeting.is_some_and(|it| it.in_time && it.time < CLOSING_IN);
        if guesses && meeting.is_none() {
            quarry.guess(interceptor, world.terrain, now);
            let hunter = Hunter { late: (now - quarry.guessed_at) as f32, ..hunter };
            let allowed = SQUAD_WORK / quarry.squad.size(now).max(1) as u32;
            let courses = quarry.guesser.courses();
            let outlook = quarry.squad.share(post, now, courses, &mut interceptor.shares);
            meeting = interceptor.choose(world.terrain, &hunter, courses, outlook, allowed);
        }
        turn.meter.add(u64::from(interceptor.take_work()) * work::ROUTE_NODE);
        let period = if closing_in { rules.replan.min(CLOSING_PERIOD) } else { rules.replan };
        self.choose_within(period, now);
        let fallback = self.fall_back(turn, meeting);
        let hunt = &mut self.brain.task.hunt;
        let reached = distance <= rules.reach * if hunt.reached { 1.5 } else { 1.0 };
        if !std::mem::replace(&mut hunt.reached, reached) && reached {
            turn.tell(EventKind::PlayerReached(player));
        }
        if distance <= rules.reach && !running {
            return Some((Proposal::go_to(self.position), 0.0));
        }
        let hopeless = hunt.hopeless_since.is_some_and(|since| now - since >= PATIENCE);
        if reached
            && running
            && let Some(goal) = self.keep_pace(turn, &last)
        {
            return Some((goal, 0.0));
        }
        if rules.no_meeting == NoMeeting::GiveUp && hopeless {
            return self.give_up(turn, player);
        }
        let place = fallback.or(meeting.map(|it| it.position)).unwrap_or(last.position);
        Some((Proposal::go_to(place), meeting.map_or(rules.look_ahead, |it| it.time)))
    }

    /// Stays beside a slower player. Running up to them again and again would be all starts and stops.
    fn keep_pace(&self, turn: &Turn, player: &Sighting) -> Option<Proposal> {
        let (grid, tuning, here) = (turn.world.terrain.grid(), turn.tuning, self.position);
        let (speed, course) = (self.mover(tuning).speed, &turn.scratch.course);
        let beside = (here - player.position)
            .with_y(0.0)
            .clamp_length_max(BESIDE * tuning.intercept_player.reach);
        let destination = course.position_at(PACING) + beside;
        let pace =
            (here.xz().distance(destination.xz()) / PACING / speed.max(1e-3)).clamp(0.05, 1.0);
        let free = |cell| grid.can_walk(cell, here, destination, tuning.body.radius);
        (course.speed < speed && grid.cell_at(here).is_some_and(free))
            .then_some(Proposal { destination, pace })
    }

    /// The player that it chases, unless they were within reach at the last aim.
    pub(super) fn player_to_reach(&self) -> Option<PlayerId> {
        let Order::Chase(player) = self.brain.task.order else { return None };
        (!self.brain.task.hunt.reached).then_some(player)
    }

    /// Whether a player is within reach.
    #[inline]
    pub(super) fn is_on(&self, player: Option<PlayerId>, turn: &Turn) -> bool {
        let near = |quarry: &Quarry| {
            quarry.position.distance(self.position) <= turn.tuning.intercept_player.reach
        };
        player.and_then(|player| turn.world.players.find(player)).is_some_and(near)
    }

    /// The chokepoint to hold, if no meeting is possible and the profile says to hold one.
    fn fall_back(&mut self, turn: &Turn, meeting: Option<Intercept>) -> Option<Vec3> {
        let hunt = &mut self.brain.task.hunt;
        if meeting.is_some_and(|it| it.in_time) {
            (hunt.hopeless_since, hunt.chokepoint) = (None, None);
            return None;
        }
        let first = hunt.hopeless_since.is_none();
        hunt.hopeless_since.get_or_insert(turn.world.now);
        if turn.tuning.intercept_player.no_meeting != NoMeeting::HoldChokepoint {
            return None;
        }
        if first {
            let found = chokepoint(
                turn.world.terrain,
                self.position,
                turn.tuning.body.radius,
                &turn.scratch.course,
            );
            hunt.chokepoint = found.or(Some(self.position));
        }
        hunt.chokepoint
    }

    fn give_up<T>(&mut self, turn: &mut Turn, player: PlayerId) -> Option<T> {
        self.set_order(Order::None);
        turn.tell(EventKind::GaveUp(player));
        None
    }
}

/// The narrow passage that lies most nearly between a hunter and where the player is heading.
fn chokepoint(terrain: &Terrain, hunter: Vec3, radius: f32, course: &Course) -> Option<Vec3> {
    let heading_for = course.position_at(RUN_ON);
    let detour = |place: &Vec3| place.distance(hunter) + place.distance(heading_for);
    let narrow = terrain
        .portals_near(hunter, CHOKEPOINT_RANGE)
        .filter(|portal| (2.0 * radius..=CHOKEPOINT_WIDTH).contains(&portal.width));
    let near = narrow.map(|portal| portal.position);
    near.filter(|&place| terrain.reachable(hunter, place, radius) == Ok(true))
        .min_by(|a, b| detour(a).total_cmp(&detour(b)))
}
