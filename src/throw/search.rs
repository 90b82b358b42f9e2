//! Searches for the best throw.
//!
//! Each trial sketches one launch, and corrects it by how it missed. Only one that promises to beat the
//! best so far gets true forecasts. The first trials are the usual arcs, and the rest are at random.

use std::f32::consts::PI;

use educe::Educe;
use glam::{FloatExt, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::answer::{NoThrow, Style, Throw};
use super::flight::{Flights, Landing, Launch};
use super::judge::{CLOSE, Judge};
use super::request::ThrowRequest;
use crate::Result;
use crate::danger::Sightlines;
use crate::nav::{Floor, Obstacles, Terrain};
use crate::predict::ProjectileForecast;
use crate::util::work::{self, Meter};
use crate::util::{math2d, portable, random};

/// The usual arcs: their elevations in radians. Two that burst in the air come before them.
const ELEVATIONS: [f32; 7] = [0.55, 1.0, 0.2, 1.25, 0.8, -0.1, -0.4];
const USUAL_TRIALS: u32 = ELEVATIONS.len() as u32 + 2;
/// A grenade is at first taken to land after this share of its way.
const IN_THE_AIR: f32 = 0.5;
/// A launch is corrected at most so often, and not once it misses by under this share of the radius.
const CORRECTIONS: usize = 3;
const ON_TARGET: f32 = 0.1;
/// Nor is one that has met a wall, and misses by so many radii.
const HOPELESS: f32 = 2.2;
/// A sketch is forecast if it promises so many times the best's worth, or misses by under this share of
/// the radius while the best is not close.
const BETTER: f32 = 1.15;
const PROMISING: f32 = 0.7;
/// It ends with a throw of this worth, with a close one after so much work, and in any case after so much.
const GOOD_ENOUGH: f32 = 0.7;
const USUAL_WORK: u64 = 1_500_000;
const MOST_WORK: u64 = 40_000_000;
/// The nearest miss is varied for so many trials, and then forgotten.
const PATIENCE: u32 = 40;
/// This share of the other trials looks for an opening, with at most so many tries.
const THROUGH_OPENINGS: f32 = 0.5;
const OPENINGS: u64 = 4;
/// No arm and no forecast is taken to be surer than this, in radians and as a share of the speed.
const LEAST_ERROR: (f32, f32) = (0.005, 0.01);
/// The share of a throw's worth that depends on how it does with those errors.
const STEADINESS: f32 = 0.6;
/// It counts as close only if it then misses by at most this share of the radius.
const STILL_CLOSE: f32 = 0.6;
/// The upward part of a lob's direction.
const LOB: f32 = 0.64;
const TRIAL_WORK: u64 = 2000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Best {
    throw: Throw,
    worth: f32,
    is_close: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Progress {
    /// The course that it aims at, once that is known.
    course: Option<usize>,
    seed: u64,
    trials: u32,
    work: u64,
    best: Option<Best>,
    /// The sketch that has missed by least lately, and by how many meters.
    nearest: Option<(Launch, f32)>,
    spared_friends: bool,
}

/// A search, which may be left and taken up again with the same request.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct ThrowSearch {
    progress: Progress,
    #[serde(skip)]
    forecast: ProjectileForecast,
}

/// Plans throws with no [`World`](crate::World) and no budget. It holds only scratch memory: keep one
/// for each thread.
#[derive(Clone, Debug, Default)]
pub struct ThrowPlanner(ThrowSearch);

impl ThrowPlanner {
    /// The best throw that it finds, or why there is none. The outer error is for a bad request.
    pub fn plan(
        &mut self,
        terrain: &Terrain,
        request: &ThrowRequest,
    ) -> Result<std::result::Result<Throw, NoThrow>> {
        request.check()?;
        self.0.restart(0);
        let answer = self.0.run(terrain, Obstacles::default(), request, &Meter::unlimited());
        Ok(answer.unwrap_or(Err(NoThrow::Blocked)))
    }
}

/// What every trial of a search uses.
struct Tools<'a> {
    request: &'a ThrowRequest,
    judge: Judge<'a>,
    flights: Flights<'a>,
}

impl ThrowSearch {
    /// Another `seed` tries other throws.
    pub fn restart(&mut self, seed: u64) {
        self.progress = Progress { seed, ..Progress::default() };
        self.forecast.reserve();
    }

    /// Searches on until the meter is at its limit, and then returns `None`.
    pub fn run(
        &mut self,
        terrain: &Terrain,
        obstacles: Obstacles,
        request: &ThrowRequest,
        meter: &Meter,
    ) -> Option<std::result::Result<Throw, NoThrow>> {
        let known = self.progress.course.filter(|&it| it < request.courses.len());
        let course =
            *self.progress.course.insert(known.unwrap_or_else(|| Judge::likeliest(request, meter)));
        let level = (
            Floor { grid: terrain.grid(), obstacles },
            Sightlines::new(terrain, obstacles, Some(meter)),
        );
        let judge = Judge::new(request, course, level, meter);
        let (grenade, near) = (&request.grenade, judge.aim(request.fuse()));
        let flights = Flights { level: terrain.collision(), grenade, near, meter };
        let tools = &Tools { request, judge, flights };

        let distance = near.xz().distance(grenade.position.xz());
        let fastest = request.max_speed + grenade.physics.wind.length();
        if distance - grenade.blast.radius > fastest * request.fuse() {
            return Some(Err(NoThrow::OutOfRange));
        }
        while !self.progress.is_done() {
            let before = meter.spent();
            meter.add(TRIAL_WORK);
            self.try_launch(tools, self.progress.launch(tools));
            self.progress.trials += 1;
            self.progress.work += meter.spent() - before;
            if meter.is_at_limit() && !self.progress.is_done() {
                return None;
            }
        }
        let is_far = distance * grenade.physics.gravity.length() > request.max_speed.powi(2);
        Some(self.progress.best.map(|it| it.throw).ok_or(match self.progress.spared_friends {
            true => NoThrow::Friends,
            false if is_far => NoThrow::OutOfRange,
            false => NoThrow::Blocked,
        }))
    }

    fn try_launch(&mut self, tools: &Tools, launch: Launch) {
        let Tools { request, judge, flights } = tools;
        let (progress, radius) = (&mut self.progress, request.grenade.blast.radius);
        let gives_up = progress.trials >= USUAL_TRIALS;
        let Some((launch, sketch, miss)) =
            tools.correct(launch, |it| Some(flights.sketch(it, gives_up)))
        else {
            return;
        };
        progress.nearest.take_if(|it| miss < it.1 || progress.trials.is_multiple_of(PATIENCE));
        progress.nearest.get_or_insert((launch, miss));
        let to_beat = progress.best.map_or(0.0, |it| it.worth);
        let is_wanted = match progress.best.is_some_and(|it| it.is_close) {
            true => judge.worth(&sketch, miss) > to_beat * BETTER,
            false => miss < PROMISING * radius || judge.worth(&sketch, miss) > to_beat * BETTER,
        };
        if !is_wanted || progress.spares(judge.endangers_friends(&sketch)) {
            return;
        }
        let forecast = |launch| flights.forecast(launch, &mut self.forecast);
        let Some((launch, landing, miss)) = tools.correct(launch, forecast) else { return };
        let (worth, damage) = (judge.worth(&landing, miss), judge.damage(&landing));
        if worth <= to_beat || damage < request.min_damage {
            return;
        }
        let is_safe = !judge.endangers_friends(&landing);
        let with_errors = is_safe.then(|| tools.with_errors(launch, &mut self.forecast)).flatten();
        progress.spares(with_errors.is_none());
        let Some((worth_if_off, is_steady)) = with_errors else { return };
        let worth = worth.lerp(worth_if_off.min(worth), STEADINESS);
        if worth > to_beat {
            let Launch { velocity, cook } = launch;
            let throw = Throw {
                from: request.grenade.position,
                velocity,
                cook,
                style: style(velocity, &landing),
                blast_at: landing.position,
                damage: damage * request.grenade.blast.damage,
            };
            progress.best =
                Some(Best { throw, worth, is_close: is_steady && miss <= CLOSE * radius });
        }
    }
}

impl Progress {
    fn is_done(&self) -> bool {
        let will_do = |it: Best| {
            it.worth >= GOOD_ENOUGH
                || it.is_close && self.trials >= USUAL_TRIALS && self.work >= USUAL_WORK
        };
        self.work >= MOST_WORK || self.best.is_some_and(will_do)
    }

    /// Notes whether a throw is given up for the sake of friends, and passes that on.
    fn spares(&mut self, is_given_up: bool) -> bool {
        self.spared_friends |= is_given_up;
        is_given_up
    }

    /// The next to try.
    fn launch(&self, Tools { request, flights, .. }: &Tools) -> Launch {
        let seed = random::mix(self.seed, self.trials.into());
        let draw = |part: u64| random::unit(seed, part);
        let either_way = |part: u64| random::signed(seed, part).powi(3);
        let (offset, gravity) =
            (flights.near - request.grenade.position, request.grenade.physics.gravity);
        let toward = |elevation: f32| {
            math2d::lift(
                offset.xz().normalize_or_zero() * portable::cos(elevation),
                portable::sin(elevation),
            )
        };
        let bursting = |cook: f32| {
            let time = (request.fuse() - cook).max(0.1);
            Launch { velocity: offset / time - gravity * time / 2.0, cook }
        };
        let launch = match (self.trials, self.nearest) {
            (0, _) => bursting(request.longest_cook()),
            (1, _) => bursting(request.longest_cook() / 2.0),
            (..USUAL_TRIALS, _) => {
                let elevation = ELEVATIONS[self.trials as usize - 2];
                let range = offset.xz().length() * IN_THE_AIR;
                let speed =
                    (gravity.length() * range / portable::sin(2.0 * elevation).max(0.5)).sqrt();
                Launch { velocity: toward(elevation) * speed, cook: request.longest_cook() }
            }
            (_, Some((nearest, _))) if draw(0) < 0.3 => {
                let nudge = Vec3::new(either_way(1), either_way(2), either_way(3));
                Launch {
                    velocity: nearest.velocity + nudge * nearest.velocity.length() * 0.3,
                    ..nearest
                }
            }
            _ => (draw(6) < THROUGH_OPENINGS)
                .then(|| through_opening(request, flights, seed))
                .flatten()
                .unwrap_or_else(|| {
                    let velocity = toward((-0.5).lerp(1.45, draw(1))) * request.max_speed;
                    let cook = request.longest_cook() * draw(2).round();
                    let turn = if draw(3) < 0.7 {
                        random::signed(seed, 4) * 0.9
                    } else {
                        PI * (2.0 * draw(4) - 1.0)
                    };
                    Launch { velocity, cook }.varied(turn, 1.0 - 0.7 * draw(5).powi(2))
                }),
        };
        Launch { velocity: launch.velocity.clamp_length_max(request.max_speed), ..launch }
    }
}

impl Tools<'_> {
    /// Corrects a launch while that helps. Returns the best, with its landing and its miss.
    fn correct(
        &self,
        mut launch: Launch,
        mut follow: impl FnMut(Launch) -> Option<Landing>,
    ) -> Option<(Launch, Landing, f32)> {
        let (mut best, mut least) = (None, f32::MAX);
        for _ in 0..=CORRECTIONS {
            let Some(landing) = follow(launch) else { break };
            let miss = self.judge.miss(&landing);
            let off = self.judge.off_aim(&landing, miss);
            if off >= least {
                break;
            }
            (best, least) = (Some((launch, landing, miss)), off);
            let error = self.judge.aim(landing.time) - landing.position;
            let is_hopeless =
                landing.walls > 0 && miss > HOPELESS * self.request.grenade.blast.radius;
            if off < ON_TARGET * self.request.grenade.blast.radius || is_hopeless {
                break;
            }
            launch = corrected(launch, &landing, error);
            launch.velocity = launch.velocity.clamp_length_max(self.request.max_speed);
        }
        best
    }

    /// The mean worth of a launch if the arm is off, and whether it is then still close. `None` if a
    /// friend is then in danger.
    fn with_errors(&self, launch: Launch, out: &mut ProjectileForecast) -> Option<(f32, bool)> {
        let turn = self.request.aim_error.max(LEAST_ERROR.0);
        let faster = self.request.speed_error.max(LEAST_ERROR.1);
        [1.0, -1.0].into_iter().try_fold((0.0, true), |(sum, is_close), sign| {
            let varied = launch.varied(sign * turn, 1.0 + sign * faster);
            let Some(landing) = self.flights.forecast(varied, out) else {
                return Some((sum, false));
            };
            let miss = self.judge.miss(&landing);
            let is_close = is_close && miss <= STILL_CLOSE * self.request.grenade.blast.radius;
            let sum = sum + self.judge.worth(&landing, miss) / 2.0;
            (!self.judge.endangers_friends(&landing)).then_some((sum, is_close))
        })
    }
}

/// A launch at a point that both the hand and the target have in sight, such as a door or a wall to
/// bank off.
fn through_opening(request: &ThrowRequest, flights: &Flights, seed: u64) -> Option<Launch> {
    let (hand, target, gravity) =
        (request.grenade.position, flights.near, request.grenade.physics.gravity);
    let point = (0..OPENINGS).find_map(|number| {
        let draw = |part: u64| random::unit(seed, 16 + 4 * number + part);
        let way =
            math2d::lift(math2d::direction(2.0 * PI * draw(0)), (draw(1) * 2.0 - 0.7).powi(3));
        let end = target + way.normalize() * hand.distance(target);
        flights.meter.add(5 * work::RAY);
        let free = flights.level.sweep(target, end, 0.0).map_or(1.0, |it| it.fraction);
        let point = target.lerp(end, free * 0.97 * draw(2).sqrt());
        flights.level.sight(hand, point).then_some(point)
    })?;
    let speed = request.max_speed * (1.0 - 0.6 * random::unit(seed, 7).powi(2));
    let time = (hand.distance(point) / speed).max(0.01);
    Some(Launch { velocity: (point - hand) / time - gravity * time / 2.0, cook: 0.0 })
}

/// A launch that makes up for an `error`, as if walls were mirrors.
fn corrected(launch: Launch, landing: &Landing, error: Vec3) -> Launch {
    if landing.bounces == 0 {
        let seconds = (landing.time - launch.cook).max(0.1);
        return Launch { velocity: launch.velocity + error / seconds, ..launch };
    }
    let length = landing.length.max(1.0);
    let mirror = if landing.walls.is_multiple_of(2) { 1.0 } else { -1.0 };
    let turn = (mirror * error.xz().perp_dot(landing.direction) / length).clamp(-0.4, 0.4);
    // A throw's length grows a little slower than the square of its speed.
    launch.varied(
        turn,
        portable::pow((1.0 + error.xz().dot(landing.direction) / length).clamp(0.4, 2.5), 0.65),
    )
}

fn style(velocity: Vec3, landing: &Landing) -> Style {
    match velocity.normalize_or_zero().y {
        _ if landing.walls > 0 => Style::Banked,
        LOB.. => Style::Lobbed,
        ..0.0 if landing.bounces > 0 => Style::Rolled,
        _ => Style::Direct,
    }
}
