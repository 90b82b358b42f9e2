//! Follows a projectile through a level.
//!
//! The body takes a *stride* of many ticks as if nothing were there but the planes that it knows. One
//! sweep, and a probe of each plane, then confirm the stride or cut it short. Where a single tick runs
//! into something, that becomes a plane, and the tick is taken again.

use glam::{Vec3, Vec3A};

use super::body::{Body, Plane};
use super::flight::Motion;
use super::forecast::{Footing, Key};
use super::laws::{Laws, Solver};
use super::movers::MoverView;
use super::solver::{self, Impact, REST_SPEED, Tick};
use super::surroundings::{Surroundings, Sweep, skin_at};
use super::{Bounce, Fuse, Physics, ProjectileForecast, ProjectileState, spread};
use crate::level::Collision;
use crate::predict::GROUND_NORMAL_Y;
use crate::util::work::{self, Meter};

/// The path may stray from a stride's chord by this share of the outer radius.
const SAG_IN_RADII: f32 = 0.3;
/// Most ticks in a stride.
const MAX_STRIDE: u32 = 64;
/// Rounds a count of ticks up.
const ALMOST_ONE: f32 = 0.999;
/// A rolling stride that ends on another piece is at most this many radii, lest it skip a hole.
const MAX_BLIND_RADII: f32 = 10.0;
/// A body that starts no further than this above a plane may be lying on it, in meters.
const LYING: f32 = 1e-3;
/// Engines let a body creep at up to this speed in m/s while it is stuck to something.
const STUCK_SPEED: f32 = 0.05;
/// After this many hits within one tick's time the body is wedged, and waits a tick out.
const MAX_HITS: u32 = 32;

/// What a forecast starts from. It has been checked.
#[derive(Clone, Copy)]
pub(super) struct Launch<'a> {
    pub state: ProjectileState,
    pub fuse: Fuse,
    /// When the fuse runs out, or it is taken for a dud.
    pub seconds: f32,
    pub physics: &'a Physics,
}

struct Tracer<'a> {
    fuse: Fuse,
    around: Surroundings<'a>,
    out: &'a mut ProjectileForecast,
    laws: Laws,
    time: f64,
    position: Vec3A,
    body: Body,
    /// The hits since this time.
    hits: (u32, f64),
    /// Whether the ground has changed under a stride, so that long ones are likely to be wasted.
    wary: bool,
    /// For the next key.
    footing: Footing,
    state: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Moving,
    /// On the mover of this number, or else on the level.
    AtRest(Option<u8>),
    SetOff,
}

/// Some ticks that the level has not confirmed yet.
struct Stride {
    body: Body,
    ticks: u32,
    seconds: f32,
    /// The last tick, and the motion before it.
    last: Tick,
    before: Motion,
}

/// Fills `out`, and returns the work of that.
pub(super) fn run(
    launch: &Launch,
    level: &dyn Collision,
    movers: &[MoverView],
    out: &mut ProjectileForecast,
) -> u64 {
    let Path { laws, set_off, work } = path(launch, level, movers, out);
    spread::fill(launch.physics, &laws, level, out);
    out.explosion = out.explosion.filter(|_| set_off || launch.fuse.seconds().is_some());
    work
}

pub(super) struct Path {
    laws: Laws,
    set_off: bool,
    pub work: u64,
}

/// Fills `out` but for its spread and its explosion.
pub(super) fn path(
    launch: &Launch,
    level: &dyn Collision,
    movers: &[MoverView],
    out: &mut ProjectileForecast,
) -> Path {
    let Launch { state, fuse, seconds: end, physics } = *launch;
    let skin = skin_at(state.position.into());
    out.clear();
    let meter = &Meter::unlimited();
    let mut tracer = Tracer {
        fuse,
        around: Surroundings { level, movers, physics, skin, meter },
        out,
        laws: Laws::new(physics, skin),
        time: 0.0,
        position: state.position.into(),
        body: Body::new(&state),
        hits: (0, 0.0),
        wary: false,
        footing: Footing::Air,
        state: Progress::Moving,
    };
    tracer.follow(end.into());

    let Tracer { time, state, laws, .. } = tracer;
    if let Progress::AtRest(Some(mover)) = state {
        movers[usize::from(mover)].carry(out, end);
    }
    let set_off = state == Progress::SetOff && time as f32 <= end;
    out.end_at(if set_off { time as f32 } else { end });
    Path { laws, set_off, work: work::KEY * out.keys.len() as u64 + meter.spent() }
}

impl Tracer<'_> {
    fn follow(&mut self, end: f64) {
        self.push_key(self.body.motion, 0.0, false);
        if matches!(self.fuse, Fuse::Sticky(_)) && self.is_stuck() {
            self.stop(None);
        }
        self.find_support();
        // The most ticks for the next stride and the one after it. A body at rest needs only one.
        let mut limits = [1, MAX_STRIDE];
        let (body, last) = (Body::new(&ProjectileState::default()), Tick::smooth(0.0));
        let stride = &mut Stride { before: body.motion, body, ticks: 0, seconds: 0.0, last };
        while self.state == Progress::Moving && self.time < end {
            let left = ((end - self.time) as f32 / self.laws.tick + ALMOST_ONE) as u32;
            self.stride(limits[0].min(left), stride);
            let ticks = stride.ticks;
            // A ball rolls on one plane with no solver.
            let contacts = self.body.planes.len() as u64;
            if contacts > u64::from(self.laws.hull.is_ball()) {
                self.around.meter.add(work::CONTACT * contacts * u64::from(ticks));
            }
            limits = match self.first_in_the_way(stride) {
                Some((share, _)) if ticks > 1 => [((ticks as f32 * share) as u32).max(1), 1],
                Some((_, plane)) => {
                    self.meet(plane);
                    [1, MAX_STRIDE]
                }
                None if !self.renew_planes(stride) && ticks > 1 => {
                    self.wary = true;
                    [ticks / 2, ticks - ticks / 2]
                }
                None => {
                    self.accept(stride);
                    [limits[1], MAX_STRIDE]
                }
            };
        }
    }

    /// The first new plane that a stride runs into, and after what share of it.
    #[inline]
    fn first_in_the_way(&self, stride: &Stride) -> Option<(f32, Plane)> {
        let bodies = [&self.body, &stride.body];
        let times = [self.time as f32, stride.seconds];
        let sweep = self.around.around(&self.laws, self.position, bodies, times);
        let touch = self.around.sweep(&sweep)?;
        Some((touch.hit.fraction, self.around.plane(&self.laws, &sweep, &touch, self.position)))
    }

    /// Finds the ground that the body starts on or just over.
    fn find_support(&mut self) {
        let Self { laws, around, position, .. } = self;
        let Some(down) = laws.gravity.try_normalize() else { return };
        let reach = laws.hull.outer + laws.reach;
        if let Some(plane) = around.plane_toward(laws, *position, down, reach, 0.0) {
            let presses = !matches!(self.fuse, Fuse::Impact | Fuse::Sticky(_));
            let leeway = if laws.solver == Solver::Exact { around.skin } else { LYING };
            self.body.start_near(laws, plane, if presses { leeway } else { f32::NEG_INFINITY });
        }
    }

    /// Runs up to `limit` ticks, while the path stays near its chord and nothing abrupt happens.
    fn stride(&self, limit: u32, it: &mut Stride) {
        let Self { laws, body: start, .. } = self;
        it.body.copy(start);
        (it.ticks, it.seconds, it.last) = (0, 0.0, Tick::smooth(laws.tick));
        // An even change of velocity dv over a time t strays dv·t/8 from the chord.
        let most = 8.0 * SAG_IN_RADII * laws.hull.outer / laws.tick;
        let is_done = |it: &Stride, limit: u32| {
            let change = (it.body.motion.velocity - start.motion.velocity) * (it.ticks + 1) as f32;
            it.ticks >= limit || change.length_squared() > most * most
        };
        if start.planes.is_empty() {
            while it.ticks == 0 || !is_done(it, limit) {
                it.body.motion.fly(laws);
                it.ticks += 1;
            }
            it.seconds = it.ticks as f32 * laws.tick;
            return;
        }
        let paces = self.blind_distance() / (start.motion.velocity.length() * laws.tick);
        let limit = if self.wary { limit.min(paces as u32) } else { limit };
        let counts_bounces = matches!(self.fuse, Fuse::Bounces(_));
        let until_touch = matches!(self.fuse, Fuse::Impact | Fuse::Sticky(_));
        loop {
            it.before = it.body.motion;
            it.last = solver::step(&mut it.body, laws, until_touch);
            it.ticks += 1;
            it.seconds += it.last.seconds;
            let Body { motion, planes } = &it.body;
            let leaves = planes.iter().any(|plane| Body::is_leaving(motion, laws, plane));
            let lands = it.last.impact.is_some() && laws.hull.is_ball();
            if it.last.abrupt || leaves || lands || counts_bounces || is_done(it, limit) {
                return;
            }
        }
    }

    fn blind_distance(&self) -> f32 {
        MAX_BLIND_RADII * self.laws.hull.outer
    }

    /// Adds a plane that a single tick ran into.
    fn meet(&mut self, mut plane: Plane) {
        // A long body that lies over an edge would otherwise be deep in that edge's plane.
        let Laws { hull, .. } = &self.laws;
        if self.time > 0.0 {
            let extent = hull.extent(self.body.motion.rotation, plane.normal);
            plane.height = plane.height.max(extent.min(plane.height + extent - hull.inner));
        }
        if self.time == 0.0 && !matches!(self.fuse, Fuse::Impact | Fuse::Sticky(_)) {
            self.body.start_near(&self.laws, plane, self.around.skin);
        } else {
            self.body.meet(plane);
        }
        self.count_hit();
    }

    fn count_hit(&mut self) {
        let tick = f64::from(self.laws.tick);
        if self.time >= self.hits.1 + tick {
            self.hits = (0, self.time);
        }
        self.hits.0 += 1;
        if self.hits.0 > MAX_HITS {
            self.body.motion.velocity = Vec3A::ZERO;
            self.body.motion.spin = Vec3A::ZERO;
            self.time += tick;
            self.push_key(self.body.motion, 0.0, false);
        }
    }

    /// Finds the body's planes anew where a stride ends. Returns whether they are as it took them to
    /// be. Those that have ended are left with an endless height.
    fn renew_planes(&self, stride: &mut Stride) -> bool {
        let Body { motion, planes } = &mut stride.body;
        let center = self.position + motion.moved;
        let short = motion.moved.length() <= self.blind_distance();
        let time = self.time as f32 + stride.seconds;
        let mut held = true;
        for plane in planes {
            if stride.ticks == 1 && Body::is_leaving(motion, &self.laws, plane) {
                continue;
            }
            let piece = plane.piece;
            let same = self.around.renew(&self.laws, center, plane, time);
            held &= same == Some(true) && (short || piece.is_some() && piece == plane.piece);
            if same.is_none() {
                *plane = Plane { height: f32::INFINITY, last: Default::default(), ..*plane };
            }
        }
        held
    }

    fn accept(&mut self, stride: &Stride) {
        let Stride { ref body, ticks, seconds, last, before } = *stride;
        let gain = (body.motion.velocity - self.body.motion.velocity).length();
        let mut pairs = self.body.planes.iter().zip(&body.planes);
        let seam = pairs.any(|(old, new)| {
            old.is_pressed() && (old.piece != new.piece || new.height.is_infinite())
        });
        let footing = if body.planes.is_empty() { Footing::Air } else { Footing::Ground };
        let lies_on = |body: &Body| body.planes.iter().find(|it| it.is_pressed()).copied();
        let ground = lies_on(&self.body).filter(|_| lies_on(body).is_some());
        if let Some(plane) = ground.filter(|_| ticks > 1 && self.laws.hull.is_ball()) {
            // A ball stops moving off its plane in the first tick of a roll.
            let parting = plane.normal * plane.parting(&self.body.motion);
            self.out
                .keys
                .last_mut()
                .into_iter()
                .for_each(|it| it.state.velocity -= Vec3::from(parting));
        }
        if last.abrupt && ticks > 1 {
            self.footing = footing;
            self.push_key(before, seconds - last.seconds, true);
        }
        self.footing = if seam { Footing::Seam } else { footing };
        self.push_key(body.motion, seconds, !last.abrupt);
        self.position += body.motion.moved;
        self.time += f64::from(seconds);
        self.body.copy(body);
        self.body.motion.moved = Vec3A::ZERO;
        if let Some(Impact { plane, speed }) = last.impact {
            self.struck(self.body.planes[plane], speed);
        }
        if ground.is_some_and(|it| self.is_ground(&it)) && matches!(self.fuse, Fuse::Bounces(_)) {
            self.state = Progress::SetOff;
        }
        self.body.let_go(&self.laws);
        if seconds < self.laws.tick {
            return self.count_hit();
        }
        let Motion { velocity, spin, .. } = self.body.motion;
        let fastest =
            velocity.length().max(spin.length() * self.laws.hull.outer).max(gain / seconds);
        let lies = self.body.planes.iter().any(Plane::is_pressed) && self.around.movers.is_empty();
        if fastest < REST_SPEED && lies && self.state == Progress::Moving {
            self.stop(None);
        }
    }

    /// Notes an impact, and lets the fuse and the bounce law answer it.
    fn struck(&mut self, plane: Plane, speed: f32) {
        let lifts = solver::lifts(&self.laws, &plane, speed);
        let landed = !lifts && self.is_ground(&plane);
        if lifts {
            self.out.bounces.push(Bounce {
                time: self.time as f32,
                position: self.position.into(),
                normal: plane.normal.into(),
                speed,
                surface: plane.material.surface,
            });
        }
        match self.fuse {
            Fuse::Impact => self.state = Progress::SetOff,
            Fuse::Bounces(count) if landed || self.out.bounces.len() >= count as usize => {
                self.state = Progress::SetOff;
            }
            Fuse::Sticky(_) => self.stop(plane.mover),
            Fuse::Timed(_) | Fuse::Bounces(_) if landed && self.laws.scaled => {
                self.stop(plane.mover)
            }
            Fuse::Timed(_) | Fuse::Bounces(_) => {}
        }
    }

    fn is_ground(&self, plane: &Plane) -> bool {
        -self.laws.gravity.normalize_or_zero().dot(plane.normal) > GROUND_NORMAL_Y
    }

    /// Whether the body starts still and next to something.
    fn is_stuck(&self) -> bool {
        let Laws { hull, reach, .. } = &self.laws;
        let near = |way: Vec3A| {
            let sweep = Sweep::probe(self.position, way * (hull.outer + reach), hull.inner, 0.0);
            self.around.sweep(&sweep).is_some()
        };
        self.body.motion.velocity.length() < STUCK_SPEED
            && Vec3A::AXES.into_iter().any(|axis| near(axis) || near(-axis))
    }

    fn stop(&mut self, on: Option<u8>) {
        self.body.motion.velocity = Vec3A::ZERO;
        self.body.motion.spin = Vec3A::ZERO;
        self.push_key(self.body.motion, 0.0, false);
        let waits = self.fuse.seconds().is_some();
        self.state = if waits { Progress::AtRest(on) } else { Progress::SetOff };
    }

    /// Adds the key of a motion that is `seconds` on from the present.
    fn push_key(&mut self, motion: Motion, seconds: f32, smooth: bool) {
        let time = (self.time + f64::from(seconds)) as f32;
        let footing = std::mem::replace(&mut self.footing, Footing::Air);
        let state = motion.state(self.position);
        self.out.keys.push(Key { time, state, smooth, footing, spread: 0.0 });
    }
}
