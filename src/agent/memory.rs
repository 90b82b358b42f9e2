//! What an agent knows of threats, and how seriously it takes each.

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::context::Situation;
use super::explain::Reason;
use super::settings::AgentSettings;
use crate::ThreatId;
use crate::danger::{DangerView, PerceivedThreat};
use crate::threat::{EXPLAINED_FOR, ThreatIndex};

/// The threats that an agent has room for at first: in view, and in its memory.
pub(crate) const USUAL_IN_VIEW: usize = 24;
const USUAL_KNOWN: usize = 96;
/// How often it drops the threats that are long over, in seconds.
const PRUNE_PERIOD: f64 = 1.0;

/// One agent's knowledge of one threat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct KnownThreat {
    pub threat: ThreatId,
    pub noticed_at: Option<f64>,
    /// When it was last sensed or heard of.
    pub sensed_at: f64,
    /// When it was last on the map.
    pub on_map_at: f64,
    /// Whether `ThreatNoticed` has been raised.
    pub announced: bool,
    pub declined: bool,
    /// Whether the agent has had its chance to freeze.
    pub startled: bool,
    pub reason: Reason,
    /// Where the agent was first advised to run from it.
    pub advised_from: Option<Vec3>,
    pub lead: Option<Lead>,
}

/// How long before a threat strikes the agent must set off, and when that was found.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub seconds: f32,
    pub found_at: f64,
}

impl KnownThreat {
    pub fn forget(&mut self) {
        self.noticed_at = None;
        self.announced = false;
    }
}

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct PerceptionMemory {
    /// Those of `in_view` come first, in the same order.
    pub known: Vec<KnownThreat>,
    /// The threats nearby. Those that it does not act on have no weight.
    pub in_view: Vec<PerceivedThreat>,
    /// When its picture of the threats last changed.
    pub changed_at: f64,
    /// When it first perceived anything.
    pub since: Option<f64>,
    pruned_at: f64,
}

impl PerceptionMemory {
    /// The danger of the threats in view that it acts on.
    #[inline]
    pub fn heeded_danger<'a>(
        &'a self,
        settings: &AgentSettings,
        world: &Situation<'a>,
    ) -> DangerView<'a> {
        DangerView::new(world.map, world.terrain, world.now, settings.subject())
            .knowing(&self.in_view, false)
    }

    pub fn reserve(&mut self) {
        self.in_view.reserve(USUAL_IN_VIEW);
        self.known.reserve(USUAL_KNOWN);
    }

    pub fn get(&self, threat: ThreatId) -> Option<&KnownThreat> {
        self.known.iter().find(|known| known.threat == threat)
    }

    pub fn entry(&mut self, threat: ThreatId, now: f64) -> &mut KnownThreat {
        let index = self.index_of(threat, now);
        &mut self.known[index]
    }

    /// How many threats it acts on.
    pub fn heeded_count(&self) -> usize {
        self.in_view.iter().filter(|it| it.weight > 0.0).count()
    }

    /// The threats that it acts on, each with what it knows of them.
    pub fn heeded_mut(&mut self) -> impl Iterator<Item = (&mut PerceivedThreat, &mut KnownThreat)> {
        let pairs = self.in_view.iter_mut().zip(&mut self.known).filter(|it| it.0.weight > 0.0);
        pairs.inspect(|(perceived, known)| debug_assert_eq!(perceived.threat, known.threat))
    }

    /// Moves a threat to the place in `known` that goes with the next one in view, and returns it.
    pub(super) fn bring_into_view(&mut self, threat: ThreatId, now: f64) -> usize {
        let place = self.in_view.len();
        if self.known.get(place).is_none_or(|known| known.threat != threat) {
            let index = self.index_of(threat, now);
            self.known.swap(place, index);
        }
        place
    }

    pub(super) fn prune(&mut self, threats: &ThreatIndex, now: f64) {
        if now < self.pruned_at + PRUNE_PERIOD {
            return;
        }
        self.pruned_at = now;
        self.known.retain_mut(|known| {
            if threats.get(known.threat).is_some() {
                known.on_map_at = now;
            }
            now - known.on_map_at <= EXPLAINED_FOR + 2.0 * PRUNE_PERIOD
        });
    }

    /// Whether one that was read from a save has its two lists in step.
    pub(super) fn is_valid(&self) -> bool {
        let known = self.known.iter().take(self.in_view.len()).map(|it| it.threat);
        known.eq(self.in_view.iter().map(|it| it.threat))
    }

    pub fn shift(&mut self, by: Vec3) {
        let places = self.known.iter_mut().flat_map(|known| &mut known.advised_from);
        places.for_each(|place| *place += by);
    }

    /// Adds the threat if it is not known yet.
    fn index_of(&mut self, threat: ThreatId, now: f64) -> usize {
        self.known.iter().position(|known| known.threat == threat).unwrap_or_else(|| {
            self.known.push(KnownThreat {
                threat,
                noticed_at: None,
                sensed_at: now,
                on_map_at: now,
                announced: false,
                declined: false,
                startled: false,
                reason: Reason::NotNoticed,
                advised_from: None,
                lead: None,
            });
            self.known.len() - 1
        })
    }
}
