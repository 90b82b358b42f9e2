//! What happens in the tick in which the ball runs into something.

use glam::Vec3A;

use super::{Contact, Footing, Laws, Progress, REST_SPEED, SAME_PLANE, Stride, TickResult, Tracer};
use crate::level::Hit;
use crate::predict::{Bounce, Fuse, GROUND_NORMAL_Y};

/// After this many hits within one tick the ball is wedged, and waits the tick out.
const MAX_HITS: u32 = 16;

impl Tracer<'_> {
    /// Deals with a single tick that ran into something new.
    pub(super) fn hit(&mut self, stride: &Stride, hit: &Hit) {
        let Laws { tick, stepped, reach, .. } = self.laws;
        let by = stride.ball.moved;
        let contact = self.contact(self.position, by, hit);
        let closing = -by.dot(contact.normal);
        // How much of the tick's way leaves the whole ball, skin and all, clear of the plane.
        let share = (contact.gap / closing).max(0.0).min(hit.fraction);
        self.hits += 1;
        if self.hits > MAX_HITS {
            let mut wedged = self.ball;
            wedged.velocity = Vec3A::ZERO;
            wedged.rim = Vec3A::ZERO;
            return self.accept(&Stride { ball: wedged, ticks: 1, last: TickResult::Smooth });
        }
        if !stepped || self.ends_at_touch() {
            return self.hit_at_once(stride, contact, share);
        }
        let same_plane = |other: &Contact| other.normal.dot(contact.normal) > SAME_PLANE;
        if contact.gap <= reach && !self.ball.contacts().iter().any(same_plane) {
            return self.ball.touch(contact);
        }
        // rapier stops a fast ball where it touches, and finds the contact in the next step.
        let mut ball = stride.ball;
        ball.advance(by * share - by);
        if !ball.contacts().iter().any(same_plane) {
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
        let (tick, normal) = (self.laws.tick, contact.normal);
        // The ball speeds up or slows down along the chord, so time is not in step with the way.
        let start = -self.ball.velocity.dot(normal) * tick;
        let whole = -stride.ball.moved.dot(normal);
        let root = (start * start + 4.0 * (whole - start) * share * whole).sqrt();
        let elapsed = 2.0 * share * whole / (start + root);
        let elapsed = if elapsed > 0.0 { elapsed.min(1.0) } else { 0.0 };

        let mut ball = self.ball;
        ball.advance(stride.ball.moved * share);
        ball.velocity = ball.velocity.lerp(stride.ball.velocity, elapsed);
        ball.rim = ball.rim.lerp(stride.ball.rim, elapsed);
        let contact = contact.after(ball.moved);
        self.move_to(ball, elapsed * tick);
        self.push_key(true);
        let speed = -ball.velocity.dot(normal);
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
    pub(super) fn struck(&mut self, contact: &Contact, speed: f32) {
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
}
