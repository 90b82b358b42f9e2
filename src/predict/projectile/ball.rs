//! Moves a ball through time among the planes it touches. Nothing here asks the level anything.
//!
//! The order of work in a tick is that of rapier 0.36.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::Material;
use super::laws::{Laws, RAPIER_SUBSTEPS};

/// Three planes fix a ball.
const MAX_CONTACTS: usize = 3;
/// Passes over several contacts, each of which can undo another.
const PASSES: usize = 4;
/// A ball that leaves a plane slower than this, in m/s, lies on it.
const STILL: f32 = 1e-3;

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
    /// The friction impulse of the last substep, in m/s, from which the next one starts.
    pub grip: Vec3A,
}

impl Contact {
    pub fn new(normal: Vec3A, gap: f32, material: Material, piece: Option<u32>) -> Self {
        Self { normal, gap, material, piece, pressed: false, grip: Vec3A::ZERO }
    }

    /// The meters that rapier adds to a new contact's gap. It measures from the point that was
    /// lowest, which spin carries away; `turned` is the rotation since then, times the radius.
    fn lift(&self, laws: &Laws, turned: Vec3A) -> f32 {
        if self.pressed || !laws.stepped {
            return 0.0;
        }
        let arc = turned.reject_from_normalized(self.normal).length_squared();
        (arc / (2.0 * laws.radius)).min(laws.radius)
    }

    /// The same contact, `by` meters further on.
    pub fn after(self, by: Vec3A) -> Self {
        Self { gap: self.gap + by.dot(self.normal), ..self }
    }
}

/// What happened in a tick.
#[derive(Clone, Copy)]
pub(super) enum TickResult {
    Smooth,
    /// The ball hit a plane at this speed.
    Struck(Contact, f32),
}

#[derive(Clone)]
pub(super) struct Ball {
    /// The way gone since the position was last settled. Small numbers keep their digits.
    pub moved: Vec3A,
    pub velocity: Vec3A,
    /// Spin times radius, in m/s.
    pub rim: Vec3A,
    pub contacts: ArrayVec<Contact, MAX_CONTACTS>,
}

impl Ball {
    pub fn new(velocity: Vec3A, rim: Vec3A) -> Self {
        Self { moved: Vec3A::ZERO, velocity, rim, contacts: ArrayVec::new() }
    }

    /// Adds a contact. If there is no room, it replaces the one most like it.
    pub fn touch(&mut self, contact: Contact) {
        let likeness = |other: &Contact| other.normal.dot(contact.normal);
        if self.contacts.try_push(contact).is_err()
            && let Some(alike) =
                self.contacts.iter_mut().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        {
            *alike = contact;
        }
    }

    /// A tick with no contacts.
    #[inline]
    pub fn fly(&mut self, laws: &Laws) {
        let tick = laws.tick;
        let gain = laws.gravity * laws.tick;
        if laws.stepped {
            self.moved += (self.velocity + gain / 2.0 + laws.gravity * laws.head_start()) * tick;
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
    pub fn press(&mut self, laws: &Laws) -> TickResult {
        if self.roll(laws) || self.hover(laws) {
            return TickResult::Smooth;
        }
        let arriving = self.velocity;
        let moved = self.moved;
        let mut pushed = [false; MAX_CONTACTS];
        for index in 0..self.contacts.len() {
            self.advance(self.contacts[index].normal * (-self.contacts[index].gap).max(0.0));
        }
        let lifted = self.moved - moved;
        let levers: ArrayVec<f32, MAX_CONTACTS> =
            self.contacts.iter().map(|contact| self.lever(laws, contact)).collect();
        let mut turned = Vec3A::ZERO;
        for _ in 0..RAPIER_SUBSTEPS {
            self.substep(laws, &levers, &mut turned, &mut pushed);
        }
        if !laws.stepped && self.contacts.iter().all(|contact| contact.pressed) {
            // Substeps are only first-order accurate; the mean velocity is exact for even forces.
            let mean = (arriving + self.velocity) * (laws.tick / 2.0) + lifted;
            self.advance(self.along_contacts(moved + mean - self.moved));
        }
        let mut tick = TickResult::Smooth;
        for (index, pushed) in pushed.into_iter().enumerate().take(self.contacts.len()) {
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
                if !matches!(tick, TickResult::Struck(_, harder) if harder > speed) {
                    tick = TickResult::Struck(contact, speed);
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
            self.rub(laws, contact, push, 1.0);
        }
        self.let_go(laws);
    }

    /// Moves the ball, and keeps the gaps in step.
    pub fn advance(&mut self, by: Vec3A) {
        self.moved += by;
        for contact in &mut self.contacts {
            contact.gap += by.dot(contact.normal);
        }
    }

    fn along_contacts(&self, vector: Vec3A) -> Vec3A {
        match self.contacts[..] {
            [only] => vector.reject_from_normalized(only.normal),
            _ => Vec3A::ZERO,
        }
    }

    /// Forgets the planes that will be out of reach after another tick.
    fn let_go(&mut self, laws: &Laws) {
        let step = self.velocity * laws.tick;
        self.contacts.retain(|it| it.gap + step.dot(it.normal).max(0.0) <= laws.reach);
    }

    /// A tick in one go, if the planes are near but will not push.
    fn hover(&mut self, laws: &Laws) -> bool {
        let farthest = (self.velocity + laws.gravity * laws.tick) * laws.tick;
        let clear = |contact: &Contact| {
            let closing =
                farthest.dot(contact.normal).min(self.velocity.dot(contact.normal) * laws.tick);
            // The solver looks one substep past the end of the tick.
            let closing = closing * (1.0 + 1.0 / RAPIER_SUBSTEPS as f32);
            let leaving = closing > 0.0 && contact.gap >= 0.0;
            contact.grip == Vec3A::ZERO && (leaving || contact.gap + closing > laws.slop)
        };
        if !self.contacts.iter().all(clear) {
            return false;
        }
        let before = self.moved;
        self.fly(laws);
        let moved = self.moved - before;
        for contact in &mut self.contacts {
            *contact = Contact { pressed: false, ..contact.after(moved) };
        }
        self.let_go(laws);
        true
    }

    /// The common tick, in one go: the ball lies on one plane and stays on it.
    fn roll(&mut self, laws: &Laws) -> bool {
        let [contact] = self.contacts[..] else { return false };
        let normal = contact.normal;
        let gain = laws.gravity * laws.tick;
        let push = -gain.dot(normal);
        let leeway = STILL * laws.tick;
        let lying = (-leeway..laws.slop + leeway).contains(&contact.gap)
            && self.velocity.dot(normal).abs() < STILL;
        let free = self.velocity.length_squared().max(self.rim.length_squared())
            < laws.max_rim_speed * laws.max_rim_speed;
        if !(contact.pressed && lying && free && push > 0.0) {
            return false;
        }
        let lever = self.lever(laws, &contact);
        let before = self.velocity.reject_from_normalized(normal);
        self.velocity = before + gain + normal * push;
        let grip = self.rub(laws, &Contact { grip: Vec3A::ZERO, ..contact }, push, lever);
        self.contacts[0].grip = grip / RAPIER_SUBSTEPS as f32;
        self.moved += (before + self.velocity) * (laws.tick / 2.0);
        self.velocity = laws.dragged(self.velocity).reject_from_normalized(normal);
        self.rim *= laws.spin_kept;
        true
    }

    /// `turned` is the rotation so far in this tick, times the radius.
    fn substep(&mut self, laws: &Laws, levers: &[f32], turned: &mut Vec3A, pushed: &mut [bool]) {
        let seconds = laws.tick / RAPIER_SUBSTEPS as f32;
        let mut pushes = [0.0; MAX_CONTACTS];
        self.velocity += laws.gravity * seconds;
        for (index, &lever) in levers.iter().enumerate() {
            let Contact { normal, grip, .. } = self.contacts[index];
            self.brake(laws, normal, grip, lever);
        }
        self.keep_out(laws, *turned, pushed, &mut pushes);
        self.cap_spin(laws);
        self.advance(self.velocity * seconds);
        *turned += self.rim * seconds;
        self.keep_out(laws, *turned, pushed, &mut pushes);
        for index in 0..self.contacts.len() {
            let contact = self.contacts[index];
            let spun_off = pushed[index] && contact.lift(laws, *turned) > laws.slop / 2.0;
            let push = if spun_off { 0.0 } else { pushes[index] };
            self.contacts[index].grip = self.rub(laws, &contact, push, levers[index]);
            pushed[index] |= pushes[index] > 0.0;
        }
    }

    /// Takes off the velocity that would carry the ball into a plane within a substep.
    fn keep_out(&mut self, laws: &Laws, turned: Vec3A, pushed: &[bool], pushes: &mut [f32]) {
        let rate = RAPIER_SUBSTEPS as f32 / laws.tick;
        for _ in 0..if self.contacts.len() > 1 { PASSES } else { 1 } {
            for (index, contact) in self.contacts.iter().enumerate() {
                let mut gap = contact.gap - laws.slop;
                if !pushed[index] && pushes[index] <= 0.0 {
                    gap += contact.lift(laws, turned);
                }
                let excess = -self.velocity.dot(contact.normal) - gap.max(0.0) * rate;
                let push = excess.max(-pushes[index]);
                self.velocity += contact.normal * push;
                pushes[index] += push;
            }
        }
    }

    /// How far from the center friction acts, in radii: in rapier, halfway from rim to plane.
    fn lever(&self, laws: &Laws, contact: &Contact) -> f32 {
        if !laws.stepped {
            return 1.0;
        }
        let depth = if contact.pressed { laws.sinking(self.rim) } else { laws.slop - contact.gap };
        1.0 - depth.clamp(-laws.radius, 2.0 * laws.slop) / (2.0 * laws.radius)
    }

    /// Applies the friction that a push of `push` m/s allows, less the contact's grip, which has
    /// been applied already. Returns the whole.
    fn rub(&mut self, laws: &Laws, contact: &Contact, push: f32, lever: f32) -> Vec3A {
        let normal = contact.normal;
        let push = push.max(0.0);
        if laws.rolling_resistance > 0.0 {
            // A torque that slows a ball rolling on the flat by the coefficient times gravity.
            let most = laws.rolling_resistance * push * (1.0 + laws.turning);
            let rolling = self.rim + normal.cross(self.velocity) * laws.turning;
            self.rim -= rolling.clamp_length_max(most);
        }
        let slip = self.velocity.reject_from_normalized(normal) + normal.cross(self.rim) * lever;
        let wanted = contact.grip + slip * (1.0 + laws.turning * lever * lever).recip();
        let grip = wanted.clamp_length_max(contact.material.friction * push);
        self.brake(laws, normal, grip - contact.grip, lever);
        grip
    }

    fn brake(&mut self, laws: &Laws, normal: Vec3A, impulse: Vec3A, lever: f32) {
        self.velocity -= impulse;
        self.rim += normal.cross(impulse) * (laws.turning * lever);
    }

    fn cap_spin(&mut self, laws: &Laws) {
        if laws.max_rim_speed.is_finite() {
            self.rim = self.rim.clamp_length_max(laws.max_rim_speed);
        }
    }
}
