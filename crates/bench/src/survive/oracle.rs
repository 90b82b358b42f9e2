//! Finds a way out by trying every move, knowing what each threat will do.
//!
//! It floods all that the simulator's own body can reach unhurt, a fraction of a second at a time.
//! Bodies that end up alike are merged. Nothing of the library is used.

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use sidestep::glam::{IVec3, Quat, Vec3};
use sidestep_cli::scenes::physics::{Body, DT, Solids, slide_alone};
use sidestep_cli::scenes::policy::Policy;
use sidestep_cli::scenes::state::State;

use super::future::Future;

/// How finely one flood tells moves and bodies apart.
struct Resolution {
    /// A move is held for this many ticks.
    ticks: usize,
    headings: u16,
    /// Bodies in one square of this width are merged, in meters.
    square: f32,
    /// Whether bodies that run different ways are kept apart.
    by_velocity: bool,
    /// Whether, of the bodies that are merged, the one farthest from the coming blasts is kept.
    /// Otherwise it is the one farthest from the start.
    by_slack: bool,
}

const COARSE: Resolution =
    Resolution { ticks: 12, headings: 16, square: 0.6, by_velocity: false, by_slack: false };
const MEDIUM: Resolution =
    Resolution { ticks: 6, headings: 16, square: 0.3, by_velocity: true, by_slack: false };
const FINE: Resolution =
    Resolution { ticks: 6, headings: 48, square: 0.15, by_velocity: true, by_slack: true };
/// About the most that the medium resolution gives away against perfect moves, in meters.
const LENIENCE: f32 = 0.25;
/// Bodies this far apart in height are on different floors, in meters.
const STORY: f32 = 1.5;
/// More slack than any body needs, in meters. Distance from the start only breaks ties.
const AMPLE: f32 = 20.0;
/// Moves into one square that may end in harm or at a wall before the square is given up.
const TRIES: u8 = 4;

/// The velocity to ask for on each tick. After them the body stands.
pub type Moves = Vec<Vec3>;

struct Node {
    body: Body,
    parent: usize,
    wanted: Vec3,
    heading: f32,
}

/// A body that can only run the way it faces.
#[derive(Clone, Copy)]
pub struct Turning {
    /// At the start, in radians.
    pub heading: f32,
    /// In rad/s.
    pub rate: f32,
}

/// Searches for moves that keep a body unhurt from `tick` to the end.
pub fn escape(solids: &Solids, future: &Future, body: Body, tick: usize) -> Option<Moves> {
    let flood = |resolution: &Resolution, lenience| {
        Flood { solids, future, resolution, lenience, turning: None }.run(body, tick)
    };
    flood(&COARSE, 0.0).or_else(|| {
        // The fine flood is slow, so it is spared where even smaller threats leave no way out.
        flood(&MEDIUM, LENIENCE)?;
        flood(&MEDIUM, 0.0)
            .or_else(|| flood(&FINE, 0.0))
            .or_else(|| flood(&Resolution { by_slack: false, ..FINE }, 0.0))
    })
}

/// Like [`escape`], for scenes that are too long and wide for its finer floods.
pub fn escape_far(
    solids: &Solids,
    future: &Future,
    body: Body,
    turning: Option<Turning>,
    tick: usize,
) -> Option<Moves> {
    // A move must get the body out of its square.
    let ticks = COARSE.ticks.max((COARSE.square / body.build.speed / DT).ceil() as usize);
    let resolution = &Resolution { ticks, ..COARSE };
    Flood { solids, future, resolution, lenience: 0.0, turning }.run(body, tick)
}

/// Plays each agent's moves in the simulator, from the first tick on.
pub struct Playback(pub Vec<Moves>);

impl Policy for Playback {
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        for (wanted, moves) in wanted.iter_mut().zip(&self.0) {
            *wanted = moves.get(state.tick as usize).copied().unwrap_or_default();
        }
        Ok(())
    }
}

struct Flood<'a> {
    solids: &'a Solids,
    future: &'a Future,
    resolution: &'a Resolution,
    /// Meters by which every threat falls short.
    lenience: f32,
    turning: Option<Turning>,
}

impl Flood<'_> {
    fn run(&self, body: Body, first: usize) -> Option<Moves> {
        let heading = self.turning.map_or(0.0, |it| it.heading);
        let mut layers = vec![vec![Node { body, parent: 0, wanted: Vec3::ZERO, heading }]];
        for tick in (first..).step_by(self.resolution.ticks) {
            let layer = layers.last().filter(|layer| !layer.is_empty())?;
            if let Some(safe) = layer.iter().position(|node| self.can_stop(node.body, tick)) {
                return Some(self.moves_to(&layers, safe));
            }
            layers.push(self.spread(layer, body.position, tick));
        }
        None
    }

    /// Each velocity that a body may ask for next, with the heading that it then has.
    fn choices(&self, node: &Node) -> Vec<(Vec3, f32)> {
        let run =
            |heading| (Quat::from_rotation_y(heading) * Vec3::Z * node.body.build.speed, heading);
        let count = self.resolution.headings;
        let all = (0..count).map(|index| TAU * f32::from(index) / f32::from(count));
        let Some(Turning { rate, .. }) = self.turning else {
            return all.map(run).chain([(Vec3::ZERO, 0.0)]).collect();
        };
        // A body that turns all through a move runs, on the whole, at half of that turn.
        let most = rate * self.resolution.ticks as f32 * DT;
        let turn = |to: f32| (to - node.heading + PI).rem_euclid(TAU) - PI;
        let turns = all.map(turn).filter(|turn| turn.abs() < most / 2.0).chain([
            -most / 2.0,
            0.0,
            most / 2.0,
        ]);
        let on_the_spot = [-most, most].map(|turn| (Vec3::ZERO, node.heading + turn));
        turns
            .filter(|turn| turn.abs() <= PI)
            .map(|turn| run(node.heading + turn))
            .chain(on_the_spot)
            .collect()
    }

    /// Makes every move from every body, and keeps one unhurt body of each kind.
    fn spread(&self, layer: &[Node], start: Vec3, tick: usize) -> Vec<Node> {
        let mut moves = Vec::new();
        for (parent, node) in layer.iter().enumerate() {
            for (wanted, heading) in self.choices(node) {
                let (place, velocity) = unhindered(&node.body, wanted, self.resolution.ticks);
                let kind = self.kind(place, velocity, heading, &node.body);
                let worth = if self.resolution.by_slack {
                    // A body is worth where it would come to a stop.
                    let coasting =
                        velocity * velocity.length() / (2.0 * node.body.build.acceleration);
                    let slack = self.future.slack(
                        tick + self.resolution.ticks,
                        place + coasting,
                        node.body.build.speed,
                    );
                    slack.min(AMPLE) + place.distance(start) / AMPLE
                } else {
                    place.distance(start)
                };
                moves.push((worth, kind, parent, wanted, heading));
            }
        }
        // The best goes first, so that merging costs nothing at the edge of what can be reached.
        moves.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut tries = FxHashMap::default();
        let mut kept = FxHashSet::default();
        let mut next = Vec::new();
        for (_, aim, parent, wanted, heading) in moves {
            let tried = tries.entry(aim).or_insert(0);
            if *tried == TRIES {
                continue;
            }
            *tried += 1;
            if let Some(body) = self.hold(layer[parent].body, wanted, tick, self.resolution.ticks) {
                let kind = self.kind(body.position, body.velocity, heading, &body);
                if kind == aim {
                    *tried = TRIES;
                }
                if kept.insert(kind) {
                    next.push(Node { body, parent, wanted, heading });
                }
            }
        }
        next
    }

    /// What bodies that are merged have in common, packed into one number.
    fn kind(&self, place: Vec3, velocity: Vec3, heading: f32, body: &Body) -> u64 {
        let size = Vec3::new(self.resolution.square, STORY, self.resolution.square);
        let IVec3 { x, y, z } = (place / size).round().as_ivec3();
        let runs = self.resolution.by_velocity && velocity.length() > body.build.speed / 2.0;
        let way = if runs { 1 + velocity.is_negative_bitmask() as i32 } else { 0 };
        let way =
            if self.turning.is_some() { (heading.rem_euclid(TAU) / TAU * 8.0) as i32 } else { way };
        [x, y, z, way].into_iter().fold(0, |packed, part| packed << 16 | u64::from(part as u16))
    }

    /// The body after it has held a move for some ticks, unless it is hurt.
    fn hold(&self, mut body: Body, wanted: Vec3, tick: usize, ticks: usize) -> Option<Body> {
        for tick in tick + 1..=(tick + ticks).min(self.future.last_tick()) {
            let before = body.position;
            slide_alone(&mut body, self.solids, &self.future.states[tick - 1].vehicles, wanted);
            if self.future.hurts(self.solids, tick, before, &self.thinned(body)) {
                return None;
            }
        }
        Some(body)
    }

    fn thinned(&self, mut body: Body) -> Body {
        body.build.radius -= self.lenience;
        body
    }

    /// Whether the body can brake now and then stand to the end.
    fn can_stop(&self, body: Body, tick: usize) -> bool {
        let braking = (body.velocity.length() / body.build.acceleration / DT).ceil() as usize;
        let mut guess = body;
        guess.position = unhindered(&body, Vec3::ZERO, braking).0;
        // The guess is cheap and rules most out. The second test also lets a fall end.
        self.future.spares(self.solids, tick + braking, &self.thinned(guess))
            && self.hold(body, Vec3::ZERO, tick, self.future.last_tick()).is_some()
    }

    fn moves_to(&self, layers: &[Vec<Node>], mut index: usize) -> Moves {
        let mut moves = Vec::new();
        for layer in layers[1..].iter().rev() {
            moves.extend(std::iter::repeat_n(layer[index].wanted, self.resolution.ticks));
            index = layer[index].parent;
        }
        moves.reverse();
        moves
    }
}

/// The place and velocity after a move on open, level ground.
fn unhindered(body: &Body, wanted: Vec3, ticks: usize) -> (Vec3, Vec3) {
    let seconds = ticks as f32 * DT;
    let from = body.velocity.with_y(0.0);
    let change = (wanted - from).clamp_length_max(body.build.acceleration * seconds);
    // The simulator changes the velocity before it moves, which gains one tick.
    let changing = (change.length() / body.build.acceleration - DT).max(0.0);
    (body.position + from * seconds + change * (seconds - changing / 2.0), from + change)
}
