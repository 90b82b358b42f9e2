//! What agents can know of the threats that are on the map.

use std::sync::Arc;

use educe::Educe;
use glam::Vec3;

use crate::ThreatId;
use crate::util::broadphase::Broadphase;
use crate::util::ids::Id;
use crate::util::math2d::Bounds;

#[derive(Clone, Debug)]
pub(crate) struct ThreatInfo {
    pub id: ThreatId,
    /// Where it is seen and heard.
    pub position: Vec3,
    /// The ground that its windows lie on.
    pub bounds: Bounds,
    pub born_at: f64,
    pub stamped_at: f64,
    /// Whether its hazard is a moving body, and how fast that gets, in m/s.
    pub is_vehicle: bool,
    pub top_speed: f32,
    pub has_fuse: bool,
    pub team: Option<u32>,
    /// `None` if it has none, which spares counting references to nothing.
    pub(super) tags: Option<Arc<[String]>>,
}

impl ThreatInfo {
    pub fn tags(&self) -> &[String] {
        self.tags.as_deref().unwrap_or_default()
    }
}

/// Finds them by id and by place. It is made afresh in each update.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct ThreatIndex {
    /// In order of id.
    all: Vec<ThreatInfo>,
    /// Where in `all` each id's slot last was.
    places: Vec<u32>,
    broadphase: Broadphase,
}

impl ThreatIndex {
    /// Makes room for the threats of so many slots.
    pub(super) fn reserve(&mut self, slots: usize) {
        self.places.resize(slots.max(self.places.len()), 0);
        self.all.reserve(slots.saturating_sub(self.all.len()));
        self.broadphase.reserve(slots);
    }

    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.broadphase.clear();
    }

    pub(super) fn push(&mut self, threat: ThreatInfo) {
        debug_assert!(self.all.last().is_none_or(|last| last.id < threat.id));
        self.places[threat.id.index()] = self.all.len() as u32;
        self.broadphase.insert(self.all.len(), threat.bounds);
        self.all.push(threat);
    }

    pub fn iter(&self) -> impl Iterator<Item = &ThreatInfo> {
        self.all.iter()
    }

    pub fn get(&self, threat: ThreatId) -> Option<&ThreatInfo> {
        self.all.get(*self.places.get(threat.index())? as usize).filter(|it| it.id == threat)
    }

    /// Visits those whose windows may lie on some ground, in order of id.
    pub fn visit(&self, ground: Bounds, mut each: impl FnMut(&ThreatInfo)) {
        self.broadphase.visit(ground, |index| {
            let threat = &self.all[index];
            if threat.bounds.overlaps(ground) {
                each(threat);
            }
        });
    }
}
