//! Gives each threat its kind, and passes what it observes on to that kind's lessons.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::lessons::{KindId, Lessons, learned_mut};
use super::{Model, Tracker};
use crate::ThreatId;
use crate::level::Collision;
use crate::predict::{Learner, Watch};
use crate::util::ids::Slots;
use crate::util::work::{self, Meter};

/// Most throws that are watched at once. Of a kind that is well known, after so many throws, fewer.
const MAX_WATCHED: usize = 32;
const WELL_KNOWN: u32 = 64;
const STILL_WATCHED: usize = 2;
/// A throw is over after this many seconds without an observation, and after so many in all.
const SILENCE: f64 = 1.0;
const LONGEST: f64 = 9.0;

#[derive(Clone, Serialize, Deserialize)]
struct Watched {
    threat: ThreatId,
    kind: KindId,
    watch: Watch,
}

/// The throws that are being watched.
#[derive(Educe, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Watches(Vec<Watched>);

impl Watches {
    /// Gives a threat its kind, and watches it if it `is_new` and there is room.
    pub fn enroll(
        &mut self,
        id: ThreatId,
        tracker: &mut Tracker,
        is_new: bool,
        lessons: &mut Lessons,
    ) {
        let tags = tracker.tags.as_deref().unwrap_or_default();
        match &mut tracker.model {
            Some(Model::Projectile(model)) if !model.projectile.physics.frozen => {
                let told = &model.projectile;
                let kind = lessons
                    .projectile_kind(told, tags, || Learner::resume(told.physics.clone(), 0));
                model.kind = Some(kind);
                lessons.learner(model.kind).inspect(|it| it.teach(&mut model.physics));
                self.0.reserve(MAX_WATCHED.saturating_sub(self.0.len()));
                if is_new && self.has_room_for(kind, lessons) {
                    let watch = Watch::new(told.fuse, told.physics.wind);
                    self.0.push(Watched { threat: id, kind, watch });
                }
            }
            Some(Model::Vehicle(model)) if !model.vehicle.handling.frozen => {
                let told = &model.vehicle;
                model.kind = Some(lessons.vehicle_kind(told, tags, told.handling.spread_scale));
            }
            Some(Model::Projectile(_) | Model::Vehicle(_) | Model::Fixed(_) | Model::Prop(_))
            | None => {}
        }
    }

    fn has_room_for(&self, kind: KindId, lessons: &Lessons) -> bool {
        let is_well_known = lessons.learner(Some(kind)).is_some_and(|it| it.throws() >= WELL_KNOWN);
        let alike = self.0.iter().filter(|it| it.kind == kind).count();
        self.0.len() < MAX_WATCHED && !(is_well_known && alike >= STILL_WATCHED)
    }

    /// Takes in what the threats have just observed.
    pub fn watch(
        &mut self,
        lessons: &mut Lessons,
        trackers: &mut Slots<ThreatId, Tracker>,
        level: &dyn Collision,
        now: f64,
        meter: &Meter,
    ) {
        self.0.retain_mut(|Watched { threat, kind, watch }| {
            let Some(learner) = learned_mut(&mut lessons.projectiles, Some(*kind)) else {
                return false;
            };
            let going = trackers.find(*threat).and_then(|tracker| {
                let Some(Model::Projectile(model)) = &tracker.model else { return None };
                let born_at = tracker.born_at.unwrap_or(now);
                let seen_at = model.sighting.map_or(born_at, |it| it.time);
                let goes_on = now - seen_at < SILENCE && now - born_at < LONGEST;
                (goes_on && model.kind == Some(*kind)).then_some(model)
            });
            let Some(model) = going else {
                watch.finish(learner);
                return false;
            };
            watch.wind = model.projectile.physics.wind;
            model.sighting.inspect(|seen| watch.see(seen, level, learner, meter));
            true
        });
        if lessons.vehicles.is_empty() {
            return;
        }
        for (_, tracker) in trackers.iter_mut() {
            if let Some(Model::Vehicle(model)) = &mut tracker.model
                && let Some(error) = model.error.take()
                && let Some(calibration) = learned_mut(&mut lessons.vehicles, model.kind)
            {
                meter.add(work::SUMMARY / 4);
                calibration.add(error);
            }
        }
    }

    /// Forgets the throws that are under way.
    pub fn look_away(&mut self) {
        self.0.clear();
    }

    pub fn shift(&mut self, by: Vec3) {
        self.0.iter_mut().for_each(|it| it.watch.shift(by));
    }
}
