//! What agents can know of the threats that are on the map.

use std::sync::Arc;

use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::util::broadphase::Broadphase;
use crate::util::ids::Id;
use crate::util::math2d::{self, Bounds};
use crate::{AgentId, ThreatId};

#[derive(Clone, Debug)]
pub(crate) struct ThreatInfo {
    pub id: ThreatId,
    /// Where it is seen and heard.
    pub position: Vec3,
    /// The ground that its windows lie on.
    pub bounds: Bounds,
    /// For a flight with no blast, whose `bounds` are mostly far from it.
    pub lane: Option<Lane>,
    pub born_at: f64,
    pub stamped_at: f64,
    /// Whether its hazard is a moving body, and how fast that gets, in m/s.
    pub is_vehicle: bool,
    pub top_speed: f32,
    pub has_fuse: bool,
    pub has_blast: bool,
    pub team: Option<u32>,
    pub owner: Option<AgentId>,
    /// The agent that it would go off on.
    pub strikes: Option<AgentId>,
    /// `None` if it has none, which spares counting references to nothing.
    pub(super) tags: Option<Arc<[String]>>,
}

/// The ground that a flight has yet to pass over.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lane {
    from: Vec2,
    to: Vec2,
    /// How far it strays from that line, in meters.
    width: f32,
    /// Until it has passed `from`, and `to`.
    seconds: [f32; 2],
}

impl Lane {
    /// The rest of a whole flight's lane, for one that is at `position` with `seconds` to go.
    pub(super) fn new((start, to, width): (Vec2, Vec2, f32), position: Vec3, seconds: f32) -> Self {
        const STRAIGHT: f32 = 0.5;
        match width < STRAIGHT {
            true => Self { from: position.xz(), to, width, seconds: [0.0, seconds] },
            false => Self { from: start, to, width, seconds: [seconds; 2] },
        }
    }

    /// Meters by which it passes a body that makes for it at `speed` m/s.
    #[inline]
    pub fn gap(&self, feet: Vec3, speed: f32) -> f32 {
        let share = math2d::closest_share(self.from, self.to, feet.xz());
        let seconds = self.seconds[0] + (self.seconds[1] - self.seconds[0]) * share;
        self.from.lerp(self.to, share).distance(feet.xz()) - self.width - speed * seconds
    }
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
