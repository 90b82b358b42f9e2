//! The update, step by step.

use super::World;
use super::budget::{Stats, units};
use super::profiles::StepInputs;
use crate::Result;
use crate::agent::Situation;
use crate::util::check;
use crate::util::work::Meter;

/// The longest frame, in seconds.
const MAX_DT: f32 = 3600.0;
/// Steering assumes that the next frame is like the last, but no longer than this, in seconds.
const LONGEST_STEP: f32 = 0.1;
/// An update begins no learning after this much of it, in counted instructions.
const MOST_LEARNING: u64 = 800_000;
/// The same during the first throws of a kind of which nothing was told.
const MOST_PRESSING: u64 = 4_000_000;

impl World {
    /// Moves the clock on by `dt` seconds, which may be 0, and renews all advice.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        check::range("dt", dt, 0.0..=MAX_DT, "s")?;
        self.now += f64::from(dt);
        let Self { terrain, threats, players, agents, stimuli, scheduler, pool, .. } = self;
        let now = self.now;
        let out = &mut self.outbox;
        let accounts = &mut self.accounts;
        let stats = &mut self.stats;
        out.events.clear();
        *stats = Stats::default();
        accounts.open(self.budget, dt);

        // Track: observations become forecasts, and hazards on the map.
        threats.solids.carriers.clear();
        for (_, player) in players.iter_mut() {
            player.track(now, self.learning);
            threats.solids.carriers.push(player.as_carrier());
        }
        self.forecast_queue.track(threats, (terrain, now), pool, stimuli, accounts, stats);
        agents.obstacles_changed(&mut stimuli.obstacles);
        let (map, obstacles) = (&threats.map, &threats.obstacles);
        let dt = dt.min(LONGEST_STEP);
        let world =
            Situation { terrain, obstacles, map, threats: &threats.index, players, now, dt };
        let inputs = &StepInputs { world, profiles: &self.profiles, customs: &self.customs };

        // Perceive: what each agent knows.
        stimuli.prepare(&mut out.shouts, now);
        stats.looks = agents.perceive(inputs, stimuli, pool, out);
        stimuli.pending.clear();

        // Decide: a behavior, and perhaps a request for a plan.
        agents.decide(inputs, pool, out, |id, agent| scheduler.enqueue(id, agent));

        // Plan: routes, by urgency and within the budget.
        scheduler.plan(agents, inputs, pool, out, accounts, stats);

        // Learn: the game's physics, with what is left of the budget.
        if self.learning {
            let (lessons, trackers) = (&mut threats.lessons, &mut threats.trackers);
            let most = if lessons.is_guessing() { MOST_PRESSING } else { MOST_LEARNING };
            let meter = &Meter::new(accounts.left().min(most));
            threats.watches.watch(lessons, trackers, terrain.collision(), now, meter);
            lessons.think(terrain.collision(), meter);
            stats.learn_work = units(meter.spent());
            accounts.spend(meter.spent());
        } else {
            threats.watches.look_away();
        }
        accounts.close();

        // Steer: advice.
        agents.steer(inputs, pool, out);
        Ok(())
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
