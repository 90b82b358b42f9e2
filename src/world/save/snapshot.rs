//! Snapshots: copies of a running world in memory, for rollback.
//!
//! All that they hold derives `Clone` by `educe`, whose `clone_from` keeps the memory that it has.

use std::sync::Arc;

use super::fit;
use crate::agent::{Outbox, Player};
use crate::nav::Terrain;
use crate::threat::Threats;
use crate::util::ids::Slots;
use crate::util::random;
use crate::world::agents::Agents;
use crate::world::budget::{Accounts, Stats};
use crate::world::spare::SpareSearches;
use crate::world::stimuli::StimulusQueue;
use crate::{Error, PlayerId, Result, World};

/// One moment of one [`World`], to which it can [roll back](World::roll_back).
///
/// It holds what a [save](World::save) does, as it lies in memory, and shares the terrain. Keep one
/// for each frame that can be rolled back to, and fill them in turn.
#[derive(Default)]
pub struct Snapshot {
    moment: Option<Box<Moment>>,
    searches: SpareSearches,
}

struct Moment {
    /// The world that it is of, and its profiles' checksums.
    serial: u32,
    profiles: u64,
    terrain: Arc<Terrain>,
    behaviors: Vec<(String, Vec<u8>)>,
    seed: u64,
    now: f64,
    agents: Agents,
    players: Slots<PlayerId, Player>,
    threats: Threats,
    outbox: Outbox,
    stimuli: StimulusQueue,
    accounts: Accounts,
    stats: Stats,
}

/// Copies what a [`World`] and a [`Moment`] both have, with the spare searches of the first.
macro_rules! copy {
    ($to:expr, $searches:expr, $from:expr) => {{
        let is_alike = $to.agents.slots.has_ids_of(&$from.agents.slots)
            && $to.players.has_ids_of(&$from.players)
            && $to.threats.ids().eq($from.threats.ids());
        $searches.lend_as(&mut $to.agents, &$from.agents);
        copy!(@fields $to, $from; terrain seed now agents players threats outbox stimuli accounts stats);
        if !is_alike {
            reserve(&mut $to.agents, &mut $to.players, &mut $to.threats, &$to.terrain);
        }
    }};
    (@fields $to:expr, $from:expr; $($field:ident)*) => {
        $($to.$field.clone_from(&$from.$field);)*
    };
}

/// A thing that is new to a copy has no memory to spare yet.
fn reserve(
    agents: &mut Agents,
    players: &mut Slots<PlayerId, Player>,
    threats: &mut Threats,
    terrain: &Terrain,
) {
    agents.iter_mut().for_each(|agent| agent.reserve());
    players.iter_mut().for_each(|(_, player)| player.spread.reserve());
    threats.reserve_all(terrain.grid());
}

impl World {
    /// Makes `snapshot` this moment. It forecasts and stamps nothing. One that is used again
    /// allocates only for things that it did not hold, and for custom behaviors' data.
    pub fn snapshot(&self, snapshot: &mut Snapshot) {
        let Snapshot { moment, searches } = snapshot;
        let moment = moment.get_or_insert_with(|| self.first_moment());
        copy!(moment, searches, self);
        moment.serial = self.profiles.owners().serial();
        moment.profiles = self.profile_checksums();
        moment.behaviors.resize_with(self.customs.len(), Default::default);
        for ((name, data), (own, behavior)) in moment.behaviors.iter_mut().zip(&self.customs) {
            name.clone_from(own);
            *data = behavior.save();
        }
    }

    /// Goes on, bit for bit, from a snapshot of this world, be it of an earlier or a later moment.
    /// Profiles and the budget stay as they are. After an error the world is as it was.
    pub fn roll_back(&mut self, snapshot: &Snapshot) -> Result<()> {
        let Some(moment) = &snapshot.moment else {
            return Err(Error::invalid("snapshot", "is empty; fill it with `World::snapshot`"));
        };
        if moment.serial != self.profiles.owners().serial() {
            return Err(Error::invalid("snapshot", "is of another world; use a save for that"));
        }
        fit::behaviors(&moment.behaviors, &mut self.customs)?;
        self.terrain_revision += u64::from(!Arc::ptr_eq(&self.terrain, &moment.terrain));
        self.rollbacks = self.rollbacks.wrapping_add(1);
        copy!(self, self.scheduler.spare, moment);
        if moment.profiles != self.profile_checksums() {
            let profiles: Vec<_> = self.profiles.iter().map(|it| it.1.agent.clone()).collect();
            profiles.iter().for_each(|settings| self.make_ready_for(settings));
            self.agents.iter_mut().for_each(|agent| agent.state.reconsider());
        }
        Ok(())
    }

    fn first_moment(&self) -> Box<Moment> {
        let mut moment = Box::new(Moment {
            serial: 0,
            profiles: 0,
            terrain: Arc::clone(&self.terrain),
            behaviors: Vec::new(),
            seed: self.seed,
            now: self.now,
            agents: self.agents.clone(),
            players: self.players.clone(),
            threats: self.threats.clone(),
            outbox: Outbox::default(),
            stimuli: StimulusQueue::default(),
            accounts: self.accounts,
            stats: self.stats,
        });
        let Moment { agents, players, threats, terrain, outbox, .. } = &mut *moment;
        reserve(agents, players, threats, terrain);
        outbox.reserve(agents.capacity());
        moment
    }

    fn profile_checksums(&self) -> u64 {
        self.profiles.iter().fold(0, |all, (_, it)| random::mix(all, it.checksum.into()))
    }
}
