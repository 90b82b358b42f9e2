//! Drives the track step for threats: compares observations with forecasts, then forecasts and
//! stamps the most urgent of those that disagree.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use glam::{Vec3, Vec3Swizzles};

use super::agents::Agents;
use super::budget::{Accounts, Stats, units};
use super::pool::WorkerPool;
use super::profiles::LoadedProfile;
use super::stimuli::{Stimulus, StimulusQueue};
use crate::agent::{BodyState, Player};
use crate::danger::Subject;
use crate::nav::Terrain;
use crate::plan::Guesser;
use crate::threat::{BodyInTheWay, Threats, TrackContext, Wait};
use crate::util::ids::Slots;
use crate::util::math2d::Bounds;
use crate::util::work::Meter;
use crate::{PlayerId, ProfileId, ThreatId};

/// Threats are handed to threads this many at a time.
const BATCH: usize = 256;
/// A forecast may take this many times the work of the last, so threats are served in rounds.
const CAUTION: u64 = 3;

/// The threats that wait for a forecast. It is made afresh in each update.
#[derive(Default)]
pub(super) struct ForecastQueue(Vec<(Wait, ThreatId)>);

impl ForecastQueue {
    pub fn reserve(&mut self, threats: usize) {
        self.0.reserve(threats.saturating_sub(self.0.len()));
    }

    /// Threats get up to half of the budget, and at least one is served.
    #[inline(never)]
    pub fn track(
        &mut self,
        threats: &mut Threats,
        (terrain, now): (&Terrain, f64),
        pool: &mut WorkerPool,
        stimuli: &mut StimulusQueue,
        accounts: &mut Accounts,
        stats: &mut Stats,
    ) {
        pool.share(threats.trackers.batches(BATCH), |_, batch| {
            batch.all().for_each(|it| it.1.observe(now))
        });
        threats.renew_obstacles(|ground| stimuli.obstacles.push(ground));
        self.0.clear();
        self.0.extend(threats.trackers.iter().filter_map(|(id, it)| Some((it.wait?, id))));
        self.0.sort_unstable_by(|a, b| a.0.due.total_cmp(&b.0.due).then(a.1.cmp(&b.1)));
        let allowance = accounts.left() / 2;
        let mut work = Work::default();
        let mut waiting = &mut self.0[..];
        while !waiting.is_empty() {
            let round;
            (round, waiting) = split(waiting, allowance.saturating_sub(work.total()) / CAUTION);
            forecast(round, threats, (terrain, now), pool);
            for &(_, id) in &*round {
                commit(id, threats, now, stimuli, &mut work, stats);
            }
            if work.total() >= allowance {
                break;
            }
        }
        stats.deferred_threats = waiting.len() as u32;
        stats.longest_wait = waiting.iter().map(|it| (now - it.0.since) as f32).fold(0.0, f32::max);
        let meter = &Meter::unlimited();
        threats.solids.warn(&mut threats.trackers, now, meter);
        work.forecasts += meter.spent();
        stats.forecast_work = units(work.forecasts);
        stats.stamp_work = units(work.stamps);
        accounts.spend(work.total());
        threats.expire(now);
        threats.reindex(now);
    }
}

/// The agents and the players on some ground.
pub(super) fn bodies_on<'a>(
    ground: Bounds,
    agents: &'a Agents,
    profiles: &'a Slots<ProfileId, LoadedProfile>,
    players: &'a Slots<PlayerId, Player>,
) -> impl Iterator<Item = BodyInTheWay> + use<'a> {
    let is_on = move |place: Vec3| ground.overlaps(Bounds::around(place.xz(), 0.0));
    let near = agents.iter().filter(move |it| is_on(it.1.state.body.position));
    let agents = near.filter_map(|(id, agent)| {
        let BodyState { position, velocity, .. } = agent.state.body;
        let body = &profiles.find(agent.state.profile)?.agent.body;
        let size = Subject { height: body.height, ..Subject::new(body.radius) };
        Some(BodyInTheWay { agent: Some(id), position, velocity, size })
    });
    agents.chain(players.iter().map(|it| it.1).filter(move |it| is_on(it.position)).map(|it| {
        let size = Subject::new(Guesser::PLAYER_RADIUS);
        BodyInTheWay { agent: None, position: it.position, velocity: it.velocity, size }
    }))
}

type Waiting = [(Wait, ThreatId)];

#[derive(Default)]
struct Work {
    forecasts: u64,
    stamps: u64,
}

impl Work {
    fn total(&self) -> u64 {
        self.forecasts + self.stamps
    }
}

/// The first that are expected to fit in an allowance, in order of id, and the rest.
fn split(waiting: &mut Waiting, allowance: u64) -> (&mut Waiting, &mut Waiting) {
    let mut count = 0;
    let mut expected = 0;
    while count < waiting.len() && (count == 0 || expected < allowance) {
        expected += u64::from(waiting[count].0.cost);
        count += 1;
    }
    waiting[..count].sort_unstable_by_key(|it| it.1);
    waiting.split_at_mut(count)
}

fn forecast(
    round: &Waiting,
    threats: &mut Threats,
    (terrain, now): (&Terrain, f64),
    pool: &mut WorkerPool,
) {
    let Threats { trackers, map, horizon, lessons, solids, .. } = threats;
    let context =
        &TrackContext { terrain, now, horizon: *horizon, lessons, moving: solids.moving(now) };
    for batch in round.chunks(BATCH) {
        let picked = trackers.pick(batch.iter().map(|it| it.1));
        let mut jobs: ArrayVec<_, BATCH> = picked.flatten().collect();
        // Long jobs begin first, so that no thread is left with one at the end.
        jobs.sort_unstable_by_key(|tracker| Reverse(tracker.wait.map(|wait| wait.cost)));
        pool.run(jobs.drain(..), |worker, tracker| {
            tracker.forecast(context, map.coverage(), &mut worker.stamper);
        });
    }
}

/// Puts a threat's new stamp on the map, and tells the agents there.
fn commit(
    id: ThreatId,
    Threats { trackers, map, solids, .. }: &mut Threats,
    now: f64,
    stimuli: &mut StimulusQueue,
    work: &mut Work,
    stats: &mut Stats,
) {
    let Ok(tracker) = trackers.get_mut(id) else { return };
    let before = map.bounds(id);
    let renewal = tracker.commit(id, map, now);
    solids.renew(id, tracker);
    work.forecasts += renewal.forecast_work;
    work.stamps += renewal.stamp_work;
    stats.forecasts += u32::from(renewal.forecast_work > 0);
    if let Some(windows) = renewal.windows {
        stats.stamps += 1;
        stats.windows = stats.windows.saturating_add(windows);
        stimuli.pending.push(Stimulus::Stamp(id, before.union(map.bounds(id))));
    }
}
