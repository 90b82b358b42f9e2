//! One run of the edited scene. Its outcome comes at once, and its slow shapes a moment later.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use anyhow::{Result, ensure};

use crate::scenes::policy::{Policy, PolicyName};
use crate::scenes::replay::{Plan, Recording};
use crate::scenes::scenario::Scene;
use crate::scenes::sim;
use crate::scenes::state::State;

pub(super) const POLICY: PolicyName = PolicyName::Sidestep;

pub(super) struct Run {
    pub scene: Scene,
    /// Rises whenever the level is another.
    pub level: u64,
    pub replay: Recording,
    /// Whether the replay still lacks its shapes.
    pub is_sketch: bool,
    seed: u64,
    /// The thread that runs the scene again for its shapes, and the flag that stops it.
    painter: Option<(JoinHandle<Result<Recording>>, Arc<AtomicBool>)>,
}

impl Run {
    /// It shares the plan of an `earlier` run on the same level.
    pub fn new(title: &str, scene: &Scene, seed: u64, earlier: Option<&Self>) -> Result<Self> {
        let same =
            earlier.filter(|it| Arc::ptr_eq(&it.scene.stage().solids, &scene.stage().solids));
        let plan =
            same.map_or_else(|| Plan::new(scene.stage()).into(), |it| Arc::clone(&it.replay.plan));
        let level = earlier.map_or(0, |it| it.level) + u64::from(same.is_none());
        let blank = Recording::on(plan, title, POLICY.as_str(), scene);
        let replay = record(blank, scene, seed, Recording::sketch, &AtomicBool::new(false))?;
        Ok(Self { scene: scene.clone(), level, replay, is_sketch: true, seed, painter: None })
    }

    /// Gets on with the shapes, and returns whether they have just arrived.
    pub fn paint(&mut self) -> bool {
        if let Some((thread, _)) = self.painter.take_if(|(thread, _)| thread.is_finished()) {
            if let Ok(Ok(replay)) = thread.join() {
                self.replay = replay;
            }
            self.is_sketch = false;
            return true;
        }
        if self.is_sketch && self.painter.is_none() {
            let Recording { plan, title, policy, .. } = &self.replay;
            let blank = Recording::on(plan.clone(), title, policy, &self.scene);
            let scene = self.scene.clone();
            let seed = self.seed;
            let stop = Arc::default();
            let theirs = Arc::clone(&stop);
            let paint = move || record(blank, &scene, seed, Recording::add, &theirs);
            self.painter = Some((std::thread::spawn(paint), stop));
        }
        false
    }

    /// Frees the processor for another run. [`Self::paint`] would begin again.
    pub fn stop_painting(&mut self) {
        if let Some((_, stop)) = self.painter.take() {
            stop.store(true, Ordering::Relaxed);
        }
    }
}

fn record(
    mut replay: Recording,
    scene: &Scene,
    seed: u64,
    add: fn(&mut Recording, &Scene, &State, &dyn Policy),
    stop: &AtomicBool,
) -> Result<Recording> {
    let outcome = sim::run_watched(scene, POLICY.start(scene, seed)?.as_mut(), |state, policy| {
        ensure!(!stop.load(Ordering::Relaxed), "the run is no longer wanted");
        add(&mut replay, scene, state, policy);
        Ok(())
    })?;
    replay.finish(scene, &outcome);
    Ok(replay)
}
