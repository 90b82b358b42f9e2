//! Copies of the vehicles' and props' forecasts, and of the players, for projectiles to meet. Those
//! are forecast on many threads, while the originals change.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Model, Tracker};
use crate::ThreatId;
use crate::predict::{Character, Mover, Moving};
use crate::util::ids::Slots;
use crate::util::math2d::Bounds;
use crate::util::work::{self, Meter};

#[derive(Educe, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Solids {
    /// In order of id, and the mover of each.
    ids: Vec<ThreatId>,
    movers: Vec<Mover>,
    /// Those that projectiles have not been held against since they changed, each with the ground
    /// that it passed over before.
    changed: Vec<(ThreatId, Bounds)>,
    /// Made afresh in each update.
    #[serde(skip)]
    pub carriers: Vec<Character>,
}

impl Solids {
    pub fn moving(&self, now: f64) -> Moving<'_> {
        Moving { movers: &self.movers, carriers: &self.carriers, now }
    }

    pub fn is_valid(&self) -> bool {
        self.ids.len() == self.movers.len()
    }

    /// Makes room for a threat's body, if it has one.
    pub fn enroll(&mut self, id: ThreatId, model: &Model) {
        let found = self.ids.binary_search(&id);
        let mut new = Mover::default();
        let mover = found.map_or(&mut new, |place| &mut self.movers[place]);
        if !model.get().reserve_mover(mover) {
            return self.remove(id);
        }
        if let Err(place) = found {
            self.ids.insert(place, id);
            self.movers.insert(place, new);
        }
        self.changed.reserve(2 * self.ids.len());
    }

    pub fn remove(&mut self, id: ThreatId) {
        if let Ok(place) = self.ids.binary_search(&id) {
            self.ids.remove(place);
            self.changed.push((id, self.movers.remove(place).ground));
        }
    }

    /// For when a threat has been forecast again, has come to stand or has moved off.
    pub fn renew(&mut self, id: ThreatId, tracker: &Tracker) {
        if let (Ok(place), Some(model)) = (self.ids.binary_search(&id), &tracker.model) {
            let mover = &mut self.movers[place];
            let before = mover.ground;
            model.get().set_mover(mover);
            if !(before.is_empty() && mover.ground.is_empty()) {
                self.changed.push((id, before));
            }
        }
    }

    /// Has the projectiles that the changes concern forecast again.
    pub fn warn(&mut self, trackers: &mut Slots<ThreatId, Tracker>, now: f64, meter: &Meter) {
        if self.changed.is_empty() {
            return;
        }
        for (_, tracker) in trackers.iter_mut() {
            let Some(Model::Projectile(model)) = &mut tracker.model else { continue };
            meter.add(work::GLANCE * self.changed.len() as u64);
            for (id, before) in &self.changed {
                let mover = self.ids.binary_search(id).ok().map(|place| &self.movers[place]);
                model.heed(mover, *before, now, meter);
            }
        }
        self.changed.clear();
    }

    pub fn shift(&mut self, by: Vec3) {
        self.movers.iter_mut().for_each(|mover| mover.shift(by));
        self.changed.iter_mut().for_each(|it| it.1 = Bounds::EVERYWHERE);
    }
}
