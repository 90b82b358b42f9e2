//! The update, step by step.

use super::World;
use super::budget::{Stats, units};
use super::profiles::StepInputs;
use super::track::bodies_on;
use crate::Result;
use crate::agent::Situation;
use crate::threat::Threats;
use crate::util::check;
use crate::util::work::Meter;

/// The longest frame, in seconds.
const MAX_DT: f32 = 3600.0;
/// Steering assumes that the next frame is like the last, but no longer than this, in seconds.
const LONGEST_STEP: f32 = 0.1;
/// Few steps of baking take more counted instructions than this.
const BAKING_STEP: u64 = 2_000_000;
/// An update begins no learning after this much of it, in counted instructions.
const MOST_LEARNING: u64 = 800_000;
/// The same during the first throws of a kind of which nothing was told.
const MOST_PRESSING: u64 = 4_000_000;

impl World {
    /// Moves the clock on by `dt` seconds, which may be 0, and renews all advice.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        check::range("dt", dt, 0.0..=MAX_DT, "s")?;
        self.now += f64::from(dt);
        self.outbox.events.clear();
        self.stats = Stats::default();
        self.accounts.open(self.budget, self.agents.slots.len());

        // Bake: the grid catches up with edits of the terrain.
        let mut accounts = self.accounts;
        accounts.lend_to_baking(|allowance| self.rebake(allowance));
        self.accounts = accounts;

        let Self { terrain, threats, players, agents, stimuli, scheduler, pool, .. } = self;
        let now = self.now;
        let out = &mut self.outbox;
        let accounts = &mut self.accounts;
        let stats = &mut self.stats;

        // Track: observations become forecasts, and hazards on the map.
        threats.solids.carriers.clear();
        for (_, player) in players.iter_mut() {
            player.track(now, self.learning);
            threats.solids.carriers.push(player.as_carrier());
        }
        threats.watch_impacts(now, |ground| bodies_on(ground, agents, &self.profiles, players));
        self.forecast_queue.track(threats, (terrain, now), pool, stimuli, accounts, stats);
        agents.obstacles_changed(&mut stimuli.obstacles);
        let (map, obstacles) = (&threats.map, &threats.obstacles);
        let dt = dt.min(LONGEST_STEP);
        let world = Situation {
            terrain,
            obstacles,
            map,
            threats: &threats.index,
            lessons: &threats.lessons,
            players,
            now,
            dt,
        };
        let inputs = &StepInputs { world, profiles: &self.profiles, customs: &self.customs };

        // Perceive: what each agent knows.
        stimuli.prepare(&mut out.shouts, now);
        stats.looks = agents.perceive(inputs, stimuli, pool, out);
        stimuli.pending.clear();

        // Decide: a behavior, and perhaps a request for a plan.
        agents.decide(inputs, pool, out, |id, agent| scheduler.enqueue(id, agent));

        // Plan: routes, by urgency and within the budget.
        scheduler.plan(agents, inputs, pool, out, accounts, stats);
        scheduler.finish(agents, inputs, pool, out, stats);

        // Steer: advice.
        agents.steer(inputs, pool, out);

        // What is left of the budget goes to baking, and then to learning the game's physics.
        if let Some(left) = self.accounts.left().checked_sub(BAKING_STEP) {
            let work = self.rebake(left);
            self.accounts.spend(work);
        }
        self.learn();
        self.accounts.close();
        Ok(())
    }

    /// Returns its work.
    #[inline(never)] // A profile shows it as a stage.
    fn rebake(&mut self, allowance: u64) -> u64 {
        let meter = &Meter::new(allowance);
        if self.terrain.is_baking() {
            self.edit_terrain(|terrain| terrain.bake_for(meter));
        }
        self.stats.bake_work = self.stats.bake_work.saturating_add(units(meter.spent()));
        meter.spent()
    }

    #[inline(never)] // A profile shows it as a stage.
    fn learn(&mut self) {
        let Threats { lessons, trackers, watches, .. } = &mut self.threats;
        if !self.learning {
            return watches.look_away();
        }
        let most = if lessons.is_guessing() { MOST_PRESSING } else { MOST_LEARNING };
        let meter = &Meter::new(self.accounts.left().min(most));
        watches.watch(lessons, trackers, self.terrain.collision(), self.now, meter);
        lessons.think(self.terrain.collision(), meter);
        self.stats.learn_work = units(meter.spent());
        self.accounts.spend(meter.spent());
    }

    /// Like [`Self::update`], with the same result bit for bit, on the threads of a rayon pool: the
    /// one that this is called in, with `ThreadPool::install`, or else the global one.
    #[cfg(feature = "parallel")]
    pub fn update_parallel(&mut self, dt: f32) -> Result<()> {
        self.pool.threads = rayon::current_num_threads();
        let result = self.update(dt);
        self.pool.threads = 1;
        result
    }
}
