//! Moves a ball through time among the planes it touches. Nothing here asks the level anything.
//!
//! The order of work in a tick, and the numbers named `RAPIER_`, are those of rapier 0.36.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3A;

use super::{BounceLaw, Integrator, Material, Physics};

/// rapier solves contacts this many times in a step.
const RAPIER_SUBSTEPS: u32 = 4;
/// rapier sees a contact this many meters before it happens.
const RAPIER_REACH: f32 = 0.02;
/// The tick of the exact integrator, in seconds. Its chord strays 0.3 mm from a falling arc.
const EXACT_TICK: f32 = 1.0 / 60.0;
/// A solid ball's m·r² over its moment of inertia.
const SOLID_BALL: f32 = 2.5;
/// The smallest ball, in skins: a sweep needs some thickness to keep off seams.
const MIN_RADIUS_IN_SKINS: f32 = 10.0;
/// Three planes fix a ball.
const MAX_CONTACTS: usize = 3;
/// Passes over several contacts, each of which can undo another.
const PASSES: usize = 4;
/// A ball that leaves a plane slower than this, in m/s, lies on it.
const STILL: f32 = 1e-3;

/// A [`Physics`], worked into the numbers that each tick needs.
pub(super) struct Laws {
    /// Seconds.
    pub tick: f32,
    /// Whether impacts wait for the end of a tick, as in rapier, or take no time.
    pub stepped: bool,
    pub radius: f32,
    /// A plane within this many meters is a contact.
    pub reach: f32,
    pub gravity: Vec3A,
    pub scaled: bool,
    wind: Vec3A,
    linear_damping: f32,
    quadratic_drag: f32,
    rolling_resistance: f32,
    /// The shares of spin, and of speed through the air, that last through a tick.
    spin_kept: f32,
    speed_kept: f32,
    /// The fastest that spin may move the ball's surface, in m/s.
    max_rim_speed: f32,
    /// How much an impulse on the surface changes the rim speed, for each m/s it gives the center.
    turning: f32,
}

impl Laws {
    pub fn new(physics: &Physics, skin: f32) -> Self {
        let radius = physics.radius.max(MIN_RADIUS_IN_SKINS * skin);
        let (tick, stepped, capped) = match physics.integrator {
            Integrator::Exact => (EXACT_TICK, false, false),
            Integrator::Rapier { hz, spin_cap } => (hz.recip(), true, spin_cap),
        };
        let kept =
            |rate: f32| if stepped { 1.0 / (1.0 + rate * tick) } else { (-rate * tick).exp() };
        let scaled = physics.bounce == BounceLaw::Scaled;
        Self {
            tick,
            stepped,
            radius,
            reach: if stepped { RAPIER_REACH.max(4.0 * skin) } else { 4.0 * skin },
            gravity: physics.gravity.into(),
            scaled,
            wind: physics.wind.into(),
            linear_damping: physics.linear_damping,
            quadratic_drag: physics.quadratic_drag,
            rolling_resistance: physics.rolling_resistance,
            spin_kept: kept(physics.angular_damping),
            speed_kept: kept(physics.linear_damping),
            max_rim_speed: if capped { FRAC_PI_4 / tick * radius } else { f32::INFINITY },
            turning: if scaled { 0.0 } else { SOLID_BALL },
        }
    }

    fn has_drag(&self) -> bool {
        self.linear_damping > 0.0 || self.quadratic_drag > 0.0
    }

    /// A velocity after a tick's drag.
    fn dragged(&self, velocity: Vec3A) -> Vec3A {
        if !self.has_drag() {
            return velocity;
        }
        let air = velocity - self.wind;
        self.wind + air * (self.speed_kept / (1.0 + self.quadratic_drag * air.length() * self.tick))
    }
}

/// A plane that the ball touches or is about to.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub normal: Vec3A,
    /// Meters between ball and plane; negative while the ball is sunk.
    pub gap: f32,
    pub material: Material,
    pub piece: Option<u32>,
    /// Whether the plane pushed in the last tick. Such a contact does not bounce.
    pub pressed: bool,
}

/// What happened in a tick.
#[derive(Clone, Copy)]
pub(super) enum Tick {
    Smooth,
    /// The ball hit a plane at this speed.
    Struck(Contact, f32),
}

#[derive(Clone, Copy)]
pub(super) struct Ball {
    /// The way gone since the position was last settled. Small numbers keep their digits.
    pub moved: Vec3A,
    pub velocity: Vec3A,
    /// Spin times radius, in m/s.
    pub rim: Vec3A,
    contacts: [Contact; MAX_CONTACTS],
    count: usize,
}

impl Ball {
    pub fn new(velocity: Vec3A, rim: Vec3A) -> Self {
        let material = Material::new(0, 0.0, 0.0);
        let unused = Contact { normal: Vec3A::Y, gap: 0.0, material, piece: None, pressed: false };
        Self { moved: Vec3A::ZERO, velocity, rim, contacts: [unused; MAX_CONTACTS], count: 0 }
    }

    pub fn contacts(&self) -> &[Contact] {
        &self.contacts[..self.count]
    }

    /// Adds a contact. If there is no room, it replaces the one most like it.
    pub fn touch(&mut self, contact: Contact) {
        let likeness = |index: &usize| self.contacts[*index].normal.dot(contact.normal);
        let alike = (0..self.count).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let slot = alike.filter(|_| self.count == MAX_CONTACTS).unwrap_or(self.count);
        self.contacts[slot] = contact;
        self.count = self.count.max(slot + 1);
    }

    /// Replaces each contact by what `renew` makes of it.
    pub fn renew(&mut self, mut renew: impl FnMut(Contact) -> Option<Contact>) {
        for index in 0..std::mem::take(&mut self.count) {
            if let Some(contact) = renew(self.contacts[index]) {
                self.contacts[self.count] = contact;
                self.count += 1;
            }
        }
    }

    /// A tick with no contacts.
    #[inline]
    pub fn fly(&mut self, laws: &Laws) {
        let (tick, gain) = (laws.tick, laws.gravity * laws.tick);
        if laws.stepped {
            let lead = (RAPIER_SUBSTEPS + 1) as f32 / (2 * RAPIER_SUBSTEPS) as f32;
            self.moved += (self.velocity + gain * lead) * tick;
            self.velocity = laws.dragged(self.velocity + gain);
            self.cap_spin(laws);
        } else {
            let after = laws.dragged(self.velocity + gain / 2.0) + gain / 2.0;
            self.moved += (self.velocity + after) * (tick / 2.0);
            self.velocity = after;
        }
        self.rim *= laws.spin_kept;
    }

    /// A tick among the contacts.
    pub fn press(&mut self, laws: &Laws) -> Tick {
        if self.roll(laws) {
            return Tick::Smooth;
        }
        let (arriving, moved) = (self.velocity, self.moved);
        let mut pushed = [false; MAX_CONTACTS];
        for index in 0..self.count {
            self.advance(self.contacts[index].normal * (-self.contacts[index].gap).max(0.0));
        }
        let lifted = self.moved - moved;
        for _ in 0..RAPIER_SUBSTEPS {
            self.substep(laws, &mut pushed);
        }
        if !laws.stepped && self.contacts().iter().all(|contact| contact.pressed) {
            // Substeps are only first-order accurate; the mean velocity is exact for even forces.
            let mean = (arriving + self.velocity) * (laws.tick / 2.0) + lifted;
            self.advance(self.along_contacts(moved + mean - self.moved));
        }
        let mut tick = Tick::Smooth;
        for (index, pushed) in pushed.into_iter().enumerate().take(self.count) {
            let contact = self.contacts[index];
            let speed = -arriving.dot(contact.normal);
            if pushed && !contact.pressed && speed > 0.0 {
                let restitution = contact.material.restitution;
                if laws.scaled {
                    self.velocity = arriving.reflect(contact.normal) * restitution;
                } else {
                    let short = restitution * speed - self.velocity.dot(contact.normal);
                    self.velocity += contact.normal * short.max(0.0);
                }
                if !matches!(tick, Tick::Struck(_, harder) if harder > speed) {
                    tick = Tick::Struck(contact, speed);
                }
            }
            self.contacts[index].pressed = pushed;
        }
        self.velocity = laws.dragged(self.velocity);
        self.rim *= laws.spin_kept;
        self.let_go(laws);
        tick
    }

    /// Bounces off a plane in no time.
    pub fn rebound(&mut self, laws: &Laws, contact: &Contact) {
        let restitution = contact.material.restitution;
        if laws.scaled {
            self.velocity = self.velocity.reflect(contact.normal) * restitution;
        } else {
            let push = -(1.0 + restitution) * self.velocity.dot(contact.normal);
            self.velocity += contact.normal * push;
            self.rub(laws, contact, push);
        }
        self.let_go(laws);
    }

    /// Moves the ball, and keeps the gaps in step.
    pub fn advance(&mut self, by: Vec3A) {
        self.moved += by;
        for contact in &mut self.contacts[..self.count] {
            contact.gap += by.dot(contact.normal);
        }
    }

    fn along_contacts(&self, vector: Vec3A) -> Vec3A {
        match self.contacts() {
            [only] => vector.reject_from_normalized(only.normal),
            _ => Vec3A::ZERO,
        }
    }

    /// Forgets the planes that will be out of reach after another tick.
    fn let_go(&mut self, laws: &Laws) {
        let step = self.velocity * laws.tick;
        self.renew(|contact| {
            (contact.gap + step.dot(contact.normal).max(0.0) <= laws.reach).then_some(contact)
        });
    }

    /// The common tick, in one go: the ball lies on one plane and stays on it.
    fn roll(&mut self, laws: &Laws) -> bool {
        let [contact] = *self.contacts() else { return false };
        let (normal, gain) = (contact.normal, laws.gravity * laws.tick);
        let push = -gain.dot(normal);
        let lying =
            contact.gap.abs() < STILL * laws.tick && self.velocity.dot(normal).abs() < STILL;
        let free = self.velocity.length_squared().max(self.rim.length_squared())
            < laws.max_rim_speed * laws.max_rim_speed;
        if !(contact.pressed && lying && free && push > 0.0) {
            return false;
        }
        let before = self.velocity.reject_from_normalized(normal);
        self.velocity = before + gain + normal * push;
        self.rub(laws, &contact, push);
        self.moved += (before + self.velocity) * (laws.tick / 2.0);
        self.velocity = laws.dragged(self.velocity).reject_from_normalized(normal);
        self.rim *= laws.spin_kept;
        true
    }

    fn substep(&mut self, laws: &Laws, pushed: &mut [bool; MAX_CONTACTS]) {
        let seconds = laws.tick / RAPIER_SUBSTEPS as f32;
        let mut pushes = [0.0; MAX_CONTACTS];
        self.velocity += laws.gravity * seconds;
        self.keep_out(seconds, &mut pushes);
        self.cap_spin(laws);
        self.advance(self.velocity * seconds);
        self.keep_out(seconds, &mut pushes);
        for index in 0..self.count {
            if pushes[index] > 0.0 {
                pushed[index] = true;
                self.rub(laws, &{ self.contacts[index] }, pushes[index]);
            }
        }
    }

    /// Takes off the velocity that would carry the ball into a plane within `seconds`.
    fn keep_out(&mut self, seconds: f32, pushes: &mut [f32; MAX_CONTACTS]) {
        let rate = seconds.recip();
        for _ in 0..if self.count > 1 { PASSES } else { 1 } {
            for (contact, total) in self.contacts[..self.count].iter().zip(&mut *pushes) {
                let excess = -self.velocity.dot(contact.normal) - contact.gap.max(0.0) * rate;
                let push = excess.max(-*total);
                self.velocity += contact.normal * push;
                *total += push;
            }
        }
    }

    /// Applies the friction that a push of `push` m/s along the normal allows.
    fn rub(&mut self, laws: &Laws, contact: &Contact, push: f32) {
        let normal = contact.normal;
        if laws.rolling_resistance > 0.0 {
            // A torque that slows a ball rolling on the flat by the coefficient times gravity.
            let most = laws.rolling_resistance * push * (1.0 + laws.turning);
            let rolling = self.rim + normal.cross(self.velocity) * laws.turning;
            self.rim -= rolling.clamp_length_max(most);
        }
        let slip = self.velocity.reject_from_normalized(normal) + normal.cross(self.rim);
        let grip = slip * (1.0 + laws.turning).recip();
        let impulse = grip.clamp_length_max((contact.material.friction * push).max(0.0));
        self.velocity -= impulse;
        self.rim += normal.cross(impulse) * laws.turning;
    }

    fn cap_spin(&mut self, laws: &Laws) {
        if laws.max_rim_speed.is_finite() {
            self.rim = self.rim.clamp_length_max(laws.max_rim_speed);
        }
    }
}
