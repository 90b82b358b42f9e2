//! Follows a projectile through a level.
//!
//! The ball takes a *stride* of many ticks as if nothing were there but the planes it touches.
//! One sweep, and a probe of each plane, then confirm the stride or cut it short. Only the ticks
//! around an impact are taken one by one.

use glam::{Vec3, Vec3A};

use super::ball::{Ball, Contact, TickResult};
use super::forecast::{Footing, Key};
use super::laws::Laws;
use super::{Bounce, Explosion, Fuse, Projectile, ProjectileForecast, ProjectileState, spread};
use crate::level::{Collision, Hit};
use crate::predict::GROUND_NORMAL_Y;

/// Sweeps use a ball this many meters thinner, so that one lying on a floor clears its seams.
const SKIN: f32 = 2e-4;
/// Far from the origin the skin is this share of the coordinates, which is two of an `f32`'s steps.
const SKIN_SHARE: f32 = 2.0 * f32::EPSILON;
/// The path may stray from a stride's chord by this share of the radius.
const SAG_IN_RADII: f32 = 0.3;
/// Most ticks in a stride.
const MAX_STRIDE: u32 = 64;
/// A rolling stride that ends on another piece is at most this many radii, lest it skip a hole.
const MAX_BLIND_RADII: f32 = 10.0;
/// Normals whose dot product is above this, the cosine of a quarter degree, are one plane.
const SAME_PLANE: f32 = 0.99999;
/// A ball is at rest below this speed in m/s, if it gains less than that in a second.
const REST_SPEED: f32 = 0.005;
/// Engines let a ball creep at up to this speed in m/s while it is stuck to something.
const STUCK_SPEED: f32 = 0.05;
/// After this many hits within one tick the ball is wedged, and waits the tick out.
const MAX_HITS: u32 = 16;

struct Tracer<'a> {
    projectile: &'a Projectile,
    level: &'a dyn Collision,
    out: &'a mut ProjectileForecast,
    laws: Laws,
    skin: f32,
    time: f64,
    position: Vec3A,
    ball: Ball,
    /// Hits since the last whole tick.
    hits: u32,
    /// Whether the ground has changed under a stride, so that long ones are likely to be wasted.
    wary: bool,
    /// For the next key.
    footing: Footing,
    state: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Moving,
    AtRest,
    SetOff,
}

/// Some ticks that the level has not confirmed yet.
struct Stride {
    ball: Ball,
    ticks: u32,
    last: TickResult,
}

/// Fills `out`. The projectile has been checked.
pub(super) fn run(projectile: &Projectile, level: &dyn Collision, out: &mut ProjectileForecast) {
    let skin = SKIN.max(projectile.position.abs().max_element() * SKIN_SHARE);
    let laws = Laws::new(&projectile.physics, skin);
    let ball = Ball::new(projectile.velocity.into(), (projectile.spin * laws.radius).into());
    out.keys.clear();
    out.bounces.clear();
    let mut tracer = Tracer {
        projectile,
        level,
        out,
        laws,
        skin,
        time: 0.0,
        position: projectile.position.into(),
        ball,
        hits: 0,
        wary: false,
        footing: Footing::Air,
        state: Progress::Moving,
    };
    let end = projectile.fuse.seconds().unwrap_or(projectile.lifetime);
    tracer.follow(end.into());

    let time = tracer.time as f32;
    let state = tracer.state;
    let set_off = state == Progress::SetOff && time <= end;
    let end = if set_off { time } else { end };
    let last = out.state_at(end);
    // The last tick may have run past the fuse.
    let kept = out.keys.partition_point(|key| key.time < end);
    let cut = out.keys[kept.min(out.keys.len() - 1)];
    out.keys.truncate(kept);
    out.keys.push(Key { time: end, state: last, ..cut });
    out.bounces.retain(|bounce| bounce.time <= end);
    spread::fill(&projectile.physics, level, out);
    out.explosion = (set_off || projectile.fuse.seconds().is_some()).then(|| Explosion {
        position: last.position,
        time: end,
        spread: out.spread_at(end),
    });
}

impl Tracer<'_> {
    fn follow(&mut self, end: f64) {
        self.push_key(false);
        if matches!(self.projectile.fuse, Fuse::Sticky(_)) && self.is_stuck() {
            self.stop();
        }
        self.find_support();
        // The most ticks for the next stride and the one after it. A ball at rest needs only one.
        let mut limits = [1, MAX_STRIDE];
        while self.state == Progress::Moving && self.time < end {
            let left = ((end - self.time) / f64::from(self.laws.tick)).ceil() as u32;
            let mut stride = self.stride(limits[0].min(left));
            let ticks = stride.ticks;
            limits = match self.sweep(self.position, stride.ball.moved) {
                Some(hit) if ticks > 1 => [((ticks as f32 * hit.fraction) as u32).max(1), 1],
                Some(hit) => {
                    self.hit(&stride, &hit);
                    [if self.is_flying() { MAX_STRIDE } else { 1 }, MAX_STRIDE]
                }
                None if !self.probe_contacts(&mut stride.ball) && ticks > 1 => {
                    self.wary = true;
                    [ticks / 2, ticks - ticks / 2]
                }
                None => {
                    self.accept(&stride);
                    let rebounding =
                        matches!(stride.last, TickResult::Struck(..)) && !self.is_flying();
                    [if rebounding { 1 } else { limits[1] }, MAX_STRIDE]
                }
            };
        }
    }

    /// Finds the ground that the ball starts on, so that it does not begin by dropping onto it.
    fn find_support(&mut self) {
        if !self.laws.stepped || self.ends_at_touch() {
            return;
        }
        let by = self.laws.gravity.normalize_or_zero() * self.laws.reach;
        if let Some(hit) = self.sweep(self.position, by) {
            let contact = self.contact(self.position, by, &hit);
            let speed = self.ball.velocity.dot(contact.normal).abs();
            let slow = speed <= self.laws.gravity.length() * self.laws.tick;
            let pressed = slow && contact.gap <= self.laws.slop + self.skin;
            self.ball.touch(Contact { pressed, ..contact });
        }
    }

    fn ends_at_touch(&self) -> bool {
        matches!(self.projectile.fuse, Fuse::Impact | Fuse::Sticky(_))
    }

    fn is_flying(&self) -> bool {
        self.ball.contacts.is_empty()
    }

    /// Runs up to `limit` ticks, while the path stays near its chord. An impact has its own stride.
    fn stride(&self, limit: u32) -> Stride {
        let mut stride = Stride { ball: self.ball.clone(), ticks: 0, last: TickResult::Smooth };
        // An even change of velocity dv over a time t strays dv·t/8 from the chord.
        let most = 8.0 * SAG_IN_RADII * self.laws.radius / self.laws.tick;
        let touching = self.ball.contacts.len();
        let blind = MAX_BLIND_RADII * self.laws.radius;
        let paces = (blind / (self.ball.velocity.length() * self.laws.tick)) as u32;
        let limit = if self.wary && touching > 0 { limit.min(paces) } else { limit };
        loop {
            if touching == 0 {
                stride.ball.fly(&self.laws);
            } else {
                let before = stride.ball.clone();
                stride.last = stride.ball.press(&self.laws);
                if let TickResult::Struck(..) = stride.last {
                    return match stride.ticks {
                        0 => Stride { ticks: 1, ..stride },
                        ticks => Stride { ball: before, ticks, last: TickResult::Smooth },
                    };
                }
            }
            stride.ticks += 1;
            let change = (stride.ball.velocity - self.ball.velocity) * (stride.ticks + 1) as f32;
            if stride.ticks >= limit
                || change.length_squared() > most * most
                || stride.ball.contacts.len() != touching
            {
                return stride;
            }
        }
    }

    fn sweep(&self, from: Vec3A, by: Vec3A) -> Option<Hit> {
        let radius = self.laws.radius - self.laws.slop - self.skin;
        self.level.sweep(from.into(), (from + by).into(), radius)
    }

    /// The plane that a sweep by `by` from `from` hit, with the gap that it has at `from`.
    fn contact(&self, from: Vec3A, by: Vec3A, hit: &Hit) -> Contact {
        let normal = Vec3A::from(hit.normal);
        let mut gap = -by.dot(normal) * hit.fraction - self.skin;
        if hit.fraction == 0.0 {
            // The ball is sunk. One of half the size, dropped from the same place, says how far.
            let half = (self.laws.radius - self.laws.slop) / 2.0;
            let inner = self.level.sweep(from.into(), (from - normal * half).into(), half);
            gap = inner.map_or(gap, |inner| gap.min((inner.fraction - 1.0) * half));
        }
        let material = self.projectile.physics.material(hit.surface);
        Contact::new(normal, gap, material, hit.piece)
    }

    /// Finds the ball's contacts anew where it has moved to. Returns whether they are as it took
    /// them to be.
    fn probe_contacts(&self, ball: &mut Ball) -> bool {
        let at = self.position + ball.moved;
        let short = ball.moved.length() <= MAX_BLIND_RADII * self.laws.radius;
        let mut held = true;
        ball.contacts.retain(|old| {
            let by = old.normal * -(self.laws.reach + self.skin);
            let Some(hit) = self.sweep(at, by) else {
                held = false;
                return false;
            };
            let new = Contact { pressed: old.pressed, ..self.contact(at, by, &hit) };
            let same = new.normal.dot(old.normal) > SAME_PLANE
                && (new.gap - old.gap).abs() < self.skin / 2.0
                && new.material == old.material;
            held &= same && (short || (new.piece.is_some() && new.piece == old.piece));
            // Keeping the old numbers keeps rounding from shaking a ball that lies still.
            *old = if same { Contact { piece: new.piece, ..*old } } else { new };
            true
        });
        held
    }

    fn accept(&mut self, stride: &Stride) {
        let seconds = stride.ticks as f32 * self.laws.tick;
        let gain = (stride.ball.velocity - self.ball.velocity).length() / seconds;
        let left = |old: &Contact| stride.ball.contacts.iter().all(|new| new.piece != old.piece);
        if self.ball.contacts.iter().any(|old| old.pressed && left(old)) {
            self.footing = Footing::Seam;
        }
        self.move_to(stride.ball.clone(), seconds);
        self.hits = 0;
        self.push_key(matches!(stride.last, TickResult::Smooth));
        if let TickResult::Struck(contact, speed) = stride.last {
            self.struck(&contact, speed);
        }
        let fastest = self.ball.velocity.length().max(self.ball.rim.length()).max(gain);
        if fastest < REST_SPEED && !self.is_flying() && self.state == Progress::Moving {
            self.stop();
        }
    }

    /// Deals with a single tick that ran into something new.
    fn hit(&mut self, stride: &Stride, hit: &Hit) {
        let Laws { tick, stepped, reach, .. } = self.laws;
        let by = stride.ball.moved;
        let contact = self.contact(self.position, by, hit);
        let closing = -by.dot(contact.normal);
        // How much of the tick's way leaves the whole ball, skin and all, clear of the plane.
        let share = (contact.gap / closing).max(0.0).min(hit.fraction);
        self.hits += 1;
        if self.hits > MAX_HITS {
            let wedged = Ball { velocity: Vec3A::ZERO, rim: Vec3A::ZERO, ..self.ball.clone() };
            return self.accept(&Stride { ball: wedged, ticks: 1, last: TickResult::Smooth });
        }
        if !stepped || self.ends_at_touch() {
            return self.hit_at_once(stride, contact, share);
        }
        let same_plane = |other: &Contact| other.normal.dot(contact.normal) > SAME_PLANE;
        if contact.gap <= reach && !self.ball.contacts.iter().any(same_plane) {
            return self.ball.touch(contact);
        }
        // rapier stops a fast ball where it touches, and finds the contact in the next step.
        let mut ball = stride.ball.clone();
        ball.advance(by * share - by);
        if !ball.contacts.iter().any(same_plane) {
            ball.touch(contact.after(ball.moved));
        }
        self.move_to(ball, tick);
        self.hits = 0;
        self.push_key(false);
        if let TickResult::Struck(contact, speed) = stride.last {
            self.struck(&contact, speed);
        }
    }

    /// Goes `share` of a tick's way to `contact`, and bounces there.
    fn hit_at_once(&mut self, stride: &Stride, contact: Contact, share: f32) {
        let tick = self.laws.tick;
        let normal = contact.normal;
        // The ball speeds up or slows down along the chord, so time is not in step with the way.
        let start = -self.ball.velocity.dot(normal) * tick;
        let whole = -stride.ball.moved.dot(normal);
        let root = (start * start + 4.0 * (whole - start) * share * whole).sqrt();
        let elapsed = 2.0 * share * whole / (start + root);
        let elapsed = if elapsed > 0.0 { elapsed.min(1.0) } else { 0.0 };

        let mut ball = self.ball.clone();
        ball.advance(stride.ball.moved * share);
        ball.velocity = ball.velocity.lerp(stride.ball.velocity, elapsed);
        ball.rim = ball.rim.lerp(stride.ball.rim, elapsed);
        let contact = contact.after(ball.moved);
        let speed = -ball.velocity.dot(normal);
        self.move_to(ball, elapsed * tick);
        self.push_key(true);
        if self.lifts(&contact, speed) {
            self.ball.rebound(&self.laws, &contact);
            self.footing = Footing::Ground;
            self.push_key(false);
        } else {
            self.ball.touch(Contact { pressed: true, ..contact });
        }
        self.struck(&contact, speed);
    }

    /// Whether an impact at `speed` keeps the ball off the plane for more than a tick or two.
    fn lifts(&self, contact: &Contact, speed: f32) -> bool {
        let pull = -self.laws.gravity.dot(contact.normal) * self.laws.tick;
        speed * contact.material.restitution > pull.max(REST_SPEED)
    }

    /// Notes an impact, and lets the fuse and the bounce law answer it.
    fn struck(&mut self, contact: &Contact, speed: f32) {
        let lifts = self.lifts(contact, speed);
        let down = self.laws.gravity.normalize_or_zero();
        let landed = !lifts && -down.dot(contact.normal) > GROUND_NORMAL_Y;
        if lifts {
            self.out.bounces.push(Bounce {
                time: self.time as f32,
                position: self.position.into(),
                normal: contact.normal.into(),
                speed,
                surface: contact.material.surface,
            });
        }
        match self.projectile.fuse {
            Fuse::Impact => self.state = Progress::SetOff,
            Fuse::Bounces(count) if landed || self.out.bounces.len() >= count as usize => {
                self.state = Progress::SetOff;
            }
            Fuse::Sticky(_) => self.stop(),
            Fuse::Timed(_) | Fuse::Bounces(_) if landed && self.laws.scaled => self.stop(),
            Fuse::Timed(_) | Fuse::Bounces(_) => {}
        }
    }

    /// Whether the ball starts still and next to something.
    fn is_stuck(&self) -> bool {
        let reach = self.laws.radius + self.laws.reach;
        let near = |axis: &Vec3A| [reach, -reach].map(|way| self.sweep(self.position, axis * way));
        self.ball.velocity.length() < STUCK_SPEED
            && Vec3A::AXES.iter().flat_map(near).any(|hit| hit.is_some())
    }

    fn move_to(&mut self, ball: Ball, seconds: f32) {
        if self.footing == Footing::Air && !self.is_flying() {
            self.footing = Footing::Ground;
        }
        self.position += ball.moved;
        self.ball = Ball { moved: Vec3A::ZERO, ..ball };
        self.time += f64::from(seconds);
    }

    fn stop(&mut self) {
        self.ball.velocity = Vec3A::ZERO;
        self.ball.rim = Vec3A::ZERO;
        self.push_key(false);
        let waits = self.projectile.fuse.seconds().is_some();
        self.state = if waits { Progress::AtRest } else { Progress::SetOff };
    }

    fn push_key(&mut self, smooth: bool) {
        let state = ProjectileState {
            position: self.position.into(),
            velocity: self.ball.velocity.into(),
            spin: Vec3::from(self.ball.rim / self.laws.radius),
        };
        let footing = std::mem::replace(&mut self.footing, Footing::Air);
        self.out.keys.push(Key { time: self.time as f32, state, smooth, footing, spread: 0.0 });
    }
}
