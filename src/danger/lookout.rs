//! Follows one body along a route, and asks each threat only once that could be near.

use super::harm::{Encounter, Leg};
use super::view::DangerView;
use crate::util::work;

/// Any further threats that a body knows are asked about every leg.
const WATCHED: usize = 48;

pub(crate) struct Lookout<'a, 'b> {
    view: &'b DangerView<'a>,
    /// The fastest that the body walks, in m/s.
    speed: f32,
    /// Until when each threat that it knows is surely far, and the earliest of those times.
    far_until: [f32; WATCHED],
    all_far_until: f32,
}

impl<'a, 'b> Lookout<'a, 'b> {
    pub fn new(view: &'b DangerView<'a>, speed: f32) -> Self {
        Self { view, speed, far_until: [f32::MIN; WATCHED], all_far_until: f32::MIN }
    }

    /// Like [`DangerView::meet_along`], for the leg that is walked after the last.
    #[inline]
    pub fn meet_along(&mut self, leg: &Leg, mut found: impl FnMut(Encounter)) {
        if leg.end < self.all_far_until {
            return;
        }
        let Some(threats) = self.view.few_threats() else {
            return self.view.meet_along(leg, found);
        };
        self.view.count(work::GLANCE * threats.len() as u64);
        let (watched, others) = threats.split_at(threats.len().min(WATCHED));
        self.all_far_until = if others.is_empty() { f32::INFINITY } else { f32::MIN };
        for (known, until) in watched.iter().zip(&mut self.far_until) {
            if leg.end >= *until {
                *until = self.view.far_until(known, leg, self.speed);
                if leg.end >= *until {
                    self.view.meet_threat(known, leg, &mut found);
                }
            }
            self.all_far_until = self.all_far_until.min(*until);
        }
        others.iter().for_each(|known| self.view.meet_threat(known, leg, &mut found));
    }
}
