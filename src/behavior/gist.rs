//! The little of an agent's brain that every frame needs. It spares most agents, on most frames,
//! a trip to memory that no cache holds.

use glam::Vec3;

use super::routine::Routine;
use super::{Agent, Claim};
use crate::danger::PerceivedThreat;
use crate::plan::Segment;
use crate::util::ids::Id;
use crate::{AgentId, ThreatId};

/// It is made anew whenever the agent has thought or been advised afresh. Whatever else changes
/// these facts must wake the agent.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gist {
    pub view: InView,
    /// Whether it waits to plan.
    pub waits: bool,
    evades: bool,
    pursues: bool,
    /// The leg of its route that it should be on.
    pub lane: Option<Segment>,
    refuge: Option<Vec3>,
    pub routine: Option<Routine>,
}

/// The first threats that it had in view. A slot is not used again while any agent may have it here.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct InView {
    /// Each one's slot, above a bit for whether it is heeded.
    marks: [u16; 7],
    count: u8,
    /// Whether these are not all, or a slot has more bits.
    partial: bool,
}

impl InView {
    fn of(regards: &[PerceivedThreat]) -> Self {
        let mut view = Self::default();
        for regard in regards {
            let mark = u16::try_from(regard.threat.index() << 1 | usize::from(regard.weight > 0.0));
            match (view.marks.get_mut(usize::from(view.count)), mark) {
                (Some(place), Ok(mark)) => (*place, view.count) = (mark, view.count + 1),
                _ => view.partial = true,
            }
        }
        view
    }

    #[inline]
    pub fn has_threats(&self) -> bool {
        self.count > 0 || self.partial
    }
}

impl Agent {
    /// Whether it heeds a threat, if it has that in view.
    #[inline]
    pub(super) fn heeds(&self, threat: ThreatId) -> Option<bool> {
        let InView { marks, count, partial } = &self.gist.view;
        if *partial {
            let regards = &self.brain.mind.regards;
            return regards.iter().find(|it| it.threat == threat).map(|it| it.weight > 0.0);
        }
        let mut marks = marks.iter().take(usize::from(*count));
        marks.find(|&&mark| usize::from(mark >> 1) == threat.index()).map(|mark| mark & 1 == 1)
    }

    pub(super) fn sum_up(&mut self) {
        let (brain, evading) = (&*self.brain, self.brain.evading.as_ref());
        self.gist = Gist {
            view: InView::of(&brain.mind.regards),
            waits: brain.request.is_some(),
            evades: evading.is_some(),
            pursues: brain.task.pursuit.is_some(),
            lane: self.trip().lane(),
            refuge: evading.filter(|it| it.tail == 0).and_then(|_| brain.plan.route.destination()),
            routine: None,
        };
    }

    /// Whether it neither has advice nor needs any.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.advice.is_none() && !self.gist.pursues && !self.has_claim()
    }

    /// Whether it is avoiding something, or waits to plan.
    #[inline]
    pub fn has_claim(&self) -> bool {
        self.gist.evades || self.gist.waits
    }

    #[inline]
    pub fn waits_to_plan(&self) -> bool {
        self.gist.waits
    }

    pub fn claim(&self, id: AgentId) -> Claim {
        let Gist { evades, refuge, .. } = self.gist;
        Claim { agent: id, position: evades.then_some(self.position), refuge }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ProfileId;
    use crate::util::ids::Slots;

    #[test]
    fn it_knows_what_the_brain_heeds_however_many_threats_there_are() {
        let profile = Slots::<ProfileId, ()>::default().insert_unchecked(());
        let mut slots = Slots::<ThreatId, ()>::default();
        let all: Vec<_> = (0..40_000).map(|_| slots.insert_unchecked(())).collect();
        for (first, count) in [(0, 0), (0, 3), (5, 7), (5, 8), (32_765, 6), (39_000, 2)] {
            let mut agent = Agent::new(profile, Vec3::ZERO);
            let seen = first..first + count;
            agent.brain.mind.regards.extend(seen.clone().map(|index| {
                let (threat, weight) = (all[index], (index % 2) as f32);
                PerceivedThreat { threat, weight, late: 0.0, margin: 0.0, caution: 0.0 }
            }));
            agent.sum_up();
            assert_eq!(agent.gist.view.has_threats(), count > 0);
            for (index, &threat) in all.iter().enumerate() {
                assert_eq!(agent.heeds(threat), seen.contains(&index).then_some(index % 2 == 1));
            }
        }
    }
}
