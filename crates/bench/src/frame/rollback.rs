//! The row that measures a snapshot and a rollback.

use anyhow::Result;
use sidestep::{Snapshot, World};
use sidestep_cli::scenes::physics::RATE;

use super::battle::{Ai, Battle, Intent};
use super::counted::{NO_VALGRIND, at_most, millions};
use super::figures::{mean, percentile};
use super::grounds::Ground;
use super::library::Library;
use super::population::Scene;
use super::{Bench, set_up};
use crate::Report;
use crate::callgrind::{self, BEGINS_LATER};
use crate::trials::name_of;

const COUNTED: &str = "sidestep_bench::frame::rollback::snapshot_and_roll_back";
const SECONDS: u32 = 20;

/// After each frame it takes a snapshot, goes back to the frame before, and comes forward again.
pub struct Rewinder {
    library: Library,
    /// Of the last frame and of the one before.
    snapshots: [Snapshot; 2],
    /// The tick on which a threat last came or went.
    changed_at: u32,
    /// Each frame's allocations, if its three moments hold the same threats.
    allocations: Vec<Option<u64>>,
}

impl Rewinder {
    pub fn new(library: Library) -> Self {
        let mut snapshots: [Snapshot; 2] = Default::default();
        snapshots.iter_mut().for_each(|snapshot| library.world.snapshot(snapshot));
        Self { library, snapshots, changed_at: 0, allocations: Vec::new() }
    }
}

impl Ai for Rewinder {
    fn frame(&mut self, battle: &Battle<'_>, intents: &mut [Intent]) -> Result<()> {
        self.library.frame(battle, intents)?;
        let (world, [last, older]) = (&mut self.library.world, &mut self.snapshots);
        let mut result = Ok(());
        let made =
            allocation_counter::measure(|| result = snapshot_and_roll_back(world, older, last));
        result?;
        std::mem::swap(last, older);
        let mut ages =
            battle.grenades.iter().map(|it| it.age).chain(battle.trucks.iter().map(|it| it.age));
        if ages.any(|age| age == 0) {
            self.changed_at = battle.tick;
        }
        self.allocations.push((battle.tick > self.changed_at + 1).then_some(made.count_total));
        Ok(world.roll_back(last)?)
    }
}

/// Callgrind counts this function by its name.
#[inline(never)]
fn snapshot_and_roll_back(
    world: &mut World,
    new: &mut Snapshot,
    old: &Snapshot,
) -> sidestep::Result<()> {
    world.snapshot(new);
    world.roll_back(old)
}

impl Bench<'_> {
    pub(super) fn rollback(&self, report: &mut Report) -> Result<()> {
        for on in [Ground::Zdm2, Ground::Hills] {
            if !self.has(on, report) {
                continue;
            }
            let run = self.run(Scene::Rollback, on, SECONDS);
            let calls =
                callgrind::calls_and_parts(COUNTED, &[], &[BEGINS_LATER], &self.arguments(run))?;
            if let Some(calls) = calls {
                let counts: Vec<f64> = calls.iter().map(|call| call.whole).collect();
                at_most(&format!("{}: the mean", name_of(&on)), mean(&counts), 1.0, report);
                report.figure("the 99th percentile", &millions(percentile(&counts, 99)));
            } else {
                report.skip(NO_VALGRIND);
            }
            let city = on.city(1)?;
            let (battle, library) = set_up(&city, Scene::Rollback.population(on), 1, self.seed)?;
            let mut rewinder = Rewinder::new(library);
            battle.play(&mut rewinder, self.seconds * RATE)?;
            let warm = rewinder.allocations[rewinder.allocations.len() / 2..].iter().flatten();
            let allocating = warm.clone().filter(|&&count| count > 0).count();
            let value = format!("{allocating} of {}", warm.count());
            report.target("warm frames that allocate", &value, "none", allocating == 0);
        }
        Ok(())
    }
}
